//! The manager's command line.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::num::NonZeroU16;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::builder::BoolishValueParser;
use clap::error::ErrorKind;
use clap::{ArgAction, Command, CommandFactory, FromArgMatches, Parser, ValueEnum};
use tracing::level_filters::LevelFilter;

use super::commands::Job;
use super::own_flags::OwnFlags;
use crate::duration;
use crate::engine::{Mode, Settings};
use crate::kind::KindName;
use crate::pass::DEFAULT_CONTROLLER;
use crate::shared::Shared;
use crate::spelling::stable_hash;

/// Runs the controllers.
#[derive(Debug, Parser)]
#[command(args_override_self = true)]
#[group(skip)]
pub(super) struct Flags {
    #[command(subcommand)]
    pub job: Option<Job>,

    /// Serve only this namespace. Repeatable [default: all]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    namespace: Vec<String>,

    /// Run only these kinds' controllers [default: all]
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    controllers: Vec<String>,

    /// Serve the objects whose annotation `<group>/controller` has this value.
    /// Objects without one belong to `default`
    #[arg(long, value_name = "NAME", default_value = DEFAULT_CONTROLLER)]
    controller_name: String,

    /// Take over an existing resource that matches a new object, and delete it with the object
    #[arg(long, action = ArgAction::Set, num_args = 0..=1, require_equals = true)]
    #[arg(default_value = "false", default_missing_value = "true")]
    #[arg(value_name = "BOOL", value_parser = BoolishValueParser::new())]
    #[arg(global = true)]
    adopt_by_name: bool,

    /// Only read the clouds, and report how they differ. Deletes wait
    #[arg(long, action = ArgAction::Set, num_args = 0..=1, require_equals = true)]
    #[arg(default_value = "false", default_missing_value = "true")]
    #[arg(value_name = "BOOL", value_parser = BoolishValueParser::new())]
    observe: bool,

    /// Add the conditions Ready, Reconciling and Stalled, which Flux and other users of kstatus read
    #[arg(long, action = ArgAction::Set, num_args = 0..=1, require_equals = true)]
    #[arg(default_value = "false", default_missing_value = "true")]
    #[arg(value_name = "BOOL", value_parser = BoolishValueParser::new())]
    kstatus: bool,

    /// How often to read resources again if their objects do not say. 0 is never
    #[arg(long, value_name = "DURATION", default_value = "0", value_parser = duration::parse)]
    pub default_resync_period: Duration,

    /// How many objects of one kind are reconciled at once, for each cloud
    #[arg(long, value_name = "N", default_value = "16")]
    #[arg(global = true)]
    concurrency: NonZeroU16,

    /// The longest that one request to a cloud may take
    #[arg(long, value_name = "DURATION", default_value = "60s", value_parser = positive_duration)]
    #[arg(global = true)]
    pub request_timeout: Duration,

    /// How long to look for the result of an unanswered create before sending it again
    /// [default: twice --request-timeout]
    #[arg(long, value_name = "DURATION", value_parser = duration::parse)]
    late_create_window: Option<Duration>,

    /// The most requests per second to one cloud. 0 is no limit
    #[arg(long, value_name = "RATE", default_value = "0", value_parser = rate)]
    #[arg(global = true)]
    pub cloud_rate_limit: f64,

    /// PEM certificates to trust for clouds whose Secret has no `cacert`
    #[arg(long, value_name = "FILE")]
    #[arg(global = true)]
    pub default_ca_certs: Option<PathBuf>,

    /// How many logins to keep. 0 logs in for every pass
    #[arg(long, value_name = "N", default_value = "10")]
    pub scope_cache_max_size: usize,

    /// The cluster to use [default: $KUBECONFIG, ~/.kube/config, or the pod's service account]
    #[arg(long, value_name = "FILE")]
    #[arg(global = true)]
    pub kubeconfig: Option<PathBuf>,

    /// Reconcile only while holding a Lease, so that other replicas can stand by
    #[arg(long, action = ArgAction::Set, num_args = 0..=1, require_equals = true)]
    #[arg(default_value = "false", default_missing_value = "true")]
    #[arg(value_name = "BOOL", value_parser = BoolishValueParser::new())]
    pub leader_elect: bool,

    /// The name of the Lease [default: the crate's name, with a suffix for each split of the work]
    #[arg(long, value_name = "NAME")]
    leader_election_id: Option<String>,

    /// How long passes and tasks under way may go on after SIGTERM
    #[arg(long, value_name = "DURATION", default_value = "20s", value_parser = duration::parse)]
    pub shutdown_timeout: Duration,

    /// Where to serve /healthz and /readyz. 0 is nowhere
    #[arg(long, value_name = "ADDRESS", default_value = ":8081")]
    pub health_probe_bind_address: String,

    /// Where to serve /metrics. 0 is nowhere
    #[arg(long, value_name = "ADDRESS", default_value = "0")]
    pub metrics_bind_address: String,

    /// The form of log lines
    #[arg(
        long,
        alias = "zap-encoder",
        value_name = "FORMAT",
        default_value = "text"
    )]
    #[arg(global = true)]
    pub log_format: LogFormat,

    /// error, warn, info, debug or trace
    #[arg(
        long,
        alias = "zap-log-level",
        value_name = "LEVEL",
        default_value = "info"
    )]
    #[arg(value_parser = log_level)]
    #[arg(global = true)]
    pub log_level: LevelFilter,

    /// Serve /metrics over HTTPS, to callers whom the API server allows to get that path
    #[arg(long, action = ArgAction::Set, num_args = 0..=1, require_equals = true)]
    #[arg(default_value = "false", default_missing_value = "true")]
    #[arg(value_name = "BOOL", value_parser = BoolishValueParser::new())]
    pub metrics_secure: bool,

    /// The folder with tls.crt and tls.key for --metrics-secure [default: a self-signed certificate]
    #[arg(long, value_name = "DIR")]
    pub metrics_cert_path: Option<PathBuf>,

    /// ORC's switches that have no meaning here
    #[arg(long = "enable-http2", alias = "zap-devel", hide = true, action = ArgAction::Append)]
    #[arg(num_args = 0..=1, require_equals = true)]
    _ignored_switches: Vec<String>,

    /// ORC's options that have no meaning here
    #[arg(
        long = "zap-stacktrace-level",
        alias = "zap-time-encoding",
        hide = true
    )]
    _ignored_options: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum LogFormat {
    #[value(alias = "console")]
    Text,
    Json,
}

impl Flags {
    /// Parses and checks the command line of a manager that has controllers for `kinds`.
    ///
    /// The crate's `own` flags go into `shared`.
    pub fn read(
        name: &'static str,
        version: &'static str,
        kinds: &[KindName],
        own: &OwnFlags,
        shared: &Shared,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Result<Self, clap::Error> {
        let mut command = own.declare(Self::command().name(name).version(version))?;
        let arguments = arguments
            .into_iter()
            .map(|it| with_two_dashes(&command, it.into()));
        let arguments = Vec::from_iter(arguments);
        let matches = command.try_get_matches_from_mut(arguments)?;
        let flags = Self::from_arg_matches(&matches)?;
        own.keep(&matches, shared)?;

        for wanted in &flags.controllers {
            let kind = find_kind("--controllers", wanted, kinds);
            kind.map_err(|message| command.error(ErrorKind::InvalidValue, message))?;
        }
        Ok(flags)
    }

    pub fn selects(&self, kind: KindName) -> bool {
        self.controllers.is_empty() || self.controllers.iter().any(|wanted| names(wanted, kind))
    }

    /// The namespaces to watch. `None` is all of them.
    pub fn namespaces(&self) -> BTreeSet<Option<Arc<str>>> {
        if self.namespace.is_empty() || self.namespace.iter().any(String::is_empty) {
            return [None].into();
        }
        let names = self.namespace.iter();
        names.map(|name| Some(name.as_str().into())).collect()
    }

    /// Replicas compete for a lease only if they were given the same share of the work.
    pub fn lease_name(&self, crate_name: &str) -> String {
        if let Some(chosen) = &self.leader_election_id {
            return chosen.clone();
        }
        let stem = crate_name.to_lowercase().replace('_', "-");
        let sorted = |list: &[String]| {
            let items = BTreeSet::from_iter(list.iter().map(|item| item.to_lowercase()));
            Vec::from_iter(items).join(",")
        };
        let (namespaces, kinds) = (sorted(&self.namespace), sorted(&self.controllers));
        if namespaces.is_empty() && kinds.is_empty() && self.controller_name == DEFAULT_CONTROLLER {
            return stem;
        }
        let share = format!("{namespaces};{kinds};{}", self.controller_name);
        format!("{stem}-{:08x}", stable_hash(&share))
    }

    pub fn settings(&self) -> Settings {
        let default_window = self.request_timeout.saturating_mul(2);
        Settings {
            controller_name: self.controller_name.clone(),
            default_resync: self.default_resync_period,
            concurrency: self.concurrency.get().into(),
            adopt_by_name: self.adopt_by_name,
            mode: if self.observe {
                Mode::Observe
            } else {
                Mode::Act
            },
            kstatus: self.kstatus,
            late_create_window: self.late_create_window.unwrap_or(default_window),
            shared: Default::default(),
            listings: None,
        }
    }
}

/// Go programs take `-flag` for `--flag`.
fn with_two_dashes(command: &Command, argument: OsString) -> OsString {
    let Some(rest) = argument.to_str().and_then(|text| text.strip_prefix('-')) else {
        return argument;
    };
    let name = rest.split_once('=').map_or(rest, |(name, _)| name);
    let is_flag = command.get_arguments().any(|flag| {
        let aliases = flag.get_all_aliases().unwrap_or_default();
        flag.get_long() == Some(name) || aliases.contains(&name)
    });
    if is_flag {
        format!("--{rest}").into()
    } else {
        argument
    }
}

/// The one of `kinds` that the value `text` of `flag` names.
pub(super) fn find_kind(flag: &str, text: &str, kinds: &[KindName]) -> Result<KindName, String> {
    kinds
        .iter()
        .copied()
        .find(|kind| names(text, *kind))
        .ok_or_else(|| {
            let kinds = Vec::from_iter(kinds.iter().map(|kind| kind.kind)).join(", ");
            format!("{flag}: there is no {text:?}; the kinds are {kinds}")
        })
}

fn names(text: &str, kind: KindName) -> bool {
    [kind.kind, kind.plural]
        .iter()
        .any(|name| text.trim().eq_ignore_ascii_case(name))
}

fn positive_duration(text: &str) -> Result<Duration, String> {
    let positive = Some(duration::parse(text)?).filter(|duration| !duration.is_zero());
    positive.ok_or_else(|| "it must be more than 0".to_owned())
}

/// A number is zap's verbosity, in which 0 is `info`.
fn log_level(text: &str) -> Result<LevelFilter, String> {
    match text.parse::<u8>() {
        Ok(0) => Ok(LevelFilter::INFO),
        Ok(_) => Ok(LevelFilter::DEBUG),
        Err(_) if text == "panic" => Ok(LevelFilter::ERROR),
        Err(_) => text
            .parse()
            .map_err(|_| "it must be error, warn, info, debug or trace".to_owned()),
    }
}

fn rate(text: &str) -> Result<f64, String> {
    let sensible = |rate: &f64| *rate == 0.0 || (0.001..=1e9).contains(rate);
    let rate = text.parse().ok().filter(sensible);
    rate.ok_or_else(|| "it must be 0, or a number from 0.001 up".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Result<Flags, String> {
        let arguments = ["manager"].into_iter().chain(line.split_whitespace());
        let (own, shared) = Default::default();
        Flags::read(
            "my_crate",
            "1",
            &[KindName::SECRET],
            &own,
            &shared,
            arguments,
        )
        .map_err(|e| e.to_string())
    }

    #[test]
    fn a_command_line_written_for_orc_is_accepted() {
        let flags = read(
            "--leader-elect --health-probe-bind-address=:8081 --metrics-secure=false \
             --metrics-bind-address :8080 --enable-http2 --zap-devel=true --zap-encoder json \
             --zap-log-level 2 --zap-time-encoding iso8601 --default-resync-period 1h30m",
        )
        .unwrap();
        assert!(flags.leader_elect);
        assert_eq!(flags.log_format, LogFormat::Json);
        assert_eq!(flags.log_level, LevelFilter::DEBUG);
        assert_eq!(flags.settings().default_resync, Duration::from_secs(5400));
    }

    #[test]
    fn flags_may_be_spelt_as_go_reads_them() {
        let flags = read(
            "-leader-elect=1 -metrics-secure=True -metrics-bind-address :8443 -namespace a \
             -namespace=b -zap-log-level panic -zap-stacktrace-level error -concurrency 1 \
             -concurrency 2",
        )
        .unwrap();
        assert!(flags.leader_elect && flags.metrics_secure);
        assert_eq!(flags.namespaces().len(), 2);
        assert_eq!(flags.log_level, LevelFilter::ERROR);
        assert_eq!(flags.settings().concurrency, 2);
    }

    #[test]
    fn flags_reach_the_engine() {
        let line = "--controller-name blue --adopt-by-name --request-timeout 7s";
        let settings = read(line).unwrap().settings();
        assert_eq!(settings.controller_name, "blue");
        assert!(settings.adopt_by_name);
        assert_eq!(settings.late_create_window, Duration::from_secs(14));
        assert!(!read("").unwrap().settings().adopt_by_name);
    }

    #[test]
    fn mistakes_say_what_would_be_accepted() {
        for (line, expected) in [
            ("--controllers Sekret", "the kinds are Secret"),
            ("--request-timeout 0", "more than 0"),
            ("--request-timeout 5", "such as 500ms"),
            ("--cloud-rate-limit NaN", "a number from"),
        ] {
            let error = read(line).unwrap_err();
            assert!(error.contains(expected), "{line}: {error}");
        }
    }

    #[test]
    fn each_share_of_the_work_has_its_own_lease() {
        let lease = |line| read(line).unwrap().lease_name("my_crate");
        assert_eq!(lease(""), "my-crate");
        assert_eq!(lease("--namespace a --leader-election-id x"), "x");
        assert_eq!(
            lease("--namespace a,b"),
            lease("--namespace b --namespace a")
        );
        let shares = ["", "--namespace a", "--namespace b", "--controller-name a"];
        assert_eq!(BTreeSet::from(shares.map(lease)).len(), shares.len());
    }
}
