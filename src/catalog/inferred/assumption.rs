//! What a document leaves open, and the setting that settles it.

use crate::stages::config::{KindSettings, Role};

/// Something that a document does not say.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Assumption {
    pub(super) topic: Topic,
    /// What was taken for granted, or what is missing.
    pub text: String,
    /// Whether nothing could be taken for granted, so that the user must say.
    pub is_open: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Topic {
    IdField,
    NameField,
    Paging,
    ListKey,
    ReadListed,
    CreateFields,
    CreateReply,
    Response,
    Repeats,
    States,
    Children,
    ListQuery(String),
    Query(String),
    Header(String),
    /// The `header` or the `query` parameter that takes the login's key.
    Key(&'static str),
    Echo(String),
    /// Any other setting of a field or an operation, by its dotted key: `fields.url.secret`.
    Setting(String),
    /// A header or a parameter that no setting can give.
    Unsendable,
}

impl Assumption {
    /// The dotted key of the setting that settles it, as `--set` takes it.
    pub fn setting(&self) -> String {
        match &self.topic {
            Topic::IdField => "api.id-field".to_owned(),
            Topic::NameField => "name-field".to_owned(),
            Topic::Paging => "api.paging".to_owned(),
            Topic::ListKey => "api.list-key".to_owned(),
            Topic::ReadListed => "api.read-listed".to_owned(),
            Topic::CreateFields => "api.fields.create".to_owned(),
            Topic::CreateReply => "api.read-after-create".to_owned(),
            Topic::Response => "operations.read.reply".to_owned(),
            Topic::Repeats => "api.update-repeats".to_owned(),
            Topic::States => "states".to_owned(),
            Topic::Children => "api.children".to_owned(),
            Topic::ListQuery(name) => format!("api.list-query.{name}"),
            Topic::Query(name) => format!("openapi.query.{name}"),
            Topic::Header(name) => format!("openapi.headers.{name}"),
            Topic::Key(place) => format!("openapi.key-{place}"),
            Topic::Setting(key) => key.clone(),
            Topic::Unsendable => "custom".to_owned(),
            Topic::Echo(field) => format!("fields.{field}.echo"),
        }
    }

    /// It, with the way to say otherwise.
    pub fn describe(&self) -> String {
        let example = match self.topic {
            Topic::States => r#", as in `states = { field = "status", ready = ["running"] }`"#,
            Topic::Paging => r#", as in `api.paging = { style = "link-header" }`"#,
            _ => "",
        };
        format!("{}; the setting `{}` changes that{example}", self.text, self.setting())
    }

    /// Whether the user's `settings` make it needless.
    pub(crate) fn is_answered_by(&self, settings: &KindSettings) -> bool {
        let api = &settings.api;
        match &self.topic {
            Topic::IdField => api.id_field.is_some(),
            Topic::NameField => settings.name_field.is_some(),
            Topic::Paging => api.paging.is_some(),
            Topic::ListKey => api.list_key.is_some(),
            Topic::ReadListed => api.read_listed.is_some(),
            Topic::CreateFields => api.fields.as_ref().is_some_and(|it| it.create.is_some()),
            Topic::CreateReply => api.read_after_create.is_some(),
            Topic::Response => {
                api.envelope.is_some() || settings.operations.get(Role::Read).is_some()
            }
            Topic::Repeats => api.update_repeats.is_some() || api.update == Some(false),
            Topic::States => settings.states != Default::default(),
            Topic::Children => api.children.is_some() || api.cascades_to.is_some(),
            Topic::ListQuery(name) => {
                api.list_query.as_ref().is_some_and(|it| it.contains_key(name))
            }
            Topic::Setting(key) => is_given(settings, key),
            // These are not raised once the crate has them.
            Topic::Query(_) | Topic::Header(_) | Topic::Key(_) | Topic::Unsendable => false,
            Topic::Echo(field) => settings
                .fields
                .get(field)
                .is_some_and(|it| it.echo.is_some() || it.drop == Some(true)),
        }
    }
}

/// Whether `settings` say anything of the field or the operation that the dotted `key` is about.
fn is_given(settings: &KindSettings, key: &str) -> bool {
    if let Some(rest) = key.strip_prefix("operations.") {
        let is_about = |role: &Role| rest.split('.').next() == Some(role.key());
        return Role::ALL
            .into_iter()
            .find(is_about)
            .is_some_and(|it| settings.operations.get(it).is_some());
    }
    let Some((path, key)) = key.strip_prefix("fields.").and_then(|it| it.rsplit_once('.')) else {
        return false;
    };
    settings.fields.get(path.trim_matches('"')).is_some_and(|field| {
        field.drop == Some(true)
            || match key {
                "echo" => field.echo.is_some(),
                "immutable" => field.immutable.is_some(),
                "output-key" => field.output_key.is_some(),
                "refers-to" => field.refers_to.is_some(),
                "required" => field.required.is_some(),
                "secret" => field.secret.is_some(),
                "spec" => field.spec.is_some(),
                "status" => field.status.is_some(),
                _ => false,
            }
    })
}
