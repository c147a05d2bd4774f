//! Kills, failed writes, other runs, links and a doctored `orc.lock`.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};

use crate::support::{BINARY, NOTES, Output, Sandbox};

/// Enough files that a run can be caught among them.
const MANY: usize = 200;

fn many(sandbox: &Sandbox, last_line: &str) {
    for number in 0..MANY {
        sandbox
            .write(&format!("t/many/{number:03}.tera"), format!("{NOTES}{last_line} {number}\n"));
    }
}

#[test]
fn after_a_kill_the_next_run_finishes_the_job() {
    let sandbox = Sandbox::with_crate();
    many(&sandbox, "first");
    sandbox.regenerate("").exits(0);
    for number in (0..MANY).step_by(10) {
        sandbox.replace(&format!("c/many/{number:03}"), "two", "mine");
    }
    // Killed while it prepares, and once the first file has moved. A busy machine may let a run
    // finish before the kill, so go on until one is caught with its journal open.
    let mut is_caught = false;
    for round in 0..40 {
        let line = format!("round {round}");
        many(&sandbox, &line);
        let mut run = sandbox.command("regenerate --out c").stdout(Stdio::null()).spawn().unwrap();
        let is_time = || {
            if round == 0 {
                sandbox.exists("c/.orc/pending")
            } else {
                sandbox.read("c/many/000").contains(&line)
            }
        };
        while !is_time() && run.try_wait().unwrap().is_none() {}
        run.kill().unwrap();
        run.wait().unwrap();
        is_caught = round > 0 && sandbox.exists("c/.orc/pending/journal");
        if is_caught {
            break;
        }
    }
    assert!(is_caught);

    many(&sandbox, "last");
    sandbox.regenerate("").exits(0);
    for (number, text) in sandbox.files("c/many").into_values().enumerate() {
        let notes = if number % 10 == 0 { NOTES.replace("two", "mine") } else { NOTES.to_owned() };
        assert_eq!(text, format!("{notes}last {number}\n"));
    }
    assert!(!sandbox.exists("c/.orc/pending"));
    sandbox.regenerate("--check").exits(0);
}

#[test]
fn running_out_of_room_leaves_the_crate_as_it_was() {
    let sandbox = Sandbox::with_crate();
    sandbox.append("c/README.md", "mine\n");
    let visible = || {
        sandbox
            .files("c")
            .into_iter()
            .filter(|(path, _)| !path.starts_with(".orc/base"))
            .collect::<Vec<_>>()
    };
    let before = visible();
    // A limit on the size of files fails a write part of the way, as a full disk does.
    let script = "trap '' XFSZ; ulimit -f 2; exec \"$0\" scaffold --kind SecurityGroup --out c";
    Output::of(Command::new("sh").args(["-c", script, BINARY]).current_dir(sandbox.path("")))
        .exits(2)
        .says("cannot write")
        .says("no edit was lost");
    assert!(visible() == before);
    sandbox.run("scaffold --kind SecurityGroup --out c").exits(0);
    assert!(sandbox.read("c/README.md").ends_with("mine\n"));
}

#[test]
fn a_read_only_file_stops_the_run_and_other_modes_are_kept() {
    let sandbox = Sandbox::with_crate();
    let notes = sandbox.path("c/NOTES.md");
    sandbox.append("t/NOTES.md.tera", "new\n");
    fs::set_permissions(&notes, Permissions::from_mode(0o444)).unwrap();
    sandbox.run_untouched("regenerate --out c").exits(2).says("`c/NOTES.md` is read-only");
    fs::set_permissions(&notes, Permissions::from_mode(0o750)).unwrap();
    sandbox.regenerate("").exits(0).says("updated  NOTES.md");
    assert_eq!(notes.metadata().unwrap().permissions().mode() & 0o777, 0o750);
}

#[test]
fn runs_at_once_take_turns_even_in_a_new_folder() {
    let sandbox = Sandbox::new();
    let start = |kind| {
        sandbox
            .command(&format!("scaffold --kind {kind} --out c --runtime-path rt"))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut run in ["Domain", "SecurityGroup", "Network", "Domain"].map(start) {
        assert!(run.wait().unwrap().success());
    }
    let report = sandbox.regenerate("--check --format json").exits(0).json();
    assert_eq!(report["kinds"], serde_json::json!(["Domain", "Network", "SecurityGroup"]));
    assert_eq!(report["files"], serde_json::json!([]));
}

#[test]
fn nothing_is_written_through_a_link() {
    for path in ["README.md", "src/kinds", "docs", "orc.toml", "orc.lock", ".orc", ".orc/base"] {
        let sandbox = Sandbox::with_crate();
        let inside = sandbox.path(&format!("c/{path}"));
        fs::rename(&inside, sandbox.path("outside")).unwrap();
        symlink(sandbox.path("outside"), inside).unwrap();
        sandbox
            .run_untouched("scaffold --kind SecurityGroup --out c --force")
            .exits(2)
            .says(&format!("`c/{path}` is a symbolic link"));
    }
}

#[test]
fn nothing_is_removed_through_a_link() {
    let sandbox = Sandbox::with_crate();
    sandbox.write("t/extra/file.tera", "text");
    sandbox.regenerate("").exits(0);
    fs::rename(sandbox.path("c/extra"), sandbox.path("outside")).unwrap();
    symlink("../outside", sandbox.path("c/extra")).unwrap();
    sandbox.delete("t/extra");
    sandbox.run_untouched("regenerate --out c").exits(0);
}

#[test]
fn the_crate_itself_may_be_reached_by_a_link() {
    let sandbox = Sandbox::with_crate();
    symlink("c", sandbox.path("link")).unwrap();
    sandbox.run("scaffold --kind SecurityGroup --out link").exits(0);
    sandbox.regenerate("--check").exits(0);
}

#[test]
fn a_doctored_lock_reaches_nothing_outside_the_crate() {
    let sandbox = Sandbox::with_crate();
    let lock = sandbox.read("c/orc.lock");
    // With the right hash, this file would pass for an unedited orphan.
    let hash = lock.lines().find_map(|line| line.strip_prefix("\"NOTES.md\" = ")).unwrap();
    sandbox.write("victim", NOTES);
    sandbox.write("c/.git/config", NOTES);
    let absolute = sandbox.path("victim").display().to_string();
    for path in ["../victim", "src/../../victim", &absolute, ".git/config", "orc.toml"] {
        sandbox.write("c/orc.lock", format!("{lock}\"{path}\" = {hash}\n"));
        sandbox
            .run_untouched("regenerate --out c --force")
            .exits(2)
            .says("orc.lock is damaged")
            .says(path);
    }
    sandbox.write("c/orc.lock", lock.replace(hash, "\"../../../victim\""));
    sandbox.run_untouched("regenerate --out c").exits(2).says("is no hash");
}
