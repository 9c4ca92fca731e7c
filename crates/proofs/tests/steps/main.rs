//! Each numbered step of `docs/proofs`, tried on random log-concave laws.
//!
//! The constants are copied from the pages, and nothing is shared with the interval code.

mod laws;
mod lemma_3;
mod theorem_4;
mod theorem_5;
mod theorem_6;

use std::cell::Cell;
use std::rc::Rc;

use quickcheck::{Arbitrary, Gen, QuickCheck, TestResult, Testable};
use rand::SeedableRng;

type Rng = rand_xoshiro::Xoshiro256PlusPlus;

/// The relative error of the quadrature, which matters where a law gives equality.
const TOLERANCE: f64 = 1e-6;

struct Inequality {
    ratio: fn(&mut Rng) -> f64,
    greatest: Rc<Cell<f64>>,
}

impl Testable for Inequality {
    fn result(&self, generator: &mut Gen) -> TestResult {
        let seed = u64::arbitrary(generator);
        let ratio = (self.ratio)(&mut Rng::seed_from_u64(seed));
        self.greatest.set(self.greatest.get().max(ratio));
        if ratio <= 1.0 + TOLERANCE {
            TestResult::passed()
        } else {
            TestResult::error(format!("the ratio is {ratio} at seed {seed}"))
        }
    }
}

/// Asserts that `ratio`, the smaller side of an inequality over the larger, is at most 1 on random
/// cases. Some case must reach `reached`, so the test would fail on a bound that is smaller by that factor.
#[track_caller]
fn holds(reached: f64, ratio: fn(&mut Rng) -> f64) {
    let greatest = Rc::new(Cell::new(0.0));
    QuickCheck::new()
        .rng(Gen::from_size_and_seed(10, 1))
        .tests(200)
        .quickcheck(Inequality {
            ratio,
            greatest: greatest.clone(),
        });
    assert!(greatest.get() >= reached, "only {}", greatest.get());
}
