//! Runs a call on threads of its own, while the calling thread looks on.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::process;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::call::{CALL, Call};
use crate::progress::WHOLE;
use crate::stop::until_stopped;
use crate::{Cause, Stage, Stopped, checkpoint};

/// The time from one call of the listener to the next.
const PERIOD: Duration = Duration::from_millis(100);

/// Starting threads takes longer than a short call, so pools are kept for the next one.
static IDLE: Mutex<Vec<Pool>> = Mutex::new(Vec::new());

/// Threads that serve one call at a time. In a shared pool, a thread that waits inside one call takes
/// up jobs of another, and so could not be stopped until those end.
struct Pool {
    threads: ThreadPool,
    call: Arc<Call>,
    /// The child of a `fork` inherits the pools, but not their threads.
    process: u32,
}

impl Pool {
    fn with_threads(count: usize) -> Result<Self, Stopped> {
        let process = process::id();
        let fits = |pool: &mut Self| {
            pool.process == process && pool.threads.current_num_threads() == count
        };
        let reuse = |idle: &mut Vec<Self>| idle.extract_if(.., fits).next();
        if let Some(pool) = IDLE.lock().ok().and_then(|mut idle| reuse(&mut idle)) {
            return Ok(pool);
        }
        let call = Arc::<Call>::default();
        let shared = call.clone();
        let threads = ThreadPoolBuilder::new()
            .num_threads(count)
            .start_handler(move |_| drop(CALL.with(|own| own.set(shared.clone()))))
            .build()
            .map_err(|cause| Cause::from(format!("cannot start the threads: {cause}")))
            .map_err(|cause| Stopped(cause.into()))?;
        Ok(Self {
            threads,
            call,
            process,
        })
    }
}

/// Does `work` on as many threads as the current pool of rayon has, which serve no other call.
///
/// Ten times a second, the calling thread gives `listener` the open
/// [`stage`](crate::stage) and the share of it that is done. An error from the listener stops the
/// work. This function returns only when every thread has left the work.
pub fn watch<T: Send>(
    mut listener: impl FnMut(Stage, f64) -> Result<(), Cause>,
    work: impl FnOnce() -> T + Send,
) -> Result<T, Stopped> {
    let pool = Pool::with_threads(rayon::current_num_threads())?;
    let (call, (sender, ended)) = (&*pool.call, mpsc::channel());
    let position = || {
        // An outer watch may have been stopped.
        checkpoint();
        let state = call.state();
        let (stage, done) = (state.stage.clone(), call.done.load(Relaxed));
        drop(state);
        let [share, waiting] =
            [done, call.waiting.load(Relaxed)].map(|weight| weight as f64 / WHOLE as f64);
        stage
            .map(|stage| (Stage { waiting, ..stage }, share))
            .unwrap_or_default()
    };
    let cancel = |cause: Cause| {
        let cause = Arc::from(cause);
        call.change(|state| {
            state.is_cancelled = true;
            state.cause.replace(Arc::clone(&cause))
        });
        Stopped(cause)
    };
    let mut wait = || loop {
        match ended.recv_timeout(PERIOD) {
            Ok(outcome) => return outcome,
            Err(RecvTimeoutError::Disconnected) => return Err(cancel("the work panicked".into())),
            Err(RecvTimeoutError::Timeout) => {
                let (stage, share) = position();
                listener(stage, share).map_err(cancel)?;
            }
        }
    };
    // The scope waits for the work, and passes on its panic.
    let outcome = pool.threads.in_place_scope(|scope| {
        scope.spawn(move |_| drop(sender.send(until_stopped(work))));
        catch_unwind(AssertUnwindSafe(&mut wait)).inspect_err(|_| {
            cancel("the listener has gone".into());
        })
    });
    call.change(std::mem::take);
    if let Ok(mut idle) = IDLE.lock() {
        idle.push(pool);
    }
    outcome.unwrap_or_else(|panic| resume_unwind(panic))
}
