//! Claims about a trait, from the side of its callers and from that of its implementors.

use rustdoc_types::{Function, Item, ItemEnum, Trait, Type};

use super::{Claim, functions, label};
use crate::surface::library::name;
use crate::surface::syntax::{Printer, Scope, join, passed, tuple};

pub fn definition(printer: Printer<'_>, inner: &Trait) -> Vec<Claim> {
    if inner.is_unsafe {
        return vec![printer.unsupported("an unsafe trait").into()];
    }
    let label = label(printer);
    let bound = format!("{}{}", printer.subject, passed(&inner.generics.params));
    let members: Vec<_> = inner.items.iter().map(|id| printer.library.item(*id)).collect();
    let required: Vec<_> = members.iter().copied().filter(|item| is_required(item)).collect();

    let mut claims = uses(Printer { this: "This", ..printer }, inner, &bound, &members);
    claims.push(implementor(printer, inner, &bound, &format!("{label}Required"), &required));
    claims.push(implementor(printer, inner, &bound, &format!("{label}Complete"), &members));
    if inner.is_dyn_compatible {
        let scope = printer.scope(&Scope::default(), &inner.generics);
        let signature = scope.function(&format!("{label}_is_dyn"), &format!("_: &dyn {bound}"), "");
        claims.push(format!("{signature} {{}}").into());
    }
    claims
}

/// What generic code can count on from any implementor `This`.
fn uses(printer: Printer<'_>, inner: &Trait, bound: &str, members: &[&Item]) -> Vec<Claim> {
    let label = label(printer);
    let mut scope = printer.scope(&Scope::default(), &inner.generics);
    scope.parameters.push("This".to_owned());
    scope.require("This", bound);
    let satisfies = |name: &str, ty: &str, bounds: String| -> Claim {
        let bounds = if bounds.is_empty() { bounds } else { format!(" + {bounds}") };
        let signature = scope.function(name, &format!("it: {ty}"), &format!("impl Sized{bounds}"));
        format!("{signature} {{ it }}").into()
    };

    let mut claims = vec![satisfies(&label, "This", printer.bounds(&inner.bounds))];
    for member in members {
        let name = name(member);
        let (label, path) = (format!("{label}__{name}"), format!("<This as {bound}>::{name}"));
        match &member.inner {
            ItemEnum::AssocType { bounds, .. } => {
                claims.push(satisfies(&label, &path, printer.bounds(bounds)))
            }
            _ => claims.extend(functions::value(printer, &scope, &label, &path, member)),
        }
    }
    claims
}

/// A type that implements `members`, and offers no more than the trait asked for. Each associated
/// type is a parameter with just its bounds, so that a further bound is noticed.
fn implementor(
    printer: Printer<'_>,
    inner: &Trait,
    bound: &str,
    this: &str,
    members: &[&Item],
) -> Claim {
    let mut scope = printer.scope(&Scope::default(), &inner.generics);
    let (mut types, mut lines) = (Vec::new(), Vec::new());
    for member in members {
        let name = name(member);
        lines.push(match &member.inner {
            ItemEnum::AssocType { generics, bounds, .. } if generics.params.is_empty() => {
                scope.parameters.push(name.to_owned());
                scope.require(name, &printer.bounds(bounds));
                scope.require(name, "'static");
                types.push(name.to_owned());
                format!("type {name} = {name};")
            }
            ItemEnum::AssocConst { type_, .. } => {
                format!("const {name}: {} = any();", printer.ty(type_))
            }
            ItemEnum::Function(function) => method(printer, name, function),
            other => printer.unsupported(other),
        });
    }
    let supertraits = printer.bounds(&inner.bounds);
    let marker = match ["Send", "Sync"].map(|name| supertraits.split(" + ").any(|it| it == name)) {
        [true, true] => "()",
        [true, false] => "std::cell::Cell<()>",
        [false, true] => "std::sync::MutexGuard<'static, ()>",
        [false, false] => "*const ()",
    };
    let (types, generics, clause) = (tuple(types), scope.declaration(), scope.clause());
    let body = join(lines.iter().map(|line| format!("    {line}\n")), "");
    format!(
        "struct {this}<T>(fn(T), {marker});\n\
         impl{generics} {bound} for {this}<{types}>{clause} {{\n{body}}}"
    )
    .into()
}

fn method(printer: Printer<'_>, name: &str, function: &Function) -> String {
    let inputs = function.sig.inputs.iter().map(|(name, ty)| {
        format!("{}: {}", if name == "self" { "self" } else { "_" }, printer.ty(ty))
    });
    let output = function.sig.output.as_ref();
    let body = match output {
        Some(Type::ImplTrait(_)) => "async { any() }",
        _ => "any()",
    };
    let output = output.map(|ty| printer.ty(ty)).unwrap_or_default();
    let scope = printer.scope(&Scope::default(), &function.generics);
    let keyword = if function.header.is_async { "async " } else { "" };
    format!("{keyword}{} {{ {body} }}", scope.function(name, &join(inputs, ", "), &output))
}

fn is_required(member: &Item) -> bool {
    match &member.inner {
        ItemEnum::Function(function) => !function.has_body,
        ItemEnum::AssocConst { value, .. } => value.is_none(),
        _ => true,
    }
}
