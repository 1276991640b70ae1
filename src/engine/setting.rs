//! The engine's numeric settings with their ranges, and why a setting is refused.

use std::ops::RangeInclusive;

use crate::{
    book::BookError,
    eval::NetworkError,
    notation::Quoted,
    platform::{MAX_THREADS, ResourceError},
    rules::MAX_MOVES,
    search::Searcher,
};

/// Why an option was not set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionError {
    /// No option has this name.
    #[error("unknown option {}: expected one of {}", Quoted(name), known.join(", "))]
    Unknown {
        /// As it was given.
        name: String,
        /// The names that there are.
        known: Vec<&'static str>,
    },
    /// The option does not take this value.
    #[error("{option}: {cause}")]
    Value {
        /// The option's name.
        option: &'static str,
        /// What it expected, and what it got.
        cause: String,
    },
    /// The machine cannot supply the memory or the threads.
    #[error("{option}: {cause}")]
    Resources {
        /// The option's name.
        option: &'static str,
        /// What is lacking.
        cause: ResourceError,
    },
    /// The file that `EvalFile` names cannot be used.
    #[error("EvalFile: cannot load {}: {cause}", Quoted(path))]
    Network {
        /// As it was given.
        path: String,
        /// What is wrong with it.
        cause: NetworkError,
    },
    /// The file that `BookFile` names cannot be used.
    #[error("BookFile: cannot load {}: {cause}", Quoted(path))]
    Book {
        /// As it was given.
        path: String,
        /// What is wrong with it.
        cause: BookError,
    },
}

/// A setting that takes a whole number.
#[derive(Clone)]
pub(crate) struct Number {
    pub name: &'static str,
    pub default: i64,
    pub range: RangeInclusive<i64>,
}

pub(super) const HASH: Number = Number { name: "Hash", default: 64, range: 1..=Searcher::MAX_HASH as i64 };
pub(super) const THREADS: Number = Number { name: "Threads", default: 1, range: 1..=MAX_THREADS as i64 };
pub(super) const MULTI_PV: Number = Number { name: "MultiPV", default: 1, range: 1..=MAX_MOVES as i64 };
pub(super) const LEVEL: Number = Number { name: "Level", default: 10, range: 1..=10 };
pub(super) const ELO: Number = Number { name: "UCI_Elo", default: 1600, range: 400..=4800 };
pub(super) const VARIETY: Number = Number { name: "Variety", default: 0, range: 0..=1000 };
pub(super) const SEED: Number = Number { name: "Seed", default: 0, range: 0..=i32::MAX as i64 };
pub(super) const CONTEMPT: Number = Number { name: "Contempt", default: 0, range: -1000..=1000 };
pub(super) const MOVE_OVERHEAD: Number = Number { name: "Move Overhead", default: 10, range: 0..=60_000 };
pub(super) const MAX_PLIES: Number = Number { name: "MaxPlies", default: 1000, range: 0..=1_000_000 };

impl Number {
    pub(super) fn check<T: Copy + ToString + TryInto<i64>>(&self, number: T) -> Result<T, OptionError> {
        let fits = number.try_into().is_ok_and(|number| self.range.contains(&number));
        if fits { Ok(number) } else { Err(self.refusal(&number.to_string())) }
    }

    pub(super) fn read(&self, text: &str) -> Result<i64, OptionError> {
        text.parse().ok().filter(|number| self.range.contains(number)).ok_or_else(|| self.refusal(text))
    }

    pub(super) fn lacking(&self, cause: ResourceError) -> OptionError {
        OptionError::Resources { option: self.name, cause }
    }

    fn refusal(&self, text: &str) -> OptionError {
        let (least, most) = (self.range.start(), self.range.end());
        let cause = format!("expected a whole number from {least} to {most}, not {}", Quoted(text));
        OptionError::Value { option: self.name, cause }
    }
}
