//! What the checks of a formula have found.

/// The result of checking one formula.
pub struct Findings {
    /// A description of what is wrong with the formula, followed by a drawing of the board.
    pub fault: Option<String>,
    /// A warning that `fault` may be a false alarm, because the variables do not seem to be numbered as was
    /// assumed.
    pub doubt: Option<String>,
    /// How far each check went, and what a model counter would make of the formula.
    pub remarks: Vec<String>,
    /// Whether some check ended without an answer.
    pub is_undecided: bool,
}
