//! The command line of ORC's Go scaffolder, which works in place of ours.

use std::ffi::OsString;

use clap::builder::BoolishValueParser;
use clap::{Args, CommandFactory};

use super::args::{Cli, Scaffold};
use crate::naming;
use crate::problem::Problem;
use crate::stages::catalog::sdk::{self, Package, Wanted};
use crate::stages::catalog::{Catalog, Service};
use crate::stages::config::Period;
use crate::stages::model::{self, Identity};

const MODULE: [&str; 1] = ["-gophercloud-module"];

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
    /// Only a custom kind needs it: a description has the envelope.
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

/// Fills in `--client` from the SDK's constructor or, failing that, its package.
pub fn name_client(args: &mut Scaffold) -> Result<(), Problem> {
    let go = &args.go;
    let constructor = go.gophercloud_client.as_deref().filter(|name| !name.trim().is_empty());
    let packaged = go.package().and_then(|package| package.service);
    let known = [constructor, packaged].map(|name| name.and_then(sdk::service_name));
    let name = match (known, constructor) {
        _ if args.client.is_some() || args.openapi.is_some() => return Ok(()),
        ([Some(first), Some(second)], _) if first != second => {
            let message = format!("the client is for `{first}`, and the module for `{second}`");
            return Err(Problem::new(message).help("correct one of them").at(MODULE));
        }
        ([Some(name), _] | [None, Some(name)], _) => Some(name.to_owned()),
        (_, Some(constructor)) => Some(naming::kebab(sdk::constructed(constructor).0)),
        (_, None) => packaged.map(str::to_owned),
    };
    args.client = name;
    Ok(())
}

/// Fills in `--resource` from the SDK's package and type, and `--custom` if nothing describes that.
pub fn name_resource(args: &mut Scaffold) -> Result<(), Problem> {
    let (Some(kind), Some(client), Some(package), None) =
        (&args.kind, &args.client, args.go.package(), &args.openapi)
    else {
        return Ok(());
    };
    let catalog = Catalog::builtin();
    let service = match catalog.service(client) {
        Some(service) => service.clone(),
        None => Service::further(client, &Default::default())
            .map_err(|problem| problem.at(["-gophercloud-client"]))?,
    };
    let is_builtin = !service.entries.is_empty();
    if let Some(resource) = &args.resource {
        args.custom |= model::identify(catalog, kind, Some(client), Some(resource)).is_err();
        return Ok(());
    }
    let wanted = Wanted { kind, type_name: args.go.gophercloud_type.as_deref() };
    let path = package.collection(&service, wanted).map_err(|problem| problem.at(MODULE))?;
    let whole = service.absolute(&path);
    let namesake = service.entries.iter().find(|entry| entry.is_named(kind));
    if let Some(entry) = namesake.filter(|entry| entry.resource != whole) {
        let message =
            format!("{} is `{}`, but the module is for `{whole}`", entry.kind, entry.resource);
        let help = "give the kind another name, or name its resource with `--resource`";
        return Err(Problem::new(message).help(help).at(MODULE));
    }
    let identity = Identity {
        kind: naming::canonical_kind(kind),
        client: service.name.clone(),
        resource: whole,
    };
    // Only a custom kind learns from examples, and the command may be older than the catalog's kind.
    let entry = service.entry(&identity.resource);
    let is_described = entry.is_some_and(|it| args.example.is_empty() || !it.came_later())
        || (service.resource(&identity.resource).is_some()
            && model::preview(catalog, &identity, None).is_ok());
    if is_builtin && is_described && !args.custom {
        args.resource = Some(identity.resource);
        return Ok(());
    }
    // A service that nothing knows has its version from here.
    let constructor = args.go.gophercloud_client.as_deref();
    let number = constructor.and_then(|name| sdk::constructed(name).1);
    let version = package.version.map(str::to_owned).or(number.map(|number| format!("v{number}")));
    args.resource = Some(match version.filter(|_| !is_builtin && service.version.is_empty()) {
        Some(version) => format!("{version}/{path}"),
        None => path,
    });
    args.custom = true;
    // ORC asks for this key even of a service that wraps nothing.
    if service.habits().is_some_and(|habits| habits.api.envelope.as_deref() == Some("")) {
        args.go.openstack_json_object = None;
    }
    Ok(())
}

impl GoFlags {
    fn package(&self) -> Option<Package<'_>> {
        self.gophercloud_module.as_deref().filter(|it| !it.trim().is_empty()).map(Package::parse)
    }

    /// The key that wraps one item, if it was given.
    pub fn envelope(&self) -> Option<&str> {
        self.openstack_json_object.as_deref().map(str::trim).filter(|key| !key.is_empty())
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

#[cfg(test)]
mod tests;
