//! Every decision: names, which fields go where, what can change and what each dependency fills.
//! All mistakes in the input are found here, and reported together.
//!
//! [`lookup`] finds a kind's resource, [`resource`] applies the settings to it, [`lower`] makes a
//! [`Kind`] of that, and [`check`] says what is wrong with the settings.

mod assumed;
mod check;
mod fallbacks;
mod givers;
pub mod kind;
mod links;
mod lookup;
pub mod lower;
mod needed_kinds;
mod preview;
mod report;
mod resource;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

pub use self::assumed::{Assumed, assumed};
pub use self::check::whole_crate::fault_of_group;
pub use self::fallbacks::{Fallbacks, PlainValue, cause};
pub use self::kind::{Builtin, Kind, Target};
pub use self::lookup::identity::{Identity, identify, identify_listed};
pub use self::preview::{Candidate, Preview, preview, preview_in};
pub use self::report::{Level, Notice};

use self::check::{manifests, whole_crate};
use self::fallbacks::Findings;
use self::lookup::directory::Directory;
use self::needed_kinds::Reached;
use self::report::Report;
use crate::problem::{Problem, Problems};
use crate::stages::catalog::{Catalog, Provider};
use crate::stages::config::{Config, KindSettings, RoleRule};

/// The API group of Go ORC, and of a crate that names no other.
pub const DEFAULT_GROUP: &str = "openstack.k-orc.cloud";

/// The version of Go ORC's CRDs, and of a crate that names no other.
pub const API_VERSION: &str = "v1alpha1";

/// The most bytes that etcd stores under one key, unless it is set up for more.
pub const MAX_CRD_BYTES: usize = 1536 << 10;

/// The wire name of the spec's field that names the Secret for a resource's own secrets.
pub const OUTPUT_SECRET: &str = "output_secret_ref";

/// The wire name of the field that falls back to the object's name, unless a setting names another.
const NAME: &str = "name";

/// The wire name of the field that has the four tag filters.
pub const TAGS: &str = "tags";

/// Whether a Secret can have `key`.
fn is_secret_key(key: &str) -> bool {
    (1..=253).contains(&key.len())
        && key != "."
        && !key.starts_with("..")
        && key.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c))
}

/// A whole crate, ready to be rendered.
#[derive(Debug, Clone)]
pub struct Crate {
    /// The package's name.
    pub name: String,
    /// The API that it calls.
    pub provider: Provider,
    /// The API group of its kinds.
    pub group: String,
    /// Where `orc-runtime` is, unless the crate has its own copy.
    pub runtime_path: Option<String>,
    /// Whether it has a Helm chart.
    pub helm: bool,
    /// What its owner adds to the files.
    pub trimmings: Trimmings,
    /// Its path in the cargo workspace that it is a member of.
    pub workspace_member: Option<String>,
    /// The kinds that it serves, by name.
    pub kinds: Vec<Kind>,
    /// The kinds that it refers to and another manager serves.
    pub external: Vec<Target>,
    /// The kinds that it does not serve but that its tests and samples need objects of.
    pub borrowed: Vec<Kind>,
    /// What the user should know.
    pub notices: Vec<Notice>,
}

/// The settings of a crate that go into its files as they are.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Trimmings {
    /// The comment that every file starts with.
    pub header: Option<String>,
    /// The labels of every manifest.
    pub labels: IndexMap<String, String>,
    /// Values for templates.
    pub vars: IndexMap<String, Value>,
    /// Further rules for the manager's role.
    pub rbac: Vec<RoleRule>,
}

/// A kind that `orc.toml` lists.
#[derive(Debug)]
struct Requested<'a> {
    /// Its key in `orc.toml`.
    key: &'a str,
    identity: Identity,
    settings: &'a KindSettings,
}

/// Decides everything about the crate that `config` describes.
pub fn build(catalog: &Catalog, config: &Config) -> Result<Crate, Problems> {
    Fallbacks::default().build(catalog, config, |_| Ok(())).map(|(model, ())| model)
}

/// The crate without what `fallbacks` knows of so far.
fn attempt(
    catalog: &Catalog,
    config: &Config,
    fallbacks: &Fallbacks,
) -> (Result<Crate, Problems>, Findings) {
    let mut report = Report { problems: whole_crate::settings(config), notices: Vec::new() };
    report.problems.extend(manifests::settings(config));
    let listed = config.kinds.iter().filter(|(key, _)| !fallbacks.is_left_out(key));
    let requested = requested(catalog, listed, &mut report);
    let directory = Directory::new(catalog, config, &requested);
    let mut reached = Reached::default();
    let findings = reached.serve(&requested, &directory, fallbacks, &mut report);
    reached.borrow(&directory, &mut report);
    report.problems.extend(reached.namesakes(&directory));
    let (mut kinds, borrowed) = reached.place(&directory, config);
    givers::check(&mut kinds, &borrowed, config, &mut report);

    let served: BTreeSet<_> = kinds.iter().map(Kind::name).collect();
    let targets = kinds.iter().flat_map(|kind| kind.targets().chain(kind.givers())).cloned();
    let external: BTreeSet<_> =
        targets.filter(|target| !served.contains(target.name.as_str())).collect();
    report.problems.extend(whole_crate::external(config, &external));
    report.problems.extend(whole_crate::referred_fields(config, &kinds, &borrowed));
    // Of two kinds that clash the later is blamed, so the dispensable ones go last.
    kinds.sort_by_key(|it| fallbacks.is_offered(it.name()) || findings.unasked.contains(it.name()));
    report.problems.extend(whole_crate::kinds(&kinds));
    report.problems.extend(manifests::names(&kinds));
    kinds.sort_by(|a, b| a.name().cmp(b.name()));
    if !report.problems.is_empty() {
        return (Err(report.into_problems(&requested)), findings);
    }
    report.mention_logins(&catalog.provider.login);
    report.mention_other_managers(&kinds, &borrowed, &external);
    let model = Crate {
        name: config.package.name.clone(),
        provider: catalog.provider.clone(),
        group: config.package.group.clone().unwrap_or_else(|| DEFAULT_GROUP.to_owned()),
        runtime_path: config.package.runtime_path.clone(),
        helm: config.package.helm,
        trimmings: Trimmings {
            header: (config.package.header.as_deref())
                .map(|header| header.trim_start_matches('\n').trim_end().to_owned())
                .filter(|header| !header.is_empty()),
            labels: config.package.labels.clone(),
            vars: config.package.vars.clone(),
            rbac: config.package.rbac.clone(),
        },
        workspace_member: config.package.workspace_member.clone(),
        kinds,
        external: external.into_iter().collect(),
        borrowed,
        notices: report.notices,
    };
    (Ok(model), findings)
}

fn requested<'a>(
    catalog: &Catalog,
    listed: impl IntoIterator<Item = (&'a String, &'a KindSettings)>,
    report: &mut Report,
) -> Vec<Requested<'a>> {
    let mut keys = BTreeMap::new();
    let mut requested = Vec::new();
    for (key, settings) in listed {
        match identify_listed(catalog, key, settings) {
            Ok(identity) => match keys.insert(identity.kind.clone(), key) {
                None => requested.push(Requested { key, identity, settings }),
                Some(other) => {
                    let problem = Problem::new(format!(
                        "`{other}` and `{key}` are both the kind {}",
                        identity.kind
                    ));
                    report.problems.push(problem.help("merge the two tables").at(["kinds", key]));
                }
            },
            Err(problems) => report.problems.extend(problems),
        }
    }
    requested
}
