//! The same life and the same faults for each shape.

use orc_faults::{Fault, Reply};
use serde_json::json;

use crate::kind::Kind::{self, *};
use crate::server::Verb::{Create, Delete, Update};
use crate::server::{Outcome, Resource, Store};
use crate::yard::*;

/// Makes a module with a test of `$check` for each of the kinds.
macro_rules! for_each {
    ($check:ident: $($test:ident = $kind:ident),+) => {
        mod $check {
            $(#[test]
            fn $test() {
                super::scenario(async |y| super::$check(y, super::$kind).await);
            })+
        }
    };
}

for_each!(lives_beside_strangers: toy = Toy, alarm = Alarm, sign = Sign, banner = Banner, key = Key,
    note = Note, ticket = Ticket, boat = Boat, raft = Raft);
for_each!(is_imported: alarm = Alarm, sign = Sign, banner = Banner, key = Key, note = Note,
    ticket = Ticket, boat = Boat, raft = Raft);
for_each!(outlasts_lost_replies: toy = Toy, alarm = Alarm, sign = Sign, banner = Banner, key = Key,
    note = Note, ticket = Ticket, boat = Boat, raft = Raft);
// A ticket cannot be found again, and jobs have more stages. Other files have those.
for_each!(outlasts_a_kill: alarm = Alarm, sign = Sign, banner = Banner, key = Key, note = Note);
for_each!(is_deleted_before_it_hears_of_its_write: alarm = Alarm, sign = Sign, key = Key, note = Note);

fn has_create(kind: Kind) -> bool {
    !matches!(kind, Alarm | Banner)
}

fn has_update(kind: Kind) -> bool {
    !matches!(kind, Toy | Key | Boat)
}

/// Fills more than a page with strangers' resources, of which the last looks like ours if it can.
fn plant_strangers(y: &Yard, kind: Kind) -> Vec<Resource> {
    if !kind.is_singleton() {
        for name in ["a", "b", if kind == Note { "c" } else { IT }] {
            y.plant(kind, name, "red");
        }
    }
    y.store().all(kind)
}

/// Asserts that the server holds what it held before, where the shape can undo a write.
fn assert_undone(y: &Yard, kind: Kind, before: &[Resource]) {
    if kind == Banner {
        assert_ne!(y.ours(kind)[0].fields, Store::defaults(kind));
    } else {
        assert_eq!(y.store().all(kind), before);
    }
}

async fn lives_beside_strangers(y: &Yard, kind: Kind) {
    let _manager = y.manager(kind, &[RESYNC]).await;
    let before = plant_strangers(y, kind);
    y.create(kind, "red").await;
    let id = y.settled(kind, "red").await;
    let creates = usize::from(has_create(kind));
    assert_eq!((y.count(kind, Create), y.count(kind, Update)), (creates, 1 - creates));

    let mut text = "red";
    if has_update(kind) {
        text = "blue";
        y.kube.edit(kind, IT, spec(kind, text)).await;
        assert_eq!(y.settled(kind, text).await, id);

        y.store().get(kind, &id).expect("it exists").fields[kind.field()] = "drifted".into();
        let mended = |it: &mut Resource| it.fields[kind.field()] == text;
        y.until("the drift to be undone", |store| store.get(kind, &id).is_some_and(mended)).await;
        assert_eq!(y.count(kind, Update), 3 - creates);
    } else {
        let edit = json!({"spec": {"resource": spec(kind, "blue")}});
        assert_eq!(y.kube.send("PATCH", &y.kube.path(kind, IT), edit).await.status, 422);
    }

    if has_create(kind) {
        y.store().remove(kind, &id);
        y.until("another create", |store| store.all(kind).len() > before.len()).await;
        let new = y.ours(kind).remove(0).id;
        y.kube.until(kind, IT, |it| it["status"]["id"] == *new).await;
        y.settled(kind, text).await;
    }

    y.remove(kind).await;
    assert_undone(y, kind, &before);
    let deletes = usize::from(kind != Banner);
    assert_eq!((y.count(kind, Create), y.count(kind, Delete)), (2 * creates, deletes));
}

async fn is_imported(y: &Yard, kind: Kind) {
    let _manager = y.manager(kind, &[]).await;
    plant_strangers(y, kind);
    let id = y.plant(kind, "wanted", "green");
    let mut filter = parents(kind);
    match kind {
        Note => filter["name"] = id.as_str().into(),
        Ticket => filter["id"] = id.parse::<u64>().expect("a number").into(),
        Key | Boat | Raft => filter["name"] = "wanted".into(),
        _ => {}
    }
    let mut imports = vec![json!({"filter": filter})];
    if !kind.is_in_shed() && !kind.is_singleton() {
        imports.push(json!({"id": id}));
    }
    for import in imports {
        y.kube.import(kind, IT, import).await;
        let object = y.kube.settled(kind, IT).await;
        assert_eq!(object.id(), id);
        assert_eq!(object["status"]["resource"][kind.field()], "green");
        y.remove(kind).await;
    }
    assert!(y.store().writes.iter().all(|write| write.0 == Shed));
}

async fn outlasts_lost_replies(y: &Yard, kind: Kind) {
    let _manager = y.manager(kind, &[LONG_WINDOW]).await;
    let before = plant_strangers(y, kind);
    let gateway = Fault::edit_reply(|_, reply| *reply = Reply::error(504));
    for (round, fault) in [Fault::LoseReply, gateway].into_iter().enumerate() {
        let lose = || y.proxy.add(next_write(kind, fault.clone()));
        let lost = (kind != Ticket).then(lose);
        y.create(kind, "red").await;
        if let Some(lost) = lost {
            lost.hit(1).await;
            let sent = |store: &mut Store| store.sent(kind, Create).len() > round;
            y.until("the create", |store| !has_create(kind) || sent(store)).await;
            // Nobody knows of a job whose reply was lost, so no poll ends it.
            y.store().end_jobs(Outcome::Done);
        }
        y.settled(kind, "red").await;

        if has_update(kind) {
            let lost = lose();
            y.kube.edit(kind, IT, spec(kind, "blue")).await;
            y.settled(kind, "blue").await;
            assert_eq!(lost.hits(), 1);
        }

        let lost = lose();
        y.remove(kind).await;
        assert_eq!(lost.hits(), usize::from(kind != Banner));
        lost.lift();
        assert_undone(y, kind, &before);
        assert_eq!(y.count(kind, Create), usize::from(has_create(kind)) * (round + 1));
    }
}

/// First while the reply to its first write is on its way, and then while the ID is being stored.
async fn outlasts_a_kill(y: &Yard, kind: Kind) {
    let mut manager = y.manager(kind, &[LONG_WINDOW]).await;
    let before = plant_strangers(y, kind);
    let stages = [
        (&y.proxy, next_write(kind, Fault::HoldReply), "red"),
        (&y.cluster.api_proxy, status_writes(kind, "id", Fault::Hang), "blue"),
    ];
    for (round, (proxy, rule, text)) in stages.into_iter().enumerate() {
        let held = proxy.add(rule);
        y.create(kind, text).await;
        held.hit(1).await;
        if round == 0 {
            let written = |it: &Resource| !it.foreign && it.fields[kind.field()] == text;
            y.until("the write", |store| store.all(kind).iter().any(written)).await;
        }
        manager.kill();
        held.lift();
        manager.restart().await;
        y.settled(kind, text).await;
        assert_eq!(y.count(kind, if has_create(kind) { Create } else { Update }), round + 1);
        y.remove(kind).await;
        assert_undone(y, kind, &before);
    }
}

async fn is_deleted_before_it_hears_of_its_write(y: &Yard, kind: Kind) {
    let mut manager = y.manager(kind, &[LONG_WINDOW]).await;
    let before = plant_strangers(y, kind);
    y.proxy.add(next_write(kind, Fault::HoldReply));
    y.create(kind, "red").await;
    y.until("the write", |store| store.writes.iter().any(|write| write.0 == kind)).await;
    manager.kill();
    y.kube.delete(kind, IT).await;
    let object = y.kube.get(kind, IT).await.expect("the finalizer holds it");
    assert!(!object.is_settled());

    manager.restart().await;
    y.kube.gone(kind, IT).await;
    assert_undone(y, kind, &before);
    assert_eq!(y.count(kind, Create), usize::from(has_create(kind)));
}
