//! The points at which ρ is evaluated: one for each stratum of the angle to the boundary.

use isotrope_numerics::{Stream, simd};
use nalgebra::DMatrix;

use super::cdf::Scratch;
use super::fibres::{Boundary, Fibres};
use super::proposal::Proposal;

/// The fibres take turns among this many evenly shifted patterns of heights, to save evaluating them.
const PATTERNS: usize = 256;
/// The step from one fibre's pattern to the next one's. It is odd, and near the golden section.
const PATTERN_STEP: usize = 99;
/// Points are ordered by all but these last bits of their nearness, so by their angle to about 0.3%.
/// Any order would be valid.
const UNSORTED_BITS: u32 = 16;
const NO_POINT: u32 = u32::MAX;

/// Moves a height of zero to the positive side, where sign 0 belongs.
pub fn off_zero(height: f64) -> f64 {
    if height.abs() < 1e-15 { 1e-15 } else { height }
}

/// A weighted point on a fibre.
#[derive(Debug, Clone, Copy)]
pub struct Pick {
    pub fibre: u32,
    /// v·x.
    height: f32,
    pub mass: f32,
}

/// Weighted points that stand for the law, in bins from the boundary outwards.
///
/// Each fibre has the point that was drawn, and others at heights of every scale. With p and q
/// the densities of the two kinds, each point has the share p/(p + q) of the fibre's mass.
pub struct Placed {
    /// Point i lies on fibre i modulo this.
    fibres: usize,
    heights: Vec<f32>,
    masses: Vec<f32>,
    /// The mass and the first point of each bin, and for each point the next in its bin.
    bins: Vec<(f64, u32)>,
    next: Vec<u32>,
}

impl Placed {
    /// Angles are taken in the metric of the witnesses.
    pub fn new(
        boundary: &Boundary<'_>,
        fibres: &Fibres,
        inverse_metric: Option<&DMatrix<f32>>,
        proposal: Proposal,
        jitter: &mut Stream,
    ) -> Self {
        let (heights, masses) = weighted_heights(boundary, fibres, proposal, jitter);
        let mut keys = heights.clone();
        let ([squares, leans], stretch) = lengths(boundary, fibres, inverse_metric);
        // The squared sine of the angle.
        let nearness =
            |h: f32, squares: f32, lean: f32| h * h / (squares + h * (lean + h * stretch));
        for keys in keys.chunks_mut(squares.len().max(1)) {
            simd::update_from_two(keys, &squares, &leans, nearness);
        }
        let bin = |key: &f32| key.abs().to_bits() >> UNSORTED_BITS;
        let ends = |(least, most): (u32, u32), bin: u32| (least.min(bin), most.max(bin));
        let (least, most) = keys.iter().map(bin).fold((u32::MAX, 0), ends);
        let mut bins = vec![(0.0, NO_POINT); most.saturating_sub(least) as usize + 1];
        let link = |(index, (key, &mass)): (usize, (&f32, &f32))| {
            let (sum, first) = &mut bins[(bin(key) - least) as usize];
            *sum += f64::from(mass);
            std::mem::replace(first, index as u32)
        };
        let next = keys.iter().zip(&masses).enumerate().map(link).collect();
        bins.retain(|bin| bin.0 > 0.0);
        Self {
            fibres: squares.len(),
            heights,
            masses,
            bins,
            next,
        }
    }

    pub fn total_mass(&self) -> f64 {
        self.bins.iter().map(|bin| bin.0).sum()
    }

    /// Cuts the mass, counted outwards from the boundary, at the ascending `edges`. One random point
    /// stands for each stratum, and carries its share of `whole`, as the edges are shares.
    pub fn stratified(&self, whole: f64, edges: &[f64], stream: &mut Stream) -> Vec<Pick> {
        let (mut bin, mut passed, mut start) = (0, 0.0, 0.0);
        let stand_in = |end: f64| {
            let mass = end - std::mem::replace(&mut start, end);
            let chosen = whole * (end - mass * stream.uniform());
            while bin + 1 < self.bins.len() && passed + self.bins[bin].0 < chosen {
                passed += self.bins[bin].0;
                bin += 1;
            }
            let (mut index, mut left) = (self.bins.get(bin)?.1 as usize, chosen - passed);
            while left > f64::from(self.masses[index]) && self.next[index] != NO_POINT {
                left -= f64::from(self.masses[index]);
                index = self.next[index] as usize;
            }
            Some(Pick {
                fibre: (index % self.fibres) as u32,
                height: self.heights[index],
                mass: mass as f32,
            })
        };
        let edges = edges.iter().copied().take_while(|&edge| edge < 1.0);
        edges.chain([1.0]).filter_map(stand_in).collect()
    }
}

/// The heights and the masses of the points: first the drawn one of every fibre, and then one more of
/// every fibre for each rung of the `proposal` on each side.
fn weighted_heights(
    boundary: &Boundary<'_>,
    fibres: &Fibres,
    proposal: Proposal,
    jitter: &mut Stream,
) -> (Vec<f32>, Vec<f32>) {
    let (each, climb) = (&fibres.each, boundary.climb);
    let drawn = each
        .iter()
        .map(|fibre| (fibre.drawn - fibre.crossing) * climb);
    let mut heights = Vec::from_iter(drawn.map(|height| off_zero(height) as f32));
    let whole = Vec::from_iter(each.iter().map(|fibre| fibre.mass as f32));
    let Some(cdf) = boundary.cdf.as_ref().filter(|_| !each.is_empty()) else {
        return (heights, whole);
    };
    let (rungs, shift) = ((proposal.span() + 1.5) as usize, jitter.uniform());
    let first = (jitter.uniform() * PATTERNS as f64) as usize;
    let ladder = proposal.quantiles(rungs * PATTERNS, shift);
    heights.reserve(2 * rungs * each.len());
    for rung in ladder.chunks(PATTERNS) {
        for (side, first) in [(1.0, first), (-1.0, first + PATTERNS / 2)] {
            let height = |turn| side * rung[(first + PATTERN_STEP * turn) % PATTERNS];
            let pattern: [f32; PATTERNS] = std::array::from_fn(height);
            for run in each.chunks(PATTERNS) {
                heights.extend(&pattern[..run.len()]);
            }
        }
    }
    let starts = Vec::from_iter(each.iter().map(|fibre| fibre.start()));
    // The scaled position that a unit of height adds.
    let rates = Vec::from_iter(each.iter().map(|fibre| (fibre.sharpness / climb) as f32));
    let (mut masses, mut scratch) = (heights.clone(), Scratch::new(8));
    for (masses, heights) in masses
        .chunks_mut(each.len())
        .zip(heights.chunks(each.len()))
    {
        simd::update_from_two(masses, &starts, &rates, |h, start, rate| start + h * rate);
        cdf.densities(masses, &mut scratch);
        simd::update_from_two(masses, heights, &rates, move |density, h, rate| {
            let own = density * rate.abs();
            own / (own + rungs as f32 * proposal.density(h.abs().into()) as f32)
        });
        simd::update(masses, &whole, |share, whole| share * whole);
    }
    (heights, masses)
}

/// The squared length of the point at the height h is a + h·(b + h·c). These are a and b for each fibre, and c.
fn lengths(
    boundary: &Boundary<'_>,
    fibres: &Fibres,
    inverse_metric: Option<&DMatrix<f32>>,
) -> ([Vec<f32>; 2], f32) {
    let axis = boundary.axis.map(|k| (k / boundary.climb) as f32);
    let dual_axis = inverse_metric.map_or(axis.clone(), |inverse| inverse * &axis);
    let duals = inverse_metric.map(|inverse| inverse * &fibres.bases);
    let duals = duals.as_ref().unwrap_or(&fibres.bases);
    let pairs = fibres.bases.column_iter().zip(duals.column_iter());
    let each = pairs.map(|(base, dual)| (base.dot(&dual), 2.0 * base.dot(&dual_axis)));
    let (squares, leans) = each.unzip();
    ([squares, leans], axis.dot(&dual_axis))
}

/// A column z = x/(v·x) − v for each pick. The separator v − η passes through x when η·z = 1.
pub fn chart(boundary: &Boundary<'_>, fibres: &Fibres, picks: &[Pick]) -> DMatrix<f32> {
    let lean = (&boundary.axis / boundary.climb - &boundary.v).map(|entry| entry as f32);
    let mut chart = DMatrix::zeros(lean.len(), picks.len());
    for (mut z, pick) in chart.column_iter_mut().zip(picks) {
        z.copy_from(&lean);
        z.axpy(
            pick.height.recip(),
            &fibres.bases.column(pick.fibre as usize),
            1.0,
        );
    }
    chart
}
