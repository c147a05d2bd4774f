//! The set of templates: the built-in ones, and folders of a user's laid over them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use include_dir::{Dir, include_dir};

use super::layout;
use super::overrides::{self, Override};
use super::path::OutputPath;
use crate::problem::{Problem, Problems};
use crate::text;

static BUILTIN: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// What a name starts with to mean the built-in template, whatever overrides it.
const OF_BUILTIN: &str = "builtin/";

/// Templates by name. A name is the output's path plus `.tera`.
#[derive(Debug, Clone, Default)]
pub struct Templates {
    top: BTreeMap<String, Source>,
    /// The overridden templates that others extend or include, by the names that Tera has for them.
    below: BTreeMap<String, Source>,
    /// The files in the folders that look like a mistake.
    ignored: Vec<String>,
}

#[derive(Debug, Clone)]
struct Source {
    text: Cow<'static, str>,
    /// What messages call it: the user's file, or its name if it is built in.
    origin: String,
    is_users: bool,
    is_executable: bool,
    /// Where it names itself to mean the template that it overrides, and Tera's name for that one.
    /// The two are equally long, so that Tera's errors point at the right place.
    aliases: Vec<(Range<usize>, String)>,
}

impl Templates {
    /// The templates that ship with the generator.
    #[must_use]
    pub fn builtin() -> Self {
        let files = embedded(&BUILTIN).into_iter().filter(|(name, _)| overrides::is_template(name));
        Self {
            top: files.map(|(name, text)| (name.clone(), Source::builtin(&name, text))).collect(),
            ..Self::default()
        }
    }

    /// The built-in templates, overridden and added to by the files in `dir`.
    ///
    /// # Errors
    ///
    /// A file cannot be read, or is named like a built-in template without its `.tera`.
    pub fn with_overrides(dir: &Path) -> Result<Self, Problems> {
        Self::layered([dir])
    }

    /// Like [`Templates::with_overrides`], with each folder laid over those before it.
    pub(crate) fn layered<'a>(dirs: impl IntoIterator<Item = &'a Path>) -> Result<Self, Problems> {
        let builtin = Self::builtin();
        let (mut templates, mut problems) = (builtin.clone(), Vec::new());
        for dir in dirs {
            let mut earlier: BTreeMap<_, _> =
                templates.top.keys().map(|name| (identity(name), name.clone())).collect();
            let found = overrides::read(dir, &builtin, |name| earlier.get(&identity(name)));
            templates.ignored.extend(found.ignored);
            problems.extend(found.problems);
            for it in found.overrides {
                let overridden = earlier.remove(&identity(&it.name));
                problems.extend(templates.lay_over(it, overridden, &builtin).err());
            }
        }
        problems.extend(templates.included_heirs());
        if problems.is_empty() { Ok(templates) } else { Err(Problems(problems)) }
    }

    /// Every template's name and text, sorted by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.top.iter().map(|(name, source)| (name.as_str(), &*source.text))
    }

    /// The files in the user's folders that are no templates, and may have been meant as such.
    pub(crate) fn ignored(&self) -> &[String] {
        &self.ignored
    }

    /// The names and texts that Tera gets.
    pub(super) fn for_tera(&self) -> impl Iterator<Item = (&str, String)> {
        self.top.iter().chain(&self.below).map(|(name, source)| {
            let mut text = source.text.to_string();
            source.aliases.iter().for_each(|(at, alias)| text.replace_range(at.clone(), alias));
            (name.as_str(), layout::hide_tag_lines(&text))
        })
    }

    /// What to call a template in a message: its file, if it is a user's.
    pub(super) fn origin<'a>(&'a self, name: &'a str) -> &'a str {
        self.get(name).map_or(name, |source| &source.origin)
    }

    /// Whether a template is a user's, and not built in.
    pub(super) fn is_users(&self, name: &str) -> bool {
        self.get(name).is_some_and(|source| source.is_users)
    }

    pub(super) fn is_overridden(&self, name: &str) -> bool {
        self.below.contains_key(name)
    }

    pub(super) fn is_executable(&self, name: &str) -> bool {
        self.get(name).is_some_and(|source| source.is_executable)
    }

    pub(crate) fn text(&self, name: &str) -> Option<&str> {
        self.get(name).map(|source| &*source.text)
    }

    /// Tera would include nothing of a template that extends another.
    fn included_heirs(&self) -> Vec<Problem> {
        let is_heir = |it: &Source| it.is_users && layout::extends(&it.text);
        if !self.top.values().chain(self.below.values()).any(is_heir) {
            return Vec::new();
        }
        let mut problems = Vec::new();
        for (name, text) in self.for_tera() {
            let named = layout::named_templates(&text).into_iter().map(|at| &text[at]);
            let included = named.skip(layout::extends(&text).into());
            problems.extend(included.filter(|it| self.get(it).is_some_and(is_heir)).map(|heir| {
                let (heir, name) = (self.origin(heir), self.origin(name));
                Problem::new(format!(
                    "`{name}` includes `{heir}`, which therefore cannot use `extends`"
                ))
                .help("use `include` in both, or `extends` in both")
            }));
        }
        problems
    }

    fn get(&self, name: &str) -> Option<&Source> {
        self.top.get(name).or_else(|| self.below.get(name))
    }

    fn lay_over(
        &mut self,
        Override { name, file, text, is_executable }: Override,
        overridden: Option<String>,
        builtin: &Self,
    ) -> Result<(), Problem> {
        let overridden = overridden.and_then(|name| self.top.remove(&name));
        let mut aliases = Vec::new();
        for at in layout::named_templates(&text) {
            let named = &text[at.clone()];
            if let Some(source) = named.strip_prefix(OF_BUILTIN).and_then(|it| builtin.get(it)) {
                self.below.insert(named.to_owned(), source.clone());
            } else if identity(named) == identity(&name) {
                let source = overridden.clone().ok_or_else(|| {
                    Problem::new(format!("`{file}` builds on `{named}`, but overrides no template"))
                        .help("give it the path of a built-in template, or of one in an earlier folder")
                })?;
                let alias = format!("{:~<1$}", self.below.len(), at.len());
                self.below.insert(alias.clone(), source);
                aliases.push((at, alias));
            }
        }
        self.top.insert(
            name,
            Source { text: text.into(), origin: file, is_users: true, is_executable, aliases },
        );
        Ok(())
    }

    #[cfg(test)]
    pub(super) fn only(sources: &[(&str, &'static str)]) -> Self {
        let source = |(name, text): &(&str, &'static str)| {
            ((*name).to_owned(), Source::builtin(name, (*text).into()))
        };
        Self { top: sources.iter().map(source).collect(), ..Self::default() }
    }
}

impl Source {
    fn builtin(name: &str, text: Cow<'static, str>) -> Self {
        Self {
            text,
            origin: name.to_owned(),
            is_users: false,
            is_executable: false,
            aliases: Vec::new(),
        }
    }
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
