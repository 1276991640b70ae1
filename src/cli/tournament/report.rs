use std::{
    collections::{BTreeMap, HashSet},
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Result, ensure};

use crate::{
    engine::Shard,
    tournament::{folder::Folder, plan::Plan, standings::Standings},
};

/// Merges match folders and shards into one table with ratings.
///
/// Engines are told apart by name. A folder that is named twice counts once.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito report shard-1 shard-2 --out whole")]
pub(crate) struct Arguments {
    /// Folders that `sumito match` wrote
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Print the summary as JSON, in the shape of summary.json
    #[arg(long)]
    json: bool,
    /// Also write the shards of one match to this new folder, as if it had been played whole
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let mut standings = Standings::default();
        let (mut seen, mut plans, mut games) = (HashSet::new(), Vec::new(), BTreeMap::new());
        for path in self.folders.iter().filter(|path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.into())))
        {
            let folder = Folder(path.clone());
            let plan = folder.plan()?;
            let is_same_match = plans.first().is_none_or(|first| plan.conflict_with(first).is_none());
            ensure!(
                is_same_match || self.out.is_none(),
                "--out needs shards of one match, and {} is of another",
                path.display()
            );
            standings.enter(&plan);
            let mut is_repeated = false;
            folder.read_games(&plan, |fixture, record| {
                standings.add(plans.len(), &plan, fixture, &record);
                is_repeated |= self.out.is_some() && games.insert(fixture.number, record).is_some();
            })?;
            ensure!(!is_repeated, "--out needs shards that do not overlap, and {} repeats a game", path.display());
            plans.push(plan);
        }
        let summary = standings.summary();
        if let Some((out, plan)) = self.out.map(Folder).zip(plans.into_iter().next()) {
            ensure!(out.is_empty()?, "{} is not empty: name another folder", out.0.display());
            out.write_plan(&Plan { shard: Shard::WHOLE, ..plan })?;
            let mut log = out.open_log()?;
            games.values().try_for_each(|record| log.append(record))?;
            log.sync()?;
            out.write_summary(&summary)?;
        }
        let text = if self.json { serde_json::to_string_pretty(&summary)? } else { summary.to_string() };
        Ok(writeln!(io::stdout(), "{text}")?)
    }
}
