//! Turns Tera's errors into problems that point into the template as it was written.

use std::ops::Range;

use tera::{Error, ErrorKind, ReportError, Tera};

use super::Templates;
use super::layout::hide_tag_lines;
use crate::problem::{Place, Problem, Problems};

/// Everything that is wrong with a set of templates that Tera refused with `error`.
pub fn of_compiling(templates: &Templates, error: &Error) -> Problems {
    // Tera stops at the first syntax error, so look for the others one template at a time.
    let syntax_error =
        |(name, text): (_, String)| match Tera::new().add_raw_template(name, &text).err()?.kind() {
            ErrorKind::SyntaxError(report) => Some(reported(templates, report)),
            _ => None,
        };
    let mut problems: Vec<_> = templates.for_tera().filter_map(syntax_error).collect();
    if problems.is_empty() {
        let text = error.to_string();
        let problem = |report| printed(templates, report).unwrap_or_else(|| Problem::new(report));
        problems.extend(text.split("\n\n").map(problem));
    }
    Problems(problems)
}

/// Why rendering `template` failed.
pub fn of_rendering(templates: &Templates, template: &str, error: &Error) -> Problem {
    match error.kind() {
        ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) => {
            reported(templates, report)
        }
        _ => Problem::new(format!("the template `{}` failed: {error}", templates.origin(template))),
    }
}

fn reported(templates: &Templates, report: &ReportError) -> Problem {
    placed(templates, report.message(), report.filename(), report.span().range.clone())
}

/// Reads back a report that Tera gives only as text, as it does for unknown filters, components
/// and includes.
fn printed(templates: &Templates, report: &str) -> Option<Problem> {
    let (message, rest) = report.strip_prefix("error: ")?.split_once('\n')?;
    let (place, _) = rest.trim_start().strip_prefix("--> ")?.split_once('\n')?;
    let (place, column) = place.rsplit_once(':')?;
    let (name, line) = place.rsplit_once(':')?;
    let index = |number: &str| number.parse::<usize>().ok()?.checked_sub(1);
    let source = hide_tag_lines(templates.text(name)?);
    let line_start: usize = source.split_inclusive('\n').take(index(line)?).map(str::len).sum();
    let start = line_start + source[line_start..].char_indices().nth(index(column)?)?.0;
    let width = report.len() - report.trim_end_matches('^').len();
    Some(placed(templates, message, name, start..start + width))
}

fn placed(templates: &Templates, message: &str, name: &str, span: Range<usize>) -> Problem {
    let place = templates.text(name).map_or(Place::None, |text| Place::Text {
        name: templates.origin(name).to_owned(),
        text: text.to_owned(),
        span,
    });
    Problem { place, ..Problem::new(message) }
}
