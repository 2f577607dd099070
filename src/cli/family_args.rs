//! The arguments that ask for random boards.

use queenlab_core::board::Rules;
use queenlab_core::checkpoint::Shard;
use queenlab_core::error::{Error, Result};
use queenlab_core::instances::Instance;
use queenlab_core::instances::families::{Family, Parameters, Sweep};
use queenlab_core::sys::wording::joined;
use queenlab_judge::formats::sizes::Sizes;

use super::options::sorted;
use super::usage_args::given_flags;

#[derive(clap::Args)]
pub(super) struct FamilyArgs {
    /// Use random boards of this family: blocked (blocked squares), diagonals (blocked diagonals), queens
    /// (pre-placed queens) or regions (puzzles with one solution)
    #[arg(long, value_name = "F", requires = "sizes", help_heading = "Random boards")]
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

    /// The boards, by size and parameter. There are none without `--family`. Only those of `shard` are drawn.
    pub fn boards(
        &self,
        sizes: Option<&Sizes>,
        rules: Option<Rules>,
        seed: u64,
        shard: Shard,
    ) -> Result<Vec<Instance>> {
        let (Some(family), Some(sizes)) = (self.family, sizes) else { return Ok(Vec::new()) };
        let Parameters(parameters) = match &self.param {
            Some(parameters) => parameters,
            None if family.makes_regions() => &Parameters::none(),
            None => return Err(Error::Input(format!("--family {} needs --param", family.name))),
        };
        let (sizes, instances) = (&sorted(sizes), self.instances as usize);
        Sweep { family, sizes, parameters, instances, seed, rules }
            .boards_where(|index| shard.has(index))
    }
}
