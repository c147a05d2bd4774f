use orc_runtime::{
    Availability, Change, Claim, CloudError, Context, ErrorClass, Hooks, Method, Request, Result,
    diff,
};
use serde::Deserialize;
use serde_json::json;

use super::actuator::NetworkActuator;
use super::types::{Network, NetworkResourceSpec};
use super::wire;

pub struct CustomHooks;

impl Hooks<NetworkActuator> for CustomHooks {
    fn before_create(
        cx: &Context,
        _: &NetworkResourceSpec,
        request: &mut wire::Create,
    ) -> Result<()> {
        request.description.get_or_insert_with(|| format!("Network/{}", cx.name()));
        Ok(())
    }

    fn before_update(
        cx: &Context,
        spec: &NetworkResourceSpec,
        remote: &wire::Remote,
        request: &mut wire::Update,
    ) -> Result<()> {
        if spec.description.is_none() {
            request.description =
                diff::value(format!("Network/{}", cx.name()), &remote.description);
        }
        Ok(())
    }

    fn availability(remote: &wire::Remote, judged: Availability) -> Availability {
        match (judged, remote.admin_state_up) {
            (Availability::Ready, Some(false)) => Availability::Pending("DISABLED".to_owned()),
            (judged, _) => judged,
        }
    }

    fn classify(error: &CloudError, class: ErrorClass) -> ErrorClass {
        match error.status() {
            Some(400) if error.message().contains("MTU is too big") => ErrorClass::Terminal,
            _ => class,
        }
    }

    async fn step(cx: &Context, _: &NetworkResourceSpec, remote: &wire::Remote) -> Result<Change> {
        #[derive(Deserialize)]
        struct Found {
            rbac_policies: Vec<serde::de::IgnoredAny>,
        }

        let annotations = cx.metadata().annotations.as_ref();
        let Some(project) = annotations.and_then(|all| all.get("example.com/share-with")) else {
            return Ok(Change::None);
        };
        let list = Request::new(Method::GET, "rbac-policies")
            .query("object_id", &remote.id)
            .query("target_tenant", project);
        let found: Found = cx.api().call(list).await?.json()?;
        if !found.rbac_policies.is_empty() {
            return Ok(Change::None);
        }
        let policy = json!({"rbac_policy": {
            "object_type": "network",
            "object_id": remote.id,
            "action": "access_as_shared",
            "target_tenant": project,
        }});
        cx.api().call(Request::new(Method::POST, "rbac-policies").body(policy)).await?;
        Ok(Change::Sent)
    }

    fn claim(network: &Network) -> Claim {
        let labels = network.metadata.labels.as_ref();
        match labels.and_then(|all| all.get("example.com/backend")) {
            Some(backend) if backend == "fabric" => Claim::ImplementedElsewhere,
            _ => Claim::Ours,
        }
    }
}
