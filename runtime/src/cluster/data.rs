//! The data of a Secret or a ConfigMap.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::{ConfigMap, Secret};

/// Values by key.
pub(crate) type SecretData = BTreeMap<String, Vec<u8>>;

pub(crate) fn secret_data(secret: Secret) -> SecretData {
    let data = secret.data.into_iter().flatten();
    data.map(|(name, bytes)| (name, bytes.0)).collect()
}

/// A ConfigMap's text and its binary data, whose keys never clash.
pub(crate) fn config_map_data(map: ConfigMap) -> SecretData {
    let texts = map.data.into_iter().flatten();
    let binary = map.binary_data.into_iter().flatten();
    let texts = texts.map(|(name, text)| (name, text.into_bytes()));
    texts
        .chain(binary.map(|(name, bytes)| (name, bytes.0)))
        .collect()
}
