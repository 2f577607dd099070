//! Telling a program's answers from the steps that it shows on the way to them.
//!
//! | The program | Its answers |
//! |---|---|
//! | Shows no steps | Every placement that is not called a start or a step |
//! | Shows its queens being placed one by one | Of those, the ones with all their queens |
//! | Shows the states of a local search | The ones that it calls a solution, or else the final one |

use std::collections::{BTreeMap, HashMap, HashSet};

use super::remarks::Caption;
use super::scanner::Raw;
use super::{Form, Layout};

/// What a program shows besides its answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Steps {
    #[default]
    None,
    /// Boards with too few queens.
    PartialBoards,
    /// Boards with all their queens, which may attack each other.
    States,
}

/// Takes the placements of one output in their order, and lets the answers through.
pub(super) struct Sieve<'a> {
    layout: &'a Layout,
    size: usize,
    /// How many it has held back as steps.
    pub steps: usize,
    pub has_seen_an_empty_board: bool,
    /// The last that was called final, or else the last of all.
    final_state: Option<Raw>,
    /// The digests of the answers that a local search has given.
    given: HashSet<u128>,
    /// For each form, the digest of the last answer, if no step came after it.
    still_shown: BTreeMap<Form, u128>,
    /// For each answer's digest, the part of the output where it first came.
    first_part: HashMap<u128, usize>,
}

impl<'a> Sieve<'a> {
    pub fn new(layout: &'a Layout, size: usize) -> Self {
        Self {
            layout,
            size,
            steps: 0,
            has_seen_an_empty_board: false,
            final_state: None,
            given: HashSet::new(),
            still_shown: BTreeMap::new(),
            first_part: HashMap::new(),
        }
    }

    /// `raw` if it is an answer, and not one that is only shown once more.
    pub fn sift(&mut self, raw: Raw) -> Option<Raw> {
        let queens = self.layout.squares_of(raw.form, &raw.queens[0]).count();
        if queens == 0 {
            self.has_seen_an_empty_board = true;
            return self.hold_back();
        }
        let shown = self.layout.steps;
        match shown {
            Steps::States if raw.caption == Caption::Solution => {
                self.given.insert(raw.digest()).then_some(raw)
            }
            Steps::States => {
                let is_final = |state: &Raw| state.caption == Caption::Final;
                if is_final(&raw) || !self.final_state.as_ref().is_some_and(is_final) {
                    self.final_state = Some(raw);
                }
                self.hold_back()
            }
            _ if raw.caption == Caption::Unfinished => self.hold_back(),
            Steps::PartialBoards if queens < self.size => self.hold_back(),
            // The last step to a solution looks just like it.
            Steps::PartialBoards if self.is_still_shown(&raw) => None,
            _ if self.was_in_an_earlier_part(&raw) => None,
            _ => Some(raw),
        }
    }

    /// The answer of a local search that has called none of its states one.
    pub fn finish(&mut self) -> Option<Raw> {
        let last = self.final_state.take().filter(|_| self.given.is_empty())?;
        self.steps -= 1;
        Some(last)
    }

    fn hold_back(&mut self) -> Option<Raw> {
        self.steps += 1;
        self.still_shown.clear();
        None
    }

    fn is_still_shown(&mut self, raw: &Raw) -> bool {
        let digest = raw.digest();
        self.still_shown.insert(raw.form, digest) == Some(digest)
    }

    /// A solution may be shown again under a new heading, by another method or as an example.
    fn was_in_an_earlier_part(&mut self, raw: &Raw) -> bool {
        !self.layout.headings.is_empty()
            && *self.first_part.entry(raw.digest()).or_insert(raw.part) != raw.part
    }
}
