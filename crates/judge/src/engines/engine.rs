//! An outside engine as a solver: write the model, run the command from the engine's row of the table, and
//! read the reply.

use std::fs::File;
use std::io::{BufWriter, Write};

use queenlab_core::board::{Problem, Solution};
use queenlab_core::cnf::dimacs::Projection;
use queenlab_core::cnf::{Breaking, Encoding, UserEncoder};
use queenlab_core::contract::{
    Abilities, ClassCounter, Context, External, Solver, Task, cannot_do, require_task,
};
use queenlab_core::error::{Error, Result};
use queenlab_core::sys::files;
use queenlab_core::sys::wording::joined;

use super::reply::Reply;
use super::table::EngineRow;
use super::{exit_code, to_solution};
use crate::engines::languages::{Formulation, Language, Model};
use crate::process::{self, Bounds, CommandLine};
use crate::programs::placeholders;

/// Placeholders in a command that stand for the name of the model's file. If a command has neither, it gets
/// the model on standard input.
const MODEL_PLACEHOLDERS: [&str; 2] = ["{model}", "{cnf}"];
/// The placeholder for the name of a file that the engine writes its answer to.
const OUTPUT_PLACEHOLDER: &str = "{output}";
/// The limit on an engine's output. It is large because an engine may print every solution that it counts.
pub(super) const OUTPUT_BYTES: usize = 512 << 20;

pub struct Engine {
    pub(super) name: String,
    pub(super) row: EngineRow,
    pub language: Language,
    pub encoding: Encoding,
    pub(super) formulation: Formulation,
    pub(super) first: Option<CommandLine>,
    pub(super) count: Option<CommandLine>,
    pub(super) version: String,
    /// Identifies what is run: the engine's options, and a digest of the user's files that its commands name.
    pub(super) build: String,
}

impl Engine {
    /// Whether `command` has a placeholder for the name of the model's file.
    pub fn takes_a_file(command: &CommandLine) -> bool {
        MODEL_PLACEHOLDERS.iter().any(|placeholder| command.mentions(placeholder))
    }

    fn model<'a>(&'a self, problem: &'a Problem, task: Task, seed: Option<u64>) -> Model<'a> {
        let projection = if task == Task::Count { self.row.projection } else { None };
        Model {
            problem,
            language: self.language,
            encoding: &self.encoding,
            projection: projection.unwrap_or(Projection::None),
            seed,
            formulation: self.formulation,
            is_silent: task == Task::Count && self.row.counts_without_output,
        }
    }

    /// `command`, with the options of the engine's row after the name of the program.
    fn with_options(&self, command: &CommandLine) -> CommandLine {
        let options = CommandLine::split(&self.row.options).unwrap_or_default();
        CommandLine::from_parts(&command.words()[0], options).with_arguments(&command.words()[1..])
    }

    fn run_model(&self, model: Model<'_>, task: Task, context: &Context) -> Result<Reply<'_>> {
        self.supports(model.problem, task)?;
        self.run(&|out| model.write(out, context), &[], task, context)
    }

    /// Runs the command for `task`, with extra `arguments`, on the model that `write` produces. The measured
    /// time is that of the engine's process, so it includes reading the model but not writing it.
    pub fn run(
        &self,
        write: &dyn Fn(&mut dyn Write) -> Result<()>,
        arguments: &[String],
        task: Task,
        context: &Context,
    ) -> Result<Reply<'_>> {
        let command = if task == Task::Count { &self.count } else { &self.first };
        let command = command.as_ref().ok_or_else(|| cannot_do(&self.name, task))?;
        let threads = context.threads().min(self.row.max_threads.map_or(usize::MAX, usize::from));
        let command =
            self.with_options(command).filled_in(placeholders::THREADS, &threads.to_string());
        let mut command = placeholders::filled_in(&command, context).with_arguments(arguments);
        let scratch = tempfile::TempDir::with_prefix("queenlab-")
            .map_err(Error::io("create a scratch folder"))?;
        let model_path = scratch.path().join(format!("model{}", self.language.file_ending()));
        let output_path = scratch.path().join("answer.txt");

        let mut input = Vec::new();
        if Self::takes_a_file(&command) {
            let file = File::create(&model_path).map_err(files::unwritable(&model_path))?;
            write(&mut BufWriter::new(file))?;
        } else {
            write(&mut input)?;
        }
        for placeholder in MODEL_PLACEHOLDERS {
            command = command.filled_in(placeholder, &model_path.to_string_lossy());
        }
        let mut command =
            command.filled_in(OUTPUT_PLACEHOLDER, &output_path.to_string_lossy()).to_command();
        // An engine that is killed cannot remove its own temporary files, so they go into the scratch folder.
        command.env("TMPDIR", scratch.path());

        let mut finished =
            process::run(command, input, Bounds::from_context(context, OUTPUT_BYTES))?;
        let exit_code = exit_code(&finished, context)?;
        let mut bytes = std::mem::take(&mut finished.stdout);
        bytes.push(b'\n');
        bytes.extend(files::read(&output_path, OUTPUT_BYTES as u64).unwrap_or_default());
        let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
        let reply = Reply { row: &self.row, text, finished, exit_code };
        reply.report_statistics(context);
        Ok(reply)
    }

    fn count_models(&self, problem: &Problem, context: &Context) -> Result<u128> {
        self.run_model(self.model(problem, Task::Count, None), Task::Count, context)?.count()
    }

    /// Whether it counts the models of a formula that has exactly one for each class of solutions.
    fn counts_lex_leaders(&self) -> bool {
        self.count.is_some() && self.encoding.breaking == Some(Breaking::Lex)
    }

    fn has_placeholder(&self, placeholder: &str) -> bool {
        let command = self.first.as_ref().or(self.count.as_ref());
        command.is_some_and(|command| self.with_options(command).mentions(placeholder))
    }
}

impl ClassCounter for Engine {
    fn count_classes(&self, problem: &Problem, context: &Context) -> Result<u128> {
        self.count_models(problem, context)
    }
}

impl External for Engine {
    fn takes_seed(&self) -> bool {
        // The seed shuffles the CNF formula, so it affects a SAT solver even if the command does not pass it
        // on.
        self.language == Language::Dimacs || self.has_placeholder(placeholders::SEED)
    }

    fn takes_threads(&self) -> bool {
        self.has_placeholder(placeholders::THREADS)
    }

    fn build(&self) -> &str {
        &self.build
    }

    fn export(&self, problem: &Problem, task: Task) -> Result<Option<(Vec<u8>, &'static str)>> {
        let mut text = Vec::new();
        self.model(problem, task, None).write(&mut text, &Context::new())?;
        Ok(Some((text, self.language.file_ending())))
    }
}

impl Solver for Engine {
    fn name(&self) -> &str {
        &self.name
    }

    fn description(&self) -> &str {
        &self.row.description
    }

    fn abilities(&self) -> Abilities<'_> {
        let tasks: &[Task] = match (&self.count, &self.first) {
            (Some(_), Some(_)) => &[Task::Count, Task::First],
            (Some(_), None) => &[Task::Count],
            (None, Some(_)) => &[Task::First],
            (None, None) => &[],
        };
        let abilities = Abilities::new().with_any_rules().only(tasks).run_by(self);
        match self.language {
            Language::Dimacs if self.counts_lex_leaders() => {
                abilities.encoded_by(&self.encoding).classes_counted_by(self)
            }
            Language::Dimacs => abilities.encoded_by(&self.encoding),
            _ => abilities,
        }
    }

    fn lineage(&self) -> &str {
        self.encoding.user().map_or(self.language.lineage(), UserEncoder::lineage)
    }

    fn setup(&self) -> String {
        let commands = self.first.iter().chain(&self.count);
        let commands = joined(commands.map(|command| command.words().join(" ")), "; ");
        if self.language == Language::Dimacs {
            format!("{commands}, {}", self.encoding.setup())
        } else if self.formulation != Formulation::default() {
            format!("{commands}, model {}", self.formulation.name())
        } else {
            commands
        }
    }

    fn engine_version(&self) -> String {
        self.version.clone()
    }

    fn supports(&self, problem: &Problem, task: Task) -> Result<()> {
        require_task(self, task)?;
        self.model(problem, task, None).require_writable(&self.name, task)
    }

    fn count(&self, problem: &Problem, context: &Context) -> Result<u128> {
        if self.encoding.breaks_symmetry() {
            let name = &self.name;
            return Err(Error::Unsupported(format!(
                "{name} counts only the solutions that its symmetry breaking keeps; with +lex, --unique gives that count"
            )));
        }
        self.count_models(problem, context)
    }

    fn first(&self, problem: &Problem, context: &Context) -> Result<Option<Solution>> {
        let model = self.model(problem, Task::First, context.seed());
        let reply = self.run_model(model, Task::First, context)?;
        if !reply.is_satisfiable()? {
            return Ok(None);
        }
        let queens = model.queens_in(&reply.text).map_err(Error::Unreadable)?;
        to_solution(queens, problem.size()).map(Some)
    }
}
