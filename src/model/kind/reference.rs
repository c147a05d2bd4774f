//! What one kind has to do with others.

use serde::Serialize;

use crate::stages::config::TestObject;

/// How Kubernetes knows a kind.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Target {
    /// `LoadBalancer`
    pub name: String,
    /// Its API group.
    pub group: String,
    /// `loadbalancers`
    pub plural: String,
}

/// A field's use of another kind.
#[derive(Debug, Clone, PartialEq)]
pub struct Reference {
    /// The dependency's constant.
    pub constant: String,
    /// The kind that is referred to.
    pub kind: String,
    /// Whether the user asked for it, or a create needs it, rather than the catalog offering it.
    pub wanted: bool,
    /// The field of the other object's status that is sent, if not its ID.
    pub by: Option<String>,
    /// The kind of the object that the kind's own code makes when the reference is set.
    pub owns: Option<String>,
    /// The object that it names in tests, if not the usual one of that kind.
    pub test_object: Option<Box<TestObject>>,
    /// Kinds that must exist beside the one referred to before a create can succeed.
    pub test_needs: Vec<String>,
}

/// A reference as the runtime sees it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Dependency {
    /// Its constant in `dependencies.rs`.
    pub constant: String,
    /// The kind that is referred to. `None` is a Secret.
    pub target: Option<Target>,
    /// Whether it is in the import filter rather than in `spec.resource`.
    pub filter: bool,
    /// Where the name is: `addresses[].subnetRef`.
    pub path: String,
    /// The wire field that it fills.
    pub wire: String,
    /// Whether the spec must give it.
    pub required: bool,
    /// Whether it can be changed.
    pub mutable: bool,
    /// Whether the object that it names is kept from being deleted.
    pub guard: bool,
    /// Whether it fills a path parameter.
    pub parent: bool,
    /// What follows the kind's name in the guard's.
    pub guard_suffix: Option<String>,
    /// The field of the other object's status that is sent, if not its ID.
    pub by: Option<String>,
    /// The status's field that records which Secret's value the cloud has.
    pub applied: Option<String>,
    /// Whether the other object's resource is read again after it is taken up or dropped.
    pub refreshes: bool,
    /// Whether the other object's credentials are used.
    pub lends_credentials: bool,
}
