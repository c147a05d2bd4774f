//! Where a kind's replies have secrets, and what its status does about them.

use serde_json::Value;

use crate::field_path::FieldPath;
use crate::redact;
use crate::rest::Collection;

/// A key of the output Secret, and the dotted path at which a reply has its value.
type Kept = (&'static str, &'static str);

#[derive(Debug, Clone, Copy)]
pub(crate) struct Secrecy {
    pub once: &'static [Kept],
    pub always: &'static [Kept],
    screened: &'static [&'static str],
    unfilled: &'static [&'static str],
}

/// The secrets that the reply to a create had, by their paths.
pub(crate) struct Revealed(Vec<(&'static str, Value)>);

impl Collection {
    /// Secrets that only the reply to a create has: each key of the output Secret, and its path in
    /// the resource or else in the whole reply. What a read has there is never stored.
    pub const fn shown_once(mut self, secrets: &'static [(&'static str, &'static str)]) -> Self {
        self.secrecy.once = secrets;
        self
    }

    /// Likewise, secrets that reads show. Losing the reply to a create does not lose these.
    pub const fn shown_always(mut self, secrets: &'static [(&'static str, &'static str)]) -> Self {
        self.secrecy.always = secrets;
        self
    }

    /// Dotted paths in `status.resource` below which the server chooses the names. Entries whose
    /// names tell of a secret are left out there.
    pub const fn screened(mut self, paths: &'static [&'static str]) -> Self {
        self.secrecy.screened = paths;
        self
    }

    /// Dotted paths in `status.resource` that are declared, and are never filled.
    pub const fn unfilled(mut self, paths: &'static [&'static str]) -> Self {
        self.secrecy.unfilled = paths;
        self
    }
}

impl Secrecy {
    pub const NONE: Self = Self {
        once: &[],
        always: &[],
        screened: &[],
        unfilled: &[],
    };

    pub fn is_shown_once(&self, key: &str) -> bool {
        self.once.iter().any(|(own, _)| *own == key)
    }

    pub fn is_shown_always(&self, key: &str) -> bool {
        self.always.iter().any(|(own, _)| *own == key)
    }

    /// Whether the secrets are gone for good, given the `keys` that a read has values for.
    pub fn needs_the_create<'a>(&self, mut keys: impl Iterator<Item = &'a String>) -> bool {
        !self.once.is_empty() || (self.always.is_empty() && keys.next().is_none())
    }

    /// Takes the secrets out of a `status.resource`.
    pub fn clean(&self, status: &mut Value) {
        for path in self.unfilled {
            FieldPath::new(path).visit(status, &mut |value| *value = Value::Null);
        }
        for path in self.screened {
            FieldPath::new(path).visit(status, &mut redact::entries);
        }
        redact::texts(status);
    }

    /// The secrets in the `resource` that a create has answered with, or beside it in the `reply`.
    pub fn revealed(&self, resource: &Value, reply: &Value) -> Revealed {
        let find = |(_, path): &Kept| {
            let bodies = [resource, reply].into_iter();
            let mut found = bodies.filter_map(|body| FieldPath::new(path).get(body)?.as_str());
            Some((*path, found.find(|text| !text.is_empty())?.into()))
        };
        let all = self.once.iter().chain(self.always);
        Revealed(all.filter_map(find).collect())
    }
}

impl Revealed {
    /// `resource` with these secrets, in place of whatever a read has made of them.
    pub fn put_into(self, mut resource: Value) -> Value {
        for (path, secret) in self.0 {
            FieldPath::new(path).put(&mut resource, secret);
        }
        resource
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const SECRECY: Secrecy = Secrecy {
        once: &[("pin", "pin"), ("token", "login.token")],
        always: &[("key", "key")],
        screened: &["parts.extra"],
        unfilled: &["parts.key"],
    };

    #[test]
    fn what_a_create_has_shown_outlasts_the_read_that_follows() {
        let reply = json!({"toy": {"id": 1, "login": {"token": "t"}, "key": ""}, "pin": "p"});
        let read = json!({"id": 1, "login": {"user": "u", "token": "***"}, "key": "k"});
        assert_eq!(
            SECRECY.revealed(&reply["toy"], &reply).put_into(read),
            json!({"id": 1, "login": {"user": "u", "token": "t"}, "key": "k", "pin": "p"})
        );
    }

    #[test]
    fn a_status_is_cleaned_through_its_lists() {
        let part = json!({"key": "x", "token": "shown", "extra": {"token": "x", "size": 1}});
        let mut status = json!({"uri": "db://me:x@host", "parts": [part]});
        SECRECY.clean(&mut status);
        let part = json!({"key": null, "token": "shown", "extra": {"size": 1}});
        let expected = json!({"uri": "db://me:[hidden]@host", "parts": [part]});
        assert_eq!(status, expected);
    }

    #[test]
    fn only_a_secret_that_no_read_shows_is_lost_with_the_reply() {
        let key = ["key".to_owned()];
        assert!(SECRECY.needs_the_create(key.iter()));
        let readable = Secrecy {
            once: &[],
            ..SECRECY
        };
        assert!(!readable.needs_the_create([].iter()));
        assert!(Secrecy::NONE.needs_the_create([].iter()));
        assert!(!Secrecy::NONE.needs_the_create(key.iter()));
    }
}
