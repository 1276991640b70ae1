//! A game that is open. Every change is checked, saved, and only then shown.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use serde::Deserialize;
use tokio::sync::{Mutex, watch};

use super::{
    Refusal, Server, advice, files,
    guard::Token,
    limits,
    oracle::{Ending, Setup, Side, Situation},
    require,
    table::{self, Mode, Played, Role, Table},
};
use crate::protocol::MoveDescription;
use crate::rules::Position;

/// The computer seems to think for at least this long, so that its move can be followed.
const SHORTEST_THOUGHT: Duration = Duration::from_millis(450);

/// What a player can do to a game.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Action {
    /// `ply` is how many plies the player saw, so that a move never lands on another position.
    Move {
        ply: usize,
        #[serde(rename = "move")]
        text: String,
    },
    /// Against a guest, it asks for consent.
    Undo,
    AnswerTakeback {
        accept: bool,
    },
    Redo,
    MainLine,
    Resign,
    MoveNow,
    Pause {
        paused: bool,
    },
    Chat {
        text: String,
    },
    Name {
        name: String,
    },
}

pub(super) struct Room {
    pub id: Token,
    pub server: Arc<Server>,
    pub state: Mutex<State>,
    /// Tells the connections that there is something new to show.
    pub changes: watch::Sender<()>,
}

pub(super) struct State {
    pub table: Table,
    pub start: Position,
    /// The marbles' colours, if the game came from a file that has them.
    pub colors: Option<[String; 2]>,
    /// What each of the table's moves did.
    pub history: Vec<MoveDescription>,
    pub now: Situation,
    /// Connections, by [`Role`].
    pub present: [usize; 3],
    /// Why the computer cannot go on.
    pub trouble: Option<Refusal>,
    pub deleted: bool,
    turn_began: Instant,
    /// Counts turns, so that a search or a timer that outlives its own does nothing.
    turn: u64,
    /// While the computer thinks, the flag that hurries it.
    pub thinking: Option<Arc<AtomicBool>>,
    flag_timer: Option<tokio::task::AbortHandle>,
}

impl State {
    pub fn setup(&self, ply: usize) -> Result<Setup, Refusal> {
        Ok(Setup::new(&self.start, self.history.get(..ply).ok_or("The game has no such ply.")?))
    }

    /// Clocks start once both sides have moved, so that nobody loses time before arriving.
    pub fn is_clock_running(&self) -> bool {
        let have_begun = self.table.moves.iter().rev().take(2).filter(|played| played.clocks.is_some()).count() == 2;
        have_begun && self.table.ending.is_none() && !self.table.paused
    }

    /// Black's and White's milliseconds at this moment.
    pub fn clocks(&self) -> Option<[u64; 2]> {
        let mut clocks = self.table.clocks()?;
        let own = &mut clocks[self.now.turn as usize];
        if self.is_clock_running() {
            *own = own.saturating_sub(self.turn_began.elapsed().as_millis() as u64);
        } else if self.table.forfeit.as_ref().is_some_and(|ending| ending.reason == "time") {
            *own = 0;
        }
        Some(clocks)
    }

    /// The table after the side to move plays one of its listed moves.
    fn with_move(&self, ply: usize, legal: &[MoveDescription], text: &str) -> Result<Table, Refusal> {
        let listed = legal.iter().find(|listed| listed.text == text).ok_or("That move is not legal.")?;
        let mut clocks = self.clocks();
        if let Some((clocks, setting)) = clocks.as_mut().zip(self.table.clock).filter(|_| self.is_clock_running()) {
            let own = &mut clocks[self.now.turn as usize];
            require(*own > 0, "Your time has run out.")?;
            *own = own.saturating_add(setting.increment.into());
        }
        let mut table = self.table.clone();
        table.play(ply, Played { text: listed.text.clone(), clocks })?;
        Ok(table)
    }

    /// How many plies to take back so that it is this side's turn again.
    fn plies_back_to(&self, side: Side) -> usize {
        if self.now.turn == side { 2 } else { 1 }
    }
}

impl Room {
    /// The open game, loaded if nobody has it open yet.
    pub async fn open(server: &Arc<Server>, id: &Token) -> Result<Arc<Room>, Refusal> {
        let mut rooms = server.rooms.lock().await;
        rooms.retain(|_, room| room.strong_count() > 0);
        if let Some(room) = rooms.get(id.as_str()).and_then(std::sync::Weak::upgrade) {
            return Ok(room);
        }
        require(
            rooms.len() < limits::OPEN_GAMES,
            &format!("{} games are open already, which is the limit.", limits::OPEN_GAMES),
        )?;
        let state = Room::load(server, server.store.load(id)?).await?;
        let room = Arc::new(Room {
            id: id.clone(),
            server: server.clone(),
            state: Mutex::new(state),
            changes: watch::Sender::new(()),
        });
        rooms.insert(id.as_str().to_owned(), Arc::downgrade(&room));
        Ok(room)
    }

    pub async fn load(server: &Server, mut table: Table) -> Result<State, Refusal> {
        let source = files::first_record(&table.source)?;
        let start = *source.game().start();
        let history =
            server.oracle.replay(start, table.moves.iter().map(|played| played.text.clone()).collect()).await?;
        let now = server.oracle.describe(Setup::new(&start, &history)).await?;
        (table.fen, table.ending) = (now.fen.clone(), table.forfeit.clone().or(now.ending.clone()));
        Ok(State {
            table,
            start,
            colors: files::colors(&source),
            history,
            now,
            present: [0; 3],
            trouble: None,
            deleted: false,
            turn_began: Instant::now(),
            turn: 0,
            thinking: None,
            flag_timer: None,
        })
    }

    pub async fn count_presence(self: &Arc<Self>, role: Role, arrives: bool) {
        let mut state = self.state.lock().await;
        state.present[role as usize] = state.present[role as usize].saturating_add_signed(if arrives { 1 } else { -1 });
        self.carry_on(&mut state);
    }

    pub async fn act(self: &Arc<Self>, role: Role, action: Action) -> Result<(), Refusal> {
        let mut state = self.state.lock().await;
        require(role != Role::Watcher, "You are watching this game, and have no seat in it.")?;
        let (mut table, turn, mode) = (state.table.clone(), state.now.turn, state.table.mode);
        let is_over = table.ending.is_some();
        match action {
            Action::Move { ply, text } if mode == Mode::Analysis => {
                table = state.with_move(ply, &self.server.oracle.describe(state.setup(ply)?).await?.legal, &text)?;
            }
            Action::Move { ply, text } => {
                require(!is_over, "The game is over.")?;
                require(table.player_of(turn) == Some(role), "It is not your turn.")?;
                require(ply == table.moves.len(), "The position has changed since you chose that move.")?;
                table = state.with_move(ply, &state.now.legal, &text)?;
            }
            Action::Undo if mode == Mode::Remote => {
                let side = table.side_of(role, turn)?;
                require(state.plies_back_to(side) <= table.moves.len(), "You have no move to take back.")?;
                table.takeback = Some(side);
            }
            // A resignation is taken back on its own.
            Action::Undo if table.forfeit.is_some() => table.take_back(0)?,
            Action::Undo => {
                table.take_back(if mode == Mode::Computer { state.plies_back_to(table.host_side) } else { 1 })?
            }
            Action::AnswerTakeback { accept } => {
                let own = table.side_of(role, turn)?;
                let asker = table
                    .takeback
                    .take()
                    .filter(|&asker| asker != own)
                    .ok_or("Your opponent has not asked for that.")?;
                if accept {
                    table.take_back(state.plies_back_to(asker))?;
                    table.undone.clear();
                }
            }
            Action::Redo => table.redo(if mode == Mode::Computer { 2 } else { 1 })?,
            Action::MainLine => {
                (table.moves, table.undone) = (table.main_line.take().ok_or("This is the main line.")?, Vec::new());
            }
            Action::Resign => {
                require(!is_over && mode != Mode::Analysis, "There is no game to resign.")?;
                table.forfeit =
                    Some(Ending { winner: Some(table.side_of(role, turn)?.other()), reason: "resignation".into() });
            }
            Action::MoveNow => {
                state.thinking.iter().for_each(|hurry| hurry.store(true, Ordering::Relaxed));
                // It also gives an engine that failed another try.
                state.trouble = None;
                self.carry_on(&mut state);
                return Ok(());
            }
            Action::Pause { paused } => table.paused = paused && mode == Mode::Engines,
            Action::Chat { text } => table.say(table.side_of(role, turn)?, &text)?,
            Action::Name { name } => {
                let side = table.side_of(role, turn)?;
                table.names[side as usize] = table::plain_text(&name, "name", limits::NAME_LENGTH)?;
            }
        }
        self.commit(&mut state, table).await
    }

    /// Saves the table, and then makes it the game's. If it cannot be saved, nothing changes.
    async fn commit(self: &Arc<Self>, state: &mut State, mut table: Table) -> Result<(), Refusal> {
        require(!state.deleted, "The game has been deleted.")?;
        let kept = table.moves.iter().zip(&state.history).take_while(|(new, old)| new.text == old.text).count();
        let has_moved = kept < table.moves.len().max(state.history.len());
        let (mut history, mut now) = (state.history[..kept].to_vec(), state.now.clone());
        if has_moved {
            let from =
                history.last().map_or(Ok(state.start), |last| last.fen.parse()).map_err(|error| format!("{error}"))?;
            let later = table.moves[kept..].iter().map(|played| played.text.clone()).collect();
            history.extend(self.server.oracle.replay(from, later).await?);
            now = self.server.oracle.describe(Setup::new(&state.start, &history)).await?;
        }
        (table.fen, table.ending, table.updated) =
            (now.fen.clone(), table.forfeit.clone().or(now.ending.clone()), table::now());
        self.server.store.save(&self.id, &table).await?;

        if has_moved || table.ending != state.table.ending || table.paused != state.table.paused {
            state.thinking.take().inspect(|hurry| hurry.store(true, Ordering::Relaxed));
            state.flag_timer.take().inspect(|timer| timer.abort());
            (state.turn, state.turn_began, state.trouble) = (state.turn + 1, Instant::now(), None);
        }
        (state.table, state.history, state.now) = (table, history, now);
        self.carry_on(state);
        Ok(())
    }

    /// Starts whatever the game is waiting for, and shows the game.
    fn carry_on(self: &Arc<Self>, state: &mut State) {
        let is_live = state.table.ending.is_none() && !state.table.paused && !state.deleted;
        // The computer plays itself only for an audience.
        let is_wanted = state.table.mode != Mode::Engines || state.present != [0; 3] || state.is_clock_running();
        if is_live
            && is_wanted
            && state.table.player_of(state.now.turn).is_none()
            && state.thinking.is_none()
            && state.trouble.is_none()
        {
            let hurry = state.thinking.insert(Arc::default()).clone();
            let request = advice::MoveRequest {
                setup: Setup::new(&state.start, &state.history),
                level: state.table.level,
                clocks: state.clocks().zip(state.table.clock.map(|setting| setting.increment)),
            };
            tokio::spawn(self.clone().think(state.turn, request, hurry));
        }
        if let Some(clocks) = state.clocks().filter(|_| state.is_clock_running() && state.flag_timer.is_none()) {
            let left = Duration::from_millis(clocks[state.now.turn as usize]);
            state.flag_timer = Some(tokio::spawn(self.clone().drop_flag(state.turn, left)).abort_handle());
        }
        self.changes.send_replace(());
    }

    async fn think(self: Arc<Self>, turn: u64, request: advice::MoveRequest, hurry: Arc<AtomicBool>) {
        let pause = if request.clocks.is_some() { Duration::ZERO } else { SHORTEST_THOUGHT };
        let (chosen, ()) = tokio::join!(request.choose(&self.server, hurry), tokio::time::sleep(pause));
        let mut state = self.state.lock().await;
        if state.turn == turn {
            let table = chosen.and_then(|text| state.with_move(state.history.len(), &state.now.legal, &text));
            self.commit_or_report(&mut state, table).await;
        }
    }

    async fn drop_flag(self: Arc<Self>, turn: u64, left: Duration) {
        tokio::time::sleep(left).await;
        let mut state = self.state.lock().await;
        if state.turn == turn {
            state.flag_timer = None;
            let forfeit = Some(Ending { winner: Some(state.now.turn.other()), reason: "time".into() });
            let table = Table { forfeit, ..state.table.clone() };
            self.commit_or_report(&mut state, Ok(table)).await;
        }
    }

    async fn commit_or_report(self: &Arc<Self>, state: &mut State, table: Result<Table, Refusal>) {
        if let Err(trouble) = async { self.commit(state, table?).await }.await {
            (state.thinking, state.trouble) = (None, Some(trouble));
            self.changes.send_replace(());
        }
    }
}
