//! The columns whose values are fixed words.

/// Declares an enum whose values are fixed words in the CSV.
macro_rules! keywords {
    ($(#[$doc:meta])* $visibility:vis enum $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        $visibility enum $name { $($(#[$variant_doc])* $variant,)* }

        impl $name {
            pub(super) const WORDS: &[(&str, Self)] = &[$(($word, Self::$variant),)*];
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(Self::WORDS[*self as usize].0)
            }
        }
    };
}

keywords! {
    /// How a sample ended.
    pub enum Status {
        /// The solver gave an answer, which may be right or wrong.
        Ok = "ok",
        /// The time limit passed.
        Timeout = "timeout",
        /// The solver panicked, died or failed.
        Crash = "crash",
        /// The solver's output could not be read as an answer.
        BadOutput = "bad-output",
        /// The solver refused the problem. In schema 1 of the CSV this also stands for giving up.
        Unsupported = "unsupported",
        /// The solver was not run, since it timed out on a smaller board.
        Skipped = "skipped",
        /// The solver ended without an answer, as a local search may. That does not count as a failure.
        GaveUp = "gave-up",
        /// The solver needed more memory than the limit. Like a time-out, that does not count as a failure.
        OutOfMemory = "out-of-memory",
    }
}

keywords! {
    /// How an answer is judged, from best to worst.
    pub enum Verdict {
        /// The answer matches a published answer or a checked proof, or the placement was validated.
        Correct = "correct",
        /// Solvers of different lineages, which rest on independent code, gave the same answer.
        Agreed = "agreed",
        /// There is no answer, or nothing to compare it with.
        Unchecked = "unchecked",
        /// Solvers gave different answers, and there is no evidence of which is right.
        Disputed = "disputed",
        /// A published answer, the validator or a valid placement refutes the answer.
        Wrong = "wrong",
    }
}

keywords! {
    /// What a measured time includes.
    pub(crate) enum Clock {
        /// The solve alone, timed inside the process.
        Solver = "solver",
        /// The whole process, start-up included.
        Process = "process",
    }
}

impl Status {
    /// Whether further rounds of `task` would only end this way again, and so are left out. With `first`, a
    /// time-out or giving up is not final, since another seed may be luckier.
    pub(crate) fn ends_the_rounds(self, task: queenlab_core::Task) -> bool {
        match self {
            Self::Ok | Self::Crash | Self::BadOutput => false,
            Self::Timeout | Self::GaveUp | Self::OutOfMemory => task == queenlab_core::Task::Count,
            Self::Unsupported | Self::Skipped => true,
        }
    }
}
