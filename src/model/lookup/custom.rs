//! Which resource a kind stands for when no description has it.

use super::identity::{Identity, check_name, only, unknown_client};
use crate::naming;
use crate::problem::Problem;
use crate::stages::catalog::{Catalog, Login, Service};
use crate::stages::config::KindSettings;

/// Parameters at the start of a path that a service's endpoint has already.
const IN_THE_ENDPOINT: [&str; 2] = ["{project_id}", "{tenant_id}"];

/// The identity of a kind that is `custom` or has a `client-crate`.
pub fn identify(
    catalog: &Catalog,
    kind: &str,
    settings: &KindSettings,
) -> Result<Identity, Problem> {
    check_name(kind)?;
    let at = |key| ["kinds", kind, key];
    let has_client_crates = catalog.provider.login == Login::Client;
    if has_client_crates != settings.client_crate.is_some() {
        return Err(mixed(catalog, kind));
    }
    let service = match &settings.client {
        Some(_) if has_client_crates => return Err(no_effect("client").at(at("client"))),
        Some(client) => {
            catalog.service(client).ok_or_else(|| unknown_client(catalog, kind, client))
        }
        None => only(catalog.services().iter()).ok_or_else(|| {
            Problem::new(format!("it is not clear which service has {kind}"))
                .help("give its type in Keystone's catalog, as in `--client network`")
                .at(["kinds", kind])
        }),
    }?;
    let refusal = service.habits().and_then(|habits| habits.refusal.as_ref());
    if let Some(why) = refusal.filter(|_| settings.operations.is_empty()) {
        let help = "state its `operations` in orc.toml, or use `--client-crate`";
        return Err(Problem::new(why).help(help).at(at("client")));
    }
    let resource = match &settings.resource {
        Some(_) if has_client_crates => return Err(no_effect("resource").at(at("resource"))),
        None if has_client_crates => naming::plural(&naming::kebab(kind)),
        Some(path) => whole_path(service, path).map_err(|problem| problem.at(at("resource")))?,
        None => {
            return Err(Problem::new(format!("nothing says where {kind} resources are"))
                .help("give the collection's path, as in `--resource fwaas/firewall_rules`")
                .at(["kinds", kind]));
        }
    };
    Ok(Identity { kind: naming::canonical_kind(kind), client: service.name.clone(), resource })
}

/// The problem with a kind that is called otherwise than the rest of its crate.
pub fn mixed(catalog: &Catalog, kind: &str) -> Problem {
    let help = match catalog.provider.login {
        Login::Client => "give every kind a `client-crate`, or choose another folder with `--out`",
        Login::Keystone | Login::Key { .. } => "choose another folder with `--out`",
    };
    Problem::new("kinds with and without a client crate cannot share a crate")
        .help(help)
        .at(["kinds", kind])
}

fn no_effect(key: &str) -> Problem {
    Problem::new(format!("`{key}` has no effect with a client crate"))
        .help("your own code makes the calls")
}

/// A collection's path as the catalog would write it, from any of the ways that people do.
fn whole_path(service: &Service, given: &str) -> Result<String, Problem> {
    let refuse = |why: &str, help: &str| {
        Err(Problem::new(format!("`{}` {why}", given.escape_debug())).help(help))
    };
    let example =
        "give the collection's path below the service's endpoint, like `fwaas/firewall_rules`";
    if given.contains("://") {
        return refuse("is a URL", example);
    }
    let mut segments = given.trim().split('/').filter(|it| !it.is_empty()).peekable();
    let is_keystones = !service.types.is_empty();
    if let Some(version) = segments.next_if(|it| is_keystones && naming::is_version(it))
        && !service.has_major_version(version)
    {
        let why = match service.version.as_str() {
            "" => format!("starts with a version, and the paths of {} have none", service.name),
            ours => format!("is not in the version {ours} of {}", service.name),
        };
        let help = "a table under [services] sets a service's `version`; give a built-in one another name there, and its `types`";
        return refuse(&why, help);
    }
    segments.next_if(|it| is_keystones && IN_THE_ENDPOINT.contains(it));
    let path = segments.collect::<Vec<_>>().join("/");
    if path.is_empty() || !naming::is_path(&path) {
        return refuse("is no valid path", example);
    }
    if naming::without_format(&path).ends_with('}') || path.contains("{id}") {
        return refuse(
            "is an item's path",
            "give the collection's, and call a parent's ID like `{pool_id}`",
        );
    }
    Ok(service.absolute(&path))
}
