//! How each series looks. No two curves differ by colour alone.

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;

use super::{Series, Style};
use crate::RenderError;

/// Drawing is in whole units, so there are this many to a pixel.
pub(super) const UNIT: i32 = 4;

pub(super) type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Spot = (i32, i32);

/// Okabe and Ito's colours, which colour-blind readers can tell apart, less the faint yellow.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

/// Regular polygons: their corners, the turn of the first from straight up, and their radius.
/// There is one more than there are colours, so that 42 curves all differ.
const MARKERS: [(u32, f64, f64); 7] = [
    (12, 0.0, 3.6),
    (4, 0.125, 4.6),
    (3, 0.0, 5.2),
    (4, 0.0, 4.8),
    (3, 0.5, 5.2),
    (3, 0.25, 5.2),
    (3, 0.75, 5.2),
];

/// The lengths of a dash and a gap, in pixels.
const DASHES: [[i32; 2]; 3] = [[8, 5], [2, 4], [16, 4]];

/// A style, and how many series of that style came before.
#[derive(Clone, Copy)]
pub(super) struct Look {
    pub style: Style,
    pub rank: usize,
}

impl Look {
    pub fn of(all: &[Series], index: usize) -> Self {
        let style = all[index].style;
        let rank = all[..index].iter().filter(|one| one.style == style).count();
        Self { style, rank }
    }

    fn colour(self) -> RGBColor {
        COLOURS[self.rank % COLOURS.len()]
    }

    /// The line, the dots or the polygon through `spots`.
    pub fn draw(self, canvas: &Canvas<'_>, mut spots: Vec<Spot>) -> Result<(), RenderError> {
        match self.style {
            Style::Curve => canvas.draw(&PathElement::new(spots, self.colour().stroke_width(7)))?,
            Style::Bound => {
                let [dash, gap] = DASHES[self.rank % DASHES.len()].map(|pixels| pixels * UNIT);
                let pen = BLACK.stroke_width(6);
                canvas.draw(&DashedPathElement::new(spots, dash, gap, pen))?;
            }
            Style::Cloud => {
                for spot in spots {
                    canvas.draw(&Circle::new(spot, 5, BLACK.mix(0.35).filled()))?;
                }
            }
            Style::Shade(depth) => {
                let grey = (255.0 * (1.0 - depth)) as u8;
                canvas.draw(&Polygon::new(spots, RGBColor(grey, grey, grey)))?;
            }
            Style::Region => {
                let fill = self.colour().mix(if self.rank == 0 { 0.3 } else { 0.6 });
                canvas.draw(&Polygon::new(spots.clone(), fill))?;
                spots.extend(spots.first().copied());
                canvas.draw(&PathElement::new(spots, self.colour().stroke_width(4)))?;
            }
        }
        Ok(())
    }

    /// The band of a curve's intervals.
    pub fn band(self, canvas: &Canvas<'_>, outline: Vec<Spot>) -> Result<(), RenderError> {
        Ok(canvas.draw(&Polygon::new(outline, self.colour().mix(0.16)))?)
    }

    /// The interval of one point.
    pub fn bar(self, canvas: &Canvas<'_>, ends: [Spot; 2]) -> Result<(), RenderError> {
        Ok(canvas.draw(&PathElement::new(ends, self.colour().stroke_width(4)))?)
    }

    pub fn marker(self, canvas: &Canvas<'_>, (x, y): Spot) -> Result<(), RenderError> {
        let (corners, first, radius) = MARKERS[self.rank % MARKERS.len()];
        let corner = |index: u32| {
            let angle = std::f64::consts::TAU * (first + f64::from(index) / f64::from(corners));
            let offset = |share: f64| (share * radius * f64::from(UNIT)).round() as i32;
            (x + offset(angle.sin()), y - offset(angle.cos()))
        };
        let outline: Vec<Spot> = (0..corners).map(corner).collect();
        Ok(canvas.draw(&Polygon::new(outline, self.colour()))?)
    }

    /// A sample for the legend, 26 pixels wide, from the middle of its left side.
    pub fn swatch(self, canvas: &Canvas<'_>, (x, y): Spot) -> Result<(), RenderError> {
        let offsets: &[Spot] = match self.style {
            Style::Curve | Style::Bound => &[(0, 0), (26, 0)],
            Style::Cloud => &[(5, 2), (11, -3), (15, 3), (21, -1)],
            Style::Shade(_) | Style::Region => &[(0, -6), (26, -6), (26, 6), (0, 6)],
        };
        let spot = |&(right, down): &Spot| (x + right * UNIT, y + down * UNIT);
        self.draw(canvas, offsets.iter().map(spot).collect())?;
        if self.style == Style::Curve {
            self.marker(canvas, spot(&(13, 0)))?;
        }
        Ok(())
    }
}
