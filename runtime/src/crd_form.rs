//! Values that a manifest spells another way than their Rust type, for `#[serde(with)]`.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

macro_rules! pairs {
    ($(#[$meta:meta])* $module:ident, $key:ident) => {
        $(#[$meta])*
        pub mod $module {
            use super::*;

            #[derive(Serialize, Deserialize)]
            struct Pair<T> {
                $key: T,
                #[serde(default)]
                value: T,
            }

            /// Writes the pairs in the order of their keys.
            pub fn serialize<S: Serializer>(map: &BTreeMap<String, String>, to: S) -> Result<S::Ok, S::Error> {
                to.collect_seq(map.iter().map(|($key, value)| Pair { $key, value }))
            }

            /// Of two pairs with one key, the later counts.
            pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<BTreeMap<String, String>, D::Error> {
                let pairs = Vec::<Pair<String>>::deserialize(from)?;
                Ok(pairs.into_iter().map(|pair| (pair.$key, pair.value)).collect())
            }
        }
    };
}

pairs! {
    /// A map as a list of `{name, value}`.
    name_value, name
}

pairs! {
    /// A map as a list of `{key, value}`.
    key_value, key
}

/// An optional value as a list of at most one item.
pub mod one_item {
    use super::*;

    /// Writes a list of one, or of none.
    pub fn serialize<T: Serialize, S: Serializer>(
        value: &Option<T>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        to.collect_seq(value)
    }

    /// Reads the first item.
    pub fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Option<T>, D::Error> {
        Ok(Vec::deserialize(from)?.into_iter().next())
    }
}
