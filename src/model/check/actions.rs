//! Finds mistakes in the settings of fields that are changed by an action.

use super::Checker;
use crate::problem::quoted;
use crate::stages::config::{Action, JsonText, KindSettings, Method};
use crate::stages::model::kind::Input;
use crate::stages::model::kind::shape::Shape;

impl Checker<'_> {
    pub(super) fn actions(&mut self, settings: &KindSettings) {
        let kind = self.kind;
        for (path, field) in settings.fields.iter().filter(|(_, field)| field.drop != Some(true)) {
            let keys = ["fields", path, "action"];
            let found = kind.input(path).zip(kind.actions.get(path));
            match found {
                Some((input, action)) if field.action.is_some() => {
                    self.action_calls(&keys, action);
                    self.action_values(&keys, input, action);
                    self.action_states(&keys, action);
                }
                None if field.action.is_some() => {
                    let help = "it is no single top-level value of the spec, or it is immutable, a name, a secret or a client crate's, or has `on-change`";
                    self.report_idle(path, "action", help);
                }
                _ => {}
            }
            if found.is_some() && field.on_remove.is_some() {
                let help = "no action is sent for a field that the spec lacks";
                self.report_idle(path, "on-remove", help);
            }
        }
    }

    fn action_calls(&mut self, keys: &[&str], action: &Action) {
        if action.name.is_empty() || action.name.contains(char::is_control) {
            let help = "give the noun that messages call it by, like `resize`";
            self.report(keys, "the action has no usable `name`".to_owned(), help);
        }
        if action.verb == Some(Method::Get) {
            self.report(keys, "a `GET` changes nothing".to_owned(), "leave `verb` out for `POST`");
        }
        let of_values = action.values.values().filter_map(|call| call.path.as_ref());
        let of_confirm = action.confirm.iter().filter_map(|call| call.path.as_ref());
        for path in [&action.path].into_iter().chain(of_values).chain(of_confirm) {
            if self.path(keys, path, "id") && !path.contains("{id}") && !self.kind.is_singleton() {
                let message = format!("`{path}` does not say which resource it is for");
                self.report(keys, message, "mark where the ID goes with `{id}`");
            }
        }
        let is_plain = |it: &&Input| it.shape.is_scalar() && !it.resolves();
        let plain = Vec::from_iter(self.kind.inputs.iter().filter(is_plain).map(|it| &it.wire));
        for placeholder in action.bodies().flat_map(JsonText::placeholders) {
            match placeholder.strip_prefix('.') {
                Some(other) => self.among(keys, &other.to_owned(), &plain, "is a plain value"),
                None if placeholder == "value" => {}
                None => {
                    let help = "a body may have \"{value}\", and \"{.field}\" for another field";
                    self.report(keys, format!("nothing stands for `{{{placeholder}}}`"), help);
                }
            }
        }
        let sends_it = |body: &JsonText| body.placeholders().contains(&"value");
        if action.values.is_empty() && !action.body.as_ref().is_some_and(sends_it) {
            let help = "put \"{value}\" into `body`, or give a call for each of `values`";
            self.report(keys, "the action would not send the field's value".to_owned(), help);
        }
    }

    fn action_values(&mut self, keys: &[&str], input: &Input, action: &Action) {
        let (kind, wire) = (self.kind, &input.wire);
        let choices = match &input.shape {
            Shape::Enum(choice) => choice.variants.iter().map(|it| it.0.as_str()).collect(),
            Shape::Boolean => vec!["true", "false"],
            _ => Vec::new(),
        };
        let is_listed = |choice: &&str| action.values.contains_key(*choice);
        if !action.values.is_empty()
            && (choices.len() != action.values.len() || !choices.iter().all(is_listed))
        {
            let message = format!("`values` does not have just the values of `{wire}`");
            let help = match choices.is_empty() {
                true => "the field needs an `enum` of them, or to be a boolean".to_owned(),
                false => format!("give a call for each of {}", quoted(&choices, "and")),
            };
            self.report(keys, message, &help);
        }
        if action.values.values().any(|call| call.state.is_some()) != action.is_of_state() {
            let message = "only some of `values` have a `state`".to_owned();
            self.report(keys, message, "give one to each, or to none if replies have the field");
        } else if input.echo.is_none() && !action.is_of_state() && !kind.has_own_action(input) {
            let message = format!("no reply shows whether the action has changed `{wire}`");
            self.report(keys, message, "say where replies have it with `echo`");
        }
        if action.grows_only && !matches!(input.shape, Shape::Integer(_) | Shape::Number(_)) {
            self.report(keys, format!("`grows-only` has no effect on `{wire}`"), "it is no number");
        }
        let is_switch = |it: &&Input| matches!(it.shape, Shape::Boolean) && it.wire != *wire;
        let switches = Vec::from_iter(kind.inputs.iter().filter(is_switch).map(|it| &it.wire));
        if let Some(switch) = &action.allowed_by {
            self.among(keys, switch, &switches, "is a boolean of the spec");
        }
    }

    fn action_states(&mut self, keys: &[&str], action: &Action) {
        let named = action.confirm.is_some() || action.from.is_some() || action.is_of_state();
        let Some(states) = &self.kind.states else {
            if named {
                let message = "the action names states, and the kind has none".to_owned();
                self.report(keys, message, "give the kind `states`");
            }
            return;
        };
        let from = self.kind.action_states(action);
        let waiting = action.confirm.iter().map(|confirm| &confirm.state);
        if from.is_empty() || waiting.clone().any(|state| from.contains(state)) {
            let message = "`from` is empty, or has the state that waits for `confirm`".to_owned();
            self.report(keys, message, "list the states in which no action is under way");
        }
        if !from.is_empty() && !from.iter().any(|state| states.ready.contains(state)) {
            let message = "`from` has no state in which the resource is ready".to_owned();
            self.report(keys, message, &format!("add {}", quoted(&states.ready, "or")));
        }
        let takes_none = |state: &&String| {
            [&states.busy, &states.deleting, &states.gone].iter().any(|it| it.contains(state))
        };
        if let Some(state) = waiting.chain(&from).find(takes_none) {
            let message = format!("nothing is sent in the state `{state}`");
            self.report(keys, message, "take it out of the kind's `states`");
        }
    }
}
