use orc_runtime::simulator::{Answer, Exchange, Reply, Resource};
use orc_runtime::{Operation, json};

const PATHS: [&str; 2] = [
    "{scopes}/{scope}/{actors}/{actor}/roles/{role}",
    "OS-INHERIT/{scopes}/{scope}/{actors}/{actor}/roles/{role}/{inherited}",
];

pub fn extend(resource: Resource) -> Resource {
    let resource = resource.filters(&["role.id", "user.id", "group.id", "scope.project.id", "scope.domain.id"]);
    PATHS.into_iter().fold(resource, |it, path| it.route(Operation::put(path), grant).route(Operation::delete(path), revoke))
}

fn grant(it: &mut Exchange) -> Answer {
    select(it);
    let noun = |plural: &str| it.name(plural).trim_end_matches('s').to_owned();
    let mut assignment = json!({ "role": { "id": it.name("role") }, noun("actors"): { "id": it.name("actor") } });
    assignment["scope"][noun("scopes")] = json!({ "id": it.name("scope") });
    if !it.name("inherited").is_empty() {
        assignment["scope"]["OS-INHERIT:inherited_to"] = json!("projects");
    }
    if it.get().is_err() {
        it.create(assignment)?;
    }
    Ok(Reply::empty())
}

fn revoke(it: &mut Exchange) -> Answer {
    select(it);
    it.delete()?;
    Ok(Reply::empty())
}

/// An assignment has no ID but what it joins.
fn select(it: &mut Exchange) {
    it.select(["scope", "actor", "role", "inherited"].map(|part| it.name(part)).join(" "));
}
