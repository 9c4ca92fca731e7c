//! Users' files in, result files out.
//!
//! ```
//! use isotrope_formats::PointFormat;
//! use isotrope_numerics::Points;
//!
//! let mut points = Points::zeros(2, 2);
//! points.values_mut().copy_from_slice(&[1.0, 2.0, 0.5, -1e-7]);
//! let csv = [PointFormat::Csv.header(2, 2)?, PointFormat::Csv.rows(&points, 2)].concat();
//! assert_eq!(csv, b"x1,x2\n1.0,0.5\n2.0,-1e-7\n");
//! # Ok::<(), std::io::Error>(())
//! ```

mod cell;
mod data;
mod delimiter;
mod density;
mod error;
mod finite_class;
mod foreign;
mod header;
mod number;
mod output;
mod points;
mod polytope;
mod records;
mod table;
mod text;
mod title;

pub use data::{
    DataFile, DataOptions, Labels, Naming, is_data_file, read_data, read_features,
    write_predictions,
};
pub use density::{density_text, read_density};
pub use error::FileError;
pub use finite_class::{NamedClass, read_finite_class};
pub use foreign::unknown_format;
pub use output::OutputFile;
pub use points::PointFormat;
pub use polytope::{Polytope, read_polytope};
pub use table::TableOptions;
pub use text::has_ending;
