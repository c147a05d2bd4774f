//! A program that does one job and ends.

use std::io::Write;
use std::process::{Command, Stdio};

/// What it has left behind.
#[derive(Debug)]
pub struct Ended {
    /// Its exit status.
    pub status: i32,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
}

impl Ended {
    /// Runs `command` with `input`, on a thread of its own so that the test's proxies go on serving.
    pub async fn of(mut command: Command, input: &str) -> Self {
        let input = input.to_owned();
        let run = move || {
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
            let mut child = command.spawn()?;
            child.stdin.take().expect("a pipe").write_all(input.as_bytes())?;
            child.wait_with_output()
        };
        let output =
            tokio::task::spawn_blocking(run).await.expect("a thread").expect("the program");
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let status = output.status.code().expect("an exit status");
        Self { status, stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}
