//! Shards into one folder, as if the match had been played whole.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    ops::Range,
};

use super::sources::Sources;
use crate::{
    shard::Shard,
    tournament::{
        folder::{Folder, FolderError, at},
        plan::Plan,
        played::PlayedGame,
        summary::Summary,
    },
};

pub(crate) struct Merger<'a> {
    sources: &'a Sources,
    out: Folder,
    plan: Plan,
    /// The games wait here until their order is known, since they may not fit in memory.
    spool: File,
    /// Each game's bytes in the spool, by its number.
    places: BTreeMap<u64, Range<u64>>,
}

fn in_spool(error: io::Error) -> FolderError {
    at(&std::env::temp_dir())(error)
}

impl<'a> Merger<'a> {
    pub fn new(sources: &'a Sources, out: Folder) -> Result<Merger<'a>, FolderError> {
        if !out.is_empty()? {
            return Err(at(&out.0)("it is not empty: name another folder"));
        }
        let mut whole: Option<Plan> = None;
        for source in &sources.0 {
            let refusal = |cause: &str| at(&source.path)(format!("--out needs shards of one match, and this {cause}"));
            let plan = source.plan.as_ref().ok_or_else(|| refusal("is a file"))?;
            let whole = whole.get_or_insert_with(|| Plan { shard: Shard::WHOLE, ..plan.clone() });
            if let Some(setting) = plan.conflict_with(whole) {
                return Err(refusal(&format!("is of another: it differs in its {setting}")));
            } else if plan.names != whole.names {
                return Err(refusal("has other \"names\" in its match.json"));
            }
            whole.games = whole.games.max(plan.games);
        }
        let plan = whole.ok_or_else(|| at(&out.0)("there are no shards"))?;
        Ok(Merger { sources, out, plan, spool: tempfile::tempfile().map_err(in_spool)?, places: BTreeMap::new() })
    }

    pub fn add(&mut self, game: &PlayedGame) -> Result<(), FolderError> {
        let (start, text) = (self.spool.stream_position().map_err(in_spool)?, game.record.to_string());
        if self.places.insert(game.number, start..start + text.len() as u64).is_some() {
            let cause = format!("--out needs shards that do not overlap, and this repeats game {}", game.number);
            return Err(at(&self.sources.0[game.source].path)(cause));
        }
        self.spool.write_all(text.as_bytes()).map_err(in_spool)
    }

    pub fn finish(self, summary: &Summary) -> Result<(), FolderError> {
        self.out.write_plan(&self.plan)?;
        let (mut log, mut spool) = (self.out.open_log()?, &self.spool);
        for place in self.places.values() {
            spool.seek(SeekFrom::Start(place.start)).map_err(in_spool)?;
            log.write(&io::read_to_string(spool.take(place.end - place.start)).map_err(in_spool)?)?;
        }
        log.sync()?;
        self.out.write_summary(summary)
    }
}
