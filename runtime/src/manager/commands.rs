//! The commands that do one job and end: `export` and `plan`.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, Subcommand, ValueEnum};

use super::flags::{Flags, find_kind};
use super::kubernetes;
use crate::adapter::Controller;
use crate::cloud::Provider;
use crate::engine::Settings;
use crate::export::{self, Request};
use crate::object::CredentialsRef;
use crate::plan::{self, Planner};
use crate::progress::{Progress, printable};

/// The status of a command that has failed.
pub(super) const FAILED: u8 = 2;

#[derive(Debug, Subcommand)]
pub(super) enum Job {
    /// Print manifests that adopt what the credentials' project holds
    ///
    /// Nothing is written. The status is 0, or 1 if a part of the project could not be read, or 2
    /// for an error.
    Export(Export),
    /// Print what applying some manifests would do in the cloud
    ///
    /// Nothing is written. The status is 0 for no change, 1 for changes, and 2 for an error, a
    /// refusal, or an object whose fate is not known.
    Plan(Plan),
}

#[derive(Debug, Args)]
pub(super) struct Export {
    /// The namespace that has the Secret, and that the manifests are for
    #[arg(long, short, value_name = "NAME", value_parser = object_name)]
    namespace: String,

    /// The Secret with the credentials
    #[arg(long, value_name = "NAME", value_parser = object_name)]
    secret: String,

    /// The entry of clouds.yaml to use [default: the only one, or else `openstack`]
    #[arg(long, value_name = "NAME")]
    cloud: Option<String>,

    /// Adopt only resources of these kinds [default: all that belong to a project]
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    kinds: Vec<String>,
}

#[derive(Debug, Args)]
pub(super) struct Plan {
    /// A file of manifests, a folder of such files, or - for standard input. Repeatable
    #[arg(long, short, value_name = "FILE", required = true)]
    filename: Vec<PathBuf>,

    /// The namespace that they would be applied to
    #[arg(long, short, value_name = "NAME", value_parser = object_name)]
    namespace: String,

    /// The form of the plan
    #[arg(long, short, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

/// What the manager lends to a command.
pub(super) struct Parts<'a> {
    pub flags: &'a Flags,
    pub controllers: Vec<Controller>,
    pub provider: Arc<dyn Provider>,
    pub settings: Settings,
}

impl Job {
    /// Returns the exit status.
    pub async fn run(&self, parts: Parts<'_>) -> Result<u8, String> {
        match self {
            Self::Export(export) => export.run(parts).await,
            Self::Plan(plan) => plan.run(parts).await,
        }
    }
}

impl Export {
    async fn run(&self, parts: Parts<'_>) -> Result<u8, String> {
        let known = Vec::from_iter(parts.controllers.iter().map(Controller::kind));
        let kinds = self
            .kinds
            .iter()
            .map(|name| find_kind("--kinds", name, &known));
        let request = Request {
            kinds: kinds.collect::<Result<BTreeSet<_>, _>>()?,
            credentials: CredentialsRef {
                secret_name: self.secret.clone(),
                cloud_name: self.cloud.clone().unwrap_or_default(),
            },
        };
        let planner = parts.planner(&self.namespace).await?;
        let exported = export::export(&planner, request, &Progress::new()).await?;
        print(&exported.yaml)?;
        let (adopted, imported) = (exported.adopted, exported.imported);
        let mut lines = exported.notes.lines();
        lines.push(format!("{adopted} to adopt, {imported} to import"));
        if exported.notes.is_incomplete {
            lines.push("The export is incomplete, as some calls failed".to_owned());
        }
        for line in lines {
            let _ = writeln!(io::stderr(), "{}.", printable(&line));
        }
        Ok(exported.notes.is_incomplete.into())
    }
}

impl Plan {
    async fn run(&self, parts: Parts<'_>) -> Result<u8, String> {
        let manifests = plan::read(&self.filename, &self.namespace)?;
        let planner = parts.planner(&self.namespace).await?;
        let plan = planner.plan(&manifests, &Progress::new()).await?;
        print(&match self.output {
            Format::Text => plan.to_string(),
            Format::Json => format!("{:#}\n", serde_json::json!(plan)),
        })?;
        Ok(plan.exit_status())
    }
}

impl Parts<'_> {
    async fn planner(self, namespace: &str) -> Result<Planner, String> {
        let client = kubernetes::client(self.flags.kubeconfig.as_deref()).await;
        let client =
            client.map_err(|error| format!("cannot set up the Kubernetes client: {error}"))?;
        Planner::new(
            client,
            namespace,
            self.controllers,
            self.provider,
            self.settings,
        )
        .await
    }
}

/// A reader that has had enough, such as `head`, is no failure.
fn print(text: &str) -> Result<(), String> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot print: {error}"))
        }
        _ => Ok(()),
    }
}

/// It becomes a part of a URL.
fn object_name(text: &str) -> Result<String, String> {
    let is_allowed = |it: char| matches!(it, 'a'..='z' | '0'..='9' | '-' | '.');
    match text.starts_with(char::is_alphanumeric) && text.chars().all(is_allowed) {
        true => Ok(text.to_owned()),
        false => Err("it must be of lower-case letters, digits, - and .".to_owned()),
    }
}
