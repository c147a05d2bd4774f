//! The crate's folder: taking turns in it, and reading it without following links out of it.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::bases::Bases;
use super::lock::Hash;
use super::{BASES, CONFIG, NEXT_RENDERS, OWN, PENDING, RENDERS};
use crate::output::check_path;
use crate::problem::Problem;
use crate::text::{self, Style};

/// A crate's folder, which need not exist. No other run works in it while this value lives.
#[derive(Debug)]
pub struct Folder {
    root: PathBuf,
    /// The operating system ends the turn when the process ends, however it does.
    turn: Option<File>,
}

/// What a run means to do in a folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Only look. Nothing is created.
    Read,
    /// Write, if the folder exists.
    Write,
    /// Write, and create the folder if need be.
    Create,
}

/// A text file as it was read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Input {
    /// Its text, with `\n` line ends and no byte-order mark.
    pub text: String,
    pub(super) style: Style,
    pub(super) permissions: fs::Permissions,
}

/// What is at a path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Found {
    Nothing,
    Text(Input),
    /// Something that we neither read nor replace, and why, as a clause.
    Other(String),
}

impl Folder {
    /// Takes this run's turn in `root`. If another run has it, calls `on_wait` and waits.
    ///
    /// # Errors
    ///
    /// `root` is no folder, or cannot be created or locked.
    pub fn open(root: &Path, access: Access, on_wait: impl FnOnce()) -> Result<Self, Problem> {
        let failed = |what: &str, error| {
            Problem::new(format!("cannot {what} `{}`: {error}", root.display()))
        };
        if root.exists() && !root.is_dir() {
            return Err(Problem::new(format!("`{}` is not a folder", root.display())));
        }
        if access == Access::Create {
            fs::create_dir_all(root).map_err(|error| failed("create", error))?;
        }
        let mut folder = Self { root: root.to_owned(), turn: None };
        if !root.exists() {
            return Ok(folder);
        }
        for own in [OWN, BASES, PENDING] {
            if let Some(why) = folder.obstacle_in(own) {
                return Err(
                    Problem::new(why).help("orc-scaffold keeps its records there; move it away")
                );
            }
        }
        folder.turn = match folder.take_turn(access, on_wait) {
            Err(error) if access != Access::Read => return Err(failed("lock", error)),
            turn => turn.ok(),
        };
        Ok(folder)
    }

    /// Whether the folder was there when it was opened for writing.
    #[must_use]
    pub fn is_held(&self) -> bool {
        self.turn.is_some()
    }

    /// `orc.toml`, if there is one. Unlike other files it may be a link, as long as it is only read.
    ///
    /// # Errors
    ///
    /// It cannot be read.
    pub fn config(&self) -> Result<Option<Input>, Problem> {
        let file = self.path(CONFIG);
        let found = self.read_with(CONFIG, fs::metadata(&file))?;
        found.into_input()
    }

    /// The path of a file in the crate, as it was given and so also for messages.
    #[must_use]
    pub fn path(&self, path: &str) -> PathBuf {
        if self.root == Path::new(".") { path.into() } else { self.root.join(path) }
    }

    /// Locks the folder itself, which leaves nothing behind. Windows and NFS can only lock files.
    fn take_turn(&self, access: Access, on_wait: impl FnOnce()) -> io::Result<File> {
        let attempt = |file: File| match file.try_lock() {
            Ok(()) => Ok((file, true)),
            Err(TryLockError::WouldBlock) => Ok((file, false)),
            Err(TryLockError::Error(error)) => Err(error),
        };
        let (file, is_ours) = File::open(&self.root).and_then(attempt).or_else(|error| {
            let turn = self.path(OWN).join("turn");
            if access == Access::Read || turn.is_symlink() {
                return Err(error);
            }
            fs::create_dir_all(self.path(OWN))?;
            attempt(File::options().write(true).create(true).truncate(false).open(turn)?)
        })?;
        if !is_ours {
            on_wait();
            file.lock()?;
        }
        Ok(file)
    }

    pub(super) fn root(&self) -> &Path {
        &self.root
    }

    /// Whether there is a file at a path that may come from anywhere.
    pub(super) fn has(&self, path: &str) -> bool {
        check_path(path).is_ok() && self.path(path).is_file()
    }

    /// The text of a file, if it can be read.
    pub(super) fn text(&self, path: &str) -> Option<String> {
        Some(self.read(path).ok()?.into_input().ok()??.text)
    }

    /// Every render that is kept. One that cannot be read counts as missing.
    pub(super) fn bases(&self) -> Bases {
        let text = |path: &str| self.text(path);
        let mut bases = Bases::parse(&text(RENDERS).unwrap_or_default());
        bases.add_texts(Bases::parse(&text(NEXT_RENDERS).unwrap_or_default()));
        for hash in self.single_bases() {
            text(&format!("{BASES}/{hash}")).into_iter().for_each(|it| bases.add_plain(hash, it));
        }
        bases
    }

    /// The renders that have a file each, as release 0.1 stored them.
    pub(super) fn single_bases(&self) -> BTreeSet<Hash> {
        let entries = fs::read_dir(self.path(BASES)).into_iter().flatten().flatten();
        entries.filter_map(|entry| Hash::parse(entry.file_name().to_str()?)).collect()
    }

    /// What is at `path`. The folders on the way are the caller's to check.
    pub(super) fn read(&self, path: &str) -> Result<Found, Problem> {
        self.read_with(path, fs::symlink_metadata(self.path(path)))
    }

    /// Why `dir` cannot hold our files, if it cannot. The folders above it are the caller's to check.
    pub(super) fn obstacle_in(&self, dir: &str) -> Option<String> {
        let dir = self.path(dir);
        let metadata = fs::symlink_metadata(&dir).ok().filter(|metadata| !metadata.is_dir())?;
        let what = if metadata.is_symlink() { "a symbolic link" } else { "not a folder" };
        Some(format!("`{}` is {what}", dir.display()))
    }

    fn read_with(&self, path: &str, metadata: io::Result<fs::Metadata>) -> Result<Found, Problem> {
        let file = self.path(path);
        let other = |what| Ok(Found::Other(format!("`{}` is {what}", file.display())));
        let metadata = match metadata {
            Ok(metadata) if metadata.is_symlink() => return other("a symbolic link"),
            Ok(metadata) if !metadata.is_file() => return other("not a plain file"),
            Ok(metadata) => metadata,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Found::Nothing),
            Err(error) => return Err(self.failure("read", path, &error)),
        };
        let bytes = fs::read(&file).map_err(|error| self.failure("read", path, &error))?;
        let Some((text, style)) = text::decode(bytes) else {
            return other("not UTF-8 text");
        };
        Ok(Found::Text(Input { text, style, permissions: metadata.permissions() }))
    }

    pub(super) fn failure(&self, what: &str, path: &str, error: &io::Error) -> Problem {
        Problem::new(format!("cannot {what} `{}`: {error}", self.path(path).display()))
    }
}

impl Found {
    pub(super) fn text(&self) -> Option<&str> {
        match self {
            Self::Text(input) => Some(&input.text),
            _ => None,
        }
    }

    pub(super) fn into_input(self) -> Result<Option<Input>, Problem> {
        match self {
            Self::Nothing => Ok(None),
            Self::Text(input) => Ok(Some(input)),
            Self::Other(why) => Err(Problem::new(why)),
        }
    }
}

/// The folders that hold `path`, outermost first.
pub fn parents(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
}
