//! The template context, the JSON output and the command lines may only grow.

use std::path::Path;

use crate::facts::Facts;
use crate::release::{BINARY, CRATES, Release, Templates};

#[test]
fn the_template_context_only_grows() {
    for release in Release::all() {
        let (before, after) = (release.made(), release.upgraded(Templates::Todays));
        let mut breaks = Vec::new();
        for path in CRATES.map(|name| format!("{name}/context.json")) {
            let promised = Facts::of(&before.read(&path));
            assert!(!promised.is_empty(), "{path} is no JSON");
            let broken = promised.broken_by(&Facts::of(&after.read(&path)));
            breaks.extend(broken.into_iter().map(|what| format!("{path}: {what}")));
        }
        assert_none(&release, &breaks);
    }
}

#[test]
fn the_generators_flags_json_and_exit_statuses_only_grow() {
    for release in Release::all() {
        replay(&release, "generator", Path::new(BINARY));
    }
}

/// Runs the command lines of `<list>.txt`, and compares the outcomes with the release's.
pub fn replay(release: &Release, list: &str, program: &Path) {
    let (made, tree) = (release.made(), release.written());
    let mut breaks = Vec::new();
    for line in release.read(&format!("{list}.txt")).lines().filter(|it| !it.starts_with('#')) {
        let (name, arguments) = line.split_once(' ').unwrap();
        let recorded = |part: &str| made.read(&format!("transcripts/{list}/{name}.{part}"));
        let (status, stdout) = (recorded("status").trim().parse().unwrap(), recorded("out"));
        let promised = Facts::of(&stdout);
        assert_eq!(promised.is_empty(), stdout.is_empty(), "`{arguments}` printed no JSON or help");

        let output = tree.run(program, arguments);
        let mut broken = promised.broken_by(&Facts::of(&output.stdout));
        if output.status != Some(status) {
            broken = vec![format!("exits {:?}, not {status}: {}", output.status, output.stderr)];
        }
        breaks.extend(broken.into_iter().map(|what| format!("`{arguments}`: {what}")));
    }
    assert_none(release, &breaks);
}

#[track_caller]
fn assert_none(release: &Release, breaks: &[String]) {
    assert!(breaks.is_empty(), "this breaks release {}:\n{}", release.name, breaks.join("\n"));
}
