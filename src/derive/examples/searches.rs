//! What a kind's two searches must ask for, and the resources that they must pass over.

use std::net::IpAddr;

use serde_json::{Value, json};

use super::object::Object;
use super::values::{self, Values};
use super::wire::{self, Call, normalized};
use super::{imports, reply};
use crate::stages::model::kind::{Criterion, FilterTest, Input, Kind, Send, TagRule};

/// The right answers for one search.
#[derive(Debug, Clone)]
pub struct SearchTest {
    /// For each criterion, what makes another resource differ in that alone.
    pub decoys: Vec<Values>,
    /// Its first request, unless the model cannot know that.
    pub request: Option<Call>,
}

/// The search for what a create of the `sent` values makes, which is `remote`.
pub fn lookalikes(kind: &Kind, sent: &[(&Input, Value)], remote: &Values, id: &str) -> SearchTest {
    let criteria = kind.adoption_key.iter().filter_map(|(wire, criterion)| {
        let (input, value) = sent.iter().find(|(input, _)| input.wire == *wire)?;
        Some((criterion, normalized(input, value)))
    });
    let criteria: Vec<_> = criteria.collect();
    // Builtin code may search in its own way, or add to the request that is searched for.
    let is_plain = !kind.builtin.has("lookalikes");
    let is_known = is_plain && !kind.builtin.has("before_create");
    let decoys = criteria.iter().filter(|_| is_plain).filter_map(|it| decoy(it.0, &it.1, remote));
    SearchTest {
        decoys: numbered(kind, decoys.collect()),
        request: request(kind, query(&criteria), id).filter(|_| is_known),
    }
}

/// A filter that matches `object`, whose resource is `remote`, and the search that it stands for.
pub fn import(object: &Object<'_>, remote: &Values, id: &str) -> (Values, SearchTest) {
    let kind = object.kind;
    let mut filter = imports::filter(object, |field| {
        kind.input(&field.wire).is_some_and(|i| i.update.is_some() || i.create != Send::Never)
            || field.test == FilterTest::Parent
    });
    let (mut decoys, mut criteria, mut tag_query) = (Vec::new(), Vec::new(), None);
    for field in &kind.filters {
        let Some((input, value)) =
            kind.input(&field.wire).and_then(|input| Some((input, object.value(input)?)))
        else {
            continue;
        };
        match &field.test {
            FilterTest::Equals(criterion) => {
                if let Some(decoy) = decoy(criterion, &value, remote) {
                    values::put(&mut filter, &field.name, value.clone());
                    decoys.push(decoy);
                }
                if values::get(&filter, &field.name).is_some() {
                    criteria.push((criterion, normalized(input, &wire::value(input, &value))));
                }
            }
            FilterTest::Tags { rule: TagRule::All, server: true }
                if values::get(&filter, &field.name).is_some() =>
            {
                let tags = wire::sorted_texts(&value);
                let can_be_joined = !tags.is_empty() && !tags.iter().any(|tag| tag.contains(','));
                tag_query = can_be_joined.then(|| ("tags".to_owned(), tags.join(",")));
            }
            FilterTest::Tags { .. } | FilterTest::Parent => {}
        }
    }
    if let Some(tags) =
        kind.filters.iter().find(|field| matches!(field.test, FilterTest::Tags { .. }))
        && let Some(own) = remote.get(&tags.wire)
    {
        let with_forbidden = [values::items(own), &[json!("absent")]].concat();
        decoys.extend(
            [json!([]), with_forbidden.into()]
                .map(|list| Values::from_iter([(tags.wire.clone(), list)])),
        );
    }
    let query = query(&criteria).map(|query| query.into_iter().chain(tag_query).collect());
    let request = request(kind, query, id).filter(|_| !kind.builtin.has("import"));
    (filter, SearchTest { decoys: numbered(kind, decoys), request })
}

/// What makes `remote` fail a criterion that `value` meets.
fn decoy(criterion: &Criterion, value: &Value, remote: &Values) -> Option<Values> {
    let different = match value {
        Value::Bool(flag) => (!flag).into(),
        Value::Number(number) => number.as_i64().map_or(0, |n| n ^ 1).into(),
        other => format!("{}-not-this-one", wire::text(other)).into(),
    };
    let field = &criterion.field;
    remote
        .contains_key(&field.outer)
        .then(|| Values::from_iter([(field.outer.clone(), reply::echoed(field, &different))]))
}

/// Gives each decoy an ID of its own. A listing shows an ID once, so it could hide behind ours.
fn numbered(kind: &Kind, mut decoys: Vec<Values>) -> Vec<Values> {
    for (index, decoy) in decoys.iter_mut().enumerate() {
        let id = format!("decoy-{}", index + 1);
        decoy.entry(&kind.collection.id_field).or_insert(id.into());
    }
    decoys
}

/// The parameters of these criteria. The runtime leaves out an address that a server might spell
/// another way, so with a network or a MAC address among them there is no answer.
fn query(criteria: &[(&Criterion, Value)]) -> Option<Vec<(String, String)>> {
    let asked = criteria.iter().filter_map(|(criterion, value)| {
        Some((criterion.parameter.clone()?, wire::text(value))).filter(|(_, text)| !text.is_empty())
    });
    let asked: Vec<_> = asked.collect();
    let is_mark = |c: char| ".:/-".contains(c);
    let may_be_left_out = |text: &str| match text.parse::<IpAddr>() {
        Ok(address) => address.to_string() != text,
        Err(_) => {
            text.contains(is_mark) && text.chars().all(|c| c.is_ascii_hexdigit() || is_mark(c))
        }
    };
    (!asked.iter().any(|(_, text)| may_be_left_out(text))).then_some(asked)
}

/// The listing with `query`, or else the read of the resource `id`.
fn request(kind: &Kind, query: Option<Vec<(String, String)>>, id: &str) -> Option<Call> {
    let operations = kind.collection.operations();
    let Some(list) = &operations.list else {
        return Some(Call::of(kind, operations.read.as_ref()?, id));
    };
    let (mut call, query) = (Call::of(kind, list, id), query?);
    call.query.retain(|(name, _)| query.iter().all(|(asked, _)| asked != name));
    call.query.extend(query);
    Some(call)
}
