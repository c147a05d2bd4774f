//! The manifests `docs/application.yaml` and `docs/tenant.yaml`, from `kubectl apply` to the end of their namespace.

use std::collections::BTreeSet;
use std::process::Command;

use orc_faults::{Cloud, Ended, eventually_within};
use serde_json::{Value, json};

use super::certificates::Pair;
use crate::model::{kind, text};
use crate::stage::{SECRET, Stage, case, patience};

const APPLICATION: &str = include_str!("../../../../../../docs/application.yaml");
const TENANT: &str = include_str!("../../../../../../docs/tenant.yaml");
const PASSWORD: &str = "a-tenants-password";

/// Each service's listings of what the application makes, with the key of their items.
const LISTINGS: &[(&str, &str, &str)] = &[
    ("network", "networks?router:external=false", "networks"),
    ("network", "ports", "ports"),
    ("network", "routers", "routers"),
    ("network", "floatingips", "floatingips"),
    ("network", "security-groups?name=web&name=admin", "security_groups"),
    ("image", "images?visibility=shared", "images"),
    ("block-storage", "volumes", "volumes"),
    ("compute", "servers", "servers"),
    ("load-balancer", "lbaas/loadbalancers", "loadbalancers"),
    ("key-manager", "secrets", "secrets"),
    ("dns", "zones", "zones"),
    ("shared-file-system", "shares", "shares"),
];

async fn kubectl(stage: &Stage, arguments: &[&str], input: &str) {
    let mut command = Command::new("kubectl");
    command.args(["--namespace", &stage.kube.namespace]).args(arguments);
    let ended = Ended::of(command, input).await;
    assert_eq!(ended.status, 0, "{}", ended.stderr);
}

/// Applies `sample`, and waits until all its objects have settled.
async fn apply(stage: &Stage, sample: &str) {
    let manifests: Vec<Value> = serde_saphyr::from_str_multiple(sample).expect("YAML");
    stage.expect_objects(&manifests);
    kubectl(stage, &["apply", "-f", "-"], sample).await;
    for manifest in &manifests {
        stage.settled(&text(&manifest["kind"]), &text(&manifest["metadata"]["name"])).await;
    }
}

async fn delete_namespace(stage: &Stage) {
    kubectl(stage, &["delete", "namespace", &stage.kube.namespace, "--wait=false"], "").await;
    let is_empty = async || match stage.objects().await.first() {
        Some((of, left)) => Err(format!("{of:?} {}: {}", left.name(), left.message())),
        None => Ok(()),
    };
    eventually_within(patience() * 3, "the namespace to empty", is_empty).await;
}

/// The application, as its tenant finds it in the cloud.
struct Shop<'a> {
    stage: &'a Stage,
    tenant: &'a Cloud,
}

impl Shop<'_> {
    async fn read(&self, service: &str, path: &str) -> Value {
        self.stage.line(self.tenant, service).call(&format!("GET {path}"), Value::Null).await.ok()
    }

    async fn id(&self, of: &str, name: &str) -> String {
        self.stage.settled(of, name).await.id()
    }

    async fn server(&self, name: &str) -> Value {
        let path = format!("servers/{}", self.id("Server", name).await);
        self.read("compute", &path).await["server"].take()
    }

    async fn certificate(&self) -> Value {
        self.read("load-balancer", "lbaas/listeners").await["listeners"][0]["default_tls_container_ref"].take()
    }

    /// Waits until Octavia's members are the two servers, and nothing else.
    async fn balances_its_servers(&self) {
        let mut wanted = BTreeSet::new();
        for name in ["web-1", "web-2"] {
            wanted.insert(text(&self.server(name).await["addresses"]["shop"][0]["addr"]));
        }
        let path = format!("lbaas/pools/{}/members", self.id("Pool", "web").await);
        eventually_within(patience(), "the members to be the servers", async || {
            let listed = self.read("load-balancer", &path).await;
            let members = listed["members"].as_array().unwrap();
            let found = BTreeSet::from_iter(members.iter().map(|it| text(&it["address"])));
            (found == wanted && members.len() == 2).then_some(()).ok_or(format!("{found:?}"))
        })
        .await;
    }

    async fn check_first_state(&self) {
        self.balances_its_servers().await;
        assert_eq!(self.server("web-1").await["image"], "", "it starts from its volume");
        let balancer = self.read("load-balancer", "lbaas/loadbalancers").await;
        let ip = self.read("network", "floatingips").await["floatingips"][0].take();
        assert_eq!(ip["port_id"], balancer["loadbalancers"][0]["vip_port_id"]);
        let records = self.read("dns", "recordsets?type=A").await;
        assert_eq!(records["recordsets"][0]["records"], json!([ip["floating_ip_address"]]));
        for (group, other) in [("web", "admin"), ("admin", "web")] {
            let (group, other) =
                (self.id("SecurityGroup", group).await, self.id("SecurityGroup", other).await);
            let path =
                format!("security-group-rules?security_group_id={group}&remote_group_id={other}");
            assert!(self.read("network", &path).await["security_group_rules"][0].is_object());
        }

        let (share, files) = (self.id("Share", "uploads").await, "shared-file-system");
        let rules = self.read(files, &format!("share-access-rules?share_id={share}")).await;
        let rule = &rules["access_list"][0];
        assert_eq!([&rule["access_to"], &rule["state"]], ["192.168.20.0/24", "active"]);
        let map = format!("/api/v1/namespaces/{}/configmaps/uploads", self.stage.kube.namespace);
        let published = self.stage.kube.send("GET", &map, Value::Null).await.ok();
        let locations = self.read(files, &format!("shares/{share}/export_locations")).await;
        let mut paths = locations["export_locations"].as_array().unwrap().iter();
        assert!(paths.any(|it| it["path"] == published["data"]["exportLocation"]), "{published}");
    }

    async fn go_through_day_two(&self) {
        let stage = self.stage;
        let larger = json!({"name": stage.unique(), "vcpus": 1, "ram": 1024, "disk": 1});
        let credentials = json!({"secretName": "admin", "cloudName": "openstack-admin"});
        let spec = json!({"cloudCredentialsRef": credentials, "resource": larger});
        stage.start("Flavor", "larger", spec).await;
        stage.edit("Server", "web-1", json!({"flavorRef": "larger"})).await;
        let server = self.server("web-1").await;
        assert_eq!([&server["status"], &server["flavor"]["ram"]], [&json!("ACTIVE"), &json!(1024)]);

        let volume =
            format!("volumes/{}", stage.edit("Volume", "web-1", json!({"size": 2})).await.id());
        let volume = self.read("block-storage", &volume).await["volume"].take();
        assert_eq!([&volume["status"], &volume["size"]], [&json!("in-use"), &json!(2)]);

        let old = self.certificate().await;
        Pair::of("www.shop.example.com").put(stage, "shop-tls").await;
        eventually_within(patience(), "the new certificate to be the only one", async || {
            let (used, stored) =
                (self.certificate().await, self.read("key-manager", "secrets").await);
            let is_done =
                used != old && stored["total"] == 1 && stored["secrets"][0]["secret_ref"] == used;
            is_done.then_some(()).ok_or(format!("{used} among {stored}"))
        })
        .await;

        let old = self.server("web-2").await;
        stage.kube.delete(kind("Server"), "web-2").await;
        stage.kube.gone(kind("Server"), "web-2").await;
        // With its address taken, the next server cannot get the same one by chance.
        let address = json!([{"subnetRef": "shop", "ip": old["addresses"]["shop"][0]["addr"]}]);
        let credentials = json!({"secretName": SECRET, "cloudName": "openstack"});
        let port = json!({"networkRef": "shop", "addresses": address});
        stage
            .start(
                "Port",
                "squatter",
                json!({"cloudCredentialsRef": credentials, "resource": port}),
            )
            .await;
        stage.settled("Port", "squatter").await;
        let second =
            APPLICATION.split("---\n").find(|it| it.contains("Server\nmetadata:\n  name: web-2"));
        apply(stage, second.expect("the second server")).await;
        assert_ne!(self.server("web-2").await["id"], old["id"]);
        self.balances_its_servers().await;
    }

    /// The listings that have items, or else those that have none.
    async fn listings(&self, are_empty: bool) -> Vec<String> {
        let mut found = Vec::new();
        for (service, path, key) in LISTINGS {
            let items = self.read(service, path).await[key].take();
            if items.as_array().expect("a list").is_empty() == are_empty {
                found.push(format!("{path}: {items}"));
            }
        }
        found
    }
}

#[test]
fn an_application_comes_up_lives_through_its_second_day_and_leaves_nothing() {
    case(async |stage| {
        let (name, secrets) = (stage.unique(), stage.kube.secrets());
        let tenant = stage.new_tenant(&name, PASSWORD).await;
        let admin = stage.kube.send("GET", &format!("{secrets}/{SECRET}"), Value::Null).await.ok();
        let copy = json!({"kind": "Secret", "metadata": {"name": "admin"}, "data": admin["data"]});
        stage.apply(&copy).await.ok();
        stage.put_login_as(SECRET, "openstack", [&name, PASSWORD, &name]).await;
        Pair::of("www.shop.example.com").put(stage, "shop-tls").await;

        let shop = Shop { stage, tenant: &tenant };
        let outcome = crate::attempt(async {
            apply(stage, APPLICATION).await;
            assert_eq!(shop.listings(true).await, [""; 0], "each listing shows its resources");
            shop.check_first_state().await;
            shop.go_through_day_two().await;
            delete_namespace(stage).await;
            assert_eq!(shop.listings(false).await, [""; 0], "nothing is left");
        });
        let outcome = outcome.await;
        stage.clear().await;
        stage.admin.purge_tenant(&tenant).await;
        outcome.unwrap_or_else(|why| panic!("{why}"));
    });
}

#[test]
fn a_tenant_comes_up_with_a_network_of_its_own_and_leaves_nothing() {
    case(async |stage| {
        stage.kube.put_secret("acme-password", json!({"password": PASSWORD})).await;
        apply(stage, TENANT).await;
        let id = async |of, name| stage.settled(of, name).await.id();
        let (project, flavor) = (id("Project", "acme").await, id("Flavor", "acme-large").await);
        let network = format!("networks/{}", id("Network", "acme").await);
        assert_eq!(stage.look("network", &network).await.ok()["network"]["project_id"], project);
        let access = stage.look("compute", &format!("flavors/{flavor}/os-flavor-access")).await;
        assert_eq!(access.ok()["flavor_access"][0]["tenant_id"], project);
        let limits = [
            ("compute", "os-quota-sets", "/quota_set/instances", 5),
            ("network", "quotas", "/quota/network", 3),
            ("block-storage", "os-quota-sets", "/quota_set/gigabytes", 200),
        ];
        for (service, path, limit, value) in limits {
            let found = stage.look(service, &format!("{path}/{project}")).await.ok();
            assert_eq!(found.pointer(limit), Some(&json!(value)), "{found}");
        }

        let user = id("User", "acme").await;
        delete_namespace(stage).await;
        for (service, path) in [
            ("network", network),
            ("compute", format!("flavors/{flavor}")),
            ("identity", format!("users/{user}")),
            ("identity", format!("projects/{project}")),
        ] {
            assert_eq!(stage.look(service, &path).await.status, 404, "{path}");
        }
        let changed = stage.look("network", "quotas").await.ok()["quotas"].to_string();
        assert!(!changed.contains(&project), "its quota is reset: {changed}");
    });
}
