//! A model that is inspected, altered and rendered again.

use std::fs;
use std::time::Duration;

use orc_scaffold::api::Verb;
use orc_scaffold::catalog::{Catalog, Provider};
use orc_scaffold::config::Rule;
use orc_scaffold::model::{self, Crate};
use orc_scaffold::output::{Files, Owner};
use orc_scaffold::render::engine::Templates;
use orc_scaffold::render::render;

use crate::{ACTUATOR, CRD, NETWORK, assert_gained, has, network};

fn rendered(model: &Crate) -> Files {
    render(model, &Templates::builtin()).unwrap()
}

#[test]
fn the_model_says_how_the_api_is_called() {
    let Crate { name, group, provider, kinds, .. } = network().model;
    assert_eq!((&*name, &*group), ("net-controller", "net.example.com"));
    assert_eq!((&*provider.name, provider.plain), ("OpenStack", None));

    let [kind] = &kinds[..] else { panic!("{} kinds", kinds.len()) };
    let collection = &kind.collection;
    assert_eq!((&*collection.client, &*collection.path), ("network", "networks"));
    assert_eq!(collection.envelope.as_deref(), Some("network"));
    assert_eq!(collection.list_key.as_deref(), Some("networks"));
    assert_eq!((collection.create_verb, collection.update_verb), (Verb::Post, Verb::Put));
    assert_eq!(collection.cascades_to, ["subnets"]);
    assert_eq!(kind.input("admin_state_up").unwrap().name.json, "adminStateUp");
    assert!(kind.updated_in_body().any(|(input, _)| input.wire == "mtu"));
    assert!(kind.states.as_ref().unwrap().ready.contains(&"ACTIVE".to_owned()));
}

#[test]
fn building_and_rendering_is_generating() {
    let config = orc_compat_library::read(NETWORK).unwrap();
    let files = rendered(&model::build(Catalog::builtin(), &config).unwrap());
    assert!(files == network().files);
    assert_eq!(files[ACTUATOR].owner, Owner::Generator);
    assert_eq!(files["src/kinds/network/hooks.rs"].owner, Owner::User);
}

#[test]
fn changes_to_the_crate_are_rendered() {
    let before = network();
    let mut model =
        Crate { name: "renamed".to_owned(), helm: true, runtime_path: None, ..before.model };
    model.provider = Provider { secret: "our-credentials".to_owned(), ..model.provider };
    model.kinds[0].provider = model.provider.clone();

    let after = rendered(&model);
    assert_gained(&before.files, &after, "Cargo.toml", r#"name = "renamed""#);
    assert_gained(&before.files, &after, "config/samples/network.yaml", "our-credentials");
    for path in ["chart/Chart.yaml", "runtime/src/lib.rs"] {
        assert!(after.contains_key(path) && !before.files.contains_key(path), "{path}");
    }
}

#[test]
fn changes_to_a_kind_are_rendered() {
    let mut generated = network();
    let kind = &mut generated.model.kinds[0];
    kind.doc = "A wire between servers.".to_owned();
    kind.ready_period = Duration::from_secs(47);
    kind.states.as_mut().unwrap().ready.push("HUMMING".to_owned());
    kind.rules.push(Rule { rule: "has(self.mtu)".to_owned(), message: "mtu is a must".to_owned() });
    let mtu = kind.inputs.iter_mut().find(|input| input.wire == "mtu").unwrap();
    mtu.doc = "How big a frame may be.".to_owned();

    let after = rendered(&generated.model);
    for (path, text) in [
        (CRD, "A wire between servers."),
        (CRD, "mtu is a must"),
        (CRD, "How big a frame may be."),
        (ACTUATOR, "from_secs(47)"),
        (ACTUATOR, r#""HUMMING""#),
    ] {
        assert_gained(&generated.files, &after, path, text);
    }
}

#[test]
fn changes_to_a_collection_are_rendered() {
    let mut generated = network();
    let collection = &mut generated.model.kinds[0].collection;
    collection.path = "wires".to_owned();
    collection.item_path = "wires/{id}".to_owned();
    collection.list_path = "wires/detail".to_owned();
    collection.envelope = Some("one_wire".to_owned());
    collection.list_key = Some("all_wires".to_owned());
    collection.list_query.push(("depth".to_owned(), "full".to_owned()));
    collection.update_verb = Verb::Patch;
    collection.read_after_create = true;
    collection.cascades_to.clear();

    let after = rendered(&generated.model);
    for text in [
        r#""wires""#,
        r#""wires/detail""#,
        r#""one_wire""#,
        r#""all_wires""#,
        r#""depth""#,
        "Verb::Patch",
        "read_after_create",
    ] {
        assert_gained(&generated.files, &after, ACTUATOR, text);
    }
    assert_gained(&after, &generated.files, ACTUATOR, "cascades_to");
}

#[test]
fn a_template_of_our_own_sees_the_altered_model() {
    let folder = tempfile::tempdir().unwrap();
    let builtin = Templates::builtin();
    let (name, _) = builtin.iter().find(|(name, _)| name.starts_with("README.md")).unwrap();
    let text = "{% for kind in kinds %}{{ kind.name }}: {{ kind.doc }}{% endfor %}\n";
    fs::write(folder.path().join(name), text).unwrap();

    let mut model = network().model;
    model.kinds[0].doc = "A wire.".to_owned();
    let files = render(&model, &Templates::with_overrides(folder.path()).unwrap()).unwrap();
    assert!(has(&files, "README.md", "Network: A wire."));
}
