//! `regenerate` and `remove`.

use std::path::Path;

use super::Status;
use super::args::{Format, Regenerate, Remove};
use super::notices::notices;
use super::run::{Mode, Run};
use super::summary::Summary;
use crate::naming::folded;
use crate::paths;
use crate::problem::{Problem, Problems};
use crate::stages::catalog::Catalog;
use crate::stages::config::Config;
use crate::stages::model::{self, Level, Notice};

pub fn regenerate(args: &Regenerate, format: Format) -> Result<Status, Problems> {
    let mode = match (args.check, args.strict) {
        (true, true) => Mode::StrictCheck,
        (true, false) => Mode::Check,
        (false, _) => args.writing.mode(),
    };
    let out = paths::existing_crate(args.writing.out.as_deref())?;
    let mut run = Run::start(&out, &args.writing, mode)?;
    let catalog = run.catalog()?;
    let generated = run.generate(&catalog)?;
    // From a subfolder, a path may be meant from there or from the top of the crate.
    let in_crate = |given: &String| {
        let path = paths::from_crate(&out, given.as_ref());
        let is_meant = args.writing.out.is_none()
            && generated.files.keys().any(|file| Path::new(file).starts_with(&path));
        if is_meant { path } else { given.clone() }
    };
    let restore: Vec<_> = args.restore.iter().map(in_crate).collect();
    run.finish(&generated, &restore, |plan| {
        let notices = notices(&run, &generated, plan, &[]);
        Summary::new(&run, &generated, plan, &notices).show(format)
    })
}

pub fn remove(args: &Remove, format: Format) -> Result<Status, Problems> {
    let out = paths::existing_crate(args.writing.out.as_deref())?;
    let mut run = Run::start(&out, &args.writing, args.writing.mode())?;
    let catalog = run.catalog()?;
    let listed = run
        .before
        .as_ref()
        .and_then(|config| listed_as(&catalog, config, &args.kind, None))
        .map(str::to_owned);
    if let Some(kind) = &listed {
        check_referrers(&run, kind)?;
        run.editor.remove_kind(kind);
    }
    let generated = run.generate(&catalog)?;
    let mut names = generated.model.kinds.iter().map(model::Kind::name);
    let remains = names.find(|name| folded(name) == folded(listed.as_ref().unwrap_or(&args.kind)));
    let refers = |other: &&model::Kind| {
        Some(other.name()) != remains && other.targets().any(|it| Some(it.name.as_str()) == remains)
    };
    let referrers: Vec<_> =
        generated.model.kinds.iter().filter(refers).map(model::Kind::name).collect();
    let because = match referrers.as_slice() {
        [] => "because another kind's tests need it".to_owned(),
        [only] => format!("because {only} refers to it"),
        several => format!("because {} refer to it", several.join(", ")),
    };
    let Some(kind) = listed else {
        let known = run.before.iter().flat_map(|config| config.kinds.keys());
        return Err(match remains {
            Some(kind) => Problem::new(format!("{kind} is generated only {because}"))
                .help(format!("take that dependency out of orc.toml, or say in [external.{kind}] who else serves it")),
            None => Problem::new(format!("orc.toml has no kind `{}`", args.kind)).suggest(&args.kind, known),
        }
        .into());
    };
    let stays =
        remains.map(|_| format!("{kind} is still generated, with default settings, {because}"));
    let finished = run.finish(&generated, &[], |plan| {
        let mut notices = notices(&run, &generated, plan, &[]);
        notices.extend(stays.clone().map(|text| Notice {
            level: Level::Warning,
            kind: None,
            text,
        }));
        Summary::new(&run, &generated, plan, &notices).show(format)
    });
    // Without this, a refusal to change the kind would make no sense.
    finished.map_err(|found| Problems(stays.map(Problem::new).into_iter().chain(found.0).collect()))
}

/// A kind of the catalog comes back for those that refer to it. A custom one cannot.
fn check_referrers(run: &Run, kind: &str) -> Result<(), Problem> {
    let kinds = || run.before.iter().flat_map(|config| &config.kinds);
    let is_custom = kinds().any(|(key, settings)| key == kind && settings.is_custom());
    let referrer = kinds().find(|(key, settings)| {
        *key != kind && settings.dependencies().any(|spec| folded(&spec.kind) == folded(kind))
    });
    match referrer.filter(|_| is_custom) {
        Some((referrer, _)) => Err(Problem::new(format!("{referrer} refers to {kind}"))
            .help(format!("remove {referrer} first, or take that dependency out of orc.toml"))),
        None => Ok(()),
    }
}

/// The key under which `config` has the kind that someone means by `spelling`.
pub fn listed_as<'a>(
    catalog: &Catalog,
    config: &'a Config,
    spelling: &str,
    client: Option<&str>,
) -> Option<&'a str> {
    let find = |name: &str| config.kinds.keys().find(|key| folded(key) == folded(name));
    let canonical = model::identify(catalog, spelling, client, None).ok();
    // With a client, `Flavor` may mean another kind than the one of that name.
    let found = match canonical {
        Some(identity) if client.is_some() => find(&identity.kind),
        Some(identity) => find(spelling).or_else(|| find(&identity.kind)),
        None => find(spelling),
    };
    found.map(String::as_str)
}
