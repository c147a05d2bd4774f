//! The choices that a schema offers: its `oneOf`, its `anyOf`, and the subtypes of a discriminator.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ptr;

use indexmap::IndexMap;
use serde_json::Value;

use super::document::{Document, elements, entries};
use super::microversion::Microversion;
use super::parts::contains;
use super::union::{Alternative, Direction};
use crate::problem::Problem;
use crate::stages::api::{Caveat, Fields, Type};
use crate::stages::config::Edition;

/// How many steps of `$ref`, `allOf` and choices are followed in search of an `id`.
const ID_SEARCH_DEPTH: usize = 2;

/// A schema, and which of its choices is meant.
#[derive(Clone, Copy)]
pub enum Choice<'d> {
    OneOf(&'d Value),
    AnyOf(&'d Value),
    /// The schemas that extend it, among which its discriminator chooses.
    Subtypes(&'d Value),
}

/// Finds the choices of one document, and their arms.
pub struct Choices<'d> {
    document: &'d Document,
    edition: Edition,
    /// The named schemas whose `allOf` refers to a schema, by its address.
    extensions: OnceCell<HashMap<*const Value, Vec<Named<'d>>>>,
}

type Named<'d> = (&'d str, &'d Value);

/// The arms of a choice that count.
#[derive(Default)]
pub struct Arms<'d> {
    pub nodes: Vec<&'d Value>,
    /// How many schemas it took to find them.
    pub looked_at: usize,
    pub microversion: Option<Microversion>,
    /// Whether arms that embed a whole resource were left out for the one that has its ID.
    by_id: bool,
    discriminator: Option<Discriminator<'d>>,
    /// In a `oneOf` whose arms only require fields, the fields that make an arm by themselves.
    deciding: HashSet<&'d str>,
}

struct Discriminator<'d> {
    field: &'d str,
    /// For each arm, the values that `mapping` gives it, and the name of its schema.
    arms: Vec<(Vec<&'d str>, Option<&'d str>)>,
    /// Every value that stands for some arm.
    taken: HashSet<&'d str>,
    /// The arm that is the extended schema itself, for the values that no subtype has.
    base: Option<usize>,
}

impl<'d> Choice<'d> {
    pub fn is_exclusive(self) -> bool {
        !matches!(self, Self::AnyOf(_))
    }

    /// How many arms it lists.
    pub fn len(&self) -> usize {
        self.listed().len().max(1)
    }

    fn listed(self) -> &'d [Value] {
        let arms = match self {
            Self::OneOf(owner) => owner["oneOf"].as_array(),
            Self::AnyOf(owner) => owner["anyOf"].as_array(),
            Self::Subtypes(_) => None,
        };
        arms.map_or(&[], Vec::as_slice)
    }
}

impl<'d> Choices<'d> {
    pub fn new(document: &'d Document, edition: Edition) -> Self {
        Self { document, edition, extensions: OnceCell::new() }
    }

    /// The choices that `node` itself offers.
    pub fn of(&self, node: &'d Value) -> Vec<Choice<'d>> {
        let listed = [Choice::OneOf(node), Choice::AnyOf(node)].into_iter();
        let listed: Vec<_> = listed.filter(|choice| !choice.listed().is_empty()).collect();
        if listed.is_empty() && self.edition != Edition::First && deciding_field(node).is_some() {
            return vec![Choice::Subtypes(node)];
        }
        listed
    }

    /// The arms of `choice`, for a value that has the `parts`.
    pub fn arms(&self, choice: Choice<'d>, parts: &[&'d Value]) -> Result<Arms<'d>, Problem> {
        let mut arms = self.newest(choice.listed())?;
        if self.edition == Edition::First {
            return Ok(arms);
        }
        let (Choice::OneOf(owner) | Choice::AnyOf(owner) | Choice::Subtypes(owner)) = choice;
        let mut mapped = IndexMap::<*const Value, (&'d Value, Vec<&'d str>)>::new();
        for (value, to) in entries(&owner["discriminator"]["mapping"]) {
            if let Some(target) = to.as_str().and_then(|to| self.follow(to)) {
                mapped.entry(target).or_insert((target, Vec::new())).1.push(value);
            }
            arms.looked_at += 1;
        }
        let mut names = HashMap::new();
        let mut base = None;
        if let Choice::Subtypes(_) = choice {
            let extensions = self.extensions(owner);
            arms.looked_at += extensions.len();
            names.extend(extensions.iter().map(|(name, node)| (ptr::from_ref(*node), *name)));
            arms.nodes.extend(mapped.values().map(|(node, _)| *node));
            // A schema that a `mapping` leaves out may extend this one for another purpose.
            let is_subtype = |node: &&Value| mapped.is_empty() || contains(parts, node);
            let unmapped = extensions.iter().map(|(_, node)| *node).filter(is_subtype);
            arms.nodes.extend(unmapped.filter(|it| !mapped.contains_key(&ptr::from_ref(*it))));
            if !contains(&arms.nodes, owner) {
                arms.nodes.push(owner);
                base = Some(owner).filter(|_| arms.nodes.len() > 1);
            }
        }
        let mut targets = Vec::new();
        for &arm in &arms.nodes {
            targets.push((arm, self.document.resolve(arm)?));
        }
        let taken = mapped.values().flat_map(|(_, values)| values).chain(names.values());
        let taken = taken.copied().collect();
        // A subtype that extends the schema with the choice has made that choice.
        let place = |target: &Value| parts.iter().position(|part| ptr::eq(*part, target));
        let made = targets.iter().filter(|(_, it)| !ptr::eq(*it, owner) && place(it).is_some());
        let is_extension = |it: &'d Value| self.bases(it).any(|base| ptr::eq(base, owner));
        if made.clone().any(|&(_, it)| is_extension(it)) {
            targets = Vec::from_iter(made.min_by_key(|(_, it)| place(it)).copied());
        }
        if targets.iter().any(|(_, it)| it["type"] == "string" && it.get("enum").is_none()) {
            let count = targets.len();
            targets.retain(|(arm, _)| arm.get("$ref").is_none() || !self.has_id(arm, 0));
            arms.by_id = targets.len() < count;
        }
        arms.discriminator = deciding_field(owner).map(|field| {
            let describe = |&(arm, target): &(&'d Value, &'d Value)| {
                let address = ptr::from_ref(target);
                let values = mapped.get(&address).map(|(_, values)| values.clone());
                let referred = arm["$ref"].as_str().and_then(|to| to.rsplit('/').next());
                (values.unwrap_or_default(), names.get(&address).copied().or(referred))
            };
            let base =
                base.and_then(|base| targets.iter().position(|(arm, _)| ptr::eq(*arm, base)));
            Discriminator { field, arms: targets.iter().map(describe).collect(), taken, base }
        });
        arms.nodes = targets.into_iter().map(|(arm, _)| arm).collect();
        let only_requires =
            |arm: &&Value| ["properties", "$ref", "allOf"].iter().all(|key| arm.get(key).is_none());
        if matches!(choice, Choice::OneOf(_)) && arms.nodes.iter().all(only_requires) {
            let sole = arms.nodes.iter().filter(|arm| elements(&arm["required"]).count() == 1);
            arms.deciding = sole.filter_map(|&arm| arm["required"][0].as_str()).collect();
        }
        Ok(arms)
    }

    /// Of arms that are versions of one another, only the newest counts.
    fn newest(&self, listed: &'d [Value]) -> Result<Arms<'d>, Problem> {
        let mut versions = Vec::new();
        for arm in listed {
            versions.push(Microversion::of(arm).or(Microversion::of(self.document.resolve(arm)?)));
        }
        let microversion = versions.iter().copied().max().flatten();
        let newest = listed.iter().zip(versions).filter(|(_, version)| *version == microversion);
        let nodes = newest.map(|(arm, _)| arm).collect();
        Ok(Arms { nodes, looked_at: listed.len(), microversion, ..Arms::default() })
    }

    /// The schema that a value of a `mapping` names. One that leads nowhere chooses nothing.
    fn follow(&self, to: &str) -> Option<&'d Value> {
        let named = self.named().into_iter().find_map(|schemas| schemas.get(to));
        let target =
            named.or_else(|| self.document.target(&serde_json::json!({ "$ref": to })).ok()?);
        self.document.resolve(target?).ok()
    }

    fn named(&self) -> [&'d Value; 2] {
        [&self.document.root["components"]["schemas"], &self.document.root["definitions"]]
    }

    fn bases(&self, node: &'d Value) -> impl Iterator<Item = &'d Value> {
        let referring = elements(&node["allOf"]).filter(|part| part.get("$ref").is_some());
        referring.filter_map(|part| self.document.resolve(part).ok())
    }

    /// The named schemas that extend `base`, directly or through others.
    fn extensions(&self, base: &Value) -> Vec<Named<'d>> {
        let all = self.extensions.get_or_init(|| {
            let mut all = HashMap::<_, Vec<_>>::new();
            for (name, node) in self.named().into_iter().flat_map(entries) {
                for base in self.bases(node) {
                    all.entry(ptr::from_ref(base)).or_default().push((name, node));
                }
            }
            all
        });
        let (mut found, mut pending) = (Vec::new(), vec![ptr::from_ref(base)]);
        let mut seen = HashSet::from([pending[0]]);
        while let Some(next) = pending.pop() {
            for &(name, node) in all.get(&next).into_iter().flatten() {
                if seen.insert(node) {
                    found.push((name, node));
                    pending.push(node);
                }
            }
        }
        found
    }

    /// Whether `node` is an object that has an `id`, going by the first of any arms.
    fn has_id(&self, node: &Value, depth: usize) -> bool {
        let Ok(node) = self.document.resolve(node) else { return false };
        let first_arms =
            [&node["oneOf"][0], &node["anyOf"][0]].into_iter().filter(|it| it.is_object());
        let mut inner = elements(&node["allOf"]).take(8).chain(first_arms);
        node["properties"].get("id").is_some()
            || (depth < ID_SEARCH_DEPTH && inner.any(|part| self.has_id(part, depth + 1)))
    }
}

impl Arms<'_> {
    /// Adds to a `form` of the arm at `index` what follows from choosing that arm.
    pub fn narrow(
        &self,
        index: usize,
        form: Alternative,
        direction: Direction,
    ) -> Option<Alternative> {
        let Alternative::Value(mut schema) = form else { return Some(form) };
        if self.by_id && direction == Direction::Request {
            schema.caveat = schema.caveat.or(Some(Caveat::OneForm));
        }
        if let Type::Object(fields) = &mut schema.ty {
            fields.retain(|name, field| field.required || !self.deciding.contains(name.as_str()));
            if let Some(discriminator) = &self.discriminator {
                discriminator.tag(index, fields)?;
            }
        } else if self.discriminator.as_ref().is_some_and(|it| it.base == Some(index)) {
            return None;
        }
        Some(Alternative::Value(schema))
    }
}

impl Discriminator<'_> {
    /// Leaves the discriminator the values of the arm at `index`. `None` if the arm has none.
    fn tag(&self, index: usize, fields: &mut Fields) -> Option<()> {
        let (mapped, name) = &self.arms[index];
        let is_base = self.base == Some(index);
        let Some(field) = fields.get_mut(self.field).filter(|it| it.ty == Type::String) else {
            return (!is_base).then_some(());
        };
        let listed = &mut field.limits.values;
        let is_among =
            |value: &Value, names: &[&str]| value.as_str().is_some_and(|it| names.contains(&it));
        let own = if mapped.is_empty() { name.as_slice() } else { mapped };
        if is_base {
            listed.retain(|value| value.as_str().is_some_and(|it| !self.taken.contains(it)));
            return (!listed.is_empty()).then_some(());
        } else if listed.is_empty() {
            // A schema's name is only the default, which servers often do not keep to.
            listed.extend(mapped.iter().map(|value| Value::from(*value)));
            field.example = own.first().map(|value| Value::from(*value));
        } else if listed.iter().any(|value| is_among(value, own)) {
            let is_free = |value: &Value| {
                self.base.is_none()
                    && !mapped.is_empty()
                    && value.as_str().is_some_and(|it| !self.taken.contains(it))
            };
            listed.retain(|value| is_among(value, own) || is_free(value));
        }
        Some(())
    }
}

/// The field that a schema's discriminator names.
fn deciding_field(node: &Value) -> Option<&str> {
    let discriminator = node.get("discriminator")?;
    discriminator["propertyName"].as_str().or(discriminator.as_str())
}
