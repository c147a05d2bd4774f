//! Makes up texts that keep to a string's limits.

use super::{format, pattern};
use crate::stages::api::Limits;

/// Whether the API server takes `text`.
pub fn fits(limits: &Limits, text: &str) -> bool {
    judge(limits)(text)
}

fn judge(limits: &Limits) -> impl Fn(&str) -> bool {
    let pattern = limits.pattern.as_ref().and_then(|it| regex_lite::Regex::new(it).ok());
    let lengths = limits.min_length.unwrap_or(0)..=limits.max_length.unwrap_or(u64::MAX);
    move |text| {
        lengths.contains(&(text.chars().count() as u64))
            && pattern.as_ref().is_none_or(|pattern| pattern.is_match(text))
            && limits.format.as_ref().is_none_or(|format| format::admits(format, text))
    }
}

/// A text that fits, as near to `wish` as the limits allow. `n` picks one of a format's examples.
pub fn made_up(limits: &Limits, wish: &str, n: usize) -> Option<String> {
    let size = |length: u64| usize::try_from(length).ok();
    let least = limits.min_length.and_then(size).unwrap_or(0).min(super::MAX_SAMPLE_LENGTH);
    let room = limits.max_length.and_then(size);
    let padded = |text: String| {
        let lack = least.saturating_sub(text.chars().count());
        text + &"x".repeat(lack)
    };
    let formatted = limits.format.as_ref().and_then(|format| format::example(format, n));
    let spellings = [wish.to_owned(), wish.replace('-', "_"), wish.replace('-', "")];
    let wished = spellings.into_iter().map(|text| shortened(&text, room));
    let matching = limits.pattern.iter().flat_map(|it| pattern::candidates(it, least, hash(wish)));
    let fits = judge(limits);
    formatted.into_iter().chain(wished).chain(matching).map(padded).find(|text| fits(text))
}

/// `text` in at most `room` bytes. Texts that differ still differ, bar a rare chance.
pub fn shortened(text: &str, room: Option<usize>) -> String {
    const DIGITS: usize = 6;
    let Some(room) = room.filter(|room| text.len() > *room) else {
        return text.to_owned();
    };
    let digits = format!("{:06x}", hash(text) & 0x00ff_ffff);
    text.chars().take(room.saturating_sub(DIGITS)).chain(digits.chars().rev()).take(room).collect()
}

/// A number that follows from `text`, and is the same in every release.
pub fn hash(text: &str) -> u32 {
    text.bytes().fold(0, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_texts_are_found_for_the_patterns_that_documents_have() {
        for (pattern, least, most) in [
            ("^AC[0-9a-fA-F]{32}$", 34, 34),
            (r"^\+[1-9]\d{1,14}$", 0, 99),
            ("^[A-Z][A-Z_]*$", 40, 41),
            (r"^([a-z]+\.)+[a-z]{2,}$", 0, 6),
            (r"^(\d+|all)-(tcp|udp)$", 0, 99),
            (r"\.json", 20, 99),
        ] {
            let limits = Limits {
                pattern: Some(pattern.into()),
                min_length: Some(least),
                max_length: Some(most),
                ..Limits::default()
            };
            let found: std::collections::BTreeSet<_> =
                (1..9).map(|n| made_up(&limits, &format!("case-{n}"), n).expect(pattern)).collect();
            assert!(found.len() > 1 || pattern == r"\.json", "{pattern}: {found:?}");
        }
    }
}
