//! Finds fields that end up with one name.

use std::collections::BTreeMap;

use super::Checker;
use crate::naming;
use crate::stages::model::kind::shape::Name;

impl Checker<'_> {
    /// Reports fields that end up with one name.
    pub(super) fn names(&mut self) {
        let kind = self.kind;
        let mut objects =
            vec![kind.filters.iter().map(|f| (f.wire.clone(), &f.name)).collect::<Vec<_>>()];
        let mut inputs = vec![(String::new(), kind.inputs.as_slice())];
        while let Some((prefix, fields)) = inputs.pop() {
            objects.push(fields.iter().map(|f| (format!("{prefix}{}", f.wire), &f.name)).collect());
            inputs
                .extend(fields.iter().map(|f| (format!("{prefix}{}.", f.wire), f.shape.fields())));
        }
        let mut outputs = vec![(String::new(), kind.outputs.as_slice())];
        while let Some((prefix, fields)) = outputs.pop() {
            let shown = fields
                .iter()
                .filter_map(|f| Some((format!("{prefix}{}", f.wire), f.status.as_ref()?)));
            let echoes = kind
                .echoes
                .iter()
                .filter(|_| prefix.is_empty())
                .map(|e| (e.wire.clone(), &e.status));
            objects.push(shown.chain(echoes).collect());
            outputs
                .extend(fields.iter().map(|f| (format!("{prefix}{}.", f.wire), f.shape.fields())));
        }
        let mut clashes = BTreeMap::new();
        for named in &objects {
            let mut by_first_key = BTreeMap::<_, Vec<(&String, &Name)>>::new();
            for (path, name) in named {
                let first = name.keys().next().map(naming::snake);
                let earlier = by_first_key.entry(first).or_default();
                if let Some((other, _)) = earlier.iter().find(|(_, other)| clash(name, other)) {
                    clashes.insert(((*other).clone(), path.clone()), *name);
                }
                earlier.push((path, name));
            }
        }
        for ((first, second), name) in clashes {
            let renamed =
                if self.subject.user.fields.contains_key(&first) { &first } else { &second };
            let message = format!("`{first}` and `{second}` would both be called `{name}`");
            self.report(
                &["fields", renamed],
                message,
                "give one of them another name with `rename`",
            );
        }
    }
}

/// Names clash in Rust, where `fooID` and `fooId` are one.
fn clash(a: &Name, b: &Name) -> bool {
    a.keys()
        .zip(b.keys())
        .all(|(a, b)| a.eq_ignore_ascii_case(b) && naming::snake(a) == naming::snake(b))
}
