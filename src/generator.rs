//! The library's entry point.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::inputs::{self, Known};
use crate::output::Files;
use crate::problem::{Place, Problem, Problems};
use crate::stages::config::{Config, Outline, Reading, Source};
use crate::stages::model::{Level, Notice};
use crate::stages::{self, Generated};
use crate::text;
use crate::writer::CONFIG;

/// Renders the crate that an `orc.toml` describes. It takes every setting that the command does.
#[derive(Debug, Clone)]
pub struct Generator {
    orc_toml: String,
    dir: PathBuf,
}

/// A crate in memory.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Rendered {
    /// Every file but `orc.toml`, `orc.lock` and those under `.orc/`.
    pub files: Files,
    /// The paths of those that are programs, because their templates are executable.
    pub executable: BTreeSet<String>,
    /// Decisions that were made for the user, and warnings.
    pub notices: Vec<Notice>,
}

impl Generator {
    /// A generator for the text of an `orc.toml`.
    #[must_use]
    pub fn new(orc_toml: &str) -> Self {
        Self { orc_toml: text::normalize(orc_toml).to_string(), dir: ".".into() }
    }

    /// Sets the crate's folder, from which the paths of an OpenAPI document and of a folder of
    /// templates start. The default is the current folder.
    #[must_use]
    pub fn dir(mut self, dir: impl Into<PathBuf>) -> Self {
        self.dir = dir.into();
        self
    }

    /// Renders the crate. It reads the files that `orc.toml` names, and writes nothing.
    ///
    /// # Errors
    ///
    /// The mistakes in the input, each with its line where it has one.
    pub fn render(&self) -> Result<Rendered, Problems> {
        let source = Source { name: CONFIG, text: &self.orc_toml };
        let Reading { config, mut problems } = source.read();
        match config.map(|config| self.generate(&config)) {
            Some(Ok(Generated { model, files, executable, warnings })) if problems.is_empty() => {
                let warning = |text| Notice { level: Level::Warning, kind: None, text };
                let notices = model.notices.into_iter().chain(warnings.into_iter().map(warning));
                return Ok(Rendered { files, executable, notices: notices.collect() });
            }
            Some(Err(found)) => problems.extend(found.0.into_iter().map(|it| placed(it, source))),
            Some(Ok(_)) | None => {}
        }
        Err(Problems(problems))
    }

    fn generate(&self, config: &Config) -> Result<Generated, Problems> {
        let catalog = Known::of(&self.dir, &Outline::of(&self.orc_toml), None)?;
        stages::generate(&catalog, config, &inputs::templates(&self.dir, config)?)
    }
}

/// Moves a problem with a setting to that setting's line.
fn placed(problem: Problem, source: Source<'_>) -> Problem {
    let Place::Setting(keys) = &problem.place else {
        return problem;
    };
    Problem { place: source.locate(keys).unwrap_or(problem.place), ..problem }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn the_document_and_the_templates_are_found_from_the_crate() {
        let dir = tempfile::tempdir().unwrap();
        fs::write(dir.path().join("api.yaml"), include_str!("catalog/shop.yaml")).unwrap();
        fs::create_dir(dir.path().join("ours")).unwrap();
        fs::write(dir.path().join("ours/API.txt.tera"), "{{ crate.api }} {{ kinds[0].name }}\n")
            .unwrap();
        let orc_toml = "version = 1\n\
                        crate = { name = 'shop', group = 'shop.example.com', templates = 'ours' }\n\
                        openapi.document = 'api.yaml'\n\
                        kinds.Shelf.resource = '/shelves'";
        let rendered = Generator::new(orc_toml).dir(dir.path()).render().unwrap();
        assert_eq!(rendered.files["API.txt"].text, "Shop Shelf\n");
    }

    #[test]
    fn mistakes_of_reading_and_of_the_model_come_together_with_their_lines() {
        let orc_toml = "version = 1\n[crate]\nname = 'demo'\nhelmm = true\n[kinds.Netwrok]\n";
        let said = Generator::new(orc_toml).render().unwrap_err().to_string();
        let starts: Vec<_> = said.lines().filter_map(|line| line.split(" (").next()).collect();
        assert_eq!(
            starts,
            ["orc.toml:4: unknown setting `helmm`", "orc.toml:5: unknown kind `Netwrok`"]
        );
    }
}
