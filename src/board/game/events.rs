//! The one way in which a game changes.

use super::{
    advice::Choice,
    moves::Judgement,
    refusal::{Refusal, require},
    requests::Action,
    sitting::Sitting,
    terms::{Ending, Key, Mode, Now, OfferKind, Role},
};

#[derive(Clone, Debug, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Act {
        role: Role,
        action: Action,
        reference: Option<String>,
    },
    Arrived(Role),
    Left(Role),
    /// Time has passed.
    Tick,
    /// An engine has begun or ceased to work on the computer's move. Each of these names the turn that it is about.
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
        trouble: Refusal,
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

impl Sitting {
    /// The game after an event. This one stays as it is, so that it can stand if the new one cannot be stored.
    pub fn after(&self, event: Event, now: Now) -> Result<Sitting, Refusal> {
        let mut next = self.clone();
        next.facts.clocks = self.clocks(now);
        let is_saved = event.needs_saving();
        if is_saved && self.time_left(now) == Some(0) {
            next.decide(Ending::new(Some(!self.turn()), Ending::TIME));
        }
        let is_news = matches!(event, Event::Act { .. } | Event::Chosen { .. });
        next.handle(event)?;
        if is_news {
            next.moves.size().check_growth_from(&self.moves.size())?;
            next.facts.updated = now.unix;
        }
        next.settle(self, now);
        Ok(next)
    }

    fn handle(&mut self, event: Event) -> Result<(), Refusal> {
        let current = self.computers_turn();
        match event {
            Event::Act { role, action, reference } => self.act(role, action, reference)?,
            Event::Arrived(role) => {
                self.live.present[role as usize] += 1;
                self.live.has_come[role as usize] = true;
            }
            Event::Left(role) => self.live.present[role as usize] = self.live.present[role as usize].saturating_sub(1),
            Event::Searching { turn, is_on } if current == Some(turn) => self.live.is_searching = is_on,
            Event::Chosen { turn, choice } if current == Some(turn) => {
                self.advance(&choice.text).map_err(|_| "The engine chose a move that is not legal.")?;
                self.live.outlook = choice.points;
            }
            Event::Failed { turn, trouble } if current == Some(turn) => self.live.trouble = Some(trouble),
            Event::Judged { at, judgement } => {
                if let Ok(node) = self.moves.node(at) {
                    self.moves.extras_mut(node).judgement = Some(judgement);
                }
            }
            Event::ReviewEnded(trouble) => (self.live.is_reviewing, self.live.review_trouble) = (false, trouble),
            Event::Tick | Event::Searching { .. } | Event::Chosen { .. } | Event::Failed { .. } => {}
        }
        Ok(())
    }

    fn act(&mut self, role: Role, action: Action, reference: Option<String>) -> Result<(), Refusal> {
        require(role != Role::Watcher, "You are watching this game, and have no seat in it.")?;
        self.live.is_draft &= matches!(action, Action::Review);
        match action {
            Action::Move { ply, at, text } => self.play(role, ply, at, &text)?,
            Action::Undo if self.facts.mode == Mode::Remote => self.offer(role, OfferKind::Takeback)?,
            Action::Undo => self.undo(role)?,
            Action::Redo => self.redo()?,
            Action::MainLine => {
                require(self.is_off_the_game(), "This is the main line.")?;
                (self.head, self.tip) = (self.end(), self.end());
            }
            Action::Resign => {
                require(self.is_in_play(), "There is no game to resign.")?;
                self.decide(Ending::new(Some(!self.side_of(role)?), Ending::RESIGNATION));
            }
            // It also gives an engine that failed another try.
            Action::MoveNow => self.live.is_hurried = self.live.trouble.take().is_none(),
            Action::Pause { paused } => self.facts.paused = paused && self.facts.mode == Mode::Engines,
            Action::Offer { kind } => self.offer(role, kind)?,
            Action::Answer { kind, accept } => self.answer(role, kind, accept)?,
            Action::AnswerTakeback { accept } => self.answer(role, OfferKind::Takeback, accept)?,
            Action::Withdraw => self.withdraw(role)?,
            Action::Chat { text } => self.say(role, &text, reference)?,
            Action::Name { name, side } => self.rename(role, side, &name)?,
            Action::Explore { at, moves } => self.edit(at, |sitting, node| sitting.explore(node, &moves))?,
            Action::Promote { at } => self.edit(at, Sitting::promote)?,
            Action::Delete { at } => self.edit(at, Sitting::delete)?,
            Action::Comment { at, text } => self.edit(at, |sitting, node| sitting.comment(node, &text))?,
            Action::Review => {
                require(!self.is_in_play(), "The game can be reviewed when it is over.")?;
                (self.live.is_reviewing, self.live.review_trouble) = (true, None);
            }
            Action::Keep => {}
        }
        Ok(())
    }

    /// Draws the consequences of whatever has changed.
    fn settle(&mut self, before: &Sitting, now: Now) {
        if self.is_in_play() != before.is_in_play() {
            (self.facts.offer, self.facts.declined, self.facts.next_game) = (None, None, None);
            self.live.is_reviewing = false;
        }
        if (self.head, self.facts.paused, self.is_in_play()) != (before.head, before.facts.paused, before.is_in_play())
        {
            self.live.trouble = None;
        }
        if self.head != before.head || self.computers_turn() != before.computers_turn() {
            (self.live.turn, self.live.is_searching, self.live.is_hurried) = (self.live.turn + 1, false, false);
        }
        self.live.is_hurried &= self.computers_turn().is_some();
        self.live.running_since = (self.is_on_the_clock() && self.is_mover_ready()).then_some(now.millis);
    }
}
