//! Which of a student's programs is graded for each part.
//!
//! A few runs show what each program does, and a part is graded on the programs that do its task. Simply
//! taking the best program would let a correct example file make up for a wrong solution. So if one program
//! for a task is right and another is wrong, a person must choose.

use std::path::Path;

use queenlab_core::error::Result;
use queenlab_core::sys::wording::{counted, joined};

use super::assignment::{Assignment, Part};
use super::candidate::Program;
use super::download::{Unpacked, display_name};
use super::part_mark::{PartMark, PartResult};
use crate::check::FailureKind;
use crate::programs::source::{self, Candidate};

/// The most programs that are tried for one part, since each costs a build and some runs.
const MAX_PROGRAMS: usize = 30;
/// The most file names that a remark lists.
const MOST_NAMED: usize = 5;
/// A project with one of these files has its own build, which may work where ours fails.
const BUILD_FILES: [&str; 7] = [
    "Makefile",
    "CMakeLists.txt",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "Cargo.toml",
    "package.json",
];
/// The extensions of archives that we cannot open and of languages that we cannot build. Such a file may hold
/// the program for a part that otherwise seems to be missing.
const OPAQUE_ENDINGS: [&str; 14] =
    ["rar", "7z", "gz", "tar", "jar", "cs", "kt", "m", "hs", "pl", "rb", "ts", "jl", "r"];

/// The mark for each part of `assignment`.
pub(super) fn mark_parts(
    unpacked: &Unpacked,
    assignment: &Assignment<'_>,
) -> Result<Vec<PartMark>> {
    let programs: Vec<_> = unpacked.candidates.iter().map(Program::new).collect();
    let chooser = Chooser { programs: &programs, unpacked, assignment };
    let mut marks = Vec::new();
    for part in &assignment.parts {
        marks.push(chooser.mark_by_task(part)?);
    }
    let used: Vec<_> = marks.iter().flatten().filter_map(|mark| mark.program.clone()).collect();
    let menu = marks.iter().flatten().find(|mark| mark.result.may_have_a_menu());
    let menu = menu.and_then(|mark| mark.program.clone());
    let mut all_marks = Vec::new();
    for (part, mark) in assignment.parts.iter().zip(marks) {
        let mut mark = mark.map_or_else(|| chooser.mark_without_a_fit(part, &used), Ok)?;
        if let (PartResult::Missing, Some(menu)) = (&mark.result, &menu) {
            mark = PartMark::needing_a_look(format!(
                "{menu} may do this task too, after a question or with an argument"
            ));
        }
        all_marks.push(chooser.with_doubt_about_the_build(mark));
    }
    Ok(all_marks)
}

struct Chooser<'a> {
    programs: &'a [Program<'a>],
    unpacked: &'a Unpacked,
    assignment: &'a Assignment<'a>,
}

impl<'a> Chooser<'a> {
    /// The programs that may be meant for `part`. Of several programs with identical code, only one is kept.
    fn pool(&self, part: &Part<'_>) -> Vec<&'a Program<'a>> {
        let mut pool: Vec<&Program<'a>> = Vec::new();
        let (secondary, primary): (Vec<_>, Vec<_>) =
            self.programs.iter().partition(|program| program.candidate.is_secondary);
        for program in primary.into_iter().chain(secondary) {
            let Candidate { path, source, .. } = program.candidate;
            let can_start = match part.settings.function.as_deref() {
                Some(function) => !source.functions(Some(function)).is_empty(),
                // A hand-in of a single file is graded even without a `main`, whose absence then counts
                // against it.
                None => {
                    source.has_entry_point()
                        || !source.functions(None).is_empty()
                        || self.unpacked.places.len() == 1
                }
            };
            let is_new = || !pool.iter().any(|earlier| earlier.is_a_copy_of(program));
            if can_start && part.admits(path) && is_new() {
                pool.push(program);
            }
        }
        pool
    }

    /// The mark of the program that does the task of `part`. `None` if no program is seen to do that task.
    fn mark_by_task(&self, part: &Part<'_>) -> Result<Option<PartMark>> {
        let pool = self.pool(part);
        if pool.len() > MAX_PROGRAMS {
            return Ok(Some(PartMark::needing_a_look(format!(
                "it has more than {MAX_PROGRAMS} programs"
            ))));
        }
        let (secondary, primary): (Vec<_>, Vec<_>) =
            pool.iter().partition(|program| program.candidate.is_secondary);
        let is_wanted_elsewhere = |program: &Program<'_>| {
            let mut others = self.assignment.parts.iter().filter(|other| other.name != part.name);
            others.any(|other| self.pool(other).iter().any(|own| std::ptr::eq(*own, program)))
        };
        if let [only] = pool[..]
            && secondary.is_empty()
            && !is_wanted_elsewhere(only)
        {
            return only.examine(part).map(Some);
        }
        let marks = marks_of_those_that_fit(&primary, part)?;
        if !marks.is_empty() {
            return Ok(Some(self.choose(marks, part)));
        }
        let marks = marks_of_those_that_fit(&secondary, part)?;
        if marks.is_empty() {
            return Ok(None);
        }
        // Only secondary programs, such as an example or an old version, do the task. They must not earn the
        // points in place of a main program that is broken.
        let mut mark = self.choose(marks, part);
        for program in primary {
            if program.jobs(part)?.is_empty() && program.examine(part)?.result.is_at_fault() {
                let (broken, other) = (program.name(), mark.program.unwrap_or_default());
                mark = PartMark::needing_a_look(format!(
                    "{broken} fails, and {other} may not be meant for grading"
                ));
                break;
            }
        }
        Ok(Some(mark))
    }

    /// The mark for a `part` whose task no program is seen to do. `used` names the programs that were graded
    /// for other parts.
    fn mark_without_a_fit(&self, part: &Part<'_>, used: &[String]) -> Result<PartMark> {
        let mut pool = self.pool(part);
        let has_a_primary = narrow(&mut pool, |program| !program.candidate.is_secondary);
        narrow(&mut pool, |program| {
            program.name().to_lowercase().contains(&part.name.to_lowercase())
        });
        let mut marks = Vec::new();
        for program in pool {
            let mark = program.examine(part)?;
            let is_meant = !used.contains(&program.name())
                && (has_a_primary || self.unpacked.places.len() == 1);
            let is_unknown = !has_a_primary && matches!(mark.result, PartResult::NoTool(_));
            if is_meant || is_unknown || mark.result.is_right() {
                marks.push(mark);
            }
        }
        if !marks.is_empty() {
            return Ok(self.choose(marks, part));
        }
        if !used.is_empty() && self.has_nothing_but(used) {
            return Ok(PartMark { program: None, result: PartResult::Missing });
        }
        let names = some_names(self.unpacked.places.iter().map(|place| display_name(place)));
        Ok(PartMark::needing_a_look(match names.as_str() {
            "" => "nothing was handed in".into(),
            names => format!("found no {} in {names}", part.describe_program()),
        }))
    }

    /// Whether the `used` programs are all that the hand-in has, so that no other file could hold a program
    /// for another part.
    fn has_nothing_but(&self, used: &[String]) -> bool {
        let is_opaque = |place: &Path| {
            let own = place.extension().unwrap_or_default();
            OPAQUE_ENDINGS.iter().any(|ending| own.eq_ignore_ascii_case(ending))
        };
        let is_explained = |program: &Program<'a>| {
            let Candidate { source, is_secondary, .. } = program.candidate;
            let stands_for_it =
                |other: &Program<'a>| used.contains(&other.name()) && other.is_a_copy_of(program);
            *is_secondary || !source.has_entry_point() || self.programs.iter().any(stands_for_it)
        };
        self.programs.iter().all(is_explained)
            && !self.unpacked.places.iter().any(|place| is_opaque(place))
    }

    /// The best of `marks`, which must not be empty. If another mark casts doubt on the best one, the result
    /// has no score and is left to a person.
    fn choose(&self, mut marks: Vec<PartMark>, part: &Part<'_>) -> PartMark {
        let share = |mark: &PartMark| mark.result.share().unwrap_or(-1.0);
        marks.sort_by(|a, b| share(b).total_cmp(&share(a)));
        let best = marks.remove(0);
        // If two parts have the same task, each may have its own program, which may fail the other part. So a
        // wrong program casts doubt only if no other part has this task.
        let is_the_only_such_part =
            self.assignment.parts.iter().filter(|other| other.task == part.task).count() == 1;
        let wrong =
            marks.iter().find(|other| other.result.has_a_wrong_answer() && is_the_only_such_part);
        let undecided = marks.iter().position(|other| other.result.share().is_none());
        match (best.result.is_right(), wrong, undecided) {
            (true, Some(wrong), _) => {
                let [right, wrong] =
                    [&best, wrong].map(|mark| mark.program.as_deref().unwrap_or_default());
                PartMark::needing_a_look(format!(
                    "{right} is right and {wrong} is wrong, and it is not clear which is meant"
                ))
            }
            // The program that could not be judged may be the one that is meant, and right.
            (false, _, Some(undecided)) if best.result.share().is_some() => {
                marks.swap_remove(undecided)
            }
            _ => best,
        }
    }

    /// Leaves a failed build to a person if the hand-in has several sources and its own build file, such as a
    /// Makefile. The project may well build in its own way.
    fn with_doubt_about_the_build(&self, mark: PartMark) -> PartMark {
        let places = &self.unpacked.places;
        let build_file =
            BUILD_FILES.iter().find(|name| places.iter().any(|place| place.ends_with(name)));
        let has_several_sources =
            places.iter().filter(|place| source::is_source(place)).count() > 1;
        match (&mark.result, build_file) {
            (PartResult::Examined(examination), Some(build_file))
                if has_several_sources
                    && examination.failure_kind() == Some(FailureKind::BuildFailed) =>
            {
                let cause = format!("it may need its own {build_file}: {}", mark.result.remark());
                PartMark { result: PartResult::NeedsALook(cause), ..mark }
            }
            _ => mark,
        }
    }
}

/// Keeps only the programs of `pool` that pass `test`, and returns true. If none passes, it leaves `pool`
/// unchanged and returns false.
fn narrow(pool: &mut Vec<&Program<'_>>, test: impl Fn(&Program<'_>) -> bool) -> bool {
    let any_passes = pool.iter().any(|program| test(program));
    pool.retain(|program| !any_passes || test(program));
    any_passes
}

fn marks_of_those_that_fit(programs: &[&Program<'_>], part: &Part<'_>) -> Result<Vec<PartMark>> {
    let mut marks = Vec::new();
    for program in programs {
        if program.does_the_task(part)? {
            marks.push(program.examine(part)?);
        }
    }
    Ok(marks)
}

fn some_names(names: impl ExactSizeIterator<Item = String>) -> String {
    let more = names.len().saturating_sub(MOST_NAMED);
    let named = joined(names.take(MOST_NAMED), ", ");
    if more == 0 { named } else { format!("{named} and {}", counted(more, "more file")) }
}
