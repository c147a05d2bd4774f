//! The Rust that follows a schema's shape: types, and the expressions that convert between them.
//! Templates lay these fragments out.

mod convert;
mod crd_types;
mod declare;
mod literal;
mod print;
mod search;
mod wire_types;

use serde::Serialize;

pub use literal::json_macro;
use print::Fragment;

use crate::model::Kind;

/// One kind's fragments, printed.
#[derive(Debug, Serialize)]
pub struct Fragments {
    /// The items of `types.rs`.
    types: Vec<Fragment>,
    /// The items of `wire.rs`.
    wire: Vec<Fragment>,
    /// The body of `create_request`.
    create_request: Fragment,
    /// The body of `lookalikes`.
    lookalikes: Fragment,
    /// The body of `update_request`, if an update has fields.
    update_request: Option<Fragment>,
    /// The body of `import`.
    import: Fragment,
    /// The body of `status`.
    status: Fragment,
    /// The reply's field that holds the ID.
    id_field: String,
    /// The reply's field that holds the state.
    state_field: Option<String>,
    /// The spec's and the reply's field that go to the tags endpoint.
    tags: Option<[String; 2]>,
    /// What `types.rs` takes from outside.
    types_uses: Vec<String>,
    /// What `wire.rs` takes from outside.
    wire_uses: Vec<String>,
    /// What the actuator's fragments take from outside.
    actuator_uses: Vec<String>,
}

impl Fragments {
    pub fn new(kind: &Kind) -> syn::Result<Self> {
        let items = |items: Vec<_>| {
            items
                .into_iter()
                .map(print::item)
                .collect::<syn::Result<Vec<_>>>()
        };
        let (types, wire) = (
            items(crd_types::items(kind))?,
            items(wire_types::items(kind))?,
        );
        let create_request = print::body(convert::create_request(kind))?;
        let update_request = convert::update_request(kind).map(print::body).transpose()?;
        let (lookalikes, import) = (
            print::body(search::lookalikes(kind))?,
            print::body(search::import(kind))?,
        );
        let status = print::body(convert::status(kind))?;
        let reply_field = |wire: &str| kind.output(wire).map(|output| output.wire_rust.clone());
        let bodies = [&create_request, &lookalikes, &import, &status]
            .into_iter()
            .chain(&update_request);
        Ok(Self {
            types_uses: print::uses(&types),
            wire_uses: print::uses(&wire),
            actuator_uses: print::uses(bodies),
            id_field: reply_field(&kind.collection.id_field).unwrap_or_default(),
            state_field: kind
                .states
                .as_ref()
                .and_then(|states| reply_field(&states.field)),
            tags: kind
                .tags_step()
                .and_then(|tags| Some([tags.name.rust(), reply_field(&tags.wire)?])),
            types,
            wire,
            create_request,
            lookalikes,
            update_request,
            import,
            status,
        })
    }
}
