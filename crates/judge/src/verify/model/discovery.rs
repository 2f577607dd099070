//! Finding out what sets the size of a model and where its queens are, from its solutions on small boards.

use std::collections::BTreeSet;

use queenlab_core::error::{Error, Result};
use queenlab_core::solvers::known::known_solvable;
use queenlab_core::sys::wording::joined;
use queenlab_reader::patterns::pattern;

use super::dialect::{Listing, Parameter, Values};
use super::queens::{Queens, Sample, shown_name};
use super::runner::{ModelRunner, rejection};
use super::user_model::UserModel;
use crate::check::{Failure, FailureKind, SMALLEST_USUAL, reference};
use crate::programs::ProbeSizes;
use crate::verify::Settings;

/// The most solutions that are read at a size that is tried, and at the model's own size, which may be large.
const SOLUTIONS_OF_A_PROBE: usize = 2000;
const SOLUTIONS_AS_WRITTEN: usize = 200;
/// The most guesses at which parameters set the size. They are limited because each guess costs several runs.
const MOST_CHOICES: usize = 6;
/// The sizes that a model without a parameter may have.
const WRITTEN_SIZES: std::ops::RangeInclusive<usize> = 4..=200;

/// The names of the size parameters and of the queens' variables, if the user has given them. An empty list
/// means that the names must be found out.
#[derive(Default)]
pub struct Names {
    pub size: Vec<String>,
    pub queens: Vec<String>,
}

/// What the runs have shown so far. It is used for the message if the size and the queens cannot be found.
#[derive(Default)]
struct Evidence {
    variables: BTreeSet<String>,
    has_solutions: bool,
    /// The smallest size at which the engine accepted the model and found no solution.
    unsolvable_at: Option<usize>,
    rejection: Option<Failure>,
    has_timed_out: bool,
}

impl Evidence {
    /// Records what `run` shows, and returns its solutions, of which there may be none.
    fn solutions_of(&mut self, run: Result<Listing, Failure>, size: Option<usize>) -> Vec<Values> {
        match run {
            Ok(listing) if listing.solutions.is_empty() => {
                self.unsolvable_at = self.unsolvable_at.into_iter().chain(size).min();
            }
            Ok(listing) => {
                self.has_solutions = true;
                self.variables.extend(listing.solutions[0].keys().map(|name| shown_name(name)));
                return listing.solutions;
            }
            Err(failure) if failure.kind == FailureKind::TimeOut => self.has_timed_out = true,
            Err(failure) => self.rejection = Some(failure),
        }
        Vec::new()
    }
}

/// The model with its size and its queens, or, as the inner `Err`, a failure that shows without them.
pub(super) fn discover(
    runner: ModelRunner,
    names: &Names,
    settings: &Settings<'_>,
) -> Result<Result<UserModel, Failure>> {
    if let Some(message) = &runner.rejection {
        return Ok(Err(rejection(message)));
    }
    if settings.rules.has_regions() {
        return Err(Error::Input(
            "a model gets only n, so it cannot be judged on boards with regions".into(),
        ));
    }
    let (source, context) = (&runner.source, runner.context());
    let is_hidden = |name: &str| source.leaves_out_of_its_output(name);
    let is_solvable = |size| known_solvable(&settings.open_board(size)) != Some(false);
    let mut evidence = Evidence::default();
    for parameters in choices_of_size(&runner, names)? {
        let ends_a_range = |parameter: &Parameter| {
            pattern(&format!(r"\.\.[\s(]*{}\b", parameter.name)).is_match(&source.code)
        };
        let is_surely_the_size = !names.size.is_empty() || parameters.iter().any(ends_a_range);
        let mut samples = Vec::new();
        // The queens are inferred from the first two sizes at which the model has solutions.
        let mut sizes = ProbeSizes::new(settings.rules).all();
        sizes.insert(2, SMALLEST_USUAL);
        for size in sizes {
            let copy = source.copy(&parameters, size, "");
            let run = runner.list(&copy, SOLUTIONS_OF_A_PROBE, false, &context)?;
            let is_too_slow = run.as_ref().is_err_and(|it| it.kind == FailureKind::TimeOut);
            let solutions = evidence
                .solutions_of(run, (is_surely_the_size && is_solvable(size)).then_some(size));
            if !solutions.is_empty() {
                samples.push(Sample { size, rules: settings.rules, solutions });
            }
            if samples.len() == 2 || is_too_slow {
                break;
            }
        }
        if let Some(first) = samples.first()
            && let Some(queens) = Queens::find(&samples, &names.queens, is_hidden)
        {
            let model = UserModel::new(runner, parameters, queens, first, SOLUTIONS_OF_A_PROBE);
            return Ok(Ok(model));
        }
    }

    if runner.parameters.iter().all(|parameter| parameter.value().is_some()) {
        let only_size = settings.overrides.only_size();
        let assigned =
            evidence.unsolvable_at.and(runner.parameters.first()).and_then(Parameter::value);
        let size = only_size.or(assigned).or(source.written_size());
        let size = size.filter(|size| WRITTEN_SIZES.contains(size));
        // The result of the model as it is written outweighs the results of the copies with other sizes.
        evidence.rejection = None;
        if size.is_none() {
            evidence.unsolvable_at = None;
        }
        let run = runner.list(&source.copy(&[], 0, ""), SOLUTIONS_AS_WRITTEN, false, &context)?;
        let solutions = evidence.solutions_of(run, size);
        let mut samples = [Sample { size: 0, rules: settings.rules, solutions }];
        for size in WRITTEN_SIZES {
            samples[0].size = size;
            let queens = Queens::find(&samples, &names.queens, is_hidden);
            if let Some(queens) = queens.filter(|queens| queens.fills(&samples[0])) {
                let limit = SOLUTIONS_AS_WRITTEN;
                return Ok(Ok(UserModel::new(runner, Vec::new(), queens, &samples[0], limit)));
            }
        }
    }
    Ok(Err(failure_without_queens(evidence, &runner, settings)?))
}

/// The sets of parameters that may be the size, the most likely first.
fn choices_of_size(runner: &ModelRunner, names: &Names) -> Result<Vec<Vec<Parameter>>> {
    let (all, file) = (&runner.parameters, &runner.source.name);
    let known: Vec<_> = all.iter().map(|parameter| parameter.name.as_str()).collect();
    if let Some(unknown) = names.size.iter().find(|name| !known.contains(&name.as_str())) {
        let known = if known.is_empty() { "none".into() } else { known.join(", ") };
        let cause = format!("--size-name: {file} has no parameter {unknown}; it has {known}");
        return Err(Error::Input(cause));
    }
    let those_that = |test: &dyn Fn(&Parameter) -> bool| {
        all.iter().filter(|parameter| test(parameter)).cloned().collect::<Vec<_>>()
    };
    let open = those_that(&|parameter| parameter.value().is_none());
    let unset = open.iter().filter(|parameter| !names.size.contains(&parameter.name)).count();
    // Unless the user names the size, one open parameter is taken for it.
    let most_unset = if names.size.is_empty() { 1 } else { 0 };
    if unset > most_unset {
        return Err(Error::Input(format!(
            "{file} leaves {} open. --size-name NAME says which is the size, and arguments for the engine, such as a file with the others, may follow the model",
            joined(open.iter().map(|parameter| &parameter.name), " and ")
        )));
    }
    if !names.size.is_empty() {
        return Ok(vec![those_that(&|parameter| names.size.contains(&parameter.name))]);
    }
    if !open.is_empty() {
        return Ok(vec![open]);
    }
    // The numbers of rows, of columns and of queens may each have a name of their own.
    let mut values: Vec<_> = all.iter().map(Parameter::value).collect();
    values.sort_unstable_by_key(|&value| std::cmp::Reverse(value));
    values.dedup();
    let groups = values.iter().map(|&value| those_that(&|parameter| parameter.value() == value));
    let mut choices: Vec<_> = groups.filter(|group| group.len() > 1).collect();
    choices.extend(all.iter().map(|parameter| vec![parameter.clone()]));
    choices.truncate(MOST_CHOICES);
    Ok(choices)
}

/// The verdict on a model in which no queens were found, if there is evidence for one.
fn failure_without_queens(
    evidence: Evidence,
    runner: &ModelRunner,
    settings: &Settings<'_>,
) -> Result<Failure> {
    let file = &runner.source.name;
    match evidence {
        Evidence { has_solutions: true, variables, .. } => Err(Error::Input(format!(
            "cannot tell the size and the queens of {file}, whose solutions have {}. --size-name NAME and --queens-name NAME say which they are, if they have a form that docs/models.md lists",
            if variables.is_empty() { "nothing in them".into() } else { joined(variables, ", ") }
        ))),
        Evidence { rejection: Some(failure), .. } => Ok(failure),
        Evidence { has_timed_out: true, .. } => Err(Error::Limit(format!(
            "{file} has shown no solution within {} s; try a longer --timeout, or name its size with --size-name",
            settings.limits.timeout.as_secs_f64()
        ))),
        Evidence { unsolvable_at: Some(size), .. } => {
            let failure = reference::wrong_denial(&settings.open_board(size), &settings.context())?;
            let failure = failure.unwrap_or_else(|| Failure::wrong("it has no solution"));
            let hint = "It has no solution at any size that was tried. A rule about two queens often also matches one queen with itself.";
            Ok(Failure { size: Some(size), hint: Some(hint.into()), ..failure })
        }
        _ => Err(Error::Input(format!(
            "{file} has no solution as it is written, so its size does not show. --sizes N or --size-name NAME gives it"
        ))),
    }
}
