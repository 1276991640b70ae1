//! Every change to a game is an [`Event`], which [`GameState::after`] applies.

use super::{
    limits,
    moves::Judgement,
    refusal::{Refusal, require},
    requests::Action,
    state::GameState,
    types::{Ending, Key, Mode, Role, Timestamp, plain_text},
};

/// The computer's move.
#[derive(Clone, Debug)]
pub(super) struct Choice {
    pub text: String,
    /// The points, from 0 to 1, that the computer expects after it.
    pub points: Option<f32>,
}

#[derive(Clone, Debug)]
pub(super) enum Event {
    Act {
        role: Role,
        action: Action,
        reference: Option<String>,
    },
    Joined(Role),
    Left(Role),
    /// Time has passed, so the running clock is saved, and its flag may fall.
    Tick,
    /// An engine has started or stopped searching for the computer's move. This event and the next two are ignored
    /// unless `turn` is still the current one.
    Searching {
        turn: u64,
        is_on: bool,
    },
    Chosen {
        turn: u64,
        choice: Choice,
    },
    Failed {
        turn: u64,
        error: Refusal,
    },
    Judged {
        at: Key,
        judgement: Judgement,
    },
    ReviewEnded(Option<Refusal>),
}

impl Event {
    /// Whether the game must be stored before it is shown. Other events never fail.
    pub fn needs_saving(&self) -> bool {
        matches!(self, Event::Act { .. } | Event::Tick | Event::Chosen { .. } | Event::ReviewEnded(None))
    }
}

impl GameState {
    /// Returns the game after an event. `self` is not changed, so it stays valid if the new game cannot be saved.
    pub(super) fn after(&self, event: Event, now: Timestamp) -> Result<GameState, Refusal> {
        let mut next = self.clone();
        next.meta.clocks = self.clocks(now);
        let is_saved = event.needs_saving();
        if is_saved && self.time_left(now) == Some(0) {
            next.declare_result(Ending::new(Some(!self.turn()), Ending::TIME));
        }
        let is_players_change = matches!(event, Event::Act { .. } | Event::Chosen { .. });
        next.handle(event)?;
        if is_players_change {
            next.moves.size().check_growth_from(&self.moves.size())?;
            next.meta.updated = now.unix;
        }
        next.update_after_change(self, now);
        Ok(next)
    }

    fn handle(&mut self, event: Event) -> Result<(), Refusal> {
        let current = self.computers_turn();
        match event {
            Event::Act { role, action, reference } => self.act(role, action, reference)?,
            Event::Joined(role) => {
                self.transient.connections[role as usize] += 1;
                self.transient.has_joined[role as usize] = true;
            }
            Event::Left(role) => {
                self.transient.connections[role as usize] = self.transient.connections[role as usize].saturating_sub(1)
            }
            Event::Searching { turn, is_on } if current == Some(turn) => self.transient.is_searching = is_on,
            Event::Chosen { turn, choice } if current == Some(turn) => {
                self.advance(&choice.text).map_err(|_| "The engine chose a move that is not legal.")?;
                self.transient.expected_points = choice.points;
            }
            Event::Failed { turn, error } if current == Some(turn) => self.transient.engine_error = Some(error),
            Event::Judged { at, judgement } => {
                if let Ok(node) = self.moves.node(at) {
                    self.moves.data_mut(node).judgement = Some(judgement);
                }
            }
            Event::ReviewEnded(error) => (self.transient.is_reviewing, self.transient.review_error) = (false, error),
            Event::Tick | Event::Searching { .. } | Event::Chosen { .. } | Event::Failed { .. } => {}
        }
        Ok(())
    }

    fn act(&mut self, role: Role, action: Action, reference: Option<String>) -> Result<(), Refusal> {
        require(role != Role::Watcher, "You are watching this game, and have no seat in it.")?;
        // A page sends an action again if its connection was lost before the answer came, and it must count once.
        let reference = reference.map(|text| plain_text(&text, "ref", limits::NAME_LENGTH)).transpose()?;
        if let Some(reference) = &reference {
            let recent = &mut self.meta.recent_refs;
            if recent.contains(reference) {
                return Ok(());
            }
            recent.push_back(reference.clone());
            recent.drain(..recent.len().saturating_sub(limits::REMEMBERED_ACTIONS));
        }
        self.transient.is_draft &= matches!(action, Action::Review);
        match action {
            Action::Move { at, text } => self.play(role, at, &text)?,
            Action::Undo => self.undo(role)?,
            Action::Redo => self.redo()?,
            Action::Resign => {
                require(self.is_in_play(), "There is no game to resign.")?;
                self.declare_result(Ending::new(Some(!self.side_of(role)?), Ending::RESIGNATION));
            }
            // After an engine has failed, this tries again and does not hurry.
            Action::MoveNow => self.transient.is_hurried = self.transient.engine_error.take().is_none(),
            Action::Pause { paused } => self.meta.paused = paused && self.meta.mode == Mode::Engines,
            Action::Offer { kind } => self.offer(role, kind)?,
            Action::Answer { kind, accept } => self.answer(role, kind, accept)?,
            Action::Withdraw => self.withdraw(role)?,
            Action::Chat { text } => self.say(role, &text, reference)?,
            Action::Name { name } => self.rename(role, &name)?,
            Action::Explore { at, moves } => self.edit(at, |game, node| game.explore(node, &moves))?,
            Action::Promote { at } => self.edit(at, GameState::promote)?,
            Action::Delete { at } => self.edit(at, GameState::delete)?,
            Action::Comment { at, text } => self.edit(at, |game, node| game.comment(node, &text))?,
            Action::Review => {
                require(!self.is_in_play(), "The game can be reviewed when it is over.")?;
                (self.transient.is_reviewing, self.transient.review_error) = (true, None);
            }
            Action::Keep => {}
        }
        Ok(())
    }

    /// Resets the offers, the search and the running clock where the change from `before` has outdated them.
    fn update_after_change(&mut self, before: &GameState, now: Timestamp) {
        if self.is_in_play() != before.is_in_play() {
            (self.meta.offer, self.meta.declined, self.meta.next_game) = (None, None, None);
            self.transient.is_reviewing = false;
        }
        if (self.head, self.meta.paused, self.is_in_play()) != (before.head, before.meta.paused, before.is_in_play()) {
            self.transient.engine_error = None;
        }
        if self.head != before.head || self.computers_turn() != before.computers_turn() {
            (self.transient.turn, self.transient.is_searching, self.transient.is_hurried) =
                (self.transient.turn + 1, false, false);
        }
        self.transient.is_hurried &= self.computers_turn().is_some();
        self.transient.running_since = (self.is_on_the_clock() && self.is_mover_ready()).then_some(now.millis);
    }
}
