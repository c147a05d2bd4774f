//! Makes up the resource of a kind that nothing describes, from its path and its settings.

use super::{corrections, operations};
use crate::field_path::FieldPath;
use crate::naming;
use crate::stages::api::{Operation, Resource, Schema, Type, Verb};
use crate::stages::catalog::Service;
use crate::stages::config::{
    ApiSettings, DependencySpec, FieldSettings, FieldType, KindSettings, Part,
};
use crate::stages::model::NAME;
use crate::stages::model::kind::Input;
use crate::stages::model::lower::{slots, types};

const ID: &str = "id";

/// The parts that have a field whose settings do not say.
const EVERY_CALL: [Part; 3] = [Part::Create, Part::Update, Part::Response];

/// The resource at `path`, and the settings that go under the user's.
pub fn resource(service: &Service, path: &str, user: &KindSettings) -> (Resource, KindSettings) {
    let habits = service.habits();
    let mut implied = service.usual_settings(path);
    let stated = user.clone().over(&implied);
    let mut resource = blank(path, &stated.api);

    for name in [stated.name_field.as_deref().unwrap_or(NAME), "description"] {
        if !name.is_empty() && stated.fields.get(name).is_none_or(|it| it.ty.is_none()) {
            declare(&mut resource, name, &Type::String, &EVERY_CALL);
        }
    }
    // A field goes in before those inside it.
    let mut typed: Vec<_> =
        stated.fields.iter().filter_map(|(at, it)| Some((at, it, &it.ty.as_ref()?.0))).collect();
    typed.sort_by_key(|(path, ..)| FieldPath::new(path).segments().count());
    for (path, field, ty) in typed {
        // A client may choose an ID that is text, but servers do the numbering.
        let is_numbered = *ty != Type::String && resource.id_field.as_ref() == Some(path);
        let usual: &[Part] = if is_numbered { &[Part::Response] } else { &EVERY_CALL };
        declare(&mut resource, path, ty, field.add.as_deref().unwrap_or(usual));
    }
    for spec in user.required_dependencies.iter().chain(&user.optional_dependencies) {
        refer(&mut resource, spec, &[Part::Create, Part::Response], user, &mut implied);
    }
    for spec in &user.import_dependencies {
        refer(&mut resource, spec, &[Part::Response], user, &mut implied);
    }
    let id = resource.id_field.clone().unwrap_or_default();
    resource.response.entry(id).or_insert_with(|| Type::String.into());
    for filter in habits.iter().flat_map(|habits| &habits.filters) {
        resource
            .filters
            .extend(resource.response.get(filter).map(|it| (filter.clone(), it.clone())));
    }
    if user.client_crate.is_some() {
        // The user's code is told of a field that was removed, and knows what undoes it.
        let updated = resource.update.iter_mut().flat_map(|update| update.fields.values_mut());
        updated.for_each(|field| field.nullable = true);
    }
    (resource, implied)
}

/// The `defaults` of a service, less those that correct its description. A user who declares a
/// field means it as declared.
pub fn defaults(mut defaults: KindSettings, user: &KindSettings) -> KindSettings {
    for (path, field) in &mut defaults.fields {
        (field.wire_name, field.ty, field.add, field.remove) = (None, None, None, None);
        let declared = user.fields.get(path).and_then(|it| it.ty.as_ref());
        if declared.is_some() {
            field.drop = None;
        }
        let value = field.test_values.iter().flatten().next();
        let is_unlike = |ty: &FieldType| {
            value.is_some_and(|value| {
                !types::admits(&types::plain::<Input>(&ty.0.clone().into()), value)
            })
        };
        if declared.is_some_and(is_unlike) {
            (field.on_remove, field.test_values) = (None, None);
        }
    }
    defaults
}

/// Neutron's way: `firewall_rules` holds a listing, and `firewall_rule` wraps one item.
fn blank(path: &str, api: &ApiSettings) -> Resource {
    let collection =
        naming::without_format(path).rsplit('/').next().unwrap_or(path).trim_start_matches("os-");
    let list_key = collection.replace('-', "_");
    let mut resource = Resource {
        path: path.to_owned(),
        item_path: naming::item_path(path),
        envelope: Some(naming::singular(&list_key)),
        list_key: Some(list_key),
        id_field: Some(ID.to_owned()),
        update: Some(Operation { verb: Verb::Put, ..Operation::default() }),
        ..Resource::default()
    };
    // A client crate has a name for its resources, and no path or body.
    if !path.starts_with('/') {
        (resource.envelope, resource.list_key) = (None, None);
    }
    let api = ApiSettings { fields: None, ..api.clone() };
    corrections::calls(&mut resource, &api);
    resource
}

fn declare(resource: &mut Resource, path: &str, ty: &Type, parts: &[Part]) {
    for &part in parts {
        if let Some((fields, name)) = corrections::holder(resource, part, path) {
            fields.entry(name.to_owned()).or_insert_with(|| Schema::from(ty.clone()));
        }
    }
}

/// Gives a dependency a field for its ID, unless the path or the settings have one.
fn refer(
    resource: &mut Resource,
    spec: &DependencySpec,
    parts: &[Part],
    user: &KindSettings,
    implied: &mut KindSettings,
) {
    let is_for_it = |path: &String| match user.fields.get(path).and_then(|it| it.refers_to.as_ref())
    {
        Some(kind) => naming::folded(kind) == naming::folded(&spec.kind),
        None => is_named_after(path, &spec.kind) && resource.id_field.as_ref() != Some(path),
    };
    let holds_text = |path: &String| {
        corrections::find(resource, path).is_some_and(|it| *it.leaf() == Type::String)
    };
    let parents = operations::parents(resource, &user.operations);
    let mut paths: Vec<_> = match &spec.field {
        Some(path) => vec![FieldPath::new(path).unmarked().to_string()],
        None => {
            let fields = corrections::paths(resource).into_iter().filter(holds_text);
            parents.iter().cloned().chain(fields).filter(is_for_it).collect()
        }
    };
    if paths.is_empty() {
        let usual = format!("{}_id", naming::snake(&spec.kind));
        let is_its_own = resource.id_field.as_ref() == Some(&usual);
        paths.push(if is_its_own { format!("parent_{usual}") } else { usual });
    }
    for path in paths {
        if !parents.contains(&path) && corrections::find(resource, &path).is_none() {
            let ty = match path.ends_with("_ids") {
                true => Type::List(Box::new(Type::String.into())),
                false => Type::String,
            };
            declare(resource, &path, &ty, parts);
        }
        let refers_to = Some(spec.kind.clone());
        implied.fields.insert(path, FieldSettings { refers_to, ..FieldSettings::default() });
    }
}

/// Whether a field's name says that it holds the ID of a `kind`, as `vip_subnet_id` and `subnets`
/// do for Subnet, and `policy_id` does for FirewallPolicy.
pub fn is_named_after(path: &str, kind: &str) -> bool {
    let (mut words, has_suffix) = slots::stem(FieldPath::new(path).last());
    let last = words.pop().map(|word| naming::singular(&word));
    words.extend(last);
    let ends_with = |long: &[String], short: &[String]| {
        (0..long.len()).any(|skip| long[skip..].concat() == short.concat())
    };
    let kind = naming::words(kind);
    words.concat() == kind.concat()
        || (has_suffix && (ends_with(&words, &kind) || ends_with(&kind, &words)))
}
