//! The integral of r·Φ along one ray of the contour, by Filon's rule on panels that grow.
//!
//! Far out, Φ is a sum of a few waves times a slowly falling amplitude. The waves are integrated exactly,
//! so a panel can be several times as long as the one before, however slowly Φ falls. Where each wave has an
//! amplitude of its own, as those of a tabulated transform do, the ray forks into a branch for each.

use std::f64::consts::FRAC_PI_2;

use isotrope_numerics::filon::{FILON, Filon};
use isotrope_numerics::simd::InstructionSet;
use isotrope_numerics::simd::complex::{self, Complex, Lanes};
use isotrope_sampling::Column;
use isotrope_sampling::planar::Point;

use super::transform::{Contour, Fork, Transform, Values};

const NODES: usize = Lanes::COUNT;
/// The most uniform blocks that are split on a panel, and the most waves that they may make. With more,
/// Φ falls fast enough for short panels. These and the next four set only the speed.
const MAX_SPLIT: usize = 5;
const MAX_WAVES: usize = 1 << MAX_SPLIT;
/// The length of the first panel, at a tight tolerance and at one above [`LOOSE`].
const FIRST_WIDTHS: [f64; 2] = [4.0, 7.0];
const LOOSE: f64 = 1e-4;
/// A panel is this many times as long as the last: after one that failed, one that passed, and one that passed easily.
const GROWTH: [f64; 3] = [0.4, 3.0, 6.0];
/// While a tabulated block swings between two waves, panels stay short. They then grow by this factor, and
/// each gets this share of the tolerance.
const GROWTH_IF_SWINGING: f64 = 1.3;
const SHARE_IF_SWINGING: f64 = 0.05;
/// The most panels that a ray tries. What they leave is part of its error.
const MAX_PANELS: usize = 400;
/// A panel's error is estimated from so many complex Legendre coefficients. Validity depends on it.
const ERROR_TERMS: usize = 3;
/// An amplitude that is interpolated to this share of its size may be limited by rounding.
const NOISE: f64 = 1e-9;

/// weight·e^(i·frequency·r), from one choice of an end for each summand that is split.
#[derive(Clone, Copy)]
struct Wave {
    weight: f64,
    frequency: f64,
    /// For each block that is split, the sum of its chosen ends.
    ends: [f64; MAX_SPLIT],
}

/// Integrates along rays, and sums the gradients of their integrals with given weights.
pub(super) struct Rays<'a> {
    transform: &'a Transform<'a>,
    contour: &'a Contour,
    rule: &'static Filon,
    values: Values,
    split: Vec<usize>,
    waves: Vec<Wave>,
    /// The blocks that are tabulated, each with its column on the contour.
    columns: Vec<(usize, &'a Column)>,
    /// Node by node, the gradient in the load of each block, then in the apex and in the second side.
    gradient: Vec<[[f64; NODES]; 2]>,
}

/// r·Φ/Φ(centre) on a panel, without its waves and without the steady turn of its phase.
struct Amplitude {
    at_nodes: Lanes,
    /// The rate of that turn.
    drift: f64,
    middle: f64,
    half: f64,
}

impl<'a> Rays<'a> {
    pub fn new(transform: &'a Transform<'a>, contour: &'a Contour) -> Self {
        let column = |(index, block): (usize, &super::Block<'a>)| {
            Some((
                index,
                block.cumulant.column(block.load.dot(&contour.centre))?,
            ))
        };
        Self {
            columns: transform
                .blocks
                .iter()
                .enumerate()
                .filter_map(column)
                .collect(),
            transform,
            contour,
            rule: &FILON,
            values: Values::default(),
            split: Vec::new(),
            waves: Vec::new(),
            gradient: vec![[[0.0; NODES]; 2]; transform.blocks.len() + 2],
        }
    }

    /// The gradient so far. The sum then starts afresh.
    pub fn take_gradient(&mut self) -> Vec<Point> {
        let total = |sums: &mut _| std::mem::take(sums);
        let sums = self.gradient.iter_mut().map(total);
        sums.map(|sums: [[f64; NODES]; 2]| sums.map(|lanes| lanes.iter().sum()).into())
            .collect()
    }

    /// Re ∫ r·Φ(centre + i·r·`direction`)/Φ(centre) dr over r > 0, and its error, which aims at `tolerance`.
    /// Its gradient is added with this `weight`.
    pub fn integrate(&mut self, direction: Point, weight: f64, tolerance: f64) -> [f64; 2] {
        let width = FIRST_WIDTHS[usize::from(tolerance > LOOSE)];
        self.branch(direction, weight, tolerance, (0.0, width))
    }

    fn is_forked(&self, index: usize) -> bool {
        self.values.forks.iter().any(|fork| fork.block == index)
    }

    /// The blocks whose two waves are of like size, and are not yet taken apart.
    #[inline(always)]
    fn swinging(&self) -> impl Iterator<Item = (usize, &'a Column)> {
        let columns = self.columns.iter().copied();
        columns.filter(|&(index, column)| column.has_two_near_ends() && !self.is_forked(index))
    }

    /// The terms into which a block falls from the radius `from` on, if there is a new such block.
    fn next_fork(&self, direction: Point, from: f64) -> Option<impl Iterator<Item = Fork> + use<>> {
        let blocks = &self.transform.blocks;
        let is_due = |&&(index, column): &&(usize, &Column)| {
            from * blocks[index].load.dot(&direction).abs() > column.far() && !self.is_forked(index)
        };
        let &(block, column) = self.columns.iter().find(is_due)?;
        let most = blocks[block].count * (column.wave_count() - 1);
        Some((0..=most).map(move |flips| Fork { block, flips }))
    }

    /// As [`integrate`](Self::integrate), for the term that the forks choose, from a first `panel` on.
    fn branch(
        &mut self,
        direction: Point,
        weight: f64,
        tolerance: f64,
        panel: (f64, f64),
    ) -> [f64; 2] {
        InstructionSet::best().run(
            #[inline(always)]
            || {
                let (mut from, mut width) = panel;
                let (mut value, mut error, mut rest, mut has_failed) =
                    (0.0, 0.0, f64::INFINITY, false);
                for _ in 0..MAX_PANELS {
                    if let Some(forks) = self.next_fork(direction, from) {
                        let is_last = self.values.forks.len() + 1 == self.columns.len();
                        let panel = (from, if is_last { from } else { width });
                        for fork in forks {
                            self.values.forks.push(fork);
                            let [part, slip] = self.branch(direction, weight, tolerance, panel);
                            (value, error) = (value + part, error + slip);
                            self.values.forks.pop();
                        }
                        return [value, error];
                    }
                    self.split_waves(direction, from, width);
                    let amplitude = self.amplitude(direction, from, width);
                    let (slip, is_noise) = self.error_of(&amplitude);
                    let is_swinging = self.swinging().any(|(index, column)| {
                        let rate = self.transform.blocks[index].load.dot(&direction);
                        rate.abs() * column.deviation * width > 1.0
                    });
                    let share = if is_swinging { SHARE_IF_SWINGING } else { 1.0 };
                    if slip > share * tolerance && !is_noise {
                        (width, has_failed) = (width * GROWTH[0], true);
                        continue;
                    }
                    value += self.add_panel(&amplitude, weight);
                    (error, rest) = (error + slip, self.beyond(&amplitude, direction));
                    if rest <= tolerance {
                        break;
                    }
                    from += width;
                    if !std::mem::take(&mut has_failed) {
                        width *= match is_swinging {
                            true => GROWTH_IF_SWINGING,
                            false => GROWTH[1 + usize::from(slip < tolerance / 30.0)],
                        };
                    }
                }
                [value, error + rest]
            },
        )
    }

    /// For a uniform block, Re s and the rate of Im s along the ray, where its transform is sinh(s)/s.
    #[inline(always)]
    fn argument(&self, index: usize, direction: Point) -> Option<(f64, f64)> {
        let block = &self.transform.blocks[index];
        let load = block.load * block.cumulant.support.1;
        let is_split = block.cumulant.is_uniform && self.transform.divisor_variance == 0.0;
        is_split.then(|| (load.dot(&self.contour.centre), load.dot(&direction)))
    }

    /// Splits the uniform blocks that turn fastest on the panel, as far as |s| ≥ 1 keeps their waves from cancelling.
    #[inline(always)]
    fn split_waves(&mut self, direction: Point, from: f64, width: f64) {
        let mut split = std::mem::take(&mut self.split);
        split.clear();
        let argument = |index| self.argument(index, direction).unwrap_or_default();
        split.extend((0..self.transform.blocks.len()).filter(|&index| {
            let (tilt, rate) = argument(index);
            rate.abs() * width > 3.0 && tilt * tilt + (rate * from).powi(2) >= 1.0
        }));
        split.sort_unstable_by(|&a, &b| argument(b).1.abs().total_cmp(&argument(a).1.abs()));
        self.waves.clear();
        self.waves.push(Wave {
            weight: 1.0,
            frequency: 0.0,
            ends: [0.0; MAX_SPLIT],
        });
        let mut place = 0;
        split.retain(|&index| {
            let (block, known) = (&self.transform.blocks[index], self.waves.len());
            if known * (block.count + 1) > MAX_WAVES {
                return false;
            }
            // (e^s − e^−s)ⁿ by the binomial theorem, over its greatest term.
            let (count, tilt) = (block.count as f64, block.load.dot(&self.contour.centre));
            let end = block.cumulant.support.1.copysign(tilt);
            let (mut weight, ratio) = (1.0, -(-2.0 * end * tilt).exp());
            for flips in (0..=block.count).map(|flips| flips as f64) {
                let ends = end * (count - 2.0 * flips);
                for old in 0..known {
                    let mut wave = self.waves[old];
                    wave.weight *= weight;
                    wave.frequency += ends * block.load.dot(&direction);
                    wave.ends[place] = ends;
                    self.waves.push(wave);
                }
                weight *= ratio * (count - flips) / (flips + 1.0);
            }
            self.waves.drain(..known);
            place += 1;
            true
        });
        self.split = split;
    }

    #[inline(always)]
    fn amplitude(&mut self, direction: Point, from: f64, width: f64) -> Amplitude {
        let (half, middle, nodes) = (width / 2.0, from + width / 2.0, self.rule.nodes);
        for (axis, z) in self.values.z.iter_mut().enumerate() {
            let (centre, rate) = (self.contour.centre[axis], direction[axis]);
            for (lane, node) in nodes.iter().enumerate() {
                z.set(lane, Complex::new(centre, rate * (middle + half * node)));
            }
        }
        self.transform.evaluate(&self.split, &mut self.values);
        let values = &self.values;
        // The median of three passes over a node that lies near a zero of Φ.
        let mut passes = [0.0; 3];
        for (pass, lane) in passes.iter_mut().zip([5, 7, 9]) {
            let swing = |(index, column): (usize, &Column)| {
                let (block, slope) = (
                    &self.transform.blocks[index],
                    values.cumulants[index][1].re[lane],
                );
                block.count as f64 * block.load.dot(&direction) * (slope - column.mean)
            };
            *pass = self.transform.slope(values, lane, direction).re
                - self.swinging().map(swing).sum::<f64>();
        }
        let [a, b, c] = passes;
        let (drift, log_height) = (a.min(b).max(a.max(b).min(c)), self.contour.log_height);
        let at_nodes = Lanes::from_fn(
            #[inline(always)]
            |lane| {
                let offset = half * nodes[lane];
                let smooth = values.log.at(lane) - Complex::new(log_height, drift * offset);
                let poles = values.poles[0].at(lane) * values.poles[1].at(lane);
                complex::exp(smooth) * poles * (middle + offset)
            },
        );
        Amplitude {
            at_nodes,
            drift,
            middle,
            half,
        }
    }

    /// The error of the rule on a panel, and whether that may be only rounding.
    #[inline(always)]
    fn error_of(&self, amplitude: &Amplitude) -> (f64, bool) {
        let Lanes { re, im } = &amplitude.at_nodes;
        let remainder = self.rule.remainder(re, ERROR_TERMS) + self.rule.remainder(im, ERROR_TERMS);
        let size = re[4].abs() + im[4].abs();
        // What an interpolant misses cancels against a fast wave, unless it has a wave of its own.
        let reach = |wave: &Wave| match remainder < 0.01 * size {
            true => (amplitude.half / 4.0).min((amplitude.drift + wave.frequency).abs().recip()),
            false => amplitude.half / 2.0,
        };
        let reaches = self
            .waves
            .iter()
            .map(|wave| wave.weight.abs() * reach(wave));
        (remainder * reaches.sum::<f64>(), remainder <= NOISE * size)
    }

    /// The real part of the panel's integral. Its gradient is added with this `weight`.
    #[inline(always)]
    fn add_panel(&mut self, amplitude: &Amplitude, weight: f64) -> f64 {
        let (rule, transform, values) = (self.rule, self.transform, &self.values);
        let (mut plain, mut by_end) = (Lanes::default(), [Lanes::default(); MAX_SPLIT]);
        for wave in &self.waves {
            let factor =
                complex::cis(wave.frequency * amplitude.middle) * (wave.weight * amplitude.half);
            let bessel = rule.bessel((amplitude.drift + wave.frequency) * amplitude.half);
            for (l, &j) in bessel.iter().enumerate() {
                plain.add(l, factor * j);
            }
            for (sums, end) in by_end.iter_mut().zip(&wave.ends[..self.split.len()]) {
                for (l, &j) in bessel.iter().enumerate() {
                    sums.add(l, factor * end * j);
                }
            }
        }
        let weights = rule.weights_from(&plain);
        let terms = Lanes::from_fn(
            #[inline(always)]
            |lane| weights.at(lane) * amplitude.at_nodes.at(lane),
        );
        let (blocks, zeta) = (transform.blocks.len(), &values.zeta);
        for (index, block) in transform.blocks.iter().enumerate() {
            let (slopes, count) = (&values.cumulants[index][1], block.count as f64);
            add_products(
                &mut self.gradient[index],
                &terms,
                slopes,
                zeta,
                weight * count,
            );
        }
        for (&index, sums) in self.split.iter().zip(&by_end) {
            let weights = rule.weights_from(sums);
            add_products(
                &mut self.gradient[index],
                &weights,
                &amplitude.at_nodes,
                zeta,
                weight,
            );
        }
        let leverage = Lanes::from_fn(
            #[inline(always)]
            |lane| transform.leverage(values, lane),
        );
        add_products(&mut self.gradient[blocks], &terms, &leverage, zeta, -weight);
        add_products(
            &mut self.gradient[blocks + 1],
            &terms,
            &values.poles[1],
            &values.z,
            -weight,
        );
        terms.re.iter().sum()
    }

    /// An estimate from above of the integral beyond a panel, from the envelope of |r·Φ| at its last node.
    #[inline(always)]
    fn beyond(&self, amplitude: &Amplitude, direction: Point) -> f64 {
        const LAST: usize = NODES - 1;
        let (values, radius) = (
            &self.values,
            amplitude.middle + amplitude.half * self.rule.nodes[LAST],
        );
        let (mut slope, mut lift, mut bandwidth) =
            (self.transform.slope(values, LAST, direction), 0.0, 0.0);
        for (index, block) in self.transform.blocks.iter().enumerate() {
            let Some((tilt, rate)) = self
                .argument(index, direction)
                .filter(|_| !self.split.contains(&index))
            else {
                continue;
            };
            let (count, s) = (block.count as f64, Complex::new(tilt, rate * radius));
            bandwidth += 2.0 * count * rate.abs();
            // From its first crest on, |sinh s| swings below cosh(Re s).
            if s.im.abs() > FRAC_PI_2 {
                let [value, own_slope] = values.cumulants[index]
                    .each_ref()
                    .map(|lanes| lanes.at(LAST));
                let ln_cosh = tilt.abs() + (-2.0 * tilt.abs()).exp().midpoint(1.0).ln();
                lift += count * (ln_cosh - 0.5 * s.norm_sqr().ln() - value.re);
                slope -=
                    (own_slope * block.load.dot(&direction) + complex::recip(s) * rate) * count;
            }
        }
        for &(index, column) in &self.columns {
            let block = &self.transform.blocks[index];
            let (count, rate) = (block.count as f64, block.load.dot(&direction));
            let (own_slope, spread) = (values.cumulants[index][1].at(LAST), column.deviation);
            let (frequency, is_forked) = ((rate * radius * spread).abs(), self.is_forked(index));
            if !is_forked {
                bandwidth += 4.0 * count * spread * rate.abs();
            }
            if frequency > FRAC_PI_2 {
                // The envelope is taken to fall as slowly as that of a jump.
                let power = frequency * frequency / (1.0 + frequency * frequency);
                slope.im += count * (power / radius - own_slope.im * rate);
            }
            if frequency > FRAC_PI_2 && !is_forked {
                // For two waves at ±√3·σ, |M|² + |M′|²/3σ² does not swing.
                let swing = own_slope - column.mean;
                lift += count * (swing.norm_sqr() / (3.0 * spread * spread)).ln_1p() / 2.0;
                slope.re -= count * swing.re * rate;
            }
        }
        // The envelope falls like r to this power, and faster later.
        let power = radius * slope.im - 1.0;
        let without_waves = radius / (power - 1.0).max(0.0);
        let reach = |wave: &Wave| {
            let least_rate = ((slope.re + wave.frequency).abs() - bandwidth).max(0.0);
            without_waves.min(if power > 0.0 {
                2.0 / least_rate
            } else {
                f64::INFINITY
            })
        };
        let reaches = self
            .waves
            .iter()
            .map(|wave| wave.weight.abs() * reach(wave));
        let envelope = (values.log.re[LAST] - self.contour.log_height + lift).exp() * radius;
        let poles = values.poles[0].at(LAST) * values.poles[1].at(LAST);
        envelope * poles.norm_sqr().sqrt() * reaches.sum::<f64>()
    }
}

/// Adds `weight`·Re(a·b·z) to `sums`, in each lane and for each of the two coordinates of z.
#[inline(always)]
fn add_products(sums: &mut [[f64; NODES]; 2], a: &Lanes, b: &Lanes, z: &[Lanes; 2], weight: f64) {
    let [first, second] = sums;
    for lane in 0..NODES {
        let product = a.at(lane) * b.at(lane) * weight;
        first[lane] += (product * z[0].at(lane)).re;
        second[lane] += (product * z[1].at(lane)).re;
    }
}
