//! A look at a schema that goes only as deep as it is asked to, so that finding resources is cheap.

use std::ptr;

use indexmap::IndexSet;
use serde_json::Value;

use super::super::body::is_payload;
use super::super::document::{Document, elements, entries};
use super::super::endpoint::Endpoint;

/// How many of a schema's parts and variants are looked at.
const MAX_NODES: usize = 64;

/// A schema with all its parts and variants thrown together. A bad reference adds nothing.
#[derive(Clone)]
pub struct Glance<'d> {
    document: &'d Document,
    nodes: Vec<&'d Value>,
}

impl<'d> Glance<'d> {
    fn new(document: &'d Document, roots: impl IntoIterator<Item = &'d Value>) -> Self {
        let mut nodes =
            Vec::from_iter(roots.into_iter().filter(|it| it.is_object()).take(MAX_NODES));
        let mut next = 0;
        while let Some(&node) = nodes.get(next) {
            let parts =
                ["allOf", "oneOf", "anyOf"].into_iter().flat_map(|key| elements(&node[key]));
            for part in
                document.target(node).ok().flatten().into_iter().chain(parts).take(MAX_NODES)
            {
                if nodes.len() < MAX_NODES && !nodes.iter().any(|other| ptr::eq(*other, part)) {
                    nodes.push(part);
                }
            }
            next += 1;
        }
        Self { document, nodes }
    }

    /// The body that `endpoint` is sent.
    pub fn request(endpoint: Endpoint<'d>) -> Self {
        let json = endpoint.request().ok().flatten().map(|content| content.schema);
        let form = || Some(&endpoint.form().ok()??["schema"]);
        Self::new(endpoint.document, json.or_else(form))
    }

    /// The body that it answers with.
    pub fn reply(endpoint: Endpoint<'d>) -> Self {
        let content = endpoint.reply().ok().flatten().or_else(|| endpoint.default_reply().ok()?);
        Self::new(endpoint.document, content.map(|content| content.schema))
    }

    /// The last word of the name that the schema has in its document.
    pub fn name(&self) -> Option<&'d str> {
        let node = self.nodes.first()?;
        let reference = node.get("$ref").or(node["allOf"][0].get("$ref"))?.as_str()?;
        reference.rsplit(['/', '.']).next()
    }

    /// The names of an object's fields.
    pub fn keys(&self) -> IndexSet<&'d str> {
        self.nodes
            .iter()
            .flat_map(|node| entries(&node["properties"]))
            .map(|(key, _)| key)
            .collect()
    }

    pub fn field(&self, key: &str) -> Self {
        Self::new(self.document, self.nodes.iter().map(|node| &node["properties"][key]))
    }

    /// The items, if it can only be a list.
    pub fn items(&self) -> Option<Self> {
        let is_list =
            self.has_type("array") || self.nodes.iter().any(|it| it.get("items").is_some());
        let items = self.nodes.iter().map(|node| &node["items"]);
        (is_list && !self.has_fields()).then(|| Self::new(self.document, items))
    }

    pub fn has_fields(&self) -> bool {
        self.nodes.iter().any(|node| entries(&node["properties"]).next().is_some())
    }

    /// Whether the server alone gives it a value, as far as a type and `readOnly` show that.
    pub fn is_the_servers(&self) -> bool {
        self.has_type("integer") || self.nodes.iter().any(|node| node["readOnly"] == true)
    }

    /// Its only key, those about the message apart, if that holds an object.
    pub fn wrapper(&self) -> Option<&'d str> {
        let mut keys = self.keys().into_iter().filter(|key| is_payload(key));
        let key = keys.next().filter(|_| keys.next().is_none())?;
        let inner = self.field(key);
        (inner.has_fields() || inner.has_type("object")).then_some(key)
    }

    /// What its [wrapper](Self::wrapper) holds, or else itself.
    pub fn unwrapped(self) -> Self {
        self.wrapper().map(|key| self.field(key)).unwrap_or(self)
    }

    /// The objects that it lists, itself or in one of its fields.
    pub fn listed(&self) -> Option<Self> {
        let objects = |list: &Self| list.items().filter(Self::has_fields);
        let mut keys = self.keys().into_iter().filter(|key| is_payload(key));
        objects(self).or_else(|| keys.find_map(|key| objects(&self.field(key))))
    }

    /// Whether both are one named schema, or most fields of the smaller are the other's too.
    pub fn is_like(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.keys(), other.keys());
        let shared = ours.intersection(&theirs).count();
        (self.name().is_some() && self.name() == other.name())
            || (shared > 1 && 4 * shared >= 3 * ours.len().min(theirs.len()))
    }

    fn has_type(&self, name: &str) -> bool {
        self.nodes
            .iter()
            .any(|node| node["type"] == name || elements(&node["type"]).any(|it| it == name))
    }
}
