//! Checking a file of placements, which may be any program's output.

use queenlab_core::board::{Problem, Rules};
use queenlab_core::cnf::models::{self, Model};
use queenlab_core::constraints::Constraints;
use queenlab_core::contract::{Context, Task, require_size};
use queenlab_core::error::{Error, Result};
use queenlab_core::formats::text::Text;
use queenlab_core::sys::wording::{counted, excerpt};
use queenlab_reader::{
    Amount, Declared, Form, FoundPlacement, Meaning, Message, ParseError, ParsedOutput, Placement,
    Reading, SizedOutput, sizes,
};

use super::fault::describe_violation;
use super::output::{self, Flaw, JudgeInputs, Judged, Placements, Remark, Topic};
use super::reference::Answers;
use super::{FailureKind, Fault, Ruling};

/// The largest board for which a SAT solver's model is read, since a variable is held in memory for every
/// square.
const MAX_MODEL_SIZE: usize = 4096;

pub struct Request<'a> {
    pub text: &'a Text,
    /// Whether every solution must be there.
    pub complete: bool,
    /// Whether the user says that numbers count from 1.
    pub one_based: bool,
}

#[derive(Default)]
pub struct Checked {
    /// The number of placements that are given as answers. If the file shows them in several forms, such as
    /// drawings and lists of columns, this is the number in the most frequent form.
    pub placements: usize,
    pub faulty: usize,
    /// The first few faults, each with its drawing.
    pub shown: String,
    pub lacks_a_solution: bool,
    pub has_wrong_total: bool,
    pub notes: Vec<String>,
    pub not_judged: Vec<String>,
}

impl Request<'_> {
    /// Infers from the placements which board they are for. The result is an open board: it has no blocked
    /// squares and no given queens.
    pub fn apparent_problem(&self, rules: Rules) -> Result<Problem> {
        let (text, content) = (self.text, self.text.content());
        if models::is_solver_output(content) {
            let size = self.models()?.first().and_then(Model::board_size);
            let cause = "a model does not show the size of its board; give it";
            return Problem::open(size.ok_or_else(|| text.error(cause))?).with_rules(rules);
        }
        let size = sizes::infer_size(content, rules).or_else(|| sizes::infer_tiny_size(content));
        let cause =
            "found no placement; to check that there is none, give the board and --complete";
        let size = size.ok_or_else(|| text.error(cause))?;
        let output = SizedOutput { size, rules, text: content };
        if self.complete && sizes::draws_blocked_squares(output) {
            let cause = "the drawings have blocked squares, so --complete needs the board too";
            return Err(text.error(cause));
        }
        let problem = Problem::open(size).with_rules(rules)?;
        if sizes::shows_two_colors(output) { problem.with_two_colors() } else { Ok(problem) }
    }

    pub fn check(&self, problem: &Problem, context: &Context) -> Result<Checked> {
        let output = SizedOutput::new(problem, self.text.content());
        if output.size == 0 {
            return self.require_the_empty_placement().map(|()| Checked::default());
        }
        let has_models = models::is_solver_output(output.text);
        let declared = Declared {
            amount: Some(if self.complete { Amount::All } else { Amount::Some }),
            counts_from_one: self.one_based,
            has_two_colors: problem.colors() == 2 || sizes::shows_two_colors(output),
            ..Declared::default()
        };
        let reading =
            Reading::build(if has_models { &[] } else { std::slice::from_ref(&output) }, &declared);
        let inputs = JudgeInputs { reading: &reading, answers: Some(&Answers::default()), context };
        let judged = if has_models {
            let (placements, parsed) = self.read_models(problem)?;
            output::judge_parsed(problem, output.text, placements, parsed, inputs)?
        } else {
            output::judge(problem, output.text, inputs)?
        };
        if self.one_based && reading.has_a_zero {
            let cause = "this has a 0, but --one-based says that numbers count from 1";
            return Err(self.text.error(cause));
        }
        self.require_readable(&judged)?;

        let origin = usize::from(self.one_based || reading.counts_from_one());
        let placements = &judged.placements;
        let mut checked = Checked {
            placements: placements.answers(),
            faulty: placements.flawed,
            shown: placements.flaws.iter().map(|flaw| describe(flaw, problem, origin)).collect(),
            ..Checked::default()
        };
        if origin == 1 && !self.one_based {
            let note = "read as 1-based, since no number is 0 and one is the size of the board";
            checked.notes.push(note.into());
        }
        self.conclude(judged, problem, origin, checked)
    }

    fn conclude(
        &self,
        judged: Judged<'_>,
        problem: &Problem,
        origin: usize,
        mut checked: Checked,
    ) -> Result<Checked> {
        let Judged { ruling, remarks, parsed, .. } = judged;
        if parsed.lines_with_words > 0 && checked.placements > 0 {
            let lines = counted(parsed.lines_with_words, "line");
            checked.notes.push(format!("passed over {lines} of text"));
        }
        match ruling {
            _ if checked.faulty > 0 => {}
            Ruling::Right => {
                let mut totals = parsed.counts;
                for remark in remarks {
                    if let Remark::NotJudged { topic, what } = remark {
                        if topic == Topic::LargeCount {
                            totals.clear();
                        }
                        checked.not_judged.push(what);
                    }
                }
                checked
                    .notes
                    .extend(totals.iter().map(|it| format!("the total of {} is right", it.value)));
            }
            Ruling::Failed(failure) => match (failure.kind, failure.fault) {
                (FailureKind::Wrong, Some(fault @ Fault::Count { claimed, .. })) => {
                    let count = parsed.counts.iter().find(|count| count.value == claimed);
                    let line = excerpt(count.map_or("", |count| &count.line));
                    checked.has_wrong_total = true;
                    checked.shown = format!("{line}: {}\n", fault.describe(origin));
                }
                (FailureKind::Wrong, Some(fault)) => {
                    checked.lacks_a_solution = true;
                    checked.shown =
                        format!("{}\n{}", fault.describe(origin), fault.draw(problem, origin));
                }
                _ => return Err(self.text.error(failure.cause)),
            },
            Ruling::Refused | Ruling::GaveUp => return Err(self.text.error("found no placement")),
        }
        Ok(checked)
    }

    /// Refuses a file with something that is nearly a placement, or with nothing to check.
    fn require_readable(&self, judged: &Judged<'_>) -> Result<()> {
        let (text, parsed) = (self.text, &judged.parsed);
        if let Some(ParseError { line, cause, .. }) = &parsed.unread {
            return Err(Error::Input(format!("{}:{line}: {cause}", text.name())));
        }
        let meaning = parsed.message.as_ref().map(|message| message.meaning);
        if judged.placements.answers() > 0 || meaning == Some(Meaning::Denial) {
            return Ok(());
        }
        match text.lines().find(|line| !line.trim().is_empty()) {
            Some(line) => {
                Err(text.error_at(line, format!("expected a placement, found {}", excerpt(line))))
            }
            None if self.complete => Ok(()),
            None => {
                Err(text.error("found no placement; to check that there is none, add --complete"))
            }
        }
    }

    /// Refuses a file with anything but the one solution for n = 0, which has no queens. That solution is an
    /// empty line, an empty list, the JSON of `queenlab list 0`, or any model from a SAT solver.
    fn require_the_empty_placement(&self) -> Result<()> {
        if models::is_solver_output(self.text.content()) && !self.models()?.is_empty() {
            return Ok(());
        }
        let is_empty = |line: &str| {
            let words = line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
            let words: Vec<_> = words.collect();
            let is_json = words == ["n", "0", "columns"] || words == ["n", "0", "white", "black"];
            is_json || line.chars().all(|c| c.is_whitespace() || "[](){}|".contains(c))
        };
        let Some(line) = self.text.lines().find(|line| !is_empty(line)) else { return Ok(()) };
        let cause = format!("expected the empty placement for n = 0, found {}", excerpt(line));
        Err(self.text.error_at(line, cause))
    }

    fn models(&self) -> Result<Vec<Model>> {
        models::read(self.text.content()).map_err(|(place, cause)| self.text.error_at(place, cause))
    }

    fn read_models<'a>(&self, problem: &'a Problem) -> Result<(Placements<'a>, ParsedOutput)> {
        require_size("a model", problem, Task::First, MAX_MODEL_SIZE)?;
        let constraints = Constraints::new(problem, None);
        let mut placements = Placements::new(problem);
        let models = self.models()?;
        for model in &models {
            let placement = Placement { line: model.line, queens: model.squares(&constraints) };
            placements.add(FoundPlacement::answer(Form::Pairs, placement));
        }
        // A SAT solver that lists all models ends by reporting "unsatisfiable", so that word means "no
        // solution" only if the file has no model.
        let denies = models.is_empty() && models::says_unsatisfiable(self.text.content());
        let message = denies.then(|| Message { line: String::new(), meaning: Meaning::Denial });
        Ok((placements, ParsedOutput { message, ..ParsedOutput::default() }))
    }
}

/// The line that has `flaw`, what is wrong with it, and its drawing.
fn describe(flaw: &Flaw, problem: &Problem, origin: usize) -> String {
    let cause = match &flaw.fault {
        Fault::Invalid { violation, queens, .. } => describe_violation(violation, queens, origin),
        _ => format!("it is a duplicate of line {}", flaw.earlier_line),
    };
    format!("line {}: {cause}\n{}", flaw.line, flaw.fault.draw(problem, origin))
}
