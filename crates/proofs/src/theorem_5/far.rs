//! Margins from 5.5 on, by interpolation between a line near the origin and a distant one.

use super::FAR_MARGIN;
use crate::check::{Check, all, for_all, positive};
use crate::interval::{Interval, PI, real};

/// R(m) ≤ `FACTOR`·e^(−m) for all m ≥ 5.5.
pub(super) const FACTOR: f64 = 0.991;

/// λ, the weight of the distant line.
const LAMBDA: Interval = real(0.7);
/// w₀. The near line has the mass e^(−w₀) to its right.
const NEAR_LEVEL: Interval = real(0.06);
/// The least level w of the line between them.
const LEAST_LEVEL: Interval = real(3.8);
/// The line below n(L), as a function of σ(L).
const SLOPE: f64 = 2.6;
const DROP: f64 = 0.13;
/// The least N.
const WIDTH: f64 = 2.277;
/// ε, in the bound on the functional ℓ.
const EPSILON: f64 = 0.065;
/// The bound on Ω(ρ₊) + Ω(ρ₋).
const BOTH_TAILS: f64 = 1.055;

pub(super) fn checks() -> Vec<Check> {
    vec![
        width(SLOPE, WIDTH),
        early_kink(EPSILON),
        late_kink(EPSILON),
        both_tails(BOTH_TAILS),
        factor(FACTOR, FAR_MARGIN),
    ]
}

/// θ(w).
fn theta(level: Interval) -> Interval {
    (level - (1.0 - LAMBDA) * NEAR_LEVEL) / LAMBDA
}

/// F5.6. Both n and σ increase with L, and σ is at most 1.
fn width(slope: f64, width: f64) -> Check {
    let last = -(1.0 - (-NEAR_LEVEL).exp()).ln();
    let n = |l: Interval| {
        let integral = (1.0 - ((LAMBDA - 1.0) * l.min(last)).exp()) / (1.0 - LAMBDA);
        integral.max(0.0).pow(1.0 / LAMBDA)
    };
    let sigma = |l: Interval| {
        (1.0 - 2.0 * l * (-l).exp() - (-2.0 * l).exp())
            .max(0.0)
            .sqrt()
    };
    let outcome = all([
        for_all([Interval::between(0.0, 3.0)], |[l]| {
            n(l) + DROP - slope * sigma(l.ends()[1])
        }),
        positive(n(real(3.0)) + DROP - slope),
        positive(slope / (1.0 + DROP * (NEAR_LEVEL / LAMBDA).exp()) - width),
    ]);
    let statement = format!("n(L) ≥ {slope}·σ(L) − {DROP} for all L > 0, which gives N ≥ {width}");
    Check::new("F5.6", statement, outcome)
}

/// F5.7.
fn early_kink(epsilon: f64) -> Check {
    let outcome = for_all([Interval::between(NEAR_LEVEL, LEAST_LEVEL)], |[l]| {
        let covariance = 1.0 - (l + 1.0) * (-l).exp();
        (theta(LEAST_LEVEL) + epsilon) * covariance - (theta(l) - 1.0 + (-l).exp())
    });
    let statement = format!("θ(L) − 1 + e^(−L) ≤ (θ(3.8) + {epsilon})·ρ(L) for L in [0.06, 3.8]");
    Check::new("F5.7", statement, outcome)
}

/// F5.8. The left side falls as L grows.
fn late_kink(epsilon: f64) -> Check {
    let left = |l: Interval| ((theta(LEAST_LEVEL) + epsilon) * (l + 1.0) + 1.0) * (-l).exp();
    let outcome = all([
        for_all([Interval::between(LEAST_LEVEL, 8.0)], |[l]| {
            epsilon + ((LEAST_LEVEL - l) / LAMBDA).exp() - left(l)
        }),
        positive(epsilon - left(real(8.0))),
    ]);
    let statement = format!(
        "((θ(3.8) + {epsilon})(L + 1) + 1)·e^(−L) ≤ {epsilon} + e^((3.8 − L)/λ) for all L ≥ 3.8"
    );
    Check::new("F5.8", statement, outcome)
}

/// F5.9.
fn both_tails(bound: f64) -> Check {
    let gamma = PI * PI / 6.0 - 1.0;
    let omega = |rho: Interval| rho * (FAR_MARGIN - FAR_MARGIN / rho).exp();
    let outcome = all([
        positive(bound - 2.0 * omega(gamma)),
        for_all([Interval::between(gamma, 1.0)], |[rho]| {
            let other = gamma * rho + ((1.0 - gamma * gamma) * (1.0 - rho * rho)).max(0.0).sqrt();
            bound - omega(rho) - omega(other)
        }),
    ]);
    let statement = format!("Ω(ρ₊) + Ω(ρ₋) ≤ {bound} wherever ρ₊² + ρ₋² − 2γρ₊ρ₋ ≤ 1 − γ²");
    Check::new("F5.9", statement, outcome)
}

/// F5.10.
fn factor(factor: f64, margin: f64) -> Check {
    let exponent = EPSILON - real(1.0) - (1.0 - LAMBDA) * NEAR_LEVEL / LAMBDA;
    let one_tail = (1.0 - LAMBDA).pow(-1.0 / LAMBDA) * exponent.exp() / WIDTH;
    let outcome = all([
        positive(margin - theta(LEAST_LEVEL) - EPSILON),
        positive(factor - one_tail * BOTH_TAILS),
    ]);
    let statement = format!("θ(3.8) + {EPSILON} < {margin}, and {BOTH_TAILS}·Q ≤ {factor}");
    Check::new("F5.10", statement, outcome)
}

#[cfg(test)]
pub(super) fn too_good() -> Vec<Check> {
    vec![
        width(2.7, WIDTH),
        width(SLOPE, 2.278),
        early_kink(-0.45),
        late_kink(0.06),
        both_tails(1.05),
        factor(0.989, FAR_MARGIN),
        factor(FACTOR, 5.46),
    ]
}
