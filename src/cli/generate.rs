//! `queenlab generate`

use std::fs;
use std::path::PathBuf;

use queenlab_core::board::Rules;
use queenlab_core::checkpoint::Shard;
use queenlab_core::contract::Task;
use queenlab_core::error::{Error, Result};
use queenlab_core::sys::files::{Destination, Kind};
use queenlab_core::sys::wording::counted;
use queenlab_judge::formats::contests::{self, Contest, Inputs, Listed, Marks};
use queenlab_judge::formats::sizes::{Sizes, parse_sizes};
use queenlab_judge::verify::{self, TestFile};

use super::family_args::FamilyArgs;
use super::{Done, terminal};

/// Write the random boards of `compare --family`, or test files for an online judge
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  queenlab generate --family diagonals --sizes 14 --param 8..12 --instances 20 --out boards\n  queenlab generate --format lanqiao --instances 20 --out tests",
    group(clap::ArgGroup::new("kind").args(["family", "format"]).required(true)),
    mut_arg("instances", |instances| instances.requires(clap::builder::Resettable::Reset).help("Boards for each size and value, or with --format the number of inputs"))
)]
pub(super) struct Args {
    /// Sizes of the boards: 8, 4..12 or 4,6,8..10
    #[arg(long, value_parser = parse_sizes, allow_hyphen_values = true)]
    sizes: Option<Sizes>,
    #[arg(long, value_name = "JUDGE", conflicts_with = "param", help = format!("Write .in and .out pairs in an online judge's format: {}", contests::names()))]
    format: Option<&'static Contest>,
    /// The rules, joined with +: queens, rooks, semiqueens, toroidal, leap:A:B, regions, superqueens or
    /// linkedin [default: queens, or linkedin with regions]
    #[arg(long, value_name = "TERMS")]
    rules: Option<Rules>,
    #[command(flatten)]
    family: FamilyArgs,
    /// The seed for the random boards; a seed gives the same boards of a family on every computer and in
    /// every version
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// The folder to write the files to
    #[arg(long, value_name = "FOLDER", default_value = "boards")]
    out: PathBuf,
}

/// The empty `start` lets any existing file be replaced. That is safe, because `run` has already checked that
/// the file has the same content as the new one.
const GENERATED: Kind = Kind { name: "a generated file", start: "", comment: None };
const MAX_INPUTS: u32 = 1000;

pub(super) fn run(args: &Args) -> Result<Done> {
    let named = args.format.map_or_else(|| boards(args), |contest| test_files(args, contest))?;
    let files: Vec<_> =
        named.iter().map(|(name, content)| (args.out.join(name), content)).collect();
    for (path, content) in &files {
        if fs::read(path).is_ok_and(|existing| existing != content.as_bytes()) {
            let cause = format!("{} holds something else, so nothing was written", path.display());
            return Err(Error::Input(cause));
        }
    }
    for (path, content) in &files {
        Destination::prepare(path, GENERATED, false)?.write(content)?;
    }
    let names: String = files.iter().map(|(path, _)| format!("{}\n", path.display())).collect();
    terminal::print_result(names, Done::Answered)
}

/// The file name and the content for each random board of `--family`.
fn boards(args: &Args) -> Result<Vec<(String, String)>> {
    let boards = args.family.boards(args.sizes.as_ref(), args.rules, args.seed, Shard::WHOLE)?;
    let files = boards.into_iter().map(|board| (board.name + ".txt", board.problem.to_string()));
    Ok(files.collect())
}

fn test_files(args: &Args, contest: &Contest) -> Result<Vec<(String, String)>> {
    let wanted = args.family.instances;
    if wanted > MAX_INPUTS {
        return Err(Error::Input(format!("--instances is {wanted}, but the most is {MAX_INPUTS}")));
    }
    let sizes = args.sizes.as_ref().map(|sizes| &sizes.0[..]);
    let tests = verify::test_files(
        contest,
        sizes,
        wanted as usize,
        args.rules.unwrap_or_default(),
        args.seed,
    )?;
    if tests.len() < wanted as usize {
        let inputs = counted(tests.len(), "input");
        terminal::note(format!("only {inputs} could be found that differ"));
    }
    let Inputs { tasks, listed, marks, .. } = &contest.inputs;
    if !matches!(marks, Marks::Queens | Marks::Regions)
        && *listed == Listed::AnyOrder
        && *tasks != [Task::Count]
    {
        terminal::note(
            "other outputs are right too, so the judge needs a checker and cannot just compare files",
        );
    }
    let pair = |(test, number): (TestFile, usize)| {
        [(format!("{number}.in"), test.input), (format!("{number}.out"), test.output)]
    };
    Ok(tests.into_iter().zip(1..).flat_map(pair).collect())
}
