//! Local searches. They find one solution or give up, and never prove that there is none.

pub(super) mod min_conflicts;
