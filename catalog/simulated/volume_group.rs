use orc_runtime::Operation;
use orc_runtime::simulator::{Reply, Resource};

pub fn extend(resource: Resource) -> Resource {
    resource.route(Operation::post("groups/{id}/action").body(r#"{"delete": {}}"#), |it| it.delete().map(|()| Reply::empty()))
}
