//! Applies `api.fields`, which lists what each part of an API really has.

use indexmap::IndexMap;

use crate::field_path::FieldPath;
use crate::stages::api::{Fields, Schema, Type};

/// Makes `fields` hold exactly the `listed` ones. Each keeps the schema that it has there, or else
/// the one that it has among the `known` fields of other parts.
pub fn restrict(fields: &mut Fields, listed: &[String], known: &Fields) {
    // By name: whether it is a list, and what is listed inside it.
    let mut wanted: IndexMap<&str, (bool, Vec<String>)> = IndexMap::new();
    for path in listed {
        let path = FieldPath::new(path);
        let (name, is_list) = path.outermost();
        let entry = wanted.entry(name).or_default();
        entry.0 |= is_list;
        entry.1.extend(path.split().map(|(_, inner)| inner.as_str().to_owned()));
    }
    let mut before = std::mem::take(fields);
    for (name, (is_list, inner)) in wanted {
        let elsewhere = || Some(Schema { required: false, ..known.get(name)?.clone() });
        let mut schema = before.swap_remove(name).or_else(elsewhere).unwrap_or(Type::String.into());
        schema.read_only = false;
        if !inner.is_empty() && schema.fields().is_none() {
            schema = Type::Object(Fields::new()).into();
        }
        if is_list && !matches!(schema.ty, Type::List(_)) {
            schema = Type::List(Box::new(schema)).into();
        }
        if let Some(nested) = schema.fields_mut().filter(|_| !inner.is_empty()) {
            restrict(nested, &inner, &Fields::new());
        }
        fields.insert(name.to_owned(), schema);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_prunes_keeps_and_adds() {
        let size = Schema { required: true, ..Type::Integer.into() };
        let mut fields =
            Fields::from([("size".into(), size.clone()), ("junk".into(), size.clone())]);
        let known = Fields::from([("count".into(), size.clone())]);
        restrict(
            &mut fields,
            &["size", "count", "ports[].id", "hosts[]"].map(String::from),
            &known,
        );
        assert_eq!(Vec::from_iter(fields.keys()), ["size", "count", "ports", "hosts"]);
        assert_eq!((&fields["size"], &fields["count"]), (&size, &Type::Integer.into()));
        assert_eq!(fields["ports"].fields().unwrap()["id"].ty, Type::String);
        assert_eq!(fields["hosts"].ty, Type::List(Box::new(Type::String.into())));
    }
}
