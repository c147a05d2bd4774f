//! The settings that release 0.1 had. A later one is left at its default.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Number, Value};

use super::View;
use super::api::Type;
use crate::problem::{Place, Problem};
use crate::stages::api::Verb;
use crate::stages::config::{self as real, Shown};
pub use crate::stages::config::{
    ApiFields, DependencySpec, Editor, ErrorClass, ErrorRule, FilterMode, Form, ItemCall, ItemVerb,
    Items, Layout, Need, Normalize, OnChange, OnRemove, Paging, Part, Period, Polling, Rule,
    States, Tags, TestObject, VERSION,
};

/// The view of a table in which every setting is optional.
macro_rules! optional_settings {
    ($name:ident { $($(#[$meta:meta])* $field:ident: $ty:ty $(as $view:ident)?,)* }) => {
        view! {
            #[derive(Debug, Clone, Default, PartialEq, Deserialize)]
            #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
            $name for real::$name { $($(#[$meta])* $field: Option<$ty> $(as $view)?,)* }
            ..Default::default()
        }

        impl $name {
            #[must_use]
            pub fn over(self, base: &Self) -> Self {
                Self::of(&self.real().over(&base.real()))
            }
        }
    };
}

view! {
    #[derive(Debug, Clone, PartialEq, Deserialize)]
    #[serde(deny_unknown_fields, rename_all = "kebab-case")]
    Config for real::Config {
        version: u32,
        #[serde(rename = "crate")]
        package: CrateSettings as view,
        openapi: Option<OpenApi> as view,
        #[serde(default)]
        kinds: IndexMap<String, KindSettings> as view,
        #[serde(default)]
        external: IndexMap<String, External> as view,
    }
    ..Default::default()
}

view! {
    #[derive(Debug, Clone, PartialEq, Deserialize)]
    #[serde(deny_unknown_fields, rename_all = "kebab-case")]
    External for real::External {
        group: String,
    }
    and { api_version: None, }
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct CrateSettings {
    pub name: String,
    pub group: Option<String>,
    #[serde(default)]
    pub with_dependencies: bool,
    #[serde(default)]
    pub helm: bool,
    pub runtime_path: Option<String>,
    pub templates: Option<String>,
}

impl View for CrateSettings {
    type Real = real::CrateSettings;

    fn of(real: &Self::Real) -> Self {
        let real::CrateSettings { name, group, with_dependencies, helm, runtime_path, .. } =
            real.clone();
        let templates = real.templates.0.last().cloned();
        Self { name, group, with_dependencies, helm, runtime_path, templates }
    }

    fn real(&self) -> Self::Real {
        let Self { name, group, with_dependencies, helm, runtime_path, templates } = self.clone();
        let templates = real::OneOrMore(Vec::from_iter(templates));
        Self::Real {
            name,
            group,
            with_dependencies,
            helm,
            runtime_path,
            templates,
            ..Default::default()
        }
    }
}

view! {
    #[derive(Debug, Clone, Default, PartialEq, Deserialize)]
    #[serde(deny_unknown_fields, rename_all = "kebab-case")]
    OpenApi for real::OpenApi {
        document: String,
        name: Option<String>,
        base_path: Option<String>,
        key_header: Option<String>,
        #[serde(default)]
        headers: IndexMap<String, String>,
        #[serde(default)]
        query: IndexMap<String, String>,
    }
    ..Default::default()
}

view! {
    #[derive(Debug, Clone, Default, PartialEq, Deserialize)]
    #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
    KindSettings for real::KindSettings {
        client: Option<String>,
        resource: Option<String>,
        plural: Option<String>,
        doc: Option<String>,
        required_dependencies: Vec<DependencySpec>,
        optional_dependencies: Vec<DependencySpec>,
        import_dependencies: Vec<DependencySpec>,
        require_one_of: Option<Vec<String>>,
        exactly_one_of: Option<Vec<Vec<String>>>,
        name_field: Option<String>,
        layout: Option<Layout>,
        notes: Option<IndexMap<String, Note>> as view,
        adoption_key: Option<Vec<String>>,
        rules: Vec<Rule>,
        api: ApiSettings as view,
        states: States,
        polling: Polling,
        errors: Vec<ErrorRule>,
        columns: Option<Vec<Column>> as view,
        test: TestSettings as view,
        fields: IndexMap<String, FieldSettings> as view,
    }
    ..Default::default()
}

view! {
    #[derive(Debug, Clone, PartialEq, Deserialize)]
    #[serde(deny_unknown_fields)]
    Note for real::Note {
        #[serde(rename = "type")]
        ty: FieldType as view,
        doc: String,
    }
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct FieldType(pub Type);

impl View for FieldType {
    type Real = real::FieldType;

    fn of(ty: &real::FieldType) -> Self {
        Self(View::of(&ty.0))
    }

    fn real(&self) -> real::FieldType {
        real::FieldType(self.0.real())
    }
}

impl TryFrom<String> for FieldType {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Ok(Self::of(&text.try_into()?))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Column {
    pub name: String,
    pub field: String,
}

impl View for Column {
    type Real = real::Column;

    fn of(column: &real::Column) -> Self {
        let (name, field) = View::of(column);
        Self { name, field }
    }

    fn real(&self) -> real::Column {
        (self.name.clone(), self.field.clone()).real()
    }
}

/// A heading and a wire name. No setting of 0.1 gives a column of another sort.
impl View for (String, String) {
    type Real = real::Column;

    fn of(column: &real::Column) -> Self {
        let (Shown::Field(field) | Shown::Note(field) | Shown::Condition(field)) = &column.shows;
        (column.name.clone(), field.clone())
    }

    fn real(&self) -> real::Column {
        real::Column { name: self.0.clone(), shows: Shown::Field(self.1.clone()) }
    }
}

optional_settings! {
    ApiSettings {
        reason: String,
        path: String,
        item_path: String,
        list_path: String,
        id_field: String,
        envelope: String,
        bare_requests: bool,
        list_key: String,
        list_by_id: bool,
        list_item_envelope: String,
        list_query: IndexMap<String, String>,
        create_verb: Verb,
        create_in_list: bool,
        beside_envelope: Vec<String>,
        read_after_create: bool,
        read_by_list: bool,
        read_listed: bool,
        update_verb: Verb,
        update: bool,
        json_patch: String,
        merge_patch: bool,
        update_repeats: Vec<String>,
        microversion: String,
        paging: Paging,
        cascades_to: Vec<String>,
        project_field: String,
        adoptable_by: String,
        tags: Tags,
        fields: ApiFields,
    }
}

optional_settings! {
    TestSettings {
        admin: bool,
        unique: Vec<String>,
        siblings: bool,
        always: Vec<String>,
        as_dependency: Vec<String>,
    }
}

optional_settings! {
    FieldSettings {
        reason: String,
        add: Vec<Part>,
        remove: Vec<Part>,
        wire_name: String,
        update_name: String,
        spec: bool,
        form: Form,
        flatten: bool,
        items: Items,
        on_change: OnChange,
        drop: bool,
        rename: String,
        status_name: String,
        doc: String,
        #[serde(rename = "type")]
        ty: FieldType as view,
        format: String,
        #[serde(rename = "enum")]
        values: Vec<Value>,
        minimum: Number,
        maximum: Number,
        min_length: u64,
        max_length: u64,
        pattern: String,
        max_items: u64,
        default: Value,
        required: bool,
        immutable: bool,
        secret: bool,
        secret_key: String,
        output_key: String,
        refers_to: String,
        guard: bool,
        guard_suffix: String,
        refers_by: String,
        refreshes: bool,
        lends_credentials: bool,
        owns: String,
        echo: String,
        filter: FilterMode,
        filter_parameter: String,
        status: bool,
        status_default: Value,
        on_remove: OnRemove,
        send_empty: bool,
        ordered: bool,
        normalize: Normalize,
        test_values: Vec<Value>,
        test_admin: bool,
        test_needs: Vec<String>,
        test_object: Box<TestObject>,
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

#[derive(Debug)]
pub struct Reading {
    pub config: Option<Config>,
    pub problems: Vec<Problem>,
}

impl KindSettings {
    pub fn dependencies(&self) -> impl Iterator<Item = &DependencySpec> {
        self.required_dependencies
            .iter()
            .chain(&self.optional_dependencies)
            .chain(&self.import_dependencies)
    }

    #[must_use]
    pub fn over(self, base: &Self) -> Self {
        Self::of(&self.real().over(&base.real()))
    }
}

impl Source<'_> {
    /// A setting that the generator takes and the view does not is reported as such, and not as a
    /// misspelling. There is then no config, since it would lack that setting.
    #[must_use]
    pub fn read(self) -> Reading {
        let real::Reading { mut config, mut problems } = self.real().read_as();
        let mistakes = self.real().read().problems;
        for problem in &mut problems {
            if !mistakes.iter().any(|mistake| mistake.place == problem.place) {
                problem.message =
                    "`config::Config` is older than this setting, and cannot hold it".to_owned();
                problem.help = Some("generate with `orc_scaffold::Generator`".to_owned());
                config = None;
            }
        }
        Reading { config, problems }
    }

    #[must_use]
    pub fn locate(self, keys: &[String]) -> Option<Place> {
        self.real().locate(keys)
    }

    fn real(&self) -> real::Source<'_> {
        real::Source { name: self.name, text: self.text }
    }
}
