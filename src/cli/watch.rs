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
    let out = &paths::existing_crate(args.writing.out.as_deref())?;
    let failed = |error: notify::Error| Problem::new(format!("cannot watch for changes: {error}"));
    // The watch is set up before each run, so that it misses nothing and follows `orc.toml`.
    loop {
        let config = paths::real(out).join(CONFIG);
        let given = Some(args.writing.templates.clone()).filter(|dirs| !dirs.is_empty());
        let mut templates = given.or_else(|| remembered_templates(out)).unwrap_or_default();
        templates.retain(|dir| dir.is_dir());
        let watched: Vec<_> = templates.iter().map(|dir| paths::real(dir)).collect();
        let (sender, changes) = mpsc::channel();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let is_input =
                |path: &PathBuf| *path == config || watched.iter().any(|dir| path.starts_with(dir));
            if event.is_ok_and(|event| {
                event.need_rescan() || (!event.kind.is_access() && event.paths.iter().any(is_input))
            }) {
                _ = sender.send(());
            }
        })
        .map_err(failed)?;
        // Editors replace a file when they save it, so its folder is what must be watched.
        watcher.watch(&paths::real(out), RecursiveMode::NonRecursive).map_err(failed)?;
        for dir in &templates {
            watcher.watch(&paths::real(dir), RecursiveMode::Recursive).map_err(failed)?;
        }

        if let Err(problems) = regenerate(args, format) {
            diagnostics::show(&problems, format);
        }
        let also: String = templates.iter().map(|dir| format!(" and {}", dir.display())).collect();
        terminal::tell(&format!("Watching {CONFIG}{also}. Ctrl-C stops."));
        changes
            .recv()
            .map_err(|_| Problem::new("cannot watch for changes: the watcher has stopped"))?;
        while changes.recv_timeout(QUIET).is_ok() {}
    }
}

/// Whatever keeps this from being known, the run itself reports.
pub fn remembered_templates(out: &Path) -> Option<Vec<PathBuf>> {
    let input = Folder::open(out, Access::Read, || {}).ok()?.config().ok()??;
    let config = Source { name: CONFIG, text: &input.text }.read().config?;
    Some(config.package.templates.0.iter().map(|dir| paths::in_crate(out, dir)).collect())
}
