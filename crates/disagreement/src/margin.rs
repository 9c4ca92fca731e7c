//! The margin c₂ that one pair needs: where its ratio, which falls as the margin grows, reaches c₁.

use isotrope_numerics::solve::root;
use isotrope_numerics::{Estimate, Goal, Method, Sampling, Seed};
use isotrope_sampling::{Law, Split};

use crate::wedge::{self, Wedge};
use crate::{GeometryError, Pair};

/// The most rounds of sampling, and the margins that each tests on the same draws.
const ROUNDS: u32 = 8;
const GRID: usize = 8;

/// The margin at which a falling `ratio` reaches `c1`; zero if it starts below.
pub(crate) fn margin_for(mut ratio: impl FnMut(f64) -> f64, c1: f64, tolerance: f64) -> f64 {
    // Near the root this is the logarithm, in which an exponential tail is straight.
    let mut excess = |margin: f64| ((ratio(margin) / c1 + 1e-3) / 1.001).ln();
    let (mut from, mut to) = (0.0, 4.0);
    while excess(to) > 0.0 && to < 1e11 {
        (from, to) = (to, 2.0 * to);
    }
    match root(&mut excess, from, to, tolerance * to) {
        small if 0.0 < small && small < 0.01 => {
            root(excess, 0.0, 2.0 * small + tolerance * to, tolerance * small)
        }
        margin => margin,
    }
}

/// The margins at which the ratio, and each end of its interval, fall to `c1`, where the ratio is
/// the same each time that it is measured: by integration, or on the rows of a data set.
pub(crate) fn repeatable(
    law: &dyn Law,
    pair: &Pair,
    c1: f64,
    seed: Seed,
    goal: &Goal<'_>,
) -> Option<Estimate> {
    let has_rows = law.row_count().is_some();
    let tolerance = if has_rows { 1e-5 } else { 1e-12 };
    let ratio = |margin: f64| {
        let wedges = [Wedge::new(pair.angle(), margin).ok()?];
        if has_rows {
            return wedge::sampled_ratios(law, pair.plane(), &wedges, seed, goal)
                .ok()?
                .pop();
        }
        wedge::exact_ratios(law, pair.plane(), &wedges)?.pop()
    };
    let template = ratio(0.0)?;
    let margin = |end: fn(Estimate) -> f64| {
        margin_for(|margin| ratio(margin).map_or(0.0, end), c1, tolerance)
    };
    let (value, lower, upper) = (
        margin(|ratio| ratio.value),
        margin(|ratio| ratio.lower),
        margin(|ratio| ratio.upper),
    );
    let rounding = tolerance.max(1e-9) * value;
    // Too few rows cannot show that any margin is enough.
    let upper = if has_rows && upper > 1e10 {
        f64::INFINITY
    } else {
        upper
    };
    let found = template.with_numbers(value, [lower.min(value), upper.max(value)]);
    Some(found.widen(rounding.min(found.lower), rounding))
}

/// c₂ lies above a margin whose ratio surely exceeds c₁, and below one whose ratio surely does not.
fn narrowed(known: Estimate, margins: &[f64; GRID], ratios: &[Estimate], c1: f64) -> Estimate {
    let [mut lower, mut upper] = [known.lower, known.upper];
    for (ratio, &margin) in ratios.iter().zip(margins) {
        if ratio.lower > c1 {
            lower = lower.max(margin);
        } else if ratio.upper < c1 {
            upper = upper.min(margin);
        }
    }
    // The logarithm of the ratio is about straight.
    let after = ratios
        .partition_point(|ratio| ratio.value > c1)
        .clamp(1, GRID - 1);
    let [near, far] = [after - 1, after].map(|place| (ratios[place].value / c1).ln());
    let beyond = f64::from(near > 0.0) + f64::from(far > 0.0) - 1.0;
    let share = Some(near / (near - far)).filter(|share| share.is_finite() && near > far);
    let share = share.unwrap_or(0.5 + 4.0 * beyond).clamp(-20.0, 20.0);
    let value = margins[after - 1] + (margins[after] - margins[after - 1]) * share;
    let value = value.max(margins[0] / 2.0).max(lower).min(upper);
    known.with_numbers(value, [lower, upper])
}

/// Each round tests a grid of margins around the last guess, on fresh draws.
pub(crate) fn sampled(
    law: &dyn Law,
    pair: &Pair,
    c1: f64,
    seed: Seed,
    goal: &Goal<'_>,
) -> Result<Estimate, GeometryError> {
    let ratios = |law, margins: &[f64], seed, goal: &Goal<'_>| {
        let wedges = margins
            .iter()
            .map(|&margin| Wedge::new(pair.angle(), margin.min(1e12)));
        let wedges = wedges.collect::<Result<Vec<_>, _>>()?;
        wedge::sampled_ratios(law, pair.plane(), &wedges, seed, goal)
    };
    let pilot = goal.until(|_| false).at_most(10_000_000 / law.cost());
    let pilot = |margin: f64| {
        ratios(Split::of(law).climb, &[margin], seed.named("pilot"), &pilot)
            .map_or(0.0, |ratios| ratios[0].value)
    };
    let guess = margin_for(pilot, c1, 1e-3);
    let mut known = Estimate::new(guess, [0.0, f64::INFINITY], Method::MonteCarlo);
    let is_precise =
        |known: Estimate| known.upper == 0.0 || known.relative_error() <= goal.precision();
    let of_round = goal
        .clone()
        .shared_by(ROUNDS)
        .at_most(800_000_000 / law.cost());
    let (mut spacing, mut draws) = (3.0 * goal.precision(), 0);
    for round in 0..ROUNDS {
        let steps = |place: usize| place as f64 - (GRID - 1) as f64 / 2.0;
        let centre = if known.value > 0.0 {
            known.value
        } else {
            known.upper.min(0.01)
        };
        let mut margins = std::array::from_fn(|place| centre * (steps(place) * spacing).exp());
        // The pair may need no margin at all.
        if known.lower == 0.0 && (round > 0 || known.value == 0.0) {
            margins[0] = 0.0;
        }
        // A margin that falls almost on c₂ cannot be decided.
        let is_decided =
            |ratios: &[Estimate]| ratios.iter().filter(|ratio| ratio.contains(c1)).count() <= 1;
        let of_round = of_round.until(move |ratios| {
            is_decided(ratios) || is_precise(narrowed(known, &margins, ratios, c1))
        });
        let tested = ratios(law, &margins, seed.numbered(round.into()), &of_round)?;
        draws += tested[0].sampling.map_or(0, |sampling| sampling.draws);
        let found = narrowed(known, &margins, &tested, c1);
        known = tested[0].with_numbers(found.value, [found.lower, found.upper]);
        if let Some(sampling) = tested[0].sampling {
            known = known.sampled(Sampling {
                draws,
                error_rate: goal.error_rate(),
                ..sampling
            });
        }
        let is_bracketed = known.lower > 0.0 && known.upper.is_finite();
        // Once the draws run out, a finer grid gains nothing, nor a wider one that ends without hits.
        let is_wide_enough = is_bracketed || (known.lower > 0.0 && tested[GRID - 1].value == 0.0);
        if is_precise(known) || (!is_decided(&tested) && is_wide_enough) {
            break;
        }
        spacing = if is_bracketed {
            ((known.upper / known.lower).ln() / 10.0).max(goal.precision() / 2.0)
        } else {
            (3.0 * spacing).min(1.0)
        };
    }
    Ok(known)
}
