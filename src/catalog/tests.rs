use std::sync::Arc;

use super::{Catalog, Conventions, Login};
use crate::output::Files;
use crate::stages::api::openapi;
use crate::stages::config::{Config, OpenApi};
use crate::stages::generate;
use crate::stages::render::engine::Templates;

/// OpenStack's conventions take its `owner_id` for an ID, and a document's do not.
const DOCUMENT: &str = include_str!("shop.yaml");

fn render(catalog: &Catalog) -> Files {
    let text = "version = 1\n[crate]\nname = 'shop'\ngroup = 'shop.example.com'\n\
                [kinds.Shelf]\nresource = '/shelves'\nplural = 'shelves'";
    let config: Config = toml::from_str(text).unwrap();
    generate(catalog, &config, &Templates::builtin()).unwrap().files
}

#[test]
fn the_login_changes_the_credentials_and_not_the_fields() {
    let api = openapi::read("shop.yaml", DOCUMENT).unwrap();
    let mut catalog = Catalog::inferred(api, &OpenApi::default()).unwrap();
    let by_key = render(&catalog);
    catalog.provider.login = Login::Keystone;
    let by_keystone = render(&catalog);

    for (path, sign) in [
        ("src/main.rs", "OpenStack::new"),
        ("Cargo.toml", "\"openstack\""),
        ("config/crd/shelves.yaml", "cloudName"),
        ("config/samples/shelf.yaml", "cloudName"),
    ] {
        assert!(by_keystone[path].text.contains(sign), "{path}");
        assert!(!by_key[path].text.contains(sign), "{path}");
    }
    let types = "src/kinds/shelf/types.rs";
    assert_eq!(by_key[types], by_keystone[types]);

    let services = Arc::make_mut(&mut catalog.services);
    services[0].conventions = Conventions::OpenStack;
    assert_ne!(render(&catalog)[types], by_keystone[types]);
}
