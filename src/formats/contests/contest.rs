//! What describes the format of one judge, and what follows from that for all of them.

use super::case::{Case, Claim, Listed};
use super::input::Input;
use super::output::Output;
use crate::board::Problem;
use crate::contract::Task;
use crate::error::Result;
use crate::formats::text::Text;
use std::ops::RangeInclusive;

/// What a judge's boards may have on them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Marks {
    None,
    Blocked,
    /// Pre-placed queens with exactly one completion.
    Queens,
    /// One pre-placed queen.
    OneQueen,
}

/// The inputs within a judge's limits. They bound what is generated, not what is read.
pub(crate) struct Inputs {
    pub sizes: RangeInclusive<usize>,
    pub marks: Marks,
    pub colors: usize,
    /// The simplest first.
    pub tasks: &'static [Task],
    pub listed: Listed,
    pub several_cases: bool,
}

impl Inputs {
    /// One open board of one color.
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
pub(crate) struct Contest {
    pub name: &'static str,
    pub inputs: Inputs,
    pub(super) read: fn(&mut Input<'_>) -> Result<Vec<Case>>,
    pub(super) write: fn(&[Case]) -> String,
    /// These two get the number of the case, from 1.
    pub(super) print: fn(usize, &Case, &Claim) -> String,
    pub(super) parse: fn(usize, &Case, &mut Output<'_>) -> Result<Claim, String>,
}

impl Contest {
    pub fn read_input(&self, text: &Text) -> Result<Vec<Case>> {
        let mut input = Input::new(text);
        let cases = (self.read)(&mut input)?;
        input.finish()?;
        Ok(cases.into_iter().map(|case| self.case(case.problem, case.task)).collect())
    }

    /// `problem` as this judge would ask it.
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
        };
        // An input with a size in it can say any size but 0, which ends some of them.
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
        let claims = cases
            .iter()
            .zip(1..)
            .map(|(case, number)| (self.parse)(number, case, &mut output))
            .collect::<Result<_, _>>()?;
        output.finish()?;
        Ok(claims)
    }
}
