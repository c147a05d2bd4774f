//! What cannot be derived, from `neighbours.yaml` and `values.yaml` in the folder `ORC_KNOWLEDGE`.

use std::collections::BTreeMap;
use std::fs;
use std::sync::LazyLock;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub static NEIGHBOURS: LazyLock<BTreeMap<String, Neighbours>> =
    LazyLock::new(|| read("neighbours"));
pub static VALUES: LazyLock<Values> = LazyLock::new(|| read("values"));

/// How others use one kind's API. The file's head explains each key.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Neighbours {
    pub item: Option<String>,
    pub listed: Option<String>,
    pub header: Option<(String, String)>,
    pub once: Option<String>,
    pub envelope: Option<String>,
    pub delete: Option<Request>,
    pub reads: BTreeMap<String, String>,
    pub adds: BTreeMap<String, Vec<Step>>,
    pub closed: BTreeMap<String, String>,
    pub spec: Map<String, Value>,
    pub children: BTreeMap<String, Vec<Step>>,
    pub taken: BTreeMap<String, String>,
    pub edit: Map<String, Value>,
    pub drifts: BTreeMap<String, Vec<Step>>,
    pub own: BTreeMap<String, Vec<Value>>,
    pub missing: Option<String>,
    pub secrets: Vec<String>,
}

/// A call such as `POST networks`, below the service's versioned root.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    pub call: String,
    #[serde(default)]
    pub body: Value,
}

/// A call of a stranger's, and how to find and undo what it makes.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub call: String,
    #[serde(default)]
    pub body: Value,
    pub service: Option<String>,
    pub microversion: Option<String>,
    #[serde(rename = "as")]
    pub name: Option<String>,
    pub id: Option<String>,
    pub item: Option<String>,
    pub shows: Option<String>,
    pub undo: Option<Request>,
}

/// The file's head explains each key.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Values {
    pub examples: BTreeMap<String, Vec<Value>>,
    pub ordered: Vec<String>,
    pub refused: Exceptions,
    pub kept: Exceptions,
    pub means_otherwise: Exceptions,
}

/// Each reason, with the `Kind.field` or `Kind.field style` that it excuses. A kind may be `*`.
#[derive(Default, Deserialize)]
pub struct Exceptions(BTreeMap<String, Vec<String>>);

impl Exceptions {
    pub fn reason(&self, kind: &str, field: &str, style: &str) -> Option<&str> {
        let names =
            [kind, "*"].map(|kind| [format!("{kind}.{field}"), format!("{kind}.{field} {style}")]);
        let excuses = |listed: &[String]| names.iter().flatten().any(|name| listed.contains(name));
        self.0.iter().find(|(_, listed)| excuses(listed)).map(|(reason, _)| reason.as_str())
    }
}

pub fn neighbours(kind: &str) -> &'static Neighbours {
    static NONE: LazyLock<Neighbours> = LazyLock::new(Neighbours::default);
    NEIGHBOURS.get(kind).unwrap_or(&NONE)
}

pub fn examples(kind: &str, field: &str) -> &'static [Value] {
    VALUES.examples.get(&format!("{kind}.{field}")).map_or(&[], Vec::as_slice)
}

fn read<T: DeserializeOwned>(name: &str) -> T {
    let path = format!("{}/{name}.yaml", crate::setting("ORC_KNOWLEDGE"));
    let text = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"));
    serde_saphyr::from_str(&text).unwrap_or_else(|error| panic!("{path}: {error}"))
}
