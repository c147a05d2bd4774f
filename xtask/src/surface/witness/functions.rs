//! Claims about functions, methods and constants.

use rustdoc_types::{Abi, Function, GenericParamDefKind, Item, ItemEnum, Type};

use super::Claim;
use crate::surface::syntax::{Printer, Scope, angled, join, tuple};

/// Claims about the function or the constant that the expression `path` names in `scope`.
pub fn value(
    printer: Printer<'_>,
    scope: &Scope,
    label: &str,
    path: &str,
    item: &Item,
) -> Vec<Claim> {
    match &item.inner {
        ItemEnum::Function(inner) => function(printer, scope, label, path, inner),
        ItemEnum::Constant { type_, .. } | ItemEnum::AssocConst { type_, .. } => {
            let ty = Printer { elided: Some("'static"), ..printer }.ty(type_);
            let signature = scope.function(label, "", &format!("Exact<{ty}>"));
            vec![format!("{signature} {{ const {{ {path} }}.exact() }}").into()]
        }
        other => vec![printer.unsupported(other).into()],
    }
}

/// A wrapper with the same signature, which passes its arguments on without any coercion.
fn function(
    printer: Printer<'_>,
    outer: &Scope,
    label: &str,
    path: &str,
    function: &Function,
) -> Vec<Claim> {
    let Function { sig, generics, header, .. } = function;
    if header.is_unsafe || header.abi != Abi::Rust {
        return vec![printer.unsupported(header).into()];
    }
    // The wrapper has no `self`, so the lifetime that `&self` lends to the result gets a name.
    let mut outer = outer.clone();
    let lent = match sig.inputs.first() {
        Some((name, Type::BorrowedRef { lifetime, .. })) if name == "self" => {
            outer.lifetimes.extend(lifetime.is_none().then(|| "'this".to_owned()));
            Some(lifetime.as_deref().unwrap_or("'this"))
        }
        _ => None,
    };
    let names = || (0..sig.inputs.len()).map(|index| format!("a{index}"));
    let signature = |also: &[&str], suffix: &str, output: &str| {
        let printer = Printer { also, ..printer };
        let inputs = sig.inputs.iter().zip(names()).map(|((original, ty), name)| {
            let elided = lent.filter(|_| original == "self");
            format!("{name}: {}", Printer { elided, ..printer }.ty(ty))
        });
        let name = format!("{label}{suffix}");
        printer.scope(&outer, generics).function(&name, &join(inputs, ", "), output)
    };

    let explicit = generics.params.iter().filter(|parameter| {
        use GenericParamDefKind::{Const, Type};
        matches!(parameter.kind, Const { .. } | Type { is_synthetic: false, .. })
    });
    let callee = match angled(explicit.map(|parameter| parameter.name.clone())) {
        none if none.is_empty() => path.to_owned(),
        arguments => format!("{path}::{arguments}"),
    };
    let body = format!("{{ {}.apply({callee}) }}", tuple(names()));
    let result = sig.output.as_ref().map(|ty| Printer { elided: lent, ..printer }.ty(ty));
    let mut result = result.unwrap_or_else(|| "()".to_owned());
    if header.is_async {
        result = format!("impl Future<Output = {result}>");
    }

    let mut claims =
        vec![format!("{} {body}", signature(&[], "", &format!("Exact<{result}>"))).into()];
    if header.is_const {
        let signature = signature(&[], "_is_const", &result);
        claims.push(format!("const {signature} {{ {callee}({}) }}", join(names(), ", ")).into());
    }
    if result.starts_with("impl ") && !result.ends_with("+ Send") {
        let guess = |also: &[&str], suffix: &str| Claim {
            code: format!("{} {body}", signature(also, suffix, "Exact<impl Send>")),
            is_guess: true,
        };
        claims.push(guess(&[], "_is_send"));
        if signature(&["Send"], "", "") != signature(&[], "", "") {
            claims.push(guess(&["Send", "Sync"], "_can_be_send"));
        }
    }
    claims
}
