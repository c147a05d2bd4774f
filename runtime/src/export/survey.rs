//! Reads what the credentials' project holds.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use futures::{StreamExt, stream};

use super::Notes;
use super::draft::Draft;
use super::found::{Found, Place, project};
use crate::actuator::Availability;
use crate::adapter::Controller;
use crate::cloud::Credentials;
use crate::context::Context;
use crate::dependency::Dependency;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::field_path::FieldPath;
use crate::kind::{Envelope, KindName};
use crate::preview::Pretence;
use crate::progress::Progress;
use crate::rest::{Pattern, Search, fits};

pub(super) struct Survey<'a> {
    pub engine: &'a Engine,
    pub credentials: Credentials,
    pub namespace: Arc<str>,
    pub found: Vec<Found>,
    /// The kinds that have been listed, and where their resources are among those.
    listed: HashMap<KindName, std::ops::Range<usize>>,
}

/// What a listed resource turns out to be.
enum Sort {
    Ours,
    MadeByTheCloud,
    Others,
}

impl<'a> Survey<'a> {
    pub fn new(engine: &'a Engine, credentials: Credentials, namespace: Arc<str>) -> Self {
        Self {
            engine,
            credentials,
            namespace,
            found: Vec::new(),
            listed: HashMap::new(),
        }
    }

    /// Lists the `chosen` kinds, each after those below which it lives. `are_named` says that the
    /// user has asked for each of them.
    pub async fn take(
        &mut self,
        chosen: &BTreeSet<KindName>,
        are_named: bool,
        notes: &mut Notes,
        progress: &Progress,
    ) {
        let mut needed = Vec::from_iter(chosen.iter().filter_map(|it| self.engine.controller(*it)));
        let parents = needed
            .iter()
            .flat_map(|it| parents_of(it))
            .map(|it| it.kind);
        let further = BTreeSet::from_iter(parents.filter(|kind| !chosen.contains(kind)));
        needed.extend(
            further
                .into_iter()
                .filter_map(|it| self.engine.controller(it)),
        );
        needed.sort_by_key(|controller| (parents_of(controller).count(), controller.kind.kind));

        for (number, controller) in needed.iter().enumerate() {
            let (kind, start) = (controller.kind, self.found.len());
            let title = format!(
                "Reading {} ({} of {} kinds)",
                kind.plural,
                number + 1,
                needed.len()
            );
            let listed = self.list(controller, chosen.contains(&kind), &title, progress);
            let (found, failures) = listed.await;
            let mut made = 0;
            for (found, sort) in found {
                made += usize::from(matches!(sort, Sort::MadeByTheCloud) && chosen.contains(&kind));
                self.found.push(found);
            }
            self.listed.insert(kind, start..self.found.len());
            notes.made_by_the_cloud(kind, made);
            for (_, field) in controller.collection.path_fields {
                let usual = controller.export.and_then(|it| it.usual(field));
                let note = |it| format!("{}: read only where {field} is {it}", kind.kind);
                notes.lines.extend(usual.map(note));
            }
            for failure in failures {
                notes.unread(
                    kind,
                    &failure,
                    are_named && parents_of(controller).count() == 0,
                );
            }
        }
    }

    /// Reads a resource that is only referred to. `None` means that these credentials see none.
    pub async fn fetch(&self, kind: KindName, id: &str) -> Result<Option<Found>> {
        let Some(controller) = self.engine.controller(kind) else {
            return Ok(Some(Found::named(kind, id, None)));
        };
        let cx = self.context(controller, &Place::default()).await?;
        match controller.driver.get(&cx, id).await {
            Ok(remote) if remote.availability() == Availability::Gone => Ok(None),
            Ok(remote) => Ok(Some(Found::of(
                controller,
                &cx,
                &*remote,
                Place::default(),
            )?)),
            Err(error) if is_hidden(&error) => Ok(None),
            Err(error) => Err(error),
        }
    }

    async fn list(
        &self,
        controller: &Controller,
        is_chosen: bool,
        title: &str,
        progress: &Progress,
    ) -> (Vec<(Found, Sort)>, Vec<Error>) {
        let places = match self.places(controller) {
            Ok(places) => places,
            Err(why) => return (Vec::new(), vec![Error::terminal(why)]),
        };
        let concurrency = self.engine.settings.concurrency;
        progress.begin(title, places.len());
        let listings = stream::iter(&places).map(|place| async move {
            let ids = self.ids(controller, place).await;
            progress.step();
            Ok(Vec::from_iter(ids?.into_iter().map(|id| (place, id))))
        });
        let (mut listed, mut failures) = (Vec::new(), Vec::new());
        for listing in listings
            .buffered(concurrency)
            .collect::<Vec<Result<_>>>()
            .await
        {
            match listing {
                Ok(ids) => listed.extend(ids),
                Err(error) => failures.push(error),
            }
        }
        progress.begin(title, listed.len());
        let reads = stream::iter(listed).map(|(place, id)| async move {
            let read = self.read(controller, place, &id, is_chosen).await;
            progress.step();
            read
        });
        let mut found = Vec::new();
        for read in reads.buffered(concurrency).collect::<Vec<_>>().await {
            match read {
                Ok(read) => found.extend(read),
                // It has been deleted since the listing.
                Err(error)
                    if error
                        .cloud()
                        .is_some_and(|it| it.is_gone() || it.status() == Some(404)) => {}
                Err(error) => failures.push(error),
            }
        }
        (found, failures)
    }

    /// Where the kind's resources are listed: once, or under each of the project's parents.
    fn places(&self, controller: &Controller) -> Result<Vec<Place>, String> {
        let calls = controller.collection.calls();
        let export = controller.export.ok_or("its actuator has no EXPORT")?;
        if calls.list.is_none() && calls.singleton().is_none() {
            return Err("the API has no list of them".to_owned());
        }
        let mut usual = Place::default();
        for &(parameter, field) in controller.collection.path_fields {
            let value = export.usual(field).ok_or_else(|| {
                format!("they are listed by {field}, which has no `default` in orc.toml")
            })?;
            usual.parents.insert(parameter.to_owned(), value);
        }
        let depth = |it: &&Dependency| {
            self.engine
                .controller(it.kind)
                .map(|it| parents_of(it).count())
        };
        let Some(nearest) = parents_of(controller).max_by_key(depth) else {
            return Ok(vec![usual]);
        };
        let unknown = |parent: &Dependency| {
            format!(
                "they are listed under each {}, which this export cannot list",
                parent.kind.kind
            )
        };
        let range = self
            .listed
            .get(&nearest.kind)
            .ok_or_else(|| unknown(nearest))?;
        let below = |index: usize| {
            let mut lineage = self.found[index].place.lineage.clone();
            lineage.insert(nearest.kind, index);
            let value = |parent: &Dependency| {
                let found = lineage.get(&parent.kind).map(|&it| &self.found[it]);
                let value = found.and_then(|it| it.value_for(parent));
                let parameter = parent.parent.unwrap_or_default().to_owned();
                Ok((parameter, value.ok_or_else(|| unknown(parent))?.to_owned()))
            };
            let mut parents = parents_of(controller)
                .map(value)
                .collect::<Result<BTreeMap<_, _>, String>>()?;
            parents.extend(usual.parents.clone());
            Ok(Place { parents, lineage })
        };
        range
            .clone()
            .filter(|&it| self.found[it].is_ours)
            .map(below)
            .collect()
    }

    async fn ids(&self, controller: &Controller, place: &Place) -> Result<Vec<String>> {
        let cx = self.context(controller, place).await?;
        let owner = controller
            .export
            .and_then(|it| it.owner.or(controller.collection.project_field));
        let search = match owner {
            Some(field) => Search::new().query(field, project(controller, &cx)),
            None => Search::new(),
        };
        let listed = controller.driver.list(&cx, &search).await?;
        let mut ids = Vec::from_iter(listed.iter().map(|remote| remote.id()));
        ids.sort();
        Ok(ids)
    }

    /// A listing may have only summaries, and a manager will compare the spec with a read.
    async fn read(
        &self,
        controller: &Controller,
        place: &Place,
        id: &str,
        is_chosen: bool,
    ) -> Result<Option<(Found, Sort)>> {
        let cx = self.context(controller, place).await?;
        let remote = controller.driver.get(&cx, id).await?;
        let (reply, state) = (cx.last_reply.lock().clone(), remote.availability());
        let fits_any = |patterns: &[Pattern]| patterns.iter().any(|it| fits(it, &reply));
        let Some(export) = controller.export.filter(|export| {
            (export.only.is_empty() || fits_any(export.only))
                && !matches!(state, Availability::Deleting | Availability::Gone)
        }) else {
            return Ok(None);
        };
        let mut found = Found::of(controller, &cx, &*remote, place.clone())?;
        // Children of different parents are often called alike.
        let parent = place
            .lineage
            .values()
            .max()
            .map(|&it| &self.found[it].label);
        if let Some(parent) = parent.filter(|it| !found.label.contains(*it)) {
            found.label = format!("{parent} {}", found.label);
        }
        if found.is_others == Some(true) {
            return Ok(Some((found, Sort::Others)));
        }

        let mut draft = Draft {
            resource: export.spec_of(&found.id, &found.status),
            ..Draft::default()
        };
        if let Some(fields) = draft.resource.as_object_mut() {
            // A create goes to that project unasked.
            let project = project(controller, &cx);
            fields.retain(|field, value| {
                export.requires(field) || project.as_deref().is_none_or(|it| value != it)
            });
        }
        // Some APIs say so that a resource refers to nothing.
        for dependency in controller.dependencies {
            let id = FieldPath::new(dependency.path).get(&draft.resource);
            if id.is_some_and(|id| id == "") {
                draft.forget(dependency);
            }
        }
        for parent in parents_of(controller) {
            draft.refer(parent, &place.parents[parent.parent.unwrap_or_default()]);
        }
        if is_chosen && !fits_any(export.except) {
            remote.export(&cx, &mut draft).await?;
        }
        if draft.is_left_out || fits_any(export.except) {
            return Ok(Some((found, Sort::MadeByTheCloud)));
        }
        if let Availability::Pending(state) | Availability::Failed(state) = state {
            draft.note(format!(
                "It is in state {state}, in which the object is not Available"
            ));
        }
        (found.draft, found.is_ours) = (is_chosen.then_some(draft), true);
        Ok(Some((found, Sort::Ours)))
    }

    async fn context(&self, controller: &Controller, place: &Place) -> Result<Context> {
        let login = self
            .engine
            .provider
            .connect_for(controller.kind, &self.credentials);
        let mut cx = self.engine.context(controller, login.await?);
        cx.metadata.namespace = Some(self.namespace.to_string());
        cx.parents = place.parents.clone();
        cx.hold_writes(Pretence::Reading);
        Ok(cx)
    }
}

/// Whether an object of this kind can find a resource by `import.id`.
pub(super) fn imports_by_id(controller: &Controller) -> bool {
    let collection = &controller.collection;
    controller.envelope == Envelope::Standard
        && parents_of(controller).count() + collection.path_fields.len() == 0
        && collection.calls().singleton().is_none()
}

/// Whether the cloud has no such thing for these credentials, as opposed to failing.
pub(super) fn is_hidden(error: &Error) -> bool {
    error.cloud().is_some_and(|it| {
        it.is_gone() || it.lacks_service() || matches!(it.status(), Some(403..=406 | 410 | 501))
    })
}

fn parents_of(controller: &Controller) -> impl Iterator<Item = &'static Dependency> + use<> {
    let dependencies = controller.dependencies.iter();
    dependencies.filter(|it| it.parent.is_some() && it.is_in_resource())
}
