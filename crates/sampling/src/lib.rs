//! Probability laws on ℝᵈ: draw from one, and read its density and marginals where they are known.
//!
//! ```
//! use isotrope_numerics::{Moments, Points, Seed};
//!
//! let law = isotrope_sampling::catalogue::build("simplex", 5)?;
//! let mut points = Points::zeros(100_000, law.dim());
//! law.sampler(Seed::new(1).stream(0))(&mut points);
//!
//! // The law is isotropic, so every unit direction has variance 1.
//! let along = Moments::of(&points.project(&[0.6, 0.0, 0.8, 0.0, 0.0]));
//! assert!((along.spread / 100_000.0 - 1.0).abs() < 0.03);
//! # Ok::<(), isotrope_sampling::LawError>(())
//! ```

mod band;
mod body;
pub mod catalogue;
mod chains;
mod data_set;
mod error;
mod factors;
mod fibration;
mod law;
mod laws;
mod means;
pub mod planar;
mod prepared;
mod univariate;
pub mod whitening;

pub use band::Band;
pub use chains::{Anisotropy, ChainReport};
pub use data_set::column_scales;
pub use error::{LawError, UnknownName};
pub use factors::Factor;
pub use fibration::{Fibration, Taper};
pub use law::{
    Assumptions, ChordFinder, Chords, ExactPlane, Law, MAX_DIM, Marginal, Sampler, Split,
    unit_vector,
};
pub use laws::{
    CrossPolytope, Density, DensityParts, LinearImage, Piece, Product, RowSet, Simplex, Spherical,
    Spiky, Wall,
};
pub use means::means_over;
pub use prepared::{Dropped, Prepared};
pub use univariate::Univariate;
