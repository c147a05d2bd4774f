//! A cloud whose certificate comes from a private CA.

use std::fs;

use orc_faults::Kind::Network;
use orc_faults::{Kube, PrivateCa, Proxy, World, scenario};
use serde_json::json;

use crate::names_in_cloud;

/// Points the Secret at a new proxy that speaks HTTPS, and creates the network `net`.
async fn move_to_tls(w: &World, ca: &PrivateCa) -> Proxy {
    let proxy = w.new_cloud_proxy(Some(ca)).await;
    let clouds = w.clouds_yaml(&proxy).to_string();
    assert!(clouds.contains("https://"));
    w.kube.put_secret(Kube::SECRET, json!({"clouds.yaml": clouds})).await;
    w.kube.create(Network, "net", json!({})).await;
    proxy
}

#[test]
fn nothing_is_sent_until_the_secret_has_the_right_ca() {
    scenario(async |w| {
        let ca = PrivateCa::generate();
        let proxy = move_to_tls(w, &ca).await;
        let _manager = w.manager(&[]).await;
        w.kube.says(Network, "net", "UnknownIssuer").await;

        // This one has the same name, and another key.
        w.kube.put_secret(Kube::SECRET, json!({"cacert": PrivateCa::generate().pem})).await;
        w.kube.says(Network, "net", "BadSignature").await;
        assert!(proxy.calls("*", "").is_empty());

        w.kube.put_secret(Kube::SECRET, json!({"cacert": ca.pem})).await;
        w.kube.settled(Network, "net").await;
        assert_eq!(proxy.calls("POST", "/networks$").len(), 1);
        assert_eq!(names_in_cloud(w, Network).await, ["net"]);
    });
}

#[test]
fn the_operator_can_supply_the_ca() {
    scenario(async |w| {
        let (ca, file) = (PrivateCa::generate(), w.logs.join("ca.pem"));
        fs::write(&file, &ca.pem).unwrap();
        let proxy = move_to_tls(w, &ca).await;
        let _manager = w.manager(&["--default-ca-certs", file.to_str().unwrap()]).await;
        w.kube.settled(Network, "net").await;
        assert_eq!(proxy.calls("POST", "/networks$").len(), 1);
        assert_eq!(names_in_cloud(w, Network).await, ["net"]);
    });
}
