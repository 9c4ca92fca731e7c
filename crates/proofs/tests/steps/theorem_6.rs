//! The steps of `theorem-6.md`.

use isotrope_proofs::theorem_6::{C, C1, C2};
use rand::RngExt;

use crate::holds;
use crate::laws::Plane;

/// The chance of a bad round, from Cover's exact count, against δ/s. Both are taken as logarithms.
#[test]
fn step_1_one_round() {
    holds(0.9, |rng| {
        let (dim, logarithm) = (rng.random_range(1..=40), rng.random_range(0.01..40.0));
        let error = (C - 4.0 * (-C1 / 2.0).exp() - 2.0 * (-C1).exp()) / (4.0 * C1);
        let m = (C2 * (f64::from(dim) + logarithm)).ceil();
        let (mut labellings, mut binomial) = (0.0, 1.0);
        for i in (0..dim).map(f64::from) {
            labellings += 2.0 * binomial;
            binomial *= (11.0 * m - 1.0 - i) / (i + 1.0);
        }
        let mistakes = (10.0 * error * m).floor();
        (f64::ln(2.0 * labellings) + logarithm) / (mistakes * 1.1_f64.ln())
    });
}

#[test]
fn step_2_outside_the_band() {
    holds(0.2, |rng| {
        let alpha = rng.random_range(0.01..1.0);
        let (angle, b) = (
            alpha * rng.random_range(0.8..1.0),
            alpha * rng.random_range(1.6..5.0),
        );
        angle * Plane::random(rng).ratio(angle, b / angle) / (alpha * f64::exp(-b / alpha))
    });
}

#[test]
fn the_mass_of_a_band() {
    holds(0.55, |rng| {
        let (law, b) = (Plane::random(rng), rng.random_range(0.01..1.0));
        (law.tail(-b) - law.tail(b)) / (2.0 * b)
    });
}
