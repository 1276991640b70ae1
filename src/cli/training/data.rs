//! Reading what `sumito train` learns from: self-play files, match folders, and files of games or positions.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::{
    cli::{
        files::{self, Input},
        shared::progress_bar,
    },
    notation::files::ReadOptions,
    rules::{Game, Rules},
    search::{Limits, Settings},
    tournament::folder::Folder,
    training::{
        labelling::label,
        reader::{DataError, GameReader},
        trainer::Dataset,
    },
};

/// Games are read and searched in batches of this size, so that a large file is never in memory whole.
const BATCH_GAMES: usize = 1000;

/// The file that holds the games of a `DATA` argument.
pub(super) fn games_file(path: &Path) -> PathBuf {
    if path.is_dir() { Folder(path.to_owned()).games_path() } else { path.to_owned() }
}

pub(super) struct DataReader {
    /// The search that gives values to the positions of games that have none.
    pub settings: Settings,
    pub limits: Limits,
    /// Only self-play files will do, since the scale of scores is to be fitted to their results.
    pub needs_self_play: bool,
    pub games_labelled: u64,
}

impl DataReader {
    pub fn read(&mut self, path: &Path, data: &mut Dataset) -> Result<()> {
        let cannot_read = || format!("cannot read {}", path.display());
        let file = games_file(path);
        // Only a regular file can be opened a second time, as something else than self-play games.
        let may_be_records = file.is_file() && !self.needs_self_play;
        match files::open(&file).map_err(DataError::Io).and_then(GameReader::new) {
            Err(DataError::NotData) if may_be_records => {
                let rules = if path.is_dir() { Folder(path.to_owned()).plan()?.rules } else { Rules::default() };
                self.read_records(&file, rules, data)
            }
            reader => {
                let mut reader = reader.with_context(cannot_read)?;
                for game in &mut reader {
                    data.add_self_play(game.with_context(cannot_read)?);
                }
                reader.warn_of_damage(path.display());
                Ok(())
            }
        }
    }

    fn read_records(&mut self, path: &Path, rules: Rules, data: &mut Dataset) -> Result<()> {
        let (mut input, bar) = (Input::open(path, ReadOptions::default())?, progress_bar(None, "games searched"));
        let settings = Settings { rules, ..self.settings.clone() };
        loop {
            let mut games: Vec<Game> = Vec::new();
            while games.len() < BATCH_GAMES
                && let Some(record) = input.next()
            {
                games.push(record.map_err(|error| input.refusal(&error))?.game().clone());
            }
            if games.is_empty() {
                return Ok(());
            }
            label(&games, &settings, &self.limits, self.games_labelled + 1)?.iter().for_each(|game| data.add(game));
            self.games_labelled += games.len() as u64;
            bar.inc(games.len() as u64);
        }
    }
}
