//! Independent trials, repeated until their checks are decided.

use std::sync::OnceLock;

use isotrope_algorithms::Access;
use isotrope_numerics::{Dependence, Estimate, Moments, Seed, Stream, Values, estimate_means};
use serde_json::Value;

use crate::check::Measured;
use crate::plan::{Context, Outcome};
use crate::{Case, ClaimError, Form, Kind, Requirement, Verdict};

/// Trials that each give some numbers, and what those must average to.
pub(crate) struct Trials {
    /// Trials in a batch of counts, enough for its mean to be near normal; `None` for zeros and ones.
    batch: Option<u64>,
    most: u64,
    witness: Value,
    /// For each number of a trial: its check, where it is measured, and what its mean must meet.
    quantities: Vec<(Form, String, Requirement)>,
}

impl Trials {
    /// At most `most` trials that give zeros and ones, with exact binomial intervals.
    pub fn of_chances(most: u64, witness: Value) -> Self {
        Self {
            batch: None,
            most,
            witness,
            quantities: Vec::new(),
        }
    }

    /// At most `most` trials that give numbers that are not negative, with intervals by batch means.
    pub fn of_means(batch: u64, most: u64, witness: Value) -> Self {
        Self {
            batch: Some(batch),
            ..Self::of_chances(most, witness)
        }
    }

    /// What the next number of a trial must average to. Neighbours of one form are the cases of one check.
    pub fn require(&mut self, form: &Form, at: impl Into<String>, requirement: Requirement) {
        self.quantities.push((form.clone(), at.into(), requirement));
    }

    fn judge(&self, means: &[Estimate]) -> Vec<Measured> {
        let mut checks: Vec<Measured> = Vec::new();
        for ((form, at, requirement), &mean) in self.quantities.iter().zip(means) {
            let case = Case::new(at, mean, *requirement, self.witness.clone());
            match checks.last_mut() {
                Some(check) if check.form == *form => check.cases.push(case),
                _ => checks.push(form.measured([case])),
            }
        }
        checks
    }

    /// Repeats `trial`, which gives a number for each requirement, until all are decided.
    pub fn run(
        &self,
        context: &Context<'_>,
        trial: impl Fn(Seed) -> Result<Vec<f64>, ClaimError> + Sync,
    ) -> Outcome {
        let (dependence, values) = match self.batch {
            None => (Dependence::Independent, Values::Indicator),
            Some(_) => (
                Dependence::Batches,
                Values::Between(0.0, Access::MAX_STREAM as f64),
            ),
        };
        let values = vec![values; self.quantities.len()];
        // Once a check that should hold is violated, more trials cannot save the run.
        let has_failed = |check: &Measured| {
            check.form.kind != Kind::Control && check.verdict() == Some(Verdict::Violated)
        };
        let goal = context.goal(0.01)?.at_most(self.most).until(|means| {
            let checks = self.judge(means);
            Measured::all_decided(&checks) || checks.iter().any(has_failed)
        });
        let refusal = OnceLock::new();
        let batch = |stream: Stream| {
            let mut totals = vec![Moments::default(); values.len()];
            for number in 0..self.batch.unwrap_or(1) {
                let seed = context.seed.numbered(stream.block()).numbered(number);
                let numbers = trial(seed).map_err(|error| refusal.set(error));
                for (total, number) in totals.iter_mut().zip(numbers.unwrap_or_default()) {
                    total.merge(Moments::of(&[number]));
                }
            }
            totals
        };
        let means = estimate_means(context.seed, dependence, &values, &goal, batch);
        refusal.into_inner().map_or(Ok(self.judge(&means)), Err)
    }
}
