// The kind also works without this file.

use orc_runtime::Logins;

use super::wire;

/// Whatever logs in to this project.
pub fn logins(remote: &wire::Remote) -> Logins {
    Logins::of(None, Some(&remote.id))
}
