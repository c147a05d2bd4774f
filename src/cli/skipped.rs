//! The paths of a document that gave no kind, each with the reason and with what would help.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde::Serialize;

use super::diagnostics::FromFlags;
use super::terminal::{BOLD, NOTE, WARNING, count};
use crate::problem::{Place, Problem, Problems};
use crate::stages::catalog::{Catalog, Service};
use crate::stages::config::{Config, Edition, KindSettings, OpenApi, Source};
use crate::stages::generate_with;
use crate::stages::model::{self, Fallbacks, Level, Notice};
use crate::stages::render::engine::Templates;

/// The most reasons that the summary of a run lists.
const MANY: usize = 40;

/// Of more reasons than this, each is cut to fit a line or two.
const FEW: usize = 12;

/// The characters that are then left of it.
const BRIEF: usize = 140;

/// One reason why a path gave no kind.
#[derive(Debug, Serialize)]
pub struct Skipped {
    /// The name that `list` has for it, if it is listed.
    pub kind: Option<String>,
    pub resource: String,
    pub reason: String,
    pub help: Option<String>,
}

/// The kinds of `catalog` that were offered and left out.
pub fn left_out(catalog: &Catalog, fallbacks: &Fallbacks) -> Vec<Skipped> {
    let paths: IndexMap<_, _> =
        catalog.entries().map(|entry| (entry.kind.as_str(), entry.resource.as_str())).collect();
    let kinds = fallbacks.left_out();
    let causes = kinds.flat_map(|(kind, problems)| problems.iter().map(move |it| (kind, it)));
    let skipped = causes.map(|(kind, problem)| Skipped {
        kind: Some(kind.to_owned()),
        resource: paths.get(kind).copied().unwrap_or_default().to_owned(),
        reason: match problem.place {
            Place::Text { .. } => Problem { help: None, ..problem.clone() }.to_string(),
            _ => model::cause(kind, problem).to_owned(),
        },
        help: problem.help.clone(),
    });
    skipped.collect()
}

/// Every listed kind that `--preset all` would leave out, and every path that belongs to no kind.
/// `source` has the settings of the crate, if there is one.
pub fn all(
    catalog: &Catalog,
    only: Option<&Service>,
    source: Option<Source>,
) -> Result<Vec<Skipped>, Problems> {
    let is_wanted = |it: &&Service| {
        it.conventions.are_inferred() && only.is_none_or(|only| only.name == it.name)
    };
    let services = Vec::from_iter(catalog.services().iter().filter(is_wanted));
    if services.is_empty() {
        let problem = Problem::new("only an OpenAPI document has skipped paths");
        let help = "pass `--openapi FILE`, or run this in a crate that has a document";
        return Err(problem.help(help).at(["--skipped"]).into());
    }
    let mut config = match source.map(Source::read) {
        Some(reading) if !reading.problems.is_empty() => return Err(Problems(reading.problems)),
        reading => reading.and_then(|it| it.config).unwrap_or_else(trial),
    };
    let identified =
        config.kinds.iter().map(|(kind, it)| model::identify_listed(catalog, kind, it));
    let served: HashSet<_> = identified.flatten().map(|it| (it.client, it.resource)).collect();
    let is_served =
        |service: &Service, path: &str| served.contains(&(service.name.clone(), path.to_owned()));
    let (mut offered, mut paths) = (Vec::new(), Vec::new());
    for service in services {
        for entry in &service.entries {
            if !is_served(service, &entry.resource) && !config.kinds.contains_key(&entry.kind) {
                let (client, resource) = (Some(entry.client.clone()), Some(entry.resource.clone()));
                let settings = KindSettings { client, resource, ..KindSettings::default() };
                config.kinds.insert(entry.kind.clone(), settings);
                offered.push(entry.kind.clone());
            }
        }
        let skipped = service.skipped().iter().filter(|it| !is_served(service, &it.outline.path));
        paths.extend(skipped.map(|it| Skipped {
            kind: None,
            resource: it.path.clone(),
            reason: it.reason().to_owned(),
            help: Some(it.help("NAME")),
        }));
    }
    if offered.is_empty() {
        return Ok(paths);
    }
    let mut fallbacks = Fallbacks::offering(offered);
    if let Err(problems) = generate_with(catalog, &config, &Templates::builtin(), &mut fallbacks)
        && fallbacks.left_out().count() < config.kinds.len()
    {
        return Err(FromFlags::default().locate(problems.0, source));
    }
    Ok(left_out(catalog, &fallbacks).into_iter().chain(paths).collect())
}

/// The settings of a new crate for a document.
fn trial() -> Config {
    let openapi = Some(OpenApi { edition: Edition::LATEST, ..OpenApi::default() });
    let mut config = Config { openapi, ..Config::default() };
    config.package.name = "controller".to_owned();
    config.package.group = Some("api.example.com".to_owned());
    config
}

/// The note that a preset cannot cover all of a document.
pub fn mention(catalog: &Catalog) -> Option<Notice> {
    let number: usize = catalog.services().iter().map(|it| it.skipped().len()).sum();
    let text = format!(
        "{} of the document gave no kind; `list --skipped` says why",
        count(number, "path")
    );
    (number > 0).then_some(Notice { level: Level::Note, kind: None, text })
}

/// The text of `list --skipped`: the kinds that need a setting, and then the paths by their reason.
pub fn report(all: &[Skipped]) -> Vec<String> {
    let (kinds, paths) = all.split_at(all.partition_point(|it| it.kind.is_some()));
    let mut reasons = IndexMap::<_, Vec<_>>::new();
    paths.iter().for_each(|it| reasons.entry(&it.reason).or_default().push(it));
    // The rarer a reason, the likelier it is about something that can be managed.
    reasons.sort_by(|_, a, _, b| a.len().cmp(&b.len()));
    let mut parts = vec![lines("needs a setting", kinds, usize::MAX)];
    parts.extend(reasons.iter().map(|(reason, group)| {
        let mut lines = vec![format!("{BOLD}{}: {reason}{BOLD:#}", count(group.len(), "path"))];
        lines.extend(group.iter().map(|it| format!("  {}", one_line(&it.resource, usize::MAX))));
        let which = if group.len() > 1 { "for the first, " } else { "" };
        let help = group[0].help.iter().map(|help| one_line(help, usize::MAX));
        lines.extend(help.map(|help| format!("  {NOTE}help{NOTE:#}: {which}{help}")));
        lines
    }));
    let last = match (all.is_empty(), reasons.len() < paths.len()) {
        (true, _) => Some("Every path belongs to a kind that can be generated."),
        (_, true) => Some("`explain NAME --resource PATH` gives the help for any other path."),
        _ => None,
    };
    parts.push(Vec::from_iter(last.map(str::to_owned)));
    parts.retain(|part| !part.is_empty());
    parts.join(&String::new())
}

/// What the summary of a run says of the kinds that were left out.
pub fn summary(left_out: &[Skipped]) -> Vec<String> {
    let most = if left_out.len() > FEW { BRIEF } else { usize::MAX };
    let (shown, rest) = left_out.split_at(left_out.len().min(MANY));
    let mut lines = lines("left out", shown, most);
    if !rest.is_empty() {
        let more = format!("{} more; `list --skipped` gives all", rest.len());
        lines.push(format!("{WARNING}left out{WARNING:#}: {more}"));
    }
    lines
}

/// A line for each, after `label`, with at `most` so many characters of its reason. Those that the
/// same thing would help stand together, above it.
fn lines(label: &str, skipped: &[Skipped], most: usize) -> Vec<String> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for it in skipped {
        groups.entry(it.general_help()).or_default().push(it);
    }
    let mut lines = Vec::new();
    for (general, group) in &groups {
        lines.extend(group.iter().map(|it| {
            let kind = it.kind.as_ref().map(|kind| format!("{kind} at ")).unwrap_or_default();
            let (path, reason) = (one_line(&it.resource, usize::MAX), one_line(&it.reason, most));
            format!("{WARNING}{label}{WARNING:#}: {kind}{path}: {reason}")
        }));
        let help = if let [only] = group.as_slice() { &only.help } else { general };
        let help = help.iter().map(|help| one_line(help, usize::MAX));
        lines.extend(help.map(|help| format!("  {NOTE}help{NOTE:#}: {help}")));
    }
    lines
}

impl Skipped {
    /// The help, with placeholders for what is this one's own.
    fn general_help(&self) -> Option<String> {
        let help = self.help.as_ref()?;
        Some(match &self.kind {
            Some(kind) => help
                .replace(&format!("kinds.{kind}"), "kinds.KIND")
                .replace(&format!("--kind {kind}`"), "--kind KIND`"),
            None => help.clone(),
        })
    }
}

/// A document's text must not move the cursor.
fn one_line(text: &str, most: usize) -> String {
    let kept = text.chars().take(most).map(|c| if c.is_control() { ' ' } else { c });
    kept.chain(text.chars().nth(most).map(|_| '…')).collect()
}
