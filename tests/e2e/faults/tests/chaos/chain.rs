//! The objects of a run, and the strangers' resources that look like theirs.

use orc_faults::Kind::{self, *};
use orc_faults::World;
use serde_json::{Value, json};

/// An object as the script last asked for it.
pub struct Wish {
    pub kind: Kind,
    pub name: String,
    pub source: Source,
    pub edits: u32,
    pub deleted: bool,
}

pub enum Source {
    /// The fields of `spec.resource` that are never edited.
    Managed(Value),
    /// The ID of a stranger's resource.
    Imported(String),
}

/// Objects that depend on one another. Each refers only to earlier ones, and none to the last.
pub type Chain = Vec<Wish>;

/// A stranger's resource, as it was before the run.
pub struct Planted {
    pub kind: Kind,
    pub resource: Value,
}

impl Wish {
    fn managed(kind: Kind, name: String, fields: Value) -> Self {
        Self { kind, name, source: Source::Managed(fields), edits: 0, deleted: false }
    }

    fn imported(kind: Kind, name: &str, id: String) -> Self {
        Self { kind, name: name.to_owned(), source: Source::Imported(id), edits: 0, deleted: false }
    }

    pub fn is_managed(&self) -> bool {
        matches!(self.source, Source::Managed(_))
    }

    /// The fields that edits change. The spec and the cloud have the same names for them.
    pub fn mutable_fields(&self) -> Value {
        let (field, value) = match self.kind {
            Member => ("weight", json!(self.edits + 1)),
            HealthMonitor => ("delay", json!(self.edits + 10)),
            _ => ("description", json!(format!("{} edit {}", self.name, self.edits))),
        };
        // Neutron takes tags in a call of their own.
        json!({field: value, "tags": [format!("edit-{}", self.edits)]})
    }

    /// Whether `resource` was made for this object.
    pub fn made(&self, resource: &Value) -> bool {
        match resource["description"].as_str() {
            Some(description) => description.split(' ').next() == Some(&self.name),
            None => resource["name"] == self.name,
        }
    }

    pub async fn create(&self, w: &World) {
        match &self.source {
            Source::Imported(id) => w.kube.import(self.kind, &self.name, json!({"id": id})).await,
            Source::Managed(fields) => {
                let both = [fields.clone(), self.mutable_fields()];
                let fields = both.iter().filter_map(Value::as_object).flat_map(Clone::clone);
                w.kube.create(self.kind, &self.name, Value::Object(fields.collect())).await
            }
        };
    }
}

/// Plants the lookalikes of chain `number`, and returns its objects: 8 managed ones with Octavia, else 4.
///
/// Every fifth chain is built on a stranger's network, where ports and load balancers can have lookalikes too.
pub async fn prepare(
    w: &World,
    number: usize,
    octavia: bool,
    planted: &mut Vec<(Kind, String)>,
) -> Chain {
    let name = |part: &str| format!("c{number}-{part}");
    let (network, subnet, cidr) = (name("net"), name("subnet"), "10.0.0.0/24");
    let mut plant = async |kind, fields| {
        let id = w.cloud.create(kind, fields).await;
        planted.push((kind, id.clone()));
        id
    };
    let port = |part| {
        // A chain's ports all have one name in the cloud, so each looks like the others.
        let fields =
            json!({"name": "port", "networkRef": network, "addresses": [{"subnetRef": subnet}]});
        Wish::managed(Port, name(part), fields)
    };

    let mut chain = Chain::new();
    if number % 5 == 2 {
        let network_id = plant(Network, json!({"name": network})).await;
        let fields =
            json!({"name": subnet, "network_id": network_id, "cidr": cidr, "ip_version": 4});
        let subnet_id = plant(Subnet, fields).await;
        plant(Port, json!({"name": "port", "network_id": network_id})).await;
        if octavia {
            plant(LoadBalancer, json!({"name": name("lb"), "vip_subnet_id": subnet_id})).await;
        }
        chain.push(Wish::imported(Network, &network, network_id));
        chain.push(Wish::imported(Subnet, &subnet, subnet_id));
        chain.extend(["port-c", "port-d"].map(port));
    } else {
        if number.is_multiple_of(2) {
            plant(Network, json!({"name": network})).await;
        }
        chain.push(Wish::managed(Network, network.clone(), json!({})));
        let fields = json!({"networkRef": network, "cidr": cidr, "ipVersion": 4});
        chain.push(Wish::managed(Subnet, subnet.clone(), fields));
    }
    if !octavia {
        chain.extend(["port-a", "port-b"].map(port));
        return chain;
    }

    let (balancer, listener, pool) = (name("lb"), name("listener"), name("pool"));
    let member =
        |port: u16| json!({"poolRef": pool, "address": "10.0.0.200", "protocolPort": port});
    let balancing = [
        (LoadBalancer, "lb", json!({"vipSubnetRef": subnet})),
        (
            Listener,
            "listener",
            json!({"loadBalancerRef": balancer, "protocol": "HTTP", "protocolPort": 80}),
        ),
        (
            Pool,
            "pool",
            json!({"listenerRef": listener, "protocol": "HTTP", "lbAlgorithm": "ROUND_ROBIN"}),
        ),
        (
            HealthMonitor,
            "monitor",
            json!({"poolRef": pool, "type": "HTTP", "maxRetries": 3, "timeout": 5}),
        ),
        (Member, "member-a", member(8080)),
        (Member, "member-b", member(8081)),
    ];
    chain.extend(balancing.map(|(kind, part, fields)| Wish::managed(kind, name(part), fields)));
    chain
}

impl Planted {
    /// Reads the resource, once it is at rest.
    pub async fn read(w: &World, kind: Kind, id: &str) -> Self {
        let resource = match kind {
            LoadBalancer => w.cloud.provisioned(kind, id, "ACTIVE").await,
            _ => w.cloud.get(kind, id).await.expect("what was just planted"),
        };
        Self { kind, resource }
    }
}
