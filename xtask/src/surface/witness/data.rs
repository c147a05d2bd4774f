//! Claims about structs, enums and type aliases.

use rustdoc_types::{
    Enum, GenericParamDefKind, Generics, Id, Item, ItemEnum, Struct, StructKind, Type, TypeAlias,
    VariantKind,
};

use super::{Claim, label};
use crate::surface::library::{is_non_exhaustive, name};
use crate::surface::syntax::{Printer, Scope, join, passed};

/// Takes a struct apart, and builds it again if another crate can.
pub fn structure(printer: Printer<'_>, item: &Item, inner: &Struct) -> Vec<Claim> {
    let fields = match &inner.kind {
        StructKind::Unit => Fields::Unit,
        StructKind::Tuple(fields) => Fields::Tuple(fields),
        StructKind::Plain { fields, has_stripped_fields } => {
            Fields::Named(fields, *has_stripped_fields)
        }
    };
    by_cases(printer, item, &inner.generics, |printer| {
        vec![arm(printer, printer.subject, &fields, is_non_exhaustive(item))]
    })
}

/// Matches an enum with no wildcard, unless it is marked as needing one.
pub fn enumeration(printer: Printer<'_>, item: &Item, inner: &Enum) -> Vec<Claim> {
    let variants = inner.variants.iter().map(|id| printer.library.item(*id));
    let variants = variants.filter_map(|item| {
        let ItemEnum::Variant(variant) = &item.inner else { return None };
        let fields = match &variant.kind {
            VariantKind::Plain => Fields::Unit,
            VariantKind::Tuple(fields) => Fields::Tuple(fields),
            VariantKind::Struct { fields, has_stripped_fields } => {
                Fields::Named(fields, *has_stripped_fields)
            }
        };
        Some((format!("{}::{}", printer.subject, name(item)), fields, item, &variant.discriminant))
    });
    let variants: Vec<_> = variants.collect();

    let mut claims = by_cases(printer, item, &inner.generics, |printer| {
        let arms = variants
            .iter()
            .map(|(path, fields, item, _)| arm(printer, path, fields, is_non_exhaustive(item)));
        arms.chain(is_non_exhaustive(item).then(|| "_ => any(),".to_owned())).collect()
    });
    if variants.iter().all(|(_, fields, ..)| matches!(fields, Fields::Unit)) {
        let (mut base, mut offset) = ("0", 0);
        for (path, .., discriminant) in &variants {
            if let Some(discriminant) = discriminant {
                (base, offset) = (&discriminant.value, 0);
            }
            let number =
                if base == "0" { offset.to_string() } else { format!("{base} + {offset}") };
            claims.push(format!("const _: () = assert!({path} as isize == {number});").into());
            offset += 1;
        }
    }
    claims
}

/// An alias stands for the type that it stood for.
pub fn alias(printer: Printer<'_>, inner: &TypeAlias) -> Vec<Claim> {
    let mut scope = printer.scope(&Scope::default(), &inner.generics);
    // An alias need not state the bounds that its projections rely on. A function must.
    let mut ty = &inner.type_;
    while let Type::QualifiedPath { self_type, trait_: Some(owner), .. } = ty {
        if let Type::Generic(parameter) = &**self_type {
            scope.require(parameter, &printer.path(owner));
        }
        ty = self_type;
    }
    let this = format!("{}{}", printer.subject, passed(&inner.generics.params));
    let mut claims = vec![same(&scope, &label(printer), &this, &printer.ty(&inner.type_))];
    claims.extend(defaults(printer, &inner.generics));
    claims
}

/// Two ways to write a type mean the same.
pub fn same(scope: &Scope, name: &str, one: &str, other: &str) -> Claim {
    let signature = scope.function(name, &format!("it: *mut {one}"), &format!("*mut {other}"));
    format!("{signature} {{ it }}").into()
}

enum Fields<'a> {
    Unit,
    /// `None` is a private field.
    Tuple(&'a [Option<Id>]),
    /// The public fields, and whether there are private ones.
    Named(&'a [Id], bool),
}

fn by_cases(
    printer: Printer<'_>,
    item: &Item,
    generics: &Generics,
    arms: impl FnOnce(Printer<'_>) -> Vec<String>,
) -> Vec<Claim> {
    let (label, parameters) = (label(printer), passed(&generics.params));
    let this = &format!("{}{parameters}", printer.subject);
    let scope = printer.scope(&Scope::default(), generics);
    let arms = arms(Printer { this, ..printer }).join("\n").replace('\n', "\n    ");
    let signature = scope.function(&label, &format!("it: {this}"), this);
    let mut claims = vec![format!("{signature} {{ match it {{\n    {arms}\n}} }}").into()];

    let first = printer.name(item.id);
    if first != printer.subject {
        claims.push(same(&scope, &format!("{label}_is_the_same"), this, &(first + &parameters)));
    }
    claims.extend(defaults(printer, generics));
    claims
}

/// A match arm that checks the type of each public field of a struct or of a variant.
fn arm(printer: Printer<'_>, path: &str, fields: &Fields<'_>, is_marked: bool) -> String {
    let (ids, has_private) = match fields {
        Fields::Unit if !is_marked => return format!("{path} => {path},"),
        Fields::Unit => (Vec::new(), false),
        Fields::Tuple(ids) => (ids.iter().flatten().copied().collect(), ids.contains(&None)),
        Fields::Named(ids, has_private) => (ids.to_vec(), *has_private),
    };
    let is_open = is_marked || has_private;
    let (mut patterns, mut bindings, mut lines) = (Vec::new(), Vec::new(), Vec::new());
    for field in ids.into_iter().map(|id| printer.library.item(id)) {
        let ItemEnum::StructField(ty) = &field.inner else { return printer.unsupported(field) };
        let (label, binding) = match (fields, name(field)) {
            (Fields::Tuple(_), index) => (format!("{index}: "), format!("a{index}")),
            (_, name) => (String::new(), name.to_owned()),
        };
        patterns.push(format!("{label}mut {binding}"));
        lines.push(format!("is::<{}>(&mut {binding});", printer.ty(ty)));
        bindings.push(binding);
    }
    patterns.extend(is_open.then(|| "..".to_owned()));
    lines.push(match fields {
        _ if is_open => "any()".to_owned(),
        Fields::Tuple(_) => format!("{path}({})", bindings.join(", ")),
        _ => format!("{path} {{ {} }}", bindings.join(", ")),
    });
    let gap = if lines.len() > 2 { "\n" } else { " " };
    let body = join(lines.iter().map(|line| format!("{gap}{line}").replace('\n', "\n    ")), "");
    format!("{path} {{ {} }} => {{{body}{gap}}}", patterns.join(", "))
}

/// A type whose last parameters are left out gets the defaults that it got.
fn defaults(printer: Printer<'_>, generics: &Generics) -> Option<Claim> {
    let (mut required, mut full) = (generics.clone(), Vec::new());
    required.params.clear();
    for parameter in &generics.params {
        full.push(match &parameter.kind {
            GenericParamDefKind::Type { default: Some(ty), .. } => printer.ty(ty),
            GenericParamDefKind::Const { default: Some(value), .. } => value.clone(),
            _ => {
                required.params.push(parameter.clone());
                parameter.name.clone()
            }
        });
    }
    (required.params.len() < full.len()).then(|| {
        let (path, scope) = (printer.subject, printer.scope(&Scope::default(), &required));
        let short = format!("{path}{}", passed(&required.params));
        let name = label(printer) + "_defaults";
        same(&scope, &name, &short, &format!("{path}<{}>", full.join(", ")))
    })
}
