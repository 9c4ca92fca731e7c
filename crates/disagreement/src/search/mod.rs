//! The search for the worst pair of separators.
//!
//! A random pair in high dimension sees a nearly Gaussian plane, so the worst has to be looked
//! for: by quadrature on each plane whose marginal is known, and by stochastic gradient steps over
//! all planes. The draws that choose a pair never score it.

mod ascent;
mod climber;
pub(crate) mod in_plane;
mod reduced;
mod starts;

use std::f64::consts::FRAC_PI_2;

use isotrope_numerics::{Goal, Seed, require, simd};
use isotrope_sampling::{Law, Split};

use crate::wedge::{self, Wedge};
use crate::{GeometryError, Pair, Plane};

/// Theorem 5 speaks of angles below π/2.
pub const WIDEST_ACUTE_ANGLE: f64 = FRAC_PI_2 - 1e-6;

/// The constant for which a pair is to be the worst.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Constant {
    c1: Option<f64>,
}

impl Constant {
    /// Lemma 3's c: the least d_D(u, v)/θ(u, v).
    pub const C: Self = Self { c1: None };

    /// Theorem 5's c₂: the least margin at which every ratio is at most `c1`, in [1e-9, 1].
    pub fn c2(c1: f64) -> Result<Self, GeometryError> {
        Ok(Self {
            c1: Some(require("c1", c1, 1e-9..=1.0)?),
        })
    }

    /// The c₁ that a c₂ belongs to; `None` for c.
    pub fn c1(self) -> Option<f64> {
        self.c1
    }

    /// The least angle at which the rows of a data set can score it: about 300 rows then lie in a
    /// wedge, or 50 in the event of Theorem 5. It is 0 for any other law.
    pub fn least_angle_for_rows(self, law: &dyn Law) -> f64 {
        let Some(rows) = Split::of(law).score.row_count() else {
            return 0.0;
        };
        (self.c1.map_or(1000.0, |c1| 50.0 / c1) / rows as f64).clamp(0.02, 1.5)
    }

    /// The least angle at which sampling can score it on `plane`.
    pub fn least_angle(self, law: &dyn Law, plane: &Plane) -> f64 {
        wedge::resolvable_angle(law, plane).max(self.least_angle_for_rows(law))
    }

    /// 1 if greater values are worse, and −1 if smaller ones are.
    pub(crate) fn sense(self) -> f64 {
        if self.c1.is_some() { 1.0 } else { -1.0 }
    }
}

/// The search for one constant.
struct Search {
    constant: Constant,
    starts: Vec<Pair>,
    finalists: Vec<Pair>,
    /// The margin at which pairs compare: 0 for c.
    margin: f64,
}

impl Search {
    /// Begins with the `known` pairs, and the worst on each plane whose marginal is known.
    fn new(law: &dyn Law, constant: Constant, known: &[Pair]) -> Result<Self, GeometryError> {
        let exact = in_plane::worst_pairs(law, constant)?;
        let needed = exact.first().map_or(1.0, |best| best.1);
        let exact = exact.into_iter().map(|(pair, _)| pair);
        let known = known
            .iter()
            .filter(|pair| pair.plane().v().len() == law.dim());
        Ok(Self {
            constant,
            starts: known.clone().cloned().chain(exact.clone()).collect(),
            finalists: exact.take(1).chain(known.cloned()).collect(),
            margin: constant.c1().map_or(0.0, |_| needed),
        })
    }

    /// The worst finalist. One that is scored exactly gives way only to one that is clearly worse.
    fn choose(mut self, law: &dyn Law, seed: Seed) -> Result<Pair, GeometryError> {
        let precision = self.constant.c1().map_or(0.003, |_| 0.02);
        let goal = Goal::new(precision, 0.05)?.at_most(200_000_000 / law.cost());
        let mut scores = Vec::new();
        for pair in &self.finalists {
            let wedges = [Wedge::new(pair.angle(), self.margin)?];
            let ratio = wedge::ratios(Split::of(law).choose, pair.plane(), &wedges, seed, &goal)?;
            let score = ratio[0].map(|ratio| self.constant.sense() * ratio);
            scores.push(score.lower.midpoint(score.value));
        }
        Ok(self.finalists.swap_remove(simd::index_of_greatest(scores)))
    }
}

/// The worst pair found for `constant`, under an isotropic law of dimension 2 or more.
///
/// Above the plane, the `known` pairs of that dimension compete with what the search finds.
pub fn worst_pair(
    law: &dyn Law,
    constant: Constant,
    known: &[Pair],
    seed: Seed,
) -> Result<Pair, GeometryError> {
    Ok(worst_pairs(law, &[constant], known, seed)?.swap_remove(0))
}

/// The [`worst_pair`] for each of `constants`, on draws that are made once for all.
pub fn worst_pairs(
    law: &dyn Law,
    constants: &[Constant],
    known: &[Pair],
    seed: Seed,
) -> Result<Vec<Pair>, GeometryError> {
    require("the dimension of a pair of separators", law.dim(), 2..)?;
    let searches = constants
        .iter()
        .map(|&constant| Search::new(law, constant, known));
    let mut searches = searches.collect::<Result<Vec<_>, _>>()?;
    if (law.dim() == 2 || law.is_rotation_invariant()) && !law.exact_planes().is_empty() {
        return Ok(searches
            .iter()
            .map(|search| search.finalists[0].clone())
            .collect());
    }
    ascent::climb(law, &mut searches, seed.named("ascent"))?;
    let choose = |search: Search| search.choose(law, seed.named("choice"));
    searches.into_iter().map(choose).collect()
}
