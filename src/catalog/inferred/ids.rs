//! Picks the field whose value goes into an item's path.

use super::fields::is_id_type;
use super::places::{self, spelling};
use super::{Draft, Topic};
use crate::naming;
use crate::stages::api::openapi::Outline;
use crate::stages::api::{Call, Calls, Fields, Schema, Type};
use crate::stages::config::Role;

/// Words that say no more than "ID", the likeliest first.
const ID_WORDS: &[&str] = &["id", "pk", "uuid", "uid", "sid", "gid", "guid"];

/// Fields that pick an item by something that a person has chosen.
const NAMES: &[&str] = &["name", "slug", "key", "username", "login", "alias", "code"];

/// Fields that count an item within its parent, and that a path may have in the place of its ID.
const NUMBERS: &[&str] = &["number", "index", "iid"];

/// Holds a singleton's path, if the resource has an `id` of its own.
const OWN_PATH: &str = "own_path";

impl Draft<'_> {
    pub(super) fn pick_id(&mut self, outline: &Outline, calls: &Calls<Call>) {
        let is_undescribed = self.resource.response.is_empty();
        if is_undescribed {
            self.shown_as_sent(calls);
        }
        let Some(parameter) = &outline.id_parameter else {
            let resource = &mut *self.resource;
            let parts = [&resource.response, &resource.create.fields].into_iter();
            let has_id = parts
                .chain(resource.update.iter().map(|it| &it.fields))
                .any(|it| it.contains_key("id"));
            resource.id_field = Some(if has_id { OWN_PATH } else { "id" }.to_owned());
            return;
        };
        let described =
            calls.read.iter().chain(&calls.delete).find_map(|it| it.parameters.get(parameter));
        let described = described.cloned().unwrap_or_default();
        (self.resource.clues.id_parameter, self.resource.clues.id_type) =
            (parameter.clone(), described.ty.clone());
        let is_in_path = calls.create.as_ref().is_some_and(Call::has_id);
        let noun = outline
            .words
            .last()
            .map(|it| naming::singular(&naming::snake(&it.0)))
            .unwrap_or_default();
        let (shown, sent) = (&self.resource.response, &self.resource.create.fields);
        let of_schema = outline.schema_name.as_deref().and_then(|it| naming::words(it).pop());
        let nouns =
            [&noun, noun.rsplit('_').next().unwrap_or_default(), &of_schema.unwrap_or_default()];
        let named = named(parameter, &described, &nouns, shown)
            .filter(|it| !is_in_path || is_text_or_id(it, shown));
        let is_required = |(_, it): &(&String, &Schema)| it.required && can_pick(it);
        let guess = || match is_in_path {
            true => Some(chosen(parameter, &noun, shown)),
            false => (guessed(parameter, &described, &nouns, shown, sent))
                .or_else(|| spelling(sent, parameter).filter(is_required).map(|it| it.0.clone()))
                .or_else(|| {
                    is_undescribed
                        .then(|| naming::words(parameter).pop())
                        .flatten()
                        .filter(|it| is_id_word(it))
                }),
        };
        let given = self.user.api.id_field.clone();
        let has_two = is_called_id(parameter)
            && spelling(shown, parameter)
                .zip(spelling(shown, "id"))
                .is_some_and(|(a, b)| a.0 != b.0);
        let is_guess = named.is_none();
        let Some(id) = given.or(named).or_else(guess) else { return };
        if has_two || (is_guess && naming::folded(&id) != naming::folded(parameter)) {
            self.assume(
                Topic::IdField,
                format!("`{{{parameter}}}` in its path is taken to be its `{id}`"),
            );
        }
        let resource = &mut *self.resource;
        let text = Schema { description: described.description, ..Type::String.into() };
        let sent_as = spelling(&resource.create.fields, &id).map(|(name, _)| name.clone());
        let is_in_both =
            is_in_path && resource.create.fields.get(&id).is_some_and(|it| !it.read_only);
        if is_in_path {
            if let Some(name) = sent_as.filter(|it| *it != id) {
                resource.create.fields.shift_remove(&name);
            }
            let field = resource.create.fields.entry(id.clone()).or_insert_with(|| text.clone());
            (field.required, field.read_only) = (true, false);
            if field.ty == described.ty && !described.limits.values.is_empty() {
                field.limits.values = described.limits.values;
            }
        }
        // One schema often serves both ways. A request that has nothing else names what it adds.
        let sent = &resource.create.fields;
        let is_shared = is_id_word(&id.to_lowercase()) || sent.keys().eq(resource.response.keys());
        let is_the_servers = is_called_id(&id) && is_shared && sent.len() > 1;
        if is_the_servers && sent.get(&id).is_some_and(|it| !it.required) {
            resource.create.fields.shift_remove(&id);
        }
        if is_in_path || is_undescribed {
            resource.response.entry(id.clone()).or_insert(text);
        }
        resource.id_field = Some(id);
        if is_in_both {
            self.state(Role::Create, |it| it.id_in_body = Some(true));
        }
    }

    /// With no schema for a read or a list, a create's reply has to do, or else its request.
    fn shown_as_sent(&mut self, calls: &Calls<Call>) {
        let resource = &mut *self.resource;
        let sent = resource.update.iter().flat_map(|it| &it.fields).chain(&resource.create.fields);
        let sent: Fields = sent
            .map(|(name, it)| (name.clone(), Schema { required: false, ..it.clone() }))
            .collect();
        let replies = calls.create.iter().flat_map(|it| places::objects(&it.reply));
        let made = replies
            .map(|(_, fields)| fields)
            .find(|it| places::overlap(it, &sent) > 0 && it.contains_key("id"));
        resource.response = made.cloned().unwrap_or(sent);
        if !resource.response.is_empty() {
            let text = "the document does not describe what a read returns, which is taken to be what was written, with no envelope";
            self.assume(Topic::Response, text.to_owned());
        }
    }
}

/// Whether `word` says no more than "ID".
pub(super) fn is_id_word(word: &str) -> bool {
    ID_WORDS.contains(&word)
}

/// Whether a field or a parameter is called an ID.
pub(super) fn is_called_id(name: &str) -> bool {
    naming::words(name).last().is_some_and(|word| is_id_word(word))
}

fn is_text_or_id(name: &str, shown: &Fields) -> bool {
    shown[name].ty == Type::String || is_called_id(name)
}

/// The field that `parameter`, or its last word, names.
fn named(parameter: &str, described: &Schema, nouns: &[&str], shown: &Fields) -> Option<String> {
    let words = naming::words(parameter);
    // Of `{id_or_name}`, the ID is what cannot change.
    let either =
        words.iter().find(|word| is_id_word(word)).filter(|_| words.iter().any(|it| it == "or"));
    let last = either.filter(|it| spelling(shown, it).is_some()).or(words.last())?.clone();
    // `{toy_id}` is a toy's `id` even if it has a `toy_id`, which would be another toy's.
    let stem = words[..words.len() - 1].concat();
    let is_own = |noun: &&str| {
        let noun = naming::folded(noun);
        !noun.is_empty() && (stem.contains(&noun) || noun.contains(&stem))
    };
    let names = if last == "id" && nouns.iter().any(is_own) {
        [&last, parameter]
    } else {
        [parameter, &last]
    };
    let mut found = names.into_iter().filter_map(|name| {
        spelling(shown, name).or_else(|| shown.get_key_value(&format!("${name}")))
    });
    let (name, field) = found.find(|(_, it)| can_pick(it))?;
    // A text is picked by a number only through some other field.
    let is_rival = |word: &&str| {
        spelling(shown, word).is_some_and(|(other, it)| other != name && it.ty == described.ty)
    };
    (field.ty == described.ty || !ID_WORDS.iter().any(is_rival)).then(|| name.clone())
}

/// The likeliest field, where none has the parameter's name.
fn guessed(
    parameter: &str,
    described: &Schema,
    nouns: &[&str],
    shown: &Fields,
    sent: &Fields,
) -> Option<String> {
    let words = naming::words(parameter);
    let prefixed = |names: &'static [&str]| {
        nouns.iter().flat_map(move |it| names.iter().map(move |name| format!("{it}_{name}")))
    };
    let all =
        |names: &'static [&str]| names.iter().map(|it| (*it).to_owned()).chain(prefixed(names));
    let present = |names| {
        Vec::from_iter(
            all(names).filter_map(|it| spelling(shown, &it)).filter(|(_, it)| can_pick(it)),
        )
    };
    let (ids, names) = (present(ID_WORDS), present(NAMES));
    let agrees = |(_, it): &&(&String, &Schema)| it.ty == described.ty;
    let id = ids.iter().find(agrees).or(ids.first());
    let name = || names.iter().find(|(name, _)| spelling(sent, name).is_some()).or(names.first());
    let required = || {
        let texts =
            sent.iter().filter(|(_, it)| it.required).filter_map(|(name, _)| spelling(shown, name));
        let mut texts = texts.filter(|(_, it)| it.ty == Type::String);
        texts.next().filter(|_| texts.next().is_none())
    };
    let said = naming::words(described.description.as_deref().unwrap_or_default());
    let mentions = |words: &[String], word: &str| words.iter().any(|it| it == word);
    let only = |is_it: &dyn Fn(&String, &Schema) -> bool| {
        let mut all = shown.iter().filter(|(name, field)| can_pick(field) && is_it(name, field));
        all.next().filter(|_| all.next().is_none())
    };
    let format = described.limits.format.as_ref().filter(|_| described.ty == Type::String);
    let of_its_format =
        || only(&|_, field| format.is_some() && field.limits.format.as_ref() == format);
    // `{logsink_id}` may be a `sink_id`.
    let shortened = || {
        only(&|name, _| {
            is_called_id(name) && naming::folded(parameter).ends_with(&naming::folded(name))
        })
    };
    let is_id = words.iter().any(|it| is_id_word(it) || it == "identifier")
        || described.ty == Type::Integer;
    let is_name = NAMES.iter().any(|it| mentions(&words, it))
        || (mentions(&said, "name") && !mentions(&said, "id"))
        || (described.ty == Type::String
            && id.is_none_or(|it| !agrees(&it))
            && !mentions(&said, "id"));
    let has_other_number = NUMBERS.iter().any(|it| spelling(shown, it).is_some());
    let found = match (is_id, is_name) {
        _ if has_other_number && described.ty == Type::Integer && !is_called_id(parameter) => None,
        (true, _) if described.ty == Type::Integer => id.copied(),
        // With no ID at all, only a key that the server makes will do, unless a name is said to.
        (true, _) => id.copied().or_else(shortened).or_else(|| {
            let made = names.iter().find(|(name, _)| spelling(sent, name).is_none());
            let own_id = || only(&|name, _| is_called_id(name) && spelling(sent, name).is_none());
            name().filter(|_| mentions(&said, "name")).or(made).copied().or_else(own_id)
        }),
        (false, true) => of_its_format().or(name().copied()).or_else(required),
        (false, false) => of_its_format().or(id.or_else(name).copied()).or_else(required),
    };
    found.map(|(name, _)| name.clone())
}

/// The field for an ID that a create puts into the path.
fn chosen(parameter: &str, noun: &str, shown: &Fields) -> String {
    let words = naming::words(parameter);
    let is_name =
        words.last().is_some_and(|it| it == "name") && words.len() == 2 && noun.contains(&words[0]);
    let is_noun = naming::snake(parameter) == noun;
    match spelling(shown, "name").filter(|(_, it)| it.ty == Type::String) {
        Some((name, _)) if is_name || is_noun => name.clone(),
        None if is_name => "name".to_owned(),
        _ if shown.contains_key(parameter) => format!("{}_name", naming::snake(parameter)),
        _ => parameter.to_owned(),
    }
}

fn can_pick(field: &Schema) -> bool {
    is_id_type(&field.ty) || matches!(field.ty, Type::Any | Type::Number)
}
