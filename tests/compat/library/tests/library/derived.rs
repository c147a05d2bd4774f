//! What is derived from a model: CRD schemas, examples and explanations.

use orc_scaffold::api::Verb;
use orc_scaffold::catalog::Catalog;
use orc_scaffold::config::{FieldSettings, KindSettings};
use orc_scaffold::model::examples::Examples;
use orc_scaffold::model::{crd, explain, identify, rows};
use serde_json::{json, to_value};

use crate::network;

#[test]
fn crd_schemas_follow_the_kind() {
    let mut kind = network().model.kinds.remove(0);
    let resource = to_value(crd::resource(&kind)).unwrap();
    assert_eq!(resource["properties"]["mtu"]["type"], "integer");
    assert_eq!(resource["properties"]["mtu"]["maximum"], 9000);
    assert_eq!(to_value(crd::filter(&kind)).unwrap()["properties"]["name"]["type"], "string");
    assert_eq!(to_value(crd::status(&kind)).unwrap()["properties"]["subnets"]["type"], "array");
    assert_eq!(crd::immutable_message(&kind, kind.input("mtu").unwrap()), None);

    let mtu = kind.inputs.iter_mut().find(|input| input.wire == "mtu").unwrap();
    (mtu.required, mtu.update) = (true, None);
    assert_eq!(to_value(crd::resource(&kind)).unwrap()["required"], json!(["mtu"]));
    assert!(crd::immutable_message(&kind, kind.input("mtu").unwrap()).unwrap().contains("mtu"));
    let [spec, ..] = rows(&kind);
    assert!(spec.iter().any(|row| row.name == "mtu" && row.required && !row.mutable));
}

#[test]
fn examples_are_objects_of_the_kind() {
    let model = network().model;
    let (examples, kind) = (Examples::new(&model), &model.kinds[0]);
    let sample = examples.sample(kind).pop().unwrap();
    assert_eq!(sample["apiVersion"], "net.example.com/v1alpha1");
    assert_eq!(sample["kind"], "Network");

    let cases = examples.cases(kind);
    let create = cases.iter().find(|case| case.scenario == "create-minimal").unwrap();
    assert_eq!(create.steps[0].resources[0]["kind"], "Network");
    assert!(cases.iter().any(|case| case.scenario == "import"));
}

#[test]
fn example_calls_follow_the_collection() {
    let mut model = network().model;
    let create = Examples::new(&model).unit_tests(&model.kinds[0]).create.unwrap();
    assert_eq!((create.method, &*create.path), (Verb::Post, "networks"));
    assert!(create.body.unwrap()["network"]["name"].is_string());

    let collection = &mut model.kinds[0].collection;
    collection.path = "wires".to_owned();
    collection.envelope = Some("wire".to_owned());
    let create = Examples::new(&model).unit_tests(&model.kinds[0]).create.unwrap();
    assert_eq!((create.method, &*create.path), (Verb::Post, "wires"));
    assert!(create.body.unwrap()["wire"]["name"].is_string());
}

#[test]
fn a_kind_is_explained_with_the_settings_given() {
    let catalog = Catalog::builtin();
    let identity = identify(catalog, "subnet", None, None).unwrap();
    assert_eq!((&*identity.kind, &*identity.client), ("Subnet", "network"));
    let explanation = explain(catalog, &identity, None).unwrap();
    assert!(explanation.dependencies.iter().any(|it| it.kind == "Network" && it.required));
    assert!(explanation.spec.iter().any(|row| row.wire == "cidr" && !row.mutable));

    let cidr = FieldSettings { rename: Some("range".to_owned()), ..FieldSettings::default() };
    let fields = [("cidr".to_owned(), cidr)].into();
    let settings = KindSettings { fields, ..KindSettings::default() };
    let explanation = explain(catalog, &identity, Some(&settings)).unwrap();
    assert!(explanation.spec.iter().any(|row| row.wire == "cidr" && row.name == "range"));

    let problems = identify(catalog, "Subnett", None, None).unwrap_err();
    assert!(problems[0].help.as_ref().unwrap().contains("Subnet"));
}
