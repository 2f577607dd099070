//! Who has handed something in.

#[derive(Clone, Default)]
pub struct Student {
    pub name: String,
    /// The student's id in the course system, or empty if there is none.
    pub id: String,
    /// Whether the course system has marked the hand-in as late.
    pub is_late: bool,
}
