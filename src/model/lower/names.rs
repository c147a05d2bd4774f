//! Gives fields and types their names, and keeps those apart.

use super::slots;
use crate::naming::{self, Scope};
use crate::stages::model::kind::shape::Name;
use crate::stages::model::lookup::identity::Identity;
use crate::stages::model::resource::Subject;

/// Last words that say by what a resource is named, and not which one it is.
const HANDLES: &[&str] = &[
    "gid",
    "guid",
    "id",
    "identifier",
    "ids",
    "key",
    "name",
    "number",
    "pk",
    "ref",
    "sid",
    "sids",
    "slug",
    "uid",
    "uuid",
    "uuids",
];

/// Names that generated modules import or declare beside a kind's own types.
const IMPORTED: &[&str] = &[
    "BTreeMap",
    "ChangeList",
    "ErrorClass",
    "ErrorRule",
    "ItemCall",
    "KindName",
    "TagMatch",
    "UpdateFormat",
];

/// Endings of the names that templates make from a kind's name.
const SUFFIXES: &[&str] = &["", "Actuator", "Filter", "Kind", "ResourceSpec", "ResourceStatus"];

/// The names of one kind's types and dependency constants.
#[derive(Debug)]
pub struct Names {
    kind: String,
    types: Scope,
    constants: Scope,
}

/// What a field's value is, as far as its name shows it.
#[derive(Debug, Clone, Copy)]
pub enum Holds<'a> {
    /// A plain value.
    Value,
    /// The ID of another resource, or a list of them.
    Id {
        /// The other resource's kind.
        target: &'a Identity,
        /// Whether it is a list.
        many: bool,
    },
}

impl Names {
    /// A fresh set of names for `kind`.
    pub fn new(kind: &str) -> Self {
        let own = SUFFIXES.iter().map(|suffix| format!("{kind}{suffix}"));
        let types = Scope::with(own.chain(IMPORTED.iter().map(|name| (*name).to_owned())));
        Self { kind: kind.to_owned(), types, constants: Scope::with(["ALL", "API"]) }
    }

    /// A name for the type of the field at `path`, or of its items: `PoolSessionPersistence`.
    pub fn ty(&mut self, path: &str, is_item: bool, suffix: &str) -> String {
        let mut words = naming::words(path);
        if let Some(last) = words.last_mut().filter(|_| is_item) {
            *last = naming::singular(last);
        }
        let own = naming::rust_type(&format!("x_{}", words.join("_")));
        self.types.claim(format!("{}{}{suffix}", self.kind, &own[1..]))
    }

    /// A name for the dependency at a CRD path: `VIP_SUBNET` for `vipSubnetRef`.
    pub fn constant(&mut self, path: &str) -> String {
        let mut words = naming::words(path);
        words.pop_if(|word| word == "ref" || word == "refs");
        // Constants that end so name the kinds that are referred to.
        words.extend(words.last().is_some_and(|word| word == "kind").then(|| "ref".to_owned()));
        self.constants.claim(naming::rust_const(&words.join("_")))
    }
}

/// The name that a wire field has in a spec or a filter.
pub fn in_spec(wire: &str, holds: Holds<'_>) -> Name {
    Name::parse(&match holds {
        Holds::Value => naming::field(wire),
        Holds::Id { target, many } => role(wire, target) + if many { "Refs" } else { "Ref" },
    })
}

/// The name in a spec or a filter of the reference that gives a wire field.
pub fn of_reference(subject: &Subject<'_>, wire: &str, target: &Identity, many: bool) -> Name {
    let holds = Holds::Id { target, many };
    if subject.edition().is_first() {
        return in_spec(wire, holds);
    }
    let (mut words, kind) = (naming::words(wire), naming::words(&target.kind));
    let is_idle = |word: &mut String| {
        let is_handle = HANDLES.contains(&word.as_str())
            || ["or", "path", "resource", "type"].contains(&word.as_str());
        is_handle && kind.last() != Some(&naming::singular(word))
    };
    while words.pop_if(is_idle).is_some() {}
    match (words.last_mut(), kind.last()) {
        (None, _) => words.clone_from(&kind),
        // What is left of a plural that has only lost its `s`.
        (Some(last), Some(own)) if naming::plural(own) == format!("{last}s") => {
            last.clone_from(own)
        }
        _ => {}
    }
    match words.last() {
        // No plural, though it ends like one.
        Some(last)
            if !many && last.ends_with('s') && kind.last() != Some(&naming::singular(last)) =>
        {
            in_spec(&format!("{}_ref", words.join("_")), Holds::Value)
        }
        _ => in_spec(&words.join("_"), holds),
    }
}

/// The name that a wire field has in a status, given the name that a setting gives it in specs.
pub fn in_status(wire: &str, rename: Option<&str>, holds: Holds<'_>) -> Name {
    Name::parse(&match (rename, holds) {
        (Some(name), Holds::Id { .. }) if name.ends_with("Refs") => {
            format!("{}IDs", &name[..name.len() - 4])
        }
        (Some(name), Holds::Id { .. }) if name.ends_with("Ref") => {
            format!("{}ID", &name[..name.len() - 3])
        }
        (Some(name), _) => name.to_owned(),
        (None, Holds::Id { target, many }) if slots::stem(wire).1 => {
            role(wire, target) + if many { "IDs" } else { "ID" }
        }
        (None, _) => naming::field(wire),
    })
}

/// A reference's name without its ending. Words that the wire runs together are spelt as in the
/// name of the kind: `loadbalancer_id` gives `loadBalancer`.
fn role(wire: &str, target: &Identity) -> String {
    let (mut words, _) = slots::stem(wire);
    if words.len() > 1 {
        words.pop_if(|word| word == "ref");
    }
    let kind = naming::words(&target.kind);
    if let Some(last) = words.pop() {
        let last = naming::singular(&last);
        let run_together = (0..kind.len()).find(|&skip| kind[skip..].concat() == last);
        words.extend(run_together.map_or(vec![last], |skip| kind[skip..].to_vec()));
    }
    naming::field(&words.join("_"))
}
