//! The example's kinds, and where the API server and the cloud keep them.

use std::fmt::Debug;

use serde_json::{Value, json};

use crate::Kube;

/// A kind of some generated crate. Its `Debug` form is its name.
pub trait AnyKind: Copy + Debug {
    /// The crate's group and version.
    const API_VERSION: &str;

    /// The kind's group and version, for kinds that are not known until the test runs.
    fn api_version(self) -> String {
        Self::API_VERSION.to_owned()
    }

    /// The `cloudCredentialsRef` that names [`Kube::SECRET`].
    fn credentials() -> Value;

    /// The kind's name in the API server's paths.
    fn plural(self) -> String {
        format!("{self:?}s").to_lowercase()
    }
}

impl AnyKind for Kind {
    const API_VERSION: &str = "openstack.k-orc.cloud/v1alpha1";

    fn credentials() -> Value {
        json!({"secretName": Kube::SECRET, "cloudName": "openstack"})
    }
}

/// A kind of the example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "each is the kind of that name")]
pub enum Kind {
    Network,
    Subnet,
    Port,
    LoadBalancer,
    Listener,
    Pool,
    Member,
    HealthMonitor,
    LoadBalancerFlavor,
    LoadBalancerFlavorProfile,
    Project,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 11] = [
        Self::Network,
        Self::Subnet,
        Self::Port,
        Self::LoadBalancer,
        Self::Listener,
        Self::Pool,
        Self::Member,
        Self::HealthMonitor,
        Self::LoadBalancerFlavor,
        Self::LoadBalancerFlavorProfile,
        Self::Project,
    ];

    /// The kind's name in the API server's paths.
    pub fn plural(self) -> String {
        AnyKind::plural(self)
    }

    /// The key around one resource in the cloud's bodies. Its collection has an `s` more.
    pub(crate) fn envelope(self) -> String {
        match self {
            Self::LoadBalancerFlavor => "flavor".to_owned(),
            Self::LoadBalancerFlavorProfile => "flavorprofile".to_owned(),
            _ => format!("{self:?}").to_lowercase(),
        }
    }

    /// The type of the service that has the kind's resources, and the path before their collection.
    pub(crate) fn home(self) -> (&'static str, &'static str) {
        match self {
            Self::Network | Self::Subnet | Self::Port => ("network", "/v2.0"),
            Self::Project => ("identity", "/v3"),
            _ => ("load-balancer", "/v2/lbaas"),
        }
    }
}
