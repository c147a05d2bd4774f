//! Shows problems, each at its place.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use clap::error::ContextKind;
use serde::Serialize;

use super::args::Format;
use super::terminal;
use crate::problem::{Place, Problem, Problems};
use crate::stages::config::Source;

/// The settings that flags gave in this run, and which are therefore not in `orc.toml` yet.
#[derive(Debug, Default)]
pub struct FromFlags(Vec<(Vec<String>, String)>);

/// A problem for programs to read.
#[derive(Debug, Serialize)]
pub struct Json<'a> {
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<&'a str>,
    #[serde(flatten)]
    place: Option<JsonPlace<'a>>,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
enum JsonPlace<'a> {
    Line { file: &'a str, line: usize, column: usize },
    Named { place: String },
}

impl FromFlags {
    /// Notes that the setting at `keys`, and all under it, came from `flag`.
    pub fn insert(&mut self, keys: &[&str], flag: impl Into<String>) {
        self.0.push((keys.iter().map(|key| (*key).to_owned()).collect(), flag.into()));
    }

    /// Moves the problems with settings to the flag or the line of `file` that they came from.
    pub fn locate(&self, problems: Vec<Problem>, file: Option<Source>) -> Problems {
        let place = |keys: &[String]| {
            let given = self.0.iter().filter(|(given, _)| keys.starts_with(given));
            match given.max_by_key(|(given, _)| given.len()) {
                Some((_, flag)) => Some(Place::Setting(vec![flag.clone()])),
                None => file?.locate(keys),
            }
        };
        let located = |mut problem: Problem| {
            if let Place::Setting(keys) = &problem.place
                && let Some(place) = place(keys)
            {
                problem.place = place;
            }
            problem
        };
        Problems(problems.into_iter().map(located).collect())
    }
}

/// Shows problems on standard error and, for `--format json`, on standard output too.
pub fn show(problems: &Problems, format: Format) {
    let reports: Vec<_> = problems.0.iter().map(|problem| report(problem, Level::ERROR)).collect();
    terminal::tell(&reports.join("\n\n"));
    if format == Format::Json {
        show_as_json(problems);
    }
}

/// Shows problems on standard output only.
pub fn show_as_json(problems: &Problems) {
    #[derive(Serialize)]
    struct Failure<'a> {
        status: &'a str,
        problems: Vec<Json<'a>>,
    }
    let problems = problems.0.iter().map(Json::from).collect();
    _ = terminal::print_json(&Failure { status: "failed", problems });
}

/// What is wrong with a command line.
pub fn of_flags(error: &clap::Error) -> Problem {
    let text = error.to_string();
    let mut paragraphs = text.trim_start_matches("error: ").split("\n\n");
    let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut problem = Problem::new(one_line(paragraphs.next().unwrap_or_default()));
    problem.help = paragraphs.find_map(|it| it.trim_start().strip_prefix("tip: ")).map(one_line);
    let flag = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    match flag.split([' ', ',']).next() {
        Some(flag) if !flag.is_empty() => problem.at([flag]),
        _ => problem,
    }
}

/// One problem as a person reads it.
pub fn report(problem: &Problem, level: Level) -> String {
    // Unlike a primary title, a secondary one keeps its line ends, but also any escape codes.
    let harmless = |text: &str| text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
    let mut group = Group::with_title(level.secondary_title(harmless(&problem.message)));
    match &problem.place {
        Place::None => {}
        Place::Setting(keys) => group = group.element(Origin::path(harmless(&keys.join(".")))),
        Place::Text { name, text, span } => {
            let annotation = AnnotationKind::Primary.span(within(text, span));
            group = group.element(Snippet::source(text).path(name).annotation(annotation));
        }
    }
    let help = problem.help.iter().map(|help| Level::HELP.message(harmless(help)));
    Renderer::styled().render(&[group.elements(help)])
}

fn within(text: &str, span: &Range<usize>) -> Range<usize> {
    let start = text.floor_char_boundary(span.start);
    start..text.ceil_char_boundary(span.end.max(start))
}

impl<'a> From<&'a Problem> for Json<'a> {
    fn from(problem: &'a Problem) -> Self {
        let place = match &problem.place {
            Place::None => None,
            Place::Setting(keys) => Some(JsonPlace::Named { place: keys.join(".") }),
            Place::Text { name, text, span } => {
                let before = &text[..within(text, span).start];
                let column = before.chars().rev().take_while(|c| *c != '\n').count() + 1;
                Some(JsonPlace::Line { file: name, line: before.split('\n').count(), column })
            }
        };
        Self { message: &problem.message, help: problem.help.as_deref(), place }
    }
}
