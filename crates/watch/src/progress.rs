//! How far work is. A stage is cut into parts, and those into parts again, so that a function tells
//! only of its own share and need not know who called it.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;

use crate::call::Call;
use crate::checkpoint;

/// The weight of a whole stage.
pub(crate) const WHOLE: u64 = 1 << 60;

/// A piece of work whose share runs from 0 to 1.
#[derive(Debug, Clone, Default)]
pub struct Stage {
    /// What is being done.
    pub note: String,
    /// Whether equal shares of it take very unequal times, so that a slow spell foretells little.
    pub is_uneven: bool,
    /// The share of it that lies in [`Parts`] which have not begun.
    pub waiting: f64,
}

#[derive(Clone, Copy)]
struct Part {
    weight: u64,
    /// The weight that has been reported as done, or handed on to smaller parts.
    used: u64,
}

thread_local! {
    /// The part that this thread is in. What a part of no weight reports changes nothing.
    static PART: Cell<Part> = const { Cell::new(Part { weight: 0, used: 0 }) };
}

/// Uses up the current part as far as `end` says, and gives the weight that this takes.
fn use_up(end: impl FnOnce(Part) -> f64) -> u64 {
    let part = PART.get();
    let used = (end(part) as u64).clamp(part.used, part.weight);
    PART.set(Part { used, ..part });
    used - part.used
}

/// Acts when its scope ends, even by unwinding.
struct Finally<F: FnMut()>(F);

impl<F: FnMut()> Drop for Finally<F> {
    fn drop(&mut self) {
        self.0();
    }
}

fn run_as_part<T>(weight: u64, work: impl FnOnce() -> T) -> T {
    checkpoint();
    let outer = PART.replace(Part { weight, used: 0 });
    let _leave = Finally(|| {
        credit(use_up(|_| f64::INFINITY));
        PART.set(outer);
    });
    work()
}

fn credit(weight: u64) {
    if weight > 0 {
        Call::with(|call| call.done.fetch_add(weight, Relaxed));
    }
}

/// Does `work` as a stage whose share runs from 0 to 1. Inside another stage it just does the work.
pub fn stage<T>(note: &str, work: impl FnOnce() -> T) -> T {
    let open = |call: &Call| {
        let mut state = call.state();
        let is_new = state.stage.is_none();
        if is_new {
            note.clone_into(&mut state.stage.insert(Stage::default()).note);
            call.done.store(0, Relaxed);
            call.waiting.store(0, Relaxed);
        }
        is_new
    };
    if Call::with(open) != Some(true) {
        return work();
    }
    let _close = Finally(|| drop(Call::with(|call| call.state().stage.take())));
    run_as_part(WHOLE, work)
}

/// Replaces the note of the open stage.
pub fn note(text: &str) {
    change_stage(|stage| text.clone_into(&mut stage.note));
}

fn change_stage(change: impl FnOnce(&mut Stage)) {
    Call::with(|call| call.state().stage.as_mut().map(change));
}

/// Does `work` as the next `share` of the current part, or as all that is left of it.
pub fn part<T>(share: f64, work: impl FnOnce() -> T) -> T {
    let end = |part: Part| part.used as f64 + share * part.weight as f64;
    run_as_part(use_up(end), work)
}

/// Does `work` as this `share` of what is left of the current part. It suits a loop of unknown length.
pub fn part_of_rest<T>(share: f64, work: impl FnOnce() -> T) -> T {
    let end = |part: Part| part.used as f64 + share * (part.weight - part.used) as f64;
    run_as_part(use_up(end), work)
}

/// Says that this `share` of the current part is done. Progress never goes back.
pub fn reached(share: f64) {
    checkpoint();
    credit(use_up(|part| share * part.weight as f64));
}

/// What was left of a part, cut into equal parts that any thread may run.
#[derive(Clone, Copy)]
pub struct Parts(u64);

impl Parts {
    /// Cuts what is left of the current part into `count` parts.
    pub fn new(count: usize) -> Self {
        let weight = use_up(|_| f64::INFINITY) / count.max(1) as u64;
        Call::with(|call| call.waiting.fetch_add(weight * count as u64, Relaxed));
        Self(weight)
    }

    /// The same for parts of which some take far longer than others.
    pub fn uneven(count: usize) -> Self {
        change_stage(|stage| stage.is_uneven = true);
        Self::new(count)
    }

    /// Does `work` as one of them.
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        let begin = |waiting: u64| waiting.checked_sub(self.0);
        Call::with(|call| call.waiting.fetch_update(Relaxed, Relaxed, begin));
        run_as_part(self.0, work)
    }
}
