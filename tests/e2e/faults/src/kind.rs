//! The example's kinds, and where the API server and the cloud keep them.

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
        format!("{self:?}s").to_lowercase()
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
