//! The manager as its operator sees it.

mod extending;
mod leadership;
mod logins;
mod observing;
mod planning;
mod secrecy;
mod sharing;
mod shutdown;
mod tls;

use orc_faults::{Kind, World};

/// The names of the project's resources of a kind, sorted.
async fn names_in_cloud(w: &World, kind: Kind) -> Vec<String> {
    let resources = w.cloud.list(kind).await;
    let mut names =
        Vec::from_iter(resources.iter().filter_map(|it| it["name"].as_str().map(String::from)));
    names.sort();
    names
}
