//! `scaffold`: puts what the flags say into `orc.toml`, and renders.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::args::{Format, Scaffold};
use super::notices::notices;
use super::preset::Preset;
use super::regenerate::listed_as;
use super::run::Run;
use super::summary::Summary;
use super::{Status, custom, document, go, preset, prompt, settings, skipped};
use crate::example::Example;
use crate::naming;
use crate::paths;
use crate::problem::{Problem, Problems};
use crate::stages::catalog::Catalog;
use crate::stages::config::{DependencySpec, Need};
use crate::stages::model::{self, Fallbacks, Identity};

pub fn scaffold(
    mut args: Scaffold,
    typed: &[OsString],
    format: Format,
) -> Result<Status, Problems> {
    go::name_client(&mut args)?;
    let document = document::read(&mut args)?;
    prompt::ask(&mut args, document.as_ref(), typed)?;
    go::name_resource(&mut args)?;
    let examples = args.example.iter().map(|path| Example::read(path));
    let examples = examples.collect::<Result<Vec<_>, _>>().map_err(|it| it.at(["--example"]))?;
    let out = out(&args);
    loop {
        let mut run = Run::start(&out, &args.writing, args.writing.mode())?;
        let is_about_a_kind = (args.client.is_some() && document.is_none())
            || args.resource.is_some()
            || args.custom
            || !args.example.is_empty()
            || args.client_crate.is_some()
            || dependencies(&args).next().is_some();
        if args.kind.is_none()
            && (is_about_a_kind || (args.preset.is_none() && run.before.is_none()))
        {
            let help =
                "pass `--kind KIND`, or `--preset NAME` alone; `orc-scaffold list` shows the kinds";
            return Err(Problem::new("no kind is given").help(help).into());
        }
        set_up_crate(&mut run, &args);
        if let Some(document) = &document {
            document::record(&mut run, document)?;
        }
        let (whole, own): (Vec<_>, Vec<_>) = args.set.iter().partition(|it| settings::is_whole(it));
        whole.into_iter().for_each(|assignment| settings::apply(&mut run, None, assignment));
        let custom = custom::add_kind(&mut run, &args);
        let catalog = run.catalog()?;
        if let Some(kind) = &custom {
            custom::check_move(&mut run, &catalog, kind, &args);
        }
        let add = |name| preset::add(&mut run, &catalog, name, args.client.as_deref());
        let Preset { kinds: mut asked, mut offered } =
            args.preset.as_deref().map(add).unwrap_or_default();
        let kind =
            custom.or_else(|| Some(add_kind(&mut run, &catalog, args.kind.as_ref()?, &args)));
        if let Some(kind) = &kind {
            add_dependencies(&mut run, kind, &args);
            for (key, period) in args.go.polling() {
                run.editor.set(&["kinds", kind, "polling"], key, period);
            }
        }
        own.into_iter()
            .for_each(|assignment| settings::apply(&mut run, kind.as_deref(), assignment));
        let learnt = match &kind {
            Some(kind) if !examples.is_empty() => {
                custom::learn(&mut run, &catalog, kind, &examples)
            }
            _ => Vec::new(),
        };
        offered.retain(|it| Some(it) != kind.as_ref());
        asked.extend(kind);
        let offers = !offered.is_empty();
        let mut fallbacks = Fallbacks::offering(offered);
        let generated = run.generate_with(&catalog, &mut fallbacks)?;
        preset::record(&mut run, &catalog, &fallbacks);
        if !run.claim()? {
            continue;
        }
        return run.finish(&generated, &[], |plan| {
            let others = skipped::mention(&catalog).filter(|_| offers);
            let notices =
                [Vec::from_iter(others), learnt, notices(&run, &generated, plan, &asked)].concat();
            let left_out = skipped::left_out(&catalog, &fallbacks);
            Summary::new(&run, &generated, plan, &notices).leaving_out(&left_out).show(format)
        });
    }
}

/// Where the crate goes.
pub fn out(args: &Scaffold) -> PathBuf {
    let here = || Some(paths::here()).filter(|here| paths::is_crate(here));
    if let Some(out) = args.writing.out.clone().or_else(here) {
        return out;
    }
    let canonical = |kind: &String| {
        let identity = model::identify(
            Catalog::builtin(),
            kind,
            args.client.as_deref(),
            args.resource.as_deref(),
        );
        identity
            .ok()
            .filter(|_| args.openapi.is_none() && !args.custom && args.client_crate.is_none())
            .map_or_else(|| kind.clone(), |identity| identity.kind)
    };
    let subject =
        args.kind.as_ref().map(canonical).or_else(|| args.preset.clone()).unwrap_or_default();
    naming::kebab(&format!("{subject}-controller")).into()
}

/// Each dependency that the flags give, with its list and the flag's name.
pub fn dependencies(args: &Scaffold) -> impl Iterator<Item = (Need, &'static str, &str)> {
    [
        (Need::Required, "--required-dependency", &args.required_dependency),
        (Need::Optional, "--optional-dependency", &args.optional_dependency),
        (Need::Import, "--import-dependency", &args.import_dependency),
    ]
    .into_iter()
    .flat_map(|(need, flag, values)| {
        let items = values.iter().flat_map(|value| value.split(',')).map(str::trim);
        items.filter(|item| !item.is_empty()).map(move |item| (need, flag, item))
    })
}

fn set_up_crate(run: &mut Run, args: &Scaffold) {
    match &args.name {
        Some(name) => run.set_for_crate("name", name, format!("--name {name}")),
        None if run.before.is_none() => {
            let flag = format!(
                "--out {} (`--name` sets the crate's name apart from its folder's)",
                run.out.display()
            );
            run.set_for_crate("name", &name_after(run.out), flag);
        }
        None => {}
    }
    if let Some(group) = &args.group {
        run.set_for_crate("group", group.trim(), format!("--group {group}"));
    }
    if args.with_dependencies {
        run.editor.set(&["crate"], "with-dependencies", true);
    }
    if args.helm {
        run.editor.set(&["crate"], "helm", true);
    }
    if let Some(given) = &args.runtime_path {
        // A path that leads nowhere from here may be meant as orc.toml has it.
        let places = [given.clone(), paths::real(&run.out.join(given))];
        let path = match places.iter().position(|dir| dir.join("Cargo.toml").is_file()) {
            Some(0) => paths::from_crate(run.out, given),
            Some(_) => given.display().to_string(),
            None => {
                let problem = Problem::new(format!("there is no crate in `{}`", given.display()));
                run.problems.push(
                    problem
                        .help("name the folder that has orc-runtime's Cargo.toml")
                        .at(["--runtime-path"]),
                );
                return;
            }
        };
        run.set_for_crate("runtime-path", &path, format!("--runtime-path {}", given.display()));
    }
}

/// A name that suits both cargo and Kubernetes, whatever the folder is called.
fn name_after(out: &Path) -> String {
    let real = paths::real(out);
    let folder = out.file_name().or(real.file_name()).unwrap_or_default().to_string_lossy();
    let name = naming::kebab(&folder);
    if name.starts_with(|c: char| c.is_ascii_alphabetic())
        && !naming::is_keyword(&name.replace('-', "_"))
    {
        name
    } else {
        naming::kebab(&format!("controller-{name}"))
    }
}

/// Adds a kind or updates it. Gives its name.
fn add_kind(run: &mut Run, catalog: &Catalog, typed: &str, args: &Scaffold) -> String {
    let listed = run.before.as_ref().and_then(|config| {
        let (key, settings) = config.kinds.get_key_value(listed_as(
            catalog,
            config,
            typed,
            args.client.as_deref(),
        )?)?;
        Some((key.clone(), settings.clone()))
    });
    let (key, known) = listed.unzip();
    let known = known.unwrap_or_default();
    let asked = settings::with_flags(Some(&known), &args.client, &args.resource);
    // What cannot be identified goes in as typed, for the model to report beside all else.
    let identity = model::identify_listed(catalog, key.as_deref().unwrap_or(typed), &asked).ok();
    let is_new = key.is_none();
    let kind =
        key.or_else(|| Some(identity.as_ref()?.kind.clone())).unwrap_or_else(|| typed.to_owned());
    let table = ["kinds", kind.as_str()];
    run.editor.add_table(&table);
    if is_new {
        run.flags.insert(&table, format!("--kind {typed}"));
    }
    // A later version of a document may give a name to another resource, so its path is kept.
    let is_inferred = identity.as_ref().is_some_and(|it| catalog.is_inferred(&it.client));
    let implied = |identity: &Identity| {
        model::identify(catalog, &kind, Some(&identity.client), None).as_ref() == Ok(identity)
    };
    let client = identity
        .as_ref()
        .map(|identity| identity.client.as_str())
        .filter(|_| catalog.services().len() > 1 && (is_new || args.client.is_some()));
    let resource = match &identity {
        // Its operations say where it is, and a `resource` would add the document's to them.
        Some(_)
            if is_inferred && asked.resource.is_none() && asked.operations.resource().is_some() =>
        {
            None
        }
        Some(identity) if is_inferred => Some(identity.resource.as_str()),
        Some(identity) if implied(identity) && known.resource.is_none() => None,
        Some(identity) => args.resource.as_ref().map(|_| identity.resource.as_str()),
        None => args.resource.as_deref(),
    };
    for (key, value, given) in [
        ("client", client.or(args.client.as_deref()), &args.client),
        ("resource", resource, &args.resource),
    ] {
        if let Some(value) = value {
            run.editor.set(&table, key, value);
        }
        if let Some(given) = given {
            run.flags.insert(&["kinds", &kind, key], format!("--{key} {given}"));
        }
    }
    kind
}

fn add_dependencies(run: &mut Run, kind: &str, args: &Scaffold) {
    let mut specs = Vec::new();
    for (need, flag, text) in dependencies(args) {
        match text.parse::<DependencySpec>() {
            Ok(spec) => specs.push((need, flag, spec)),
            Err(message) => run.problems.push(Problem::new(message).at([flag])),
        }
    }
    // A flag moves a dependency from the file's other list. Two flags that disagree are an error.
    for (need, _, spec) in &specs {
        match need {
            Need::Required => run.editor.remove_dependency(kind, Need::Optional, spec),
            Need::Optional => run.editor.remove_dependency(kind, Need::Required, spec),
            Need::Import => {}
        }
    }
    for (need, flag, spec) in &specs {
        run.editor.add_dependency(kind, *need, spec);
        run.flags.insert(&["kinds", kind, need.key(), &spec.to_string()], format!("{flag} {spec}"));
    }
}
