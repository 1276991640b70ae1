//! The flags that say what to read, and how.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::input::Input;
use crate::{
    cli::shared::position_for,
    notation::{
        ParsePositionError,
        files::{InputFormat, OutputFormat, ReadOptions},
    },
    rules::{Color, Position},
};

fn input_format() -> impl TypedValueParser<Value = InputFormat> {
    let choice = |&format: &InputFormat| {
        let choice = PossibleValue::new(format.name());
        match format {
            InputFormat::Apgn => choice.help("APGN, or PlayStrategy's PGN"),
            InputFormat::Moves => choice.help("A bare list of moves"),
            InputFormat::PlayStrategy2025 => {
                choice.help("PlayStrategy's PGN or moves from before April 2026, with letter and digit swapped")
            }
            InputFormat::Fen => choice.help("One position a line in any form, or a table with a column of them"),
            InputFormat::Cells => choice.help("One position a line, as on KAAH and AbalOnline"),
            InputFormat::Bcit => choice.help("The test input of BCIT's course"),
            InputFormat::Abalone95 => choice.help("A saved game of Abalone V1.1 for Windows"),
        }
    };
    PossibleValuesParser::new(InputFormat::ALL.iter().map(choice)).try_map(|name| name.parse())
}

pub(crate) fn output_format() -> impl TypedValueParser<Value = OutputFormat> {
    let choice = |&format: &OutputFormat| {
        PossibleValue::new(format.name()).help(match format {
            OutputFormat::Fen => "One FEN a line",
            OutputFormat::Apgn => "Games, with their tags, variations and comments",
            OutputFormat::Abalone95 => "A saved game of Abalone V1.1 for Windows; it holds one position",
            OutputFormat::Bcit => "The test input of BCIT's course",
            OutputFormat::BcitBoard => "The course's expected output: the board after each legal move",
            OutputFormat::Cells => "One position a line, as on KAAH and AbalOnline",
        })
    };
    PossibleValuesParser::new(OutputFormat::ALL.iter().map(choice)).try_map(|name| name.parse())
}

/// Checks a flag's position but keeps it as text, because it cannot be parsed for good until `--side` is known.
pub(crate) fn position_text(text: &str) -> Result<String, ParsePositionError> {
    if text != "-" {
        text.parse::<Position>()?;
    }
    Ok(text.to_owned())
}

#[derive(clap::Args)]
pub(crate) struct ReadFlags {
    /// The input's format [default: detected]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = input_format())]
    from: Option<InputFormat>,
    /// The side to move, in a format that has none [default: b]
    #[arg(long, value_name = "b|w", value_parser = side)]
    side: Option<Color>,
}

fn side(text: &str) -> Result<Color, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "b" | "black" => Ok(Color::Black),
        "w" | "white" => Ok(Color::White),
        _ => Err("expected b or w"),
    }
}

impl ReadFlags {
    pub fn position(&self, text: Option<&str>) -> Result<Option<Position>> {
        text.map(|text| position_for(text, self.side)).transpose()
    }

    /// `start` is for a game that names none.
    pub fn open(&self, path: &Path, start: Option<Position>) -> Result<Input> {
        Input::open(path, ReadOptions { format: self.from, start, side: self.side })
    }
}

/// The input flags of a subcommand that works through a file.
#[derive(clap::Args)]
pub(crate) struct InputFlags {
    /// Games or positions; - is stdin
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// The start of a game that names none: a layout's name, a FEN, or a position in another form
    #[arg(long, value_name = "POS", value_parser = position_text)]
    position: Option<String>,
    #[command(flatten)]
    read: ReadFlags,
}

impl InputFlags {
    pub fn open(&self) -> Result<Input> {
        self.read.open(&self.file, self.read.position(self.position.as_deref())?)
    }

    /// The files that are read.
    pub fn paths(&self) -> Vec<&Path> {
        [self.file.as_path()].into_iter().chain(stdin_path(&self.position)).collect()
    }
}

/// The input flags of a subcommand that takes one position, or each position of a file.
#[derive(clap::Args)]
pub(crate) struct PositionFlags {
    /// Positions, or games for their last positions; - is stdin
    #[arg(value_name = "FILE")]
    file: Option<PathBuf>,
    /// A layout's name, a FEN, or a position in another form; - reads it from stdin. With a FILE, the start of a game
    /// that names none
    #[arg(long, value_name = "POS", value_parser = position_text)]
    position: Option<String>,
    #[command(flatten)]
    read: ReadFlags,
}

impl PositionFlags {
    /// Opens the file, if one was named.
    pub fn open(&self) -> Result<Option<Input>> {
        self.file.as_ref().map(|file| self.read.open(file, self.position()?)).transpose()
    }

    pub fn position(&self) -> Result<Option<Position>> {
        self.read.position(self.position.as_deref())
    }

    /// The files that are read.
    pub fn paths(&self) -> Vec<&Path> {
        self.file.as_deref().into_iter().chain(stdin_path(&self.position)).collect()
    }
}

/// `-`, if a flag takes its position from stdin.
pub(crate) fn stdin_path(position: &Option<String>) -> Option<&Path> {
    position.as_deref().filter(|&text| text == "-").map(Path::new)
}
