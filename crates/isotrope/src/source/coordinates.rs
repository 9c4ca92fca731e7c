//! Targets, from a file's own coordinates to those of its law. Each is used as given, or refused.

use isotrope_algorithms::{Class, Hypothesis};
use isotrope_numerics::{Points, Seed, simd};
use isotrope_sampling::{Prepared, unit_vector};

use super::Source;
use crate::Error;

/// A sum whose range is below this share of its terms is constant but for rounding.
const ROUNDING: f64 = 1e-14;

impl Source {
    /// The number of entries of a normal vector.
    pub fn written_dim(&self) -> usize {
        let file = self.file.as_deref();
        file.map_or(self.law.dim(), Prepared::written_dim)
    }

    /// Takes note of the user's normal `w`. It is refused if centring would undo one of its entries.
    pub fn aim(&mut self, w: &[f64]) -> Result<(), Error> {
        let Some(file) = &self.file else {
            return Ok(());
        };
        self.separator(w)?;
        let idle = file.constant_coordinates().find(|&axis| w[axis] != 0.0);
        if let Some(axis) = idle.filter(|_| !self.reading.raw) {
            let (name, entry) = (self.law.name(), axis + 1);
            return Err(format!(
                "the target leaves the affine hull of {name}: coordinate {entry} is constant there, so \
                 centring would drop entry {entry}; make it 0, or with --raw keep it as a bias"
            )
            .into());
        }
        self.target_leaves_hull = file.leaves_hull(w);
        Ok(())
    }

    /// The separator of the law for `w` in a file's own coordinates.
    pub fn separator(&self, w: &[f64]) -> Result<Vec<f64>, Error> {
        let is_zero = |w: &[f64]| w.iter().all(|&entry| entry == 0.0);
        let Some(file) = self.file.as_ref() else {
            return Ok(w.to_vec());
        };
        let separator = file.separator(w);
        let is_constant = is_zero(&separator) || (self.reading.raw && self.is_constant(&separator));
        if is_constant && !is_zero(w) {
            return Err(format!(
                "the target is constant on {}, or too nearly so: it leaves the affine hull at a right \
                 angle, and separates nothing; give another --target",
                self.law.name()
            )
            .into());
        }
        Ok(separator)
    }

    /// Whether w·x has one value on all rows of a data set, or on a block of a body's draws.
    fn is_constant(&self, w: &[f64]) -> bool {
        let law = &*self.law;
        let rows = law
            .row_count()
            .and_then(|count| law.rows(0, count as usize));
        let points = rows.unwrap_or_else(|| {
            let mut points = Points::block(law.dim());
            law.sampler(Seed::new(0).stream(0))(&mut points);
            points
        });
        let term = |(values, weight): (&[f64], &f64)| {
            let (least, most) = simd::extremes(values);
            weight.abs() * most.max(-least)
        };
        let (least, most) = simd::extremes(&points.project(w));
        most - least <= ROUNDING * points.coordinates().zip(w).map(term).sum::<f64>()
    }

    /// The mean and the deviation that a file's line was whitened by, if the law is on one.
    fn line_scale(&self) -> Option<[f64; 2]> {
        match &self.file {
            Some(file) if !self.reading.raw => file.line_scale(),
            _ => Some([0.0, 1.0]),
        }
    }

    /// The law's point for a threshold, or the end of an interval, at `x` in a file's own coordinate.
    pub fn position(&self, x: f64) -> Result<f64, Error> {
        let [mean, deviation] = self.line_scale().ok_or_else(|| {
            let name = self.law.name();
            format!("a threshold or an interval as --target needs a density in one coordinate, which {name} is not")
        })?;
        Ok((x - mean) / deviation)
    }

    /// The target in `class` if the user gives none, and its entries as the user would give them.
    pub fn usual_target(&self, class: &Class) -> Result<(Hypothesis, Vec<f64>), Error> {
        let [mean, deviation] = self.line_scale().unwrap_or([0.0, 1.0]);
        let written = |places: &[f64]| places.iter().map(|y| mean + deviation * y).collect();
        Ok(match class {
            Class::Thresholds => (Hypothesis::Threshold(0.0), written(&[0.0])),
            Class::Intervals => (Hypothesis::Interval([-0.1, 0.1]), written(&[-0.1, 0.1])),
            _ => {
                let dim = self.written_dim();
                let mut axes = (0..dim).map(|axis| unit_vector(dim, [axis]));
                let varying = |axis: Vec<f64>| Some((self.separator(&axis).ok()?, axis));
                let (w, axis) = axes.find_map(varying).ok_or("the law is a single point")?;
                (Hypothesis::Halfspace(w), axis)
            }
        })
    }
}
