//! Runs the jobs of some claims, and collects their checks.

use std::sync::atomic::{AtomicUsize, Ordering};

use isotrope_algorithms::LearnError;
use isotrope_numerics::Seed;
use rayon::prelude::*;
use serde::Serialize;

use crate::check::Measured;
use crate::plan::{Context, Job, Plan};
use crate::{Check, Claim, ClaimError, Kind, Settings, Skipped, Verdict};

/// The most checks by sampling that the error budget allows for.
pub const MAX_SAMPLED_CHECKS: usize = 1000;
/// The chance that any interval of one check misses: a thousandth of a budget of 1e-4. It is
/// nominal for intervals by batch means, which rest on the batches being normal.
pub const CHECK_ERROR_RATE: f64 = 1e-4 / MAX_SAMPLED_CHECKS as f64;

/// What a claim's checks show beyond their verdicts.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// The id of the claim.
    pub claim: &'static str,
    /// The finding.
    pub text: String,
}

/// The outcome of [`verify`].
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Run {
    /// Whether every check gave its expected verdict.
    pub passed: bool,
    /// The checks, claim by claim.
    pub checks: Vec<Check>,
    /// What could not be checked.
    pub skipped: Vec<Skipped>,
    /// See [`Finding`].
    pub findings: Vec<Finding>,
}

/// Checks `claims`. `progress` hears how many jobs are done, and of how many.
pub fn verify(
    claims: &[&Claim],
    settings: &Settings,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Result<Run, ClaimError> {
    settings.validate()?;
    if let Some(id) = settings
        .claims_with_constants()
        .find(|&id| claims.iter().all(|claim| claim.id != id))
    {
        return Err(ClaimError::UnusedConstant(id));
    }
    let mut plan = Plan {
        settings,
        claim: "",
        jobs: Vec::new(),
        skipped: Vec::new(),
    };
    for claim in claims {
        plan.claim = claim.id;
        (claim.plan)(&mut plan)?;
    }
    let Plan {
        mut jobs,
        mut skipped,
        ..
    } = plan;
    if let Some(only) = &settings.only {
        jobs.retain(|job| only.starts_with(&format!("{}/", job.id)));
        skipped.clear();
    }
    // Threads take jobs from one queue. A thread that waits inside a job then helps with the blocks
    // of other jobs, but starts no more, so memory stays at one job a thread.
    let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let worker = |_| {
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
            .take_while(|&index| index < jobs.len());
        let outcome = |index: usize| {
            let checks = run_job(&jobs[index], settings);
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, jobs.len());
            (index, checks)
        };
        taken.map(outcome).collect::<Vec<_>>()
    };
    let mut outcomes: Vec<_> = (0..rayon::current_num_threads())
        .into_par_iter()
        .flat_map_iter(worker)
        .collect();
    outcomes.sort_by_key(|outcome| outcome.0);
    let mut checks = Vec::new();
    for (index, outcome) in outcomes {
        // A learner may refuse a user's law or dimension. On a claim's own, that is a fault.
        if let Err(ClaimError::Learn(LearnError::Inapplicable {
            learner, reason, ..
        })) = &outcome
            && settings.is_narrowed()
        {
            let Job { id, claim, .. } = &jobs[index];
            skipped.push(Skipped {
                id: id.clone(),
                claim,
                reason: format!("{learner} {reason}"),
            });
            continue;
        }
        checks.extend(
            outcome?
                .into_iter()
                .filter(|check| settings.only.as_ref().is_none_or(|only| *only == check.id)),
        );
    }
    if checks.is_empty() {
        let unknown = settings
            .only
            .as_ref()
            .map(|only| format!("no check of these claims and settings has the id {only:?}"));
        let reason = unknown.or(skipped.first().map(|skipped| skipped.reason.clone()));
        return Err(ClaimError::NothingRan(
            reason.unwrap_or("no claim was chosen".to_owned()),
        ));
    }
    let findings = claims.iter().flat_map(|claim| {
        let own: Vec<&Check> = checks
            .iter()
            .filter(|check| check.claim == claim.id)
            .collect();
        (claim.findings)(&own).into_iter().map(|text| Finding {
            claim: claim.id,
            text,
        })
    });
    Ok(Run {
        passed: checks.iter().all(Check::passed),
        findings: findings.collect(),
        checks,
        skipped,
    })
}

fn run_job(job: &Job, settings: &Settings) -> Result<Vec<Check>, ClaimError> {
    let seed = Seed::new(settings.seed).named(&job.id).named(&job.part);
    let assumptions_met = job.law.assumptions().are_met();
    // A claim picks only laws that it speaks about. A user may bring any.
    let is_judged = assumptions_met || settings.subjects.is_empty();
    let unmixed = job.law.chains().is_some_and(|chains| !chains.mixed);
    let check = |mut measured: Measured| {
        // The intervals of chains that have not mixed mean nothing, either way.
        for case in measured.cases.iter_mut().filter(|_| unmixed) {
            case.verdict = Verdict::Inconclusive;
            case.at += ", on chains that have not mixed";
        }
        let tightest = measured.tightest()?.clone();
        let Measured { form, cases } = measured;
        let expected = match form.kind {
            Kind::Proved | Kind::Sharp => is_judged.then_some(Verdict::Holds),
            Kind::User => Some(Verdict::Holds),
            Kind::Control | Kind::Erratum => Some(Verdict::Violated),
        };
        Some(Check {
            id: format!("{}/{}", job.id, form.name),
            claim: job.claim,
            form,
            distribution: job.law.name(),
            dim: job.law.dim(),
            assumptions_met,
            verdict: tightest.verdict,
            expected,
            witness: tightest.witness.clone(),
            tightest,
            cases,
        })
    };
    Ok((job.measure)(&Context {
        law: &*job.law,
        shared_law: &job.law,
        seed,
        settings,
    })?
    .into_iter()
    .filter_map(check)
    .collect())
}
