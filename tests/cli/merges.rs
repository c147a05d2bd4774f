//! Two branches of a crate meet in git.

use crate::support::Sandbox;

const MODULES: &str = "c/src/kinds/mod.rs";
const SCAFFOLD: &str = "scaffold --out c --kind";

/// `a` and `b` each add a kind, and edit its files and the lines beside it in a shared one.
fn two_branches() -> Sandbox {
    let sandbox = Sandbox::with_repository();
    for (branch, kind) in [("a", "Role"), ("b", "Service")] {
        sandbox.on_branch(branch, || {
            sandbox.run(&format!("{SCAFFOLD} {kind}")).exits(0);
            edit(&sandbox, "c", kind);
        });
    }
    sandbox
}

fn edit(sandbox: &Sandbox, dir: &str, kind: &str) {
    let module = kind.to_lowercase();
    let line = format!("pub mod {module};");
    sandbox.replace(&format!("{dir}/src/kinds/mod.rs"), &line, &format!("/// {kind}s.\n{line}"));
    let call = format!("{module}::controller(),");
    sandbox.replace(&format!("{dir}/src/kinds/mod.rs"), &call, &format!("{call} // {kind}"));
    for file in ["actuator", "hooks"] {
        sandbox.append(&format!("{dir}/src/kinds/{module}/{file}.rs"), "// Ours.\n");
    }
    sandbox.delete(&format!("{dir}/docs/{module}.md"));
}

/// One `regenerate` gives the crate that one person would have made.
#[track_caller]
fn assert_settles(sandbox: &Sandbox) {
    sandbox.regenerate("--check").exits(1);
    sandbox.regenerate("").exits(0);
    sandbox.run_untouched("regenerate --out c").exits(0);
    sandbox.write("alone/orc.toml", sandbox.read("c/orc.toml"));
    sandbox.run("regenerate --out alone").exits(0);
    ["Role", "Service"].into_iter().for_each(|kind| edit(sandbox, "alone", kind));
    sandbox.assert_same("c", "alone");
}

#[test]
fn resolving_the_settings_and_regenerating_finishes_every_way_to_join_them() {
    for command in [
        "merge a",
        "rebase a",
        "cherry-pick a",
        "merge --squash a",
        "-c merge.conflictStyle=diff3 merge a",
    ] {
        let sandbox = two_branches();
        sandbox.git(command).exits(1);
        let unmerged = sandbox.git("diff --name-only --diff-filter=U").stdout;
        assert!(!unmerged.contains(".orc/"), "{unmerged}");
        sandbox.keep_both_settings();
        assert_settles(&sandbox);
    }
}

#[test]
fn it_may_be_done_after_the_markers_are_committed() {
    for (command, end) in [("merge a", "commit --no-edit"), ("rebase a", "rebase --continue")] {
        let sandbox = two_branches();
        sandbox.git(command).exits(1);
        sandbox.keep_both_settings();
        sandbox.git("add --all").exits(0);
        sandbox.git(end).exits(0);
        assert_settles(&sandbox);
    }
}

#[test]
fn it_may_be_done_after_taking_either_lock() {
    for side in ["--ours", "--theirs"] {
        let sandbox = two_branches();
        sandbox.git("merge a").exits(1);
        sandbox.keep_both_settings();
        sandbox.git(&format!("checkout {side} c/orc.lock")).exits(0);
        assert_settles(&sandbox);
    }
}

#[test]
fn without_git_generated_lines_are_settled_and_no_edit_is_lost() {
    let sandbox = two_branches();
    sandbox.git("merge a").exits(1);
    sandbox.keep_both_settings();
    sandbox.delete(".git");
    sandbox.regenerate("").exits(1);
    assert_eq!(sandbox.marked(), ["src/kinds/mod.rs"]);
    let text = sandbox.read(MODULES);
    assert!(text.contains("/// Roles.") && text.contains("// Service\n"), "{text}");
    sandbox.run_untouched("regenerate --out c").exits(1);
}

#[test]
fn a_hand_edit_beside_the_other_sides_generated_lines_is_no_conflict() {
    let sandbox = Sandbox::with_repository();
    sandbox.on_branch("a", || _ = sandbox.run(&format!("{SCAFFOLD} Role")).exits(0));
    sandbox.on_branch("b", || sandbox.replace(MODULES, "    ]", "        ours(),\n    ]"));
    sandbox.git("merge a").exits(1);
    sandbox.regenerate("").exits(0);
    assert!(sandbox.read(MODULES).contains("        role::controller(),\n        ours(),\n    ]"));
}

#[test]
fn only_lines_that_both_people_changed_conflict() {
    let sandbox = Sandbox::with_repository();
    for (branch, kind) in [("a", "Role"), ("b", "Service")] {
        sandbox.on_branch(branch, || {
            sandbox.run(&format!("{SCAFFOLD} {kind}")).exits(0);
            sandbox.replace(MODULES, "One module", &format!("One {branch} module"));
        });
    }
    sandbox.git("merge a").exits(1);
    let said = sandbox.run_untouched("regenerate --out c --format json").exits(2).json();
    assert_eq!(said["problems"].as_array().unwrap().len(), 1);
    assert_eq!(said["problems"][0]["message"], "this file has conflict markers");

    sandbox.keep_both_settings();
    sandbox.regenerate("").exits(1);
    assert_eq!(sandbox.marked(), ["src/kinds/mod.rs"]);
    let text = sandbox.read(MODULES);
    let (conflict, rest) = text.split_once(">>>>>>> theirs\n").unwrap();
    assert!(conflict.contains("One a module") && conflict.contains("One b module"));
    assert!(rest.contains("role::controller(),\n        service::") && !rest.contains("<<<"));
    sandbox.write(MODULES, format!("//! Both.\n{rest}"));
    sandbox.run_untouched("regenerate --out c").exits(0);
}

#[test]
fn an_edit_made_during_the_merge_is_kept() {
    let sandbox = Sandbox::with_repository();
    for (branch, kind) in [("a", "Role"), ("b", "Service")] {
        sandbox.on_branch(branch, || _ = sandbox.run(&format!("{SCAFFOLD} {kind}")).exits(0));
    }
    sandbox.git("merge a").exits(1);
    sandbox.keep_both_settings();
    sandbox.replace(MODULES, "One module", "Just one module");
    let (tests, skipped) = ("c/tests/kinds/main.rs", "#[rustfmt::skip]\nmod domain;");
    sandbox.replace(tests, skipped, "mod domain;");
    sandbox.regenerate("").exits(0);
    assert!(!sandbox.read(tests).contains(skipped));
    assert!(sandbox.read(MODULES).contains("Just one module"));
}

#[test]
fn kinds_that_git_takes_for_each_others_new_names_stay_apart() {
    let sandbox = Sandbox::with_repository();
    sandbox.run(&format!("{SCAFFOLD} KeyPair")).exits(0);
    sandbox.commit();
    for (branch, kind) in [("a", "ServerGroup"), ("b", "Flavor")] {
        sandbox.on_branch(branch, || {
            sandbox.run("remove --out c KeyPair").exits(0);
            sandbox.run(&format!("{SCAFFOLD} {kind}")).exits(0);
        });
    }
    sandbox.git("merge a").exits(1).says("rename/rename");
    sandbox.keep_both_settings();
    sandbox.regenerate("").exits(0);
    sandbox.write("alone/orc.toml", sandbox.read("c/orc.toml"));
    sandbox.run("regenerate --out alone").exits(0);
    sandbox.assert_same("c", "alone");
}

#[test]
fn an_edit_follows_a_file_that_the_other_branch_has_moved() {
    let sandbox = Sandbox::with_repository();
    let code = |name: &str, lines: usize| -> String {
        (0..lines).map(|line| format!("pub fn {name}_function_{line}() {{}}\n")).collect()
    };
    sandbox.write("t/src/old.rs.tera", code("old", 6));
    sandbox.regenerate("").exits(0);
    sandbox.commit();
    sandbox.on_branch("a", || {
        sandbox.delete("t/src/old.rs.tera");
        sandbox.write("t/src/all.rs.tera", code("first", 20) + &code("old", 6));
        sandbox.regenerate("").exits(0);
    });
    sandbox.on_branch("b", || sandbox.replace("c/src/old.rs", "_3() {}", "_3() { mine() }"));
    sandbox.git("merge a").exits(1).says("modify/delete");
    sandbox.regenerate("").exits(0);
    assert!(sandbox.read("c/src/all.rs").contains("mine()") && !sandbox.exists("c/src/old.rs"));
    sandbox.run_untouched("regenerate --out c").exits(0);
}

#[test]
fn a_later_run_in_the_same_merge_starts_from_the_one_before() {
    let sandbox = two_branches();
    sandbox.git("merge a").exits(1);
    sandbox.git("checkout --ours c/orc.toml").exits(0);
    sandbox.regenerate("");
    sandbox.run(&format!("{SCAFFOLD} Role"));
    assert!(sandbox.exists("c/src/kinds/role/types.rs"));
}

#[test]
fn conflicts_that_were_resolved_by_hand_give_no_line_twice() {
    for resolved in [1, 2] {
        let sandbox = Sandbox::with_repository();
        for (branch, kind) in [("a", "Role"), ("b", "Service")] {
            sandbox.on_branch(branch, || _ = sandbox.run(&format!("{SCAFFOLD} {kind}")).exits(0));
        }
        sandbox.git("merge a").exits(1);
        sandbox.keep_both_settings();
        for marker in ["<<<<<<< HEAD\n", "=======\n", ">>>>>>> a\n"] {
            sandbox.write(MODULES, sandbox.read(MODULES).replacen(marker, "", resolved));
        }
        sandbox.regenerate("");
        let text = sandbox.read(MODULES);
        let counts = ["mod role;", "mod service;"].map(|line| text.matches(line).count());
        assert_eq!(counts, [1, 1], "{text}");
    }
}

#[test]
fn what_git_has_settled_by_other_means_stays() {
    let sandbox = Sandbox::with_repository();
    for branch in ["a", "b"] {
        sandbox.on_branch(branch, || sandbox.replace("c/NOTES.md", "two", branch));
    }
    for strategy in ["--strategy-option ours", "--strategy ours"] {
        sandbox.git(&format!("merge --no-commit {strategy} a")).exits(0);
        sandbox.run_untouched("regenerate --out c").exits(0);
        sandbox.git("merge --abort").exits(0);
    }
}

#[test]
fn a_changed_doc_shows_a_reviewer_only_its_own_lines() {
    let sandbox = Sandbox::with_repository();
    sandbox.append("c/orc.toml", "fields.description.doc = \"Zebra.\"\n");
    sandbox.regenerate("").exits(0);
    sandbox.git("add --all").exits(0);
    let diff = sandbox.git("diff --cached").stdout;
    let added: Vec<_> =
        diff.lines().filter(|it| it.starts_with('+') && !it.starts_with("+++")).collect();
    assert!(added.len() > 1 && added.iter().all(|line| line.contains("Zebra.")), "{diff}");
    let folded =
        sandbox.git("check-attr linguist-generated c/config/crd/domains.yaml c/src/lib.rs");
    assert!(folded.stdout.contains("yaml: linguist-generated: set\n"));
    assert!(folded.stdout.ends_with("lib.rs: linguist-generated: unspecified\n"));
}
