//! Folds the forms that a value may take into the one type that a structural schema allows.

use std::cmp::{max_by, min_by};
use std::mem::{discriminant, take};

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::parts::compare;
use crate::stages::api::{Caveat, Fields, InVariant, Limits, Schema, Type};
use crate::stages::config::Edition;

/// Strings that are a way to write a boolean, or to write nothing.
const SPELLINGS: &[&str] = &["", "true", "false", "yes", "no", "on", "off"];

/// One form that a value may take.
pub enum Alternative {
    Null,
    Value(Box<Schema>),
}

impl From<Schema> for Alternative {
    fn from(schema: Schema) -> Self {
        Self::Value(Box::new(schema))
    }
}

/// Who writes a value.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    /// We do, so we may keep to one of the forms that the server accepts.
    Request,
    /// The server does, in any of its forms.
    Reply,
}

/// Folds forms. Wherever it is told `exclusive`, no value has two of them at once.
#[derive(Clone, Copy)]
pub struct Folder {
    pub direction: Direction,
    pub edition: Edition,
}

impl Folder {
    /// The narrowest schema that covers the `alternatives`, less strings that spell another of them.
    pub fn union(self, alternatives: Vec<Alternative>, exclusive: bool) -> Schema {
        self.fold(alternatives, exclusive, true)
    }

    /// Likewise for a request that carries one resource, and so is an object if it can be.
    pub fn item(self, mut alternatives: Vec<Alternative>, exclusive: bool) -> Schema {
        let has_fields = |it: &Alternative| matches!(it, Alternative::Value(schema) if matches!(schema.ty, Type::Object(_)));
        if self.edition != Edition::First && alternatives.iter().any(has_fields) {
            alternatives.retain(has_fields);
        }
        self.union(alternatives, exclusive)
    }

    /// Without `may_choose`, the forms belong to different variants, so each is needed.
    fn fold(self, alternatives: Vec<Alternative>, exclusive: bool, may_choose: bool) -> Schema {
        let mut nullable = false;
        let mut groups: Vec<Vec<Schema>> = Vec::new();
        for alternative in alternatives {
            let Alternative::Value(schema) = alternative else {
                nullable = true;
                continue;
            };
            nullable |= schema.nullable;
            match groups.iter_mut().find(|group| alike(&group[0].ty, &schema.ty)) {
                Some(group) => group.push(*schema),
                None => groups.push(vec![*schema]),
            }
        }
        let mut by_type: Vec<_> =
            groups.into_iter().map(|group| self.widen(group, exclusive, may_choose)).collect();
        if by_type.len() == 2
            && let Some(at) = by_type.iter().position(|schema| schema.ty == Type::String)
            && let Some(caveat) = self.without_string(&by_type[1 - at], &by_type[at], may_choose)
        {
            by_type.remove(at);
            by_type[0].caveat = by_type[0].caveat.or(caveat);
        }
        let schema =
            <[Schema; 1]>::try_from(by_type).map_or_else(|all| self.mixed(&all), |[it]| it);
        Schema { nullable, ..schema }
    }

    /// Whether "`other` or `string`" is best read as `other`, and if so what that loses.
    fn without_string(
        self,
        other: &Schema,
        string: &Schema,
        may_choose: bool,
    ) -> Option<Option<Caveat>> {
        let is_nested = match other.ty {
            Type::Boolean | Type::Integer | Type::Number => false,
            Type::List(_) | Type::Object(_) | Type::Map(_)
                if self.direction == Direction::Request =>
            {
                true
            }
            _ => return None,
        };
        if self.edition == Edition::First {
            return Some(None);
        }
        let is_spelling = if is_nested { string.limits.values == [""] } else { spells(string) };
        // A list of strings can say whatever one string can.
        let loses_nothing = is_spelling || *other.leaf() == Type::String;
        (may_choose && (loses_nothing || is_nested))
            .then_some((!loses_nothing).then_some(Caveat::OneForm))
    }

    /// What covers `forms` of different types.
    fn mixed(self, forms: &[Schema]) -> Schema {
        let is_cut = forms.iter().any(|form| form.has(Caveat::CutOff));
        if self.edition == Edition::First {
            return Schema { caveat: is_cut.then_some(Caveat::CutOff), ..Schema::default() };
        }
        let is_integer = |form: &Schema| form.ty == Type::Integer;
        let is_id = |it: &Schema| {
            is_integer(it) || it.ty == Type::String || it.caveat == Some(Caveat::IntegerOrString)
        };
        let is_object = |form: &Schema| matches!(form.ty, Type::Object(_));
        let caveat = match forms {
            _ if is_cut => Some(Caveat::CutOff),
            [_, _, ..] if forms.iter().all(is_id) => Some(Caveat::IntegerOrString),
            [_, _] if forms.iter().any(is_integer) && forms.iter().any(is_object) => {
                Some(Caveat::IntegerOrObject)
            }
            _ => None,
        };
        let listed = forms.iter().find_map(|form| form.limits.values.first().cloned());
        Schema {
            caveat,
            read_only: !forms.is_empty() && forms.iter().all(|form| form.read_only),
            write_only: !forms.is_empty() && forms.iter().all(|form| form.write_only),
            sensitive: forms.iter().any(|form| form.sensitive),
            description: forms.iter().find_map(|form| form.description.clone()),
            example: listed.or_else(|| forms.iter().find_map(|form| form.example.clone())),
            ..Schema::default()
        }
    }

    /// Covers schemas whose types are [`alike`].
    fn widen(self, mut group: Vec<Schema>, exclusive: bool, may_choose: bool) -> Schema {
        if group.len() < 2 {
            return group.pop().unwrap_or_default();
        }
        let is_cut = group.iter().any(|schema| schema.has(Caveat::CutOff));
        let (mut inner, mut objects, mut ty) = (Vec::new(), Vec::new(), Type::Any);
        for schema in &mut group {
            match take(&mut schema.ty) {
                Type::List(item) => {
                    ty = Type::List(Box::default());
                    inner.push(Alternative::Value(item));
                }
                Type::Map(value) => {
                    ty = Type::Map(Box::default());
                    inner.push(Alternative::Value(value));
                }
                Type::Object(fields) => objects.push(fields),
                other if ty != Type::Number => ty = other,
                _ => {}
            }
        }
        match &mut ty {
            Type::List(it) | Type::Map(it) if objects.is_empty() => {
                **it = self.fold(inner, exclusive, may_choose);
            }
            Type::Any if !objects.is_empty() => {
                ty = Type::Object(self.widen_fields(objects, exclusive));
            }
            _ => {}
        }
        let caveat = match ty {
            Type::Map(_) | Type::Any if is_cut => Some(Caveat::CutOff),
            Type::Any => common(&group, |it| it.caveat),
            _ => group.iter().find_map(|it| it.caveat),
        };
        Schema {
            ty,
            caveat,
            nullable: group.iter().any(|it| it.nullable),
            read_only: group.iter().all(|it| it.read_only),
            write_only: group.iter().all(|it| it.write_only),
            sensitive: group.iter().any(|it| it.sensitive),
            default: common(&group, |it| it.default.as_ref()).cloned(),
            description: group.iter_mut().find_map(|it| it.description.take()),
            example: group.iter_mut().find_map(|it| it.example.take()),
            limits: widen_limits(&group),
            ..Schema::default()
        }
    }

    /// The fields of any of the `objects`. Only those that all require stay required.
    fn widen_fields(self, objects: Vec<Fields>, exclusive: bool) -> Fields {
        let has_variants = self.edition != Edition::First
            && self.direction == Direction::Request
            && objects.iter().all(|fields| !fields.is_empty());
        let count = objects.len();
        let mut by_name = IndexMap::<_, (Vec<Schema>, Vec<InVariant>)>::new();
        let mut first = 0;
        for fields in objects {
            // An object that was folded before brings its own variants along.
            let own = fields.values().flat_map(|field| &field.variants).map(|it| it.variant).max();
            for (name, mut field) in fields {
                let (forms, variants) = by_name.entry(name).or_default();
                if own.is_some() {
                    variants.extend(take(&mut field.variants).into_iter().map(|it| InVariant {
                        variant: first + it.variant,
                        exclusive: exclusive && it.exclusive,
                        ..it
                    }));
                } else if has_variants {
                    let (required, values) = (field.required, field.limits.values.clone());
                    variants.push(InVariant { variant: first, required, values, exclusive });
                }
                forms.push(field);
            }
            first += own.map_or(1, |last| last + 1);
        }
        let may_choose = self.edition == Edition::First;
        let field = |(name, (mut forms, variants)): (String, (Vec<Schema>, Vec<InVariant>))| {
            let required = forms.len() == count && forms.iter().all(|form| form.required);
            let is_declared = |form: &Schema| form.caveat != Some(Caveat::Undeclared);
            if forms.iter().any(is_declared) {
                forms.retain(is_declared);
            }
            let forms = forms.into_iter().map(Alternative::from).collect();
            let variants = if has_variants { variants } else { Vec::new() };
            (name, Schema { required, variants, ..self.fold(forms, exclusive, may_choose) })
        };
        by_name.into_iter().map(field).collect()
    }
}

/// Whether `string` allows only what spells a number or a boolean, such as `"5"` and `"true"`.
fn spells(string: &Schema) -> bool {
    let is_spelling = |text: &str| {
        text.parse::<f64>().is_ok_and(f64::is_finite)
            || SPELLINGS.contains(&text.to_lowercase().as_str())
    };
    let Limits { values, pattern, .. } = &string.limits;
    let is_numeric = |pattern: &String| {
        pattern
            .replace(r"\d", "")
            .chars()
            .all(|c| c.is_ascii_digit() || r"^$[]()*+?{},|-\".contains(c))
    };
    match values.is_empty() {
        true => pattern.as_ref().is_some_and(is_numeric),
        false => values.iter().filter_map(Value::as_str).all(is_spelling),
    }
}

fn alike(a: &Type, b: &Type) -> bool {
    matches!(
        (a, b),
        (Type::Integer | Type::Number, Type::Integer | Type::Number)
            | (Type::Object(_) | Type::Map(_), Type::Object(_) | Type::Map(_))
    ) || discriminant(a) == discriminant(b)
}

fn widen_limits(group: &[Schema]) -> Limits {
    /// The loosest of a limit that every schema has.
    fn loosest<'s, T>(
        group: &'s [Schema],
        limit: impl Fn(&'s Limits) -> Option<T>,
        looser: impl Fn(T, T) -> T,
    ) -> Option<T> {
        let limits = group.iter().map(|schema| limit(&schema.limits));
        limits.reduce(|a, b| Some(looser(a?, b?)))?
    }
    let closed = group.iter().all(|it| !it.limits.values.is_empty());
    let values = group.iter().flat_map(|it| &it.limits.values).filter(|_| closed);
    Limits {
        format: common(group, |it| it.limits.format.as_ref()).cloned(),
        values: values.collect::<IndexSet<_>>().into_iter().cloned().collect(),
        minimum: loosest(group, |it| it.minimum.clone(), |a, b| min_by(a, b, compare)),
        maximum: loosest(group, |it| it.maximum.clone(), |a, b| max_by(a, b, compare)),
        min_length: loosest(group, |it| it.min_length, u64::min),
        max_length: loosest(group, |it| it.max_length, u64::max),
        pattern: common(group, |it| it.limits.pattern.as_ref()).cloned(),
        min_items: loosest(group, |it| it.min_items, u64::min),
        max_items: loosest(group, |it| it.max_items, u64::max),
    }
}

/// The `part` that is the same in every schema.
fn common<'s, T: PartialEq>(
    group: &'s [Schema],
    part: impl Fn(&'s Schema) -> Option<T>,
) -> Option<T> {
    group.iter().map(part).reduce(|a, b| a.filter(|a| Some(a) == b.as_ref()))?
}
