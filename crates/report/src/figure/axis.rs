//! An axis, the stretch of it that is shown, and its ticks.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use crate::significant;

/// A label and a scale.
#[derive(Debug, Clone, PartialEq)]
pub struct Axis {
    pub(super) label: String,
    is_logarithmic: bool,
}

impl Axis {
    /// A linear axis.
    pub fn linear(label: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            is_logarithmic: false,
        }
    }

    /// A logarithmic axis.
    pub fn logarithmic(label: impl Into<String>) -> Self {
        Self {
            is_logarithmic: true,
            ..Self::linear(label)
        }
    }

    /// Where `value` lies along the axis: itself, or its decimal logarithm.
    pub(super) fn place(&self, value: f64) -> f64 {
        if self.is_logarithmic {
            value.max(0.0).log10()
        } else {
            value
        }
    }

    /// Whether `value` has a place, and one at which differences cannot overflow.
    pub(super) fn shows(&self, value: f64) -> bool {
        self.place(value).abs() < 1e300
    }

    /// The stretch that holds all `values` that can be shown, with a margin.
    pub(super) fn span(&self, values: impl Iterator<Item = f64>) -> Span {
        let shown = values.filter(|&value| self.shows(value));
        let places = shown.map(|value| (self.place(value), self.place(value)));
        let ends = places.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (least, most) = ends.unwrap_or((0.0, 1.0));
        // A constant has no range of its own, and rounding must not be magnified into one.
        let margin = match most - least {
            width if width > 1e-5 * most.abs().max(1e-290) => 0.04 * width,
            _ if self.is_logarithmic || most == 0.0 => 0.5,
            _ => 0.1 * most.abs(),
        };
        Span {
            least: least - margin,
            most: most + margin,
            is_logarithmic: self.is_logarithmic,
        }
    }
}

/// The places that an axis shows.
#[derive(Debug, Clone, Copy)]
pub(super) struct Span {
    least: f64,
    most: f64,
    is_logarithmic: bool,
}

impl Span {
    pub fn width(&self) -> f64 {
        self.most - self.least
    }

    pub fn widened_to(self, width: f64) -> Self {
        let middle = self.least.midpoint(self.most);
        Self {
            least: middle - width / 2.0,
            most: middle + width / 2.0,
            ..self
        }
    }

    /// Powers of ten where there are enough, then 1, 2 and 5 times them, then even steps.
    fn ticks(&self) -> Vec<f64> {
        let (least, most) = (self.least, self.most);
        if !self.is_logarithmic {
            multiples(least, most, round_step(most - least))
        } else if self.width() > 2.7 {
            multiples(least, most, round_step(most - least).max(1.0))
        } else if self.width() > 0.9 {
            let decades = multiples(least - 1.0, most, 1.0).into_iter();
            let ticks =
                decades.flat_map(|decade| [1.0_f64, 2.0, 5.0].map(|step| decade + step.log10()));
            ticks.filter(|tick| (least..=most).contains(tick)).collect()
        } else {
            let [least, most] = [least, most].map(|place| 10.0_f64.powf(place));
            let values = multiples(least, most, round_step(most - least));
            values.into_iter().map(f64::log10).collect()
        }
    }
}

/// The least of 1, 2 and 5 times a power of ten that cuts `width` into at most eight steps.
fn round_step(width: f64) -> f64 {
    let power = 10.0_f64.powf((width / 8.0).log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|step| step * power);
    let enough = steps.into_iter().find(|step| 8.0 * step >= width);
    enough.unwrap_or(10.0 * power)
}

fn multiples(least: f64, most: f64, step: f64) -> Vec<f64> {
    let indices = (least / step).ceil() as i64..=(most / step).floor() as i64;
    indices.take(20).map(|index| index as f64 * step).collect()
}

impl Ranged for Span {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, place: &f64, (start, end): (i32, i32)) -> i32 {
        let share = ((place - self.least) / self.width()).clamp(0.0, 1.0);
        start + (share * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() {
            Vec::new()
        } else {
            self.ticks()
        }
    }

    fn range(&self) -> Range<f64> {
        self.least..self.most
    }
}

impl ValueFormatter<f64> for Span {
    fn format_ext(&self, &place: &f64) -> String {
        let power = self.is_logarithmic.then(|| 10.0_f64.powf(place));
        significant(power.unwrap_or(place), 7)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_at_every_width() {
        let labels = |axis: Axis, values: [f64; 2]| {
            let span = axis.span(values.into_iter());
            let labels = span.ticks().into_iter().map(|tick| span.format_ext(&tick));
            labels.collect::<Vec<_>>().join(" ")
        };
        let log = || Axis::logarithmic("");
        assert_eq!(labels(log(), [1e-4, 0.9]), "1e-4 0.001 0.01 0.1 1");
        assert_eq!(labels(log(), [2.0, 200.0]), "2 5 10 20 50 100 200");
        assert_eq!(labels(log(), [6.0, 9.0]), "6 6.5 7 7.5 8 8.5 9");
        assert_eq!(labels(Axis::linear(""), [-0.3, 0.5]), "-0.2 0 0.2 0.4");
        let constant = labels(Axis::linear(""), [2.0, 2.0 + 1e-12]);
        assert!(constant.split(' ').nth(2).unwrap().len() < 5);
    }
}
