//! What an object's spec asks for.

use serde::Deserialize;
use serde_json::Value;

use super::sources::Followed;
use crate::adapter::Controller;
use crate::additions::{Adopt, MoreOptions, Publish};
use crate::cluster::Record;
use crate::error::{Error, Result};
use crate::field_path::FieldPath;
use crate::object::{ManagementPolicy, ObjectSpec, OnDelete};

/// An object's spec, both as JSON for the actuator and with its envelope read.
pub(super) struct Desired {
    pub json: Value,
    pub envelope: ObjectSpec<Value, Value>,
    pub options: MoreOptions,
    pub adopt: Option<Adopt>,
    pub publish: Option<Publish>,
    /// The stored spec has lost its `resource` to server-side apply. `json` has an empty one.
    pub is_emptied: bool,
    /// The fields that other objects give. Both forms of the spec have their values.
    pub followed: Vec<Followed>,
}

impl Desired {
    pub fn read(controller: &Controller, record: &Record) -> Result<Self> {
        let stored = record.spec().map_err(invalid_spec)?;
        let is_emptied = controller.envelope.is_emptied(&stored);
        Self::of(controller.standardize(stored), is_emptied)
    }

    pub fn of(json: Value, is_emptied: bool) -> Result<Self> {
        let options = Option::deserialize(&json["managedOptions"]).map_err(invalid_spec)?;
        Ok(Self {
            envelope: ObjectSpec::deserialize(&json).map_err(invalid_spec)?,
            options: options.unwrap_or_default(),
            adopt: Option::deserialize(&json["adopt"]).map_err(invalid_spec)?,
            publish: Option::deserialize(&json["publish"]).map_err(invalid_spec)?,
            json,
            is_emptied,
            followed: Vec::new(),
        })
    }

    /// Fills in a field of `spec.resource`.
    pub fn set(&mut self, path: &str, value: Value) {
        FieldPath::new(path).put(&mut self.json["resource"], value);
        self.envelope.resource = Some(self.json["resource"].clone());
    }

    pub fn adopted_id(&self) -> Option<&str> {
        Some(&self.adopt.as_ref()?.id)
    }

    pub fn is_managed(&self) -> bool {
        self.envelope.management_policy == ManagementPolicy::Managed
    }

    /// Whether the resource is to go with the object.
    pub fn deletes_its_resource(&self) -> bool {
        let options = self.envelope.managed_options.unwrap_or_default();
        self.is_managed() && options.on_delete == OnDelete::Delete
    }

    pub fn resource(&self) -> Result<&Value> {
        let missing = || Error::terminal("resource must be specified when policy is managed");
        self.envelope.resource.as_ref().ok_or_else(missing)
    }
}

fn invalid_spec(error: serde_json::Error) -> Error {
    Error::terminal(format!("invalid spec: {error}"))
}
