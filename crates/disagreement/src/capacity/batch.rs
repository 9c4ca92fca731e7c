//! The measurement: one batch of ρ(x), to a design that is fixed before it.

use isotrope_numerics::{Moments, Stream};
use nalgebra::{DMatrix, DVector};

use super::sample::cdf::TABLE_ERROR;
use super::sample::distances::{Distance, DistanceEstimator};
use super::sample::fibres::{Boundary, Fibres};
use super::sample::proposal::Proposal;
use super::sample::strata::{self, Pick, Placed};
use super::witness::{Refinement, Witnesses};

/// Above this dimension, the noise of a refining step outweighs its gain.
pub(super) const MAX_REFINED_DIM: usize = 128;
/// The points whose distances are measured together. Only speed depends on it.
const RUN: usize = 128;
/// To flip a row, a separator must pass all its copies, so its tilt is stretched by this factor.
const PAST_ATOM: f32 = 1.0005;

/// All that a batch depends on, but for its draws.
pub(super) struct Design<'a> {
    pub boundary: Boundary<'a>,
    /// The heights |v·x| at which points are placed on the fibres.
    pub heights: Proposal,
    pub witnesses: Witnesses<'a>,
    /// Each refinement serves from this mass outwards, until the next.
    pub refinements: Vec<(f64, Refinement)>,
    /// The number of fibres that a batch aims at.
    pub fibres: usize,
    /// From each rough distance upwards, this share of the fibres measures a witness.
    pub shortcuts: Vec<(f64, f64)>,
    /// Where the mass, counted outwards from the boundary, is cut into strata.
    pub edges: Vec<f64>,
    /// About the most that one point far from the boundary stands for.
    pub far_mass: f64,
    pub hugs_boundary: bool,
}

/// The mass of a stratum, and ρ at its point.
pub(super) type Reading = (f64, Distance);

impl Design<'_> {
    /// The draws of one batch.
    pub fn draws(&self) -> u64 {
        self.boundary.draws(self.fibres)
    }

    /// The tilt for one point of the chart.
    pub fn tilt(&self, z: &DVector<f64>) -> DVector<f64> {
        let chart = DMatrix::from_fn(z.len(), 1, |row, _| z[row] as f32);
        let tilts = self.witnesses.tilts(&chart, self.refinement_at(1.0));
        tilts.column(0).map(f64::from)
    }

    /// The two numbers of [`tally`] at each radius in turn.
    pub fn batch(&self, radii: &[f64], stream: Stream) -> Vec<Moments> {
        let readings = self.readings(&self.edges, stream);
        let means = radii.iter().flat_map(|&radius| tally(&readings, radius));
        let moments = |mean| Moments::constant(mean, self.draws());
        means.map(moments).collect()
    }

    /// A reading for each of the strata between `edges`, from the boundary outwards.
    pub fn readings(&self, edges: &[f64], mut stream: Stream) -> Vec<Reading> {
        let fibres = self.boundary.sample(self.fibres, stream.fork());
        // In a high dimension the metric orders the points no better, and costs d² a fibre.
        let metric = self.witnesses.inverse_metric.as_ref();
        let metric = metric.filter(|metric| metric.nrows() <= MAX_REFINED_DIM);
        let points = Placed::new(&self.boundary, &fibres, metric, self.heights, &mut stream);
        let whole = self.boundary.unit_mass(points.total_mass());
        let picks = points.stratified(whole, edges, &mut stream);
        let (tilts, shares) = self.tilts(&fibres, &picks);
        // A point along v itself has no tilt: any separator through it is at a right angle.
        let right_angle = Distance {
            value: 0.5,
            noise: 0.0,
        };
        let mut readings = Vec::from_iter(picks.iter().map(|pick| (pick.mass.into(), right_angle)));
        let has_tilt = |index: &usize| tilts[(0, *index)].is_finite();
        let mut order = Vec::from_iter((0..picks.len()).filter(has_tilt));
        order.sort_by(|&a, &b| shares[a].total_cmp(&shares[b]));
        let alike = order.chunk_by(|&a, &b| shares[a] == shares[b]);
        for run in alike.flat_map(|alike| alike.chunks(RUN)) {
            let estimator = DistanceEstimator {
                boundary: &self.boundary,
                fibres: &fibres,
                count: (shares[run[0]] * fibres.each.len() as f64).ceil() as usize,
            };
            let owners = Vec::from_iter(run.iter().map(|&index| picks[index].fibre));
            let cdf = self.boundary.cdf.as_ref();
            let distances = estimator.distances(cdf, &tilts.select_columns(run), &owners);
            for (&index, distance) in run.iter().zip(distances) {
                readings[index].1 = distance;
            }
        }
        readings
    }

    /// The tilt of each pick's witness, and the share of the fibres that are to measure it.
    fn tilts(&self, fibres: &Fibres, picks: &[Pick]) -> (DMatrix<f32>, Vec<f64>) {
        let (mut entries, mut shares, mut rest, mut passed) = (Vec::new(), Vec::new(), picks, 0.0);
        while !rest.is_empty() {
            let (refinement, mut end) = (self.refinement_at(passed), 0);
            while end < rest.len().min(RUN) && self.refinement_at(passed) == refinement {
                passed += f64::from(rest[end].mass);
                end += 1;
            }
            let chart = strata::chart(&self.boundary, fibres, &rest[..end]);
            let mut tilts = self.witnesses.tilts(&chart, refinement);
            if self.boundary.has_atoms {
                tilts *= PAST_ATOM;
            }
            if !self.shortcuts.is_empty() {
                let share = |rough: Distance| {
                    let shortcut = self
                        .shortcuts
                        .iter()
                        .rfind(|(from, _)| rough.value >= *from);
                    shortcut.map_or(1.0, |shortcut| shortcut.1)
                };
                shares.extend(
                    self.witnesses
                        .rough_distances(&tilts)
                        .into_iter()
                        .map(share),
                );
            }
            entries.extend(tilts.as_slice());
            rest = &rest[end..];
        }
        shares.resize(picks.len(), 1.0);
        let tilts = DMatrix::from_vec(self.boundary.v.len(), picks.len(), entries);
        (tilts, shares)
    }

    fn refinement_at(&self, mass: f64) -> Refinement {
        let stage = self.refinements.iter().rfind(|(from, _)| *from <= mass);
        stage.map_or(Refinement::NONE, |stage| stage.1)
    }
}

/// P(ρ ≤ r), and an allowance for its bias. A relative noise σ in ρ multiplies that mass by about
/// 1 + σ², and the points between r/2 and r hold half of it.
pub(super) fn tally(readings: &[Reading], radius: f64) -> [f64; 2] {
    let whole: f64 = readings.iter().map(|reading| reading.0).sum();
    let (mut inside, mut bias) = (0.0, 0.0);
    for (mass, rho) in readings.iter().filter(|(_, rho)| rho.value <= radius) {
        let is_outer = rho.value > radius / 2.0;
        let noise = if is_outer { rho.noise / rho.value } else { 0.0 };
        inside += mass;
        bias += mass * (2.0 * noise.powi(2) + TABLE_ERROR);
    }
    [inside / whole, bias]
}
