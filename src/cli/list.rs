//! `list`.

use serde::Serialize;

use super::args::{Format, List};
use super::run::config_text;
use super::terminal::{self, table};
use super::{Status, skipped};
use crate::inputs::{Document, Known};
use crate::paths;
use crate::problem::{Problem, Problems};
use crate::stages::catalog::Proof;
use crate::stages::config::{Outline, Source};
use crate::writer::CONFIG;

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
