//! The steps of `theorem-5.md`.

use std::f64::consts::{E, FRAC_PI_2, PI};

use isotrope_proofs::theorem_5::c2;
use rand::RngExt;

use crate::laws::{FAR, Line, Plane, bisect, integrate};
use crate::{Rng, holds};

const LAMBDA: f64 = 0.7;
const W0: f64 = 0.06;
const EPSILON: f64 = 0.065;

/// An angle up to π/2, which is often small.
fn angle(rng: &mut Rng) -> f64 {
    FRAC_PI_2 * rng.random_range(0.05..1.0_f64).powi(3)
}

fn line_tail(line: &Line, a: f64) -> f64 {
    line.over(a, FAR, f64::abs) + line.over(-FAR, -a, f64::abs)
}

/// The supremum of Ψ(x, y) over y. It is log-concave in y, so it rises and then falls.
fn highest(law: &Plane, x: f64) -> f64 {
    let heights = law.within(&[[-1.0, 0.0, x]]).heights();
    let (Some(&from), Some(&to)) = (heights.first(), heights.last()) else {
        return 0.0;
    };
    let psi = |y: f64| {
        law.slice(y.clamp(from + 1e-9, to.max(from + 2e-9) - 1e-9))
            .tail(x)
    };
    psi(bisect(|y| y < from || (y < to && psi(y) < psi(y + 1e-7))))
}

/// G₊(m).
fn beyond(law: &Plane, m: f64) -> f64 {
    let last = *law.transposed().heights().last().unwrap();
    integrate(m, last, |x| highest(law, x))
}

/// x₀ and N.
fn near_line(law: &Plane) -> (f64, f64) {
    let x0 = bisect(|x| law.tail(x) > (-W0).exp());
    let right = law.within(&[[-1.0, 0.0, x0]]);
    let integral = right.over_slices(|_, slice| slice.tail(-FAR).powf(1.0 - LAMBDA));
    (x0, integral.powf(1.0 / LAMBDA))
}

/// The covariance of Φ(ξ) and ξ is the integral of −F·ln F, for the tail F.
fn entropy(tail: f64) -> f64 {
    if tail > 0.0 { -tail * tail.ln() } else { 0.0 }
}

fn rho(line: &Line) -> f64 {
    line.plain(-FAR, FAR, |x| entropy(line.tail(x)))
}

#[test]
fn step_1_a_moment_along_a_line() {
    holds(0.6, |rng| {
        let (law, (j, kappa)) = (
            Plane::random(rng),
            [(2, 1.55), (4, 1.65)][rng.random_range(0..2)],
        );
        let power = f64::from(j);
        let side = |sign| law.within(&[[0.0, sign, 0.0]]).mean(|_, y| y.powi(j));
        let sum: f64 = [1.0, -1.0]
            .map(|sign| side(sign).powf(1.0 / (power + 1.0)))
            .iter()
            .sum();
        let bound =
            (power + 1.0) * kappa * (law.mean(|x, _| x.powi(j)) / sum).powf(1.0 + 1.0 / power);
        law.slice(0.0).sides(j + 1).iter().sum::<f64>() / bound
    });
}

#[test]
fn step_2_moments_on_the_line() {
    holds(0.99, |rng| Line::isotropic(rng).all(|y| y.powi(4)) / 9.0);
    holds(0.9, |rng| {
        1.419
            / Line::isotropic(rng)
                .sides(2)
                .map(f64::cbrt)
                .iter()
                .sum::<f64>()
    });
    holds(0.9, |rng| {
        let sides = Line::isotropic(rng).sides(4);
        1.849 / (sides[0].powf(0.2) + sides[1].powf(0.2))
    });
}

#[test]
fn step_3_the_tail_along_a_line() {
    holds(0.7, |rng| {
        1.0 / (2.0 * PI * E) / Plane::random(rng).slice(0.0).at(0.0)
    });
    holds(0.85, |rng| {
        let ray = Plane::random(rng).slice(0.0);
        let rows = [
            (2, 1.6, 0.585),
            (2, 2.5, 0.52),
            (2, 4.3, 0.4),
            (4, 4.7, 0.39),
            (4, 5.8, 0.335),
            (4, 8.4, 0.22),
        ];
        let ratio = |(j, a, tau): (i32, f64, f64)| {
            ray.over(a, FAR, |x| x) * a.powi(j) / (tau * ray.sides(j + 1)[0])
        };
        rows.map(ratio).into_iter().fold(0.0, f64::max)
    });
}

#[test]
fn step_4_from_lines_to_the_wedge() {
    holds(0.95, |rng| {
        let (law, alpha, m) = (
            Plane::random(rng),
            rng.random_range(0.5..FRAC_PI_2),
            rng.random_range(0.5..1.5),
        );
        let bound = integrate(0.0, 1.0, |t| {
            line_tail(&law.turned(t * alpha).slice(0.0), m / t)
        });
        if bound > 0.01 {
            law.ratio(alpha, m) / bound
        } else {
            0.0
        }
    });
}

#[test]
fn step_5_the_wedge() {
    holds(0.95, |rng| {
        let (law, beta, m) = (
            Plane::random(rng),
            angle(rng) / 2.0,
            rng.random_range(0.0..0.9),
        );
        let apex = m * beta / beta.sin();
        let both = beyond(&law, apex) + beyond(&law.turned(PI), apex);
        law.turned(-beta).ratio(2.0 * beta, m) / (both * beta.tan() / beta)
    });
}

#[test]
fn step_6_interpolation() {
    holds(0.8, |rng| {
        let (law, x) = (Plane::random(rng), rng.random_range(0.0..1.0));
        let (x0, n) = near_line(&law);
        let between = law.tail((1.0 - LAMBDA) * x0 + LAMBDA * x);
        highest(&law, x) * n / (between / (1.0 - LAMBDA)).powf(1.0 / LAMBDA)
    });
}

#[test]
fn step_7_the_law_is_wide() {
    holds(0.65, |rng| 2.277 / near_line(&Plane::random(rng)).1);
}

#[test]
fn step_8_a_linear_inequality() {
    holds(0.95, |rng| {
        let (line, w) = (Line::isotropic(rng), rng.random_range(3.8..6.0));
        let [x0, x1] = [W0, w].map(|w: f64| bisect(|x| line.tail(x) > (-w).exp()));
        let excess = line.plain(x1, FAR, |x| (line.tail(x) * w.exp()).powf(1.0 / LAMBDA));
        let functional = (x1 + excess - (1.0 - LAMBDA) * x0) / LAMBDA;
        functional / (((w - (1.0 - LAMBDA) * W0) / LAMBDA + EPSILON) * rho(&line))
    });
}

#[test]
fn step_9_the_two_tails() {
    holds(0.25, |rng| {
        let (law, m) = (Plane::random(rng), rng.random_range(5.5..6.0));
        let knots = law.transposed().heights();
        let rho = integrate(knots[0], knots[knots.len() - 1], |x| entropy(law.tail(x)));
        beyond(&law, m) / (0.9384 * rho * (-m / rho).exp())
    });
    holds(0.99, |rng| {
        let (line, gamma) = (Line::isotropic(rng), PI * PI / 6.0 - 1.0);
        let (right, left) = (rho(&line), rho(&line.in_units(0.0, -1.0)));
        (right * right + left * left - 2.0 * gamma * right * left) / (1.0 - gamma * gamma)
    });
}

#[test]
fn the_theorem() {
    holds(0.15, |rng| {
        let c1 = rng.random_range(-8.0..0.0_f64).exp();
        Plane::random(rng).ratio(angle(rng), c2(c1)) / c1
    });
}
