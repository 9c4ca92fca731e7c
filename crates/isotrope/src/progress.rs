//! How the caller of long work hears how far it is, and stops it.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use isotrope_numerics::watch::{self as work, Cause, Stage};

use crate::Error;

/// The pace is that of the later half of a stage, once the stage has run for so long.
const FIRST_FORECAST: Duration = Duration::from_secs(3);
/// Unless each half of that time holds at least this share of its progress, the pace is the mean from the start.
const STEADY: f64 = 0.38;
/// One long part can stall an uneven stage. So that has no forecast until the first of these ages, and
/// has its mean pace until the second.
const UNEVEN_AGES: [Duration; 2] = [Duration::from_secs(60), Duration::from_secs(600)];
/// Work is called long if this much of it remains.
const LONG: Duration = Duration::from_secs(30 * 60);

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
    /// A sentence for the user, if more than half an hour remains.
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
    fn remaining(&mut self, now: Duration, share: f64, is_uneven: bool) -> Option<Duration> {
        if self.heard.back().is_none_or(|last| share < last.1) || share == 0.0 {
            (self.start, self.heard) = (now, VecDeque::new());
        }
        self.heard.push_back((now, share));
        let age = now - self.start;
        let early = self.heard.partition_point(|heard| heard.0 < now - age / 2);
        self.heard.drain(..early);
        if age < FIRST_FORECAST || (is_uneven && age < UNEVEN_AGES[0]) {
            return None;
        }
        // The edge of some quick work, or the creeping of a part that is overdue, would give far too slow a pace.
        let (recent, middle) = (*self.heard.front()?, self.heard[self.heard.len() / 2].1);
        let is_steady =
            (STEADY..1.0 - STEADY).contains(&((middle - recent.1) / (share - recent.1)));
        let (then, before) = match is_steady && (!is_uneven || age >= UNEVEN_AGES[1]) {
            true => recent,
            false => (self.start, 0.0),
        };
        let seconds = (now - then).as_secs_f64() * (1.0 - share) / (share - before);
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
    let hear = |Stage { note, is_uneven }, share| {
        listener(&Progress {
            note,
            share,
            remaining: pace.remaining(start.elapsed(), share, is_uneven),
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

    /// The warning after `seconds`, if `share` gives how much is done at each time.
    fn warning_after(seconds: u64, is_uneven: bool, share: impl Fn(f64) -> f64) -> Option<String> {
        let mut pace = Pace::default();
        let times = (0..=10 * seconds).map(|tenths| Duration::from_millis(100 * tenths));
        let forecasts = Vec::from_iter(
            times.map(|now| pace.remaining(now, share(now.as_secs_f64()), is_uneven)),
        );
        let remaining = forecasts[forecasts.len() - 1];
        Progress {
            remaining,
            ..Default::default()
        }
        .warning()
    }

    #[test]
    fn the_forecast_follows_the_recent_pace() {
        let warning = |seconds, share: fn(f64) -> f64| warning_after(seconds, false, share);
        let quick_start = |t: f64| t.min(1.0) / 2.0 + t / 36_000.0;
        assert!(warning(4, quick_start).unwrap().ends_with("about 5 hours"));
        assert_eq!(warning(2, quick_start), None);
        assert_eq!(warning(4, |t| t / 600.0), None);
        assert_eq!(warning(4, |_| 0.3), None);
        let pause_after_half = |t: f64| t.min(2.0001) / 4.0;
        assert!((3..9).all(|seconds| warning(seconds, pause_after_half).is_none()));
        let overdue_trial = |t: f64| 0.2 - 1e-8 / (t * t + 1e-7);
        assert!((3..9).all(|seconds| warning(seconds, overdue_trial).is_none()));
        let late_start = |t: f64| (t - 9.9).max(0.0) / 60.0;
        assert!((10..15).all(|seconds| warning(seconds, late_start).is_none()));
        let second_stage = |t: f64| {
            if t < 50.0 {
                t / 50.0
            } else {
                (t - 50.0) / 3000.0
            }
        };
        assert!(
            warning(54, second_stage)
                .unwrap()
                .ends_with("about 50 minutes")
        );
    }

    #[test]
    fn one_long_part_of_an_uneven_stage_is_no_cause_for_a_warning() {
        let stalled = |t: f64| t.min(2.0) / 10.0 + t / 20_000.0;
        assert!(warning_after(10, false, stalled).is_some());
        assert!((1..120).all(|seconds| warning_after(seconds, true, stalled).is_none()));
        let slow = warning_after(61, true, |t| t / 10_800.0);
        assert!(slow.unwrap().ends_with("about 3 hours"));
        let slow_end = warning_after(601, true, |t| t.min(0.9) + t / 144_000.0);
        assert!(slow_end.unwrap().ends_with("about 4 hours"));
    }
}
