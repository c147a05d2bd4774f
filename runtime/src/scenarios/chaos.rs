//! Edits, faults and kills in a seeded order.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::*;

const OBJECTS: usize = 30;

#[tokio::test(start_paused = true)]
async fn whatever_fails_each_object_ends_with_one_resource() {
    for seed in 0..3 {
        run(seed).await;
    }
}

async fn run(seed: u64) {
    let mut rng = Rng::with_seed(seed);
    let mut world = World::new();
    let names: Vec<_> = (0..OBJECTS).map(|number| format!("w{number}")).collect();
    let planted = [world.cloud.plant("name-0"), world.cloud.plant("name-1")];
    let planted = planted.map(|id| (world.cloud.widget(&id), id));

    for _ in 0..400 {
        let number = rng.usize(..OBJECTS);
        let key = widget(&names[number]);
        match rng.u8(..20) {
            0 => world.restart().await,
            1 => world.cluster.lag_watches(rng.u64(..3)),
            2 | 3 if world.exists(&key) => world.cluster.remove(&key),
            4..=9 => inject_fault(&world, &mut rng),
            _ => {
                // Names are shared, and most objects refer to an earlier one.
                let resource = json!({
                    "name": format!("name-{}", number % 7),
                    "colour": format!("shade-{}", rng.u8(..)),
                    "tags": [format!("tag-{}", rng.u8(..3))],
                    "peerRefs": names[..number].last().filter(|_| !number.is_multiple_of(3)).as_slice(),
                });
                world.manage(&names[number], resource);
            }
        }
        tokio::time::sleep(Duration::from_millis(rng.u64(..15).pow(3))).await;
    }
    wait(7200).await;

    let mut owned = BTreeSet::from(planted.clone().map(|(_, id)| format!("widgets/{id}")));
    for name in names.iter().filter(|name| world.exists(&widget(name))) {
        let condition = world.progressing(name);
        let blocked = ["Waiting for Widget/", "Waiting for finalizer"];
        let settled = condition.starts_with("False Success");
        let excused = blocked.iter().any(|wait| condition.contains(wait));
        assert!(settled || excused, "seed {seed}, {name}: {condition}");
        if let Some(id) = world.status(name)["id"].as_str() {
            let unique = owned.insert(format!("widgets/{id}"));
            assert!(unique, "seed {seed}: {id} is taken twice");
        }
    }
    assert_eq!(world.cloud.paths(), Vec::from_iter(owned), "seed {seed}");

    let keys = names.iter().map(|name| widget(name));
    let keys: Vec<_> = keys.chain([key(KindName::SECRET, "creds")]).collect();
    for key in keys.iter().filter(|key| world.exists(key)) {
        world.cluster.remove(key);
    }
    wait(7200).await;
    assert!(keys.iter().all(|key| !world.exists(key)), "seed {seed}");
    assert_eq!(world.cloud.paths().len(), planted.len(), "seed {seed}");
    for (original, id) in planted {
        assert_eq!(world.cloud.widget(&id), original, "seed {seed}");
    }
}

pub fn inject_fault(world: &World, rng: &mut Rng) {
    let verb = ["POST", "POST", "LIST", "GET", "PUT", "DELETE"][rng.usize(..6)];
    let field = ["pendingCreate", "id"][rng.usize(..2)];
    match rng.u8(..8) {
        0 => world.cloud.fail(verb, Fault::Html(503)),
        1 => world.cloud.fail(verb, Fault::Throttle(3)),
        2 => world.cloud.fail(verb, Fault::Lost),
        3 => world.cloud.fail(verb, Fault::Slow(20)),
        4 | 5 => world.cloud.fail(verb, Fault::Unanswered(rng.u64(..60))),
        6 => world.cluster.fail_status_with(field, WriteFault::Lost),
        _ => world
            .cluster
            .fail_status_with(field, WriteFault::Unanswered),
    }
}
