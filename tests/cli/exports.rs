//! The settings for `manager export`.

use crate::support::Sandbox;

const NEW: &str = "scaffold --kind Network --runtime-path rt --out c --set kinds.Network.export";

#[test]
fn they_reach_the_actuator() {
    let sandbox = Sandbox::new();
    let actuator = |setting: &str| {
        sandbox.run(&format!("{NEW}.{setting}")).exits(0);
        sandbox.read("c/src/kinds/network/actuator.rs").split_whitespace().collect::<String>()
    };
    assert!(actuator("cloud-wide=false").contains(r#"Mirror::new("mtu")"#));
    assert!(!actuator("omit=['mtu']").contains(r#"Mirror::new("mtu")"#));
    assert!(actuator("except=[{name='ha-*'}]").contains(r#".except(&[&[("name","ha-*")]"#));
    assert!(actuator("cloud-wide=true").contains(".cloud_wide()"));
}

#[test]
fn a_mistake_in_one_is_named() {
    for (setting, message) in [
        ("omit=['mut']", "mtu"),
        ("owner=projekt_id", "project_id"),
        ("only=[{nam='a'}]", "name"),
        ("except=[{}]", "an empty pattern fits every resource"),
    ] {
        Sandbox::new().run_untouched(&format!("{NEW}.{setting}")).exits(2).says(message);
    }
}
