//! `regenerate` and `remove`.

use super::args::{Format, Regenerate, Remove};
use super::run::{Mode, Run};
use super::summary::Summary;
use super::{Status, paths};
use crate::catalog::Catalog;
use crate::config::Config;
use crate::model::{self, Level, Notice};
use crate::naming::folded;
use crate::problem::{Problem, Problems};
use crate::writer::Action;

pub fn regenerate(args: &Regenerate, format: Format) -> Result<Status, Problems> {
    let mode = if args.check { Mode::Check } else { args.writing.mode() };
    let mut run =
        Run::start(paths::existing_crate(args.writing.out.as_deref())?, &args.writing, mode)?;
    let catalog = run.catalog()?;
    let generated = run.generate(&catalog)?;
    run.finish(&generated, &args.restore, |plan| {
        // Notices were shown when their kind was added, unless it was added to orc.toml by hand.
        let has_grown = plan.steps().any(|step| step.action == Action::Create);
        let notices = generated.model.notices.iter();
        let warnings: Vec<_> = notices
            .filter(|notice| {
                has_grown && (notice.level == Level::Warning || catalog.provider.plain.is_some())
            })
            .collect();
        Summary::new(&run, &generated, plan, &warnings).show(format)
    })
}

pub fn remove(args: &Remove, format: Format) -> Result<Status, Problems> {
    let mut run = Run::start(
        paths::existing_crate(args.writing.out.as_deref())?,
        &args.writing,
        args.writing.mode(),
    )?;
    let catalog = run.catalog()?;
    let listed = run
        .before
        .as_ref()
        .and_then(|config| listed_as(&catalog, config, &args.kind, None))
        .map(str::to_owned);
    if let Some(kind) = &listed {
        run.editor.remove_kind(kind);
    }
    let generated = run.generate(&catalog)?;
    let mut names = generated.model.kinds.iter().map(model::Kind::name);
    let remains = names.find(|name| folded(name) == folded(listed.as_ref().unwrap_or(&args.kind)));
    let Some(kind) = listed else {
        let known = run.before.iter().flat_map(|config| config.kinds.keys());
        return Err(match remains {
            Some(kind) => Problem::new(format!("{kind} is generated only because another kind refers to it"))
                .help(format!("take that dependency out of orc.toml, or say in [external.{kind}] who else serves it")),
            None => Problem::new(format!("orc.toml has no kind `{}`", args.kind)).suggest(&args.kind, known),
        }
        .into());
    };
    let notice = remains.map(|_| Notice {
        level: Level::Warning,
        kind: Some(kind),
        text: "it is still generated, because another kind refers to it".to_owned(),
    });
    run.finish(&generated, &[], |plan| {
        Summary::new(&run, &generated, plan, notice.as_ref().as_slice()).show(format)
    })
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
