//! A class at a glance, with the feedback on each submission.

use maud::{Markup, html};
use queenlab_core::sys::wording::{counted, joined, printable};
use queenlab_judge::gradebook::{FeedbackFile, GradeRow, Gradebook, POINTS, RIGHT};

use super::frame::{Assets, frame};
use super::parts;
use crate::report::grades;
use crate::report::table::Align;

const ASSETS: Assets = Assets { style: include_str!("assets/grades.css"), ..parts::ASSETS };

/// The page for `book`. `feedback` has the file of each graded row, or `None` if that file is missing.
pub(crate) fn page(
    title: Option<&str>,
    book: &Gradebook,
    feedback: &[Option<FeedbackFile>],
) -> String {
    let rows: Vec<_> = book.graded_rows().collect();
    let mut verdicts: Vec<(&str, usize)> = Vec::new();
    for row in &rows {
        match verdicts.iter_mut().find(|(verdict, _)| *verdict == row.get("verdict")) {
            Some((_, count)) => *count += 1,
            None => verdicts.push((row.get("verdict"), 1)),
        }
    }
    let those = |test: fn(&GradeRow) -> bool| -> Vec<_> {
        (0..rows.len()).filter(|&number| test(rows[number])).collect()
    };
    let without_a_score = those(|row| row.get("score").is_empty());
    let flagged = those(|row| !row.get("flag").is_empty());
    let links = |numbers: &[usize]| {
        html! {
            @for (place, &number) in numbers.iter().enumerate() { @if place > 0 { ", " } (link(&rows, number)) }
        }
    };
    let body = html! {
        p { strong { (joined(verdicts.iter().map(|(verdict, count)| format!("{count} {verdict}")), ", ")) "." } }
        div.shares aria-hidden="true" { @for row in &rows { span class=(row_class(row)) title=(row.get("name")) {} } }
        @if !without_a_score.is_empty() {
            p.warning { "You must mark " (counted(without_a_score.len(), "submission")) " yourself: " (links(&without_a_score)) "." }
        }
        @if !flagged.is_empty() {
            p.warning { "These are flagged, for you alone, and the table says why: " (links(&flagged)) "." }
        }
        (table(book, &rows))
        h2 { "Feedback" }
        @for (number, (row, feedback)) in rows.iter().zip(feedback).enumerate() {
            // The link target is inside the `details` element, since a browser unfolds it when a link points
            // into it.
            details class={ "submission " (row_class(row)) } open[row.get("verdict") != RIGHT] {
                summary { (printable(row.get("name"))) ": " (printable(&row.summary())) }
                pre id={ "feedback-" (number) } tabindex="0" {
                    (feedback.as_ref().map_or(row.get("remark").into(), FeedbackFile::body))
                }
            }
        }
    };
    frame(title.unwrap_or("N-Queens submissions"), &ASSETS, &body)
}

/// Whether `page` is about more than one submission.
pub(crate) fn shows_several(page: &str) -> bool {
    page.contains("<pre id=\"feedback-1\"")
}

/// Whether `page` shows a mark that only its table has.
pub(crate) fn has_marks_by_hand(page: &str) -> bool {
    page.contains("marked by hand")
}

fn table(book: &Gradebook, rows: &[&GradeRow]) -> Markup {
    // The total comes first, and the points of a single part would only repeat it.
    let most_columns =
        rows.iter().map(|row| row.points_columns()).max_by_key(Vec::len).unwrap_or_default();
    let table = grades::table(book, if most_columns.len() > 2 { &most_columns[1..] } else { &[] });
    let part_prefix = format!("{POINTS}: ");
    let heading = |column: &str| column.strip_prefix(&part_prefix).unwrap_or(column).to_string();
    // The remark is the last column. It gets a line of its own, so that many parts cannot squeeze it.
    let columns = &table.columns[..table.columns.len() - 1];
    html! {
        section data-title="Grades" {
            h2 { (table.title) }
            table.grades {
                thead { tr { @for (name, align) in columns { th.number[*align == Align::Right] scope="col" { (heading(name)) } } } }
                @for (number, cells) in table.rows.iter().enumerate() {
                    @let remark = &cells[columns.len()];
                    tbody class=(row_class(rows[number])) {
                        tr {
                            th scope="rowgroup" { (link(rows, number)) }
                            @for ((name, align), cell) in columns.iter().zip(cells).skip(1) {
                                td.number[*align == Align::Right] data-column=(heading(name)) { (printable(cell)) }
                            }
                        }
                        @if !remark.is_empty() {
                            tr { td.remark colspan=(columns.len()) { (printable(remark)) } }
                        }
                    }
                }
            }
            @for note in &table.notes { p.note { (printable(note)) } }
            p.save { "Save as" button data-save="csv" data-text=(book.to_csv()) { "CSV" } }
        }
    }
}

fn link(rows: &[&GradeRow], number: usize) -> Markup {
    html! { a href={ "#feedback-" (number) } { (printable(rows[number].get("name"))) } }
}

/// The CSS class that gives a row its color.
fn row_class(row: &GradeRow) -> &'static str {
    match row.number("score") {
        None => "undecided",
        Some(score) if score >= 100.0 => "right",
        Some(_) => "failed",
    }
}
