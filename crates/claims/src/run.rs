//! Runs the jobs of some claims, and collects their checks.

use std::sync::atomic::{AtomicUsize, Ordering};

use isotrope_algorithms::LearnError;
use isotrope_numerics::{Seed, require, watch};
use isotrope_sampling::MAX_DIM;
use rayon::prelude::*;
use serde::Serialize;

use crate::catalogue::{CLAIMS, find};
use crate::constants::answer::Answer;
use crate::constants::headline::{Headline, headlines};
use crate::framework::{
    Check, Claim, ClaimError, Context, Curves, Evidence, Job, Kind, Measured, Outcome, Plan,
    Settings, Skipped, Verdict,
};

/// What a claim's checks show beyond their verdicts.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// The id of the claim.
    pub claim: &'static str,
    /// The finding.
    pub text: String,
}

/// What one [`Chart`](crate::framework::Chart) of a claim gave.
pub struct Charted {
    /// The id of the claim.
    pub claim: &'static str,
    /// The name of the chart.
    pub name: &'static str,
    /// The data of its figure, or why there is none.
    pub curves: Result<Curves, ClaimError>,
}

/// The outcome of [`verify`].
#[derive(Clone, Serialize)]
pub struct Run {
    /// The claims that were run.
    pub claims: Vec<Claim>,
    /// What they were run with.
    #[serde(skip)]
    pub settings: Settings,
    /// Whether every check gave its expected verdict.
    pub passed: bool,
    /// The constants that the checks test.
    pub constants: Vec<Headline>,
    /// The answer to each constant that the user gave.
    pub answers: Vec<Answer>,
    /// The checks, claim by claim.
    pub checks: Vec<Check>,
    /// What could not be checked.
    pub skipped: Vec<Skipped>,
    /// See [`Finding`].
    pub findings: Vec<Finding>,
}

/// Checks `claims`.
pub fn verify(claims: &[&Claim], settings: &Settings) -> Result<Run, ClaimError> {
    for &dim in &settings.dims {
        require("the dimension", dim, 1..=MAX_DIM)?;
    }
    let constants = settings.users_constants()?;
    for &(constant, _) in &constants {
        let checks_it = |claim: &&Claim| (claim.checks_constant)(constant);
        if let (None, Some(owner)) = (
            claims.iter().copied().find(checks_it),
            CLAIMS.iter().find(checks_it),
        ) {
            return Err(ClaimError::UnusedConstant(owner.id));
        }
    }
    let (checks, skipped) = check_all(claims, settings)?;
    let (mut answers, mut findings) = (Vec::new(), Vec::new());
    for constant in constants {
        answers.extend(Answer::of(constant, &checks, settings)?);
    }
    for claim in claims {
        let texts = (claim.findings)(&Evidence::of(claim, &checks, settings));
        let claim = claim.id;
        findings.extend(texts.into_iter().map(|text| Finding { claim, text }));
    }
    Ok(Run {
        claims: claims.iter().map(|claim| **claim).collect(),
        settings: settings.clone(),
        passed: checks.iter().all(Check::passed),
        constants: headlines(&checks),
        answers,
        checks,
        skipped,
        findings,
    })
}

impl Run {
    /// Has each claim measure the curves of its figures. That takes seconds, and no verdict depends on it.
    pub fn charts(&self) -> Vec<Charted> {
        let mut charts: Vec<Charted> = Vec::new();
        for claim in &self.claims {
            for chart in claim.charts {
                let mut evidence = Evidence::of(claim, &self.checks, &self.settings);
                evidence.checks.retain(|check| (chart.shows)(check));
                let is_new = charts.iter().all(|other| other.name != chart.name);
                if is_new && !evidence.checks.is_empty() {
                    charts.push(Charted {
                        claim: claim.id,
                        name: chart.name,
                        curves: (chart.measure)(&evidence),
                    });
                }
            }
        }
        charts
    }
}

/// Plans and measures the jobs of `claims`, and judges what they give.
fn check_all(
    claims: &[&Claim],
    settings: &Settings,
) -> Result<(Vec<Check>, Vec<Skipped>), ClaimError> {
    let mut plan = Plan::new(settings);
    for (index, claim) in claims.iter().enumerate() {
        let is_taken = find(claim.id).is_ok() && !claim.is_built_in();
        if is_taken || claims[..index].iter().any(|other| other.id == claim.id) {
            return Err(ClaimError::SameId(claim.id));
        }
        plan.claim = claim.id;
        (claim.plan)(&mut plan)?;
    }
    if let Some(only) = &settings.only {
        plan.jobs
            .retain(|job| only.starts_with(&format!("{}/", job.id)));
        plan.skipped.clear();
    }
    let (mut checks, mut skipped) = (Vec::new(), plan.skipped);
    let outcomes = measure_all(&plan.jobs, settings);
    for (job, outcome) in plan.jobs.iter().zip(outcomes) {
        let mut skip = |reason| {
            let (id, claim) = (job.id.clone(), job.claim);
            skipped.push(Skipped { id, claim, reason });
        };
        match outcome {
            // A learner may refuse a user's law or dimension. On a claim's own, that is a fault.
            Err(ClaimError::Learn(LearnError::Inapplicable {
                learner, reason, ..
            })) if settings.is_narrowed() => skip(format!("{learner} {reason}")),
            outcome => {
                for measured in outcome? {
                    let name = measured.form.name.clone();
                    match judge(job, measured, settings) {
                        Some(check) => checks.push(check),
                        None => skip(format!("{name}: no case could be measured")),
                    }
                }
            }
        }
    }
    checks.retain(|check| settings.only.as_ref().is_none_or(|only| *only == check.id));
    if checks.is_empty() {
        return Err(ClaimError::NothingRan(
            match (&settings.only, skipped.first()) {
                (Some(only), _) => {
                    format!("no check of these claims and settings has the id {only:?}")
                }
                (None, Some(skipped)) => skipped.reason.clone(),
                (None, None) => "no claim was chosen".to_owned(),
            },
        ));
    }
    Ok((checks, skipped))
}

/// The outcome of each job, in order.
///
/// Threads take jobs from one queue. A thread that waits inside a job then helps with the blocks of other
/// jobs, but starts no more, so memory stays at one job a thread.
fn measure_all(jobs: &[Job], settings: &Settings) -> Vec<Outcome> {
    let (next, parts) = (AtomicUsize::new(0), watch::Parts::uneven(jobs.len()));
    let measure_next = || {
        let index = next.fetch_add(1, Ordering::Relaxed);
        let job = jobs.get(index)?;
        let seed = Seed::new(settings.seed).named(&job.id).named(&job.part);
        let outcome = parts.run(|| (job.measure)(&Context::new(&job.law, seed, settings)));
        Some((index, outcome))
    };
    let mut outcomes: Vec<_> = (0..rayon::current_num_threads())
        .into_par_iter()
        .flat_map_iter(|_| std::iter::from_fn(measure_next))
        .collect();
    outcomes.sort_by_key(|outcome| outcome.0);
    outcomes.into_iter().map(|outcome| outcome.1).collect()
}

/// The check, or `None` if it has no case.
fn judge(job: &Job, mut measured: Measured, settings: &Settings) -> Option<Check> {
    // The intervals of chains that have not mixed mean nothing, either way.
    if job.law.chains().is_some_and(|chains| !chains.mixed) && !measured.form.is_proof_alone() {
        for case in &mut measured.cases {
            case.verdict = Verdict::Inconclusive;
            case.at += ", on chains that have not mixed";
        }
        if let Some(probe) = &mut measured.probe {
            probe.score = None;
        }
    }
    let tightest = measured.tightest()?.clone();
    let basis = measured.basis(&tightest);
    let form = measured.form;
    let assumptions_met = job.law.assumptions().are_met();
    // A claim picks only laws that it speaks about. A user may bring any.
    let is_judged = assumptions_met || settings.subjects.is_empty();
    let expected = match form.kind {
        Kind::Proved | Kind::Sharp | Kind::Calibrated => is_judged.then_some(Verdict::Holds),
        Kind::User => Some(Verdict::Holds),
        Kind::Control | Kind::Erratum => Some(Verdict::Violated),
    };
    Some(Check {
        id: format!("{}/{}", job.id, form.name),
        claim: job.claim,
        form,
        law: measured.law.unwrap_or_else(|| job.law.clone()),
        distribution: job.law.name(),
        dim: job.law.dim(),
        assumptions_met,
        verdict: tightest.verdict,
        basis,
        expected,
        witness: tightest.witness.clone(),
        tightest,
        cases: measured.cases,
        reproduce: None,
        probe: measured.probe,
    })
}
