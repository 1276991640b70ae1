//! A game that is open. Every change is checked, saved, and only then shown. The room also does what the game waits
//! for: the computer's moves, its review, and the passing of time.

use std::{sync::Arc, time::Duration};

use tokio::{
    sync::{Mutex, watch},
    task::AbortHandle,
    time::{Instant, sleep, sleep_until},
};

use super::{
    engines::{Pool, Stop},
    guard::{Seats, Token},
    store::Store,
    time::now,
};
use crate::board::game::{Event, Refusal, Sitting, require};

/// The computer's move comes no sooner than this, so that the one before it can be followed. Its clock does not pay.
const SHORTEST_THOUGHT: Duration = Duration::from_millis(450);
/// A running clock is saved this often, so that a restart gives no more time back.
const CLOCK_SAVING: Duration = Duration::from_secs(1);
const REVIEW_SHOWING: Duration = Duration::from_millis(200);

pub(super) struct Services {
    pub store: Store,
    pub engines: Pool,
}

pub(super) struct Room {
    pub id: Token,
    pub seats: Seats,
    pub services: Arc<Services>,
    pub state: Mutex<State>,
    /// Tells the connections that there is something new to show.
    pub changes: watch::Sender<()>,
}

pub(super) struct State {
    pub game: Sitting,
    is_deleted: bool,
    /// The turn that the computer is working on, and what stops or hurries it.
    search: Option<(u64, Stop)>,
    has_reviewer: bool,
    timer: Option<AbortHandle>,
}

impl State {
    pub fn require_kept(&self) -> Result<(), Refusal> {
        require(!self.is_deleted, "The game has been deleted.")
    }
}

impl Room {
    pub fn new(id: Token, game: Sitting, seats: Seats, services: Arc<Services>) -> Arc<Room> {
        let state = Mutex::new(State { game, is_deleted: false, search: None, has_reviewer: false, timer: None });
        Arc::new(Room { id, seats, services, state, changes: watch::Sender::new(()) })
    }

    /// Changes the game and shows it, or does neither.
    pub async fn apply(self: &Arc<Self>, event: Event) -> Result<(), Refusal> {
        self.change(&mut *self.state.lock().await, event).await?;
        self.show();
        Ok(())
    }

    /// For an event that fails only if the game has been deleted.
    pub async fn note(self: &Arc<Self>, event: Event) {
        let _ = self.apply(event).await;
    }

    pub async fn delete(self: &Arc<Self>) -> Result<(), Refusal> {
        let mut state = self.state.lock().await;
        if !state.game.is_draft() {
            self.services.store.delete(&self.id)?;
        }
        state.is_deleted = true;
        self.carry_on(&mut state);
        self.show();
        Ok(())
    }

    fn show(&self) {
        self.changes.send_replace(());
    }

    async fn change(self: &Arc<Self>, state: &mut State, event: Event) -> Result<(), Refusal> {
        state.require_kept()?;
        let (store, needs_saving) = (&self.services.store, event.needs_saving());
        let mut next = state.game.after(event, now())?;
        let rematch_id = Token::new();
        if let Some(rematch) = next.begin_rematch(rematch_id.as_str(), now()) {
            store.create(&rematch_id, &rematch, &self.seats).await?;
        }
        match (state.game.is_draft(), next.is_draft()) {
            (true, false) => store.create(&self.id, &next, &self.seats).await?,
            (false, _) if needs_saving => store.save(&self.id, &next, &self.seats).await?,
            _ => {}
        }
        state.game = next;
        self.carry_on(state);
        Ok(())
    }

    /// Starts what the game waits for, and stops what it no longer does.
    fn carry_on(self: &Arc<Self>, state: &mut State) {
        let turn = state.game.computers_turn().filter(|_| !state.is_deleted);
        if let Some((_, stop)) = state.search.take_if(|(running, _)| Some(*running) != turn) {
            stop.set();
        }
        if let Some(turn) = turn {
            let (_, stop) = state.search.get_or_insert_with(|| {
                let stop = Stop::default();
                tokio::spawn(self.clone().think(turn, stop.clone()));
                (turn, stop)
            });
            if state.game.is_hurried() {
                stop.set();
            }
        }
        if state.game.is_reviewing() && !std::mem::replace(&mut state.has_reviewer, true) {
            tokio::spawn(self.clone().review());
        }
        let left = state.game.time_left(now()).filter(|_| !state.is_deleted);
        self.set_timer(state, left.map(|left| CLOCK_SAVING.min(Duration::from_millis(left))));
    }

    fn set_timer(self: &Arc<Self>, state: &mut State, wait: Option<Duration>) {
        let timer = wait.map(|wait| tokio::spawn(self.clone().tick(wait)).abort_handle());
        if let Some(earlier) = std::mem::replace(&mut state.timer, timer) {
            earlier.abort();
        }
    }

    async fn tick(self: Arc<Self>, wait: Duration) {
        sleep(wait).await;
        let mut state = self.state.lock().await;
        state.timer = None;
        match self.change(&mut state, Event::Tick).await {
            Ok(()) if state.game.time_left(now()).is_none() => self.show(),
            Ok(()) => {}
            Err(refusal) => {
                log::warn!("{refusal}");
                self.set_timer(&mut state, Some(CLOCK_SAVING));
            }
        }
    }

    async fn think(self: Arc<Self>, turn: u64, stop: Stop) {
        let earliest = Instant::now() + SHORTEST_THOUGHT;
        let moved = async {
            let engine = self.services.engines.lease().await?;
            self.apply(Event::Searching { turn, is_on: true }).await?;
            let search = self.state.lock().await.game.computers_search(now());
            let choice = engine.answer(search, &stop).await?;
            drop(engine);
            self.apply(Event::Searching { turn, is_on: false }).await?;
            sleep_until(earliest).await;
            self.apply(Event::Chosen { turn, choice }).await
        };
        if let Err(trouble) = moved.await {
            self.note(Event::Failed { turn, trouble }).await;
        }
    }

    async fn review(self: Arc<Self>) {
        let judged = self.judge_all().await;
        let mut state = self.state.lock().await;
        if let Err(trouble) = self.change(&mut state, Event::ReviewEnded(judged.err())).await {
            let _ = self.change(&mut state, Event::ReviewEnded(Some(trouble))).await;
        }
        state.has_reviewer = false;
        self.show();
    }

    async fn judge_all(self: &Arc<Self>) -> Result<(), Refusal> {
        let _permit = self.services.engines.analyses.acquire().await;
        let (engine, mut shown) = (self.services.engines.lease().await?, Instant::now());
        loop {
            let Some((at, judging)) = self.state.lock().await.game.next_to_review() else { return Ok(()) };
            let judgement = engine.answer(judging, &Stop::default()).await??;
            self.change(&mut *self.state.lock().await, Event::Judged { at, judgement }).await?;
            if shown.elapsed() >= REVIEW_SHOWING {
                shown = Instant::now();
                self.show();
            }
        }
    }
}
