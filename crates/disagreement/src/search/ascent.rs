//! The search over all planes, by stochastic gradient steps on a smoothed ratio. It needs draws
//! alone, and the searches for several constants share them.

use std::convert::Infallible;

use isotrope_numerics::{Points, Seed, for_blocks_in_order, simd};
use isotrope_sampling::{Law, LinearImage, Split};

use super::climber::{Climber, Slope};
use super::reduced::Reduced;
use super::starts::fresh_starts;
use super::{Constant, Search};
use crate::wedge::resolvable_angle;
use crate::{GeometryError, Plane};

/// Under smoothing, any thinner wedge looks like this one.
const THIN: f64 = 1e-3;

/// Each round keeps the best climbers, and steps more finely on a less smoothed ratio:
/// (climbers, steps, first stride, bandwidth).
const ROUNDS: [(usize, u32, f64, f64); 3] = [
    (32, 40, 0.25, 0.35),
    (8, 100, 0.12, 0.25),
    (2, 500, 0.05, 0.12),
];

/// Climbs from the starts of each search, and from fresh ones. Adds the best to its finalists, and for c₂
/// moves its margin to the one that the leader needs.
pub(super) fn climb(
    law: &dyn Law,
    searches: &mut [Search],
    seed: Seed,
) -> Result<(), GeometryError> {
    let (draws, axes) = (Split::of(law).climb, Split::of(law).axes);
    let turned = axes.map(|axes| LinearImage::new(draws, &axes.transpose()));
    let turned = turned.transpose()?;
    let reduced = Reduced::new(turned.as_ref().map_or(draws, |turned| turned));
    let dim = reduced.dim();
    let party = |search: &Search| -> Result<Vec<Climber>, GeometryError> {
        let is_c = search.constant == Constant::C;
        // A wide angle would give a narrow interval, but around less than the law's c₂.
        let widest = if is_c { 1.5 } else { 0.12 };
        let least_angle = search
            .constant
            .least_angle_for_rows(law)
            .clamp(THIN, widest);
        let known = search
            .starts
            .iter()
            .take(if axes.is_some() { 0 } else { 6 });
        let known = known.map(|pair| (reduced.reduce(pair.plane()), pair.angle()));
        let angles = [THIN, if is_c { THIN } else { 0.4 }].into_iter().cycle();
        let starts = known.chain(fresh_starts(dim, seed.named("starts")).zip(angles));
        let climber = |(plane, angle): (Result<Plane, GeometryError>, f64)| {
            Ok(Climber {
                plane: plane?,
                angle: angle.clamp(least_angle, 1.5),
                least_angle,
                ratio: 0.0,
                steepness: 0.0,
            })
        };
        starts.take(ROUNDS[0].0).map(climber).collect()
    };
    let mut parties = searches.iter().map(party).collect::<Result<Vec<_>, _>>()?;
    // About 16,000 draws a step, and fewer where each draw is long.
    let blocks = (8_000_000 / law.dim()).clamp(1024, 16_384) / Points::block_count(dim);
    let draws = (blocks * Points::block_count(dim)) as f64;
    for (round, (kept, steps, first_stride, bandwidth)) in (0..).zip(ROUNDS) {
        parties.iter_mut().for_each(|party| party.truncate(kept));
        // The noise of a step grows with the coordinates and falls with the smoothing.
        let bandwidth = bandwidth.max(0.04 * (dim as f64).sqrt());
        for step in 0..steps {
            let block = |stream| {
                let mut points = Points::block(dim);
                reduced.sampler(stream)(&mut points);
                let mut slopes = Vec::new();
                for (party, Search { margin, .. }) in parties.iter().zip(&*searches) {
                    slopes.extend(
                        party
                            .iter()
                            .map(|one| one.slope(&points, *margin, bandwidth)),
                    );
                }
                slopes
            };
            let (seed, mut totals) = (seed.numbered(round).numbered(step.into()), Vec::new());
            let Ok(()) = for_blocks_in_order(seed, 0..blocks as u64, block, |slopes| {
                let mut slopes = slopes.into_iter();
                for (total, slope) in totals.iter_mut().zip(&mut slopes) {
                    Slope::add(total, slope);
                }
                totals.extend(slopes);
                Ok::<(), Infallible>(())
            });
            let left = 1.0 - f64::from(step) / f64::from(steps);
            let stride = first_stride * (0.03 + 0.97 * left).powi(2);
            for (party, search) in parties.iter_mut().zip(&mut *searches) {
                if let Some(c1) = search.constant.c1() {
                    let leader = simd::index_of_greatest(party.iter().map(|one| one.ratio));
                    let change = margin_step(&totals[leader], c1 * draws);
                    search.margin = (search.margin + 0.3 * left * change).max(0.0);
                }
                for (climber, slope) in party.iter_mut().zip(totals.drain(..kept)) {
                    climber.ratio += (slope.ratio - climber.ratio) * 4.0 / f64::from(step + 4);
                    climber.step(slope, search.constant, stride)?;
                }
            }
        }
        for (party, search) in parties.iter_mut().zip(&*searches) {
            let sense = search.constant.sense();
            party.sort_by(|a, b| (sense * b.ratio).total_cmp(&(sense * a.ratio)));
        }
    }
    for (party, search) in parties.into_iter().zip(searches) {
        for Climber { plane, angle, .. } in party {
            let mut plane = reduced.lift(&plane)?;
            if let Some(axes) = axes {
                plane = Plane::new((axes * plane.v).as_slice(), (axes * plane.tilt).as_slice())?;
            }
            let angle = if angle > 5.0 * THIN {
                angle
            } else {
                THIN / 10.0
            };
            let pair = plane.at(angle.max(resolvable_angle(law, &plane)))?;
            search.finalists.push(pair);
        }
    }
    Ok(())
}

/// Newton's step, of at most 1, towards the margin at which the summed ratio is `wanted`.
fn margin_step(slope: &Slope, wanted: f64) -> f64 {
    if slope.ratio > 0.0 {
        ((slope.ratio - wanted) / slope.by_margin.abs().max(wanted)).clamp(-1.0, 1.0)
    } else {
        -0.1
    }
}
