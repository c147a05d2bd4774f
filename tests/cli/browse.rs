//! `list`, `explain`, help, completions and colour.

use crate::support::{Output, Sandbox};

#[test]
fn help_is_as_reviewed() {
    let sandbox = Sandbox::new();
    let page = |command: &str| {
        format!("$ orc-scaffold {command}\n{}", sandbox.run(command).exits(0).stdout)
    };
    insta::assert_snapshot!(
        ["--help", "scaffold --help", "regenerate --help", "remove --help"].map(page).join("\n")
    );
    sandbox.run("").exits(2).says("Usage:");
    sandbox.run("-version").exits(0).says(env!("CARGO_PKG_VERSION"));
}

#[test]
fn list_gives_each_kind_with_its_client_and_resource() {
    let sandbox = Sandbox::new();
    let kinds = sandbox.run("--format json list").exits(0).json();
    let listener =
        kinds.as_array().unwrap().iter().find(|entry| entry["kind"] == "Listener").unwrap();
    assert_eq!(
        (listener["client"].as_str(), listener["resource"].as_str()),
        (Some("load-balancer"), Some("/v2/lbaas/listeners"))
    );
    let octavia = sandbox.run("list --client octavia").exits(0).says("Listener");
    assert!(!octavia.stdout.contains("Subnet"));
    sandbox.run("list --client octavio").exits(2).says("load-balancer");
}

#[test]
fn explain_shows_fields_states_and_dependencies() {
    let sandbox = Sandbox::new();
    let text = sandbox.run("explain load_balancer").exits(0).stdout;
    let has_row = |words: &[&str]| {
        text.lines()
            .any(|line| words.iter().all(|word| line.split([' ', ',']).any(|cell| cell == *word)))
    };
    for row in [
        ["description", "mutable"],
        ["vipAddress", "immutable"],
        ["ready", "ACTIVE"],
        ["Subnet", "vip_subnet_id"],
    ] {
        assert!(has_row(&row), "no {row:?} in:\n{text}");
    }
    assert_eq!(
        sandbox.run("explain Pool --format json").exits(0).json()["client"],
        "load-balancer"
    );
    sandbox.run("explain Lisener").exits(2).says("did you mean `Listener`");
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        Sandbox::new().run(&format!("completions {shell}")).exits(0).says("optional-dependency");
    }
}

#[test]
fn colour_is_for_terminals_and_yields_to_no_color() {
    let sandbox = Sandbox::new();
    let has_colour = |variables: &[(&str, &str)]| {
        let output = Output::of(sandbox.command("explain Nothing").envs(variables.iter().copied()));
        output.stderr.contains('\u{1b}')
    };
    assert!(!has_colour(&[]));
    assert!(has_colour(&[("CLICOLOR_FORCE", "1")]));
    assert!(!has_colour(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn a_reader_that_stops_early_is_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(Output::of(Sandbox::new().command("list").stdout(writer)).exits(0).stderr, "");
}
