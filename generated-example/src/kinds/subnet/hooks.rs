//! Your changes to the Subnet controller.
//!
//! This file is yours: orc-scaffold never writes it again.

use orc_runtime::Hooks;

use super::actuator::SubnetActuator;

/// Override a method of [`Hooks`] here to change a request (`before_create`, `before_update`),
/// judge availability (`availability`), classify an error (`classify`), add a step (`step`) or
/// decline an object (`claim`).
pub struct CustomHooks;

impl Hooks<SubnetActuator> for CustomHooks {}
