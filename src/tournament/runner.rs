//! Runs a plan's games on several threads, and records each as it ends.

use std::{
    collections::{HashMap, HashSet},
    sync::{
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use super::{
    book::opening_of,
    error::MatchError,
    folder::{Folder, FolderError, GameLog},
    openings::{OpeningScorer, Openings},
    plan::Plan,
    played::PlayedGame,
    player::{Failure, RunContext},
    referee::Referee,
    schedule::Fixture,
    standings::Standings,
    summary::Summary,
};
use crate::{platform::MAX_THREADS, rules::Game};

const SUMMARY_INTERVAL: Duration = Duration::from_secs(1);

/// A signal that stops the match may reach the engines before the referee, and make them look crashed. So a forfeit is
/// recorded only if no stop comes within this time.
const FORFEIT_DELAY: Duration = Duration::from_millis(500);
/// How many finished games may wait behind such a forfeit while play goes on.
const QUEUE_LENGTH: usize = 64;

pub(crate) struct Match<'a> {
    context: &'a RunContext,
    recorder: Recorder<'a>,
    played: HashSet<u64>,
    openings: Openings,
    /// The openings of the pairs of which an earlier run played one game.
    begun: HashMap<u64, Game>,
}

/// Adds finished games to the folder and to the standings.
struct Recorder<'a> {
    plan: &'a Plan,
    folder: &'a Folder,
    log: GameLog,
    standings: Standings,
    /// Whether the last summary could not be written.
    is_summary_stale: bool,
}

impl<'a> Match<'a> {
    /// Locks the folder, and reads the games that it already has.
    pub fn open(plan: &'a Plan, folder: &'a Folder, context: &'a RunContext) -> Result<Match<'a>, MatchError> {
        if !folder.has_plan() {
            folder.write_plan(plan)?;
        }
        let mut recorder = Recorder {
            plan,
            folder,
            log: folder.open_log()?,
            standings: Standings::default(),
            is_summary_stale: false,
        };
        recorder.standings.enter(plan);
        let mut openings = Openings::new(&plan.openings, plan.seed(), plan.shuffle, context.cancelled.clone())?;
        let (mut played, mut begun) = (HashSet::new(), HashMap::new());
        let (length, games) = folder.games(plan)?;
        for game in games {
            let (fixture, record) = game?;
            if context.cancelled.load(Ordering::Relaxed) {
                return Err(Failure::Cancelled.into());
            } else if played.insert(fixture.number) {
                let (pair, opening) = (fixture.number / 2, opening_of(&record));
                openings.remember(fixture.opening, opening.clone());
                if begun.remove(&pair).is_none() {
                    begun.insert(pair, opening);
                }
                recorder.standings.add(&PlayedGame::scheduled(0, plan, fixture, record));
            }
        }
        folder.write_plan(plan)?;
        recorder.log.continue_after(length)?;
        Ok(Match { context, recorder, played, openings, begun })
    }

    /// Plays the remaining games, until an SPRT decides, the games only repeat, or the match is cancelled. The
    /// summary is written in any case.
    pub fn run(self, mut on_progress: impl FnMut(&Summary)) -> Result<Summary, MatchError> {
        let Match { context, mut recorder, played, openings, begun } = self;
        let (plan, is_cancelled) = (recorder.plan, || context.cancelled.load(Ordering::Relaxed));
        let scorers = (0..plan.concurrency.unwrap_or(1).clamp(1, MAX_THREADS)).map(|_| OpeningScorer::new());
        let scorers = scorers.collect::<Result<Vec<_>, _>>()?;
        let (is_over, mut stopped_early) = (AtomicBool::new(recorder.is_over()), false);
        let unplayed = plan.fixtures().filter(|fixture| !played.contains(&fixture.number));
        // A pair that has begun is finished.
        let is_wanted = |fixture: &Fixture| {
            stopped_early = is_over.load(Ordering::Relaxed) && fixture.number.is_multiple_of(2);
            !stopped_early
        };
        let queue = Mutex::new(unplayed.take_while(is_wanted).fuse());
        let next = |scorer: &mut OpeningScorer| {
            let fixture = queue.lock().next()?;
            let opening =
                begun.get(&(fixture.number / 2)).cloned().unwrap_or_else(|| openings.nth(fixture.opening, scorer));
            (!is_cancelled()).then_some((fixture, opening))
        };

        on_progress(&recorder.standings.summary());
        let mut first_error = None;
        thread::scope(|scope| {
            let (sender, finished) = mpsc::sync_channel(QUEUE_LENGTH);
            for (sender, mut scorer) in std::iter::repeat_n(sender, scorers.len()).zip(scorers) {
                scope.spawn(move || {
                    let mut referee = Referee::new(plan, context);
                    while let Some((fixture, opening)) = next(&mut scorer) {
                        let game = referee
                            .referee(fixture, opening)
                            .map(|record| PlayedGame::scheduled(0, plan, fixture, record));
                        let _ = sender.send((game, Instant::now()));
                    }
                    referee.quit_all();
                });
            }
            let mut last_summary = Instant::now();
            for (game, ended) in finished {
                if game.as_ref().is_ok_and(|game| game.forfeit().is_some()) {
                    thread::sleep(FORFEIT_DELAY.saturating_sub(ended.elapsed()));
                    if is_cancelled() {
                        continue;
                    }
                }
                let recorded = game.map_err(MatchError::from).and_then(|game| Ok(recorder.add(&game)?));
                is_over.store(recorder.is_over(), Ordering::Relaxed);
                let is_due = last_summary.elapsed() >= SUMMARY_INTERVAL;
                match recorded.and_then(|()| Ok(is_due.then(|| recorder.publish_progress()).transpose()?)) {
                    Ok(Some(summary)) => {
                        on_progress(&summary);
                        last_summary = Instant::now();
                    }
                    Ok(None) | Err(MatchError::Engine(Failure::Cancelled)) => {}
                    Err(error) => {
                        first_error.get_or_insert(error);
                        context.cancelled.store(true, Ordering::Relaxed);
                    }
                }
            }
        });
        if stopped_early && !recorder.standings.is_decided() {
            log::warn!(
                "the match can only repeat itself, so it has stopped: the engines play the same games from the same \
                 openings. Start one with a larger --book, or with none"
            );
        }
        let summary = recorder.publish();
        first_error.map_or(Ok(()), Err)?;
        Ok(summary?)
    }
}

impl Recorder<'_> {
    /// Whether further games would tell nothing.
    fn is_over(&self) -> bool {
        self.standings.is_decided() || self.standings.only_repeats(self.plan)
    }

    fn add(&mut self, game: &PlayedGame) -> Result<(), FolderError> {
        self.log.append(&game.record)?;
        self.standings.add(game);
        Ok(())
    }

    /// The next summary comes within seconds, so one that cannot be written is no reason to end the match.
    fn publish_progress(&mut self) -> Result<Summary, FolderError> {
        let summary = self.standings.summary();
        self.log.sync()?;
        let failure = self.folder.write_summary(&summary).err();
        if let Some(error) = failure.as_ref().filter(|_| !self.is_summary_stale) {
            log::warn!("{error}; the match goes on, and will try again");
        }
        self.is_summary_stale = failure.is_some();
        Ok(summary)
    }

    fn publish(&self) -> Result<Summary, FolderError> {
        let summary = self.standings.summary();
        self.log.sync()?;
        self.folder.write_summary(&summary)?;
        Ok(summary)
    }
}
