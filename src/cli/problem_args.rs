//! The arguments that say what the board is.

use std::path::{Path, PathBuf};

use queenlab_core::board::{Problem, Rules, Square};
use queenlab_core::error::{Error, Result};
use queenlab_core::formats::board::Options;
use queenlab_judge::formats::contests::{self, Contest};
use queenlab_judge::formats::sizes::{Sizes, parse_sizes};

use super::board_files::BoardForm;
use super::square_arg::SquareArg;
use super::terminal;

#[derive(clap::Args)]
#[command(next_help_heading = "Problem")]
pub(super) struct ProblemArgs {
    /// The size of the board, or several: 8, 4..12 or 4,6,8..10
    #[arg(value_parser = parse_sizes, allow_negative_numbers = true, conflicts_with_all = ["board", "diagonals", "format"])]
    sizes: Option<Sizes>,
    /// Read the board from a file, or from standard input for -
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
    #[command(flatten)]
    form: FormArgs,
    /// Pre-place a queen, as in 2,5 or d4; may be repeated
    #[arg(long, value_name = "ROW,COLUMN", allow_hyphen_values = true)]
    queen: Vec<SquareArg>,
    /// Block a square, so that no queen may stand on it; may be repeated
    #[arg(long, value_name = "ROW,COLUMN", allow_hyphen_values = true)]
    block: Vec<SquareArg>,
    /// Place n white and n black queens; queens of different colors do not attack each other, but cannot
    /// share a square
    #[arg(long, alias = "two-colour")]
    two_color: bool,
    /// Count rows and columns from 1, in arguments and in output
    #[arg(long)]
    one_based: bool,
}

/// The rules, and how to read board files.
#[derive(clap::Args)]
pub(super) struct FormArgs {
    /// The rules, joined with +: queens, rooks, semiqueens, toroidal, leap:A:B, regions, superqueens or
    /// linkedin [default: those of a board's file, or queens]
    #[arg(long, value_name = "TERMS")]
    pub rules: Option<Rules>,
    #[arg(long, value_name = "JUDGE", conflicts_with = "diagonals", help = format!("Boards are in this online judge's input format: {}", contests::names()))]
    pub format: Option<&'static Contest>,
    /// Take only the first D diagonals of a CSPLib file of excluded diagonals
    #[arg(long, value_name = "D", requires = "board")]
    pub diagonals: Option<usize>,
}

impl FormArgs {
    /// How the flags say that board files are to be read. Prints a note if the judge's format makes the
    /// problem one of two colors.
    pub fn form(&self) -> BoardForm {
        if let Some(contest) = self.format
            && contest.inputs.colors == 2
        {
            let name = contest.name;
            terminal::note(format!(
                "the {name} format has two colors; without --format the board has one"
            ));
        }
        BoardForm {
            contest: self.format,
            options: Options { diagonals: self.diagonals, rules: self.rules },
        }
    }
}

impl ProblemArgs {
    /// The number of the first row and column.
    pub fn origin(&self) -> usize {
        usize::from(self.one_based)
    }

    /// The rules of a board that comes from no file.
    pub fn rules(&self) -> Rules {
        self.form.rules.unwrap_or_default()
    }

    pub fn is_given(&self) -> bool {
        self.sizes.is_some() || self.board.is_some()
    }

    pub fn reads_standard_input(&self) -> bool {
        self.board.as_deref() == Some(Path::new("-"))
    }

    /// The problems that the arguments describe. Prints a note for each one whose pre-placed queens alone
    /// make it unsolvable.
    pub fn problems(&self) -> Result<Vec<Problem>> {
        let boards = match (&self.sizes, &self.board) {
            (Some(sizes), _) => {
                let open = |&size: &usize| Problem::open(size).with_rules(self.rules());
                sizes.0.iter().map(open).collect::<Result<_>>()?
            }
            (None, Some(path)) => self.form.form().read(path)?,
            (None, None) => {
                return Err(Error::Input("give a size such as 8, or --board FILE".into()));
            }
        };
        boards.into_iter().map(|board| self.complete(board)).collect()
    }

    /// The problem, for a command that takes only one.
    pub fn problem(&self) -> Result<Problem> {
        match <[Problem; 1]>::try_from(self.problems()?) {
            Ok([problem]) => Ok(problem),
            Err(all) => {
                Err(Error::Input(format!("this command takes one board, not {}", all.len())))
            }
        }
    }

    /// Applies `--block`, `--queen` and `--two-color` to `board`.
    pub fn complete(&self, board: Problem) -> Result<Problem> {
        let size = board.size();
        let origin = self.origin();
        let squares = |flag: &str, squares: &[SquareArg]| -> Result<Vec<Square>> {
            let on_board = squares.iter().map(|square| square.on_board(size, origin));
            on_board
                .collect::<Result<_, _>>()
                .map_err(|cause| Error::Input(format!("{flag} {cause}")))
        };
        let problem = board
            .with_blocked(squares("--block", &self.block)?)?
            .with_queens(squares("--queen", &self.queen)?)?;
        let problem = if self.two_color { problem.with_two_colors()? } else { problem };
        if let Some(contradiction) = problem.contradiction(origin) {
            terminal::note(contradiction);
        }
        Ok(problem)
    }
}
