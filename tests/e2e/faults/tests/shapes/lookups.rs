//! With no list, only a read says what exists. With no read, only the listing does.

use orc_faults::{Fault, Reply, Rule, eventually};
use serde_json::{Value, json};

use crate::kind::Kind::{self, *};
use crate::server::Verb::{Create, Delete};
use crate::yard::*;

/// The 404s of something that stands before the server.
fn false_404s(kind: Kind) -> Vec<Reply> {
    let page = Reply::new(404, "<html><h1>404 Not Found</h1></html>".into());
    let mut replies = vec![page.header("content-type", "text/html"), Reply::new(404, Value::Null)];
    if kind == Ticket {
        // It lacks the text of `read.missing`.
        replies.push(Reply::new(404, json!({"message": "no route matched"})));
    }
    replies
}

#[test]
fn a_proxys_404_is_not_taken_for_absence() {
    for kind in [Note, Ticket, Sign, Alarm, Key] {
        scenario(async |y| {
            let _manager = y.manager(kind, &[RESYNC]).await;
            for (round, reply) in false_404s(kind).into_iter().enumerate() {
                y.create(kind, "red").await;
                let id = y.settled(kind, "red").await;
                let writes = y.proxy.calls("*", "").iter().filter(|it| it.method != "GET").count();
                let fault = Fault::Refuse(reply);
                let shed =
                    format!("/v1/sheds/{}", y.ours(Shed).pop().map_or(id.clone(), |it| it.id));
                let wall = y.proxy.add(Rule::new("*", "", fault).when(move |it| it.path != shed));
                assert_eq!(y.reason(kind, "TransientError").await.id(), id);
                let calls = y.proxy.calls("*", "");
                assert_eq!(calls.iter().filter(|it| it.method != "GET").count(), writes);

                y.kube.delete(kind, IT).await;
                wall.hit(wall.hits() + 2).await;
                assert!(y.kube.get(kind, IT).await.is_some(), "the finalizer has gone");
                wall.lift();
                y.kube.gone(kind, IT).await;
                assert_eq!(y.count(kind, Delete), round + 1);
            }
        });
    }
}

#[test]
fn a_proxys_404_does_not_clear_the_way_for_a_create() {
    for kind in [Note, Sign] {
        scenario(async |y| {
            let _manager = y.manager(kind, &[]).await;
            y.plant(kind, IT, "theirs");
            for reply in false_404s(kind) {
                let path = if kind == Note { "/notes" } else { "/sign" };
                let wall = y.proxy.add(Rule::new("GET", path, Fault::Refuse(reply)));
                y.create(kind, "red").await;
                y.reason(kind, "TransientError").await;
                y.remove(kind).await;
                wall.lift();
            }
            assert_eq!(y.count(kind, Create), 0);
        });
    }
}

#[test]
fn a_strangers_singleton_or_id_is_left_alone() {
    for kind in [Note, Sign] {
        scenario(async |y| {
            let _manager = y.manager(kind, &[SHORT_WINDOW]).await;
            y.plant(kind, IT, "red");
            let before = y.store().all(kind);
            y.create(kind, "red").await;
            let object = y.kube.says(kind, IT, "did not create").await;
            assert_eq!(object["status"]["id"], Value::Null);
            assert_eq!(object.condition("Available")["status"], "False");
            y.remove(kind).await;
            assert_eq!(y.store().all(kind), before);
        });
    }
}

#[test]
fn a_create_with_its_id_that_never_arrived_is_sent_again() {
    for kind in [Note, Sign] {
        scenario(async |y| {
            let _manager = y.manager(kind, &[SHORT_WINDOW]).await;
            let lost = y.proxy.add(next_write(kind, Fault::Disconnect));
            y.create(kind, "red").await;
            y.settled(kind, "red").await;
            assert_eq!((lost.hits(), y.count(kind, Create)), (1, 1));
        });
    }
}

#[test]
fn a_listing_that_breaks_off_proves_nothing() {
    scenario(async |y| {
        let _manager = y.manager(Key, &[RESYNC]).await;
        for name in ["a", "b"] {
            y.plant(Key, name, "theirs");
        }
        y.create(Key, "red").await;
        let id = y.settled(Key, "red").await;
        let second_page = Rule::new("GET", "/keys", Fault::status(500));
        let broken = y.proxy.add(second_page.when(|call| call.parameter("after").is_some()));
        y.reason(Key, "TransientError").await;
        broken.lift();
        assert_eq!(y.settled(Key, "red").await, id);
    });
}

#[test]
fn an_import_with_no_list_takes_only_the_id() {
    scenario(async |y| {
        let spec = json!({"managementPolicy": "unmanaged", "import": {"filter": {"name": "a"}}});
        let reply = y.kube.submit(Ticket, IT, json!({"spec": spec})).await;
        assert!(reply.status >= 400 && reply.body.to_string().contains("filter.name"), "{reply:?}");
    });
}

#[test]
fn a_create_that_is_refused_is_sent_again_although_it_cannot_be_traced() {
    scenario(async |y| {
        let _manager = y.manager(Ticket, &[]).await;
        let refused = y.proxy.add(next_write(Ticket, Fault::status(429)));
        y.create(Ticket, "red").await;
        y.settled(Ticket, "red").await;
        assert_eq!(refused.hits(), 1);
    });
}

#[test]
fn an_untraceable_create_is_never_sent_again() {
    let failing = |status| Fault::edit_reply(move |_, reply| *reply = Reply::error(status));
    for fault in [Fault::LoseReply, failing(500), Fault::HoldReply] {
        scenario(async |y| {
            let mut manager = y.manager(Ticket, &[SHORT_WINDOW]).await;
            let dies = matches!(fault, Fault::HoldReply);
            y.proxy.add(next_write(Ticket, fault));
            y.create(Ticket, "red").await;
            y.created(Ticket).await;
            if dies {
                manager.restart().await;
            }
            y.kube.says(Ticket, IT, "may exist").await;

            // Neither time, nor a restart, nor an edit changes that.
            tokio::time::sleep(orc_faults::secs(1.5)).await;
            manager.restart().await;
            y.kube.edit(Ticket, IT, spec(Ticket, "blue")).await;
            y.kube.says(Ticket, IT, "may exist").await;

            y.remove(Ticket).await;
            let warned = async || {
                let events = y.kube.events().await;
                let warned = events.iter().any(|it| it["reason"] == "MayHaveLeaked");
                warned.then_some(()).ok_or_else(|| format!("{events:#?}"))
            };
            eventually("the event MayHaveLeaked", warned).await;
            assert_eq!((y.count(Ticket, Create), y.ours(Ticket).len()), (1, 1));
        });
    }
}
