//! Makes a line that holds only tags or comments leave no line behind.
//!
//! Tera has no switch for this. The line's blanks and its line end are moved inside the tags,
//! where Tera ignores them. Nothing is added or removed and the tags' contents do not move, so
//! the byte offsets in Tera's errors hold for the template as it was written.

use std::ops::Range;

/// `source` with the white space of tag-only lines moved into the tags.
pub fn hide_tag_lines(source: &str) -> String {
    let is_blank = |text: &str| text.bytes().all(|byte| matches!(byte, b' ' | b'\t'));
    let mut out = String::with_capacity(source.len());
    for run in tags(source).chunk_by(|a, b| is_blank(&source[a.end..b.start])) {
        let (start, end) = (run[0].start, run[run.len() - 1].end);
        let line_start = source[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = source[end..].find('\n').map_or(source.len(), |at| end + at + 1);
        let tail = &source[end..line_end];
        if !is_blank(&source[line_start..start]) || !is_blank(tail.trim_end_matches('\n')) {
            continue;
        }
        out.push_str(&source[out.len()..line_start]);
        for tag in run {
            let blanks = &source[out.len()..tag.start];
            let (open, body, close) = split(&source[tag.clone()]);
            out.extend([open, blanks, body, if tag.end == end { tail } else { "" }, close]);
        }
    }
    out.push_str(&source[out.len()..]);
    out
}

/// `source`, whose tag lines are hidden, with a line end after whatever replaces a block of whole lines.
pub fn ending_blocks(source: &str) -> String {
    let (mut out, mut copied, mut open) = (String::new(), 0, Vec::new());
    for tag in if extends(source) { Vec::new() } else { tags(source) } {
        let text = &source[tag.clone()];
        let (before, after) = match keyword(text) {
            Some("block") => {
                open.push(split(text).1.ends_with('\n'));
                (if open.last() == Some(&true) { "{% filter whole_lines %}" } else { "" }, "")
            }
            Some("endblock") if open.pop() == Some(true) => ("", "{% endfilter %}"),
            _ => continue,
        };
        out.extend([&source[copied..tag.start], before, text, after]);
        copied = tag.end;
    }
    out + &source[copied..]
}

/// Where `source` names the templates that it extends or includes.
pub fn named_templates(source: &str) -> Vec<Range<usize>> {
    let named = |tag: Range<usize>| {
        let text = &source[tag.clone()];
        let start = text.find(['"', '\'', '`'])? + 1;
        let end = start + text[start..].find(&text[start - 1..start])?;
        matches!(keyword(text)?, "extends" | "include")
            .then_some(tag.start + start..tag.start + end)
    };
    tags(source).into_iter().filter_map(named).collect()
}

/// Whether `source` extends another template.
pub fn extends(source: &str) -> bool {
    tags(source).into_iter().any(|tag| keyword(&source[tag]) == Some("extends"))
}

fn keyword(tag: &str) -> Option<&str> {
    let (open, body, _) = split(tag);
    body.trim_start().split(|c: char| !c.is_alphabetic()).next().filter(|_| open.starts_with("{%"))
}

/// A tag's opening delimiter, contents and closing delimiter. A `-` belongs to its delimiter.
pub fn split(tag: &str) -> (&str, &str, &str) {
    let (open, rest) = tag.split_at(if tag[2..].starts_with('-') { 3 } else { 2 });
    let inner = &rest[..rest.len() - 2];
    let (body, close) = rest.split_at(inner.strip_suffix('-').unwrap_or(inner).len());
    (open, body, close)
}

/// Where the `{% %}` and `{# #}` tags are, up to the first one that is not closed.
pub fn tags(source: &str) -> Vec<Range<usize>> {
    let mut tags = Vec::new();
    let mut at = 0;
    let mut in_raw = false;
    while let Some(start) = source[at..].find('{').map(|offset| at + offset) {
        let rest = &source[start + 1..];
        let inner = rest.get(1..).unwrap_or_default();
        let starts = |word| inner.trim_start_matches('-').trim_start().starts_with(word);
        let (length, is_tag) = match rest.as_bytes().first() {
            Some(b'%') if !in_raw || starts("endraw") => {
                in_raw = starts("raw");
                (code_length(inner, "%}"), true)
            }
            Some(b'#') if !in_raw => (inner.find("#}"), true),
            Some(b'{') if !in_raw => (code_length(inner, "}}"), false),
            _ => {
                at = start + 1;
                continue;
            }
        };
        let Some(length) = length else { break };
        at = start + length + 4;
        if is_tag {
            tags.push(start..at);
        }
    }
    tags
}

/// How far it is to `close`, which does not count inside a string.
fn code_length(code: &str, close: &str) -> Option<usize> {
    let mut quote = None;
    let mut chars = code.char_indices();
    while let Some((at, c)) = chars.next() {
        match (quote, c) {
            (None, _) if code[at..].starts_with(close) => return Some(at),
            (None, '"' | '\'' | '`') => quote = Some(c),
            (Some(_), '\\') => _ = chars.next(),
            (Some(open), _) if c == open => quote = None,
            _ => {}
        }
    }
    None
}
