//! Drawing plots as SVG: as a picture that stands alone, and inside a page.

use maud::{Markup, html};
use queenlab_core::sys::wording::{joined, printable};

use super::axes::{Area, Axes};
use super::plot::{Curve, Plot, Point, Quantity, Trust};
use super::styles::Style;

const INK: &str = "#222";
const ARROW: &str = "M0-6v-11m-4 5 4-5 4 5";

/// The height of the space for the labels of the x axis, and the height of a line of text, in pixels.
const BELOW_AREA: f64 = 50.0;
const LINE: f64 = 21.0;
/// A generous estimate of the width of one character, in pixels.
const CHARACTER: f64 = 7.6;
/// The width in pixels of the legend's margin and sample line, and the fewest characters of a label that the
/// legend leaves room for.
const LEGEND_MARGIN: f64 = 62.0;
const MIN_LABEL: usize = 16;

const NOTE_CHARACTERS: usize = 90;

const IN_PICTURE: Area = Area { left: 76.0, right: 590.0, top: 52.0, bottom: 388.0 };

/// The screen size that a plot is laid out for. A page has each plot in both sizes, since text that is scaled
/// down to a phone cannot be read.
#[derive(Clone, Copy)]
pub(in crate::report) enum Screen {
    Wide,
    Narrow,
}

/// One picture with `plots` below each other, each with its title, legend and notes.
pub(in crate::report) fn picture(plots: &[Plot]) -> Markup {
    let curves = plots.iter().flat_map(|plot| &plot.curves);
    let longest = curves.map(|curve| curve.short_legend().chars().count()).max().unwrap_or(0);
    let width =
        (IN_PICTURE.right + LEGEND_MARGIN + CHARACTER * longest.max(MIN_LABEL) as f64).round();
    let mut height = 0.0;
    let mut parts = Vec::new();
    for plot in plots {
        let notes: Vec<_> = plot.notes().iter().flat_map(|note| wrapped(note)).collect();
        parts.push(
            html! { g transform={ "translate(0 " (height) ")" } { (captioned(plot, &notes)) } },
        );
        let legend_end = IN_PICTURE.top + LINE * plot.curves.len() as f64;
        height += legend_end.max(IN_PICTURE.bottom + BELOW_AREA + LINE * notes.len() as f64);
    }
    html! {
        svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox={ "0 0 " (width) " " (height) } width=(width) height=(height)
            font-family="Helvetica, Arial, sans-serif" font-size="13" fill=(INK) {
            title { (printable(&joined(plots.iter().map(|plot| &plot.title), "; "))) }
            rect width="100%" height="100%" fill="#fff" {}
            @for part in parts { (part) }
        }
    }
}

/// The SVG of `plot` for an HTML page: only the axes and the curves, with points that can take the keyboard
/// focus. The page shows the title, the legend and the notes as HTML.
pub(in crate::report) fn in_page(plot: &Plot, screen: Screen) -> Markup {
    let (class, area) = match screen {
        Screen::Wide => ("wide", Area { left: 76.0, right: 590.0, top: 22.0, bottom: 330.0 }),
        Screen::Narrow => ("narrow", Area { left: 74.0, right: 318.0, top: 22.0, bottom: 280.0 }),
    };
    let axes = Axes::around(plot, area);
    html! {
        svg class=(class) role="group" aria-label=(printable(&plot.title)) font-size="13"
            viewBox={ "0 0 " (area.right + 12.0) " " (area.bottom + BELOW_AREA) } {
            (frame(plot, &axes))
            @for (number, curve) in plot.curves.iter().enumerate().filter(|(_, curve)| !curve.wrong) {
                (styled(number, curve, &html! { (drawn(plot, curve, &axes)) (targets(plot, curve, &axes)) }))
            }
        }
    }
}

/// A curve's line and marker, for a legend.
pub(in crate::report) fn sample(plot: &Plot, number: usize) -> Markup {
    let curve = &plot.curves[number];
    let style = Style::numbered(curve.style);
    let drawing = html! { @if !curve.wrong { @if !plot.is_scatter { (line("M-16 0h32", style.dashes)) } (marker(&style)) } };
    styled(number, curve, &drawing)
}

fn captioned(plot: &Plot, notes: &[String]) -> Markup {
    let axes = Axes::around(plot, IN_PICTURE);
    let Area { left, right, top, bottom } = IN_PICTURE;
    html! {
        text x=(left) y="24" font-size="16" font-weight="bold" { (printable(&plot.title)) }
        (frame(plot, &axes))
        @for (number, curve) in plot.curves.iter().enumerate().filter(|(_, curve)| !curve.wrong) {
            (styled(number, curve, &drawn(plot, curve, &axes)))
        }
        @for (place, number) in plot.legend_order().into_iter().enumerate() {
            g data-curve=(number) transform={ "translate(" (right + 34.0) " " (top + 6.0 + LINE * place as f64) ")" } {
                (sample(plot, number))
                text x="22" y="4" { (plot.curves[number].short_legend()) }
            }
        }
        @for (place, note) in notes.iter().enumerate() {
            text x=(left) y=(bottom + BELOW_AREA + 12.0 + LINE * place as f64) font-size="12" fill="#555" { (note) }
        }
    }
}

fn frame(plot: &Plot, axes: &Axes) -> Markup {
    let Area { left, right, top, bottom } = axes.area;
    html! {
        @for (tick, label) in axes.y_ticks() {
            line.grid x1=(left) x2=(right) y1=(axes.y(tick)) y2=(axes.y(tick)) stroke="#ddd" {}
            text x=(left - 7.0) y=(axes.y(tick)) dy="4" text-anchor="end" { (label) }
        }
        @for (tick, label) in axes.x_ticks() {
            line.axis x1=(axes.x(tick)) x2=(axes.x(tick)) y1=(bottom) y2=(bottom + 5.0) stroke=(INK) {}
            text x=(axes.x(tick)) y=(bottom + 19.0) text-anchor=(if axes.x(tick) < right { "middle" } else { "end" }) { (label) }
        }
        path.axis d={ "M" (left) " " (top) "V" (bottom) "H" (right) } fill="none" stroke=(INK) {}
        @if plot.is_scatter { line.axis x1=(left) y1=(bottom) x2=(right) y2=(top) stroke=(INK) stroke-dasharray="4 4" {} }
        text x=((left + right) / 2.0) y=(bottom + 40.0) text-anchor="middle" { (printable(&plot.x_label)) @if plot.is_scatter { " (log scale)" } }
        text transform={ "translate(12 " ((top + bottom) / 2.0) ") rotate(-90)" } text-anchor="middle" {
            (printable(&plot.y_label)) @if plot.quantity != Quantity::Share { " (log scale)" }
        }
    }
}

/// Wraps `content` in a group with the color of `curve`. The color for a dark background is set as a CSS
/// variable, for the page's style sheet to use.
fn styled(number: usize, curve: &Curve, content: &Markup) -> Markup {
    let Style { color, color_on_dark, .. } = Style::numbered(curve.style);
    html! {
        g.curve data-curve=(number) stroke=(color) fill=(color) stroke-width="1.6" style={ "--on-dark:" (color_on_dark) } { (content) }
    }
}

fn marker(style: &Style) -> Markup {
    html! { path.hollow[style.is_hollow] d=(style.marker) fill=[style.is_hollow.then_some("#fff")] {} }
}

fn line(path: &str, dashes: &str) -> Markup {
    html! { path d=(path) fill="none" stroke-dasharray=(dashes) {} }
}

fn drawn(plot: &Plot, curve: &Curve, axes: &Axes) -> Markup {
    let style = Style::numbered(curve.style);
    let at = |point: &Point| format!("{} {}", axes.x(point.x), axes.y(point.y));
    let path = |points: &[Point]| format!("M{}", joined(points.iter().map(at), "L"));
    let is_doubtful = |point: &Point| point.trust != Trust::Sound;
    html! {
        @for run in curve.points.split(is_doubtful).filter(|run| run.len() > 1 && !plot.is_scatter) { (line(&path(run), style.dashes)) }
        @for pair in curve.points.windows(2).filter(|pair| pair.iter().any(is_doubtful)) { (line(&path(pair), "1.5 4")) }
        @for point in marked(curve) {
            @if let Some((low, high)) = point.range {
                path d={ "M" (axes.x(point.x)) " " (axes.y(low)) "V" (axes.y(high)) } stroke-width="1" {}
            }
            g transform={ "translate(" (at(point)) ")" } {
                @match point.trust {
                    Trust::Sound => { (marker(&style)) }
                    Trust::TimedOut => { (marker(&style)) path d=(ARROW) fill="none" {} }
                    Trust::Disputed => { text y="6" text-anchor="middle" font-size="17" font-weight="bold" stroke="none" { "?" } }
                }
            }
        }
    }
}

/// The points of `curve` that get a marker. On a crowded curve most are left out, but never the last point or
/// a doubtful one.
fn marked(curve: &Curve) -> impl Iterator<Item = &Point> {
    let stride = curve.marker_stride();
    let is_marked = move |&(index, point): &(usize, &Point)| {
        point.trust != Trust::Sound || index % stride == 0 || index + 1 == curve.points.len()
    };
    curve.points.iter().enumerate().filter(is_marked).map(|(_, point)| point)
}

/// The circles over the points that show a value on hover or on keyboard focus. Tab reaches one point of each
/// curve, and the arrow keys reach the others.
fn targets(plot: &Plot, curve: &Curve, axes: &Axes) -> Markup {
    html! {
        @for (index, point) in marked(curve).enumerate() {
            circle.point cx=(axes.x(point.x)) cy=(axes.y(point.y)) r="9" role="img"
                tabindex=(if index == 0 { 0 } else { -1 }) aria-label=(plot.describe(curve, point)) {}
        }
    }
}

/// Breaks `note` into lines, since SVG does not wrap text.
fn wrapped(note: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in note.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < NOTE_CHARACTERS => *line += &format!(" {word}"),
            _ => lines.push(word.into()),
        }
    }
    lines
}
