//! Whatever the generator accepts gives a crate that works.
//!
//! Each seed stands for a random document or a kind of the catalog, with random settings. The crate
//! must compile with no warning and pass its own tests, and an API server must take its CRDs, its
//! role and its objects. `tests/e2e/property` starts the server and runs this.

mod compile;
mod document;
mod refusals;
mod schema;
mod seed;
mod server;
mod settings;
mod words;

use std::fmt::Display;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use seed::Crate;

/// How many seeds share one build.
const BATCH: usize = 60;

/// What went wrong, with the number of its seed.
#[derive(Default)]
struct Failures(Vec<u64>);

impl Failures {
    fn add(&mut self, seed: u64, what: impl Display) {
        let what: String = what.to_string().trim().chars().take(3000).collect();
        println!("FAILED seed {seed}: {}", what.replace('\n', "\n    "));
        self.0.push(seed);
    }
}

#[test]
#[ignore = "needs an API server; run tests/e2e/property"]
fn what_is_accepted_works() {
    let dir = PathBuf::from(variable("PROPERTY_DIR"));
    let parts = variable("PROPERTY_PARTS");
    let seeds: Vec<u64> =
        variable("PROPERTY_SEEDS").split_whitespace().map(|seed| seed.parse().unwrap()).collect();
    fs::create_dir_all(&dir).unwrap();
    let mut failures = Failures::default();
    let (mut made, mut kinds, mut settings) = (0, 0, 0);
    for batch in seeds.chunks(BATCH) {
        let mut crates = Vec::new();
        for &seed in batch {
            match Crate::generate(seed, &dir) {
                Ok(generated) => crates.extend(generated),
                Err(fault) => failures.add(seed, fault),
            }
        }
        if parts.contains("server") {
            server::check(&crates, &mut failures);
        }
        if parts.contains("compile") {
            compile::check(&crates, &dir, &mut failures);
        }
        made += crates.len();
        kinds += crates.iter().map(|it| it.kinds).sum::<usize>();
        settings += crates.iter().map(|it| it.settings).sum::<usize>();
    }
    println!("{} seeds gave {made} crates, {kinds} kinds and {settings} settings", seeds.len());
    let failed = std::collections::BTreeSet::from_iter(failures.0);
    assert!(failed.is_empty(), "these seeds failed: {failed:?}. Run one: tests/e2e/property SEED");
    assert!(2 * made >= seeds.len(), "the generator refused most seeds, so little was checked");
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("{name} is not set"))
}

/// What `command` prints: its output if it succeeds, and otherwise its errors too.
fn run(command: &mut Command) -> Result<String, String> {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [out, errors] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    if output.status.success() { Ok(out.into_owned()) } else { Err(format!("{errors}{out}")) }
}
