//! Chooses the references that a step needs, and hands their values to the actuator.

use std::collections::{BTreeSet, HashMap};

use serde_json::json;

use super::{Desired, Pass, sources};
use crate::context::Context;
use crate::dependency::{Dependency, Place, Source};
use crate::error::{Error, Poll, Problem, Result};
use crate::reference::{Reference, References, Referent, is_inside};

/// What references are being resolved for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Create,
    Update,
    Import,
    Adopt,
}

impl Purpose {
    fn needs(self, dependency: &Dependency, desired: &Desired) -> bool {
        let mut ignored = desired.options.ignore_fields.iter();
        match self {
            // Nothing is sent, so only what has to be compared is waited for.
            Self::Adopt => {
                Self::Create.needs(dependency, desired)
                    && dependency.source() != Source::SecretData
                    && (dependency.parent.is_some()
                        || !ignored.any(|it| is_inside(dependency.path, it)))
            }
            Self::Create => dependency.place == Place::Resource && !dependency.mutual,
            Self::Update => dependency.place == Place::Resource && dependency.mutable,
            Self::Import => dependency.place == Place::Filter,
        }
    }
}

/// Fills `cx` with what the spec's names stand for.
///
/// The error lists every reference that `purpose` needs and that is not ready. The others are
/// looked up too, for hooks that want them, but are neither guarded nor waited for.
pub(super) async fn resolve(
    pass: Pass<'_>,
    cx: &mut Context,
    desired: &Desired,
    purpose: Purpose,
) -> Result<()> {
    let mut resolved = HashMap::new();
    let mut waits = Vec::new();
    let mut failure = None;
    let former = json!({"resource": cx.fields.all_stated()});
    let resends = cx.collection.habits.resends;
    let is_resent = |dependency: &Dependency| {
        let mut fields = resends.iter();
        fields.any(|(_, field)| is_inside(dependency.path, field))
    };
    let dependencies = pass.controller.dependencies.iter();
    for dependency in dependencies.filter(|it| it.gives.is_none()) {
        // To undo what the spec has stopped naming, a step may need its ID.
        let names = dependency.names(&desired.json);
        let is_dropped = |name: &&str| dependency.mutable && !names.contains(name);
        for name in dependency.names(&former).into_iter().filter(is_dropped) {
            let reference = Reference::new(pass.key, dependency, name);
            if reference.source == Source::Id {
                // Its object may be changing too, or being deleted.
                let known = pass.engine.known_id(&reference.target).map(Referent::Text);
                let id = known.map_or_else(|| pass.engine.peek(&reference), Ok);
                resolved.insert(References::slot(dependency, name), id);
            }
        }
        for name in names {
            let reference = reference(pass, dependency, name);
            let slot = References::slot(dependency, name);
            if let Some(id) = cx.resource_id()
                && reference.mutual
                && reference.target == *pass.key
            {
                resolved.insert(slot, Ok(Referent::Text(id.to_owned())));
                continue;
            }
            let is_applied = cx
                .changed_keys(dependency, name)
                .is_some_and(BTreeSet::is_empty);
            if !purpose.needs(dependency, desired) || is_applied {
                if reference.source == Source::Id {
                    let peek = || pass.engine.peek(&reference);
                    resolved.entry(slot).or_insert_with(peek);
                } else if purpose == Purpose::Update && is_resent(dependency) {
                    // That it is missing matters only if there turns out to be an update.
                    resolved.insert(slot, pass.engine.resolve(pass.key.kind, &reference).await);
                }
                continue;
            }
            let referent = pass.engine.resolve(pass.key.kind, &reference).await;
            match (&referent, dependency.parent) {
                (Ok(Referent::Text(id)), Some(parameter)) if purpose != Purpose::Update => {
                    cx.parents.insert(parameter.to_owned(), id.clone());
                }
                (Ok(_), _) => {}
                (Err(Error(Problem::Wait(message, _))), _) => waits.push(message.clone()),
                (Err(error), _) => failure = Some(error.clone()),
            }
            resolved.insert(slot, referent);
        }
    }
    if matches!(purpose, Purpose::Create | Purpose::Adopt) {
        for source in desired.followed.iter().flat_map(|it| &it.sources) {
            pass.engine.restore_guard(pass.key.kind, source).await?;
        }
        for lack in sources::lacks(desired, purpose == Purpose::Create) {
            match lack {
                Error(Problem::Wait(message, _)) => waits.push(message),
                error => failure = Some(error),
            }
        }
    }
    cx.references = References::Resolved(resolved);
    let fields = match purpose {
        Purpose::Import => &desired.json["import"]["filter"],
        Purpose::Create | Purpose::Update | Purpose::Adopt => &desired.json["resource"],
    };
    for (parameter, field) in cx.collection.path_fields {
        if let Some(value) = fields[field].as_str() {
            cx.parents.insert((*parameter).to_owned(), value.to_owned());
        }
    }
    match failure {
        Some(error) => Err(error),
        None if waits.is_empty() => Ok(()),
        None => Err(Error::waiting(waits.join("\n"), Poll::Watch)),
    }
}

/// What `name` in the field `dependency` means, which may be what a spec has in that field's place.
fn reference(pass: Pass<'_>, dependency: &Dependency, name: &str) -> Reference {
    let others = pass.controller.dependencies.iter();
    let mut others = others.filter(|it| it.instead_of == Some(dependency.path));
    let other = others.find_map(|it| Some((it, it.unqualified(name)?)));
    let (dependency, name) = other.unwrap_or((dependency, name));
    Reference::new(pass.key, dependency, name)
}

/// Guards whatever the spec names that is ready and has lost its guard.
pub(super) async fn restore_guards(pass: Pass<'_>, desired: &Desired) -> Result<()> {
    for reference in Reference::all(pass.key, pass.controller.dependencies, &desired.json) {
        pass.engine.restore_guard(pass.key.kind, &reference).await?;
    }
    Ok(())
}

/// The IDs of the objects that immutable references name, whether or not those are ready.
pub(super) fn fixed_ids(pass: Pass<'_>, desired: &Desired) -> Vec<(Dependency, String)> {
    let id = |dependency: &Dependency| {
        let name = dependency.names(&desired.json).pop()?;
        let target = pass.key.sibling(dependency.kind, name);
        Some((*dependency, pass.engine.known_id(&target)?))
    };
    let dependencies = pass.controller.dependencies.iter();
    dependencies
        .filter(|it| !it.mutable && it.source() == Source::Id)
        .filter_map(id)
        .collect()
}
