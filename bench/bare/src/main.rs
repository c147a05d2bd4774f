//! Posts the name of each ConfigMap to the URL that is given.

use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use k8s_openapi::api::core::v1::ConfigMap;
use kube::runtime::controller::{Action, Controller};
use kube::{Api, Client, ResourceExt};

async fn reconcile(object: Arc<ConfigMap>, url: Arc<String>) -> reqwest::Result<Action> {
    reqwest::Client::new().post(&*url).body(object.name_any()).send().await?;
    Ok(Action::await_change())
}

#[tokio::main]
async fn main() -> kube::Result<()> {
    let url = Arc::new(std::env::args().nth(1).unwrap_or_default());
    Controller::new(Api::all(Client::try_default().await?), Default::default())
        .run(reconcile, |_, _, _| Action::requeue(Duration::from_secs(5)), url)
        .for_each(async |_| {})
        .await;
    Ok(())
}
