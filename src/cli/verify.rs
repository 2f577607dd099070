//! `queenlab verify`

use std::path::{Path, PathBuf};

use queenlab_core::error::{Error, Result};
use queenlab_core::formats::text::Text;
use queenlab_core::sys::files::Destination;
use queenlab_judge::check::reference::Answers;
use queenlab_judge::check::{Failure, FailureKind};
use queenlab_judge::engines::{Catalog, Engine};
use queenlab_judge::formats::contests::Contest;
use queenlab_judge::grade::{HandIn, Marks};
use queenlab_judge::gradebook::{RIGHT, Student};
use queenlab_judge::process::{CommandLine, Shell};
use queenlab_judge::programs::source::Source;
use queenlab_judge::verify::model::{self, ModelSource};
use queenlab_judge::verify::{
    CheckedEncoder, EarlierRuns, Examination, Settings, Subject, feedback, json,
};

use super::model_args::ModelArgs;
use super::program_args::ProgramArgs;
use super::terminal::{self, Progress};
use super::{Done, interrupt, verify_solvers};
use crate::report::grades;

/// Find the smallest input that a program gets wrong; with no program, check the solvers
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  queenlab verify queens.py\n  queenlab verify my-folder --assignment lab.toml\n  queenlab verify queens.mzn\n  queenlab verify -- ./my-sat-solver '{cnf}'\n  queenlab verify --format uva11195 -- ./a.out\n  queenlab verify -- python3 queens.py --size '{n}'\n  queenlab verify"
)]
pub(super) struct Args {
    /// The program to test: source in C, C++, Java, Python, JavaScript, Rust or Go, a notebook, a folder with
    /// one program, or a model in MiniZinc (.mzn) or ASP (.lp); with --assignment, a student's whole
    /// submission
    #[arg(value_name = "FILE")]
    source: Option<PathBuf>,
    /// The command that runs the program, or only its arguments if FILE is given; {n} stands for the size,
    /// and {cnf} for a formula file, to test a SAT solver or a model counter
    #[arg(last = true, conflicts_with = "assignment")]
    command: Vec<String>,
    /// Test the program only on the input in this file, which is in the format of the judge named by --format
    /// [default format: plain]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["assignment", "sizes", "takes", "stdin", "several", "prints", "answer"])]
    input: Option<PathBuf>,
    /// With --assignment, also write the marks as the results.json of a Gradescope autograder
    #[arg(long, value_name = "FILE", requires = "assignment")]
    gradescope: Option<PathBuf>,
    /// Print the result as JSON, and save no file
    #[arg(long, conflicts_with_all = ["assignment", "solvers"])]
    json: bool,
    /// Without a program: the solvers to check, instead of all
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with_all = ["command", "source", "assignment"])]
    solvers: Vec<String>,
    #[command(flatten)]
    program: ProgramArgs,
    #[command(flatten)]
    model: ModelArgs,
}

pub(super) fn run(args: &Args, catalog: &Catalog<'_>) -> Result<Done> {
    if let Some(path) = &args.program.assignment {
        return verify_hand_in(args, path);
    }
    if args.program.unconfined {
        return Err(Error::Input("--unconfined goes only with --assignment".into()));
    }
    if let Some(path) = args.source.as_deref().filter(|path| ModelSource::is_a_model(path)) {
        return verify_model(args, path, catalog);
    }
    args.model.require_unused()?;
    if let Some(path) = args.source.as_deref().filter(|path| CheckedEncoder::is_a_formula(path)) {
        let path = path.display();
        return Err(Error::Input(format!(
            "{path} is a formula, and not a program; `queenlab check N --cnf {path}` checks it for n = N"
        )));
    }
    let is_about_a_program = args.program.flag_for_a_program().is_some()
        || args.input.is_some()
        || args.json
        || args.program.memory.is_some();
    let has_limits = args.program.sizes.is_some() || args.program.timeout.is_some();
    let needs_a_program = is_about_a_program || (has_limits && args.solvers.is_empty());
    let subject = match &args.source {
        Some(path) => Subject::Source(Source::read(path)?, args.command.clone()),
        None if !args.command.is_empty() => {
            let command = CommandLine::new(args.command.clone())?;
            if !Engine::takes_a_file(&command) {
                Subject::Command(command)
            } else if is_about_a_program {
                let cause = "a command with {cnf} takes only --sizes, --timeout and --seed";
                return Err(Error::Input(cause.into()));
            } else {
                return verify_solvers::check_command(command, &args.program);
            }
        }
        None if needs_a_program => {
            return Err(Error::Input(
                "these flags need a program: give a source file, or -- and a command".into(),
            ));
        }
        None => return verify_solvers::check_named(&args.solvers, &args.program, catalog),
    };
    let answers = Answers::default();
    let progress = Progress::new(1);
    let tried = |inputs| progress.advance_out_of(inputs);
    let mut settings = args.program.settings(&answers, &tried)?;
    if let Some(path) = &args.input {
        let contest = *settings.contest.get_or_insert("plain".parse()?);
        settings.input = Some(contest.read_input(&Text::read(path)?, settings.rules)?);
    }
    let examination = subject.examine(&settings, EarlierRuns::default())?;
    progress.wipe();
    interrupt::exit_at_once();

    let mut replay_text = String::new();
    let has_an_input = args.input.is_none() && !examination.has_fixed_size;
    if let Some(failure) = &examination.failure
        && has_an_input
        && !args.json
    {
        replay_text = replay(args, &settings, failure, examination.contest);
    }
    print(args, &examination, &replay_text)
}

fn print(args: &Args, examination: &Examination, replay: &str) -> Result<Done> {
    let text = if args.json {
        json::describe(examination)
    } else {
        feedback::describe(examination) + replay
    };
    terminal::print_result(
        text,
        if examination.failure.is_none() { Done::Answered } else { Done::CheckFailed },
    )
}

fn verify_model(args: &Args, path: &Path, catalog: &Catalog<'_>) -> Result<Done> {
    let input_flag = args.input.as_ref().map(|_| "--input".into());
    if let Some(flag) = args.program.flag_for_a_program().or(input_flag) {
        let path = path.display();
        return Err(Error::Input(format!("{flag} is for a program, and {path} is a model")));
    }
    let source = ModelSource::read(path, &args.command)?;
    let engine = args.model.listing_engine(&source, catalog)?;
    let answers = Answers::default();
    let progress = Progress::new(1);
    let tried = |sizes| progress.advance_out_of(sizes);
    let settings = args.program.settings(&answers, &tried)?;
    let examination = model::examine(source, engine, &args.model.names(), &settings)?;
    progress.wipe();
    print(args, &examination, "")
}

/// Gives a student the marks that `grade` will give for the assignment at `path`.
fn verify_hand_in(args: &Args, path: &Path) -> Result<Done> {
    let source = args.source.as_deref().unwrap_or(Path::new("."));
    let ignored: Vec<_> = args.gradescope.as_deref().into_iter().chain([path]).collect();
    let answers = Answers::default();
    let assignment = args.program.assignment(&[&ignored[..], &[source]].concat(), &answers)?;
    let hand_in = HandIn::read(source, Student::default(), &ignored)?;
    let prepare = |path| Destination::prepare(path, grades::GRADESCOPE, false);
    let results = args.gradescope.as_deref().map(prepare).transpose()?;
    let marks = Marks::award(&hand_in, &assignment)?;
    interrupt::exit_at_once();

    let command = args.program.command_to_repeat();
    let grade = marks.to_grade(&hand_in, &command);
    if let Some(results) = results {
        results.write(&grades::to_gradescope(&marks, &grade.summary(), &command))?;
    }
    if let Some(cause) = grade.missing_tool {
        return Err(Error::Input(cause));
    }
    let done = if marks.verdict() == RIGHT { Done::Answered } else { Done::CheckFailed };
    terminal::print_result(format!("{}\nResult: {}\n", grade.feedback, grade.summary()), done)
}

/// Says how to run the program on the failing input again.
fn replay(
    args: &Args,
    settings: &Settings<'_>,
    failure: &Failure,
    contest: Option<&Contest>,
) -> String {
    let Some(run) = &failure.run else { return String::new() };
    let mut words = vec!["queenlab".to_string(), "verify".into()];
    // The rules choose the format for regions, and it then allows the program's own wording.
    let is_implied = settings.allows_prompts && settings.rules.has_regions();
    words.extend(
        contest
            .into_iter()
            .filter(|_| !is_implied)
            .flat_map(|contest| ["--format".into(), contest.name.into()]),
    );
    if failure.kind == FailureKind::TimeOut {
        words.extend(["--timeout".into(), settings.limits.timeout.as_secs_f64().to_string()]);
    }
    words.extend(args.program.reading_flags());
    let Some(path) = verify_solvers::save("failing-input.txt", run.call.input.as_bytes()) else {
        return String::new();
    };
    if contest.is_some() {
        words.extend(["--input".into(), path.clone()]);
    } else if let Some(size) = failure.size {
        words.extend(["--sizes".into(), size.to_string()]);
    }
    words.extend(args.source.iter().map(|source| source.display().to_string()));
    if !args.command.is_empty() {
        words.push("--".into());
        words.extend(args.command.iter().cloned());
    }
    let judged = Shell::NATIVE.join(&words);
    // The executable built from a source file is deleted before the user could run it, so only the replay
    // through `verify` is offered.
    if args.source.is_some() {
        return format!("\nThe input is saved in {path}. To replay it:\n    {judged}\n");
    }
    let alone = Shell::NATIVE.join_with_input(run.call.command.words(), &path);
    format!(
        "\nThe input is saved in {path}. To replay it, alone or judged:\n    {alone}\n    {judged}\n"
    )
}
