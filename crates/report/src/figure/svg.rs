//! Lays figures out, and writes them as SVG.

use maud::{PreEscaped, html};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::Span;
use super::look::{Canvas, Look, Spot, UNIT};
use super::{Datum, Figure, Style};
use crate::RenderError;
use crate::escape::printable;

// Lengths in pixels. A figure is narrow, so that its text can still be read on a phone.
const WIDTH: i32 = 480;
const PLOT: [i32; 2] = [398, 270];
const LEFT: i32 = 66;
const BELOW: i32 = 48;
const LINE: i32 = 20;
/// The letters that fit on a line, and in half of the legend.
const LINE_LETTERS: usize = 52;
const HALF_LINE_LETTERS: usize = 27;
/// A curve with more points than this marks only some of them, this far apart.
const MAX_MARKERS: usize = 9;
const MARKER_GAP: i32 = 48;

const SIGNATURE: &str = "isotrope-figure";

/// Whether `text` starts like a file from [`svg`].
pub fn is_generated_svg(text: &str) -> bool {
    text.starts_with(&format!("<svg class=\"{SIGNATURE}\""))
}

/// The figures side by side, as one SVG image that stands alone or inside a page.
pub fn svg(figures: &[Figure]) -> Result<String, RenderError> {
    let panels = figures.len().max(1);
    let heights = figures.iter().map(|figure| Layout::of(figure).height);
    let (width, height) = (WIDTH * panels as i32, heights.max().unwrap_or(1));
    let size = ((width * UNIT) as u32, (height * UNIT) as u32);
    let mut drawing = String::new();
    {
        let canvas = SVGBackend::with_string(&mut drawing, size).into_drawing_area();
        canvas.fill(&WHITE)?;
        for (figure, panel) in figures.iter().zip(canvas.split_evenly((1, panels))) {
            draw(figure, &panel)?;
        }
        canvas.present()?;
    }
    // The backend's own root element has no title, and gives its size in units.
    let inside = drawing
        .split_once('>')
        .and_then(|(_, rest)| rest.rsplit_once("</svg>"));
    let titles: Vec<&str> = figures.iter().map(|figure| &*figure.title).collect();
    let image = html! {
        svg class=(SIGNATURE) xmlns="http://www.w3.org/2000/svg" role="img" width=(width) height=(height)
            viewBox={ "0 0 " (size.0) " " (size.1) } stroke-linejoin="round" {
            title { (printable(&titles.join("; "))) }
            (PreEscaped(inside.unwrap_or_default().0))
        }
    };
    Ok(image.into_string() + "\n")
}

/// Where the text of a figure goes.
struct Layout {
    title: Vec<String>,
    top: i32,
    /// For each series, the corner of its entry in the legend and the lines of its name.
    legend: Vec<(Spot, Vec<String>)>,
    height: i32,
}

impl Layout {
    fn of(figure: &Figure) -> Self {
        let title = lines(&figure.title, LINE_LETTERS);
        let top = 14 + LINE * title.len() as i32;
        let (mut y, mut has_room) = (top + PLOT[1] + BELOW, false);
        let mut legend = Vec::new();
        for series in &figure.series {
            let is_short = series.name.chars().count() <= HALF_LINE_LETTERS;
            let name = lines(&series.name, LINE_LETTERS);
            if has_room && is_short {
                legend.push(((WIDTH / 2 + 4, y), name));
                has_room = false;
            } else {
                let first = y + LINE;
                y += LINE * name.len() as i32;
                legend.push(((14, first), name));
                has_room = is_short;
            }
        }
        Self {
            title,
            top,
            legend,
            height: y + LINE,
        }
    }
}

/// `text` in up to three lines, broken at a space where there is one.
fn lines(text: &str, most_letters: usize) -> Vec<String> {
    let mut letters: Vec<char> = printable(text).chars().collect();
    // The end of a long path says the most.
    if let Some(excess) = letters.len().checked_sub(2 * most_letters + 1) {
        letters.splice(most_letters / 2..most_letters / 2 + excess + 2, ['…']);
    }
    let (mut lines, mut rest) = (Vec::new(), &letters[..]);
    while rest.len() > most_letters {
        let space = rest[..most_letters]
            .iter()
            .rposition(|&letter| letter == ' ');
        let end = space
            .filter(|&at| at > most_letters / 2)
            .map_or(most_letters, |at| at + 1);
        lines.push(rest[..end].iter().collect());
        rest = &rest[end..];
    }
    lines.push(rest.iter().collect());
    lines
}

fn font(pixels: f64) -> FontDesc<'static> {
    // The backend divides a size by 1.24.
    let size = 1.24 * pixels * f64::from(UNIT);
    ("Helvetica, Arial, sans-serif", size).into_font()
}

fn write(
    canvas: &Canvas<'_>,
    lines: &[String],
    (x, y): Spot,
    font: FontDesc<'_>,
) -> Result<(), RenderError> {
    let style = font.color(&BLACK).pos(Pos::new(HPos::Left, VPos::Center));
    for (line, row) in lines.iter().zip(0..) {
        canvas.draw_text(line, &style, (x * UNIT, (y + row * LINE) * UNIT))?;
    }
    Ok(())
}

fn spans(figure: &Figure) -> [Span; 2] {
    let [x, y] = [0, 1].map(|axis| {
        let data = figure.series.iter().flat_map(|series| figure.shown(series));
        figure.axes[axis].span(data.flat_map(Datum::parts).map(|point| point[axis]))
    });
    if !figure.is_map {
        return [x, y];
    }
    let [across, up] = PLOT.map(f64::from);
    let per_pixel = (x.width() / across).max(y.width() / up);
    [
        x.widened_to(per_pixel * across),
        y.widened_to(per_pixel * up),
    ]
}

fn draw(figure: &Figure, canvas: &Canvas<'_>) -> Result<(), RenderError> {
    let (layout, [x_axis, y_axis], [x_span, y_span]) =
        (Layout::of(figure), &figure.axes, spans(figure));
    let bold = font(15.0).style(FontStyle::Bold);
    write(canvas, &layout.title, (14, 18), bold)?;
    let frame = canvas.clone().shrink(
        (6 * UNIT, layout.top * UNIT),
        ((LEFT + PLOT[0]) * UNIT, (PLOT[1] + BELOW) * UNIT),
    );
    let mut chart = ChartBuilder::on(&frame)
        .x_label_area_size(BELOW * UNIT)
        .y_label_area_size(LEFT * UNIT)
        .build_cartesian_2d(x_span, y_span)?;
    chart
        .configure_mesh()
        .x_desc(printable(&x_axis.label))
        .y_desc(printable(&y_axis.label))
        .label_style(font(13.0))
        .axis_desc_style(font(14.0))
        .set_all_tick_mark_size(4 * UNIT)
        .axis_style(BLACK.mix(0.7).stroke_width(4))
        .bold_line_style(BLACK.mix(0.08).stroke_width(4))
        .draw()?;
    let corner = canvas.get_base_pixel();
    let spot = |[x, y]: [f64; 2]| {
        let (x, y) = chart.backend_coord(&(x_axis.place(x), y_axis.place(y)));
        (x - corner.0, y - corner.1)
    };
    for (index, (at, name)) in layout.legend.iter().enumerate() {
        let look = Look::of(&figure.series, index);
        let data: Vec<&Datum> = figure.shown(&figure.series[index]).collect();
        draw_series(canvas, look, &data, &spot)?;
        look.swatch(canvas, (at.0 * UNIT, at.1 * UNIT))?;
        write(canvas, name, (at.0 + 33, at.1), font(14.0))?;
    }
    Ok(())
}

fn draw_series(
    canvas: &Canvas<'_>,
    look: Look,
    data: &[&Datum],
    spot: &dyn Fn([f64; 2]) -> Spot,
) -> Result<(), RenderError> {
    let line: Vec<Spot> = data.iter().map(|datum| spot(datum.at)).collect();
    if look.style != Style::Curve {
        return look.draw(canvas, line);
    }
    let ends = |datum: &Datum| [spot(datum.lower), spot(datum.upper)];
    let is_wide = |[a, b]: [Spot; 2]| (a.0 - b.0).abs() + (a.1 - b.1).abs() > 1;
    // A few points get a marker and a bar each, and many get a band.
    if data.len() <= MAX_MARKERS {
        look.draw(canvas, line)?;
        for datum in data {
            if is_wide(ends(datum)) {
                look.bar(canvas, ends(datum))?;
            }
            look.marker(canvas, spot(datum.at))?;
        }
        return Ok(());
    }
    if data.iter().any(|datum| is_wide(ends(datum))) {
        let back = data.iter().rev().map(|datum| spot(datum.upper));
        let forth = data.iter().map(|datum| spot(datum.lower));
        look.band(canvas, forth.chain(back).collect())?;
    }
    // Each curve shifts its markers, so that curves which coincide stay visible.
    let mut marked = line.clone();
    marked.dedup_by_key(|at| (at.0 / UNIT + 8 * look.rank as i32) / MARKER_GAP);
    look.draw(canvas, line)?;
    marked
        .into_iter()
        .try_for_each(|at| look.marker(canvas, at))
}
