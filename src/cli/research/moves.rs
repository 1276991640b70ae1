use std::io::{self, Write};

use anyhow::Result;

use crate::cli::shared::{EngineOptions, SearchLimits, position, spinner};
use crate::{
    protocol::MoveDescription,
    rules::{Game, Position},
    search::Limits,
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
        let (position, notation) =
            (self.position.unwrap_or(engine.preferences().layout.position()), engine.preferences().notation);
        let spinner = spinner("searching");
        let lines = engine.enumerate(&Game::new(position), &self.limits.or(Limits::default()));
        spinner.finish_and_clear();
        let mut out = io::stdout().lock();
        for line in &lines {
            let described = MoveDescription::new(&position, line.moves[0], notation).with_score(line.score.into());
            if self.json {
                let mut row = serde_json::to_value(described)?;
                row["action"] = line.moves[0].action().into();
                writeln!(out, "{row}")?;
            } else {
                writeln!(out, "{described}")?;
            }
        }
        Ok(())
    }
}
