//! Users' programs: building one from source, finding out how it is used, and running it.
//! Nothing here judges an answer.

mod contract;
mod fixed_sizes;
mod input_mode;
mod limits;
pub(crate) mod placeholders;
mod probes;
mod profile;
mod program;
mod run_output;
mod runner;
pub mod source;

pub(crate) use contract::is_a_known_count;
pub use limits::Limits;
pub(crate) use probes::{ProbeSizes, repeat};
pub use profile::{Overrides, Prints, ProgramProfile};
pub use program::{Call, InputMode, Program, fingerprint, main_file};
pub(crate) use run_output::{RunOutput, file_stamps};
pub use runner::Runner;
