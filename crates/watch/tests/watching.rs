//! Stopping and progress. The work here never ends unless it is stopped, so no test needs a clock.

use std::panic::catch_unwind;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{fmt, thread};

use isotrope_watch::{Cause, Parts, Stage, catch, checkpoint, fail, part, reached, stage, watch};
use rayon::prelude::*;

fn until(is_done: impl Fn() -> bool) {
    while !is_done() {
        checkpoint();
        thread::sleep(std::time::Duration::from_millis(1));
    }
}

fn endless() {
    (0..64).into_par_iter().for_each(|_| until(|| false));
}

fn stop(_: Stage, _: f64) -> Result<(), Cause> {
    Err("enough".into())
}

fn go_on(_: Stage, _: f64) -> Result<(), Cause> {
    Ok(())
}

#[test]
fn a_stop_ends_its_own_call_and_neither_another_nor_the_next() {
    let has_stopped = AtomicBool::new(false);
    thread::scope(|scope| {
        let other = scope.spawn(|| watch(go_on, || until(|| has_stopped.load(Relaxed))));
        assert_eq!(watch(stop, endless).unwrap_err().to_string(), "enough");
        has_stopped.store(true, Relaxed);
        assert!(other.join().unwrap().is_ok());
    });
    assert!(watch(go_on, checkpoint).is_ok());
}

#[test]
fn a_failure_stops_the_other_threads_and_keeps_its_type() {
    let failing = || rayon::join(|| until(|| false), || fail(fmt::Error));
    let two = rayon::ThreadPoolBuilder::new().num_threads(2).build();
    let then_more = || (catch(failing).unwrap_err(), catch(checkpoint));
    let (stopped, next) = two.unwrap().install(|| watch(go_on, then_more)).unwrap();
    assert!(stopped.cause().is::<fmt::Error>() && next.is_ok());
    let unwatched = catch(|| (0..9).into_par_iter().for_each(|_| fail("no")));
    assert_eq!(unwatched.unwrap_err().to_string(), "no");
}

#[test]
fn a_stop_passes_through_a_catch_and_an_inner_watch() {
    let stubborn = || until(|| catch(endless).is_ok());
    assert!(watch(stop, stubborn).is_err());
    assert!(watch(stop, || until(|| watch(go_on, stubborn).is_ok())).is_err());
}

#[test]
fn a_panic_of_the_work_or_the_listener_stays_a_panic() {
    assert!(catch_unwind(|| watch(go_on, || catch(|| panic!("work")))).is_err());
    assert!(catch_unwind(|| watch(|_, _| panic!("listener"), endless)).is_err());
}

#[test]
fn shares_add_up_over_nested_and_parallel_parts() {
    let is_ready = AtomicBool::new(false);
    let last = || {
        reached(0.5);
        reached(0.25);
        is_ready.store(true, Relaxed);
        endless();
    };
    let work = || {
        part(0.5, || reached(0.1));
        let parts = Parts::uneven(4);
        (0..2).into_par_iter().for_each(|_| parts.run(|| ()));
        parts.run(|| stage("inner", last));
    };
    let mut was_ready = false;
    let tell =
        |Stage {
             note,
             is_uneven,
             waiting,
         },
         share| match std::mem::replace(&mut was_ready, is_ready.load(Relaxed)) {
            true => Err(format!("{note} {is_uneven} {waiting} {share}").into()),
            false => Ok(()),
        };
    let stages = || (stage("first", || ()), stage("second", work));
    let heard = watch(tell, stages).unwrap_err().to_string();
    assert_eq!(heard, format!("second true 0.125 {}", 0.5 + 2.5 / 8.0));
}
