//! The command line of ORC's Go scaffolder, which works in place of ours.

use std::cmp::Reverse;
use std::ffi::OsString;

use clap::builder::BoolishValueParser;
use clap::{Args, CommandFactory};

use super::args::Cli;
use crate::naming::{folded, singular};
use crate::stages::catalog::{Catalog, Entry, Service};
use crate::stages::config::Period;
use crate::stages::model;

/// The Go scaffolder's flags that are not just other names for ours.
#[derive(Debug, Default, Args)]
pub struct GoFlags {
    #[arg(long, hide = true, num_args = 0..=1, default_missing_value = "true", value_parser = BoolishValueParser::new())]
    pub interactive: Option<bool>,
    #[arg(long, hide = true)]
    gophercloud_client: Option<String>,
    #[arg(long, hide = true)]
    gophercloud_module: Option<String>,
    #[arg(long, hide = true)]
    gophercloud_type: Option<String>,
    /// Accepted and not needed: the API's description has the envelope.
    #[arg(long, hide = true)]
    openstack_json_object: Option<String>,
    #[arg(long, hide = true, value_parser = seconds)]
    available_polling_period: Option<u64>,
    #[arg(long, hide = true, value_parser = seconds)]
    deleting_polling_period: Option<u64>,
}

/// Gives Go's `-flag` its second dash, and a command line of flags alone the word `scaffold`.
pub fn translate(arguments: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let mut arguments: Vec<_> = arguments.into_iter().collect();
    for argument in arguments.iter_mut().skip(1) {
        let is_go_flag = |text: &&str| {
            text.len() > 2
                && text.strip_prefix('-').is_some_and(|name| name.starts_with(char::is_alphabetic))
        };
        if let Some(flag) = argument.to_str().filter(is_go_flag) {
            *argument = format!("-{flag}").into();
        }
    }
    let first = arguments.get(1).and_then(|first| first.to_str()).unwrap_or_default();
    if first.starts_with("--") && !["--help", "--version"].contains(&first) {
        let cli = Cli::command();
        let names_command = first.starts_with("--format")
            && arguments.iter().skip(2).take(2).any(|word| cli.find_subcommand(word).is_some());
        if !names_command {
            arguments.insert(1, "scaffold".into());
        }
    }
    arguments
}

impl GoFlags {
    /// Fills in `client` from the SDK's constructor or, failing that, its package.
    pub fn name_client(&self, client: &mut Option<String>) {
        // `NewLoadBalancerV2`
        let constructed = self.gophercloud_client.as_deref().map(|name| {
            let name = name.rsplit('.').next().unwrap_or(name);
            let name = name.strip_prefix("New").unwrap_or(name);
            name.trim_end_matches(char::is_numeric).trim_end_matches('V')
        });
        let packaged = self
            .gophercloud_module
            .as_deref()
            .and_then(|module| module.split_once("openstack/")?.1.split('/').next());
        let service = constructed.into_iter().chain(packaged).find_map(service);
        if client.is_none() {
            *client = service
                .map(|service| service.name.clone())
                .or_else(|| self.gophercloud_client.clone());
        }
    }

    /// Fills in `resource` from the SDK's package and type, if the kind's name is not enough.
    pub fn name_resource(
        &self,
        kind: Option<&str>,
        client: Option<&str>,
        resource: &mut Option<String>,
    ) {
        let (Some(kind), Some(module), None) = (kind, &self.gophercloud_module, &resource) else {
            return;
        };
        let Some(service) = client.and_then(|client| Catalog::builtin().service(client)) else {
            return;
        };
        // One package may hold several types: `pools` has `Member` too.
        if service.entries.iter().any(|entry| entry.is_locally_named(kind)) {
            return;
        }
        let found = in_package(service, module, self.gophercloud_type.as_deref().unwrap_or(kind));
        *resource = match found {
            Some(entry) => Some(entry.resource.clone()),
            None if model::identify(Catalog::builtin(), kind, client, None).is_ok() => None,
            None => module.trim_end_matches('/').rsplit('/').next().map(str::to_owned),
        };
    }

    /// The keys and values of the kind's `polling` table. Go's 0 means "no need to poll".
    pub fn polling(&self) -> impl Iterator<Item = (&'static str, String)> {
        [("ready", self.available_polling_period), ("delete", self.deleting_polling_period)]
            .into_iter()
            .filter_map(|(key, seconds)| {
                Some((key, format!("{}s", seconds.filter(|seconds| *seconds > 0)?)))
            })
    }
}

fn seconds(text: &str) -> Result<u64, String> {
    match text.trim_end_matches('s').parse::<u32>() {
        Ok(seconds) => Ok(seconds.into()),
        Err(_) => Period::try_from(text.to_owned()).map(|period| period.0.as_secs()),
    }
}

/// The service that gophercloud calls `name`: `networking`, `sharedfilesystems`, `ContainerInfra`.
fn service(name: &str) -> Option<&'static Service> {
    let (catalog, name) = (Catalog::builtin(), folded(name));
    let alike = |known: &str| {
        let known = folded(known);
        name.len() > 3 && (name.starts_with(&known) || known.starts_with(&name))
    };
    catalog
        .service(&name)
        .or_else(|| catalog.services().iter().find(|service| service.names().any(alike)))
}

/// How well a kind fits a package of the SDK. The earlier a field, the more it counts.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    /// It is the type that was named, and lives under the package's resource: a pool's member.
    is_nested: bool,
    /// Its name or path ends in the package's name, rather than just holding it.
    ends_alike: bool,
    /// How many of the packages around this one its name or path mentions.
    context: usize,
    is_type: bool,
    is_exact: bool,
    brevity: Reverse<usize>,
}

/// The kind that a package such as `networking/v2/extensions/security/rules` is for.
fn in_package<'a>(service: &'a Service, module: &str, type_name: &str) -> Option<&'a Entry> {
    let word =
        |segment: &str| singular(folded(segment.trim_start_matches("os-")).trim_end_matches("v2"));
    let is_version =
        |segment: &&str| segment.strip_prefix('v').is_some_and(|rest| rest.parse::<u8>().is_ok());
    let segments = module.trim_end_matches('/').rsplit('/');
    let words: Vec<_> = segments.take_while(|segment| !is_version(segment)).map(word).collect();
    let (package, around) = words.split_first()?;
    let type_name = word(type_name);

    let fit = |entry: &Entry| {
        let fixed = entry.resource.split('/').filter(|segment| !segment.starts_with('{'));
        let fixed: Vec<_> = fixed.map(word).collect();
        let (path, kind, last) = (fixed.concat(), folded(&entry.kind), fixed.last()?);
        let mentions = |word: &String| path.contains(word) || kind.contains(word);
        let ends_alike = path.ends_with(package) || kind.ends_with(package);
        let is_type = *last == type_name || kind == type_name;
        // The SDK's `vpnaas` is `vpn` in paths.
        let context =
            around.iter().filter(|outer| mentions(&outer.trim_end_matches("aas").to_owned()));
        (mentions(package) || package.ends_with(last)).then_some(Fit {
            is_nested: is_type && !ends_alike && fixed.contains(package),
            ends_alike,
            context: context.count(),
            is_type,
            is_exact: last == package || kind == *package,
            brevity: Reverse(path.len()),
        })
    };
    let fitting = service.entries.iter().filter_map(|entry| Some((fit(entry)?, entry)));
    fitting.max_by(|a, b| a.0.cmp(&b.0)).map(|(_, entry)| entry)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sdks_names_lead_to_the_catalogs() {
        let cases = [
            ("NewLoadBalancerV2", "loadbalancer/v2/loadbalancers", "Balancer", "LoadBalancer"),
            ("NewLoadBalancerV2", "loadbalancer/v2/monitors", "Monitor", "HealthMonitor"),
            ("NewLoadBalancerV2", "loadbalancer/v2/flavors", "Size", "LoadBalancerFlavor"),
            (
                "NewLoadBalancerV2",
                "loadbalancer/v2/flavorprofiles",
                "Profile",
                "LoadBalancerFlavorProfile",
            ),
            ("NewLoadBalancerV2", "loadbalancer/v2/pools", "Farm", "Pool"),
            ("NewLoadBalancerV2", "loadbalancer/v2/pools", "Member", "Member"),
            (
                "NewNetworkV2",
                "networking/v2/extensions/security/groups",
                "SecGroup",
                "SecurityGroup",
            ),
            ("", "networking/v2/ports", "Plug", "Port"),
            ("openstack.NewIdentityV3", "identity/v3/projects", "Tenant", "Project"),
            ("NewIdentityV3", "identity/v3/applicationcredentials", "X", "ApplicationCredential"),
            ("NewIdentityV3", "identity/v3/registeredlimits", "X", "RegisteredLimit"),
            ("NewIdentityV3", "identity/v3/roles", "X", "Role"),
            ("NewNetworkV2", "networking/v2/extensions/security/rules", "X", "SecurityGroupRule"),
            ("NewNetworkV2", "networking/v2/extensions/layer3/floatingips", "X", "FloatingIP"),
            ("NewNetworkV2", "networking/v2/extensions/layer3/routers", "X", "Router"),
            ("NewNetworkV2", "networking/v2/extensions/layer3/addressscopes", "X", "AddressScope"),
            ("NewNetworkV2", "networking/v2/extensions/qos/policies", "X", "QoSPolicy"),
            ("NewNetworkV2", "networking/v2/extensions/rbacpolicies", "X", "RBACPolicy"),
            ("NewNetworkV2", "networking/v2/extensions/trunks", "X", "Trunk"),
            ("NewNetworkV2", "networking/v2/extensions/vpnaas/services", "X", "VPNService"),
            (
                "NewNetworkV2",
                "networking/v2/extensions/vpnaas/siteconnections",
                "X",
                "IPsecSiteConnection",
            ),
            ("NewComputeV2", "compute/v2/servergroups", "X", "ServerGroup"),
            ("NewComputeV2", "compute/v2/keypairs", "X", "KeyPair"),
            ("NewComputeV2", "compute/v2/aggregates", "X", "HostAggregate"),
            ("NewBlockStorageV3", "blockstorage/v3/volumetypes", "X", "VolumeType"),
            ("NewBlockStorageV3", "blockstorage/v3/snapshots", "X", "VolumeSnapshot"),
            ("NewBlockStorageV3", "blockstorage/v3/qos", "X", "VolumeQoS"),
            ("NewImageV2", "image/v2/members", "X", "ImageMember"),
            ("NewDNSV2", "dns/v2/recordsets", "X", "DNSRecordSet"),
            ("NewPlacementV1", "placement/v1/resourceproviders", "X", "ResourceProvider"),
            ("NewContainerInfraV1", "containerinfra/v1/clustertemplates", "X", "ClusterTemplate"),
            ("NewSharedFileSystemV2", "sharedfilesystems/v2/sharenetworks", "X", "ShareNetwork"),
            ("NewSharedFileSystemV2", "sharedfilesystems/v2/sharetypes", "X", "ShareType"),
        ];
        for (constructor, package, type_name, kind) in cases {
            let module = format!("github.com/gophercloud/gophercloud/v2/openstack/{package}");
            let flags = GoFlags {
                gophercloud_client: Some(constructor.to_owned()),
                gophercloud_module: Some(module.clone()),
                ..GoFlags::default()
            };
            let mut client = None;
            flags.name_client(&mut client);
            let service = Catalog::builtin().service(&client.unwrap()).unwrap();
            assert_eq!(in_package(service, &module, type_name).unwrap().kind, kind);
        }
    }
}
