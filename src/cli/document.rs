//! `scaffold --openapi`: makes a document the crate's, or that of one of its services.

use std::path::Path;

use toml_edit::Array;

use super::args::Scaffold;
use super::run::Run;
use crate::inputs::Document;
use crate::naming;
use crate::paths;
use crate::problem::Problem;
use crate::stages::catalog::{Catalog, Habits};
use crate::stages::config::{Config, Edition};
use crate::writer::{DOCUMENT, LOCK, Record};

/// What follows the name of a built-in service, in that of a document which adds to it.
const EXTENSION: &str = "-extension";

/// A clone needs every recorded file, even one that is called `clouds.yaml`.
const IGNORE_NOTHING: &str = "!*\n";

/// Reads the document, if one is given. `--client` then names its service as `orc.toml` will.
pub fn read(args: &mut Scaffold) -> Result<Option<Document>, Problem> {
    let Some(path) = &args.openapi else { return Ok(None) };
    args.client = args.client.as_deref().map(str::trim).map(|client| {
        let builtin = Catalog::builtin().service(client).filter(|it| !it.came_later());
        match (builtin, Habits::find(client)) {
            (Some(service), _) => format!("{}{EXTENSION}", service.name),
            (None, Some((name, _))) => name.to_owned(),
            (None, None) => client.to_owned(),
        }
    });
    let may_lack_kinds = args.resource.is_some();
    Ok(Some(Document { service: args.client.clone(), may_lack_kinds, ..Document::read(path)? }))
}

/// Names `document` in `orc.toml`. One from outside the crate is copied into it.
pub fn record<'a>(run: &mut Run<'a>, document: &'a Document) -> Result<(), Problem> {
    let is_for_openstack = run.before.as_ref().map(|config| config.openapi.is_none());
    let (table, conflict, help) = match &document.service {
        Some(service) => (
            vec!["services", service],
            (is_for_openstack == Some(false)).then_some("a document's API"),
            "leave out `--client`",
        ),
        None => (
            vec!["openapi"],
            (is_for_openstack == Some(true)).then_some("OpenStack or a client crate"),
            "name the document's service in Keystone's catalog with `--client`",
        ),
    };
    if let Some(api) = conflict.filter(|_| run.out.join(LOCK).exists()) {
        let message =
            format!("the crate in `{}` is for {api}, and a crate calls one API", run.out.display());
        let help = format!("{help}, or choose another folder with `--out`");
        return Err(Problem::new(message).help(help).at(["--openapi"]));
    }
    let given = Path::new(&document.name);
    let path = copy(run.out, document).0.unwrap_or_else(|| paths::from_crate(run.out, given));
    run.editor.set(&table, "document", path);
    let had_one = |config: &Config| match &document.service {
        Some(service) => config.services.get(service).is_some_and(|it| it.document.is_some()),
        None => config.openapi.is_some(),
    };
    if !run.before.as_ref().is_some_and(had_one) {
        run.editor.set(&table, "edition", Edition::LATEST as i64);
    }
    let extended = document.service.as_deref().and_then(|name| name.strip_suffix(EXTENSION));
    if let Some(service) = extended.and_then(|name| Catalog::builtin().service(name)) {
        run.editor.set(&table, "types", Array::from_iter(&service.types));
        run.editor.set(&table, "version", &service.version);
    }
    run.flags.insert(&table, format!("--openapi {}", document.name));
    run.document = Some(document);
    Ok(())
}

/// The copy of `document` that the crate in `out` keeps, and its first file unless it needs none.
///
/// One file is `.orc/openapi`. Several keep their paths, in the folder `.orc/openapi.d`.
pub fn copy<'a>(out: &Path, document: &'a Document) -> (Option<String>, Record<'a>) {
    let file = match &document.service {
        Some(service) => format!("{DOCUMENT}-{}", naming::kebab(service)),
        None => DOCUMENT.to_owned(),
    };
    let folder = format!("{file}.d");
    let given = Path::new(&document.name);
    let mut record = Record { places: vec![file.clone(), folder.clone()], ..Record::default() };
    if paths::is_inside(out, given) {
        record.places.retain(|place| !paths::is_inside(&out.join(place), given));
        return (None, record);
    }
    let is_one = document.content.is_self_contained();
    let files = document
        .content
        .files()
        .map(|(path, text)| (if is_one { file.clone() } else { format!("{folder}/{path}") }, text));
    let files: Vec<_> = files.collect();
    let first = files.first().map(|(path, _)| path.clone());
    record.files.extend((!is_one).then(|| (format!("{folder}/.gitignore"), IGNORE_NOTHING)));
    record.files.extend(files);
    (first, record)
}
