//! The writer that gets varisat's proof, which makes up for two things that varisat lacks.
//!
//! varisat cannot be interrupted, but it gives up when writing its proof fails. And it keeps no statistics,
//! but its proof shows each conflict as a learned clause.

use std::io::{self, Write};

use varisat_internal_proof::{DeleteClauseProof, ProofStep};

use crate::contract::{Context, Counter};

/// Passes a proof on to `out`, and fails once the context says stop. If the context wants statistics, it also
/// counts the conflicts, and adds them to the context when it is dropped.
pub(super) struct ProofWriter<'a> {
    out: Option<&'a mut dyn Write>,
    context: &'a Context,
    /// The first bytes of a proof step whose remaining bytes have not been written yet.
    pending: Vec<u8>,
    conflicts: u64,
}

impl<'a> ProofWriter<'a> {
    pub fn new(out: Option<&'a mut dyn Write>, context: &'a Context) -> Self {
        Self { out, context, pending: Vec::new(), conflicts: 0 }
    }

    fn count_conflicts(&mut self, bytes: &[u8]) {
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
    }
}

impl Write for ProofWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.context.check().map_err(io::Error::other)?;
        if let Some(out) = &mut self.out {
            out.write_all(bytes)?;
        }
        if self.context.wants_statistics() {
            self.count_conflicts(bytes);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.as_mut().map_or(Ok(()), Write::flush)
    }
}

impl Drop for ProofWriter<'_> {
    fn drop(&mut self) {
        if self.context.wants_statistics() {
            self.context.add(Counter::Conflicts, self.conflicts);
        }
    }
}
