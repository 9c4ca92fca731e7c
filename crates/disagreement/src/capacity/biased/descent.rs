//! The local search: turns a separator about a point, towards a lower distance from the target.
//!
//! Only the points in a window around the separator's boundary feel a small turn. With k a kernel
//! on that window, the gradient of the distance is −Σ k·sign(h)·x, and its curvature is about a
//! multiple of C = Σ k·x·xᵀ. So the step does not depend on the coordinates, and a sliver is
//! searched as well as a round cap. Any result is a witness, so validity depends on no constant here.

use isotrope_numerics::linalg;
use isotrope_numerics::simd::{self, InstructionSet};
use nalgebra::{DMatrix, DVector};

use super::cloud::{Cloud, mass_where, through};

/// The window holds this share of the mass that is at stake.
const WINDOW: f64 = 0.6;
/// A start whose distance is below the first share of the radius needs no search, and one that is
/// above the second is given up: at once in a small ball, and otherwise after two steps.
const HOPEFUL: [f64; 2] = [0.87, 1.5];
/// A search ends once a step promises to lower the distance by less than this share of the stake.
const LEAST_GAIN: f64 = 4e-3;

/// How far a start is refined.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    None,
    /// Half a step from the best start, which takes most of the gain and little of the noise.
    HalfStep,
    /// Up to eight steps from every start, or from the best in a small ball, where the distance is nearly convex.
    Full,
}

pub struct Descent {
    /// Draws that no estimate uses.
    pub cloud: Cloud,
    pub radius: f64,
    /// The part of the radius that a turn can change: all, or what it has beyond the smaller class.
    pub stake: f64,
    /// A first guess at the half-width of a window.
    pub slab: f32,
    /// Whether the ball may hold far separators.
    pub is_far: bool,
}

impl Descent {
    /// The best separator that flips `x`, of those that the `starts` lead to.
    pub fn refine(&self, starts: Vec<Vec<f32>>, x: &[f32], effort: Effort) -> Vec<f32> {
        let (tried, steps, stride) = match effort {
            Effort::None => (0, 0, 0.0),
            Effort::HalfStep => (1, 1, 0.5),
            Effort::Full if self.is_far => (starts.len(), 8, 1.0),
            Effort::Full => (1, 8, 1.0),
        };
        let mut best = (f64::INFINITY, starts[0].clone());
        for start in starts.into_iter().take(tried) {
            let found = self.descend(start, x, steps, stride);
            if found.0 < best.0 {
                best = found;
            }
            if best.0 < HOPEFUL[0] * self.radius {
                break;
            }
        }
        best.1
    }

    /// The least distance that a search from `u` meets, and its separator. The last step may overshoot a sliver.
    fn descend(
        &self,
        mut u: Vec<f32>,
        x: &[f32],
        mut steps: u32,
        mut stride: f64,
    ) -> (f64, Vec<f32>) {
        let (all, mut best) = (0..self.cloud.count(), (f64::INFINITY, u.clone()));
        let length = u[..u.len() - 1]
            .iter()
            .fold(0.0_f32, |sum, &u| sum.hypot(u));
        let mut width = length * self.slab / 2.0;
        // The last step, and the rate at which the distance fell along it at its start.
        let mut last: Option<(DVector<f64>, f64)> = None;
        for step in 0.. {
            let margins = self.cloud.margins(&u, all.clone());
            let distance = self.cloud.disagreement(&margins, all.clone());
            if distance < best.0 {
                best = (distance, u.clone());
            }
            let [sure, hopeless] = HOPEFUL.map(|share| share * self.radius);
            if step == steps
                || distance < sure
                || (step >= 2 * u32::from(self.is_far) && distance > hopeless)
            {
                break;
            }
            let mass = self.fit_window(&margins, &mut width);
            let Some((pull, newton)) = self.newton(&u, x, &margins, width) else {
                break;
            };
            if let Some((before, rate)) = &last {
                // The secant rule: if that rate is unchanged the step was too short.
                stride *= (1.0 - pull.dot(before) / rate).max(0.4).recip().max(0.3);
            }
            // Over the density at the boundary, a mass is a length.
            let reach = 2.0 * f64::from(width) * self.stake / mass;
            let rate = pull.dot(&newton);
            let moved = u
                .iter()
                .zip(&newton)
                .map(|(u, step)| u + (stride * reach * step) as f32);
            u = through(moved.collect(), x);
            if stride * rate / 2.0 < LEAST_GAIN {
                steps = step + 1;
            }
            last = Some((newton, rate));
        }
        best
    }

    /// Changes `width` until about the right mass has margins within it, and gives that mass.
    fn fit_window(&self, margins: &[f32], width: &mut f32) -> f64 {
        let within =
            |width: f32| mass_where(&self.cloud.masses, [margins; 2], |m, _| m.abs() < width);
        let (wanted, mut mass) = (WINDOW * self.stake, within(*width));
        for _ in 0..12 {
            if (0.75..1.33).contains(&(mass / wanted)) {
                break;
            }
            *width *= (wanted / mass).powf(0.7).clamp(0.2, 4.0) as f32;
            mass = within(*width);
        }
        mass
    }

    /// The mean of sign(h)·x over the window, and the step that C gives for it. That step keeps `x` on the
    /// boundary, and has no part along `u`.
    fn newton(
        &self,
        u: &[f32],
        x: &[f32],
        margins: &[f32],
        width: f32,
    ) -> Option<(DVector<f64>, DVector<f64>)> {
        let inside = within(margins, width);
        let kernel = |&i: &usize| self.cloud.masses[i] * (1.0 - (margins[i] / width).powi(2));
        let mut roots = Vec::from_iter(inside.iter().map(|index| f64::from(kernel(index))));
        simd::map(&mut roots, f64::sqrt);
        let weighted = |column: &Vec<f32>| {
            let values = inside.iter().zip(&roots);
            Vec::from_iter(values.map(|(&index, root)| f64::from(column[index]) * root))
        };
        let columns = Vec::from_iter(self.cloud.columns.iter().map(weighted));
        let signs = Vec::from_iter(roots.iter().zip(&columns[0]).map(|(k, &h)| k.copysign(h)));
        let (size, whole) = (columns.len(), simd::dot(&roots, &roots));
        let pull = DVector::from_fn(size, |row, _| simd::dot(&columns[row], &signs) / whole);
        let mut moments = DMatrix::zeros(size, size);
        for row in 0..size {
            for column in 0..=row {
                moments[(row, column)] = simd::dot(&columns[row], &columns[column]) / whole;
            }
            moments[(row, row)] *= 1.0 + 1e-9;
        }
        let factor = linalg::cholesky(moments).filter(|_| inside.len() > 2 * size)?;
        let [u, x] = [u, x].map(|v| DVector::from_fn(size, |row, _| f64::from(v[row])));
        let (mut step, normal) = (factor.solve(&pull), factor.solve(&x));
        step -= &normal * (x.dot(&step) / x.dot(&normal));
        let lower = factor.unpack();
        let [along, own] = [&step, &u].map(|v| lower.tr_mul(v));
        step -= u * (along.dot(&own) / own.norm_squared());
        step.sum().is_finite().then_some((pull, step))
    }
}

/// The indices of the `margins` that are less than `width` in size.
fn within(margins: &[f32], width: f32) -> Vec<usize> {
    let mut marks = vec![0_u8; margins.len().next_multiple_of(8)];
    InstructionSet::best().run(
        #[inline(always)]
        || {
            for (mark, margin) in marks.iter_mut().zip(margins) {
                *mark = u8::from(margin.abs() < width);
            }
        },
    );
    // Few are marked, so they are read 64 at a time. The product packs eight marks into one byte.
    let packed =
        |marks: &[u8; 8]| u64::from_le_bytes(*marks).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let mut indices = Vec::with_capacity(margins.len() / 8);
    for (word, marks) in marks.as_chunks().0.chunks(8).enumerate() {
        let mut bits = marks
            .iter()
            .rfold(0, |bits, marks| bits << 8 | packed(marks));
        while bits != 0 {
            indices.push(64 * word + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
    indices
}
