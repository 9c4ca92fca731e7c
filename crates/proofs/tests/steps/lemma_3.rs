//! The steps of `lemma-3.md`.

use isotrope_proofs::lemma_3::C;
use rand::RngExt;

use crate::holds;
use crate::laws::{FAR, Line, Plane};

/// ψ, ℓ, p and the tilt τ of each side of the central slice.
struct Centre {
    psi: [f64; 2],
    scale: [f64; 2],
    p: [f64; 2],
    tilt: [f64; 2],
}

impl Centre {
    fn of(law: &Plane) -> Self {
        let (mass, psi) = (law.slice(0.0).sides(0), law.slice(0.0).sides(1));
        let [above, below] = [1e-5, -1e-5].map(|y| law.slice(y).sides(1));
        Self {
            psi,
            scale: [0, 1].map(|i| psi[i] / mass[i]),
            p: mass.map(|side| side / (mass[0] + mass[1])),
            tilt: [0, 1].map(|i| (above[i] / below[i]).ln() / 2e-5),
        }
    }

    fn is_balanced(&self) -> bool {
        (1.0 / 1.8..=1.8).contains(&(self.psi[0] / self.psi[1]))
    }
}

fn with_equal_tilts(law: &Plane) -> (Plane, Centre) {
    let Centre { scale, tilt, .. } = Centre::of(law);
    let law = law.sheared((tilt[0] - tilt[1]) / (1.0 / scale[0] + 1.0 / scale[1]));
    let centre = Centre::of(&law);
    assert!((centre.tilt[0] - centre.tilt[1]).abs() < 1e-6);
    (law, centre)
}

/// The depth of the slice at y, and the law of that slice.
fn slice_at(law: &Plane, centre: &Centre, y: f64) -> (f64, Line) {
    let density = |y| law.slice(y).tail(-FAR);
    let depth = (density(0.0) / density(y)).ln() + centre.tilt[0] * y;
    (depth, law.slice(y).in_units(0.0, 1.0))
}

fn gamma(omega: f64, theta: f64) -> f64 {
    let phi = |z: f64| (1.0 + z) * z.ln_1p() - z;
    1.0 - phi((omega - 1.0) * (1.0 - theta)) / phi(omega - 1.0)
}

/// ω₊, from the slope of the density at the origin. It is moved a little up, and so off 0 and 1.
fn omega(line: &Line) -> f64 {
    let slope = (line.at(1e-6) / line.at(-1e-6)).ln() / 2e-6;
    1.0001 + slope * line.tail(0.0) / line.at(0.0)
}

#[test]
fn step_1_the_central_slice_bounds_all_others() {
    holds(0.99, |rng| {
        let law = Plane::random(rng);
        let Centre {
            psi, scale, tilt, ..
        } = Centre::of(&law);
        let (a, y) = (rng.random_range(-1.0..2.0), rng.random_range(-2.0..2.0));
        law.slice(y).over(a, FAR, |x| x - a) / (psi[0] * (tilt[0] * y - a / scale[0]).exp())
    });
}

#[test]
fn step_2_an_integral_inequality() {
    holds(0.95, |rng| {
        let line = if rng.random() {
            Line::random(rng)
        } else {
            Line::isotropic(rng)
        };
        let integral = line.all(|y| 1.0 + (line.at(0.0) / line.at(y)).ln()) / line.at(0.0);
        0.254 * integral / line.all(|y| y * y).sqrt()
    });
}

#[test]
fn step_3_the_variance_from_one_side() {
    holds(0.99, |rng| {
        let line = Line::isotropic(rng);
        let ([m, _], [p, rest]) = (line.sides(1), line.sides(0));
        1.0 / (32.0 * m * m * p * rest)
    });
}

#[test]
fn step_4_the_geometric_mean_of_the_two_sides() {
    holds(0.8, |rng| {
        let [right, left] = Centre::of(&Plane::random(rng)).psi;
        0.254 / (8.0 * right * left).sqrt()
    });
}

#[test]
fn step_5_the_outer_part_of_a_side_carries_its_share() {
    holds(0.99, |rng| {
        let line = Line::random(rng);
        let (q, omega) = (line.tail(0.0), omega(&line));
        assert!((0.0..1.001).contains(&(omega * (1.0 - q))));
        let cut = rng.random_range(0.2..2.0) * line.sides(1)[0] / q;
        let share = line.over(cut, FAR, |x| x) / line.sides(1)[0];
        if share > 1e-6 {
            gamma(omega, line.tail(cut) / q) / share
        } else {
            0.0
        }
    });
}

#[test]
fn step_6_a_lopsided_slice_is_unbalanced() {
    holds(0.99, |rng| {
        let line = Line::random(rng);
        let (p, [right, left]) = (line.tail(0.0), line.sides(1));
        (-p.ln() - 1.0 + p) / p / (left / right)
    });
}

#[test]
fn step_7_the_ranges_of_the_depth_and_the_tilt() {
    holds(0.9, |rng| {
        let (law, centre) = with_equal_tilts(&Plane::random(rng));
        let depth = |y| slice_at(&law, &centre, y).0;
        let least = (-9..=9)
            .map(|i| depth(f64::from(i) / 10.0))
            .fold(0.0, f64::min);
        if centre.is_balanced() {
            -3.0 * least
        } else {
            0.0
        }
    });
    holds(0.5, |rng| {
        let (_, centre) = with_equal_tilts(&Plane::random(rng));
        if centre.is_balanced() {
            centre.tilt[0].abs() / 2.0
        } else {
            0.0
        }
    });
    holds(0.85, |rng| 0.254 / Plane::random(rng).slice(0.0).tail(-FAR));
}

#[test]
fn step_8_a_bound_on_each_slice() {
    holds(0.99, |rng| {
        let (law, centre) = with_equal_tilts(&Plane::random(rng));
        let (depth, slice) = slice_at(&law, &centre, rng.random_range(-0.9..0.9));
        let ([q, rest], theta) = (slice.sides(0), rng.random_range(0.01..1.0));
        if q == 0.0 {
            return 0.0;
        }
        let share = if rest > 0.0 {
            gamma(omega(&slice), theta)
        } else {
            theta
        };
        let best_a = depth + (centre.p[0] / (theta * q)).ln();
        let bound = theta * q * (best_a + 1.0) / share;
        assert!(bound > 0.0);
        slice.sides(1)[0] / centre.scale[0] / bound
    });
}

#[test]
fn step_9_the_mean_over_the_slices() {
    holds(0.9, |rng| {
        let (law, centre) = with_equal_tilts(&Plane::random(rng));
        let (g, imbalance) = (centre.psi[0] + centre.psi[1], 1.0 - 2.0 * law.tail(0.0));
        let bound = 3.8 * g * (1.0 + imbalance * imbalance / 2.0);
        if centre.is_balanced() {
            2.0 * law.positive_part() / bound
        } else {
            0.0
        }
    });
}

#[test]
fn step_10_along_an_axis_of_symmetry() {
    holds(0.9, |rng| {
        0.191 / (2.0 * Plane::symmetric(rng).slice(0.0).sides(1)[0])
    });
}

#[test]
fn the_theorem() {
    holds(0.8, |rng| {
        let angle = 3.1 * rng.random_range(0.05..1.0_f64).powi(3);
        C / Plane::random(rng).ratio(angle, 0.0)
    });
}
