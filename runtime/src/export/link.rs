//! Finds the resource that each ID in a draft stands for.

use std::collections::{BTreeSet, HashMap, HashSet};

use futures::{StreamExt, stream};
use serde_json::Value;

use super::manifests::{self, Linked};
use super::survey::{Survey, imports_by_id};
use super::table::top;
use super::{Notes, spare};
use crate::adapter::Controller;
use crate::cluster::{Key, Record};
use crate::dependency::{Dependency, Source};
use crate::field_path::FieldPath;
use crate::kind::KindName;
use crate::object::CredentialsRef;
use crate::plan::Order;

/// The found resources, and what has been decided about them.
pub(super) struct Linker<'a> {
    pub survey: Survey<'a>,
    /// For each, the fields that go into `ignoreFields`.
    pub ignored: HashMap<usize, BTreeSet<String>>,
    pub credentials: CredentialsRef,
    /// The objects that the namespace has, and the one that each resource has there, if any.
    pub taken: HashSet<(KindName, String)>,
    pub served: HashMap<usize, String>,
    /// The resources that a reference of some sort may mean by some value.
    pub index: HashMap<(KindName, Source, String), Vec<usize>>,
}

/// A reference of one resource to another.
pub(super) struct Edge {
    pub dependency: &'static Dependency,
    pub value: String,
    pub target: usize,
}

impl<'a> Linker<'a> {
    /// Also reads whatever the drafts refer to that has not been listed.
    pub async fn new(
        mut survey: Survey<'a>,
        credentials: CredentialsRef,
        stored: &HashMap<Key, Record>,
        notes: &mut Notes,
    ) -> Self {
        let drafts = survey.found.iter().filter_map(|it| it.draft.as_ref());
        let covered = HashSet::<_>::from_iter(drafts.flat_map(|it| it.covered.clone()));
        for found in &mut survey.found {
            found.draft.take_if(|_| covered.contains(&found.id));
        }
        let is_here = |key: &&Key| key.namespace == survey.namespace;
        let taken = stored
            .keys()
            .filter(is_here)
            .map(|it| (it.kind, it.name.to_string()));
        let mut linker = Self {
            taken: taken.collect(),
            survey,
            credentials,
            ignored: HashMap::new(),
            served: HashMap::new(),
            index: HashMap::new(),
        };
        linker.index_from(0);
        linker.prefer_alternatives();
        linker.fetch_the_rest(notes).await;
        spare::others_children(&mut linker);
        spare::what_is_managed(&mut linker, stored, notes);
        linker
    }

    /// The manifests as things stand, each after those that it refers to.
    pub fn link(&mut self, notes: &mut Notes) -> Vec<Linked> {
        loop {
            let edges = Vec::from_iter((0..self.survey.found.len()).map(|it| self.edges(it)));
            let awaited = |it: &Edge| (!it.dependency.mutual).then_some(it.target);
            let needs = |edges: &Vec<Edge>| Vec::from_iter(edges.iter().filter_map(awaited));
            let order = Order::of(&Vec::from_iter(edges.iter().map(needs)));
            if !order.tangled.is_empty() {
                self.cut_rings(&order.tangled, &edges);
                continue;
            }
            match manifests::all(self, order.levels, &edges) {
                Ok(linked) => return linked,
                Err(lacking) => {
                    for (index, field) in lacking {
                        self.give_up(
                            index,
                            &format!("it needs {field}, which is not known"),
                            notes,
                        );
                    }
                }
            }
        }
    }

    /// Does not adopt a resource. Whatever refers to it imports it.
    pub fn give_up(&mut self, index: usize, why: &str, notes: &mut Notes) {
        let found = &mut self.survey.found[index];
        let causes = found.draft.take().into_iter().flat_map(|draft| draft.notes);
        let why = Vec::from_iter([why.to_owned()].into_iter().chain(causes)).join(". ");
        notes.not_exported(found, &why);
    }

    pub fn controller(&self, index: usize) -> Option<&'a Controller> {
        self.survey.engine.controller(self.survey.found[index].kind)
    }

    fn index_from(&mut self, start: usize) {
        for (index, found) in self.survey.found.iter().enumerate().skip(start) {
            let shown = self
                .survey
                .engine
                .wanted_of(found.kind)
                .filter_map(|field| {
                    let value = FieldPath::new(field).get(&found.status)?.as_str()?;
                    Some((Source::Status(field), value))
                });
            for (source, value) in shown.chain([(Source::Id, found.id.as_str())]) {
                let key = (found.kind, source, value.to_owned());
                self.index.entry(key).or_default().push(index);
            }
        }
    }

    /// Has a reference name the resource that holds its target, where a spec can do that instead.
    fn prefer_alternatives(&mut self) {
        for index in 0..self.survey.found.len() {
            let dependencies = self.controller(index).map_or(&[][..], |it| it.dependencies);
            for other in dependencies {
                let id = other.instead_of.and_then(|path| {
                    let draft = self.survey.found[index].draft.as_ref()?;
                    let id = text(FieldPath::new(path).get(&draft.resource)?)?;
                    self.target(index, other, &id).map(|_| (path, id))
                });
                if let Some(((path, id), draft)) = id.zip(self.survey.found[index].draft.as_mut()) {
                    FieldPath::new(path).remove(&mut draft.resource);
                    draft.refer(other, &id);
                }
            }
        }
    }

    async fn fetch_the_rest(&mut self, notes: &mut Notes) {
        let (survey, start) = (&self.survey, self.survey.found.len());
        let is_missing = |(dependency, id): &(&Dependency, String)| {
            dependency.source() == Source::Id
                && survey
                    .engine
                    .controller(dependency.kind)
                    .is_none_or(imports_by_id)
                && !self
                    .index
                    .contains_key(&(dependency.kind, Source::Id, id.clone()))
        };
        let references = (0..start).flat_map(|index| self.references(index));
        let missing =
            BTreeSet::from_iter(references.filter(is_missing).map(|(it, id)| (it.kind, id)));
        let reads = stream::iter(&missing).map(|(kind, id)| survey.fetch(*kind, id));
        let reads: Vec<_> = reads
            .buffered(survey.engine.settings.concurrency)
            .collect()
            .await;
        for ((kind, _), read) in missing.iter().zip(reads) {
            match read {
                Ok(found) => self.survey.found.extend(found),
                Err(error) => notes.unread(*kind, &error, true),
            }
        }
        self.index_from(start);
    }

    /// Each reference in the draft of a resource, with what it holds.
    pub fn references(&self, index: usize) -> Vec<(&'static Dependency, String)> {
        let Some((draft, controller)) = self.survey.found[index]
            .draft
            .as_ref()
            .zip(self.controller(index))
        else {
            return Vec::new();
        };
        let dependencies = controller.dependencies.iter();
        let named =
            dependencies.filter(|it| it.is_in_resource() && it.source() != Source::SecretData);
        let values = |dependency: &'static Dependency| {
            let found = FieldPath::new(dependency.path).all(&draft.resource);
            found
                .into_iter()
                .filter_map(text)
                .map(move |it| (dependency, it))
        };
        named.flat_map(values).collect()
    }

    /// The references of a resource. A field with one that no object can stand for is dropped.
    fn edges(&mut self, index: usize) -> Vec<Edge> {
        let mut edges = Vec::new();
        for (dependency, value) in self.references(index) {
            let Some(target) = self.target(index, dependency, &value) else {
                let why = format!("no object can stand for {} {value}", dependency.kind.kind);
                self.survey.found[index].drop_field(dependency.path, &why);
                return self.edges(index);
            };
            edges.push(Edge {
                dependency,
                value,
                target,
            });
        }
        edges
    }

    pub fn target(&self, index: usize, dependency: &Dependency, value: &str) -> Option<usize> {
        let found = &self.survey.found;
        let lineage = &found[index].place.lineage;
        let key = (dependency.kind, dependency.source(), value.to_owned());
        let target = match self.index.get(&key)?.as_slice() {
            [only] => *only,
            // An ID may be unique only under its parent.
            several => several.iter().copied().find(|&it| {
                let mut theirs = found[it].place.lineage.iter();
                let is_near = theirs.all(|(kind, parent)| lineage.get(kind) == Some(parent));
                is_near && lineage.get(&dependency.kind).is_none_or(|own| *own == it)
            })?,
        };
        let has_object = found[target].draft.is_some()
            || self.served.contains_key(&target)
            || self.controller(target).is_none_or(imports_by_id);
        has_object.then_some(target)
    }

    /// An adoption waits for what it refers to, so resources that refer to each other would wait
    /// for ever. Each ring loses one field, which is an optional one if it has any.
    fn cut_rings(&mut self, tangled: &[usize], edges: &[Vec<Edge>]) {
        let among = HashSet::<_>::from_iter(tangled);
        let mut visited = HashSet::new();
        for &start in tangled {
            let (mut walk, mut at) = (Vec::new(), start);
            while visited.insert(at)
                && let Some(edge) = edges[at]
                    .iter()
                    .find(|it| !it.dependency.mutual && among.contains(&it.target))
            {
                walk.push((at, edge.dependency.path));
                at = edge.target;
            }
            let ring = Vec::from_iter(walk.into_iter().skip_while(|(index, _)| *index != at));
            let is_required = |(index, path): &&(usize, &str)| {
                let export = self.controller(*index).and_then(|it| it.export);
                export.is_some_and(|it| it.requires(top(path)))
            };
            if let Some(&(index, path)) = ring.iter().min_by_key(is_required) {
                self.survey.found[index].drop_field(path, "what it names refers back to this");
            }
        }
    }
}

pub(super) fn text(id: &Value) -> Option<String> {
    match id {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}
