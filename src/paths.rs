//! Flags give paths from the current folder; `orc.toml` keeps them from the crate's.

use std::path::{self, Component, Path, PathBuf};

use crate::problem::Problem;
use crate::text;
use crate::writer::CONFIG;

/// The folder of a crate that exists: the one given, or else the one that the current folder is in.
pub fn existing_crate(out: Option<&Path>) -> Result<PathBuf, Problem> {
    let dir = out.map_or_else(here, Path::to_owned);
    if is_crate(&dir) {
        return Ok(dir);
    }
    let place = out.map_or("the current folder".to_owned(), |out| format!("`{}`", out.display()));
    let help = match outer_crate(&dir) {
        Some(outer) => format!("name `{}` with `--out`", outer.display()),
        None => "name a generated crate with `--out DIR`, or make one with `orc-scaffold scaffold`"
            .to_owned(),
    };
    Err(Problem::new(format!("there is no {CONFIG} in {place}")).help(help))
}

/// The crate that the current folder is in, or else that folder.
pub fn here() -> PathBuf {
    match real(Path::new(".")).ancestors().position(is_crate) {
        Some(levels @ 1..) => std::iter::repeat_n(Component::ParentDir, levels).collect(),
        _ => ".".into(),
    }
}

pub fn is_crate(dir: &Path) -> bool {
    dir.join(CONFIG).exists()
}

/// The crate that `dir` is somewhere inside.
pub fn outer_crate(dir: &Path) -> Option<PathBuf> {
    real(dir).ancestors().skip(1).find(|outer| is_crate(outer)).map(Path::to_owned)
}

/// How the crate in `out`, which need not exist yet, reaches `given`. An absolute path stays one.
pub fn from_crate(out: &Path, given: &Path) -> String {
    let (from, to) = (real(out), real(given));
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 || (given.is_absolute() && !to.starts_with(&from)) {
        return given.display().to_string().replace(path::MAIN_SEPARATOR, "/");
    }
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let relative: PathBuf = up.chain(to.components().skip(shared)).collect();
    if relative.as_os_str().is_empty() { ".".to_owned() } else { text::slashed(&relative) }
}

/// Whether `given` is in the crate in `out`.
pub fn is_inside(out: &Path, given: &Path) -> bool {
    real(given).starts_with(real(out))
}

/// Where a path from `orc.toml` leads, from the current folder if it is under that.
pub fn in_crate(out: &Path, stored: &str) -> PathBuf {
    let target = real(&out.join(stored));
    match target.strip_prefix(real(Path::new("."))) {
        Ok(inside) if inside.as_os_str().is_empty() => ".".into(),
        Ok(inside) => inside.to_owned(),
        Err(_) => target,
    }
}

/// `path` made absolute, with links resolved as far as it exists.
pub fn real(path: &Path) -> PathBuf {
    let absolute = path::absolute(path).unwrap_or_else(|_| path.to_owned());
    absolute.components().fold(PathBuf::new(), |mut real, component| {
        match component {
            Component::ParentDir => _ = real.pop(),
            _ => real.push(component),
        }
        real.canonicalize().unwrap_or(real)
    })
}
