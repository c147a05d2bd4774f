//! Turns a JSON Schema into a [`Schema`].
//!
//! A value is described by *parts* that all hold at once: a node, what it refers to and its
//! `allOf`. Each arm of a `oneOf` or `anyOf`, and each entry of a `type` array, then gives one
//! alternative, and [`union`] folds the alternatives into one type.

use std::ptr;

use indexmap::IndexMap;
use serde_json::Value;

use super::document::{Document, elements, entries};
use super::microversion::Microversion;
use super::parts::{Kind, Parts};
use super::union::{Alternative, Direction, union};
use super::{MAX_DEPTH, MAX_EXPANSION};
use crate::problem::Problem;
use crate::stages::api::{Fields, Schema, Type};
use crate::stages::config::Edition;

/// Expands the schemas of one resource, within one budget.
pub struct Expander<'d> {
    document: &'d Document,
    #[expect(dead_code, reason = "both editions expand alike")]
    edition: Edition,
    spent: usize,
    direction: Direction,
    /// The parts whose fields or items are being expanded. To meet one again is recursion.
    enclosing: Vec<&'d Value>,
    microversion: Option<Microversion>,
}

impl<'d> Expander<'d> {
    pub fn new(document: &'d Document, edition: Edition) -> Self {
        Self {
            document,
            edition,
            spent: 0,
            direction: Direction::Reply,
            enclosing: Vec::new(),
            microversion: None,
        }
    }

    /// Expands what a client sends, and says which microversion that form needs.
    pub fn request(&mut self, node: &'d Value) -> Result<(Schema, Option<Microversion>), Problem> {
        self.direction = Direction::Request;
        self.microversion = None;
        Ok((self.expand(&[node], 0)?, self.microversion))
    }

    /// Expands a parameter, which has a `schema` or, in Swagger 2, is one.
    pub fn parameter(&mut self, node: &'d Value) -> Result<Schema, Problem> {
        self.direction = Direction::Request;
        let schema = self.expand(&[node, &node["schema"]], 0)?;
        Ok(Schema { required: node["required"] == true, ..schema })
    }

    /// Expands what a server sends.
    pub fn reply(&mut self, node: &'d Value) -> Result<Schema, Problem> {
        self.direction = Direction::Reply;
        self.expand(&[node], 0)
    }

    fn expand(&mut self, nodes: &[&'d Value], depth: usize) -> Result<Schema, Problem> {
        let mut parts = Parts::default();
        for node in nodes {
            self.gather(node, &mut parts, depth)?;
        }
        let alternatives = self.alternatives(parts.clone(), depth)?;
        let mut schema = union(alternatives, self.direction);
        parts.annotate(&mut schema);
        Ok(schema)
    }

    /// Adds `node`, what it refers to and its `allOf` to `parts`.
    fn gather(
        &mut self,
        node: &'d Value,
        parts: &mut Parts<'d>,
        depth: usize,
    ) -> Result<(), Problem> {
        if depth > MAX_DEPTH {
            return Err(self.document.too_deep());
        }
        self.spend(1 + parts.nodes.len() / 16)?;
        if contains(&parts.nodes, node) {
            return Ok(());
        }
        self.spend(weight(node))?;
        parts.nodes.push(node);
        let choices = [&node["oneOf"], &node["anyOf"]];
        parts.choices.extend(choices.into_iter().filter(|arms| elements(arms).next().is_some()));
        for part in self.document.target(node)?.into_iter().chain(elements(&node["allOf"])) {
            self.gather(part, parts, depth + 1)?;
        }
        Ok(())
    }

    fn spend(&mut self, cost: usize) -> Result<(), Problem> {
        self.spent += cost;
        if self.spent > MAX_EXPANSION {
            return Err(self
                .document
                .too_big(&format!("expands to more than {MAX_EXPANSION} schemas")));
        }
        Ok(())
    }

    fn alternatives(
        &mut self,
        mut parts: Parts<'d>,
        depth: usize,
    ) -> Result<Vec<Alternative>, Problem> {
        if parts.nodes.iter().any(|node| contains(&self.enclosing, node)) {
            return Ok(vec![Alternative::Value(Box::default())]);
        }
        let mut found = Vec::new();
        if let Some(choice) = parts.choices.pop() {
            for arm in self.arms(choice)? {
                let mut parts = parts.clone();
                self.gather(arm, &mut parts, depth + 1)?;
                found.extend(self.alternatives(parts, depth + 1)?);
            }
            return Ok(found);
        }
        let Some(kinds) = parts.kinds() else {
            return Ok(vec![Alternative::Value(Box::default())]);
        };
        for kind in kinds {
            self.spend(parts.nodes.iter().map(|node| weight(node)).sum())?;
            let ty = match kind {
                Kind::Null => {
                    found.push(Alternative::Null);
                    continue;
                }
                Kind::Boolean => Type::Boolean,
                Kind::Integer => Type::Integer,
                Kind::Number => Type::Number,
                Kind::String => Type::String,
                Kind::Array => Type::List(Box::new(self.child(&parts.children("items"), depth)?)),
                Kind::Object => self.object(&parts, depth)?,
            };
            let mut schema = Schema { limits: parts.limits(kind), ..ty.into() };
            parts.annotate(&mut schema);
            found.push(Alternative::Value(Box::new(schema)));
        }
        Ok(found)
    }

    /// The arms of a choice. Of arms that are versions of one another, only the newest counts.
    fn arms(&mut self, choice: &'d Value) -> Result<Vec<&'d Value>, Problem> {
        let mut versions = Vec::new();
        for arm in elements(choice) {
            self.spend(1)?;
            versions.push(Microversion::of(arm).or(Microversion::of(self.document.resolve(arm)?)));
        }
        let newest = versions.iter().copied().max().flatten();
        self.microversion = self.microversion.max(newest);
        let arms = elements(choice).zip(versions);
        Ok(arms.filter(|(_, version)| *version == newest).map(|(arm, _)| arm).collect())
    }

    fn object(&mut self, parts: &Parts<'d>, depth: usize) -> Result<Type, Problem> {
        let mut properties = IndexMap::<_, Vec<_>>::new();
        for (owner, node) in parts.children("properties") {
            for (name, property) in entries(node) {
                properties.entry(name).or_default().push((owner, property));
            }
        }
        if properties.is_empty() {
            return self.map(parts, depth);
        }
        let mut fields = Fields::new();
        for (name, nodes) in properties {
            self.spend(name.len() / 256)?;
            fields.insert(name.to_owned(), self.child(&nodes, depth)?);
        }
        for name in parts.all("required").flat_map(elements).filter_map(Value::as_str) {
            if let Some(field) = fields.get_mut(name) {
                field.required = true;
            }
        }
        Ok(Type::Object(fields))
    }

    fn map(&mut self, parts: &Parts<'d>, depth: usize) -> Result<Type, Problem> {
        let mut values = Vec::new();
        for (owner, patterns) in parts.children("patternProperties") {
            for (_, value) in entries(patterns) {
                values.push(self.child(&[(owner, value)], depth)?);
            }
        }
        let others = parts.children("additionalProperties");
        if !others.iter().any(|(_, node)| **node == false)
            && (values.is_empty() || !others.is_empty())
        {
            values.push(self.child(&others, depth)?);
        }
        if values.is_empty() {
            return Ok(Type::Object(Fields::new()));
        }
        let values = values.into_iter().map(|value| Alternative::Value(Box::new(value)));
        Ok(Type::Map(Box::new(union(values.collect(), self.direction))))
    }

    /// Expands a field, item or map value from the nodes that describe it, each with its owner.
    fn child(&mut self, nodes: &[(&'d Value, &'d Value)], depth: usize) -> Result<Schema, Problem> {
        let outside = self.enclosing.len();
        let (owners, nodes): (Vec<_>, Vec<_>) = nodes.iter().copied().unzip();
        self.enclosing.extend(owners);
        let schema = self.expand(&nodes, depth + 1);
        self.enclosing.truncate(outside);
        schema
    }
}

fn contains(nodes: &[&Value], node: &Value) -> bool {
    nodes.iter().any(|other| ptr::eq(*other, node))
}

/// What reading and copying the keywords of `node` costs, in schemas.
fn weight(node: &Value) -> usize {
    fn bytes(node: &Value) -> usize {
        let children = entries(node).map(|(key, child)| key.len() + bytes(child));
        32 + node.as_str().map_or(0, str::len)
            + children.chain(elements(node).map(bytes)).sum::<usize>()
    }
    let copied = [
        "description",
        "default",
        "example",
        "examples",
        "enum",
        "const",
        "pattern",
        "format",
        "required",
        "type",
        "$ref",
    ];
    entries(node)
        .filter(|(key, _)| copied.contains(key))
        .map(|(_, value)| bytes(value))
        .sum::<usize>()
        / 512
}
