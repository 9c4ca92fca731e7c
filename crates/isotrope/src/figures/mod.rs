//! Results as figures, for `--plot` and for the report.

pub(crate) mod capacity;
pub(crate) mod learning;
pub(crate) mod picture;
mod plot;
pub(crate) mod wedges;

use isotrope_numerics::Estimate;
use isotrope_report::Datum;

pub(crate) use plot::{Plot, PlotFile};

/// An estimate, with its interval, over `x`.
pub(crate) fn datum(x: f64, estimate: &Estimate) -> Datum {
    Datum::new(x, estimate.value).y_within(estimate.lower, estimate.upper)
}
