//! Regular expressions: which ones the API server can check, and texts that match one.

use regex_syntax::ast::{
    self, AssertionKind, Ast, Flag, FlagsItemKind, RepetitionKind, RepetitionRange,
};
use regex_syntax::hir::{Class, Hir, HirKind};

/// Longer patterns are tables of characters, and useless in an error message.
const MAX_LENGTH: usize = 200;

/// The most that Go lets a count, or the product of nested counts, be.
const MAX_REPEAT: u32 = 1000;

/// How often each way to stretch a text is tried.
const ATTEMPTS: usize = 24;

/// Whether Go, and so the API server, reads `pattern` as this program does.
pub fn is_usable(pattern: &str) -> bool {
    pattern.len() <= MAX_LENGTH
        && !["\\u", "\\U"].iter().any(|escape| pattern.contains(escape))
        && ast::parse::Parser::new().parse(pattern).is_ok_and(|ast| is_go(&ast, MAX_REPEAT))
        && regex_lite::Regex::new(pattern).is_ok()
}

/// `room` is what the counts around `ast` leave for those inside it.
fn is_go(ast: &Ast, room: u32) -> bool {
    let are_known = |flags: &ast::Flags| {
        !flags.items.iter().any(|item| {
            matches!(
                item.kind,
                FlagsItemKind::Flag(Flag::Unicode | Flag::CRLF | Flag::IgnoreWhitespace)
            )
        })
    };
    match ast {
        Ast::Flags(set) => are_known(&set.flags),
        Ast::Assertion(assertion) => matches!(
            assertion.kind,
            AssertionKind::StartLine
                | AssertionKind::EndLine
                | AssertionKind::StartText
                | AssertionKind::EndText
                | AssertionKind::WordBoundary
                | AssertionKind::NotWordBoundary
        ),
        Ast::Repetition(repetition) => {
            let count = match repetition.op.kind {
                RepetitionKind::Range(
                    RepetitionRange::Exactly(count)
                    | RepetitionRange::AtLeast(count)
                    | RepetitionRange::Bounded(_, count),
                ) => count.max(1),
                _ => 1,
            };
            count <= room
                && !matches!(*repetition.ast, Ast::Repetition(_))
                && is_go(&repetition.ast, room / count)
        }
        Ast::Group(group) => {
            let is_word = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            let opens = match &group.kind {
                ast::GroupKind::CaptureName { name, .. } => is_word(&name.name),
                _ => group.flags().is_none_or(are_known),
            };
            opens && is_go(&group.ast, room)
        }
        Ast::Alternation(arms) => arms.asts.iter().all(|ast| is_go(ast, room)),
        Ast::Concat(parts) => parts.asts.iter().all(|ast| is_go(ast, room)),
        _ => true,
    }
}

/// Texts that may match `pattern`, some of them `length` long. They follow from `seed`.
pub fn candidates(pattern: &str, length: usize, seed: u32) -> impl Iterator<Item = String> {
    let hir = regex_syntax::parse(pattern).ok();
    let mut writer = Writer { state: seed.into(), stretch: 0, goal: 0, text: String::new() };
    let ways = [(7, length + 24), (length, length), (3, length + 8), (1, length + 2), (0, 0)];
    ways.into_iter().flat_map(|way| [way; ATTEMPTS]).map_while(move |(stretch, goal)| {
        (writer.stretch, writer.goal) = (stretch, goal);
        writer.write(hir.as_ref()?);
        Some(std::mem::take(&mut writer.text))
    })
}

struct Writer {
    state: u64,
    /// How many repeats to add to the fewest.
    stretch: usize,
    /// The length from which none are added.
    goal: usize,
    text: String,
}

impl Writer {
    fn write(&mut self, hir: &Hir) {
        match hir.kind() {
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(literal) => self.text += &String::from_utf8_lossy(&literal.0),
            HirKind::Class(class) => {
                let choices = plainest(class);
                let index = self.below(choices.len());
                self.text.extend(choices.get(index));
            }
            HirKind::Repetition(repetition) => {
                let least = repetition.min as usize;
                let most = repetition.max.map_or(usize::MAX, |most| most as usize);
                for count in 0..most.min(least + self.stretch) {
                    if count >= least && self.text.len() >= self.goal {
                        break;
                    }
                    self.write(&repetition.sub);
                }
            }
            HirKind::Capture(capture) => self.write(&capture.sub),
            HirKind::Concat(parts) => parts.iter().for_each(|part| self.write(part)),
            HirKind::Alternation(arms) => {
                let index = self.below(arms.len());
                self.write(&arms[index]);
            }
        }
    }

    /// Knuth's generator. Generated files must not change with a dependency's release.
    fn below(&mut self, end: usize) -> usize {
        self.state = self
            .state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % end.max(1)
    }
}

/// The characters of `class` that a server is least likely to mind.
fn plainest(class: &Class) -> Vec<char> {
    let Class::Unicode(class) = class else { return Vec::new() };
    let ranges = || class.ranges().iter().map(|range| range.start()..=range.end());
    let sorts = ['a'..='z', '1'..='9', 'A'..='Z', ' '..='~'].into_iter();
    let within = |c: &char| ranges().take_while(|it| it.start() <= c).any(|it| it.contains(c));
    let mut found = sorts.map(|sort| sort.filter(within).collect::<Vec<_>>());
    found.find(|found| !found.is_empty()).unwrap_or_else(|| ranges().flatten().take(1).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_go_reads_alike_is_usable() {
        for pattern in [r"^[\w.-]{1,1000}$", r"\A(a{10}){100}\z", r"(?i)a+?\/", "(?P<n>a)"] {
            assert!(is_usable(pattern), "{pattern}");
        }
        for pattern in
            ["a{1,1001}", "(a{10}){101}", "a++", "a{2}{3}", "(?x)a", r"\<a", "(?!a)", r"\u0041"]
        {
            assert!(!is_usable(pattern), "{pattern}");
        }
    }
}
