//! Finds settings that would give a CRD which the API server rejects, or code that is wrong.

mod roles;

use serde_json::Value;

use super::Checker;
use crate::naming;
use crate::problem::quoted;
use crate::stages::api::Verb;
use crate::stages::config::{FieldSettings, Form, KindSettings, OnRemove};
use crate::stages::model::TAGS;
use crate::stages::model::kind::shape::Shape;
use crate::stages::model::kind::{Input, Source};
use crate::stages::model::lower::limits::pattern;
use crate::stages::model::lower::types;

impl Checker<'_> {
    pub(super) fn validity(&mut self, settings: &KindSettings) {
        for (index, rule) in settings.rules.iter().enumerate() {
            if rule.rule.trim().is_empty()
                || rule.message.trim().is_empty()
                || rule.message.contains(['\n', '\r'])
            {
                let message = "a rule needs an expression, and a message of one line".to_owned();
                self.report(
                    &["rules", &index.to_string()],
                    message,
                    "write `{ rule = \"self.a < self.b\", message = \"a must be below b\" }`",
                );
            }
            self.rule(index, &rule.rule);
        }
        for (index, rule) in settings.errors.iter().enumerate() {
            if !(400..600).contains(&rule.status) {
                let message = format!("{} is no HTTP error status", rule.status);
                self.report(&["errors", &index.to_string()], message, "give one from 400 to 599");
            }
        }
        let api = &settings.api;
        for (key, path) in
            [("path", &api.path), ("item-path", &api.item_path), ("list-path", &api.list_path)]
        {
            if let Some(path) = path
                .as_ref()
                .filter(|path| (key != "list-path" && path.is_empty()) || !naming::is_path(path))
            {
                let help = "write segments of letters, digits, `-._~:` and `{parameters}`";
                self.report(&["api", key], format!("`{path}` is no valid path"), help);
            }
        }
        self.calls(settings);
        self.roles(settings);
        for (path, field) in &settings.fields {
            self.limits(path, field);
        }
        self.overlapping_states();
        self.tags();
    }

    /// The API server refuses a CRD whose rule names a field that the spec lacks.
    fn rule(&mut self, index: usize, rule: &str) {
        let field_or_text = r#"(?:^|[^\w.])(?:self|oldSelf)\.(\w+\(?)|'[^']*'|"[^"]*""#;
        let field_or_text = regex_lite::Regex::new(field_or_text).expect("the pattern is valid");
        let outermost = self.kind.inputs.iter().filter_map(|input| input.name.keys().next());
        let known: Vec<_> = outermost.flat_map(|key| [key.to_owned(), naming::cel(key)]).collect();
        for name in field_or_text.captures_iter(rule).filter_map(|found| found.get(1)) {
            let name = name.as_str();
            if !name.ends_with('(') && name != "resyncPeriod" && !known.iter().any(|it| it == name)
            {
                let message = format!("this rule names `{name}`, which the spec does not have");
                let problem = self.subject.problem(&["rules", &index.to_string()], message);
                self.problems.push(problem.suggest(name, &known));
            }
        }
    }

    fn calls(&mut self, settings: &KindSettings) {
        let (api, kind) = (&settings.api, self.kind);
        if api.create_verb == Some(Verb::Patch) {
            self.report(
                &["api", "create-verb"],
                "a create cannot be a PATCH".to_owned(),
                "choose `POST` or `PUT`",
            );
        }
        let is_version = |text: &str| {
            text.split_once('.')
                .is_some_and(|(a, b)| a.parse::<u8>().is_ok() && b.parse::<u16>().is_ok())
        };
        if let Some(text) =
            api.microversion.as_ref().filter(|text| !text.is_empty() && !is_version(text))
        {
            self.report(
                &["api", "microversion"],
                format!("`{text}` is no microversion"),
                "write one like `2.71`",
            );
        }
        let known: Vec<_> = self.subject.resource.response.keys().collect();
        let single = [("id-field", &api.id_field), ("project-field", &api.project_field)];
        // A singleton's path is put into that field.
        let single =
            single.into_iter().filter(|(key, _)| *key != "id-field" || !kind.is_singleton());
        let single = single.filter_map(|(key, field)| Some((key, field.as_ref()?)));
        let listed = api.cascades_to.iter().flatten().map(|field| ("cascades-to", field));
        for (key, field) in single.chain(listed).filter(|(_, field)| !field.is_empty()) {
            self.among(&["api", key], field, &known, "replies have");
        }
        for wire in settings.adoption_key.iter().flatten().filter(|wire| kind.input(wire).is_some())
        {
            if !kind.adoption_key.iter().any(|(part, _)| part == wire)
                && !kind
                    .input(wire)
                    .is_some_and(|it| kind.collection.adoption_lists.contains(&it.name.json))
                && !self.subject.is_parent(wire)
            {
                let help = "only a single value that a create sends and a reply shows can";
                self.report(
                    &["adoption-key", wire],
                    format!("`{wire}` cannot tell resources apart"),
                    help,
                );
            }
        }
    }

    fn limits(&mut self, path: &str, field: &FieldSettings) {
        if let Some(pattern) = field.pattern.as_ref().filter(|pattern| !pattern::is_usable(pattern))
        {
            let message = format!("the API server cannot use the pattern `{pattern}`");
            let help = "use up to 200 characters of RE2 syntax, which has no lookaround, no backreferences and no count above 1000";
            self.report(&["fields", path, "pattern"], message, help);
        }
        let input = super::field::find(&self.kind.inputs, path);
        if input.is_some_and(|it| it.default.is_some() && it.form.is_some_and(Form::is_of_crd)) {
            let message = format!("`{path}` cannot have both a `default` and this `form`");
            self.report(&["fields", path, "default"], message, "leave one of them out");
        }
    }

    fn overlapping_states(&mut self) {
        let Some(states) = &self.kind.states else { return };
        let all = [&states.ready, &states.busy, &states.failed, &states.deleting, &states.gone];
        let all: Vec<_> = all.into_iter().flatten().collect();
        for (index, state) in all.iter().enumerate() {
            if all[..index].contains(state) {
                self.report(
                    &["states"],
                    format!("the state `{state}` is listed twice"),
                    "keep it in one list",
                );
            }
        }
    }

    /// The tag filters and the tags endpoint work on a top-level list of plain strings.
    fn tags(&mut self) {
        let Some(tags) = self.kind.input(TAGS).filter(|tags| tags.shape.is_list()) else { return };
        let is_plain =
            matches!(tags.shape.leaf(), Shape::String(_)) && tags.source == Source::Literal;
        let is_used =
            self.kind.tags_step().is_some() || self.kind.filters.iter().any(|f| f.wire == TAGS);
        if is_used && (!is_plain || tags.name.group.is_some()) {
            let help =
                "they cannot be put in a group or given an `enum`; a `pattern` can restrict them";
            self.report(&["fields", TAGS], "tags must stay a list of strings".to_owned(), help);
        }
    }

    /// Reports values that do not fit their field.
    pub(super) fn values(&mut self, inputs: &[Input], prefix: &str) {
        for input in inputs {
            let path = format!("{prefix}{}", input.wire);
            let on_remove = input.update.as_ref().map(|update| &update.on_remove);
            let reset = on_remove
                .and_then(|rule| if let OnRemove::Set(value) = rule { Some(value) } else { None });
            // A test value may be a template, or the content of a Secret, which limits do not apply to.
            let is_final =
                |value: &Value| input.source == Source::Literal && !has_placeholder(value);
            // An untyped value has to come back as it was sent.
            let shown = input.echo.as_ref().and_then(|echo| self.kind.output(&echo.outer));
            let shown = shown.filter(|_| matches!(input.shape, Shape::Any)).map(|it| &it.shape);
            let can_be_shown = |value: &Value| match shown {
                None | Some(Shape::Any) => true,
                Some(Shape::List(_)) => value.is_array(),
                Some(Shape::Map(_) | Shape::Object(_)) => value.is_object(),
                Some(_) => !value.is_array() && !value.is_object(),
            };
            let fits = |key, value: &Value| match key {
                _ if !can_be_shown(value) => false,
                "default" => types::is_valid(&input.shape, value, &|_| true),
                "test-values" => types::is_valid(&input.shape, value, &is_final),
                _ => types::admits(&input.shape, value),
            };
            let tests = input.test_values.iter().flatten().map(|value| ("test-values", value));
            let given = input
                .default
                .iter()
                .map(|v| ("default", v))
                .chain(reset.map(|v| ("on-remove", v)))
                .chain(tests);
            for (key, value) in given.filter(|(key, value)| !fits(*key, value)) {
                let help = match &input.shape {
                    Shape::Enum(choices) => format!(
                        "choose from {}",
                        quoted(choices.variants.iter().map(|v| &v.0), "or")
                    ),
                    Shape::Any => "give one of the type that replies have".to_owned(),
                    shape => format!("it takes a {} within its limits", shape.describe()),
                };
                self.report(
                    &["fields", &path, key],
                    format!("{value} in `{key}` is no value for `{path}`"),
                    &help,
                );
            }
            let is_plain = input.source == Source::Literal && input.shape.is_scalar();
            let can_be_empty =
                input.shape.is_collection() || matches!(input.shape, Shape::String(_));
            if (reset.is_some() && !is_plain)
                || (on_remove == Some(&OnRemove::Empty) && !can_be_empty)
            {
                let help = "`set` is for single values, and `empty` for strings, lists and maps";
                self.report(
                    &["fields", &path, "on-remove"],
                    format!("`{path}` cannot be removed that way"),
                    help,
                );
            }
            self.values(input.shape.fields(), &format!("{path}."));
        }
    }
}

fn has_placeholder(value: &Value) -> bool {
    ["{case}", "{name}", "{NAME}", "{family}", "{number}"]
        .iter()
        .any(|placeholder| value.to_string().contains(placeholder))
}
