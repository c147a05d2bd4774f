//! Puts the crate's `header` at the top of a file, as a comment in the file's language.

/// How a language writes a comment.
enum Comment {
    /// What starts each line.
    Lines(&'static str),
    /// What opens it, what closes it, and what would end it too soon.
    Block([&'static str; 3]),
}

const MARKUP: Comment = Comment::Block(["<!--", "-->", "-->"]);
const GO_TEMPLATE: Comment = Comment::Block(["{{- /*", "*/ -}}", "*/"]);

/// `text` with the header, unless the file at `path` can have no comment.
pub fn with_header(header: &str, path: &str, text: &str) -> Option<String> {
    let comment = match comment_in(path, text)? {
        Comment::Lines(mark) => {
            let line = |line| format!("{}\n", format!("{mark} {line}").trim_end());
            header.lines().map(line).collect()
        }
        Comment::Block([open, close, end]) => {
            let (start, last) = end.split_at(end.len() - 1);
            format!("{open}\n{}\n{close}\n", header.replace(end, &format!("{start} {last}")))
        }
    };
    let (first, rest) = text.split_at(preamble(path, text));
    Some([first, &comment, "\n", rest].concat())
}

fn comment_in(path: &str, text: &str) -> Option<Comment> {
    let name = path.rsplit('/').next().unwrap_or(path);
    let ending = name.rsplit('.').next().unwrap_or(name);
    Some(match ending {
        _ if path.starts_with("chart/templates/") => GO_TEMPLATE,
        "rs" | "go" | "js" | "ts" | "c" | "h" | "java" | "proto" | "cue" | "jsonnet" | "json5" => {
            Comment::Lines("//")
        }
        "yaml" | "yml" | "toml" | "sh" | "bash" | "py" | "mk" | "tf" | "rego" | "nix" | "conf"
        | "gitignore" | "gitattributes" | "dockerignore" | "helmignore" | "editorconfig"
        | "Dockerfile" | "Containerfile" | "Makefile" | "Justfile" | "justfile" | "Tiltfile"
        | "CODEOWNERS" | "OWNERS" => Comment::Lines("#"),
        "lua" | "sql" => Comment::Lines("--"),
        "md" | "html" => MARKUP,
        _ if has_interpreter(text) || name.starts_with("Dockerfile.") => Comment::Lines("#"),
        _ => return None,
    })
}

fn has_interpreter(text: &str) -> bool {
    text.strip_prefix("#!").is_some_and(|rest| rest.trim_start_matches(' ').starts_with('/'))
}

/// The length of what has to stay first: an interpreter, a parser's directives, or front matter.
fn preamble(path: &str, text: &str) -> usize {
    if let Some(rest) = text.strip_prefix("---\n").filter(|_| path.ends_with(".md")) {
        return rest.find("\n---\n").map_or(0, |at| at + "---\n\n---\n".len());
    }
    let directives = ["syntax=", "escape=", "check=", ":schema"];
    let is_first = |line: &&str| {
        let comment = line.strip_prefix('#').map(str::trim_start);
        has_interpreter(line)
            || comment.is_some_and(|it| directives.iter().any(|start| it.starts_with(start)))
            || line.to_ascii_lowercase().starts_with("<!doctype")
    };
    text.split_inclusive('\n').take_while(is_first).map(str::len).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_stays_a_comment_and_after_what_must_come_first() {
        let headed = |path, text| with_header("a --> b\n\n*/ c", path, text);
        let hashed = "# a --> b\n#\n# */ c\n\n";
        assert_eq!(headed("a.rs", "#![x]\n").unwrap(), "// a --> b\n//\n// */ c\n\n#![x]\n");
        assert_eq!(headed("run", "#!/bin/sh\nx\n").unwrap(), format!("#!/bin/sh\n{hashed}x\n"));
        assert_eq!(
            headed("a.md", "---\nt: 1\n---\nx\n").unwrap(),
            "---\nt: 1\n---\n<!--\na -- > b\n\n*/ c\n-->\n\nx\n"
        );
        assert_eq!(
            headed("chart/templates/a.yaml", "x\n").unwrap(),
            "{{- /*\na --> b\n\n* / c\n*/ -}}\n\nx\n"
        );
        assert_eq!(headed("a.json", "{}\n").or(headed("Cargo.lock", "x\n")), None);
    }
}
