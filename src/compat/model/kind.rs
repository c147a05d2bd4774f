//! One kind as release 0.1 showed it.

use std::time::Duration;

use indexmap::IndexMap;
use serde::Serialize;

use super::Builtin;
use super::shape::{Name, Shape};
use crate::compat::View;
use crate::compat::catalog::{self, Proof, Provider};
use crate::compat::config::{ErrorRule, Layout, Note, Paging, Rule};
use crate::stages::api::{ObjectType, Verb};
use crate::stages::model::kind as real;
pub use crate::stages::model::kind::{
    Criterion, Dependency, Echo, EchoPath, Filter, FilterTest, Input, Output, Reference, Route,
    Send, Source, States, TagRule, Target, TestNeeds, Update,
};
use crate::stages::model::lower::sourced;

view! {
    #[derive(Debug, Clone)]
    Kind for real::Kind {
        target: Target,
        provider: Provider as view,
        doc: String,
        collection: Collection as view,
        inputs: Vec<Input>,
        withheld: Vec<Input>,
        name_field: String,
        layout: Layout,
        notes: IndexMap<String, Note> as view,
        builtin: Builtin,
        owned: Vec<Target>,
        proof: Proof,
        exactly_one_of: Vec<Vec<String>>,
        outputs: Vec<Output>,
        echoes: Vec<Echo>,
        filters: Vec<Filter>,
        dependencies: Vec<Dependency>,
        one_of: Vec<String>,
        adoption_key: Vec<(String, Criterion)>,
        rules: Vec<Rule>,
        states: Option<States>,
        ready_period: Duration,
        delete_period: Duration,
        errors: Vec<ErrorRule>,
        columns: Vec<(String, String)> as view,
        uuid_ids: bool,
        test: TestNeeds,
    }
    and {
        conventions: catalog::conventions(&provider),
        versions: Default::default(),
        short_names: Vec::new(),
        categories: Vec::new(),
        renamed: Vec::new(),
        custom: false,
        choices: Default::default(),
        changes: IndexMap::new(),
        actions: IndexMap::new(),
        padded: Default::default(),
        waivers: IndexMap::new(),
        newest_by: None,
        simulated: None,
        client_crate: None,
        secrecy: Default::default(),
        mutual: Default::default(),
        sourced: Vec::new(),
        conditions: IndexMap::new(),
        watches: Default::default(),
        export: Default::default(),
    }
    then with_quirks
}

/// No setting of 0.1 gives a quirk, an operation, an action or a rule for exports, so a kind has those of its entry in the built-in catalog.
fn with_quirks(kind: real::Kind) -> real::Kind {
    let builtin = crate::stages::catalog::Catalog::builtin();
    let service = builtin.service(&kind.collection.client);
    let Some(service) = service.filter(|_| !kind.conventions.are_inferred()) else { return kind };
    let entries = || service.entries.iter().filter(|it| !(kind.custom && it.came_later()));
    let by_path = entries().find(|entry| {
        let path = entry.settings.api.path.as_ref().unwrap_or(&entry.resource);
        service.relative(path) == kind.collection.path
    });
    let Some(entry) = entries().find(|entry| entry.kind == kind.target.name).or(by_path) else {
        return kind;
    };
    let api = entry.settings.api.clone().over(&service.defaults.api);
    let export = entry.settings.export.clone().over(&service.defaults.export);
    let by_code = kind.inputs.iter().filter(|input| input.route() == Some(&Route::Code));
    let action = |input: &Input| {
        Some((input.wire.clone(), entry.settings.fields.get(&input.wire)?.action.clone()?))
    };
    let actions = by_code.filter_map(action).collect();
    let unsure = crate::stages::model::lower::secrecy::untested_keys(&entry.settings.fields);
    let kind = real::Kind { secrecy: real::Secrecy { unsure, ..kind.secrecy }, ..kind };
    let padded = crate::stages::model::lower::updates::padded(&entry.settings.fields);
    let target = |name: &str| {
        let plural = crate::naming::plural(&name.to_lowercase());
        Some(Target { name: name.to_owned(), group: kind.target.group.clone(), plural })
    };
    let fields = &entry.settings.fields;
    let sourced =
        fields.iter().filter_map(|(wire, it)| sourced::of(&kind, wire, it, target).ok()?);
    let (sourced, mutual) = (sourced.collect(), sourced::mutual(&kind, fields));
    let own = (!entry.settings.operations.is_empty())
        .then(|| crate::stages::model::preview(builtin, &entry.into(), None));
    let calls = own.and_then(Result::ok).map(|own| own.kind.collection);
    real::Kind {
        waivers: kind.waivers_of(fields),
        simulated: entry.simulated(),
        newest_by: entry.settings.newest_by.as_ref().and_then(|wire| kind.order_by(wire)),
        collection: match calls {
            Some(own) => {
                real::Collection { stated: own.stated, quirks: own.quirks, ..kind.collection }
            }
            None => kind.collection.with_quirks(&api, service),
        },
        sourced,
        mutual,
        actions,
        padded,
        export,
        ..kind
    }
}

view! {
    #[derive(Debug, Clone, Serialize)]
    Collection for real::Collection {
        client: String,
        project: String,
        service_types: Vec<String>,
        service_version: String,
        path: String,
        item_path: String,
        list_path: String,
        parents: Vec<String>,
        envelope: Option<String>,
        bare_requests: bool,
        object_type: Option<ObjectType>,
        path_fields: Vec<(String, String)>,
        merge_patch: bool,
        list_key: Option<String>,
        list_by_id: bool,
        list_item_envelope: Option<String>,
        id_field: String,
        create_verb: Verb,
        create_in_list: bool,
        beside_envelope: Vec<String>,
        read_after_create: bool,
        read_by_list: bool,
        list_query: Vec<(String, String)>,
        update_repeats: Vec<String>,
        update_echoes: Vec<(String, String)>,
        read_listed: bool,
        adoptable_by: Option<String>,
        adoption_lists: Vec<String>,
        update_verb: Verb,
        json_patch: Option<String>,
        microversion: Option<String>,
        paging: Paging,
        cascades_to: Vec<String>,
        project_field: Option<String>,
    }
    and { stated: None, quirks: Default::default(), }
}

// A method that lends out part of the view cannot go through the real kind.
impl Kind {
    pub fn name(&self) -> &str {
        &self.target.name
    }

    pub fn slug(&self) -> String {
        self.target.name.to_lowercase()
    }

    pub fn input(&self, wire: &str) -> Option<&Input> {
        self.inputs.iter().find(|input| input.wire == wire)
    }

    pub fn output(&self, wire: &str) -> Option<&Output> {
        self.outputs.iter().find(|output| output.wire == wire)
    }

    pub fn status_path(&self, path: &str) -> Option<(String, &Output)> {
        Output::status_path(&self.outputs, path)
    }

    pub fn name_input(&self) -> Option<&Input> {
        self.inputs.iter().find(|input| input.source == Source::Name)
    }

    pub fn updated_in_body(&self) -> impl Iterator<Item = (&Input, &Update)> {
        let mutable = self.inputs.iter().filter_map(|input| Some((input, input.update.as_ref()?)));
        mutable.filter(|(_, update)| matches!(update.route, Route::Body(_)))
    }

    pub fn tags_step(&self) -> Option<&Input> {
        self.inputs.iter().find(|input| input.route() == Some(&Route::Tags))
    }

    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        self.dependencies.iter().filter_map(|d| d.target.as_ref()).chain(&self.owned)
    }

    pub fn derived_status(&self) -> Vec<(Name, String, Shape<Output>)> {
        self.real().derived_status()
    }

    pub fn imports_by_id(&self) -> bool {
        self.real().imports_by_id()
    }

    pub fn is_nested(&self) -> bool {
        !self.collection.parents.is_empty()
    }
}
