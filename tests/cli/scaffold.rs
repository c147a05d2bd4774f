//! Creating a crate, and adding, updating and removing kinds.

use crate::support::{Output, Sandbox};

#[test]
fn the_main_command_gives_a_whole_crate_and_says_what_is_next() {
    let sandbox = Sandbox::new();
    let command = "scaffold --kind LoadBalancer --client load-balancer \
                   --optional-dependency Subnet,Network,Port,Flavor,Project --out my-controller";
    sandbox
        .run(command)
        .exits(0)
        .says("LoadBalancerFlavor")
        .says("Next:\n  cd my-controller\n  cargo test\n");
    insta::assert_snapshot!(sandbox.read("my-controller/orc.toml"), @r#"
    #:schema ./.orc/schema.json
    # What this crate is generated from. After a change, run `orc-scaffold regenerate`.
    version = 1

    [crate]
    name = "my-controller"

    [kinds.LoadBalancer]
    client = "load-balancer"
    optional-dependencies = ["Subnet", "Network", "Port", "Flavor", "Project"]
    "#);
    assert!(sandbox.exists("my-controller/src/kinds/load_balancer/hooks.rs"));
    assert!(sandbox.exists("my-controller/runtime/src/lib.rs"));
    sandbox.run_untouched(command).exits(0).says("is up to date");
}

#[test]
fn the_folder_defaults_to_the_kind_and_then_to_the_crate_one_is_in() {
    let sandbox = Sandbox::new();
    sandbox.run("scaffold --kind security_group --runtime-path rt").exits(0);
    let inside = sandbox.path("security-group-controller");
    Output::of(sandbox.command("scaffold --kind Domain").current_dir(&inside))
        .exits(0)
        .says("Domain, SecurityGroup");
    Output::of(sandbox.command("regenerate --check").current_dir(&inside)).exits(0);
    assert!(sandbox.read("security-group-controller/Cargo.toml").contains("\"../rt\""));
    sandbox.run_untouched("regenerate").exits(2).says("there is no orc.toml in the current folder");
}

#[test]
fn any_folder_gives_a_usable_name() {
    let sandbox = Sandbox::new();
    for (folder, name) in [
        ("deep/My_Crate.v2", "my-crate-v2"),
        ("2fa", "controller-2fa"),
        ("type", "controller-type"),
    ] {
        sandbox.run(&format!("scaffold --kind Domain --runtime-path rt --out {folder}")).exits(0);
        assert!(
            sandbox.read(&format!("{folder}/orc.toml")).contains(&format!("name = \"{name}\""))
        );
    }
}

#[test]
fn a_dry_run_shows_the_plan_and_creates_nothing() {
    let sandbox = Sandbox::new();
    sandbox
        .run_untouched("scaffold --kind Domain --out a/b --dry-run")
        .exits(0)
        .says("create  Cargo.toml")
        .says("Nothing was written");
}

#[test]
fn kinds_are_added_and_updated_with_the_comments_kept() {
    let sandbox = Sandbox::with_crate();
    sandbox.replace("c/orc.toml", "[kinds.Domain]", "# Ours.\n[kinds.Domain] # since May");
    sandbox.run("scaffold --kind SecurityGroup --out c").exits(0);
    sandbox.run("scaffold --kind Project --optional-dependency Domain --out c").exits(0);
    sandbox.run("scaffold --kind project --required-dependency Domain --force --out c").exits(0);
    let config = sandbox.read("c/orc.toml");
    assert!(config.contains("# Ours.\n[kinds.Domain] # since May\n"), "{config}");
    assert!(
        config.ends_with("optional-dependencies = []\nrequired-dependencies = [\"Domain\"]\n"),
        "{config}"
    );
    assert!(sandbox.exists("c/src/kinds/security_group/actuator.rs"));
}

#[test]
fn a_kind_may_have_a_name_of_its_own() {
    let sandbox = Sandbox::with_crate();
    sandbox.run("scaffold --kind Team --client keystone --resource groups --out c").exits(0);
    sandbox.run("scaffold --kind Team --optional-dependency Domain --out c").exits(0);
    assert!(
        sandbox
            .read("c/orc.toml")
            .contains("[kinds.Team]\nclient = \"identity\"\nresource = \"/v3/groups\"\n")
    );
    sandbox.run("explain team --out c").exits(0).says("domainRef");
}

#[test]
fn a_preset_adds_its_kinds() {
    let sandbox = Sandbox::new();
    let plan = sandbox
        .run("scaffold --preset octavia --runtime-path rt --dry-run --format json")
        .exits(0)
        .json();
    assert_eq!(plan["out"], "octavia-controller");
    for kind in ["LoadBalancer", "Listener", "Pool", "Member", "HealthMonitor"] {
        assert!(plan["kinds"].as_array().unwrap().contains(&kind.into()), "{kind}");
    }
}

#[test]
fn removing_a_kind_undoes_adding_it() {
    let (sandbox, untouched) = (Sandbox::with_crate(), Sandbox::with_crate());
    sandbox.run("scaffold --kind SecurityGroup --out c").exits(0);
    sandbox
        .run_untouched("remove SecurityGroup --out c --dry-run")
        .exits(0)
        .says("remove  src/kinds/security_group/hooks.rs");
    sandbox.run("remove security-group --out c").exits(0);
    assert!(sandbox.files("c") == untouched.files("c"));
    assert!(!sandbox.exists("c/src/kinds/security_group"));
    sandbox.run_untouched("remove Domian --out c").exits(2).says("did you mean `Domain`?");
}

#[test]
fn removing_a_kind_spares_what_was_edited() {
    let sandbox = Sandbox::with_crate();
    sandbox.run("scaffold --kind SecurityGroup --out c").exits(0);
    sandbox.append("c/src/kinds/security_group/hooks.rs", "// mine\n");
    sandbox.append("c/src/kinds/security_group/actuator.rs", "// mine\n");
    sandbox.write("c/src/kinds/security_group/notes.txt", "mine\n");
    sandbox
        .run("remove SecurityGroup --out c")
        .exits(0)
        .says("kept  src/kinds/security_group/hooks.rs");
    let left: Vec<_> = sandbox.files("c/src/kinds/security_group").into_keys().collect();
    assert_eq!(left, ["actuator.rs", "hooks.rs", "notes.txt"]);
}

#[test]
fn a_kind_that_another_needs_stays() {
    let sandbox = Sandbox::new();
    sandbox.run("scaffold --kind Listener --out c --runtime-path rt").exits(0);
    sandbox
        .run_untouched("remove LoadBalancer --out c")
        .exits(2)
        .says("only because Listener refers to it");
    sandbox.run("scaffold --kind LoadBalancer --out c").exits(0);
    sandbox.run("remove LoadBalancer --out c").exits(0).says("still generated");
}

#[test]
fn a_helm_chart_comes_and_goes_with_its_setting() {
    let sandbox = Sandbox::new();
    let has_chart = || sandbox.exists("c/chart/Chart.yaml");
    sandbox.run("scaffold --kind Domain --out c --runtime-path rt").exits(0);
    assert!(!has_chart());

    sandbox.run("scaffold --helm --out c").exits(0);
    assert!(has_chart());
    assert_eq!(
        sandbox.read("c/chart/files/crds/domains.yaml"),
        sandbox.read("c/config/crd/domains.yaml")
    );
    assert!(sandbox.read("c/chart/templates/deployment.yaml").contains("{{ .Values.replicas }}"));
    assert!(sandbox.read("c/README.md").contains("helm install c ./chart"));

    // Losing the chart's copy of a CRD is no breaking change.
    sandbox.replace("c/orc.toml", "helm = true", "helm = false");
    sandbox.run("regenerate --out c").exits(0);
    assert!(!has_chart());
}
