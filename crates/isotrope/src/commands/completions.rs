//! `isotrope completions`.

use std::process::ExitCode;

use clap::{Args, CommandFactory};
use clap_complete::Shell;
use serde_json::json;

use crate::arguments::Arguments;
use crate::{Error, Session};

/// Print a script that completes commands and flags in your shell
#[derive(Args)]
#[command(
    after_help = "Example:\n  isotrope completions bash > ~/.local/share/bash-completion/completions/isotrope"
)]
pub(crate) struct Completions {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(&self, session: &Session) -> Result<ExitCode, Error> {
        // The generator panics if it cannot write, as into a closed pipe.
        let (mut script, mut command) = (Vec::new(), Arguments::command());
        clap_complete::generate(self.shell, &mut command, "isotrope", &mut script);
        let script = String::from_utf8_lossy(&script);
        let settings = json!({ "shell": self.shell.to_string() });
        session.report(
            "completions",
            settings,
            json!({ "script": script }),
            &script,
        )
    }
}
