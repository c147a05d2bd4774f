//! Reads the files that `orc.toml` names: an OpenAPI document, and folders of templates.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::paths;
use crate::problem::{Problem, Problems};
use crate::stages::api::openapi::{self, MAX_BYTES, Refusal};
use crate::stages::catalog::{Catalog, Service};
use crate::stages::config::{Config, Edition, OpenApi, Outline, ServiceSettings};
use crate::stages::render::engine::Templates;
use crate::text;

/// An OpenAPI document.
pub struct Document {
    /// What messages call it.
    pub name: String,
    pub content: Arc<openapi::Document>,
    /// Its key under `[services]`, unless it describes the whole of a crate's API.
    pub service: Option<String>,
    /// Whether the command has a use for it even if it gives no kind by itself.
    pub may_lack_kinds: bool,
}

/// A catalog, wherever it came from.
pub struct Known(Option<Catalog>);

/// The folder of a document's first file.
struct Beside {
    real: PathBuf,
    /// The path that messages have for it.
    shown: PathBuf,
    /// The path that they have for the first file, and that file's real name.
    first: (String, String),
}

/// The text of a file that the user names. Nothing if it has more than `limit` bytes.
pub fn read_text(path: &Path, limit: usize) -> Result<Option<String>, Problem> {
    let name = path.display().to_string();
    let failed = |why: &str| Problem::new(format!("cannot read `{name}`: {why}"));
    if name.starts_with("http://") || name.starts_with("https://") {
        return Err(failed("it is a URL").help("download the document, and give the file"));
    }
    text_of(path, limit).map_err(|error| failed(&error.to_string()))
}

fn text_of(path: &Path, limit: usize) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        return Ok(None);
    }
    let no_text = || io::Error::new(ErrorKind::InvalidData, "it is not UTF-8 text");
    Ok(Some(text::decode(bytes).ok_or_else(no_text)?.0))
}

impl Beside {
    /// A first file that is a link has its folder where the link leads.
    fn of(given: &Path) -> Self {
        let real = paths::real(given);
        let folder = |file: &Path| file.parent().map(Path::to_owned).unwrap_or_default();
        let name = real.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self {
            shown: folder(if given.is_symlink() { &real } else { given }),
            real: folder(&real),
            first: (given.display().to_string(), name),
        }
    }
}

impl openapi::Folder for Beside {
    fn name(&self, path: &str) -> String {
        let (given, first) = &self.first;
        if path == first { given.clone() } else { self.shown.join(path).display().to_string() }
    }

    fn read(&self, path: &str, limit: usize) -> Result<Option<String>, Refusal> {
        let unreadable = |error: io::Error| Refusal::Unreadable(error.to_string());
        let real = self.real.join(path).canonicalize().map_err(unreadable)?;
        if !real.starts_with(&self.real) {
            return Err(Refusal::Outside);
        }
        // Opening a pipe would wait for ever.
        if !real.is_file() {
            return Err(Refusal::Unreadable("it is not a plain file".to_owned()));
        }
        text_of(&real, limit).map_err(unreadable)
    }
}

impl Document {
    /// Reads the file and those that it refers to, but no more than the limit allows.
    pub fn read(path: &Path) -> Result<Self, Problem> {
        Self::load(path, read_text(path, MAX_BYTES)?)
    }

    /// The one at `path` in the crate, which the setting at `keys` names.
    fn kept(out: &Path, path: &str, keys: &[&str]) -> Result<Self, Problem> {
        let path = paths::in_crate(out, path);
        let text = read_text(&path, MAX_BYTES).map_err(|problem| {
            problem.help("restore it, or give it again with `scaffold --openapi FILE`").at(keys)
        })?;
        Self::load(&path, text)
    }

    fn load(path: &Path, text: Option<String>) -> Result<Self, Problem> {
        let (name, folder) = (path.display().to_string(), Beside::of(path));
        let text = text.ok_or_else(|| openapi::too_large(&name))?;
        let content = Arc::new(openapi::Document::load(&folder.first.1, text, &folder)?);
        Ok(Self { name, content, service: None, may_lack_kinds: false })
    }

    fn survey(&self, edition: Edition) -> Result<openapi::Survey, Problem> {
        openapi::Survey::new(Arc::clone(&self.content), edition)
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
        if kinds > 0 || self.may_lack_kinds || outline.has_undescribed_kinds() {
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
            (None, Some(settings), _) => {
                Document::kept(out, &settings.document, &["openapi", "document"])?
                    .catalog(settings, outline)
            }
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
            if let Some(service) = builtin.service(name).filter(|it| !it.came_later()) {
                let message = format!("the service `{}` is built in", service.name);
                let help = format!("choose another name, and set `types = {:?}`", service.types);
                return Err(at(Problem::new(message).help(help)));
            }
            let service = Service::further(name, settings).map_err(at)?;
            let given = given.filter(|document| document.service.as_ref() == Some(name));
            further.push(match (given, &settings.document) {
                (Some(document), _) => document.describe(service, settings, outline)?,
                (None, Some(path)) => Document::kept(out, path, &["services", name, "document"])?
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
    let dirs = config.package.templates.0.iter().map(|dir| paths::in_crate(out, dir));
    let dirs: Vec<_> = dirs.collect();
    let placed = |problem: Problem| problem.at(["crate", "templates"]);
    Templates::layered(dirs.iter().map(PathBuf::as_path))
        .map_err(|problems| Problems(problems.0.into_iter().map(placed).collect()))
}
