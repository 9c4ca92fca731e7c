//! Walls and pieces as one matrix.

use isotrope_numerics::simd::{self, lesser};
use isotrope_numerics::{Points, Stream};
use nalgebra::{DMatrix, DVector};

use crate::{Chords, DensityParts, Piece, Wall};

/// Row i has the slack boundᵢ − normalᵢ·x. A wall's must not be negative. The others are the pieces,
/// whose least slack is the logarithm of the density.
///
/// Given a level ln f(x) − Exp(1), x is uniform where no piece is below it. So a walk need only
/// handle polytopes, and draw the level afresh now and then.
#[derive(Debug, Clone)]
pub(super) struct Polyhedron {
    pub normals: DMatrix<f64>,
    pub bounds: DVector<f64>,
    /// The number of rows that are walls. They come first.
    pub walls: usize,
}

impl Polyhedron {
    /// Every vector of `parts` has `dim` entries.
    pub fn new(parts: &DensityParts, dim: usize) -> Self {
        let walls = parts.walls.iter().map(|wall| (&wall.normal, wall.bound));
        let pieces = parts
            .pieces
            .iter()
            .map(|piece| (&piece.slope, -piece.offset));
        let rows: Vec<_> = walls.chain(pieces).collect();
        let mut body = Self {
            normals: DMatrix::from_fn(rows.len(), dim, |row, column| rows[row].0[column]),
            bounds: DVector::from_fn(rows.len(), |row, _| rows[row].1),
            walls: parts.walls.len(),
        };
        body.normalise();
        body
    }

    pub fn parts(&self) -> DensityParts {
        let vector = |row: usize| self.normals.row(row).iter().copied().collect();
        let wall = |row| Wall {
            normal: vector(row),
            bound: self.bounds[row],
        };
        let piece = |row| Piece {
            slope: vector(row),
            offset: -self.bounds[row],
        };
        DensityParts {
            walls: (0..self.walls).map(wall).collect(),
            pieces: (self.walls..self.rows()).map(piece).collect(),
        }
    }

    pub fn dim(&self) -> usize {
        self.normals.ncols()
    }

    pub fn rows(&self) -> usize {
        self.normals.nrows()
    }

    pub fn has_pieces(&self) -> bool {
        self.walls < self.rows()
    }

    /// Gives each wall a unit normal, if it has one, and the density the value 1 at the origin.
    pub fn normalise(&mut self) {
        let least = simd::extremes(&self.bounds.as_slice()[self.walls..]).0;
        for (row, mut normal) in self.normals.row_iter_mut().enumerate() {
            let largest = normal.amax();
            if row >= self.walls {
                self.bounds[row] -= least;
            } else if largest > 0.0 {
                let length = largest * (&normal / largest).norm();
                normal /= length;
                self.bounds[row] = (self.bounds[row] / length).clamp(-1e150, 1e150);
            }
        }
    }

    /// The same law in z, where x = `origin` + `frame`·z.
    pub fn seen_from(&self, origin: &DVector<f64>, frame: &DMatrix<f64>) -> Self {
        Self {
            normals: &self.normals * frame,
            bounds: &self.bounds - &self.normals * origin,
            walls: self.walls,
        }
    }

    pub fn keeping(&self, keeps: impl Fn(usize) -> bool) -> Self {
        let rows: Vec<usize> = (0..self.rows()).filter(|&row| keeps(row)).collect();
        Self {
            normals: self.normals.select_rows(&rows),
            bounds: self.bounds.select_rows(&rows),
            walls: rows.partition_point(|&row| row < self.walls),
        }
    }

    /// How far each point can move either way along `direction`, at a fresh level.
    pub fn chords(&self, points: &Points, direction: &[f64], stream: &mut Stream) -> Chords {
        let heights = |row: usize| points.project(self.normals.row(row).transpose().as_slice());
        let [mut back, mut forth, mut least] = [(); 3].map(|()| vec![f64::MAX; points.count()]);
        let mut lifts = vec![0.0; points.count()];
        let rates = &self.normals * DVector::from_column_slice(direction);
        for (row, (&rate, &bound)) in rates.iter().zip(&self.bounds).enumerate() {
            if row == self.walls {
                for (piece, &bound) in self.bounds.iter().enumerate().skip(row) {
                    simd::update(&mut least, &heights(piece), move |least, height| {
                        lesser(bound - height, least)
                    });
                }
                stream.fill_exponential(&mut lifts);
                simd::update(&mut lifts, &least, |lift, least| lift - least);
            }
            let (ends, pace) = (
                if rate > 0.0 { &mut forth } else { &mut back },
                rate.abs().recip(),
            );
            simd::update_from_two(ends, &heights(row), &lifts, move |end, height, lift| {
                lesser((bound - height + lift).abs() * pace, end)
            });
        }
        Chords { back, forth }
    }
}
