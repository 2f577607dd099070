//! Escaping any text so that every LaTeX engine can typeset it, and estimating its width.

use deunicode::deunicode;
use queenlab_core::sys::wording::{joined, printable};

/// A word that is too wide may be broken after this many characters, since TeX would let a long name run off
/// the page.
const LONG_WORD: usize = 14;
const NAME_MACRO: &str = "\\queenlabname";

/// `body`, preceded by the definition of `\queenlabname` if it uses that macro. The macro takes a text in its
/// own script and in Latin letters. It prints the Latin form unless the document defines it otherwise, since
/// pdfLaTeX stops at a letter that its fonts lack.
pub(in crate::report) fn with_definitions(body: String) -> String {
    if body.contains(NAME_MACRO) {
        format!("\\providecommand{{{NAME_MACRO}}}[2]{{#2}}\n{body}")
    } else {
        body
    }
}

fn is_in_every_font(character: char) -> bool {
    let is_accented_letter = ('À'..='ÿ').contains(&character) && !"ÐðÞþ×÷".contains(character);
    character.is_ascii() || is_accented_letter || "µ±".contains(character)
}

/// `text`, with everything that LaTeX would act on escaped.
pub(super) fn escaped(text: &str) -> String {
    let characters: Vec<_> = printable(text).chars().collect();
    let mut latex = String::new();
    for run in characters.chunk_by(|&a, &b| is_in_every_font(a) == is_in_every_font(b)) {
        if is_in_every_font(run[0]) {
            latex += &escaped_run(run);
        } else {
            let original: String = run.iter().collect();
            let spelled =
                escaped_run(&printable(&deunicode(&original)).chars().collect::<Vec<_>>());
            latex += &format!("{NAME_MACRO}{{{original}}}{{{spelled}}}");
        }
    }
    latex
}

fn escaped_run(characters: &[char]) -> String {
    let mut latex = String::new();
    for (place, &character) in characters.iter().enumerate() {
        latex += &escaped_character(character);
        // TeX would join two of these into one sign, such as a dash.
        if "-,'".contains(character) && characters.get(place + 1) == Some(&character) {
            latex += "{}";
        }
    }
    latex
}

fn escaped_character(character: char) -> String {
    match character {
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        // Only the typewriter font has a straight quotation mark in every font encoding.
        '"' => "\\texttt{\\char34}".into(),
        '`' => "\\`{}".into(),
        '|' => "\\textbar{}".into(),
        'µ' => "$\\mu$".into(),
        '±' => "$\\pm$".into(),
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{character}"),
        // At the start of a row, these would be read as arguments of the line break before it.
        '[' | '*' => format!("{{{character}}}"),
        _ => String::from(character),
    }
}

/// Like `escaped`, for a text that may be wrapped. Long words get break points, so that no unbreakable piece
/// is wider than `room` ems.
pub(super) fn breakable(text: &str, room: f64) -> String {
    let word = |word: &str| {
        if width(word) <= room {
            return escaped(word);
        }
        let mut pieces = vec![String::new()];
        for character in word.chars() {
            let has_room = |piece: &str| {
                piece.chars().count() < LONG_WORD && width(&format!("{piece}{character}")) <= room
            };
            match pieces.last_mut() {
                Some(piece) if has_room(piece) => piece.push(character),
                _ => pieces.push(character.into()),
            }
        }
        joined(pieces.iter().map(|piece| escaped(piece)), "\\allowbreak{}")
    };
    joined(text.split(' ').map(word), " ")
}

pub(in crate::report) fn paragraph(text: &str) -> String {
    /// Half a line, in ems.
    const ROOM: f64 = 18.0;
    format!("{{\\raggedright {}\\par}}\n", breakable(text, ROOM))
}

/// An upper bound on the width of `text` in ems, in the font Computer Modern.
pub(super) fn width(text: &str) -> f64 {
    let character_width = |character: char| match character {
        'i' | 'j' | 'l' | 'f' | '.' | ',' | ':' | ';' | '\'' | '!' => 0.31,
        ' ' | '-' | '(' | ')' | 'r' | 's' | 't' => 0.4,
        '0'..='9' | 'a' | 'c' | 'e' | 'g' | 'o' | 'z' | '*' | '/' | '?' => 0.5,
        'm' | 'w' | '%' => 0.84,
        'M' | 'W' => 1.03,
        'a'..='z' => 0.56,
        _ => 0.79,
    };
    deunicode(&printable(text)).chars().map(character_width).sum::<f64>()
        + 0.3 * text.matches('µ').count() as f64
}

/// `title` as lower-case ASCII words joined by hyphens, for use in a `\label`.
fn slug(title: &str) -> String {
    let plain = deunicode(title).to_lowercase();
    let words = plain.split(|character: char| !character.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

/// The caption and the label for a `kind` of float ("table" or "figure"), written so that they work outside a
/// float environment. Dozens of real floats would overflow LaTeX's queue.
pub(super) fn caption(kind: &str, title: &str) -> String {
    /// A third of a line, in ems.
    const ROOM: f64 = 12.0;
    format!(
        "\\expandafter\\def\\csname @captype\\endcsname{{{kind}}}\\sloppy\n\\caption{{{}}}\\label{{{kind:.3}:{}}}\n",
        breakable(title, ROOM),
        slug(title)
    )
}
