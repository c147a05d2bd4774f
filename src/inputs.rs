//! Reads the files that `orc.toml` names: an OpenAPI document, and a folder of templates.

use std::fs::File;
use std::io::Read;
use std::ops::Deref;
use std::path::Path;

use crate::paths;
use crate::problem::{Problem, Problems};
use crate::stages::api::openapi::{self, MAX_BYTES};
use crate::stages::catalog::{Catalog, Service};
use crate::stages::config::{Config, Edition, OpenApi, Outline, ServiceSettings};
use crate::stages::render::engine::Templates;
use crate::text;

/// An OpenAPI document, unparsed.
pub struct Document {
    /// What messages call it.
    pub name: String,
    pub text: String,
    /// Its key under `[services]`, unless it describes the whole of a crate's API.
    pub service: Option<String>,
}

/// A catalog, wherever it came from.
pub struct Known(Option<Catalog>);

/// The text of a file that the user names. Nothing if it has more than `limit` bytes.
pub fn read_text(path: &Path, limit: usize) -> Result<Option<String>, Problem> {
    let name = path.display().to_string();
    let failed = |why: &str| Problem::new(format!("cannot read `{name}`: {why}"));
    if name.starts_with("http://") || name.starts_with("https://") {
        return Err(failed("it is a URL").help("download the document, and give the file"));
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| failed(&error.to_string()))?;
    if bytes.len() > limit {
        return Ok(None);
    }
    let (text, _) = text::decode(bytes).ok_or_else(|| failed("it is not UTF-8 text"))?;
    Ok(Some(text))
}

impl Document {
    /// Reads no more of the file than the limit allows.
    pub fn read(path: &Path) -> Result<Self, Problem> {
        let name = path.display().to_string();
        let text = read_text(path, MAX_BYTES)?.ok_or_else(|| openapi::too_large(&name))?;
        Ok(Self { name, text, service: None })
    }

    /// The one at `path` in the crate.
    fn kept(out: &Path, path: &str) -> Result<Self, Problem> {
        Self::read(&paths::in_crate(out, path)).map_err(|problem| {
            problem.help("restore it, or give it again with `scaffold --openapi FILE`")
        })
    }

    fn survey(&self, edition: Edition) -> Result<openapi::Survey, Problem> {
        openapi::Survey::new(
            std::sync::Arc::new(openapi::Document::parse(&self.name, &self.text)?),
            edition,
        )
    }

    fn catalog(&self, settings: &OpenApi, outline: &Outline) -> Result<Known, Problem> {
        let catalog = Catalog::surveyed(self.survey(settings.edition)?, settings)?;
        self.check_use(catalog.entries().count(), outline)?;
        Ok(Known(Some(catalog)))
    }

    fn describe(
        &self,
        service: Service,
        settings: &ServiceSettings,
        outline: &Outline,
    ) -> Result<Service, Problem> {
        let survey = self.survey(Edition::LATEST)?;
        let first =
            survey.outlines.first().map(|it| format!("{}{}", survey.api.base_path, it.path));
        let service = service.described(survey, settings);
        if let Some(path) = first.filter(|_| service.entries.is_empty()) {
            let message = format!(
                "the paths of {}, such as `{path}`, are not in the version {} of {}",
                self.name, service.version, service.name
            );
            return Err(
                Problem::new(message).help("name the document's own service, or set its `version`")
            );
        }
        self.check_use(service.entries.len(), outline)?;
        Ok(service)
    }

    fn check_use(&self, kinds: usize, outline: &Outline) -> Result<(), Problem> {
        if kinds > 0 || outline.has_undescribed_kinds() {
            return Ok(());
        }
        let help = "`list --skipped` says why each path gives none, and which `operations` orc.toml can state for it";
        Err(Problem::new(format!("{} describes no resource that can be managed", self.name))
            .help(help))
    }
}

impl Known {
    /// The catalog of the crate in `out`. A `given` document stands in for the crate's own.
    pub fn of(out: &Path, outline: &Outline, given: Option<&Document>) -> Result<Self, Problem> {
        match (
            given.filter(|document| document.service.is_none()),
            &outline.openapi,
            outline.client_crate(),
        ) {
            (Some(document), settings, _) => {
                let new = OpenApi { edition: Edition::LATEST, ..OpenApi::default() };
                document.catalog(settings.as_ref().unwrap_or(&new), outline)
            }
            (None, Some(settings), _) => Document::kept(out, &settings.document)
                .map_err(|problem| problem.at(["openapi", "document"]))?
                .catalog(settings, outline),
            (None, None, Some(client)) => {
                Ok(Self(Some(Catalog::of_client_crates(client, outline.package.api.as_deref())?)))
            }
            (None, None, None) => Self::openstack(out, outline, given),
        }
    }

    /// The built-in catalog, with the further services that the crate names.
    fn openstack(out: &Path, outline: &Outline, given: Option<&Document>) -> Result<Self, Problem> {
        let builtin = Catalog::builtin();
        let mut further: Vec<Service> = Vec::new();
        for (name, settings) in &outline.services {
            let at = |problem: Problem| problem.at(["services", name]);
            if let Some(service) = builtin.service(name) {
                let message = format!("the service `{}` is built in", service.name);
                let help = format!("choose another name, and set `types = {:?}`", service.types);
                return Err(at(Problem::new(message).help(help)));
            }
            let service = Service::further(name, settings).map_err(at)?;
            let given = given.filter(|document| document.service.as_ref() == Some(name));
            further.push(match (given, &settings.document) {
                (Some(document), _) => document.describe(service, settings, outline)?,
                (None, Some(path)) => Document::kept(out, path)
                    .map_err(|problem| problem.at(["services", name, "document"]))?
                    .describe(service, settings, outline)?,
                (None, None) => service,
            });
        }
        for (kind, origin) in outline.kinds.iter().filter(|(_, origin)| origin.custom) {
            let is_new = |name: &&String| {
                builtin.services().iter().chain(&further).all(|service| !service.is_named(name))
            };
            if let Some(name) = origin.client.as_ref().filter(is_new) {
                let service = Service::further(name, &Default::default());
                further.push(service.map_err(|problem| problem.at(["kinds", kind, "client"]))?);
            }
        }
        Ok(Self((!further.is_empty()).then(|| builtin.with(further))))
    }
}

impl Deref for Known {
    type Target = Catalog;

    fn deref(&self) -> &Catalog {
        self.0.as_ref().unwrap_or_else(|| Catalog::builtin())
    }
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
