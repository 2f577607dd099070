//! The arguments that ask for random boards.

use queenlab_core::error::Result;
use queenlab_core::instances::Instance;
use queenlab_core::instances::families::{Family, Parameters, Sweep};
use queenlab_core::sys::wording::joined;
use queenlab_judge::formats::sizes::Sizes;

use super::options::sorted;
use super::usage_args::given_flags;

#[derive(clap::Args)]
pub(super) struct FamilyArgs {
    /// Use random boards of this family: blocked (blocked squares), diagonals (blocked diagonals) or queens
    /// (pre-placed queens)
    #[arg(long, value_name = "F", requires_all = ["sizes", "param"], help_heading = "Random boards")]
    family: Option<&'static Family>,
    /// The values of the family's parameter, which is the share of blocked squares or the number of diagonals
    /// or queens: 9, 4,6,8, 4..12 or 0.5..0.8:0.05 (in steps of 0.05)
    #[arg(
        long,
        value_name = "VALUES",
        requires = "family",
        allow_hyphen_values = true,
        help_heading = "Random boards"
    )]
    param: Option<Parameters>,
    /// The number of random boards for each size and each value of --param
    #[arg(long, value_name = "K", default_value_t = 10, requires = "family", value_parser = clap::value_parser!(u32).range(1..), allow_negative_numbers = true, help_heading = "Random boards")]
    pub instances: u32,
}

impl FamilyArgs {
    pub fn is_given(&self) -> bool {
        self.family.is_some()
    }

    /// The flags that were given, as words of a command.
    pub fn flags(&self) -> Vec<String> {
        given_flags([
            ("--family", self.family.map(|family| family.name.into())),
            ("--param", self.param.as_ref().map(|parameters| joined(&parameters.0, ","))),
            ("--instances", self.is_given().then(|| self.instances.to_string())),
        ])
    }

    /// The boards, by size and parameter. There are none without `--family`.
    pub fn boards(&self, sizes: Option<&Sizes>, seed: u64) -> Result<Vec<Instance>> {
        let (Some(family), Some(parameters), Some(sizes)) = (self.family, &self.param, sizes)
        else {
            return Ok(Vec::new());
        };
        let (sizes, instances) = (&sorted(sizes), self.instances as usize);
        Sweep { family, sizes, parameters: &parameters.0, instances, seed }.boards()
    }
}
