//! The Rust that follows a schema's shape: types, and the expressions that convert between them.
//! Templates lay these fragments out.

mod actions;
mod convert;
mod crd_types;
mod declare;
pub(super) mod literal;
mod own_status;
mod print;
mod search;
mod steps;
mod update;
mod wire_types;

use serde::Serialize;

pub use literal::json_macro;
use print::{Body, Items};

use crate::stages::model::Kind;
use crate::stages::model::kind::Output;

/// One kind's fragments, printed.
#[derive(Debug, Serialize)]
pub struct Fragments {
    /// The items of `types.rs`.
    types: Items,
    /// The constants for its notes.
    notes: Items,
    /// The constants for its conditions.
    conditions: Items,
    /// The items of `wire.rs`.
    wire: Items,
    /// The fields of a create's body.
    create_request: Body,
    /// The fields of an update's body. Empty if it has none.
    update_request: Body,
    /// The immutable fields that replies show.
    fixed: Body,
    /// The fields of the status.
    status: Body,
    /// The search for a create's lookalikes.
    lookalikes: Body,
    /// The search for an import.
    import: Body,
    /// The constants of `dependencies.rs` that those use.
    constants: Vec<String>,
    /// The reply's field that holds the ID.
    id_field: String,
    /// The reply's field that holds the state.
    state_field: Option<String>,
    /// The state, as an `Option<&str>` out of `remote`.
    state: Option<String>,
    /// The keys that lead to the state in a reply.
    state_keys: Vec<String>,
    /// The spec's and the reply's field that go to the tags endpoint.
    tags: Option<[String; 2]>,
    /// The path in the spec of that field.
    tags_path: Option<String>,
    /// The fields whose items have calls of their own.
    item_steps: Vec<steps::ItemStep>,
    /// The fields that are changed by an action.
    action_steps: Vec<actions::ActionStep>,
    /// The key, the reply's field and the value of each secret that goes into the output Secret.
    secrets: Vec<[String; 3]>,
}

impl Fragments {
    pub fn new(kind: &Kind) -> syn::Result<Self> {
        let (resolved, import_calls) = search::import(kind);
        let create_request = Body::new(convert::create_request(kind), Vec::new())?;
        let update_request = Body::new(update::request(kind), Vec::new())?;
        let import = Body::new(resolved, import_calls)?;
        let item_steps = steps::item_steps(kind)?;
        let action_steps = actions::steps(kind)?;
        let is_used = |name: &String| {
            let own = [&create_request, &update_request]
                .into_iter()
                .chain((!kind.builtin.has("import")).then_some(&import));
            let own = own.chain(action_steps.iter().map(|step| &step.body));
            own.chain(item_steps.iter().map(|step| &step.body)).any(|body| body.uses(name))
        };
        let secrets = Output::kept(&kind.outputs).into_iter().map(|(way, key)| {
            [key.to_owned(), way[0].wire_rust.clone(), convert::inner_value(&way, "clone")]
        });
        let state = kind.states.as_ref().and_then(|it| Output::along(&kind.outputs, &it.field));
        let mut constants: Vec<_> =
            kind.dependencies.iter().map(|d| d.constant.clone()).filter(is_used).collect();
        constants.sort();
        let reply_field = |wire: &str| kind.output(wire).map(|output| output.wire_rust.clone());
        Ok(Self {
            types: Items::new(crd_types::items(kind))?,
            notes: Items::new(own_status::notes(kind))?,
            conditions: Items::new(own_status::conditions(kind))?,
            wire: Items::new(wire_types::items(kind))?,
            status: Body::new(convert::status(kind), Vec::new())?,
            lookalikes: Body::new(Vec::new(), search::lookalikes(kind))?,
            id_field: reply_field(&kind.collection.id_field).unwrap_or_default(),
            state_field: kind.states.as_ref().and_then(|states| reply_field(&states.field)),
            state: state.as_ref().map(|way| convert::inner_value(way, "as_deref")),
            state_keys: state.iter().flatten().map(|output| output.wire.clone()).collect(),
            tags: kind
                .tags_step()
                .and_then(|tags| Some([tags.name.rust(), reply_field(&tags.wire)?])),
            tags_path: kind.tags_step().map(|tags| tags.name.to_string()),
            fixed: Body::new(update::fixed(kind), Vec::new())?,
            create_request,
            update_request,
            import,
            constants,
            item_steps,
            action_steps,
            secrets: secrets.collect(),
        })
    }
}
