use std::path::{self, PathBuf};

use anyhow::{Result, ensure};

use super::notation::NotationFlag;
use crate::{
    analysis::{
        annotation::annotate,
        game_report::game_report,
        history::GameHistory,
        judgement::{DEFAULT_NODES, Judgement},
        pipeline::map_in_order,
        svg,
    },
    cli::{
        files::{FileKind, InputFlags, OutputFlag, ReadProgress, check_output, write_picture},
        shared::{EngineOptions, Jobs, SearchLimits},
    },
    notation::files::Writer,
    search::Limits,
};

/// Writes games as APGN with each move's score, marks on the bad moves, the better lines, and each player's accuracy.
///
/// Scores are in marbles, and positive is good for White. The default limit is 100,000 nodes for each search.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito annotate game.apgn --svg graph.svg --out annotated.apgn")]
pub(crate) struct Arguments {
    #[command(flatten)]
    input: InputFlags,
    /// Draw the game's evaluation; a second game goes to OUT-2.svg, and so on
    #[arg(long, value_name = "OUT")]
    svg: Option<PathBuf>,
    /// Write a line of JSON for each game, with scores for the side that moved, and not APGN
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: SearchLimits,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    notation: NotationFlag,
    #[command(flatten)]
    options: EngineOptions,
    #[command(flatten)]
    output: OutputFlag,
}

impl Arguments {
    pub fn run(mut self) -> Result<()> {
        self.notation.add_to(&mut self.options);
        let limits = self.limits.or(Limits::nodes(DEFAULT_NODES));
        let (pool, mut engines) = (self.jobs.pool()?, self.options.engines(self.jobs.count)?);
        let writer = Writer::apgn(engines[0].preferences().notation);
        let inputs = self.input.paths();
        if let Some(svg) = &self.svg {
            check_output(svg, FileKind::Other, &inputs)?;
            let out = self.output.path().map(path::absolute).transpose()?;
            ensure!(out != Some(path::absolute(svg)?), "--svg and --out name the same file");
        }
        let mut input = self.input.open()?;
        let mut output = if self.json {
            self.output.open(FileKind::Other, &inputs)
        } else {
            self.output.open_for_same_games(&inputs)
        }?;
        let mut progress = ReadProgress::new(&mut input, "games");
        for (nth, record) in (1..).zip(input) {
            let Some(mut record) = progress.count(record) else { continue };
            let (history, mut judgements) = (GameHistory::new(record.game()), Vec::new());
            map_in_order(
                &pool,
                &mut engines,
                0..record.game().moves().len(),
                |engine, ply| Judgement::of(engine, &history, ply, &limits),
                |judgement| {
                    judgements.push(judgement);
                    anyhow::Ok(())
                },
            )?;
            if let Some(path) = &self.svg {
                write_picture(path, nth, &svg::graph(&record, &judgements), &inputs)?;
            }
            if self.json {
                output.write(&game_report(&record, &judgements, &engines[0]))?;
            } else {
                annotate(&mut record, &judgements);
                output.write(&progress.text_of(&record, &writer)?)?;
            }
            output.flush()?;
        }
        progress.finish(output)
    }
}
