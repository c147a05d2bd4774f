//! Printing. Colour is dropped off a terminal and under `NO_COLOR`.

use std::io::{ErrorKind, Write};

use clap::builder::styling::{AnsiColor, Style};
use serde::Serialize;

use crate::problem::Problem;

pub const BOLD: Style = Style::new().bold();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const NOTE: Style = AnsiColor::Cyan.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();

/// Writes to standard output. A reader that stops early, as `head` does, is no failure.
pub fn print(text: &str) -> Result<(), Problem> {
    let mut out = anstream::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Problem::new(format!("cannot print: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn print_lines(lines: &[String]) -> Result<(), Problem> {
    print(&(lines.join("\n") + "\n"))
}

pub fn print_json(value: &impl Serialize) -> Result<(), Problem> {
    let json = serde_json::to_string_pretty(value)
        .map_err(|error| Problem::new(format!("cannot print: {error}")))?;
    print(&(json + "\n"))
}

/// Writes a line to standard error. If that fails there is nowhere to say so.
pub fn tell(line: &str) {
    _ = writeln!(anstream::stderr(), "{line}");
}

/// Rows as lines, in columns under a heading.
pub fn table<const N: usize>(
    heading: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> Vec<String> {
    let rows: Vec<_> = [heading.map(str::to_owned)].into_iter().chain(rows).collect();
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells: Vec<_> =
            row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        cells.join("  ").trim_end().to_owned()
    };
    let mut lines: Vec<_> = rows.iter().map(line).collect();
    lines[0] = format!("{BOLD}{}{BOLD:#}", lines[0]);
    lines
}

/// `1 file`, `2 files`
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `word` as a POSIX shell needs it written.
pub fn shell_word(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./,=:@+".contains(c)) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
