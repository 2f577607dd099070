//! The code of a Jupyter notebook, as one Python source.

use queenlab_reader::patterns::pattern;
use serde::Deserialize;

pub(super) const EXTENSION: &str = "ipynb";
/// The line between two cells. callers/notebook.py cuts the source at it.
const CELL_MARK: &str = "# %% cell\n";

#[derive(Deserialize)]
struct Notebook {
    cells: Vec<Cell>,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    source: Lines,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Lines {
    Joined(String),
    Apart(Vec<String>),
}

/// The code cells of the notebook in `json`, without their magics and shell commands.
pub(super) fn code_of(json: &str) -> Result<String, String> {
    let notebook: Notebook =
        serde_json::from_str(json).map_err(|cause| format!("this is not a notebook: {cause}"))?;
    // The magics `%time`, `%timeit` and `%%time` only time the code that follows them, so that code is kept.
    let timing = pattern(r"(?m)^%%time.*|%time(it)?( -\w ?\d+)* ");
    // A line of Python may go on with `% n` or `!= n`, and neither is a magic.
    let magic = pattern(r"(?m)^([ \t]*)(%[A-Za-z]|![^=\n]).*");
    // The body of `%%capture` is Python too. callers/notebook.py finds the comment, and hides the output.
    let capture = pattern(r"^\s*%%capture\b");
    let mut code = String::new();
    for cell in notebook.cells.into_iter().filter(|cell| cell.cell_type == "code") {
        let text = match cell.source {
            Lines::Joined(text) => text,
            Lines::Apart(lines) => lines.concat(),
        };
        let text = timing.replace_all(&text, "");
        let text = capture.replace(&text, "# %%capture");
        // Under any other cell magic, such as `%%bash`, the cell is not Python.
        if !text.trim_start().starts_with("%%") {
            code += &format!("{CELL_MARK}{}\n", magic.replace_all(&text, "${1}pass"));
        }
    }
    Ok(code)
}
