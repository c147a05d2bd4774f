//! The questions of `scaffold`, in a pseudo-terminal.

use rexpect::session::{PtySession, spawn_command};

use crate::support::Sandbox;

fn on_terminal(sandbox: &Sandbox, line: &str) -> PtySession {
    let mut command = std::process::Command::new(crate::support::BINARY);
    command.args(line.split_whitespace()).current_dir(sandbox.path(""));
    command.env("TERM", "xterm").env("NO_COLOR", "1");
    spawn_command(command, Some(30_000)).unwrap()
}

#[track_caller]
fn answer(session: &mut PtySession, question: &str, keys: &str) {
    session.exp_string(question).unwrap();
    session.send(keys).unwrap();
    session.flush().unwrap();
}

#[test]
fn the_answers_give_a_crate_and_a_command_that_gives_the_same() {
    let sandbox = Sandbox::new();
    let mut session = on_terminal(&sandbox, "scaffold --runtime-path rt --client keystone");
    answer(&mut session, "Kind", "prjct\r");
    session.exp_string("may give").unwrap();
    answer(&mut session, "Domain (domain_id)", " \r");
    answer(&mut session, "must give", "\r");
    answer(&mut session, "import filter", "\r");
    answer(&mut session, "Generate `Domain` too?", "y");
    answer(&mut session, "openstack.k-orc.cloud", "cloud.example.com\r");
    answer(&mut session, "project-controller", "asked\r");
    session.exp_string("  orc-scaffold ").unwrap();
    let command = session.read_line().unwrap();
    assert_eq!(
        command,
        "scaffold --runtime-path rt --client keystone --kind Project --optional-dependency Domain \
         --with-dependencies --group cloud.example.com --out asked"
    );
    assert!(!session.exp_eof().unwrap().contains('\u{1b}'));
    sandbox.run_untouched(&command).exits(0).says("up to date");
}

#[test]
fn only_what_a_command_cannot_do_without_is_asked_once_it_has_a_kind() {
    let sandbox = Sandbox::new();
    sandbox.write("shop.yaml", include_str!("../../src/catalog/shop.yaml"));
    for (out, flags, questions) in [
        (
            "a",
            "--kind Shelf --openapi shop.yaml",
            &[("API group", "A"), ("is no valid", "a.example.com")][..],
        ),
        ("b", "--client-crate redis@1", &[("Kind", "Key"), ("API group", "b.example.com")]),
        ("c", "--custom --kind Rule", &[("service", "network"), ("path", "fwaas/firewall_rules")]),
    ] {
        let line = format!("scaffold --runtime-path rt --out {out} {flags}");
        let mut session = on_terminal(&sandbox, &line);
        for (question, text) in questions {
            answer(&mut session, question, &format!("{text}\r"));
        }
        session.exp_string("  orc-scaffold ").unwrap();
        let command = session.read_line().unwrap();
        session.exp_eof().unwrap();
        sandbox.run_untouched(&command).exits(0).says("up to date");
    }
}

#[test]
fn escape_cancels() {
    let sandbox = Sandbox::new();
    let mut session = on_terminal(&sandbox, "scaffold --out c");
    answer(&mut session, "Kind", "\u{1b}");
    session.exp_string("cancelled").unwrap();
    assert!(!sandbox.exists("c"));
}

#[test]
fn an_interrupt_gives_the_cursor_back() {
    let sandbox = Sandbox::new();
    let mut session = on_terminal(&sandbox, "scaffold");
    answer(&mut session, "Kind", "\u{3}");
    assert!(session.exp_eof().unwrap().contains("\u{1b}[?25h"));
}

#[test]
fn nothing_is_asked_when_the_kind_is_given_or_asking_is_refused() {
    let sandbox = Sandbox::new();
    for (line, reply) in [
        ("scaffold --kind Domain --dry-run", "Nothing was written"),
        ("scaffold --non-interactive", "no kind is given"),
        ("-interactive=false", "no kind is given"),
    ] {
        assert!(on_terminal(&sandbox, line).exp_eof().unwrap().contains(reply), "{line}");
    }
}
