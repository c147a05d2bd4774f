//! Makes the runtime's source into the copy that a crate gets: no tests, and one file for each of
//! its top-level modules.
//!
//! The files of a module's folder become inline modules. Their lines stay as they are, indentation
//! included, so that hand edits to a crate that still has the folder merge into the one file.

use std::collections::BTreeMap;
use std::ops::Range;

/// Where the copy's source is in a crate.
pub const SOURCE: &str = "runtime/src/";

const TEST_ONLY: &str = "#[cfg(test)]\n";
const INLINE_TESTS: &str = "\n#[cfg(test)]\nmod tests {";
const OPENING: &str = "// ======== ";
const CLOSING: &str = "} // ======== ";

/// Source files by their paths below `src/`.
pub type Sources<'a> = BTreeMap<&'a str, &'a str>;

/// A `mod name;`, with the attributes above it.
struct Declaration<'a> {
    whole: Range<usize>,
    name: &'a str,
    is_of_tests: bool,
}

/// The copy's files, by their paths below `src/`.
pub fn fold(sources: &Sources) -> BTreeMap<String, String> {
    let top = sources.iter().filter(|(path, _)| !path.contains('/'));
    let mut files: BTreeMap<_, _> =
        top.map(|(path, text)| ((*path).to_owned(), without(text, |it| it.is_of_tests))).collect();
    for module in declarations(sources["lib.rs"]).filter(|it| !it.is_of_tests) {
        let path = format!("{}/mod.rs", module.name);
        if sources.contains_key(path.as_str()) {
            files.insert(format!("{}.rs", module.name), inlined(sources, &path));
        }
    }
    files
}

/// The parts of a folded file: the path in a crate that each would have by itself, and its place.
pub fn parts(text: &str) -> impl Iterator<Item = (String, Range<usize>)> {
    let opening = format!("\n\n{OPENING}");
    let part = |(at, _): (usize, &str)| {
        let (path, _) = text[at + opening.len()..].split_once('\n')?;
        let start = at + text[at..].find(" {\n")? + " {\n".len();
        let end = text[start..].find(CLOSING)?;
        let end = text[start..start + end].find(&opening).map_or(end, |next| next + 1);
        Some((format!("{SOURCE}{path}"), start..start + end))
    };
    let inner: Vec<_> = text.match_indices(&opening).filter_map(part).collect();
    let head = inner.first().and_then(|(path, _)| {
        let (module, _) = path.strip_prefix(SOURCE)?.split_once('/')?;
        Some((format!("{SOURCE}{module}/mod.rs"), 0..text.find(&opening)? + 1))
    });
    head.into_iter().chain(inner)
}

/// `text` without the declarations of the modules that `original` has.
pub fn without_modules(text: &str, original: &str) -> String {
    without_declarations(text, |it| declarations(original).any(|known| known.name == it.name))
}

/// The module in the file `path`, followed by those that it declares.
fn inlined(sources: &Sources, path: &str) -> String {
    let text = sources[path];
    let folder = path.strip_suffix("/mod.rs").or(path.strip_suffix(".rs")).unwrap_or(path);
    let mut out = without(text, |_| true);
    for Declaration { whole, name, .. } in declarations(text).filter(|it| !it.is_of_tests) {
        let file = Some(format!("{folder}/{name}.rs")).filter(|it| sources.contains_key(&**it));
        let file = file.unwrap_or_else(|| format!("{folder}/{name}/mod.rs"));
        let (head, body) = (text[whole].trim_end_matches([';', '\n']), inlined(sources, &file));
        out += &format!("\n{OPENING}{file}\n{head} {{\n{body}{CLOSING}{file}\n");
    }
    out
}

/// `text` without the tests at its end, and without the declarations that `is_unwanted` picks.
fn without(text: &str, is_unwanted: impl Fn(&Declaration) -> bool) -> String {
    let text = text.split_once(INLINE_TESTS).map_or(text, |(code, _)| code);
    without_declarations(text, is_unwanted)
}

fn without_declarations(text: &str, is_unwanted: impl Fn(&Declaration) -> bool) -> String {
    let (mut out, mut at) = (String::new(), 0);
    for Declaration { whole, .. } in declarations(text).filter(is_unwanted) {
        out += &text[at..whole.start];
        let is_paragraph = out.ends_with("\n\n") && text[whole.end..].starts_with('\n');
        at = whole.end + usize::from(is_paragraph);
    }
    (out + &text[at..]).trim_end().to_owned() + "\n"
}

/// rustfmt has laid the source out, so each has a line of its own.
fn declarations(text: &str) -> impl Iterator<Item = Declaration<'_>> {
    let (mut start, mut end) = (0, 0);
    text.split_inclusive('\n').filter_map(move |line| {
        end += line.len();
        if line.starts_with("#[") {
            return None;
        }
        let whole = std::mem::replace(&mut start, end)..end;
        let keywords = ["mod ", "pub mod ", "pub(crate) mod ", "pub(super) mod "];
        let name = keywords.iter().find_map(|it| line.strip_prefix(it))?.strip_suffix(";\n")?;
        let is_of_tests = text[whole.clone()].starts_with(TEST_ONLY);
        Some(Declaration { whole, name, is_of_tests })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_becomes_one_file_whose_parts_are_its_files_without_their_tests() {
        let sources = Sources::from([
            ("lib.rs", "mod a;\n#[cfg(test)]\nmod scenes;\npub mod z;\n"),
            ("a/mod.rs", "//! A.\n\n#[cfg(unix)]\npub mod b;\nmod d;\n\nfn a() {}\n"),
            ("a/b/mod.rs", "mod c;\nfn b() {}\n\n#[cfg(test)]\nmod tests;\n"),
            ("a/b/c.rs", "fn c() {}\n\n#[cfg(test)]\nmod tests {\n    fn t() {}\n}\n"),
            ("a/b/tests.rs", "fn t() {}\n"),
            ("a/d.rs", "fn d() {}\n"),
            ("scenes/mod.rs", "fn t() {}\n"),
            ("z.rs", "fn z() {}\n"),
        ]);
        let files = fold(&sources);
        assert_eq!(Vec::from_iter(files.keys()), ["a.rs", "lib.rs", "z.rs"]);
        assert_eq!(files["lib.rs"], "mod a;\npub mod z;\n");
        let folded = &files["a.rs"];
        assert!(folded.contains("#[cfg(unix)]\npub mod b {\n") && !folded.contains("fn t()"));
        syn::parse_file(folded).unwrap();
        let found: Vec<_> = parts(folded).map(|(path, range)| (path, &folded[range])).collect();
        let expected = [
            ("a/mod.rs", "//! A.\n\nfn a() {}\n"),
            ("a/b/mod.rs", "fn b() {}\n"),
            ("a/b/c.rs", "fn c() {}\n"),
            ("a/d.rs", "fn d() {}\n"),
        ];
        assert_eq!(found, expected.map(|(path, text)| (format!("{SOURCE}{path}"), text)));
    }
}
