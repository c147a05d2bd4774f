//! One kind as release 0.1 showed it.

use std::time::Duration;

use indexmap::IndexMap;
use serde::Serialize;

use super::Builtin;
use super::restore::restored;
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
    then restored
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
