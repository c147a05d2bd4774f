//! The sweep's checks. `tests/e2e/sweep` runs them on the manager of all kinds and the whole lab, and
//! `tests/e2e/openapi` on crates that are made from real servers' documents.
//!
//! The one test here runs the checks that are derived for each kind, against a manager that is
//! already running. The tests in [`cases`] are single scenarios, and start managers of their own.
//! The judge is always the cloud, asked directly. See `docs/testing.md`.

mod cases;
mod convergence;
mod judge;
mod knowledge;
mod meaning;
mod model;
mod namesake;
mod neighbour;
mod remote;
mod renewal;
mod secrecy;
mod server;
mod stage;
mod stranger;
mod subject;
mod swift;
mod takeover;
mod values;
mod variants;

use std::fs::File;
use std::io::Write;
use std::panic::AssertUnwindSafe;
use std::time::Instant;
use std::{env, thread};

use futures::FutureExt;

use crate::model::Kind;
use crate::stage::Stage;
use crate::subject::Subject;

/// What a check found wrong, each in a line that names the field or the child.
type Findings = Vec<String>;

/// Writes a line to `ORC_RESULTS` for each check, or for each of its findings: `pass` or `fail`, the
/// check's name and the finding, with tabs between them.
#[test]
fn each_kind_passes_its_checks() {
    let (names, checks) = (setting("ORC_KINDS"), setting("ORC_CHECKS"));
    let checks: Vec<_> = checks.split(',').collect();
    // While an ACL closes a secret to the project, an export of that project rightly fails.
    let barbican = parking_lot::Mutex::new(());
    thread::scope(|scope| {
        for name in names.split(',') {
            let check = || {
                let kind = model::kind(name);
                let _alone = (kind.collection.client == "key-manager").then(|| barbican.lock());
                stage::block_on(check_kind(kind, &checks));
            };
            thread::Builder::new()
                .name(name.to_owned())
                .spawn_scoped(scope, check)
                .expect("a thread");
        }
    });
}

async fn check_kind(kind: &'static Kind, checks: &[&str]) {
    let stage = Stage::new().await;
    let mut subject = attempt(Subject::prepare(&stage, kind)).await;
    for &check in checks {
        let start = Instant::now();
        stage.note(&format!("--- {check}"));
        let mut findings = match &subject {
            Ok(subject) => run(check, subject).await,
            Err(reason) => vec![format!("what it depends on did not settle: {reason}")],
        };
        if checks.last() == Some(&check) {
            findings.extend(attempt(stage.clear()).await.err());
        } else if knowledge::neighbours(&kind.name).once.is_some() {
            findings.extend(attempt(stage.clear()).await.err());
            subject = attempt(Subject::prepare(&stage, kind)).await;
        }
        stage.note(&format!("--- {check} took {} s", start.elapsed().as_secs()));
        report(&format!("{}-{check}", kind.name.to_lowercase()), &findings);
    }
    stage.close().await;
}

async fn run(check: &str, subject: &Subject<'_>) -> Findings {
    let mut findings = Findings::new();
    let ended = attempt(async {
        match check {
            "convergence" => convergence::check(subject).await,
            "neighbour" => neighbour::check(subject, &mut findings).await,
            "namesake" => namesake::check(subject, &mut findings).await,
            "renewal" => renewal::check(subject).await,
            "secrecy" => secrecy::check(subject, &mut findings).await,
            "takeover" => takeover::check(subject).await,
            "values" => values::check(subject, &mut findings).await,
            _ => panic!("there is no check '{check}'"),
        }
    });
    let ended = ended.await;
    findings.extend(ended.err());
    findings.extend(attempt(subject.stage.tidy()).await.err());
    findings.extend(attempt(subject.remove()).await.err());
    findings
}

/// The result of `work`, or the message of its panic.
async fn attempt<T>(work: impl Future<Output = T>) -> Result<T, String> {
    AssertUnwindSafe(work).catch_unwind().await.map_err(|panic| {
        let text = panic.downcast_ref::<&str>().map(ToString::to_string);
        text.or_else(|| panic.downcast_ref::<String>().cloned()).unwrap_or_default()
    })
}

fn report(check: &str, findings: &Findings) {
    let line = |finding: &String| {
        let words = finding.split_whitespace().collect::<Vec<_>>().join(" ");
        format!("fail\t{check}\t{}\n", words.chars().take(700).collect::<String>())
    };
    let lines: String = findings.iter().map(line).collect();
    let lines = if lines.is_empty() { format!("pass\t{check}\n") } else { lines };
    let file = File::options().create(true).append(true).open(setting("ORC_RESULTS"));
    file.and_then(|mut file| file.write_all(lines.as_bytes())).expect("ORC_RESULTS is writable");
}

fn setting(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("{name} is not set: use tests/e2e/sweep or openapi"))
}
