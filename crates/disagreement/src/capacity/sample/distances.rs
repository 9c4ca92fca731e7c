//! Measures the distance from the target to many separators v − η at once.
//!
//! The boundary of v − η meets a fibre ε = η·base/((v − η)·k) beyond where v's does, and the two
//! disagree in between. If (v − η)·k has changed sign they agree in between, but then the opposite
//! separator disagrees there, and ρ takes the nearer of the two anyway.

use isotrope_numerics::simd::InstructionSet;
use nalgebra::{DMatrix, DVector};

use super::cdf::{Cdf, Scratch};
use super::fibres::{Boundary, Fibre, Fibres};
use super::product::{TILE, Tile, product};

/// Fibres multiplied at a time, so that the products stay in the cache and their sums keep their
/// digits. It is even.
const RUN: usize = 64;
/// The fibres whose ends are looked up together. It is even too.
const LOOKED_UP: usize = 4;

/// A distance, and one draw of an error that is as large as its own.
#[derive(Debug, Clone, Copy)]
pub struct Distance {
    pub value: f64,
    pub noise: f64,
}

pub struct DistanceEstimator<'a> {
    pub boundary: &'a Boundary<'a>,
    pub fibres: &'a Fibres,
    /// How many of the first fibres are used. Only masses that are scaled to 1 allow fewer than all.
    pub count: usize,
}

/// Adds `parts` to `sums`, and clears them.
#[inline(always)]
fn flush(sums: &mut [f64], parts: &mut [Tile]) {
    for (sum, part) in sums.iter_mut().zip(parts.as_flattened_mut()) {
        *sum += f64::from(std::mem::take(part));
    }
}

impl DistanceEstimator<'_> {
    /// The distance to each column of `tilts`. The fibre in `owners`, which chose that tilt, is left
    /// out. Without `cdf`, each fibre has all its mass at position 0.
    pub fn distances(
        &self,
        cdf: Option<&Cdf>,
        tilts: &DMatrix<f32>,
        owners: &[u32],
    ) -> Vec<Distance> {
        let tiles = tilts.ncols().div_ceil(TILE);
        // Even and odd fibres are independent halves, so their difference is pure noise.
        let mut halves = [(); 2].map(|()| vec![0.0; tilts.ncols()]);
        let mut parts = [(); 2].map(|()| vec![[0.0; TILE]; tiles]);
        let mut scratch = Scratch::new(LOOKED_UP * tiles);
        self.for_runs(
            tilts,
            #[inline(always)]
            |start, fibres, slides| {
                for (tilt, &owner) in owners.iter().enumerate() {
                    if (start..start + fibres.len()).contains(&(owner as usize)) {
                        slides[(tilt, owner as usize - start)] = 0.0;
                    }
                }
                let groups = slides.as_slice().as_chunks().0.chunks(LOOKED_UP * tiles);
                for (fibres, slides) in fibres.chunks(LOOKED_UP).zip(groups) {
                    if let Some(cdf) = cdf {
                        cdf.look_up(
                            fibres.iter().map(Fibre::line),
                            (slides, tiles),
                            &mut scratch,
                        );
                    }
                    for (index, fibre) in fibres.iter().enumerate() {
                        let (mass, sharpness) = (fibre.mass as f32, fibre.sharpness as f32);
                        let from = fibre.start();
                        let before = cdf.map(|cdf| (cdf, cdf.at(from)));
                        for (part, tile) in parts[index % 2].iter_mut().zip(index * tiles..) {
                            let (mut sums, slides) = (*part, slides[tile]);
                            if let Some((cdf, before)) = before {
                                cdf.read(
                                    (&scratch, tile),
                                    fibre.line(),
                                    slides,
                                    #[inline(always)]
                                    |lane, end| {
                                        sums[lane] +=
                                            mass * before.mass_to(end, slides[lane] * sharpness);
                                    },
                                );
                            } else {
                                for lane in 0..TILE {
                                    let is_passed = (from + slides[lane] > 0.0) != (from > 0.0);
                                    sums[lane] += if is_passed { mass } else { 0.0 };
                                }
                            }
                            *part = sums;
                        }
                    }
                }
                for (sums, parts) in halves.iter_mut().zip(&mut parts) {
                    flush(sums, parts);
                }
            },
        );
        let ((whole, unit), [even, odd]) = (self.whole_and_unit(), halves);
        // The other n − 1 draws stand for all n.
        let draws = self.fibres.draws as f64 * self.count as f64 / self.fibres.each.len() as f64;
        let restore = draws / (draws - 1.0);
        let distance = |(even, odd): (f64, f64)| {
            let between = (even + odd) * restore;
            // The opposite of a separator that has just passed an atom has not, so it is no witness.
            let opposite = whole - between * f64::from(!self.boundary.has_atoms);
            Distance {
                value: between.min(opposite) / unit,
                noise: (even - odd) / unit,
            }
        };
        even.into_iter().zip(odd).map(distance).collect()
    }

    /// The distance to each column of `tilts`, and its gradient up to a factor: the weighted sum of
    /// the points where that separator's boundary meets the fibres. `base_rows` is the transpose of
    /// the fibres' bases.
    pub fn descent(
        &self,
        cdf: &Cdf,
        base_rows: &DMatrix<f32>,
        tilts: &DMatrix<f32>,
    ) -> (Vec<f64>, DMatrix<f32>) {
        let (count, tiles) = (tilts.ncols(), tilts.ncols().div_ceil(TILE));
        let (mut sums, mut parts) = (vec![0.0; count], vec![[0.0; TILE]; tiles]);
        let (mut leans, mut scratch) = (parts.clone(), Scratch::new(LOOKED_UP * tiles));
        let mut gradients = DMatrix::zeros(tiles * TILE, tilts.nrows());
        self.for_runs(
            tilts,
            #[inline(always)]
            |start, fibres, slides| {
                let groups = slides
                    .as_mut_slice()
                    .as_chunks_mut()
                    .0
                    .chunks_mut(LOOKED_UP * tiles);
                for (fibres, slides) in fibres.chunks(LOOKED_UP).zip(groups) {
                    cdf.look_up(
                        fibres.iter().map(Fibre::line),
                        (slides, tiles),
                        &mut scratch,
                    );
                    for (index, fibre) in fibres.iter().enumerate() {
                        let (mass, sharpness) = (fibre.mass as f32, fibre.sharpness as f32);
                        let before = cdf.at(fibre.start());
                        for ((part, lean), tile) in
                            parts.iter_mut().zip(&mut leans).zip(index * tiles..)
                        {
                            let (mut sums, mut leaning, mut own) = (*part, *lean, slides[tile]);
                            // Each ε is overwritten by its weight in the gradient: the density there, with ε's sign.
                            cdf.read(
                                (&scratch, tile),
                                fibre.line(),
                                own,
                                #[inline(always)]
                                |lane, end| {
                                    let slide = own[lane];
                                    sums[lane] += mass * before.mass_to(end, slide * sharpness);
                                    own[lane] = (mass * sharpness * end.density).copysign(slide);
                                    leaning[lane] += own[lane] * slide;
                                },
                            );
                            (*part, *lean, slides[tile]) = (sums, leaning, own);
                        }
                    }
                }
                flush(&mut sums, &mut parts);
                gradients += product(slides, base_rows.rows(start, fibres.len()));
            },
        );
        let Boundary { v, axis, climb, .. } = self.boundary;
        let mut gradients = gradients.rows(0, count).transpose();
        gradients.ger(
            1.0,
            &(axis - v * *climb).map(|entry| entry as f32),
            &DVector::from_column_slice(&leans.as_flattened()[..count]),
            1.0,
        );
        let (whole, unit) = self.whole_and_unit();
        let distance = |sum: f64| sum.min(whole - sum) / unit;
        (sums.into_iter().map(distance).collect(), gradients)
    }

    /// The mass of the fibres that are used, and what their masses are to be divided by.
    fn whole_and_unit(&self) -> (f64, f64) {
        let used = &self.fibres.each[..self.count];
        let whole = used.iter().map(|fibre| fibre.mass).sum();
        (whole, self.boundary.unit_mass(whole))
    }

    /// Hands `visit` the index of the first of a run of fibres, those fibres, and ε with a column for each.
    /// It has a row for each tilt, and more to fill the last tile.
    fn for_runs(
        &self,
        tilts: &DMatrix<f32>,
        mut visit: impl FnMut(usize, &[Fibre], &mut DMatrix<f32>),
    ) {
        let axis = self.boundary.axis.map(|k| k as f32);
        let mut rows = DMatrix::zeros(tilts.ncols().next_multiple_of(TILE), tilts.nrows());
        for (index, tilt) in tilts.column_iter().enumerate() {
            let scale = (self.boundary.climb as f32 - tilt.dot(&axis)).recip();
            let entries = tilt.iter().enumerate();
            entries.for_each(|(axis, entry)| rows[(index, axis)] = entry * scale);
        }
        for (start, fibres) in (0..)
            .step_by(RUN)
            .zip(self.fibres.each[..self.count].chunks(RUN))
        {
            let mut slides = product(&rows, self.fibres.bases.columns(start, fibres.len()));
            InstructionSet::best().run(
                #[inline(always)]
                || visit(start, fibres, &mut slides),
            );
        }
    }
}
