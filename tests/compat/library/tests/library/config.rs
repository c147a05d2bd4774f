//! A `Config` that is read, built or altered.

use std::time::Duration;

use orc_compat_library::{for_openstack, read};
use orc_scaffold::config::{
    ApiSettings, Config, CrateSettings, DependencySpec, Editor, External, FieldSettings,
    KindSettings, Need, Period, Polling, Source, VERSION,
};
use orc_scaffold::model::Target;
use orc_scaffold::problem::Place;

use crate::{ACTUATOR, CRD, NETWORK, assert_gained, has, network};

#[test]
fn a_literal_means_the_same_as_the_file() {
    let mtu = FieldSettings { maximum: Some(9000.into()), ..FieldSettings::default() };
    let kind = KindSettings {
        client: Some("network".to_owned()),
        fields: [("mtu".to_owned(), mtu)].into(),
        ..KindSettings::default()
    };
    let config = Config {
        version: VERSION,
        package: CrateSettings {
            name: "net-controller".to_owned(),
            group: Some("net.example.com".to_owned()),
            with_dependencies: false,
            helm: false,
            runtime_path: Some("../runtime".to_owned()),
            templates: None,
        },
        openapi: None,
        kinds: [("Network".to_owned(), kind)].into(),
        external: [].into(),
    };
    assert_eq!(Config { version: 1, ..config.clone() }, read(NETWORK).unwrap());

    let files = for_openstack(&config).unwrap().files;
    assert!(files == network().files);
    assert!(has(&files, CRD, "name: networks.net.example.com"));
    assert!(has(&files, CRD, "maximum: 9000"));
}

#[test]
fn settings_changed_after_reading_take_effect() {
    let mut config = read(NETWORK).unwrap();
    config.package.name = "renamed".to_owned();
    config.package.helm = true;
    let kind = &mut config.kinds["Network"];
    kind.doc = Some("A wire between servers.".to_owned());
    kind.polling = Polling { ready: Some(Period(Duration::from_secs(47))), delete: None };
    kind.api = ApiSettings {
        list_key: Some("every_network".to_owned()),
        read_after_create: Some(true),
        ..ApiSettings::default()
    };
    kind.fields["mtu"].maximum = Some(4321.into());
    kind.fields["mtu"].rename = Some("frameSize".to_owned());

    let (before, after) = (network(), for_openstack(&config).unwrap());
    let collection = &after.model.kinds[0].collection;
    assert_eq!(collection.list_key.as_deref(), Some("every_network"));
    assert!(collection.read_after_create);
    for (path, text) in [
        ("Cargo.toml", r#"name = "renamed""#),
        (CRD, "A wire between servers."),
        (CRD, "maximum: 4321"),
        (CRD, "frameSize:"),
        (ACTUATOR, "from_secs(47)"),
        (ACTUATOR, r#""every_network""#),
    ] {
        assert_gained(&before.files, &after.files, path, text);
    }
    assert!(after.files.contains_key("chart/Chart.yaml"));
    assert!(!before.files.contains_key("chart/Chart.yaml"));
}

#[test]
fn a_setting_that_is_taken_away_is_gone() {
    let mut config = read(&format!("{NETWORK}[kinds.Network.api]\nlist-key = \"nets\"\n")).unwrap();
    assert_eq!(config.kinds["Network"].api.list_key.as_deref(), Some("nets"));
    config.kinds["Network"].api.list_key = None;
    assert!(for_openstack(&config).unwrap().files == network().files);
}

#[test]
fn kinds_can_be_exchanged_and_left_to_another_manager() {
    let mut config = read(NETWORK).unwrap();
    config.kinds.clear();
    let needs = DependencySpec { kind: "Network".to_owned(), field: None };
    let subnet = KindSettings { required_dependencies: vec![needs], ..KindSettings::default() };
    config.kinds.insert("Subnet".to_owned(), subnet);
    config.external.insert("Network".to_owned(), External { group: "else.example.com".to_owned() });

    let generated = for_openstack(&config).unwrap();
    let served: Vec<_> = generated.model.kinds.iter().map(|kind| kind.name()).collect();
    assert_eq!(served, ["Subnet"]);
    assert!(generated.model.external.contains(&Target {
        name: "Network".to_owned(),
        group: "else.example.com".to_owned(),
        plural: "networks".to_owned(),
    }));
    assert!(has(&generated.files, "config/crd/subnets.yaml", "networkRef:"));
    assert!(!generated.files.contains_key(CRD));
}

#[test]
fn the_editor_writes_what_the_reader_reads() {
    let mut editor = Editor::of(&format!("# Ours.\n{NETWORK}")).unwrap();
    editor.set(&["crate"], "helm", true);
    editor.add_dependency("Network", Need::Optional, &"Project".parse().unwrap());
    let text = editor.to_string();
    assert!(text.starts_with("# Ours.\n"));

    let config = read(&text).unwrap();
    assert!(config.package.helm);
    let dependencies = config.kinds["Network"].dependencies().map(ToString::to_string);
    assert_eq!(dependencies.collect::<Vec<_>>(), ["Project"]);
}

#[test]
fn a_mistake_can_be_traced_to_its_line() {
    let text = NETWORK.replace("fields.mtu", "fields.mtuu");
    let problems = for_openstack(&read(&text).unwrap()).unwrap_err();
    let [problem] = &problems.0[..] else { panic!("{problems}") };
    let Place::Setting(keys) = &problem.place else { panic!("{problem:?}") };
    assert_eq!(keys, &["kinds", "Network", "fields", "mtuu"]);
    assert!(problem.help.as_ref().unwrap().contains("`mtu`"));

    let place = Source { name: "orc.toml", text: &text }.locate(keys);
    let Some(Place::Text { span, .. }) = place else { panic!("{place:?}") };
    assert!(text[span].contains("mtuu"));

    let unknown = read(&NETWORK.replace("client =", "cliant =")).unwrap_err();
    assert!(unknown.to_string().contains("cliant"));
}
