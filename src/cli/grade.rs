//! `queenlab grade`

use std::fs;
use std::path::{Path, PathBuf};

use queenlab_core::error::{Error, Result};
use queenlab_core::sys::files::{self, require_distinct};
use queenlab_core::sys::machine;
use queenlab_core::sys::wording::{counted, joined, printable};
use queenlab_judge::check::reference::Answers;
use queenlab_judge::grade::{Assignment, Download, Grader, HandIn};
use queenlab_judge::gradebook::{Gradebook, Store, Student};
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
    /// Replace the page or the CSV even if queenlab did not write it; a table of grades is never emptied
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
    args.protect_the_class_page(&store.book)?;
    if assignment_path.is_none()
        && store.book.rows.iter().any(|row| !row.get("assignment").is_empty())
    {
        terminal::warning("the table was graded with --assignment, and this command has none");
    }
    if !args.regrade && !args.is_about_some_students() {
        let done = hand_ins.extract_if(.., |hand_in| grader.is_done(hand_in, &store)).count();
        if done > 0 {
            let done = counted(done, "submission");
            terminal::note(format!(
                "the table is up to date for {done}; --regrade tests them again"
            ));
        }
    }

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

    /// Fails if the page for a few students would replace that of the whole class.
    fn protect_the_class_page(&self, earlier: &Gradebook) -> Result<()> {
        let Some(path) = self.html.as_deref().filter(|path| path.is_file()) else { return Ok(()) };
        let shows_a_class =
            || fs::read_to_string(path).is_ok_and(|page| pages::grades::shows_several(&page));
        if self.is_about_some_students()
            && earlier.rows.is_empty()
            && !self.force
            && shows_a_class()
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
        hand_ins.retain(|hand_in| self.is_wanted(&hand_in.student));
        Ok(self.with_given_files(hand_ins, store, excluded))
    }

    fn is_wanted(&self, student: &Student) -> bool {
        self.only.is_empty() || self.only.iter().any(|wanted| student.is_called(wanted))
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
            if let Some(position) = position {
                if given.replaces != Some(hand_ins[position].digest()) {
                    if !self.only.is_empty() {
                        continue;
                    }
                    terminal::warning(format!(
                        "{name} has new work in the download, but is graded on {place}; --only takes the new work"
                    ));
                }
                student = hand_ins.remove(position).student;
            } else if !self.is_wanted(&student) {
                continue;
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
    let known = earlier.rows.iter().map(Student::from_row);
    let mut matching: Vec<_> = known.filter(|student| student.is_called(wanted)).collect();
    if matching.len() > 1 {
        return Err(Error::Input(format!("several students are called {wanted}; give the id")));
    }
    if matching.is_empty() && !earlier.rows.is_empty() {
        terminal::note(format!("the table has no student {wanted}, so this is a new row"));
    }
    Ok(matching.pop().unwrap_or(Student { name: printable(wanted), ..Student::default() }))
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
