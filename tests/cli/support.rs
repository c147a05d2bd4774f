//! A temporary folder to run the binary in.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::SystemTime;

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_orc-scaffold");

/// Ten lines for a template that the tests own, so that they need not follow the built-in ones.
pub const NOTES: &str = "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\nten\n";

pub struct Sandbox(TempDir);

pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    /// An empty folder, but for `rt`, which stands in for the runtime and spares copying it.
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.write("rt/Cargo.toml", "");
        sandbox
    }

    /// With the crate `c`, which has one small kind, and `NOTES.md` from the templates in `t`.
    pub fn with_crate() -> Self {
        let sandbox = Self::new();
        sandbox.write("t/NOTES.md.tera", NOTES);
        sandbox.run("scaffold --kind Domain --out c --templates t --runtime-path rt").exits(0);
        sandbox
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(line.split_whitespace()).current_dir(self.0.path()).stdin(Stdio::null());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    pub fn run(&self, line: &str) -> Output {
        Output::of(&mut self.command(line))
    }

    /// Runs `line` in the folder `dir`.
    pub fn run_in(&self, dir: &str, line: &str) -> Output {
        Output::of(self.command(line).current_dir(self.path(dir)))
    }

    /// The one document of a YAML file.
    #[track_caller]
    pub fn yaml(&self, path: &str) -> Value {
        serde_saphyr::from_str(&self.read(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn regenerate(&self, flags: &str) -> Output {
        self.run(&format!("regenerate --out c {flags}"))
    }

    pub fn exists(&self, path: &str) -> bool {
        self.path(path).symlink_metadata().is_ok()
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn append(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    #[track_caller]
    pub fn replace(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from), "{path} lacks {from:?}:\n{text}");
        self.write(path, text.replacen(from, to, 1));
    }

    pub fn delete(&self, path: &str) {
        let path = self.path(path);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
    }

    /// Every file under `dir`, by its path from there.
    pub fn files(&self, dir: &str) -> BTreeMap<String, String> {
        let root = self.path(dir);
        let files = WalkDir::new(&root)
            .into_iter()
            .map(Result::unwrap)
            .filter(|entry| entry.file_type().is_file());
        let read = |entry: walkdir::DirEntry| {
            let path = entry.path().strip_prefix(&root).unwrap().display().to_string();
            (
                path.replace('\\', "/"),
                String::from_utf8_lossy(&fs::read(entry.path()).unwrap()).into_owned(),
            )
        };
        files.map(read).collect()
    }

    /// Runs `line`, and asserts that it neither created, rewrote nor removed a file.
    #[track_caller]
    pub fn run_untouched(&self, line: &str) -> Output {
        let stamps = || -> BTreeMap<PathBuf, Option<SystemTime>> {
            let stamp = |entry: walkdir::DirEntry| {
                let modified = entry.metadata().unwrap().modified().ok();
                (entry.path().to_owned(), modified.filter(|_| !entry.file_type().is_dir()))
            };
            WalkDir::new(self.0.path()).into_iter().map(Result::unwrap).map(stamp).collect()
        };
        let before = stamps();
        let output = self.run(line);
        let after = stamps();
        let differs = |path: &&PathBuf| before.get(*path) != after.get(*path);
        let touched: Vec<_> = before.keys().chain(after.keys()).filter(differs).collect();
        assert!(touched.is_empty(), "`{line}` touched {touched:?}");
        output
    }

    #[track_caller]
    pub fn assert_same(&self, a: &str, b: &str) {
        let (a, b) = (self.files(a), self.files(b));
        let different: Vec<_> =
            a.keys().chain(b.keys()).filter(|path| a.get(*path) != b.get(*path)).collect();
        assert!(different.is_empty(), "{different:?} differ");
    }
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that one of the two streams has `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert!(all.contains(text), "no {text:?} in:\n{all}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}:\n{}{}", self.stdout, self.stderr))
    }
}
