//! Errors that pass need no spec edit, and none is taken for an answer.

use std::time::Instant;

use orc_faults::Kind::{LoadBalancer, Network, Project, Subnet};
use orc_faults::{Call, Fault, Reply, Rule, RuleHandle, scenario, secs};
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_raised_quota_lets_the_create_through() {
    scenario(async |w| {
        let _manager = w.manager(&[]).await;
        let project = &w.cloud.project_id;
        let neutron = ("network", format!("/v2.0/quotas/{project}"), "network", 409);
        let octavia = ("load-balancer", format!("/v2/lbaas/quotas/{project}"), "loadbalancer", 403);
        for (kind, name, spec, (service, path, field, status)) in [
            (Network, "net", json!({}), neutron),
            (LoadBalancer, "lb", json!({"vipSubnetRef": "subnet"}), octavia),
        ] {
            w.admin.send(service, "PUT", &path, json!({"quota": {field: 0}})).await.ok();
            if kind == LoadBalancer {
                make(w, Subnet, "subnet", subnet_spec()).await;
            }
            w.kube.create(kind, name, spec).await;
            failing(w, kind, name, "Quota").await;
            assert_eq!(served(&w.cloud_proxy, "POST", &format!("/{field}s$"))[0], status);
            assert_holds(&w.cloud, kind, &[]).await;

            // Back to the default.
            w.admin.send(service, "DELETE", &path, Value::Null).await.ok();
            sole(w, kind, name).await;
        }
    });
}

#[test]
fn passing_errors_on_create_update_and_delete_are_retried() {
    scenario(async |w| {
        let _manager = w.manager(&[]).await;
        let statuses = [400, 403, 429, 500, 502, 503].map(Fault::status);
        for fault in statuses.into_iter().chain([Fault::Disconnect]) {
            let rule = |method| Rule::new(method, "/networks", fault.clone()).times(1);
            let rules = ["POST", "PUT", "DELETE"].map(|method| w.cloud_proxy.add(rule(method)));
            make(w, Network, "net", json!({})).await;
            w.kube.edit(Network, "net", json!({"description": "edited"})).await;
            assert_eq!(sole(w, Network, "net").await["description"], "edited");
            remove(w, Network, "net").await;
            assert_eq!(rules.map(|rule| rule.hits()), [1; 3]);
        }
        assert_holds(&w.cloud, Network, &[]).await;
        assert_never_terminal(w).await;
    });
}

#[test]
fn a_real_400_is_shown_and_retried_until_its_cause_goes() {
    scenario(async |w| {
        let _manager = w.manager(&[]).await;
        let network = make(w, Network, "net", json!({})).await;
        let overlapping = plant_subnet(&w.cloud, &network, "10.0.0.0/25").await;
        w.kube.create(Subnet, "subnet", subnet_spec()).await;
        failing(w, Subnet, "subnet", "overlaps with another subnet").await;
        w.cloud.delete(Subnet, &overlapping).await;
        assert_eq!(sole(w, Subnet, "subnet").await["cidr"], "10.0.0.0/24");
    });
}

#[test]
fn retry_after_is_honoured() {
    scenario(async |w| {
        let throttled = Fault::Refuse(Reply::error(429).header("retry-after", "3"));
        w.cloud_proxy.add(Rule::new("POST", "/networks$", throttled).times(1));
        let _manager = w.manager(&[]).await;
        w.kube.create(Network, "net", json!({})).await;
        failing(w, Network, "net", "429").await;
        w.kube.edit(Network, "net", json!({"description": "no reason to hurry"})).await;
        sole(w, Network, "net").await;
        let creates = w.cloud_proxy.calls("POST", "/networks$");
        assert!(creates[1].at - creates[0].at >= secs(3));
    });
}

#[test]
fn a_501_is_a_visible_terminal_error() {
    scenario(async |w| {
        w.cloud_proxy.add(Rule::new("POST", "/networks$", Fault::status(501)).times(1));
        let _manager = w.manager(&[]).await;
        w.kube.create(Network, "net", json!({})).await;
        assert_eq!(w.kube.says(Network, "net", "501").await.reason(), "InvalidConfiguration");
        tokio::time::sleep(secs(2)).await;
        assert_holds(&w.cloud, Network, &[]).await;
        w.kube.edit(Network, "net", json!({"description": "edited"})).await;
        sole(w, Network, "net").await;
    });
}

#[test]
fn a_failed_list_is_never_an_empty_one() {
    scenario(async |w| {
        let first = w.cloud.create(Network, json!({"name": "net"})).await;
        let second = w.cloud.create(Network, json!({"name": "net"})).await;
        let _manager = w.manager(&[]).await;
        for (status, later_page) in [(403, false), (500, false), (403, true), (500, true)] {
            let on_page = move |call: &Call| call.parameter("marker").is_some() == later_page;
            let refusal = Rule::new("GET", "/networks$", Fault::status(status)).when(on_page);
            let rules = [refusal, small_pages()].map(|rule| w.cloud_proxy.add(rule));
            w.kube.create(Network, "net", json!({})).await;
            w.kube.import(Network, "import", json!({"filter": {"name": "net"}})).await;
            for name in ["net", "import"] {
                let object = failing(w, Network, name, &status.to_string()).await;
                assert!(object.message().contains("injected fault"));
                remove(w, Network, name).await;
            }
            rules.iter().for_each(RuleHandle::lift);
        }
        assert_eq!(writes(w), [""; 0]);
        assert_holds(&w.cloud, Network, &[&first, &second]).await;
    });
}

#[test]
fn a_doubtful_404_is_settled_by_a_list() {
    scenario(async |w| {
        let _manager = w.manager(&[RESYNC]).await;
        let id = make(w, Network, "net", json!({})).await;
        let page = Reply::new(404, "<html><body>No such page</body></html>".into());
        let rule = w.cloud_proxy.add(Rule::new("GET", &id, Fault::Refuse(page)));
        failing(w, Network, "net", "404").await;
        rule.hit(3).await;
        assert_holds(&w.cloud, Network, &[&id]).await;

        w.cloud.delete(Network, &id).await;
        w.kube.until(Network, "net", |it| it.is_settled() && it.id() != id).await;
        sole(w, Network, "net").await;

        // Keystone hides from a member whether a project exists, and refuses the list as well.
        w.kube.import(Project, "hidden", json!({"id": w.admin.project_id})).await;
        failing(w, Project, "hidden", "403").await;
    });
}

#[test]
fn a_hanging_cloud_holds_up_no_other_and_its_calls_time_out() {
    scenario(async |w| {
        let slow = w.new_cloud_proxy(None).await;
        let hang = slow.add(Rule::new("GET", "/networks$", Fault::Hang));
        put_entry(w, "slow", &w.clouds_yaml(&slow)["clouds"]["openstack"]).await;
        let held = ["a", "b", "c"];
        for name in held {
            network_with(w, name, "slow", "openstack").await;
        }
        let manager = w.manager(&["--concurrency=2", "--request-timeout=10m"]).await;
        hang.hit(2).await;
        w.kube.create(Network, "fast", json!({})).await;
        sole(w, Network, "fast").await;
        assert_eq!(hang.hits(), 2);
        drop(manager);

        let delay = slow.add(Rule::new("GET", "/networks$", Fault::Delay(secs(10))));
        hang.lift();
        let manager = w.manager(&["--request-timeout=2s"]).await;
        delay.hit(1).await;
        let sent = Instant::now();
        failing(w, Network, "a", "GET networks").await;
        assert!(sent.elapsed() < secs(9), "it took {:?}", sent.elapsed());
        drop(manager);

        delay.lift();
        let _manager = w.manager(&[]).await;
        for name in held {
            w.kube.settled(Network, name).await;
        }
        assert_eq!(w.cloud.list(Network).await.len(), 4);
    });
}
