//! The frozen releases in `crates/`, and the folders that their users have.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use diffy::Patch;
use diffy::patch_set::{FileOperation, ParseOptions, PatchSet};
use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_orc-scaffold");

/// Each release's crates. The first has the copy of the runtime, which the second uses too.
pub const CRATES: [&str; 2] = ["cloud", "shop"];

pub struct Release {
    pub name: String,
    dir: PathBuf,
}

/// Which templates a regeneration uses.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Templates {
    Todays,
    /// All of the release's, as overrides.
    Frozen,
}

/// A temporary folder.
pub struct Tree(TempDir);

/// How a program ended.
pub struct Output {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Release {
    pub fn all() -> Vec<Self> {
        let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compat/crates");
        let release = |entry: fs::DirEntry| Self {
            name: entry.file_name().into_string().unwrap(),
            dir: entry.path(),
        };
        let all: Vec<_> = fs::read_dir(crates).unwrap().map(Result::unwrap).map(release).collect();
        assert!(all.iter().any(|release| release.name == "0.1"), "release 0.1 is missing");
        all
    }

    pub fn read(&self, path: &str) -> String {
        read(&self.dir.join(path))
    }

    /// Only what people wrote.
    pub fn written(&self) -> Tree {
        let tree = Tree::new();
        copy(&self.dir.join("written"), tree.root());
        tree
    }

    /// What people wrote, and what the release made of it.
    pub fn made(&self) -> Tree {
        let tree = self.written();
        let mut tar = Command::new("tar");
        tar.arg("-xmf").arg(self.dir.join("made.tar.xz")).arg("-C").arg(tree.root());
        Output::of(&mut tar).succeeds();
        tree
    }

    /// Calls `visit` with the path and the patch of each file that was edited by hand.
    pub fn for_each_edit(&self, mut visit: impl FnMut(&str, &Patch<str>)) {
        let text = self.read("edits.patch");
        for file in PatchSet::parse(&text, ParseOptions::unidiff()).map(Result::unwrap) {
            let FileOperation::Modify { modified, .. } = file.operation().strip_prefix(1) else {
                panic!("edits.patch may only change files; whole ones go in written/");
            };
            visit(&modified, file.patch().as_text().unwrap());
        }
    }

    /// The crates with their hand edits, after today's `regenerate`.
    pub fn upgraded(&self, templates: Templates) -> Tree {
        let tree = self.made();
        self.for_each_edit(|path, patch| {
            tree.write(path, &diffy::apply(&tree.read(path), patch).unwrap());
        });
        if templates == Templates::Frozen {
            copy(&tree.path("built-in-templates"), &tree.path("templates"));
        }
        for name in CRATES {
            tree.run(BINARY, &format!("regenerate --out {name}")).succeeds();
        }
        tree
    }
}

impl Tree {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root().join(path)
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        read(&self.path(path))
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    pub fn run(&self, program: impl AsRef<Path>, arguments: &str) -> Output {
        let mut command = Command::new(program.as_ref());
        command.args(arguments.split_whitespace()).current_dir(self.root());
        Output::of(command.env_remove("CLICOLOR_FORCE"))
    }
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let output = command.stdin(Stdio::null()).output();
        let output = output.unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.status, Some(0), "\n{}{}", self.stdout, self.stderr);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

#[track_caller]
pub fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// The files under `dir`, by their paths from there.
pub fn files(dir: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(dir).sort_by_file_name().into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(|entry| entry.path().strip_prefix(dir).unwrap().to_owned()).collect()
}

/// Copies a folder's files, but leaves those alone that are the same already.
pub fn copy(from: &Path, to: &Path) {
    for path in files(from) {
        let (content, target) = (fs::read(from.join(&path)).unwrap(), to.join(&path));
        if fs::read(&target).ok().as_ref() != Some(&content) {
            fs::create_dir_all(target.parent().unwrap()).unwrap();
            fs::write(target, content).unwrap();
        }
    }
}
