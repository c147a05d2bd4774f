//! Prints rustdoc's types, bounds and generics as Rust that is valid in another crate.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt::Debug;

use rustdoc_types::{
    AssocItemConstraintKind, GenericArg, GenericArgs, GenericBound, GenericParamDef,
    GenericParamDefKind, Generics, Id, Path, Term, TraitBoundModifier, Type, WherePredicate,
};

use super::library::Library;

/// Names that need no path.
const PRELUDE: &str = "AsRef Box Clone Copy Default DoubleEndedIterator Eq Extend Fn FnMut FnOnce \
    From FromIterator Future Into IntoIterator Iterator Option Ord PartialEq PartialOrd Send \
    Sized String Sync ToString TryFrom Unpin Vec";
/// Crates that are used through another.
const FACADES: [(&str, &str); 6] = [
    ("alloc", "std"),
    ("clap_builder", "clap"),
    ("core", "std"),
    ("kube_client", "kube"),
    ("kube_core", "kube"),
    ("serde_core", "serde"),
];
/// Foreign items that are not at their crate's root, or for `std` in a top-level module.
const NESTED: [(&str, &str); 2] = [
    ("k8s_openapi::ObjectMeta", "k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta"),
    ("serde::DeserializeOwned", "serde::de::DeserializeOwned"),
];

/// Prints in one scope. What it cannot print goes to its [`Findings`].
#[derive(Clone, Copy)]
pub struct Printer<'a> {
    pub library: &'a Library,
    pub findings: &'a RefCell<Findings>,
    /// The public path of the item that is being witnessed.
    pub subject: &'a str,
    /// What stands for `Self`.
    pub this: &'a str,
    /// What stands for an elided lifetime.
    pub elided: Option<&'a str>,
    /// Further bounds for every type parameter and `impl Trait`.
    pub also: &'a [&'a str],
}

/// What printing came across.
#[derive(Default)]
pub struct Findings {
    /// The other crates that were named.
    pub crates: BTreeSet<String>,
    /// What could not be expressed.
    pub failures: BTreeSet<String>,
}

/// The generics of an item that is being written.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Scope {
    pub lifetimes: Vec<String>,
    /// Type and const parameters, as they are declared.
    pub parameters: Vec<String>,
    pub predicates: Vec<String>,
}

impl Printer<'_> {
    pub fn unsupported(self, what: impl Debug) -> String {
        let failure = format!("{}: cannot express {what:?}", self.subject);
        self.findings.borrow_mut().failures.insert(failure);
        String::new()
    }

    pub fn ty(self, ty: &Type) -> String {
        match ty {
            Type::ResolvedPath(path) => self.path(path),
            Type::Generic(name) if name == "Self" => self.this.to_owned(),
            Type::Generic(name) | Type::Primitive(name) => name.clone(),
            Type::Tuple(types) => tuple(types.iter().map(|ty| self.ty(ty))),
            Type::Slice(item) => format!("[{}]", self.ty(item)),
            Type::Array { type_, len } => format!("[{}; {len}]", self.ty(type_)),
            Type::ImplTrait(bounds) => format!("impl {}", self.parameter_bounds(bounds)),
            Type::DynTrait(object) => {
                let traits = object.traits.iter();
                let traits =
                    traits.map(|it| self.binder(&it.generic_params) + &self.path(&it.trait_));
                format!("dyn {}", join(traits.chain(object.lifetime.clone()), " + "))
            }
            Type::BorrowedRef { lifetime, is_mutable, type_ } => {
                let lifetime = self.lifetime(lifetime.as_deref().unwrap_or("'_")) + " ";
                let lifetime = lifetime.trim_start_matches("'_ ");
                let mutable = if *is_mutable { "mut " } else { "" };
                match self.ty(type_) {
                    sum if sum.contains('+') => format!("&{lifetime}{mutable}({sum})"),
                    target => format!("&{lifetime}{mutable}{target}"),
                }
            }
            Type::FunctionPointer(pointer) if !pointer.header.is_unsafe => {
                let inputs = pointer.sig.inputs.iter().map(|(_, ty)| ty);
                let call = self.call(inputs, pointer.sig.output.as_ref());
                format!("{}fn{call}", self.binder(&pointer.generic_params))
            }
            Type::QualifiedPath { name, args: None, self_type, trait_: Some(owner) } => {
                match &**self_type {
                    // Where the source has `D::Error`, rustdoc drops the trait's arguments.
                    Type::Generic(of) if of != "Self" && owner.args.is_none() => {
                        format!("{of}::{name}")
                    }
                    of => format!("<{} as {}>::{name}", self.ty(of), self.path(owner)),
                }
            }
            other => self.unsupported(other),
        }
    }

    pub fn path(self, path: &Path) -> String {
        self.name(path.id) + &path.args.as_deref().map(|it| self.arguments(it)).unwrap_or_default()
    }

    /// A public path of an item of this crate or of another.
    pub fn name(self, id: Id) -> String {
        let own = self.library.own(id).and_then(|_| self.library.paths(id).next());
        let summary = self.library.docs.paths.get(&id);
        match (own, summary.map(|summary| (summary.crate_id, &summary.path[..]))) {
            (Some(path), _) => path.to_owned(),
            (None, Some((1.., [home, modules @ .., name]))) => self.foreign(home, modules, name),
            (None, private) => self.unsupported(("an item with no public path", private)),
        }
    }

    /// rustdoc says where a foreign item is defined, which is often a private module. A wrong guess
    /// at its public path does not compile against the release.
    fn foreign(self, home: &str, modules: &[String], name: &str) -> String {
        match (replace(&FACADES, home), modules) {
            ("std", _) if PRELUDE.split(' ').any(|known| known == name) => name.to_owned(),
            ("std", [module, ..]) => format!("std::{module}::{name}"),
            (home, _) => {
                self.findings.borrow_mut().crates.insert(home.to_owned());
                replace(&NESTED, &format!("{home}::{name}")).to_owned()
            }
        }
    }

    fn arguments(self, arguments: &GenericArgs) -> String {
        match arguments {
            GenericArgs::AngleBracketed { args, constraints } => {
                let args = args.iter().map(|argument| match argument {
                    GenericArg::Lifetime(name) => self.lifetime(name),
                    GenericArg::Type(ty) => self.ty(ty),
                    GenericArg::Const(constant) => constant.expr.clone(),
                    GenericArg::Infer => self.unsupported(argument),
                });
                angled(args.chain(constraints.iter().map(|it| match (&it.args, &it.binding) {
                    (None, AssocItemConstraintKind::Equality(Term::Type(ty))) => {
                        format!("{} = {}", it.name, self.ty(ty))
                    }
                    (None, AssocItemConstraintKind::Constraint(bounds)) => {
                        format!("{}: {}", it.name, self.bounds(bounds))
                    }
                    _ => self.unsupported(it),
                })))
            }
            GenericArgs::Parenthesized { inputs, output } => self.call(inputs, output.as_ref()),
            GenericArgs::ReturnTypeNotation => self.unsupported(arguments),
        }
    }

    /// The `(A, B) -> C` of a closure or a function pointer, which elides lifetimes by itself.
    fn call<'t>(self, inputs: impl IntoIterator<Item = &'t Type>, output: Option<&Type>) -> String {
        let inner = Self { elided: None, ..self };
        let output = output.map(|ty| format!(" -> {}", inner.ty(ty))).unwrap_or_default();
        format!("({}){output}", join(inputs.into_iter().map(|ty| inner.ty(ty)), ", "))
    }

    fn lifetime(self, name: &str) -> String {
        self.elided.filter(|_| name == "'_").unwrap_or(name).to_owned()
    }

    pub fn bounds(self, bounds: &[GenericBound]) -> String {
        let bounds = bounds.iter().map(|bound| match bound {
            GenericBound::TraitBound { trait_, generic_params, modifier } => {
                let maybe = if *modifier == TraitBoundModifier::Maybe { "?" } else { "" };
                format!("{}{maybe}{}", self.binder(generic_params), self.path(trait_))
            }
            GenericBound::Outlives(name) => self.lifetime(name),
            GenericBound::Use(captures) => {
                use rustdoc_types::PreciseCapturingArg::{Lifetime, Param};
                let names =
                    captures.iter().map(|(Lifetime(name) | Param(name))| self.lifetime(name));
                format!("use<{}>", join(names, ", "))
            }
        });
        join(bounds, " + ")
    }

    fn parameter_bounds(self, bounds: &[GenericBound]) -> String {
        let own = Some(self.bounds(bounds)).filter(|own| !own.is_empty());
        join(own.into_iter().chain(self.also.iter().map(ToString::to_string)), " + ")
    }

    fn binder(self, parameters: &[GenericParamDef]) -> String {
        match angled(parameters.iter().map(|parameter| parameter.name.clone())) {
            none if none.is_empty() => none,
            names => format!("for{names} "),
        }
    }

    /// `outer` with the parameters and predicates of `generics` added.
    pub fn scope(self, outer: &Scope, generics: &Generics) -> Scope {
        let mut scope = outer.clone();
        for GenericParamDef { name, kind } in &generics.params {
            match kind {
                GenericParamDefKind::Lifetime { outlives } => {
                    scope.lifetimes.push(name.clone());
                    scope.require(name, &outlives.join(" + "));
                }
                GenericParamDefKind::Type { is_synthetic: true, .. } => {}
                GenericParamDefKind::Type { bounds, .. } => {
                    scope.parameters.push(name.clone());
                    scope.require(name, &self.parameter_bounds(bounds));
                }
                GenericParamDefKind::Const { type_, .. } => {
                    scope.parameters.push(format!("const {name}: {}", self.ty(type_)));
                }
            }
        }
        for predicate in &generics.where_predicates {
            match predicate {
                WherePredicate::BoundPredicate { type_, bounds, generic_params } => {
                    let subject = self.binder(generic_params) + &self.ty(type_);
                    scope.require(&subject, &self.bounds(bounds));
                }
                WherePredicate::LifetimePredicate { lifetime, outlives } => {
                    scope.require(lifetime, &outlives.join(" + "));
                }
                WherePredicate::EqPredicate { .. } => drop(self.unsupported(predicate)),
            }
        }
        scope
    }
}

impl Scope {
    pub fn require(&mut self, subject: &str, bounds: &str) {
        let predicate = format!("{subject}: {bounds}");
        if !bounds.is_empty() && !self.predicates.contains(&predicate) {
            self.predicates.push(predicate);
        }
    }

    /// `<'a, T>`, or nothing.
    pub fn declaration(&self) -> String {
        angled(self.lifetimes.iter().chain(&self.parameters).cloned())
    }

    /// ` where T: Bound`, or nothing.
    pub fn clause(&self) -> String {
        match self.predicates.join(", ") {
            none if none.is_empty() => none,
            predicates => format!(" where {predicates}"),
        }
    }

    /// A function's signature in this scope.
    pub fn function(&self, name: &str, inputs: &str, output: &str) -> String {
        let arrow = if output.is_empty() { "" } else { " -> " };
        format!("fn {name}{}({inputs}){arrow}{output}{}", self.declaration(), self.clause())
    }
}

/// An item's parameters, as the arguments that pass them on.
pub fn passed(parameters: &[GenericParamDef]) -> String {
    angled(parameters.iter().map(|parameter| parameter.name.clone()))
}

pub fn join(parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    parts.into_iter().collect::<Vec<_>>().join(separator)
}

pub fn angled(parts: impl IntoIterator<Item = String>) -> String {
    match join(parts, ", ") {
        none if none.is_empty() => none,
        list => format!("<{list}>"),
    }
}

pub fn tuple(parts: impl IntoIterator<Item = String>) -> String {
    match &parts.into_iter().collect::<Vec<_>>()[..] {
        [only] => format!("({only},)"),
        parts => format!("({})", parts.join(", ")),
    }
}

fn replace<'a>(table: &[(&str, &'a str)], key: &'a str) -> &'a str {
    table.iter().find(|(from, _)| *from == key).map_or(key, |(_, to)| to)
}
