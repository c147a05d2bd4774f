//! Judges whether one field of a document may hold a secret.

use serde_json::Value;

use crate::naming;
use crate::secret_names::{hints_at_a_secret, is_among, names_a_secret, plainly_names_a_secret};
use crate::stages::api::{Fields, Schema, Type};

/// Last words of a name, or of a description's subject, that only say something about a thing.
const LABELS: &str = "accessor algorithm alias arn at attribute count date description digest \
    duration endpoint expiry field file fingerprint format header hint id identifier ids label \
    method mode name names path period policy prefix reference sid slug status time ttl type uid \
    username uuid version";

/// Formats that no secret has.
const OPEN_FORMATS: &str = "cidr date date-time duration email hostname ipv4 ipv6";

/// Last words that say only that a field holds the substance of what it is a part of.
const SUBSTANCE: &str = "content contents data material payload plaintext value values";

/// Endings of the names of things whose substance is a secret.
const SECRET_THINGS: &str = "auth authentication credential key keypair licence license \
    password secret token";

/// Words that make a key a public one.
const PUBLIC: &str = "deploy gpg host pgp public publishable ssh";

/// The private members of a JSON Web Key, by RFC 7518.
const PRIVATE_JWK: &str = "d dp dq k oth p q qi";

/// Words that end the subject of a description.
const AFTER_SUBJECT: &str =
    "as at by for from if in matching of on or that to used when which with";

/// How a description says that only the reply to a create has a value.
const ONCE: &[&str] = &[
    "never again",
    "only once",
    "returned once",
    "shown once",
    "only returned on creat",
    "only returned when creat",
    "only available on creat",
    "only shown on creat",
    "only at creation",
    "only on creation",
    "not be shown again",
];

/// Why a field is taken for a secret.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sign {
    /// Its format or its name leaves no doubt.
    Plain,
    Mark,
    Name,
    Description,
    Context,
    Uri,
    /// It has the headers that the server sends to a URL.
    Headers,
    /// It is a map or a list that no Secret reference can reach into.
    Content,
    /// Reads only say whether it has a value.
    Withheld,
}

/// Where a field stands.
#[derive(Debug, Clone, Copy)]
pub(super) struct Surroundings<'a> {
    /// The names of the object that has it: its field's, or the resource's own.
    pub owner: &'a [&'a str],
    /// All fields of that object.
    pub siblings: &'a Fields,
    /// Whether no request has it.
    pub is_the_servers: bool,
    /// Whether no read shows it.
    pub is_unread: bool,
}

impl Sign {
    /// What follows "is taken for a secret".
    pub fn reason(self) -> &'static str {
        match self {
            Self::Plain | Self::Name => "by its name",
            Self::Mark => "since the document marks it so",
            Self::Description => "by its description",
            Self::Context => "by what it is a part of",
            Self::Uri => "since such a URI may carry a password",
            Self::Headers => "since headers for a URL may carry a login",
            Self::Content => "since a part of it is one",
            Self::Withheld => "since replies only say whether it was given",
        }
    }
}

/// The surest sign of a secret in a field that has no typed fields of its own.
pub(super) fn sign(name: &str, schema: &Schema, around: Surroundings<'_>) -> Option<Sign> {
    let value = innermost(schema);
    let format = value.limits.format.as_deref().unwrap_or_default();
    let can_be_text = matches!(value.ty, Type::String | Type::Any | Type::Object(_));
    if !can_be_text || !value.limits.values.is_empty() || is_among(format, OPEN_FORMATS) {
        return None;
    }
    let is_text = schema.ty == Type::String;
    if format == "password" || (is_text && plainly_names_a_secret(name) && names_a_secret(name)) {
        return Some(Sign::Plain);
    }
    if schema.sensitive || value.sensitive {
        return Some(Sign::Mark);
    }
    let about = schema.description.as_deref().unwrap_or_default().to_lowercase();
    let (words, subject) = (naming::words(name), subject_of(&about));
    let last = words.last().map_or("", String::as_str);
    let is_public = |words: &[String]| words.iter().any(|word| word == "public");
    let is_label = format == "uuid" || subject.last().is_some_and(|word| is_among(word, LABELS));
    if is_public(&words) || is_public(&subject) {
        None
    } else if *schema.leaf() == Type::String && carries_a_password(&words, schema, &about, around) {
        Some(Sign::Uri)
    } else if is_text && around.is_the_servers && is_said_to_be_shown_once(schema) {
        Some(Sign::Description)
    } else if names_a_secret(name) || (is_text && is_among(&words.concat(), "auth userdata")) {
        (!is_label).then_some(Sign::Name)
    } else if !is_text && last == "tokens" && names_a_secret(name.trim_end_matches('s')) {
        // A map or a list of them is no count.
        Some(Sign::Name)
    } else if (is_among(name, PRIVATE_JWK) && has_sibling(around, "kty"))
        // The two are a login, whatever their names say.
        || (words == ["secret", "id"] && has_sibling(around, "role_id"))
    {
        Some(Sign::Context)
    } else if last == "bundle" && ["private key", "secret key"].iter().any(|it| about.contains(it))
        || last == "key" && about.contains("authenticat") && !has_sibling(around, "value")
    {
        Some(Sign::Description)
    } else if is_label || is_among(last, LABELS) {
        None
    } else if is_text && !is_uri(last) && names_a_secret(&subject.join(" ")) {
        Some(Sign::Description)
    } else if is_substance(&words, schema, around) {
        Some(Sign::Context)
    } else {
        value.fields().is_some_and(|fields| holds_a_secret(name, fields)).then_some(Sign::Content)
    }
}

/// Whether these are the headers that the server sends to a URL among their `siblings`.
pub(super) fn are_outgoing_headers(name: &str, schema: &Schema, siblings: &Fields) -> bool {
    let is_address = |it: &String| ends_in(it, "endpoint uri url");
    takes_any_entries(schema) && ends_in(name, "headers") && siblings.keys().any(is_address)
}

/// Whether people often write a secret into one of its entries, which are mostly none.
pub(super) fn invites_secrets(name: &str, schema: &Schema) -> bool {
    ends_in(name, "env envs environment headers variables vars") && takes_any_entries(schema)
}

/// A map, or a list of names with values.
fn takes_any_entries(schema: &Schema) -> bool {
    let is_pair = |it: &Fields| it.keys().any(|name| ends_in(name, "value values"));
    match &schema.ty {
        Type::Map(_) => true,
        Type::List(item) => item.fields().is_some_and(is_pair),
        Type::Object(fields) => fields.is_empty(),
        _ => false,
    }
}

fn ends_in(name: &str, words: &str) -> bool {
    naming::words(name).last().is_some_and(|last| is_among(last, words))
}

/// Whether the description says that only the reply to a create has it.
pub(super) fn is_said_to_be_shown_once(schema: &Schema) -> bool {
    let about = schema.description.as_deref().unwrap_or_default().to_lowercase();
    let about = about.split_whitespace().collect::<Vec<_>>().join(" ");
    ONCE.iter().any(|phrase| about.contains(phrase))
}

/// What lists and maps hold in the end.
fn innermost(schema: &Schema) -> &Schema {
    match &schema.ty {
        Type::List(inner) | Type::Map(inner) => innermost(inner),
        _ => schema,
    }
}

fn holds_a_secret(owner: &str, siblings: &Fields) -> bool {
    let around =
        Surroundings { owner: &[owner], siblings, is_the_servers: false, is_unread: false };
    siblings.iter().any(|(name, field)| sign(name, field, around).is_some())
}

/// The words that say what a thing is: `the private key` in "The private key of the pair".
fn subject_of(about: &str) -> Vec<String> {
    let clause = about.trim_start_matches('(').split(['.', ',', ';', ':', '(', '\n']).next();
    let words = naming::words(clause.unwrap_or_default()).into_iter();
    words.take_while(|word| !is_among(word, AFTER_SUBJECT)).collect()
}

fn is_uri(word: &str) -> bool {
    is_among(word, "uri url")
}

fn has_sibling(around: Surroundings<'_>, names: &str) -> bool {
    around.siblings.keys().any(|name| is_among(&naming::snake(name), names))
}

fn carries_a_password(
    words: &[String],
    schema: &Schema,
    about: &str,
    around: Surroundings<'_>,
) -> bool {
    let has_password = |text: &str| {
        let authority = text.split_once("://").and_then(|(_, rest)| rest.split('/').next());
        authority.and_then(|it| it.rsplit_once('@')).is_some_and(|(user, _)| user.contains(':'))
    };
    if schema.example.as_ref().and_then(Value::as_str).is_some_and(has_password) {
        return true;
    }
    let Some((_, before)) = words.split_last().filter(|(last, _)| is_uri(last)) else {
        return false;
    };
    let is_bare = before.is_empty();
    let is_connection = about.contains("connect")
        || around.owner.iter().any(|it| naming::snake(it).contains("connection"));
    before
        .last()
        .is_some_and(|word| is_among(word, "database db hook presigned sas signed webhook"))
        || about.contains("access signature")
        || (about.contains(" with ") && about.contains("credentials"))
        || (is_bare && around.is_the_servers && (is_connection || has_sibling(around, "password")))
}

/// Whether a name that says nothing by itself, such as `key` or `value`, stands for a secret here.
fn is_substance(words: &[String], schema: &Schema, around: Surroundings<'_>) -> bool {
    let last = words.last().map_or("", String::as_str);
    let is_key = words == ["key"];
    let example = schema.example.as_ref().and_then(Value::as_str).unwrap_or_default();
    let owners = || around.owner.iter().map(|name| naming::words(name));
    let is_public = example.starts_with("ssh-")
        || owners().flatten().any(|word| is_among(&word, PUBLIC))
        || (is_key && has_sibling(around, "value values"));
    if is_public {
        return false;
    }
    let is_secret_thing = owners()
        .filter_map(|words| words.last().cloned())
        .any(|word| SECRET_THINGS.split(' ').any(|thing| naming::singular(&word).ends_with(thing)));
    let is_only_here = schema.write_only || (around.is_the_servers && around.is_unread);
    if is_key {
        let is_telling =
            |(name, field): (&String, &Schema)| field.ty == Type::String && names_a_secret(name);
        is_secret_thing
            || is_only_here
            || has_sibling(around, "cert certificate")
            || around.siblings.iter().any(is_telling)
    } else if let [first, last] = words
        && last == "key"
        && is_among(first, "primary secondary")
    {
        // A table has only the first.
        is_secret_thing || has_sibling(around, "secondary_key")
    } else if words == ["plaintext"] && is_only_here {
        true
    } else if words == ["number"] {
        has_sibling(around, "cvc cvv")
    } else if is_among(last, SUBSTANCE) {
        let is_certificate = words.iter().any(|word| is_among(word, "cert certificate"));
        (is_secret_thing && !is_certificate && !has_sibling(around, "public_key"))
            || (words == ["value"] && can_be_marked_secret(around.siblings))
    } else {
        is_only_here
            && schema.ty == Type::String
            && hints_at_a_secret(last)
            && last != "certificate"
    }
}

/// As with a variable that has `is_secret`, or a `type` that may be `secret`.
pub(super) fn can_be_marked_secret(siblings: &Fields) -> bool {
    siblings.iter().any(|(name, field)| match field.ty {
        Type::Boolean => ends_in(name, "encrypted masked secret secured sensitive"),
        _ => {
            let mut choices = field.limits.values.iter().filter_map(Value::as_str);
            is_among(name, "kind purpose type")
                && choices.any(|it| names_a_secret(it) || it.eq_ignore_ascii_case("concealed"))
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the first of some texts in an `owner` is a secret, if it is described as `about`.
    fn is_secret(owner: &str, names: &str, about: &str) -> bool {
        let text = Schema { description: Some(about.to_owned()), ..Type::String.into() };
        let siblings: Fields = names.split(' ').map(|it| (it.to_owned(), text.clone())).collect();
        let around = Surroundings {
            owner: &[owner],
            siblings: &siblings,
            is_the_servers: true,
            is_unread: false,
        };
        sign(names.split(' ').next().unwrap(), &text, around).is_some()
    }

    #[test]
    fn a_name_that_says_little_is_judged_by_what_is_around_it() {
        for (owner, names, about, expected) in [
            ("tsigkeys", "key", "", true),
            ("deploy_keys", "key", "", false),
            ("keys", "key", "The public half.", false),
            ("labels", "key value", "", false),
            ("plans", "key", "", false),
            ("sinks", "key cert", "", true),
            ("spaces", "key", "Random text. Calls authenticate with it.", true),
            ("credentials", "value type", "", true),
            ("records", "value type", "", false),
            ("pairs", "half", "The private key of the pair", true),
            ("pairs", "signing_key", "The name of the private key", false),
            ("realms", "keytab", "A keytab, or the path to one", true),
            ("databases", "uri password", "", true),
            ("pages", "uri", "", false),
            ("accessKeys", "primaryKey", "", true),
            ("caches", "primaryKey secondaryKey", "", true),
            ("tables", "primaryKey", "", false),
            ("invites", "code", "Shown only once.", true),
            ("outputs", "containerUrl", "It must have an access signature.", true),
            ("users", "recovery_codes", "", true),
        ] {
            assert_eq!(is_secret(owner, names, about), expected, "{owner}: {names}");
        }
    }
}
