//! The resources that exist, and the passing of their states.

use std::collections::{BTreeMap, VecDeque};
use std::net::Ipv4Addr;
use std::time::Duration;

use fastrand::Rng;
use jiff::Timestamp;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::fields;
use super::jobs::Jobs;
use super::resource::{Fill, Resource};
use crate::field_path::FieldPath;

/// The range for benchmarks, which no network routes.
const ADDRESSES: (Ipv4Addr, u32) = (Ipv4Addr::new(198, 18, 0, 0), 1 << 17);

pub(super) struct Cloud {
    pub resources: &'static [Resource],
    pub tables: BTreeMap<String, BTreeMap<Key, Stored>>,
    pub jobs: Jobs,
    /// How long a passing state lasts.
    pub delay: Duration,
    pub page_size: usize,
    /// The resources that are in a passing state, in the order in which they leave it.
    passing: VecDeque<(Instant, String, Key)>,
    counter: u32,
    rng: Rng,
}

/// An ID that a client chooses may stand under several parents.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    /// Empty for a singleton.
    pub id: String,
    pub parents: BTreeMap<String, String>,
}

pub(super) struct Stored {
    /// The kind that made it.
    pub resource: &'static Resource,
    pub fields: Value,
    /// When its passing state ends, and how.
    pub next: Option<(Instant, Next)>,
}

pub(super) enum Next {
    State(Value),
    Gone,
}

impl Cloud {
    pub fn new(resources: &'static [Resource], delay: Duration, page_size: usize) -> Self {
        let mut cloud = Self {
            resources,
            tables: BTreeMap::new(),
            jobs: Jobs::default(),
            delay,
            page_size,
            passing: VecDeque::new(),
            counter: 0,
            // Seeds keep their IDs over a restart, since imports go on using them.
            rng: Rng::with_seed(0),
        };
        for resource in resources {
            resource
                .seeds
                .iter()
                .for_each(|it| cloud.plant(resource, it.clone()));
        }
        cloud.rng = Rng::new();
        cloud
    }

    fn plant(&mut self, resource: &'static Resource, mut fields: Value) {
        if let Some(states) = resource.states {
            fields::fill(&mut fields, states.field, || states.ready.into());
        }
        // What it cannot be without, such as its parent, is an earlier seed.
        for (path, kind) in &resource.references {
            let is_needed = resource.required.iter().any(|any| *any == [*path]);
            let target = self
                .resources
                .iter()
                .find(|it| is_needed && it.kind == *kind);
            if let Some((key, _)) = target.and_then(|it| self.rows(&it.table).next()) {
                fields::fill(&mut fields, path, || key.id.clone().into());
            }
        }
        let id = self.fill_in(resource, &mut fields);
        self.insert(&resource.table, Key::of(id), resource, fields);
    }

    /// Gives a new resource what the server chooses, and returns its ID.
    pub fn fill_in(&mut self, resource: &Resource, fields: &mut Value) -> String {
        let collection = &resource.collection;
        for (path, fill) in &resource.fills {
            fields::fill(fields, path, || self.choose(fill));
        }
        if collection.calls().singleton().is_some() {
            return String::new();
        }
        fields::fill(fields, collection.id_field, || match resource.is_numbered {
            true => self.number().into(),
            false => uuid_from(&mut self.rng).into(),
        });
        collection.id_of(fields).unwrap_or_default()
    }

    pub fn insert(&mut self, table: &str, key: Key, resource: &'static Resource, fields: Value) {
        let stored = Stored {
            resource,
            fields,
            next: None,
        };
        self.table(table).insert(key, stored);
    }

    /// All of `table`, in the order of their IDs.
    pub fn rows(&self, table: &str) -> impl Iterator<Item = (&Key, &Stored)> + use<'_> {
        self.tables.get(table).into_iter().flatten()
    }

    /// Those of `table` that have `id`, under any parents.
    pub fn with_id(
        &self,
        table: &str,
        id: &str,
    ) -> impl Iterator<Item = (&Key, &Stored)> + use<'_> {
        let (id, rows) = (id.to_owned(), self.tables.get(table));
        let first = Key::of(id.clone());
        let onwards = rows.map(|rows| rows.range(first..)).into_iter().flatten();
        onwards.take_while(move |(key, _)| key.id == id)
    }

    pub fn table(&mut self, table: &str) -> &mut BTreeMap<Key, Stored> {
        self.tables.entry(table.to_owned()).or_default()
    }

    /// Puts a resource into the state `passing`, if there is one, and has `next` follow.
    pub fn pass(&mut self, table: &str, key: &Key, passing: Option<&str>, next: Next) {
        let due = Instant::now() + self.delay;
        let Some(stored) = self.table(table).get_mut(key) else {
            return;
        };
        stored.next = Some((due, next));
        match passing {
            Some(state) => {
                stored.set_state(state.into());
                self.passing.push_back((due, table.to_owned(), key.clone()));
            }
            None => self.arrive(table, key, due),
        }
    }

    /// Ends the passing states whose time is up.
    pub fn advance(&mut self) {
        let now = Instant::now();
        while let Some((_, table, key)) = self.passing.pop_front_if(|(due, ..)| *due <= now) {
            self.arrive(&table, &key, now);
        }
    }

    fn arrive(&mut self, table: &str, key: &Key, now: Instant) {
        let rows = self.table(table);
        let Some(stored) = rows.get_mut(key) else {
            return;
        };
        match stored.next.take_if(|(due, _)| *due <= now) {
            Some((_, Next::State(state))) => stored.set_state(state),
            Some((_, Next::Gone)) => drop(rows.remove(key)),
            None => {}
        }
    }

    fn number(&mut self) -> u32 {
        self.counter = self.counter.wrapping_add(1);
        self.counter
    }

    fn choose(&mut self, fill: &Fill) -> Value {
        match fill {
            Fill::Now => Timestamp::now().to_string().into(),
            Fill::Uuid => uuid_from(&mut self.rng).into(),
            Fill::Address => {
                let address = ADDRESSES.0.to_bits() + self.number() % ADDRESSES.1;
                Ipv4Addr::from_bits(address).to_string().into()
            }
            Fill::Value(value) => value.clone(),
        }
    }

    /// The IDs in each table that has any.
    pub fn inventory(&self) -> Value {
        let filled = self.tables.iter().filter(|(_, rows)| !rows.is_empty());
        filled
            .map(|(table, rows)| (table, json!(Vec::from_iter(rows.keys().map(|it| &it.id)))))
            .collect()
    }
}

impl Key {
    /// With no parents.
    pub fn of(id: String) -> Self {
        Self {
            id,
            ..Self::default()
        }
    }
}

impl Stored {
    pub fn state(&self) -> Option<&Value> {
        FieldPath::new(self.resource.states?.field).get(&self.fields)
    }

    fn set_state(&mut self, state: Value) {
        if let Some(states) = self.resource.states {
            FieldPath::new(states.field).put(&mut self.fields, state);
        }
    }
}

pub(super) fn uuid() -> String {
    uuid_from(&mut Rng::new())
}

fn uuid_from(rng: &mut Rng) -> String {
    let hex = format!("{:030x}", rng.u128(..1 << 120));
    let parts = [0..8, 8..12, 12..15, 15..18, 18..30];
    let [a, b, c, d, e] = parts.map(|part| &hex[part]);
    format!("{a}-{b}-4{c}-a{d}-{e}")
}
