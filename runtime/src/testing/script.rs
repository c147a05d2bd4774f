//! The answers that a test has chosen for certain requests.

use serde_json::Value;

/// What becomes of one request.
#[derive(Clone)]
pub(super) enum Answer {
    /// A 200 with this body.
    Reply(Value),
    /// The service's own error, with this status and message.
    Refusal(u16, String),
    /// No reply comes.
    Lost,
}

/// The answers for one method and path are given in order, and the last is given from then on.
#[derive(Clone, Default)]
pub(super) struct Script(Vec<(String, Answer)>);

impl Script {
    pub fn add(&mut self, method: &str, path: &str, answer: Answer) {
        self.0.push((format!("{method} {path}"), answer));
    }

    pub fn answer(&mut self, method: &str, path: &str) -> Option<Answer> {
        let request = format!("{method} {path}");
        let mut places = (0..self.0.len()).filter(|at| self.0[*at].0 == request);
        let (first, is_last) = (places.next()?, places.next().is_none());
        Some(match is_last {
            true => self.0[first].1.clone(),
            false => self.0.remove(first).1,
        })
    }
}
