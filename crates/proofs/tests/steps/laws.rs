//! Random piecewise log-linear laws on the line and the plane, with their integrals.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use gauss_quad::GaussLegendre;
use rand::RngExt;

use crate::Rng;

pub const FAR: f64 = f64::INFINITY;

/// The integral of a function that is smooth on the interval.
pub fn integrate(from: f64, to: f64, function: impl FnMut(f64) -> f64) -> f64 {
    static RULE: LazyLock<GaussLegendre> =
        LazyLock::new(|| GaussLegendre::new(24.try_into().unwrap()));
    if from < to {
        RULE.integrate(from, to, function)
    } else {
        0.0
    }
}

/// The point of [−40, 40] at which `is_before` stops being true.
pub fn bisect(is_before: impl Fn(f64) -> bool) -> f64 {
    let halve = |(from, to): (f64, f64), _| match from.midpoint(to) {
        middle if is_before(middle) => (middle, to),
        middle => (from, middle),
    };
    (0..36).fold((-40.0, 40.0), halve).0
}

/// A log-concave function on the line.
pub struct Line {
    /// The function is exp(−max of slope·x + offset).
    pieces: Vec<[f64; 2]>,
    /// The ends of the support, and the kinks between them.
    pub knots: Vec<f64>,
}

impl Line {
    /// A probability density with the origin anywhere inside its support.
    pub fn random(rng: &mut Rng) -> Self {
        let line = Plane::random(rng).slice(0.0);
        let (from, to) = (line.knots[0], line.knots[line.knots.len() - 1]);
        let origin = rng.random_range(from.max(-3.0)..to.min(3.0));
        line.in_units(origin, 1.0)
    }

    /// A probability density with mean 0 and variance 1.
    pub fn isotropic(rng: &mut Rng) -> Self {
        let line = Self::random(rng);
        let mean = line.all(|x| x);
        line.in_units(mean, line.all(|x| (x - mean).powi(2)).sqrt())
    }

    /// The probability density of (X − origin)/unit.
    pub fn in_units(&self, origin: f64, unit: f64) -> Self {
        let scale = (self.all(|_| 1.0) / unit.abs()).ln();
        let piece = |&[a, b]: &[f64; 2]| [a * unit, a * origin + b + scale];
        let mut knots: Vec<f64> = self.knots.iter().map(|x| (x - origin) / unit).collect();
        knots.sort_by(f64::total_cmp);
        Self {
            pieces: self.pieces.iter().map(piece).collect(),
            knots,
        }
    }

    /// The value at a point of the support.
    pub fn at(&self, x: f64) -> f64 {
        let exponents = self.pieces.iter().map(|[a, b]| -a * x - b);
        exponents.fold(FAR, f64::min).exp()
    }

    /// The integral of `function` alone over the part of the support in a range.
    pub fn plain(&self, from: f64, to: f64, function: impl Fn(f64) -> f64) -> f64 {
        let part = |ends: &[f64]| integrate(ends[0].max(from), ends[1].min(to), &function);
        self.knots.windows(2).map(part).sum()
    }

    pub fn over(&self, from: f64, to: f64, weight: impl Fn(f64) -> f64) -> f64 {
        self.plain(from, to, |x| weight(x) * self.at(x))
    }

    pub fn all(&self, weight: impl Fn(f64) -> f64) -> f64 {
        self.over(-FAR, FAR, weight)
    }

    pub fn tail(&self, from: f64) -> f64 {
        self.over(from, FAR, |_| 1.0)
    }

    /// The integrals of |x|ᵏ on the right and on the left of the origin.
    pub fn sides(&self, k: i32) -> [f64; 2] {
        [(0.0, FAR), (-FAR, 0.0)].map(|(from, to)| self.over(from, to, |x| x.abs().powi(k)))
    }
}

/// The function a·x + b·y + c.
type Affine = [f64; 3];

/// The function exp(−max of the pieces), on the polygon where no wall is positive.
#[derive(Clone)]
pub struct Plane {
    pieces: Vec<Affine>,
    walls: Vec<Affine>,
}

impl Plane {
    /// An isotropic density. Steep pieces on triangles give skewed laws with long tails.
    pub fn random(rng: &mut Rng) -> Self {
        let count = [3, 3, 4, 6][rng.random_range(0..4)];
        let wall = |i| {
            let angle = TAU * (f64::from(i) + rng.random_range(0.0..0.25)) / f64::from(count);
            [angle.cos(), angle.sin(), -rng.random_range(0.1..1.0)]
        };
        let walls = (0..count).map(wall).collect();
        let steepness = [0.01, 2.0, 8.0, 8.0][rng.random_range(0..4)];
        let count = [1, 1, 2, 3, 4][rng.random_range(0..5)];
        let piece = |_| [1.0, 1.0, 0.2].map(|size| size * steepness * rng.random_range(-1.0..1.0));
        let raw = Self {
            pieces: (0..count).map(piece).collect(),
            walls,
        };

        let mass = raw.mean(|_, _| 1.0);
        let mean = [raw.mean(|x, _| x) / mass, raw.mean(|_, y| y) / mass];
        let centred = raw.in_frame(mean, [1.0, 0.0], [0.0, 1.0]);
        let deviation = centred.mean(|_, y| y * y).sqrt();
        let shear = centred.mean(|x, y| x * y) / deviation;
        let rest = (centred.mean(|x, _| x * x) - shear * shear).sqrt();
        let isotropic = centred.in_frame([0.0; 2], [rest, 0.0], [shear, deviation]);
        // Half of the laws have the x-axis along the steepest descent of a piece, where tails are longest.
        let [a, b, _] = isotropic.pieces[0];
        let angle = rng.random_range(0.0..TAU);
        isotropic.turned(if rng.random() {
            angle
        } else {
            f64::atan2(-b, -a) + angle / 20.0
        })
    }

    /// An isotropic density that is even in each variable.
    pub fn symmetric(rng: &mut Rng) -> Self {
        let [a, b, c] = [(); 3].map(|()| 8.0 * rng.random::<f64>().powi(3) + 1e-3);
        let mut pieces = vec![[a, b, 0.0], [-a, b, 0.0], [a, -b, 0.0], [-a, -b, 0.0]];
        pieces.extend([[0.0, b + c, -4.0], [0.0, -b - c, -4.0]]);
        let walls = vec![
            [1.0, 0.0, -2.0],
            [-1.0, 0.0, -2.0],
            [0.0, 1.0, -2.0],
            [0.0, -1.0, -2.0],
        ];
        let law = Self { pieces, walls }.turned(0.0);
        let [x, y] = [law.mean(|x, _| x * x), law.mean(|_, y| y * y)].map(f64::sqrt);
        law.in_frame([0.0; 2], [x, 0.0], [0.0, y])
    }

    /// The probability density of the coordinates (x, y) of the point origin + x·first + y·second.
    pub fn in_frame(&self, origin: [f64; 2], first: [f64; 2], second: [f64; 2]) -> Self {
        let pull_back = |&[a, b, c]: &Affine| {
            let [first, second, origin] = [first, second, origin].map(|[x, y]| a * x + b * y);
            [first, second, origin + c]
        };
        let mut moved = Self {
            pieces: self.pieces.iter().map(pull_back).collect(),
            walls: self.walls.iter().map(pull_back).collect(),
        };
        let scale = moved.mean(|_, _| 1.0).ln();
        moved.pieces.iter_mut().for_each(|piece| piece[2] += scale);
        moved
    }

    /// The law in axes that are turned by `angle`.
    pub fn turned(&self, angle: f64) -> Self {
        let (sin, cos) = angle.sin_cos();
        self.in_frame([0.0; 2], [cos, sin], [-sin, cos])
    }

    /// The law of (Y, X).
    pub fn transposed(&self) -> Self {
        self.in_frame([0.0; 2], [0.0, 1.0], [1.0, 0.0])
    }

    /// The law of (X − bY, Y).
    pub fn sheared(&self, b: f64) -> Self {
        self.in_frame([0.0; 2], [1.0, 0.0], [b, 1.0])
    }

    /// The same function, cut off where one of `walls` is positive.
    pub fn within(&self, walls: &[Affine]) -> Self {
        Self {
            pieces: self.pieces.clone(),
            walls: [&self.walls, walls].concat(),
        }
    }

    pub fn mass(&self, walls: &[Affine]) -> f64 {
        self.within(walls).mean(|_, _| 1.0)
    }

    /// The mass of a convex set and of its reflection in the origin.
    pub fn double_mass(&self, walls: [Affine; 2]) -> f64 {
        self.mass(&walls) + self.mass(&walls.map(|[a, b, c]| [-a, -b, c]))
    }

    /// R(margin), where v's boundary is the x-axis and u's is turned by `angle`.
    pub fn ratio(&self, angle: f64, margin: f64) -> f64 {
        let wedge = [
            [0.0, -1.0, margin * angle],
            [-angle.sin(), angle.cos(), 0.0],
        ];
        self.double_mass(wedge) / angle
    }

    /// The lines on which two pieces are equal.
    fn creases(&self) -> impl Iterator<Item = Affine> {
        let pairs = (0..self.pieces.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
        pairs.map(|(i, j)| [0, 1, 2].map(|k| self.pieces[i][k] - self.pieces[j][k]))
    }

    /// The function x ↦ f(x, y).
    pub fn slice(&self, y: f64) -> Line {
        let (mut from, mut to) = (-FAR, FAR);
        for &[a, b, c] in &self.walls {
            let rest = b * y + c;
            if a > 0.0 {
                to = to.min(-rest / a);
            } else if a < 0.0 {
                from = from.max(-rest / a);
            } else if rest > 0.0 {
                to = -FAR;
            }
        }
        let kinks = self.creases().map(|[a, b, c]| -(b * y + c) / a);
        let mut knots: Vec<f64> = kinks
            .chain([from, to])
            .filter(|&x| from <= x && x <= to)
            .collect();
        knots.sort_by(f64::total_cmp);
        let pieces = self
            .pieces
            .iter()
            .map(|&[a, b, c]| [a, b * y + c])
            .collect();
        Line { pieces, knots }
    }

    /// The heights at which walls and creases meet, in order. Slices vary smoothly between them.
    pub fn heights(&self) -> Vec<f64> {
        let lines: Vec<Affine> = self.creases().chain(self.walls.iter().copied()).collect();
        let mut heights = Vec::new();
        for (i, &[a, b, c]) in lines.iter().enumerate() {
            for &[d, e, f] in &lines[..i] {
                let [x, y] = [b * f - c * e, c * d - a * f].map(|minor| minor / (a * e - b * d));
                if self.walls.iter().all(|[a, b, c]| a * x + b * y + c < 1e-9) {
                    heights.push(y);
                }
            }
        }
        heights.sort_by(f64::total_cmp);
        heights.dedup_by(|a, b| *a - *b < 1e-12);
        heights
    }

    /// The integral over y of a function of the slice at y.
    pub fn over_slices(&self, function: impl Fn(f64, Line) -> f64) -> f64 {
        let part = |ends: &[f64]| integrate(ends[0], ends[1], |y| function(y, self.slice(y)));
        self.heights().windows(2).map(part).sum()
    }

    pub fn mean(&self, weight: impl Fn(f64, f64) -> f64) -> f64 {
        self.over_slices(|y, slice| slice.all(|x| weight(x, y)))
    }

    /// P(X > x).
    pub fn tail(&self, x: f64) -> f64 {
        self.mass(&[[-1.0, 0.0, x]])
    }

    /// 𝔼X⁺.
    pub fn positive_part(&self) -> f64 {
        self.within(&[[-1.0, 0.0, 0.0]]).mean(|x, _| x)
    }
}
