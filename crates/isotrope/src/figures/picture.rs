//! A law in the plane of two separators, with their wedge and the band of Theorem 5.

use isotrope_disagreement::Pair;
use isotrope_disagreement::extremal::Extremal;
use isotrope_numerics::{Points, Seed};
use isotrope_report::{Axis, Datum, Figure, Style, rounded_down, rounded_up, significant};
use isotrope_sampling::planar::{Linear, Point};
use isotrope_sampling::{Density, Law};

use super::wedges::{ratio_axes, ratio_curve};
use crate::Error;

/// The worst angle often tends to 0, so a wedge is drawn at least this wide.
const LEAST_DRAWN_ANGLE: f64 = 0.06;
/// The densities that are outlined, each with its shade.
const LEVELS: [(f64, f64); 4] = [(1e-4, 0.07), (1e-3, 0.15), (0.01, 0.26), (0.1, 0.4)];
const DRAWS: usize = 800;

/// How a law is shown.
pub(crate) enum Backdrop<'a> {
    /// By its level sets.
    Levels(&'a Density),
    /// By a few draws.
    Draws(&'a dyn Law, Seed),
}

/// The law at (tilt·x, v·x), so that v's boundary is level. The band is |v·x| < `margin`·α.
pub(crate) fn wedge(title: &str, backdrop: &Backdrop<'_>, pair: &Pair, margin: f64) -> Figure {
    let across = Axis::linear("position along the boundary of v");
    let mut figure = Figure::new(title, across, Axis::linear("v·x")).with_equal_scales();
    let (tilt, v) = (pair.plane().tilt(), pair.plane().v());
    let mut ends = [-1.0_f64, 1.0];
    let mut show = |name: String, style: Style, points: Vec<[f64; 2]>| {
        for &[x, _] in &points {
            ends = [ends[0].min(x), ends[1].max(x)];
        }
        figure.push(name, style, points.iter().map(|&[x, y]| Datum::new(x, y)));
    };
    match backdrop {
        Backdrop::Levels(density) => {
            let turned = |x: Point| [tilt, v].map(|axis| x.dot(&Point::from_column_slice(axis)));
            for (level, depth) in LEVELS {
                let corners = level_set(density, level).into_iter().map(turned).collect();
                let name = format!("density ≥ {}", significant(level, 1));
                show(name, Style::Shade(depth), corners);
            }
        }
        Backdrop::Draws(law, seed) => {
            let mut points = Points::zeros(DRAWS, law.dim());
            law.sampler(seed.stream(0))(&mut points);
            let places = points.project(tilt).into_iter().zip(points.project(v));
            let name = format!("{DRAWS} draws");
            show(name, Style::Cloud, places.map(Into::into).collect());
        }
    }
    let (angle, [left, right]) = (pair.angle().max(LEAST_DRAWN_ANGLE), ends);
    if margin > 0.0 {
        let half = margin * angle;
        let corners = [(left, -half), (right, -half), (right, half), (left, half)];
        let name = format!("band, c₂ = {}", significant(margin, 3));
        figure.push(name, Style::Region, corners.map(|(x, y)| Datum::new(x, y)));
    }
    let sector = |radius: f64| {
        let turns = (0..=16).map(move |step| angle * f64::from(step) / 16.0);
        let arc = turns.map(move |turn| Datum::new(radius * turn.cos(), -radius * turn.sin()));
        [Datum::new(0.0, 0.0)].into_iter().chain(arc)
    };
    let name = match significant(pair.angle(), 2) {
        own if angle > pair.angle() => format!("wedge, widened from angle {own} to {angle}"),
        own => format!("wedge, at angle {own}"),
    };
    figure.push(name, Style::Region, sector(left).chain(sector(right)));
    figure
}

/// The corners of {f ≥ `level`}. Since f = exp(−max of the pieces) inside the walls, that is a polygon.
fn level_set(density: &Density, level: f64) -> Vec<Point> {
    let law = density.planar();
    let pieces = law
        .pieces()
        .iter()
        .map(|piece| Linear::new(piece.slope, piece.offset + level.ln()));
    let square =
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, y)| 100.0 * Point::new(x, y));
    pieces
        .chain(law.walls().iter().copied())
        .fold(square.to_vec(), |corners, side| {
            let edges = corners.iter().zip(corners.iter().cycle().skip(1));
            let kept = edges.flat_map(|(&from, &to)| {
                let (start, end) = (side.at(from), side.at(to));
                let crossing = (start * end < 0.0).then(|| from.lerp(&to, start / (start - end)));
                (start <= 0.0).then_some(from).into_iter().chain(crossing)
            });
            kept.collect()
        })
}

/// What `extremal` found: the law with its wedge, and for c the ratio at each angle.
pub(crate) fn of_extremal(found: &Extremal, seed: u64) -> Result<Vec<Figure>, Error> {
    let law = Density::isotropic("the worst law found", &found.law)?;
    let (backdrop, score, pair) = (
        Backdrop::Levels(&law),
        found.best.estimate,
        &found.best.witness,
    );
    if let Some(c1) = found.best.c1 {
        let value = rounded_down(score.lower, 7);
        let title = format!("The worst law found: c₂({}) ≥ {value}", significant(c1, 6));
        return Ok(vec![wedge(&title, &backdrop, pair, score.value)]);
    }
    let mut ratios = ratio_axes();
    ratios.curve(law.name(), ratio_curve(&law, pair, Seed::new(seed))?);
    let title = format!("The worst law found: c ≤ {}", rounded_up(score.upper, 7));
    Ok(vec![wedge(&title, &backdrop, pair, 0.0), ratios])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_corners_of_a_level_set_have_that_density() {
        let parts = r#"{"pieces": [{"slope": [3, 0]}, {"slope": [-1, 2]}, {"slope": [-1, -2], "offset": 5}]}"#;
        let law = Density::isotropic("cone", &serde_json::from_str(parts).unwrap()).unwrap();
        let corners = level_set(&law, 0.01);
        assert_eq!(corners.len(), 3);
        for corner in corners {
            assert!((law.log_density(corner.as_slice()).unwrap() - 0.01_f64.ln()).abs() < 1e-9);
        }
    }
}
