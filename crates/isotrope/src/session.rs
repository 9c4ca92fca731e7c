//! What every command has: the seed, standard output, and a progress bar.

use std::io::{self, BufWriter, Stdout, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use isotrope_report::{printable, printable_lines};
use serde::Serialize;
use serde_json::{Value, json};

use crate::Error;
use crate::arguments::Common;
use crate::paths::Paths;
use crate::terminal::{PrintableJson, tell};

/// Raised when a key changes its meaning or goes away.
const SCHEMA: u32 = 1;

pub(crate) struct Session {
    pub seed: u64,
    pub json: bool,
    started: Instant,
    paths: Paths,
}

#[derive(Serialize)]
struct Document<R> {
    schema: u32,
    version: &'static str,
    command: &'static str,
    seed: u64,
    settings: Value,
    #[serde(flatten)]
    results: R,
    timing: Value,
}

impl Session {
    pub fn new(common: &Common, paths: Paths) -> Self {
        Self {
            seed: common.seed,
            json: common.json,
            started: Instant::now(),
            paths,
        }
    }

    /// Prints `results` as JSON if that was asked for, and otherwise `text`. It succeeds even if the
    /// reader has left, so that a verdict can still set the status.
    pub fn report(
        &self,
        command: &'static str,
        settings: Value,
        results: impl Serialize,
        text: &str,
    ) -> Result<ExitCode, Error> {
        let document = Document {
            schema: SCHEMA,
            version: env!("CARGO_PKG_VERSION"),
            command,
            seed: self.seed,
            settings,
            results,
            timing: json!({ "seconds": self.started.elapsed().as_secs_f64() }),
        };
        let printed = print_with(|out| {
            if !self.json {
                return out.write_all(self.shown(text).as_bytes());
            }
            serde_json::to_writer_pretty(PrintableJson(&mut *out), &document)?;
            writeln!(out)
        });
        match printed {
            Err(error) if !is_closed_pipe(&error) => Err(error),
            _ => Ok(ExitCode::SUCCESS),
        }
    }

    /// `text` for the terminal. A line break in a file's name must not pass for one of its own.
    fn shown(&self, text: &str) -> String {
        let paths = self.paths.inputs.iter().chain(&self.paths.outputs);
        let mut text = text.to_owned();
        for name in paths.map(|path| path.to_string_lossy()) {
            if name.contains('\n') {
                text = text.replace(&*name, &printable(&name));
            }
        }
        printable_lines(&text)
    }

    /// Prints `bytes` as they are, so they must hold nothing of the user's.
    pub fn print(&self, bytes: &[u8]) -> Result<(), Error> {
        print_with(|out| out.write_all(bytes))
    }

    /// A line for standard error. A failure to write it does not fail the command.
    pub fn note(&self, text: &str) {
        tell(text);
    }

    /// A spinner on standard error, if that is a terminal, for work of unknown length.
    pub fn spinner(&self) -> ProgressBar {
        let spinner = ProgressBar::new_spinner()
            .with_finish(ProgressFinish::AndClear)
            .with_message("measuring");
        spinner.enable_steady_tick(Duration::from_millis(100));
        spinner
    }

    /// A bar on standard error, if that is a terminal. It clears itself when dropped.
    pub fn progress(&self, length: u64) -> ProgressBar {
        let style = ProgressStyle::with_template("{bar:40} {percent}% {elapsed} {msg}");
        let bar = ProgressBar::new(length).with_finish(ProgressFinish::AndClear);
        bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
    }
}

fn print_with(write: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>) -> Result<(), Error> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout());
    write(&mut out).and_then(|()| out.flush()).map_err(|cause| {
        let message = format!("cannot write to standard output: {cause}");
        io::Error::new(cause.kind(), message).into()
    })
}

/// Whether the reader of standard output has left, as `head` does. That is no fault.
pub(crate) fn is_closed_pipe(error: &Error) -> bool {
    error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe)
}
