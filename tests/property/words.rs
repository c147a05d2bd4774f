//! Names, texts and patterns of the sorts that real documents have.

use fastrand::Rng;

/// Some are Rust's, YAML's or Kubernetes's own words, or another's name with an ending.
#[rustfmt::skip]
pub const KINDS: &[&str] = &[
    "Toy", "Shelf", "Maker", "Box", "Policy", "Status", "Type", "Key", "Token", "Prefix", "PrefixList", "Setting",
    "Settings", "Context", "Value", "Filter", "Service", "Job", "Create", "Remote", "Operation", "Collection", "No",
    "Y", "Null", "Self", "Search", "Rig", "Duration", "Api", "IPAddress", "OAuth2Client", "ToyKind", "Dependency",
];

#[rustfmt::skip]
pub const FIELDS: &[&str] = &[
    "description", "size", "colour", "enabled", "type", "kind", "self", "crate", "match", "namespace", "in", "null",
    "on", "y", "tags", "labels", "metadata", "spec", "status", "state", "apiVersion", "items", "filter", "value",
    "values", "key", "config", "options", "created_at", "updatedAt", "ttl", "url", "email", "password", "api_key",
    "client_secret", "owner", "owner_id", "toy_id", "maker_id", "shelf_ids", "makerId", "toy", "external_id", "uuid",
    "slug", "version", "2fa", "X-Forwarded-For", "router:external", "@type", "$ref_", "_links", "a.b", "größe", "日本",
    "ipV4", "ip_v4", "userID", "user_id", "with space", "remote", "cx", "default", "resyncPeriod", "clone", "Title",
];

#[rustfmt::skip]
pub const CHOICES: &[&str] = &[
    "red", "RED", "green", "dark-blue", "dark_blue", "", "*", "+", "1", "1.0", "1e3", "yes", "off", "null", "true", "self",
    "Self", "a b", "a/b", "it's", "\"q\"", "é", "<=", "~", "active", "error", "2001-12-14", "0x1F", "{x}",
];

#[rustfmt::skip]
pub const FORMATS: &[&str] = &[
    "byte", "binary", "cidr", "date", "date-time", "duration", "email", "hostname", "ipv4", "ipv6", "mac", "password",
    "uri", "uri-reference", "url", "uuid", "int64", "decimal", "time",
];

#[rustfmt::skip]
pub const PATTERNS: &[&str] = &[
    "^[a-z]+$", "^[A-Z][A-Z0-9_]*$", "^AC[0-9a-fA-F]{32}$", r"^\d{1,3}(\.\d{1,3}){3}$", r"^[\w.@+-]+$", r"^[\w-.]+$",
    "^.{1,2048}$", "^([a-z]{1,63}\\.){1,127}$", "^(?!-)[a-z-]+$", r"^\p{L}+$", r"^[\u0020-\u007E]*$", "/^[a-z]+$/",
    r"\S", "^$|^https://", r"^\+[1-9]\d{1,14}$", "^(a|b)*+$", r"\A[0-9a-f]{6}\z", "(?i)^yes|no$", "[", r"^[^'\x22]{3}$",
];

#[rustfmt::skip]
pub const TEXTS: &[&str] = &[
    "What it is.", "- one\n- two", "1. first\n   second", "> quoted", "# Heading", "```\nfn main() { panic!() }\n```",
    "    indented", "[x](javascript:alert(1))", "<script>x</script>", "a | b", "`open", "*/ \"# {{ x }} {% y %}",
    "tab\there", "[^1]", "key: value # no", "é\u{202e}", "\\", "{kind}", "---", "",
];

#[rustfmt::skip]
pub const NEW_NAMES: &[&str] = &[
    "other", "type", "self", "namespace", "in", "on", "name", "tags", "fooID", "range.min", "range.max", "loop.type",
    "limits.most", "spec.inner", "thingRef",
];

pub fn pick<T: Copy>(random: &mut Rng, all: &[T]) -> T {
    all[random.usize(..all.len())]
}

/// True once in `times`.
pub fn one_in(random: &mut Rng, times: u32) -> bool {
    random.u32(..times) == 0
}

/// A description, at times long enough to be wrapped.
pub fn text(random: &mut Rng) -> String {
    let count = pick(random, &[1, 1, 2, 12]);
    (0..count).map(|_| pick(random, TEXTS)).collect::<Vec<_>>().join(" ")
}
