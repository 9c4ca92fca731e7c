//! One file for each command: its flags, and what it does with them.

mod capacity;
mod completions;
mod constants;
mod extremal;
mod learn;
mod next;
mod prove;
mod report;
mod sample;
mod verify;
mod verify_text;

pub(crate) use capacity::Capacity;
pub(crate) use completions::Completions;
pub(crate) use constants::Constants;
pub(crate) use extremal::Extremal;
pub(crate) use learn::Learn;
pub(crate) use next::Next;
pub(crate) use prove::Prove;
pub(crate) use report::report_files;
pub(crate) use sample::Sample;
pub(crate) use verify::Verify;
