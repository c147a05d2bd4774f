//! The annotation that says which resource an object has.
//!
//! A backup keeps an object's annotations and drops its status. The receipt names the object too,
//! so that a copy of its manifest gets nothing by it.

use std::collections::{BTreeMap, BTreeSet};

use kube::core::ObjectMeta;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::additions::Login;
use crate::cluster::Key;
use crate::scope::Scope;

/// What follows the group in the annotation's name.
pub(crate) const ANNOTATION: &str = "resource";

/// All of a status that cannot be read from the cloud again.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Receipt {
    pub id: String,
    pub namespace: String,
    pub name: String,
    /// A restored object has a new one.
    pub uid: String,
    #[serde(rename = "parentIDs", skip_serializing_if = "BTreeMap::is_empty")]
    pub parent_ids: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<Scope>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub login: Option<Login>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub borrowed: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub adopted: bool,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub import: Value,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub hidden: BTreeSet<String>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub prepared: BTreeSet<String>,
}

impl Receipt {
    /// The annotation's text.
    pub fn text<'a>(key: &Key, metadata: &'a ObjectMeta) -> Option<&'a str> {
        key.kind.annotation_in(metadata, ANNOTATION)
    }

    /// The receipt of an earlier object of this name, in any namespace.
    pub fn inherited(key: &Key, metadata: &ObjectMeta) -> serde_json::Result<Option<Self>> {
        let receipt = Self::text(key, metadata).map(serde_json::from_str::<Self>);
        Ok(receipt.transpose()?.filter(|it| {
            it.name == *key.name && metadata.uid.as_ref() != Some(&it.uid) && !it.id.is_empty()
        }))
    }

    /// The receipt that the object was restored with, until it has one of its own.
    pub fn restored(key: &Key, metadata: &ObjectMeta) -> Option<Self> {
        let inherited = Self::inherited(key, metadata).ok()?;
        inherited.filter(|it| it.namespace == *key.namespace)
    }
}
