//! What stands in a plan for the ID and the values of a resource that does not exist yet.

use serde_json::{Value, json};

use crate::cluster::Key;
use crate::engine::Engine;
use crate::field_path::FieldPath;
use crate::kind::KindName;
use crate::pass::MADE_UP_ID;

/// The status with which the manifest at `index` has all that its referrers may want of it.
pub(super) fn status(engine: &Engine, kind: KindName, index: usize, known: Option<&str>) -> Value {
    let id = known.map_or_else(|| id(index), str::to_owned);
    let mut resource = json!({});
    for path in engine.values_wanted_of(kind).filter_map(|it| it.first()) {
        put(path, &mut resource, value(index).into());
    }
    for field in engine.wanted_of(kind) {
        put(field, &mut resource, id.as_str().into());
    }
    json!({"id": id, "resource": resource})
}

/// What a plan shows in place of each text that may have been made up for an object.
pub(super) fn meanings((index, key): &(usize, Key)) -> [(String, String); 2] {
    [
        (id(*index), format!("(ID of {key})")),
        (value(*index), format!("(value from {key})")),
    ]
}

/// All have one length, so none is a part of another.
fn id(index: usize) -> String {
    format!("{MADE_UP_ID}0{index:06}")
}

fn value(index: usize) -> String {
    format!("{MADE_UP_ID}1{index:06}")
}

/// Each list on the way has one item.
fn put(path: &str, into: &mut Value, value: Value) {
    let Some((list, rest)) = path.split_once("[]") else {
        return FieldPath::new(path).put(into, value);
    };
    let list = FieldPath::new(list);
    let mut item = list.get(into).map(|it| it[0].clone()).unwrap_or_default();
    put(rest.trim_start_matches('.'), &mut item, value);
    list.put(into, json!([item]));
}
