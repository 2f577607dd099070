//! `queenlab verify`

use crate::verify;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::options::parse_seconds;
use super::terminal::{self, Progress};
use super::{Done, interrupt};
use crate::error::{Error, Result};
use crate::formats::contests::{self, Contest};
use crate::formats::diagram;
use crate::formats::text::Text;
use crate::programs::Program;
use crate::solvers::Registry;
use crate::sys::files::numbered;
use crate::sys::process::CommandLine;
use crate::sys::wording::{counted, printable};
use crate::verify::program::{FailingInput, Mishap, Verifier};

/// How much of an input or output is shown.
const SHOWN_LINES: usize = 20;
const SHOWN_CHARACTERS: usize = 160;

/// Find the smallest input on which a program is wrong; without one, cross-check the solvers
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  queenlab verify --format uva11195 -- ./a.out\n  queenlab verify -- python3 queens.py {n}\n  queenlab verify"
)]
pub(super) struct Args {
    #[arg(long, value_name = "JUDGE", default_value = "plain", requires = "command", help = format!("The program's input and output: {}", contests::names()))]
    format: &'static Contest,
    /// Seeds the random boards
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// The time limit of one run of the program
    #[arg(long, value_name = "SECS", default_value = "5", requires = "command", value_parser = parse_seconds, allow_negative_numbers = true)]
    timeout: Duration,
    /// Try only the input in this file
    #[arg(long, value_name = "FILE", requires = "command")]
    input: Option<PathBuf>,
    /// Without a program: the solvers to check, instead of all
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with = "command")]
    solvers: Vec<String>,
    /// The program and its arguments. It reads standard input; with the plain format, {n} is the size
    #[arg(last = true)]
    command: Vec<String>,
}

pub(super) fn run(args: &Args, registry: &Registry) -> Result<Done> {
    if args.command.is_empty() {
        return verify_solvers(args, registry);
    }
    let program = Program::new(CommandLine::new(args.command.clone())?);
    let given =
        args.input.as_ref().map(|path| args.format.read_input(&Text::read(path)?)).transpose()?;
    let verifier = Verifier {
        judge: args.format,
        program,
        timeout: args.timeout,
        cancel: &interrupt::defer(),
    };
    if verifier.program.takes_argument()
        && (args.format.name != "plain" || given.as_ref().is_some_and(|cases| cases.len() != 1))
    {
        return Err(Error::Input(
            "{n} passes one size, so it works only with the plain format and one case at a time"
                .into(),
        ));
    }

    let outcome = if let Some(input) = given {
        let run = verifier.run(&input)?;
        if run.verdict.is_some() {
            Err(FailingInput { input, run, hint: None })
        } else {
            Ok("OK: the answer is right.\n".into())
        }
    } else {
        let progress = Progress::new(1);
        verifier.search(args.seed, |inputs| progress.advance_of(inputs))?.map(|passed| {
            let inputs = counted(passed.inputs, "input");
            let cases = counted(passed.cases, "case");
            let gap = passed.too_slow_from.map(|size| format!("Open boards from n = {size} on were left out: the program would need a longer --timeout.\n"));
            format!("OK: right on {inputs} with {cases} (format {}, seed {}).\n{}", args.format.name, args.seed, gap.unwrap_or_default())
        })
    };
    interrupt::install();
    match outcome {
        Ok(passed) => terminal::conclude(passed, Done::Answered),
        Err(failure) => terminal::conclude(
            explain(&verifier, &failure) + &replay(args, &verifier, &failure),
            Done::CheckFailed,
        ),
    }
}

fn explain(verifier: &Verifier<'_>, FailingInput { input, run, hint }: &FailingInput) -> String {
    let (headline, drawing) = match &run.verdict {
        Some(Mishap::Wrong(index, fault)) => {
            let case =
                if input.len() > 1 { format!("in case {}, ", index + 1) } else { String::new() };
            (
                format!("WRONG ANSWER: {case}{}", fault.describe(0)),
                fault.draw(&input[*index].problem, 0),
            )
        }
        other => {
            let headline = match other {
                Some(Mishap::Unreadable(cause)) => format!("UNREADABLE OUTPUT: {cause}"),
                Some(Mishap::TimedOut) => format!(
                    "TIME-OUT: the program did not end within {} s",
                    verifier.timeout.as_secs_f64()
                ),
                _ => format!("CRASH: the program {}", run.finished.ending),
            };
            (
                headline,
                input.last().map(|case| diagram::draw_problem(&case.problem)).unwrap_or_default(),
            )
        }
    };
    let mut report = printable(&headline) + "\n";
    report += &section("Input", &verifier.judge.write_input(input));
    report += &section("Expected output", &run.expected);
    report += &section("Actual output", &String::from_utf8_lossy(&run.finished.stdout));
    if !run.finished.stderr_tail.is_empty() {
        let lines: Vec<_> = run.finished.stderr_tail.lines().collect();
        report += &section(
            "End of standard error",
            &lines[lines.len().saturating_sub(SHOWN_LINES)..].join("\n"),
        );
    }
    if !drawing.is_empty() {
        let _ = write!(report, "\nBoard (rows and columns count from 0):\n{drawing}");
    }
    hint.iter().fold(report, |report, hint| format!("{report}\nHint: {hint}\n"))
}

/// The start of `text` under a heading, indented.
fn section(heading: &str, text: &str) -> String {
    let mut section =
        format!("\n{heading}:{}\n", if text.trim().is_empty() { " nothing" } else { "" });
    for line in text.trim_end().lines().take(SHOWN_LINES) {
        let shown: String = line.chars().take(SHOWN_CHARACTERS).collect();
        let _ = writeln!(
            section,
            "{}",
            format!(
                "    {}{}",
                printable(shown.trim_end()),
                if shown.len() < line.len() { "..." } else { "" }
            )
            .trim_end()
        );
    }
    match text.trim_end().lines().count().saturating_sub(SHOWN_LINES) {
        0 => section,
        more => format!("{section}    ... and {}\n", counted(more, "more line")),
    }
}

/// Saves the input, and says how to run the program on it.
fn replay(args: &Args, verifier: &Verifier<'_>, failure: &FailingInput) -> String {
    if args.input.is_some() {
        return String::new();
    }
    let input = verifier.judge.write_input(&failure.input);
    // An earlier file is never overwritten, but one with the same input will do.
    let path = numbered(Path::new("failing-input.txt"), |path| {
        fs::read(path).is_ok_and(|saved| saved == input.as_bytes())
    });
    if let Err(cause) = fs::write(&path, &input) {
        terminal::say("note", format_args!("cannot save the input in {}: {cause}", path.display()));
        return String::new();
    }
    let path = path.display();
    let format = args.format.name;
    let timeout = args.timeout.as_secs_f64();
    let timeout = if matches!(failure.run.verdict, Some(Mishap::TimedOut)) {
        format!(" --timeout {timeout}")
    } else {
        String::new()
    };
    format!(
        "\nThe input is saved in {path}. To replay it, alone or judged:\n    {} < {path}\n    queenlab verify --format {format}{timeout} --input {path} -- {}\n",
        verifier.program.command_for(failure.input.first().map_or(0, |case| case.problem.size())),
        verifier.program.command()
    )
}

fn verify_solvers(args: &Args, registry: &Registry) -> Result<Done> {
    let chosen: Vec<_> = match &args.solvers[..] {
        [] => registry.iter().collect(),
        names => names.iter().map(|name| registry.get(name.trim())).collect::<Result<_>>()?,
    };
    let width = chosen.iter().map(|solver| solver.name().chars().count()).max().unwrap_or(0);
    let mut failed = Vec::new();
    for solver in &chosen {
        let name = solver.name();
        terminal::print(match verify::solvers::verify(*solver, args.seed)? {
            Ok(coverage) => format!("{name:width$}  {coverage}\n"),
            Err(failure) => {
                failed.push(name);
                let program =
                    std::env::args_os().next().unwrap_or_default().to_string_lossy().into_owned();
                format!(
                    "{failure}To replay it:\n    {}\n",
                    shell_words::join([program].into_iter().chain(failure.replay()))
                )
            }
        })?;
    }
    match &failed[..] {
        [] => terminal::conclude(
            format_args!(
                "OK: {} right on every board tried (seed {}).\n",
                counted(chosen.len(), "solver"),
                args.seed
            ),
            Done::Answered,
        ),
        _ => {
            terminal::conclude(format_args!("FAILED: {}.\n", failed.join(", ")), Done::CheckFailed)
        }
    }
}
