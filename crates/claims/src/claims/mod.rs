//! The one list of claims.

mod a2;
mod binary_search;
mod boundary_sampling;
mod cal_labels;
mod confidence_rated;
mod dhm;
mod lemma_2;
mod lemma_3;
mod localization;
mod lower_bound;
mod margin_beats_cal;
mod theorem_4;
pub(crate) mod theorem_5;
mod theorem_6;
mod theta_finite;
mod theta_limsup;
mod theta_sphere;
mod theta_thresholds;

use isotrope_sampling::UnknownName;

use crate::plan::Plan;
use crate::{Check, ClaimError};

/// A statement of the theory.
pub struct Claim {
    /// The name by which a user asks for it.
    pub id: &'static str,
    /// What it is called.
    pub title: &'static str,
    /// What it says.
    pub statement: &'static str,
    /// Its formula in LaTeX, in parts between which a line may break.
    pub latex: &'static [&'static str],
    pub(crate) plan: fn(&mut Plan<'_>) -> Result<(), ClaimError>,
    pub(crate) findings: fn(&[&Check]) -> Vec<String>,
}

/// Every claim, in the order in which they are reported.
pub const CLAIMS: &[Claim] = &[
    lemma_2::CLAIM,
    lemma_3::CLAIM,
    theorem_4::CLAIM,
    theorem_5::CLAIM,
    theorem_6::CLAIM,
    theta_thresholds::CLAIM,
    theta_finite::CLAIM,
    theta_sphere::CLAIM,
    theta_limsup::CLAIM,
    binary_search::CLAIM,
    cal_labels::CLAIM,
    margin_beats_cal::CLAIM,
    dhm::CLAIM,
    a2::CLAIM,
    lower_bound::CLAIM,
    localization::CLAIM,
    confidence_rated::CLAIM,
    boundary_sampling::CLAIM,
];

/// The claim with this id, in any letter case.
pub fn find(id: &str) -> Result<&'static Claim, UnknownName> {
    let found = CLAIMS
        .iter()
        .find(|claim| claim.id.eq_ignore_ascii_case(id));
    found.ok_or_else(|| UnknownName::new("claim", id, CLAIMS.iter().map(|claim| claim.id)))
}
