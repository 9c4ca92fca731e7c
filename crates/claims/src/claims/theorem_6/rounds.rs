//! The chance that some round of Algorithm 1 ends above its bound.

use std::f64::consts::FRAC_1_PI;

use isotrope_algorithms::learners::Schedule;
use isotrope_algorithms::{
    Accuracy, Class, Cone, Hypothesis, Problem, Recipe, Trial, VersionSpace,
};
use isotrope_disagreement::constants;
use isotrope_disagreement::search::Constant;
use isotrope_numerics::{Goal, Seed};
use serde_json::json;

use crate::plan::{Context, Outcome};
use crate::trials::Trials;
use crate::wording::short;
use crate::{ClaimError, Form, Kind, Requirement};

pub(super) const EPSILON: f64 = 0.01;
pub(super) const DELTA: f64 = 0.1;
/// Far more points than the narrowest band needs. A band that a law leaves empty ends here, as a failure.
const STREAM: u64 = 100_000_000;
/// The sides from which the farthest consistent hypothesis is looked for.
const STARTS: usize = 4;
/// The chance that a sampled error is above its interval.
const MISS: f64 = 0.01;

/// The hypotheses that must meet the bound.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    /// The one that the learner returns.
    MaxMargin,
    /// The farthest extreme ray of the version space that a search finds. Each band then goes
    /// around an extreme ray too, as the algorithm allows.
    AnyConsistent,
}

#[derive(Clone, Copy)]
pub(super) struct Constants {
    pub c: f64,
    pub c1: f64,
    pub c2: f64,
    pub scope: Scope,
}

impl Constants {
    /// With c = 1/π, as for a rotation-invariant law.
    pub const fn new(c1: f64, c2: f64, scope: Scope) -> Self {
        let c = FRAC_1_PI;
        Self { c, c1, c2, scope }
    }
}

/// Algorithm 1 on one law, with one choice of constants.
pub(super) struct Rounds {
    constants: Constants,
    accuracy: Accuracy,
    schedule: Schedule,
    problem: Problem,
    learner: Recipe,
}

impl Rounds {
    pub fn new(
        context: &Context<'_>,
        constants: Constants,
        epsilon: f64,
        delta: f64,
    ) -> Result<Self, ClaimError> {
        let Constants { c1, c2, scope, .. } = constants;
        let accuracy = Accuracy::new(Some(epsilon), delta)?;
        let option = match scope {
            Scope::MaxMargin => "",
            Scope::AnyConsistent => ",extreme",
        };
        Ok(Self {
            constants,
            accuracy,
            schedule: Schedule::algorithm_1(context.law.dim(), accuracy, FRAC_1_PI, c1, c2)?,
            problem: context.problem(Class::Halfspaces)?,
            learner: context.learner(&format!("margin:c1={c1},c2={c2}{option}"))?,
        })
    }

    /// Whether some round is not shown to end within c/2ᵏ.
    fn fails(&self, seed: Seed) -> Result<bool, ClaimError> {
        let dim = self.problem.law().dim();
        let mut trial =
            Trial::on_stream(&self.problem, &self.learner, STREAM, self.accuracy, seed)?;
        let (mut cone, mut stream) = (Cone::new(dim), seed.named("starts").stream(0));
        let mut bound = self.constants.c;
        for &(labels, _) in self.schedule.rounds() {
            for _ in 0..labels {
                let Ok((query, positive)) = trial.step() else {
                    return Ok(true);
                };
                if self.constants.scope == Scope::AnyConsistent {
                    cone.restrict(query.point(), positive);
                }
            }
            bound /= 2.0;
            let judged = match (self.constants.scope, trial.target()) {
                (Scope::AnyConsistent, Hypothesis::Halfspace(target)) => {
                    let mut sides = vec![0.0; STARTS * dim];
                    stream.fill_normal(&mut sides);
                    sides[..dim].copy_from_slice(&cone.centre());
                    Hypothesis::Halfspace(cone.farthest(target, &sides))
                }
                _ => trial.hypothesis(),
            };
            let fine = Goal::new(0.03, MISS)?;
            let goal = fine
                .until(|errors| {
                    fine.is_met(errors) || errors[0].upper <= bound || errors[0].lower > bound
                })
                .at_most(4_000_000);
            if trial.error(&judged, &goal)?.upper > bound {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The statement that at most a share δ of runs fail.
    pub fn form(&self, name: &str, kind: Kind) -> Form {
        let Constants { c, c1, c2, scope } = self.constants;
        let [c, c1, c2, delta] = [c, c1, c2, self.accuracy.delta()].map(short);
        let fails = format!("w fails ≤ δ = {delta}: c = {c}, C₁ = {c1}, C₂ = {c2}");
        match scope {
            Scope::MaxMargin => Form::new(name, kind, format!("max-margin {fails}")),
            Scope::AnyConsistent => {
                Form::new(name, kind, format!("any consistent {fails}")).searched()
            }
        }
    }

    /// Whether the rate of failure is at most `rate`, as far as `most` trials can tell.
    pub fn check(&self, context: &Context<'_>, form: Form, rate: f64, most: u64) -> Outcome {
        let Constants { c, c1, c2, .. } = self.constants;
        let (epsilon, delta) = (self.accuracy.epsilon(), self.accuracy.delta());
        let (count, labels) = (self.schedule.rounds().len(), self.schedule.rounds()[0].0);
        let witness = json!({ "c": c, "C1": c1, "C2": c2, "epsilon": epsilon, "delta": delta, "rounds": count, "labels_a_round": labels });
        let mut trials = Trials::of_chances(most, witness);
        // A run that fails is missed only if the interval of that one error is.
        let bound = Requirement::at_most(rate * (1.0 - MISS));
        trials.require(&form, format!("{count} rounds of {labels}"), bound);
        trials.run(context, |seed| Ok(vec![f64::from(self.fails(seed)?)]))
    }
}

/// Whether at most a share δ of runs fail, at the usual ε and δ.
pub(super) fn check(
    context: &Context<'_>,
    constants: Constants,
    name: &str,
    kind: Kind,
) -> Outcome {
    let rounds = Rounds::new(context, constants, EPSILON, DELTA)?;
    rounds.check(context, rounds.form(name, kind), DELTA, 20_000)
}

/// C₁ = 2·c₂(c/16), and the labels of a round under a rotation-invariant law, where c = 1/π.
///
/// The band has mass at most 4C₁/2ᵏ, so the error inside it must be at most ε′ = c/(8C₁). By the bound
/// of Blumer and others, (8d/ε′)·log₂(13/ε′) labels suffice.
pub(super) fn constants_of_proof(context: &Context<'_>) -> Result<(f64, f64), ClaimError> {
    let (law, goal) = (context.law, context.goal(0.01)?);
    let c2 = constants::find(law, Constant::c2(FRAC_1_PI / 16.0)?, context.seed, &goal)?;
    let c1 = 2.0 * c2.estimate.upper;
    let inside = FRAC_1_PI / (8.0 * c1);
    Ok((c1, 8.0 * law.dim() as f64 / inside * (13.0 / inside).log2()))
}

/// Two rounds at δ = 0.2, since each takes tens of thousands of labels. So many would meet the bound
/// with no band at all, which makes the check vacuous.
pub(super) fn as_proved(context: &Context<'_>) -> Outcome {
    const DELTA: f64 = 0.2;
    let (c1, labels) = constants_of_proof(context)?;
    let c2 = labels / (context.law.dim() as f64 + (2.0 / DELTA).ln());
    let constants = Constants::new(c1, c2, Scope::AnyConsistent);
    let rounds = Rounds::new(context, constants, 0.08, DELTA)?;
    let form = rounds.form("proved", Kind::Proved).vacuous();
    rounds.check(context, form, DELTA, 500)
}
