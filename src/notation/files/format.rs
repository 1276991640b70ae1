//! The formats by name.

use std::{fmt, str::FromStr};

use crate::notation::names::{ParseNameError, find_named};

/// What a file can be read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputFormat {
    /// APGN, or PlayStrategy's PGN.
    Apgn,
    /// A bare list of moves.
    Moves,
    /// PlayStrategy's PGN or moves from before April 2026, with letter and digit swapped.
    PlayStrategy2025,
    /// A list or table of positions in any form.
    Fen,
    /// A list of positions in the form of KAAH and AbalOnline. It is read exactly as `Fen` is.
    Cells,
    /// The test input of BCIT's course.
    Bcit,
    /// A saved game of Abalone V1.1 for Windows.
    Abalone95,
}

impl InputFormat {
    /// Every format that is read.
    pub const ALL: &[InputFormat] =
        &[Self::Apgn, Self::Moves, Self::PlayStrategy2025, Self::Fen, Self::Cells, Self::Bcit, Self::Abalone95];

    /// The name, in lower case.
    pub fn name(self) -> &'static str {
        ["apgn", "moves", "playstrategy-2025", "fen", "cells", "bcit", "abalone95"][self as usize]
    }
}

impl FromStr for InputFormat {
    type Err = ParseNameError;

    fn from_str(name: &str) -> Result<InputFormat, ParseNameError> {
        find_named("format", name, InputFormat::ALL, InputFormat::name)
    }
}

impl fmt::Display for InputFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// What a record can be written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutputFormat {
    /// One FEN a line.
    Fen,
    /// Games, with their tags, variations and comments.
    Apgn,
    /// A saved game of Abalone V1.1 for Windows. A file holds one position.
    Abalone95,
    /// The test input of BCIT's course.
    Bcit,
    /// The course's expected output: the board after each legal move.
    BcitBoard,
    /// One position a line, as on KAAH and AbalOnline.
    Cells,
}

impl OutputFormat {
    /// Every format that is written.
    pub const ALL: &[OutputFormat] =
        &[Self::Fen, Self::Apgn, Self::Abalone95, Self::Bcit, Self::BcitBoard, Self::Cells];

    /// The name, in lower case.
    pub fn name(self) -> &'static str {
        ["fen", "apgn", "abalone95", "bcit", "bcit-board", "cells"][self as usize]
    }
}

impl FromStr for OutputFormat {
    type Err = ParseNameError;

    fn from_str(name: &str) -> Result<OutputFormat, ParseNameError> {
        find_named("format", name, OutputFormat::ALL, OutputFormat::name)
    }
}

impl fmt::Display for OutputFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
