//! `isotrope constants`.

use std::process::ExitCode;

use clap::Args;
use isotrope_disagreement::constants::{self, Witnessed};
use isotrope_disagreement::search::Constant;
use isotrope_numerics::{Goal, Seed, require};
use isotrope_report::{Table, significant};
use serde_json::json;

use crate::figures::{Plot, wedges};
use crate::source::{Shape, law_help};
use crate::{ERROR_RATE, Error, Session, wording};

/// Find a law's c (Lemma 3) and c₂ (Theorem 5), each with its witness
#[derive(Args)]
#[command(after_help = "Example:\n  isotrope constants --dist cube --dim 10 --c1 0.01")]
pub(crate) struct Constants {
    #[arg(long, value_name = "LAW", help = law_help("The law"))]
    dist: String,
    #[command(flatten)]
    shape: Shape,
    /// The values of c₁, each from 1e-9 to 1
    #[arg(
        long,
        value_name = "X,…",
        value_delimiter = ',',
        default_value = "0.05,0.01,0.001"
    )]
    c1: Vec<f64>,
    /// The relative half-width that a sampled value aims at, from 1e-4 to 0.5
    #[arg(long, value_name = "P", default_value_t = 0.005)]
    precision: f64,
    #[command(flatten)]
    plot: Plot,
}

impl Constants {
    pub fn run(&self, session: &Session) -> Result<ExitCode, Error> {
        let plot = self.plot.open()?;
        let source = self.shape.open(&self.dist, 2, session)?;
        require("the number of values of c1", self.c1.len(), ..=100)?;
        let mut wanted = vec![Constant::C];
        for &c1 in &self.c1 {
            wanted.push(Constant::c2(c1)?);
        }
        let goal = Goal::new(self.precision, ERROR_RATE)?;
        let (bar, seed) = (
            session.progress(wanted.len() as u64 + 1),
            Seed::new(session.seed),
        );
        let found = constants::find_each(&*source.law, &wanted, seed, &goal, &|| bar.inc(1))?;
        drop(bar);
        plot.draw(|| wedges::of_constants(&*source.law, &found, session.seed))?;
        let settings = source.settings(json!({ "c1": self.c1, "precision": self.precision }));
        let results = source.results(json!({ "c": found[0], "c2": found[1..] }));
        let text = source.heading()
            + &table(&found)
            + "A bound comes from a search: a worse pair may exist. u = cos(angle)·v + sin(angle)·tilt.\n";
        session.report("constants", settings, results, &text)
    }
}

pub(super) fn table(found: &[Witnessed]) -> String {
    let mut table = Table::new(["constant", "", "value [interval]", "method", "witness"]);
    let rounded = |v: &[f64]| -> Vec<f64> { v.iter().map(|x| (x * 1e6).round() / 1e6).collect() };
    for found in found {
        let (estimate, angle, plane) = (
            &found.estimate,
            found.witness.angle(),
            found.witness.plane(),
        );
        let name = |c1| format!("c₂({})", significant(c1, 6));
        let pair =
            json!({ "angle": angle, "v": rounded(plane.v()), "tilt": rounded(plane.tilt()) });
        table.push([
            found.c1.map_or("c".to_owned(), name),
            wording::relation(estimate).to_owned(),
            wording::value(estimate),
            wording::method(estimate),
            wording::witness(&pair, 6),
        ]);
    }
    table.text(2)
}
