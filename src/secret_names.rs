//! Tells a secret by its name, with the word lists that the runtime goes by.

include!("../embedded/runtime-src/secret_names.rs");

/// The last words by which release 0.1 told a secret. They decide the fields of OpenStack's kinds,
/// of custom kinds and of a document's first edition, so they cannot change.
const PLAIN_ENDINGS: &str =
    "password passphrase psk secret token private_key api_key secret_key authorization_header";

/// Whether `name` ends in one of the few words that leave no doubt.
pub(crate) fn plainly_names_a_secret(name: &str) -> bool {
    let name = format!("_{}", crate::naming::snake(name));
    PLAIN_ENDINGS.split(' ').any(|it| name.strip_suffix(it).is_some_and(|rest| rest.ends_with('_')))
}
