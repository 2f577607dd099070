//! A class at a glance, with the feedback on each submission.

use maud::{Markup, html};
use queenlab_core::sys::wording::{counted, joined, printable};
use queenlab_judge::formats::gradebook::{GradeRow, Gradebook};
use queenlab_judge::grade::RIGHT;

use super::frame::{Assets, frame};
use super::parts;
use crate::report::grades;
use crate::report::table::Align;

const ASSETS: Assets = Assets { style: include_str!("assets/grades.css"), ..parts::ASSETS };

/// The page for `book`. `feedback` has the text of each row's feedback file, or `None` if that file is
/// missing.
pub(crate) fn page(title: Option<&str>, book: &Gradebook, feedback: &[Option<String>]) -> String {
    let rows = &book.rows;
    let mut verdicts: Vec<(&str, usize)> = Vec::new();
    for row in rows {
        match verdicts.iter_mut().find(|(verdict, _)| *verdict == row.get("verdict")) {
            Some((_, count)) => *count += 1,
            None => verdicts.push((row.get("verdict"), 1)),
        }
    }
    let without_a_score = rows.iter().filter(|row| row.get("score").is_empty()).count();
    let flagged: Vec<_> =
        (0..rows.len()).filter(|&number| !rows[number].get("flag").is_empty()).collect();
    let body = html! {
        p { strong { (joined(verdicts.iter().map(|(verdict, count)| format!("{count} {verdict}")), ", ")) "." } }
        div.shares aria-hidden="true" { @for row in rows { span class=(row_class(row)) title=(row.get("name")) {} } }
        @if without_a_score > 0 {
            p.warning { "The table starts with " (counted(without_a_score, "submission")) " without a score, which a person must look at." }
        }
        @if !flagged.is_empty() {
            p.warning {
                "These programs may look their answers up instead of computing them: "
                @for (place, &number) in flagged.iter().enumerate() { @if place > 0 { ", " } (link(rows, number)) }
                "."
            }
        }
        (table(book))
        h2 { "Feedback" }
        @for (number, (row, feedback)) in rows.iter().zip(feedback).enumerate() {
            // The link target is inside the `details` element, since a browser unfolds it when a link points
            // into it.
            details class={ "submission " (row_class(row)) } open[row.get("verdict") != RIGHT] {
                summary { (printable(row.get("name"))) ": " (row.get("verdict")) ", " @match row.get("score") { "" => "no score", score => { (score) " of 100" } } }
                pre id={ "feedback-" (number) } tabindex="0" {
                    (feedback.as_deref().and_then(grades::feedback_body).unwrap_or(row.get("remark")))
                }
            }
        }
    };
    frame(title.unwrap_or("N-Queens submissions"), &ASSETS, &body)
}

fn table(book: &Gradebook) -> Markup {
    let table = grades::table(book);
    html! {
        section data-title="Grades" {
            h2 { (table.title) }
            table.grades {
                thead { tr { @for (name, align) in &table.columns { th.number[*align == Align::Right] scope="col" { (name) } } } }
                tbody {
                    @for (number, cells) in table.rows.iter().enumerate() {
                        tr class=(row_class(&book.rows[number])) {
                            th scope="row" { (link(&book.rows, number)) }
                            @for ((name, align), cell) in table.columns.iter().zip(cells).skip(1) {
                                td.number[*align == Align::Right] data-column=(name) { (printable(cell)) }
                            }
                        }
                    }
                }
            }
            @for note in &table.notes { p.note { (printable(note)) } }
            p.save { "Save as" button data-save="csv" data-text=(book.to_csv()) { "CSV" } }
        }
    }
}

fn link(rows: &[GradeRow], number: usize) -> Markup {
    html! { a href={ "#feedback-" (number) } { (printable(rows[number].get("name"))) } }
}

/// The CSS class that gives a row its color.
fn row_class(row: &GradeRow) -> &'static str {
    match (row.get("score"), row.get("verdict")) {
        ("", _) => "undecided",
        (_, RIGHT) => "right",
        _ => "failed",
    }
}
