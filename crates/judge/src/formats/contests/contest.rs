//! The description of one online judge's format, and the operations that all formats share.

use std::ops::RangeInclusive;

use queenlab_core::board::{Problem, Rules};
use queenlab_core::contract::Task;
use queenlab_core::error::{Error, Result};
use queenlab_core::formats::text::Text;

use super::case::{Case, Claim, Listed};
use super::input::Input;
use super::output::Output;

/// What a judge's boards may have on them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Marks {
    None,
    Blocked,
    /// Pre-placed queens with exactly one completion.
    Queens,
    /// One pre-placed queen.
    OneQueen,
    Regions,
}

/// The limits that a judge sets on its inputs. Generated inputs keep to them, but an input that is read need
/// not.
pub struct Inputs {
    pub sizes: RangeInclusive<usize>,
    pub marks: Marks,
    pub colors: usize,
    /// The tasks that an input can ask for, the simplest first.
    pub tasks: &'static [Task],
    pub listed: Listed,
    pub several_cases: bool,
}

impl Inputs {
    /// The limits of a judge whose input is a single open board of one color.
    pub(super) const fn open(sizes: RangeInclusive<usize>, tasks: &'static [Task]) -> Self {
        Self {
            sizes,
            marks: Marks::None,
            colors: 1,
            tasks,
            listed: Listed::AnyOrder,
            several_cases: false,
        }
    }
}

/// The format of one online judge's problem.
pub struct Contest {
    pub name: &'static str,
    pub inputs: Inputs,
    pub(super) read: fn(&mut Input<'_>) -> Result<Vec<Case>>,
    pub(super) write: fn(&[Case]) -> String,
    /// `print` writes the answer to one case, and `parse` reads it. Their first argument is the number of the
    /// case, counted from 1.
    pub(super) print: fn(usize, &Case, &Claim) -> String,
    pub(super) parse: fn(usize, &Case, &mut Output<'_>) -> Result<Claim, String>,
}

impl Contest {
    /// The rules of this format's boards, if the user asks for `wanted`. Plain queens stand for its usual ones.
    pub fn rules_for(&self, wanted: Rules) -> Result<Rules> {
        let Inputs { marks, tasks, .. } = self.inputs;
        // Other formats promise a solution, or have boards that are too large for other rules.
        let takes_other_rules =
            tasks == [Task::Count] && matches!(marks, Marks::None | Marks::Blocked);
        match marks {
            Marks::Regions if wanted.is_plain() => "linkedin".parse(),
            Marks::Regions if wanted.has_regions() => Ok(wanted),
            _ if wanted.is_plain() || (takes_other_rules && !wanted.has_regions()) => Ok(wanted),
            _ => Err(Error::Input(format!(
                "the {} format cannot have the rules {wanted}",
                self.name
            ))),
        }
    }

    /// The cases in `text`, with the rules that [`rules_for`](Self::rules_for) gives.
    pub fn read_input(&self, text: &Text, rules: Rules) -> Result<Vec<Case>> {
        let (mut input, rules) = (Input::new(text), self.rules_for(rules)?);
        let cases = (self.read)(&mut input)?;
        input.finish()?;
        cases
            .into_iter()
            .map(|case| Ok(self.case(case.problem.with_rules(rules)?, case.task)))
            .collect()
    }

    /// The case for `task` on `problem`, with this judge's rule for which solutions are listed and in what
    /// order.
    pub fn case(&self, problem: Problem, task: Task) -> Case {
        Case { problem, task, listed: self.inputs.listed }
    }

    /// The case whose answer settles `task` on `problem`, or why this judge cannot ask it.
    pub fn case_for(&self, problem: &Problem, task: Task) -> Result<Case, String> {
        let Inputs { sizes, marks, colors, tasks, .. } = &self.inputs;
        let marks_fit = match marks {
            Marks::None => problem.is_open(),
            Marks::Blocked => problem.queens().is_empty(),
            Marks::Queens => problem.blocked().is_empty(),
            Marks::OneQueen => problem.blocked().is_empty() && problem.queens().len() == 1,
            Marks::Regions => problem.blocked().is_empty() && problem.queens().is_empty(),
        } && problem.regions().is_some() == (*marks == Marks::Regions);
        // A format with a fixed size allows only that size. One whose input states the size can express any
        // size but 0, which marks the end of the input in some formats.
        let size_fits = if sizes.start() == sizes.end() {
            sizes.contains(&problem.size())
        } else {
            problem.size() > 0
        };
        if !marks_fit || !size_fits || problem.colors() != *colors {
            return Err(format!("the {} format cannot describe this board", self.name));
        }
        match [task, Task::List].into_iter().find(|task| tasks.contains(task)) {
            Some(task) => Ok(self.case(problem.clone(), task)),
            None => Err(format!("the {} format has no answer for --task {task}", self.name)),
        }
    }

    pub fn write_input(&self, cases: &[Case]) -> String {
        (self.write)(cases)
    }

    /// The output for case number `number`, from 1.
    pub fn print_answer(&self, number: usize, case: &Case, claim: &Claim) -> String {
        (self.print)(number, case, claim)
    }

    /// What a program's `output` says about each of `cases`, or why that cannot be read.
    pub fn parse_output(&self, cases: &[Case], output: &str) -> Result<Vec<Claim>, String> {
        let mut output = Output::new(output);
        let mut claims = Vec::new();
        for (case, number) in cases.iter().zip(1..) {
            claims.push((self.parse)(number, case, &mut output)?);
        }
        output.finish()?;
        Ok(claims)
    }
}
