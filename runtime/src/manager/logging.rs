//! Where the log goes, and what it leaves out.

use std::io::{self, IsTerminal};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{Layer, fmt};

use super::flags::{Flags, LogFormat};

pub(super) fn start(flags: &Flags) {
    // The transport crates log what they send and receive, which may be a token or a Secret.
    let quiet = [
        "hyper",
        "hyper_util",
        "kube_client",
        "reqwest",
        "rustls",
        "tower",
    ];
    // A command prints what its passes would log.
    let is_quiet = flags.job.is_some() && flags.log_level < LevelFilter::DEBUG;
    let level = if is_quiet {
        LevelFilter::ERROR
    } else {
        flags.log_level
    };
    let filter = Targets::new()
        .with_default(level)
        .with_targets(quiet.map(|target| (target, level.min(LevelFilter::ERROR))));
    let layer = fmt::layer().with_writer(io::stderr).with_target(false);
    let layer = match flags.log_format {
        LogFormat::Text => layer.with_ansi(io::stderr().is_terminal()).boxed(),
        LogFormat::Json => layer
            .json()
            .flatten_event(true)
            .with_span_list(false)
            .boxed(),
    };
    // This fails only if the crate has set up its own logging, which then stays.
    let _ = tracing_subscriber::registry()
        .with(layer)
        .with(filter)
        .try_init();
}
