//! Other people's text inside Markdown: a page of the docs, or a doc comment.

/// `text` as one line that starts no block, and has no HTML, no image and no link but to the web.
pub fn inert(text: &str) -> String {
    let mut line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    // Where code spans are not plain pairs, there is no telling what is inside one.
    if line.matches('`').count() % 2 == 1 || line.contains("``") || line.contains("\\`") {
        line = line.replace('`', "'");
    }
    let outside_code =
        |(index, part): (usize, &str)| if index % 2 == 0 { escaped(part) } else { part.to_owned() };
    let mut line = line.split('`').enumerate().map(outside_code).collect::<Vec<_>>().join("`");
    if let Some(at) = block_mark(&line) {
        line.insert(at, '\\');
    }
    line
}

/// Where `line` has the mark that would make it a list, a quote, a heading or a fence.
pub fn block_mark(line: &str) -> Option<usize> {
    let first = line.split(' ').next()?;
    let is_run = |mark| !first.is_empty() && first.chars().all(|c| c == mark);
    if first.starts_with('>')
        || first.starts_with("~~~")
        || ['-', '+', '*', '#', '=', '_'].into_iter().any(is_run)
    {
        return Some(0);
    }
    let number = first.strip_suffix(['.', ')'])?;
    (!number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit())).then_some(number.len())
}

fn escaped(text: &str) -> String {
    let mut out = String::new();
    let mut characters = text.char_indices();
    while let Some((at, c)) = characters.next() {
        match c {
            '\\' if text[at + 1..].starts_with(['\\', '[']) => {
                out.push(c);
                out.extend(characters.next().map(|(_, next)| next));
            }
            '<' => out += "&lt;",
            '[' if out.ends_with('!') || !is_web_link(&text[at + 1..]) => out += "\\[",
            _ => out.push(c),
        }
    }
    out
}

/// Whether what follows a `[` is a plain label and then a web address.
fn is_web_link(rest: &str) -> bool {
    let after_label = rest.trim_start_matches(|c| !"[]\\<".contains(c));
    ["](https://", "](http://"].iter().any(|start| after_label.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_stays_text() {
        for (text, expected) in [
            ("[x](javascript:alert(1))", r"\[x](javascript:alert(1))"),
            (r"\\[x](data:a) \[y](data:b)", r"\\\[x](data:a) \[y](data:b)"),
            (r"[a\](https://b) c](javascript:d)", r"\[a\](https://b) c](javascript:d)"),
            ("[x]: javascript:y", r"\[x]: javascript:y"),
            ("![x](https://a/b.png) <img>", r"!\[x](https://a/b.png) &lt;img>"),
            ("See [this](https://a/b) and `a[0]<`", "See [this](https://a/b) and `a[0]<`"),
            ("```\ncode\n```", "''' code '''"),
            ("1. One", r"1\. One"),
            ("- One", r"\- One"),
            ("~~~ x", r"\~~~ x"),
            ("-1 means none", "-1 means none"),
        ] {
            assert_eq!(inert(text), expected);
        }
    }
}
