use std::io::{self, Write};

use anyhow::Result;

use crate::cli::shared::{EngineOptions, Jobs, position, spinner};
use crate::{analysis::solver, rules::Position};

/// Proves the fastest forced win, or that there is none within so many moves.
///
/// It prints `win <n> <every first move that wins in n>` or `none`. Every line is tried, and repetition is ignored.
/// Each further move takes about fifty times as long.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito solve --position '5/6/7/8/1ss2SS1s/8/7/6/5 5 0 b' --moves 3")]
pub(crate) struct Arguments {
    /// A layout's name or a FEN; - reads it from stdin
    #[arg(long, value_name = "POS", value_parser = position)]
    position: Position,
    /// The most moves of the side to move, the winning one included
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=32))]
    moves: u8,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    options: EngineOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let engine = self.options.engine()?;
        let spinner = spinner("solving");
        let no_moves = engine.rules().no_moves;
        let proof = self.jobs.pool()?.install(|| solver::solve(&self.position, self.moves.into(), no_moves));
        spinner.finish_and_clear();
        let Some((moves, firsts)) = proof else { return Ok(writeln!(io::stdout(), "none")?) };
        let mut firsts: Vec<_> =
            firsts.into_iter().map(|first| engine.preferences().notation.write(first).to_string()).collect();
        firsts.sort();
        Ok(writeln!(io::stdout(), "win {moves} {}", firsts.join(" "))?)
    }
}
