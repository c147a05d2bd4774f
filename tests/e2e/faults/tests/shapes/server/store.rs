//! What the server holds, and what it was asked to change.

use serde_json::{Value, json};

use super::Refusal;
use super::jobs::Jobs;
use crate::kind::Kind;

#[derive(Clone, Debug, PartialEq)]
pub struct Resource {
    pub kind: Kind,
    /// A singleton's is its path.
    pub id: String,
    pub shed: Option<String>,
    /// As a read shows them.
    pub fields: Value,
    /// A stranger's: any write to it is a mistake.
    pub foreign: bool,
}

/// A sort of write.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verb {
    Create,
    Update,
    Delete,
}

#[derive(Default)]
pub struct Store {
    /// Oldest first.
    pub resources: Vec<Resource>,
    /// Each well-formed write that arrived, whether or not its resource existed.
    pub writes: Vec<(Kind, Verb, Value)>,
    /// Calls that no correct client makes.
    pub mistakes: Vec<String>,
    pub jobs: Jobs,
    serial: u64,
}

impl Store {
    pub(super) fn new() -> Self {
        let mut store = Self::default();
        store.insert(Kind::Banner, None, json!({}));
        store
    }

    /// The fields of a resource that nobody has written to.
    pub fn defaults(kind: Kind) -> Value {
        match kind {
            Kind::Alarm => json!({"volume": 5, "tone": "bell"}),
            Kind::Banner => json!({"text": "welcome", "shown": false}),
            _ => json!({kind.field(): ""}),
        }
    }

    pub fn all(&self, kind: Kind) -> Vec<Resource> {
        self.resources.iter().filter(|it| it.kind == kind).cloned().collect()
    }

    pub fn get(&mut self, kind: Kind, id: &str) -> Option<&mut Resource> {
        self.resources.iter_mut().find(|it| it.kind == kind && it.id == id)
    }

    /// The fields of each such write so far.
    pub fn sent(&self, kind: Kind, verb: Verb) -> Vec<Value> {
        let writes = self.writes.iter().filter(|it| (it.0, it.1) == (kind, verb));
        writes.map(|it| it.2.clone()).collect()
    }

    /// Adds a resource, in place of any that has its ID.
    pub fn insert(&mut self, kind: Kind, shed: Option<&str>, given: Value) -> &mut Resource {
        let mut fields = Self::defaults(kind);
        merge(&mut fields, &given);
        self.serial += 1;
        let id = match kind {
            Kind::Alarm | Kind::Sign | Kind::Banner => singleton_path(kind, shed),
            Kind::Note => given["name"].as_str().expect("a note has a name").to_owned(),
            Kind::ShedToy => given["toy_id"].as_str().expect("it names a toy").to_owned(),
            Kind::Shed | Kind::Key | Kind::Ticket | Kind::Fence => {
                fields["id"] = self.serial.into();
                self.serial.to_string()
            }
            Kind::Toy | Kind::Boat | Kind::Raft => {
                let id = format!("{kind:?}-{}", self.serial).to_lowercase();
                fields["id"] = id.as_str().into();
                id
            }
        };
        self.remove(kind, &id);
        if kind == Kind::Shed {
            self.insert(Kind::Alarm, Some(&id), json!({}));
        }
        let shed = shed.map(str::to_owned);
        self.resources.push_mut(Resource { kind, id, shed, fields, foreign: false })
    }

    /// Removes a resource, and what it contains.
    pub fn remove(&mut self, kind: Kind, id: &str) {
        let is_inside = |it: &Resource| kind == Kind::Shed && it.shed.as_deref() == Some(id);
        self.resources.retain(|it| !(it.kind == kind && it.id == id || is_inside(it)));
    }

    pub(super) fn read(&mut self, kind: Kind, id: &str) -> Result<&mut Resource, Refusal> {
        let missing = || Refusal::Missing(format!("{kind:?}").to_lowercase());
        self.get(kind, id).ok_or_else(missing)
    }

    /// Many an API overwrites what has the ID of a create, so a client has to look first.
    pub(super) fn create(
        &mut self,
        kind: Kind,
        shed: Option<&str>,
        fields: Value,
    ) -> Result<Value, Refusal> {
        self.writes.push((kind, Verb::Create, fields.clone()));
        let id = match kind {
            Kind::Note => fields["name"].as_str().map(str::to_owned),
            Kind::ShedToy => fields["toy_id"].as_str().map(str::to_owned),
            Kind::Sign => Some(singleton_path(kind, shed)),
            _ => None,
        };
        if id.is_some_and(|id| self.get(kind, &id).is_some()) {
            return Err(Refusal::Mistake(409, "it would overwrite what has its ID".into()));
        }
        Ok(self.insert(kind, shed, fields).fields.clone())
    }

    pub(super) fn update(&mut self, kind: Kind, id: &str, fields: Value) -> Result<(), Refusal> {
        self.writes.push((kind, Verb::Update, fields.clone()));
        merge(&mut self.writable(kind, id)?.fields, &fields);
        Ok(())
    }

    pub(super) fn delete(&mut self, kind: Kind, id: &str) -> Result<(), Refusal> {
        self.writes.push((kind, Verb::Delete, Value::Null));
        let resource = self.writable(kind, id)?;
        if kind == Kind::Alarm {
            resource.fields = Self::defaults(kind);
            return Ok(());
        }
        let is_child = |it: &Resource| it.kind != Kind::Alarm && it.shed.as_deref() == Some(id);
        if kind == Kind::Shed && self.resources.iter().any(is_child) {
            return Err(Refusal::Mistake(409, "the shed is not empty".into()));
        }
        self.remove(kind, id);
        Ok(())
    }

    fn writable(&mut self, kind: Kind, id: &str) -> Result<&mut Resource, Refusal> {
        match self.read(kind, id)? {
            resource if resource.foreign => Err(Refusal::Mistake(403, "it is a stranger's".into())),
            resource => Ok(resource),
        }
    }
}

pub(super) fn singleton_path(kind: Kind, shed: Option<&str>) -> String {
    let parent = shed.map(|shed| format!("sheds/{shed}/")).unwrap_or_default();
    format!("{parent}{kind:?}").to_lowercase()
}

fn merge(fields: &mut Value, changes: &Value) {
    for (name, value) in changes.as_object().expect("fields are an object") {
        fields[name] = value.clone();
    }
}
