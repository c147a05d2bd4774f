//! When clients are made, where they may act, and what is shown of them.

use std::io;

use super::*;
use crate::client::{Error, Secret};

#[tokio::test(start_paused = true)]
async fn one_client_serves_until_it_breaks_or_its_secret_changes() {
    let world = World::new();
    world.start("ann", json!({"resource": {}}));
    world.manage("bob", json!({})).await;
    assert_eq!(count("connect"), 1);
    SERVERS.with_borrow_mut(|servers| servers.restarts += 1);
    world.manage("ann", json!({"colour": "red"})).await;
    assert_eq!(count("connect"), 2);
    world.log_in("one", "good-and-new");
    world.manage("ann", json!({"colour": "blue"})).await;
    assert_eq!(
        (world.says("ann"), count("connect")),
        (UP_TO_DATE.into(), 3)
    );
}

#[tokio::test(start_paused = true)]
async fn a_wrong_secret_is_hidden_and_tried_once_for_all_objects() {
    let world = World::new();
    world.log_in("one", "hunter2");
    for name in ["ann", "bob", "cy"] {
        world.manage(name, json!({})).await;
        let expected = "True TransientError: connect: one knows no [hidden]";
        assert_eq!(world.says(name), expected);
    }
    assert_eq!(count("connect"), 1);
    world.log_in("one", "good-token");
    wait(30).await;
    assert_eq!(accounts("one").len(), 3);
}

#[tokio::test(start_paused = true)]
async fn a_secret_that_leads_to_another_server_touches_nothing_there() {
    let world = World::new();
    world.manage("ann", json!({"colour": "red"})).await;
    plant("two", "ann", "green");
    world.log_in("two", "good-token");
    world.manage("ann", json!({"colour": "blue"})).await;
    world.assert_says("ann", "it is in one, but the credentials are for two");
    world.remove("ann").await;
    wait(60).await;
    assert!(world.exists("ann"));
    assert_eq!(accounts("two"), ["1 ann green"]);

    world.log_in("one", "good-token");
    wait(120).await;
    assert!(!world.exists("ann") && accounts("one").is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_server_has_to_be_named_without_a_password() {
    for host in ["nameless", "careless"] {
        let world = World::new();
        world.log_in(host, "good-token");
        world.manage("ann", json!({})).await;
        world.assert_says("ann", "`server` has to name the server");
        assert!(!world.status("ann").to_string().contains("good-token"));
    }
}

#[tokio::test(start_paused = true)]
async fn calls_are_counted_by_name_and_outcome() {
    let world = World::new();
    fail("list", Fault::Hang);
    fail("create", Fault::Before(|| Error::try_again("busy")));
    world.manage("ann", json!({})).await;
    wait(TIMEOUT + 5).await;
    let page = world.metrics.encode();
    for (call, code) in [("list", "none"), ("create", "1"), ("create", "0")] {
        let line = format!(r#"kind="Account",service="Bank",method="{call}",code="{code}"}} 1"#);
        assert!(page.contains(&line), "{line} in {page}");
    }
}

#[tokio::test(start_paused = true)]
async fn calls_keep_to_the_rate_limit() {
    let world = World::with(|_, options| options.rate_limit = Some(0.1));
    world.manage("ann", json!({})).await;
    assert_eq!((count("list"), count("create")), (1, 0));
    wait(10).await;
    assert_eq!(world.says("ann"), UP_TO_DATE);
}

#[test]
fn all_of_a_secret_but_its_settings_is_hidden() {
    let url = "bank://ann:p%40ss@one";
    let secret = Secret::new([("token", "t0ken\n"), ("unread", "spare"), ("url", url)]);
    assert_eq!(secret.text("token").unwrap(), "t0ken");
    assert_eq!(secret.setting("url").unwrap(), url);
    let missing = secret.text("port").unwrap_err().to_string();
    assert_eq!(missing, "the Secret has no key \"port\"");
    let hidden = secret.hidden();
    let hidden = Vec::from_iter(hidden.iter().map(|it| it.expose()));
    assert_eq!(hidden, ["t0ken", "spare", "p@ss", "p%40ss"]);
}

#[test]
fn an_error_shows_each_of_its_sources_once() {
    #[derive(Debug, thiserror::Error)]
    #[error("{0}")]
    struct Outer(&'static str, #[source] io::Error);

    for text in ["db error", "db error: no such role"] {
        let error = Error::from(Outer(text, io::Error::other("no such role")));
        assert_eq!(error.to_string(), "db error: no such role");
        assert!(error.downcast_ref::<io::Error>().is_some());
    }
}
