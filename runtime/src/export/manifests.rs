//! Names the objects, and writes their manifests.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::found::Found;
use super::link::{Edge, Linker, text};
use super::names;
use super::table::top;
use crate::field_path::FieldPath;
use crate::kind::Envelope;

/// The manifest of one found resource.
pub(super) struct Linked {
    pub index: usize,
    pub name: String,
    pub manifest: Value,
    /// The fields that have only a stand-in.
    pub stand_ins: Vec<&'static str>,
}

/// Fails with the resources that lack a field which a spec must have.
pub(super) fn all(
    linker: &Linker<'_>,
    mut levels: Vec<Vec<usize>>,
    edges: &[Vec<Edge>],
) -> Result<Vec<Linked>, Vec<(usize, &'static str)>> {
    let found = &linker.survey.found;
    let used = HashSet::<_>::from_iter(edges.iter().flatten().map(|it| it.target));
    for level in &mut levels {
        level.retain(|it| {
            found[*it].draft.is_some() || (used.contains(it) && !linker.served.contains_key(it))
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
        linker.taken.clone(),
    );
    let mut names = linker.served.clone();
    names.extend(written.iter().copied().zip(chosen));

    let (mut linked, mut lacking) = (Vec::new(), Vec::new());
    for index in written {
        match one(linker, index, &edges[index], &names) {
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

fn one(
    linker: &Linker<'_>,
    index: usize,
    edges: &[Edge],
    names: &HashMap<usize, String>,
) -> Result<Linked, &'static str> {
    let (found, name) = (&linker.survey.found[index], names[&index].clone());
    let mut stand_ins = Vec::new();
    let mut spec = json!({
        "cloudCredentialsRef": linker.credentials,
        "managementPolicy": "unmanaged",
        "import": {"id": found.id},
    });
    if let Some((draft, controller)) = found.draft.as_ref().zip(linker.controller(index)) {
        let mut resource = with_names(&draft.resource, edges, names);
        if let Some(export) = controller.export {
            stand_ins = export.complete(&mut resource, &name)?;
        }
        stand_ins.extend(&draft.stand_ins);
        let mut ignored = linker.ignored.get(&index).cloned().unwrap_or_default();
        ignored.extend(stand_ins.iter().map(|it| top(it).to_owned()));
        let mut options = json!({"onDelete": "detach"});
        if !ignored.is_empty() {
            options["ignoreFields"] = json!(ignored);
        }
        spec = match controller.envelope {
            Envelope::Bare => resource,
            Envelope::Standard | Envelope::NoId => json!({
                "cloudCredentialsRef": linker.credentials,
                "adopt": {"id": found.id},
                "managedOptions": options,
                "resource": resource,
            }),
        };
    }
    let manifest = json!({
        "apiVersion": found.kind.api_version(),
        "kind": found.kind.kind,
        "metadata": {"name": name, "namespace": &*linker.survey.namespace},
        "spec": spec,
    });
    Ok(Linked {
        index,
        name,
        manifest,
        stand_ins,
    })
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
