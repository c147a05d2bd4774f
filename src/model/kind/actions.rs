//! What follows from the actions of a kind's fields.

use super::{Input, Kind};
use crate::naming;
use crate::stages::config::Action;

impl Kind {
    /// The inputs that are changed by an action, each with its own.
    pub fn inputs_with_actions(&self) -> impl Iterator<Item = (&Input, &Action)> {
        self.inputs.iter().filter_map(|input| Some((input, self.actions.get(&input.wire)?)))
    }

    /// The states in which `action` can be sent, and is over.
    pub fn action_states(&self, action: &Action) -> Vec<String> {
        let ready = self.states.iter().flat_map(|states| &states.ready);
        let chosen = action.values.values().filter_map(|call| call.state.as_ref());
        let usual = || indexmap::IndexSet::<_>::from_iter(ready.chain(chosen).cloned());
        action.from.clone().unwrap_or_else(|| usual().into_iter().collect())
    }

    /// The function by which `builtin.rs` would compare `input` for its action.
    pub fn own_action(input: &Input) -> String {
        format!("act_{}", naming::snake(&input.wire))
    }

    /// Whether `builtin.rs` has it.
    pub fn has_own_action(&self, input: &Input) -> bool {
        self.builtin.has(&Self::own_action(input))
    }

    /// The boolean without which `input` is immutable.
    pub fn switch_of(&self, input: &Input) -> Option<&Input> {
        self.input(self.actions.get(&input.wire)?.allowed_by.as_ref()?)
    }
}
