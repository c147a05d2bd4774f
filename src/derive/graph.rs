//! Draws kinds and their references as Mermaid flowcharts, for `explain` and a crate's README.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::stages::model::{Crate, Kind, Target};

/// How to read a graph.
pub const LEGEND: &str = "An arrow leads from a kind to one that it refers to. It is thick if the \
    reference is required, thin if it is optional, and dotted if only an import filter has it. \
    The label `also import` means that both the spec and the filter have it.";

/// What [`LEGEND`] lacks for a crate that does not serve every kind in its graphs.
const OF_EXTERNAL: &str = "A kind with a round, dashed outline is served by another manager.";

/// A crate with more statements than this gets a graph for each service.
const MOST_FOR_A_CRATE: usize = 40;

/// A service with more than this gets several. Mermaid refuses over 500 arrows or 50,000 characters.
const MOST_FOR_A_GRAPH: usize = 80;

/// The graphs that together show a crate.
#[derive(Debug, Serialize)]
pub struct Graphs {
    /// How to read them.
    pub legend: String,
    pub graphs: Vec<Graph>,
}

/// One flowchart.
#[derive(Debug, Serialize)]
pub struct Graph {
    /// Which of the crate's kinds it is about, unless it is about all.
    pub title: Option<String>,
    /// Its source, with no last line end.
    pub mermaid: String,
}

/// A line of a flowchart: a kind, and one that it refers to unless there is none.
struct Statement<'a> {
    from: &'a str,
    to: Option<(&'a str, Arrow)>,
}

/// All the references of one kind to another.
#[derive(Clone, Copy, Default)]
struct Arrow {
    in_spec: bool,
    is_required: bool,
    in_filter: bool,
}

impl Graphs {
    pub fn of(model: &Crate) -> Self {
        let mut services = BTreeMap::<_, Vec<_>>::new();
        for kind in &model.kinds {
            services.entry(kind.collection.client.as_str()).or_default().extend(statements(kind));
        }
        if services.values().map(Vec::len).sum::<usize>() <= MOST_FOR_A_CRATE {
            services = [("", services.into_values().flatten().collect())].into();
        }
        let mut graphs = Vec::new();
        for (service, statements) in &services {
            let count = statements.len().div_ceil(MOST_FOR_A_GRAPH).max(1);
            for part in statements.chunks(statements.len().div_ceil(count).max(1)) {
                let range = format!("{} to {}", part[0].from, part[part.len() - 1].from);
                let title = match (services.len(), count) {
                    (1, 1) => None,
                    (1, _) => Some(range),
                    (_, 1) => Some((*service).to_owned()),
                    (_, _) => Some(format!("{service}, {range}")),
                };
                graphs.push(Graph { title, mermaid: flowchart(part, &model.external) });
            }
        }
        let of_external = (!model.external.is_empty()).then_some(OF_EXTERNAL);
        Self { legend: Vec::from_iter([LEGEND].into_iter().chain(of_external)).join(" "), graphs }
    }
}

/// The flowchart of one kind's references, if it has any.
pub fn of_kind(kind: &Kind) -> Option<String> {
    let statements = statements(kind);
    statements[0].to.is_some().then(|| flowchart(&statements, &[]))
}

/// At least one.
fn statements(kind: &Kind) -> Vec<Statement<'_>> {
    let mut arrows = BTreeMap::<_, Arrow>::new();
    for dependency in &kind.dependencies {
        let Some(target) = &dependency.target else { continue };
        let arrow = arrows.entry(target.name.as_str()).or_default();
        arrow.in_filter |= dependency.filter;
        arrow.in_spec |= !dependency.filter;
        arrow.is_required |= !dependency.filter && dependency.required;
    }
    let from = kind.name();
    if arrows.is_empty() {
        return vec![Statement { from, to: None }];
    }
    arrows.into_iter().map(|to| Statement { from, to: Some(to) }).collect()
}

/// A kind's name is its node's ID: it starts with a capital, and Mermaid's keywords do not. Without
/// the `;`, a `Redirection` above an `LRule` would read as `direction LR`.
fn flowchart(statements: &[Statement], external: &[Target]) -> String {
    let targets: BTreeSet<_> = statements.iter().filter_map(|it| Some(it.to?.0)).collect();
    let mut lines = vec!["flowchart LR".to_owned()];
    for Statement { from, to } in statements {
        match to {
            Some((to, arrow)) => lines.push(format!("  {from} {} {to};", arrow.symbol())),
            None if targets.contains(from) => {}
            None => lines.push(format!("  {from};")),
        }
    }
    let external = external.iter().map(|it| it.name.as_str()).filter(|it| targets.contains(it));
    let marks = Vec::from_iter(external.map(|name| format!("  {name}([{name}]):::external;")));
    if !marks.is_empty() {
        lines.extend(marks);
        lines.push("  classDef external stroke-dasharray: 4;".to_owned());
    }
    lines.join("\n")
}

impl Arrow {
    fn symbol(self) -> &'static str {
        match self {
            Self { in_spec: false, .. } => "-.->",
            Self { is_required: true, in_filter: false, .. } => "==>",
            Self { is_required: true, in_filter: true, .. } => "==>|also import|",
            Self { is_required: false, in_filter: false, .. } => "-->",
            Self { is_required: false, in_filter: true, .. } => "-->|also import|",
        }
    }
}
