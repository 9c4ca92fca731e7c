//! How one radius is measured: the size of a batch, the effort spent on witnesses, and the strata.
//!
//! Trials settle these on draws that the estimate never uses. So the constants here set the speed
//! and how near the witnesses are, and not validity. A *hit* is a point of full weight on which a
//! separator at the radius disagrees with the target. Counts are for a precision of 1%.

use isotrope_numerics::{Points, Seed, Stream, require, simd};
use isotrope_sampling::Law;

use super::atlas::Atlas;
use super::cloud::{Cloud, level, mass_where};
use super::descent::{Descent, Effort};
use super::draws::Focus;
use super::source::{Axes, Scaling, Sieve, Source};
use crate::GeometryError;
use crate::capacity::batch::Reading;
use crate::capacity::design::{EVEN_STRATA, FAR_STRATA, focused, gain, with_equal_strata};
use crate::capacity::sample::distances::Distance;
use crate::capacity::sample::proposal::Proposal;
use crate::resolution::least_counted_radius;

/// From these shares of the smaller class's mass on, a ball may hold far separators, and that mass
/// is most of their distance.
const FAR: f64 = 0.2;
pub const WHOLE_CLASS: f64 = 0.7;
/// The hits of the first, rough cloud, of the atlas, and of a batch.
const ROUGH_HITS: f64 = 150.0;
const ATLAS_HITS: f64 = 4000.0;
const BATCH_HITS: f64 = 1200.0;
/// A cloud is sifted if a ball may be far, or if it has this many points for each hit, as across an empty strip.
const SIFTED_FROM: f64 = 300.0;
/// The hits of the local search, for each coordinate.
const DESCENT_HITS: f64 = 200.0;
/// The weighted draws of a first look at the boundary. Above the radius that follows, plain draws do as well.
const PROBE: f64 = 16_384.0;
const MAX_FOCUSED_RADIUS: f64 = 0.01;
/// The most numbers in one cloud.
const MAX_ENTRIES: f64 = 4e6;
/// Above this dimension the noise of a step outweighs its gain. Up to the next, its results join the atlas.
const MAX_REFINED_DIM: usize = 48;
const MAX_LEARNED_DIM: usize = 12;
/// The share of the precision that a search must gain.
const GAIN_SHARE: f64 = 0.25;
/// The least half-width of the rim, in e-folds of mass. Draws cost far more here than strata do.
const LEAST_RIM: f64 = 0.08;
/// The strata of a trial, for each e-fold of mass and over the whole law.
const TRIAL_STRATA: (f64, usize) = (50.0, 96);

/// One point of each stratum, with the stratum's mass, and a witness for each.
pub struct Picks {
    pub points: Cloud,
    pub witnesses: Vec<Vec<f32>>,
}

/// All that a batch depends on, but for its draws.
pub struct Plan<'a> {
    law: &'a dyn Law,
    source: Source<'a>,
    atlas: Atlas,
    descent: Descent,
    effort: Effort,
    /// A batch has so many pairs of clouds, each from so many draws.
    pairs: usize,
    draws: f64,
    /// Where the mass, in the order of the atlas's scores, is cut into strata.
    edges: Vec<f64>,
}

impl<'a> Plan<'a> {
    /// Witnesses are found on draws of `searched`, and measured on those of `law`. The smaller class
    /// has the mass `class`.
    pub fn new(
        [searched, law]: [&'a dyn Law; 2],
        axes: &'a Axes,
        [class, radius]: [f64; 2],
        precision: f64,
        seed: Seed,
    ) -> Result<Self, GeometryError> {
        let (dim, effort) = (law.dim(), (0.01 / precision).clamp(0.25, 8.0));
        let mut stream = seed.stream(0);
        let (mut source, slab, rate) = source(searched, axes, [class, radius], &mut stream)?;
        let place = (slab, radius >= FAR * class);
        let mut rough = source.cloud(searched, ROUGH_HITS / rate, stream.fork());
        if place.1 || rough.count() as f64 > SIFTED_FROM * ROUGH_HITS {
            source.sieve = Sieve::new(
                Atlas::new(&rough, [radius; 2], place, 8, &mut stream),
                &rough,
            );
            rough = source.cloud(searched, ROUGH_HITS / rate, stream.fork());
        }
        let most_hits = MAX_ENTRIES * ROUGH_HITS / (rough.count() * (dim + 1)) as f64;
        let mut cloud =
            |hits: f64| source.cloud(searched, hits.min(most_hits) / rate, stream.fork());
        let charted = cloud(effort * ATLAS_HITS);
        // A rotation-invariant law is its own spun law.
        let is_refined = dim <= MAX_REFINED_DIM && !law.is_rotation_invariant();
        let stake = (radius - class).abs().clamp(radius / 6.0, radius);
        let refined = f64::from(is_refined) * DESCENT_HITS * (dim + 1) as f64;
        let descent = Descent {
            cloud: cloud(effort * refined),
            stake,
            is_far: place.1,
            radius,
            slab,
        };
        let atlas = Atlas::new(&charted, [radius, stake], place, 1, &mut stream);
        let scores = atlas.scores(&rough);
        let region = mass_where(&rough.masses, [&scores; 2], |score, _| score >= 0.0);
        let region = region.clamp(radius, 1.0);
        if region > 0.3 && matches!(source.scaling, Scaling::None) {
            source.scaling = Scaling::Whole;
        }
        let hits = effort * BATCH_HITS * radius / stake;
        let pairs = (hits / most_hits / 2.0).ceil();
        let edges = |(per_e_fold, equal): (f64, usize)| {
            let edges = Proposal::new(region / 2.0, 3.0 * region).edges(per_e_fold);
            with_equal_strata(edges, if region > 0.1 { equal } else { 1 })
        };
        let mut plan = Self {
            law,
            source,
            atlas,
            descent,
            effort: Effort::None,
            pairs: pairs as usize,
            draws: hits / (2.0 * pairs * rate),
            edges: edges(TRIAL_STRATA),
        };
        if is_refined {
            plan.choose_effort(&charted, GAIN_SHARE * precision, seed.named("effort"));
        }
        let trials = [0, 1].map(|index| plan.batch(seed.named("focus").stream(index)).1);
        plan.edges = focused(
            edges((EVEN_STRATA, FAR_STRATA)),
            &trials,
            &[radius],
            [effort, LEAST_RIM],
        );
        Ok(plan)
    }

    /// Searches as hard as enlarges the region by a share `worthwhile`, after the atlas has learned
    /// from one full search.
    fn choose_effort(&mut self, charted: &Cloud, worthwhile: f64, seed: Seed) {
        let radius = self.descent.radius;
        let trial = |plan: &mut Self, effort, index| {
            plan.effort = effort;
            plan.batch(seed.stream(index))
        };
        let gains = |old: &[Reading], new: &[Reading]| gain(old, new, radius) > worthwhile;
        let (_, mut plain) = trial(self, Effort::None, 0);
        if self.law.dim() > MAX_LEARNED_DIM && !gains(&plain, &trial(self, Effort::HalfStep, 0).1) {
            self.effort = Effort::None;
            return;
        }
        let (picks, mut full) = trial(self, Effort::Full, 0);
        let learns = gains(&plain, &full) && self.law.dim() <= MAX_LEARNED_DIM;
        if learns {
            let is_on_edge = |(_, rho): &Reading| (0.8..1.3).contains(&(rho.value / radius));
            let witnesses = picks.witnesses.into_iter().zip(&full);
            let pencils = witnesses.filter(|(_, at)| is_on_edge(at)).map(|(u, _)| u);
            self.atlas.add(charted, radius, pencils.collect());
        }
        if self.atlas.can_blend() {
            let (picks, readings) = trial(self, Effort::Full, 1);
            self.choose_blend(&picks.points, &readings);
        }
        let index = if learns || self.atlas.can_blend() {
            2
        } else {
            0
        };
        if index > 0 {
            [plain, full] = [Effort::None, Effort::Full].map(|effort| trial(self, effort, 2).1);
        }
        let (_, half) = trial(self, Effort::HalfStep, index);
        self.effort = match (gains(&plain, &half), gains(&plain, &full)) {
            (_, true) if gains(&half, &full) => Effort::Full,
            (false, false) => Effort::None,
            _ => Effort::HalfStep,
        };
    }

    /// Takes the blend whose scores put the least mass of `points` on the wrong side of some level.
    fn choose_blend(&mut self, points: &Cloud, readings: &[Reading]) {
        let blends = [0.0, 0.25, 0.5, 0.75, 1.0];
        let merits = blends.map(|blend| {
            self.atlas.blend = blend;
            let (mut sum, mut best) = (0.0, 0.0_f64);
            for index in descending(&self.atlas.scores(points)) {
                let (mass, rho) = readings[index];
                sum += mass.copysign(self.descent.radius - rho.value);
                best = best.max(sum);
            }
            best
        });
        self.atlas.blend = blends[simd::index_of_greatest(merits)];
    }

    /// The draws of one batch.
    pub fn draws(&self) -> u64 {
        let block = Points::block_count(self.law.dim()) as u64;
        2 * self.pairs as u64 * (self.draws.ceil() as u64).next_multiple_of(block)
    }

    /// The mass of the heaviest stratum.
    pub fn heaviest_stratum(&self) -> f64 {
        let edges = self.edges.iter().map(|edge| edge.min(1.0)).chain([1.0]);
        let widths = edges.scan(0.0, |from, to| Some(to - std::mem::replace(from, to)));
        widths.fold(0.0, f64::max)
    }

    /// A separator that flips `x`.
    pub fn witness(&self, x: &[f32]) -> Vec<f32> {
        self.descent.refine(self.atlas.starts(x), x, self.effort)
    }

    /// The points of one batch, and the distance to each one's witness on all the other draws.
    pub fn batch(&self, mut stream: Stream) -> (Picks, Vec<Reading>) {
        let mut jitter = stream.fork();
        let mut pair = || [(); 2].map(|()| self.source.cloud(self.law, self.draws, stream.fork()));
        let first = pair();
        let (mut points, mut own) = (Cloud::default(), Vec::new());
        for (half, index, mass) in self.stratified(&first, &mut jitter) {
            let mut point = first[half].select(&[index]);
            own.push((half, std::mem::replace(&mut point.masses[0], mass as f32)));
            points.append(&point);
        }
        let witness = |index| self.witness(&points.point(index));
        let witnesses = Vec::from_iter((0..points.count()).map(witness));
        let mut halves = first.map(|cloud| cloud.distances(&witnesses));
        for _ in 1..self.pairs {
            for (sums, cloud) in halves.iter_mut().zip(pair()) {
                simd::update(sums, &cloud.distances(&witnesses), |sum, more| sum + more);
            }
        }
        let reading = |(index, (half, own)): (usize, (usize, f32))| {
            let mut sums = [halves[0][index], halves[1][index]];
            sums[half] -= f64::from(own);
            let [a, b] = sums.map(|sum| sum / (2 * self.pairs) as f64);
            let is_lost = !witnesses[index].iter().all(|entry| entry.is_finite());
            let (value, noise) = (if is_lost { 1.0 } else { a + b }, a - b);
            (f64::from(points.masses[index]), Distance { value, noise })
        };
        let readings = own.into_iter().enumerate().map(reading).collect();
        (Picks { points, witnesses }, readings)
    }

    /// For each stratum of two `clouds`, the cloud and the index of a point drawn by weight, and its mass.
    fn stratified(&self, clouds: &[Cloud; 2], jitter: &mut Stream) -> Vec<(usize, usize, f64)> {
        let scores = clouds.each_ref().map(|cloud| self.atlas.scores(cloud));
        let masses = [&clouds[0].masses[..], &clouds[1].masses[..]].concat();
        let mass = |index: usize| f64::from(masses[index]) / 2.0;
        let order = descending(&scores.concat());
        let whole: f64 = (0..masses.len()).map(mass).sum();
        let edges = self.edges.iter().copied().take_while(|&edge| edge < whole);
        let (mut rank, mut passed, mut start) = (0, 0.0, 0.0);
        let pick = |end: f64| {
            let stratum = end - std::mem::replace(&mut start, end);
            let chosen = end - stratum * jitter.uniform();
            while rank + 1 < order.len() && passed + mass(order[rank]) < chosen {
                passed += mass(order[rank]);
                rank += 1;
            }
            let half = usize::from(*order.get(rank)? >= clouds[0].count());
            Some((half, order[rank] - half * clouds[0].count(), stratum))
        };
        edges.chain([whole]).filter_map(pick).collect()
    }
}

/// The indices of `scores`, from that of the greatest down.
fn descending(scores: &[f32]) -> Vec<usize> {
    // These bits fall as the number rises.
    let key = |score: f32| {
        score.to_bits()
            ^ if score.is_sign_negative() {
                0
            } else {
                u32::MAX >> 1
            }
    };
    let keyed = |(index, &score)| u64::from(key(score)) << 32 | index as u64;
    let mut keys = Vec::from_iter(scores.iter().enumerate().map(keyed));
    keys.sort_unstable();
    keys.into_iter().map(|key| key as u32 as usize).collect()
}

/// How to draw for `radius`, the half-width of the slab that holds twice that mass, and the hits of a draw.
fn source<'a>(
    law: &'a dyn Law,
    axes: &'a Axes,
    [class, radius]: [f64; 2],
    stream: &mut Stream,
) -> Result<(Source<'a>, f32, f64), GeometryError> {
    let (root, mass) = ((law.dim() as f64).sqrt(), (2.0 * radius).min(0.9));
    let focus = |ends: [f64; 2]| Focus::new(law, &axes.target, ends.map(|h| h * axes.deviation));
    // The slab, and the sum of the squared weights in it for each draw.
    let mut probe = |focus: Option<&Focus<'_>>, draws: f64| {
        let (mut points, mut jitter) = (Points::block(law.dim()), stream.fork());
        let (mut sampler, mut nearness, mut weights) = (law.sampler(stream.fork()), vec![], vec![]);
        while (weights.len() as f64) < draws {
            sampler(&mut points);
            let slid = focus.map(|focus| focus.slide(&mut points, &mut jitter));
            let slid = slid.unwrap_or_else(|| vec![1.0; points.count()]);
            weights.extend(slid.into_iter().map(|weight| weight as f32));
            let heights = axes.target.heights(&points).into_iter();
            nearness.extend(heights.map(|h| (axes.deviation / h.abs()) as f32));
        }
        let (least, draws) = (
            level(&nearness, &weights, mass * draws),
            weights.len() as f64,
        );
        simd::map(&mut weights, |weight| weight * weight);
        let squares = mass_where(&weights, [&nearness; 2], |near, _| near >= 0.999 * least);
        (least.abs().recip(), squares / draws)
    };
    let wide = focus([radius / 4.0, 1.0]).filter(|_| radius < MAX_FOCUSED_RADIUS);
    let focused = wide.and_then(|wide| {
        let slab = f64::from(probe(Some(&wide), PROBE).0);
        let focus = focus([slab, (1.0 + root) * slab])?;
        let (slab, squares) = probe(Some(&focus), PROBE);
        // What a separator flips beyond the smaller class is met only by the draws that stay.
        let far = 2.0 * (radius - WHOLE_CLASS * class).max(0.0);
        let rate = radius * radius / (squares / 2.0 + far);
        (rate > 3.0 * radius && squares > 0.0).then_some((Some(focus), slab, rate))
    });
    let (focus, slab, rate) = match focused.filter(|found| found.2 >= least_counted_radius(law)) {
        Some(focused) => focused,
        None => {
            let what = "a radius that is sampled with this bias on this law";
            require(what, radius, least_counted_radius(law)..)?;
            (None, probe(None, 30.0 / radius).0, radius)
        }
    };
    let is_far = radius >= FAR * class;
    let source = Source {
        axes,
        focus,
        reach: if is_far {
            1e100
        } else {
            f64::from(slab) * (3.0 + 2.0 * root)
        },
        // This is a third of the typical weight in the slab.
        least_weight: (radius / rate).min(1.0) / 3.0,
        sieve: None,
        scaling: match radius >= WHOLE_CLASS * class {
            true => Scaling::Classes(class),
            false => Scaling::None,
        },
    };
    Ok((source, slab, rate))
}
