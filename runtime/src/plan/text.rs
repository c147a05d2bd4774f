//! A plan as people read it.

use std::fmt;

use super::forecast::{Action, Forecast, Plan};
use crate::likeness::is_empty;
use crate::progress::printable;

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for forecast in &self.objects {
            forecast.fmt(f)?;
        }
        writeln!(f)?;
        for warning in &self.warnings {
            writeln!(f, "{warning}.")?;
        }
        let count = |action| self.summary[&action];
        let adopted = self.objects.iter().filter(|it| it.adopts).count();
        if self.exit_status() == 0 {
            f.write_str("No changes. ")?;
        }
        write!(
            f,
            "{} to create, {} to change, {} left alone, {} refused",
            count(Action::Create),
            count(Action::Change),
            count(Action::Leave),
            count(Action::Refuse),
        )?;
        let rare = [
            (count(Action::Unknown), "not known"),
            (count(Action::Skip), "skipped"),
        ];
        for (count, word) in rare.into_iter().filter(|(count, _)| *count > 0) {
            write!(f, ", {count} {word}")?;
        }
        match adopted {
            0 => writeln!(f, "."),
            _ => writeln!(f, ". {adopted} to adopt."),
        }
    }
}

impl fmt::Display for Forecast {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = match self.action {
            Action::Create => "create",
            Action::Change => "change",
            Action::Leave => "leave",
            Action::Refuse => "REFUSE",
            Action::Unknown => "UNKNOWN",
            Action::Skip => "skip",
        };
        let mut title = format!("{word:8}{}/{}", self.kind, self.name);
        if let Some(id) = &self.id {
            title += &format!(" ({}{id})", if self.adopts { "adopts " } else { "" });
        }
        writeln!(f, "{}", printable(&title))?;

        let fields = self.resource.as_object().into_iter().flatten();
        let mut lines = Vec::from_iter(fields.map(|(field, value)| format!("{field}: {value}")));
        for change in &self.changes {
            let (field, old, new) = (change.field, &change.old, &change.new);
            if change.is_of_items {
                let parts = [("remove", old), ("add", new)].into_iter();
                let parts = parts.filter(|(_, items)| !is_empty(items));
                lines.extend(parts.map(|(verb, items)| format!("{field}: {verb} {items}")));
            } else {
                lines.push(format!("{field}: {old} -> {new}"));
            }
        }
        for request in &self.requests {
            let mut line = format!("> {} {} {}", request.service, request.method, request.path);
            for part in [&request.headers, &request.body] {
                if !part.is_null() {
                    line += &format!(" {part}");
                }
            }
            lines.push(line);
        }
        lines.extend(
            self.notes
                .iter()
                .flat_map(|note| note.lines())
                .map(str::to_owned),
        );
        lines
            .iter()
            .try_for_each(|line| writeln!(f, "{:10}{}", "", printable(line)))
    }
}
