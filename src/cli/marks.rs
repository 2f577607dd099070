//! `queenlab marks`

use std::fs;
use std::path::{Path, PathBuf};

use queenlab_core::error::{Error, Result};
use queenlab_core::sys::files::{self, Destination, require_distinct};
use queenlab_core::sys::wording::counted;
use queenlab_judge::gradebook::{Gradebook, Upload, Worksheet};

use super::{Done, terminal};

const FEEDBACK_ZIP: files::Kind = files::Kind {
    name: "a zip of feedback",
    start: "PK*_assignsubmission_file_/feedback.txt",
    comment: None,
};

/// Fill Moodle's grading worksheet or Canvas's gradebook with the marks from `grade`, ready to upload
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  queenlab marks grades.csv --into worksheet.csv --output upload.csv --feedback-zip feedback.zip\n  queenlab marks grades.csv --into canvas.csv --column 'Lab 3' --output upload.csv"
)]
pub(super) struct Args {
    /// The table that `grade --csv` has written, with your own marks
    #[arg(value_name = "GRADES")]
    grades: PathBuf,
    /// Moodle's grading worksheet, or the export of Canvas's gradebook; it is not changed
    #[arg(long, value_name = "FILE")]
    into: PathBuf,
    /// The CSV to write and upload
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// The column for the marks: one of Canvas's assignments, or Moodle's "Grade" in another language
    #[arg(long, value_name = "HEADING")]
    column: Option<String>,
    /// Also write the zip for Moodle's "Upload multiple feedback files in a zip"
    #[arg(long, value_name = "FILE")]
    feedback_zip: Option<PathBuf>,
    /// Replace a file even if it is of another kind
    #[arg(long)]
    force: bool,
}

pub(super) fn run(args: &Args) -> Result<Done> {
    let zip_path = args.feedback_zip.as_deref();
    require_distinct(&[
        ("GRADES", Some(&args.grades)),
        ("--into", Some(&args.into)),
        ("--output", Some(&args.output)),
        ("--feedback-zip", zip_path),
    ])?;
    let book = Gradebook::read(&args.grades)?;
    let mut worksheet = Worksheet::read(&args.into, args.column.as_deref())?;
    zip_path.map(|path| Destination::prepare(path, FEEDBACK_ZIP, args.force)).transpose()?;
    let mut upload = Upload::fill(&mut worksheet, &book);
    let zip = zip_path.map(|_| upload.feedback_zip(&worksheet, &args.grades)).transpose()?;
    upload.problems.iter().for_each(terminal::warning);
    if upload.marks() == 0 {
        let (grades, into) = (args.grades.display(), args.into.display());
        return Err(Error::Input(format!("{grades} has a mark for nobody in {into}")));
    }

    let csv = worksheet.to_csv();
    args.make_room(&args.output, csv.as_bytes())?;
    files::replace(&args.output, csv.as_bytes())?;
    let (marks, heading) = (counted(upload.marks(), "mark"), worksheet.heading());
    terminal::note(format!("{} has {marks} in the column {heading}", args.output.display()));
    if let Some((path, zip)) = zip_path.zip(zip) {
        files::replace(path, &zip)?;
        terminal::note(format!("the feedback is in {}", path.display()));
    }
    Ok(Done::Answered)
}

impl Args {
    /// Makes a backup of the file at `path`, to which the teacher may have added comments. Fails if that
    /// file is no worksheet.
    fn make_room(&self, path: &Path, new: &[u8]) -> Result<()> {
        if files::is_stream(path) {
            return Ok(());
        }
        let Some(old) = fs::read(path).ok().filter(|old| !old.is_empty() && old != new) else {
            return Ok(());
        };
        if !self.force && Worksheet::read(path, self.column.as_deref()).is_err() {
            let path = path.display();
            return Err(Error::Input(format!(
                "{path} exists and is not a worksheet, so it is not replaced without --force"
            )));
        }
        files::back_up(path, &old)
    }
}
