//! Active learners, label oracles, and the driver that runs them side by side.
//!
//! ```
//! use isotrope_algorithms::{Access, Class, Experiment, Problem, Recipe};
//! use isotrope_numerics::Seed;
//!
//! let law = isotrope_sampling::catalogue::build("gaussian", 5)?;
//! let problem = Problem::new(law, Class::Halfspaces)?;
//! let experiment = Experiment { budget: Some(40), trials: 1, ..Experiment::new(&problem, Access::Pool(20_000)) };
//! let runs = experiment.run(&[Recipe::named("passive")?, Recipe::named("bayes")?], Seed::new(1), &|| {})?;
//! assert!(runs[1].error < runs[0].error / 5.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod agnostic;
mod audit;
mod class;
pub mod data;
mod error;
mod experiment;
mod gauge;
mod learner;
pub mod learners;
mod likelihood;
mod nearby;
mod noise;
mod oracle;
mod pool;
mod posterior;
mod problem;
mod recipe;
mod rivals;
mod screen;
mod shortlist;
mod spaces;
mod spot_check;
mod stopping;
mod summary;
mod supply;
mod trial;
mod vector;

pub use class::{Class, Hypothesis};
pub use error::LearnError;
pub use experiment::{CurvePoint, Experiment, Limits, OnLaw, Run};
pub use learner::{Accuracy, Extent, Learner, Stop, Task};
pub use noise::Noise;
pub use pool::Pool;
pub use problem::Problem;
pub use recipe::Recipe;
pub use screen::Screen;
pub use spaces::{Cone, VersionSpace};
pub use summary::{Summary, SummaryPoint};
pub use supply::{Access, Query, Supply};
pub use trial::Trial;
