//! The steps of `theorem-5.md`.

use std::f64::consts::{FRAC_PI_2, PI};

use isotrope_proofs::theorem_5::c2;
use rand::RngExt;

use crate::laws::{FAR, Line, Plane, bisect, integrate};
use crate::{Rng, holds};

const LAMBDA: f64 = 0.6;
const W0: f64 = 0.065;
const EPSILON: f64 = 0.028;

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

/// Each offset h, with Mₕ.
const MOMENTS: [(f64, f64); 4] = [(0.0, 2.03), (1.0, 0.877), (2.0, 0.3794), (3.5, 0.1067)];

/// The integrals of ((x − h)⁺)ᵏ and of ((−x − h)⁺)ᵏ.
fn outer_moments(line: &Line, h: f64, k: i32) -> [f64; 2] {
    [(h, FAR), (-FAR, -h)].map(|(from, to)| line.over(from, to, |x| (x.abs() - h).powi(k)))
}

/// I₊ of the triangle on the base [−left, right] with its apex at (b, height).
fn right_moment([right, left]: [f64; 2], b: f64, height: f64) -> f64 {
    // The mean of (x⁺)³ along the edge from an end of the base to the apex.
    let edge = |end: f64| (b.max(0.0).powi(4) - end.max(0.0).powi(4)) / (4.0 * (b - end));
    height * (edge(right) - edge(-left)) / 3.0
}

/// Builds the two triangles of Step 5.1 at a random offset, each with its apex as far to the right
/// as the I₊ of its half allows. Returns the ratios of the claim on I₋ in the worse half, and of (1).
fn two_triangles(rng: &mut Rng) -> [f64; 2] {
    let law = Plane::random(rng);
    let reach = law.slice(0.0).knots.pop().unwrap();
    let offset = rng.random_range(-1.0..0.8 * reach).clamp(0.0, 3.5);
    let law = law.in_frame([offset, 0.0], [1.0, 0.0], [0.0, 1.0]);
    let [right, left] = law.slice(0.0).sides(3).map(|side| (4.0 * side).powf(0.25));
    let [upper, lower] = [-1.0, 1.0].map(|sign| {
        let half = law.within(&[[0.0, sign, 0.0]]);
        let side = |sign| half.within(&[[sign, 0.0, 0.0]]).mean(|x, _| x * x);
        let height = (12.0 * half.mean(|_, y| y * y) / (right + left)).cbrt();
        let allowed = side(-1.0);
        let b = bisect(|b| right_moment([right, left], b, height) < allowed);
        (
            b,
            height,
            right_moment([left, right], -b, height) / side(1.0),
        )
    });
    let exchanged = (upper.0 * lower.1 + lower.0 * upper.1) / (upper.1 + lower.1);
    [upper.2.max(lower.2), -exchanged / left]
}

#[test]
fn step_1_two_triangles_do_as_well_as_the_body() {
    holds(0.99, |rng| two_triangles(rng)[0]);
    holds(0.75, |rng| two_triangles(rng)[1]);
}

#[test]
fn step_2_moments_on_the_line() {
    holds(0.99, |rng| {
        let h = rng.random_range(-1.0..3.5_f64).max(0.0);
        let [right, left] = outer_moments(&Line::isotropic(rng), h, 2);
        right.max(left) / (2.0 * (-1.0 - h).exp())
    });
    holds(0.99, |rng| {
        let h = rng.random_range(0.0..3.5_f64).max(1.0);
        let [right, left] = outer_moments(&Line::isotropic(rng), h, 2);
        (right + left) / (2.0 * (-1.0 - h).exp())
    });
}

#[test]
fn step_3_a_moment_along_a_line() {
    holds(0.65, |rng| {
        let line = Plane::random(rng).slice(0.0);
        let ratio = |(h, bound)| outer_moments(&line, h, 3).iter().sum::<f64>() / bound;
        MOMENTS.map(ratio).into_iter().fold(0.0, f64::max)
    });
    holds(0.65, |rng| {
        let law = Plane::random(rng);
        let (h, factor) = [(1.0, 1.08), (2.0, 1.27), (3.5, 1.6)][rng.random_range(0..3)];
        let tail = law.within(&[[-1.0, 0.0, h]]).mean(|x, _| (x - h).powi(2));
        outer_moments(&law.slice(0.0), h, 3)[0] / (3.0 * factor * tail).max(1e-12)
    });
}

#[test]
fn step_4_the_density_at_the_origin() {
    holds(0.97, |rng| {
        1.0 / (4.0 * PI) / Plane::random(rng).slice(0.0).at(0.0)
    });
}

/// Tries the inequality for one ray, from which the step follows.
#[test]
fn step_5_the_tail_along_a_line() {
    holds(0.85, |rng| {
        let ray = Plane::random(rng).slice(0.0);
        let rows = [
            (0.0, 1.6, 2.13),
            (0.0, 2.6, 3.76),
            (0.0, 4.5, 7.75),
            (1.0, 4.7, 6.88),
            (2.0, 5.9, 8.31),
            (3.5, 7.5, 10.02),
        ];
        let ratio = |(h, start, z): (f64, f64, f64)| {
            let bound = z / (z - h).powi(3) * outer_moments(&ray, h, 3)[0];
            ray.over(start, FAR, |x| x) / bound.max(1e-12)
        };
        rows.map(ratio).into_iter().fold(0.0, f64::max)
    });
}

#[test]
fn step_6_from_lines_to_the_wedge() {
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
fn step_7_the_wedge() {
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
fn step_8_interpolation() {
    holds(0.8, |rng| {
        let (law, x) = (Plane::random(rng), rng.random_range(0.0..1.0));
        let (x0, n) = near_line(&law);
        let between = law.tail((1.0 - LAMBDA) * x0 + LAMBDA * x);
        highest(&law, x) * n / (between / (1.0 - LAMBDA)).powf(1.0 / LAMBDA)
    });
}

#[test]
fn step_9_the_law_is_wide() {
    holds(0.65, |rng| 2.357 / near_line(&Plane::random(rng)).1);
}

#[test]
fn step_10_a_linear_inequality() {
    holds(0.95, |rng| {
        let (line, w) = (Line::isotropic(rng), rng.random_range(3.9..6.0));
        let [x0, x1] = [W0, w].map(|w: f64| bisect(|x| line.tail(x) > (-w).exp()));
        let excess = line.plain(x1, FAR, |x| (line.tail(x) * w.exp()).powf(1.0 / LAMBDA));
        let functional = (x1 + excess - (1.0 - LAMBDA) * x0) / LAMBDA;
        functional / (((w - (1.0 - LAMBDA) * W0) / LAMBDA + EPSILON) * rho(&line))
    });
}

#[test]
fn step_11_the_two_tails() {
    holds(0.25, |rng| {
        let (law, m) = (Plane::random(rng), rng.random_range(6.5..7.0));
        let knots = law.transposed().heights();
        let rho = integrate(knots[0], knots[knots.len() - 1], |x| entropy(law.tail(x)));
        beyond(&law, m) / (0.7079 * rho * (-m / rho).exp())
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
