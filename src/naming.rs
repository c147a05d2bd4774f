//! Every conversion between wire names, CRD names and Rust names.

mod path;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use heck::{ToKebabCase, ToSnakeCase, ToUpperCamelCase};

pub use self::path::is_path;
pub(crate) use self::path::{
    field_as_read, is_same_path, item_path, parameter, parameters, without_format,
};

/// Words that Kubernetes APIs spell in capitals, except at the start of a field's name.
const ACRONYMS: &[&str] = &[
    "ALPN", "API", "CA", "CIDR", "CIDRs", "CPU", "CPUs", "CRL", "DHCP", "DNS", "DSCP", "GB",
    "HSTS", "HTTP", "HTTPS", "ID", "IDs", "IKE", "IP", "IPs", "IPsec", "IPv4", "IPv6", "MAC", "MB",
    "MTU", "NDP", "QoS", "RA", "RAM", "RBAC", "SNAT", "SNI", "SSH", "SSL", "TCP", "TLD", "TLS",
    "TSIG", "TTL", "UDP", "URI", "URL", "URLs", "UUID", "VIF", "VIP", "VIPs", "VLAN", "VNIC",
    "VPN",
];

/// Words that cannot be identifiers even with `r#`.
const NEVER_RAW: &[&str] = &["_", "crate", "self", "super", "Self"];

/// The longest kind whose finalizers, field managers and test objects still have valid names.
const MAX_LENGTH: usize = 48;

/// Names that generated modules and files use for something else.
const RESERVED: &[&str] = &[
    "All",
    "BTreeMap",
    "Main",
    "Box",
    "Clone",
    "Copy",
    "Debug",
    "Default",
    "Deserialize",
    "From",
    "Into",
    "Json",
    "Option",
    "Result",
    "Secret",
    "Serialize",
    "String",
    "Vec",
];

/// The lower-case words of a name in any style: `router:external`, `vipSubnetID`, `QoSPolicy`.
pub fn words(name: &str) -> Vec<String> {
    let is_separator = |c: char| !c.is_ascii_alphanumeric();
    let split = |name: &str| {
        name.split(is_separator).filter(|word| !word.is_empty()).map(str::to_owned).collect()
    };
    if !name.bytes().any(|byte| byte.is_ascii_uppercase()) {
        return split(name);
    }
    // heck would split these at their inner change of case.
    // In reverse, `VIPs` comes before `IPs`.
    static MIXED: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let is_mixed = |word: &&str| word.bytes().any(|it| it.is_ascii_lowercase());
        ACRONYMS.iter().copied().rev().filter(is_mixed).collect()
    });
    let name = MIXED.iter().fold(name.to_owned(), |name, word| {
        if name.contains(word) {
            name.replace(word, &format!("_{}_", word.to_lowercase()))
        } else {
            name
        }
    });
    split(&name.replace(is_separator, "_").to_snake_case())
}

/// A name without case or separators, for telling whether two spellings mean the same.
pub fn folded(name: &str) -> String {
    folding(name).collect()
}

/// Whether two spellings are the same once [`folded`].
pub(crate) fn fold_alike(a: &str, b: &str) -> bool {
    a == b || folding(a).eq(folding(b))
}

fn folding(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !matches!(c, '-' | '_' | ' ')).flat_map(char::to_lowercase)
}

/// Whether `spelling` is the ASCII name `kind`, in any case and with any separators.
pub fn is_spelling_of(spelling: &str, kind: &str) -> bool {
    let kept = spelling.bytes().filter(|byte| !b"-_ ".contains(byte));
    kept.map(|byte| byte.to_ascii_lowercase())
        .eq(kind.bytes().map(|byte| byte.to_ascii_lowercase()))
}

/// `load_balancer`
pub fn snake(name: &str) -> String {
    words(name).join("_")
}

/// `load-balancer`
pub fn kebab(name: &str) -> String {
    snake(name).to_kebab_case()
}

/// `load balancer`, `floating IP`: a name inside a sentence.
pub fn prose(name: &str) -> String {
    let spell = |word: String| acronym(&word).map_or(word, str::to_owned);
    words(name).into_iter().map(spell).collect::<Vec<_>>().join(" ")
}

/// `FloatingIP`: a Kubernetes kind.
pub fn kind(name: &str) -> String {
    words(name).iter().map(|word| capitalised(word)).collect()
}

/// Keeps a name that is already a kind's, and converts any other style.
pub fn canonical_kind(name: &str) -> String {
    let name = name.trim();
    let is_kind = name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.chars().all(|c| c.is_ascii_alphanumeric());
    if is_kind { name.to_owned() } else { kind(name) }
}

/// Why `spelling` cannot name a kind, to follow the name.
pub fn fault_of_kind(spelling: &str) -> Option<String> {
    let name = canonical_kind(spelling);
    let allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | ' ');
    if !spelling.chars().all(allowed) || !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        Some("is no valid name for a kind".to_owned())
    } else if name.len() > MAX_LENGTH {
        Some(format!("is longer than {MAX_LENGTH} characters"))
    } else if is_keyword(&snake(&name)) || RESERVED.contains(&name.as_str()) {
        Some("is reserved in the generated crate".to_owned())
    } else {
        None
    }
}

/// Whether `segment` of a path is an API's version: `v1`, `v2.0`.
pub fn is_version(segment: &str) -> bool {
    let numbers = segment.strip_prefix('v').map(|rest| rest.splitn(2, '.'));
    numbers.is_some_and(|mut numbers| numbers.all(|number| number.parse::<u8>().is_ok()))
}

/// Like [`is_version`], with any ending: `v2beta1`.
pub(crate) fn names_a_version(word: &str) -> bool {
    word.strip_prefix('v').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

/// `vipSubnetID`: a field of a CRD.
pub fn field(name: &str) -> String {
    let words = words(name);
    let Some((first, rest)) = words.split_first() else {
        return "field".to_owned();
    };
    let prefix = if first.starts_with(|c: char| c.is_ascii_digit()) { "n" } else { "" };
    let rest: String = rest.iter().map(|word| capitalised(word)).collect();
    format!("{prefix}{first}{rest}")
}

/// Whether `name` can be a field of a CRD and be named in CEL.
pub fn is_field(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| c.is_ascii_alphanumeric())
}

/// `vip_subnet_id`, `r#type`: a field, function or module in Rust.
pub fn rust_field(name: &str) -> String {
    escaped(snake(name), "field_")
}

/// `RoundRobin`: a type or variant in Rust.
pub fn rust_type(name: &str) -> String {
    escaped(snake(name).to_upper_camel_case(), "Value")
}

/// `VIP_SUBNET`: a constant in Rust.
pub fn rust_const(name: &str) -> String {
    escaped(snake(name).to_uppercase(), "FIELD_")
}

/// Whether Rust reserves `word`.
pub fn is_keyword(word: &str) -> bool {
    word == "gen" || syn::parse_str::<syn::Ident>(word).is_err()
}

/// A field's name inside a CEL expression of a CRD.
pub fn cel(field: &str) -> String {
    const RESERVED: &[&str] = &[
        "as",
        "break",
        "const",
        "continue",
        "else",
        "false",
        "for",
        "function",
        "if",
        "import",
        "in",
        "let",
        "loop",
        "namespace",
        "null",
        "package",
        "return",
        "true",
        "var",
        "void",
        "while",
    ];
    if RESERVED.contains(&field) { format!("__{field}__") } else { field.to_owned() }
}

/// `l7policies`: the plural of a lower-case word.
pub fn plural(word: &str) -> String {
    if let Some(stem) = word.strip_suffix('y').filter(|s| !s.ends_with(['a', 'e', 'o', 'u'])) {
        format!("{stem}ies")
    } else if ["s", "x", "ch", "sh"].iter().any(|end| word.ends_with(end)) {
        format!("{word}es")
    } else {
        format!("{word}s")
    }
}

/// `address`: the singular of a lower-case word, which may be singular already.
pub fn singular(word: &str) -> String {
    if let Some(stem) = word.strip_suffix("ies") {
        format!("{stem}y")
    } else if ["sses", "xes", "ches", "shes"].iter().any(|end| word.ends_with(end)) {
        word[..word.len() - 2].to_owned()
    } else if ["ss", "us", "dns", "qos", "tls"].iter().any(|end| word.ends_with(end)) {
        word.to_owned()
    } else {
        word.strip_suffix('s').unwrap_or(word).to_owned()
    }
}

/// `loadbalancer`: what `name` is one or several of, for telling whether two words mean the same.
pub(crate) fn noun(name: &str) -> String {
    singular(&folded(name))
}

/// The names in use in one namespace, each with the last number that was put after it.
#[derive(Debug, Default)]
pub struct Scope(BTreeMap<String, usize>);

impl Scope {
    /// A scope in which `names` are in use.
    pub fn with<S: Into<String>>(names: impl IntoIterator<Item = S>) -> Self {
        Self(names.into_iter().map(|name| (name.into(), 1)).collect())
    }

    /// Takes `name`, or if that is in use, `name` with the lowest free number.
    pub fn claim(&mut self, name: String) -> String {
        let mut candidate = name.clone();
        let mut number = self.0.get(&name).copied().unwrap_or(1);
        while self.0.contains_key(&candidate) {
            number += 1;
            candidate = format!("{}{number}", name.trim_start_matches("r#"));
        }
        self.0.insert(candidate.clone(), 1);
        self.0.insert(name, number);
        candidate
    }
}

fn acronym(word: &str) -> Option<&'static str> {
    ACRONYMS.iter().copied().find(|acronym| acronym.eq_ignore_ascii_case(word))
}

fn capitalised(word: &str) -> String {
    acronym(word).map_or_else(|| word.to_upper_camel_case(), str::to_owned)
}

fn escaped(name: String, prefix: &str) -> String {
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) || NEVER_RAW.contains(&name.as_str()) {
        format!("{prefix}{name}")
    } else if is_keyword(&name) {
        format!("r#{name}")
    } else {
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(convert: fn(&str) -> String, cases: &[(&str, &str)]) {
        for (given, expected) in cases {
            assert_eq!(convert(given), *expected, "for {given}");
        }
    }

    #[test]
    fn crd_fields_spell_acronyms_as_orc_does() {
        check(
            field,
            &[
                ("ip_version", "ipVersion"),
                ("project_id", "projectID"),
                ("fixed_ips", "fixedIPs"),
                ("remote_ip_prefix", "remoteIPPrefix"),
                ("enable_dhcp", "enableDHCP"),
                ("ipv6_ra_mode", "ipv6RAMode"),
                ("router:external", "routerExternal"),
                ("X-Forwarded-For", "xForwardedFor"),
                ("2fa", "n2fa"),
                ("日本", "field"),
            ],
        );
    }

    #[test]
    fn names_split_the_same_in_every_style() {
        check(
            snake,
            &[
                ("FloatingIP", "floating_ip"),
                ("QoSPolicy", "qos_policy"),
                ("L7Policy", "l7_policy"),
                ("fixedIPs", "fixed_ips"),
                ("additionalVIPs", "additional_vips"),
                ("ipv6RAMode", "ipv6_ra_mode"),
                ("IPsecPolicy", "ipsec_policy"),
            ],
        );
    }

    #[test]
    fn rust_names_are_identifiers() {
        check(
            rust_field,
            &[("type", "r#type"), ("gen", "r#gen"), ("self", "field_self"), ("9", "field_9")],
        );
        check(
            rust_type,
            &[
                ("ROUND_ROBIN", "RoundRobin"),
                ("self", "ValueSelf"),
                ("", "Value"),
                ("1.1", "Value11"),
            ],
        );
    }

    #[test]
    fn plurals_and_singulars() {
        check(plural, &[("l7policy", "l7policies"), ("key", "keys"), ("class", "classes")]);
        check(singular, &[("policies", "policy"), ("addresses", "address"), ("status", "status")]);
    }

    #[test]
    fn a_scope_never_gives_a_name_twice() {
        let mut scope = Scope::with(["r#type"]);
        assert_eq!(scope.claim("r#type".into()), "type2");
        assert_eq!(scope.claim("r#type".into()), "type3");
    }
}
