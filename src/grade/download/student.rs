//! Who has handed something in.

#[derive(Clone, Default)]
pub(crate) struct Student {
    pub name: String,
    /// What the course system knows them by. It is empty without one.
    pub id: String,
    /// Whether the course system says so.
    pub is_late: bool,
}
