//! The steps of `theorem-4.md`. In the plane, Z is the second coordinate.

use std::f64::consts::{E, PI};

use isotrope_proofs::theorem_4::LIMIT;
use rand::RngExt;

use crate::laws::{FAR, Line, Plane};
use crate::{Rng, holds};

const K: f64 = 1.583;

/// A law in the coordinates of Steps 4.1 to 4.5, and N(1).
fn normalised(rng: &mut Rng) -> (Plane, f64) {
    let law = Plane::random(rng);
    let peak = law.transposed().slice(0.0).tail(-FAR);
    let shear = law.within(&[[-1.0, 0.0, 0.0]]).mean(|_, z| z) / law.positive_part();
    let law = law.in_frame([0.0; 2], [1.0 / peak, shear / peak], [0.0, 1.0]);
    let norm = law.transposed().slice(0.0).sides(1).iter().sum();
    (law, norm)
}

#[test]
fn each_quadrant_has_its_mass() {
    holds(0.99, |rng| {
        let (law, _) = normalised(rng);
        law.tail(0.0) / E / law.mass(&[[-1.0, 0.0, 0.0], [0.0, -1.0, 0.0]])
    });
}

#[test]
fn step_1_distance_is_nearly_a_norm() {
    holds(0.35, |rng| {
        let ((law, norm), delta) = (normalised(rng), rng.random_range(-4.0..4.0_f64).exp());
        let distance = law.double_mass([[-1.0, 0.0, 0.0], [1.0, -delta, 0.0]]);
        (1.0 / distance - 1.0 / (delta * norm)).abs() / (E * E)
    });
}

#[test]
fn step_2_two_moments_of_a_log_concave_variable() {
    fn middle_term(line: &Line) -> f64 {
        let (mass, mean) = (line.sides(0), line.sides(1));
        (0..2).map(|i| 2.0 * mean[i] * mean[i] / mass[i]).sum()
    }
    holds(0.99, |rng| {
        let line = Line::random(rng);
        line.all(|x| x * x) / middle_term(&line)
    });
    holds(0.99, |rng| {
        let line = Line::random(rng);
        middle_term(&line) / (K * line.sides(1).iter().sum::<f64>()).powi(2)
    });
}

/// Here the planar law is the slice of a law in three dimensions.
#[test]
fn step_3_the_limit() {
    holds(0.7, |rng| {
        let slice =
            Plane::random(rng).in_frame([rng.random_range(-0.9..0.9), 0.0], [1.0, 0.0], [0.0, 1.0]);
        let unit = |i| {
            let (sin, cos) = (PI * f64::from(i) / 12.0).sin_cos();
            let along = |x, y| cos * x + sin * y;
            let norm = 2.0 * slice.within(&[[-cos, -sin, 0.0]]).mean(along) - slice.mean(along);
            [cos / norm, sin / norm]
        };
        let sphere: Vec<[f64; 2]> = (0..12).map(unit).collect();
        let dual = |x: f64, y: f64| {
            sphere
                .iter()
                .map(|[a, b]| (a * x + b * y).abs())
                .fold(0.0, f64::max)
        };
        2.0 * slice.mean(dual) / (LIMIT * 2.0_f64.sqrt())
    });
}

#[test]
fn step_4_a_second_moment_outside_a_slab() {
    holds(0.55, |rng| {
        let ((law, norm), t) = (normalised(rng), rng.random_range(0.01..0.2));
        let side = |sign| law.within(&[[sign, 0.0, t]]).mean(|x, y| (y / x).powi(2));
        (side(1.0) + side(-1.0)) / ((2.0 * K * K / t + 42.0) * norm * norm)
    });
    holds(0.99, |rng| {
        let (law, _) = normalised(rng);
        law.positive_part() / law.tail(0.0).powi(2)
    });
}

#[test]
fn step_5_the_two_parts_of_a_small_region() {
    holds(0.99, |rng| {
        let ((law, _), t) = (normalised(rng), rng.random_range(0.01..0.5));
        (law.tail(-t) - law.tail(t)) / (2.0 * t * ((E * t).powi(2) / 6.0).exp())
    });
    holds(0.08, |rng| {
        let ((law, norm), r) = (normalised(rng), rng.random_range(0.001..0.1));
        let (t, delta) = (K * r / (1.0 - E * E * r), r / (1.0 - E * E * r) / norm);
        let outside = |delta: f64| law.double_mass([[-1.0, 0.0, t], [1.0, delta, 0.0]]);
        (outside(delta) + outside(-delta)) / (2.0 * t + 42.0 * (t / K).powi(2))
    });
}

#[test]
fn step_6_a_convex_function_that_is_often_above() {
    holds(0.7, |rng| {
        let law = Plane::random(rng);
        let law = law.in_frame([law.transposed().heights()[0], 0.0], [1.0, 0.0], [0.0, 1.0]);
        let [a, b, c, d] =
            [-1.0..1.0, 0.0..2.0, -1.0..1.0, 0.0..2.0].map(|range| rng.random_range(range));
        let v = 1.0 - law.mass(&[[-1.0, a, b], [-1.0, c, d]]);
        let l = (-(1.0 - v).ln()).min(1.0);
        let square = law.mean(|_, z| f64::max(a * z + b, c * z + d).powi(2));
        l.powi(3) * (2.0 - l) * law.mean(|x, _| x).powi(2) / square
    });
}

#[test]
fn step_7_a_large_region_needs_a_wide_cone() {
    holds(0.15, |rng| {
        let (law, tangent) = (Plane::random(rng), rng.random_range(0.3..2.0));
        let v = law.double_mass([[1.0, -tangent, 0.0], [-1.0, -tangent, 0.0]]);
        if v >= 0.31 {
            13.11 / 32.0 * (v / tangent).powi(2)
        } else {
            0.0
        }
    });
}

#[test]
fn step_8_a_closer_enclosure() {
    holds(0.6, |rng| {
        let ((law, norm), delta) = (normalised(rng), rng.random_range(-4.0..4.0_f64).exp());
        let distance = law.double_mass([[-1.0, 0.0, 0.0], [1.0, -delta, 0.0]]);
        let beta = law.transposed().slice(0.0).all(|z| z).abs() / norm;
        let p = law.tail(0.0);
        let (least, most) = (p.min(1.0 - p) / E, p.max(1.0 - p) / E);
        let above = (1.0 + beta).powi(2) / (4.0 * least) + (1.0 - beta).powi(2) / (4.0 * most);
        let gap = 1.0 / distance - 1.0 / (delta * norm);
        f64::max(gap / above, -gap * 2.0 * least / (1.0 + beta))
    });
}
