//! A weighted sample of the fibres that cross the target's boundary. Integrating along them is
//! conditional Monte Carlo.

use std::sync::Arc;

use isotrope_numerics::{Points, Stream};
use isotrope_sampling::{ChordFinder, Fibration, Law};
use nalgebra::{DMatrix, DVector};

use super::cdf::Cdf;

/// How to sample a law near the hyperplane v·x = 0.
///
/// Fibres whose mass lies far from it are thinned, and weights undo that. A law without a
/// fibration has a fibre along v through each draw, with its mass spread over the chord if there is
/// one, and otherwise all at the draw.
#[derive(Clone)]
pub struct Boundary<'a> {
    pub law: &'a dyn Law,
    pub v: DVector<f64>,
    fibration: Option<Fibration>,
    chords: Option<Arc<ChordFinder<'a>>>,
    /// The distribution function of the scaled position on a fibre, where that has a density.
    pub cdf: Option<Cdf>,
    /// Whether one point may have mass of its own, as a row of a data set does.
    pub has_atoms: bool,
    /// The unit direction k of the fibres.
    pub axis: DVector<f64>,
    /// v·k.
    pub climb: f64,
    /// A fibre centred at height a is kept with chance min(1, near/|a|)·min(1, far/|a|).
    pub near: f64,
    pub far: f64,
}

/// One fibre: the points base + (σ − crossing)·k.
#[derive(Debug, Clone, Copy)]
pub struct Fibre {
    /// The position σ at which it meets the boundary.
    pub crossing: f64,
    /// The position of the draw that chose it.
    pub drawn: f64,
    /// σ times this has the [density](Boundary::position_density) that all fibres share.
    pub sharpness: f64,
    /// Its weight. The weights of a sample add up to about 1.
    pub mass: f64,
}

impl Fibre {
    /// The scaled position of the crossing.
    #[inline(always)]
    pub fn start(self) -> f32 {
        (self.crossing * self.sharpness) as f32
    }

    /// That position, and how much a slide of one unit adds to it.
    #[inline(always)]
    pub fn line(&self) -> [f32; 2] {
        [self.start(), self.sharpness as f32]
    }
}

/// Weighted fibres.
pub struct Fibres {
    /// A column for each: the point where it meets the boundary.
    pub bases: DMatrix<f32>,
    pub each: Vec<Fibre>,
    /// The number of draws that they were kept from.
    pub draws: u64,
}

impl<'a> Boundary<'a> {
    /// Resolves the heights v·x from `low` to `high`.
    pub fn new(law: &'a dyn Law, v: DVector<f64>, low: f64, high: f64) -> Self {
        let fibration = law.fibration(v.as_slice());
        let axis = fibration.as_ref().map_or(v.clone(), |fibres| {
            DVector::from_column_slice(fibres.axis())
        });
        let climb = v.dot(&axis);
        let chords = law.chords(v.as_slice()).map(Arc::new);
        let near = match (&fibration, &chords) {
            (Some(_), _) => climb.abs().max(low),
            (_, Some(_)) => low.max(0.5),
            _ => low,
        };
        let table = |fibres: &Fibration| Cdf::tabulated(|sigma| fibres.position_density(sigma));
        let even = chords.as_ref().map(|_| Cdf::Uniform(2.0));
        Self {
            cdf: fibration.as_ref().map(table).or(even),
            law,
            v,
            fibration,
            chords,
            has_atoms: law.row_count().is_some(),
            axis,
            climb,
            near,
            far: high.max(near),
        }
    }

    /// Whether the mass of a fibre has a density along it.
    pub fn is_continuous(&self) -> bool {
        self.cdf.is_some()
    }

    /// Its density there. A chord is scaled to [−2, 2].
    pub fn position_density(&self, sigma: f64) -> f64 {
        match &self.fibration {
            Some(fibration) => fibration.position_density(sigma),
            None => f64::from(sigma.abs() <= 2.0) / 4.0,
        }
    }

    /// The same, resolving no height below `low`.
    pub fn coarsened(&self, low: f64) -> Self {
        Self {
            near: self.near.max(low),
            far: self.far.max(low),
            ..self.clone()
        }
    }

    /// What to divide a sample's masses by, given their sum. Where most of the law is resolved, the
    /// sum shares its noise with every large mass. Elsewhere it has the noise of a few far fibres.
    pub fn unit_mass(&self, sum: f64) -> f64 {
        if self.is_scaled() { sum } else { 1.0 }
    }

    /// Whether masses are scaled to sum to 1.
    pub fn is_scaled(&self) -> bool {
        self.far > 0.75
    }

    /// A sample holds about this many times the fibres that it aims at.
    pub fn surplus(&self) -> f64 {
        1.0 + (self.far / self.near).ln().min(-self.near.ln())
    }

    /// The draws that put about `fibres` fibres across the boundary.
    pub fn draws(&self, fibres: usize) -> u64 {
        let (blocks, size) = self.blocks(fibres);
        blocks * size as u64
    }

    /// The number of blocks that they come in, and the size of each.
    fn blocks(&self, fibres: usize) -> (u64, usize) {
        let draws = (fibres as f64 / self.near).max(1.0);
        let blocks = (draws / Points::block_count(self.law.dim()).max(32) as f64).ceil();
        (
            blocks as u64,
            ((draws / blocks) as usize).next_multiple_of(32),
        )
    }

    pub fn sample(&self, fibres: usize, mut stream: Stream) -> Fibres {
        let (blocks, size) = self.blocks(fibres);
        let (mut jitter, mut points) = (stream.fork(), Points::zeros(size, self.law.dim()));
        let mut sampler = self.law.sampler(stream);
        let (mut bases, mut each) = (Vec::with_capacity(2 * fibres * points.dim()), Vec::new());
        let mut chances = vec![0.0; points.count()];
        let draws = self.draws(fibres);
        for _ in 0..blocks {
            sampler(&mut points);
            let heights = points.project(self.v.as_slice());
            let along = self
                .fibration
                .as_ref()
                .map(|fibres| (fibres.taper(), points.project(fibres.axis())));
            let chords = self.chords.as_ref().map(|find| find(&points, &mut jitter));
            // The place of each kept draw, how far it slides to the boundary, and its scale.
            let mut kept = Vec::new();
            jitter.fill_uniform(&mut chances);
            for (index, height) in heights.into_iter().enumerate() {
                let (tau, unscale, sharpness) = match (&along, &chords) {
                    (Some((taper, taus)), _) => (
                        taus[index],
                        taper.width(taus[index]).max(1e-15).recip(),
                        1.0,
                    ),
                    (_, Some(chords)) => {
                        let (back, forth) = (chords.back[index], chords.forth[index]);
                        ((back - forth) / 2.0, 1.0, 4.0 / (back + forth).max(4e-4))
                    }
                    _ => (0.0, 1.0, 1.0),
                };
                let centre = (height - tau * self.climb) * unscale;
                let rarity = centre.abs().max(self.near) * centre.abs().max(self.far);
                if chances[index] * rarity < self.near * self.far {
                    kept.push((index, height / self.climb, unscale));
                    let mass = rarity / (self.near * self.far * draws as f64);
                    each.push(Fibre {
                        crossing: -centre / self.climb,
                        drawn: tau * unscale,
                        sharpness,
                        mass,
                    });
                }
            }
            let (start, dim) = (bases.len(), points.dim());
            bases.resize(start + kept.len() * dim, 0.0);
            // A few draws at a time keep both the points and their bases in the cache.
            for (kept, bases) in kept.chunks(32).zip(bases[start..].chunks_mut(32 * dim)) {
                for (axis, (values, k)) in points.coordinates().zip(&self.axis).enumerate() {
                    for (&(index, slide, unscale), base) in
                        kept.iter().zip(bases.chunks_exact_mut(dim))
                    {
                        base[axis] = ((values[index] - slide * k) * unscale) as f32;
                    }
                }
            }
        }
        Fibres {
            bases: DMatrix::from_vec(self.law.dim(), each.len(), bases),
            each,
            draws,
        }
    }
}
