//! What any program needs from its computer: files, memory, digests and vector instructions. Nothing here
//! knows about queens.

pub(crate) mod bits;
pub mod digest;
pub mod files;
pub mod machine;
pub mod panics;
pub mod simd;
pub mod wording;
