//! The command lines of ORC's Go scaffolder.

use crate::support::Sandbox;

const SDK: &str = "github.com/gophercloud/gophercloud/v2/openstack";

#[test]
fn the_go_command_line_gives_the_same_crate_as_ours() {
    let sandbox = Sandbox::new();
    let go = format!(
        "-interactive=false -kind=LoadBalancer -gophercloud-client=NewLoadBalancerV2 \
         -gophercloud-module={SDK}/loadbalancer/v2/loadbalancers \
         -optional-create-dependency Subnet -optional-create-dependency Network -optional-create-dependency Port \
         -optional-create-dependency Flavor -optional-create-dependency Project"
    );
    sandbox.run(&go).exits(0);
    sandbox.run_untouched(&format!("scaffold {go}")).exits(0);
    sandbox.run("scaffold --kind LoadBalancer --optional-dependency Subnet,Network,Port,Flavor,Project --out ours/load-balancer-controller").exits(0);
    sandbox.assert_same("load-balancer-controller", "ours/load-balancer-controller");
}

#[test]
fn the_other_go_flags_are_understood() {
    let sandbox = Sandbox::new();
    let go = format!(
        "-interactive -kind Project -gophercloud-client NewIdentityV3 -gophercloud-module {SDK}/identity/v3/projects \
         -gophercloud-type Project -openstack-json-object project -available-polling-period 15 -deleting-polling-period=0 \
         -required-create-dependency Domain -import-dependency Domain -runtime-path rt"
    );
    sandbox.run(&go).exits(0);
    let config = sandbox.read("project-controller/orc.toml");
    let expected = "required-dependencies = [\"Domain\"]\nimport-dependencies = [\"Domain\"]\n\n[kinds.Project.polling]\nready = \"15s\"\n";
    assert!(config.ends_with(expected), "{config}");
    sandbox
        .run_untouched("-kind=Project -gophercloud-client=NewNothingV1")
        .exits(2)
        .says("unknown client `nothing`");
}

#[test]
fn a_module_that_the_catalog_lacks_gives_a_custom_kind() {
    let sandbox = Sandbox::new();
    let go = format!(
        "-interactive=false -kind TapMirror -gophercloud-client NewNetworkV2 -gophercloud-type TapMirror \
         -gophercloud-module {SDK}/networking/v2/extensions/taas/tapmirrors -runtime-path rt -out c"
    );
    let output = sandbox.run(&go).exits(0).says("TapMirror  network  /v2.0/taas/tap_mirrors  no");
    let page = sandbox.read("c/docs/tapmirror.md");
    assert!(!output.stdout.contains("verified") && !page.contains("verified"), "{page}");
    sandbox.run_untouched(&go).exits(0);
    sandbox.run(&format!("{go} -openstack-json-object mirror")).exits(0);
    assert!(sandbox.read("c/src/kinds/tap_mirror/actuator.rs").contains(".envelope(\"mirror\")"));
}
