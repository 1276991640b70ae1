use anyhow::Result;

use super::notation::NotationFlag;
use crate::{
    cli::{
        files::{Output, PositionFlags, ReadProgress},
        shared::{EngineOptions, SearchLimits, spinner},
    },
    engine::Engine,
    protocol::MoveDescription,
    rules::Game,
    search::Limits,
};

/// Lists every legal move with its effect and score, best first.
///
/// With no limit, a score is the static evaluation after the move. The default position is the standard layout.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito moves --position belgian-daisy --depth 6 --json")]
pub(crate) struct Arguments {
    #[command(flatten)]
    input: PositionFlags,
    #[command(flatten)]
    limits: SearchLimits,
    /// Write one JSON object a line, with the move's action number
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    notation: NotationFlag,
    #[command(flatten)]
    options: EngineOptions,
}

impl Arguments {
    pub fn run(mut self) -> Result<()> {
        self.notation.add_to(&mut self.options);
        let (mut engine, mut output) = (self.options.engine()?, Output::Stdout);
        let Some(mut input) = self.input.open()? else {
            let game = Game::new(self.input.position()?.unwrap_or(engine.preferences().layout.position()));
            let spinner = spinner("searching");
            let text = self.list(&mut engine, &game, None)?;
            spinner.finish_and_clear();
            output.write(&text)?;
            return output.flush();
        };
        let mut progress = ReadProgress::new(&mut input, "positions");
        for record in input {
            let Some(record) = progress.count(record) else { continue };
            // A blank line separates one position's moves from the next position's.
            output.write(if self.json || progress.good == 1 { "" } else { "\n" })?;
            engine.new_game();
            output.write(&self.list(&mut engine, record.game(), Some(record.line))?)?;
            output.flush()?;
        }
        progress.ensure_any()?;
        progress.finish(output)
    }

    /// `file_line` is where the game begins in its file.
    fn list(&self, engine: &mut Engine, game: &Game, file_line: Option<u64>) -> Result<String> {
        let (notation, mut text) = (engine.preferences().notation, String::new());
        for line in engine.enumerate(game, &self.limits.or(Limits::default())) {
            let described =
                MoveDescription::new(game.position(), line.moves[0], notation).with_score(line.score.into());
            if self.json {
                let mut row = serde_json::to_value(described)?;
                row["action"] = line.moves[0].action().into();
                file_line.into_iter().for_each(|number| row["line"] = number.into());
                text += &format!("{row}\n");
            } else {
                text += &format!("{described}\n");
            }
        }
        Ok(text)
    }
}
