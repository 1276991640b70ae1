use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cli::{
    files::{InputFlags, OutputFlag, RecordCount, cannot_write},
    shared::{EngineOptions, Jobs, SearchLimits, progress_bar},
};
use crate::{
    analysis::{annotation, pipeline::map_in_order, svg},
    notation::files::Writer,
    platform::atomic_file,
    protocol::reply::ENGINE_NAME,
    search::Limits,
};

const DEFAULT_NODES: u64 = 100_000;

/// Writes games as APGN with each move's score, marks on the bad moves, and the lines that were better.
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
    #[command(flatten)]
    limits: SearchLimits,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    options: EngineOptions,
    #[command(flatten)]
    output: OutputFlag,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let limits = self.limits.or(Limits::nodes(DEFAULT_NODES));
        let (pool, mut engines) = (self.jobs.pool()?, self.options.engines(self.jobs.count)?);
        let notation = engines[0].preferences().notation;
        let (input, mut output) = (self.input.open()?, self.output.open()?);
        let (mut records, bar) = (RecordCount::new(&input), progress_bar(None, "games"));
        for (nth, record) in input.reader.enumerate() {
            let Some(mut record) = records.count(record, &bar) else { continue };
            let mut judgements = Vec::new();
            map_in_order(
                &pool,
                &mut engines,
                0..record.game.moves().len(),
                |engine, ply| annotation::judge(engine, &record.game, ply, &limits),
                |judgement| {
                    judgements.push(judgement);
                    anyhow::Ok(())
                },
            )?;
            if let Some(path) = self.svg.as_deref().map(|path| numbered(path, nth + 1)) {
                atomic_file::write(&path, svg::graph(&record, &judgements).as_bytes())
                    .with_context(|| cannot_write(&path))?;
            }
            annotation::annotate(&mut record, &judgements, notation);
            if record.tag("Annotator").is_none() {
                record.set_tag("Annotator", ENGINE_NAME);
            }
            output.write(&Writer::apgn(notation).text(&record))?;
            output.flush()?;
        }
        bar.finish_and_clear();
        records.finish(output)
    }
}

fn numbered(path: &Path, game: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{game}.svg"));
    if game == 1 { path.to_owned() } else { path.with_file_name(name) }
}
