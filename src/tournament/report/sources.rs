//! The folders and game files that a report adds up.

use std::{
    collections::{HashMap, HashSet},
    fs::File,
    path::{Path, PathBuf},
};

use crate::{
    notation::{
        Quoted,
        files::{GameResult, ReadOptions, Reader},
    },
    rules::Color,
    shard::Shard,
    tournament::{
        checksum::Checksum,
        folder::{Folder, FolderError, at},
        names::{normalized, warn_of_case},
        plan::Plan,
        played::PlayedGame,
        standings::Standings,
        summary::{Anchor, Summary},
    },
};

/// The work for the ratings grows with the cube of this.
const MAX_PLAYERS: usize = 1000;

pub(super) struct Source {
    pub path: PathBuf,
    /// `None` for a file of games, as opposed to a match folder.
    pub plan: Option<Plan>,
}

pub(crate) struct Sources(pub(super) Vec<Source>);

impl Sources {
    /// A source that is named twice counts once, and so does a file beside an exact copy.
    pub fn open(paths: &[PathBuf]) -> Result<Sources, FolderError> {
        let (mut seen, mut contents, mut sources) = (HashSet::new(), HashMap::new(), Vec::new());
        for path in paths {
            let folder = path.metadata().map_err(at(path))?.is_dir().then(|| Folder(path.clone()));
            let games = folder.as_ref().map_or_else(|| path.clone(), Folder::games_path);
            if !seen.insert(games.canonicalize().unwrap_or(games)) {
                continue;
            }
            // Repeats are otherwise known by their moves, which a file of results lacks.
            match Checksum::of_file(path).and_then(|content| contents.insert(content, path)) {
                Some(original) => log::warn!("{} is a copy of {}, and is left out", path.display(), original.display()),
                None => {
                    sources.push(Source { path: path.clone(), plan: folder.map(|folder| folder.plan()).transpose()? })
                }
            }
        }
        Ok(Sources(sources))
    }

    pub(super) fn plans(&self) -> impl Iterator<Item = (&Path, &Plan)> {
        self.0.iter().filter_map(|source| Some((source.path.as_path(), source.plan.as_ref()?)))
    }

    /// Refuses one name for two set-ups, whose results would be mixed.
    pub fn check_names(&self) -> Result<(), FolderError> {
        let mut known = HashMap::new();
        for (path, plan) in self.plans() {
            for (engine, (name, spec)) in plan.names.iter().zip(&plan.engines).enumerate() {
                let limit = plan.limit_of(engine);
                let &mut (earlier_path, earlier, earlier_limit) = known.entry(name).or_insert((path, spec, limit));
                // The limit of a whole match is no part of an engine's set-up, but odds are.
                let odds_differ = spec.limit != earlier.limit && limit != earlier_limit;
                let is_set_up_alike = spec.is_set_up_like(earlier) && !odds_differ;
                // Each machine of a cluster may have its own build of a program.
                if !is_set_up_alike || !spec.has_files_like(earlier, plan.shard != Shard::WHOLE) {
                    let how = if is_set_up_alike { "had another program or network" } else { "is set up otherwise" };
                    return Err(at(path)(format!(
                        "{} {how} in {}: change one of the \"names\" in their match.json, or give \
                         --by-name if they are one engine",
                        Quoted(name),
                        earlier_path.display()
                    )));
                }
            }
        }
        Ok(())
    }

    /// Adds up the games, and shows each to `on_game` on the way.
    pub fn add_up<E: From<FolderError>>(
        &self,
        anchor: Option<Anchor>,
        mut on_game: impl FnMut(&PlayedGame) -> Result<(), E>,
    ) -> Result<Summary, E> {
        let mut standings = Standings::with_anchor(anchor);
        self.plans().for_each(|(_, plan)| standings.enter(plan));
        for (nth, Source { path, plan }) in self.0.iter().enumerate() {
            let (mut counted, mut left_out) = (0, 0);
            for game in self.games_of(nth)? {
                let game = game?;
                let [black, white] = &game.players;
                if game.record.result == GameResult::Unknown || black.is_empty() || white.is_empty() || black == white {
                    left_out += 1;
                    continue;
                }
                counted += 1;
                standings.add(&game);
                if standings.engine_count() > MAX_PLAYERS {
                    return Err(at(path)(format!("a report can have at most {MAX_PLAYERS} players")).into());
                }
                on_game(&game)?;
            }
            let wanted = "a Result and two different names as Black and White";
            if counted == 0 && plan.is_none() {
                return Err(at(path)(format!("expected games with {wanted}")).into());
            } else if left_out > 0 {
                log::warn!("{}: {left_out} of its games are left out, since each needs {wanted}", path.display());
            }
        }
        let summary = standings.summary();
        warn_of_case(summary.engines.iter().map(|engine| &engine.name));
        Ok(summary)
    }

    /// The one game with this number.
    pub fn game(&self, number: u64) -> Result<Option<PlayedGame>, FolderError> {
        let mut found: Option<PlayedGame> = None;
        for (nth, source) in self.0.iter().enumerate() {
            for game in self.games_of(nth)? {
                let game = game?;
                if game.number == number
                    && let Some(earlier) = found.replace(game)
                {
                    let other = self.0[earlier.source].path.display();
                    return Err(at(&source.path)(format!("{other} has a game {number} too: name only one of them")));
                }
            }
        }
        Ok(found)
    }

    fn games_of(
        &self,
        nth: usize,
    ) -> Result<Box<dyn Iterator<Item = Result<PlayedGame, FolderError>> + '_>, FolderError> {
        let Source { path, plan } = &self.0[nth];
        if let Some(plan) = plan {
            let games = Folder(path.clone()).games(plan)?.1;
            let scheduled = move |(fixture, record)| PlayedGame::scheduled(nth, plan, fixture, record);
            return Ok(Box::new(games.map(move |game| game.map(scheduled))));
        }
        let mut reader = File::open(path)
            .and_then(|file| Reader::new(file, ReadOptions::default()))
            .map_err(at(path))?
            .with_any_start();
        let records = std::iter::from_fn(move || {
            let record = reader.next();
            reader.take_warnings().iter().for_each(|warning| log::warn!("{}: {warning}", path.display()));
            record
        });
        Ok(Box::new(records.zip(1..).map(move |(record, number)| {
            let record = record.map_err(at(path))?;
            let players = Color::ALL.map(|side| normalized(record.player(side).unwrap_or_default().trim()));
            Ok(PlayedGame { source: nth, number, pair: None, players, record })
        })))
    }
}
