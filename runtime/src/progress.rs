//! The line on a terminal that shows how far a command has come.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

const REDRAW: Duration = Duration::from_millis(100);
const CLEAR_LINE: &str = "\r\x1b[K";

/// Draws on standard error, if that is a terminal. Dropping it clears the line.
pub(crate) struct Progress(Option<Mutex<Line>>);

struct Line {
    title: String,
    done: usize,
    total: usize,
    drawn: Instant,
}

impl Progress {
    pub fn new() -> Self {
        let line = || Line {
            title: String::new(),
            done: 0,
            total: 0,
            drawn: Instant::now(),
        };
        Self(io::stderr().is_terminal().then(line).map(Mutex::new))
    }

    /// Starts on `total` steps of something else.
    pub fn begin(&self, title: &str, total: usize) {
        if let Some(mut line) = self.0.as_ref().map(Mutex::lock) {
            (line.title, line.done, line.total) = (title.to_owned(), 0, total);
            line.draw();
        }
    }

    pub fn step(&self) {
        if let Some(mut line) = self.0.as_ref().map(Mutex::lock) {
            line.done = line.total.min(line.done + 1);
            if line.drawn.elapsed() >= REDRAW {
                line.draw();
            }
        }
    }
}

impl Line {
    fn draw(&mut self) {
        self.drawn = Instant::now();
        let Self {
            title, done, total, ..
        } = self;
        let _ = write!(io::stderr(), "{CLEAR_LINE}{title}: {done}/{total}");
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.0.is_some() {
            let _ = write!(io::stderr(), "{CLEAR_LINE}");
        }
    }
}

/// `text` on one line, with nothing that a terminal or a YAML comment would act on.
pub(crate) fn printable(text: &str) -> String {
    let breaks = |letter: char| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}');
    text.replace(breaks, " ")
}
