//! How the caller of long work hears how far it is, and stops it.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use isotrope_numerics::watch::{self as work, Cause, Stage};

use crate::Error;

/// The pace is that of the later half of a stage, once the stage has run for so long.
const FIRST_FORECAST: Duration = Duration::from_secs(3);
/// Unless each half of that time holds at least this share of its progress, the pace is the mean from the start.
const STEADY: f64 = 0.38;
/// One long part can stall an uneven stage, so that has no forecast until it has run for so long.
const FIRST_UNEVEN_FORECAST: Duration = Duration::from_secs(60);
/// Until this age, the parts that wait are taken to last as long as those that have begun. The recent pace
/// may only be the creeping of a part that is overdue.
const YOUNG: Duration = Duration::from_secs(600);
/// Work is called long if this much of it remains.
const LONG: Duration = Duration::from_secs(60 * 60);

/// How far a call is.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Progress {
    /// What is being done, such as `preparing the law`. It may be empty.
    pub note: String,
    /// The share of that which is done, from 0 to 1.
    pub share: f64,
    /// The time that the rest would take at the present pace, once there is one.
    pub remaining: Option<Duration>,
}

impl Progress {
    /// A sentence for the user, if more than an hour remains.
    pub fn warning(&self) -> Option<String> {
        let hours = self.remaining.filter(|&time| time > LONG)?.as_secs_f64() / 3600.0;
        let time = match hours {
            ..2.0 => format!("{:.0} minutes", 10.0 * (6.0 * hours).round()),
            ..48.0 => format!("{hours:.0} hours"),
            _ => format!("{:.0} days", hours / 24.0),
        };
        Some(format!("at its present pace this may take about {time}"))
    }
}

/// The shares that were heard in the later half of a stage, each with its time.
#[derive(Default)]
struct Pace {
    start: Duration,
    heard: VecDeque<(Duration, f64)>,
}

impl Pace {
    /// The time that remains, given that `share` is done `now`.
    fn remaining(&mut self, now: Duration, share: f64, stage: &Stage) -> Option<Duration> {
        if self.heard.back().is_none_or(|last| share < last.1) || share == 0.0 {
            (self.start, self.heard) = (now, VecDeque::new());
        }
        self.heard.push_back((now, share));
        let age = now - self.start;
        let early = self.heard.partition_point(|heard| heard.0 < now - age / 2);
        self.heard.drain(..early);
        if age < FIRST_FORECAST || (stage.is_uneven && age < FIRST_UNEVEN_FORECAST) {
            return None;
        }
        // A window that holds only the edge of some quick work would give far too slow a pace.
        let (recent, middle) = (*self.heard.front()?, self.heard[self.heard.len() / 2].1);
        let is_steady =
            (STEADY..1.0 - STEADY).contains(&((middle - recent.1) / (share - recent.1)));
        let (then, before) = if is_steady { recent } else { (self.start, 0.0) };
        let waiting = if age < YOUNG { stage.waiting } else { 0.0 };
        let begun =
            (now - then).as_secs_f64() * (1.0 - share - waiting).max(0.0) / (share - before);
        let seconds = begun + (age.as_secs_f64() + begun) * waiting / (1.0 - waiting);
        Duration::try_from_secs_f64(seconds).ok()
    }
}

/// Does `work`, which may be any calls of this library, while `listener` hears how far it is.
///
/// The listener runs on the calling thread, ten times a second. If it returns an error, the work
/// ends within a second as [`Error::Stopped`]. Calls on other threads go on, and no result changes.
///
/// ```
/// use isotrope::{Error, SampleOptions, formats::PointFormat, law, sample_into, watch};
///
/// let (cube, count) = (law("cube")?, 100_000_000_000);
/// let options = SampleOptions { count, ..Default::default() };
/// let outcome = watch(
///     |progress| if progress.share > 0.0 { Err("enough".into()) } else { Ok(()) },
///     || sample_into(&cube, options, PointFormat::Csv, |_| Ok(())),
/// );
/// assert!(matches!(outcome, Err(Error::Stopped(_))));
/// # Ok::<(), Error>(())
/// ```
pub fn watch<T: Send>(
    mut listener: impl FnMut(&Progress) -> Result<(), Cause>,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> Result<T, Error> {
    let (start, mut pace) = (Instant::now(), Pace::default());
    let hear = |stage: Stage, share| {
        listener(&Progress {
            remaining: pace.remaining(start.elapsed(), share, &stage),
            note: stage.note,
            share,
        })
    };
    work::watch(hear, work)?
}

/// Does the `work` of one command as a stage, and gives the failure of a user's code as an error.
pub(crate) fn command<T>(note: &str, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    work::catch(|| work::stage(note, work))?
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first warning within `seconds`, if `share` gives how much of the `stage` is done at each time.
    fn warning_in(stage: &Stage, seconds: u64, share: fn(f64) -> f64) -> Option<String> {
        let mut pace = Pace::default();
        let mut times = (0..=10 * seconds).map(|tenths| Duration::from_millis(100 * tenths));
        times.find_map(|now| {
            let remaining = pace.remaining(now, share(now.as_secs_f64()), stage);
            Progress {
                remaining,
                ..Default::default()
            }
            .warning()
        })
    }

    fn warning(seconds: u64, share: fn(f64) -> f64) -> Option<String> {
        warning_in(&Stage::default(), seconds, share)
    }

    #[test]
    fn the_forecast_follows_the_recent_pace() {
        let quick_start = |t: f64| t.min(1.0) / 2.0 + t / 36_000.0;
        assert!(warning(4, quick_start).unwrap().ends_with("about 5 hours"));
        assert_eq!(warning(2, quick_start), None);
        assert_eq!(warning(4, |t| t / 600.0), None);
        assert_eq!(warning(4, |_| 0.3), None);
        let second_stage = |t: f64| {
            if t < 50.0 {
                t / 50.0
            } else {
                (t - 50.0) / 5400.0
            }
        };
        assert!(
            warning(54, second_stage)
                .unwrap()
                .ends_with("about 90 minutes")
        );
    }

    #[test]
    fn a_pause_or_a_late_start_is_no_cause_for_a_warning() {
        assert_eq!(warning(9, |t| t.min(2.0001) / 4.0), None);
        assert_eq!(warning(15, |t| (t - 9.99).max(0.0) / 60.0), None);
    }

    #[test]
    fn the_creeping_of_an_overdue_trial_is_not_the_pace_of_those_that_wait() {
        let stage = Stage {
            waiting: 0.8,
            ..Default::default()
        };
        let overdue = |t: f64| 0.2 - 1e-8 * (1.0 - t / 100.0);
        assert!(warning(9, overdue).is_some());
        assert_eq!(warning_in(&stage, 9, overdue), None);
        assert!(
            warning_in(&stage, 4, |t| t / 10_800.0)
                .unwrap()
                .ends_with("about 3 hours")
        );
    }

    #[test]
    fn an_uneven_stage_warns_late_but_does_warn() {
        let stage = Stage {
            is_uneven: true,
            waiting: 0.09,
            ..Default::default()
        };
        assert_eq!(warning_in(&stage, 59, |t| t / 10_800.0), None);
        assert!(warning_in(&stage, 61, |t| t / 10_800.0).is_some());
        let slow_end = warning_in(&stage, 601, |t| t.min(0.9) + t / 144_000.0);
        assert!(slow_end.unwrap().ends_with("about 4 hours"));
    }
}
