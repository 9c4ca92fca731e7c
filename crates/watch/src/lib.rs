//! Stops parallel work that is under way, and hears how far it is.
//!
//! [`watch`] runs a call on threads of its own, so any of them knows which call it works for without
//! being told. Work that has been stopped unwinds from its next [`checkpoint`]. That is no panic, and
//! nothing is printed, but the program must be built with the usual `panic = "unwind"`.
//!
//! ```
//! use isotrope_watch::{checkpoint, watch};
//!
//! let endless = || std::iter::repeat(()).for_each(|()| checkpoint());
//! let outcome = watch(|_stage, _share| Err("it took too long".into()), endless);
//! assert_eq!(outcome.unwrap_err().to_string(), "it took too long");
//! ```

mod call;
mod progress;
mod stop;
mod watcher;

pub use progress::{Parts, Stage, note, part, part_of_rest, reached, stage};
pub use stop::{Cause, Stopped, catch, checkpoint, fail};
pub use watcher::watch;
