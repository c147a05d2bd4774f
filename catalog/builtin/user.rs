// The kind also works without this file.

use orc_runtime::Logins;

use super::wire;

/// Whatever logs in as this user.
pub fn logins(remote: &wire::Remote) -> Logins {
    Logins::of(Some(&remote.id), None)
}
