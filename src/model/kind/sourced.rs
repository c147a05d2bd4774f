//! The fields whose values other objects can give, and those through which a spec names them.

use super::shape::{Enum, List, Name, Object, Shape};
use super::{Input, Kind, Route, Send, Source, Target, Update};
use crate::naming;
use crate::problem::quoted;
use crate::stages::api::Limits;
use crate::stages::config::{Addresses, OnRemove};
use crate::stages::model::lower::types;

/// The most objects that one list may take values from.
const MOST_SOURCES: u64 = 64;
/// The longest spelling of an IPv6 network.
const LONGEST_CIDR: u64 = 49;

/// A top-level input that has a `from` setting.
#[derive(Debug, Clone)]
pub struct Sourced {
    /// Its name on the wire.
    pub wire: String,
    /// The kinds that can give it. A crate's kind has at least one.
    pub givers: Vec<Giver>,
    /// The addresses that it takes. A field that chooses among them has its name in the CRD.
    pub addresses: Option<Addresses>,
    /// Whether the resource may be deleted and made again for its sake.
    pub replace: bool,
    /// Whether a source is kept from being deleted.
    pub guard: bool,
    /// Whether the user asked for it, rather than the catalog offering it.
    pub wanted: bool,
}

/// A kind that can give a value.
#[derive(Debug, Clone)]
pub struct Giver {
    /// How Kubernetes knows it.
    pub target: Target,
    /// The places in its `status.resource`.
    pub paths: Vec<String>,
}

impl Kind {
    /// What can give `input` its value, if anything.
    pub fn sourced(&self, input: &Input) -> Option<&Sourced> {
        self.sourced.iter().find(|it| it.wire == input.wire)
    }

    /// The kinds that can give values to its fields.
    pub fn givers(&self) -> impl Iterator<Item = &Target> {
        self.sourced.iter().flat_map(|it| &it.givers).map(|it| &it.target)
    }

    /// The fields that a spec may have in place of `input`. No request has them.
    pub fn stand_ins(&self, input: &Input) -> Vec<Input> {
        self.sourced(input).map(|it| it.stand_ins(self.name(), input)).unwrap_or_default()
    }

    /// The top-level fields as the CRD has them: each input, and after it its stand-ins. One that
    /// has any is not required by itself.
    pub fn spec_fields(&self) -> Vec<Input> {
        let with_stand_ins = |input: &Input| {
            let (mut input, others) = (input.clone(), self.stand_ins(input));
            let excuses = Vec::from_iter(others.iter().chain(self.waived_by(&input)));
            if input.required && !excuses.is_empty() {
                let names = quoted(excuses.iter().map(|it| it.name.to_string()), "or");
                input.doc = format!("{} Required, unless the spec has {names}.", input.doc);
                input.required = false;
            }
            [input].into_iter().chain(others)
        };
        self.inputs.iter().flat_map(with_stand_ins).collect()
    }

    /// Whether objects may name each other through `input`, which is at any depth.
    pub fn is_mutual(&self, input: &Input) -> bool {
        let is_it =
            |constant: &String| input.reference().is_some_and(|it| it.constant == *constant);
        let mut dependencies = self.dependencies.iter();
        dependencies.any(|it| is_it(&it.constant) && self.mutual.contains(&it.wire))
    }
}

impl Sourced {
    /// One `<kind>Ref` for each giver if `input` is a reference, and otherwise `<field>From`.
    pub fn stand_ins(&self, kind: &str, input: &Input) -> Vec<Input> {
        let by_code = Update { route: Route::Code, on_remove: OnRemove::Keep, exact: false };
        let update = (input.update.is_some() || self.replace).then_some(by_code);
        if input.reference().is_none() {
            return vec![Input { update, ..self.selector(kind, input) }];
        }
        let reference = |Giver { target, paths }: &Giver| {
            let doc = format!(
                "Names one {} in this namespace, whose `{}` takes the place of `{}`.",
                target.name,
                paths.concat(),
                input.name
            );
            let name = naming::field(&format!("{}_ref", naming::snake(&target.name)));
            Input { update: update.clone(), ..field(&name, doc, types::object_name()) }
        };
        self.givers.iter().map(reference).collect()
    }

    fn selector(&self, kind: &str, input: &Input) -> Input {
        let name = format!("{}From", input.name);
        let type_name = format!("{kind}{}", naming::rust_type(&name));
        let variants =
            self.givers.iter().map(|it| (it.target.name.clone(), it.target.name.clone()));
        let kinds = Enum { type_name: format!("{type_name}Kind"), variants: variants.collect() };
        let required = |it: Input| Input { required: true, ..it };
        let mut fields = vec![
            required(field("kind", "The object's kind.".into(), Shape::Enum(kinds))),
            required(field("name", "Its name, in this namespace.".into(), types::object_name())),
        ];
        if self.addresses.is_some() {
            let doc = "Only its addresses in this network count. `0.0.0.0/0` is all of IPv4.";
            let (format, max_length) = (Some("cidr".to_owned()), Some(LONGEST_CIDR));
            let shape = Shape::String(Limits { format, max_length, ..Limits::default() });
            fields.push(field("cidr", doc.into(), shape));
        }
        let item = Shape::Object(Object { wire_type_name: type_name.clone(), type_name, fields });

        let place = |it: &Giver| format!("{} of a {}", quoted(&it.paths, "and"), it.target.name);
        let places = Vec::from_iter(self.givers.iter().map(place)).join(", or ");
        let following = match (&input.update, self.replace) {
            (Some(_), false) => "A change is followed.",
            (Some(_), true) => {
                "A change is followed. Deleting a source deletes the resource first."
            }
            (None, true) => {
                "A change is followed by deleting the resource and making another. Deleting a \
                 source deletes the resource first."
            }
            (None, false) => "A change after the create is only reported.",
        };
        if !input.shape.is_list() {
            let doc = format!("The object that gives `{}`: {places}. {following}", input.name);
            return field(&name, doc, item);
        }
        let doc = format!("The objects that add to `{}`: {places}. {following}", input.name);
        let list = List { item, min_items: Some(1), max_items: Some(MOST_SOURCES), set: false };
        field(&name, doc, Shape::List(Box::new(list)))
    }
}

/// An optional field that is no field on the wire.
fn field(name: &str, doc: String, shape: Shape<Input>) -> Input {
    Input {
        wire: String::new(),
        wire_rust: String::new(),
        name: Name::parse(name),
        doc,
        shape,
        form: None,
        flatten: false,
        ignores_changes: false,
        required: false,
        default: None,
        source: Source::Literal,
        create: Send::Never,
        update: None,
        echo: None,
        normalize: None,
        test_values: Some(Vec::new()),
        test_admin: false,
    }
}
