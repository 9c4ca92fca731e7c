//! How labels and draws grow as ε shrinks.

use std::f64::consts::FRAC_1_PI;

use isotrope_algorithms::{Access, Accuracy, Class};
use serde_json::json;

use super::rounds::DELTA;
use crate::learning::run_to;
use crate::plan::{Context, Outcome};
use crate::trials::Trials;
use crate::{Form, Requirement};

const LOGARITHMIC: &str = "labels to ε ≤ 6·(d + ln(s/δ))·ln(1/ε)";

/// d + ln(s/δ), to which the labels of a round are proportional.
fn round_size(context: &Context<'_>, epsilon: f64) -> f64 {
    context.law.dim() as f64 + ((FRAC_1_PI / epsilon).log2().ceil() / DELTA).ln()
}

/// Requires the same of the next number of a trial for each of `epsilons`.
fn require_at(trials: &mut Trials, form: Form, epsilons: &[f64], requirement: Requirement) {
    for epsilon in epsilons {
        trials.require(&form, format!("ε = {epsilon:e}"), requirement);
    }
}

/// The labels are counted until the error is first measured to be at most ε.
pub(super) fn of_margin(context: &Context<'_>) -> Outcome {
    const EPSILONS: [f64; 3] = [1e-2, 1e-4, 1e-7];
    let problem = context.problem(Class::Halfspaces)?;
    let margin = context.learner("margin")?;
    let mut trials = Trials::of_means(1, 400, json!({ "learner": margin.name() }));
    let form = Form::conjectured("labels", LOGARITHMIC);
    require_at(&mut trials, form, &EPSILONS, Requirement::at_most(6.0));
    let form = Form::conjectured("draws", "draws ≤ 5·(d + ln(s/δ))/ε");
    require_at(&mut trials, form, &EPSILONS, Requirement::at_most(5.0));
    trials.run(context, |seed| {
        let (mut labels, mut draws) = (Vec::new(), Vec::new());
        for epsilon in EPSILONS {
            let accuracy = Accuracy::new(Some(epsilon), DELTA)?;
            let [asked, drawn] = run_to(&problem, &margin, Access::MAX_STREAM, accuracy, seed)?;
            labels.push(asked / (round_size(context, epsilon) * -epsilon.ln()));
            draws.push(drawn * epsilon / round_size(context, epsilon));
        }
        Ok([labels, draws].concat())
    })
}

/// Passive learning breaks the same bound, because it needs about d/ε labels.
pub(super) fn of_passive(context: &Context<'_>) -> Outcome {
    const EPSILONS: [f64; 2] = [1e-2, 1e-3];
    let problem = context.problem(Class::Halfspaces)?;
    let passive = context.learner("passive")?;
    let mut trials = Trials::of_means(2, 1000, json!({ "learner": passive.name() }));
    let statement = "passive: labels to ε are 0.2 to 0.7 of d/ε";
    let form = Form::sharp("passive-labels", statement);
    require_at(&mut trials, form, &EPSILONS, Requirement::between(0.2, 0.7));
    let form = Form::control("passive", format!("passive: {LOGARITHMIC}"));
    require_at(&mut trials, form, &EPSILONS[1..], Requirement::at_most(6.0));
    trials.run(context, |seed| {
        let (mut numbers, mut asked) = (Vec::new(), 0.0);
        for epsilon in EPSILONS {
            let accuracy = Accuracy::new(Some(epsilon), DELTA)?;
            [asked, _] = run_to(&problem, &passive, Access::MAX_STREAM, accuracy, seed)?;
            numbers.push(asked * epsilon / context.law.dim() as f64);
        }
        numbers.push(asked / (round_size(context, EPSILONS[1]) * -EPSILONS[1].ln()));
        Ok(numbers)
    })
}
