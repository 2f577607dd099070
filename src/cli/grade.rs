//! `queenlab grade`

use std::fs;
use std::path::{Path, PathBuf};

use queenlab_core::error::{Error, Result};
use queenlab_core::sys::files::{self, require_distinct};
use queenlab_core::sys::machine;
use queenlab_core::sys::wording::{counted, joined, printable};
use queenlab_judge::check::reference::Answers;
use queenlab_judge::grade::{Assignment, Download, Grader, HandIn};
use queenlab_judge::gradebook::{GradeRow, Gradebook, Store, Student};
use queenlab_judge::programs::source::Starter;

use super::options::{parse_threads, prepare_page};
use super::program_args::ProgramArgs;
use super::terminal::{self, Progress};
use super::{Done, interrupt};
use crate::report::{grades, pages};

/// Grade a class from a course system's download, with marks, feedback and a leaderboard
#[derive(clap::Args)]
#[command(
    after_help = "Each submission is confined to its own files. Each run may use 5 s of CPU time and 1000 MB,\nunless the assignment or the flags say otherwise.\n\nExamples:\n  queenlab grade download.zip --assignment lab.toml --csv grades.csv --html class.html\n  queenlab grade late.zip --as 4711 --assignment lab.toml --csv grades.csv\n  queenlab grade submissions --sizes 4..10 --prints count"
)]
pub(super) struct Args {
    /// The submissions: a zip or folder from Moodle, Canvas, Blackboard or GitHub Classroom, or one that has
    /// a file or folder for each student
    #[arg(value_name = "DOWNLOAD")]
    download: PathBuf,
    /// Keep the grades in this CSV, with your own marks and columns; the same command goes on from there
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Also write one HTML page with an overview of the class and all feedback
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// The folder for one feedback file per submission [default: feedback, unless that is another table's]
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// Grade only this student of the download, by name or id; may be repeated
    #[arg(long, value_name = "STUDENT")]
    only: Vec<String>,
    /// Treat DOWNLOAD (a file, folder or zip) as the submission of this one student, given by name or id
    #[arg(long = "as", value_name = "STUDENT", conflicts_with = "only", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    student: Option<String>,
    /// Also grade those whose work and assignment have not changed; your own marks stay
    #[arg(long)]
    regrade: bool,
    /// The file or folder with the code that you have handed out, which then counts as nobody's copy
    #[arg(long, value_name = "PATH")]
    starter: Option<PathBuf>,
    /// Replace a page or CSV that would be refused; your marks in a table of grades always stay
    #[arg(long)]
    force: bool,
    /// How many submissions to verify at once [default: all cores]
    #[arg(long, value_name = "J", value_parser = parse_threads, allow_negative_numbers = true)]
    jobs: Option<usize>,
    #[command(flatten)]
    program: ProgramArgs,
}

pub(super) fn run(args: &Args) -> Result<Done> {
    let (csv, page_path) = (args.csv.as_deref(), args.html.as_deref());
    let assignment_path = args.program.assignment.as_deref();
    require_distinct(&[("--csv", csv), ("--html", page_path), ("--assignment", assignment_path)])?;
    args.program.require_protection()?;
    let mut store = Store::open(csv, args.feedback.as_deref(), assignment_path, args.force)?;
    let backups = csv.map(files::backups_of);
    let own = [
        csv,
        page_path,
        assignment_path,
        backups.as_deref(),
        args.starter.as_deref(),
        Some(&store.folder),
    ];
    let teachers_files: Vec<&Path> = own.into_iter().flatten().collect();
    let answers = Answers::default();
    let private = [&teachers_files[..], &[&args.download]].concat();
    let assignment = args.program.assignment(&private, &answers)?;
    let starter = args.starter.as_deref().map(Starter::read).transpose()?.unwrap_or_default();
    let grader =
        Grader { assignment: &assignment, command: args.program.command_to_repeat(), starter };
    let mut hand_ins = args.hand_ins(&store, &teachers_files)?;
    let page = prepare_page(page_path, args.force)?;
    args.check_against(&store.book, &hand_ins)?;
    if !args.regrade && !args.is_about_some_students() {
        let done = hand_ins.extract_if(.., |hand_in| grader.is_done(hand_in, &store)).count();
        if done > 0 {
            let done = counted(done, "submission");
            terminal::note(format!(
                "the tests of {done} are up to date; --regrade runs them again"
            ));
        }
    }

    let before = store.book.rows.clone();
    let progress = Progress::new(hand_ins.len() as u64);
    let jobs = args.jobs.unwrap_or_else(machine::cores);
    let faults = grader.grade_all(&hand_ins, &mut store, jobs, &|name| progress.advance(name))?;
    drop(progress);
    store.finish()?;
    interrupt::exit_at_once();

    let book = &store.book;
    if let Some(page) = page {
        let feedback =
            book.graded_rows().map(|row| store.feedback_of(row)).collect::<Result<Vec<_>>>()?;
        page.write(&pages::grades::page(assignment.title.as_deref(), book, &feedback))?;
    }
    note_changed_scores(&before, book);
    note_what_the_table_holds(book, &assignment);
    terminal::note(format!("the feedback is in {}", store.folder.display()));
    let mut done = terminal::print_result(grades::to_terminal(book), Done::Answered);
    for (name, fault) in faults {
        if let Err(earlier) = done {
            terminal::print_labelled("error", earlier);
        }
        done = Err(match fault {
            Error::Io { action, cause, .. } => {
                Error::io(format!("grade {name}, since it cannot {action}"))(cause)
            }
            fault => Error::Input(format!("{name} is not graded: {fault}")),
        });
    }
    done
}

impl Args {
    fn is_about_some_students(&self) -> bool {
        self.student.is_some() || !self.only.is_empty()
    }

    /// Catches a forgotten flag, which would replace the class's marks in the `earlier` table or on its page.
    fn check_against(&self, earlier: &Gradebook, hand_ins: &[HandIn]) -> Result<()> {
        let rows: Vec<_> = hand_ins
            .iter()
            .filter_map(|it| Some(&earlier.rows[earlier.find(&it.student)?]))
            .collect();
        if rows.is_empty() && !earlier.rows.is_empty() && self.student.is_none() {
            terminal::warning(
                "none of these students is in the table yet; for one student's files, use --as",
            );
        }
        if self.force {
            return Ok(());
        }
        if self.program.assignment.is_none()
            && rows.iter().any(|row| !row.get("assignment").is_empty())
        {
            let cause = "the table was graded with --assignment; give that again, or --force to grade without it";
            return Err(Error::Input(cause.into()));
        }
        let Some(path) =
            self.html.as_deref().filter(|path| path.is_file() && earlier.rows.is_empty())
        else {
            return Ok(());
        };
        let page = fs::read_to_string(path).unwrap_or_default();
        if pages::grades::has_marks_by_hand(&page)
            || (self.is_about_some_students() && pages::grades::shows_several(&page))
        {
            return Err(Error::Input(format!(
                "{} shows the whole class, so it is not replaced without --force; give --csv with the class's table",
                path.display()
            )));
        }
        Ok(())
    }

    /// The hand-ins that the command is about. The `excluded` files belong to none.
    fn hand_ins(&self, store: &Store, excluded: &[&Path]) -> Result<Vec<HandIn>> {
        if let Some(wanted) = &self.student {
            let mut hand_in =
                HandIn::read(&self.download, find_student(wanted, &store.book)?, excluded)?;
            hand_in.given = Some(store.give(&hand_in.student, &self.download));
            return Ok(vec![hand_in]);
        }
        let download = Download::from_class(&self.download, excluded)?;
        let mut hand_ins = download.hand_ins;
        let is_there =
            |wanted: &&String| hand_ins.iter().any(|hand_in| hand_in.student.is_called(wanted));
        if let Some(absent) = self.only.iter().find(|wanted| !is_there(wanted)) {
            return Err(Error::Input(format!(
                "{} has no student with the name or id {absent}",
                self.download.display()
            )));
        }
        if let Some(system) = download.system {
            let students = counted(hand_ins.len(), "student");
            terminal::note(format!("this is a download from {system}, with {students}"));
        }
        if !download.strays.is_empty() {
            let names = joined(&download.strays, ", ");
            terminal::note(format!("of no student, and so not graded: {names}"));
        }
        let is_wanted =
            |student: &Student| self.only.iter().any(|wanted| student.is_called(wanted));
        hand_ins.retain(|hand_in| self.only.is_empty() || is_wanted(&hand_in.student));
        Ok(self.with_given_files(hand_ins, store, excluded))
    }

    /// `hand_ins` with the files that an earlier `--as` has given in place of those from the download.
    fn with_given_files(
        &self,
        mut hand_ins: Vec<HandIn>,
        store: &Store,
        excluded: &[&Path],
    ) -> Vec<HandIn> {
        for (index, row) in store.book.rows.iter().enumerate() {
            let Some((given, digest)) = row.given() else { continue };
            let (mut student, path) = (Student::from_row(row), store.locate(&given.path));
            let (name, place) = (row.get("name"), path.display());
            let position =
                hand_ins.iter().position(|it| store.book.find(&it.student) == Some(index));
            if !self.only.is_empty() {
                if position.is_some() {
                    terminal::note(format!(
                        "{name} is graded on the download again, and no longer on {place}"
                    ));
                }
                continue;
            }
            if let Some(position) = position {
                if given.replaces != Some(hand_ins[position].digest()) {
                    terminal::warning(format!(
                        "{name} has new work in the download, but is graded on {place}; --only takes the new work"
                    ));
                }
                student = hand_ins.remove(position).student;
            }
            // The file may be gone, or hold another student's work by now.
            match HandIn::read(&path, student, excluded) {
                Ok(mut hand_in) if hand_in.digest() == digest => {
                    hand_in.given = Some(given.clone());
                    hand_ins.push(hand_in);
                }
                _ => terminal::warning(format!(
                    "{name} keeps the mark for {place}, which has changed or is gone; give it again with --as"
                )),
            }
        }
        hand_ins
    }
}

/// The student in `earlier` whose name or id is `wanted`, or else a new one with that name.
fn find_student(wanted: &str, earlier: &Gradebook) -> Result<Student> {
    let known = || earlier.rows.iter().map(Student::from_row);
    let mut matching: Vec<_> = known().filter(|student| student.is_called(wanted)).collect();
    if matching.len() > 1 {
        return Err(Error::Input(format!("several students are called {wanted}; give the id")));
    }
    if matching.is_empty() && !earlier.rows.is_empty() {
        if let Some(Student { name, .. }) = known().find(|student| student.may_be_called(wanted)) {
            return Err(Error::Input(format!(
                "the table has no student {wanted}; did you mean {name:?}? For a new student, give the id"
            )));
        }
        terminal::note(format!("the table has no student {wanted}, so this is a new row"));
    }
    Ok(matching.pop().unwrap_or(Student { name: printable(wanted), ..Student::default() }))
}

fn note_changed_scores(before: &[GradeRow], book: &Gradebook) {
    for old in before.iter().filter(|old| old.number("score").is_some()) {
        let Some(new) = book.find(&Student::from_row(old)).map(|index| &book.rows[index]) else {
            continue;
        };
        if new.number("score") != old.number("score") {
            let (name, old, new) = (new.get("name"), old.get("score"), new.summary());
            terminal::note(format!("{name} had {old} of 100, and now has: {new}"));
        }
    }
}

fn note_what_the_table_holds(book: &Gradebook, assignment: &Assignment<'_>) {
    let digest = assignment.digest.as_deref().unwrap_or_default();
    let others = book.graded_rows().filter(|row| row.get("assignment") != digest).count();
    if others > 0 {
        terminal::warning(format!(
            "the table has {} from another assignment",
            counted(others, "row")
        ));
    }
    for copies in book.common_programs() {
        terminal::note(format!(
            "{copies} submissions have the same program, which is taken for starter code and not flagged"
        ));
    }
}
