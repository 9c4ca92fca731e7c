//! Theorem 6: constants with which margin-based learning succeeds under every law.
//!
//! Let the law be isotropic and log-concave in any dimension d, and let a halfspace through the
//! origin give the labels. Run Algorithm 1 on fresh draws for s rounds, with bands bₖ = [`C1`]/2ᵏ and
//! ⌈[`C2`]·(d + ln(s/δ))⌉ labels a round. With probability at least 1 − δ, every hypothesis that fits
//! the labels of the first k rounds has an error of at most [`C`]/2ᵏ, for each k ≤ s.
//!
//! The proof and the symbols are those of `docs/proofs/theorem-6.md`.

use crate::check::{Check, Theorem, all, positive};
use crate::interval::{E, Interval, real};
pub use crate::lemma_3::C;
use crate::theorem_5::LEAST_MARGIN;

/// C₁, the constant of the bands.
pub const C1: f64 = 9.68;

/// C₂, the constant of the number of labels.
pub const C2: f64 = 3010.0;

pub(crate) fn prove() -> Theorem {
    let statement = format!(
        "With C₁ = {C1} and C₂ = {C2}, the error after each round k is at most {C}/2ᵏ \
         with probability 1 − δ, for every isotropic log-concave D."
    );
    Theorem::new("theorem-6", statement, vec![bands(C1), labels(C2)])
}

/// ε₀, the error that a round may leave inside its band.
fn allowed_error(c1: f64) -> Interval {
    let c1 = real(c1);
    (C - 4.0 * (-c1 / 2.0).exp() - 2.0 * (-c1).exp()) / (4.0 * c1)
}

/// F6.1.
fn bands(c1: f64) -> Check {
    let error = allowed_error(c1);
    let slacks = [real(c1) / 2.0 - LEAST_MARGIN, error, real(C) / 2.0 - error];
    let statement = format!("C₁/2 ≥ {LEAST_MARGIN} and 0 < ε₀ ≤ c/2, at C₁ = {c1}");
    Check::new("F6.1", statement, all(slacks.map(positive)))
}

/// F6.2.
fn labels(c2: f64) -> Check {
    let b = 10.0 * real(1.1).ln() * allowed_error(C1) * c2;
    let slacks = [b - 2.0, b - (11.0 * E * c2).ln()];
    let statement = format!("B ≥ 2 and B ≥ ln(11e·C₂), at C₂ = {c2}");
    Check::new("F6.2", statement, all(slacks.map(positive)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::assert_sharp;

    #[test]
    fn every_check_passes_and_fails_on_a_constant_that_is_too_good() {
        // The second inequality of F6.2 alone would admit a tiny C₂.
        assert_sharp(&prove(), &[bands(6.1), labels(3000.0), labels(0.01)]);
    }
}
