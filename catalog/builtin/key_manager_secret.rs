use orc_runtime::diff::Patch;
use orc_runtime::{Context, Result};

use super::dependencies::PAYLOAD;
use super::{types, wire};

/// Barbican takes text as it is, and anything else in base64.
pub fn before_create(cx: &Context, spec: &types::KeyManagerSecretResourceSpec, request: &mut wire::Create) -> Result<()> {
    let key = spec.payload_key.as_deref().unwrap_or("payload");
    let content_type = spec.content_type.as_deref().unwrap_or("text/plain");
    if content_type.to_lowercase().starts_with("text/") {
        request.payload = Patch::Set(cx.secret(&PAYLOAD, &spec.payload_ref, key)?);
    } else {
        request.payload = Patch::Set(cx.secret_file(&PAYLOAD, &spec.payload_ref, key)?);
        request.payload_content_encoding = Patch::Set("base64".to_owned());
    }
    request.payload_content_type = Some(content_type.to_owned());
    Ok(())
}
