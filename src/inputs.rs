//! Reads the files that `orc.toml` names: an OpenAPI document, and a folder of templates.

use std::fs::File;
use std::io::Read;
use std::ops::Deref;
use std::path::Path;

use crate::paths;
use crate::problem::{Problem, Problems};
use crate::stages::api::openapi::{self, MAX_BYTES};
use crate::stages::catalog::Catalog;
use crate::stages::config::{Config, OpenApi};
use crate::stages::render::engine::Templates;
use crate::text;

/// An OpenAPI document, unparsed.
pub struct Document {
    /// What messages call it.
    pub name: String,
    pub text: String,
}

/// A catalog, wherever it came from.
pub struct Known(Option<Catalog>);

impl Document {
    /// Reads no more of the file than the limit allows.
    pub fn read(path: &Path) -> Result<Self, Problem> {
        let name = path.display().to_string();
        let failed = |why: String| Problem::new(format!("cannot read `{name}`: {why}"));
        if name.starts_with("http://") || name.starts_with("https://") {
            return Err(
                failed("it is a URL".to_owned()).help("download the document, and give the file")
            );
        }
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| failed(error.to_string()))?;
        if bytes.len() > MAX_BYTES {
            return Err(openapi::too_large(&name));
        }
        let (text, _) =
            text::decode(bytes).ok_or_else(|| failed("it is not UTF-8 text".to_owned()))?;
        Ok(Self { name, text })
    }

    fn catalog(&self, settings: &OpenApi, config: &str) -> Result<Known, Problem> {
        let catalog = Catalog::inferred(openapi::read(&self.name, &self.text)?, settings)?;
        if catalog.entries().next().is_none() && !states_operations(config) {
            let help = "a resource needs a GET and a POST on its collection, and a GET and a DELETE on its items; for any other, state `operations` in orc.toml";
            return Err(Problem::new(format!(
                "{} describes no resource that can be managed",
                self.name
            ))
            .help(help));
        }
        Ok(Known(Some(catalog)))
    }
}

impl Known {
    /// The catalog of the crate in `out`, whose `orc.toml` has the text `config`. A `given` document
    /// stands in for the crate's own.
    pub fn of(
        out: &Path,
        config: &str,
        settings: Option<&OpenApi>,
        given: Option<&Document>,
    ) -> Result<Self, Problem> {
        match (given, settings) {
            (Some(document), _) => {
                document.catalog(settings.unwrap_or(&OpenApi::default()), config)
            }
            (None, Some(settings)) => {
                let lost = |problem: Problem| {
                    problem
                        .help("restore it, or give it again with `scaffold --openapi FILE`")
                        .at(["openapi", "document"])
                };
                Document::read(&paths::in_crate(out, &settings.document))
                    .map_err(lost)?
                    .catalog(settings, config)
            }
            (None, None) => Ok(Self(None)),
        }
    }
}

impl Deref for Known {
    type Target = Catalog;

    fn deref(&self) -> &Catalog {
        self.0.as_ref().unwrap_or_else(|| Catalog::builtin())
    }
}

/// Whether a kind of this `orc.toml` may need no description. Its other mistakes do not matter yet.
fn states_operations(config: &str) -> bool {
    let config: toml::Table = config.parse().unwrap_or_default();
    let kinds = config.get("kinds").and_then(toml::Value::as_table);
    kinds.is_some_and(|kinds| kinds.values().any(|kind| kind.get("operations").is_some()))
}

/// The templates of the crate in `out`.
pub fn templates(out: &Path, config: &Config) -> Result<Templates, Problems> {
    let Some(dir) = &config.package.templates else {
        return Ok(Templates::builtin());
    };
    let placed = |problem: Problem| problem.at(["crate", "templates"]);
    Templates::with_overrides(&paths::in_crate(out, dir))
        .map_err(|problems| Problems(problems.0.into_iter().map(placed).collect()))
}
