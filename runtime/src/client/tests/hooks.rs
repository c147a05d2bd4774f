//! Hooks on a kind that has a client.

use super::*;
use crate::client::Error;
use crate::{Actuator, Change, CloudError, Context, Response, Result, Spec};

/// Audits each account with a call of its own.
struct Auditing;

impl Hooks<Account> for Auditing {
    async fn step(cx: &Context, _: &Spec<Account>, _: &Remote) -> Result<Change> {
        let audit = |client: Arc<Client>| async move { client.run("audit", |_| ()).await };
        cx.client::<Client>().call("audit", audit).await?;
        Ok(Change::None)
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
