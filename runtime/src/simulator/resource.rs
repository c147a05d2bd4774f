//! What the simulator knows of one kind, beyond its actuator's calls.

use serde_json::Value;

use super::call::Answer;
use super::exchange::Exchange;
use super::states::States;
use crate::actuator::Actuator;
use crate::cloud::{ErrorClass, ErrorRule};
use crate::kind::Kind;
use crate::rest::{Action, ChangeList, Collection, Items, Operation};

type Names = &'static [&'static str];
pub(super) type Handler = fn(&mut Exchange<'_>) -> Answer;
type Finish = fn(&mut Exchange<'_>, &mut Value) -> Answer<()>;

/// The simulated side of one kind. Fields have their names on the wire.
///
/// A resource holds what was sent to it. Paths are dotted, and `[]` stands for each item of a list.
#[must_use]
pub struct Resource {
    pub(super) kind: &'static str,
    pub(super) collection: Collection,
    /// `<service>/<path>`. Kinds that have the same share their resources.
    pub(super) table: String,
    errors: &'static [ErrorRule],
    pub(super) is_numbered: bool,
    pub(super) is_a_view: bool,
    pub(super) required: Vec<Vec<&'static str>>,
    pub(super) hidden: Names,
    pub(super) lists: Names,
    pub(super) maps: Vec<&'static str>,
    pub(super) filters: Vec<(&'static str, &'static str)>,
    pub(super) places: Vec<(&'static str, &'static str)>,
    pub(super) fills: Vec<(&'static str, Fill)>,
    pub(super) references: Vec<(&'static str, &'static str)>,
    pub(super) seeds: Vec<Value>,
    pub(super) states: Option<States>,
    pub(super) parts: Vec<(&'static str, Part)>,
    pub(super) routes: Vec<(Operation, Handler)>,
    pub(super) finish: Option<Finish>,
}

/// A value that the server chooses.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Fill {
    /// The time of the create.
    Now,
    /// A UUID.
    Uuid,
    /// An IPv4 address from a range that leads nowhere.
    Address,
    /// Always this.
    Value(Value),
}

/// The calls that change one field.
#[derive(Debug, Clone, Copy)]
pub(super) enum Part {
    Tags,
    Items(Items),
    Changes(ChangeList),
    Action(Action),
}

impl Resource {
    /// Answers the operations of the actuator `A`.
    pub fn of<A: Actuator>() -> Self {
        Self::new(A::Kind::NAME.kind, A::COLLECTION, A::ERRORS)
    }

    pub(super) fn new(
        kind: &'static str,
        collection: Collection,
        errors: &'static [ErrorRule],
    ) -> Self {
        Self {
            kind,
            collection,
            table: format!("{}/{}", collection.service.name, collection.path),
            errors,
            is_numbered: false,
            is_a_view: false,
            required: Vec::new(),
            hidden: &[],
            lists: &[],
            maps: Vec::new(),
            filters: Vec::new(),
            places: Vec::new(),
            fills: Vec::new(),
            references: Vec::new(),
            seeds: Vec::new(),
            states: None,
            parts: Vec::new(),
            routes: Vec::new(),
            finish: None,
        }
    }

    /// Its IDs are numbers, and not UUIDs.
    pub fn numbered(mut self) -> Self {
        self.is_numbered = true;
        self
    }

    /// Its collection is another kind's, which answers the calls that both have.
    pub fn view(mut self) -> Self {
        self.is_a_view = true;
        self
    }

    /// A create needs `field`.
    pub fn requires(mut self, field: &'static str) -> Self {
        self.required.push(vec![field]);
        self
    }

    /// A create needs at least one of `fields`.
    pub fn requires_any(mut self, fields: Names) -> Self {
        self.required.push(fields.to_vec());
        self
    }

    /// Requests have these fields, and replies do not.
    pub fn hides(mut self, fields: Names) -> Self {
        self.hidden = fields;
        self
    }

    /// These fields are lists, which a form with one item does not show.
    pub fn lists(mut self, fields: Names) -> Self {
        self.lists = fields;
        self
    }

    /// The list heeds each of these parameters, which is named after its field.
    pub fn filters(self, fields: Names) -> Self {
        fields.iter().fold(self, |it, name| it.filter(name, name))
    }

    /// The list heeds `parameter`, which is about the value at `path`.
    pub fn filter(mut self, parameter: &'static str, path: &'static str) -> Self {
        self.filters.push((parameter, path));
        self
    }

    /// Replies have at `path` what requests have in `field`.
    pub fn shows(mut self, field: &'static str, path: &'static str) -> Self {
        self.places.push((field, path));
        self
    }

    /// The server chooses the value at `path`, unless the create has one.
    pub fn fills(mut self, path: &'static str, fill: Fill) -> Self {
        self.fills.push((path, fill));
        self
    }

    /// The value at `path`, or the parent of that name, is the ID of a `kind`. That resource has to
    /// exist, and cannot be deleted meanwhile. Nothing is checked if the kind is not simulated.
    pub fn refers(mut self, path: &'static str, kind: &'static str) -> Self {
        self.references.push((path, kind));
        self
    }

    /// A resource with `fields` is there from the start.
    pub fn seed(mut self, fields: Value) -> Self {
        self.seeds.push(fields);
        self
    }

    /// It has these states.
    pub fn states(mut self, states: States) -> Self {
        self.states = Some(states);
        self
    }

    /// `PUT <item>/tags` replaces `field`.
    pub fn tags(self, field: &'static str) -> Self {
        self.part(field, Part::Tags)
    }

    /// `calls` add to `field` and remove from it.
    pub fn items(self, field: &'static str, calls: Items) -> Self {
        self.part(field, Part::Items(calls))
    }

    /// Likewise, for a `field` that is a map.
    pub fn entries(mut self, field: &'static str, calls: Items) -> Self {
        self.maps.push(field);
        self.items(field, calls)
    }

    /// `call` changes the items of `field`.
    pub fn changes(self, field: &'static str, call: ChangeList) -> Self {
        self.part(field, Part::Changes(call))
    }

    /// `action` sets `field`.
    pub fn action(self, field: &'static str, action: Action) -> Self {
        self.part(field, Part::Action(action))
    }

    /// `handler` answers a further call, such as one that a hook makes, or one of the usual ones.
    pub fn route(mut self, call: Operation, handler: Handler) -> Self {
        self.routes.push((call, handler));
        self
    }

    /// `finish` sees the resource after each create and each change, and may alter or refuse it.
    pub fn finish(mut self, finish: Finish) -> Self {
        self.finish = Some(finish);
        self
    }

    pub(super) fn failed_state(&self) -> Option<&'static str> {
        self.states?.failed
    }

    /// The status and the words by which its actuator knows that a resource is busy.
    pub(super) fn busy_error(&self) -> (u16, &'static str) {
        let rule = self.errors.iter().find(|it| it.class == ErrorClass::Busy);
        rule.map_or((409, ""), |rule| (rule.status, rule.contains))
    }

    fn part(mut self, field: &'static str, part: Part) -> Self {
        self.parts.push((field, part));
        self
    }
}
