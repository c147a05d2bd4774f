//! The crate that a seed stands for.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use fastrand::Rng;
use orc_scaffold::Generator;
use orc_scaffold::output::Files;
use orc_scaffold::problem::{Place, Problem};
use serde::Serialize;
use serde_json::Value;

use crate::settings::{self, Setting};
use crate::words::pick;
use crate::{document, run};

const RUNTIME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/runtime");

/// What the seeds 0 and 1 stand for: cases that are kept whatever the random ones become.
const SETTINGS: &str = include_str!("../documents/settings.toml");
const LIMITS: &str = include_str!("../documents/limits.yaml");

/// A crate on disk, as its `orc.toml` regenerates it.
pub struct Crate {
    pub seed: u64,
    pub dir: PathBuf,
    pub files: Files,
    pub kinds: usize,
    /// How many random settings were accepted.
    pub settings: usize,
}

impl Crate {
    /// Every third seed is a kind of the catalog. `None` if the generator refuses a document.
    pub fn generate(seed: u64, parent: &Path) -> Result<Option<Self>, String> {
        let (name, mut random) = (format!("seed-{seed}"), Rng::with_seed(seed));
        let dir = parent.join(&name);
        _ = fs::remove_dir_all(&dir);
        fs::create_dir_all(&dir).unwrap();
        let (is_fixed, is_catalogs) = (seed < 2, seed.is_multiple_of(3));
        let source = if seed == 0 {
            write(&dir.join("orc.toml"), &format!("{SETTINGS}\n[crate]\nname = '{name}'\n"));
            "--kind Pool".to_owned()
        } else if seed == 1 {
            write(&dir.join("api.yaml"), LIMITS);
            "--preset all --openapi api.yaml".to_owned()
        } else if is_catalogs {
            let listed = json(&dir, &["list"])?;
            let kind = &listed[random.usize(..listed.as_array().unwrap().len())]["kind"];
            format!("--kind {}", kind.as_str().unwrap())
        } else {
            fs::write(dir.join("api.json"), format!("{:#}", document::random(&mut random)))
                .unwrap();
            "--preset all --openapi api.json".to_owned()
        };
        let mut scaffold = generator(&dir);
        scaffold
            .arg("scaffold")
            .args(source.split(' '))
            .args(["--out", ".", "--force", "--name", &name]);
        scaffold.args(["--group", &format!("{name}.property.test"), "--runtime-path", RUNTIME]);
        match run(&mut scaffold) {
            Err(said) if is_fixed || is_catalogs || is_our_fault(&said) => return Err(said),
            Err(said) => {
                println!(
                    "refused seed {seed}: {}",
                    said.lines().rfind(|it| it.starts_with("error")).unwrap_or_default()
                );
                return Ok(None);
            }
            Ok(_) => {}
        }

        let config: Value =
            toml::from_str(&fs::read_to_string(dir.join("orc.toml")).unwrap()).unwrap();
        let mut all = Vec::new();
        flatten(&config, &[], &mut all);
        let given = all.len();
        let kinds = config["kinds"].as_object().unwrap();
        if seed == 1 && kinds.len() != 2 {
            return Err("a kind was left out".to_owned());
        }
        for kind in kinds.keys().filter(|_| !is_fixed) {
            let explained = json(&dir, &["explain", kind])?;
            let count = pick(&mut random, if is_catalogs { &[8, 30] } else { &[0, 4, 20] });
            for (keys, value) in
                (0..count).filter_map(|_| settings::random(&mut random, &explained))
            {
                let keys = [vec!["kinds".to_owned(), kind.clone()], keys].concat();
                if !all.iter().any(|(other, _)| other.starts_with(&keys)) {
                    all.push((keys, value));
                }
            }
        }
        let files = accepted(&dir, &mut all, given)?;
        for folder in ["config", "docs", "src", "tests", ".orc"] {
            _ = fs::remove_dir_all(dir.join(folder));
        }
        fs::remove_file(dir.join("orc.lock")).unwrap();
        for (path, file) in &files {
            write(&dir.join(path), &file.text);
        }
        Ok(Some(Self { seed, dir, files, kinds: kinds.len(), settings: all.len() - given }))
    }
}

/// Takes settings out, but none of the first `given`, until the generator accepts the rest.
fn accepted(dir: &Path, all: &mut Vec<Setting>, given: usize) -> Result<Files, String> {
    loop {
        let text: String = all.iter().map(line).collect();
        write(&dir.join("orc.toml"), &text);
        let rendered = std::panic::catch_unwind(|| Generator::new(&text).dir(dir).render());
        let problems = match rendered.map_err(|_| "the generator panicked")? {
            Ok(rendered) => return Ok(rendered.files),
            Err(problems) if all.len() == given || is_our_fault(&problems.to_string()) => {
                return Err(problems.to_string());
            }
            Err(problems) => problems,
        };
        let line_of = |problem: &Problem| match &problem.place {
            Place::Text { text, span, .. } => Some(text[..span.start].matches('\n').count()),
            _ => None,
        };
        let lines = problems.0.iter().filter_map(line_of);
        let blamed: BTreeSet<_> = lines.filter(|line| (given..all.len()).contains(line)).collect();
        if blamed.is_empty() {
            all.truncate(given + (all.len() - given) * 3 / 4);
        }
        blamed.into_iter().rev().for_each(|line| drop(all.remove(line)));
    }
}

/// Whether a refusal is about the generator's own work, and not about its input.
fn is_our_fault(said: &str) -> bool {
    ["panicked", ".tera", "does not parse"].iter().any(|sign| said.contains(sign))
}

fn flatten(value: &Value, keys: &[String], all: &mut Vec<Setting>) {
    match value.as_object() {
        // A kind's table stays when its last random setting goes.
        Some(table) if table.is_empty() => {
            all.push(([keys, &["rules".into()]].concat(), Value::Array(Vec::new())))
        }
        Some(table) => {
            for (key, inner) in table {
                flatten(inner, &[keys, std::slice::from_ref(key)].concat(), all);
            }
        }
        None => all.push((keys.to_vec(), value.clone())),
    }
}

/// A setting as one line of TOML.
fn line((keys, value): &Setting) -> String {
    fn inline(value: &Value) -> String {
        match value {
            Value::Array(items) => {
                format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", "))
            }
            Value::Object(table) => {
                let pairs: Vec<_> = table
                    .iter()
                    .map(|(key, it)| format!("{} = {}", quoted(key), inline(it)))
                    .collect();
                format!("{{ {} }}", pairs.join(", "))
            }
            scalar => quoted(scalar),
        }
    }
    fn quoted(value: impl Serialize) -> String {
        serde_json::to_string(&value).unwrap()
    }
    let keys: Vec<_> = keys.iter().map(|key| toml_edit::Key::new(key).to_string()).collect();
    format!("{} = {}\n", keys.join("."), inline(value))
}

pub fn generator(dir: &Path) -> Command {
    let built = env!("CARGO_BIN_EXE_orc-scaffold");
    let mut command = Command::new(std::env::var("ORC_SCAFFOLD").as_deref().unwrap_or(built));
    command.current_dir(dir);
    command
}

fn json(dir: &Path, arguments: &[&str]) -> Result<Value, String> {
    Ok(serde_json::from_str(&run(generator(dir).args(arguments).args(["--format", "json"]))?)
        .unwrap())
}

pub fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}
