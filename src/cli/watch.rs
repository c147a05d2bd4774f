//! `regenerate --watch`.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use notify::{Event, RecursiveMode, Watcher};

use super::args::{Format, Regenerate};
use super::regenerate::regenerate;
use super::{Status, diagnostics, terminal};
use crate::paths;
use crate::problem::{Problem, Problems};
use crate::stages::config::Source;
use crate::writer::{Access, CONFIG, Folder};

/// An editor's save is several events. They count as over after this much quiet.
const QUIET: Duration = Duration::from_millis(40);

/// Regenerates now and after every change, until the process is ended.
pub fn watch(args: &Regenerate, format: Format) -> Result<Status, Problems> {
    let out = paths::existing_crate(args.writing.out.as_deref())?;
    let failed = |error: notify::Error| Problem::new(format!("cannot watch for changes: {error}"));
    // The watch is set up before each run, so that it misses nothing and follows `orc.toml`.
    loop {
        let config = paths::real(out).join(CONFIG);
        let templates = args
            .writing
            .templates
            .clone()
            .or_else(|| remembered_templates(out))
            .filter(|dir| dir.is_dir());
        let (watched, (sender, changes)) = (templates.as_deref().map(paths::real), mpsc::channel());
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let is_input = |path: &PathBuf| {
                *path == config || watched.as_ref().is_some_and(|dir| path.starts_with(dir))
            };
            if event.is_ok_and(|event| {
                event.need_rescan() || (!event.kind.is_access() && event.paths.iter().any(is_input))
            }) {
                _ = sender.send(());
            }
        })
        .map_err(failed)?;
        // Editors replace a file when they save it, so its folder is what must be watched.
        watcher.watch(&paths::real(out), RecursiveMode::NonRecursive).map_err(failed)?;
        if let Some(dir) = &templates {
            watcher.watch(&paths::real(dir), RecursiveMode::Recursive).map_err(failed)?;
        }

        if let Err(problems) = regenerate(args, format) {
            diagnostics::show(&problems, format);
        }
        let also = templates.map(|dir| format!(" and {}", dir.display())).unwrap_or_default();
        terminal::tell(&format!("Watching {CONFIG}{also}. Ctrl-C stops."));
        changes
            .recv()
            .map_err(|_| Problem::new("cannot watch for changes: the watcher has stopped"))?;
        while changes.recv_timeout(QUIET).is_ok() {}
    }
}

/// Whatever keeps this from being known, the run itself reports.
fn remembered_templates(out: &Path) -> Option<PathBuf> {
    let input = Folder::open(out, Access::Read, || {}).ok()?.config().ok()??;
    let config = Source { name: CONFIG, text: &input.text }.read().config?;
    Some(paths::in_crate(out, &config.package.templates?))
}
