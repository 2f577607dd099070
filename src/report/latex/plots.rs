//! A plot for the package pgfplots, which sets it in the document's own font.

use queenlab_core::sys::files;

use super::text::{breakable, caption, escaped, paragraph, width, with_definitions};
use crate::report::plots::plot::{Curve, Plot, Point, Quantity, Trust};
use crate::report::plots::styles::Style;

pub(crate) const PGFPLOTS: files::Kind =
    files::Kind { name: "our plots", start: "% Plots by queenlab.", comment: Some(["% ", ""]) };

/// The width of the legend, and the width of the sample line in each of its entries, in ems.
const LEGEND_WIDTH: f64 = 32.0;
const SAMPLE_WIDTH: f64 = 4.0;
const MAX_LEGEND_COLUMNS: usize = 4;

/// The text of a LaTeX file with `plots`, for a document to `\input`.
pub(in crate::report) fn file(plots: &[Plot]) -> String {
    let figures: String = plots.iter().map(figure).collect();
    format!("{} They need \\usepackage{{pgfplots}}.\n{}", PGFPLOTS.start, with_definitions(figures))
}

fn figure(plot: &Plot) -> String {
    let (y_axis, unit) = match plot.quantity {
        Quantity::Time => ("ymode=log", " in seconds"),
        Quantity::Number => ("ymode=log", ""),
        Quantity::Share => ("ymin=0, ymax=1", ""),
    };
    let mut drawn = plot.legend_order();
    drawn.retain(|&number| !plot.curves[number].wrong);
    let widest =
        drawn.iter().map(|&number| width(&plot.curves[number].short_legend())).fold(0.0, f64::max);
    let columns = ((LEGEND_WIDTH / (widest + SAMPLE_WIDTH)) as usize).clamp(1, MAX_LEGEND_COLUMNS);
    // These LaTeX comments mark each curve, so that the HTML page can leave the curves that the reader has
    // hidden out of the file that it saves.
    let marked = |&number: &usize| {
        format!("% curve {number}\n{}% end of curve\n", commands(plot, &plot.curves[number]))
    };
    let mut curves: String = drawn.iter().map(marked).collect();
    let (x_axis, x_unit) = if plot.is_scatter { ("xmode=log, ", unit) } else { ("", "") };
    if plot.is_scatter {
        let times = plot.points().flat_map(|point| [point.x / 1e9, point.y / 1e9]);
        let (low, high) = (times.clone().fold(f64::MAX, f64::min), times.fold(0.0, f64::max));
        curves += &format!(
            "\\addplot[gray, dashed, forget plot] coordinates {{({low:.4e},{low:.4e}) ({high:.4e},{high:.4e})}};\n"
        );
    }
    let wrong = plot.curves.iter().filter(|curve| curve.wrong).map(|curve| curve.legend() + ".");
    let notes: String =
        plot.notes().into_iter().chain(wrong).map(|note| paragraph(&note)).collect();
    format!(
        "\\par\\medskip\\noindent\\begin{{minipage}}{{\\linewidth}}\\centering\n\\begin{{tikzpicture}}\n\
         \\begin{{axis}}[width=0.9\\linewidth, height=0.6\\linewidth, {x_axis}{y_axis}, ymajorgrids,\n  \
         xlabel={{{}{x_unit}}}, ylabel={{{}{unit}}}, legend columns={columns}, legend cell align=left,\n  \
         legend style={{at={{(0.5,0)}}, yshift=-3.4em, anchor=north, draw=none, font=\\footnotesize}}]\n\
         {curves}\\end{{axis}}\n\\end{{tikzpicture}}\n{}{{\\footnotesize{notes}}}\n\\end{{minipage}}\\par\n\n",
        escaped(&plot.x_label),
        escaped(&plot.y_label),
        caption("figure", &plot.title),
    )
}

/// The legend text of `curve`. A label that is too wide is wrapped over several lines.
fn legend_entry(curve: &Curve) -> String {
    let label = curve.short_legend();
    let room = LEGEND_WIDTH - SAMPLE_WIDTH;
    if width(&label) <= room {
        escaped(&label)
    } else {
        format!("\\parbox{{{room}em}}{{\\raggedright {}}}", breakable(&label, room))
    }
}

fn commands(plot: &Plot, curve: &Curve) -> String {
    let style = Style::numbered(curve.style);
    let channel =
        |start: usize| u8::from_str_radix(&style.color[start..start + 2], 16).unwrap_or(0);
    let color =
        format!("color={{rgb,255:red,{};green,{};blue,{}}}", channel(1), channel(3), channel(5));
    let scale = if plot.quantity == Quantity::Time { 1e9 } else { 1.0 };
    let at = |point: &Point| {
        let x =
            if plot.is_scatter { format!("{:.4e}", point.x / scale) } else { point.x.to_string() };
        format!("({x},{:.4e})", point.y / scale)
    };
    let with_trust = |trust| curve.points.iter().filter(move |point| point.trust == trust);

    let mut sound = String::new();
    for point in with_trust(Trust::Sound) {
        sound += &format!("\n  {}", at(point));
        if let Some((low, high)) = point.range.filter(|(low, high)| low < high) {
            let (above, below) = ((high - point.y) / scale, (point.y - low) / scale);
            sound += &format!(" += (0,{above:.3e}) -= (0,{below:.3e})");
        }
    }
    let mut latex = String::new();
    let mut label = format!("\\addlegendentry{{{}}}\n", legend_entry(curve));
    let line = if plot.is_scatter { "only marks" } else { style.latex_dashes };
    let (marker, stride) = (style.latex_marker, curve.marker_stride());
    let sound_options = format!(
        "{line}, mark={marker}, mark options={{solid}}, mark repeat={stride}, \
         error bars/y dir=both, error bars/y explicit, error bars/error mark=none"
    );
    let doubtful = |trust| with_trust(trust).map(at).collect::<String>();
    for (options, coordinates) in [
        (sound_options, sound),
        ("only marks, mark=text, text mark={$\\uparrow$}".into(), doubtful(Trust::TimedOut)),
        ("only marks, mark=text, text mark={?}".into(), doubtful(Trust::Disputed)),
    ] {
        if !coordinates.is_empty() {
            // A curve is drawn with up to three `\addplot` commands, and only the first gets a legend entry.
            let forget = if label.is_empty() { ", forget plot" } else { "" };
            latex +=
                &format!("\\addplot[{color}, {options}{forget}] coordinates {{{coordinates}}};\n");
            latex += &std::mem::take(&mut label);
        }
    }
    latex
}
