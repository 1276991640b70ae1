use std::io::{self, Write};

use anyhow::Result;
use serde_json::{Value, json};

use crate::cli::shared::{EngineOptions, SearchLimits, position, spinner};
use crate::{
    notation::Notation,
    protocol::{Dialect, ReportedScore, reply},
    rules::{Game, Position},
    search::{Limits, Line},
};

/// Lists every legal move with its effect and score, best first.
///
/// With no limit, a score is the static evaluation after the move.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito moves --position belgian-daisy --depth 6 --json")]
pub(crate) struct Arguments {
    /// A layout's name or a FEN; - reads it from stdin [default: standard]
    #[arg(long, value_name = "POS", value_parser = position)]
    position: Option<Position>,
    #[command(flatten)]
    limits: SearchLimits,
    /// Write one JSON object a line, with the move's action number
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: EngineOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let mut engine = self.options.engine()?;
        let (position, notation) = (self.position.unwrap_or(engine.options.layout.position()), engine.options.notation);
        let spinner = spinner("searching");
        let lines = engine.enumerate(&Game::new(position), &self.limits.or(Limits::default()));
        spinner.finish_and_clear();
        let mut out = io::stdout().lock();
        for line in &lines {
            if self.json {
                writeln!(out, "{}", as_json(&position, line, notation))?;
            } else {
                writeln!(out, "{}", reply::move_line(&position, line, notation, Dialect::Uci))?;
            }
        }
        Ok(())
    }
}

fn as_json(position: &Position, line: &Line, notation: Notation) -> Value {
    let first = line.moves[0];
    json!({
        "move": notation.write(first).to_string(),
        "marbles": first.marbles().map(|cell| cell.to_string()).collect::<Vec<_>>(),
        "direction": first.direction().to_string(),
        "kind": first.kind().to_string(),
        "pushed": first.pushed().map(|cell| cell.to_string()).collect::<Vec<_>>(),
        "ejected": first.ejected().map(|cell| cell.to_string()),
        "score": ReportedScore::from(line.score),
        "fen": position.after(first).to_string(),
        "action": first.action(),
    })
}
