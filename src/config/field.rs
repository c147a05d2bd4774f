//! The settings of one field.

use serde::Deserialize;
use serde_json::{Number, Value};

use crate::api::{Fields, Schema, Type};

/// Declares the settings once, for both the struct and its layering.
macro_rules! settings {
    ($($(#[$meta:meta])* $name:ident: $ty:ty,)*) => {
        /// A `[kinds.<Kind>.fields.<wire_name>]` table.
        #[derive(Debug, Clone, Default, PartialEq, Deserialize)]
        #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
        pub struct FieldSettings {
            $($(#[$meta])* pub $name: Option<$ty>,)*
        }

        impl FieldSettings {
            /// These settings, with `base` filling what they leave open.
            #[must_use]
            pub fn over(self, base: &Self) -> Self {
                Self { $($name: self.$name.or_else(|| base.$name.clone()),)* }
            }
        }
    };
}

settings! {
    /// Why the description is wrong, or why the field is set up this way.
    reason: String,
    /// The parts of the API that have the field though its description does not say so.
    add: Vec<Part>,
    /// The parts of the API that lack the field though its description lists it.
    remove: Vec<Part>,
    /// Its real name on the wire, if the description misspells it. Its other settings go there.
    wire_name: String,
    /// Whether to leave the field out altogether.
    drop: bool,
    /// Its name in the CRD. `outer.inner` puts it in a group.
    rename: String,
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
    /// Whether the CRD rejects changes to it.
    immutable: bool,
    /// Whether its value comes from a Secret and stays out of the status.
    secret: bool,
    /// The Secret's key that holds it, if not its wire name.
    secret_key: String,
    /// The kind whose ID it holds. Empty if it only looks like an ID.
    refers_to: String,
    /// Whether the object that it refers to is kept from being deleted.
    guard: bool,
    /// Where a reply has its value, if not under its own name: `loadbalancers[].id`.
    echo: String,
    /// Whether an import filter has it, and who applies it.
    filter: FilterMode,
    /// The listing's query parameter for it, if not its own name.
    filter_parameter: String,
    /// Whether the status shows it.
    status: bool,
    /// What removing it from the spec does.
    on_remove: OnRemove,
    /// Whether a create sends it even when it is an empty list, to keep the server's default out.
    send_empty: bool,
    /// Whether the order of its items matters.
    ordered: bool,
    /// What the server does to its value.
    normalize: Normalize,
    /// Valid values for tests and samples, as the spec spells them. Empty to leave it out.
    test_values: Vec<Value>,
    /// Whether only an administrator may set it.
    test_admin: bool,
    /// Kinds that must exist beside the one that it refers to before a create can succeed.
    test_needs: Vec<String>,
}

/// A part of a resource's API.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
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
}

/// A type as people write it: `string`, `integer`, `number`, `boolean`, `object`, `any`,
/// `list of <type>` or `map of <type>`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct FieldType(pub Type);

/// Whether an import filter has a field, and who applies it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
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
