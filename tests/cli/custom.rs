//! Kinds that the catalog lacks: custom ones, those of a further service, and client crates.

use serde_json::json;

use crate::support::Sandbox;

const RULE: &str = "scaffold --custom --kind FirewallRule --client network --resource fwaas/firewall_rules \
                    --out c --runtime-path rt";
const SHOP: &str = include_str!("../../src/catalog/shop.yaml");

#[test]
fn a_custom_kind_says_what_it_assumes() {
    let sandbox = Sandbox::new();
    let output = sandbox.run(&format!("{RULE} --optional-dependency Network")).exits(0);
    insta::assert_snapshot!(output.stdout);
    let crd = sandbox.read("c/config/crd/firewallrules.yaml");
    for field in ["name:", "description:", "networkRef:", "networkID:"] {
        assert!(crd.contains(field), "{field}");
    }
    sandbox.run_untouched("regenerate --check --out c").exits(0).says("/v2.0/fwaas/firewall_rules");
    sandbox.run("explain FirewallRule --out c").exits(0).says("networkRef").says("NOT IN ORC.TOML");
}

#[test]
fn a_path_is_taken_as_people_write_it() {
    let sandbox = Sandbox::new();
    let scaffold = |client: &str, path: &str| {
        sandbox.run_untouched(&format!(
            "scaffold --custom --kind Thing --client {client} --resource {path} --dry-run --runtime-path rt --format json"
        ))
    };
    for (client, path, expected) in [
        ("neutron", "/v2.0/things/", "network /v2.0/things"),
        ("network", "v2/things", "network /v2.0/things"),
        ("heat", "/v1/{tenant_id}/stacks", "orchestration /v1/stacks"),
        ("manila", "/v2/things", "shared-file-system /v2/things"),
        ("acme", "/v3/things", "acme /v3/things"),
        ("acme", "shops/{shop_id}/things", "acme /shops/{shop_id}/things"),
    ] {
        let found = &scaffold(client, path).exits(0).json()["resources"][0];
        let found = [&found["client"], &found["path"]].map(|it| it.as_str().unwrap()).join(" ");
        assert_eq!(found, expected);
    }
    scaffold("network", "/v3/things").exits(2).says("is not in the version v2.0 of network");
    scaffold("network", "things/{id}").exits(2).says("is an item's path");
    scaffold("network", "https://cloud/v2.0/things").exits(2).says("is a URL");
    scaffold("network", "things?x=1").exits(2).says("is no valid path");
    scaffold("a\"b", "things").exits(2).says("is no service's type");
    scaffold("netwrok", "things").exits(0).says("close to `network`");
    scaffold("swift", "containers").exits(2).says("Swift has no collections");
    scaffold("nova", "os-quota-sets").exits(0).says("this cannot work as it stands");
    scaffold("network", "ports").exits(0).says("this path is the known kind Port");
}

#[test]
fn references_go_both_ways_and_a_new_kind_renames_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{RULE} --set fields.firewall_policy_id.type=string")).exits(0);
    sandbox.run("scaffold --kind NetworkSegment --out c").exits(0);
    let crds = |kinds: [&str; 2]| kinds.map(|it| sandbox.read(&format!("c/config/crd/{it}.yaml")));
    let before = crds(["firewallrules", "networksegments"]);
    let policy = "scaffold --custom --kind FirewallPolicy --client network --resource fwaas/firewall_policies --out c";
    sandbox
        .run(&format!("{policy} --optional-dependency FirewallRule=rule_ids,NetworkSegment"))
        .exits(0);
    assert_eq!(crds(["firewallrules", "networksegments"]), before);
    let policies = sandbox.read("c/config/crd/firewallpolicies.yaml");
    assert!(policies.contains("ruleRefs:") && policies.contains("networkSegmentRef:"));

    sandbox
        .run_untouched("remove FirewallRule --out c")
        .exits(2)
        .says("FirewallPolicy refers to FirewallRule");
    sandbox
        .run_untouched("scaffold --kind FirewallRule --resource bgp-peers --out c")
        .exits(2)
        .says("stored objects would lose their resources");

    let add = r#"--set fields.firewall_policy_id.add=["create","response"]"#;
    sandbox
        .run(&format!("scaffold --kind Router --optional-dependency FirewallPolicy {add} --out c"))
        .exits(0);
    assert!(sandbox.read("c/config/crd/routers.yaml").contains("firewallPolicyRef:"));
}

#[test]
fn a_catalogs_reference_never_ends_at_a_namesake() {
    let sandbox = Sandbox::new();
    sandbox.run("scaffold --custom --kind Port --client ironic --resource ports --out c --runtime-path rt").exits(0);
    sandbox
        .run_untouched("scaffold --kind Trunk --out c")
        .exits(2)
        .says("Trunk refers to the Port at `/v2.0/ports` in network, but this crate's Port is `/v1/ports` in baremetal");
}

#[test]
fn examples_become_settings_however_they_are_saved() {
    let json = "{\"firewall_rule\": {\n\"id\": \"1\", \"name\": \"\", \"action\": \"\u{e4}\"}}\n";
    let windows = format!("\u{feff}{}", json.replace('\n', "\r\n"));
    let configs = [json, &windows].map(|text| {
        let sandbox = Sandbox::new();
        sandbox.write("rule.json", text);
        sandbox.run(&format!("{RULE} --example rule.json")).exits(0);
        sandbox.run_untouched(&format!("{RULE} --example rule.json")).exits(0);
        sandbox.delete("rule.json");
        sandbox.run_untouched("regenerate --check --out c").exits(0);
        sandbox.read("c/orc.toml")
    });
    assert_eq!(configs[0], configs[1]);
    assert!(configs[0].contains("action = { type = \"string\", test-values = [\"\u{e4}\"] }"));

    let sandbox = Sandbox::new();
    sandbox.write("big.json", " ".repeat((1 << 20) + 1));
    sandbox.write("rule.json", json);
    sandbox.run(&format!("{RULE} --example rule.json --set fields.action.drop=true")).exits(0);
    assert!(!sandbox.read("c/config/crd/firewallrules.yaml").contains("action:"));
    sandbox.run_untouched(&format!("{RULE} --example big.json")).exits(2).says("larger than 1 MiB");
    sandbox
        .run_untouched("scaffold --kind Port --example rule.json")
        .exits(2)
        .says("Port has a description");
}

#[test]
fn an_unknown_name_points_to_the_other_ways_and_to_no_far_name() {
    let sandbox = Sandbox::new();
    for flags in [
        "--kind TapMirror",
        "--kind Node --client ironic",
        "--kind Mirror --client network --resource taas/tap_mirrors",
    ] {
        let output = sandbox.run_untouched(&format!("scaffold {flags}")).exits(2);
        let output = output.says("--custom").says("--openapi").says("--client-crate");
        assert!(!output.stderr.contains("did you mean"), "{}", output.stderr);
    }
    sandbox.run_untouched("scaffold --kind Netwrok").exits(2).says("did you mean `Network`?");
}

#[test]
fn verified_is_shown_only_for_the_calls_that_were() {
    let sandbox = Sandbox::new();
    let proof = |flags: &str| {
        let line = format!("scaffold {flags} --dry-run --runtime-path rt --format json");
        sandbox.run(&line).exits(0).json()["resources"][0]["proof"].clone()
    };
    assert_eq!(proof("--kind AddressScope"), "verified");
    assert_eq!(
        proof(
            "--kind AddressScope --set fields.description.doc=x --set fields.description.add=[\"spec\"]"
        ),
        "verified"
    );
    for changed in [
        "--set api.path=/v2.0/fwaas/firewall_rules",
        "--set api.update-verb=PATCH",
        "--set operations.delete=false",
        "--set fields.colour.add=[\"create\"]",
        "--custom --client network --resource address-scopes",
    ] {
        assert_eq!(proof(&format!("--kind AddressScope {changed}")), "untested", "{changed}");
    }
}

#[test]
fn a_document_describes_a_further_service() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "shop.yaml",
        SHOP.replace("paths:", "servers: [{ url: 'https://cloud/shop/v2' }]\npaths:"),
    );
    sandbox.run("scaffold --kind Domain --out c --runtime-path rt").exits(0);
    let shelf = "scaffold --kind Shelf --client shop --openapi shop.yaml --optional-dependency Domain=owner_id";
    let summary = sandbox.run(&format!("{shelf} --out c --format json")).exits(0).json();
    let expected =
        json!({"kind": "Shelf", "client": "shop", "path": "/v2/shelves", "proof": "untested"});
    assert_eq!(summary["resources"][1], expected);
    assert!(sandbox.read("c/src/main.rs").contains("OpenStack::new"));
    assert!(
        sandbox
            .read("c/src/kinds/shelf/actuator.rs")
            .contains("types: &[\"shop\"],\n    version: \"v2\"")
    );

    sandbox.write("more.yaml", SHOP.replace("shelves", "racks").replace("Shelf", "Rack"));
    sandbox
        .run("scaffold --preset all --client neutron --openapi more.yaml --out c")
        .exits(0)
        .says("/v2.0/racks");
    assert!(sandbox.read("c/src/kinds/rack/actuator.rs").contains("types: &[\"network\"]"));
    sandbox.delete("shop.yaml");
    sandbox.delete("more.yaml");
    sandbox.run_untouched("regenerate --check --out c").exits(0);
}

#[test]
fn a_client_crate_is_checked() {
    let sandbox = Sandbox::new();
    let role = "scaffold --kind Role --out c --runtime-path rt --client-crate";
    sandbox
        .run_untouched(&format!("{role} postgres"))
        .exits(2)
        .says("needs an API group of its own");
    let role = role.replace("--out", "--group pg.example.com --out");
    sandbox.run_untouched(&format!("{role} ../x")).exits(2).says("`../x` names no crate");
    sandbox
        .run_untouched(&format!("{role} postgres@latest"))
        .exits(2)
        .says("`latest` is no version");
    sandbox
        .run(&format!("{role} postgres@0.19"))
        .exits(0)
        .says("yours to write, in src/kinds/role/client.rs");
    for setting in
        ["api.envelope=role", "operations.delete=false", "errors=[{status=400,class='busy'}]"]
    {
        sandbox
            .run_untouched(&format!("scaffold --kind Role --out c --set {setting}"))
            .exits(2)
            .says("with a client crate");
    }
    let database = "scaffold --kind Database --required-dependency Role --out c";
    sandbox.run_untouched(database).exits(2).says("give every kind a `client-crate`");
    sandbox
        .run_untouched(&format!("{database} --client-crate postgres@0.18"))
        .exits(2)
        .says("different versions");
    sandbox.run(&format!("{database} --client-crate postgres@0.19")).exits(0);
    sandbox.run("explain Database --out c").exits(0).says("roleRef (required)");
}

#[test]
fn notes_and_conditions_reach_the_types_the_columns_and_the_reference() {
    let sandbox = Sandbox::new();
    sandbox.run("scaffold --kind Image --out c --runtime-path rt").exits(0);
    sandbox.append(
        "c/orc.toml",
        r#"notes.scans = { type = "integer", doc = "How often it was scanned." }
conditions.Scanned = { doc = "Whether it was." }
columns = [{ name = "Scans", note = "scans" }, { name = "Scanned", condition = "Scanned" }]
watches = ["ConfigMap"]
"#,
    );
    sandbox.regenerate("").exits(0);
    for (path, text) in [
        ("src/kinds/image/types.rs", "pub const SCANS: Note<i64> = Note::new(\"scans\");"),
        ("src/kinds/image/types.rs", "&[\"downloadAttempts\", \"scans\"]"),
        ("src/kinds/image/actuator.rs", "builtin::CONDITIONS[0],\n        \"Scanned\","),
        ("config/crd/images.yaml", "type: integer\n      jsonPath: .status.scans"),
        ("config/crd/images.yaml", "jsonPath: .status.conditions[?(@.type=='Scanned')].status"),
        ("src/kinds/image/actuator.rs", "&[KindName::CONFIG_MAP]"),
        ("docs/image.md", "| `scans` | integer | How often it was scanned. |"),
        ("docs/image.md", "| `Scanned` | Whether it was. |"),
    ] {
        assert!(sandbox.read(&format!("c/{path}")).contains(text), "{path} lacks {text}");
    }
    sandbox.append(
        "c/orc.toml",
        "notes.id = { type = 'string', doc = '' }\nconditions.Available.doc = ''\n",
    );
    sandbox.replace("c/orc.toml", "note = \"scans\"", "note = \"scan\"");
    sandbox
        .regenerate("")
        .exits(2)
        .says("`id` cannot name a note")
        .says("`Available` cannot name a condition")
        .says("`notes` has no `scan`");
}

#[test]
fn every_collection_that_the_list_of_services_names_gives_a_crate() {
    let services: toml::Table = include_str!("../../catalog/services.toml").parse().unwrap();
    let mut config = "version = 1\ncrate = { name = 'c', runtime-path = '../rt' }\n".to_owned();
    let mut count = 0;
    for (client, habits) in services.iter().filter(|(_, it)| it.get("refusal").is_none()) {
        let listed =
            ["resources", "irregular"].into_iter().filter_map(|key| habits.get(key)?.as_table());
        for path in listed.flat_map(|table| table.keys()).map(String::as_str).chain(["things"]) {
            count += 1;
            config += &format!(
                "kinds.Kind{count} = {{ custom = true, client = '{client}', resource = '{path}' }}\n"
            );
        }
    }
    assert!(count > 30);
    let rendered = orc_scaffold::Generator::new(&config).render();
    let files = rendered.unwrap_or_else(|problems| panic!("{problems}")).files;
    assert_eq!(files.keys().filter(|path| path.ends_with("/actuator.rs")).count(), count);
}
