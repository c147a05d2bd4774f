//! A controller for an API that an OpenAPI document describes.

use orc_compat_library::{for_document, read};
use orc_scaffold::Generated;
use orc_scaffold::api::{Api, Schema, Type, Verb, openapi};
use orc_scaffold::catalog::Catalog;
use orc_scaffold::render::engine::Templates;
use orc_scaffold::render::render;

use crate::assert_gained;

const CONFIG: &str = include_str!("../../inputs/shop.toml");
const DOCUMENT: &str = include_str!("../../inputs/shop.yaml");

fn shop(amend: impl FnOnce(&mut Api)) -> Generated {
    for_document(&read(CONFIG).unwrap(), DOCUMENT, amend).unwrap()
}

#[test]
fn a_document_becomes_resources_and_then_a_catalog() {
    let api = openapi::read("shop.yaml", DOCUMENT).unwrap();
    assert_eq!((&*api.title, &*api.base_path), ("Shop", "/v1"));
    let [racks, books] = &api.resources[..] else { panic!("{:?}", api.resources) };
    assert_eq!(racks.update.as_ref().unwrap().verb, Verb::Patch);
    assert_eq!(racks.create.fields["width"].limits.maximum, Some(200.into()));
    assert_eq!(books.parents().collect::<Vec<_>>(), ["rack_id"]);
    assert!(books.update.is_none() && books.create.fields["author"].required);

    let catalog = Catalog::inferred(api, &read(CONFIG).unwrap().openapi.unwrap()).unwrap();
    let mut kinds: Vec<_> = catalog.entries().map(|entry| &*entry.kind).collect();
    kinds.sort_unstable();
    assert_eq!(kinds, ["Book", "Rack"]);
}

#[test]
fn a_nested_resource_refers_to_its_parent() {
    let model = shop(|_| {}).model;
    assert_eq!(model.provider.plain.unwrap().base_path, "/v1");
    let book = model.kinds.iter().find(|kind| kind.name() == "Book").unwrap();
    assert!(book.is_nested());
    let rack = book.dependencies.iter().find(|it| it.path == "rackRef").unwrap();
    assert!(rack.parent && rack.required);
    assert_eq!(rack.target.as_ref().unwrap().name, "Rack");
}

#[test]
fn changes_to_the_api_take_effect() {
    let before = shop(|_| {}).files;
    let after = shop(|api| {
        api.base_path = "/v7".to_owned();
        let racks = &mut api.resources[0];
        racks.envelope = Some("one_rack".to_owned());
        racks.create.fields.insert("wood_kind".to_owned(), Schema::from(Type::String));
    });
    assert_gained(&before, &after.files, "config/crd/racks.yaml", "woodKind:");
    assert_gained(&before, &after.files, "src/kinds/rack/actuator.rs", r#""one_rack""#);
    assert_eq!(after.model.provider.plain.unwrap().base_path, "/v7");
}

#[test]
fn changes_to_the_provider_take_effect() {
    let mut config = read(CONFIG).unwrap();
    let settings = config.openapi.as_mut().unwrap();
    settings.headers.insert("X-Branch".to_owned(), "north".to_owned());
    let mut generated = for_document(&config, DOCUMENT, |_| {}).unwrap();
    assert_gained(&shop(|_| {}).files, &generated.files, "src/main.rs", r#""X-Branch""#);

    let plain = generated.model.provider.plain.as_mut().unwrap();
    plain.key_header = Some("X-Shop-Key".to_owned());
    plain.query.push(("edition".to_owned(), "2".to_owned()));
    let after = render(&generated.model, &Templates::builtin()).unwrap();
    assert_gained(&generated.files, &after, "src/main.rs", r#""X-Shop-Key""#);
    assert_gained(&generated.files, &after, "src/main.rs", r#""edition""#);
}

#[test]
fn changes_to_the_catalog_take_effect() {
    let config = read(CONFIG).unwrap();
    let api = openapi::read("shop.yaml", DOCUMENT).unwrap();
    let mut catalog = Catalog::inferred(api, config.openapi.as_ref().unwrap()).unwrap();
    catalog.provider.secret = "till-key".to_owned();
    let after = orc_scaffold::generate(&catalog, &config, &Templates::builtin()).unwrap();
    assert_gained(&shop(|_| {}).files, &after.files, "config/samples/rack.yaml", "till-key");
}
