//! The design: how many fibres a batch has, how far witnesses are refined, and where the strata lie.
//!
//! Trial batches settle it, on draws that the estimate never uses. So the constants here set the
//! speed and the width of an interval, and not its validity. Counts are for a precision of 1%.

use isotrope_numerics::Seed;
use isotrope_sampling::Law;
use nalgebra::DVector;
use rayon::prelude::*;

use super::batch::{Design, MAX_REFINED_DIM, Reading, tally};
use super::exact::has_no_empty_wedge;
use super::sample::fibres::Boundary;
use super::sample::proposal::Proposal;
use super::witness::{Refinement, Witnesses};
use crate::resolution::fresh_draws;

/// The fibres of a batch, before it grows.
const FIBRES: f64 = 1024.0;
/// It stops growing once it has this many times as many.
const MAX_GROWTH: usize = 40;
/// Where a wedge may be empty, a few fibres make up each distance. So its noise is judged on this many trials.
const SPARSE_TRIALS: u64 = 4;
/// The fibres on which witnesses are found: so many for each dimension, up to a limit.
const SEARCHED_PER_DIM: usize = 400;
const MAX_SEARCHED: usize = 8192;
/// The most numbers that the bases of one sample of fibres may hold.
const MAX_BASE_ENTRIES: f64 = 5e6;
/// The strata for each e-fold of mass, in a trial batch and away from the rims in a later one.
pub(super) const TRIAL_STRATA: f64 = 40.0;
pub(super) const EVEN_STRATA: f64 = 12.0;
/// With n strata, a rim of half-width w adds a relative variance of about 2w²/n to a batch. So it gets
/// this many times w², which leaves about the noise that 16 batches average away.
const RIM_STRATA: f64 = 30_000.0;
const LEAST_RIM_STRATA: f64 = 6.0;
/// The least half-width of a rim. Two trials often miss the blur that the noise of a distance gives it.
const LEAST_RIM: f64 = 0.05;
/// The most that all rims share. Beyond this, the noise of the fibres outweighs that of the strata.
const MAX_RIM_STRATA: f64 = 500.0;
/// The strata of equal mass that the whole law has, if a region may reach far.
pub(super) const FAR_STRATA: usize = 48;
/// The same in a trial, where strata that grow with the mass would leave few points at a far rim.
const FAR_TRIAL_STRATA: usize = 256;
/// A witness whose rough distance is this many times a radius is taken to lie outside that ball.
const CLEARLY_OUTSIDE: f64 = 2.5;
/// The shares of the precision that the bias may take, and that a refinement must gain.
const BIAS_SHARE: f64 = 0.25;
const GAIN_SHARE: f64 = 0.2;

/// Where the regions of the radii from `least` to `most` lie: the fibres that reach them, the
/// heights |v·x| of their points, and their masses. A witness disagrees up to a height of about
/// πr, and a region ends at about πr√d and has a mass of about 2.5r√d.
pub(super) fn extent(
    law: &dyn Law,
    v: DVector<f64>,
    [least, most]: [f64; 2],
) -> (Boundary<'_>, Proposal, Proposal) {
    let root = (law.dim() as f64).sqrt();
    let top = 6.0 * root * most;
    let boundary = Boundary::new(law, v, 3.0 * least, top.min(2.0));
    let bottom = 2.0 * root * least.min(boundary.near / root);
    let heights = Proposal::new(bottom, top.min(2.0 * boundary.near));
    let masses = Proposal::new((root * least).min(0.5), (4.0 * root * most).min(2.0));
    (boundary, heights, masses)
}

/// Whether the region of `radius` may reach points far from the boundary, or leave nothing else.
pub(super) fn reaches_far(dim: usize, radius: f64) -> bool {
    8.0 * (dim as f64).sqrt() * radius > 1.0
}

/// `edges`, and those that cut the whole law into `strata` of equal mass, ascending.
pub(super) fn with_equal_strata(mut edges: Vec<f64>, strata: usize) -> Vec<f64> {
    edges.extend((1..strata).map(|edge| edge as f64 / strata as f64));
    edges.sort_by(f64::total_cmp);
    edges
}

/// The design for `radii`. Witnesses are found on draws of `searched`, and measured on those of `law`.
pub(super) fn design<'a>(
    [searched, law]: [&'a dyn Law; 2],
    v: DVector<f64>,
    radii: &[f64],
    precision: f64,
    seed: Seed,
) -> Design<'a> {
    let (dim, hugs_boundary) = (law.dim(), has_no_empty_wedge(law));
    let least = radii.iter().copied().fold(0.25, f64::min);
    let greatest = radii.iter().copied().fold(0.0, f64::max);
    let most = if hugs_boundary { greatest } else { 1.0 };
    let (boundary, heights, masses) = extent(law, v, [least, most]);
    let effort = (0.01 / precision).clamp(0.25, 8.0);
    let affordable = affordable(&boundary);
    let mut searched_boundary = boundary.clone();
    searched_boundary.law = searched;
    let searched = (effort * (SEARCHED_PER_DIM * dim).min(MAX_SEARCHED) as f64) as usize;
    let stream = seed.named("search").stream(0);
    let mut design = Design {
        shortcuts: Vec::new(),
        witnesses: Witnesses::new(
            searched_boundary,
            greatest,
            searched.min(affordable),
            stream,
        ),
        refinements: Vec::new(),
        fibres: ((FIBRES * effort) as usize).min(affordable),
        edges: masses.edges(TRIAL_STRATA),
        far_mass: 1.0,
        hugs_boundary,
        boundary,
        heights,
    };
    let bias = BIAS_SHARE * precision;
    grow_until_unbiased(&mut design, radii, bias, seed.named("size"));
    if radii.iter().any(|&radius| reaches_far(dim, radius)) {
        design.edges = with_equal_strata(design.edges, FAR_TRIAL_STRATA);
    }
    if (3..=MAX_REFINED_DIM).contains(&dim) {
        let gain = GAIN_SHARE * precision;
        choose_refinement(&mut design, radii, gain, seed.named("refinement"));
    }
    let mut edges = masses.edges(EVEN_STRATA);
    if reaches_far(dim, most) {
        let everywhere = (design.fibres / 4).min(1024);
        let strata = if hugs_boundary {
            FAR_STRATA
        } else {
            everywhere
        };
        edges = with_equal_strata(edges, strata);
        design.far_mass = (strata as f64).recip();
    }
    let trial = |index| design.readings(&design.edges, seed.named("focus").stream(index));
    let trials: Vec<Vec<Reading>> = (0..2).into_par_iter().map(trial).collect();
    design.edges = focused(edges, &trials, radii, [effort, LEAST_RIM]);
    design
}

/// The most fibres that a sample may aim at.
fn affordable(boundary: &Boundary<'_>) -> usize {
    // More draws than this only repeat the rows of a data set.
    let of_rows = (fresh_draws(boundary.law) * boundary.near).max(FIBRES);
    (MAX_BASE_ENTRIES / (boundary.v.len() as f64 * boundary.surplus())).min(of_rows) as usize
}

/// Adds fibres until the relative bias is at most `allowed`. No number of batches could shrink it.
fn grow_until_unbiased(design: &mut Design, radii: &[f64], allowed: f64, seed: Seed) {
    let least = design.fibres;
    let trials = if design.hugs_boundary {
        1
    } else {
        SPARSE_TRIALS
    };
    for attempt in 0..6 {
        let trial = |index| design.readings(&design.edges, seed.stream(attempt * trials + index));
        let readings = Vec::from_par_iter((0..trials).into_par_iter().flat_map_iter(trial));
        let tallies = radii.iter().map(|&radius| tally(&readings, radius));
        // A region that no point fell in has a NaN here, which `max` passes over.
        let excesses =
            Vec::from_iter(tallies.map(|[mass, bias]| bias / trials as f64 / mass / allowed));
        let excess = excesses.iter().copied().fold(0.0, f64::max);
        if design.fibres >= 4 * least && design.boundary.is_scaled() {
            design.shortcuts = shortcuts(design, radii, &excesses, least);
        }
        // The bias falls as 1/fibres. One trial is noisy, so aim a little beyond, and at most fourfold.
        let mut growth = (1.3 * excess).min(4.0);
        let is_thinned = design.boundary.near < 0.25 && !design.hugs_boundary;
        if is_thinned && excess > 2.0 {
            // Witnesses may disagree far from the boundary, so keeping more draws can beat making more.
            (design.boundary, growth) =
                (design.boundary.coarsened(4.0 * design.boundary.near), 4.0);
        } else if design.fibres >= MAX_GROWTH * least {
            return;
        }
        let grown = ((design.fibres as f64 * growth) as usize).min(affordable(&design.boundary));
        if excess <= 1.0 || grown <= design.fibres {
            return;
        }
        let kept = design.fibres as f64 / grown as f64;
        design
            .shortcuts
            .iter_mut()
            .for_each(|shortcut| shortcut.1 *= kept);
        design.fibres = grown;
    }
}

/// Large balls need fewer fibres than small ones. These are the rough distances beyond which a quarter
/// of them, a sixteenth and so on down to `least` will do, given each radius's bias over what is allowed.
fn shortcuts(
    design: &Design<'_>,
    radii: &[f64],
    excesses: &[f64],
    least: usize,
) -> Vec<(f64, f64)> {
    let present = |radius: f64| {
        let shortcut = design.shortcuts.iter().rfind(|(from, _)| radius >= *from);
        shortcut.map_or(1.0, |shortcut| shortcut.1)
    };
    let shares = (1..).map(|power| 0.25_f64.powi(power));
    let shares = shares.take_while(|share| share * design.fibres as f64 >= least as f64);
    let shortcut = |share: f64| {
        let needy = radii
            .iter()
            .zip(excesses)
            .filter(|(r, excess)| present(**r) * **excess > share);
        let largest = needy.map(|(&radius, _)| radius).reduce(f64::max);
        let smallest = radii.iter().copied().fold(1.0, f64::min);
        (CLEARLY_OUTSIDE * largest.unwrap_or(smallest), share)
    };
    shares.map(shortcut).collect()
}

/// Takes more steps while they enlarge some region by a share `worthwhile`, and only for the points
/// that may lie at the rim of such a region.
fn choose_refinement(design: &mut Design<'_>, radii: &[f64], worthwhile: f64, seed: Seed) {
    let (mut best, mut from) = (design.readings(&design.edges, seed.stream(0)), 0.0);
    for refinement in Refinement::CHOICES {
        design.refinements.push((from, refinement));
        let readings = design.readings(&design.edges, seed.stream(0));
        design.refinements.pop();
        let is_improved = |&r: &f64| r < 0.5 && gain(&best, &readings, r) >= worthwhile;
        match radii.iter().copied().filter(is_improved).reduce(f64::min) {
            Some(least) => from = tally(&best, least / 1.4)[0].max(from),
            None if design.hugs_boundary && design.refinements.is_empty() => return,
            // Along a flat rim or across an empty wedge, a few steps show nothing and a longer search may.
            None => continue,
        }
        design.refinements.push((from, refinement));
        best = design.readings(&design.edges, seed.stream(0));
    }
}

/// The share by which `new` readings of the same points enlarge a region, with its rim blurred to
/// quieten the count.
pub(super) fn gain(old: &[Reading], new: &[Reading], radius: f64) -> f64 {
    let inside = |rho: f64| (0.5 + 2.0 * (radius / rho.max(0.0)).ln()).clamp(0.0, 1.0);
    let gained =
        |(old, new): (&Reading, &Reading)| old.0 * (inside(new.1.value) - inside(old.1.value));
    old.iter().zip(new).map(gained).sum::<f64>() / tally(old, radius)[0]
}

/// Adds to `edges` many more at the rim of each region, where `trials` found ρ on both sides of its
/// radius.
pub(super) fn focused(
    mut edges: Vec<f64>,
    trials: &[Vec<Reading>],
    radii: &[f64],
    [effort, least_width]: [f64; 2],
) -> Vec<f64> {
    let rims = radii.iter().map(|&radius| rim(trials, radius));
    let rims = Vec::from_iter(rims.map(|[centre, width]| [centre, width.max(least_width)]));
    let wanted = |width: f64| effort * RIM_STRATA * width * width;
    let most = MAX_RIM_STRATA * effort.sqrt();
    let share = (most / rims.iter().map(|rim| wanted(rim[1])).sum::<f64>()).min(1.0);
    for [centre, width] in rims {
        let strata = (share * wanted(width)).max(LEAST_RIM_STRATA).ceil();
        // The edges follow a sinh out to five widths, so that no rare reading carries a large mass.
        let offset = |edge: u32| width * (4.6 * f64::from(edge) / strata - 2.3).sinh();
        let rim = (0..=strata as u32).map(|edge| centre * offset(edge).exp());
        edges.extend(rim.filter(|edge| edge.is_normal()));
    }
    edges.sort_by(f64::total_cmp);
    edges
}

/// The mass at the centre of a region's rim, and the rim's half-width in e-folds of mass.
fn rim(trials: &[Vec<Reading>], radius: f64) -> [f64; 2] {
    let (mut from, mut to) = (f64::INFINITY, 0.0_f64);
    for readings in trials {
        let mut start = 0.0;
        for (mass, rho) in readings {
            if rho.value > radius {
                from = from.min(start);
            } else {
                to = to.max(start + mass);
            }
            start += mass;
        }
    }
    // A region that holds every point has no rim.
    let gap = if from.is_finite() {
        (to / from).ln().abs()
    } else {
        0.0
    };
    [(from * to).sqrt(), (0.02 + gap / 2.0).min(0.5)]
}
