//! Telling a program's answers from the steps that it shows on the way to them.
//!
//! | The program | Its answers |
//! |---|---|
//! | Shows no steps | Every placement that is not called a start or a step |
//! | Shows its queens being placed one by one | Of those, the ones with all their queens |
//! | Shows the states of a local search | The ones that it calls a solution, or else the final one |

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::prose::Prose;
use super::remarks::Caption;
use super::scanner::Raw;
use super::sequences::Pair;
use super::{Form, Layout};

/// A search that is shown step by step has unfinished boards with at least so many different
/// numbers of queens, and starts with no more than that.
const STAGES: usize = 3;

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

/// What the placements of one output suggest about its steps.
#[derive(Default)]
pub(super) struct Signs {
    size: usize,
    /// The numbers of queens on its partial boards.
    stages: BTreeSet<usize>,
    /// Of the placements that have any queen.
    captions: Vec<Caption>,
    /// For each form, the digests of its first placements, as long as no queens in them attack.
    peaceful_start: BTreeMap<Form, HashSet<u128>>,
    has_seen_an_attack: bool,
}

impl Signs {
    pub fn new(size: usize) -> Self {
        Self { size, ..Self::default() }
    }

    pub fn add(&mut self, raw: &Raw) {
        let placed = raw.queens[0].iter().filter(|[_, column]| *column >= 0).count();
        if placed == 0 {
            return;
        }
        if placed < self.size {
            self.stages.insert(placed);
        }
        self.captions.push(raw.caption);
        if self.has_seen_an_attack || self.is_a_list() {
            return;
        }
        self.has_seen_an_attack = !is_peaceful(&raw.queens[0]);
        if !self.has_seen_an_attack {
            self.peaceful_start.entry(raw.form).or_default().insert(raw.digest());
        }
    }

    /// `prose` is the text around the placements.
    pub fn steps(&self, prose: &Prose) -> Steps {
        if self.stages.len() >= STAGES && self.stages.first() <= Some(&STAGES) {
            Steps::PartialBoards
        } else if self.starts_unfinished() && jargon_repeats(prose) > 1 && !self.is_a_list() {
            Steps::States
        } else {
            Steps::None
        }
    }

    /// Whether they would be taken for states, if the program proved to be random.
    pub fn allow_states(&self, prose: &Prose) -> bool {
        let steps = self.captions.iter().filter(|caption| **caption == Caption::Unfinished).count();
        let has_an_end = self.captions.iter().any(is_finished) || prose.admission.is_some();
        let is_suggested =
            jargon_repeats(prose) > 0 || steps > 1 || self.starts_unfinished() && has_an_end;
        is_suggested && self.steps(prose) != Steps::PartialBoards && !self.is_a_list()
    }

    fn starts_unfinished(&self) -> bool {
        self.captions.first().is_some_and(|first| !is_finished(first))
    }

    /// No local search goes from one solution to the next. So whatever the words suggest, these get
    /// the stricter reading, under which every placement is judged.
    fn is_a_list(&self) -> bool {
        self.peaceful_start.values().any(|digests| digests.len() > 1)
    }
}

fn is_finished(caption: &Caption) -> bool {
    matches!(caption, Caption::Final | Caption::Solution)
}

/// How often the commonest line in the words of a local search comes.
fn jargon_repeats(prose: &Prose) -> usize {
    let jargon = prose.remarks.values().filter(|remark| remark.speaks_of_local_search);
    jargon.map(|remark| remark.times).max().unwrap_or(0)
}

/// Whether no two of `queens` share a line, whatever their numbers count from.
fn is_peaceful(queens: &[Pair]) -> bool {
    let mut taken = HashSet::new();
    queens.iter().all(|&[row, column]| {
        let lines = [row, column, row.wrapping_add(column), row.wrapping_sub(column)];
        lines.into_iter().enumerate().all(|line| taken.insert(line))
    })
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
