//! Running a user's program. `verify` and `compare` both come through here.

mod program;

pub(crate) use program::{Program, fingerprint};
