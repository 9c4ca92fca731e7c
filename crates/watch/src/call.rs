//! What the threads of one watched call share.

use std::cell::OnceCell;
use std::error::Error;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::Stage;

thread_local! {
    /// It is set when a thread of a watched pool starts, and on no other thread.
    pub(crate) static CALL: OnceCell<Arc<Call>> = const { OnceCell::new() };
}

#[derive(Default)]
pub(crate) struct Call {
    /// Whether the state has a cause. Checkpoints read this, and take no lock.
    pub is_stopped: AtomicBool,
    /// The weight of the work that is done in the open stage.
    pub done: AtomicU64,
    /// The weight of its [`Parts`](crate::Parts) that have not begun.
    pub waiting: AtomicU64,
    state: Mutex<State>,
}

#[derive(Default)]
pub(crate) struct State {
    pub cause: Option<Arc<dyn Error + Send + Sync>>,
    /// Whether the listener has ended the call, which no `catch` may then resume.
    pub is_cancelled: bool,
    /// The open stage, if there is one. Its shares are kept outside the lock.
    pub stage: Option<Stage>,
}

impl Call {
    /// `act` on the call that this thread works for, if that is watched.
    #[inline]
    pub fn with<T>(act: impl FnOnce(&Self) -> T) -> Option<T> {
        CALL.with(|call| call.get().map(|call| act(call)))
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes the state, and keeps the flag in step with it.
    pub fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state();
        let outcome = change(&mut state);
        self.is_stopped.store(state.cause.is_some(), Relaxed);
        outcome
    }
}
