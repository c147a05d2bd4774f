//! Reads `orc.toml`, finding all its mistakes in one go.

use std::ops::Range;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer, Error};

use super::{Config, VERSION};
use crate::problem::{Place, Problem};

/// Each mistake costs a pass over the file, and nobody reads more of them than this.
const MOST_PROBLEMS: usize = 100;

/// The text of an `orc.toml`, with `\n` line ends.
#[derive(Debug, Clone, Copy)]
pub struct Source<'a> {
    /// What to call the file.
    pub name: &'a str,
    /// What it holds.
    pub text: &'a str,
}

/// What reading found.
#[derive(Debug)]
pub struct Reading<T = Config> {
    /// The settings that are sound, unless too little is left. Looking at them may find more
    /// problems for the same report.
    pub config: Option<T>,
    /// What is wrong with the others, in the file's order.
    pub problems: Vec<Problem>,
}

impl Source<'_> {
    /// Reads the settings.
    #[must_use]
    pub fn read(self) -> Reading {
        self.read_as()
    }

    /// Reads the settings into a type that may know only some of them.
    pub fn read_as<T: DeserializeOwned>(self) -> Reading<T> {
        if let Some(problem) = self.unfinished_merge() {
            return Reading { config: None, problems: vec![problem] };
        }
        let (mut table, errors) = DeTable::parse_recoverable(self.text);
        let mut problems: Vec<_> = errors.iter().map(|error| self.explain(error)).collect();
        // One slip of syntax often gives several errors on its line.
        problems.dedup_by_key(|problem| {
            self.text.bytes().take(start(problem)).filter(|byte| *byte == b'\n').count()
        });
        if problems.is_empty() {
            problems.extend(self.check_version(table.get_ref()));
        }
        if !problems.is_empty() {
            return Reading { config: None, problems };
        }

        // serde stops at the first mistake, so take that setting out and read again.
        let mut pruned = Vec::new();
        let config = loop {
            let error = match T::deserialize(Deserializer::from(table.clone())) {
                Ok(config) => break Some(config),
                Err(error) => error,
            };
            let span = error.span().unwrap_or_default();
            if !(error.message().starts_with("missing field") && pruned.contains(&span)) {
                problems.push(self.explain(&error));
            }
            let whole = table.span();
            match prune_table(table.get_mut(), &whole, &span) {
                Some(owner) if problems.len() < MOST_PROBLEMS => pruned.push(owner),
                _ => break None,
            }
        };
        problems.sort_by_key(start);
        Reading { config, problems }
    }

    /// The place of the setting at `keys`, or else of the nearest table around it.
    #[must_use]
    pub fn locate(self, keys: &[String]) -> Option<Place> {
        let root = DeValue::Table(DeTable::parse(self.text).ok()?.into_inner());
        let mut value = &root;
        let mut found = None;
        for key in keys {
            let Some((span, inner)) = child(value, key) else {
                break;
            };
            (found, value) = (Some(span), inner);
        }
        found.map(|span| self.place(span))
    }

    /// Every marker would be an error of syntax, and none of those would name the cause.
    fn unfinished_merge(self) -> Option<Problem> {
        let is_marker = |(at, _): &(usize, &str)| *at == 0 || self.text[..*at].ends_with('\n');
        let marks = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];
        let found = marks.iter().flat_map(|mark| self.text.match_indices(mark)).filter(is_marker);
        let (at, mark) = found.min().filter(|_| DeTable::parse(self.text).is_err())?;
        let problem = Problem::new("this file has conflict markers").help(
            "keep the settings that you want of each side, then run `orc-scaffold regenerate`, which settles the generated files",
        );
        Some(Problem { place: self.place(at..at + mark.len()), ..problem })
    }

    fn check_version(self, table: &DeTable) -> Option<Problem> {
        let Some(version) = table.get("version") else {
            let problem = Problem::new("the format's `version` is missing")
                .help(format!("start the file with `version = {VERSION}`"));
            return Some(Problem { place: self.place(0..0), ..problem });
        };
        let number =
            version.get_ref().as_integer().and_then(|number| number.as_str().parse::<u64>().ok());
        let problem = match number {
            Some(number) if number == u64::from(VERSION) => return None,
            Some(number) if number > u64::from(VERSION) => {
                Problem::new(format!("format version {number} is newer than this orc-scaffold, which reads version {VERSION}"))
                    .help("upgrade orc-scaffold")
            }
            _ => Problem::new("this is no format version").help(format!("write `version = {VERSION}`")),
        };
        Some(Problem { place: self.place(version.span()), ..problem })
    }

    fn explain(self, error: &Error) -> Problem {
        let message = error.message().trim();
        let unknown = |prefix: &str, what: &str| {
            let (given, rest) = message.strip_prefix(prefix)?.split_once("`, ")?;
            let known = rest.split('`').skip(1).step_by(2);
            Some(Problem::new(format!("unknown {what} `{given}`")).suggest(given, known))
        };
        let problem = unknown("unknown field `", "setting")
            .or_else(|| unknown("unknown variant `", "value"))
            .unwrap_or_else(|| Problem::new(plain_words(message)));
        Problem { place: self.place(error.span().unwrap_or_default()), ..problem }
    }

    fn place(self, span: Range<usize>) -> Place {
        Place::Text { name: self.name.to_owned(), text: self.text.to_owned(), span }
    }
}

fn start(problem: &Problem) -> usize {
    match &problem.place {
        Place::Text { span, .. } => span.start,
        _ => 0,
    }
}

/// One of serde's messages in TOML's terms rather than Rust's.
fn plain_words(message: &str) -> String {
    let message = message.replace("missing field", "missing setting");
    let Some((found, expected)) = message.rsplit_once(", expected ") else {
        return message;
    };
    let expected = match expected {
        "a sequence" => "a list in `[...]`",
        "a map" => "a table",
        "u16" | "u32" | "u64" => "a whole number in range",
        "a JSON number" => "a number",
        other if other.starts_with("struct ") => "a table",
        other => other,
    };
    format!("{found}, expected {expected}")
}

/// What `key` names in a table, or by its text or its index in an array.
fn child<'a, 'i>(value: &'a DeValue<'i>, key: &str) -> Option<(Range<usize>, &'a DeValue<'i>)> {
    if let Some(table) = value.as_table() {
        let (key, inner) = table.get_key_value(key)?;
        return Some((key.span(), inner.get_ref()));
    }
    let items = value.as_array()?;
    let squeezed = |text: &str| text.replace(' ', "");
    let is_named =
        |item: &&Spanned<DeValue>| item.get_ref().as_str().map(squeezed) == Some(squeezed(key));
    let item = items.iter().find(is_named).or_else(|| items.get(key.parse::<usize>().ok()?))?;
    Some((item.span(), item.get_ref()))
}

/// Removes the innermost setting at `fault` from a table whose own span is `own`. Gives the span
/// of the table that lost it.
fn prune_table(
    table: &mut DeTable,
    own: &Range<usize>,
    fault: &Range<usize>,
) -> Option<Range<usize>> {
    if let Some(owner) = table.iter_mut().find_map(|(_, value)| prune(value, fault)) {
        return Some(owner);
    }
    let (key, _) =
        table.iter().find(|(key, value)| key.span() == *fault || value.span() == *fault)?;
    table.remove(&key.clone());
    Some(own.clone())
}

fn prune(value: &mut Spanned<DeValue>, fault: &Range<usize>) -> Option<Range<usize>> {
    let own = value.span();
    match value.get_mut() {
        DeValue::Table(table) => prune_table(table, &own, fault),
        DeValue::Array(items) => {
            if let Some(owner) = items.iter_mut().find_map(|item| prune(item, fault)) {
                return Some(owner);
            }
            let before = items.len();
            *items = items.iter().filter(|item| item.span() != *fault).cloned().collect();
            (items.len() < before).then_some(own)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEAD: &str = "version = 1\n[crate]\nname = \"demo\"\n";

    fn problems(text: &str) -> Vec<String> {
        let reading = Source { name: "orc.toml", text }.read();
        reading.problems.iter().map(ToString::to_string).collect()
    }

    #[test]
    fn every_mistake_is_found_with_its_line() {
        let text = format!(
            "{HEAD}grup = \"x\"\n\
             [kinds.Pool]\n\
             optional-dependencies = [3, \"Port\"]\nimport-dependencies = [\"=x\"]\n\
             errors = [{{ status = 409, class = \"bussy\" }}, {{ class = \"busy\" }}]\n\
             polling.ready = \"soon\"\n\
             [kinds.Pool.feilds.name]\n\
             [kinds.Pool.fields.name]\n\
             add = \"create\"\n"
        );
        let expected = [
            "orc.toml:4: unknown setting `grup` (did you mean `group`?)",
            "orc.toml:6: invalid type: integer `3`, expected a string",
            "orc.toml:7: `=x` is no dependency; write `Kind` or `Kind=wire_field`",
            "orc.toml:8: unknown value `bussy` (did you mean `busy`?)",
            "orc.toml:8: missing setting `status`",
            "orc.toml:9: `soon` is no period; write one like `15s` or `2m`",
            "orc.toml:10: unknown setting `feilds` (did you mean `fields`?)",
            "orc.toml:12: invalid type: string \"create\", expected a list in `[...]`",
        ];
        assert_eq!(problems(&text), expected);
        let config = Source { name: "", text: &text }.read().config.unwrap();
        assert_eq!(config.kinds["Pool"].optional_dependencies[0].kind, "Port");
    }

    #[test]
    fn a_newer_format_is_not_picked_apart() {
        let found = problems("version = 2\nnovelty = true\n");
        assert_eq!(found.len(), 1);
        assert!(found[0].starts_with("orc.toml:1: format version 2 is newer"), "{found:?}");
        assert!(problems("")[0].contains("`version` is missing"));
        assert_eq!(problems("version = 1"), ["orc.toml:1: missing setting `crate`"]);
    }

    #[test]
    fn syntax_errors_are_reported_once_a_line() {
        let found = problems(&format!("{HEAD}group = a b c\n\n[kinds.Pool\n"));
        assert_eq!(found.len(), 2, "{found:?}");
    }

    #[test]
    fn settings_are_located_as_closely_as_possible() {
        let text = format!("{HEAD}[kinds.Pool]\nimport-dependencies = [\"A\", \"B = b_id\"]\n");
        let at = |keys: &str| {
            let keys: Vec<_> = keys.split('/').map(str::to_owned).collect();
            match (Source { name: "", text: &text }).locate(&keys)? {
                Place::Text { span, .. } => Some(&text[span]),
                _ => None,
            }
        };
        assert_eq!(at("kinds/Pool/import-dependencies/B=b_id"), Some("\"B = b_id\""));
        assert_eq!(at("kinds/Pool/import-dependencies/0"), Some("\"A\""));
        assert_eq!(at("kinds/Pool/states/ready"), Some("Pool"));
        assert_eq!(at("external"), None);
    }
}
