//! The commands and their flags. The comments here are the text of `--help`.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};

use super::go::GoFlags;

const EXAMPLES: &str = "\
Examples:
  orc-scaffold scaffold --kind LoadBalancer --optional-dependency Subnet,Project --out my-controller
  orc-scaffold regenerate --check --out my-controller
  orc-scaffold explain LoadBalancer

Exit status:
  0  done
  1  --check found drift, or a merge left conflicts
  2  bad input, or any other failure";

const SCAFFOLD_EXAMPLES: &str = "\
Examples:
  orc-scaffold scaffold --kind LoadBalancer --client load-balancer \\
      --optional-dependency Subnet,Network,Port,Flavor,Project --out my-controller
  orc-scaffold scaffold --kind Listener --out my-controller
  orc-scaffold scaffold --preset octavia --with-dependencies
  orc-scaffold scaffold --kind Team --openapi swagger.json --group gitea.example.com
  orc-scaffold scaffold --custom --kind FirewallRule --client network \\
      --resource fwaas/firewall_rules --example rule.json
  orc-scaffold scaffold --kind Role --client-crate tokio-postgres@0.7 --group postgres.example.com

On a terminal, leave out --kind to be asked. The flags of ORC's Go scaffolder work too:
  orc-scaffold -interactive=false -kind=LoadBalancer -gophercloud-client=NewLoadBalancerV2";

const REGENERATE_EXAMPLES: &str = "\
Examples:
  orc-scaffold regenerate --check
  orc-scaffold regenerate --templates my-templates --watch
  orc-scaffold regenerate --restore Dockerfile";

/// Generates finished Kubernetes controllers in the style of the OpenStack Resource Controller
#[derive(Debug, Parser)]
#[command(name = env!("CARGO_PKG_NAME"), version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// How to print the result
    #[arg(long, global = true, value_enum, default_value_t, display_order = 100)]
    pub format: Format,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Create a controller crate, or add a kind to one
    #[command(after_help = SCAFFOLD_EXAMPLES)]
    Scaffold(Box<Scaffold>),
    /// Render a crate again from its orc.toml, keeping hand edits
    #[command(after_help = REGENERATE_EXAMPLES)]
    Regenerate(Regenerate),
    /// Take a kind out of a crate, sparing files that were edited
    Remove(Remove),
    /// List the kinds that can be generated
    List(List),
    /// Show a kind's fields, states and dependencies, or the graph of a crate's kinds
    Explain(Explain),
    /// Work with the templates
    #[command(subcommand)]
    Templates(TemplatesCommand),
    /// Print the JSON Schema of orc.toml, for editors
    Schema,
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Debug, Subcommand)]
pub enum TemplatesCommand {
    /// Copy the built-in templates out for editing
    Export {
        /// Where to put them. Your changes to files that are already there are kept
        #[arg(value_hint = ValueHint::DirPath)]
        dir: PathBuf,
        /// Only the templates whose path has one of these in it, such as actuator or config/rbac
        #[arg(value_name = "PART")]
        only: Vec<String>,
    },
}

#[derive(Debug, Args)]
pub struct Scaffold {
    /// The kind to generate, such as LoadBalancer
    #[arg(long)]
    pub kind: Option<String>,
    /// The service that has it, such as load-balancer, if the kind is ambiguous
    #[arg(long)]
    pub client: Option<String>,
    /// The resource's path or last path segment, if the kind's name does not give it away
    #[arg(long)]
    pub resource: Option<String>,
    /// Nothing describes the resource: --client and --resource say where it is
    #[arg(long, conflicts_with_all = ["preset", "client_crate"])]
    pub custom: bool,
    /// A JSON request or reply to take a custom kind's fields from. Repeatable
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, conflicts_with = "preset")]
    pub example: Vec<PathBuf>,
    /// Make the calls yourself, through this Rust crate. Needs --group
    #[arg(long, value_name = "NAME[@VERSION]", conflicts_with_all = ["client", "resource", "preset", "openapi"])]
    pub client_crate: Option<String>,
    /// References that every object must give: Kind or Kind=wire_field, repeated or with commas
    #[arg(long, value_name = "KINDS", num_args = 1.., alias = "required-create-dependency")]
    pub required_dependency: Vec<String>,
    /// References that an object may give
    #[arg(long, value_name = "KINDS", num_args = 1.., alias = "optional-create-dependency")]
    pub optional_dependency: Vec<String>,
    /// References that an import filter may give
    #[arg(long, value_name = "KINDS", num_args = 1..)]
    pub import_dependency: Vec<String>,
    /// Also generate the referenced kinds that Go ORC has, for a cluster without it
    #[arg(long)]
    pub with_dependencies: bool,
    /// Generate a set of kinds: orc, all, or a service's, such as octavia
    #[arg(long)]
    pub preset: Option<String>,
    /// Take the kinds from this OpenAPI or Swagger document, and not from OpenStack. Needs --group, or --client for a further service of OpenStack
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub openapi: Option<PathBuf>,
    /// Put a setting into orc.toml: one of the kind's, like api.id-field=slug, or a whole key, like openapi.name=Shop
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// The API group of the crate's kinds [default: openstack.k-orc.cloud]
    #[arg(long)]
    pub group: Option<String>,
    /// The crate's name [default: its folder's]
    #[arg(long)]
    pub name: Option<String>,
    /// Also generate a Helm chart, in chart/
    #[arg(long)]
    pub helm: bool,
    /// Use the orc-runtime in this folder instead of a copy inside the crate
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub runtime_path: Option<PathBuf>,
    /// Never ask, even on a terminal
    #[arg(long)]
    pub non_interactive: bool,
    #[command(flatten)]
    pub writing: Writing,
    #[command(flatten)]
    pub go: GoFlags,
}

#[derive(Debug, Args)]
pub struct Regenerate {
    /// Write nothing; show a diff and exit 1 if the crate is out of date or has conflict markers
    #[arg(long, conflicts_with_all = ["dry_run", "watch", "restore"])]
    pub check: bool,
    /// With --check, also exit 1 if a generated file is edited, replaced or deleted
    #[arg(long, requires = "check")]
    pub strict: bool,
    /// Regenerate whenever orc.toml or a template changes
    #[arg(long, conflicts_with = "restore")]
    pub watch: bool,
    /// Bring back a deleted file, or all under a folder, by its path in the crate
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub restore: Vec<String>,
    #[command(flatten)]
    pub writing: Writing,
}

#[derive(Debug, Args)]
pub struct Remove {
    /// The kind to take out
    pub kind: String,
    #[command(flatten)]
    pub writing: Writing,
}

#[derive(Debug, Args)]
pub struct Writing {
    /// The crate's folder [default: the crate that you are in; for a new crate, KIND-controller]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub out: Option<PathBuf>,
    /// Templates that override the built-in ones file by file; remembered in orc.toml. Repeatable: the last wins
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub templates: Vec<PathBuf>,
    /// Show the plan and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Go on though stored objects would break, or other files are in the way. Overwrites no edit
    #[arg(long)]
    pub force: bool,
}

#[derive(Debug, Args)]
pub struct List {
    /// Only this service's kinds
    #[arg(long)]
    pub client: Option<String>,
    /// List the kinds of this OpenAPI or Swagger document [default: the current crate's, if it has one]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, conflicts_with = "client")]
    pub openapi: Option<PathBuf>,
    /// List the document's paths that give no kind, with the reason and the settings that help
    #[arg(long)]
    pub skipped: bool,
}

#[derive(Debug, Args)]
pub struct Explain {
    /// The kind to explain [default: draw the crate's kinds and their references, in Mermaid]
    pub kind: Option<String>,
    /// The service that has it, if the kind is ambiguous
    #[arg(long, requires = "kind")]
    pub client: Option<String>,
    /// The resource's path or last path segment, if the kind's name does not give it away
    #[arg(long, requires = "kind")]
    pub resource: Option<String>,
    /// Take the kind from this OpenAPI or Swagger document
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    #[arg(conflicts_with = "client", requires = "kind")]
    pub openapi: Option<PathBuf>,
    /// Apply the settings in this crate's orc.toml [default: the crate that you are in]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub out: Option<PathBuf>,
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_flags_are_consistent() {
        super::Cli::command().debug_assert();
    }
}
