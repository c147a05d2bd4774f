//! Sees the hooks, and the hand edits of `edits.patch`, at work.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;
use std::time::Duration;

use orc_runtime::testing::{Call, Rig};
use orc_runtime::{
    Actuator, Api, Availability, Claim, CloudError, ErrorClass, Hooks, Manager, Request, Response,
    Scope, Service, Session,
};
use serde_json::json;

use compat_cloud::kinds::network::actuator::NetworkActuator;
use compat_cloud::kinds::network::hooks::CustomHooks;

fn rig() -> Rig<NetworkActuator, CustomHooks> {
    Rig::new()
}

#[tokio::test]
async fn hooks_change_both_requests() {
    let calls = rig().create(json!({}), json!({"id": "n"})).await;
    let body = json!({"network": {"name": "example", "description": "Network/example"}});
    assert_eq!(calls, [Call::new("POST", "networks", body)]);

    let remote = json!({"id": "n", "name": "example", "admin_state_up": true, "shared": false});
    let body = json!({"network": {"description": "Network/example"}});
    assert_eq!(rig().update(json!({}), remote).await, [Call::new("PUT", "networks/n", body)]);
}

#[test]
fn a_hook_judges_availability() {
    let network = |up| json!({"id": "n", "status": "ACTIVE", "admin_state_up": up});
    assert_eq!(rig().availability(network(true)), Availability::Ready);
    assert_eq!(rig().availability(network(false)), Availability::Pending("DISABLED".to_owned()));
}

#[test]
fn a_hook_classifies_an_error() {
    let message = Some("Requested MTU is too big".to_owned());
    let error = CloudError::from_response(&Response::new(400, String::new()), message);
    assert_eq!(CustomHooks::classify(&error, ErrorClass::Transient), ErrorClass::Terminal);
}

#[test]
fn a_hook_declines_an_object() {
    let network = serde_json::from_value(json!({
        "apiVersion": "compat.example.com/v1alpha1",
        "kind": "Network",
        "metadata": {"name": "n", "labels": {"example.com/backend": "fabric"}},
        "spec": {"cloudCredentialsRef": {"secretName": "s", "cloudName": "c"}, "resource": {}},
    }));
    assert!(matches!(CustomHooks::claim(&network.unwrap()), Claim::ImplementedElsewhere));
}

#[tokio::test]
async fn the_edited_actuator_spares_a_tagged_network() {
    assert_eq!(rig().delete(json!({"id": "n", "tags": ["keep"]})).await, []);
    assert_eq!(rig().delete(json!({"id": "n"})).await, [Call::bare("DELETE", "networks/n")]);
}

#[test]
fn the_edited_runtime_is_the_one_that_is_compiled() {
    assert_eq!(NetworkActuator::COLLECTION.service_name(), "network");
    assert_eq!(Manager::LONGEST_BACKOFF, Duration::from_secs(45));
    assert_eq!(Manager::turns_taken().load(Ordering::Relaxed), 0);
}

#[tokio::test]
async fn the_runtime_has_our_call_and_takes_our_session() {
    struct OneNetwork;

    #[async_trait::async_trait]
    impl Session for OneNetwork {
        fn scope(&self) -> Scope {
            Scope::default()
        }

        fn key(&self) -> &str {
            "ours"
        }

        async fn send(&self, _: &Service, request: Request) -> Result<Response, CloudError> {
            assert_eq!(request.path, "networks/n");
            Ok(Response::new(200, json!({"network": {"id": "n"}}).to_string()))
        }
    }

    let (collection, parents) = (NetworkActuator::COLLECTION, BTreeMap::new());
    assert!(Api::new(&OneNetwork, &collection, &parents).still_exists("n").await.unwrap());
}
