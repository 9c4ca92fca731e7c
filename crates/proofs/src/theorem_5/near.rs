//! Margins up to 5.5, by the moments of the density along a line.

use super::{FAR_MARGIN, LEAST_MARGIN};
use crate::check::{Check, Outcome, all, for_all, positive};
use crate::interval::{E, Interval, PI, exp_over_simplex, real};

/// The constants that belong to an even power j.
#[derive(Clone, Copy)]
struct Power {
    j: u32,
    /// κⱼ, of the inequality for triangles.
    kappa: f64,
    /// The greatest 𝔼Xʲ of a log-concave X with mean 0 and variance 1.
    moment: f64,
    /// The least Sⱼ of such a variable.
    sides: f64,
    /// Mⱼ, the greatest integral of |t|^(j+1)·f along a line through the origin.
    line: f64,
}

const SECOND: Power = Power {
    j: 2,
    kappa: 1.55,
    moment: 1.0,
    sides: 1.419,
    line: 2.76,
};
const FOURTH: Power = Power {
    j: 4,
    kappa: 1.65,
    moment: 9.0,
    sides: 1.849,
    line: 59.7,
};

/// A lower bound on V₊ and V₋.
const LEAST_SIDE: f64 = 0.0916;
/// f₀, a lower bound on the density at the origin.
const CENTRAL_DENSITY: f64 = 0.0585;

/// The power j, the start a₀ and the factor τ of a bound T(a) ≤ τ·Mⱼ/aʲ for all a > a₀.
type Row = (Power, f64, f64);

/// The first row is Markov's inequality, and needs no check.
const ROWS: [Row; 17] = [
    (SECOND, 0.0, 1.0),
    (SECOND, 1.6, 0.585),
    (SECOND, 2.0, 0.555),
    (SECOND, 2.5, 0.52),
    (SECOND, 3.0, 0.485),
    (SECOND, 3.5, 0.45),
    (SECOND, 3.9, 0.425),
    (SECOND, 4.3, 0.4),
    (FOURTH, 4.7, 0.39),
    (FOURTH, 5.1, 0.37),
    (FOURTH, 5.5, 0.35),
    (FOURTH, 5.8, 0.335),
    (FOURTH, 6.1, 0.32),
    (FOURTH, 6.5, 0.3),
    (FOURTH, 7.0, 0.28),
    (FOURTH, 7.6, 0.25),
    (FOURTH, 8.4, 0.22),
];

/// R̄(m), the integral of m·T(a)/a² over a ≥ m > 0, with each row's bound in place of T.
pub(super) fn ratio_bound(m: Interval) -> Interval {
    let of_row = |(index, &(power, start, tau)): (usize, &Row)| {
        let beyond = |a: f64| m.max(a).powi(power.j + 1).recip() / f64::from(power.j + 1);
        let rest = ROWS.get(index + 1).map_or(real(0.0), |next| beyond(next.1));
        (beyond(start) - rest) * tau * power.line
    };
    m * ROWS.iter().enumerate().map(of_row).sum::<Interval>()
}

pub(super) fn checks() -> Vec<Check> {
    vec![
        triangles([SECOND, FOURTH]),
        sides(LEAST_SIDE, SECOND.sides, FOURTH.sides),
        line_moments([SECOND, FOURTH]),
        rows(CENTRAL_DENSITY, &ROWS[1..]),
        exponential_bound(LEAST_MARGIN, FAR_MARGIN),
    ]
}

/// F5.1, raised to the power j.
fn triangles(powers: [Power; 2]) -> Check {
    let domain = [Interval::between(0.0, 1.0), Interval::between(-1.0, 0.0)];
    let outcomes = powers.map(|Power { j, kappa, .. }| {
        for_all(domain, |[s, b]| {
            // hₖ(1, −s) and hₖ(1, −s, b), for k up to j.
            let (mut of_base, mut h) = (real(1.0), real(1.0));
            for _ in 0..j {
                of_base = 1.0 - s * of_base;
                h = of_base + b * h;
            }
            (kappa * (1.0 + s)).powi(j) * h.powi(j + 1) - (1.0 + s.powi(j + 2)).powi(j)
        })
    });
    let [second, fourth] = powers.map(|power| power.kappa);
    let statement = format!(
        "1 + s^(j+2) ≤ κⱼ(1 + s)·hⱼ(1, −s, b)^(1+1/j), with κ₂ = {second} and κ₄ = {fourth}"
    );
    Check::new("F5.1", statement, all(outcomes))
}

/// F5.2.
fn sides(least: f64, second: f64, fourth: f64) -> Check {
    let root = |x: Interval, n: f64| x.pow(1.0 / real(n));
    let greatest = 1.0 - real(least);
    let outcome = all([
        positive(greatest * greatest - FOURTH.moment * real(least)),
        positive(root(real(least), 3.0) + root(greatest, 3.0) - second),
        for_all([Interval::between(least, greatest)], |[v]| {
            let sum = root(1.35 * v.powi(3), 5.0) + root((1.0 - v).powi(3), 5.0);
            root(4.0 / (3.0 * v) + 1.0 / (1.0 - v), 5.0) * sum - fourth
        }),
    ]);
    let statement = format!("V± ≥ {least}, S₂ ≥ {second} and S₄ ≥ {fourth}");
    Check::new("F5.2", statement, outcome)
}

/// F5.3.
fn line_moments(powers: [Power; 2]) -> Check {
    let outcomes = powers.map(|power| {
        let j = real(f64::from(power.j));
        let ratio = real(power.moment) / power.sides;
        positive(power.line - (j + 1.0) * power.kappa * ratio.pow(1.0 + 1.0 / j))
    });
    let [second, fourth] = powers.map(|power| power.line);
    let statement =
        format!("(j + 1)·κⱼ·(𝔼Xʲ/Sⱼ)^(1+1/j) ≤ Mⱼ, with M₂ = {second} and M₄ = {fourth}");
    Check::new("F5.3", statement, all(outcomes))
}

/// The integral of sⁿ·e^(−μs) over s in [0, b], for n ≥ 1.
fn power_integral(n: u32, mu: Interval, b: Interval) -> Interval {
    let mut nodes = vec![-mu * b; n as usize + 1];
    nodes.push(real(0.0));
    f64::from((1..=n).product::<u32>()) * b.powi(n + 1) * exp_over_simplex(&nodes)
}

/// One row of F5.4. Alternative (i) persists as μ grows or z falls, and (ii) as μ falls or z grows,
/// so two corners decide a box.
fn row(density: f64, &(Power { j, line, .. }, start, tau): &Row) -> Outcome {
    // The cut z runs from 1 to τ^(−1/j) as its share runs from 0 to 1.
    let last_cut = real(tau).pow(-1.0 / real(f64::from(j)));
    let cut = |share: Interval| 1.0 + share * (last_cut - 1.0);
    let first = |mu, share| {
        let tail = power_integral(1, mu, cut(share)) - power_integral(1, mu, real(1.0));
        tau * power_integral(j + 1, mu, cut(share)) - tail
    };
    let second = |mu, share| {
        density * real(start).powi(j + 2) * power_integral(j + 1, mu, cut(share)) - line
    };
    let (rates, shares) = (Interval::between(-10.0, 8.0), Interval::between(0.0, 1.0));
    all([
        positive(first(rates.ends()[1], real(1.0))),
        positive(second(rates.ends()[0], real(0.0))),
        for_all([rates, shares], |[mu, share]| {
            let (mu, share) = (mu.ends(), share.ends());
            first(mu[0], share[1]).max(second(mu[1], share[0]))
        }),
    ])
}

/// F5.4.
fn rows(density: f64, rows: &[Row]) -> Check {
    let is_lower_bound = positive(1.0 / (2.0 * PI * E) - density);
    let outcome = all(rows
        .iter()
        .map(|each| row(density, each))
        .chain([is_lower_bound]));
    let statement = format!("1/(2πe) ≥ {density}, and (i) or (ii) holds in each row of the table");
    Check::new("F5.4", statement, outcome)
}

/// F5.5.
fn exponential_bound(from: f64, to: f64) -> Check {
    let outcome = for_all([Interval::between(from, to)], |[m]| {
        (-m).exp() - ratio_bound(m)
    });
    let statement = format!("R̄(m) ≤ e^(−m) for m in [{from}, {to}]");
    Check::new("F5.5", statement, outcome)
}

#[cfg(test)]
pub(super) fn too_good() -> Vec<Check> {
    let mut checks = vec![
        triangles([
            Power {
                kappa: 1.539,
                ..SECOND
            },
            FOURTH,
        ]),
        triangles([
            SECOND,
            Power {
                kappa: 1.638,
                ..FOURTH
            },
        ]),
        sides(0.0917, SECOND.sides, FOURTH.sides),
        sides(LEAST_SIDE, 1.42, FOURTH.sides),
        sides(LEAST_SIDE, SECOND.sides, 1.851),
        line_moments([
            Power {
                line: 2.75,
                ..SECOND
            },
            FOURTH,
        ]),
        line_moments([
            SECOND,
            Power {
                line: 59.6,
                ..FOURTH
            },
        ]),
        rows(0.0586, &ROWS[1..2]),
        exponential_bound(1.55, FAR_MARGIN),
        exponential_bound(LEAST_MARGIN, 5.7),
    ];
    let lowered = |&(power, start, tau): &Row| rows(CENTRAL_DENSITY, &[(power, start, tau - 0.02)]);
    checks.extend(ROWS[1..].iter().map(lowered));
    checks
}
