//! An in-memory API for a crate's kinds, to try and to test its manager with no cloud.
//!
//! It answers the [`Operations`](crate::Operations) that the actuators send, so it agrees with them
//! even where they are wrong about the real server. Passing on it verifies nothing.

mod call;
mod cloud;
mod credentials;
mod exchange;
mod faults;
mod fields;
mod jobs;
mod lifecycle;
mod listing;
mod login;
mod parts;
mod references;
mod resource;
mod routes;
mod server;
mod states;
mod template;

use std::io;
use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use tokio::net::TcpListener;

pub use self::call::{Answer, Reply};
pub use self::exchange::Exchange;
pub use self::login::Login;
pub use self::resource::{Fill, Resource};
use self::server::Server;
pub use self::states::States;

/// An in-memory API for this crate's kinds. It forgets everything when it ends.
#[derive(Debug, Parser)]
#[command(name = "simulator")]
struct Flags {
    /// The IP address and port to listen on. Port 0 takes a free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:5050")]
    listen: SocketAddr,
    /// The folder to write the files of the credentials Secret into
    #[arg(long, value_name = "DIR")]
    credentials: Option<PathBuf>,
    /// How long a passing state or a job lasts
    #[arg(long, value_name = "DURATION", default_value = "1s", value_parser = crate::duration::parse)]
    delay: Duration,
    /// The most items on a page of a list
    #[arg(long, value_name = "COUNT", default_value = "100")]
    page_size: NonZeroUsize,
}

/// Why the simulator cannot start.
#[derive(Debug, thiserror::Error)]
enum Fatal {
    #[error("cannot listen on {address}: {source}. Choose another address with --listen")]
    Listen {
        address: SocketAddr,
        source: io::Error,
    },
    #[error("cannot write the credentials into {}: {source}", folder.display())]
    Credentials { folder: PathBuf, source: io::Error },
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Serves `resources` as the command line asks, until the process is ended.
pub fn run(login: Login, resources: Vec<Resource>) -> ExitCode {
    let flags = Flags::parse();
    let log = tracing_subscriber::fmt().with_ansi(false).with_level(false);
    log.with_target(false).log_internal_errors(false).init();
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    let runtime = runtime.enable_all().build().map_err(Fatal::from);
    let Err(fatal) = runtime.and_then(|it| it.block_on(serve(flags, login, resources)));
    eprintln!("error: {fatal}");
    ExitCode::FAILURE
}

async fn serve(
    flags: Flags,
    login: Login,
    resources: Vec<Resource>,
) -> Result<std::convert::Infallible, Fatal> {
    let address = flags.listen;
    let listener = TcpListener::bind(address).await;
    let listener = listener.map_err(|source| Fatal::Listen { address, source })?;
    let url = credentials::url_of(listener.local_addr()?);
    if let Some(folder) = flags.credentials {
        let written = credentials::write(&folder, &login.files(&url));
        written.map_err(|source| Fatal::Credentials { folder, source })?;
    }
    println!("simulating {} kinds at {url}", resources.len());
    let server = Server::new(login, resources.leak(), flags.delay, flags.page_size.get());
    Ok(server.serve(listener).await)
}

#[cfg(test)]
mod tests;
