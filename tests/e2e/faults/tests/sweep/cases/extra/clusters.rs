//! Magnum's clusters, whose replies count the workers of all their node groups.

use serde_json::json;

use crate::stage::case;

#[test]
fn a_clusters_count_leaves_out_the_workers_of_other_groups() {
    case(async |stage| {
        for (kind, name) in [("Image", "ubuntu"), ("Flavor", "m1.tiny")] {
            let spec =
                json!({"managementPolicy": "unmanaged", "import": {"filter": {"name": name}}});
            stage.start(kind, name, spec).await;
        }
        let template = json!({
            "coe": "kubernetes", "imageRef": "ubuntu", "flavorRef": "m1.tiny", "masterFlavorRef": "m1.tiny",
        });
        stage.create("ClusterTemplate", "counted", template).await;
        let cluster = json!({"clusterTemplateRef": "counted", "nodeCount": 1});
        let id = stage.create_resynced("Cluster", "counted", cluster).await.id();
        stage.create("NodeGroup", "more", json!({"clusterRef": "counted", "nodeCount": 2})).await;
        let total = async || {
            stage.look("container-infra", &format!("clusters/{id}")).await.ok()["node_count"].take()
        };
        stage.assert_rests("Cluster", "counted").await;
        assert_eq!(total().await, 3);

        // This is the total that the cluster has, and still a change.
        stage.edit("Cluster", "counted", json!({"nodeCount": 3})).await;
        assert_eq!(total().await, 5);
    });
}
