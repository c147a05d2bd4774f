//! Turns a JSON Schema into a [`Schema`], at a bounded cost.
//!
//! A value is described by *parts* that all hold at once: a node, what it refers to and its
//! `allOf`. Each arm of a [choice](super::choices), and each entry of a `type` array, then gives one
//! alternative, and [`Folder`] folds the alternatives into one type.
//!
//! A body that takes too many steps is expanded again with as many levels of objects as fit, and
//! the deeper ones are cut off.

use indexmap::IndexMap;
use serde_json::Value;

use super::choices::{Choice, Choices};
use super::document::{Document, elements, entries};
use super::microversion::Microversion;
use super::parts::{Kind, Parts, contains, weight};
use super::union::{Alternative, Direction, Folder};
use super::{MAX_DEPTH, MAX_EXPANSION};
use crate::problem::Problem;
use crate::stages::api::{Caveat, Fields, Schema, Type};
use crate::stages::config::Edition;

/// The steps that one body may take before its deepest objects are cut off.
const USUAL_STEPS: usize = 30_000;

/// The most levels of objects that are expanded.
const MOST_LEVELS: usize = 12;

/// The levels that are expanded even if that takes [`MAX_EXPANSION`] steps: an envelope and an item.
const FEWEST_LEVELS: usize = 2;

/// The most combinations of arms that are told apart, where a value has several choices.
const MOST_COMBINATIONS: usize = 256;

/// Expands the schemas of one resource.
pub struct Expander<'d> {
    document: &'d Document,
    choices: Choices<'d>,
    folder: Folder,
    /// The steps that are left for expanding bodies whole, as the first edition does.
    steps_for_whole: usize,
    /// The steps that are left in this attempt.
    steps: usize,
    /// How many more levels of objects this attempt expands, unless it expands all.
    levels: Option<usize>,
    /// The parts whose fields or items are being expanded. To meet one again is recursion.
    enclosing: Vec<&'d Value>,
    microversion: Option<Microversion>,
}

/// Why an attempt ended.
enum Stop {
    Steps,
    Depth,
    Fault(Problem),
}

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Self {
        Self::Fault(problem)
    }
}

impl<'d> Expander<'d> {
    pub fn new(document: &'d Document, edition: Edition) -> Self {
        Self {
            document,
            choices: Choices::new(document, edition),
            folder: Folder { direction: Direction::Reply, edition },
            steps_for_whole: if edition == Edition::First { MAX_EXPANSION } else { 0 },
            steps: 0,
            levels: None,
            enclosing: Vec::new(),
            microversion: None,
        }
    }

    /// Expands what a client sends, and says which microversion that form needs.
    pub fn request(&mut self, node: &'d Value) -> Result<(Schema, Option<Microversion>), Problem> {
        self.microversion = None;
        Ok((self.fitted(&[node], Direction::Request, true)?, self.microversion))
    }

    /// Expands a parameter, which has a `schema` or, in Swagger 2, is one.
    pub fn parameter(&mut self, node: &'d Value) -> Result<Schema, Problem> {
        let schema = self.fitted(&[node, &node["schema"]], Direction::Request, false)?;
        Ok(Schema { required: node["required"] == true, ..schema })
    }

    /// Expands what a server sends.
    pub fn reply(&mut self, node: &'d Value) -> Result<Schema, Problem> {
        self.fitted(&[node], Direction::Reply, false)
    }

    /// Expands as much of `nodes` as the limits allow. With `is_item`, they describe one resource.
    fn fitted(
        &mut self,
        nodes: &[&'d Value],
        direction: Direction,
        is_item: bool,
    ) -> Result<Schema, Problem> {
        self.folder.direction = direction;
        let attempt = |it: &mut Self, levels, steps| {
            (it.levels, it.steps) = (levels, steps);
            it.enclosing.clear();
            match it.expand(nodes, 0, is_item) {
                Err(Stop::Fault(problem)) => Err(problem),
                other => Ok(other),
            }
        };
        if self.steps_for_whole > 0 {
            let whole = attempt(self, None, self.steps_for_whole)?;
            self.steps_for_whole = if whole.is_ok() { self.steps } else { 0 };
            if let Ok(schema) = whole {
                return Ok(schema);
            }
        }
        if let Ok(schema) = attempt(self, Some(MOST_LEVELS), USUAL_STEPS)? {
            return Ok(schema);
        }
        let mut best = match attempt(self, Some(FEWEST_LEVELS), MAX_EXPANSION)? {
            Ok(schema) => schema,
            Err(_) => {
                return attempt(self, Some(1), MAX_EXPANSION)?.map_err(|stop| self.refusal(stop));
            }
        };
        for levels in FEWEST_LEVELS + 1..MOST_LEVELS {
            let Ok(deeper) = attempt(self, Some(levels), USUAL_STEPS)? else { break };
            best = deeper;
        }
        Ok(best)
    }

    fn refusal(&self, stop: Stop) -> Problem {
        match stop {
            Stop::Steps => {
                self.document.too_big(&format!("expands to more than {MAX_EXPANSION} schemas"))
            }
            Stop::Depth => self.document.too_deep(),
            Stop::Fault(problem) => problem,
        }
    }

    fn expand(&mut self, nodes: &[&'d Value], depth: usize, is_item: bool) -> Result<Schema, Stop> {
        let mut parts = Parts::default();
        for node in nodes {
            self.gather(node, &mut parts, depth)?;
        }
        let mut exclusive = true;
        let alternatives = self.alternatives(parts.clone(), depth, &mut exclusive)?;
        let mut schema = match is_item {
            true => self.folder.item(alternatives, exclusive),
            false => self.folder.union(alternatives, exclusive),
        };
        parts.annotate(&mut schema);
        Ok(schema)
    }

    /// Adds `node`, what it refers to and its `allOf` to `parts`.
    fn gather(&mut self, node: &'d Value, parts: &mut Parts<'d>, depth: usize) -> Result<(), Stop> {
        if depth > MAX_DEPTH {
            return Err(Stop::Depth);
        }
        self.spend(1 + parts.nodes.len() / 16)?;
        if contains(&parts.nodes, node) {
            return Ok(());
        }
        self.spend(weight(node))?;
        parts.nodes.push(node);
        parts.choices.extend(self.choices.of(node));
        for part in self.document.target(node)?.into_iter().chain(elements(&node["allOf"])) {
            self.gather(part, parts, depth + 1)?;
        }
        Ok(())
    }

    fn spend(&mut self, cost: usize) -> Result<(), Stop> {
        self.steps = self.steps.checked_sub(cost).ok_or(Stop::Steps)?;
        Ok(())
    }

    /// The forms that `parts` allow. `exclusive` is cleared if a value may have several at once.
    fn alternatives(
        &mut self,
        mut parts: Parts<'d>,
        depth: usize,
        exclusive: &mut bool,
    ) -> Result<Vec<Alternative>, Stop> {
        if parts.nodes.iter().any(|node| contains(&self.enclosing, node)) {
            return Ok(vec![self.untyped(&parts).into()]);
        }
        let combinations = parts.choices.iter().map(Choice::len).fold(1, usize::saturating_mul);
        if self.levels.is_some() && parts.choices.len() > 1 && combinations > MOST_COMBINATIONS {
            // Each choice alone still gives every field.
            *exclusive = false;
            let mut found = Vec::new();
            for choice in std::mem::take(&mut parts.choices) {
                found.extend(self.chosen(choice, &parts, depth, exclusive)?);
            }
            return Ok(found);
        }
        if let Some(choice) = parts.choices.pop() {
            return self.chosen(choice, &parts, depth, exclusive);
        }
        let Some(kinds) = parts.kinds() else {
            return Ok(vec![Schema::default().into()]);
        };
        let mut found = Vec::new();
        for kind in kinds {
            self.spend(parts.nodes.iter().map(|node| weight(node)).sum())?;
            let schema: Schema = match kind {
                Kind::Null => {
                    found.push(Alternative::Null);
                    continue;
                }
                Kind::String
                    if self.folder.edition != Edition::First && parts.lists_spellings() =>
                {
                    continue;
                }
                Kind::Boolean => Type::Boolean.into(),
                Kind::Integer => Type::Integer.into(),
                Kind::Number => Type::Number.into(),
                Kind::String => Type::String.into(),
                Kind::Array => {
                    Type::List(Box::new(self.child(&parts.children("items"), depth)?)).into()
                }
                Kind::Object => self.object(&parts, depth)?,
            };
            let mut schema = Schema { limits: parts.limits(kind), ..schema };
            parts.annotate(&mut schema);
            found.push(schema.into());
        }
        Ok(found)
    }

    /// The forms that `parts` allow with each arm of `choice`.
    fn chosen(
        &mut self,
        choice: Choice<'d>,
        parts: &Parts<'d>,
        depth: usize,
        exclusive: &mut bool,
    ) -> Result<Vec<Alternative>, Stop> {
        let arms = self.choices.arms(choice, &parts.nodes)?;
        self.spend(arms.looked_at)?;
        self.microversion = self.microversion.max(arms.microversion);
        *exclusive &= choice.is_exclusive() || arms.nodes.len() < 2;
        let mut found = Vec::new();
        for (index, arm) in arms.nodes.iter().enumerate() {
            let mut parts = parts.clone();
            self.gather(arm, &mut parts, depth + 1)?;
            let forms = self.alternatives(parts, depth + 1, exclusive)?.into_iter();
            found.extend(forms.filter_map(|form| arms.narrow(index, form, self.folder.direction)));
        }
        Ok(found)
    }

    /// What stands for a value that recurs, or that lies too deep.
    fn untyped(&self, parts: &Parts<'d>) -> Schema {
        match self.levels {
            None => Schema::default(),
            Some(_) if parts.kinds().is_some_and(|kinds| kinds == [Kind::Object].into()) => {
                Schema::cut_off()
            }
            Some(_) => Schema { caveat: Some(Caveat::CutOff), ..Schema::default() },
        }
    }

    fn object(&mut self, parts: &Parts<'d>, depth: usize) -> Result<Schema, Stop> {
        let mut described = parts.children("properties");
        if self.folder.edition != Edition::First {
            // No specification allows a reference in place of the properties, but documents have it.
            for (_, properties) in &mut described {
                *properties = self.document.resolve(properties)?;
            }
        }
        if described.iter().all(|(_, node)| entries(node).next().is_none()) {
            return Ok(self.map(parts, depth)?.into());
        }
        let levels = self.levels;
        if levels == Some(0) {
            return Ok(Schema::cut_off());
        }
        let mut properties = IndexMap::<_, Vec<_>>::new();
        for (owner, node) in described {
            for (name, property) in entries(node) {
                properties.entry(name).or_default().push((owner, property));
            }
        }
        self.levels = levels.map(|levels| levels - 1);
        let mut fields = Fields::new();
        for (name, nodes) in properties {
            self.spend(name.len() / 256)?;
            fields.insert(name.to_owned(), self.child(&nodes, depth)?);
        }
        self.levels = levels;
        let Folder { direction, edition } = self.folder;
        for name in parts.all("required").flat_map(elements).filter_map(Value::as_str) {
            if let Some(field) = fields.get_mut(name) {
                field.required = true;
            } else if direction == Direction::Request && edition != Edition::First {
                let caveat = Some(Caveat::Undeclared);
                fields.insert(
                    name.to_owned(),
                    Schema { required: true, caveat, ..Schema::default() },
                );
            }
        }
        Ok(Type::Object(fields).into())
    }

    fn map(&mut self, parts: &Parts<'d>, depth: usize) -> Result<Type, Stop> {
        let mut values = Vec::new();
        for (owner, patterns) in parts.children("patternProperties") {
            for (_, value) in entries(patterns) {
                values.push(self.child(&[(owner, value)], depth)?.into());
            }
        }
        let others = parts.children("additionalProperties");
        if !others.iter().any(|(_, node)| **node == false)
            && (values.is_empty() || !others.is_empty())
        {
            values.push(self.child(&others, depth)?.into());
        }
        if values.is_empty() {
            return Ok(Type::Object(Fields::new()));
        }
        Ok(Type::Map(Box::new(self.folder.union(values, false))))
    }

    /// Expands a field, item or map value from the nodes that describe it, each with its owner.
    fn child(&mut self, nodes: &[(&'d Value, &'d Value)], depth: usize) -> Result<Schema, Stop> {
        // Lists and maps nest without adding a level.
        if self.levels.is_some() && depth > MAX_DEPTH / 2 {
            return Ok(self.untyped(&Parts::default()));
        }
        let outside = self.enclosing.len();
        let (owners, nodes): (Vec<_>, Vec<_>) = nodes.iter().copied().unzip();
        self.enclosing.extend(owners);
        let schema = self.expand(&nodes, depth + 1, false);
        self.enclosing.truncate(outside);
        schema
    }
}
