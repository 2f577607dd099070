//! One of the programs in a hand-in: finding out which tasks it does, and examining it for a part.

use std::cell::{Cell, OnceCell};

use queenlab_core::error::{Error, Result};
use queenlab_reader::patterns::pattern;

use super::assignment::Part;
use super::download::display_name;
use super::part_mark::{PartMark, PartResult};
use crate::check::FailureKind;
use crate::process::Sandbox;
use crate::programs::Overrides;
use crate::programs::source::{Candidate, Source};
use crate::verify::{EarlierRuns, Examination, Job, Settings, Subject};

pub(super) struct Program<'a> {
    pub candidate: &'a Candidate,
    jobs: OnceCell<Vec<Job>>,
    /// The builds and runs that were made to find the program's jobs. The first examination of the same
    /// source reuses them.
    earlier: Cell<EarlierRuns>,
}

impl<'a> Program<'a> {
    pub fn new(candidate: &'a Candidate) -> Self {
        Self { candidate, jobs: OnceCell::new(), earlier: Cell::default() }
    }

    pub fn is_a_copy_of(&self, other: &Self) -> bool {
        self.candidate.source.code_contents().eq(other.candidate.source.code_contents())
    }

    pub fn name(&self) -> String {
        display_name(&self.candidate.path)
    }

    /// The tasks that the program is seen to do when it is run without being asked for a particular one. The
    /// list is empty if the runs do not show any.
    pub fn jobs(&self, part: &Part<'_>) -> Result<&[Job]> {
        if let Some(jobs) = self.jobs.get() {
            return Ok(jobs);
        }
        let overrides =
            Overrides { prints: Vec::new(), sizes: None, ..part.settings.overrides.clone() };
        let settings =
            Settings { contest: None, function: None, overrides, ..part.settings.clone() };
        let jobs_of = |source: &Source| match subject(source).jobs(&settings) {
            Err(Error::Input(_) | Error::Limit(_)) => Ok(Default::default()),
            result => result,
        };
        let (mut jobs, runs) = jobs_of(&self.candidate.source)?;
        self.earlier.set(runs);
        if jobs.is_empty()
            && let Some(project) = &self.candidate.whole_project
        {
            (jobs, _) = jobs_of(project)?;
        }
        Ok(self.jobs.get_or_init(|| jobs))
    }

    pub fn does_the_task(&self, part: &Part<'_>) -> Result<bool> {
        if part.settings.function.is_some() {
            return Ok(true);
        }
        let jobs = self.jobs(part)?;
        Ok(part.task.map_or(!jobs.is_empty(), |task| jobs.contains(&task)))
    }

    pub fn examine(&self, part: &Part<'_>) -> Result<PartMark> {
        let mut result = examine(&self.candidate.source, part, self.earlier.take())?;
        if result.may_lack_a_file()
            && let Some(project) = &self.candidate.whole_project
        {
            let as_a_project = examine(project, part, EarlierRuns::default())?;
            // Use the result for the whole project if it gets further. Also use it if the single source does
            // not build, since the errors of the whole project are those that its author would see.
            if !as_a_project.may_lack_a_file()
                || result.failure_kind() == Some(FailureKind::BuildFailed)
            {
                result = as_a_project;
            }
        }
        Ok(PartMark { program: Some(self.name()), result })
    }
}

fn subject(source: &Source) -> Subject {
    Subject::Source(source.clone(), Vec::new())
}

fn examine(source: &Source, part: &Part<'_>, earlier: EarlierRuns) -> Result<PartResult> {
    let examination = match subject(source).examine(&part.settings, earlier) {
        Ok(examination) => examination,
        Err(Error::Input(cause)) => return Ok(PartResult::NoTool(cause)),
        Err(Error::Limit(cause)) => return Ok(PartResult::NeedsALook(cause)),
        Err(error) => return Err(error),
    };
    let Examination { job, failure, has_fixed_size, program, .. } = &examination;
    let is_a_formula = |job: Job| job == Job::Formula;
    let has_no_search = program.as_ref().is_some_and(|program| program.facts().has_no_search);
    Ok(match (part.task, *job) {
        // A program that prints a formula is always examined as one, whatever the part asks for, and no other
        // program is. If that does not match the task of the part, a person must decide.
        (Some(task), Some(job)) if is_a_formula(task) != is_a_formula(job) => {
            PartResult::NeedsALook(format!("its task is \"{job}\", and not \"{task}\""))
        }
        _ if was_kept_from_a_file(&examination, part) => PartResult::NeedsALook(format!(
            "it fails when it reaches for something outside its own folder, which is not allowed here: {}",
            PartResult::Examined(Box::new(examination)).remark()
        )),
        _ if let Some(doubt) = examination.doubt_about_a_score() => PartResult::NeedsALook(doubt),
        _ if failure.is_none() && *has_fixed_size && has_no_search => PartResult::NeedsALook(
            "its answer is right, but its source has no search, so the answer may be stored".into(),
        ),
        _ => PartResult::Examined(Box::new(examination)),
    })
}

/// Whether the failure of a confined program comes with the system's message that something is not allowed.
/// The program may then be right on its author's computer.
fn was_kept_from_a_file(examination: &Examination, part: &Part<'_>) -> bool {
    let Some(failure) = &examination.failure else { return false };
    let stderr = failure.run.as_ref().map_or(&failure.tool_output, |run| &run.finished.stderr);
    part.settings.limits.sandbox.as_deref().is_some_and(Sandbox::is_confined)
        && pattern("(?i)permission denied|operation not permitted|AccessDenied").is_match(stderr)
}
