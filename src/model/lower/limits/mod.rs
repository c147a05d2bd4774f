//! Reduces the limits of a spec's fields to those that the API server checks as the API does.
//!
//! A limit that is left out is still the API's to enforce. One that stayed could have the CRD, or
//! every value, refused.

pub mod format;
pub mod pattern;
pub mod text;

use serde_json::{Number, Value};

use crate::stages::api::Limits;
use crate::stages::config::FieldSettings;
use crate::stages::model::Report;
use crate::stages::model::kind::Input;
use crate::stages::model::kind::shape::{List, Shape};
use crate::stages::model::resource::{Subject, corrections};

/// The API server takes no larger request, so a greater length or count limits nothing.
pub const MAX_REQUEST: u64 = 3 << 20;

/// The API server holds bounds as floats, which tell whole numbers apart up to this.
const MAX_EXACT: f64 = (1_u64 << 53) as f64;

/// The longest text that samples are made to have.
const MAX_SAMPLE_LENGTH: usize = 4096;

/// The most items that samples are made to have in a list, times those of the lists around it.
const MAX_SAMPLE_ITEMS: u64 = 64;

/// Reduces the limits of `inputs`, and says what that leaves unchecked.
pub(super) fn reduce(subject: &Subject<'_>, inputs: &mut [Input], report: &mut Report) {
    Reducer { subject, report }.fields(inputs, "", 1);
}

struct Reducer<'a> {
    subject: &'a Subject<'a>,
    report: &'a mut Report,
}

impl Reducer<'_> {
    /// `copies` is how many of the object the shortest sample has.
    fn fields(&mut self, inputs: &mut [Input], prefix: &str, copies: u64) {
        for input in inputs {
            let examples = input.test_values.as_deref().unwrap_or_default();
            self.shape(&mut input.shape, &format!("{prefix}{}", input.wire), examples, copies);
        }
    }

    fn shape(&mut self, shape: &mut Shape<Input>, path: &str, examples: &[Value], copies: u64) {
        match shape {
            Shape::String(limits) => self.text(limits, path, examples),
            Shape::Integer(limits) => self.number(limits, path, true),
            Shape::Number(limits) => self.number(limits, path, false),
            Shape::List(list) => {
                self.count(list, path, copies);
                let items = examples.iter().filter_map(Value::as_array).flatten();
                let copies = copies * list.min_items.unwrap_or(1);
                self.shape(&mut list.item, path, &items.cloned().collect::<Vec<_>>(), copies);
            }
            Shape::Object(object) => self.fields(&mut object.fields, &format!("{path}."), copies),
            Shape::Enum(_) | Shape::Boolean | Shape::Map(_) | Shape::Any => {}
        }
    }

    fn text(&mut self, limits: &mut Limits, path: &str, examples: &[Value]) {
        let is_asked_for = self.subject.field(path).format.is_some();
        if let Some(given) = limits.format.take() {
            limits.format = format::kept(&given, is_asked_for).map(str::to_owned);
            if limits.format.is_none() && self.is_stated(path, |it| it.format.is_some()) {
                self.note(format!("the CRD does not check the format `{given}` of `{path}`"));
            }
        }
        limits.max_length.take_if(|most| *most >= MAX_REQUEST);
        let is_unusable = limits.pattern.take_if(|it| !pattern::is_usable(it)).is_some();
        if is_unusable && self.subject.is_inferred() {
            self.note(format!(
                "the CRD does not check the pattern of `{path}`, which is too long or not RE2; the setting `fields.{path}.pattern` gives it another"
            ));
        }
        let is_plain = limits.pattern.is_none() && limits.format.is_none();
        let is_needed = path == self.subject.name_field()
            || corrections::lookup(&self.subject.writable, path).is_some_and(|it| it.required);
        let is_settled = |it: &FieldSettings| {
            it.test_values.as_ref().is_some_and(|values| !(is_needed && values.is_empty()))
        };
        let has_value = text::made_up(limits, "a-1", 1).is_some()
            || examples.iter().filter_map(Value::as_str).any(|it| text::fits(limits, it))
            || (!is_plain && self.is_stated(path, is_settled));
        let is_stated = |it: &FieldSettings| {
            it.min_length.or(it.max_length).is_some() || it.pattern.is_some() || it.format.is_some()
        };
        if !has_value && self.gives_up(path, is_stated) {
            *limits = Limits::default();
        }
    }

    /// A bound that is no value of the field's own type has the API server refuse every value.
    fn number(&mut self, limits: &mut Limits, path: &str, is_whole: bool) {
        let inward = |bound: Option<Number>, round: fn(f64) -> f64| {
            let size = bound.as_ref()?.as_f64().filter(|size| size.abs() < MAX_EXACT)?;
            if is_whole { Some((round(size) as i64).into()) } else { bound }
        };
        limits.minimum = inward(limits.minimum.take(), f64::ceil);
        limits.maximum = inward(limits.maximum.take(), f64::floor);
        let size = |bound: &Option<Number>| bound.as_ref().and_then(Number::as_f64);
        let range =
            size(&limits.minimum).unwrap_or(f64::MIN)..=size(&limits.maximum).unwrap_or(f64::MAX);
        let is_within = |value: &Value| value.as_f64().is_some_and(|it| range.contains(&it));
        let has_value = match limits.values.as_slice() {
            [] => !range.is_empty(),
            values => values.iter().any(is_within),
        };
        let is_stated = |it: &FieldSettings| it.minimum.is_some() || it.maximum.is_some();
        if has_value {
            limits.values.retain(is_within);
        } else if self.gives_up(path, is_stated) {
            (limits.minimum, limits.maximum) = (None, None);
        }
    }

    fn count(&mut self, list: &mut List<Input>, path: &str, copies: u64) {
        list.max_items.take_if(|most| *most >= MAX_REQUEST);
        let least = list.min_items.unwrap_or(1);
        if list.max_items.is_some_and(|most| most < least)
            && self.gives_up(path, |it| it.max_items.is_some())
        {
            (list.min_items, list.max_items) = (None, None);
        } else if least.saturating_mul(copies) > MAX_SAMPLE_ITEMS {
            list.min_items = Some(1);
            self.note(format!("the CRD does not check that `{path}` has {least} items"));
        }
    }

    /// Reports limits that no value was found for. Returns whether they are only the description's.
    fn gives_up(&mut self, path: &str, is_stated: impl Fn(&FieldSettings) -> bool) -> bool {
        if self.is_stated(path, is_stated) {
            let message = format!("no value fits the limits of `{path}`");
            let help = "loosen them, or give one that does in `test-values`";
            self.report.problems.push(self.subject.problem(&["fields", path], message).help(help));
            return false;
        }
        self.note(format!(
            "the CRD does not check the limits of `{path}`, since no value that fits them was found"
        ));
        true
    }

    fn is_stated(&self, path: &str, is_set: impl Fn(&FieldSettings) -> bool) -> bool {
        self.subject.user.fields.get(path).is_some_and(is_set)
    }

    fn note(&mut self, text: String) {
        self.report.note(self.subject.kind(), text);
    }
}
