//! Hand edits follow their code when a release moves it. Templates of the tests' own play the release.

use std::fs;

use serde_json::{Value, json};

use crate::release::{BINARY, Tree};

/// The crate `c`, with the templates in `t`.
struct Crate(Tree);

/// Rust source with a function for each of the words in `names`.
fn code(names: &str) -> String {
    let function = |name| {
        format!(
            "/// Does {name}.\npub fn {name}() {{\n    begin_{name}();\n    finish_{name}();\n}}\n"
        )
    };
    names.split(' ').map(function).collect::<Vec<_>>().join("\n")
}

/// `text`, with a line of the user's in the function `name`.
fn edited(text: &str, name: &str) -> String {
    let line = format!("    begin_{name}();\n");
    assert!(text.contains(&line));
    text.replace(&line, &format!("{line}    my_{name}();\n"))
}

impl Crate {
    fn with(files: &[(&str, &str)]) -> Self {
        let this = Self(Tree::new());
        this.release(files);
        this.run("scaffold --kind Domain --templates t", 0);
        this
    }

    /// From now on these files are generated, with the functions that each names.
    fn release(&self, files: &[(&str, &str)]) {
        _ = fs::remove_dir_all(self.0.path("t"));
        fs::create_dir(self.0.path("t")).unwrap();
        for (path, names) in files {
            self.0.write(&format!("t/{path}.tera"), &code(names));
        }
    }

    fn edit(&self, path: &str, name: &str) {
        self.0.write(&format!("c/{path}"), &edited(&self.read(path), name));
    }

    fn read(&self, path: &str) -> String {
        self.0.read(&format!("c/{path}"))
    }

    fn has(&self, path: &str) -> bool {
        self.0.path("c").join(path).exists()
    }

    /// Gives the `path`, `state` and `action` of each file that it reports, but for `orc.lock`.
    #[track_caller]
    fn run(&self, command: &str, status: i32) -> Value {
        let output = self.0.run(BINARY, &format!("{command} --out c --format json"));
        assert_eq!(output.status, Some(status), "{}{}", output.stdout, output.stderr);
        let report = output.json();
        let files = report["files"].as_array().unwrap().iter();
        let files = files.filter(|file| file["path"] != "orc.lock");
        files.map(|file| json!([file["path"], file["state"], file["action"]])).collect()
    }
}

#[test]
fn an_edit_moves_with_its_file() {
    let this = Crate::with(&[("src/old.rs", "login list logout")]);
    this.edit("src/old.rs", "list");
    this.release(&[("src/deep/new.rs", "login list logout retry"), ("src/other.rs", "login wait")]);

    let plan = json!([
        ["src/deep/new.rs", "new", "merge"],
        ["src/old.rs", "orphaned", "remove"],
        ["src/other.rs", "new", "create"],
    ]);
    assert_eq!(this.run("regenerate --check", 1), plan);
    assert_eq!(this.run("regenerate", 0), plan);
    assert_eq!(this.read("src/deep/new.rs"), edited(&code("login list logout retry"), "list"));
    assert!(!this.has("src/old.rs"));
    assert_eq!(this.run("regenerate --check", 0), json!([["src/deep/new.rs", "edited", "keep"]]));

    // It has a base of its own now.
    this.release(&[("src/deep/new.rs", "login list logout")]);
    this.run("regenerate", 0);
    assert_eq!(this.read("src/deep/new.rs"), edited(&code("login list logout"), "list"));
}

#[test]
fn each_edit_goes_its_own_way_when_a_file_is_split() {
    let this = Crate::with(&[("src/a.rs", "login list logout"), ("src/b.rs", "wait")]);
    for name in ["login", "list", "logout"] {
        this.edit("src/a.rs", name);
    }
    this.release(&[("src/a.rs", "login"), ("src/b.rs", "wait list"), ("src/c.rs", "logout")]);
    this.run("regenerate", 0);
    assert_eq!(this.read("src/a.rs"), edited(&code("login"), "login"));
    assert_eq!(this.read("src/b.rs"), edited(&code("wait list"), "list"));
    assert_eq!(this.read("src/c.rs"), edited(&code("logout"), "logout"));
    this.run("regenerate --check", 0);
}

#[test]
fn the_edits_of_two_files_meet_when_those_are_joined() {
    let this = Crate::with(&[("src/a.rs", "login"), ("src/b.rs", "logout")]);
    this.edit("src/a.rs", "login");
    this.edit("src/b.rs", "logout");
    this.release(&[("src/all.rs", "wait login list logout retry")]);
    this.run("regenerate", 0);
    let expected = edited(&edited(&code("wait login list logout retry"), "login"), "logout");
    assert_eq!(this.read("src/all.rs"), expected);
    assert!(!this.has("src/a.rs") && !this.has("src/b.rs"));
}

#[test]
fn an_edit_to_lines_that_change_as_they_move_is_a_conflict_in_the_new_place() {
    let this = Crate::with(&[("src/old.rs", "login list logout")]);
    this.edit("src/old.rs", "list");
    this.release(&[("src/new.rs", "login search logout")]);
    let plan = json!([["src/new.rs", "conflicted", "merge"], ["src/old.rs", "orphaned", "remove"]]);
    assert_eq!(this.run("regenerate", 1), plan);
    let text = this.read("src/new.rs");
    assert!(["<<<<<<< ours", "my_list", "begin_search"].iter().all(|it| text.contains(it)));
    this.run("regenerate --check", 1);
}

#[test]
fn without_a_base_a_moved_file_is_a_conflict() {
    let this = Crate::with(&[("src/old.rs", "login list logout")]);
    this.edit("src/old.rs", "list");
    fs::remove_dir_all(this.0.path("c/.orc")).unwrap();
    this.release(&[("src/new.rs", "login list logout")]);
    this.run("regenerate", 1);
    assert!(this.read("src/new.rs").contains("<<<<<<< ours\n    my_list();\n=======\n>>>>>>>"));
}

#[test]
fn an_edit_with_no_single_place_to_go_is_a_conflict_until_it_is_seen_to() {
    let gone = [("src/new.rs", "wait")].as_slice();
    let twice = [("src/a.rs", "wait list retry stop"), ("src/b.rs", "stop list wait retry")];
    for release in [gone, &twice] {
        let this = Crate::with(&[("src/old.rs", "login list logout")]);
        this.edit("src/old.rs", "list");
        this.release(release);
        this.run("regenerate", 1);
        let marked = "    begin_list();\n<<<<<<< ours\n    my_list();\n||||||| original\n=======\n";
        assert!(this.read("src/old.rs").contains(marked), "{}", this.read("src/old.rs"));
        assert_eq!(this.run("regenerate", 1), json!([["src/old.rs", "conflicted", "keep"]]));

        this.0.write("c/src/old.rs", "// Mine now.\n");
        assert_eq!(this.run("regenerate", 0), json!([]));
        assert_eq!(this.read("src/old.rs"), "// Mine now.\n");
    }
}

#[test]
fn hooks_that_lose_their_place_are_a_conflict() {
    let this = Crate::with(&[("src/kinds/[kind.module]/mine.rs.once", "login")]);
    this.edit("src/kinds/domain/mine.rs", "login");
    this.release(&[("src/kinds/[kind.module]/yours.rs.once", "login")]);
    this.run("regenerate", 1);
    assert!(this.read("src/kinds/domain/mine.rs").contains("my_login"));
}

#[test]
fn an_edit_to_the_runtime_follows_a_file_that_was_elsewhere() {
    let this = Crate::with(&[]);
    let (old, new) = ("runtime/src/engine/errors.rs", "runtime/src/error.rs");
    let text = this.read(new) + "\n// Mine.\n";
    this.0.write("c/orc.lock", &this.read("orc.lock").replace(new, old));
    this.0.write(&format!("c/{old}"), &text);
    fs::remove_file(this.0.path("c").join(new)).unwrap();
    this.run("regenerate", 0);
    assert_eq!((this.read(new), this.has(old)), (text, false));
}

#[test]
fn an_edit_stays_with_a_kind_that_leaves_although_one_like_it_arrives() {
    let this = Crate::with(&[("src/kinds/[kind.module]/extra.rs", "login list")]);
    this.edit("src/kinds/domain/extra.rs", "list");
    this.0.write("c/orc.toml", &this.read("orc.toml").replace("kinds.Domain", "kinds.Service"));
    this.run("regenerate", 0);
    assert_eq!(this.read("src/kinds/domain/extra.rs"), edited(&code("login list"), "list"));
    assert_eq!(this.read("src/kinds/service/extra.rs"), code("login list"));
}

#[test]
fn an_edited_runtime_that_the_crate_gives_up_is_only_kept() {
    let this = Crate::with(&[]);
    let text = this.read("runtime/src/lib.rs") + "\n// Mine.\n";
    this.0.write("c/runtime/src/lib.rs", &text);
    this.0.write("elsewhere/Cargo.toml", "");
    this.run("scaffold --kind Domain --runtime-path elsewhere", 0);
    assert_eq!(this.read("runtime/src/lib.rs"), text);
}
