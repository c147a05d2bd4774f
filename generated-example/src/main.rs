//! The manager: runs every controller of this crate.

use std::process::ExitCode;

use orc_runtime::Manager;
use orc_runtime::openstack::OpenStack;

use example_controller::kinds;

fn main() -> ExitCode {
    let (name, version) = (env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
    Manager::new(name, version, OpenStack::new).run(kinds::controllers())
}
