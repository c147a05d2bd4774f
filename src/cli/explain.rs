//! `explain`.

use super::Status;
use super::args::{Explain, Format};
use super::diagnostics::FromFlags;
use super::regenerate::listed_as;
use super::run::config_text;
use super::settings::with_flags;
use super::terminal::{self, BOLD, table};
use crate::inputs::{Document, Known};
use crate::paths;
use crate::problem::{Problem, Problems};
use crate::stages::config::{Outline, Source};
use crate::stages::derive::explain::{self, Account, Explanation, FieldRow, ReferenceRow};
use crate::stages::derive::graph::{self, Graphs};
use crate::stages::model::{self, Candidate};
use crate::writer::CONFIG;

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
    let Some(typed) = &args.kind else {
        let (Some(config), Some(source)) = (config, source) else {
            let help = "name a kind, or run this in a crate to see the graph of its kinds";
            return Err(Problem::new("no kind is given").help(help).into());
        };
        let located = |problems| FromFlags::default().locate(problems, Some(source));
        let catalog = Known::of(out, &Outline::of(source.text), None);
        let catalog = catalog.map_err(|problem| located(vec![problem]))?;
        let model = model::build(&catalog, &config).map_err(|problems| located(problems.0))?;
        return draw(&Graphs::of(&model), format);
    };
    let document = args.openapi.as_deref().map(Document::read).transpose()?;
    let document = document.map(|it| Document { may_lack_kinds: args.resource.is_some(), ..it });
    // An OpenStack crate's settings say nothing of a document's kinds.
    let config = config.filter(|config| document.is_none() || config.openapi.is_some());
    let outline = text.as_deref().filter(|_| config.is_some()).map(Outline::of);
    let catalog = Known::of(out, &outline.unwrap_or_default(), document.as_ref())?;
    let listed = config.as_ref().and_then(|config| {
        config.kinds.get_key_value(listed_as(&catalog, config, typed, args.client.as_deref())?)
    });
    let (key, settings) = listed.unzip();

    let kind = key.unwrap_or(typed);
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

/// As text it is Markdown.
fn draw(graphs: &Graphs, format: Format) -> Result<Status, Problems> {
    if format == Format::Json {
        terminal::print_json(graphs)?;
        return Ok(Status::Done);
    }
    let mut paragraphs = vec![graphs.legend.clone()];
    for graph in &graphs.graphs {
        paragraphs.extend(graph.title.iter().map(|title| format!("### {title}")));
        paragraphs.push(fenced(&graph.mermaid));
    }
    terminal::print(&(paragraphs.join("\n\n") + "\n"))?;
    Ok(Status::Done)
}

fn fenced(mermaid: &str) -> String {
    format!("```mermaid\n{mermaid}\n```")
}

/// `heading` is that of its assumptions.
fn describe(account: &Account, heading: &str) -> Vec<String> {
    let Account { explanation, calls, references, mermaid } = account;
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
    let dependencies = dependencies.iter().map(|it| dependency(it, references));
    let tables = [
        table(["CALL", "ADDRESS", "WITH"], calls),
        table(["SPEC", "TYPE", "CHANGES", "ON THE WIRE", "LIMITS"], spec),
        plain("IMPORT FILTER", filter),
        plain("STATUS", status),
        states(explanation),
        table(["DEPENDENCY", "FILLS", "CAN BE", "IS"], dependencies),
        table([heading], explanation.assumptions.iter().map(|text| [text.clone()])),
    ];
    let filled = tables.into_iter().filter(|lines| lines.len() > 1);
    let proof = format!("This kind is {}.", explanation.proof.describe());
    [vec![head, doc.clone(), proof]]
        .into_iter()
        .chain(filled)
        .chain(mermaid.as_deref().map(|it| vec![fenced(it), graph::LEGEND.to_owned()]))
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

fn dependency(candidate: &Candidate, references: &[ReferenceRow]) -> [String; 4] {
    let uses = [
        (candidate.create, "required"),
        (candidate.create && !candidate.required, "optional"),
        (candidate.import, "import"),
    ];
    let uses: Vec<_> = uses.into_iter().filter_map(|(can, name)| can.then_some(name)).collect();
    let bound = if candidate.bound { " (in the spec)" } else { "" };
    let needs = references.iter().filter(|it| it.field == candidate.field).map(|it| it.need);
    let (can_be, is) = (format!("{}{bound}", uses.join(", ")), Vec::from_iter(needs).join(", "));
    [candidate.spelling.clone(), candidate.field.clone(), can_be, is]
}
