//! Tells a request from a reply and a listing, and finds the resources inside each.

use serde_json::{Map, Value};

use super::{Example, Learnt};
use crate::naming;
use crate::problem::{Problem, quoted};
use crate::stages::config::KindSettings;
use crate::stages::model::Assumed;

/// One resource's fields.
pub type Item = Map<String, Value>;

/// Keys that a reply may have beside its resources.
const BESIDE: [&str; 9] =
    ["count", "first", "links", "metadata", "next", "previous", "schema", "total", "truncated"];

/// Keys under which a service explains a failure.
const FAULTS: [&str; 6] =
    ["badRequest", "error", "error_message", "faultstring", "itemNotFound", "NeutronError"];

/// One example, taken apart.
pub struct Body<'a> {
    name: &'a str,
    /// The key that holds its resource or its listing.
    key: Option<&'a str>,
    is_listing: bool,
    /// The field that holds the ID. Only a reply has one.
    id_field: Option<String>,
    items: Vec<&'a Item>,
}

/// All the examples of one kind.
pub struct Bodies<'a>(Vec<Body<'a>>);

impl<'a> Body<'a> {
    pub fn of(example: &'a Example, assumed: &Assumed<'_>) -> Result<Self, Problem> {
        let name = example.name.as_str();
        let refuse = |why: &str| {
            let help =
                "give the body of a create, or of the reply to a create, a read or a listing";
            Err(Problem::new(format!("`{name}` {why}")).help(help))
        };
        let resource = assumed.resource();
        let id_fields: Vec<_> =
            resource.id_field.iter().map(String::as_str).chain(["id", "uuid"]).collect();
        let id_in = |item: &Item| {
            id_fields.iter().find(|id| item.get(**id).is_some_and(|it| !it.is_null()))
        };
        let (key, inner) = match &example.json {
            Value::Object(top)
                if id_in(top).is_none() && FAULTS.iter().any(|key| top.contains_key(*key)) =>
            {
                return refuse("is an error's reply");
            }
            Value::Object(top) if id_in(top).is_none() => wrapped(top, assumed).unzip(),
            _ => (None, None),
        };
        let inner = inner.unwrap_or(&example.json);
        let items: Option<Vec<_>> = match inner {
            Value::Array(items) => items.iter().map(Value::as_object).collect(),
            other => other.as_object().map(|item| vec![item]),
        };
        let Some(items) = items.filter(|items| items.iter().any(|item| !item.is_empty())) else {
            return refuse("has no resource in it");
        };
        let id_field = items.iter().find_map(|item| id_in(item)).map(|id| (*id).to_owned());
        let is_listing = inner.is_array();
        if is_listing && id_field.is_none() {
            let help = "if it is a listing, name the field that identifies an item with `--set api.id-field=FIELD`";
            return Err(
                Problem::new(format!("`{name}` is a list whose items have no ID")).help(help)
            );
        }
        // Where the client chooses the ID, a request has it too, and only its file's name can tell.
        let file = name.rsplit(['/', '\\']).next().unwrap_or(name);
        let is_request =
            naming::words(file).iter().any(|word| ["request", "req"].contains(&word.as_str()));
        Ok(Self {
            name,
            key,
            is_listing,
            id_field: id_field.filter(|_| is_listing || !is_request),
            items,
        })
    }

    fn is_reply(&self) -> bool {
        self.id_field.is_some()
    }
}

/// The key of `top` that holds the resource or the listing, and its value.
fn wrapped<'a>(top: &'a Item, assumed: &Assumed<'_>) -> Option<(&'a str, &'a Value)> {
    let resource = assumed.resource();
    let holds_items = |(_, value): &(&String, &Value)| value.is_object() || value.is_array();
    let expected = resource.envelope.iter().chain(&resource.list_key);
    let expected = expected.filter_map(|key| top.get_key_value(key)).find(holds_items);
    let is_beside = |key: &str| BESIDE.contains(&key) || key.ends_with("_links");
    let mut others = top.iter().filter(|(key, _)| !is_beside(key));
    let only = others.next().filter(|_| others.next().is_none()).filter(holds_items);
    expected.or(only).map(|(key, value)| (key.as_str(), value))
}

impl<'a> Bodies<'a> {
    /// Examples that wrap their resources in different keys are of different resources.
    pub fn new(bodies: Vec<Body<'a>>) -> Result<Self, Problem> {
        for is_listing in [false, true] {
            let mut wrapped =
                bodies.iter().filter(|it| it.is_listing == is_listing && it.key.is_some());
            let first = wrapped.next();
            if let Some((first, other)) =
                first.and_then(|first| Some((first, wrapped.find(|it| it.key != first.key)?)))
            {
                let (names, keys) = (
                    quoted([first.name, other.name], "and"),
                    quoted(first.key.into_iter().chain(other.key), "and"),
                );
                return Err(Problem::new(format!("{names} are of different resources: {keys}"))
                    .help("give each kind its own examples"));
            }
        }
        Ok(Self(bodies))
    }

    pub fn requests(&self) -> impl Iterator<Item = &'a Item> {
        self.0.iter().filter(|body| !body.is_reply()).flat_map(|body| body.items.iter().copied())
    }

    pub fn replies(&self) -> impl Iterator<Item = &'a Item> {
        self.0.iter().filter(|body| body.is_reply()).flat_map(|body| body.items.iter().copied())
    }

    /// The field that holds the ID, if a reply shows that.
    pub fn id_field(&self) -> Option<&str> {
        self.0.iter().find_map(|body| body.id_field.as_deref())
    }

    /// Sets what the examples show of envelopes and IDs, and says how each was read.
    pub fn state_calls(&self, assumed: &Assumed<'_>, user: &KindSettings, learnt: &mut Learnt) {
        for body in &self.0 {
            let sort = match (body.is_listing, body.is_reply()) {
                (true, _) => "a listing",
                (false, true) => "a reply",
                (false, false) => "a request",
            };
            learnt.notes.push(format!("`{}` is read as {sort}", body.name));
        }
        let api = &user.api;
        if let Some(id) = self.id_field().filter(|_| api.id_field.is_none()) {
            learnt.set(&["api", "id-field"], id);
        }
        if user.client_crate.is_some() {
            return;
        }
        let first = |is_it: fn(&Body<'_>) -> bool| self.0.iter().find(|body| is_it(body));
        let (request, reply) =
            (first(|it| !it.is_reply()), first(|it| it.is_reply() && !it.is_listing));
        let (expected, was_bare) = (
            assumed.resource().envelope.as_deref(),
            assumed.settings().api.bare_requests == Some(true),
        );
        let telling = reply.or(request.filter(|request| request.key.is_some() || !was_bare));
        // `openstack … show -f json` prints a resource without its envelope.
        let is_unwrapped = assumed.is_known_to_wrap() && self.0.iter().all(|it| it.key.is_none());
        if let Some(body) = telling.filter(|_| api.envelope.is_none() && !is_unwrapped) {
            learnt.set(&["api", "envelope"], body.key.unwrap_or_default());
            if body.key != expected {
                let found =
                    body.key.map_or_else(|| "no envelope".to_owned(), |key| format!("`{key}`"));
                let expected = expected.map_or_else(|| "none".to_owned(), |key| format!("`{key}`"));
                learnt.notes.push(format!("`{}` has {found} around its resource, where {expected} was expected; requests follow the example", body.name));
            }
        }
        if let Some(request) = request.filter(|_| api.bare_requests.is_none() && !is_unwrapped) {
            let is_bare =
                request.key.is_none() && reply.map_or(was_bare, |reply| reply.key.is_some());
            if is_bare != was_bare {
                learnt.set(&["api", "bare-requests"], is_bare);
            }
        }
        if let Some(listing) =
            first(|it| it.is_listing).filter(|_| api.list_key.is_none() && !is_unwrapped)
        {
            learnt.set(&["api", "list-key"], listing.key.unwrap_or_default());
        }
    }
}
