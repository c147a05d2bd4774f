//! The calls of a kind, for people who check them against a document.

use serde::Serialize;

use crate::stages::config::{Encoding, Holder, Method, Place, Role};
use crate::stages::model::Kind;
use crate::stages::model::kind::Operation;

/// One call that the controller makes.
#[derive(Debug, Clone, Serialize)]
pub struct CallRow {
    /// What it is for: `create`, `read`, `list`, `update` or `delete`.
    pub role: &'static str,
    pub method: Method,
    /// Its path and its query, with the field that holds the ID in the place of `{id}`.
    pub address: String,
    /// Whatever else there is to say of it.
    pub remarks: String,
}

/// The calls that the controller of `kind` makes.
pub fn rows(kind: &Kind) -> Vec<CallRow> {
    let all = kind.collection.operations();
    let update = all.update.filter(|_| kind.updated_in_body().next().is_some());
    let calls = Role::ALL.into_iter().zip([all.create, all.read, all.list, update, all.delete]);
    let row = |(role, call): (Role, Option<Operation>)| {
        let call = call?;
        let query =
            Vec::from_iter(call.query.iter().map(|(name, value)| format!("{name}={value}")));
        let address = format!("{}?{}", call.path.trim_start_matches('/'), query.join("&"));
        let id = format!("{{{}}}", kind.collection.id_field);
        Some(CallRow {
            role: role.key(),
            method: call.method,
            address: format!("/{}", address.trim_end_matches('?').replace("{id}", &id)),
            remarks: remarks(role, &call),
        })
    };
    calls.filter_map(row).collect()
}

fn remarks(role: Role, call: &Operation) -> String {
    let usual =
        Place::new(None, if role == Role::List { Holder::List } else { Holder::Itself }, None);
    let remarks = [
        (call.encoding != Encoding::Json).then(|| "a form".to_owned()),
        call.body.as_ref().map(|body| format!("the body `{body}`")),
        (!call.headers.is_empty()).then(|| {
            Vec::from_iter(call.headers.iter().map(|(name, it)| format!("`{name}: {it}`")))
                .join(", ")
        }),
        call.defaults.as_ref().map(|path| format!("defaults at /{path}")),
        (call.request != Place::default()).then(|| format!("request at `{}`", call.request)),
        (call.reply != usual).then(|| format!("reply at `{}`", call.reply)),
        call.job.as_ref().map(|job| format!("job at {}", job.path)),
    ];
    Vec::from_iter(remarks.into_iter().flatten()).join(", ")
}
