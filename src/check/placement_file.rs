//! Checking a file of placements, which may be any program's output.

use std::collections::BTreeMap;

use super::Fault;
use super::fault::describe_violation;
use super::listing::Listing;
use super::reference::{self, Answers};
use crate::board::Problem;
use crate::contract::{Context, Task, require_size};
use crate::error::{Error, Result};
use crate::formats::placements::Placement;
use crate::formats::text::Text;
use crate::model::Constraints;
use crate::programs::output::{
    Denial, Form, Layout, Oddity, Reading, Said, Sampled, models, sizes,
};
use crate::sys::wording::{counted, excerpt};

/// More faults than this are only counted.
const FAULTS_SHOWN: usize = 5;
/// A formula's variables are held square by square.
const MAX_MODEL_SIZE: usize = 4096;

pub(crate) struct Request<'a> {
    pub text: &'a Text,
    /// Whether every solution must be there.
    pub complete: bool,
    /// Whether the user says that numbers count from 1.
    pub one_based: bool,
}

#[derive(Default)]
pub(crate) struct Checked {
    /// Of the form that has the most.
    pub placements: usize,
    pub faulty: usize,
    /// The first few faults, each with its drawing.
    pub shown: String,
    pub lacks_a_solution: bool,
    pub has_wrong_total: bool,
    pub notes: Vec<String>,
}

impl Request<'_> {
    /// The open board that the placements are for.
    pub fn apparent_problem(&self) -> Result<Problem> {
        let text = self.text;
        if models::recognizes(text) {
            let size = models::read(text)?.first().and_then(|model| model.size());
            return size
                .map(Problem::open)
                .ok_or_else(|| text.error("a model does not show the size of its board; give it"));
        }
        let Some(size) = sizes::of_placements(text.content())
            .or_else(|| sizes::of_tiny_placements(text.content()))
        else {
            return Err(text.error(
                "found no placement; to check that there is none, give the board and --complete",
            ));
        };
        let layout = Layout::of_placements(text.content(), size);
        if self.complete && layout.shows_blocked() {
            return Err(
                text.error("the drawings have blocked squares, so --complete needs the board too")
            );
        }
        let has_two_colors =
            layout.draws_two_colors() || sizes::lists_two_colors(text.content(), size);
        if has_two_colors { Problem::open(size).with_two_colors() } else { Ok(Problem::open(size)) }
    }

    pub fn check(&self, problem: &Problem, context: &Context) -> Result<Checked> {
        let mut checker = Checker {
            problem,
            origin: self.one_based.into(),
            listings: BTreeMap::new(),
            checked: Checked::default(),
        };
        let said = if models::recognizes(self.text) {
            self.read_models(&mut checker)?
        } else {
            self.read_placements(&mut checker)?
        };
        let Checker { origin, listings, mut checked, .. } = checker;
        checked.placements = said.placements.values().copied().max().unwrap_or(0);
        let says_none = said.denies_flatly || checked.placements == 0 && said.denial.is_some();
        if checked.placements == 0 && !says_none && problem.size() > 0 {
            match self.text.lines().find(|line| !line.trim().is_empty()) {
                Some(line) => {
                    return Err(self.text.error_at(
                        line,
                        format_args!("expected a placement, found {}", excerpt(line)),
                    ));
                }
                None if self.complete => {}
                None => {
                    return Err(self
                        .text
                        .error("found no placement; to check that there is none, add --complete"));
                }
            }
        }

        let mut omission = None;
        if says_none {
            omission = reference::fault_in_denial(problem, context)?;
        } else if self.complete && problem.size() > 0 {
            // The one solution of the empty board is written as an empty line.
            let nothing = Listing::new(problem);
            omission = listings
                .values()
                .max_by_key(|listing| listing.len())
                .unwrap_or(&nothing)
                .missing(context)?;
        }
        if let Some(fault) = omission {
            checked.lacks_a_solution = true;
            checked.shown +=
                &format!("{}\n{}", fault.describe(origin), fault.draw(problem, origin));
        }
        for stated in &said.counts {
            match Answers::default()
                .count(problem, context)
                .map(|expected| Fault::in_count(stated.value, expected))
            {
                Ok(Some(fault)) => {
                    checked.has_wrong_total = true;
                    checked.shown +=
                        &format!("{}: {}\n", excerpt(&stated.line), fault.describe(origin));
                }
                Ok(None) => checked.notes.push(format!("the total of {} is right", stated.value)),
                Err(Error::Limit(cause)) => checked
                    .notes
                    .push(format!("the total of {} is not checked: {cause}", stated.value)),
                Err(error) => return Err(error),
            }
        }
        Ok(checked)
    }

    fn read_models(&self, checker: &mut Checker<'_>) -> Result<Said> {
        require_size("a model", checker.problem, Task::First, MAX_MODEL_SIZE)?;
        let constraints = Constraints::of(checker.problem, None);
        let models = models::read(self.text)?;
        for model in &models {
            checker.add(Form::Pairs, &model.placement(&constraints));
        }
        // A solver that lists all models ends by finding no other.
        let denial = (models.is_empty() && models::says_unsatisfiable(self.text))
            .then_some(Denial::Impossible);
        Ok(Said { placements: [(Form::Pairs, models.len())].into(), denial, ..Said::default() })
    }

    fn read_placements(&self, checker: &mut Checker<'_>) -> Result<Said> {
        let sample = Sampled { size: checker.problem.size(), text: self.text.content() };
        let mut layout = Layout::of_placements(sample.text, sample.size);
        layout.set_two_colors(
            checker.problem.colors() == 2 || sizes::lists_two_colors(sample.text, sample.size),
        );
        if self.one_based {
            if layout.has_a_zero() {
                return Err(self
                    .text
                    .error("this has a 0, but --one-based says that numbers count from 1"));
            }
            layout.count_from_one();
        } else if layout.counts_from_one() {
            checker.origin = 1;
            checker.checked.notes.push(
                "read as 1-based, since no number is 0 and one is the size of the board".into(),
            );
        }
        let said = Reading::with_layout(layout, &[sample])
            .read(sample, &mut |form, placement| checker.add(form, &placement));
        if let Some(Oddity { line, cause }) = &said.oddity {
            return Err(Error::Input(format!("{}:{line}: {cause}", self.text.name())));
        }
        if said.lines_of_text > 0 && !said.placements.is_empty() {
            checker
                .checked
                .notes
                .push(format!("passed over {} of text", counted(said.lines_of_text, "line")));
        }
        if said.unfinished > 0 {
            checker.checked.notes.push(format!(
                "took {} for steps of a search",
                counted(said.unfinished, "unfinished board")
            ));
        }
        Ok(said)
    }
}

struct Checker<'a> {
    problem: &'a Problem,
    /// What rows and columns count from in messages.
    origin: usize,
    listings: BTreeMap<Form, Listing<'a>>,
    checked: Checked,
}

impl Checker<'_> {
    fn add(&mut self, form: Form, placement: &Placement) {
        let listing = self.listings.entry(form).or_insert_with(|| Listing::new(self.problem));
        let Err(fault) = listing.add(placement.line, placement) else { return };
        self.checked.faulty += 1;
        if self.checked.faulty <= FAULTS_SHOWN {
            let cause = match &fault {
                Fault::Repeated { earlier, .. } => format!("it is a duplicate of line {earlier}"),
                Fault::Invalid { violation, queens, .. } => {
                    describe_violation(violation, queens, self.origin)
                }
                other => other.describe(self.origin),
            };
            self.checked.shown += &format!(
                "line {}: {cause}\n{}",
                placement.line,
                fault.draw(self.problem, self.origin)
            );
        }
    }
}
