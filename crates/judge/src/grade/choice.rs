//! Which of a student's programs is graded for each part.
//!
//! A few runs show what each program does, and a part is graded on the programs that do its task. Simply
//! taking the best program would let a correct example file make up for a wrong solution. So if one program
//! for a task is right and another is wrong, a person must choose.

use std::path::{Path, PathBuf};

use queenlab_core::error::Result;
use queenlab_core::sys::wording::{counted, joined};
use queenlab_reader::ranking::prefer;

use super::assignment::{Assignment, Part};
use super::candidate::Program;
use super::download::{Unpacked, display_name};
use super::part_mark::{PartMark, PartResult};
use crate::check::FailureKind;
use crate::programs::source::{self, Candidate};

/// The most programs that are tried for one part, since each costs a build and some runs.
const MAX_PROGRAMS: usize = 30;
/// The most file names that a remark lists.
const MAX_NAMED: usize = 5;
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
const UNSUPPORTED_EXTENSIONS: [&str; 14] =
    ["rar", "7z", "gz", "tar", "jar", "cs", "kt", "m", "hs", "pl", "rb", "ts", "jl", "r"];

/// The mark for each part of `assignment`.
pub(super) fn mark_parts(
    unpacked: &Unpacked,
    assignment: &Assignment<'_>,
) -> Result<Vec<PartMark>> {
    let programs: Vec<_> = unpacked.candidates.iter().map(Program::new).collect();
    let chooser = Chooser { programs: &programs, unpacked, assignment };
    let marks = assignment.parts.iter().map(|part| chooser.mark_by_task(part));
    let marks = marks.collect::<Result<Vec<_>>>()?;
    let used: Vec<_> = marks.iter().flatten().filter_map(|mark| mark.program.clone()).collect();
    let menu = marks.iter().flatten().find(|mark| mark.result.may_have_a_menu());
    let menu = menu.and_then(|mark| mark.program.clone());
    let mut all_marks = Vec::new();
    for (part, mark) in assignment.parts.iter().zip(marks) {
        let mut mark = mark.map_or_else(|| chooser.mark_as_fallback(part, &used), Ok)?;
        if let (PartResult::Missing, Some(menu)) = (&mark.result, &menu) {
            let cause =
                format!("{menu} may do this task too, after a question or with an argument");
            mark = PartMark::needing_a_look(cause);
        }
        all_marks.push(chooser.excuse_failed_build(mark));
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
    fn eligible(&self, part: &Part<'_>) -> Vec<&'a Program<'a>> {
        let mut eligible: Vec<&Program<'a>> = Vec::new();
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
                        || self.unpacked.paths.len() == 1
                }
            };
            let is_new = || !eligible.iter().any(|earlier| earlier.is_a_copy_of(program));
            if can_start && part.admits(path) && is_new() {
                eligible.push(program);
            }
        }
        eligible
    }

    /// The mark of the program that does the task of `part`. `None` if no program is seen to do that task.
    fn mark_by_task(&self, part: &Part<'_>) -> Result<Option<PartMark>> {
        let eligible = self.eligible(part);
        if eligible.len() > MAX_PROGRAMS {
            let cause = format!("it has more than {MAX_PROGRAMS} programs");
            return Ok(Some(PartMark::needing_a_look(cause)));
        }
        let (secondary, primary): (Vec<_>, Vec<_>) =
            eligible.iter().partition(|program| program.candidate.is_secondary);
        let is_wanted_elsewhere = |program: &Program<'_>| {
            let others = self.assignment.parts.iter().filter(|other| other.name != part.name);
            others.flat_map(|other| self.eligible(other)).any(|other| std::ptr::eq(other, program))
        };
        if let [only] = eligible[..]
            && secondary.is_empty()
            && !is_wanted_elsewhere(only)
        {
            return only.examine(part).map(Some);
        }
        let marks = examine_matching(&primary, part)?;
        if !marks.is_empty() {
            return Ok(Some(self.choose(marks, part)));
        }
        let marks = examine_matching(&secondary, part)?;
        if marks.is_empty() {
            return Ok(None);
        }
        // Only secondary programs, such as an example or an old version, do the task. They must not earn the
        // points in place of a main program that is broken.
        let mark = self.choose(marks, part);
        for program in primary {
            if program.jobs(part)?.is_empty() && program.examine(part)?.result.is_at_fault() {
                let (broken, other) = (program.name(), mark.program.unwrap_or_default());
                let cause = format!("{broken} fails, and {other} may not be meant for grading");
                return Ok(Some(PartMark::needing_a_look(cause)));
            }
        }
        Ok(Some(mark))
    }

    /// The mark for a `part` whose task no program is seen to do. `used` names the programs that were graded
    /// for other parts.
    fn mark_as_fallback(&self, part: &Part<'_>, used: &[String]) -> Result<PartMark> {
        let mut eligible = self.eligible(part);
        let has_a_primary = prefer(&mut eligible, |program| !program.candidate.is_secondary);
        let part_name = part.name.to_lowercase();
        prefer(&mut eligible, |program| program.name().to_lowercase().contains(&part_name));
        let mut marks = Vec::new();
        for program in eligible {
            let mark = program.examine(part)?;
            let is_meant = !used.contains(&program.name())
                && (has_a_primary || self.unpacked.paths.len() == 1);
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
        if self.unpacked.paths.is_empty() {
            return Ok(PartMark::needing_a_look("nothing was handed in".into()));
        }
        let names = some_names(&self.unpacked.paths);
        Ok(PartMark::needing_a_look(format!("found no {} in {names}", part.describe_program())))
    }

    /// Whether the `used` programs are all that the hand-in has, so that no other file could hold a program
    /// for another part.
    fn has_nothing_but(&self, used: &[String]) -> bool {
        let is_unsupported = |path: &Path| {
            let extension = path.extension().unwrap_or_default();
            UNSUPPORTED_EXTENSIONS.iter().any(|listed| extension.eq_ignore_ascii_case(listed))
        };
        let is_explained = |program: &Program<'a>| {
            let Candidate { source, is_secondary, .. } = program.candidate;
            let stands_for_it =
                |other: &Program<'a>| used.contains(&other.name()) && other.is_a_copy_of(program);
            *is_secondary || !source.has_entry_point() || self.programs.iter().any(stands_for_it)
        };
        self.programs.iter().all(is_explained)
            && !self.unpacked.paths.iter().any(|path| is_unsupported(path))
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
    fn excuse_failed_build(&self, mark: PartMark) -> PartMark {
        let paths = &self.unpacked.paths;
        let build_file =
            BUILD_FILES.iter().find(|name| paths.iter().any(|path| path.ends_with(name)));
        let has_several_sources = paths.iter().filter(|path| source::is_source(path)).count() > 1;
        if has_several_sources
            && mark.result.failure_kind() == Some(FailureKind::BuildFailed)
            && let Some(build_file) = build_file
        {
            let cause = format!("it may need its own {build_file}: {}", mark.result.remark());
            return PartMark { result: PartResult::NeedsALook(cause), ..mark };
        }
        mark
    }
}

fn examine_matching(programs: &[&Program<'_>], part: &Part<'_>) -> Result<Vec<PartMark>> {
    let mut marks = Vec::new();
    for program in programs {
        if program.does_the_task(part)? {
            marks.push(program.examine(part)?);
        }
    }
    Ok(marks)
}

fn some_names(paths: &[PathBuf]) -> String {
    let more = paths.len().saturating_sub(MAX_NAMED);
    let named = joined(paths.iter().take(MAX_NAMED).map(|path| display_name(path)), ", ");
    if more == 0 { named } else { format!("{named} and {}", counted(more, "more file")) }
}
