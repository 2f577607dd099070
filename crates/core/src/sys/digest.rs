//! SHA-256, the only hash function that is used in stored files.

use sha2::{Digest, Sha256};

/// The SHA-256 of `parts`, one after the other, as 64 hex digits.
pub fn sha256_hex(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let digest = parts.into_iter().fold(Sha256::new(), Sha256::chain_update).finalize();
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The first half of the SHA-256 of `parts`.
pub fn sha256_prefix(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> u128 {
    let digest = parts.into_iter().fold(Sha256::new(), Sha256::chain_update).finalize();
    digest.iter().take(16).fold(0, |prefix, &byte| prefix << 8 | u128::from(byte))
}

/// A short digest of `parts` for people to compare, such as `sha256:1f0c9a7be2d4`.
pub fn short_digest(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    format!("sha256:{:.12}", sha256_hex(parts))
}
