//! `queenlab grade`

use std::fs;
use std::path::{Path, PathBuf};

use queenlab_core::error::{Error, Result};
use queenlab_core::sys::files::{self, Destination, require_distinct};
use queenlab_core::sys::machine;
use queenlab_core::sys::wording::{counted, joined, printable};
use queenlab_judge::check::reference::Answers;
use queenlab_judge::formats::gradebook::{FEEDBACK, GradeRow, Gradebook};
use queenlab_judge::grade::{self, Assignment, Download, Student};

use super::options::{parse_threads, prepare_page};
use super::program_args::ProgramArgs;
use super::terminal::{self, Progress};
use super::{Done, interrupt};
use crate::report::{grades, pages};

/// Grade a class from a course system's download, with marks, feedback and a leaderboard
#[derive(clap::Args)]
#[command(
    after_help = "This is no security sandbox: a submission can do whatever you can. See --wrap.\nEach run may use 1000 MB, unless --memory says otherwise.\n\nExamples:\n  queenlab grade download.zip --assignment lab.toml --csv grades.csv --html class.html\n  queenlab grade late.zip --as 4711 --assignment lab.toml --csv grades.csv\n  queenlab grade submissions --sizes 4..10 --prints count"
)]
pub(super) struct Args {
    /// The submissions: a zip or folder from Moodle, Canvas, Blackboard or GitHub Classroom, or one that has
    /// a file or folder for each student
    #[arg(value_name = "DOWNLOAD")]
    download: PathBuf,
    /// Also write the grades to this CSV; rows that it already has for other students are kept
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Also write one HTML page with an overview of the class and all feedback
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// The folder for one feedback file per submission
    #[arg(long, value_name = "DIR", default_value = "feedback")]
    feedback: PathBuf,
    /// Grade only this student of the download, by name or id; may be repeated
    #[arg(long, value_name = "STUDENT")]
    only: Vec<String>,
    /// Treat DOWNLOAD (a file, folder or zip) as the submission of this one student, given by name or id
    #[arg(long = "as", value_name = "STUDENT", conflicts_with = "only", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    student: Option<String>,
    /// Start the CSV afresh, and replace a file even if queenlab did not write it
    #[arg(long)]
    force: bool,
    /// How many submissions to verify at once [default: all cores]
    #[arg(long, value_name = "J", value_parser = parse_threads, allow_negative_numbers = true)]
    jobs: Option<usize>,
    #[command(flatten)]
    program: ProgramArgs,
}

pub(super) fn run(args: &Args) -> Result<Done> {
    let (csv_path, page_path) = (args.csv.as_deref(), args.html.as_deref());
    require_distinct(&[
        ("--csv", csv_path),
        ("--html", page_path),
        ("--assignment", args.program.assignment.as_deref()),
    ])?;
    let answers = Answers::default();
    let assignment = args.program.assignment(&answers, &|_| {})?;
    let mut book = args.earlier_grades()?;
    let download = args.download(&book)?;
    let csv = csv_path.map(|path| Destination::prepare(path, grades::CSV, true)).transpose()?;
    let page = prepare_page(page_path, args.force)?;
    let students: Vec<_> = download.hand_ins.iter().map(|hand_in| &hand_in.student).collect();
    let names = grade::feedback_names(&students, &book);
    let prepare =
        |name: &String| Destination::prepare(&args.feedback.join(name), FEEDBACK, args.force);
    let feedback_files = names.iter().map(prepare).collect::<Result<Vec<_>>>()?;

    let progress = Progress::new(students.len() as u64);
    let jobs = args.jobs.unwrap_or_else(machine::cores);
    let grades =
        grade::grade_class(&download, &assignment, &book, jobs, &|name| progress.advance(name))?;
    drop(progress);
    interrupt::exit_at_once();

    let command = args.program.command_to_repeat();
    for (grade, file) in grades.iter().zip(&feedback_files) {
        file.write(&grades::to_feedback(&grade.student.name, &grade.marks, &command))?;
    }
    // The CSV is read again, because the teacher may have entered marks while the programs were running.
    book = args.earlier_grades()?;
    grade::merge(&mut book, &grades, &names);
    if let Some(csv) = csv {
        csv.write(&book.to_csv())?;
    }
    if let Some(page) = page {
        let feedback: Vec<_> = book.rows.iter().map(|row| args.feedback_of(row)).collect();
        page.write(&pages::grades::page(assignment.title.as_deref(), &book, &feedback))?;
    }
    note_kept_rows(&book, grades.len(), &assignment);
    terminal::note(format!("the feedback is in {}", args.feedback.display()));
    let done = terminal::print_result(grades::to_terminal(&book), Done::Answered)?;
    match grades.iter().find_map(|grade| Some((&grade.student.name, grade.marks.missing_tool()?))) {
        Some((name, cause)) => Err(Error::Input(format!("{name} is not graded: {cause}"))),
        None => Ok(done),
    }
}

impl Args {
    fn earlier_grades(&self) -> Result<Gradebook> {
        match &self.csv {
            Some(path)
                if path.is_file() && !queenlab_core::sys::files::is_stream(path) && !self.force =>
            {
                Gradebook::read(path)
            }
            _ => Ok(Gradebook::default()),
        }
    }

    /// The hand-ins to grade. A student of `--as` is looked up among the `earlier` grades.
    fn download(&self, earlier: &Gradebook) -> Result<Download> {
        let ignored = [&self.csv, &self.html, &self.program.assignment].map(Option::as_deref);
        let ignored: Vec<&Path> = ignored.into_iter().flatten().chain([&*self.feedback]).collect();
        if let Some(wanted) = &self.student {
            return Download::from_student(
                &self.download,
                find_student(wanted, earlier)?,
                &ignored,
            );
        }
        let mut download = Download::from_class(&self.download, &ignored)?;
        let hand_ins = &mut download.hand_ins;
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
        hand_ins.retain(|hand_in| {
            self.only.is_empty() || self.only.iter().any(|wanted| hand_in.student.is_called(wanted))
        });
        if !download.strays.is_empty() {
            let names = joined(&download.strays, ", ");
            terminal::note(format!("of no student, and so not graded: {names}"));
        }
        Ok(download)
    }

    /// The text of the feedback file of `row`. If the row names no such file, as in an older CSV, the file is
    /// named after the student.
    fn feedback_of(&self, row: &GradeRow) -> Option<String> {
        let name = Some(row.get("feedback")).filter(|name| !name.is_empty());
        let name = name.map_or_else(|| format!("{}.txt", row.get("name")), String::from);
        fs::read_to_string(self.feedback.join(files::safe_name(&name))).ok()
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

/// Tells the user how many rows of `book` were kept besides the `graded` new ones, and warns of rows from
/// another assignment.
fn note_kept_rows(book: &Gradebook, graded: usize, assignment: &Assignment<'_>) {
    if book.rows.len() > graded {
        let kept = counted(book.rows.len() - graded, "earlier row");
        terminal::note(format!("the table keeps {kept}; --force starts it afresh"));
    }
    let digest = assignment.digest.as_deref().unwrap_or_default();
    let others = book.rows.iter().filter(|row| row.get("assignment") != digest).count();
    if others > 0 {
        let rows = counted(others, "row");
        terminal::warning(format!("the table has {rows} from another assignment"));
    }
}
