//! Tells whether a CEL rule can refuse an object that the rules before it let pass.
//!
//! A rule's text changes for harmless reasons: "one of a or b" gains a `c`, or a field gains a name.
//! So rules are read as logic over whether fields are there. Any other test is a fact that may be
//! true or false, and is the same fact wherever it has the same text.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// The most cases that are tried for one rule, its deepest nesting, and the most facts in one case.
/// Beyond them it counts as new.
const MOST_STEPS: usize = 20_000;
const MOST_DEPTH: usize = 64;
const MOST_FACTS: usize = 512;

/// What is settled so far, by each fact's text.
type Facts = BTreeMap<String, bool>;

#[derive(Debug)]
enum Logic {
    Number(i64),
    Fact(String),
    Not(Box<Logic>),
    All(Vec<Logic>),
    Any(Vec<Logic>),
    Sum(Vec<Logic>),
    Equal(Box<[Logic; 2]>),
    Choice(Box<[Logic; 3]>),
}

/// Whether `rule` holds for every object that meets the rules `before`. `has` says whether each such
/// object has the field at a path, where that is certain.
pub fn follows(rule: &str, before: &[&str], has: impl Fn(&str) -> Option<bool>) -> bool {
    if before.contains(&rule) {
        return true;
    }
    let rule = Logic::parse(rule, 0);
    let premises = before.iter().map(|it| Logic::parse(it, 0));
    let own = rule.facts();
    let premises = premises.filter(|it| it.facts().iter().any(|fact| own.contains(fact)));
    let premise = Logic::All(premises.collect());

    let mut facts = Facts::new();
    for fact in own.iter().chain(&premise.facts()) {
        let path = ["has(self.", "has(oldSelf."].iter().find_map(|it| fact.strip_prefix(it));
        let is_there = path.and_then(|path| has(path.strip_suffix(')')?));
        facts.extend(is_there.map(|is_there| (fact.clone(), is_there)));
    }
    holds(&rule, &premise, &mut facts, &mut { MOST_STEPS })
}

/// Whether no way to settle the other facts meets `premise` and breaks `rule`.
fn holds(rule: &Logic, premise: &Logic, facts: &mut Facts, steps: &mut usize) -> bool {
    if *rule.value(facts).start() == 1 || *premise.value(facts).end() == 0 {
        return true;
    }
    let open = rule.open_fact(facts).or_else(|| premise.open_fact(facts));
    let Some(fact) = open.filter(|_| *steps > 0 && facts.len() < MOST_FACTS) else {
        return false;
    };
    *steps -= 1;
    let both = [false, true].into_iter().all(|value| {
        facts.insert(fact.clone(), value);
        holds(rule, premise, facts, steps)
    });
    facts.remove(fact);
    both
}

impl Logic {
    fn parse(text: &str, depth: usize) -> Self {
        let text = text.trim();
        let plain =
            |text: &str| text.replace("dyn(self)", "self").replace("dyn(oldSelf)", "oldSelf");
        let fact = || Self::Fact(plain(text));
        if depth > MOST_DEPTH {
            return fact();
        }
        let inner = |text: &str| Self::parse(text, depth + 1);
        let parts = |mark| Some(split(text, mark)).filter(|parts| parts.len() > 1);
        let each = |parts: Vec<&str>| parts.into_iter().map(inner).collect::<Vec<_>>();
        if let Some(test) = parts("?").map(|parts| parts[0])
            && let rest = &text[test.len() + 1..]
            && let [then, _, ..] = split(rest, ":")[..]
        {
            Self::Choice(Box::new([test, then, &rest[then.len() + 1..]].map(inner)))
        } else if let Some(parts) = parts("||") {
            Self::Any(each(parts))
        } else if let Some(parts) = parts("&&") {
            Self::All(each(parts))
        } else if let Some((parts, is_equal)) =
            parts("==").map(|it| (it, true)).or_else(|| Some((parts("!=")?, false)))
        {
            let mut texts = Vec::from_iter(parts.iter().map(|side| plain(side.trim())));
            texts.sort();
            let Ok(sides) = <[_; 2]>::try_from(each(parts)) else { return fact() };
            let equal = match sides.iter().any(Self::is_opaque) {
                true => Self::Fact(format!("({})", texts.join(" == "))),
                false => Self::Equal(Box::new(sides)),
            };
            if is_equal { equal } else { Self::Not(Box::new(equal)) }
        } else if ["<", ">", " in ", "-", "*", "/", "%"].into_iter().any(|it| parts(it).is_some()) {
            fact()
        } else if let Some(parts) = parts("+") {
            Self::Sum(each(parts))
        } else if let Some(rest) = text.strip_prefix('!') {
            Self::Not(Box::new(inner(rest)))
        } else if text.starts_with('(') && outside(text).count() == 1 && text.ends_with(')') {
            inner(&text[1..text.len() - 1])
        } else if let Some(each) = for_each_item(text) {
            Self::Any(vec![fact(), inner(&each)])
        } else {
            text.parse::<i32>().map_or_else(|_| fact(), |number| Self::Number(number.into()))
        }
    }

    /// Whether it may be a value of any type.
    fn is_opaque(&self) -> bool {
        match self {
            Self::Fact(text) => !text.starts_with("has("),
            Self::Sum(terms) => terms.iter().any(Self::is_opaque),
            Self::Choice(parts) => parts[1..].iter().any(Self::is_opaque),
            _ => false,
        }
    }

    fn parts(&self) -> &[Self] {
        match self {
            Self::Number(_) | Self::Fact(_) => &[],
            Self::Not(inner) => std::slice::from_ref(inner),
            Self::All(parts) | Self::Any(parts) | Self::Sum(parts) => parts,
            Self::Equal(sides) => &**sides,
            Self::Choice(parts) => &**parts,
        }
    }

    fn facts(&self) -> Vec<String> {
        match self {
            Self::Fact(text) => vec![text.clone()],
            _ => self.parts().iter().flat_map(Self::facts).collect(),
        }
    }

    /// A fact that is not settled, and that its value still depends on.
    fn open_fact(&self, facts: &Facts) -> Option<&String> {
        let value = self.value(facts);
        match self {
            _ if value.start() == value.end() => None,
            Self::Fact(text) => Some(text),
            Self::Choice(parts) => parts[0].open_fact(facts).or_else(|| {
                parts[if *parts[0].value(facts).start() == 1 { 1 } else { 2 }].open_fact(facts)
            }),
            _ => self.parts().iter().find_map(|part| part.open_fact(facts)),
        }
    }

    /// The least and the most that it can be, with 1 for true.
    fn value(&self, facts: &Facts) -> RangeInclusive<i64> {
        let folded = |parts: &[Self], start, join: fn(i64, i64) -> i64| {
            parts
                .iter()
                .map(|it| it.value(facts))
                .fold(start..=start, |a, b| join(*a.start(), *b.start())..=join(*a.end(), *b.end()))
        };
        match self {
            Self::Number(number) => *number..=*number,
            Self::Fact(text) => facts.get(text).map_or(0..=1, |&it| it.into()..=it.into()),
            Self::Not(inner) => {
                let (least, most) = inner.value(facts).into_inner();
                1 - most..=1 - least
            }
            Self::All(parts) => folded(parts, 1, i64::min),
            Self::Any(parts) => folded(parts, 0, i64::max),
            Self::Sum(parts) => folded(parts, 0, i64::saturating_add),
            Self::Equal(sides) => {
                let [a, b] = sides.each_ref().map(|it| it.value(facts));
                let may_be = a.start() <= b.end() && b.start() <= a.end();
                i64::from(a == b && a.start() == a.end())..=i64::from(may_be)
            }
            Self::Choice(parts) => {
                let [test, then, otherwise] = parts.each_ref().map(|it| it.value(facts));
                match test.into_inner() {
                    (1, 1) => then,
                    (0, 0) => otherwise,
                    _ => *then.start().min(otherwise.start())..=*then.end().max(otherwise.end()),
                }
            }
        }
    }
}

/// Of `list.all(item, test)`, the test with the list's path for the item's name. If that holds
/// whatever the facts, it holds for all items.
fn for_each_item(text: &str) -> Option<String> {
    let (list, rest) = text.strip_suffix(')')?.split_once(".all(")?;
    let (item, test) = rest.split_once(',')?;
    let is_whole = outside(text).last() == Some(list.len() + ".all".len());
    is_whole.then(|| test.replace(&format!("has({}.", item.trim()), &format!("has({list}.")))
}

/// `text`, cut at each `mark` that is in no brackets or string.
fn split<'a>(text: &'a str, mark: &str) -> Vec<&'a str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for at in outside(text) {
        if at >= start && text[at..].starts_with(mark) {
            parts.push(&text[start..at]);
            start = at + mark.len();
        }
    }
    parts.push(&text[start..]);
    parts
}

/// Where `text` has a character that is in no brackets or string. What opens one counts.
fn outside(text: &str) -> impl Iterator<Item = usize> {
    let (mut depth, mut quote, mut is_escaped) = (0_usize, None, false);
    text.char_indices().filter_map(move |(at, c)| {
        let is_outside = depth == 0 && quote.is_none();
        match (quote, c) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) if c == open => quote = None,
            (None, '"' | '\'') => quote = Some(c),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_outside.then_some(at)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stored objects have `must`, cannot have `new`, and may have any other field.
    fn is_harmless(before: &str, rule: &str) -> bool {
        let has = |path: &str| {
            [("must", true), ("new", false), ("a.new", false)]
                .iter()
                .find(|it| it.0 == path)
                .map(|it| it.1)
        };
        follows(rule, &Vec::from_iter(before.split_terminator(';')), has)
    }

    #[test]
    fn a_rule_that_stored_objects_meet_is_harmless() {
        let one_of = |names: &[&str]| {
            let terms: Vec<_> =
                names.iter().map(|it| format!("(has(self.{it}) ? 1 : 0)")).collect();
            format!("{} == 1", terms.join(" + "))
        };
        assert!(is_harmless(&one_of(&["a", "b"]), &one_of(&["a", "new", "b"])));
        assert!(!is_harmless(&one_of(&["a", "b"]), &one_of(&["a", "c", "b"])));
        for (before, rule) in [
            ("has(self.a)", "has(self.a) || has(self.b)"),
            ("", "has(self.new) || has(dyn(self).must)"),
            ("", "!has(self.new) || self.new > 3"),
            ("", "has(self.new) == has(oldSelf.new)"),
            ("[self.a] == [self.b]", "[dyn(self).b] == [dyn(self).a]"),
            ("", "!has(self.a) || self.a.all(r, !has(r.new) || r.new > 3)"),
            (
                "self.a != 'x ? y : z'",
                "has(self.new) ? (self.new != 'x') : (self.a != 'x ? y : z')",
            ),
            ("has(self.a) == has(self.b)", "(has(self.new) || has(self.a)) == has(self.b)"),
        ] {
            assert!(is_harmless(before, rule), "{rule}");
        }
    }

    #[test]
    fn any_other_is_not() {
        for (before, rule) in [
            ("has(self.a) || has(self.b)", "has(self.a)"),
            ("", "has(self.new)"),
            ("self.a > 1", "self.a > 2"),
            ("", "self.a == self.b || self.a == 1 || self.a == 0"),
            ("", "(has(self.a)) || (has(self.b))"),
            ("", "self.a + 1 == 1 || self.a + 1 == 2"),
            ("", "self.a.all(r, !has(r.b) || r.b > 3)"),
            ("", "(("),
        ] {
            assert!(!is_harmless(before, rule), "{rule}");
        }
    }
}
