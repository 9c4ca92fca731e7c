//! Draws batches of ρ(x), to a design that trial batches settle first.

use isotrope_numerics::{Estimate, Moments, Seed, Stream};
use isotrope_sampling::Law;
use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use super::fibres::Boundary;
use super::positions::{Positions, TABLE_ERROR};
use super::scales::Scales;
use super::strata;
use super::witness::{Refinement, Witnesses};
use super::yardstick::{Distance, Yardstick};

/// Above this dimension, the noise of a refining step outweighs its gain.
const MAX_REFINED_DIM: usize = 128;
/// The most numbers that the bases of one sample of fibres may hold.
const MAX_BASE_ENTRIES: usize = 5_000_000;

/// The most batches, and at a precision of 1% the most pairs of a point and a fibre in all of them.
const MAX_BATCHES: u64 = 4096;
const MAX_PAIRS: f64 = 4e9;

pub(super) struct RhoSampler<'a> {
    boundary: Boundary<'a>,
    positions: Option<Positions>,
    heights: Scales,
    witnesses: Witnesses<'a>,
    /// Each refinement serves from this mass outwards, until the next.
    refinements: Vec<(f64, Refinement)>,
    radii: &'a [f64],
    /// The number of fibres that a batch aims at.
    fibres: usize,
    /// Where the mass, counted outwards from the boundary, is cut into strata.
    edges: Vec<f64>,
    /// About the most that one point far from the boundary stands for.
    far_mass: f64,
    hugs_boundary: bool,
}

/// The mass of a stratum, and ρ at its point.
type Reading = (f64, Distance);

/// Edges that give each e-fold of `scales` about `per_e_fold` strata.
fn even_edges(scales: Scales, per_e_fold: f64) -> Vec<f64> {
    let strata = (per_e_fold * scales.span()).ceil();
    (1..strata as u32)
        .map(|edge| scales.quantile(f64::from(edge) / strata))
        .collect()
}

impl<'a> RhoSampler<'a> {
    /// Witnesses are found on draws of `searched`, and measured on those of `law`.
    pub fn new(
        [searched, law]: [&'a dyn Law; 2],
        v: DVector<f64>,
        radii: &'a [f64],
        precision: f64,
        seed: Seed,
    ) -> Self {
        let least = radii.iter().copied().fold(0.25, f64::min);
        let hugs_boundary = super::has_no_empty_wedge(law);
        let most = radii
            .iter()
            .copied()
            .fold(if hugs_boundary { 0.0 } else { 1.0 }, f64::max);
        let (dim, root) = (law.dim(), (law.dim() as f64).sqrt());
        // A witness disagrees up to a height of about πr, and the region ends at about πr√d.
        let boundary = Boundary::new(law, v, 3.0 * least, (6.0 * root * most).min(2.0));
        let heights = Scales::new(
            2.0 * root * least.min(boundary.near / root),
            (6.0 * root * most).min(2.0 * boundary.near),
        );
        let regions = Scales::new((root * least).min(0.5), (4.0 * root * most).min(2.0));
        let effort = (0.01 / precision).clamp(0.25, 8.0);
        // A sample holds about this many times the fibres that it aims at.
        let surplus = 1.0 + (boundary.far / boundary.near).ln().min(-boundary.near.ln());
        let affordable = (MAX_BASE_ENTRIES as f64 / (dim as f64 * surplus)) as usize;
        // More draws than this only repeat the rows of a data set.
        let of_rows = law
            .row_count()
            .map_or(f64::MAX, |rows| (rows as f64 * boundary.near).max(1024.0));
        let affordable = affordable.min(of_rows as usize);
        let searched_fibres = (effort * (400 * dim).min(8192) as f64) as usize;
        let mut sampler = Self {
            positions: boundary
                .is_spread()
                .then(|| Positions::new(|sigma| boundary.position_density(sigma))),
            witnesses: Witnesses::new(
                &boundary.drawn_from(searched),
                searched_fibres.min(affordable),
                seed.named("search").stream(0),
            ),
            refinements: vec![(0.0, Refinement::NONE)],
            fibres: ((1024.0 * effort) as usize).min(affordable),
            edges: even_edges(regions, 40.0),
            far_mass: 1.0,
            hugs_boundary,
            boundary,
            heights,
            radii,
        };
        sampler.grow_until_unbiased(precision, affordable, seed.named("size"));
        if (3..=MAX_REFINED_DIM).contains(&dim) {
            sampler.choose_refinement(precision, seed.named("refinement"));
        }
        let mut edges = even_edges(regions, 12.0);
        // Far strata matter if the region may reach them, or may leave nothing else.
        if !hugs_boundary || 8.0 * root * most > 1.0 {
            let strata = if hugs_boundary {
                48
            } else {
                (sampler.fibres / 4).min(1024) as u32
            };
            edges.extend((1..strata).map(|edge| f64::from(edge) / f64::from(strata)));
            sampler.far_mass = f64::from(strata).recip();
        }
        sampler.edges = sampler.focused_edges(edges, effort, seed.named("focus"));
        sampler
    }

    /// The draws of one batch.
    pub fn draws(&self) -> u64 {
        self.boundary.draws(self.fibres)
    }

    /// The draws after which a run reports the interval that it has.
    pub fn max_draws(&self, precision: f64) -> u64 {
        let pairs = MAX_PAIRS * (0.01 / precision).max(1.0).powi(2);
        let batches = pairs / (self.fibres * self.edges.len()) as f64;
        (batches as u64).min(MAX_BATCHES) * self.draws()
    }

    /// Widens the estimate of a region's mass by what every batch could have missed: a far piece of
    /// the region, or the last piece outside it.
    pub fn allow_for_unseen(&self, mass: Estimate) -> Estimate {
        let batches = mass
            .sampling
            .map_or(1.0, |sampling| sampling.draws as f64 / self.draws() as f64);
        let unseen = mass
            .sampling
            .map_or(0.0, |sampling| -sampling.error_rate.ln())
            * self.far_mass
            / batches;
        let within = if mass.value == 1.0 {
            mass.with_numbers(1.0, [1.0; 2])
        } else {
            mass
        };
        within.widen(
            if mass.value > 0.9 { unseen } else { 0.0 },
            if self.hugs_boundary { 0.0 } else { unseen },
        )
    }

    /// The tilt for one point of the chart.
    pub fn tilt(&self, z: &DVector<f64>) -> DVector<f64> {
        let chart = DMatrix::from_fn(z.len(), 1, |row, _| z[row] as f32);
        self.witnesses
            .tilts(&chart, self.refinement_at(1.0))
            .column(0)
            .map(f64::from)
    }

    /// P(ρ ≤ r) at each radius, and then an allowance for the bias of each.
    pub fn batch(&self, stream: Stream) -> Vec<Moments> {
        let readings = self.readings(&self.edges, stream);
        let (masses, biases): (Vec<f64>, Vec<f64>) = self
            .radii
            .iter()
            .map(|&radius| tally(&readings, radius))
            .unzip();
        masses
            .into_iter()
            .chain(biases)
            .map(|mean| Moments {
                count: self.draws(),
                mean,
                spread: 0.0,
            })
            .collect()
    }

    fn readings(&self, edges: &[f64], mut stream: Stream) -> Vec<Reading> {
        let fibres = self.boundary.sample(self.fibres, stream.fork());
        // In a high dimension the metric orders the points no better, and costs d² a fibre.
        let metric = self
            .witnesses
            .inverse_metric
            .as_ref()
            .filter(|metric| metric.nrows() <= MAX_REFINED_DIM);
        let points = strata::points(&self.boundary, &fibres, metric, self.heights, &mut stream);
        let yardstick = Yardstick {
            boundary: &self.boundary,
            fibres: &fibres,
        };
        let picks = strata::stratified(&self.boundary, &points, edges, &mut stream);
        let read = |picks: &[strata::Pick], refinement| {
            let mut tilts = self
                .witnesses
                .tilts(&strata::chart(&self.boundary, &fibres, picks), refinement);
            // To flip a row, a separator must pass all its copies.
            if self.boundary.has_atoms() {
                tilts *= 1.0005;
            }
            let owners: Vec<u32> = picks.iter().map(|pick| pick.fibre).collect();
            let mut distances = yardstick.distances(self.positions.as_ref(), &tilts, &owners);
            // A point along v itself has no tilt: any separator through it is at a right angle.
            for (distance, _) in distances
                .iter_mut()
                .zip(tilts.column_iter())
                .filter(|(_, tilt)| !tilt[0].is_finite())
            {
                distance.value = 0.5;
            }
            picks
                .iter()
                .map(|pick| f64::from(pick.mass))
                .zip(distances)
                .collect::<Vec<_>>()
        };
        let (mut readings, mut rest, mut passed) = (Vec::new(), &picks[..], 0.0);
        while !rest.is_empty() {
            let (refinement, mut end) = (self.refinement_at(passed), 0);
            while end < rest.len().min(128) && self.refinement_at(passed) == refinement {
                passed += f64::from(rest[end].mass);
                end += 1;
            }
            readings.extend(read(&rest[..end], refinement));
            rest = &rest[end..];
        }
        readings
    }

    fn refinement_at(&self, mass: f64) -> Refinement {
        self.refinements
            .iter()
            .rfind(|(from, _)| *from <= mass)
            .map_or(Refinement::NONE, |stage| stage.1)
    }

    /// Measuring on more fibres shrinks the bias, which no number of batches can.
    fn grow_until_unbiased(&mut self, precision: f64, affordable: usize, seed: Seed) {
        for attempt in 0..3 {
            let readings = self.readings(&self.edges, seed.stream(attempt));
            let tallies = self.radii.iter().map(|&radius| tally(&readings, radius));
            let excess =
                tallies.map(|(mass, bias)| bias / mass).fold(0.0, f64::max) / (precision / 4.0);
            let grown = ((self.fibres as f64 * (1.3 * excess).min(4.0)) as usize).min(affordable);
            if excess <= 1.0 || grown <= self.fibres {
                return;
            }
            self.fibres = grown;
        }
    }

    /// Takes more steps while they enlarge some region, on fresh draws, by enough to matter, and only
    /// for the points that may lie at the rim of such a region.
    fn choose_refinement(&mut self, precision: f64, seed: Seed) {
        let coarse: Vec<f64> = self
            .edges
            .iter()
            .copied()
            .step_by(1 + self.edges.len() / 400)
            .collect();
        let mut best = self.readings(&coarse, seed.stream(0));
        let mut from = 0.0;
        for refinement in Refinement::CHOICES {
            self.refinements.push((from, refinement));
            let readings = self.readings(&coarse, seed.stream(0));
            // The mass brought inside a radius, with the rim blurred to quieten the count.
            let gain = |radius: f64| {
                let inside = |rho: Distance| {
                    (0.5 + 2.0 * (radius / rho.value.max(0.0)).ln()).clamp(0.0, 1.0)
                };
                let gained: f64 = best
                    .iter()
                    .zip(&readings)
                    .map(|(old, new)| old.0 * (inside(new.1) - inside(old.1)))
                    .sum();
                if radius < 0.5 {
                    gained / tally(&best, radius).0
                } else {
                    0.0
                }
            };
            let improved = self
                .radii
                .iter()
                .filter(|&&radius| gain(radius) >= precision / 5.0);
            self.refinements.pop();
            let Some(least) = improved.copied().reduce(f64::min) else {
                // Across an empty wedge a short step shows nothing, and a longer search may.
                if self.hugs_boundary {
                    return;
                }
                continue;
            };
            from = tally(&best, least / 1.4).0.max(from);
            self.refinements.push((from, refinement));
            best = self.readings(&coarse, seed.stream(0));
        }
    }

    /// Adds to `edges` many more in each range where trial batches found ρ on both sides of a radius.
    fn focused_edges(&self, mut edges: Vec<f64>, effort: f64, seed: Seed) -> Vec<f64> {
        let trial = |index| self.readings(&self.edges, seed.stream(index));
        let trials: Vec<Vec<Reading>> = (0..2).into_par_iter().map(trial).collect();
        let strata = (effort.sqrt() * (400.0 / self.radii.len() as f64).clamp(4.0, 100.0)).ceil();
        for &radius in self.radii {
            let (mut from, mut to) = (f64::INFINITY, 0.0_f64);
            for readings in &trials {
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
            // Strata widen gradually, so that no rare reading carries a large mass.
            let (centre, width) = ((from * to).sqrt(), 0.02 + (to / from).ln().abs() / 2.0);
            let place = |edge: u32| {
                centre * (width.min(0.5) * (4.6 * f64::from(edge) / strata - 2.3).sinh()).exp()
            };
            edges.extend(
                (0..=strata as u32)
                    .map(place)
                    .filter(|edge| edge.is_normal()),
            );
        }
        edges.sort_by(f64::total_cmp);
        edges
    }
}

/// P(ρ ≤ r), and an allowance for its bias. A relative noise σ in ρ multiplies that mass by about
/// 1 + σ², and the points between r/2 and r hold half of it.
fn tally(readings: &[Reading], radius: f64) -> (f64, f64) {
    let whole: f64 = readings.iter().map(|reading| reading.0).sum();
    let (mass, bias) = readings.iter().filter(|(_, rho)| rho.value <= radius).fold(
        (0.0, 0.0),
        |(sum, bias), (mass, rho)| {
            let noise = if rho.value > radius / 2.0 {
                2.0 * (rho.noise / rho.value).powi(2)
            } else {
                0.0
            };
            (sum + mass, bias + mass * (noise + TABLE_ERROR))
        },
    );
    (mass / whole, bias)
}
