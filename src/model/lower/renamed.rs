//! Finds every place where a field with `renamed-from` has had another name.

use std::collections::BTreeMap;

use super::names::Names;
use super::{references, spec, status};
use crate::field_path::FieldPath;
use crate::naming;
use crate::stages::model::Report;
use crate::stages::model::kind::shape::Name;
use crate::stages::model::kind::{FilterTest, Input, Kind, Output, Renamed, Section};
use crate::stages::model::lookup::directory::Directory;
use crate::stages::model::resource::Subject;

/// The object whose fields are being looked at.
#[derive(Clone, Default)]
struct Holder {
    wire: String,
    keys: Vec<String>,
    is_in_list: bool,
}

/// The names that fields have without the user's `rename`, by their paths on the wire.
#[derive(Default)]
struct Usual {
    spec: BTreeMap<String, String>,
    status: BTreeMap<String, String>,
    echoes: BTreeMap<String, String>,
}

struct Finder<'a> {
    subject: &'a Subject<'a>,
    usual: Usual,
    found: Vec<Renamed>,
}

/// The renamed fields of `kind`, outer ones first.
pub(super) fn decide(
    subject: &Subject<'_>,
    directory: &Directory<'_>,
    kind: &Kind,
) -> Vec<Renamed> {
    if subject.settings.fields.values().all(|field| field.renamed_from.is_none()) {
        return Vec::new();
    }
    let usual = Usual::of(subject, directory, kind).unwrap_or_default();
    let mut finder = Finder { subject, usual, found: Vec::new() };
    let top = Holder::default();
    finder.inputs(&kind.inputs, &top);
    // The filters for tags have names of their own.
    for filter in kind.filters.iter().filter(|it| !matches!(it.test, FilterTest::Tags { .. })) {
        finder.add(Section::Filter, &top, &filter.wire, &filter.name, |old| Some(old.to_owned()));
    }
    finder.outputs(&kind.outputs, &top);
    // An echo may share its wire name with the field that holds it.
    finder.usual.status = std::mem::take(&mut finder.usual.echoes);
    kind.echoes.iter().for_each(|echo| finder.status(&top, &echo.wire, &echo.status));
    let applied = applied(kind, &finder.found);
    [finder.found, applied].concat()
}

impl Finder<'_> {
    fn inputs(&mut self, inputs: &[Input], holder: &Holder) {
        for input in inputs {
            self.add(Section::Spec, holder, &input.wire, &input.name, |old| Some(old.to_owned()));
            let inner = holder.inside(&input.wire, &input.name, input.is_crd_list());
            self.inputs(input.shape.fields(), &inner);
        }
    }

    fn outputs(&mut self, outputs: &[Output], holder: &Holder) {
        for (output, name) in outputs.iter().filter_map(|it| Some((it, it.status.as_ref()?))) {
            self.status(holder, &output.wire, name);
            let inner = holder.inside(&output.wire, name, output.shape.is_list());
            self.outputs(output.shape.fields(), &inner);
        }
    }

    /// A status has the name that the spec has, or `ID` for its `Ref`, unless it has one of its own.
    fn status(&mut self, holder: &Holder, wire: &str, name: &Name) {
        let path = format!("{}{wire}", holder.wire);
        let is_ours = |it: &&Renamed| it.part == Section::Spec && it.wire == path;
        let in_spec = self.found.iter().find(is_ours).map(|it| it.to.clone());
        let usual = self.usual.spec.get(&path).cloned().zip(self.usual.status.get(&path).cloned());
        self.add(Section::Status, holder, wire, name, |old| match (&usual, &in_spec) {
            (Some((spec, status)), _) if spec == old => {
                Some(status.clone()).filter(|it| *it != name.json)
            }
            (_, Some(new)) if *new != name.json => {
                (as_id(new)? == name.json).then(|| as_id(old).unwrap_or_else(|| old.to_owned()))
            }
            _ => Some(old.to_owned()),
        });
    }

    /// `spelt` gives what a name in `renamed-from` is here.
    fn add(
        &mut self,
        part: Section,
        holder: &Holder,
        wire: &str,
        name: &Name,
        spelt: impl Fn(&str) -> Option<String>,
    ) {
        let wire = format!("{}{wire}", holder.wire);
        let earlier = self.subject.field(&wire).renamed_from.iter().flat_map(|it| &it.0);
        let from: Vec<_> = earlier.filter_map(|old| spelt(&Name::parse(old).json)).collect();
        if !from.is_empty() {
            let within = holder.keys.iter().chain(&name.group).cloned().collect();
            let (to, is_in_list) = (name.json.clone(), holder.is_in_list);
            self.found.push(Renamed { part, within, from, to, is_in_list, wire });
        }
    }
}

impl Usual {
    fn of(subject: &Subject<'_>, directory: &Directory<'_>, kind: &Kind) -> Option<Self> {
        let mut settings = subject.user.clone();
        settings
            .fields
            .values_mut()
            .filter(|it| it.renamed_from.is_some())
            .for_each(|it| it.rename = None);
        let subject = Subject::new(directory.catalog, subject.identity, &settings).ok()?;
        let bindings = references::bind(&subject, directory, &mut Report::default());
        let mut names = Names::new(subject.kind());
        let inputs = spec::decide(&subject, &bindings, &mut names);
        let mut usual = Self::default();
        usual.add_inputs(&inputs, "");
        usual.add_outputs(
            &status::decide(&subject, directory, &kind.collection.id_field, &mut names),
            "",
        );
        for echo in status::echoes(&subject, directory, &inputs) {
            usual.echoes.insert(echo.wire, echo.status.json);
        }
        Some(usual)
    }

    fn add_inputs(&mut self, inputs: &[Input], prefix: &str) {
        for input in inputs {
            self.spec.insert(format!("{prefix}{}", input.wire), input.name.json.clone());
            self.add_inputs(input.shape.fields(), &format!("{prefix}{}.", input.wire));
        }
    }

    fn add_outputs(&mut self, outputs: &[Output], prefix: &str) {
        for (output, name) in outputs.iter().filter_map(|it| Some((it, it.status.as_ref()?))) {
            self.status.insert(format!("{prefix}{}", output.wire), name.json.clone());
            self.add_outputs(output.shape.fields(), &format!("{prefix}{}.", output.wire));
        }
    }
}

impl Holder {
    fn inside(&self, wire: &str, name: &Name, is_list: bool) -> Self {
        Self {
            wire: format!("{}{wire}.", self.wire),
            keys: self.keys.iter().cloned().chain(name.keys().map(str::to_owned)).collect(),
            is_in_list: self.is_in_list || is_list,
        }
    }
}

fn as_id(reference: &str) -> Option<String> {
    let many = reference.strip_suffix("Refs").map(|role| format!("{role}IDs"));
    many.or_else(|| Some(format!("{}ID", reference.strip_suffix("Ref")?)))
}

/// The status names the last Secret that was sent after the path of its reference.
fn applied(kind: &Kind, renamed: &[Renamed]) -> Vec<Renamed> {
    let each = kind.dependencies.iter().filter_map(|dependency| {
        let to = dependency.applied.clone()?;
        let keys: Vec<_> =
            FieldPath::new(&dependency.path).unmarked().split('.').map(str::to_owned).collect();
        let mut paths = vec![keys.clone()];
        for it in renamed.iter().filter(|it| it.part == Section::Spec) {
            let at = it.within.len();
            if keys.starts_with(&it.within) && keys.get(at) == Some(&it.to) {
                let with = |(path, old): (&Vec<String>, &String)| {
                    [&path[..at], std::slice::from_ref(old), &path[at + 1..]].concat()
                };
                let pairs =
                    paths.iter().flat_map(|path| it.from.iter().map(move |old| (path, old)));
                paths = [paths.clone(), pairs.map(with).collect()].concat();
            }
        }
        let name = |path: &Vec<String>| naming::field(&format!("applied_{}", path.join(".")));
        let from: Vec<_> = paths[1..].iter().map(name).collect();
        let (part, wire) = (Section::Status, dependency.wire.clone());
        let renamed = Renamed { part, within: Vec::new(), from, to, is_in_list: false, wire };
        (!renamed.from.is_empty()).then_some(renamed)
    });
    each.collect()
}
