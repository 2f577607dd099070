//! Counting varisat's conflicts. It keeps no statistics, but its proof shows each conflict as a learned
//! clause.

use std::io::{self, Write};

use varisat_internal_proof::{DeleteClauseProof, ProofStep};

use crate::contract::{Context, Counter};

/// A writer that passes a proof on and counts the conflicts in it. It adds the count to the context when it
/// is dropped.
pub(super) struct ConflictCounter<'a> {
    proof: Box<dyn Write + 'a>,
    context: &'a Context,
    /// The first bytes of a proof step whose remaining bytes have not been written yet.
    pending: Vec<u8>,
    conflicts: u64,
}

impl<'a> ConflictCounter<'a> {
    pub fn new(proof: Box<dyn Write + 'a>, context: &'a Context) -> Self {
        Self { proof, context, pending: Vec::new(), conflicts: 0 }
    }
}

impl Write for ConflictCounter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.proof.write_all(bytes)?;
        self.pending.extend_from_slice(bytes);
        let mut parser = varisat_internal_proof::binary_format::Parser::default();
        let mut unread = &self.pending[..];
        loop {
            let mut rest = unread;
            match parser.parse_step(&mut rest) {
                Ok(ProofStep::AtClause { .. }) => self.conflicts += 1,
                // A clause that was only shortened is not a conflict. It appears as a new clause followed by
                // the deletion of the old one, so the deletion cancels the count.
                Ok(ProofStep::DeleteClause { proof: DeleteClauseProof::Simplified, .. }) => {
                    self.conflicts = self.conflicts.saturating_sub(1)
                }
                Ok(_) => {}
                Err(_) => break,
            }
            unread = rest;
        }
        self.pending.drain(..self.pending.len() - unread.len());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.proof.flush()
    }
}

impl Drop for ConflictCounter<'_> {
    fn drop(&mut self) {
        self.context.add(Counter::Conflicts, self.conflicts);
    }
}
