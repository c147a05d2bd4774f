//! Seeded random histories on two branches, which real git then merges or rebases.
//!
//! `ORC_BRANCH_SEEDS=N` runs more than the usual few.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::Sandbox;

const KINDS: [&str; 6] = ["AddressScope", "Group", "KeyPair", "Role", "Service", "VolumeType"];

/// Files that change with every kind.
const SHARED: [&str; 6] = [
    "README.md",
    "config/crd/kustomization.yaml",
    "config/rbac/manager.yaml",
    "src/kinds/mod.rs",
    "tests/kinds/main.rs",
    "types/lib.rs",
];

/// What people have done to the crate.
#[derive(Default)]
struct Edits {
    /// Each hand-written line that must be there, and its file.
    written: BTreeMap<String, String>,
    /// The lines of each file that someone has changed, or written beside.
    touched: BTreeSet<(String, String)>,
    count: usize,
}

impl Edits {
    /// Adds a line, marks one, or takes an earlier line back. People keep off each other's lines.
    fn one(&mut self, sandbox: &Sandbox, path: &str, random: &mut fastrand::Rng) {
        let text = sandbox.read(path);
        let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
        // Most edits are near what kinds add, since that is where merges are hard.
        let is_near = |at: &usize| {
            let around =
                lines[at.saturating_sub(1)..lines.len().min(at + 2)].concat().to_lowercase();
            let names = KINDS.iter().chain(&["Domain"]);
            names.into_iter().any(|kind| around.replace('_', "").contains(&kind.to_lowercase()))
        };
        let near: Vec<_> = (0..lines.len()).filter(is_near).collect();
        let at = random
            .choice(near)
            .filter(|_| random.u8(..4) > 0)
            .unwrap_or(random.usize(..lines.len()));
        let own = lines[at].clone();
        let is_unique = lines.iter().filter(|line| **line == own).count() == 1;
        let place =
            [own.clone(), lines[at.saturating_sub(1)].clone()].map(|it| (path.to_owned(), it));
        if place.iter().any(|line| self.touched.contains(line)) {
            return;
        }
        self.touched.extend(place);
        self.count += 1;
        let mark = format!("by hand {}.", self.count);
        if own.starts_with("by hand") {
            self.written.remove(&lines.remove(at));
        } else if random.bool() && is_unique && !own.is_empty() && !own.contains("by hand") {
            lines[at] = format!("{own} {mark}");
            self.written.insert(lines[at].clone(), path.to_owned());
        } else {
            lines.insert(at, mark.clone());
            self.written.insert(mark, path.to_owned());
        }
        sandbox.write(path, lines.join("\n") + "\n");
    }

    fn some(&mut self, sandbox: &Sandbox, random: &mut fastrand::Rng) {
        for path in random.choose_multiple(SHARED, 4) {
            self.one(sandbox, &format!("c/{path}"), random);
        }
    }
}

/// `text` without what people wrote.
fn generated(text: &str) -> String {
    let own = text.lines().filter(|line| !line.starts_with("by hand"));
    own.flat_map(|line| [line.split(" by hand").next().unwrap(), "\n"]).collect()
}

/// Changes the settings, unless that conflicts with an edit on this very branch.
fn change(sandbox: &Sandbox, command: &str) {
    sandbox.commit();
    if sandbox.run(command).code != Some(0) {
        sandbox.git("reset --hard").exits(0);
        sandbox.git("clean -fd").exits(0);
    }
}

/// Gives whether it ended without a conflict.
fn history(seed: u64) -> bool {
    let mut random = fastrand::Rng::with_seed(seed);
    let (sandbox, mut edits) = (Sandbox::with_repository(), Edits::default());
    change(&sandbox, "scaffold --out c --kind Role");
    edits.some(&sandbox, &mut random);
    sandbox.commit();
    edits.touched.clear();
    for branch in ["a", "b"] {
        sandbox.on_branch(branch, || {
            for _ in 0..random.u8(1..5) {
                match random.u8(..5) {
                    0 | 1 => {
                        let kind = random.choice(KINDS).unwrap();
                        change(&sandbox, &format!("scaffold --out c --kind {kind}"));
                    }
                    _ => edits.some(&sandbox, &mut random),
                }
            }
        });
    }

    let is_rebase = random.bool();
    let mut is_stopped =
        sandbox.git(if is_rebase { "rebase a" } else { "merge a" }).code != Some(0);
    while is_stopped {
        sandbox.keep_both_settings();
        let outcome = sandbox.regenerate("");
        assert_eq!(sandbox.run_untouched("regenerate --out c").code, outcome.code, "seed {seed}");
        if outcome.code == Some(1) {
            assert_is_real_conflict(&sandbox, seed);
            return false;
        }
        outcome.exits(0);
        sandbox.git("add --all").exits(0);
        is_stopped = is_rebase && sandbox.git("rebase --continue").code != Some(0);
    }

    sandbox.regenerate("--check").exits(0);
    sandbox.write("alone/orc.toml", sandbox.read("c/orc.toml"));
    sandbox.run("regenerate --out alone").exits(0);
    let files = sandbox.files("c");
    let without_edits = files.iter().map(|(path, text)| (path.clone(), generated(text)));
    for ((path, found), expected) in without_edits.zip(sandbox.files("alone")) {
        assert_eq!((path, found), expected, "seed {seed}");
    }
    let all: String = files.into_values().collect();
    assert_eq!(all.matches("by hand").count(), edits.written.len(), "seed {seed}");
    for (line, path) in &edits.written {
        assert!(sandbox.read(path).lines().any(|it| it == line), "seed {seed}: {path} lost {line}");
    }
    true
}

/// One side must have a person's line, and the other must have changed the same line or have one too.
fn assert_is_real_conflict(sandbox: &Sandbox, seed: u64) {
    for path in sandbox.marked() {
        let text = sandbox.read(&format!("c/{path}"));
        for conflict in text.split("<<<<<<< ").skip(1) {
            let (conflict, _) = conflict.split_once(">>>>>>> ").unwrap();
            let (ours, rest) = conflict.split_once("||||||| original\n").expect(conflict);
            let (original, theirs) = rest.split_once("=======\n").unwrap();
            let people = [ours, theirs].iter().filter(|side| side.contains("by hand")).count();
            let is_real = people == 2 || (people == 1 && !original.is_empty());
            assert!(is_real, "seed {seed}: {path}\n{conflict}");
            println!("seed {seed}: {path}\n{conflict}");
        }
    }
}

#[test]
fn one_run_keeps_the_edits_of_both_branches_and_nothing_else() {
    let seeds = std::env::var("ORC_BRANCH_SEEDS").map_or(10, |it| it.parse().unwrap());
    let clean = (0..seeds).filter(|seed| history(*seed)).count() as u64;
    println!("{clean} of {seeds} histories ended without a conflict");
    assert!(clean * 10 >= seeds * 8);
}
