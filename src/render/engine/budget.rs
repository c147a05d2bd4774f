//! Stops a template that loops or writes without end. Tera has no limit of its own for either.

use std::cell::Cell;
use std::io::{self, Write};

use tera::{Context, Error, Kwargs, State, Tera};

use super::layout;
use crate::output::MAX_FILE_BYTES;
use crate::problem::Problem;

/// How often, in all, the loops of a user's templates may go round for one file.
const MAX_TURNS: usize = 1_000_000;

/// The function that each turn of a loop calls.
const TURN: &str = "orc_scaffold_turn";

thread_local! {
    /// The turns taken for the file that this thread is rendering.
    static TURNS: Cell<usize> = const { Cell::new(0) };
}

/// Why a template gave no text.
pub enum Failure {
    Turns,
    Bytes,
    Tera(Error),
}

pub fn register(tera: &mut Tera) {
    tera.register_function(TURN, |_: Kwargs, _: &State| {
        TURNS.set(TURNS.get() + 1);
        if TURNS.get() > MAX_TURNS { Err(Error::message("too many turns")) } else { Ok(false) }
    });
}

/// `source` with loops that count their turns. Its output is the same, but its offsets are not.
pub fn counting(source: &str) -> String {
    let (mut out, mut copied) = (String::new(), 0);
    for tag in layout::tags(source) {
        let (open, body, close) = layout::split(&source[tag.clone()]);
        if open.starts_with("{%") && body.split_whitespace().next() == Some("for") {
            out += &source[copied..tag.end - close.len()];
            out += &format!("%}}{{% if {TURN}() %}}{{% endif {close}");
            copied = tag.end;
        }
    }
    out + &source[copied..]
}

/// Renders one file within the limits.
pub fn render(tera: &Tera, template: &str, context: &Context) -> Result<String, Failure> {
    TURNS.set(0);
    let mut out = Bounded::default();
    match tera.render_to(template, context, &mut out) {
        Ok(()) => String::from_utf8(out.bytes).map_err(|it| Failure::Tera(Error::message(it))),
        Err(_) if TURNS.get() > MAX_TURNS => Err(Failure::Turns),
        Err(_) if out.is_full => Err(Failure::Bytes),
        Err(error) => Err(Failure::Tera(error)),
    }
}

pub fn too_many_turns(origin: &str) -> Problem {
    Problem::new(format!("the template `{origin}` loops more than {MAX_TURNS} times for one file"))
        .help("nested loops multiply; loop over less")
}

pub fn too_many_bytes(origin: &str) -> Problem {
    Problem::new(format!("the template `{origin}` gives more than {} MiB", MAX_FILE_BYTES >> 20))
}

#[derive(Default)]
struct Bounded {
    bytes: Vec<u8>,
    is_full: bool,
}

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.is_full = self.bytes.len() + bytes.len() > MAX_FILE_BYTES;
        if self.is_full { Err(io::ErrorKind::FileTooLarge.into()) } else { self.bytes.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
