//! Set-ups and checks that several scenarios share.

use orc_faults::Kind::{LoadBalancer, Network, Subnet};
use orc_faults::{Call, Cloud, Fault, Kind, Kube, Object, Proxy, Rule, World, eventually};
use serde_json::{Value, json};

pub const GROUP: &str = "openstack.k-orc.cloud";
pub const RESYNC: &str = "--default-resync-period=1s";
pub const NO_MATCH: &str = "Waiting for OpenStack resource to be created externally";

pub fn id_of(resource: &Value) -> String {
    resource["id"].as_str().expect("a resource has an ID").to_owned()
}

/// Asserts that these are all the resources of `kind` in the project of `cloud`.
pub async fn assert_holds(cloud: &Cloud, kind: Kind, ids: &[&str]) {
    let mut found = Vec::from_iter(cloud.list(kind).await.iter().map(id_of));
    let mut wanted = ids.to_vec();
    found.sort();
    wanted.sort_unstable();
    assert_eq!(found, wanted, "the project's {}", kind.plural());
}

/// The project's only resource of `kind`, which has to be that of the settled object.
pub async fn sole(w: &World, kind: Kind, name: &str) -> Value {
    let id = w.kube.settled(kind, name).await.id();
    let mut found = w.cloud.list(kind).await;
    assert_eq!(Vec::from_iter(found.iter().map(id_of)), [id], "the project's {}", kind.plural());
    found.remove(0)
}

/// Creates a managed object, waits until it is settled, and returns its resource's ID.
pub async fn make(w: &World, kind: Kind, name: &str, resource: Value) -> String {
    w.kube.create(kind, name, resource).await;
    w.kube.settled(kind, name).await.id()
}

/// Deletes an object, and waits until it has gone.
pub async fn remove(w: &World, kind: Kind, name: &str) {
    w.kube.delete(kind, name).await;
    w.kube.gone(kind, name).await;
}

/// Waits for a `TransientError` whose message contains `part`.
pub async fn failing(w: &World, kind: Kind, name: &str, part: &str) -> Object {
    let test = |it: &Object| it.reason() == "TransientError" && it.message().contains(part);
    w.kube.until(kind, name, test).await
}

/// Asserts that no object of the namespace has had a terminal error.
pub async fn assert_never_terminal(w: &World) {
    for event in w.kube.events().await {
        let reason = event["reason"].as_str().unwrap_or_default();
        assert!(!["InvalidConfiguration", "UnrecoverableError"].contains(&reason), "{event}");
    }
}

/// The real server's statuses for these calls.
pub fn served(proxy: &Proxy, method: &str, path: &str) -> Vec<u16> {
    proxy.calls(method, path).iter().filter_map(|call| call.served).collect()
}

/// Waits until the real server has answered such a call with `status`.
pub async fn answered(proxy: &Proxy, method: &str, path: &str, status: u16) {
    let check = async || match served(proxy, method, path) {
        seen if seen.contains(&status) => Ok(()),
        seen => Err(format!("{seen:?}")),
    };
    eventually(&format!("{method} {path} to get a {status}"), check).await;
}

/// Waits until the manager has read the resource `id` another `times` times.
pub async fn reads(w: &World, id: &str, times: usize) {
    let count = || served(&w.cloud_proxy, "GET", &format!("{id}$")).len();
    let wanted = count() + times;
    let check = async || (count() >= wanted).then_some(()).ok_or(count().to_string());
    eventually(&format!("{wanted} reads of {id}"), check).await;
}

/// The manager's calls to Neutron and Octavia that change something.
pub fn writes(w: &World) -> Vec<String> {
    let calls = w.cloud_proxy.calls("*", "/v2").into_iter().filter(|call| call.method != "GET");
    calls.map(|call| format!("{} {} {}", call.method, call.path, call.body)).collect()
}

/// Makes Neutron give one network a page.
pub fn small_pages() -> Rule {
    let limit = |call: &mut Call| {
        if call.parameter("limit").is_none() {
            call.query.push(("limit".into(), "1".into()));
        }
    };
    Rule::new("GET", "/networks$", Fault::edit_request(limit))
}

/// Makes the user an administrator, whose lists span all projects.
pub async fn make_admin(w: &World) {
    let roles = w.admin.send("identity", "GET", "/v3/roles?name=admin", Value::Null).await.ok();
    let (project, user, role) = (&w.cloud.project_id, &w.cloud.user_id, id_of(&roles["roles"][0]));
    let grant = format!("/v3/projects/{project}/users/{user}/roles/{role}");
    w.admin.send("identity", "PUT", &grant, Value::Null).await.ok();
}

/// The user's entry in `clouds.yaml`.
pub fn entry(w: &World) -> Value {
    w.clouds_yaml(&w.cloud_proxy)["clouds"]["openstack"].take()
}

/// Writes the Secret `secret`, with `entry` as its cloud `openstack`.
pub async fn put_entry(w: &World, secret: &str, entry: &Value) {
    let clouds = json!({"clouds": {"openstack": entry}});
    w.kube.put_secret(secret, json!({"clouds.yaml": clouds.to_string()})).await;
}

/// Changes some of the `auth` in the usual Secret. The rest is the user's own.
pub async fn put_auth(w: &World, changes: Value) {
    let mut entry = entry(w);
    entry["auth"] = merged(&entry["auth"], &changes);
    put_entry(w, Kube::SECRET, &entry).await;
}

/// Creates a managed network with credentials of its own.
pub async fn network_with(w: &World, name: &str, secret: &str, cloud: &str) {
    let credentials = json!({"secretName": secret, "cloudName": cloud});
    let spec = json!({"cloudCredentialsRef": credentials, "resource": {}});
    w.kube.submit(Network, name, json!({"spec": spec})).await.ok();
}

/// `base` with the fields of `changes`. A null removes one.
pub fn merged(base: &Value, changes: &Value) -> Value {
    let mut fields = base.as_object().expect("an object").clone();
    fields.extend(changes.as_object().expect("an object").clone());
    fields.retain(|_, value| !value.is_null());
    fields.into()
}

/// The spec of a subnet on the network `net`.
pub fn subnet_spec() -> Value {
    json!({"networkRef": "net", "ipVersion": 4, "cidr": "10.0.0.0/24"})
}

/// Makes the objects `net` and `subnet`, and returns the subnet's ID.
pub async fn make_subnet(w: &World) -> String {
    w.kube.create(Network, "net", json!({})).await;
    make(w, Subnet, "subnet", subnet_spec()).await
}

/// Makes a subnet that no object manages.
pub async fn plant_subnet(cloud: &Cloud, network: &str, cidr: &str) -> String {
    cloud.create(Subnet, json!({"network_id": network, "ip_version": 4, "cidr": cidr})).await
}

/// Makes a load balancer that no object manages, with any children that `fields` has.
pub async fn plant_load_balancer(w: &World, fields: Value) -> Value {
    let network = w.cloud.create(Network, json!({})).await;
    let subnet = plant_subnet(&w.cloud, &network, "10.0.0.0/24").await;
    let id = w.cloud.create(LoadBalancer, merged(&fields, &json!({"vip_subnet_id": subnet}))).await;
    w.cloud.provisioned(LoadBalancer, &id, "ACTIVE").await
}
