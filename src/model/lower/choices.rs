//! Decides what becomes of the unions in a spec, and says what was lost of the others.

mod samples;
mod variants;

use self::variants::Variants;
use crate::problem::quoted_few;
use crate::stages::api::{Caveat, Fields, Schema};
use crate::stages::model::Report;
use crate::stages::model::kind::choices::Choices;
use crate::stages::model::kind::shape::Shape;
use crate::stages::model::kind::{Input, Source};
use crate::stages::model::resource::Subject;

/// The choices among `inputs`, whose test values it keeps to one variant of each.
///
/// Also returns the top-level fields that every test must set for that.
pub(super) fn decide(
    subject: &Subject<'_>,
    inputs: &mut [Input],
    report: &mut Report,
) -> (Choices, Vec<String>) {
    let mut walker = Walker { subject, found: Found::default() };
    // An update's body numbers its variants in its own way, so only a create's count.
    let always = walker.object(inputs, &subject.resource.create.fields, "", None);
    let Found { choices, loose, one_form, undeclared } = walker.found;
    let unions: Vec<_> = choices.unions.keys().map(|path| place(path)).collect();
    for (paths, before, after) in [
        (
            unions,
            "the CRD takes only one variant of",
            "; `fields.F.required` exempts a field from that",
        ),
        (loose, "there are too many variants of", " for the CRD to check that they are not mixed"),
        (
            one_form,
            "the API takes several forms of",
            ", and the spec has one; `fields.F.type` chooses another",
        ),
        (undeclared, "the document requires", " without a type; `fields.F.type` gives one"),
    ] {
        if !paths.is_empty() {
            report.note(subject.kind(), format!("{before} {}{after}", quoted_few(paths)));
        }
    }
    (choices, always)
}

fn place(path: &str) -> String {
    if path.is_empty() { "spec.resource" } else { path }.to_owned()
}

#[derive(Default)]
struct Found {
    choices: Choices,
    loose: Vec<String>,
    one_form: Vec<String>,
    undeclared: Vec<String>,
}

struct Walker<'a> {
    subject: &'a Subject<'a>,
    found: Found,
}

/// Of the `count` variants that have some field, the one that tests use is at `index`.
#[derive(Clone, Copy)]
struct Rank {
    index: usize,
    count: usize,
}

impl Walker<'_> {
    /// Returns the fields of the object at `path` that its tests' variant needs.
    fn object(
        &mut self,
        inputs: &mut [Input],
        fields: &Fields,
        path: &str,
        outer: Option<Rank>,
    ) -> Vec<String> {
        let prefix = if path.is_empty() { String::new() } else { format!("{path}.") };
        let variants = Variants::of(self.subject, inputs, fields, &prefix);
        // An object that several variants have is a union of theirs, in their order.
        let usual = outer.filter(|it| it.count == variants.count).map_or(0, |it| it.index);
        let chosen = samples::choose(self.subject, &variants, inputs, &prefix, usual);
        if let Some((union, is_loose)) = variants.union(inputs) {
            self.found.loose.extend(is_loose.then(|| place(path)));
            self.found.choices.unions.insert(path.to_owned(), union);
        }
        for input in inputs.iter_mut() {
            let top_level = || self.subject.writable.get(&input.wire).filter(|_| path.is_empty());
            if let Some(schema) = top_level().or(fields.get(&input.wire)) {
                let index = schema.variants.iter().position(|it| it.variant == chosen);
                let rank = index.map(|index| Rank { index, count: schema.variants.len() });
                self.field(input, schema, format!("{prefix}{}", input.wire), rank);
            }
        }
        samples::keep_to(chosen, &variants, inputs)
    }

    fn field(&mut self, input: &mut Input, schema: &Schema, path: String, rank: Option<Rank>) {
        if input.source != Source::Literal {
            return;
        }
        if let Some((inner, fields)) = input.shape.fields_mut().zip(schema.fields()) {
            self.object(inner, fields, &path, rank);
            if let Some(union) = self.found.choices.unions.get(&path) {
                let what = if input.shape.is_list() { "Each item" } else { "It" };
                input.doc = format!("{} {what} {}.", input.doc, union.message);
            }
        }
        if self.subject.field(&path).ty.is_some() {
            return;
        }
        if schema.has(Caveat::IntegerOrString) && matches!(input.shape.leaf(), Shape::Any) {
            input.doc += " It takes integers and strings.";
            self.found.choices.integer_or_string.insert(path);
        } else if schema.has(Caveat::OneForm) {
            self.found.one_form.push(path);
        } else if schema.has(Caveat::Undeclared) {
            self.found.undeclared.push(path);
        }
    }
}
