//! Listeners whose certificates come from TLS Secrets, by way of Barbican.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::{Command, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use orc_faults::{Fault, Manager, Rule, eventually_within};
use serde_json::{Value, json};

use crate::model::{kind, text};
use crate::stage::{SECRET, Stage, case, case_with_manager, patience};

const STORING: &str = "/v1/secrets$";

/// The two values of a TLS Secret.
pub struct Pair {
    chain: String,
    key: String,
}

/// The listener `web` of the load balancer `lb`, as the cloud has it.
struct Site<'a> {
    stage: &'a Stage,
    balancer: String,
}

fn openssl(arguments: &str, input: &[u8]) -> String {
    let mut command = Command::new("openssl");
    command.args(arguments.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::piped()).spawn().expect("openssl");
    child.stdin.take().expect("a pipe").write_all(input).expect("openssl reads");
    let output = child.wait_with_output().expect("openssl ends");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).expect("PEM")
}

impl Pair {
    /// A self-signed certificate, whose key the openssl command `maker` prints.
    fn new(host: &str, maker: &str) -> Self {
        let key = openssl(maker, b"");
        let request = format!("req -x509 -key /dev/stdin -days 2 -subj /CN={host}");
        Self { chain: openssl(&request, key.as_bytes()), key }
    }

    /// One whose key is in PKCS #8.
    pub fn of(host: &str) -> Self {
        Self::new(host, "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256")
    }

    pub async fn put(&self, stage: &Stage, secret: &str) {
        stage.kube.put_secret(secret, json!({"tls.crt": self.chain, "tls.key": self.key})).await;
    }
}

impl<'a> Site<'a> {
    /// Makes the load balancer, and starts the listener with a member's rights.
    async fn start(stage: &'a Stage, certificates: Value) -> Self {
        stage.create_subnet().await;
        let balancer = stage.create("LoadBalancer", "lb", json!({"vipSubnetRef": "subnet"})).await;
        stage.start("Listener", "web", Self::spec(certificates)).await;
        Self { stage, balancer: balancer.id() }
    }

    fn spec(mut resource: Value) -> Value {
        resource["loadBalancerRef"] = "lb".into();
        resource["protocol"] = "TERMINATED_HTTPS".into();
        resource["protocolPort"] = 443.into();
        let credentials = json!({"secretName": SECRET, "cloudName": "openstack"});
        json!({"cloudCredentialsRef": credentials, "resource": resource})
    }

    /// The URLs of the load balancer's secrets in Barbican, sorted.
    async fn stored(&self) -> Vec<String> {
        let path = format!("secrets?limit=100&name=orc-listener-{}%25", self.balancer);
        let listed = self.stage.look("key-manager", &path).await.ok();
        let all = listed["secrets"].as_array().unwrap().iter();
        let mut urls = Vec::from_iter(all.map(|it| text(&it["secret_ref"])));
        urls.sort();
        urls
    }

    /// The URLs of the listener's certificates, the default first.
    async fn used(&self) -> Vec<String> {
        let path = format!("lbaas/listeners?load_balancer_id={}", self.balancer);
        let listener = self.stage.look("load-balancer", &path).await.ok()["listeners"][0].take();
        let sni = listener["sni_container_refs"].as_array().into_iter().flatten();
        let all = [&listener["default_tls_container_ref"]].into_iter().chain(sni);
        all.filter_map(Value::as_str).map(str::to_owned).collect()
    }

    /// The certificates in the file that the secret at `url` was made with, as openssl reads them.
    async fn chain_at(&self, url: &str) -> String {
        let name = self.stage.look("key-manager", url).await.ok()["name"].take();
        let calls = self.stage.proxy.calls("POST", STORING);
        let Some(call) = calls.iter().find(|it| it.body["name"] == name) else {
            return String::new();
        };
        let file = BASE64_STANDARD.decode(text(&call.body["payload"])).expect("base64");
        let shown = openssl("pkcs12 -nokeys -passin pass:", &file);
        let lines = shown
            .lines()
            .filter(|it| it.starts_with("-----") || !it.contains([' ', '=']) || it.ends_with('='));
        lines.map(|line| format!("{line}\n")).collect()
    }

    /// Waits until the listener has settled with these certificates, and Barbican has no others.
    async fn presents(&self, pairs: &[&Pair]) {
        let check = async || {
            let object = self.stage.kube.get(kind("Listener"), "web").await.expect("the object");
            if !object.is_settled() {
                return Err(object.message().to_owned());
            }
            let (mut used, stored) = (self.used().await, self.stored().await);
            let default = used.first().cloned().unwrap_or_default();
            used.sort();
            if used != stored || used.len() != pairs.len() {
                return Err(format!("it has {used:?}, and Barbican {stored:?}"));
            }
            for url in &used {
                let (chain, wanted) =
                    (self.chain_at(url).await, &pairs[usize::from(*url != default)..]);
                if !wanted.iter().any(|it| it.chain == chain) {
                    return Err(format!("{url} holds {chain}"));
                }
            }
            Ok(())
        };
        eventually_within(patience(), "the listener to have its certificates", check).await;
    }

    /// Kills the manager while the cloud has done a call whose reply is still to come, and starts another.
    async fn kill_after(&self, manager: &mut Manager, call: [&str; 2], cause: impl AsyncFnOnce()) {
        let rule = self.stage.proxy.add(Rule::new(call[0], call[1], Fault::HoldReply).times(1));
        cause().await;
        rule.hit(1).await;
        let is_done = async || {
            let last = self.stage.proxy.calls(call[0], call[1]).pop();
            last.and_then(|it| it.served).ok_or_else(|| "it has no reply".to_owned())
        };
        eventually_within(patience(), "the call to be served", is_done).await;
        manager.kill();
        rule.lift();
        let (used, stored) = (self.used().await, self.stored().await);
        manager.restart().await;
        assert!(used.iter().all(|url| stored.contains(url)), "a certificate in use has gone");
    }
}

#[test]
fn a_renewal_is_followed_through_a_kill_at_each_step() {
    case_with_manager(async |stage, manager| {
        let site = Site::start(stage, json!({"tlsSecretRef": "tls"})).await;
        stage.kube.says(kind("Listener"), "web", "Waiting for Secret/tls to be created").await;
        let mut pair = Pair::new("web.example", "genrsa -traditional 2048");
        pair.chain += &(Pair::of("issuer").chain + &Pair::of("root").chain);
        site.kill_after(manager, ["POST", "/listeners$"], async || pair.put(stage, "tls").await)
            .await;
        site.presents(&[&pair]).await;

        let mut keys = vec![pair.key];
        for call in [["POST", STORING], ["PUT", "/listeners/"], ["DELETE", "/v1/secrets/"]] {
            let pair = Pair::new("web.example", "ecparam -name prime256v1 -genkey -noout");
            site.kill_after(manager, call, async || pair.put(stage, "tls").await).await;
            site.presents(&[&pair]).await;
            keys.push(pair.key);
        }
        // While no manager runs.
        manager.kill();
        let pair = Pair::of("web.example");
        pair.put(stage, "tls").await;
        manager.restart().await;
        site.presents(&[&pair]).await;
        assert_eq!(stage.proxy.calls("POST", STORING).len(), 5);

        let object = stage.settled("Listener", "web").await;
        let shown = format!("{} {:?} {}", object.0, stage.kube.events().await, manager.log());
        let files =
            stage.proxy.calls("POST", STORING).into_iter().map(|it| text(&it.body["payload"]));
        let lines = keys.iter().map(|key| key.lines().nth(1).unwrap().to_owned());
        assert!(!files.chain(lines).any(|secret| shown.contains(&secret[..60])));

        let deleting = async || stage.kube.delete(kind("Listener"), "web").await;
        site.kill_after(manager, ["DELETE", "/listeners/"], deleting).await;
        stage.kube.gone(kind("Listener"), "web").await;
        assert_eq!(site.stored().await, [""; 0]);
    });
}

#[test]
fn each_name_has_its_certificate_and_a_broken_one_holds_up_no_other() {
    case(async |stage| {
        let [default, shop, blog] = ["web.example", "shop.example", "blog.example"].map(Pair::of);
        for (pair, secret) in [(&default, "tls"), (&shop, "shop"), (&blog, "blog")] {
            pair.put(stage, secret).await;
        }
        let names = json!({"tlsSecretRef": "tls", "sniSecretRefs": ["shop", "blog"]});
        let site = Site::start(stage, names).await;
        site.presents(&[&default, &shop, &blog]).await;

        let before = site.used().await;
        Pair { key: blog.key.clone(), ..Pair::of("shop.example") }.put(stage, "shop").await;
        stage
            .kube
            .says(kind("Listener"), "web", "Secret/shop: key \"tls.key\" is not the key")
            .await;
        assert_eq!(site.used().await, before);
        let [default, shop] = ["web.example", "shop.example"].map(Pair::of);
        default.put(stage, "tls").await;
        let has_moved =
            async || (site.used().await[0] != before[0]).then_some(()).ok_or(String::new());
        eventually_within(patience(), "the default certificate to change", has_moved).await;
        shop.put(stage, "shop").await;
        site.presents(&[&default, &shop, &blog]).await;

        // One that is deleted from outside is stored again.
        let gone = format!("DELETE {}", site.used().await[0]);
        stage.stranger("key-manager").call(&gone, Value::Null).await.ok();
        stage.kube.edit(kind("Listener"), "web", json!({"sniSecretRefs": ["blog"]})).await;
        site.presents(&[&default, &blog]).await;
        stage.kube.edit(kind("Listener"), "web", json!({"sniSecretRefs": null})).await;
        site.presents(&[&default]).await;
        stage.kube.patch(kind("Listener"), "web", json!({"spec": {"resyncPeriod": "2s"}})).await;
        stage.assert_rests("Listener", "web").await;

        // A second object for the port is refused, and takes only its own certificate with it.
        stage
            .start(
                "Listener",
                "twin",
                Site::spec(json!({"tlsSecretRef": "tls", "sniSecretRefs": ["shop"]})),
            )
            .await;
        stage.kube.says(kind("Listener"), "twin", "invalid configuration").await;
        stage.remove("Listener", "twin").await;
        site.presents(&[&default]).await;
    });
}

#[test]
fn a_listener_is_planned_restored_and_moved_between_a_secret_and_a_container() {
    case(async |stage| {
        let [first, second] = ["web.example", "web.example"].map(Pair::of);
        first.put(stage, "tls").await;
        second.put(stage, "other").await;
        let site = Site::start(stage, json!({"tlsSecretRef": "tls"})).await;
        site.presents(&[&first]).await;

        let writes = stage.writes().len();
        let spec = Site::spec(json!({"tlsSecretRef": "other"}));
        let version = "openstack.k-orc.cloud/v1alpha1";
        let edited = json!({"apiVersion": version, "kind": "Listener", "metadata": {"name": "web"}, "spec": spec});
        let plan = stage.plan(&[edited]).await.stdout.parse::<Value>().expect("JSON");
        let requests = &plan["objects"][0]["requests"];
        assert_eq!(requests[0]["body"]["payload"], "[hidden]", "{plan}");
        assert_eq!(requests[1]["method"], "PUT", "{plan}");
        let backup = stage.lose(kind("Listener"), "web").await;
        stage.apply(&backup).await.ok();
        site.presents(&[&first]).await;
        assert_eq!(stage.writes().len(), writes);

        let mut parts = Vec::new();
        for (part, name, key) in
            [("certificate", "crt", "tls.crt"), ("private_key", "key", "tls.key")]
        {
            stage
                .create("KeyManagerSecret", name, json!({"payloadRef": "other", "payloadKey": key}))
                .await;
            parts.push(json!({"name": part, "keyManagerSecretRef": name}));
        }
        let container = json!({"type": "certificate", "secrets": parts});
        let container = stage.create("KeyManagerContainer", "pair", container).await.id();
        let source = json!({"kind": "KeyManagerContainer", "name": "pair"});
        stage
            .edit(
                "Listener",
                "web",
                json!({"tlsSecretRef": null, "defaultTLSContainerURLFrom": source}),
            )
            .await;
        assert_eq!((site.used().await, site.stored().await), (vec![container], Vec::new()));
        let back = json!({"tlsSecretRef": "tls", "defaultTLSContainerURLFrom": null});
        stage.kube.edit(kind("Listener"), "web", back).await;
        site.presents(&[&first]).await;
    });
}

#[test]
fn an_acl_keeps_octavias_user_and_removes_only_its_own() {
    case(async |stage| {
        Pair::of("ca.example").put(stage, "ca").await;
        Pair::of("web.example").put(stage, "tls").await;
        let payload = json!({"payloadRef": "ca", "payloadKey": "tls.crt"});
        stage.create("KeyManagerSecret", "ca", payload).await;
        let ca = json!({"kind": "KeyManagerSecret", "name": "ca"});
        let spec = json!({"tlsSecretRef": "tls", "clientAuthentication": "MANDATORY", "clientCAContainerURLFrom": ca});
        Site::start(stage, spec).await;
        stage.kube.settled(kind("Listener"), "web").await;
        let mut ids = Vec::new();
        for name in ["a", "b"] {
            let user = json!({"name": format!("{}-{name}", stage.unique())});
            ids.push(stage.create("User", name, user).await.id());
        }

        // The status has what Barbican answered to the read after the update.
        let readers = |acl: orc_faults::Object| {
            let users = acl["status"]["resource"]["users"].as_array().cloned();
            BTreeSet::from_iter(users.iter().flatten().map(|id| text(id).to_owned()))
        };
        let spec = json!({"keyManagerSecretRef": "ca", "userRefs": ["a"]});
        let mut octavia = readers(stage.create("KeyManagerSecretACL", "acl", spec).await);
        assert!(octavia.remove(&ids[0]) && octavia.len() == 1, "{octavia:?}");
        let edited = stage.edit("KeyManagerSecretACL", "acl", json!({"userRefs": ["b"]})).await;
        assert_eq!(readers(edited), &octavia | &BTreeSet::from([ids[1].clone()]));
        let emptied = stage.edit("KeyManagerSecretACL", "acl", json!({"userRefs": null})).await;
        assert_eq!(readers(emptied), octavia);

        stage.kube.delete(kind("Listener"), "web").await;
        stage.kube.gone(kind("Listener"), "web").await;
    });
}
