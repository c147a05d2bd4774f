//! Changes `orc.toml` and keeps its comments and layout.

use std::fmt;

use toml_edit::{Array, DocumentMut, Item, RawString, Table, TableLike, Value};

use super::{DependencySpec, SCHEMA_FILE, VERSION};

/// An `orc.toml` that is being changed.
#[derive(Debug, Clone)]
pub struct Editor(DocumentMut);

/// One of a kind's lists of dependencies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// Every managed object must give the reference.
    Required,
    /// A managed object may give it.
    Optional,
    /// An import filter may give it.
    Import,
}

impl Need {
    /// The list's key in a kind's table.
    #[must_use]
    pub fn key(self) -> &'static str {
        match self {
            Self::Required => "required-dependencies",
            Self::Optional => "optional-dependencies",
            Self::Import => "import-dependencies",
        }
    }
}

impl Editor {
    /// A file with nothing in it but its format version.
    #[must_use]
    pub fn blank() -> Self {
        let mut document = DocumentMut::new();
        document.insert("version", toml_edit::value(i64::from(VERSION)));
        if let Some(mut key) = document.key_mut("version") {
            key.leaf_decor_mut().set_prefix(
                format!(
                "#:schema ./{SCHEMA_FILE}\n\
                 # What this crate is generated from. After a change, run `orc-scaffold regenerate`.\n"
            )
            );
        }
        Self(document)
    }

    /// Nothing if `text` is not TOML. Reading it says why.
    #[must_use]
    pub fn of(text: &str) -> Option<Self> {
        text.parse().ok().map(Self)
    }

    /// Makes sure that there is a table at `keys`, even if it stays empty.
    pub fn add_table(&mut self, keys: &[&str]) {
        if self.table(keys).is_some_and(|table| table.is_empty()) {
            let root = self.0.as_item_mut();
            let item = keys.iter().try_fold(root, |item, key| item.get_mut(key));
            if let Some(table) = item.and_then(Item::as_table_mut) {
                table.set_implicit(false);
            }
        }
    }

    /// Sets `key` in the table at `tables`, which is made if need be.
    pub fn set(&mut self, tables: &[&str], key: &str, value: impl Into<Value>) {
        let mut value = value.into();
        let Some(table) = self.table(tables) else {
            return;
        };
        match table.get_mut(key).and_then(Item::as_value_mut) {
            Some(old) if old.as_str().is_some() && old.as_str() == value.as_str() => {}
            Some(old) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            None => _ = table.insert(key, Item::Value(value)),
        }
    }

    /// Like [`Editor::set`], with a comment after the value, unless its table is inline.
    pub fn set_with_remark(&mut self, tables: &[&str], key: &str, value: Value, remark: &str) {
        self.set(tables, key, value);
        let table = tables.iter().try_fold(self.0.as_item_mut(), |item, key| item.get_mut(key));
        let item = table.and_then(Item::as_table_mut).and_then(|table| table.get_mut(key));
        if let Some(value) = item.and_then(Item::as_value_mut) {
            value.decor_mut().set_suffix(format!(" # {remark}"));
        }
    }

    /// Adds a dependency to one of a kind's lists, unless it is there.
    pub fn add_dependency(&mut self, kind: &str, need: Need, dependency: &DependencySpec) {
        let Some(table) = self.table(&["kinds", kind]) else {
            return;
        };
        let list = table.entry(need.key()).or_insert(toml_edit::value(Array::new()));
        let Some(list) = list.as_array_mut() else {
            return;
        };
        if !list.iter().any(|item| is_same(item, dependency)) {
            push(list, dependency.to_string());
        }
    }

    /// Takes a dependency out of one of a kind's lists.
    pub fn remove_dependency(&mut self, kind: &str, need: Need, dependency: &DependencySpec) {
        let list = self.table(&["kinds", kind]).and_then(|table| table.get_mut(need.key()));
        let Some(list) = list.and_then(Item::as_array_mut) else {
            return;
        };
        list.retain(|item| !is_same(item, dependency));
        if let Some(first) = list.get_mut(0).filter(|first| raw(first.decor().prefix()) == " ") {
            first.decor_mut().set_prefix("");
        }
    }

    /// Takes a kind out, with its tables and the comments that touch them. A comment that a blank
    /// line sets apart from the kind is about something else, and stays.
    pub fn remove_kind(&mut self, kind: &str) {
        let kinds = self.0.get_mut("kinds").and_then(Item::as_table_like_mut);
        let Some(Item::Table(removed)) = kinds.and_then(|kinds| kinds.remove(kind)) else {
            return;
        };
        let above = raw(removed.decor().prefix());
        let Some((apart, _)) = above.rsplit_once("\n\n").filter(|(apart, _)| apart.contains('#'))
        else {
            return;
        };
        match table_after(self.0.as_table_mut(), removed.position()) {
            Some(next) => {
                let own = raw(next.decor().prefix()).trim_start_matches('\n');
                let prefix = format!("{apart}\n\n{own}");
                next.decor_mut().set_prefix(prefix);
            }
            None => {
                let trailing = format!("{apart}\n{}", raw(Some(self.0.trailing())));
                self.0.set_trailing(trailing);
            }
        }
    }

    /// Nothing if something on the way is no table, which reading the file reports.
    fn table(&mut self, keys: &[&str]) -> Option<&mut dyn TableLike> {
        let mut item = self.0.as_item_mut();
        for key in keys {
            let mut blank = Table::new();
            blank.set_implicit(true);
            let blank = if item.is_table() {
                Item::Table(blank)
            } else {
                toml_edit::value(blank.into_inline_table())
            };
            item = item.as_table_like_mut()?.entry(key).or_insert(blank);
        }
        item.as_table_like_mut()
    }
}

impl fmt::Display for Editor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

fn raw(text: Option<&RawString>) -> &str {
    text.and_then(RawString::as_str).unwrap_or_default()
}

/// `Kind` and `Kind=field` count as two, since the first may well bind another field.
fn is_same(item: &Value, dependency: &DependencySpec) -> bool {
    let Some(Ok(DependencySpec { kind, field })) = item.as_str().map(str::parse) else {
        return false;
    };
    kind.eq_ignore_ascii_case(&dependency.kind) && field == dependency.field
}

/// Appends `text`, on a line of its own if the list has one item a line.
fn push(list: &mut Array, text: String) {
    let last = list.iter().last().map(Value::decor);
    let Some((_, indent)) = last.and_then(|last| raw(last.prefix()).rsplit_once('\n')) else {
        return list.push(text);
    };
    // What follows the last item, such as a comment on it, goes before the new one.
    let after =
        format!("{}{}", raw(last.and_then(|last| last.suffix())), raw(Some(list.trailing())));
    let (comment, closing) = after.rsplit_once('\n').unwrap_or_default();
    let item = Value::from(text).decorated(format!("{comment}\n{indent}"), "");
    list.set_trailing(format!("\n{closing}"));
    list.set_trailing_comma(true);
    if let Some(last) = list.iter_mut().last() {
        last.decor_mut().set_suffix("");
    }
    list.push_formatted(item);
}

/// The table whose heading is the first after `position` in the file.
fn table_after(root: &mut Table, position: Option<isize>) -> Option<&mut Table> {
    fn first_after(table: &Table, position: Option<isize>) -> Option<isize> {
        let own = table.position().filter(|own| Some(*own) > position && !table.is_implicit());
        let inner = table.iter().filter_map(|(_, item)| first_after(item.as_table()?, position));
        inner.chain(own).min()
    }
    fn find(table: &mut Table, position: isize) -> Option<&mut Table> {
        if table.position() == Some(position) {
            return Some(table);
        }
        table.iter_mut().find_map(|(_, item)| find(item.as_table_mut()?, position))
    }
    let next = first_after(root, position)?;
    find(root, next)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(before: &str, edit: impl FnOnce(&mut Editor), after: &str) {
        let mut editor = Editor::of(before).unwrap();
        edit(&mut editor);
        assert_eq!(editor.to_string(), after);
    }

    fn spec(text: &str) -> DependencySpec {
        text.parse().unwrap()
    }

    #[test]
    fn setting_keeps_comments() {
        check(
            "[crate]\n# ours\ngroup = 'a' # for now\n\n[kinds.A]\nclient = 'x'\n",
            |editor| {
                editor.set(&["crate"], "group", "b");
                editor.set(&["kinds", "A"], "client", "x");
                editor.set(&["kinds", "B"], "client", "y");
            },
            "[crate]\n# ours\ngroup = \"b\" # for now\n\n[kinds.A]\nclient = 'x'\n\n[kinds.B]\nclient = \"y\"\n",
        );
    }

    #[test]
    fn inline_tables_stay_inline() {
        let mut editor = Editor::of("kinds = { A = {} }\n").unwrap();
        editor.set(&["kinds", "B"], "client", "y");
        let table: toml::Table = editor.to_string().parse().unwrap();
        assert_eq!(table["kinds"]["B"]["client"].as_str(), Some("y"));
    }

    #[test]
    fn dependencies_follow_the_layout_of_their_list() {
        check(
            "[kinds.A]\noptional-dependencies = [\n  \"B\", # why\n]\nimport-dependencies = [\"B\", \"C\"]\n",
            |editor| {
                editor.add_dependency("A", Need::Optional, &spec("C"));
                editor.add_dependency("A", Need::Optional, &spec("b"));
                editor.add_dependency("A", Need::Import, &spec("C=c_id"));
                editor.add_dependency("A", Need::Import, &spec("C=other_id"));
                editor.remove_dependency("A", Need::Import, &spec("B"));
            },
            "[kinds.A]\noptional-dependencies = [\n  \"B\", # why\n  \"C\",\n]\nimport-dependencies = [\"C\", \"C=c_id\", \"C=other_id\"]\n",
        );
    }

    #[test]
    fn removing_a_kind_spares_comments_that_stand_apart() {
        let text = "version = 1\n\n# Octavia\n\n# about A\n[kinds.A]\n[kinds.A.api]\n\n# about B\n[kinds.B]\n";
        check(
            text,
            |editor| editor.remove_kind("A"),
            "version = 1\n\n# Octavia\n\n# about B\n[kinds.B]\n",
        );
        let remove_both =
            |editor: &mut Editor| ["A", "B"].into_iter().for_each(|kind| editor.remove_kind(kind));
        check(text, remove_both, "version = 1\n\n# Octavia\n");
    }
}
