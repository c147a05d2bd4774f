//! The table by which `manager export` makes a spec of a status.

use serde::Serialize;
use serde_json::{Value, json};

use super::examples;
use crate::naming;
use crate::stages::config::{Form, Layout, Pattern};
use crate::stages::model::kind::shape::Shape;
use crate::stages::model::kind::{Input, Kind, Output, Source};

/// The runtime's `Export`, as the actuator's template prints it.
#[derive(Debug, Serialize)]
pub struct Export<'a> {
    mirrors: Vec<Mirror>,
    /// The field of the status after which an object is named.
    name: Option<String>,
    owner: Option<&'a str>,
    only: &'a [Pattern],
    except: &'a [Pattern],
    exclusive: Vec<Vec<String>>,
    cloud_wide: bool,
}

/// A place in the spec, and where its value comes from.
#[derive(Debug, Default, Serialize)]
struct Mirror {
    path: String,
    /// Its place in the status, if it has one.
    source: Option<String>,
    /// It is the resource's ID.
    is_id: bool,
    /// One side has as text what the other has as a number or a boolean.
    respelt: bool,
    required: bool,
    /// JSON for its true value where the status has none.
    or: Option<String>,
    /// JSON for a value that is only valid.
    stand_in: Option<String>,
}

/// A field of the status.
struct Shown<'a> {
    path: String,
    shape: &'a Shape<Output>,
    form: Option<Form>,
}

impl<'a> Export<'a> {
    pub fn of(kind: &'a Kind) -> Self {
        let settings = &kind.export;
        let is_omitted = |input: &Input| settings.omit.iter().flatten().any(|it| *it == input.wire);
        let inputs = kind.inputs.iter().filter(|input| !is_omitted(input));
        let names = |group: &Vec<String>| {
            Vec::from_iter(group.iter().filter_map(|it| Some(kind.input(it)?.name.to_string())))
        };
        let name = kind.output(&kind.name_field).and_then(|it| it.status.as_ref());
        Self {
            mirrors: inputs.flat_map(|input| of_input(kind, input)).collect(),
            name: name.map(ToString::to_string),
            owner: settings
                .owner
                .as_deref()
                .filter(|it| !it.is_empty() && settings.cloud_wide != Some(true)),
            only: settings.only.as_deref().unwrap_or_default(),
            except: settings.except.as_deref().unwrap_or_default(),
            exclusive: kind.exactly_one_of.iter().map(names).collect(),
            cloud_wide: settings.cloud_wide == Some(true),
        }
    }
}

fn of_input(kind: &Kind, input: &Input) -> Vec<Mirror> {
    let path = input.name.to_string();
    // The runtime knows the parents under which it has listed a resource.
    if kind.collection.parents.contains(&input.wire) {
        return vec![Mirror {
            source: Some(path.clone()),
            path,
            required: true,
            or: input.default.as_ref().map(ToString::to_string),
            ..Mirror::default()
        }];
    }
    let mut mirrors = shown(kind, input, &path).unwrap_or_default();
    let is_shown = !mirrors.is_empty();
    let is_alternative = kind.exactly_one_of.iter().any(|group| group.first() == Some(&input.wire));
    let mut whole = Mirror { path: path.clone(), required: input.required, ..Mirror::default() };
    if input.required || is_alternative {
        whole.or = true_value(input, is_shown).map(|it| it.to_string());
        let may_lack = !is_shown || input.reference().is_some();
        let stand_in = (may_lack && whole.or.is_none()).then(|| stand_in(kind, input));
        whole.stand_in = stand_in.flatten().map(|it| it.to_string());
    }
    match mirrors.first_mut() {
        None => mirrors.push(whole),
        Some(first) => {
            (first.required, first.or, first.stand_in) = (whole.required, whole.or, whole.stand_in);
        }
    }
    mirrors
}

/// The mirrors of a top-level input, if the status has all that it cannot do without.
fn shown(kind: &Kind, input: &Input, path: &str) -> Option<Vec<Mirror>> {
    if input.holds_a_secret() || input.flatten {
        return None;
    }
    if input.wire == kind.collection.id_field && matches!(input.shape, Shape::String(_)) {
        return Some(vec![Mirror { path: path.to_owned(), is_id: true, ..Mirror::default() }]);
    }
    if let Some(echo) = kind.echoes.iter().find(|echo| echo.wire == input.wire) {
        let (path, source) = (path.to_owned(), echo.status.to_string());
        return pair(input, path, Shown { path: source, shape: &echo.shape(), form: None });
    }
    let output = kind.output(&input.echo.as_ref()?.outer)?;
    pair(input, path.to_owned(), Shown::of(output, "")?)
}

fn pair(input: &Input, path: String, shown: Shown<'_>) -> Option<Vec<Mirror>> {
    let (wanted, found) = (input.shape.leaf(), shown.shape.leaf());
    let shows_a_list = shown.shape.is_list() || shown.form == Some(Form::OneItem);
    let is_list = input.shape.is_list() || input.form == Some(Form::OneItem);
    let each = |path: &str, is_list| format!("{path}{}", if is_list { "[]" } else { "" });
    let (items, shown_items) = (each(&path, is_list), each(&shown.path, shows_a_list));
    let mirror = |path, source| Mirror { path, source: Some(source), ..Mirror::default() };

    if let (Shape::Object(wanted), Shape::Object(found)) = (wanted, found) {
        let mut mirrors = Vec::new();
        for field in &wanted.fields {
            let output = found.fields.iter().find(|output| output.wire == field.wire);
            let shown = output.and_then(|it| Shown::of(it, &format!("{shown_items}.")));
            match shown.and_then(|it| pair(field, format!("{items}.{}", field.name), it)) {
                Some(inner) => mirrors.extend(inner),
                None if field.required => return None,
                None => {}
            }
        }
        return (!mirrors.is_empty()).then_some(mirrors);
    }
    // An ID often comes back inside an object that stands for it.
    if let (true, Shape::Object(found)) = (wanted.is_scalar(), found) {
        let id = found.fields.iter().find(|it| it.wire == "id").filter(|_| input.resolves())?;
        return Some(vec![mirror(items, format!("{shown_items}.{}", id.status.as_ref()?))]);
    }
    let is_text = |shape: &Shape<_>| matches!(shape, Shape::String(_) | Shape::Enum(_));
    let shows_text = matches!(found, Shape::String(_) | Shape::Enum(_));
    let respelt = match (wanted, found) {
        (Shape::Map(_), Shape::Map(_))
            if input.form.and_then(Form::pair_key) != shown.form.and_then(Form::pair_key) =>
        {
            return None;
        }
        (Shape::Map(_), Shape::Map(_)) | (Shape::Any, Shape::Map(_)) => false,
        (_, Shape::Any) if !input.resolves() => false,
        (Shape::Any, _) if found.is_scalar() => false,
        _ if wanted.is_scalar() && found.is_scalar() => is_text(wanted) != shows_text,
        _ => return None,
    };
    let is_whole = is_list == shows_a_list && !respelt || !wanted.is_scalar();
    let mirror = if is_whole { mirror(path, shown.path) } else { mirror(items, shown_items) };
    Some(vec![Mirror { respelt, ..mirror }])
}

impl<'a> Shown<'a> {
    fn of(output: &'a Output, prefix: &str) -> Option<Self> {
        let path = format!("{prefix}{}", output.status.as_ref()?);
        Some(Self { path, shape: &output.shape, form: output.form })
    }
}

/// What a field must be if the status has nothing for it. A status leaves out whatever is empty.
fn true_value(input: &Input, is_shown: bool) -> Option<Value> {
    match &input.shape {
        Shape::Enum(only) if only.variants.len() == 1 => Some(only.variants[0].0.as_str().into()),
        _ if !is_shown => None,
        _ if input.is_crd_list() => Some(json!([])),
        Shape::Map(_) => Some(json!({})),
        _ => None,
    }
}

/// A manager waits for what a mutable reference names, and a bare spec cannot ignore a field.
fn stand_in(kind: &Kind, input: &Input) -> Option<Value> {
    let is_followed = input.update.is_some()
        && input.flattened().iter().any(|it| it.reference().is_some())
        && kind.actions.get(&input.wire).is_none_or(|action| !action.on_edit_only);
    if is_followed || kind.layout == Layout::Bare {
        return None;
    }
    let name = |input: &Input| {
        let field = naming::kebab(input.name.json.trim_end_matches("Ref"));
        format!("{{name}}-{field}")
    };
    match input.source {
        Source::Literal if input.name.json == "outputSecretRef" => Some(name(input).into()),
        Source::Secret { .. } => Some(name(input).into()),
        _ => examples::any_value(input, &name),
    }
}
