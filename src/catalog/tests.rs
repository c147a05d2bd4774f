use super::{Catalog, Login};
use crate::output::Files;
use crate::stages::api::openapi;
use crate::stages::config::{Config, OpenApi};
use crate::stages::generate;
use crate::stages::render::engine::Templates;

/// OpenStack's conventions would make a reference of `owner_id`, or refuse it.
const DOCUMENT: &str = "
openapi: 3.0.0
info: { title: Shop, version: '1' }
components:
  schemas:
    Shelf:
      type: object
      properties:
        id: { type: string, readOnly: true }
        name: { type: string }
        owner_id: { type: string }
  responses:
    One:
      description: A shelf
      content: { application/json: { schema: { $ref: '#/components/schemas/Shelf' } } }
paths:
  /shelves:
    get:
      responses:
        '200':
          description: Shelves
          content:
            application/json:
              schema: { type: array, items: { $ref: '#/components/schemas/Shelf' } }
    post:
      requestBody:
        content: { application/json: { schema: { $ref: '#/components/schemas/Shelf' } } }
      responses: { '201': { $ref: '#/components/responses/One' } }
  /shelves/{id}:
    get: { responses: { '200': { $ref: '#/components/responses/One' } } }
    delete: { responses: { '204': { description: Gone } } }
";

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

    let services = std::sync::Arc::make_mut(&mut catalog.services);
    services[0].conventions = super::Conventions::OpenStack;
    assert_ne!(render(&catalog)[types], by_keystone[types]);
}
