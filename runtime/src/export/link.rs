//! Turns the IDs in drafts into the names of objects, and the drafts into manifests.

use std::collections::{BTreeSet, HashMap, HashSet};

use futures::{StreamExt, stream};
use serde_json::{Value, json};

use super::survey::{Found, Survey, imports_by_id};
use super::table::top;
use super::{Notes, names};
use crate::adapter::Controller;
use crate::cluster::{Key, Record};
use crate::dependency::{Dependency, Source};
use crate::error::Result;
use crate::field_path::FieldPath;
use crate::kind::{Envelope, KindName};
use crate::object::CredentialsRef;
use crate::plan::Order;

/// The manifest of one found resource.
pub(super) struct Linked {
    pub index: usize,
    pub name: String,
    pub manifest: Value,
    /// The fields that have only a stand-in.
    pub stand_ins: Vec<&'static str>,
}

/// The found resources, and what has been decided about them.
pub(super) struct Linker<'a> {
    pub survey: Survey<'a>,
    /// For each, the fields that go into `ignoreFields`.
    pub ignored: HashMap<usize, BTreeSet<String>>,
    credentials: CredentialsRef,
    /// The objects that the namespace has, and the one that each resource has there, if any.
    taken: HashSet<(KindName, String)>,
    served: HashMap<usize, String>,
    /// The resources that a reference of some sort may mean by some value.
    index: HashMap<(KindName, Source, String), Vec<usize>>,
}

/// A reference of one resource to another.
struct Edge {
    dependency: &'static Dependency,
    value: String,
    target: usize,
}

impl<'a> Linker<'a> {
    /// Also reads whatever the drafts refer to that has not been listed.
    pub async fn new(
        mut survey: Survey<'a>,
        credentials: CredentialsRef,
        stored: &HashMap<Key, Record>,
        notes: &mut Notes,
    ) -> Result<Self> {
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
        linker.fetch_the_rest().await?;
        linker.spare_others_children();
        linker.spare_what_is_managed(stored, notes);
        Ok(linker)
    }

    /// The manifests as things stand, each after those that it refers to.
    pub fn link(&mut self, notes: &mut Notes) -> Vec<Linked> {
        loop {
            let edges = Vec::from_iter((0..self.survey.found.len()).map(|it| self.edges(it)));
            let needs = |edges: &Vec<Edge>| Vec::from_iter(edges.iter().map(|it| it.target));
            let order = Order::of(&Vec::from_iter(edges.iter().map(needs)));
            if !order.tangled.is_empty() {
                self.cut_rings(&order.tangled, &edges);
                continue;
            }
            match self.write(order.levels, &edges) {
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

    async fn fetch_the_rest(&mut self) -> Result<()> {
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
        for read in reads {
            self.survey.found.extend(read?);
        }
        self.index_from(start);
        Ok(())
    }

    /// A resource whose reply names no project is that of whatever it cannot be without. An
    /// administrator's listing has every project's.
    fn spare_others_children(&mut self) {
        for index in 0..self.survey.found.len() {
            let export = self.controller(index).and_then(|it| it.export);
            let found = &self.survey.found;
            let is_others = |(dependency, value): (&Dependency, String)| {
                let target = self.target(index, dependency, &value);
                export.is_some_and(|it| !it.is_cloud_wide && it.requires(top(dependency.path)))
                    && target.is_some_and(|it| found[it].is_others == Some(true))
            };
            if found[index].is_others.is_none() && self.references(index).into_iter().any(is_others)
            {
                self.survey.found[index].draft = None;
            }
        }
    }

    /// A resource that an object manages gets no second one. In this namespace it is referred to by
    /// the name that it has.
    fn spare_what_is_managed(&mut self, stored: &HashMap<Key, Record>, notes: &mut Notes) {
        let mut objects = Vec::from_iter(stored.iter().filter(|(_, it)| !it.is_terminating()));
        objects.sort_by_key(|(key, _)| *key);
        let mut imports = Vec::new();
        for (key, record) in objects {
            let controller = self.survey.engine.controller(key.kind);
            let spec: Value = record.spec().unwrap_or_default();
            let status: Value = record.status().unwrap_or_default();
            let wanted = [&status["id"], &spec["adopt"]["id"], &spec["import"]["id"]];
            let wanted = wanted
                .into_iter()
                .find_map(Value::as_str)
                .map(str::to_owned);
            let Some(id) = controller.and_then(|it| it.id_in(record)).or(wanted) else {
                continue;
            };
            let is_here = key.namespace == self.survey.namespace;
            let credentials = &spec["cloudCredentialsRef"];
            // A name or a number may be another cloud's. The plan finds out if it is not.
            let is_sure =
                is_here && (credentials.is_null() || *credentials == json!(self.credentials));
            let places = self
                .index
                .get(&(key.kind, Source::Id, id))
                .filter(|_| is_sure);
            for &index in places.into_iter().flatten() {
                let found = &mut self.survey.found[index];
                let parents = &status["parentIDs"];
                if !parents.is_null() && *parents != json!(found.place.parents) {
                    continue;
                }
                if spec["managementPolicy"] == "unmanaged" {
                    imports.push((index, key.name.to_string()));
                } else {
                    notes.managed_already += usize::from(found.draft.take().is_some());
                    self.served.insert(index, key.name.to_string());
                }
            }
        }
        for (index, name) in imports {
            if self.survey.found[index].draft.is_none() {
                self.served.entry(index).or_insert(name);
            }
        }
    }

    /// Each reference in the draft of a resource, with what it holds.
    fn references(&self, index: usize) -> Vec<(&'static Dependency, String)> {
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

    fn target(&self, index: usize, dependency: &Dependency, value: &str) -> Option<usize> {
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
                && let Some(edge) = edges[at].iter().find(|it| among.contains(&it.target))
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

    /// Fails with the resources that lack a field which a spec must have.
    fn write(
        &self,
        mut levels: Vec<Vec<usize>>,
        edges: &[Vec<Edge>],
    ) -> Result<Vec<Linked>, Vec<(usize, &'static str)>> {
        let found = &self.survey.found;
        let used = HashSet::<_>::from_iter(edges.iter().flatten().map(|it| it.target));
        for level in &mut levels {
            level.retain(|it| {
                found[*it].draft.is_some() || (used.contains(it) && !self.served.contains_key(it))
            });
            level.sort_by_key(|&it| (found[it].kind.kind, &found[it].label, &found[it].id));
        }
        let written = levels.concat();
        let wish = |&index: &usize| {
            let Found {
                kind, label, id, ..
            } = &found[index];
            names::Wish {
                kind: *kind,
                label,
                id,
            }
        };
        let chosen = names::choose(
            &Vec::from_iter(written.iter().map(wish)),
            self.taken.clone(),
        );
        let mut names = self.served.clone();
        names.extend(written.iter().copied().zip(chosen));

        let (mut linked, mut lacking) = (Vec::new(), Vec::new());
        for index in written {
            match self.manifest(index, &edges[index], &names) {
                Ok(manifest) => linked.push(manifest),
                Err(field) => lacking.push((index, field)),
            }
        }
        if lacking.is_empty() {
            Ok(linked)
        } else {
            Err(lacking)
        }
    }

    fn manifest(
        &self,
        index: usize,
        edges: &[Edge],
        names: &HashMap<usize, String>,
    ) -> Result<Linked, &'static str> {
        let (found, name) = (&self.survey.found[index], names[&index].clone());
        let mut stand_ins = Vec::new();
        let mut spec = json!({
            "cloudCredentialsRef": self.credentials,
            "managementPolicy": "unmanaged",
            "import": {"id": found.id},
        });
        if let Some((draft, controller)) = found.draft.as_ref().zip(self.controller(index)) {
            let mut resource = with_names(&draft.resource, edges, names);
            if let Some(export) = controller.export {
                stand_ins = export.complete(&mut resource, &name)?;
            }
            stand_ins.extend(&draft.stand_ins);
            let mut ignored = self.ignored.get(&index).cloned().unwrap_or_default();
            ignored.extend(stand_ins.iter().map(|it| top(it).to_owned()));
            let mut options = json!({"onDelete": "detach"});
            if !ignored.is_empty() {
                options["ignoreFields"] = json!(ignored);
            }
            spec = match controller.envelope {
                Envelope::Bare => resource,
                Envelope::Standard | Envelope::NoId => json!({
                    "cloudCredentialsRef": self.credentials,
                    "adopt": {"id": found.id},
                    "managedOptions": options,
                    "resource": resource,
                }),
            };
        }
        let manifest = json!({
            "apiVersion": found.kind.api_version(),
            "kind": found.kind.kind,
            "metadata": {"name": name, "namespace": &*self.survey.namespace},
            "spec": spec,
        });
        Ok(Linked {
            index,
            name,
            manifest,
            stand_ins,
        })
    }
}

fn with_names(resource: &Value, edges: &[Edge], names: &HashMap<usize, String>) -> Value {
    let mut resource = resource.clone();
    for same in edges.chunk_by(|a, b| a.dependency == b.dependency) {
        let targets = HashMap::<_, _>::from_iter(same.iter().map(|it| (&it.value, it.target)));
        let rename = |value: &mut Value| {
            if let Some(target) = text(value).and_then(|it| targets.get(&it)) {
                *value = names[target].as_str().into();
            }
        };
        let path = same[0].dependency.path.replace("[]", "");
        FieldPath::new(&path).visit(&mut resource, &mut |value| match value {
            Value::Array(items) => items.iter_mut().for_each(rename),
            value => rename(value),
        });
    }
    resource
}

fn text(id: &Value) -> Option<String> {
    match id {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}
