//! The draws of one batch: fibres across the boundary, points on them, and distances measured on them.

pub mod cdf;
pub mod distances;
pub mod fibres;
pub mod product;
pub mod proposal;
pub mod strata;
pub mod whitening;
