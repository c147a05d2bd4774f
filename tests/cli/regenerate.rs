//! Regeneration and hand edits.

use crate::support::{NOTES, Sandbox};

#[test]
fn edits_are_merged_with_a_change_to_a_template() {
    let sandbox = Sandbox::with_crate();
    sandbox.replace("c/NOTES.md", "two", "mine");
    sandbox.run_untouched("regenerate --out c").exits(0);
    sandbox.replace("t/NOTES.md.tera", "nine", "new");
    sandbox.regenerate("").exits(0).says("merged  NOTES.md").says("Files: 1 merged.");
    assert_eq!(sandbox.read("c/NOTES.md"), NOTES.replace("two", "mine").replace("nine", "new"));
    sandbox.run_untouched("regenerate --out c").exits(0);
}

#[test]
fn edits_are_merged_with_a_change_to_the_settings() {
    let sandbox = Sandbox::with_crate();
    let types = "c/src/kinds/domain/types.rs";
    sandbox.append(types, "\n// mine\n");
    sandbox.append("c/orc.toml", "fields.description.doc = \"Says it all.\"\n");
    sandbox.regenerate("").exits(0);
    let text = sandbox.read(types);
    assert!(text.contains("Says it all.") && text.ends_with("// mine\n"), "{text}");
}

#[test]
fn a_conflict_gets_markers_and_status_1_until_it_is_resolved() {
    let sandbox = Sandbox::with_crate();
    sandbox.replace("c/NOTES.md", "two", "mine");
    sandbox.replace("t/NOTES.md.tera", "two", "new");
    sandbox.regenerate("--dry-run").exits(0).says("leaves conflicts in 1 file");
    sandbox.regenerate("").exits(1).says("conflicted  NOTES.md");
    let markers = "<<<<<<< ours\nmine\n||||||| original\ntwo\n=======\nnew\n>>>>>>> theirs\n";
    sandbox.run_untouched("regenerate --out c --force").exits(1);
    sandbox.regenerate("--check").exits(1);
    sandbox.replace("c/NOTES.md", markers, "both\n");
    sandbox.run_untouched("regenerate --out c").exits(0);
    sandbox.regenerate("--check").exits(0);
}

#[test]
fn a_crate_without_its_bases_checks_clean_and_regenerates() {
    let sandbox = Sandbox::with_crate();
    sandbox.delete("c/.orc");
    sandbox.run_untouched("regenerate --out c --check").exits(0);
    sandbox.replace("t/NOTES.md.tera", "nine", "new");
    sandbox.regenerate("").exits(0).says("updated  NOTES.md");

    sandbox.delete("c/.orc");
    sandbox.replace("c/NOTES.md", "two", "mine");
    sandbox.replace("t/NOTES.md.tera", "ten", "newer");
    sandbox.regenerate("").exits(1);
    assert!(
        sandbox.read("c/NOTES.md").contains("<<<<<<< ours\nmine\n=======\ntwo\n>>>>>>> theirs\n")
    );
}

#[test]
fn a_deleted_file_stays_deleted_until_it_is_asked_for() {
    let sandbox = Sandbox::with_crate();
    sandbox.delete("c/NOTES.md");
    sandbox.replace("t/NOTES.md.tera", "nine", "new");
    sandbox.regenerate("").exits(0).says("deleted  NOTES.md");
    assert!(!sandbox.exists("c/NOTES.md"));
    sandbox.regenerate("--check").exits(0).says("deleted  NOTES.md");
    sandbox
        .run_untouched("regenerate --out c --restore NOTE.md")
        .exits(2)
        .says("did you mean `NOTES.md`?");
    sandbox.regenerate("--restore NOTES.md").exits(0);
    assert_eq!(sandbox.read("c/NOTES.md"), NOTES.replace("nine", "new"));
}

#[test]
fn a_crlf_checkout_does_not_look_edited_and_keeps_its_line_ends() {
    let sandbox = Sandbox::with_crate();
    for (path, text) in sandbox.files("") {
        sandbox.write(&path, text.replace('\n', "\r\n"));
    }
    let report = sandbox.run_untouched("regenerate --out c --check --format json").exits(0).json();
    assert_eq!(report["files"], serde_json::json!([]));
    sandbox.run_untouched("regenerate --out c").exits(0);

    sandbox.replace("c/NOTES.md", "two", "mine");
    sandbox.replace("t/NOTES.md.tera", "nine", "new");
    sandbox.regenerate("").exits(0);
    assert_eq!(
        sandbox.read("c/NOTES.md"),
        NOTES.replace("two", "mine").replace("nine", "new").replace('\n', "\r\n")
    );
}

#[test]
fn breaking_stored_objects_needs_force() {
    let changes = [
        ("drop = true", "`spec.resource.description` is removed"),
        (
            "type = \"list of string\"\nfields.description.test-values = []",
            "`spec.resource.description` changes from string to array",
        ),
        ("required = true", "`spec.resource.description` is newly required"),
    ];
    for (setting, message) in changes {
        let sandbox = Sandbox::with_crate();
        sandbox.append("c/orc.toml", &format!("fields.description.{setting}\n"));
        sandbox.run_untouched("regenerate --out c").exits(2).says(message).says("--force");
        sandbox.run_untouched("regenerate --out c --dry-run").exits(0).says(message);
        sandbox.regenerate("--force").exits(0).says(message);
        sandbox.regenerate("--check").exits(0);
    }
}

#[test]
fn a_file_that_we_did_not_write_is_never_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("c/README.md", "mine\n");
    let command = "scaffold --kind Domain --out c --runtime-path rt";
    sandbox.run_untouched(command).exits(2).says("did not write `c/README.md`");
    sandbox.run(&format!("{command} --force")).exits(0).says("kept  README.md");
    sandbox.run("scaffold --kind SecurityGroup --out c").exits(0);
    assert_eq!(sandbox.read("c/README.md"), "mine\n");
    sandbox.delete("c/README.md");
    sandbox.regenerate("").exits(0).says("created  README.md");
}

#[test]
fn a_lost_lock_is_written_again() {
    let sandbox = Sandbox::with_crate();
    let lock = sandbox.read("c/orc.lock");
    sandbox.delete("c/orc.lock");
    sandbox.regenerate("").exits(0);
    assert_eq!(sandbox.read("c/orc.lock"), lock);
    sandbox.replace("c/orc.lock", "version = 1", "version = 2");
    sandbox.run_untouched("regenerate --out c").exits(2).says("upgrade orc-scaffold");
}

#[test]
fn an_earlier_release_undoes_a_later_one_only_by_force() {
    let sandbox = Sandbox::with_crate();
    let ours = format!("generator = \"{}\"", env!("CARGO_PKG_VERSION"));
    sandbox.replace("c/orc.lock", &ours, "generator = \"99.0.0\"");
    sandbox.run_untouched("regenerate --out c").exits(0);
    sandbox.write("c/.orc/pending/left", "by an interrupted run");
    sandbox.run_untouched("regenerate --out c").exits(2).says("from orc-scaffold 99.0.0 back to");
    std::fs::remove_dir_all(sandbox.path("c/.orc/pending")).unwrap();
    sandbox.replace("t/NOTES.md.tera", "nine", "new");
    sandbox.run_untouched("regenerate --out c").exits(2).says("from orc-scaffold 99.0.0 back to");
    sandbox.regenerate("--force").exits(0);

    sandbox.replace("c/orc.lock", &ours, "generator = \"0.0.1\"");
    sandbox.regenerate("--check").exits(0);
    sandbox.replace("t/NOTES.md.tera", "new", "newer");
    sandbox.regenerate("").exits(0);
    assert!(sandbox.read("c/orc.lock").contains(&ours));
}

#[test]
fn a_merge_that_would_give_a_key_twice_is_a_conflict() {
    let sandbox = Sandbox::with_crate();
    sandbox.write("t/a.toml.tera", "a = 1\nb = 2\n");
    sandbox.regenerate("").exits(0);
    sandbox.append("c/a.toml", "c = 'mine'\n");
    sandbox.write("t/a.toml.tera", "c = 'new'\na = 1\nb = 2\n");
    sandbox.regenerate("").exits(1);
    assert_eq!(
        sandbox.read("c/a.toml"),
        "<<<<<<< ours\n=======\nc = 'new'\n>>>>>>> theirs\na = 1\nb = 2\nc = 'mine'\n"
    );
}
