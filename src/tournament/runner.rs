//! Runs a plan's games on several threads, and records each as it ends.

use std::{
    collections::{HashMap, HashSet},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    time::{Duration, Instant},
};

pub(crate) use super::referee::Patience;
use super::{
    folder::{Folder, FolderError, GameLog},
    openings::{OpeningError, Openings},
    plan::{Fixture, Plan},
    player::Failure,
    referee::Referee,
    standings::{Standings, Summary},
};
use crate::{notation::files::Record, rules::Position};

const SUMMARY_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Debug, thiserror::Error)]
pub(crate) enum MatchError {
    #[error(transparent)]
    Folder(#[from] FolderError),
    #[error(transparent)]
    Openings(#[from] OpeningError),
    #[error(transparent)]
    Engine(#[from] Failure),
}

pub(crate) struct Match<'a> {
    plan: &'a Plan,
    folder: &'a Folder,
    log: GameLog,
    standings: Standings,
    played: HashSet<u64>,
    /// The starts of pairs that an earlier run began. Another release could make other openings from the same seed.
    starts: HashMap<u64, Position>,
}

impl<'a> Match<'a> {
    /// Takes the folder, and the games that it has already.
    pub fn open(plan: &'a Plan, folder: &'a Folder) -> Result<Match<'a>, FolderError> {
        if folder.is_empty()? {
            folder.write_plan(plan)?;
        }
        let mut log = folder.open_log()?;
        let (mut standings, mut played, mut starts) = (Standings::default(), HashSet::new(), HashMap::new());
        standings.enter(plan);
        let length = folder.read_games(plan, |fixture, record| {
            if played.insert(fixture.number) {
                standings.add(0, plan, fixture, &record);
                starts.insert(fixture.number / 2, *record.game().start());
            }
        })?;
        folder.write_plan(plan)?;
        log.continue_after(length)?;
        Ok(Match { plan, folder, log, standings, played, starts })
    }

    /// Plays the remaining games, until an SPRT decides or `called_off` is set. The summary is written in any case.
    pub fn run(
        mut self,
        concurrency: usize,
        patience: Patience,
        called_off: &Arc<AtomicBool>,
        mut on_progress: impl FnMut(&Summary),
    ) -> Result<Summary, MatchError> {
        let (plan, played, starts) = (self.plan, std::mem::take(&mut self.played), std::mem::take(&mut self.starts));
        let mut openings = Openings::new(&plan.openings)?;
        let decided = AtomicBool::new(self.standings.is_decided());
        let unplayed = plan.fixtures().filter(|fixture| !played.contains(&fixture.number));
        // A pair that has begun is finished.
        let wanted =
            unplayed.take_while(|fixture| !(decided.load(Ordering::Relaxed) && fixture.number.is_multiple_of(2)));
        let queue = Mutex::new(wanted.map(|fixture| {
            (fixture, starts.get(&(fixture.number / 2)).copied().unwrap_or_else(|| openings.nth(fixture.opening)))
        }));
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();

        on_progress(&self.standings.summary());
        let mut first_error = None;
        std::thread::scope(|scope| {
            let (sender, finished) = mpsc::sync_channel(0);
            for sender in std::iter::repeat_n(sender, concurrency) {
                let mut referee = Referee::new(plan, patience, called_off.clone());
                scope.spawn(move || {
                    while let Some((fixture, start)) = next().filter(|_| !called_off.load(Ordering::Relaxed)) {
                        let _ = sender.send(referee.referee(fixture, start).map(|record| (fixture, record)));
                    }
                    referee.dismiss_all();
                });
            }
            let mut last_summary = Instant::now();
            for game in finished {
                let recorded =
                    game.map_err(MatchError::from).and_then(|(fixture, record)| Ok(self.record(fixture, &record)?));
                decided.store(self.standings.is_decided(), Ordering::Relaxed);
                let is_due = last_summary.elapsed() >= SUMMARY_INTERVAL;
                let published = recorded.and_then(|()| Ok(is_due.then(|| self.publish()).transpose()?));
                match published {
                    Ok(Some(summary)) => {
                        on_progress(&summary);
                        last_summary = Instant::now();
                    }
                    Ok(None) | Err(MatchError::Engine(Failure::CalledOff)) => {}
                    Err(error) => {
                        first_error.get_or_insert(error);
                        called_off.store(true, Ordering::Relaxed);
                    }
                }
            }
        });
        let summary = self.publish();
        first_error.map_or(Ok(()), Err)?;
        Ok(summary?)
    }

    fn record(&mut self, fixture: Fixture, record: &Record) -> Result<(), FolderError> {
        self.log.append(record)?;
        self.standings.add(0, self.plan, fixture, record);
        Ok(())
    }

    fn publish(&self) -> Result<Summary, FolderError> {
        let summary = self.standings.summary();
        self.log.sync()?;
        self.folder.write_summary(&summary)?;
        Ok(summary)
    }
}
