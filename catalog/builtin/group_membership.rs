// The kind also works without this file.

use orc_runtime::Logins;

use super::wire;

/// The user may have their roles through the group.
pub fn logins(remote: &wire::Remote) -> Logins {
    Logins::of(Some(&remote.id), None)
}
