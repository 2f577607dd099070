//! The flags that say how a user's own formula is meant, for `check`, `verify`, `grade` and `compare`.

use queenlab_judge::check::formula::Declaration;
use queenlab_judge::formats::numbering::Numbering;

use super::usage_args::given_flags;

#[derive(clap::Args)]
pub(super) struct DeclarationArgs {
    /// What the variables of your DIMACS formula mean: log, order, or one for each square, numbered by rows, by
    /// columns, or by a sum such as 10*row+column+11 [default: its `c var` lines, or recognized]
    #[arg(long, value_name = "RULE", allow_hyphen_values = true)]
    variables: Option<Numbering>,
    /// Your formula leaves out rotations and reflections on purpose, and is right if it keeps a solution of
    /// every class
    #[arg(long)]
    breaks_symmetry: bool,
}

impl DeclarationArgs {
    pub fn declaration(&self) -> Declaration {
        Declaration { numbering: self.variables, breaks_symmetry: self.breaks_symmetry }
    }

    /// The flags that were given, as words of a command.
    pub fn flags(&self) -> Vec<String> {
        let mut flags =
            given_flags([("--variables", self.variables.map(|numbering| numbering.to_string()))]);
        flags.extend(self.breaks_symmetry.then(|| "--breaks-symmetry".into()));
        flags
    }
}
