//! The global search: separators all round the edge of the ball, each the last of its pencil.
//!
//! The pencils reach every halfspace, the constant ones and the caps on the far side of the law
//! too. In a low dimension a few hundred of them trace the whole edge. In a high one, the law is
//! spun about the target's normal, which leaves a planar problem in the height and the distance
//! from that axis. The atlas only orders points and starts their searches, so validity depends on
//! no constant here.

use std::collections::BinaryHeap;
use std::f64::consts::PI;

use isotrope_numerics::{Stream, linalg, simd};
use nalgebra::{DMatrix, DVector};

use super::cloud::{Cloud, mass_where, through};

/// Up to this dimension, pencils of the law itself are listed.
const MAX_LISTED_DIM: usize = 5;
/// The pencils of a planar problem for each frame, and as many times more above the plane.
const PENCILS: usize = 64;
const ABOVE_PLANE: usize = 3;
/// A planar problem gets one more between any two that differ on this share of the mass at stake, up to this
/// many times as many. Angles that are closer than the last of these are not parted.
const APART: f64 = 0.3;
const MAX_GROWTH: usize = 8;
const LEAST_TURN: f64 = 1e-6;
/// Above this dimension, a metric would cost more than it gains.
const MAX_METRIC_DIM: usize = 128;
/// A metric that would shorten tilts by a smaller share is not worth its d² operations a point.
const LEAST_GAIN: f64 = 1e-3;
/// The spun law has at least this many points, if a few turns of each can give them.
const SPUN_POINTS: usize = 60_000;
/// Far separators meet the boundary at about this many deviations from the law's centre.
const FAR_SCALE: f32 = 2.0;

/// A centre and a metric across the boundary.
struct Frame {
    centre: DVector<f32>,
    scale: f32,
    /// The inverse root of the metric, but for `scale`; `None` for the identity.
    root: Option<DMatrix<f32>>,
}

impl Frame {
    /// The frame of the whole law.
    fn of_law(across: usize) -> Self {
        Self {
            centre: DVector::zeros(across),
            scale: FAR_SCALE,
            root: None,
        }
    }

    /// The frame of the points with |h| ≤ `slab`. Their covariance is shrunk towards a multiple of the
    /// identity by the share of the gap that is noise.
    fn of_slab(cloud: &Cloud, slab: f32) -> Self {
        let (across, heights) = (cloud.columns.len() - 2, cloud.heights());
        let inside = (0..cloud.count()).filter(|&index| heights[index].abs() <= slab);
        let inside = cloud.select(&Vec::from_iter(inside));
        let shares = DVector::from_vec(inside.masses);
        let shares = &shares / shares.sum();
        let values = inside.columns[1..=across].concat();
        let mut rows = DMatrix::from_vec(shares.len(), across, values);
        let centre = rows.tr_mul(&shares);
        for (mut column, &mean) in rows.column_iter_mut().zip(&centre) {
            column.zip_apply(&shares, |y, share| *y = (*y - mean) * share.sqrt());
        }
        let scale = (rows.norm_squared() / across as f32).sqrt();
        if !scale.is_normal() {
            return Self::of_law(across);
        }
        rows /= scale;
        let root = (2..=MAX_METRIC_DIM).contains(&across).then(|| {
            let identity = DMatrix::<f64>::identity(across, across);
            let gap = (rows.transpose() * &rows).map(f64::from) - &identity;
            let noise = rows.row_iter().map(|row| row.norm_squared().powi(2));
            let trust = 1.0 - f64::from(noise.sum::<f32>()) / gap.norm_squared();
            let gain = trust * trust.abs() * gap.norm_squared() / (2 * across) as f64;
            let metric = (gain > LEAST_GAIN).then(|| identity + gap * trust.min(0.999))?;
            Some(linalg::inverse_root(&metric)?.map(|entry| entry as f32))
        });
        Self {
            centre,
            scale,
            root: root.flatten(),
        }
    }

    /// The distance of each point from the axis of the frame.
    fn radii(&self, cloud: &Cloud) -> Vec<f32> {
        let mut squares = vec![0.0; cloud.count()];
        if let Some(root) = &self.root {
            let coordinate = |axis: usize| self.pencil(root.row(axis).transpose(), 0.0);
            let coordinates = Vec::from_iter((0..root.nrows()).map(coordinate));
            for run in cloud.runs() {
                for u in &coordinates {
                    let values = cloud.margins(u, run.clone());
                    simd::update(&mut squares[run.clone()], &values, |sum, y| sum + y * y);
                }
            }
        } else {
            let unit = self.scale.recip();
            for (column, &mean) in cloud.columns[1..].iter().zip(&self.centre) {
                let add = move |sum, y: f32| sum + ((y - mean) * unit).powi(2);
                simd::update(&mut squares, column, add);
            }
        }
        simd::map(&mut squares, f32::sqrt);
        squares
    }

    /// The pencil whose other entries give tilt·(y − centre)/scale + shift.
    fn pencil(&self, tilt: DVector<f32>, shift: f32) -> Vec<f32> {
        let tilt = tilt / self.scale;
        [&[0.0], tilt.as_slice(), &[shift - tilt.dot(&self.centre)]].concat()
    }

    /// The same for a `tilt` in the coordinates that the metric makes round.
    fn round_pencil(&self, tilt: DVector<f32>, shift: f32) -> Vec<f32> {
        let tilt = self
            .root
            .as_ref()
            .map_or(tilt.clone(), |root| root.tr_mul(&tilt));
        self.pencil(tilt, shift)
    }

    /// The distance of `x` from the axis, and its direction in the round coordinates.
    fn polar(&self, x: &[f32]) -> (f32, DVector<f32>) {
        let y = (DVector::from_column_slice(&x[1..x.len() - 1]) - &self.centre) / self.scale;
        let y = self.root.as_ref().map_or(y.clone(), |root| root * y);
        let length = y.norm().max(1e-20);
        (length, y / length)
    }

    /// The law of (h, one coordinate of y) once y is turned at random about the axis.
    fn spun(&self, cloud: &Cloud, stream: &mut Stream) -> Cloud {
        let (radii, others) = (self.radii(cloud), (self.centre.len() - 1) as f64);
        let turns = (SPUN_POINTS / cloud.count().max(1)).clamp(1, 8);
        let mut normals = vec![0.0; 2 * turns * radii.len()];
        stream.fill_normal(&mut normals);
        // A coordinate of a random unit vector, with Wilson and Hilferty's χ² for the others.
        let spread = (2.0 / (9.0 * others)).sqrt();
        let coordinate = |(&[own, rest], radius): (&[f64; 2], &f32)| {
            let rest = others * (1.0 - spread * spread + spread * rest).max(0.0).powi(3);
            radius * (own / (own * own + rest).sqrt()) as f32
        };
        let across = normals.as_chunks().0.iter().zip(radii.iter().cycle());
        let masses = Vec::from_iter(cloud.masses.iter().map(|mass| mass / turns as f32));
        let heights = cloud.heights().repeat(turns);
        Cloud::planar(
            heights,
            across.map(coordinate).collect(),
            masses.repeat(turns),
        )
    }
}

/// Separators on the edge of a ball.
#[derive(Default)]
struct Edge(Vec<Vec<f32>>);

impl Edge {
    fn new(cloud: &Cloud, radius: f64, pencils: impl Iterator<Item = Vec<f32>>) -> Self {
        Self(pencils.map(|u| cloud.at_distance(u, radius)).collect())
    }

    /// The edge of a planar problem, from `count` even steps of the angle of a `pencil` up to `last`, and more
    /// where it turns fast. Beyond an empty strip, it runs through a thin range of angles.
    fn traced(
        cloud: &Cloud,
        [radius, stake]: [f64; 2],
        (count, last): (usize, f64),
        pencil: impl Fn(f32, f32) -> Vec<f32>,
    ) -> Self {
        let at = |angle: f64| {
            let u = pencil(angle.sin() as f32, angle.cos() as f32);
            (angle, cloud.at_distance(u, radius))
        };
        let mut edge =
            Vec::from_iter((0..=count).map(|step| at(last * step as f64 / count as f64)));
        // The mass on which two members differ, in bits that order as it does, and their places.
        let gap = |edge: &[(f64, Vec<f32>)], places: [usize; 2]| {
            let [a, b] = places.map(|place| cloud.margins(&edge[place].1, 0..cloud.count()));
            let mass = mass_where(&cloud.masses, [&a, &b], |a, b| (a < 0.0) != (b < 0.0));
            (mass.abs().to_bits(), places)
        };
        let mut gaps =
            BinaryHeap::from_iter((0..count).map(|place| gap(&edge, [place, place + 1])));
        while let Some((mass, [from, to])) = gaps.pop()
            && f64::from_bits(mass) > APART * stake
            && edge.len() < MAX_GROWTH * count
        {
            if edge[to].0 - edge[from].0 > LEAST_TURN {
                let middle = edge.len();
                edge.push(at(edge[from].0.midpoint(edge[to].0)));
                gaps.extend([[from, middle], [middle, to]].map(|places| gap(&edge, places)));
            }
        }
        Self(edge.into_iter().map(|(_, u)| u).collect())
    }

    /// Raises each of `scores` to the depth at which a separator flips that point of `cloud`.
    fn raise(&self, scores: &mut [f32], cloud: &Cloud) {
        for run in cloud.runs() {
            let heights = &cloud.heights()[run.clone()];
            for u in &self.0 {
                let margins = cloud.margins(u, run.clone());
                let deeper = |score: f32, margin: f32, h: f32| {
                    let depth = if h < 0.0 { margin } else { -margin };
                    if depth > score { depth } else { score }
                };
                simd::update_from_two(&mut scores[run.clone()], &margins, heights, deeper);
            }
        }
    }

    /// The separator that flips `x` most deeply, and that depth.
    fn deepest(&self, x: &[f32]) -> Option<(f32, &Vec<f32>)> {
        let margin = |u: &[f32]| u.iter().zip(x).map(|(u, x)| u * x).sum::<f32>();
        let depths = self.0.iter().map(|u| (-x[0].signum() * margin(u), u));
        depths.max_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// The edge of one ball, as the law itself has it and as the spun law does in each frame.
pub struct Atlas {
    listed: Edge,
    spun: Vec<(Frame, Edge)>,
    /// The weight of the spun law in a score.
    pub blend: f32,
}

impl Atlas {
    /// The atlas of a ball that stays near the `slab`, or with `is_far` may not. It starts with one
    /// pencil in every `stride`. A turn can change only the `stake` of its radius.
    pub fn new(
        cloud: &Cloud,
        [radius, stake]: [f64; 2],
        (slab, is_far): (f32, bool),
        stride: usize,
        stream: &mut Stream,
    ) -> Self {
        let dim = cloud.columns.len() - 1;
        let (mut listed, mut spun) = (Vec::new(), Vec::new());
        let far = is_far.then(|| (Frame::of_law(dim - 1), 2 * PENCILS / stride));
        let frames = [(Frame::of_slab(cloud, slab), PENCILS / stride)];
        for (frame, count) in frames.into_iter().chain(far) {
            if dim == 2 {
                let pencil = |sin, cos| frame.pencil(DVector::from_element(1, sin), cos);
                listed.extend(Edge::traced(cloud, [radius, stake], (count, 2.0 * PI), pencil).0);
                continue;
            }
            if dim <= MAX_LISTED_DIM {
                let mut normals = vec![0.0; dim * count * ABOVE_PLANE];
                stream.fill_normal(&mut normals);
                let pencils = normals.chunks(dim).map(|entries| {
                    let tilt = DVector::from_fn(dim - 1, |axis, _| entries[axis] as f32);
                    frame.round_pencil(tilt, entries[dim - 1] as f32)
                });
                listed.extend(Edge::new(cloud, radius, pencils).0);
            }
            // The spun law is symmetric, so half of the circle gives the rest. It has no straight edge to
            // hide slivers, so it is traced more coarsely.
            let (planar, half) = (frame.spun(cloud, stream), (count / 2, PI));
            let mut edge = Edge::traced(&planar, [radius; 2], half, |sin, cos| vec![0.0, sin, cos]);
            let mirrored = Vec::from_iter(edge.0.iter().map(|u| vec![u[0], -u[1], u[2]]));
            edge.0.extend(mirrored);
            spun.push((frame, edge));
        }
        Self {
            listed: Edge(listed),
            spun,
            blend: f32::from(dim > 2),
        }
    }

    /// Lists the `pencils` too.
    pub fn add(&mut self, cloud: &Cloud, radius: f64, pencils: Vec<Vec<f32>>) {
        let edge = Edge::new(cloud, radius, pencils.into_iter());
        self.listed.0.extend(edge.0);
    }

    /// Whether a score can blend two kinds.
    pub fn can_blend(&self) -> bool {
        !self.listed.0.is_empty() && !self.spun.is_empty()
    }

    /// For each point, how deep in the region it seems to lie; negative outside it.
    pub fn scores(&self, cloud: &Cloud) -> Vec<f32> {
        let [mut listed, mut spun] = [(); 2].map(|()| vec![-1e30; cloud.count()]);
        if self.blend < 1.0 {
            self.listed.raise(&mut listed, cloud);
        }
        for (frame, edge) in self.spun.iter().filter(|_| self.blend > 0.0) {
            let (heights, masses) = (cloud.heights().to_vec(), cloud.masses.clone());
            edge.raise(
                &mut spun,
                &Cloud::planar(heights, frame.radii(cloud), masses),
            );
        }
        let blend = self.blend;
        simd::update(&mut listed, &spun, |a, b| (1.0 - blend) * a + blend * b);
        listed
    }

    /// Separators that just flip `x`, one from each part of the atlas, the most promising first.
    pub fn starts(&self, x: &[f32]) -> Vec<Vec<f32>> {
        let listed = self.listed.deepest(x).map(|(depth, u)| (depth, u.clone()));
        let spun = self.spun.iter().filter_map(|(frame, edge)| {
            let (radius, direction) = frame.polar(x);
            let (depth, u) = edge.deepest(&[x[0], radius, 1.0])?;
            Some((depth, frame.round_pencil(direction * u[1], u[2])))
        });
        let mut starts = Vec::from_iter(spun);
        starts.sort_by(|a, b| b.0.total_cmp(&a.0));
        let place = if self.blend < 0.5 { 0 } else { starts.len() };
        starts.splice(place..place, listed);
        starts.into_iter().map(|(_, u)| through(u, x)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Just past the smaller class, no number of pencils would trace all the caps of a circle.
    #[test]
    fn the_pencils_of_a_circle_are_limited() {
        let turn = |step: u32| (2.0 * PI * f64::from(step) / 20_000.0).sin_cos();
        let point = |(sin, cos): (f64, f64)| ((cos - 0.999) as f32, sin as f32);
        let (heights, across) = (0..20_000).map(turn).map(point).unzip();
        let cloud = Cloud::planar(heights, across, vec![5e-5; 20_000]);
        let (masses, steps) = ([0.0156, 0.0026], (PENCILS, 2.0 * PI));
        let edge = Edge::traced(&cloud, masses, steps, |sin, cos| vec![0.0, sin, cos]);
        assert_eq!(edge.0.len(), MAX_GROWTH * PENCILS);
    }
}
