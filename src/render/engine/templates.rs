//! The set of templates: the built-in ones, and a user's laid over them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use include_dir::{Dir, include_dir};
use walkdir::WalkDir;

use super::path::OutputPath;
use crate::problem::{Problem, Problems};
use crate::text;

static BUILTIN: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// Templates by name. A name is the output's path plus `.tera`.
#[derive(Debug, Clone)]
pub struct Templates(BTreeMap<String, Source>);

#[derive(Debug, Clone)]
struct Source {
    text: Cow<'static, str>,
    /// The user's file, if it is not built in.
    file: Option<String>,
}

impl Templates {
    /// The templates that ship with the generator.
    #[must_use]
    pub fn builtin() -> Self {
        let files = embedded(&BUILTIN).into_iter().filter(|(name, _)| is_template(name));
        Self(files.map(|(name, text)| (name, Source { text, file: None })).collect())
    }

    /// The built-in templates, overridden and added to by the files in `dir`.
    ///
    /// # Errors
    ///
    /// A file cannot be read, or is named like a built-in template without its `.tera`.
    pub fn with_overrides(dir: &Path) -> Result<Self, Problems> {
        if !dir.is_dir() {
            let problem =
                Problem::new(format!("there is no folder of templates at `{}`", dir.display()));
            return Err(problem.help("`orc-scaffold templates export DIR` makes one").into());
        }
        let mut templates = Self::builtin();
        let builtin: BTreeMap<_, _> =
            templates.iter().map(|(name, _)| (identity(name), name.to_owned())).collect();
        let mut problems = Vec::new();
        // Editors keep their locks beside a file as `.#name`.
        let walk = WalkDir::new(dir).follow_links(true).min_depth(1).sort_by_file_name();
        let is_lock = |path: &Path| {
            path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(".#"))
        };
        for entry in walk.into_iter().filter_entry(|entry| entry.file_name() != ".git") {
            let file = match entry {
                Ok(entry) if entry.file_type().is_file() && !is_lock(entry.path()) => {
                    entry.into_path()
                }
                Err(error) if !error.path().is_some_and(is_lock) => {
                    problems.push(Problem::new(format!("cannot read the templates: {error}")));
                    continue;
                }
                _ => continue,
            };
            let name = text::slashed(file.strip_prefix(dir).unwrap_or(&file));
            let overridden = builtin.get(&identity(&name));
            if let Err(problem) = templates.lay_over(name, &file, overridden) {
                problems.push(problem);
            }
        }
        if problems.is_empty() { Ok(templates) } else { Err(Problems(problems)) }
    }

    /// Every template's name and text, sorted by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, source)| (name.as_str(), &*source.text))
    }

    /// What to call a template in a message: its file, if it is a user's.
    pub(super) fn origin<'a>(&'a self, name: &'a str) -> &'a str {
        self.0.get(name).and_then(|source| source.file.as_deref()).unwrap_or(name)
    }

    /// Whether a template is a user's, and not built in.
    pub(super) fn is_users(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|source| source.file.is_some())
    }

    pub(super) fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|source| &*source.text)
    }

    fn lay_over(
        &mut self,
        name: String,
        file: &Path,
        overridden: Option<&String>,
    ) -> Result<(), Problem> {
        let shown = file.display().to_string();
        if !is_template(&name) {
            // A folder of templates may well have a README and a .gitignore of its own.
            let is_own = matches!(name.as_str(), "README.md" | ".gitignore" | ".gitattributes");
            return match overridden.filter(|_| !is_own) {
                Some(builtin) => Err(Problem::new(format!(
                    "`{shown}` overrides nothing: templates end in `.tera`"
                ))
                .help(format!("name it `{builtin}`"))),
                None => Ok(()),
            };
        }
        let text = fs::read_to_string(file)
            .map_err(|error| Problem::new(format!("cannot read `{shown}`: {error}")))?;
        if let Some(builtin) =
            overridden.filter(|name| self.0.get(*name).is_some_and(|source| source.file.is_none()))
        {
            self.0.remove(builtin);
        }
        let text = Cow::Owned(text::normalize(&text).into_owned());
        self.0.insert(name, Source { text, file: Some(shown) });
        Ok(())
    }

    #[cfg(test)]
    pub(super) fn only(sources: &[(&str, &'static str)]) -> Self {
        let source = |text| Source { text: Cow::Borrowed(text), file: None };
        Self(sources.iter().map(|(name, text)| ((*name).to_owned(), source(text))).collect())
    }
}

fn is_template(name: &str) -> bool {
    Path::new(name).extension().is_some_and(|extension| extension == "tera")
}

/// What two names share if one overrides the other: `a.rs.tera` replaces `a.rs.once.tera` too.
fn identity(name: &str) -> String {
    OutputPath::of(name)
        .map_or_else(|| name.trim_end_matches(".tera").to_owned(), |output| output.pattern)
}

/// Every text file under `dir`, by its path, whatever line ends the checkout gave it.
pub(super) fn embedded(dir: &'static Dir) -> Vec<(String, Cow<'static, str>)> {
    let own = dir.files().filter_map(|file| {
        Some((text::slashed(file.path()), text::normalize(file.contents_utf8()?)))
    });
    own.chain(dir.dirs().flat_map(embedded)).collect()
}
