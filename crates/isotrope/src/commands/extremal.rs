//! `isotrope extremal`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use isotrope_disagreement::extremal;
use isotrope_disagreement::search::Constant;
use isotrope_formats::{OutputFile, density_text};
use isotrope_numerics::Seed;
use isotrope_report::significant;
use serde_json::json;

use crate::figures::{Plot, picture};
use crate::{Error, Session, json, wording};

#[derive(Clone, Copy, ValueEnum)]
enum Which {
    /// The least c of Lemma 3
    C,
    /// The greatest c₂ of Theorem 5
    C2,
}

/// Search all planar isotropic log-concave laws for the worst
#[derive(Args)]
#[command(after_help = "Example:\n  isotrope extremal c2 --c1 0.01 --out worst.json")]
pub(crate) struct Extremal {
    #[arg(ignore_case = true)]
    constant: Which,
    /// The c₁ that c₂ belongs to, from 1e-9 to 1 [default: 0.01]
    #[arg(long, value_name = "X")]
    c1: Option<f64>,
    /// Write the law as a density file, whose name ends in .json
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    plot: Plot,
}

impl Extremal {
    pub fn run(&self, session: &Session) -> Result<ExitCode, Error> {
        let (name, constant) = match (self.constant, self.c1) {
            (Which::C, Some(_)) => return Err("--c1 belongs to c2, not to c".into()),
            (Which::C, None) => ("c", Constant::C),
            (Which::C2, c1) => ("c2", Constant::c2(c1.unwrap_or(0.01))?),
        };
        let create = |path| OutputFile::ending_in("json", path);
        let file = self.out.as_deref().map(create).transpose()?;
        let plot = self.plot.open()?;
        let bar = session.progress(1000);
        let found = extremal::search(constant, Seed::new(session.seed), &|share, best| {
            bar.set_position((1000.0 * share) as u64);
            bar.set_message(format!("{name} = {}", significant(best, 6)));
        })?;
        drop(bar);
        let law = density_text(&found.law);
        if let Some(mut file) = file {
            file.write(law.as_bytes())?;
            file.finish()?;
        }
        plot.draw(|| picture::of_extremal(&found, session.seed))?;
        let check = &found.confirmation;
        let text = format!(
            "The worst law found. A worse one may exist.\n{}{}: the ratio at the witness is {}, and by polar quadrature {}.\n\
             At angle {} it is {}, and by counting draws {}.\n{}",
            super::constants::table(std::slice::from_ref(&found.best)),
            if check.confirmed {
                "Confirmed"
            } else {
                "NOT CONFIRMED"
            },
            significant(check.claimed, 7),
            wording::value(&check.quadrature),
            significant(check.sampled_angle, 4),
            significant(check.claimed_at_sampled_angle, 7),
            wording::value(&check.sampling),
            self.out
                .as_ref()
                .map_or(law, |path| format!("The law is in {}.\n", path.display())),
        );
        let settings =
            json!({ "constant": name, "c1": constant.c1(), "out": json::path(&self.out) });
        session.report("extremal", settings, &found, &text)?;
        Ok(ExitCode::from(u8::from(!check.confirmed)))
    }
}
