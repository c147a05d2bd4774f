mod reshaped;
mod sources;
mod waivers;

use super::kind::shape;
use super::lower::slots;
use super::*;
use crate::stages::catalog::Catalog;
use crate::stages::config::{ApiSettings, FieldSettings};
use crate::stages::derive::examples;
use crate::stages::derive::explain::explain;

fn try_build(kinds: &str) -> Result<Crate, Problems> {
    build(
        Catalog::builtin(),
        &toml::from_str(&format!("version = 1\n[crate]\nname = 'demo'\n{kinds}")).unwrap(),
    )
}

#[track_caller]
fn model(kinds: &str) -> Crate {
    try_build(kinds).unwrap_or_else(|problems| panic!("{problems}"))
}

fn kind<'a>(model: &'a Crate, name: &str) -> &'a Kind {
    model.kinds.iter().find(|kind| kind.name() == name).unwrap()
}

fn served(model: &Crate) -> Vec<&str> {
    model.kinds.iter().map(Kind::name).collect()
}

/// Each reference of the spec as `path -> Kind`.
fn references(kind: &Kind) -> Vec<String> {
    let in_spec = kind.dependencies.iter().filter(|dependency| !dependency.filter);
    in_spec
        .map(|d| format!("{} -> {}", d.path, d.target.as_ref().map_or("Secret", |t| &t.name)))
        .collect()
}

#[track_caller]
fn rejects(kinds: &str, expected: &[&str]) {
    let said = try_build(kinds).map(|_| ()).unwrap_err().to_string();
    for part in expected {
        assert!(said.contains(part), "`{part}` is not in:\n{said}");
    }
}

const MAIN: &str = "[kinds.LoadBalancer]\noptional-dependencies = ['Subnet', 'Network', 'Port', 'Flavor', 'Project']";

#[test]
fn dependencies_bind_to_the_real_fields() {
    assert_eq!(
        references(kind(&model(MAIN), "LoadBalancer")),
        [
            "vipSubnetRef -> Subnet",
            "vipNetworkRef -> Network",
            "vipPortRef -> Port",
            "flavorRef -> LoadBalancerFlavor",
            "projectRef -> Project",
        ]
    );
}

#[test]
fn only_kinds_that_go_orc_lacks_are_generated_unasked() {
    let alone = model(MAIN);
    assert_eq!(served(&alone), ["LoadBalancer", "LoadBalancerFlavor", "LoadBalancerFlavorProfile"]);
    let external: Vec<_> = alone.external.iter().map(|target| &target.name).collect();
    assert_eq!(external, ["Network", "Port", "Project", "Subnet"]);

    let whole = model(&format!("with-dependencies = true\n{MAIN}"));
    assert_eq!(served(&whole)[3..], ["Network", "Port", "Project", "Subnet"]);
    assert!(whole.notices.iter().any(|notice| notice.level == Level::Warning));
}

#[test]
fn references_point_at_the_group_that_serves_the_kind() {
    let model = model(&format!(
        "group = 'lb.example.com'\n{MAIN}\n[external.Port]\ngroup = 'net.example.com'"
    ));
    let groups: Vec<_> = kind(&model, "LoadBalancer")
        .dependencies
        .iter()
        .map(|d| d.target.as_ref().unwrap().group.as_str())
        .collect();
    assert_eq!(
        groups,
        [DEFAULT_GROUP, DEFAULT_GROUP, "net.example.com", "lb.example.com", DEFAULT_GROUP]
    );
}

#[test]
fn what_a_create_needs_is_added() {
    let model = model("[kinds.Member]");
    assert_eq!(served(&model), ["Listener", "LoadBalancer", "Member", "Pool"]);
    assert_eq!(references(kind(&model, "LoadBalancer")), ["vipSubnetRef -> Subnet"]);
    assert!(kind(&model, "Member").dependencies.iter().all(|d| d.parent && d.required));
    assert!(
        model
            .notices
            .iter()
            .any(|notice| notice.text.contains("added the required dependency Pool"))
    );
}

#[test]
fn a_kind_under_another_name_keeps_its_corrections_and_its_referrers() {
    let model = model("[kinds.Frontend]\nresource = 'loadbalancers'\n[kinds.Listener]");
    assert_eq!(served(&model), ["Frontend", "Listener"]);
    assert!(kind(&model, "Frontend").states.is_some());
    assert_eq!(references(kind(&model, "Listener")), ["loadbalancerRef -> Frontend"]);
}

#[test]
fn settings_change_fields() {
    let model = model(
        "[kinds.Listener.fields]
        connection_limit = { rename = 'limits.connections', immutable = true }
        tls_ciphers = { secret = true }
        timeout_tcp_inspect = { drop = true }
        colour = { add = ['create', 'update', 'response'], enum = ['red', 'blue'], required = true }",
    );
    let listener = kind(&model, "Listener");
    let limit = listener.input("connection_limit").unwrap();
    assert_eq!(
        (limit.name.to_string().as_str(), limit.update.is_some()),
        ("limits.connections", false)
    );
    assert!(references(listener).contains(&"tlsCiphersRef -> Secret".to_owned()));
    assert!(listener.output("tls_ciphers").is_none());
    assert!(
        listener.input("timeout_tcp_inspect").is_none()
            && listener.output("timeout_tcp_inspect").is_none()
    );
    let colour = listener.input("colour").unwrap();
    assert!(
        colour.required && colour.update.is_some() && matches!(colour.shape, shape::Shape::Enum(_))
    );
}

#[test]
fn mistakes_in_dependencies_are_reported_together() {
    rejects(
        "[kinds.LoadBalancer]
        required-dependencies = ['Network']
        optional-dependencies = ['Subnte', 'Network', 'Member', 'Port=vip_subnet_id', 'Port=vip_prot_id']",
        &[
            "unknown dependency `Subnte` (did you mean `Subnet`",
            "`Network` is both required and optional",
            "`Member` fits no field of LoadBalancer (the candidates are `Subnet=additional_vips.subnet_id`",
            "`vip_subnet_id` takes the ID of a Subnet, not of a Port",
            "did you mean `vip_port_id`",
        ],
    );
}

#[test]
fn a_cycle_needs_an_edge_that_is_unguarded_or_can_be_removed() {
    let kinds = "[kinds.Pool]\noptional-dependencies = ['Listener']\n[kinds.Listener]\noptional-dependencies = ['Pool']";
    assert!(kind(&model(kinds), "Listener").dependencies.iter().all(|it| it.guard));
    let kinds = &format!("{kinds}\nfields.default_pool_id.immutable = true");
    rejects(kinds, &["Listener -> Pool -> Listener", "[kinds.Listener.fields.default_pool_id]"]);
    let model = model(&format!("{kinds}\nfields.default_pool_id.guard = false"));
    assert!(references(kind(&model, "Listener")).contains(&"defaultPoolRef -> Pool".to_owned()));
}

#[test]
fn irregular_settings_must_fit_their_fields() {
    rejects(
        "[kinds.Listener]
        layout = 'bare'
        fields.protocol_port = { form = 'name-value', status-default = true, guard-suffix = 'X' }",
        &[
            "whose credentials to use",
            "`form` has no effect on `protocol_port`",
            "`status-default` has no effect on `protocol_port`",
            "`X` cannot end a finalizer's name",
        ],
    );
    rejects("[kinds.Subnet]\nfields.gateway.drop = true", &["relies on `gateway` as it is"]);
}

#[test]
fn settings_that_nothing_uses_are_errors() {
    rejects(
        "[kinds.Listener]
        adoption-key = ['protocl']
        columns = [{ name = 'X', field = 'nope' }]
        fields.protocol_prot.immutable = true
        fields.protocol = { on-remove = 'null', guard = false, test-values = ['GOPHER'] }
        fields.description.rename = 'name'
        fields.protocol_port.drop = true
        fields.nosuch.remove = ['create']
        fields.tls_ciphers = { minimum = 1, enum = [1], test-needs = ['Nope'] }
        api = { id-field = 'uuid', microversion = 'banana', create-verb = 'PATCH' }",
        &[
            "Listener has no field `nosuch`",
            "`minimum` has no effect on `tls_ciphers`",
            "`enum` has no effect on `tls_ciphers`",
            "unknown kind `Nope`",
            "`uuid` is no field that replies have",
            "`banana` is no microversion",
            "a create cannot be a PATCH",
            "`protocl` is no field that a create takes",
            "`nope` is no field that the status shows",
            "Listener has no field `protocol_prot`",
            "`on-remove` has no effect on `protocol`",
            "`guard` has no effect on `protocol`",
            "\"GOPHER\" in `test-values` is no value for `protocol`",
            "would both be called `name`",
            "a create needs `protocol_port`",
        ],
    );
}

#[test]
fn settings_that_would_break_the_crate_are_errors() {
    rejects(
        "[kinds.Listener]
        rules = [{ rule = '', message = 'no' }]
        errors = [{ status = 9, class = 'busy' }]
        columns = [{ name = 'ID', field = 'name' }]
        states = { ready = ['UP'], failed = ['UP'] }
        api.list-path = '/v2/x{y'
        fields.tags.enum = ['a']
        fields.name = { min-length = 9, max-length = 2, pattern = '(?!x)' }
        fields.tls_ciphers = { default = 'long', max-length = 2 }",
        &[
            "a rule needs an expression",
            "9 is no HTTP error status",
            "`ID` cannot head a column",
            "the state `UP` is listed twice",
            "`/v2/x{y` is no valid path",
            "tags must stay a list of strings",
            "no value fits the limits of `name`",
            "cannot use the pattern `(?!x)`",
            "\"long\" in `default` is no value for `tls_ciphers`",
        ],
    );
    rejects(
        "[kinds.Pool]\nfields.provisioning_status.drop = true",
        &["tells whether the resource is usable"],
    );
}

#[test]
fn a_users_state_leaves_the_catalogs_list() {
    let model = model("[kinds.LoadBalancer]\nstates.ready = ['ACTIVE', 'PENDING_UPDATE']");
    assert_eq!(kind(&model, "LoadBalancer").states.as_ref().unwrap().busy, ["PENDING_CREATE"]);
}

/// Octavia refuses a port that has no address.
#[test]
fn a_sample_on_a_port_gives_the_port_a_subnet() {
    for with_dependencies in [false, true] {
        let model = model(&format!(
            "with-dependencies = {with_dependencies}\n[kinds.LoadBalancer]\noptional-dependencies = ['Port']"
        ));
        let sample = examples::Examples::new(&model).sample(kind(&model, "LoadBalancer"));
        let kinds: Vec<_> = sample.iter().map(|object| object["kind"].as_str().unwrap()).collect();
        assert_eq!(kinds.len(), 4, "{kinds:?}");
        assert_eq!(
            sample[2]["spec"]["resource"]["addresses"][0]["subnetRef"],
            "loadbalancer-sample-subnet"
        );
        assert_eq!(served(&model).contains(&"Subnet"), with_dependencies);
    }
}

#[test]
fn kinds_are_found_in_any_spelling() {
    for (kind, client, expected) in [
        ("loadbalancer", None, "LoadBalancer"),
        ("load_balancer", Some("Octavia"), "LoadBalancer"),
        ("Flavor", Some("loadbalancer"), "LoadBalancerFlavor"),
    ] {
        assert_eq!(identify(Catalog::builtin(), kind, client, None).unwrap().kind, expected);
    }
}

/// Every correction must still apply, be used, and give its reason.
#[test]
fn the_catalog_has_no_stale_or_unexplained_correction() {
    let mut faults = Vec::new();
    let config = toml::from_str("version = 1\ncrate.name = 'demo'").unwrap();
    for entry in Catalog::builtin().entries() {
        let mut fault = |text: String| faults.push(format!("{}: {text}", entry.kind));
        let identity = Identity::from(entry);
        let none = KindSettings::default();
        let subject = super::resource::Subject::new(Catalog::builtin(), &identity, &none).unwrap();
        subject.idle_corrections.iter().cloned().for_each(&mut fault);

        // As a user's own settings they are checked for use. Those of references are used once bound.
        let slots = slots::find(&subject, &Directory::new(Catalog::builtin(), &config, &[]));
        let mut settings = entry.settings.clone();
        settings.optional_dependencies.extend(entry.in_presets.optional.iter().cloned());
        let is_plain = |path: &String| {
            !slots.iter().any(|slot| slot.path.split('.').next() == path.split('.').next())
        };
        settings.fields.retain(|path, _| is_plain(path));
        settings.export.omit.iter_mut().for_each(|omitted| omitted.retain(is_plain));
        explain(Catalog::builtin(), &identity, Some(&settings))
            .err()
            .iter()
            .for_each(|problems| fault(problems.to_string()));

        // The reason for `api.fields` also covers the types and additions that go with it.
        let is_described = entry.settings.api.fields.is_none();
        let corrects = |f: &FieldSettings| {
            (is_described && (f.add.is_some() || f.ty.is_some()))
                || f.remove.is_some()
                || f.wire_name.is_some()
                || f.drop.is_some()
        };
        for (path, _) in
            entry.settings.fields.iter().filter(|(_, f)| corrects(f) && f.reason.is_none())
        {
            fault(format!("`{path}` gives no reason"));
        }
        if entry.settings.api != ApiSettings::default() && entry.settings.api.reason.is_none() {
            fault("its `api` gives no reason".to_owned());
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn code_that_a_kind_can_do_without_gives_way_to_a_setting() {
    let has_code = |settings| !kind(&model(settings), "Router").builtin.items.is_empty();
    assert!(has_code("[kinds.Router]"));
    assert!(!has_code("[kinds.Router]\nfields.routes.drop = true"));
    rejects("[kinds.SecurityGroup]\nfields.security_group_rules.drop = true", &["builtin.rs"]);
}
