//! Splitting a job between machines, for the `--shard` flag of each command that has one.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// One of several equal parts of a job, written `I/N` with `I` from 1. It takes every `N`th item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    part: u64,
    parts: u64,
}

impl Shard {
    pub const WHOLE: Shard = Shard { part: 1, parts: 1 };

    /// Whether the item with this number, counted from 0, is in this part.
    pub fn includes(self, item: u64) -> bool {
        item.checked_rem(self.parts) == self.part.checked_sub(1)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        let numbers = text.split_once('/').and_then(|(part, parts)| part.parse().ok().zip(parts.parse().ok()));
        let shard = numbers.filter(|&(part, parts)| 1 <= part && part <= parts);
        shard.map(|(part, parts)| Shard { part, parts }).ok_or("expected I/N, with I from 1 to N")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.parts)
    }
}
