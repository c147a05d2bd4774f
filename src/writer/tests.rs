//! The writer on small made-up crates. `tests/cli` tries it on real ones.

use std::collections::BTreeMap;
use std::fs;

use tempfile::TempDir;
use walkdir::WalkDir;

use super::{Access, Action, Folder, Hash, Options, State};
use crate::output::{File, Files, Owner};
use crate::problem::Problems;

struct Crate(TempDir);

type Steps = Vec<(String, State, Action)>;

fn files(texts: &[(&str, &str)]) -> Files {
    let file = |path: &str, text: &str| {
        let owner = if path.ends_with("hooks") { Owner::User } else { Owner::Generator };
        File { text: text.to_owned(), owner }
    };
    texts.iter().map(|(path, text)| ((*path).to_owned(), file(path, text))).collect()
}

impl Crate {
    fn with(texts: &[(&str, &str)]) -> Self {
        let this = Self(tempfile::tempdir().unwrap());
        this.run(texts);
        this
    }

    fn folder(&self) -> Folder {
        Folder::open(self.0.path(), Access::Write, || {}).unwrap()
    }

    fn try_run(&self, files: &Files, options: Options) -> Result<Steps, Problems> {
        let folder = self.folder();
        let plan = folder.plan(files, options)?;
        folder.apply(&plan)?;
        let notable = plan.files.iter().filter(|step| step.state != State::Current);
        Ok(notable.map(|step| (step.path.clone(), step.state, step.action)).collect())
    }

    #[track_caller]
    fn run(&self, texts: &[(&str, &str)]) -> Steps {
        self.try_run(&files(texts), Options::default()).unwrap()
    }

    /// Runs until the turn of the file `stop`, which someone touches after the plan is made.
    fn run_until(&self, files: &Files, stop: &str) {
        let folder = self.folder();
        let plan = folder.plan(files, Options::default()).unwrap();
        let before = self.read(stop);
        self.write(stop, "touched\n");
        let result = folder.apply(&plan);
        assert_eq!(self.read(stop).as_deref(), Some("touched\n"));
        let is_moved = plan.steps().any(|step| step.path == stop && step.action != Action::Keep);
        assert_eq!(result.is_err(), is_moved, "{result:?}");
        match before {
            Some(text) => self.write(stop, &text),
            None => self.delete(stop),
        }
    }

    fn read(&self, path: &str) -> Option<String> {
        fs::read_to_string(self.0.path().join(path)).ok()
    }

    fn write(&self, path: &str, text: &str) {
        fs::write(self.0.path().join(path), text).unwrap();
    }

    fn delete(&self, path: &str) {
        fs::remove_file(self.0.path().join(path)).unwrap();
    }

    fn everything(&self) -> BTreeMap<String, Option<String>> {
        let paths = WalkDir::new(self.0.path()).into_iter().map(|entry| entry.unwrap().into_path());
        paths.map(|path| (path.display().to_string(), fs::read_to_string(path).ok())).collect()
    }
}

fn step(path: &str, state: State, action: Action) -> (String, State, Action) {
    (path.to_owned(), state, action)
}

#[test]
fn the_formats_stay_as_released() {
    let this = Crate::with(&[("a", "abc"), ("hooks", "")]);
    let lock = this.read("orc.lock").unwrap();
    let expected = "version = 1\n\n[files]\n\"a\" = \"ba7816bf8f01cfea414140de5dae2223\"\n\
                    \"hooks\" = \"once e3b0c44298fc1c149afbf4c8996fb924\"\n";
    assert!(lock.ends_with(expected), "{lock}");
    let renders = "a\tba7816bf8f01cfea414140de5dae2223\teAFLTEoGAAJNASc=\n";
    assert_eq!(this.read(".orc/base/renders").unwrap(), renders);
}

#[test]
fn bases_that_have_a_file_each_are_used_and_then_packed() {
    let (text, orphan) = ("1\n2\n3\n", "a\nb\nc\n");
    let this = Crate::with(&[("a", text), ("b", orphan)]);
    this.delete(".orc/base/renders");
    for text in [text, orphan] {
        this.write(&format!(".orc/base/{}", Hash::of(text)), text);
    }
    this.write("a", "mine\n2\n3\n");
    this.write("b", "mine\nb\nc\n");
    this.run(&[("a", "1\n2\nnew\n")]);
    assert!(this.folder().single_bases().is_empty());
    this.run(&[("a", "1\n2\nnewer\n"), ("b", "a\nb\nnew\n")]);
    assert_eq!(["a", "b"].map(|it| this.read(it).unwrap()), ["mine\n2\nnewer\n", "mine\nb\nnew\n"]);
}

#[test]
fn lines_at_the_end_outlast_those_before_them() {
    let this = Crate::with(&[("a", "1\n2\ntests\n")]);
    this.write("a", "1\n2\ntests\nmine\n");
    this.run(&[("a", "new\n2\n")]);
    assert_eq!(this.read("a").unwrap(), "new\n2\nmine\n");
}

#[test]
fn a_conflict_is_not_merged_again_until_it_is_resolved() {
    let this = Crate::with(&[("a", "1\n2\n3\n4\n")]);
    this.write("a", "mine\n2\n3\n4");
    assert_eq!(this.run(&[("a", "new\n2\n3\n4\n")]), [step("a", State::Conflicted, Action::Merge)]);
    let marked = "<<<<<<< ours\nmine\n||||||| original\n1\n=======\nnew\n>>>>>>> theirs\n2\n3\n4\n";
    assert_eq!(this.read("a").unwrap(), marked);

    let newer = [("a", "new\n2\n3\nnewer\n")];
    assert_eq!(this.run(&newer), [step("a", State::Conflicted, Action::Keep)]);
    this.write("a", "both\n2\n3\n4\n");
    assert_eq!(this.run(&newer), [step("a", State::Stale, Action::Merge)]);
    assert_eq!(this.read("a").unwrap(), "both\n2\n3\nnewer\n");
}

#[test]
fn without_a_base_every_difference_is_a_conflict() {
    let this = Crate::with(&[("a", "1\n2\n"), ("b", "old\n")]);
    fs::remove_dir_all(this.0.path().join(".orc")).unwrap();
    this.write("a", "1\n2\nmine\n");
    let steps = this.run(&[("a", "new\n2\n"), ("b", "new\n")]);
    assert_eq!(
        steps,
        [step("a", State::Conflicted, Action::Merge), step("b", State::Stale, Action::Update)]
    );
    let marked = "<<<<<<< ours\n1\n=======\nnew\n>>>>>>> theirs\n2\n<<<<<<< ours\nmine\n=======\n>>>>>>> theirs\n";
    assert_eq!(this.read("a").unwrap(), marked);
}

#[test]
fn a_spoilt_base_is_mended() {
    let this = Crate::with(&[("a", "1\n2\n3\n")]);
    for path in
        this.everything().keys().filter(|path| path.contains(".orc/base/") || path.ends_with("/a"))
    {
        fs::write(path, "one\n2\n3\n").unwrap();
    }
    this.run(&[("a", "1\n2\n3\n")]);
    this.run(&[("a", "1\n2\nnew\n")]);
    assert_eq!(this.read("a").unwrap(), "one\n2\nnew\n");
}

#[test]
fn an_edited_orphan_is_kept_and_merged_when_it_returns() {
    let this = Crate::with(&[("a", "1\n2\n3\n"), ("d/e/hooks", "x\n")]);
    this.write("a", "mine\n2\n3\n");
    let steps = this.run(&[]);
    assert_eq!(
        steps,
        [
            step("a", State::Orphaned, Action::Keep),
            step("d/e/hooks", State::Orphaned, Action::Remove)
        ]
    );
    assert!(!this.0.path().join("d").exists());
    this.run(&[("a", "1\n2\nnew\n")]);
    assert_eq!(this.read("a").unwrap(), "mine\n2\nnew\n");
}

#[test]
fn a_file_that_is_written_once_is_never_touched_again() {
    let this = Crate::with(&[("hooks", "1\n")]);
    assert_eq!(this.run(&[("hooks", "2\n")]), []);
    assert_eq!(this.read("hooks").unwrap(), "1\n");
}

#[test]
fn an_interrupted_run_leaves_each_file_with_its_own_base() {
    let this = Crate::with(&[("a", "1\n2\n3\n"), ("b", "gone\n"), ("c", "1\n2\n3\n")]);
    this.run_until(&files(&[("a", "1\n2\nsecond\n"), ("c", "1\n2\nsecond\n")]), "c");
    assert_eq!((this.read("a").unwrap().as_str(), this.read("b")), ("1\n2\nsecond\n", None));
    this.write("a", "mine\n2\nsecond\n");
    this.write("c", "mine\n2\n3\n");

    this.run(&[("a", "1\n2\nthird\n"), ("b", "back\n"), ("c", "1\n2\nthird\n")]);
    let texts = ["a", "b", "c"].map(|path| this.read(path).unwrap());
    assert_eq!(texts, ["mine\n2\nthird\n", "back\n", "mine\n2\nthird\n"]);
    assert!(!this.0.path().join(".orc/pending").exists());
    assert_eq!(this.read(".orc/base/renders").unwrap().lines().count(), 3);
}

#[test]
fn an_edit_reaches_its_new_file_before_it_leaves_the_old_one() {
    let (kept, moved) = ("the part that stays\n", "the first line that moves\nand the second\n");
    let before = format!("{kept}{moved}");
    for after in [vec![("z", moved)], vec![("a", kept), ("z", moved)]] {
        let this = Crate::with(&[("a", &before), ("z", "other\n")]);
        let mine = before.replace("moves\n", "moves\nmine\n");
        this.write("a", &mine);
        this.run_until(&files(&after), "z");
        assert_eq!(this.read("a"), Some(mine));
        this.run(&after);
        assert_eq!(this.read("z"), Some(moved.replace("moves\n", "moves\nmine\n")));
    }
}

/// Blocks of lines wander between files, which come and go, while people edit.
#[test]
fn no_move_loses_a_hand_written_line() {
    const PATHS: [&str; 4] = ["src/a.rs", "src/b.rs", "src/c.rs", "src/d.rs"];
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let this = Crate::with(&[]);
        let mut homes = [0; 6];
        for turn in 0..10 {
            homes[random.usize(..homes.len())] = random.usize(..PATHS.len());
            let mut texts = BTreeMap::<_, String>::new();
            for (block, home) in homes.iter().enumerate() {
                let lines = format!("the start of block {block}\nthe end of block {block}\n\n");
                *texts.entry(PATHS[*home]).or_default() += &lines;
            }
            this.run(&texts.iter().map(|(path, text)| (*path, text.as_str())).collect::<Vec<_>>());
            let all: String = PATHS.iter().filter_map(|path| this.read(path)).collect();
            for earlier in 0..turn {
                assert!(all.contains(&format!("by hand {earlier}\n")), "seed {seed}, turn {turn}");
            }

            let path = PATHS[homes[random.usize(..homes.len())]];
            let (text, line) = (this.read(path).unwrap(), format!("by hand {turn}\n"));
            let is_marker = |line: &&str| line.starts_with(['<', '|', '=', '>']);
            let mut lines: Vec<_> =
                text.split_inclusive('\n').filter(|it| !is_marker(it)).collect();
            lines.insert(random.usize(..=lines.len()), &line);
            this.write(path, &lines.concat());
        }
    }
}

#[test]
fn the_next_run_tells_and_tidies_what_an_interrupted_one_removed() {
    let this = Crate::with(&[("a/b", "gone\n"), ("c", "old\n")]);
    let rendered = files(&[("c", "new\n")]);
    this.run_until(&rendered, "c");
    assert!(this.read("a/b").is_none() && this.0.path().join("a").exists());

    let folder = this.folder();
    let plan = folder.plan(&rendered, Options::default()).unwrap();
    assert_eq!(plan.removed().collect::<Vec<_>>(), ["a/b"]);
    folder.apply(&plan).unwrap();
    assert!(!this.0.path().join("a").exists());
}

#[test]
fn a_new_folder_arrives_whole_and_spares_one_that_is_made_meanwhile() {
    let this = Crate::with(&[]);
    let texts = [("a/b/c", "1\n2\n3\n"), ("a/d", "d\n"), ("e/f", "f\n")];
    let (folder, rendered) = (this.folder(), files(&texts));
    let plan = folder.plan(&rendered, Options::default()).unwrap();
    fs::create_dir(this.0.path().join("e")).unwrap();
    this.write("e/f", "mine\n");
    folder.apply(&plan).unwrap_err();
    drop(folder);
    assert_eq!(this.read("e/f").unwrap(), "mine\n");

    this.delete("e/f");
    this.write("a/b/c", "mine\n2\n3\n");
    this.run(&[("a/b/c", "1\n2\nnew\n"), texts[1], texts[2]]);
    let found = texts.map(|(path, _)| this.read(path).unwrap());
    assert_eq!(found, ["mine\n2\nnew\n", "d\n", "f\n"]);
}

/// Renders change, come and go; people edit; runs are cut short; bases are lost.
#[test]
fn no_history_loses_a_hand_written_line() {
    const PATHS: [&str; 3] = ["a", "b", "hooks"];
    for seed in 0..150 {
        let mut random = fastrand::Rng::with_seed(seed);
        let this = Crate::with(&[]);
        let mut render: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        let mut written = Vec::new();
        for turn in 0..40 {
            let path = PATHS[random.usize(..PATHS.len())];
            let texts: Vec<_> =
                render.iter().map(|(path, lines)| (*path, lines.concat())).collect();
            let rendered =
                files(&texts.iter().map(|(path, text)| (*path, text.as_str())).collect::<Vec<_>>());
            match random.u8(..16) {
                // Few distinct lines, as in code, make for ambiguous diffs.
                0..5 => {
                    let lines = render
                        .entry(path)
                        .or_insert_with(|| (0..8).map(|n| format!("{}\n", n % 3)).collect());
                    let at = random.usize(..lines.len());
                    let end = lines.len().min(at + random.usize(..3));
                    lines.splice(at..end, [format!("{}\n", random.u8(..5))]);
                }
                5..9 => {
                    let Some(text) = this.read(path) else {
                        continue;
                    };
                    let is_marker = |line: &&str| line.starts_with(['<', '|', '=', '>']);
                    let mut lines: Vec<_> =
                        text.split_inclusive('\n').filter(|line| !is_marker(line)).collect();
                    let (at, line) = (random.usize(..lines.len()), format!("by hand {turn}\n"));
                    let replaces = random.bool() && !lines[at].starts_with("by hand");
                    lines.splice(at..at + usize::from(replaces), [line.as_str()]);
                    this.write(path, &lines.concat());
                    written.push((path, line));
                }
                9 => _ = render.remove(path),
                10 => _ = fs::remove_dir_all(this.0.path().join(".orc/base")),
                11 => this.run_until(&rendered, path),
                _ => {
                    this.try_run(&rendered, Options::default())
                        .unwrap_or_else(|problems| panic!("seed {seed}: {problems}"));
                    let once = this.everything();
                    this.try_run(&rendered, Options::default()).unwrap();
                    assert_eq!(
                        this.everything(),
                        once,
                        "seed {seed}: a second run changed something"
                    );
                }
            }
            for (path, line) in &written {
                // When one of the two alike files goes as the other comes, that is a move.
                let places = if *path == "hooks" { &PATHS[2..] } else { &PATHS[..2] };
                assert!(
                    places.iter().filter_map(|it| this.read(it)).any(|text| text.contains(line)),
                    "seed {seed}: {path} lost {line}"
                );
            }
        }
    }
}
