//! String formats: which ones the API server is to check, and texts that have one.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// The formats by which the API server means what descriptions do.
const AGREED: &[&str] = &["cidr", "date", "date-time", "email", "ipv4", "ipv6", "mac", "uuid"];

/// The formats by which it means less, each with a name that only samples heed. It refuses a
/// fragment after a host, `P1Y` and seconds, and cannot compare base64 that has a `+` or a `/`.
const STRICTER: &[(&str, Option<&str>)] =
    &[("byte", Some("base64")), ("duration", None), ("uri", Some("url"))];

/// Whether a CRD has `format`. The API server's `hostname` refuses names such as `web-1`.
pub fn is_checked(format: &str) -> bool {
    AGREED.contains(&format) || STRICTER.iter().any(|(name, _)| *name == format)
}

/// What a spec keeps of `format`. A stricter one is checked only if a setting asks for it.
pub fn kept(format: &str, is_asked_for: bool) -> Option<&str> {
    match STRICTER.iter().find(|(name, _)| *name == format) {
        Some((_, unchecked)) if !is_asked_for => *unchecked,
        _ => is_checked(format).then_some(format),
    }
}

/// A text of `format`. Each `n`, from 1 to 99, gives another.
pub fn example(format: &str, n: usize) -> Option<String> {
    Some(match format {
        "byte" | "base64" => ["b25l", "dHdv"][(n + 1) % 2].repeat(n.div_ceil(2)),
        "cidr" => format!("10.{n}.0.0/24"),
        "date" => format!("{}-01-01", 2090 + n),
        "date-time" => format!("{}-01-01T00:00:00Z", 2090 + n),
        "duration" => format!("{n}m"),
        "email" => format!("user{n}@example.com"),
        "ipv4" => format!("192.0.2.{n}"),
        "ipv6" => format!("2001:db8::{n}"),
        "mac" => format!("fa:16:3e:00:00:{n:02}"),
        "uri" | "url" => format!("https://example.com/{n}"),
        "uuid" => format!("00000000-0000-4000-8000-{n:012}"),
        _ => return None,
    })
}

/// Whether the API server takes `text` for a value of `format`, in its usual spellings.
pub fn admits(format: &str, text: &str) -> bool {
    const DATE: &str = r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])";
    let matches = |pattern: &str| {
        regex_lite::Regex::new(&format!("^(?:{pattern})$")).is_ok_and(|it| it.is_match(text))
    };
    match format {
        "byte" => {
            !text.is_empty() && text.len().is_multiple_of(4) && matches("[A-Za-z0-9+/]+={0,2}")
        }
        "cidr" => text.split_once('/').is_some_and(|(address, bits)| {
            let most = address.parse().map(|it: IpAddr| if it.is_ipv4() { 32 } else { 128 });
            most.is_ok_and(|most| bits.parse::<u8>().is_ok_and(|bits| bits <= most))
        }),
        "date" => matches(DATE),
        "date-time" => {
            matches(&format!(r"{DATE}T([01]\d|2[0-3])(:[0-5]\d){{2}}(\.\d+)?(Z|[+-]\d\d:\d\d)"))
        }
        "duration" => matches(r"0|(\d+(\.\d+)? ?(ns|us|ms|s|m|h|d|w))+"),
        "email" => matches(r"[\w+'-]+(\.[\w+'-]+)*@[\w-]+(\.[\w-]+)*"),
        "ipv4" => text.parse::<Ipv4Addr>().is_ok(),
        "ipv6" => text.parse::<Ipv6Addr>().is_ok(),
        "mac" => matches("[[:xdigit:]]{2}((:[[:xdigit:]]{2}){5}|(-[[:xdigit:]]{2}){5})"),
        "uri" => matches(
            r"[A-Za-z][A-Za-z0-9+.-]*:[^/\s]\S*|([A-Za-z][A-Za-z0-9+.-]*://([\w:.-]+@)?([\w.-]*|\[[\w:.]+\])(:\d*)?|/)([/?]([^%\s]|%[[:xdigit:]]{2})*)?|/([^%\s]|%[[:xdigit:]]{2})*",
        ),
        "uuid" => matches("[[:xdigit:]]{8}(-?[[:xdigit:]]{4}){3}-?[[:xdigit:]]{12}"),
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_checked_format_admits_its_examples_and_not_any_text() {
        for format in AGREED.iter().chain(STRICTER.iter().map(|(name, _)| name)) {
            for n in [1, 2, 64] {
                assert!(admits(format, &example(format, n).unwrap()), "{format} {n}");
            }
            assert!(!admits(format, "string"), "{format}");
        }
    }
}
