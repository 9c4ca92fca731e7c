//! The third moment of the density along a line, from the second moments in the plane.

use crate::check::{Check, Outcome, all, for_all, positive};
use crate::interval::{E, Interval, real};

/// An offset h, with its bound on the moment beyond it.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    /// h.
    pub offset: f64,
    /// Mₕ, the greatest Θ₊(h) + Θ₋(h).
    pub bound: f64,
}

const fn moment(offset: f64, bound: f64) -> Moment {
    Moment { offset, bound }
}

pub(super) const FROM_0: Moment = moment(0.0, 2.03);
pub(super) const FROM_1: Moment = moment(1.0, 0.877);
pub(super) const FROM_2: Moment = moment(2.0, 0.3794);
pub(super) const FROM_3_5: Moment = moment(3.5, 0.1067);

/// Each positive offset, with the factor Aₕ of Θ±(h) ≤ 3Aₕ·Λ±(h).
const FACTORS: [(Moment, f64); 3] = [(FROM_1, 1.08), (FROM_2, 1.27), (FROM_3_5, 1.6)];

/// The least S.
const SIDES: f64 = 1.544;
/// The least ω₊ω₋/(ω₊ − ω₋)².
const BALANCE: f64 = 8.0;
/// The abscissae b of the mean apex that are searched. The page settles all others.
const APEXES: [f64; 2] = [-4.0, 0.5];

pub(super) fn checks() -> Vec<Check> {
    vec![
        on_the_line(1.0, SIDES, BALANCE),
        along_a_line(FROM_0.bound, &FACTORS),
    ]
}

/// F5.1. Step 5.2 needs a `share` of at most 1.
fn on_the_line(share: f64, sides: f64, balance: f64) -> Check {
    let [upper, lower] = [2.0 / E, 1.0 - 2.0 / E].map(|v| v.pow(1.0 / real(3.0)));
    let outcome = all([
        for_all([Interval::between(0.0, 1.0)], |[zeta]| {
            let s = (1.0 + zeta * zeta).sqrt();
            share * (1.0 + zeta) - zeta * (1.0 - zeta / (1.0 + s)).exp()
        }),
        positive(upper + lower - sides),
        positive(upper * lower - balance * (upper - lower).powi(2)),
    ]);
    let statement = format!(
        "ζ·e^(1 − ζ/(1 + s)) ≤ 1 + ζ for ζ in [0, 1], \
         and S ≥ {sides} and ω₊ω₋ ≥ {balance}(ω₊ − ω₋)² at V₊ = 2/e"
    );
    Check::new("F5.1", statement, outcome)
}

/// W(r, b).
fn second_moment(r: Interval, b: Interval) -> Interval {
    let tilt = 2.0 * r - 1.0;
    let variance = BALANCE * (r - 1.0 - b).max(0.0).powi(2);
    0.25 + 0.75 * tilt.abs().powi(2) + b * (tilt + b) + variance
}

/// r + b⁻.
fn reach(r: Interval, b: Interval) -> Interval {
    r + (-b).max(0.0)
}

/// F5.2 at the offset 0, squared. Either bound on J may give the claim.
fn centred(bound: f64) -> Outcome {
    let allowed = real(bound).powi(2) * real(SIDES).powi(3) / 9.0;
    let apexes = Interval::between(APEXES[0], APEXES[1]);
    for_all([Interval::between(0.5, 1.0), apexes], |[r, b]| {
        let ends = (r.powi(4) + (1.0 - r).powi(4)).powi(2);
        let by_tail = allowed * r.powi(12) - ends * (2.0 / E * reach(r, b)).powi(3);
        by_tail.max(allowed * second_moment(r, b).powi(3) - ends)
    })
}

/// F5.2 at a positive offset. Either bound on J may give the claim.
fn shifted(&(Moment { offset, bound }, factor): &(Moment, f64)) -> Outcome {
    let allowed = real(factor).powi(2) * real(SIDES).powi(3);
    let tail = 2.0 * (-1.0 - real(offset)).exp();
    let whole = 1.0 + real(offset).powi(2);
    let apexes = Interval::between(APEXES[0], APEXES[1]);
    all([
        for_all([Interval::between(0.0, 1.0), apexes], |[r, b]| {
            let by_tail = allowed * r.powi(4) - tail * reach(r, b).powi(3);
            by_tail.max(allowed * second_moment(r, b) - whole * reach(r, b).powi(2))
        }),
        positive(allowed - 25.0 * whole / 72.0),
        positive(bound - 3.0 * tail * factor),
    ])
}

/// F5.2.
fn along_a_line(centred_bound: f64, factors: &[(Moment, f64)]) -> Check {
    let outcome = all(factors.iter().map(shifted).chain([centred(centred_bound)]));
    let triple = |(moment, factor): &(Moment, f64)| {
        format!("({}, {factor}, {})", moment.offset, moment.bound)
    };
    let statement = format!(
        "3(r⁴ + (1 − r)⁴)(J/S)^(3/2) ≤ {centred_bound} at h = 0, \
         and J(r + b⁻)² ≤ A²S³ and 6A·e^(−1−h) ≤ M at (h, A, M) = {}",
        factors.iter().map(triple).collect::<Vec<_>>().join(", ")
    );
    Check::new("F5.2", statement, outcome)
}

#[cfg(test)]
pub(super) fn too_good() -> Vec<Check> {
    let mut checks = vec![
        on_the_line(0.89, SIDES, BALANCE),
        on_the_line(1.0, 1.545, BALANCE),
        on_the_line(1.0, SIDES, 8.6),
        along_a_line(2.01, &[]),
    ];
    for (each, factor) in FACTORS {
        let lowered = moment(each.offset, each.bound - 1e-4);
        checks.push(along_a_line(FROM_0.bound, &[(lowered, factor)]));
        checks.push(along_a_line(FROM_0.bound, &[(each, factor - 0.02)]));
    }
    checks
}
