//! The settings that state an API's calls outright.

use std::fmt;

use indexmap::IndexMap;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::place::Place;
use crate::naming;

/// A `[kinds.<Kind>.operations]` table. What it leaves out is as the description has it.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct OperationsSettings {
    create: Option<Stated>,
    read: Option<Stated>,
    list: Option<Stated>,
    update: Option<Stated>,
    delete: Option<Stated>,
}

/// What an operation is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Create,
    Read,
    List,
    Update,
    Delete,
}

/// What the settings say of one operation.
#[derive(Debug, Clone, PartialEq)]
pub enum Stated {
    /// `false`: the API lacks it.
    Absent,
    /// The API has it.
    Present(Box<OperationSettings>),
}

settings! {
    /// One operation's table.
    OperationSettings {
        /// Its method.
        verb: Method,
        /// Its path, with `{id}` and the parents' parameters.
        path: String,
        /// Query parameters that go with it. A value may have parameters, as the path may, or be a `{.field}`.
        query: IndexMap<String, String>,
        /// Headers that go with it.
        headers: IndexMap<String, String>,
        /// The whole body of a create or a delete, as JSON. Its texts may have parameters, as the path may.
        body: String,
        /// Where the fields sit in the request.
        request: Place,
        /// How the request writes them.
        encoding: Encoding,
        /// Whether a create that has the ID in its path also has it in its body.
        id_in_body: bool,
        /// Where the resource sits in the reply.
        reply: Place,
        /// Text that a 404 holds if the resource does not exist, or if there is nothing to list or to delete.
        missing: String,
        /// For an update: the path that shows the server's defaults, as the read shows the resource.
        defaults: String,
        /// The job that a create answers with.
        job: Job,
    }
}

/// How a request writes its fields.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Encoding {
    #[default]
    Json,
    /// A form in which a list repeats its key, and an object is JSON text.
    Form,
    /// A form with brackets in its keys: `a[b][0]`.
    DeepForm,
}

/// How to follow a job. Fields are dotted paths.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all(deserialize = "kebab-case"))]
pub struct Job {
    /// The field of the create's reply that holds the job's ID.
    pub id: String,
    /// Where the job is read, with `{job}`.
    pub path: String,
    /// Where the job sits in that reply.
    #[serde(default)]
    pub reply: Place,
    /// The field that holds its state.
    pub state: String,
    /// The states in which it is done.
    pub done: Vec<String>,
    /// The states in which it has failed.
    #[serde(default)]
    pub failed: Vec<String>,
    /// The field that holds the new resource's ID.
    pub resource_id: Option<String>,
    /// The field that says why it has failed.
    pub error: Option<String>,
}

/// An HTTP method.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "UPPERCASE")]
pub enum Method {
    Get,
    Post,
    Put,
    Patch,
    Delete,
}

impl OperationsSettings {
    /// Whether nothing is stated.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// What is said of one operation, if anything.
    pub fn get(&self, role: Role) -> Option<&Stated> {
        match role {
            Role::Create => self.create.as_ref(),
            Role::Read => self.read.as_ref(),
            Role::List => self.list.as_ref(),
            Role::Update => self.update.as_ref(),
            Role::Delete => self.delete.as_ref(),
        }
    }

    /// States one operation.
    pub fn set(&mut self, role: Role, stated: Stated) {
        *match role {
            Role::Create => &mut self.create,
            Role::Read => &mut self.read,
            Role::List => &mut self.list,
            Role::Update => &mut self.update,
            Role::Delete => &mut self.delete,
        } = Some(stated);
    }

    /// The table of one operation, if it has one.
    pub fn table(&self, role: Role) -> Option<&OperationSettings> {
        match self.get(role)? {
            Stated::Present(table) => Some(table),
            Stated::Absent => None,
        }
    }

    /// The path that is stated for one operation.
    pub fn path(&self, role: Role) -> Option<&str> {
        self.table(role)?.path.as_deref()
    }

    /// The path of the collection or singleton that a stated read or list is about. Parents are in
    /// the path of some operation, if not of all.
    pub fn resource(&self) -> Option<&str> {
        self.path(Role::Read).or(self.path(Role::List))?;
        let paths = [Role::Create, Role::List, Role::Read].into_iter().filter_map(|role| {
            let path = self.path(role).filter(|path| !path.contains("{."))?;
            Some(path.split_once("/{id}").map_or(path, |(collection, _)| collection))
        });
        paths.max_by_key(|path| path.matches('{').count())
    }

    /// The parameters that hold parents' IDs: those in any query, and in the path of a create, a
    /// list or a read. One that only another path has is a slip.
    pub fn parents(&self) -> impl Iterator<Item = &str> {
        let paths =
            [Role::Create, Role::List, Role::Read].into_iter().filter_map(|it| self.path(it));
        let tables = Role::ALL.into_iter().filter_map(|role| self.table(role));
        let queries = tables.flat_map(OperationSettings::query_values);
        paths
            .chain(queries)
            .flat_map(naming::parameters)
            .filter(|it| *it != "id" && !it.starts_with('.'))
    }

    /// These settings, with `base` filling what they leave open.
    #[must_use]
    pub fn over(self, base: Self) -> Self {
        let both = |own: Option<Stated>, base| match (own, base) {
            (Some(Stated::Present(own)), Some(Stated::Present(base))) => {
                Some(Stated::Present(Box::new(own.over(&base))))
            }
            (own, base) => own.or(base),
        };
        Self {
            create: both(self.create, base.create),
            read: both(self.read, base.read),
            list: both(self.list, base.list),
            update: both(self.update, base.update),
            delete: both(self.delete, base.delete),
        }
    }

    /// These settings, with every operation that they leave open absent.
    #[must_use]
    pub fn alone(self) -> Self {
        let absent = || Some(Stated::Absent);
        let (create, read, list, update, delete) =
            (absent(), absent(), absent(), absent(), absent());
        self.over(Self { create, read, list, update, delete })
    }
}

impl OperationSettings {
    /// Whether its stated path, its body or its query has `{id}`.
    pub fn has_id(&self) -> bool {
        let texts = self.path.iter().chain(&self.body).map(String::as_str);
        texts.chain(self.query_values()).any(|it| it.contains("{id}"))
    }

    fn query_values(&self) -> impl Iterator<Item = &str> {
        self.query.iter().flatten().map(|(_, value)| value.as_str())
    }
}

impl Role {
    /// Every one.
    pub const ALL: [Self; 5] = [Self::Create, Self::Read, Self::List, Self::Update, Self::Delete];

    /// Its key in `orc.toml`.
    pub fn key(self) -> &'static str {
        match self {
            Self::Create => "create",
            Self::Read => "read",
            Self::List => "list",
            Self::Update => "update",
            Self::Delete => "delete",
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_uppercase())
    }
}

/// By hand, since serde's untagged enums lose the place and the cause of a mistake in the table.
impl<'de> Deserialize<'de> for Stated {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TableOrFalse;

        impl<'de> Visitor<'de> for TableOrFalse {
            type Value = Stated;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a table or `false`")
            }

            fn visit_bool<E: de::Error>(self, exists: bool) -> Result<Stated, E> {
                Ok(if exists { Stated::Present(Box::default()) } else { Stated::Absent })
            }

            fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Stated, A::Error> {
                Deserialize::deserialize(MapAccessDeserializer::new(table)).map(Stated::Present)
            }
        }

        deserializer.deserialize_any(TableOrFalse)
    }
}
