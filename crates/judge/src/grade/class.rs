//! Grading many hand-ins at once, and saving each result soon after it is known.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use queenlab_core::contract::{Context, parallel};
use queenlab_core::error::{Error, Result};
use queenlab_core::sys::digest::short_digest;

use super::{Assignment, HandIn, Marks};
use crate::gradebook::{Grade, Store};
use crate::programs::source::Starter;

/// Saving rewrites the whole table, so the grades that finish within this time are saved together.
const SAVE_INTERVAL: Duration = Duration::from_millis(200);

pub struct Grader<'a> {
    pub assignment: &'a Assignment<'a>,
    /// The command with which a student can repeat the test.
    pub command: String,
    pub starter: Starter,
}

/// The students whom this computer has kept from being graded, each with the cause.
pub type Outcome = Vec<(String, Error)>;

impl Grader<'_> {
    /// A digest of all that decides a mark, except the hand-in.
    pub(super) fn test_digest(&self) -> String {
        let assignment = self.assignment.digest.as_deref().unwrap_or_default();
        short_digest([env!("CARGO_PKG_VERSION"), assignment, &self.command, &self.starter.digest()])
    }

    /// Whether `store` has the result for `hand_in` already.
    pub fn is_done(&self, hand_in: &HandIn, store: &Store) -> bool {
        store.is_up_to_date(&hand_in.student, &hand_in.digest(), &self.test_digest())
    }

    /// Grades `hand_ins`, `jobs` at a time, and calls `finished` with each student's name.
    pub fn grade_all(
        &self,
        hand_ins: &[HandIn],
        store: &mut Store,
        jobs: usize,
        finished: &(dyn Fn(&str) + Sync),
    ) -> Result<Outcome> {
        let cancel = Arc::clone(&self.assignment.parts[0].settings.limits.cancel);
        let context = Context::new().with_threads(jobs).with_cancel_flag(cancel);
        let (sender, receiver) = mpsc::channel();
        store.claim_folder()?;
        thread::scope(|scope| {
            let saver = scope.spawn(move || save_as_they_come(&receiver, store));
            let faults = parallel::map(&context, hand_ins, move |hand_in| {
                let name = &hand_in.student.name;
                let grade = Marks::award(hand_in, self.assignment)
                    .and_then(|marks| self.grade(hand_in, &marks));
                finished(name);
                match grade {
                    // One hand-in may fill the disk for a while, which must not stop the others.
                    Err(fault @ Error::Io { .. }) => Ok(Some((name.clone(), fault))),
                    grade => {
                        let grade = grade?;
                        let fault = grade
                            .missing_tool
                            .clone()
                            .map(|cause| (name.clone(), Error::Input(cause)));
                        // Nobody receives if saving has failed, and that error is reported below.
                        sender.send(grade).map_err(|_| Error::Cancelled)?;
                        Ok(fault)
                    }
                }
            });
            saver.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            Ok(faults?.into_iter().flatten().collect())
        })
    }
}

/// Saves the grades from `receiver`, until no more can come.
fn save_as_they_come(receiver: &mpsc::Receiver<Grade>, store: &mut Store) -> Result<()> {
    let mut next_save = Instant::now();
    while let Ok(first) = receiver.recv() {
        let mut grades = vec![first];
        while let Ok(grade) =
            receiver.recv_timeout(next_save.saturating_duration_since(Instant::now()))
        {
            grades.push(grade);
        }
        store.save(grades)?;
        next_save = Instant::now() + SAVE_INTERVAL;
    }
    Ok(())
}
