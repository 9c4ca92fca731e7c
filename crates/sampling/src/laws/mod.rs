//! The built-in laws. Each is drawn exactly, and is in isotropic position by formula.

mod ball;
mod cross_polytope;
mod density;
mod gaussian;
mod linear_image;
mod product;
mod row_set;
mod simplex;
mod sphere;
mod spherical;
mod spiky;
mod student;

pub use cross_polytope::CrossPolytope;
pub use density::{Density, DensityParts, Piece, Wall};
pub use linear_image::LinearImage;
pub use product::Product;
pub use row_set::RowSet;
pub use simplex::Simplex;
pub use spherical::Spherical;
pub use spiky::Spiky;

crate::law::impl_distribution!(CrossPolytope, Density, Product, Simplex, Spherical, Spiky);
