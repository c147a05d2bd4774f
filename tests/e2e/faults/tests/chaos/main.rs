//! The seeded chaos run: objects are created, edited and deleted while calls fail and the manager is killed.
//!
//! `ORC_SEED` fixes the script and the sequence of faults. Which call meets which fault depends on timing.

mod chain;
mod judge;
mod run;
mod script;
mod weather;

use orc_faults::{Fault, Rule, scenario, secs};

use crate::run::{Form, run};
use crate::weather::Failure;

#[test]
fn short() {
    scenario(async |w| {
        let (timeout, limit) = (secs(4), secs(300));
        let form = Form { octavia_chains: 1, neutron_chains: 4, kills: 3, timeout, limit };
        let report = run(w, &form).await;
        assert!(report.findings.is_empty(), "{report}");
    });
}

#[test]
#[ignore = "takes several minutes: use tests/e2e/run --chaos"]
fn full() {
    scenario(async |w| {
        let (timeout, limit) = (secs(8), secs(1200));
        let form = Form { octavia_chains: 5, neutron_chains: 40, kills: 12, timeout, limit };
        let report = run(w, &form).await;
        assert!(report.findings.is_empty(), "{report}");
        assert!(report.objects >= 200 && report.kills >= 20, "{report}");
        assert!(Failure::ALL.iter().all(|way| report.cloud.failures.contains_key(way)), "{report}");
    });
}

/// Only networks lose their record, since a second port or subnet would also keep the run from ending.
#[test]
fn the_check_fails_without_create_recovery() {
    scenario(async |w| {
        let forget = Fault::edit_request(|call| {
            call.body["status"].as_object_mut().map(|status| status.remove("pendingCreate"));
        });
        let records_a_create =
            |call: &orc_faults::Call| call.body["status"]["pendingCreate"].is_object();
        w.api_proxy.add(Rule::new("PATCH", "/networks/", forget).when(records_a_create));

        let (timeout, limit) = (secs(4), secs(300));
        let form = Form { octavia_chains: 0, neutron_chains: 2, kills: 1, timeout, limit };
        let report = run(w, &form).await;
        assert!(report.count(judge::Flaw::Duplicate) > 0, "{report}");
        assert!(report.count(judge::Flaw::Leak) > 0, "{report}");
    });
}
