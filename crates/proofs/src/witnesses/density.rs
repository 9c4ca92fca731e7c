//! Integrals of a piecewise log-linear density over a polygon.

use std::array;

use serde::Deserialize;

use crate::interval::{Interval, exp_over_simplex, real};

/// The law is cut off outside the square of this half-side. That leaves it log-concave, so validity
/// does not depend on the number.
const REACH: f64 = 32.0;

pub(super) type Point = [Interval; 2];

/// The function x ↦ slope·x + offset.
#[derive(Clone, Copy)]
struct Affine {
    slope: Point,
    offset: Interval,
}

impl Affine {
    fn new(slope: [f64; 2], offset: f64) -> Self {
        Self {
            slope: slope.map(Interval::exactly),
            offset: Interval::exactly(offset),
        }
    }

    fn at(self, x: Point) -> Interval {
        dot(self.slope, x) + self.offset
    }

    fn minus(self, other: Self) -> Self {
        Self {
            slope: array::from_fn(|i| self.slope[i] - other.slope[i]),
            offset: self.offset - other.offset,
        }
    }
}

fn dot(a: Point, b: Point) -> Interval {
    a[0] * b[0] + a[1] * b[1]
}

/// The function exp(−max of the pieces) where no wall is positive, and 0 elsewhere. It is
/// log-concave whatever its coefficients are.
pub(super) struct Density {
    pieces: Vec<Affine>,
    walls: Vec<Affine>,
}

/// A triangle on which one piece is the greatest.
pub(super) struct Triangle {
    pub corners: [Point; 3],
    log_density: [Interval; 3],
}

impl Density {
    /// Reads the text of a density file.
    pub fn read(text: &str) -> Option<Self> {
        #[derive(Deserialize)]
        struct File {
            pieces: Vec<Piece>,
            walls: Vec<Wall>,
        }
        #[derive(Deserialize)]
        struct Piece {
            slope: [f64; 2],
            offset: f64,
        }
        #[derive(Deserialize)]
        struct Wall {
            normal: [f64; 2],
            bound: f64,
        }
        let File { pieces, walls } = serde_json::from_str(text).ok()?;
        let square = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]];
        let square = square.map(|normal| Wall {
            normal,
            bound: REACH,
        });
        let walls = walls.iter().chain(&square);
        Some(Self {
            pieces: pieces
                .iter()
                .map(|p| Affine::new(p.slope, p.offset))
                .collect(),
            walls: walls.map(|w| Affine::new(w.normal, -w.bound)).collect(),
        })
    }

    /// The same function, in coordinates along `axes` from `origin`.
    pub fn in_frame(&self, origin: Point, axes: [Point; 2]) -> Self {
        let pull_back = |function: &Affine| Affine {
            slope: axes.map(|axis| dot(function.slope, axis)),
            offset: function.at(origin),
        };
        Self {
            pieces: self.pieces.iter().map(pull_back).collect(),
            walls: self.walls.iter().map(pull_back).collect(),
        }
    }

    /// The triangles of the whole support of a density that was just read.
    pub fn support(&self) -> Option<Vec<Triangle>> {
        let around = [[-3.0, -2.0], [7.0, -2.0], [-3.0, 7.0]];
        self.within(&around.map(|corner| corner.map(|x| real(x) * REACH)))
    }

    /// Cuts the part of the support that is inside a convex polygon into triangles. There are none
    /// if rounding leaves it open on which side of a line some corner lies.
    pub fn within(&self, polygon: &[Point]) -> Option<Vec<Triangle>> {
        let inside = self
            .walls
            .iter()
            .copied()
            .try_fold(polygon.to_vec(), clip)?;
        let mut triangles = Vec::new();
        for (index, &piece) in self.pieces.iter().enumerate() {
            let others = self
                .pieces
                .iter()
                .enumerate()
                .filter(|other| other.0 != index);
            let mut borders = others.map(|(_, other)| other.minus(piece));
            let cell = borders.try_fold(inside.clone(), clip)?;
            for last in 2..cell.len() {
                let corners = [cell[0], cell[last - 1], cell[last]];
                let log_density = corners.map(|corner| -piece.at(corner));
                triangles.push(Triangle {
                    corners,
                    log_density,
                });
            }
        }
        Some(triangles)
    }
}

/// The part of a convex polygon where `wall` is not positive.
fn clip(polygon: Vec<Point>, wall: Affine) -> Option<Vec<Point>> {
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (here, there) = (wall.at(from), wall.at(to));
        if here.is_negative() {
            kept.push(from);
        } else if !here.is_positive() {
            return None;
        }
        if here.is_negative() != there.is_negative() {
            let share = here / (here - there);
            kept.push(array::from_fn(|i| from[i] + share * (to[i] - from[i])));
        }
    }
    Some(kept)
}

impl Triangle {
    /// The integral of the density times the barycentric coordinates of the listed corners, divided
    /// by the factorial of the number of times that each is listed.
    fn weighted(&self, corners: &[usize]) -> Interval {
        let [a, b, c] = self.corners;
        let twice_area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
        let nodes = [0, 1, 2]
            .iter()
            .chain(corners)
            .map(|&i| self.log_density[i]);
        twice_area.abs() * exp_over_simplex(&nodes.collect::<Vec<_>>())
    }

    pub fn mass(&self) -> Interval {
        self.weighted(&[])
    }

    /// The integral of the density times coordinate `i`.
    pub fn first_moment(&self, i: usize) -> Interval {
        (0..3)
            .map(|a| self.corners[a][i] * self.weighted(&[a]))
            .sum()
    }

    /// The integral of the density times coordinates `i` and `j`.
    pub fn second_moment(&self, i: usize, j: usize) -> Interval {
        let x = &self.corners;
        let pairs = (0..3).flat_map(|a| (0..=a).map(move |b| (a, b)));
        let term = |(a, b): (usize, usize)| {
            (x[a][i] * x[b][j] + x[b][i] * x[a][j]) * self.weighted(&[a, b])
        };
        pairs.map(term).sum()
    }
}
