//! Hooks on a kind that has a client.

use super::*;
use crate::client::Error;
use crate::client::{Connect, Secret};
use crate::testing::Rig;
use crate::{Actuator, Change, CloudError, Context, Fate, Response, Result, Search, Spec};

/// Audits each account with a call of its own.
struct Auditing;

impl Hooks<Account> for Auditing {
    async fn step(cx: &Context, _: &Spec<Account>, _: &Remote) -> Result<Change> {
        let audit = |client: Arc<Client>| async move { client.run("audit", |_| ()).await };
        cx.client::<Client>().call("audit", audit).await?;
        Ok(Change::None)
    }
}

/// Closes the books of an account that has gone or is let go.
struct Closing;

impl Hooks<Account> for Closing {
    async fn clean_up(cx: &Context, _: Fate) -> Result<()> {
        let close = |client: Arc<Client>| async move { client.run("close", |_| ()).await };
        cx.client::<Client>().call("close", close).await
    }
}

/// Quotes a Secret's value in an error.
struct Blabbing;

impl Hooks<Account> for Blabbing {
    async fn observe(cx: &Context, _: &Remote) -> Result<()> {
        let key = cx.watch_secret("registry").await?.sensitive(KEY)?;
        Err(crate::Error::transient(format!(
            "{} is refused",
            key.expose()
        )))
    }
}

/// Replaces the search for a lost create, and the update steps.
struct Replacing;

impl Hooks<Account> for Replacing {
    fn lookalikes(_: &<Account as Actuator>::Create) -> Search {
        Search::new().check("name", "nobody")
    }

    async fn steps(_: &Context, _: &Spec<Account>, _: &Remote) -> Vec<Result<Change>> {
        vec![Err(crate::Error::transient("these steps are ours"))]
    }
}

/// Has a bug.
struct Panicking;

impl Hooks<Account> for Panicking {
    async fn observe(_: &Context, _: &Remote) -> Result<()> {
        panic!("no such ledger")
    }
}

/// Reads through a server that hides whether an account exists.
struct Secretive;

impl Hooks<Account> for Secretive {
    async fn get(cx: &Context, id: &str) -> Result<Remote> {
        let forbidden = |_| CloudError::from_response(&Response::new(403, ""), None).into();
        Account::get(cx, id).await.map_err(forbidden)
    }
}

#[tokio::test(start_paused = true)]
async fn a_hook_makes_a_call_of_its_own() {
    let world = World::hooked::<Auditing>(|_, _| {});
    for _ in 0..4 {
        fail(
            "audit",
            Fault::Before(|| Error::try_again("not good-token")),
        );
    }
    world.manage("ann", json!({})).await;
    world.assert_says("ann", "audit: not [hidden]");
    wait(10).await;
    assert_eq!((world.says("ann"), count("audit")), (UP_TO_DATE.into(), 5));
}

#[tokio::test(start_paused = true)]
async fn the_kinds_own_list_settles_a_read_that_proves_nothing() {
    let world = World::hooked::<Secretive>(|_, _| {});
    world.manage("ann", json!({})).await;
    fail("get", Fault::Before(|| Error::try_again("busy")));
    world.remove("ann").await;
    // The first list precedes the create, the second still has the account, and the third lacks it.
    assert_eq!((count("list"), count("delete")), (3, 1));
    assert!(!world.exists("ann"));
}

#[tokio::test(start_paused = true)]
async fn a_clean_up_leaves_another_server_alone() {
    let world = World::hooked::<Closing>(|_, _| {});
    let detached = json!({"resource": {}, "managedOptions": {"onDelete": "detach"}});
    world.apply("ann", detached).await;
    world.log_in("two", "good-token");
    world.remove("ann").await;
    world.assert_says("ann", "cannot tell whether");
    assert_eq!(count("close"), 0);
    world.log_in("one", "good-token");
    wait(60).await;
    assert_eq!((world.exists("ann"), count("close")), (false, 1));
}

#[tokio::test(start_paused = true)]
async fn an_id_is_not_looked_up_again_while_its_clean_up_fails() {
    let world = World::hooked::<Closing>(|_, _| {});
    world.manage("ann", json!({})).await;
    for _ in 0..9 {
        fail("close", Fault::Before(|| Error::try_again("not yet")));
    }
    world.remove("ann").await;
    world.assert_says("ann", "close: not yet");
    assert_eq!(world.status("ann")["stated"]["isGone"], true);
    let reads = count("get");
    wait(600).await;
    assert_eq!(
        (count("get"), count("delete"), count("close")),
        (reads, 1, 10)
    );
    assert!(!world.exists("ann"));
}

#[tokio::test(start_paused = true)]
async fn a_secret_that_a_hook_has_read_stays_out_of_its_errors() {
    let world = World::hooked::<Blabbing>(|_, _| {});
    world.set_secret("registry", "hush-hush");
    world.manage("ann", json!({})).await;
    assert_eq!(
        world.says("ann"),
        "True TransientError: [hidden] is refused"
    );
}

#[tokio::test(start_paused = true)]
async fn a_panic_in_a_hook_is_reported() {
    let world = World::hooked::<Panicking>(|_, _| {});
    world.manage("ann", json!({})).await;
    world.assert_says("ann", "the controller panicked: no such ledger");
    assert!(world.status("ann")["id"].is_string());
}

#[tokio::test(start_paused = true)]
async fn a_panic_in_a_client_is_a_failed_call() {
    let world = World::new();
    for _ in 0..4 {
        fail("list", Fault::Before(|| panic!("no such column")));
    }
    world.manage("ann", json!({})).await;
    world.assert_says("ann", "list: the client panicked: no such column");
    wait(30).await;
    assert_eq!(world.says("ann"), UP_TO_DATE);
}

#[tokio::test(start_paused = true)]
async fn a_rig_lets_a_hook_call_a_client_that_the_test_has_made() {
    SERVERS.take();
    let secret = Secret::new([(KEY, "bank://ann:good-token@one")]);
    let rig = Rig::<Account, Closing>::new().client(Client::connect(&secret).await.unwrap());
    Closing::clean_up(&rig.context(Vec::new()), Fate::Gone)
        .await
        .unwrap();
    assert_eq!(count("close"), 1);
}

#[tokio::test(start_paused = true)]
async fn a_hook_replaces_the_search_and_the_steps() {
    let world = World::hooked::<Replacing>(|_, _| {});
    world.manage("ann", json!({})).await;
    world.assert_says("ann", "these steps are ours");

    fail("create", Fault::After(|| Error::unknown("lost")));
    world.manage("bob", json!({})).await;
    let status = world.status("bob");
    assert!(
        status["id"].is_null() && status["pendingCreate"].to_string().contains("nobody"),
        "{status}"
    );
}
