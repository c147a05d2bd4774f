//! The settings of one field.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Map, Number, Value};

use super::{Action, Changes, Items, OneOrMore, Sources};
use crate::stages::api::{Fields, Schema, Type};

settings! {
    /// A `[kinds.<Kind>.fields.<wire_name>]` table.
    FieldSettings {
    /// Why the description is wrong, or why the field is set up this way.
    reason: String,
    /// The parts of the API that have the field though its description does not say so.
    add: Vec<Part>,
    /// The parts of the API that lack the field though its description lists it.
    remove: Vec<Part>,
    /// Its real name on the wire, if the description misspells it. Its other settings go there.
    wire_name: String,
    /// Its name in an update, where that differs.
    update_name: String,
    /// Whether the spec has it. If not, only a hook or `builtin.rs` can set it in a request.
    spec: bool,
    /// How the CRD, or for `id-objects` a request, spells it.
    form: Form,
    /// Whether a map's entries go among the other fields of a request.
    flatten: bool,
    /// The calls that add and remove its items, if an update does not take it.
    items: Items,
    /// The call that takes a list of changes to its items, if an update does not take it.
    changes: Changes,
    /// The call that starts a change to it, if an update does not take it.
    action: Action,
    /// What a change does, if no update takes it. By default the CRD rejects one.
    on_change: OnChange,
    /// Whether to leave the field out altogether.
    drop: bool,
    /// Its name in the CRD. `outer.inner` puts it in a group.
    rename: String,
    /// The name, or names, that it had in the CRD before. Objects may still use them.
    renamed_from: OneOrMore,
    /// Its name in the status, where that differs.
    status_name: String,
    /// Its documentation.
    doc: String,
    /// Its type.
    #[serde(rename = "type")]
    ty: FieldType,
    /// Its string format, or `int32` or `int64`. Empty for none.
    format: String,
    /// The values that it may take. Empty for any.
    #[serde(rename = "enum")]
    values: Vec<Value>,
    /// Values of `enum` that it takes only if the spec has another field, each with that field.
    enum_needs: IndexMap<String, String>,
    /// Its least value.
    minimum: Number,
    /// Its greatest value.
    maximum: Number,
    /// Its least length.
    min_length: u64,
    /// Its greatest length.
    max_length: u64,
    /// The regular expression that it must match. Empty for none.
    pattern: String,
    /// The most items that it may have.
    max_items: u64,
    /// The value that the CRD fills in.
    default: Value,
    /// Whether a managed object must give it.
    required: bool,
    /// Other fields, any of which lets a spec leave this required text out. Its Rust type stays, and is empty then.
    required_unless: Vec<String>,
    /// What requests have for it when `required-unless` has let it be left out. By default they lack it.
    when_absent: String,
    /// Whether the CRD rejects changes to it.
    immutable: bool,
    /// Whether its value comes from a Secret and stays out of the status.
    secret: bool,
    /// The Secret's key that holds it, if not its wire name.
    secret_key: String,
    /// The key under which a reply's value goes into the Secret that `outputSecretRef` names.
    output_key: String,
    /// The kind whose ID it holds. Empty if it only looks like an ID.
    refers_to: String,
    /// Whether the object that it refers to is kept from being deleted.
    guard: bool,
    /// What follows the kind's name in the guard's.
    guard_suffix: String,
    /// The field of the other object's `status.resource` that it holds, if not the ID.
    refers_by: String,
    /// Whether objects may name each other, or themselves, through it. It then needs only the other
    /// resource's ID, and is sent after the create.
    mutual: bool,
    /// The other objects that can give its value, which a spec then names in `<field>From`.
    from: Sources,
    /// Whether using the other object changes its resource, which is then read again.
    refreshes: bool,
    /// Whether the other object's credentials are used, by a kind whose layout is `bare`.
    lends_credentials: bool,
    /// The kind of the object that the kind's own code makes when the field is set.
    owns: String,
    /// Where a reply has its value, if not under its own name: `loadbalancers[].id`.
    echo: String,
    /// Whether an import filter has it, and who applies it.
    filter: FilterMode,
    /// The listing's query parameter for it, if not its own name.
    filter_parameter: String,
    /// Whether the status shows it.
    status: bool,
    /// What the status shows when a reply lacks it.
    status_default: Value,
    /// What removing it from the spec does.
    on_remove: OnRemove,
    /// Whether a create sends it even when it is an empty list, to keep the server's default out.
    send_empty: bool,
    /// Whether the order of its items matters.
    ordered: bool,
    /// Whether the server adds items of its own to it, which are then no difference.
    server_adds: bool,
    /// What the server does to its value.
    normalize: Normalize,
    /// Valid values for tests and samples, as the spec spells them. Empty to leave it out.
    test_values: Vec<Value>,
    /// Whether only an administrator may set it.
    test_admin: bool,
    /// Kinds that must exist beside the one that it refers to before a create can succeed.
    test_needs: Vec<String>,
    /// The object that it names in tests, if the usual one of that kind will not do.
    test_object: Box<TestObject>,
    }
}

/// How a value is spelt, where that differs between the CRD and the wire.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    /// The CRD has a map as a list of `{name, value}`.
    NameValue,
    /// The CRD has a map as a list of `{key, value}`.
    KeyValue,
    /// The CRD has an object as a list of at most one.
    OneItem,
    /// A request has a list of IDs as a list of `{id}`.
    IdObjects,
    /// A request has an ID, or each of a list, as a number.
    IdNumbers,
}

impl Form {
    /// What the key of a pair is called, if this is a list of pairs.
    pub fn pair_key(self) -> Option<&'static str> {
        match self {
            Self::NameValue => Some("name"),
            Self::KeyValue => Some("key"),
            Self::OneItem | Self::IdObjects | Self::IdNumbers => None,
        }
    }

    /// Whether it is about the CRD, and not about requests.
    pub fn is_of_crd(self) -> bool {
        !matches!(self, Self::IdObjects | Self::IdNumbers)
    }
}

/// What a change does to a field that no update takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum OnChange {
    /// It is accepted, and has no effect.
    Ignore,
    /// A hook or `builtin.rs` applies it.
    Code,
}

/// An object that tests make for one reference. References that give one name share it.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct TestObject {
    /// What its name ends with.
    pub name: String,
    /// The filter by which it is imported, if the cloud has it already.
    pub filter: Option<Map<String, Value>>,
    /// What its `spec.resource` has beyond the required fields.
    #[serde(default)]
    pub resource: Map<String, Value>,
}

/// A part of a resource's API.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    /// The body of a create.
    Create,
    /// The body of an update.
    Update,
    /// A reply.
    Response,
    /// A listing's query.
    Filter,
    /// The spec alone. A hook or `builtin.rs` makes something of it.
    Spec,
}

/// A type as people write it: `string`, `integer`, `number`, `boolean`, `object`, `any`,
/// `list of <type>` or `map of <type>`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "String"))]
#[serde(try_from = "String")]
pub struct FieldType(pub Type);

/// Whether an import filter has a field, and who applies it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum FilterMode {
    /// The filter lacks it.
    None,
    /// The API is asked, and the controller checks the answer.
    Server,
    /// The API has no such filter; the controller applies it.
    Client,
}

/// What removing a field from the spec does.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum OnRemove {
    /// Nothing: the last value stays.
    Keep,
    /// Sends an empty string, list or map.
    Empty,
    /// Sends `null`.
    Null,
    /// Sends this value.
    Set(Value),
}

/// What a server does to a string.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Normalize {
    /// Turns it to lower case.
    Lowercase,
    /// Turns it to upper case.
    Uppercase,
}

impl TryFrom<String> for FieldType {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        fn parse(text: &str) -> Option<Type> {
            let inner = |prefix| Some(Box::new(Schema::from(parse(text.strip_prefix(prefix)?)?)));
            match text {
                "string" => Some(Type::String),
                "integer" => Some(Type::Integer),
                "number" => Some(Type::Number),
                "boolean" => Some(Type::Boolean),
                "object" => Some(Type::Object(Fields::new())),
                "any" => Some(Type::Any),
                _ => inner("list of ").map(Type::List).or_else(|| inner("map of ").map(Type::Map)),
            }
        }
        parse(text.trim()).map(Self).ok_or_else(|| {
            format!(
                "`{text}` is no type; write `string`, `integer`, `number`, `boolean`, `object`, \
                 `any`, `list of <type>` or `map of <type>`"
            )
        })
    }
}
