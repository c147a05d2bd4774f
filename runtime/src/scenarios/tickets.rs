//! Tickets have no name, so the creates of a colour all look alike.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::kinds::{SERVICE, named};
use super::*;
use crate::{Actuator, Availability, Collection, Context, Kind, Result, Search, Sensitive};

/// The kind and its actuator. Only a create takes the seat and the code.
pub struct Ticket;

impl Kind for Ticket {
    const NAME: KindName = named("Ticket", "tickets");
    type Resource = Value;
    type Filter = Value;
    type Status = Value;
}

impl Actuator for Ticket {
    type Kind = Self;
    type Remote = Value;
    type Create = Request;
    type Update = serde_json::Map<String, Value>;

    const COLLECTION: Collection = Collection::new(SERVICE, "widgets");
    const DEPENDENCIES: &'static [crate::Dependency] = &[];

    plain_calls!();

    fn create_request(_: &Context, spec: &Value) -> Result<Request> {
        Ok(Request {
            colour: spec["colour"].as_str().unwrap_or("red").to_owned(),
            seat: spec["seat"].as_u64(),
            code: spec["code"].as_str().map(Sensitive::new),
        })
    }

    fn lookalikes(request: &Request) -> Search {
        Search::new().query("colour", &request.colour)
    }

    fn update_request(_: &Context, _: &Value, _: &Value) -> Result<Self::Update> {
        Ok(Self::Update::new())
    }

    async fn update(cx: &Context, remote: &Value, request: &Self::Update) -> Result<()> {
        Ok(cx.api().update(&Self::id(remote), request).await?)
    }

    fn import(_: &Context, filter: &Value) -> Result<Search> {
        Ok(Search::new().query("colour", &filter["colour"]))
    }

    fn availability(_: &Value) -> Availability {
        Availability::Ready
    }

    fn status(_: Value) -> Value {
        json!({})
    }
}

#[derive(Debug, serde::Serialize)]
pub struct Request {
    colour: String,
    seat: Option<u64>,
    code: Option<Sensitive>,
}

fn ticket(number: usize) -> Key {
    key(Ticket::NAME, &format!("t{number:03}"))
}

impl World {
    async fn buy(&self, number: usize, resource: Value) {
        self.apply(&ticket(number), json!({"resource": resource}));
        wait(2).await;
    }

    fn ticket_id(&self, number: usize) -> Option<String> {
        let object = self.cluster.object(&ticket(number))?;
        object["status"]["id"].as_str().map(str::to_owned)
    }

    fn plant_ticket(&self) -> String {
        let id = self.cloud.plant("theirs");
        self.cloud.set(&id, "colour", "red");
        id
    }

    /// Each of the first `count` that exists has its own resource, and the cloud has no other.
    #[track_caller]
    fn assert_one_each(&self, count: usize, context: &str) {
        let mut paths = BTreeSet::new();
        for number in (0..count).filter(|it| self.exists(&ticket(*it))) {
            assert_eq!(self.says(&ticket(number)), UP_TO_DATE, "{context}");
            let path = format!("widgets/{}", self.ticket_id(number).unwrap());
            assert!(paths.insert(path), "{context}: one is taken twice");
        }
        assert_eq!(self.cloud.paths(), Vec::from_iter(paths), "{context}");
    }
}

#[tokio::test(start_paused = true)]
async fn the_others_go_on_while_one_create_is_lost() {
    for fault in [Fault::Html(502), Fault::Unanswered(100), Fault::Slow(20)] {
        let world = World::new();
        world.cloud.fail("POST", fault);
        for number in 0..20 {
            world.apply(&ticket(number), json!({"resource": {"note": number}}));
        }
        wait(2).await;
        assert_eq!((0..20).filter_map(|it| world.ticket_id(it)).count(), 19);
        wait(2 * LATE_WINDOW).await;
        world.assert_one_each(20, "");
        let object = world.cluster.object(&ticket(0)).unwrap();
        assert_eq!(object["status"]["stated"]["request"], Value::Null);
    }
}

#[tokio::test(start_paused = true)]
async fn a_create_waits_if_it_could_matter_which_resource_it_gets() {
    for [first, second] in [
        [json!({"seat": 1}), json!({"seat": 2})],
        [json!({"code": "hush"}), json!({"code": "hush"})],
        ["a", "b"].map(|name| json!({"outputSecretRef": name})),
    ] {
        let world = World::new();
        world.cloud.fail("POST", Fault::Lost);
        world.buy(0, first).await;
        world.buy(1, second).await;
        assert!(world.says(&ticket(1)).contains("another Ticket to finish"));
        wait(2 * LATE_WINDOW).await;
        world.assert_one_each(2, "");
    }
}

#[tokio::test(start_paused = true)]
async fn the_twin_with_the_longer_window_waits_for_the_request_that_is_still_out() {
    let world = World::new();
    world.cloud.fail("POST", Fault::Unanswered(100));
    world.cloud.fail("POST", Fault::Unanswered(110));
    world.buy(1, json!({})).await;
    wait(90).await;
    world.buy(0, json!({})).await;
    wait(3 * LATE_WINDOW).await;
    world.assert_one_each(2, "");
    assert_eq!(world.cloud.count("POST"), 2);
}

#[tokio::test(start_paused = true)]
async fn a_resource_whose_reply_is_on_its_way_is_not_taken_by_a_twin() {
    let world = World::new();
    world.cloud.fail("POST", Fault::Lost);
    world.cloud.fail("POST", Fault::Slow(25));
    world.buy(0, json!({})).await;
    world.buy(1, json!({})).await;
    wait(20).await;
    assert_eq!(world.ticket_id(0), None);
    wait(3 * LATE_WINDOW).await;
    world.assert_one_each(2, "");
}

#[tokio::test(start_paused = true)]
async fn one_resource_that_answers_two_twins_goes_to_one_of_them() {
    let world = World::new();
    for number in 0..2 {
        world.cloud.fail("POST", Fault::Deduplicated);
        world.apply(&ticket(number), json!({"resource": {}}));
    }
    wait(3 * LATE_WINDOW).await;
    let (with, without): (Vec<_>, Vec<_>) = (0..2).partition(|it| world.ticket_id(*it).is_some());
    assert_eq!((with.len(), world.cloud.paths().len()), (1, 1));
    let says = world.says(&ticket(without[0]));
    assert!(says.contains("this object did not create"), "{says}");
}

#[tokio::test(start_paused = true)]
async fn a_different_request_is_sent_as_soon_as_the_one_before_it_is_answered() {
    let world = World::new();
    world.cloud.fail("POST", Fault::Slow(7));
    world.buy(0, json!({"seat": 1})).await;
    world.buy(1, json!({"seat": 2})).await;
    assert_eq!(world.cloud.count("POST"), 1);
    wait(4).await;
    world.assert_one_each(2, "");
}

#[tokio::test(start_paused = true)]
async fn a_resource_whose_id_cannot_be_stored_yet_is_not_taken_by_a_twin() {
    let world = World::new();
    world.cloud.fail("POST", Fault::Lost);
    world.buy(0, json!({})).await;
    (0..8).for_each(|_| world.cluster.fail_status_with("id", WriteFault::Lost));
    world.buy(1, json!({})).await;
    wait(3 * LATE_WINDOW).await;
    world.assert_one_each(2, "");
}

#[tokio::test(start_paused = true)]
async fn what_a_twin_has_detached_is_not_taken() {
    let world = World::new();
    world.cloud.fail("POST", Fault::Lost);
    world.buy(0, json!({})).await;
    let spec = json!({"resource": {}, "managedOptions": {"onDelete": "detach"}});
    world.apply(&ticket(1), spec);
    wait(30).await;
    let detached = world.ticket_id(1).unwrap();
    world.cluster.remove(&ticket(1));
    wait(2 * LATE_WINDOW).await;
    assert_ne!(world.ticket_id(0).unwrap(), detached);
}

#[tokio::test(start_paused = true)]
async fn of_more_new_lookalikes_than_twins_none_is_taken() {
    let mut world = World::new();
    world.cloud.fail("POST", Fault::Lost);
    world.cloud.fail("POST", Fault::Lost);
    world.buy(0, json!({})).await;
    world.buy(1, json!({})).await;
    let strangers = [(); 3].map(|()| world.plant_ticket());
    world.restart().await;
    wait(3 * LATE_WINDOW).await;
    for number in 0..2 {
        let says = world.says(&ticket(number));
        assert!(strangers.iter().all(|id| says.contains(id)), "{says}");
    }
}

#[tokio::test(start_paused = true)]
async fn whatever_fails_each_twin_ends_with_one_resource() {
    const TICKETS: usize = 12;
    for seed in 0..10 {
        let (mut rng, mut world) = (Rng::with_seed(seed), World::new());
        let mut seats = [None; TICKETS];
        for _ in 0..70 {
            let number = rng.usize(..TICKETS);
            match rng.u8(..16) {
                0 => world.restart().await,
                1 => world.cluster.lag_watches(rng.u64(..3)),
                2 | 3 if world.exists(&ticket(number)) => world.cluster.remove(&ticket(number)),
                4 => world.cloud.fail("POST", Fault::Html(503)),
                5 => world.cloud.fail("POST", Fault::Lost),
                6..=8 => (world.cloud).fail("POST", Fault::Unanswered(rng.u64(..LATE_WINDOW - 5))),
                9 => world.cloud.fail("POST", Fault::Slow(20)),
                10 => chaos::inject_fault(&world, &mut rng),
                _ => {
                    let seat = *seats[number].get_or_insert(rng.u8(..8) / 7);
                    world.apply(&ticket(number), json!({"resource": {"seat": seat}}));
                }
            }
            tokio::time::sleep(Duration::from_millis(rng.u64(..13).pow(4))).await;
        }
        wait(7200).await;
        world.assert_one_each(TICKETS, &format!("seed {seed}"));
        for (number, seat) in seats.into_iter().enumerate() {
            if let Some(id) = world.ticket_id(number) {
                assert_eq!(world.cloud.widget(&id)["seat"], json!(seat), "seed {seed}");
            }
        }
    }
}

#[tokio::test(start_paused = true)]
async fn finding_a_lost_create_costs_one_listing_however_many_are_open() {
    let world = World::new();
    world.cloud.fail("POST", Fault::Unanswered(60));
    world.buy(0, json!({})).await;
    for number in 1..20 {
        world.cloud.fail("POST", Fault::Lost);
        let resource = json!({"colour": format!("shade {number}")});
        world.buy(number, resource.clone()).await;
        // So that their own searches are not counted.
        let credentials = json!({"secretName": "creds", "cloudName": "hanging"});
        let spec = json!({"resource": resource, "cloudCredentialsRef": credentials});
        world.apply(&ticket(number), spec);
    }
    while world.ticket_id(0).is_none() {
        world.cloud.take_calls();
        wait(1).await;
    }
    assert_eq!(world.cloud.count("LIST"), 1);
}
