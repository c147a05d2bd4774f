//! The template author's loop.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::support::Sandbox;

#[test]
fn exported_templates_give_the_same_crate_and_are_not_overwritten() {
    let sandbox = Sandbox::with_crate();
    sandbox.run("templates export t").exits(0);
    sandbox.run_untouched("regenerate --out c").exits(0);
    sandbox.append("t/Dockerfile.tera", "# mine\n");
    sandbox.run_untouched("templates export t").exits(0).says("already there");
    sandbox.regenerate("").exits(0);
    assert!(sandbox.read("c/Dockerfile").ends_with("# mine\n"));
}

#[test]
fn a_template_can_add_a_file_per_kind() {
    let sandbox = Sandbox::with_crate();
    assert!(sandbox.read("c/orc.toml").contains("templates = \"../t\""));
    sandbox.write("t/extra/[kind.slug].txt.tera", "{{ kind.name }} in {{ crate.name }}");
    sandbox.run("scaffold --kind SecurityGroup --out c").exits(0);
    assert_eq!(
        sandbox.files("c/extra").into_values().collect::<String>(),
        "Domain in c\nSecurityGroup in c\n"
    );
}

#[test]
fn broken_templates_are_named_and_quoted_and_nothing_is_written() {
    let sandbox = Sandbox::with_crate();
    sandbox.append("t/NOTES.md.tera", "fine\n");
    sandbox.write("t/a.md.tera", "{% if true %}\nHello {{ nobody }}\n{% endif %}\n");
    sandbox.write("t/b.rs.tera", "fn {{ crate.name }}() -> {}\n");
    sandbox.write("t/c.yaml.tera", "a: 1\n b: {{ crate.name }}\n");
    sandbox
        .run_untouched("regenerate --out c")
        .exits(2)
        .says("t/a.md.tera:2:10")
        .says("Hello {{ nobody }}")
        .says("`t/b.rs.tera` gives invalid Rust")
        .says("fn c() -> {}")
        .says("`t/c.yaml.tera` gives invalid YAML")
        .says(" b: c");
    sandbox
        .run_untouched("regenerate --out c --templates nowhere")
        .exits(2)
        .says("--templates nowhere");
}

/// Ends the process when the test does, however it does.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn watching_follows_templates_and_settings_and_outlives_errors() {
    let sandbox = Sandbox::with_crate();
    let mut command = sandbox.command("regenerate --out c --watch");
    let mut watcher =
        Running(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    let (stderr, (sender, lines)) = (watcher.0.stderr.take().unwrap(), mpsc::channel());
    std::thread::spawn(move || {
        BufReader::new(stderr).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    let wait_for = |text: &str| {
        while !lines.recv_timeout(Duration::from_secs(60)).expect(text).contains(text) {}
    };
    let run_until = |path: &str| {
        while !sandbox.exists(path) {
            wait_for("Watching");
        }
    };

    wait_for("Watching orc.toml and t");
    sandbox.write("t/new/file.tera", "{{ broken");
    wait_for("error");
    sandbox.write("t/new/file.tera", "mended");
    run_until("c/new/file");
    sandbox.append("c/orc.toml", "[kinds.SecurityGroup]\n");
    run_until("c/src/kinds/security_group/types.rs");

    // Its own reading and writing must not set it off for ever.
    let quiet = std::iter::from_fn(|| lines.recv_timeout(Duration::from_secs(2)).ok());
    assert!(quiet.take(5).count() < 5);
}
