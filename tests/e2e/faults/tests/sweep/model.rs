//! The kinds of the swept crate, as `tests/e2e/sweeping/templates` describes them.

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::{fmt, fs};

use orc_faults::AnyKind;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::server::Server;
use crate::stage::SECRET;

#[derive(Deserialize)]
pub struct Kind {
    pub name: String,
    pub plural: String,
    pub group: String,
    pub collection: Collection,
    /// Its calls, if they are not the usual ones of its collection.
    operations: Option<Operations>,
    /// The kinds of the objects that it makes.
    pub owns: Vec<String>,
    /// An object with every field, after all that it depends on.
    pub manifests: Vec<Value>,
    /// The body of an update that contradicts that object, or null if no update can.
    pub update: Value,
    /// That object's `spec.resource`, with only what a create needs.
    pub minimal: Value,
    pub fields: Vec<Field>,
}

#[derive(Deserialize)]
pub struct Collection {
    pub client: String,
    pub item_path: String,
    pub parents: Vec<String>,
    envelope: Option<String>,
    bare_requests: bool,
    pub id_field: String,
    update_verb: String,
    pub update_repeats: Vec<String>,
    pub json_patch: Option<String>,
    pub patch_replaces: bool,
    pub microversion: Option<String>,
}

#[derive(Deserialize)]
struct Operations {
    read: Option<Operation>,
    list: Option<Value>,
    update: Option<Operation>,
}

#[derive(Deserialize)]
struct Operation {
    method: String,
    path: String,
    query: Vec<(String, String)>,
    request: String,
    reply: String,
}

/// A field of the spec, and its place in the API.
#[derive(Deserialize)]
pub struct Field {
    keys: Vec<String>,
    pub wire: String,
    echo: Option<String>,
    pub source: Source,
    by: Option<String>,
    form: Option<Form>,
    flatten: bool,
    /// What carries a change. Without one the field is immutable.
    pub route: Option<Route>,
    pub update_wire: Option<String>,
    /// Whether the model says `on-remove = "keep"`.
    pub keeps: bool,
    pub removed_value: Option<Value>,
    /// Valid values, as the spec spells them.
    pub values: Vec<Value>,
    pub fields: Vec<Field>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    Literal,
    Name,
    Reference,
    Secret,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Route {
    Body,
    Tags,
    Items,
    Code,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Form {
    NameValue,
    KeyValue,
    OneItem,
    IdObjects,
    IdNumbers,
}

/// The statuses of the objects that a spec can name, by their names.
pub type Family = BTreeMap<String, Value>;

/// The kind of that name.
pub fn kind(name: &str) -> &'static Kind {
    static KINDS: LazyLock<Vec<Kind>> = LazyLock::new(|| {
        let read = |entry: std::io::Result<fs::DirEntry>| {
            let path = entry.expect("a file").path();
            serde_json::from_slice(&fs::read(&path).expect("a readable file"))
                .unwrap_or_else(|error| panic!("{}: {error}", path.display()))
        };
        fs::read_dir(crate::setting("ORC_MODEL"))
            .expect("ORC_MODEL is a folder")
            .map(read)
            .collect()
    });
    KINDS.iter().find(|kind| kind.name == name).unwrap_or_else(|| panic!("no kind {name}"))
}

impl Kind {
    /// Whether all of its resources can be found: in a listing, or as the one under each parent.
    pub fn can_be_listed(&self) -> bool {
        let is_singleton = |read: &Operation| {
            !read.path.contains("{id}") && read.query.iter().all(|(_, it)| !it.contains("{id}"))
        };
        let operations = self.operations.as_ref();
        operations.is_none_or(|it| it.list.is_some() || it.read.as_ref().is_some_and(is_singleton))
    }

    /// The key that wraps the resource in the reply to a read.
    pub fn reply_key(&self) -> Option<&str> {
        match self.operations.as_ref().and_then(|it| it.read.as_ref()) {
            Some(read) => Some(read.reply.as_str()).filter(|key| !key.is_empty()),
            None => self.collection.envelope.as_deref(),
        }
    }

    /// The key that wraps the fields of an update.
    pub fn request_key(&self) -> Option<&str> {
        match self.stated_update() {
            Some(update) => Some(update.request.as_str()).filter(|key| !key.is_empty()),
            None => self.collection.envelope.as_deref().filter(|_| !self.collection.bare_requests),
        }
    }

    /// The method of an update, and its path if that is not the resource's.
    pub fn update_call(&self) -> (&str, Option<&str>) {
        match self.stated_update() {
            Some(it) => {
                (&it.method, Some(&*it.path).filter(|path| *path != self.collection.item_path))
            }
            None => (&self.collection.update_verb, None),
        }
    }

    fn stated_update(&self) -> Option<&Operation> {
        self.operations.as_ref()?.update.as_ref()
    }
}

impl fmt::Debug for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl AnyKind for &'static Kind {
    const API_VERSION: &str = "openstack.k-orc.cloud/v1alpha1";

    fn api_version(self) -> String {
        format!("{}/v1alpha1", self.group)
    }

    fn credentials() -> Value {
        match Server::find() {
            Some(_) => json!({"secretName": crate::setting("ORC_SECRET")}),
            None => json!({"secretName": SECRET, "cloudName": "openstack"}),
        }
    }

    fn plural(self) -> String {
        self.plural.clone()
    }
}

impl Field {
    /// `portRange.min`
    pub fn name(&self) -> String {
        self.keys.join(".")
    }

    /// `/portRange/min`
    pub fn pointer(&self) -> String {
        format!("/{}", self.keys.join("/"))
    }

    /// Its schema, within that of the object that has it. Null if the CRD lacks it.
    pub fn schema<'a>(&self, outer: &'a Value) -> &'a Value {
        self.keys.iter().fold(outer, |schema, key| &schema["properties"][key])
    }

    /// What the key of a pair is called, if the spec has this map as a list of pairs.
    pub fn pair_key(&self) -> Option<&'static str> {
        match self.form? {
            Form::NameValue => Some("name"),
            Form::KeyValue => Some("key"),
            Form::OneItem | Form::IdObjects | Form::IdNumbers => None,
        }
    }

    /// A value of the spec, in the API's terms. Secrets inside it are left out.
    pub fn to_wire(&self, value: &Value, family: &Family) -> Value {
        match (value, self.pair_key()) {
            (Value::Array(pairs), Some(key)) => pairs
                .iter()
                .filter_map(|it| Some((it[key].as_str()?, it["value"].clone())))
                .collect(),
            (Value::Array(_), _) if self.form == Some(Form::OneItem) => {
                self.to_wire(&value[0], family)
            }
            (Value::Array(items), _) => items.iter().map(|it| self.to_wire(it, family)).collect(),
            (Value::String(name), _) if self.source == Source::Reference => {
                let status = family.get(name).unwrap_or(&Value::Null);
                self.by.as_ref().map_or(&status["id"], |by| &status["resource"][by]).clone()
            }
            (Value::Object(_), _) if !self.fields.is_empty() => {
                let entry = |field: &Self| {
                    let inner = value.pointer(&field.pointer())?;
                    Some((field.wire.clone(), field.to_wire(inner, family)))
                };
                let fields = self.fields.iter().filter(|field| field.source != Source::Secret);
                fields.filter_map(entry).collect::<Map<_, _>>().into()
            }
            _ => value.clone(),
        }
    }

    /// Its value in a resource as the cloud shows it.
    pub fn read(&self, resource: &Value) -> Option<Value> {
        if self.flatten {
            return Some(resource.clone());
        }
        let place = self.echo.as_ref().unwrap_or(&self.wire);
        if let Some((outer, inner)) = place.split_once("[].") {
            return Some(resource[outer].as_array()?.iter().map(|it| it[inner].clone()).collect());
        }
        let found = resource.pointer(&format!("/{}", place.replace('.', "/")));
        // An object that only the spec has, such as an Image's `properties`, lies among the rest.
        let is_spread = self.fields.iter().any(|field| resource.get(&field.wire).is_some());
        found.or(Some(resource).filter(|_| is_spread && self.route.is_none())).cloned()
    }
}

/// Sets the value at a JSON pointer, or removes it along with an object that this leaves empty.
pub fn put(spec: &mut Value, pointer: &str, value: Option<Value>) {
    let (outer, key) = pointer.rsplit_once('/').expect("a pointer");
    if spec.pointer(outer).is_none() && value.is_some() {
        put(spec, outer, Some(json!({})));
    }
    let Some(Value::Object(object)) = spec.pointer_mut(outer) else { return };
    match value {
        Some(value) => drop(object.insert(key.to_owned(), value)),
        None if object.remove(key).is_some() && object.is_empty() && !outer.is_empty() => {
            put(spec, outer, None);
        }
        None => {}
    }
}

/// The string that `value` is, or else its JSON.
pub fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
