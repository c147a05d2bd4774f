//! What a session that wraps another passes on.

/// All of [`Session`](super::Session) but `send`, as the session in this field of `self` has it.
macro_rules! pass_on {
    ($inner:ident) => {
        fn scope(&self) -> $crate::cloud::Scope {
            self.$inner.scope()
        }

        fn user(&self) -> Option<&str> {
            self.$inner.user()
        }

        fn key(&self) -> &str {
            self.$inner.key()
        }

        fn conventions(&self) -> $crate::cloud::Conventions {
            self.$inner.conventions()
        }

        fn secret_for(&self, login: &[(&str, &str)]) -> std::collections::BTreeMap<String, String> {
            self.$inner.secret_for(login)
        }
    };
}

pub(crate) use pass_on;
