//! Tells apart the fields of a document that would get one name, such as `+1` and `-1`.
//!
//! A name that a setting gives stays, and so does any that has no namesake.

use std::collections::{BTreeMap, HashSet};

use crate::naming;
use crate::stages::model::Report;
use crate::stages::model::kind::shape::Name;
use crate::stages::model::kind::{Echo, Filter, Input, Output};
use crate::stages::model::resource::Subject;

/// What a name calls the signs that would otherwise only separate its words.
const SIGNS: [(char, &str); 10] = [
    ('+', "plus"),
    ('<', "less"),
    ('>', "greater"),
    ('=', "equal"),
    ('!', "not"),
    ('@', "at"),
    ('$', "dollar"),
    ('#', "hash"),
    ('%', "percent"),
    ('*', "star"),
];

pub(super) struct Namesakes<'a> {
    pub subject: &'a Subject<'a>,
    pub report: &'a mut Report,
}

impl Namesakes<'_> {
    pub fn inputs(&mut self, inputs: &mut [Input], prefix: &str) {
        self.separate(inputs.iter_mut().map(|it| (&*it.wire, &mut it.name)).collect(), prefix);
        for Input { wire, shape, .. } in inputs {
            if let Some(inner) = shape.fields_mut() {
                self.inputs(inner, &format!("{prefix}{wire}."));
            }
        }
    }

    pub fn outputs(&mut self, outputs: &mut [Output], echoes: &mut [Echo], prefix: &str) {
        let shown = outputs.iter_mut().filter_map(|it| Some((&*it.wire, it.status.as_mut()?)));
        let echoed = echoes.iter_mut().map(|it| (&*it.wire, &mut it.status));
        self.separate(shown.chain(echoed).collect(), prefix);
        for Output { wire, shape, .. } in outputs {
            if let Some(inner) = shape.fields_mut() {
                self.outputs(inner, &mut [], &format!("{prefix}{wire}."));
            }
        }
    }

    pub fn filters(&mut self, filters: &mut [Filter]) {
        self.separate(filters.iter_mut().map(|it| (&*it.wire, &mut it.name)).collect(), "");
    }

    /// `fields` are one object's, each with its wire name.
    fn separate(&mut self, fields: Vec<(&str, &mut Name)>, prefix: &str) {
        if !self.subject.is_inferred() {
            return;
        }
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        for (wire, name) in fields.into_iter().filter(|(_, name)| name.group.is_none()) {
            alike.entry(naming::snake(&name.json)).or_default().push((wire, name));
        }
        let mut taken: HashSet<_> = alike.keys().cloned().collect();
        let is_named = |wire: &str| {
            let settings = self.subject.user.fields.get(&format!("{prefix}{wire}"));
            settings.is_some_and(|it| it.rename.is_some() || it.status_name.is_some())
        };
        for mut group in alike.into_values() {
            if group.len() == 1 || group.iter().any(|(wire, _)| is_named(wire)) {
                continue;
            }
            // The plainest spelling keeps the name, whatever order the document has them in.
            group.sort_by_key(|(wire, name)| {
                (spelt(wire).is_some(), *wire != name.json, wire.len(), *wire)
            });
            let keeps = usize::from(spelt(group[0].0).is_none());
            let mut numbers = 2..;
            for (wire, name) in group.into_iter().skip(keeps) {
                let numbered = numbers.by_ref().map(|number| format!("{}{number}", name.json));
                let mut candidates = spelt(wire).into_iter().chain(numbered);
                name.json =
                    candidates.find(|it| taken.insert(naming::snake(it))).unwrap_or_default();
                let path = format!("{prefix}{wire}").escape_debug().to_string();
                let text = format!(
                    "`{path}` is called `{name}`, to tell it from another field; its setting `rename` changes that"
                );
                self.report.note(self.subject.kind(), text);
            }
        }
    }
}

/// The name with its signs as words, if it has any.
fn spelt(wire: &str) -> Option<String> {
    let words =
        wire.strip_prefix('-').map_or_else(|| wire.to_owned(), |rest| format!("minus_{rest}"));
    let words =
        SIGNS.iter().fold(words, |words, (sign, word)| words.replace(*sign, &format!("_{word}_")));
    (words != wire).then(|| naming::field(&words))
}
