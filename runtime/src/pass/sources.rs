//! Fills into the spec what other objects give it, as `addressFrom` does for `address`.

use std::collections::BTreeMap;
use std::net::IpAddr;

use ipnet::IpNet;
use serde::Deserialize;
use serde_json::Value;

use super::status::Status;
use super::{Desired, MADE_UP_ID, Pass};
use crate::cluster::Key;
use crate::dependency::Dependency;
use crate::engine::Mode;
use crate::error::{Error, Poll, Result};
use crate::field_path::FieldPath;
use crate::likeness::Likeness;
use crate::reference::Reference;
use crate::sourced::Sourced;
use crate::stated::Taken;

/// A field for which the spec names sources, or has put another value in their place.
pub(super) struct Followed {
    pub sourced: Sourced,
    pub is_mutable: bool,
    /// It is in `ignoreFields`, so only a create takes it.
    pub is_ignored: bool,
    /// Whether this object may delete its resource for the field's sake.
    pub may_replace: bool,
    pub sources: Vec<Reference>,
    pub value: Result<Value, Lack>,
}

/// Why a field has no value.
pub(super) struct Lack {
    pub error: Error,
    /// A source is only not Available, as while it is being changed.
    is_passing: bool,
}

/// What a spec says of one source.
#[derive(Deserialize)]
struct Named {
    kind: String,
    name: String,
    cidr: Option<String>,
}

/// Gives each such field of `desired` its value. One that has none now keeps the last, and is left
/// alone in this pass.
pub(super) fn fill(pass: Pass<'_>, desired: &mut Desired, status: &Status) {
    let dependencies = pass.controller.dependencies;
    for dependency in dependencies {
        if let Some(path) = dependency.instead_of
            && let Some(name) = dependency.names(&desired.json).pop()
        {
            let name = dependency.qualified(name);
            desired.set(path, name.into());
        }
    }
    for givers in dependencies.chunk_by(|a, b| a.path == b.path) {
        let Some(followed) = Followed::read(pass, desired, status, givers) else {
            continue;
        };
        let field = followed.sourced.field;
        let last = taken(status, field).map(|it| &it.value);
        let value = match followed.value.as_ref().ok() {
            now if followed.is_ignored => last.or(now),
            now => now.or(last),
        };
        if let Some(value) = value {
            desired.set(field, value.clone());
        }
        if followed.value.is_err() {
            desired.options.ignore_fields.push(field.to_owned());
        }
        desired.followed.push(followed);
    }
}

/// Brings the record up to date. What only a new resource can take stays until there is one.
pub(super) fn take_in(desired: &Desired, status: &mut Status) {
    let Some(stated) = &mut status.added.stated else {
        return;
    };
    let is_followed = |field: &str| desired.followed.iter().any(|it| it.sourced.field == field);
    stated.taken.retain(|field, _| is_followed(field));
    for followed in &desired.followed {
        let field = followed.sourced.field;
        if let Some(now) = followed.taken()
            && !followed.is_ignored
            && (followed.is_mutable || !followed.sourced.replaces)
        {
            stated.take_value(field, now);
        }
        if let Some(taken) = stated.taken.get_mut(field)
            && !followed.may_replace
        {
            taken.sources.clear();
        }
    }
}

/// The record for a resource that is about to be made.
pub(super) fn all_taken(desired: &Desired) -> BTreeMap<String, Taken> {
    let taken = |it: &Followed| Some((it.sourced.field.to_owned(), it.taken()?));
    desired.followed.iter().filter_map(taken).collect()
}

/// What the resource has been given for `field`.
pub(super) fn taken<'a>(status: &'a Status, field: &str) -> Option<&'a Taken> {
    status.added.stated.as_ref()?.taken.get(field)
}

/// Whether an object at rest has something to follow, or to report.
pub(super) fn are_due(pass: Pass<'_>, desired: &Desired, status: &Status) -> bool {
    let is_due = |followed: &Followed| match &followed.value {
        _ if status.core.id.is_none() => true,
        _ if followed.is_ignored => false,
        _ if followed.leaving(pass, status).is_some() => true,
        Ok(_) => followed.taken().as_ref() != taken(status, followed.sourced.field),
        Err(lack) => !lack.is_passing,
    };
    desired.followed.iter().any(is_due)
}

/// Why fields have no value. Only a create waits for those that are ignored.
pub(super) fn lacks(desired: &Desired, is_create: bool) -> impl Iterator<Item = Error> {
    let needed = desired.followed.iter();
    let needed = needed.filter(move |it| is_create || !it.is_ignored);
    needed.filter_map(|it| Some(it.value.as_ref().err()?.error.clone()))
}

/// Fails unless every source can still be used. A guard that gives way holds only from the moment
/// at which a create is stored, so this is asked after that.
pub(super) fn check_staying(pass: Pass<'_>, desired: &Desired) -> Result<()> {
    for followed in &desired.followed {
        for source in &followed.sources {
            check_usable(pass, &source.target, followed.may_replace)?;
        }
    }
    Ok(())
}

impl Followed {
    /// `givers` are the dependencies that have one path.
    fn read(
        pass: Pass<'_>,
        desired: &Desired,
        status: &Status,
        givers: &[Dependency],
    ) -> Option<Self> {
        let (first, resource) = (givers.first()?, &desired.json["resource"]);
        let (sourced, _) = first.gives?;
        let mut entries = FieldPath::new(first.path).all(resource);
        entries.retain(|it| !it.is_null());
        let mut ignored = desired.options.ignore_fields.iter();
        let is_ignored = ignored.any(|it| it == sourced.field);
        let own = &resource[sourced.field];
        let supersedes = |taken: &Taken| {
            sourced.replaces
                && !first.mutable
                && !is_ignored
                && !own.is_null()
                && taken.value != *own
        };
        if entries.is_empty() && !taken(status, sourced.field).is_some_and(supersedes) {
            return None;
        }
        let is_ours = desired.adopt.is_none() && desired.deletes_its_resource();
        let mut followed = Self {
            sourced,
            is_mutable: first.mutable,
            is_ignored,
            may_replace: sourced.replaces && is_ours && !is_ignored,
            sources: Vec::new(),
            value: Ok(own.clone()),
        };
        if entries.is_empty() {
            return Some(followed);
        }

        let (mut items, mut lacks) = (own.as_array().cloned().unwrap_or_default(), Vec::new());
        for entry in entries {
            match followed.ask(pass, givers, entry, resource) {
                Ok(values) => {
                    let is_new = |new: &String| {
                        !items
                            .iter()
                            .any(|it| Likeness::LOOSE.matches(it, &new.as_str().into()))
                    };
                    let new = Vec::from_iter(values.into_iter().filter(is_new));
                    items.extend(new.into_iter().map(Value::from));
                }
                Err(lack) => lacks.push(lack),
            }
        }
        followed.value = match lacks.into_iter().min_by_key(|it| it.is_passing) {
            Some(lack) => Err(lack),
            None if first.is_list() => Ok(items.into()),
            None => Ok(items.swap_remove(0)),
        };
        Some(followed)
    }

    /// Notes the source that `entry` names, and returns what it gives, which is never nothing.
    fn ask(
        &mut self,
        pass: Pass<'_>,
        givers: &[Dependency],
        entry: &Value,
        resource: &Value,
    ) -> Result<Vec<String>, Lack> {
        let from = givers[0].path.trim_end_matches("[]");
        let invalid = |why: String| Error::terminal(format!("invalid {from}: {why}"));
        let named = Named::deserialize(entry).map_err(|error| invalid(error.to_string()))?;
        let giver = givers.iter().find(|it| it.kind.kind == named.kind);
        let giver = giver.ok_or_else(|| invalid(format!("it cannot name a {}", named.kind)))?;
        let cidr = named.cidr.map(|it| it.parse::<IpNet>()).transpose();
        let cidr = cidr.map_err(|error| invalid(format!("cidr: {error}")))?;
        let addresses = self.sourced.addresses.map(|it| it.in_spec(resource, from));
        let addresses = addresses.transpose()?;

        let reference = Reference::new(pass.key, giver, &named.name);
        let (source, offered) = (reference.target.clone(), pass.engine.values(&reference));
        self.sources.push(reference);
        check_usable(pass, &source, self.may_replace)?;
        let offered = offered.map_err(|error| Lack {
            error,
            is_passing: true,
        })?;

        let fits = |text: &&String| match (addresses, address_in(text)) {
            (None, _) => true,
            (Some(wanted), Some(address)) => {
                wanted.include(address) && cidr.is_none_or(|it| it.contains(&address))
            }
            (Some(_), None) => pass.mode == Mode::Plan && text.starts_with(MADE_UP_ID),
        };
        let fitting = Vec::from_iter(offered.iter().filter(fits).cloned());
        let noun = addresses.map_or("value", |it| it.noun());
        let within = cidr.map(|it| format!(" in {it}")).unwrap_or_default();
        let problem = match fitting.len() {
            0 if offered.is_empty() => format!("{source} has no {noun}"),
            0 => format!(
                "{source} has no {noun}{within}, only {}",
                offered.join(", ")
            ),
            2.. if !giver.is_list() => format!(
                "{source} has more than one {noun}{within}: {}{}",
                fitting.join(", "),
                addresses.map_or(String::new(), |_| format!(". Choose with {from}.cidr"))
            ),
            _ => return Ok(fitting),
        };
        Err(Error::transient(format!("{from}: {problem}")).into())
    }

    /// The record of a resource that has the present value.
    pub fn taken(&self) -> Option<Taken> {
        let sources = self.sources.iter().filter(|_| self.may_replace);
        Some(Taken {
            value: self.value.as_ref().ok()?.clone(),
            sources: sources.map(|it| it.target.to_string()).collect(),
        })
    }

    /// A source of the resource's value that is being deleted, and waits for the resource to go.
    pub fn leaving(&self, pass: Pass<'_>, status: &Status) -> Option<Key> {
        let recorded = taken(status, self.sourced.field).into_iter();
        let recorded =
            recorded.flat_map(|it| it.references(pass.key, pass.controller.dependencies));
        let mut used = Vec::from_iter(recorded.map(|it| it.target));
        if used.is_empty() {
            used.extend(self.sources.iter().map(|it| it.target.clone()));
        }
        let cache = pass.engine.cache();
        used.into_iter()
            .find(|it| self.may_replace && cache.is_terminating(it))
    }
}

/// An address, or the first of a network.
fn address_in(text: &str) -> Option<IpAddr> {
    let network = || text.parse::<IpNet>().ok().map(|it| it.network());
    text.parse().ok().or_else(network)
}

/// A source that is being deleted keeps its value only for as long as a guard holds it.
fn check_usable(pass: Pass<'_>, source: &Key, gives_way: bool) -> Result<()> {
    pass.engine.require(source)?;
    let going = pass.engine.cache().record(source);
    let Some(going) = going.filter(|it| it.is_terminating()) else {
        return Ok(());
    };
    if !gives_way && going.has_finalizer(&pass.key.kind.guard_on(source.kind, None)) {
        return Ok(());
    }
    let message = format!("Waiting for {source}, which is being deleted, to be created again");
    Err(Error::waiting(message, Poll::Watch))
}

impl From<Error> for Lack {
    fn from(error: Error) -> Self {
        Self {
            error,
            is_passing: false,
        }
    }
}
