//! An object goes on resyncing, with no error, for longer than the server's tokens last.

use crate::subject::Subject;

/// The seconds by which the resyncs outlast a token.
const MARGIN: u64 = 10;

pub async fn check(subject: &Subject<'_>) {
    let stage = subject.stage;
    let server = stage.server.as_ref().expect("a server whose tokens expire");
    let (_, lifetime) = server.log_in(&stage.admin).await;
    subject.create(&subject.kind.minimal).await.expect("an object with a minimal spec");
    let warnings = async || {
        let events = stage.kube.events().await.into_iter();
        events.filter(|it| it["type"] == "Warning").map(|it| it["note"].clone()).collect::<Vec<_>>()
    };
    let logins = || stage.proxy.calls("POST", "").iter().filter(|it| server.is_login(it)).count();
    let (before, start) = ((warnings().await, logins()), std::time::Instant::now());
    while start.elapsed().as_secs() < lifetime + MARGIN {
        subject.resync(1).await;
    }
    assert_eq!(warnings().await, before.0, "the warnings after {lifetime} s, and before");
    let renewals = logins() - before.1;
    assert!((1..=4).contains(&renewals), "{renewals} logins in the life of one token");
}
