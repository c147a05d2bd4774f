//! CEL expressions about a spec's fields that the API server compiles, whatever their types.

use crate::naming;
use crate::stages::model::kind::Input;
use crate::stages::model::kind::shape::Shape;
use crate::stages::model::lower::limits::MAX_REQUEST;

/// What the comparisons of a CRD may cost by the API server's estimate. It allows 100 million for
/// all rules.
const BUDGET: u64 = 50_000_000;

/// Whether `input` has a type in CEL. A rule can be put only on such a field.
pub fn is_typed(input: &Input) -> bool {
    fn is_typed(shape: &Shape<Input>) -> bool {
        match shape {
            Shape::Any => false,
            Shape::List(list) => is_typed(&list.item),
            Shape::Map(value) => matches!(**value, Shape::Any) || is_typed(value),
            _ => true,
        }
    }
    is_typed(&input.shape)
}

/// Whether `root` has `input`.
pub fn has(root: &str, input: &Input) -> String {
    let field = select(root, input);
    match &input.name.group {
        Some(group) => format!("(has({root}.{}) && has({field}))", naming::cel(group)),
        None => format!("has({field})"),
    }
}

/// The rule for each of the `immutable` fields. The estimate for a list of one is a constant.
pub fn unchanged<'a>(immutable: impl Iterator<Item = &'a Input>) -> &'static str {
    let cost = |input: &Input| match &input.shape {
        Shape::String(limits) => limits.max_length.map_or(MAX_REQUEST, |most| most * 4) / 10,
        shape if shape.is_collection() => MAX_REQUEST / 10,
        _ => 1,
    };
    if immutable.map(cost).sum::<u64>() <= BUDGET {
        "self == oldSelf"
    } else {
        "[self] == [oldSelf]"
    }
}

/// The rule for the object around an immutable field that has no type.
pub fn unchanged_inside(input: &Input) -> String {
    let (new, old) = (select("self", input), select("oldSelf", input));
    let (has, had) = (has("self", input), has("oldSelf", input));
    format!("{has} ? {had} && [{new}] == [{old}] : !{had}")
}

/// The value of `input` in `root`.
pub fn select(root: &str, input: &Input) -> String {
    let root = if is_typed(input) { root.to_owned() } else { format!("dyn({root})") };
    input.name.keys().fold(root, |path, key| format!("{path}.{}", naming::cel(key)))
}
