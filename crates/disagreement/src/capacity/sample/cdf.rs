//! The distribution function of the position on a fibre.

use std::hint::select_unpredictable;
use std::sync::Arc;

use isotrope_numerics::simd::InstructionSet;

use super::product::{TILE, Tile};

const CELLS: usize = 1 << 14;
/// The relative error of a mass read from the table.
pub const TABLE_ERROR: f64 = 2e-4;
/// The mass of a shorter interval is its length times the density, as a difference would lose its digits.
const SHORT: f32 = 1e-4;

/// Cells per unit of w.
const SCALE: f32 = CELLS as f32 / 2.0;
/// Adding this rounds a place to a whole number, and leaves its cell in the lowest bits.
const ROUNDER: f32 = (3 << 22) as f32 + SCALE;

/// For each cell, the value at its middle less ½, and the rise across it.
type Cells = [[f32; 2]; CELLS];

/// A distribution function.
#[derive(Clone)]
pub enum Cdf {
    /// That of the uniform law with this half-width, which needs no table.
    Uniform(f32),
    /// It is linear on equal cells of w = σ/(2 + |σ|) in (−1, 1).
    Table(Arc<Cells>),
}

/// The distribution function less ½, and the density, at one position.
#[derive(Clone, Copy)]
pub struct At {
    below: f32,
    pub density: f32,
}

impl At {
    /// The mass between here and `end`, which is `length` away.
    #[inline(always)]
    pub fn mass_to(self, end: Self, length: f32) -> f32 {
        let (short, long) = (self.density * length, end.below - self.below);
        // With `if`, the compiler branches, and the loops around this are not vectorised for AVX2.
        select_unpredictable(length.abs() < SHORT, short, long).abs()
    }
}

/// The start and the rate of a line, on which a slide ε leads to the position start + rate·ε.
type Line = [f32; 2];

/// Room for reading the table at many tiles of positions at once.
pub struct Scratch {
    cells: Vec<[u32; TILE]>,
    /// The offsets and the shrinks that [`locate`] gives.
    places: Vec<[[f32; TILE]; 2]>,
    lines: Vec<[[f32; 2]; TILE]>,
}

impl Scratch {
    pub fn new(tiles: usize) -> Self {
        Self {
            cells: vec![[0; TILE]; tiles],
            places: vec![[[0.0; TILE]; 2]; tiles],
            lines: vec![[[0.0; 2]; TILE]; tiles],
        }
    }

    /// Notes the positions of one `tile`.
    #[inline(always)]
    fn locate(&mut self, tile: usize, [start, rate]: Line, slides: &Tile) {
        let (mut cells, mut places) = ([0; TILE], [[0.0; TILE]; 2]);
        for lane in 0..TILE {
            (cells[lane], places[0][lane], places[1][lane]) = locate(start + rate * slides[lane]);
        }
        (self.cells[tile], self.places[tile]) = (cells, places);
    }

    /// Looks up the first `tiles`. Kept apart, it lets the other loops vectorise, and is compiled to plain
    /// loads, which beat a gather.
    #[inline(never)]
    fn fetch(&mut self, table: &Cells, tiles: usize) {
        for (lines, cells) in self.lines.iter_mut().zip(&self.cells).take(tiles) {
            for lane in 0..TILE {
                lines[lane] = table[cells[lane] as usize % CELLS];
            }
        }
    }
}

/// The cell of σ, its offset from the middle of that in cells, and 1/(2 + |σ|). A NaN is taken to be far out.
#[inline(always)]
fn locate(sigma: f32) -> (u32, f32, f32) {
    let sigma = if sigma < 1e6 { sigma } else { 1e6 };
    let sigma = if sigma > -1e6 { sigma } else { -1e6 };
    let shrink = (2.0 + sigma.abs()).recip();
    let place = sigma * shrink * SCALE - 0.5;
    let rounded = place + ROUNDER;
    (rounded.to_bits(), place - (rounded - ROUNDER), shrink)
}

#[inline(always)]
fn evaluate(offset: f32, shrink: f32, [middle, rise]: [f32; 2]) -> At {
    At {
        below: middle + rise * offset,
        density: rise * (2.0 * SCALE) * shrink * shrink,
    }
}

/// A NaN is taken to be far out.
#[inline(always)]
fn uniform(half_width: f32, sigma: f32) -> At {
    let density = 0.5 / half_width;
    let below = select_unpredictable(sigma < half_width, sigma * density, 0.5);
    At {
        below: select_unpredictable(below > -0.5, below, -0.5),
        density: select_unpredictable(sigma.abs() <= half_width, density, 0.0),
    }
}

impl Cdf {
    pub fn tabulated(density: impl Fn(f64) -> f64) -> Self {
        let (mut lines, mut below) = (Box::new([[0.0; 2]; CELLS]), -0.5);
        for (cell, line) in lines.iter_mut().enumerate() {
            let w = (cell as f64 + 0.5) / f64::from(SCALE) - 1.0;
            let stretch = (1.0 - w.abs()).recip();
            let mass = density(2.0 * w * stretch) * 2.0 * stretch * stretch / f64::from(SCALE);
            // Arithmetic on numbers that are nearly too small for the format is slow.
            let rise = if mass < 1e-18 { 0.0 } else { mass };
            *line = [(below + mass / 2.0) as f32, rise as f32];
            below += mass;
        }
        Self::Table(lines.into())
    }

    #[inline(always)]
    pub fn at(&self, sigma: f32) -> At {
        match self {
            Self::Uniform(half_width) => uniform(*half_width, sigma),
            Self::Table(table) => {
                let (cell, offset, shrink) = locate(sigma);
                evaluate(offset, shrink, table[cell as usize % CELLS])
            }
        }
    }

    /// Makes ready to [`read`](Self::read) where `slides` lead. Each of `lines` has so many `tiles` of them.
    #[inline(always)]
    pub fn look_up(
        &self,
        lines: impl Iterator<Item = Line>,
        (slides, tiles): (&[Tile], usize),
        scratch: &mut Scratch,
    ) {
        if let Self::Table(table) = self {
            let mut index = 0;
            for line in lines {
                for _ in 0..tiles {
                    scratch.locate(index, line, &slides[index]);
                    index += 1;
                }
            }
            scratch.fetch(table, index);
        }
    }

    /// Hands `visit` each lane of a `tile` that was looked up, and the function where its slide leads.
    #[inline(always)]
    pub fn read(
        &self,
        (scratch, tile): (&Scratch, usize),
        [start, rate]: Line,
        slides: Tile,
        mut visit: impl FnMut(usize, At),
    ) {
        if let Self::Uniform(half_width) = *self {
            for (lane, slide) in slides.into_iter().enumerate() {
                visit(lane, uniform(half_width, start + rate * slide));
            }
        } else {
            let ([offsets, shrinks], lines) = (&scratch.places[tile], &scratch.lines[tile]);
            for lane in 0..TILE {
                visit(lane, evaluate(offsets[lane], shrinks[lane], lines[lane]));
            }
        }
    }

    /// Replaces each of `sigmas` by the density there.
    pub fn densities(&self, sigmas: &mut [f32], scratch: &mut Scratch) {
        const SAME: Line = [0.0, 1.0];
        let (tiles, rest) = sigmas.as_chunks_mut::<TILE>();
        InstructionSet::best().run(
            #[inline(always)]
            || {
                for tiles in tiles.chunks_mut(scratch.cells.len()) {
                    self.look_up([SAME].into_iter(), (tiles, tiles.len()), scratch);
                    for (index, sigmas) in tiles.iter_mut().enumerate() {
                        let mut densities = [0.0; TILE];
                        self.read(
                            (scratch, index),
                            SAME,
                            *sigmas,
                            #[inline(always)]
                            |lane, at| densities[lane] = at.density,
                        );
                        *sigmas = densities;
                    }
                }
            },
        );
        rest.iter_mut()
            .for_each(|sigma| *sigma = self.at(*sigma).density);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masses_of_short_and_long_intervals_match_the_laplace_law() {
        let rate = 2.0_f64.sqrt();
        let table = Cdf::tabulated(|t| rate / 2.0 * (-rate * t.abs()).exp());
        let truth = |t: f64| -(-rate * t.abs()).exp_m1().copysign(-t) / 2.0;
        for (from, length) in [
            (0.0, 1e-9),
            (-1e-7, 1e-7),
            (0.3, 1e-6),
            (0.0, 2e-4),
            (0.3, 2e-3),
            (-2.0, 0.1),
            (-1e11, 2e11),
        ] {
            let [start, end] = [from, from + length].map(|sigma| table.at(sigma as f32));
            let mass = f64::from(start.mass_to(end, length as f32));
            assert!(
                (mass / (truth(from + length) - truth(from)) - 1.0).abs() < TABLE_ERROR,
                "{from}"
            );
        }
    }

    #[test]
    fn the_uniform_law_agrees_with_its_table() {
        let table = Cdf::tabulated(|t| f64::from(t.abs() <= 2.0) / 4.0);
        for sigma in [-1e9, -2.1, -1.9, 0.0, 0.3, 5.0, f32::NAN] {
            let (a, b) = (table.at(sigma), Cdf::Uniform(2.0).at(sigma));
            assert!(
                (a.below - b.below).abs() + (a.density - b.density).abs() < 1e-4,
                "{sigma}"
            );
        }
    }
}
