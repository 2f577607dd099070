//! Collects the placements of one output, and validates each one as it is read.

use std::collections::BTreeMap;

use queenlab_core::board::{Problem, Solution};
use queenlab_reader::{Form, FoundPlacement, Role};

use crate::check::Fault;
use crate::check::listing::Listing;

/// The number of flawed answers, and of slots with unjudged placements, that are kept to be shown. Any
/// further ones are only counted.
const MOST_KEPT: usize = 5;

/// A placement that is invalid or repeated.
#[derive(Clone)]
pub(crate) struct Flaw {
    pub fault: Fault,
    pub form: Form,
    pub line: usize,
    /// For a repeated solution, the line where it first appeared.
    pub earlier_line: usize,
}

/// The answers that are written in one form, such as drawings or lists of columns. A program may show each
/// solution in two forms, so each form has a list of its own.
struct List<'a> {
    listing: Listing<'a>,
    /// The slot (the heading that it stands under) and the line number of each answer, in the order of the
    /// output.
    places: Vec<(usize, usize)>,
    /// The number of different solutions in the list at the moment when the first repeat appeared.
    length_at_first_repeat: Option<usize>,
}

pub(crate) struct Placements<'a> {
    problem: &'a Problem,
    lists: BTreeMap<Form, List<'a>>,
    pub first_solution: Option<Solution>,
    /// The first few invalid or repeated answers. `flawed` is the number of all such answers.
    pub flaws: Vec<Flaw>,
    pub flawed: usize,
    /// The last step of a search that the output shows, if that step looks like a final board but is not a
    /// solution.
    pub last_state: Option<Flaw>,
    /// The number of placements that were not judged: invalid steps of a search, and placements that are
    /// neither steps nor answers.
    pub unjudged: usize,
    /// For the first few slots that have unjudged placements, the line number of the first such placement.
    pub unjudged_lines: BTreeMap<usize, usize>,
}

impl<'a> Placements<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self {
            problem,
            lists: BTreeMap::new(),
            first_solution: None,
            flaws: Vec::new(),
            flawed: 0,
            last_state: None,
            unjudged: 0,
            unjudged_lines: BTreeMap::new(),
        }
    }

    pub fn add(&mut self, FoundPlacement { role, form, slot, placement }: FoundPlacement) {
        if role == Role::Side {
            return self.leave_unjudged(slot, placement.line);
        }
        let list = self.lists.entry(form).or_insert_with(|| List {
            listing: Listing::new(self.problem),
            places: Vec::new(),
            length_at_first_repeat: None,
        });
        let flaw = |fault, earlier_line| Flaw { fault, form, line: placement.line, earlier_line };
        self.last_state = None;
        let flaw = match (list.listing.add(list.places.len() + 1, &placement), role) {
            (Ok(()), _) => {
                if self.first_solution.is_none() {
                    self.first_solution = placement.to_solution(self.problem.size()).ok();
                }
                None
            }
            (Err(fault @ Fault::Repeated { earlier, .. }), _) => {
                // A solution may be shown again as a step, or under another heading.
                let (earlier_slot, earlier_line) = list.places[earlier - 1];
                if role == Role::Step || earlier_slot != slot {
                    return;
                }
                list.length_at_first_repeat.get_or_insert(list.listing.len());
                Some(flaw(fault, earlier_line))
            }
            (Err(fault), Role::Step) => {
                // A board with too few queens is an unfinished step and not a final board, unless it has some
                // queens and no unjudged placement came before it.
                let queens = placement.queens[0].len();
                let is_whole = queens >= self.problem.size() || (queens > 0 && self.unjudged == 0);
                self.last_state = is_whole.then(|| flaw(fault, 0));
                return self.leave_unjudged(slot, placement.line);
            }
            (Err(fault), _) => Some(flaw(fault, 0)),
        };
        list.places.push((slot, placement.line));
        let Some(flaw) = flaw else { return };
        self.flawed += 1;
        // An invalid answer is kept even after many repeats, which may be harmless.
        let is_the_first_invalid = flaw.is_invalid() && self.invalid().is_none();
        if self.flawed <= MOST_KEPT || is_the_first_invalid {
            self.flaws.push(flaw);
        }
    }

    fn leave_unjudged(&mut self, slot: usize, line: usize) {
        self.unjudged += 1;
        if self.unjudged_lines.len() < MOST_KEPT {
            self.unjudged_lines.entry(slot).or_insert(line);
        }
    }

    /// The first answer that is no solution.
    pub fn invalid(&self) -> Option<&Flaw> {
        self.flaws.iter().find(|flaw| flaw.is_invalid())
    }

    /// The different solutions, in the form that has the most.
    pub(super) fn longest(&self) -> Option<&Listing<'a>> {
        self.lists.values().map(|list| &list.listing).max_by_key(|listing| listing.len())
    }

    pub fn solutions(&self) -> usize {
        self.longest().map_or(0, Listing::len)
    }

    /// The number of answers, valid or not, in the form that has the most.
    pub fn answers(&self) -> usize {
        self.lists.values().map(|list| list.places.len()).max().unwrap_or(0)
    }

    /// Whether all repeats are explained by the program printing its whole list more than once: no new
    /// solution follows the first repeat, and the number of answers is a multiple of the number of solutions.
    pub(super) fn repeats_only_whole_lists(&self) -> bool {
        self.lists.values().all(|list| {
            list.length_at_first_repeat.is_none_or(|length| {
                length == list.listing.len() && list.places.len().is_multiple_of(length)
            })
        })
    }
}

impl Flaw {
    fn is_invalid(&self) -> bool {
        matches!(self.fault, Fault::Invalid { .. })
    }

    /// The number of queens on an invalid placement.
    pub fn queens(&self) -> Option<usize> {
        let Fault::Invalid { queens, .. } = &self.fault else { return None };
        Some(queens[0].len())
    }
}
