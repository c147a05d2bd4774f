//! The command line.

mod args;
mod custom;
mod diagnostics;
mod document;
mod explain;
mod export;
mod go;
mod list;
mod managed;
mod notices;
mod preset;
mod prompt;
mod regenerate;
mod run;
mod scaffold;
mod settings;
mod skipped;
mod summary;
mod terminal;
mod watch;
mod workspace;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use self::args::{Cli, Command, TemplatesCommand};
use crate::problem::Problems;
use crate::stages::config::SCHEMA;

/// How a command ends. The number is the exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Status {
    Done = 0,
    /// A check found drift, or a merge left conflicts.
    Unsettled = 1,
    Failed = 2,
}

/// Runs a command line, which starts with the program's name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let arguments = go::translate(arguments);
    let cli = match Cli::try_parse_from(&arguments) {
        Ok(cli) => cli,
        Err(error) => {
            _ = error.print();
            if error.use_stderr() && asks_for_json(&arguments) {
                diagnostics::show_as_json(&diagnostics::of_flags(&error).into());
            }
            let status = if error.use_stderr() { Status::Failed } else { Status::Done };
            return ExitCode::from(status as u8);
        }
    };
    let format = cli.format;
    let result = match cli.command {
        Command::Scaffold(args) => scaffold::scaffold(*args, &arguments[1..], format),
        Command::Regenerate(args) if args.watch => watch::watch(&args, format),
        Command::Regenerate(args) => regenerate::regenerate(&args, format),
        Command::Remove(args) => regenerate::remove(&args, format),
        Command::List(args) => list::list(&args, format),
        Command::Explain(args) => explain::explain(&args, format),
        Command::Templates(TemplatesCommand::Export { dir, only }) => {
            export::export(&dir, &only, format)
        }
        Command::Schema => terminal::print(SCHEMA).map(|()| Status::Done).map_err(Into::into),
        Command::Completions { shell } => completions(shell),
    };
    let status = result.unwrap_or_else(|problems| {
        diagnostics::show(&problems, format);
        Status::Failed
    });
    ExitCode::from(status as u8)
}

/// For a command line that cannot be parsed.
fn asks_for_json(arguments: &[OsString]) -> bool {
    arguments.iter().any(|word| word == "--format=json")
        || arguments.windows(2).any(|pair| pair == ["--format", "json"])
}

fn completions(shell: clap_complete::Shell) -> Result<Status, Problems> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
    terminal::print(&String::from_utf8_lossy(&script))?;
    Ok(Status::Done)
}
