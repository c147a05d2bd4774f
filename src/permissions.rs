//! The executable bit. A system without one has nothing to keep.

use std::fs::Permissions;
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;

/// Whether the file's owner may run it, as far as permissions decide that.
pub fn is_executable(permissions: &Permissions) -> bool {
    *permissions == executable(permissions.clone()) || is_marked(permissions)
}

/// Whether it has the bit.
#[cfg(unix)]
pub fn is_marked(permissions: &Permissions) -> bool {
    permissions.mode() & 0o100 != 0
}

#[cfg(not(unix))]
pub fn is_marked(_: &Permissions) -> bool {
    false
}

/// Lets those who may read the file run it.
#[cfg(unix)]
pub fn executable(permissions: Permissions) -> Permissions {
    Permissions::from_mode(permissions.mode() | (permissions.mode() & 0o444) >> 2)
}

#[cfg(not(unix))]
pub fn executable(permissions: Permissions) -> Permissions {
    permissions
}
