//! YAML as a tree whose scalars stay as they were typed, so that the password `007` is not `7`.
//!
//! Deserialising keeps the text only where the type is known beforehand. In `clouds.yaml` it is
//! not: a setting may be a value or a list, and other clouds' entries may be anything.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use serde_saphyr::granit_parser::{Event, Marker, Parser, ScalarStyle};

/// Bounds on a file with its aliases expanded.
const MAX_NODES: usize = 250_000;
const MAX_DEPTH: usize = 64;

#[derive(Clone)]
pub(super) enum Node {
    Null,
    /// With the number of its line.
    Text(Rc<str>, usize),
    /// It starts with `!`, as in `!vault` or an unquoted password.
    Tagged,
    List(Rc<[Node]>),
    Map(Rc<Map>),
}

pub(super) type Map = BTreeMap<Rc<str>, Node>;

/// A node, and what it adds wherever it is used.
#[derive(Clone)]
struct Measured {
    node: Node,
    nodes: usize,
    depth: usize,
}

/// A list or map whose end is yet to come.
struct Open {
    anchor: usize,
    children: Vec<Node>,
    nodes_before: usize,
    depth: usize,
}

/// The one document in `bytes`, or the rest of a sentence that starts with the file's name.
///
/// It never has the parser's own message, which may quote the text and with it a password.
pub(super) fn parse(bytes: &[u8]) -> Result<Node, String> {
    let text = str::from_utf8(bytes).ok().filter(|it| !it.contains('\0'));
    let text = text.ok_or("is not UTF-8 text: save it in that encoding")?;
    let mut documents = documents(text.trim_start_matches('\u{feff}'))?;
    documents.retain(|document| !matches!(document, Node::Null));
    if documents.len() > 1 {
        return Err(
            "has several YAML documents: put all clouds in one, with no --- between".into(),
        );
    }
    Ok(documents.pop().unwrap_or(Node::Null))
}

fn documents(text: &str) -> Result<Vec<Node>, String> {
    let (mut documents, mut open) = (Vec::new(), Vec::<Open>::new());
    let (mut anchors, mut nodes) = (HashMap::<usize, Measured>::new(), 0);
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| {
            let advice = "check the indentation, and quote values that have special characters";
            invalid(error.marker(), advice)
        })?;
        let (anchor, done) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                let is_null = ["", "~", "null", "Null", "NULL"].contains(&&*text);
                let node = match tag {
                    Some(tag) if tag.is_yaml_core_schema_tag("null") => Node::Null,
                    Some(tag) if !tag.is_yaml_core_schema() => Node::Tagged,
                    None if is_null && style == ScalarStyle::Plain => Node::Null,
                    _ => Node::Text(text.into(), span.start.line()),
                };
                nodes += 1;
                let (nodes, depth) = (1, 0);
                (anchor, Measured { node, nodes, depth })
            }
            Event::Alias(anchor) => {
                let circular = || invalid(&span.start, "an alias is inside its own anchor");
                let target = anchors.get(&anchor).ok_or_else(circular)?;
                nodes += target.nodes;
                (0, target.clone())
            }
            Event::SequenceStart(_, anchor, _) | Event::MappingStart(_, anchor, _) => {
                open.push(Open {
                    anchor,
                    children: Vec::new(),
                    nodes_before: nodes,
                    depth: 1,
                });
                nodes += 1;
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(ended) = open.pop() else { continue };
                let node = match event {
                    Event::SequenceEnd => Node::List(ended.children.into()),
                    _ => Node::Map(map(&ended.children).into()),
                };
                let (nodes, depth) = (nodes - ended.nodes_before, ended.depth);
                (ended.anchor, Measured { node, nodes, depth })
            }
            _ => continue,
        };
        if nodes > MAX_NODES || done.depth > MAX_DEPTH {
            return Err(invalid(&span.start, "it is too large or too deep"));
        }
        if anchor != 0 {
            anchors.insert(anchor, done.clone());
        }
        match open.last_mut() {
            Some(parent) => {
                parent.depth = parent.depth.max(done.depth + 1);
                parent.children.push(done.node);
            }
            None => documents.push(done.node),
        }
    }
    Ok(documents)
}

/// Of repeated keys the last counts, as in the Python and Go clients. `<<` fills in the rest.
fn map(keys_and_values: &[Node]) -> Map {
    let (mut map, mut merged) = (Map::new(), Vec::new());
    for pair in keys_and_values.as_chunks().0 {
        match pair {
            [Node::Text(key, _), Node::List(maps)] if &**key == "<<" => merged.extend(maps.iter()),
            [Node::Text(key, _), other] if &**key == "<<" => merged.push(other),
            [Node::Text(key, _), value] => drop(map.insert(key.clone(), value.clone())),
            _ => {}
        }
    }
    for (key, value) in merged.into_iter().filter_map(Node::as_map).flatten() {
        map.entry(key.clone()).or_insert_with(|| value.clone());
    }
    map
}

fn invalid(at: &Marker, why: &str) -> String {
    let (line, column) = (at.line(), at.col() + 1);
    format!("is invalid at line {line}, column {column}: {why}")
}

impl Node {
    pub(super) fn as_map(&self) -> Option<&Map> {
        match self {
            Self::Map(map) => Some(map),
            _ => None,
        }
    }
}
