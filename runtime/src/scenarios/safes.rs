//! Safes, which have secrets wherever a document's resource can.

use std::io;

use parking_lot::Mutex;
use serde_json::Map;

use super::kinds::{SERVICE, named};
use super::*;
use crate::{
    Actuator, Availability, Collection, Context, Dependency, Kind, Result, Search, Sensitive,
};

const SAFE: KindName = named("Safe", "safes");
const PIN: Dependency = Dependency::resource(KindName::SECRET, "doors[].pinRef")
    .mutable()
    .unguarded()
    .applied("appliedDoorsPinRef");

/// The kind and its actuator. Each of its `doors` has a `side`, and a `pin` that replies mask.
pub struct Safe;

impl Kind for Safe {
    const NAME: KindName = SAFE;
    type Resource = Value;
    type Filter = Value;
    type Status = Value;
}

#[derive(serde::Serialize)]
struct Door {
    side: Value,
    pin: Sensitive,
}

fn doors(cx: &Context, spec: &Value) -> Result<Vec<Door>> {
    let door = |door: &Value| {
        let pin = cx.secret(&PIN, door["pinRef"].as_str().unwrap(), "project")?;
        let side = door["side"].clone();
        Ok(Door { side, pin })
    };
    let doors = spec["doors"].as_array().into_iter().flatten();
    doors.map(door).collect()
}

impl Actuator for Safe {
    type Kind = Self;
    type Remote = Value;
    type Create = Value;
    type Update = Map<String, Value>;

    const COLLECTION: Collection = Collection::new(SERVICE, "widgets")
        .read_after_create()
        .shown_once(&[("once", "shown_once")])
        .shown_always(&[("code", "code")])
        .screened(&["extra"]);
    const DEPENDENCIES: &'static [Dependency] = &[PIN];

    plain_calls!();
    found_by_name!();

    fn secrets(remote: &Value) -> Vec<(&'static str, Option<Sensitive>)> {
        let at = |field: &str| remote[field].as_str().map(Sensitive::new);
        vec![("once", at("shown_once")), ("code", at("code"))]
    }

    fn create_request(cx: &Context, spec: &Value) -> Result<Value> {
        Ok(json!({"name": cx.name(), "doors": doors(cx, spec)?}))
    }

    fn update_request(cx: &Context, spec: &Value, remote: &Value) -> Result<Self::Update> {
        let field = cx.field("doors").unshown(&["pin"]).holding(&PIN, "project");
        let doors = field.value(doors(cx, spec)?, &remote["doors"]);
        let changed = (!doors.is_keep()).then(|| ("doors".to_owned(), json!(doors)));
        Ok(changed.into_iter().collect())
    }

    async fn update(cx: &Context, remote: &Value, request: &Self::Update) -> Result<()> {
        Ok(cx.api().update(&Self::id(remote), request).await?)
    }

    fn availability(_: &Value) -> Availability {
        Availability::Ready
    }

    fn status(remote: Value) -> Value {
        json!({"uri": remote["uri"], "extra": remote["extra"]})
    }
}

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl io::Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A world whose server gives each resource secrets, all of which start with `hush`.
fn world() -> World {
    let world = World::with(|settings| settings.default_resync = Duration::from_secs(10));
    world.set_secret("one", "hush-1");
    world.set_secret("two", "hush-2");
    world.cloud.respell(|safe| {
        safe["code"] = "hush-code".into();
        safe["uri"] = "db://me:hush-uri@host".into();
        safe["extra"] = json!({"size": 1, "api_key": "hush-extra"});
        safe["shown_once"] = "sec...1".into();
        safe["pins"] = json!([safe["doors"][0]["pin"], safe["doors"][1]["pin"]]);
        for door in safe["doors"].as_array_mut().unwrap() {
            door["pin"] = "scrambled".into();
        }
    });
    world
}

async fn put_safe(world: &World, side: &str, pins: [&str; 2]) {
    let doors = pins.map(|pin| json!({"side": side, "pinRef": pin}));
    let resource = json!({"doors": doors, "outputSecretRef": "out"});
    world.apply(&key(SAFE, "a"), json!({ "resource": resource }));
    wait(30).await;
}

fn output(world: &World) -> Value {
    world.cluster.object(&key(KindName::SECRET, "out")).unwrap()["data"].clone()
}

#[tokio::test(start_paused = true)]
async fn an_object_with_secrets_is_sent_whole_when_it_or_one_of_them_changes() {
    let world = world();
    let sent = || {
        assert_eq!(world.says(&key(SAFE, "a")), UP_TO_DATE);
        let pins = world.cloud.widget("id-1")["pins"].clone();
        (world.cloud.count("PUT"), pins)
    };
    put_safe(&world, "left", ["one", "two"]).await;
    assert_eq!(sent(), (0, json!(["hush-1", "hush-2"])));
    put_safe(&world, "right", ["one", "two"]).await;
    assert_eq!(sent(), (1, json!(["hush-1", "hush-2"])));
    world.set_secret("one", "hush-3");
    wait(30).await;
    assert_eq!(sent(), (2, json!(["hush-3", "hush-2"])));
    put_safe(&world, "right", ["two", "two"]).await;
    assert_eq!(sent(), (3, json!(["hush-2", "hush-2"])));
}

#[tokio::test(start_paused = true)]
async fn the_output_secret_follows_reads_and_keeps_what_they_lack_or_mask() {
    let world = world();
    put_safe(&world, "left", ["one", "two"]).await;
    let holding = |code| json!({"once": "secret-1", "code": code});
    assert_eq!(output(&world), holding("hush-code"));
    for shown in ["hush-new", "****-new"] {
        world.cloud.set("id-1", "code", shown);
        wait(30).await;
        assert_eq!(output(&world), holding("hush-new"));
    }
}

#[tokio::test(start_paused = true)]
async fn an_output_secret_that_is_restored_late_gets_its_owner_back() {
    let (world, safe, out) = (World::new(), key(SAFE, "a"), key(KindName::SECRET, "out"));
    world.apply(&safe, json!({"resource": {"outputSecretRef": "out"}}));
    wait(1).await;
    let [backup, secret] = [&safe, &out].map(|it| world.cluster.object(it).unwrap());
    world.cluster.lose(&safe);
    world.cluster.delete_now(&out);
    world.cluster.restore(&safe, &backup);
    wait(60).await;
    world.cluster.restore(&out, &secret);
    wait(1).await;
    let [safe, secret] =
        [&safe, &out].map(|it| world.cluster.object(it).unwrap()["metadata"].take());
    assert_eq!(secret["ownerReferences"][0]["uid"], safe["uid"]);
}

#[tokio::test(start_paused = true)]
async fn no_secret_reaches_the_status_an_event_or_the_log() {
    let log = Log::default();
    let writer = log.clone();
    let logger = tracing_subscriber::fmt().with_max_level(tracing::Level::TRACE);
    let _logging =
        tracing::subscriber::set_default(logger.with_writer(move || writer.clone()).finish());
    let world = world();
    put_safe(&world, "left", ["one", "two"]).await;
    let refusal = "hush-1 and hush-code do not open db://me:hush-uri@host";
    (0..20).for_each(|_| world.cloud.fail("PUT", Fault::Refuse(400, refusal)));
    put_safe(&world, "right", ["one", "two"]).await;

    let status = world.cluster.object(&key(SAFE, "a")).unwrap()["status"].clone();
    assert_eq!(status["resource"]["uri"], "db://me:[hidden]@host");
    assert_eq!(status["resource"]["extra"], json!({"size": 1}));
    let events = world.cluster.event_notes().join("\n");
    let log = String::from_utf8(log.0.lock().clone()).unwrap();
    for text in [status.to_string(), events, log] {
        assert!(text.contains("[hidden] and [hidden] do not open"), "{text}");
        assert!(
            !text.contains("hush") && !text.contains("secret-1"),
            "{text}"
        );
    }
}
