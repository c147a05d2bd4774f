//! Text as editors and checkouts leave it.

use std::borrow::Cow;
use std::path::Path;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// `text` without a byte-order mark, and with `\n` line ends.
pub fn normalize(text: &str) -> Cow<'_, str> {
    let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
    if text.contains('\r') { Cow::Owned(text.replace("\r\n", "\n")) } else { Cow::Borrowed(text) }
}

/// A file's bytes as normalized text, and the style that they had. Nothing if they are not text.
pub fn decode(bytes: Vec<u8>) -> Option<(String, Style)> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let (pairs, rest) = bytes.as_chunks();
        let units: Vec<_> = pairs.iter().copied().map(unit).collect();
        String::from_utf16(&units).ok().filter(|_| rest.is_empty())
    };
    // Windows PowerShell's `>` writes UTF-16.
    let (text, encoding) = match bytes.first_chunk() {
        Some([0xff, 0xfe]) => (utf16(u16::from_le_bytes)?, Encoding::Utf16Le),
        Some([0xfe, 0xff]) => (utf16(u16::from_be_bytes)?, Encoding::Utf16Be),
        _ => (String::from_utf8(bytes).ok()?, Encoding::Utf8),
    };
    let style = Style {
        encoding,
        byte_order_mark: text.starts_with(BYTE_ORDER_MARK),
        crlf: text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r')),
    };
    let normalized = normalize(&text);
    let changed = (normalized.len() < text.len()).then(|| normalized.into_owned());
    Some((changed.unwrap_or(text), style))
}

/// What [`decode`] takes away, so that a rewritten file can have it back.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Style {
    encoding: Encoding,
    byte_order_mark: bool,
    crlf: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Style {
    /// Normalized `text` in this style.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let mut text = if self.crlf { text.replace('\n', "\r\n") } else { text.to_owned() };
        if self.byte_order_mark {
            text.insert(0, BYTE_ORDER_MARK);
        }
        match self.encoding {
            Encoding::Utf8 => text.into_bytes(),
            Encoding::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// A relative path written with `/`, as on every system.
pub fn slashed(path: &Path) -> String {
    path.iter().map(|segment| segment.to_string_lossy()).collect::<Vec<_>>().join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_style_reads_the_same_and_is_written_back() {
        let styles: [&[u8]; 5] =
            [b"a\n", b"a\r\n", b"\xef\xbb\xbfa\r\n", b"\xff\xfea\0\r\0\n\0", b"\xfe\xff\0a\0\n"];
        for bytes in styles {
            let (text, style) = decode(bytes.to_vec()).unwrap();
            assert_eq!((text.as_str(), style.encode(&text).as_slice()), ("a\n", bytes));
        }
        assert_eq!(decode(b"\xe9\n".to_vec()), None);
    }
}
