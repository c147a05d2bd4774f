//! Secrets that go into a resource, and those that come out of one.

use super::*;

impl World {
    fn output(&self) -> Value {
        self.cluster
            .object(&key(KindName::SECRET, "out"))
            .expect("it exists")["data"]["project"]
            .clone()
    }
}

#[tokio::test(start_paused = true)]
async fn a_secret_is_sent_again_only_when_the_spec_names_another() {
    let world = World::with(|settings| settings.default_resync = Duration::from_secs(10));
    world.set_secret("one", "1111");
    world.set_secret("two", "2222");
    let id = world.settled("a", json!({"pinRef": "one"})).await;
    world.cluster.remove(&key(KindName::SECRET, "one"));
    wait(60).await;
    world.assert_settled("a");
    assert_eq!(world.cloud.count("PUT"), 0);

    world.settled("a", json!({"pinRef": "two"})).await;
    wait(60).await;
    assert_eq!(world.cloud.count("PUT"), 1);
    assert_eq!(world.cloud.widget(&id)["pin"], "2222");
    assert_eq!(world.status("a")["resource"]["appliedPinRef"], "two");
}

#[tokio::test(start_paused = true)]
async fn a_resource_whose_only_copy_of_a_secret_is_lost_is_made_again() {
    for lose_reply in [true, false] {
        let world = World::new();
        match lose_reply {
            true => world.cloud.fail("POST", Fault::Unanswered(0)),
            false => world.cluster.fail_status_with("secret", WriteFault::Lost),
        }
        world.manage("a", json!({"outputSecretRef": "out"}));
        wait(10).await;
        world.assert_settled("a");
        assert_eq!(world.cloud.paths(), ["widgets/id-2"]);
        assert_eq!(world.output(), "secret-2");
    }
}

#[tokio::test(start_paused = true)]
async fn a_resource_whose_secret_was_stored_is_kept() {
    let world = World::new();
    world
        .cluster
        .fail_status_with("secret", WriteFault::Unanswered);
    world.manage("a", json!({"outputSecretRef": "out"}));
    wait(10).await;
    assert_eq!(
        (world.id("a"), world.output()),
        ("id-1".to_owned(), json!("secret-1"))
    );
    assert!(!world.status("a").to_string().contains("secret-1"));
}

#[tokio::test(start_paused = true)]
async fn someone_elses_secret_is_not_overwritten_and_nothing_is_created() {
    let world = World::new();
    world.set_secret("out", "theirs");
    world.manage("a", json!({"outputSecretRef": "out"}));
    wait(60).await;
    world.assert_progressing("a", "True TransientError", "Secret/out exists");
    assert_eq!(
        (world.output(), world.cloud.count("POST")),
        (json!("theirs"), 0)
    );
}
