//! Finds the items inside the bodies of requests and replies.

use crate::stages::api::{Fields, Schema, Type};

/// Where a listing keeps its items.
#[derive(Default)]
pub struct Listing {
    pub is_found: bool,
    pub key: Option<String>,
    pub item_envelope: Option<String>,
    pub item: Fields,
    /// The reply's other fields.
    pub extras: Fields,
}

/// The key that wraps one item, going by the `replies` that hold one and the `request` for one.
pub fn envelope<'s>(replies: &[&'s Schema], request: &'s Schema) -> Option<&'s str> {
    // Beside a reply that is plainly an item, a request's only key is just a field.
    let bare = |reply: &&Schema| payload(reply).count() > 1;
    let wrapped = replies.iter().find_map(|reply| wrapper(reply));
    wrapped.or_else(|| wrapper(request).filter(|_| !replies.iter().any(bare)))
}

/// The fields of the item in `body`: none, if the body lacks the `envelope`.
pub fn unwrap(body: &Schema, envelope: Option<&str>) -> Fields {
    let item = match envelope {
        Some(key) => body.object().and_then(|fields| fields.get(key)),
        None => Some(body),
    };
    item.and_then(Schema::object).cloned().unwrap_or_default()
}

/// Reads the `reply` to a list request. Of several lists, the one most like an `item` is meant.
pub fn listing(reply: &Schema, item: &Fields) -> Option<Listing> {
    if let Type::List(element) = &reply.ty {
        return Some(Listing::of(None, element));
    }
    let lists = payload(reply).filter_map(|(key, field)| match &field.ty {
        Type::List(element) => Some(Listing::of(Some(key), element)),
        _ => None,
    });
    let mut listing = lists.min_by_key(|list| {
        let shared = list.item.keys().filter(|name| item.contains_key(*name)).count();
        std::cmp::Reverse((shared, list.item.len()))
    })?;
    let others = reply.object()?.iter().filter(|(key, _)| listing.key.as_ref() != Some(key));
    listing.extras = others.map(|(key, field)| (key.clone(), field.clone())).collect();
    Some(listing)
}

impl Listing {
    fn of(key: Option<&str>, element: &Schema) -> Self {
        let envelope = wrapper(element);
        Self {
            key: key.map(str::to_owned),
            item_envelope: envelope.map(str::to_owned),
            item: unwrap(element, envelope),
            extras: Fields::new(),
            is_found: true,
        }
    }
}

/// The only key of `body`, if it holds an object.
fn wrapper(body: &Schema) -> Option<&str> {
    let mut fields = payload(body);
    let (key, field) = fields.next()?;
    (fields.next().is_none() && matches!(field.ty, Type::Object(_) | Type::Map(_))).then_some(key)
}

/// The fields of `body`, apart from those about the message itself.
fn payload(body: &Schema) -> impl Iterator<Item = (&str, &Schema)> {
    let fields = body.object().into_iter().flatten().map(|(key, field)| (key.as_str(), field));
    fields.filter(|(key, _)| is_payload(key))
}

/// Whether a body's `key` is about more than the message itself.
pub fn is_payload(key: &str) -> bool {
    !matches!(key, "links" | "meta" | "truncated") && !key.ends_with("_links")
}
