//! What `scaffold`, `regenerate` and `remove` share: change `orc.toml`, render, plan, write.

use std::path::Path;

use toml_edit::Value;

use super::args::Writing;
use super::diagnostics::FromFlags;
use super::{document, terminal, workspace};
use crate::inputs::{self, Document, Known};
use crate::paths;
use crate::problem::{Problem, Problems};
use crate::stages::catalog::Catalog;
use crate::stages::config::{Config, Editor, Outline, SCHEMA, SCHEMA_FILE, Source};
use crate::stages::model::Fallbacks;
use crate::stages::render::engine::Templates;
use crate::stages::{Generated, generate_with};
use crate::text::normalize;
use crate::writer::{Access, CONFIG, Folder, Options, Plan, Traits};

/// What is done with the plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Write,
    DryRun,
    Check,
    /// A check that allows no hand edit.
    StrictCheck,
}

/// One command's work on one crate.
pub struct Run<'a> {
    pub out: &'a Path,
    pub mode: Mode,
    force: bool,
    folder: Folder,
    /// The name and the text of `orc.toml` as it is on disk.
    file: Option<(String, String)>,
    /// The settings in it.
    pub before: Option<Config>,
    /// `orc.toml` as the command wants it.
    pub editor: Editor,
    pub flags: FromFlags,
    /// What is wrong so far. The run goes on, to find the rest.
    pub problems: Vec<Problem>,
    /// The document that `--openapi` gives.
    pub document: Option<&'a Document>,
}

impl Mode {
    pub fn is_check(self) -> bool {
        matches!(self, Self::Check | Self::StrictCheck)
    }
}

impl Writing {
    pub fn mode(&self) -> Mode {
        if self.dry_run { Mode::DryRun } else { Mode::Write }
    }
}

impl<'a> Run<'a> {
    /// Waits for other runs in `out`, and reads its `orc.toml` if it has one.
    pub fn start(out: &'a Path, writing: &Writing, mode: Mode) -> Result<Self, Problems> {
        let folder = open(out, if mode == Mode::Write { Access::Write } else { Access::Read })?;
        let file =
            folder.config()?.map(|input| (folder.path(CONFIG).display().to_string(), input.text));
        let mut run = Self {
            out,
            mode,
            force: writing.force,
            folder,
            file,
            before: None,
            editor: Editor::blank(),
            flags: FromFlags::default(),
            problems: Vec::new(),
            document: None,
        };
        if let Some(source) = run.source() {
            let reading = source.read();
            let Some(editor) = Editor::of(source.text).filter(|_| reading.config.is_some()) else {
                return Err(Problems(reading.problems));
            };
            (run.before, run.editor, run.problems) = (reading.config, editor, reading.problems);
        }
        let dirs: Vec<_> = writing.templates.iter().map(|it| paths::from_crate(out, it)).collect();
        if !dirs.is_empty() {
            if run.before.as_ref().is_none_or(|it| it.package.templates.0 != dirs) {
                let value =
                    if let [dir] = &dirs[..] { dir.into() } else { Value::from_iter(&dirs) };
                run.editor.set(&["crate"], "templates", value);
            }
            let flags =
                writing.templates.iter().map(|dir| format!("--templates {}", dir.display()));
            run.flags.insert(&["crate", "templates"], flags.collect::<Vec<_>>().join(" "));
        }
        Ok(run)
    }

    /// Sets a key of `[crate]` because of `flag`.
    pub fn set_for_crate(&mut self, key: &str, value: &str, flag: String) {
        self.editor.set(&["crate"], key, value);
        self.flags.insert(&["crate", key], flag);
    }

    /// What the crate's kinds are chosen from, going by `orc.toml` as it stands now.
    pub fn catalog(&mut self) -> Result<Known, Problems> {
        let known = Known::of(self.out, &Outline::of(&self.editor.to_string()), self.document);
        known.map_err(|problem| {
            let earlier = std::mem::take(&mut self.problems);
            self.locate([earlier, vec![problem]].concat())
        })
    }

    /// Renders the crate, or gives every problem that the run has met.
    pub fn generate(&mut self, catalog: &Catalog) -> Result<Generated, Problems> {
        self.generate_with(catalog, &mut Fallbacks::default())
    }

    /// Like [`Run::generate`]. `fallbacks` says what the crate may do without, and learns what it does.
    pub fn generate_with(
        &mut self,
        catalog: &Catalog,
        fallbacks: &mut Fallbacks,
    ) -> Result<Generated, Problems> {
        workspace::join(self);
        let mut problems = std::mem::take(&mut self.problems);
        let text = self.editor.to_string();
        let reading = Source { name: CONFIG, text: &text }.read();
        // Those of the file on disk are known already, with their true lines.
        if problems.is_empty() {
            problems = reading.problems;
        }
        let generated = reading.config.and_then(|config| {
            let templates = inputs::templates(self.out, &config).unwrap_or_else(|found| {
                problems.extend(found.0);
                Templates::builtin()
            });
            let generated = generate_with(catalog, &config, &templates, fallbacks);
            generated.map_err(|found| problems.extend(found.0)).ok()
        });
        generated.filter(|_| problems.is_empty()).ok_or_else(|| self.locate(problems))
    }

    /// `problems`, each at the flag or the line that it is about.
    pub fn locate(&self, problems: Vec<Problem>) -> Problems {
        self.flags.locate(problems, self.source())
    }

    /// Creates the folder of a new crate, now that the input is known to be good. False if another
    /// run has made a crate there meanwhile, so that this one must start again.
    pub fn claim(&mut self) -> Result<bool, Problem> {
        if self.mode != Mode::Write || self.folder.is_held() {
            return Ok(true);
        }
        self.folder = open(self.out, Access::Create)?;
        Ok(self.folder.config()?.is_none())
    }

    /// Plans, writes if the mode says so, and hands the plan to `report`.
    pub fn finish<T>(
        &self,
        generated: &Generated,
        restore: &[String],
        report: impl FnOnce(&Plan) -> Result<T, Problem>,
    ) -> Result<T, Problems> {
        let text = self.editor.to_string();
        // Printing adds a line end that the file may lack, which is no reason to write it.
        let is_unchanged =
            self.source().is_some_and(|source| source.text.trim_end() == text.trim_end());
        let record = self.document.map(|document| document::copy(self.out, document).1);
        let options = Options {
            config: (!is_unchanged).then_some(&text),
            document: None,
            force: self.force,
            restore,
        };
        let traits = Traits {
            executable: generated.executable.clone(),
            have_header: generated.model.trimmings.header.is_some(),
        };
        let plan = self.folder.plan_with(
            &record.unwrap_or_default(),
            &generated.files,
            &traits,
            options,
        )?;
        if self.mode == Mode::Write {
            self.folder.apply(&plan)?;
            if text.contains(SCHEMA_FILE) {
                self.folder.provide(SCHEMA_FILE, &normalize(SCHEMA))?;
            }
        }
        Ok(report(&plan)?)
    }

    fn source(&self) -> Option<Source<'_>> {
        self.file.as_ref().map(|(name, text)| Source { name, text })
    }
}

/// The `orc.toml` in `dir`, if there is one.
pub fn config_text(dir: &Path) -> Result<Option<String>, Problem> {
    if !paths::is_crate(dir) {
        return Ok(None);
    }
    Ok(Folder::open(dir, Access::Read, || {})?.config()?.map(|input| input.text))
}

fn open(out: &Path, access: Access) -> Result<Folder, Problem> {
    Folder::open(out, access, || {
        terminal::tell(&format!("waiting for another run in `{}`", out.display()))
    })
}
