//! The statements of the theory, each as checks that can fail, with controls that do.
//!
//! ```
//! use isotrope_claims::{Settings, Subject, Verdict, find, verify};
//!
//! // The square has c = 1/4, so c = 0.26 is too good to be true.
//! let settings = Settings {
//!     subjects: vec![Subject::built_in("cube")?],
//!     dims: vec![2],
//!     c: Some(0.26),
//!     ..Settings::default()
//! };
//! let run = verify(&[find("lemma-3")?], &settings, &|_, _| {})?;
//! assert_eq!(run.checks[0].verdict, Verdict::Violated);
//! # Ok::<(), isotrope_claims::ClaimError>(())
//! ```

mod answer;
mod capacities;
mod case;
mod check;
mod claims;
mod coefficient;
mod constants;
mod counterexample;
mod error;
mod learning;
mod plan;
mod run;
mod settings;
mod trials;
mod wedges;
pub mod witnesses;
mod wording;

pub use answer::{Answer, Status};
pub use case::{Case, Requirement, Verdict};
pub use check::{Basis, Check, Form, Kind};
pub use claims::{CLAIMS, Claim, find};
pub use constants::{Headline, Universal};
pub use counterexample::Counterexample;
pub use error::ClaimError;
pub use plan::Skipped;
pub use run::{CHECK_ERROR_RATE, Finding, MAX_SAMPLED_CHECKS, Run, verify};
pub use settings::{DEFAULT_SEED, Estimators, Settings, Subject};
