//! The steps of `theorem-4.md`. In the plane, Z is the second coordinate.

use std::f64::consts::{E, PI};

use isotrope_proofs::theorem_4::LIMIT;
use rand::RngExt;

use crate::laws::{FAR, Line, Plane, bisect};
use crate::{Rng, holds};

const K: f64 = 1.583;

/// A law in the coordinates of Steps 4.1 to 4.6, and N(1).
fn normalised(rng: &mut Rng) -> (Plane, f64) {
    let law = Plane::random(rng);
    let peak = law.transposed().slice(0.0).tail(-FAR);
    let shear = law.within(&[[-1.0, 0.0, 0.0]]).mean(|_, z| z) / law.positive_part();
    let law = law.in_frame([0.0; 2], [1.0 / peak, shear / peak], [0.0, 1.0]);
    let norm = law.transposed().slice(0.0).sides(1).iter().sum();
    (law, norm)
}

/// An isotropic X, and a Z that often follows it closely, which is where the steps are tightest.
fn correlated(rng: &mut Rng) -> Plane {
    let noise = [0.05, 0.3, 3.0][rng.random_range(0..3)];
    Plane::random(rng).in_frame([0.0; 2], [1.0, -1.0 / noise], [0.0, 1.0 / noise])
}

/// A law with X > `least`, which is cut from another and moved along the x-axis.
fn one_sided(rng: &mut Rng, least: f64) -> Plane {
    let cut = rng.random_range(-1.0..0.5);
    let law = correlated(rng).within(&[[-1.0, 0.0, cut]]);
    law.in_frame([cut - least, 0.0], [1.0, 0.0], [0.0, 1.0])
}

/// The function φ(z), which is the greatest of some slope·z + offset and is never negative.
struct Convex([[f64; 2]; 3]);

impl Convex {
    fn random(rng: &mut Rng) -> Self {
        let [a, b, c, d, floor] =
            [-0.5..1.5, 0.0..1.0, -1.0..0.5, -1.0..0.5, 0.0..0.5].map(|r| rng.random_range(r));
        Self([[a, b], [c, d], [0.0, floor]])
    }

    fn times(&self, factor: f64) -> Self {
        Self(self.0.map(|piece| piece.map(|number| factor * number)))
    }

    /// The multiple of φ for which P(0 < X ≤ φ(Z)) is `mass`.
    fn covering(&self, law: &Plane, mass: f64) -> Self {
        let is_short = |exponent: f64| self.times(exponent.exp()).covered(law, 1.0) < mass;
        self.times(bisect(is_short).exp())
    }

    /// P(φ(Z) < s·X).
    fn below(&self, law: &Plane, s: f64) -> f64 {
        law.mass(&self.0.map(|[a, b]| [-s, a, b]))
    }

    /// P(0 < sign·X ≤ φ(Z)).
    fn covered(&self, law: &Plane, sign: f64) -> f64 {
        law.mass(&[[-sign, 0.0, 0.0]]) - self.below(law, sign)
    }

    /// The mean of φ(Z)²·weight(X), summed over the strips on which φ is affine.
    fn mean_square(&self, law: &Plane, weight: fn(f64) -> f64) -> f64 {
        let strip = |&[a, b]: &[f64; 2]| {
            let walls = self.0.map(|[c, d]| [0.0, c - a, d - b]);
            law.within(&walls)
                .mean(|x, z| (a * z + b).powi(2) * weight(x))
        };
        self.0.iter().map(strip).sum()
    }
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
fn step_5_the_reciprocal_of_g_is_convex() {
    holds(0.999, |rng| {
        let least = [0.0, 1.0][rng.random_range(0..2)];
        let law = one_sided(rng, least);
        let phi = Convex::random(rng).covering(&law, rng.random_range(0.05..0.95));
        let (far, weight) = (rng.random_range(1.0..3.0), rng.random_range(0.1..0.9));
        let reciprocal = |s| 1.0 / phi.below(&law, s);
        let chord = weight * reciprocal(1.0) + (1.0 - weight) * reciprocal(far);
        reciprocal(weight + (1.0 - weight) * far) / chord
    });
}

#[test]
fn step_5_a_gain_on_markovs_inequality() {
    holds(0.8, |rng| {
        let least = rng.random_range(0.3..3.0);
        let (law, v) = (one_sided(rng, least), rng.random_range(0.2..0.7));
        let phi = Convex::random(rng).covering(&law, v);
        1.6 * v.min(0.5) / phi.mean_square(&law, |x| x.powi(-2))
    });
}

#[test]
fn step_6_the_two_parts_of_a_small_region() {
    holds(0.99, |rng| {
        let ((law, _), t) = (normalised(rng), rng.random_range(0.01..0.5));
        (law.tail(-t) - law.tail(t)) / (2.0 * t * ((E * t).powi(2) / 6.0).exp())
    });
    holds(0.08, |rng| {
        let ((law, norm), r) = (normalised(rng), rng.random_range(0.001..0.1));
        let gain: f64 = if 2.0_f64.sqrt() * r <= 0.056 {
            1.6
        } else {
            1.0
        };
        let outer = r / (1.0 - E * E * r);
        let (t, delta) = (K * outer / gain.sqrt(), outer / norm);
        let outside = |delta: f64| law.double_mass([[-1.0, 0.0, t], [1.0, delta, 0.0]]);
        (outside(delta) + outside(-delta)) / (2.0 * t + 42.0 * (t / K).powi(2))
    });
}

#[test]
fn step_7_a_convex_function_that_is_often_above() {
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
fn step_7_a_convex_function_that_is_nearly_always_above() {
    holds(0.9, |rng| {
        let law = one_sided(rng, 0.0);
        let phi = Convex::random(rng).covering(&law, 1.0 - 1.0 / (E * E));
        law.mean(|x, _| x * x) / phi.mean_square(&law, |_| 1.0)
    });
}

#[test]
fn step_8_one_sides_share_of_the_variance() {
    holds(0.999, |rng| {
        let [right, left] = Line::isotropic(rng).sides(2);
        right.max(left) * E / 2.0
    });
}

#[test]
fn step_9_half_of_a_halfspace_needs_a_wide_cone() {
    holds(0.3, |rng| {
        let law = correlated(rng);
        let phi = Convex::random(rng).covering(&law, law.tail(0.0) / 2.0);
        (0.056 / 0.186_f64).powi(2) / phi.mean_square(&law, |_| 1.0)
    });
}

#[test]
fn step_9_a_large_region_needs_a_wide_cone() {
    holds(0.6, |rng| {
        let law = correlated(rng);
        let share = rng.random_range(0.5..0.99);
        let phi = Convex::random(rng).covering(&law, share * law.tail(0.0));
        let v = phi.covered(&law, 1.0) + phi.covered(&law, -1.0);
        if v >= 0.41 {
            0.528 * v * v / phi.mean_square(&law, |_| 1.0)
        } else {
            0.0
        }
    });
}

#[test]
fn step_10_a_closer_enclosure() {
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
