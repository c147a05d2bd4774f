//! From a template's name to its output's path.

use tera::Context;

use crate::output::{Owner, check_path};
use crate::problem::Problem;

/// How often a template is rendered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Crate,
    Kind,
    Case,
    Step,
}

/// The innermost scope comes first.
const VARIABLES: [(&str, Scope); 3] =
    [("step", Scope::Step), ("case", Scope::Case), ("kind", Scope::Kind)];

/// Where a template's output goes.
#[derive(Debug)]
pub struct OutputPath<'a> {
    /// The template's name.
    pub template: &'a str,
    /// The path, with its `[kind.slug]` and the like still in it.
    pub pattern: String,
    pub scope: Scope,
    pub owner: Owner,
}

impl<'a> OutputPath<'a> {
    /// Nothing for a partial, which has no output of its own.
    pub fn of(template: &'a str) -> Option<Self> {
        if template.split('/').any(|segment| segment == "_partials") {
            return None;
        }
        let stem = template.strip_suffix(".tera").unwrap_or(template);
        let (stem, owner) = match stem.strip_suffix(".once") {
            Some(stem) => (stem, Owner::User),
            None => (stem, Owner::Generator),
        };
        let dotted = |segment: &str| match segment.strip_prefix("dot-") {
            Some(rest) => format!(".{rest}"),
            None => segment.to_owned(),
        };
        let pattern = stem.split('/').map(dotted).collect::<Vec<_>>().join("/");
        let used = VARIABLES.iter().find(|(name, _)| pattern.contains(&format!("[{name}.")));
        let scope = used.map_or(Scope::Crate, |(_, scope)| *scope);
        Some(Self { template, pattern, scope, owner })
    }

    /// The path for one run. A problem's message continues "the template ...".
    pub fn fill(&self, context: &Context) -> Result<String, Problem> {
        let mut path = String::new();
        let mut rest = self.pattern.as_str();
        while let Some((before, after)) = rest.split_once('[')
            && let Some((placeholder, after)) = after.split_once(']')
        {
            path.push_str(before);
            path.push_str(&look_up(placeholder, context)?);
            rest = after;
        }
        path.push_str(rest);
        check_path(&path).map_err(|why| Problem::new(format!("gives `{path}`, which {why}")))?;
        Ok(path)
    }
}

fn look_up(placeholder: &str, context: &Context) -> Result<String, Problem> {
    let unknown = || Problem::new(format!("has `[{placeholder}]` in its path, which is no name"));
    let found = placeholder.split_once('.').and_then(|(name, key)| Some((context.get(name)?, key)));
    let Some((item, key)) = found else {
        return Err(unknown().help("write `[kind.<key>]`, `[case.<key>]` or `[step.<key>]`"));
    };
    let usable = |value: &tera::Value| value.is_string() || value.is_number();
    match item.get_from_path(key).filter(|value| usable(value)) {
        Some(value) => Ok(value.to_string()),
        None => {
            let keys = item.as_map().into_iter().flatten().filter(|(_, value)| usable(value));
            Err(unknown().suggest(key, keys.map(|(key, _)| key.to_string())))
        }
    }
}
