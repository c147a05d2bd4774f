//! Links in the manual, and mentions of its pages in the source, lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;
use walkdir::WalkDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Where `docs/` means the manual. In the other tests it is a generated crate's folder.
const SOURCES: [&str; 9] =
    [".ci", "bench", "catalog", "examples", "runtime", "src", "templates", "tests/e2e", "xtask"];

#[test]
fn every_relative_link_leads_somewhere() {
    let link = Regex::new(r"\]\(([^):\s]+)\)").unwrap();
    let mut references = Vec::new();
    for (page, text) in texts(&["README.md", "docs", "tests/e2e/lab"]) {
        if page.extension().is_some_and(|it| it == "md") {
            let targets = prose(&text).flat_map(|line| link.captures_iter(line));
            references.extend(targets.map(|it| Reference::link(&page, &it[1])));
        }
    }
    assert_all_resolve(&references, 300);
}

#[test]
fn every_page_that_the_source_mentions_exists() {
    let mention = Regex::new(r"docs/[a-z-]+\.md(#[\w-]+)?").unwrap();
    let mut references = Vec::new();
    for (file, text) in texts(&SOURCES) {
        let lines = text.lines().filter(|line| line.contains("docs/"));
        let found = lines.flat_map(|line| mention.find_iter(line));
        let targets = found.map(|it| Path::new(ROOT).join(it.as_str()));
        references.extend(targets.map(|target| Reference { from: file.clone(), target }));
    }
    assert_all_resolve(&references, 20);
}

#[test]
fn the_index_leads_to_every_page() {
    let index = include_str!("../../docs/README.md");
    for (page, _) in texts(&["docs"]) {
        let name = page.file_name().unwrap().to_string_lossy();
        let is_listed = name == "README.md" || index.contains(&format!("]({name})"));
        assert!(is_listed || !name.ends_with(".md"), "docs/README.md lacks {name}");
    }
}

struct Reference {
    from: PathBuf,
    /// A path, which may end in `#anchor`.
    target: PathBuf,
}

impl Reference {
    fn link(page: &Path, target: &str) -> Self {
        let own = if target.starts_with('#') { page.file_name().unwrap() } else { "".as_ref() };
        let target = page.with_file_name(format!("{}{target}", own.display()));
        Self { from: page.to_owned(), target }
    }

    fn resolves(&self) -> bool {
        match self.target.to_string_lossy().rsplit_once('#') {
            None => self.target.exists(),
            Some((page, wanted)) => fs::read_to_string(page)
                .is_ok_and(|text| prose(&text).filter_map(anchor).any(|it| it == wanted)),
        }
    }
}

fn assert_all_resolve(references: &[Reference], at_least: usize) {
    assert!(references.len() >= at_least, "found only {}", references.len());
    let broken = references.iter().filter(|it| !it.resolves());
    let broken = broken.map(|it| format!("{}: {}", it.from.display(), it.target.display()));
    let broken = Vec::from_iter(broken);
    assert!(broken.is_empty(), "these lead nowhere:\n{}", broken.join("\n"));
}

/// The text files at or below these paths of the repository.
fn texts(paths: &[&str]) -> impl Iterator<Item = (PathBuf, String)> {
    let walks = paths.iter().map(|path| WalkDir::new(Path::new(ROOT).join(path)).into_iter());
    let entries = walks.flat_map(|walk| walk.filter_entry(|it| it.file_name() != "target"));
    let paths = entries.map(|entry| entry.unwrap().into_path());
    paths.filter_map(|path| fs::read_to_string(&path).ok().map(|text| (path, text)))
}

/// The lines outside code blocks.
fn prose(markdown: &str) -> impl Iterator<Item = &str> {
    let mut in_code = false;
    markdown.lines().filter(move |line| {
        in_code ^= line.trim_start().starts_with("```");
        !in_code
    })
}

/// The anchor that GitHub gives this line, if it is a heading.
fn anchor(line: &str) -> Option<String> {
    let title = line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')?;
    let kept = title.chars().filter(|it| it.is_alphanumeric() || " -_".contains(*it));
    Some(String::from_iter(kept).to_lowercase().replace(' ', "-"))
}
