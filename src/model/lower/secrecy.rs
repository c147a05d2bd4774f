//! Decides how the secrets of a document's kind are kept, hidden and compared.

use indexmap::IndexMap;

use crate::secret_names::names_a_secret;
use crate::stages::api::{Schema, Type};
use crate::stages::config::FieldSettings;
use crate::stages::model::kind::shape::Shape;
use crate::stages::model::kind::{Input, Output, Route, Secrecy, Source, WHOLE};
use crate::stages::model::resource::{Subject, corrections};

/// Fields whose entries are there to be seen, whatever they are called.
const MARKS: &[&str] = &["labels", "tags"];

pub fn decide(subject: &Subject<'_>, inputs: &[Input], outputs: &[Output]) -> Secrecy {
    let mut secrecy = Secrecy::default();
    for input in inputs.iter().filter(|input| matches!(input.route(), Some(Route::Body(_)))) {
        let paths = unshown(subject, input);
        secrecy.unshown.extend((!paths.is_empty()).then(|| (input.wire.clone(), paths)));
    }
    secrecy.unsure = untested_keys(&subject.settings.fields);
    if !subject.is_inferred() {
        return secrecy;
    }
    for (path, key) in Output::kept(outputs) {
        let path = path.iter().map(|output| output.wire.as_str()).collect::<Vec<_>>().join(".");
        secrecy.unsure.extend((!subject.is_promised(&path)).then(|| key.to_owned()));
        if subject.is_shown_once(&path) {
            secrecy.once.push((key.to_owned(), path));
        } else if !subject.edition().is_first() {
            secrecy.always.push((key.to_owned(), path));
        }
    }
    screen(subject, outputs, ("", ""), &mut secrecy);
    in_json(subject, inputs, "", &mut secrecy.in_json);
    secrecy
}

/// The dotted wire paths inside a top-level input that are secrets, or that replies lack.
pub fn unshown(subject: &Subject<'_>, input: &Input) -> Vec<String> {
    // The catalog's replies have all that is sent, unless a setting says otherwise.
    let is_reshaped = !subject.is_inferred()
        && subject.user.fields.iter().any(|(path, field)| {
            let rest = path.strip_prefix(&input.wire);
            rest.is_some_and(|it| it.starts_with('.')) && field.remove.is_some()
        });
    if (subject.edition().is_first() && !is_reshaped) || input.shape.object().is_none() {
        return Vec::new();
    }
    let echo = subject.echo(&input.wire).filter(|echo| echo.inner.is_none());
    let shown = echo.and_then(|echo| subject.resource.response.get(&echo.outer));
    let mut paths = Vec::new();
    match shown {
        // Servers that describe credentials in replies seldom put them there.
        Some(shown) if !(input.holds_a_secret() && names_a_secret(&input.wire)) => {
            lacking(input.shape.fields(), shown, "", &mut paths);
        }
        _ => paths.extend(input.holds_a_secret().then(|| WHOLE.to_owned())),
    }
    paths
}

fn lacking(inputs: &[Input], holder: &Schema, prefix: &str, paths: &mut Vec<String>) {
    let (known, anything) = (holder.fields().filter(|it| !it.is_empty()), Schema::default());
    for input in inputs {
        let path = format!("{prefix}{}", input.wire);
        let shown = known.map_or(Some(&anything), |fields| fields.get(&input.wire));
        let is_secret = matches!(input.source, Source::Secret { .. });
        match shown.filter(|it| !is_secret && !it.write_only && is_alike(&input.shape, it)) {
            Some(shown) => lacking(input.shape.fields(), shown, &format!("{path}."), paths),
            None => paths.push(path),
        }
    }
}

/// Whether both are single values, lists or objects.
fn is_alike(sent: &Shape<Input>, shown: &Schema) -> bool {
    match (sent, &shown.ty) {
        (Shape::Any, _) | (_, Type::Any) => true,
        (Shape::List(list), Type::List(item)) => is_alike(&list.item, item),
        (Shape::Map(_) | Shape::Object(_), Type::Map(_) | Type::Object(_)) => true,
        (_, Type::List(_) | Type::Map(_) | Type::Object(_)) => false,
        (sent, _) => sent.is_scalar(),
    }
}

/// `wire` and `status` are the paths of the object that has `outputs`, each with a last dot.
fn screen(
    subject: &Subject<'_>,
    outputs: &[Output],
    (wire, status): (&str, &str),
    secrecy: &mut Secrecy,
) {
    let is_open = |path: &str| subject.field(path).secret == Some(false);
    for output in outputs {
        let Some(name) = &output.status else { continue };
        let (path, place) = (format!("{wire}{}", output.wire), format!("{status}{name}"));
        let fields = output.shape.fields();
        let has = |name: &str| fields.iter().any(|it| it.wire == name && it.status.is_some());
        let has_pairs =
            has("value") && (has("name") || has("key")) && !is_open(&format!("{path}.value"));
        if subject.field(&path).secret == Some(true) || is_emptied(subject, &path, output) {
            secrecy.unfilled.push(place);
            continue;
        }
        if (is_untyped(&output.shape) || has_pairs)
            && !is_open(&path)
            && !MARKS.contains(&output.wire.as_str())
        {
            secrecy.screened.push(place.clone());
        }
        screen(subject, fields, (&format!("{path}."), &format!("{place}.")), secrecy);
    }
}

/// Whether an object is untyped only because all of its fields are hidden.
pub fn is_emptied(subject: &Subject<'_>, path: &str, output: &Output) -> bool {
    let fields = corrections::lookup(&subject.resource.response, path).and_then(Schema::fields);
    let is_hidden = |(name, field): (&String, &Schema)| {
        field.write_only || subject.is_secret(&format!("{path}.{name}"), field)
    };
    output.shape.fields().iter().all(|field| field.status.is_none())
        && fields.is_some_and(|fields| fields.iter().any(is_hidden))
}

fn is_untyped(shape: &Shape<Output>) -> bool {
    match shape {
        Shape::List(list) => is_untyped(&list.item),
        Shape::Map(value) => matches!(**value, Shape::String(_)) || !value.is_scalar(),
        shape => matches!(shape, Shape::Any),
    }
}

fn in_json(subject: &Subject<'_>, inputs: &[Input], prefix: &str, constants: &mut Vec<String>) {
    for input in inputs {
        let path = format!("{prefix}{}", input.wire);
        if let Source::Secret { constant, .. } = &input.source
            && corrections::lookup(&subject.writable, &path).is_some_and(|it| it.ty != Type::String)
        {
            constants.push(constant.clone());
        }
        in_json(subject, input.shape.fields(), &format!("{path}."), constants);
    }
}

/// The keys of the output Secret that `test-values = []` keeps tests from expecting.
pub fn untested_keys(fields: &IndexMap<String, FieldSettings>) -> Vec<String> {
    let untested = fields.values().filter(|it| it.test_values.as_ref().is_some_and(Vec::is_empty));
    untested.filter_map(|field| field.output_key.clone()).collect()
}
