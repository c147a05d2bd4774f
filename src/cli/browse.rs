//! `list` and `explain`.

use std::path::Path;

use serde::Serialize;

use super::args::{Explain, Format, List};
use super::diagnostics::FromFlags;
use super::regenerate::listed_as;
use super::settings::with_flags;
use super::terminal::{self, BOLD, table};
use super::{Status, skipped};
use crate::inputs::{Document, Known};
use crate::paths;
use crate::problem::{Problem, Problems};
use crate::stages::catalog::Proof;
use crate::stages::config::{Outline, Source};
use crate::stages::derive::explain::{self, Account, Explanation, FieldRow};
use crate::stages::model::{self, Candidate};
use crate::writer::{Access, CONFIG, Folder};

#[derive(Serialize)]
struct Listed<'a> {
    kind: &'a str,
    client: &'a str,
    resource: &'a str,
    /// Whether Go ORC serves the kind too.
    orc: bool,
    proof: Proof,
}

pub fn list(args: &List, format: Format) -> Result<Status, Problems> {
    let document = args.openapi.as_deref().map(Document::read).transpose()?;
    let document = document.map(|it| Document { may_lack_kinds: args.skipped, ..it });
    let here = &paths::here();
    let text = config_text(here)?;
    let mut outline = Outline::of(text.as_deref().unwrap_or_default());
    if args.client.is_some() || outline.client_crate().is_some() {
        (outline.openapi, outline.kinds) = Default::default();
    }
    let catalog = Known::of(here, &outline, document.as_ref())?;
    let unknown = |client: &str| {
        let known = catalog.services().iter().map(|service| &service.name);
        Problem::new(format!("unknown client `{client}`")).suggest(client, known).at(["--client"])
    };
    let service = args
        .client
        .as_deref()
        .map(|client| catalog.service(client).ok_or_else(|| unknown(client)))
        .transpose()?;
    if args.skipped {
        let source = text.as_deref().map(|text| Source { name: CONFIG, text });
        // An OpenStack crate's settings say nothing of a document's kinds.
        let source = source.filter(|_| document.is_none() || outline.openapi.is_some());
        let all = skipped::all(&catalog, service, source)?;
        match format {
            Format::Json => terminal::print_json(&all)?,
            Format::Text => terminal::print_lines(&skipped::report(&all))?,
        }
        return Ok(Status::Done);
    }
    let mut kinds: Vec<_> = catalog
        .entries()
        .filter(|entry| service.is_none_or(|service| service.name == entry.client))
        .map(|entry| Listed {
            kind: &entry.kind,
            client: &entry.client,
            resource: &entry.resource,
            orc: entry.orc,
            proof: entry.proof(),
        })
        .collect();
    kinds.sort_by_key(|listed| (listed.client, listed.kind));
    let row = |listed: &Listed| {
        let proof = listed.proof.word();
        [listed.kind, listed.client, if listed.orc { "yes" } else { "" }, proof, listed.resource]
            .map(str::to_owned)
    };
    match format {
        Format::Json => terminal::print_json(&kinds)?,
        Format::Text if catalog.services().iter().all(|it| it.conventions.are_inferred()) => {
            let rows = kinds.iter().map(|listed| [listed.kind, listed.resource].map(str::to_owned));
            terminal::print_lines(&table(["KIND", "RESOURCE"], rows))?;
        }
        Format::Text => terminal::print_lines(&table(
            ["KIND", "CLIENT", "IN GO ORC", "TESTED", "RESOURCE"],
            kinds.iter().map(row),
        ))?,
    }
    Ok(Status::Done)
}

pub fn explain(args: &Explain, format: Format) -> Result<Status, Problems> {
    let out = &match &args.out {
        Some(out) => paths::existing_crate(Some(out))?,
        None => paths::here(),
    };
    let name = out.join(CONFIG).display().to_string();
    let text = config_text(out)?;
    let source = text.as_deref().map(|text| Source { name: &name, text });
    let config = match source.map(Source::read) {
        Some(reading) if !reading.problems.is_empty() => return Err(Problems(reading.problems)),
        reading => reading.and_then(|reading| reading.config),
    };
    let document = args.openapi.as_deref().map(Document::read).transpose()?;
    let document = document.map(|it| Document { may_lack_kinds: args.resource.is_some(), ..it });
    // An OpenStack crate's settings say nothing of a document's kinds.
    let config = config.filter(|config| document.is_none() || config.openapi.is_some());
    let outline = text.as_deref().filter(|_| config.is_some()).map(Outline::of);
    let catalog = Known::of(out, &outline.unwrap_or_default(), document.as_ref())?;
    let listed = config.as_ref().and_then(|config| {
        config.kinds.get_key_value(listed_as(&catalog, config, &args.kind, args.client.as_deref())?)
    });
    let (key, settings) = listed.unzip();

    let kind = key.unwrap_or(&args.kind);
    let asked = with_flags(settings, &args.client, &args.resource);
    let mut flags = FromFlags::default();
    if key.is_none() {
        flags.insert(&["kinds"], format!("explain {kind}"));
    }
    let settings = args.resource.as_ref().map(|_| &asked).or(settings);
    let explanation = model::identify_listed(&catalog, kind, &asked)
        .and_then(|identity| {
            explain::explain_in(&catalog, config.as_ref(), &identity, settings)
                .map_err(|problems| problems.0)
        })
        .map_err(|problems| flags.locate(problems, source))?;
    match format {
        Format::Json => terminal::print_json(&explanation)?,
        Format::Text if asked.is_custom() => {
            terminal::print_lines(&describe(&explanation, "NOT IN ORC.TOML"))?
        }
        Format::Text => terminal::print_lines(&describe(&explanation, "NOT IN THE DOCUMENT"))?,
    }
    Ok(Status::Done)
}

/// The `orc.toml` in `dir`, if there is one.
fn config_text(dir: &Path) -> Result<Option<String>, Problem> {
    if !paths::is_crate(dir) {
        return Ok(None);
    }
    Ok(Folder::open(dir, Access::Read, || {})?.config()?.map(|input| input.text))
}

/// `heading` is that of its assumptions.
fn describe(Account { explanation, calls }: &Account, heading: &str) -> Vec<String> {
    let Explanation { identity, doc, spec, filter, status, dependencies, .. } = explanation;
    let name = |field: &FieldRow| {
        format!("{}{}", field.name, if field.required { " (required)" } else { "" })
    };
    let spec = spec.iter().map(|field| {
        let changes = if field.mutable { "mutable" } else { "immutable" };
        [
            name(field),
            field.ty.clone(),
            changes.to_owned(),
            field.wire.clone(),
            field.limits.replace('`', ""),
        ]
    });
    let plain = |heading, fields: &[FieldRow]| {
        table(
            [heading, "TYPE", "ON THE WIRE"],
            fields.iter().map(|field| [name(field), field.ty.clone(), field.wire.clone()]),
        )
    };
    let head =
        format!("{BOLD}{}{BOLD:#}: {} in {}", identity.kind, identity.resource, identity.client);
    let calls = calls.iter().map(|it| {
        [it.role.to_owned(), format!("{} {}", it.method, it.address), it.remarks.clone()]
    });
    let tables = [
        table(["CALL", "ADDRESS", "WITH"], calls),
        table(["SPEC", "TYPE", "CHANGES", "ON THE WIRE", "LIMITS"], spec),
        plain("IMPORT FILTER", filter),
        plain("STATUS", status),
        states(explanation),
        table(["DEPENDENCY", "FILLS", "CAN BE"], dependencies.iter().map(dependency)),
        table([heading], explanation.assumptions.iter().map(|text| [text.clone()])),
    ];
    let filled = tables.into_iter().filter(|lines| lines.len() > 1);
    let proof = format!("This kind is {}.", explanation.proof.describe());
    [vec![head, doc.clone(), proof]]
        .into_iter()
        .chain(filled)
        .collect::<Vec<_>>()
        .join(&String::new())
}

fn states(explanation: &Explanation) -> Vec<String> {
    let Some(states) = &explanation.states else {
        return table(["STATES"], [["none: it is available once it exists".to_owned()]]);
    };
    let groups = [
        ("ready", &states.ready),
        ("busy", &states.busy),
        ("failed", &states.failed),
        ("deleting", &states.deleting),
        ("gone", &states.gone),
    ];
    let rows = groups.into_iter().filter(|(_, values)| !values.is_empty());
    table(
        ["STATES", &states.field],
        rows.map(|(meaning, values)| [meaning.to_owned(), values.join(", ")]),
    )
}

fn dependency(candidate: &Candidate) -> [String; 3] {
    let uses = [
        (candidate.create, "required"),
        (candidate.create && !candidate.required, "optional"),
        (candidate.import, "import"),
    ];
    let uses: Vec<_> = uses.into_iter().filter_map(|(can, name)| can.then_some(name)).collect();
    let bound = if candidate.bound { " (in the spec)" } else { "" };
    [candidate.spelling.clone(), candidate.field.clone(), format!("{}{bound}", uses.join(", "))]
}
