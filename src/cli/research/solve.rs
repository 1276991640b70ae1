use anyhow::{Context, Result};

use super::notation::NotationFlag;
use crate::{
    cli::{
        files::{Output, PositionFlags, ReadProgress},
        shared::{EngineOptions, Jobs, spinner},
    },
    rules::Position,
    search::{
        Stop,
        solver::{Proof, solve},
    },
};

/// Proves the fastest forced win, or that there is none within --moves.
///
/// It prints `win <n> <every first move that wins in n>` or `none`. Every line is tried, and repetition is ignored.
/// A file gets a line for each position, and `error` for one that cannot be read.
/// Each further move takes about fifty times as long.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito solve --position '5/6/7/8/1ss2SS1s/8/7/6/5 5 0 b' --moves 3")]
pub(crate) struct Arguments {
    #[command(flatten)]
    input: PositionFlags,
    /// The most moves of the side to move, the winning one included
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=32))]
    moves: u8,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    notation: NotationFlag,
    #[command(flatten)]
    options: EngineOptions,
}

impl Arguments {
    pub fn run(mut self) -> Result<()> {
        self.notation.add_to(&mut self.options);
        let (engine, pool, mut output) = (self.options.engine()?, self.jobs.pool()?, Output::Stdout);
        let (rules, notation) = (engine.rules(), engine.preferences().notation);
        let answer =
            |position: &Position| match pool.install(|| solve(position, self.moves.into(), &rules, &Stop::new())) {
                Proof::Win { moves, first_moves } => {
                    let mut firsts: Vec<_> =
                        first_moves.into_iter().map(|first| notation.write(first).to_string()).collect();
                    firsts.sort();
                    format!("win {moves} {}\n", firsts.join(" "))
                }
                Proof::NoWin | Proof::Stopped => "none\n".to_owned(),
            };
        let Some(mut input) = self.input.open()? else {
            let position = self.input.position()?.context("expected a FILE or --position")?;
            let spinner = spinner("solving");
            output.write(&answer(&position))?;
            spinner.finish_and_clear();
            return output.flush();
        };
        let mut progress = ReadProgress::new(&mut input, "positions");
        for record in input {
            output.write(
                &progress.count(record).map_or("error\n".to_owned(), |record| answer(record.game().position())),
            )?;
            output.flush()?;
        }
        progress.ensure_any()?;
        progress.finish(output)
    }
}
