//! The command line of isotrope: arguments in, calls down, results into tables and JSON.
//!
//! `isotrope verify` checks the theory of active learning for linear separators, and `constants`,
//! `capacity` and `learn` measure what it speaks of. [`main`] runs any such command line. For the
//! numbers themselves, use `isotrope-claims`, `isotrope-disagreement` or `isotrope-algorithms`.
//!
//! ```
//! use std::process::ExitCode;
//!
//! // The square has c = 1/4, so Lemma 3 holds on it with 0.24 and fails with 0.26.
//! let verify = |c| isotrope::main(["isotrope", "verify", "--dist", "cube", "--dim", "2", "--c", c]);
//! assert_eq!(verify("0.24"), ExitCode::SUCCESS);
//! assert_eq!(verify("0.26"), ExitCode::from(1));
//! ```

mod arguments;
mod commands;
mod figures;
mod json;
mod paths;
mod reading;
mod session;
mod source;
mod target;
mod terminal;
mod wording;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches};

use arguments::{Arguments, Command};
use paths::Paths;
use session::{Session, is_closed_pipe};

/// Whatever ends a command with status 2. It is only ever printed.
type Error = Box<dyn std::error::Error + Send + Sync>;

/// The chance that a sampled constant, or any point of a sampled curve, lies outside its interval.
const ERROR_RATE: f64 = 0.05;

/// Runs a command line whose first word is the program's name.
///
/// The status is 0 when done, 1 if a check did not give its expected verdict, and 2 on bad input.
pub fn main(words: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let outcome = match Arguments::command().try_get_matches_from(words) {
        Ok(matches) => run(&matches),
        Err(usage) if usage.use_stderr() => {
            usage.to_string().lines().for_each(terminal::tell);
            return ExitCode::from(2);
        }
        Err(help) => {
            // There is nowhere left to report a failure to print.
            let _ = help.print();
            return ExitCode::SUCCESS;
        }
    };
    match outcome {
        Ok(status) => status,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::tell(&format!("error: {error}"));
            ExitCode::from(2)
        }
    }
}

fn run(matches: &ArgMatches) -> Result<ExitCode, Error> {
    let arguments = Arguments::from_arg_matches(matches)?;
    let paths = Paths::of(matches.subcommand().map_or(matches, |command| command.1));
    paths.require_distinct()?;
    let threads = arguments.common.threads.map_or(0, usize::from);
    let session = Session::new(&arguments.common, paths);
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .map_err(|cause| format!("cannot start the threads: {cause}"))?
        .install(|| match &arguments.command {
            Command::Verify(verify) => verify.run(&session),
            Command::Prove(prove) => prove.run(&session),
            Command::Constants(constants) => constants.run(&session),
            Command::Extremal(extremal) => extremal.run(&session),
            Command::Capacity(capacity) => capacity.run(&session),
            Command::Learn(learn) => learn.run(&session),
            Command::Next(next) => next.run(&session),
            Command::Sample(sample) => sample.run(&session),
            Command::Completions(completions) => completions.run(&session),
        })
}
