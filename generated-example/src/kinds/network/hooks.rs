//! Your changes to the Network controller.
//!
//! This file is yours: orc-scaffold never writes it again.

use orc_runtime::Hooks;

use super::actuator::NetworkActuator;

/// Override a method of [`Hooks`] here to change a request (`before_create`, `before_update`), look
/// something up for one (`prepare_create`, `prepare_update`), replace a call (`create`, `get`,
/// `list`, `update`, `delete`), keep status of your own (`observe`), add a step (`step`), clean up
/// (`before_delete`, `clean_up`), judge availability (`availability`), classify an error
/// (`classify`) or decline an object (`claim`).
pub struct CustomHooks;

impl Hooks<NetworkActuator> for CustomHooks {}
