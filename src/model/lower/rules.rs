//! Keeps the catalog's CEL rules true to the fields that they name.

use std::collections::BTreeMap;

use regex_lite::{Captures, Regex};

use super::names::Names;
use super::{references, spec};
use crate::naming;
use crate::problem::Problem;
use crate::stages::config::{KindSettings, Rule};
use crate::stages::model::Report;
use crate::stages::model::kind::Input;
use crate::stages::model::lookup::directory::Directory;
use crate::stages::model::resource::Subject;

/// The kind's rules, with the user's names for fields in the catalog's.
pub(super) fn decide(
    subject: &Subject<'_>,
    directory: &Directory<'_>,
    inputs: &[Input],
    report: &mut Report,
) -> Vec<Rule> {
    let mut rules = subject.settings.rules.clone();
    let inherited = rules.len() - subject.user.rules.len();
    let untouched = KindSettings { fields: Default::default(), ..subject.user.clone() };
    if inherited > 0
        && !subject.user.fields.is_empty()
        && let Ok(usual) = Subject::new(directory.catalog, subject.identity, &untouched)
    {
        let bindings = references::bind(&usual, directory, &mut Report::default());
        let before = spec::decide(&usual, &bindings, &mut Names::new(usual.kind()));
        for rule in &mut rules[..inherited] {
            let mut fitter =
                Fitter { subject, rule, renamed: BTreeMap::new(), problems: &mut report.problems };
            fitter.compare(&before, inputs, "");
            *rule = fitter.fitted();
        }
    }
    rules
}

struct Fitter<'a> {
    subject: &'a Subject<'a>,
    rule: &'a Rule,
    /// The new name of each field that the rule names, by its old one.
    renamed: BTreeMap<&'a str, &'a str>,
    problems: &'a mut Vec<Problem>,
}

impl<'a> Fitter<'a> {
    fn compare(&mut self, before: &'a [Input], after: &'a [Input], prefix: &str) {
        for old in before {
            if !old.name.keys().all(|key| self.names(key)) {
                continue;
            }
            let path = format!("{prefix}{}", old.wire);
            let is_alike = |new: &&Input| {
                (&new.wire, &new.name.group, new.form) == (&old.wire, &old.name.group, old.form)
                    && new.shape.describe() == old.shape.describe()
            };
            match after.iter().find(is_alike) {
                Some(new)
                    if *self.renamed.entry(&old.name.json).or_insert(&new.name.json)
                        == new.name.json =>
                {
                    self.compare(old.shape.fields(), new.shape.fields(), &format!("{path}."));
                }
                _ => {
                    let message = format!("the rule \"{}\" relies on `{path}`", self.rule.message);
                    let help = "it must stay in the spec, with its type and in its group";
                    self.problems
                        .push(self.subject.problem(&["fields", &path], message).help(help));
                }
            }
        }
    }

    fn names(&self, key: &str) -> bool {
        let selected = self.rule.rule.split('.').skip(1);
        let is_end = |c: char| !c.is_ascii_alphanumeric() && c != '_';
        selected.filter_map(|rest| rest.split(is_end).next()).any(|it| it == naming::cel(key))
    }

    fn fitted(&self) -> Rule {
        let word = Regex::new(r"(\.?)(\w+)").expect("the pattern is valid");
        let rule = word.replace_all(&self.rule.rule, |found: &Captures<'_>| {
            match self.renamed.get(found[2].trim_matches('_')).filter(|_| !found[1].is_empty()) {
                Some(new) => format!(".{}", naming::cel(new)),
                None => found[0].to_owned(),
            }
        });
        let message = word.replace_all(&self.rule.message, |found: &Captures<'_>| {
            format!("{}{}", &found[1], self.renamed.get(&found[2]).unwrap_or(&&found[2]))
        });
        Rule { rule: rule.into_owned(), message: message.into_owned() }
    }
}
