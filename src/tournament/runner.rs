//! Runs a plan's games on several threads, and records each as it ends.

use std::{
    collections::{HashMap, HashSet},
    sync::{
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use super::{
    error::MatchError,
    folder::{Folder, FolderError, GameLog},
    openings::{Judge, Openings},
    plan::{Fixture, Plan},
    played::PlayedGame,
    player::{Failure, Venue},
    referee::Referee,
    standings::Standings,
    summary::Summary,
};
use crate::{notation::files::Record, platform::MAX_THREADS, rules::Position};

const SUMMARY_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct Match<'a> {
    venue: &'a Venue,
    ledger: Ledger<'a>,
    played: HashSet<u64>,
    openings: Openings,
    /// The starts of the pairs of which an earlier run played one game.
    begun: HashMap<u64, Position>,
}

/// Where finished games go.
struct Ledger<'a> {
    plan: &'a Plan,
    folder: &'a Folder,
    log: GameLog,
    standings: Standings,
}

impl<'a> Match<'a> {
    /// Takes the folder, and the games that it has already.
    pub fn open(plan: &'a Plan, folder: &'a Folder, venue: &'a Venue) -> Result<Match<'a>, MatchError> {
        if !folder.has_plan() {
            folder.write_plan(plan)?;
        }
        let mut ledger = Ledger { plan, folder, log: folder.open_log()?, standings: Standings::default() };
        ledger.standings.enter(plan);
        let mut openings = Openings::new(&plan.openings, plan.seed(), plan.shuffle, venue.called_off.clone())?;
        let (mut played, mut begun) = (HashSet::new(), HashMap::new());
        let (length, games) = folder.games(plan)?;
        for game in games {
            let (fixture, record) = game?;
            if venue.called_off.load(Ordering::Relaxed) {
                return Err(Failure::CalledOff.into());
            } else if played.insert(fixture.number) {
                let (pair, start) = (fixture.number / 2, *record.game().start());
                openings.remember(fixture.opening, start);
                if begun.remove(&pair).is_none() {
                    begun.insert(pair, start);
                }
                ledger.standings.add(&PlayedGame::scheduled(0, plan, fixture, record));
            }
        }
        folder.write_plan(plan)?;
        ledger.log.continue_after(length)?;
        Ok(Match { venue, ledger, played, openings, begun })
    }

    /// Plays the remaining games, until an SPRT decides or the match is called off. The summary is written in any case.
    pub fn run(self, mut on_progress: impl FnMut(&Summary)) -> Result<Summary, MatchError> {
        let Match { venue, mut ledger, played, openings, begun } = self;
        let (plan, is_called_off) = (ledger.plan, || venue.called_off.load(Ordering::Relaxed));
        let judges = (0..plan.concurrency.unwrap_or(1).clamp(1, MAX_THREADS)).map(|_| Judge::new());
        let judges = judges.collect::<Result<Vec<_>, _>>()?;
        let decided = AtomicBool::new(ledger.standings.is_decided());
        let unplayed = plan.fixtures().filter(|fixture| !played.contains(&fixture.number));
        // A pair that has begun is finished.
        let is_wanted = |fixture: &Fixture| !(decided.load(Ordering::Relaxed) && fixture.number.is_multiple_of(2));
        let queue = Mutex::new(unplayed.take_while(is_wanted).fuse());
        let next = |judge: &mut Judge| {
            let fixture = queue.lock().next()?;
            let start =
                begun.get(&(fixture.number / 2)).copied().unwrap_or_else(|| openings.nth(fixture.opening, judge));
            (!is_called_off()).then_some((fixture, start))
        };

        on_progress(&ledger.standings.summary());
        let mut first_error = None;
        std::thread::scope(|scope| {
            let (sender, finished) = mpsc::sync_channel(0);
            for (sender, mut judge) in std::iter::repeat_n(sender, judges.len()).zip(judges) {
                scope.spawn(move || {
                    let mut referee = Referee::new(plan, venue);
                    while let Some((fixture, start)) = next(&mut judge) {
                        let _ = sender.send(referee.referee(fixture, start).map(|record| (fixture, record)));
                    }
                    referee.dismiss_all();
                });
            }
            let mut last_summary = Instant::now();
            for game in finished {
                let recorded =
                    game.map_err(MatchError::from).and_then(|(fixture, record)| Ok(ledger.add(fixture, record)?));
                decided.store(ledger.standings.is_decided(), Ordering::Relaxed);
                let is_due = last_summary.elapsed() >= SUMMARY_INTERVAL;
                match recorded.and_then(|()| Ok(is_due.then(|| ledger.publish()).transpose()?)) {
                    Ok(Some(summary)) => {
                        on_progress(&summary);
                        last_summary = Instant::now();
                    }
                    Ok(None) | Err(MatchError::Engine(Failure::CalledOff)) => {}
                    Err(error) => {
                        first_error.get_or_insert(error);
                        venue.called_off.store(true, Ordering::Relaxed);
                    }
                }
            }
        });
        let summary = ledger.publish();
        first_error.map_or(Ok(()), Err)?;
        Ok(summary?)
    }
}

impl Ledger<'_> {
    fn add(&mut self, fixture: Fixture, record: Record) -> Result<(), FolderError> {
        self.log.append(&record)?;
        self.standings.add(&PlayedGame::scheduled(0, self.plan, fixture, record));
        Ok(())
    }

    fn publish(&self) -> Result<Summary, FolderError> {
        let summary = self.standings.summary();
        self.log.sync()?;
        self.folder.write_summary(&summary)?;
        Ok(summary)
    }
}
