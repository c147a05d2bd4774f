//! Plays the scripts, and reports.

use std::cell::Cell;
use std::time::{Duration, Instant};
use std::{env, fmt, fs};

use fastrand::Rng;
use futures::{StreamExt, stream};
use orc_faults::{Fault, Kube, Manager, Object, Rule, World, secs};
use serde_json::Value;
use tokio::sync::Mutex;
use tokio::time::{sleep, timeout};

use crate::chain::{self, Chain, Planted, Wish};
use crate::judge::{Findings, Flaw, judge};
use crate::script::{self, Step};
use crate::weather::{Failure, Tally, Weather};

/// More than this, and the lab answers so slowly that calls time out of themselves.
const CHAINS_AT_ONCE: usize = 12;

/// The size of a run. It has two phases, building and demolition, and is judged after each.
pub struct Form {
    pub octavia_chains: usize,
    pub neutron_chains: usize,
    /// In each phase.
    pub kills: usize,
    /// The manager's `--request-timeout`.
    pub timeout: Duration,
    /// How long a phase may last before it is judged as it stands.
    pub limit: Duration,
}

pub struct Report {
    seed: u64,
    /// Managed ones.
    pub objects: usize,
    imports: usize,
    edits: u32,
    deleted_early: usize,
    lookalikes: usize,
    pub kills: usize,
    recovered: usize,
    pub cloud: Tally,
    api_server: Tally,
    duration: Duration,
    pub findings: Findings,
}

struct Stage<'a> {
    w: &'a World,
    form: &'a Form,
    manager: Mutex<Manager>,
    kills: Cell<usize>,
}

pub async fn run(w: &World, form: &Form) -> Report {
    let seed =
        env::var("ORC_SEED").map_or(1, |seed| seed.parse().expect("ORC_SEED should be a number"));
    let (mut rng, start) = (Rng::with_seed(seed), Instant::now());
    let (mut chains, planted) = prepare(w, form).await;

    // Whatever the seed, the first chain has a create to recover.
    let first = |call: &orc_faults::Call| call.body["network"]["name"] == "c0-net";
    w.cloud_proxy.add(Rule::new("POST", "/networks$", Fault::LoseReply).when(first).times(1));
    let weather = |share, ways| Weather { share, ways, timeout: form.timeout };
    let cloud = weather(0.2, &Failure::ALL).set_in(&w.cloud_proxy, rng.fork());
    // No timeouts here, since each would take half a minute.
    let api_server = weather(0.05, &Failure::ALL[..4]).set_in(&w.api_proxy, rng.fork());

    let request_timeout = format!("--request-timeout={}s", form.timeout.as_secs());
    let window = format!("--late-create-window={}s", 2 * form.timeout.as_secs());
    let manager = Mutex::new(w.manager(&[&request_timeout, &window]).await);
    let stage = Stage { w, form, manager, kills: Cell::new(0) };

    let scripts =
        chains.iter().enumerate().map(|(number, it)| script::build(it, number == 0, &mut rng));
    stage.play_all(scripts.collect(), &mut chains, &mut rng).await;
    let mut findings = judge(w, &wishes(&chains), &planted).await;
    let deleted_early = wishes(&chains).iter().filter(|it| it.deleted && it.is_managed()).count();

    let scripts = chains.iter().map(|chain| script::demolish(chain, &mut rng));
    stage.play_all(scripts.collect(), &mut chains, &mut rng).await;
    findings.extend(judge(w, &wishes(&chains), &planted).await);
    findings.extend(delete_secret(w).await);

    let wishes = wishes(&chains);
    let objects = wishes.iter().filter(|wish| wish.is_managed()).count();
    let recovered = stage.manager.lock().await.log().matches("after a lost reply").count();
    let report = Report {
        seed,
        objects,
        imports: wishes.len() - objects,
        edits: wishes.iter().map(|wish| wish.edits).sum(),
        deleted_early,
        lookalikes: planted.len(),
        kills: stage.kills.get(),
        recovered,
        cloud: cloud.lock().clone(),
        api_server: api_server.lock().clone(),
        duration: start.elapsed(),
        findings,
    };
    fs::write(w.logs.join("report.txt"), report.to_string()).expect("the report's file");
    report
}

async fn prepare(w: &World, form: &Form) -> (Vec<Chain>, Vec<Planted>) {
    let (mut chains, mut ids, mut planted) = (Vec::new(), Vec::new(), Vec::new());
    for number in 0..form.octavia_chains + form.neutron_chains {
        chains.push(chain::prepare(w, number, number < form.octavia_chains, &mut ids).await);
    }
    for (kind, id) in ids {
        planted.push(Planted::read(w, kind, &id).await);
    }
    (chains, planted)
}

fn wishes(chains: &[Chain]) -> Vec<&Wish> {
    chains.iter().flatten().collect()
}

/// With no object left to use it, the Secret has to lose its guards.
async fn delete_secret(w: &World) -> Option<(Flaw, String)> {
    let path = format!("{}/{}", w.kube.secrets(), Kube::SECRET);
    w.kube.send("DELETE", &path, Value::Null).await.ok();
    let gone = async {
        while w.kube.send("GET", &path, Value::Null).await.status != 404 {
            sleep(secs(0.2)).await;
        }
    };
    timeout(secs(60), gone).await.err().map(|_| (Flaw::StuckFinalizer, "the Secret".to_owned()))
}

impl Stage<'_> {
    async fn play_all(&self, mut scripts: Vec<Vec<Step>>, chains: &mut [Chain], rng: &mut Rng) {
        script::add_kills(&mut scripts, self.form.kills, rng);
        let plays = stream::iter(scripts.into_iter().zip(chains));
        let all = plays.for_each_concurrent(CHAINS_AT_ONCE, async |(steps, chain)| {
            for step in steps {
                self.play(step, chain).await;
            }
        });
        // The judge names whatever has not come to rest.
        timeout(self.form.limit, all).await.ok();
    }

    async fn play(&self, step: Step, chain: &mut Chain) {
        let kube = &self.w.kube;
        match step {
            Step::Create(place) => chain[place].create(self.w).await,
            Step::Edit(place) => {
                let wish = &mut chain[place];
                wish.edits += 1;
                kube.edit(wish.kind, &wish.name, wish.mutable_fields()).await;
            }
            Step::Delete(place) => {
                let wish = &mut chain[place];
                wish.deleted = true;
                let reply =
                    kube.send("DELETE", &kube.path(wish.kind, &wish.name), Value::Null).await;
                assert!(matches!(reply.status, 200 | 404), "{reply:?}");
            }
            Step::AwaitResource(place) => {
                self.until(&chain[place], |it| it.is_some_and(|it| it["status"]["id"].is_string()))
                    .await;
            }
            Step::AwaitRest => {
                for wish in chain {
                    let at_rest =
                        |it: Option<Object>| it.is_none_or(|it| !wish.deleted && it.is_settled());
                    self.until(wish, at_rest).await;
                }
            }
            Step::Pause(pause) => sleep(pause).await,
            Step::Kill => {
                let mut manager = self.manager.lock().await;
                assert!(manager.is_running(), "the manager has died of itself");
                manager.restart().await;
                self.kills.update(|kills| kills + 1);
                // The next kill waits until this process has work under way.
                sleep(secs(1)).await;
            }
        }
    }

    async fn until(&self, wish: &Wish, test: impl Fn(Option<Object>) -> bool) {
        while !test(self.w.kube.get(wish.kind, &wish.name).await) {
            sleep(secs(0.4)).await;
        }
    }
}

impl Report {
    pub fn count(&self, flaw: Flaw) -> usize {
        self.findings.iter().filter(|(found, _)| *found == flaw).count()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { seed, objects, imports, edits, deleted_early, lookalikes, kills, .. } = self;
        writeln!(f, "seed {seed}, {} s", self.duration.as_secs())?;
        writeln!(
            f,
            "{objects} managed objects, {imports} imports, {lookalikes} planted resources"
        )?;
        writeln!(f, "{edits} edits, {deleted_early} deleted while building, {kills} SIGKILLs")?;
        writeln!(f, "cloud: {}\nAPI server: {}", self.cloud, self.api_server)?;
        writeln!(f, "{} creates recovered", self.recovered)?;
        writeln!(
            f,
            "{}",
            Flaw::ALL.map(|flaw| format!("{flaw:?}: {}", self.count(flaw))).join(", ")
        )?;
        self.findings.iter().try_for_each(|(flaw, detail)| writeln!(f, "{flaw:?}: {detail}"))
    }
}
