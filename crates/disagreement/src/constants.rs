//! The constants c and c₂ of a law, each with the pair that witnesses it.
//!
//! ```
//! use isotrope_disagreement::{constants, search::Constant};
//! use isotrope_numerics::{Goal, Seed};
//!
//! let square = isotrope_sampling::catalogue::build("cube", 2)?;
//! let c = constants::find(&*square, Constant::C, Seed::new(1), &Goal::new(0.005, 0.001)?)?;
//! assert!((c.estimate.value - 0.25).abs() < 1e-7);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use isotrope_numerics::{Bound, Estimate, Goal, Seed};
use isotrope_sampling::{Law, Split};
use serde::Serialize;

use crate::search::in_plane::margin_for;
use crate::search::{Constant, worst_pairs};
use crate::wedge::{self, Wedge};
use crate::{GeometryError, Pair};

/// Just below the least c that a search has found for any isotropic log-concave law. It is a conjecture.
pub const CONJECTURED_C: f64 = 0.19;

/// The score of a pair. It bounds c from above, or c₂ from below.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Witnessed {
    /// The score.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// For c₂, the c₁ that it belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub c1: Option<f64>,
    /// The pair.
    pub witness: Pair,
}

/// Searches for the worst pair, and scores it on other draws.
pub fn find(
    law: &dyn Law,
    constant: Constant,
    seed: Seed,
    goal: &Goal<'_>,
) -> Result<Witnessed, GeometryError> {
    Ok(find_each(law, &[constant], seed, goal)?.swap_remove(0))
}

/// [`find`] for each of `constants`, with the same results. Their searches share their draws.
pub fn find_each(
    law: &dyn Law,
    constants: &[Constant],
    seed: Seed,
    goal: &Goal<'_>,
) -> Result<Vec<Witnessed>, GeometryError> {
    let pairs = worst_pairs(law, constants, &[], seed.named("search"))?;
    let score = |(&constant, pair)| score(law, constant, pair, seed.named("score"), goal);
    constants.iter().zip(pairs).map(score).collect()
}

/// The constant that one pair needs: exactly if its plane's marginal is known, else by sampling.
pub fn score(
    law: &dyn Law,
    constant: Constant,
    pair: Pair,
    seed: Seed,
    goal: &Goal<'_>,
) -> Result<Witnessed, GeometryError> {
    let law = Split::of(law).score;
    let estimate = match constant.c1() {
        None => {
            // An empty wedge never reaches a relative precision.
            let goal = &goal.until(|ratios| goal.is_met(ratios) || ratios[0].upper < 1e-4);
            let ratios = wedge::ratios(
                law,
                pair.plane(),
                &[Wedge::new(pair.angle(), 0.0)?],
                seed,
                goal,
            )?;
            // Under rotation invariance every pair has the same ratio, so nothing was left to search.
            ratios[0].bounding(if law.is_rotation_invariant() {
                Bound::TwoSided
            } else {
                Bound::Upper
            })
        }
        Some(c1) => repeatable_margin(law, &pair, c1, seed, goal)
            .map_or_else(|| sampled_margin(law, &pair, c1, seed, goal), Ok)?
            .bounding(Bound::Lower),
    };
    Ok(Witnessed {
        // An error in the law's position moves the angle, and for c₂ the margin too.
        estimate: law
            .anisotropy()
            .widen(estimate, if constant == Constant::C { 1.0 } else { 1.5 }),
        c1: constant.c1(),
        witness: pair,
    })
}

/// The margins at which the ratio, and each end of its interval, fall to `c1`, where the ratio is
/// the same each time that it is measured: by integration, or on the rows of a data set.
fn repeatable_margin(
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
        f64::MAX
    } else {
        upper
    };
    Some(
        Estimate {
            value,
            lower: lower.min(value),
            upper: upper.max(value),
            ..template
        }
        .widen(rounding.min(lower.min(value)), rounding),
    )
}

/// The ratio falls as the margin grows. So c₂ lies above a margin whose ratio surely exceeds c₁, and
/// below one whose ratio surely does not. Each round tests two such margins around the last guess.
fn sampled_margin(
    law: &dyn Law,
    pair: &Pair,
    c1: f64,
    seed: Seed,
    goal: &Goal<'_>,
) -> Result<Estimate, GeometryError> {
    const ROUNDS: u32 = 12;
    let ratios = |law, margins: &[f64], seed, goal: &Goal<'_>| {
        let wedges = margins
            .iter()
            .map(|&margin| Wedge::new(pair.angle(), margin))
            .collect::<Result<Vec<_>, _>>()?;
        wedge::sampled_ratios(law, pair.plane(), &wedges, seed, goal)
    };
    let pilot = goal.until(|_| false).at_most(10_000_000 / law.cost());
    let pilot = |margin: f64| {
        ratios(Split::of(law).climb, &[margin], seed.named("pilot"), &pilot)
            .map_or(0.0, |ratios| ratios[0].value)
    };
    let mut guess = margin_for(pilot, c1, 1e-3);
    let decided = goal
        .clone()
        .shared_by(ROUNDS)
        .at_most(800_000_000 / law.cost());
    // A margin that falls almost on c₂ cannot be decided, but tells the next round where to look.
    let decided = decided.until(|ratios| {
        let gap = ratios[0].value - ratios[1].value;
        ratios
            .iter()
            .all(|ratio| !ratio.contains(c1) || ratio.upper - ratio.lower < gap / 2.0)
    });
    let (mut lower, mut upper, mut spread, mut draws) =
        (0.0_f64, f64::MAX, 4.0 * goal.precision(), 0);
    let (mut last, mut undecided_rounds) = (Estimate::closed_form(guess), 0);
    for round in 0..ROUNDS {
        let margins = [guess / (1.0 + spread), guess * (1.0 + spread)];
        let tested = ratios(law, &margins, seed.numbered(round.into()), &decided)?;
        for (ratio, margin) in tested.iter().zip(margins) {
            if ratio.lower > c1 {
                lower = lower.max(margin);
            } else if ratio.upper < c1 {
                upper = upper.min(margin);
            }
        }
        let [near, far] = [0, 1].map(|side| (tested[side].value / c1).ln());
        let share = Some(near / (near - far))
            .filter(|share| share.is_finite())
            .unwrap_or(0.5);
        guess = (margins[0] + (margins[1] - margins[0]) * share.clamp(-3.0, 4.0))
            .max(guess / 2.0)
            .max(lower)
            .min(upper);
        draws += tested[0].sampling.map_or(0, |sampling| sampling.draws);
        last = tested[0];
        let ran_out = !decided.is_met(&tested);
        undecided_rounds += u32::from(ran_out);
        if (guess - lower).max(upper - guess) <= goal.precision() * guess
            || (undecided_rounds > 1 && upper < f64::MAX)
        {
            break;
        }
        // A narrow round that ran out has at least sharpened the guess, so it is tried once more.
        spread = if ran_out && (round == 0 || upper == f64::MAX) {
            4.0 * spread
        } else if upper < f64::MAX && lower > 0.0 {
            0.7 * goal.precision()
        } else {
            2.0 * spread
        };
    }
    let sampling = last.sampling.map(|sampling| isotrope_numerics::Sampling {
        draws,
        error_rate: goal.error_rate(),
        ..sampling
    });
    Ok(Estimate {
        value: guess,
        lower,
        upper,
        sampling,
        ..last
    })
}
