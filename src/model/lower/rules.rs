//! Keeps the catalog's CEL rules true to the fields that they name.

use std::collections::BTreeMap;

use regex_lite::{Captures, Regex};

use crate::naming;
use crate::problem::Problem;
use crate::stages::config::Rule;
use crate::stages::model::Report;
use crate::stages::model::kind::Input;
use crate::stages::model::resource::Subject;

/// The kind's rules, with the user's names for fields in the catalog's, which were written for `usual`.
pub(super) fn decide(
    subject: &Subject<'_>,
    usual: Option<&[Input]>,
    inputs: &[Input],
    report: &mut Report,
) -> Vec<Rule> {
    let (all, own) = (&subject.settings.rules, &subject.user.rules);
    let Some(usual) = usual else { return all.clone() };
    let mut rules = Vec::new();
    for rule in &all[..all.len() - own.len()] {
        let problems = &mut report.problems;
        let mut fitter = Fitter { subject, rule, renamed: BTreeMap::new(), gone: None, problems };
        fitter.compare(usual, inputs, "");
        match fitter.gone {
            None => rules.push(fitter.fitted()),
            Some(path) => {
                let text = format!("the rule \"{}\" is left out with `{path}`", rule.message);
                report.note(subject.kind(), text);
            }
        }
    }
    rules.extend_from_slice(own);
    rules
}

struct Fitter<'a> {
    subject: &'a Subject<'a>,
    rule: &'a Rule,
    /// The new name of each field that the rule names, by its old one.
    renamed: BTreeMap<&'a str, &'a str>,
    /// A field that the rule names, and that the spec no longer has.
    gone: Option<String>,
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
                    && new.shape.is_like(&old.shape)
            };
            match after.iter().find(is_alike) {
                Some(new)
                    if *self.renamed.entry(&old.name.json).or_insert(&new.name.json)
                        == new.name.json =>
                {
                    self.compare(old.shape.fields(), new.shape.fields(), &format!("{path}."));
                }
                None if after.iter().all(|new| new.wire != old.wire) => self.gone = Some(path),
                _ => {
                    let message = format!("the rule \"{}\" relies on `{path}`", self.rule.message);
                    let help = "it must keep its type and its group, or leave the spec";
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
