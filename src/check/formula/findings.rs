//! What the checks of a formula have found.

/// What was found out.
pub(crate) struct Findings {
    /// What is wrong, with its drawing.
    pub fault: Option<String>,
    /// Why that fault may not be one, if the variables do not seem to be numbered as was assumed.
    pub doubt: Option<String>,
    /// How far each check went, and what a model counter would make of the formula.
    pub remarks: Vec<String>,
    /// Whether some check ended without an answer.
    pub is_undecided: bool,
}
