//! Answers a create, a read, an update and a delete.

use serde_json::{Value, json};

use super::call::{Answer, Reply};
use super::exchange::Exchange;
use super::{fields, jobs};
use crate::field_path::FieldPath;

pub(super) fn create(it: &mut Exchange<'_>) -> Answer {
    let (resource, operation) = (it.resource, it.operation);
    let collection = &resource.collection;
    let mut sent = fields::sent(resource, &operation, it.body())?;
    for (name, value) in &it.names {
        if let Some(field) = name.strip_prefix('.') {
            sent[field] = value.clone();
        }
    }
    let is_addressed = operation.has_id() || collection.calls().singleton().is_some();
    if is_addressed && it.stored().is_some() {
        it.update(sent)?;
        return read(it);
    }

    let is_given = |field: &&str| {
        let name = if *field == collection.id_field {
            "id"
        } else {
            field
        };
        !sent[field].is_null() || it.names.contains_key(name)
    };
    if let Some(lacking) = resource
        .required
        .iter()
        .find(|any| !any.iter().any(is_given))
    {
        let message = format!("{} needs {}", resource.kind, lacking.join(" or "));
        return Err(Reply::error(400, message));
    }
    if let Some(job) = jobs::fallible(&operation).filter(|_| it.is_doomed) {
        return Ok(jobs::start(it, job, None));
    }
    it.create(sent)?;

    let (whole, mut shown) = (it.get()?, it.shown()?);
    if let Some(job) = operation.job {
        let id = FieldPath::new(collection.id_field).get(&whole).cloned();
        return Ok(jobs::start(it, job, Some(id.unwrap_or_default())));
    }
    for (_, path) in collection.secrecy.once {
        let path = FieldPath::new(path);
        path.put(&mut shown, path.get(&whole).cloned().unwrap_or_default());
    }
    Ok(Reply::json(201, operation.reply.wrap(shown)))
}

pub(super) fn read(it: &mut Exchange<'_>) -> Answer {
    Ok(Reply::ok(it.operation.reply.wrap(it.shown()?)))
}

pub(super) fn update(it: &mut Exchange<'_>) -> Answer {
    let sent = fields::updated(it.resource, &it.operation, it.body(), &it.get()?)?;
    it.update(sent)?;
    read(it)
}

pub(super) fn delete(it: &mut Exchange<'_>) -> Answer {
    if it.stored().is_some() || !it.is_always_there() {
        it.delete()?;
    }
    Ok(Reply::empty())
}

/// The default of every field is to have no value.
pub(super) fn defaults(it: &mut Exchange<'_>) -> Answer {
    let fields = it.get()?;
    let names = fields.as_object().into_iter().flat_map(|it| it.keys());
    let defaults: Value = names.map(|name| (name, json!(null))).collect();
    Ok(Reply::ok(it.operation.reply.wrap(defaults)))
}
