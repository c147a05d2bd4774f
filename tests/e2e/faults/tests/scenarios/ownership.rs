//! What is someone else's is left alone.

use orc_faults::Kind::{Network, Project};
use orc_faults::{Fault, Rule, scenario};
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_lookalike_is_left_alone_even_when_the_reply_is_lost() {
    scenario(async |w| {
        let theirs = w.cloud.create(Network, json!({"name": "net", "description": "theirs"})).await;
        let before = w.cloud.get(Network, &theirs).await;
        w.cloud_proxy.add(Rule::new("POST", "/networks$", Fault::LoseReply).times(1));
        let _manager = w.manager(&[]).await;
        let ours = make(w, Network, "net", json!({})).await;
        assert_holds(&w.cloud, Network, &[&ours, &theirs]).await;
        remove(w, Network, "net").await;
        assert_eq!(w.cloud.list(Network).await, Vec::from_iter(before));
    });
}

#[test]
fn an_administrator_takes_nothing_from_another_project() {
    scenario(async |w| {
        make_admin(w).await;
        let other = w.new_tenant("other").await;
        let _manager = w.manager(&["--adopt-by-name"]).await;
        let lookalike = json!({"name": w.name});
        let adoptable = other.create(Network, lookalike.clone()).await;
        let lost = w.cloud_proxy.add(Rule::new("POST", "/networks$", Fault::Hang));
        w.kube.create(Network, "net", lookalike.clone()).await;
        lost.hit(1).await;
        let recoverable = other.create(Network, lookalike).await;
        lost.lift();

        sole(w, Network, "net").await;
        remove(w, Network, "net").await;
        assert_holds(&other, Network, &[&adoptable, &recoverable]).await;
    });
}

#[test]
fn adopt_by_name_takes_a_lookalike_and_deletes_it() {
    scenario(async |w| {
        let existing = w.cloud.create(Network, json!({"name": "net"})).await;
        let _manager = w.manager(&["--adopt-by-name"]).await;
        assert_eq!(make(w, Network, "net", json!({"description": "restored"})).await, existing);
        assert_eq!(sole(w, Network, "net").await["description"], "restored");
        remove(w, Network, "net").await;
        assert_holds(&w.cloud, Network, &[]).await;
    });
}

#[test]
fn a_unique_name_that_is_taken_suggests_an_import() {
    scenario(async |w| {
        make_admin(w).await;
        let theirs = w.new_tenant("taken").await.project_id;
        let before = w.admin.get(Project, &theirs).await;
        let _manager = w.manager(&[]).await;
        w.kube.create(Project, "project", json!({"name": format!("{}-taken", w.name)})).await;
        let object = w.kube.says(Project, "project", "import it, or").await;
        assert_eq!(object.reason(), "InvalidConfiguration");
        assert!(object.message().contains("--adopt-by-name"));
        assert_eq!(object["status"]["pendingCreate"], Value::Null);
        remove(w, Project, "project").await;
        assert_eq!(w.admin.get(Project, &theirs).await, before);
    });
}

#[test]
fn another_controllers_object_is_not_touched_and_a_recorded_owner_stays() {
    scenario(async |w| {
        let annotated = |name| json!({"annotations": {format!("{GROUP}/controller"): name}});
        let object = json!({"metadata": annotated("other"), "spec": {"resource": {}}});
        let created = w.kube.submit(Network, "theirs", object).await.ok();
        let _unnamed = w.manager(&[]).await;
        let ours = make(w, Network, "ours", json!({})).await;
        assert_eq!(w.kube.get(Network, "theirs").await.expect("it exists").0, created);
        assert!(w.kube.events().await.iter().all(|event| event["regarding"]["name"] != "theirs"));
        assert_eq!(w.api_proxy.calls("*", "/theirs").len(), 0);
        assert_holds(&w.cloud, Network, &[&ours]).await;

        let its_proxy = w.new_api_proxy().await;
        let _named = w.launch(&its_proxy, &["--controller-name=other"]).await;
        let theirs = w.kube.settled(Network, "theirs").await;
        assert_eq!(theirs["status"]["controller"], "other");

        w.kube.patch(Network, "ours", json!({"metadata": annotated("other")})).await;
        remove(w, Network, "ours").await;
        assert_eq!(its_proxy.calls("*", "/ours").len(), 0);
        assert_holds(&w.cloud, Network, &[&theirs.id()]).await;
    });
}
