//! Text as editors and checkouts leave it.

use std::borrow::Cow;
use std::path::Path;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// `text` without a byte-order mark, and with `\n` line ends.
pub fn normalize(text: &str) -> Cow<'_, str> {
    let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
    if text.contains('\r') {
        Cow::Owned(text.replace("\r\n", "\n"))
    } else {
        Cow::Borrowed(text)
    }
}

/// What [`normalize`] takes away, so that a rewritten file can have it back.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Style {
    byte_order_mark: bool,
    crlf: bool,
}

impl Style {
    /// The style of a file's text, going by its first line.
    pub fn of(text: &str) -> Self {
        Self {
            byte_order_mark: text.starts_with(BYTE_ORDER_MARK),
            crlf: text
                .split_once('\n')
                .is_some_and(|(first, _)| first.ends_with('\r')),
        }
    }

    /// Normalized `text` in this style.
    pub fn apply(self, text: &str) -> Cow<'_, str> {
        let mut text = Cow::Borrowed(text);
        if self.crlf {
            text = Cow::Owned(text.replace('\n', "\r\n"));
        }
        if self.byte_order_mark {
            text.to_mut().insert(0, BYTE_ORDER_MARK);
        }
        text
    }
}

/// A relative path written with `/`, as on every system.
pub fn slashed(path: &Path) -> String {
    path.iter()
        .map(|segment| segment.to_string_lossy())
        .collect::<Vec<_>>()
        .join("/")
}
