//! A game that is open, with its connections, searches and timer. The server and the static site both run this, and
//! only carry out its effects. Every change is checked, then saved, and only then shown.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{
    events::Event,
    refusal::{Refusal, require},
    replies::Reply,
    requests::{Envelope, Request},
    saved::Saved,
    scheduler::{ClientId, QueueId, Scheduler, SearchId, Topic},
    searches::{Kind, Outcome, SearchRequest, Task},
    state::GameState,
    types::{Role, Timestamp},
};

/// The computer replies no sooner than this, so that the move before can be followed. Its clock does not pay for it.
const SHORTEST_REPLY_MILLIS: u64 = 450;
/// A running clock is saved this often, so that a restart gives back no more time than this.
const CLOCK_SAVE_MILLIS: u64 = 1000;
/// A running review is shown this often, and not after each move that it judges.
const REVIEW_SHOW_MILLIS: u64 = 200;
/// How often a search is tried, each time on a fresh engine, before its failure is reported.
const SEARCH_ATTEMPTS: u32 = 3;

/// What a host tells a room.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Input {
    Join { client: ClientId, role: Role },
    Leave { client: ClientId },
    // `unused_id` becomes the id of the rematch, if the request agrees to one.
    Request { client: ClientId, request: Envelope, unused_id: String },
    Timer,
    Saved { error: Option<Refusal> },
    SearchQueued { search: SearchId, message: String },
    SearchStarted { search: SearchId },
    SearchOutput { search: SearchId, line: String },
    SearchEnded { search: SearchId, error: Option<Refusal> },
}

/// What a room has its host do.
#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Effect {
    /// Store the game, and any rematch under its id. The next input must be [`Input::Saved`].
    Save {
        game: Box<Saved>,
        is_draft: bool,
        rematch: Option<(String, Box<Saved>)>,
    },
    /// Send every client its view of the game.
    Show,
    Reply {
        client: ClientId,
        reply: Reply,
    },
    /// Run a search on any engine, and report its start, its output and its end. A background search may be made to
    /// wait, so that an engine stays free for the others.
    Search {
        search: SearchId,
        request: SearchRequest,
        is_background: bool,
    },
    /// End a search soon. One that has not started need not be run, but its end must still be reported.
    StopSearch {
        search: SearchId,
    },
    /// Send [`Input::Timer`] after this time, or never, in place of any earlier timer.
    SetTimer {
        millis: Option<u64>,
    },
}

/// What led to a change, which decides who hears of its success or failure.
enum Cause {
    Request { client: ClientId, reference: Option<String> },
    Clock,
    ComputerMove { turn: u64 },
    ReviewProgress,
    ReviewEnd,
    Other,
}

pub(crate) struct Room {
    game: GameState,
    /// The changed game, while the host saves it.
    saving: Option<(GameState, Cause)>,
    roles: HashMap<ClientId, Role>,
    scheduler: Scheduler,
    /// The turn that the computer is working on, and the earliest time for its move.
    computers_turn: Option<(u64, u64)>,
    /// The computer's move, while it waits for that time.
    held_move: Option<Event>,
    // These times are on the scale of `Timestamp::millis`.
    tick_at: Option<u64>,
    show_at: Option<u64>,
    timer_at: Option<u64>,
    now: Timestamp,
    effects: Vec<Effect>,
}

impl Room {
    pub fn new(game: GameState) -> Room {
        Room {
            game,
            saving: None,
            roles: HashMap::new(),
            scheduler: Scheduler::default(),
            computers_turn: None,
            held_move: None,
            tick_at: None,
            show_at: None,
            timer_at: None,
            now: Timestamp::default(),
            effects: Vec::new(),
        }
    }

    pub fn game(&self) -> &GameState {
        &self.game
    }

    pub fn handle(&mut self, input: Input, now: Timestamp) -> Vec<Effect> {
        self.now = now;
        self.receive(input);
        while self.saving.is_none()
            && let Some((event, cause)) = self.due_event()
        {
            self.apply(event, cause);
        }
        if self.saving.is_none() {
            self.update_searches();
            self.update_timer();
        }
        std::mem::take(&mut self.effects)
    }

    fn receive(&mut self, input: Input) {
        match input {
            Input::Join { client, role } => {
                self.roles.insert(client, role);
                self.apply(Event::Joined(role), Cause::Other);
            }
            Input::Leave { client } => {
                self.cancel_questions(client);
                self.roles.remove(&client).into_iter().for_each(|role| self.apply(Event::Left(role), Cause::Other));
            }
            Input::Request { client, request: Envelope { reference, request }, unused_id } => {
                let id = request.id();
                if let Err(refusal) = self.answer(client, request, reference.clone(), &unused_id) {
                    self.reply(client, Reply::error(refusal, id, reference));
                }
            }
            Input::Timer => self.timer_at = None,
            Input::Saved { error } => {
                let Some((next, cause)) = self.saving.take() else { return };
                self.tick_at = None;
                self.finish_change(error.map_or(Ok(next), Err), cause);
            }
            Input::SearchQueued { search, message } => {
                if let Some((QueueId::Question(client, _), queue)) = self.scheduler.find(search)
                    && let Some(&Task { id, .. }) = queue.tasks.front()
                {
                    self.reply(client, Reply::Queued { id, message });
                }
            }
            Input::SearchStarted { search } => self.on_search_start(search),
            Input::SearchOutput { search, line } => self.on_search_output(search, line),
            Input::SearchEnded { search, error } => self.on_search_end(search, error),
        }
    }

    fn reply(&mut self, client: ClientId, reply: Reply) {
        self.effects.push(Effect::Reply { client, reply });
    }

    fn answer(
        &mut self,
        client: ClientId,
        request: Request,
        reference: Option<String>,
        unused_id: &str,
    ) -> Result<(), Refusal> {
        let role = *self.roles.get(&client).ok_or("This connection has not joined the game.")?;
        let is_allowed = request.id().is_none() || self.game.allows_help();
        require(is_allowed, "The engine's help is off during a game between two people.")?;
        match request {
            Request::Ping => self.reply(client, Reply::Pong),
            Request::View { at } => {
                let position = self.game.position(self.game.moves.node(at)?);
                self.reply(client, Reply::Position { at, position });
            }
            Request::Analyse { id, at, graph, focus } => {
                self.ask(client, Topic::Analysis, Task::analysis(id, at, &graph, focus));
            }
            Request::StopAnalysis => self.ask(client, Topic::Analysis, Vec::new()),
            Request::Hint { id, at } => self.ask(client, Topic::Hint, vec![Task { id, at, kind: Kind::Hint }]),
            Request::Judge { id, at, text } => {
                self.ask(client, Topic::Hint, vec![Task::judge(&self.game, id, at, &text)?]);
            }
            Request::Book { id, fen } => {
                let kind = Kind::BookMoves(fen.parse().map_err(Refusal::of)?);
                self.ask(client, Topic::Book, vec![Task { id, at: 0, kind }]);
            }
            Request::FindPuzzles { id } => self.ask(client, Topic::Puzzles, Task::puzzles(&self.game, id)),
            Request::Act(action) => {
                let mut next = self.game.after(Event::Act { role, action, reference: reference.clone() }, self.now)?;
                let rematch = next.begin_rematch(unused_id, self.now);
                let rematch = rematch.map(|rematch| (unused_id.to_owned(), rematch.saved().into()));
                self.save(next, rematch, Cause::Request { client, reference });
            }
        }
        Ok(())
    }

    fn apply(&mut self, event: Event, cause: Cause) {
        let needs_saving = event.needs_saving();
        match self.game.after(event, self.now) {
            Ok(next) if needs_saving => self.save(next, None, cause),
            result => self.finish_change(result, cause),
        }
    }

    fn save(&mut self, next: GameState, rematch: Option<(String, Box<Saved>)>, cause: Cause) {
        self.effects.push(Effect::Save { game: next.saved().into(), is_draft: next.is_draft(), rematch });
        self.saving = Some((next, cause));
    }

    /// Makes a changed game the current one and shows it, or reports why the change failed.
    fn finish_change(&mut self, result: Result<GameState, Refusal>, cause: Cause) {
        match (result.map(|next| self.game = next), cause) {
            (Ok(()), Cause::Clock) if self.game.time_left(self.now).is_some() => {}
            (Ok(()), Cause::ReviewProgress) => {
                self.show_at = self.show_at.or(Some(self.now.millis + REVIEW_SHOW_MILLIS))
            }
            (Ok(()), cause) => {
                self.effects.push(Effect::Show);
                if let Cause::Request { client, reference: Some(reference) } = cause {
                    self.reply(client, Reply::Done { reference });
                }
            }
            (Err(error), Cause::Request { client, reference }) => {
                self.reply(client, Reply::error(error, None, reference))
            }
            (Err(error), Cause::ComputerMove { turn }) => self.apply(Event::Failed { turn, error }, Cause::Other),
            (Err(error), Cause::ReviewEnd) => self.apply(Event::ReviewEnded(Some(error)), Cause::Other),
            (Err(_), _) => self.tick_at = Some(self.now.millis + CLOCK_SAVE_MILLIS),
        }
    }

    /// An event that nobody sends, and whose time has come.
    fn due_event(&mut self) -> Option<(Event, Cause)> {
        let now = self.now.millis;
        if let Some((turn, earliest)) = self.computers_turn
            && let Some(chosen) = self.held_move.take_if(|_| earliest <= now)
        {
            self.computers_turn = None;
            return Some((chosen, Cause::ComputerMove { turn }));
        }
        let is_deleted = |task: &Task| self.game.moves.node(task.at).is_err();
        if self.game.transient.is_reviewing && self.scheduler.first_task(QueueId::Review).is_none_or(is_deleted) {
            let Some(task) = Task::next_in_review(&self.game) else {
                return Some((Event::ReviewEnded(None), Cause::ReviewEnd));
            };
            self.replace_tasks(QueueId::Review, vec![task]);
        }
        self.tick_at.take_if(|at| *at <= now).map(|_| (Event::Tick, Cause::Clock))
    }

    fn update_timer(&mut self) {
        let now = self.now.millis;
        if self.show_at.take_if(|at| *at <= now).is_some() {
            self.effects.push(Effect::Show);
        }
        let time_left = self.game.time_left(self.now);
        self.tick_at = time_left.map(|left| self.tick_at.unwrap_or(now + left.min(CLOCK_SAVE_MILLIS)));
        let move_at = self.held_move.as_ref().and(self.computers_turn).map(|(_, earliest)| earliest);
        let timer_at = [self.tick_at, self.show_at, move_at].into_iter().flatten().min();
        if std::mem::replace(&mut self.timer_at, timer_at) != timer_at {
            self.effects.push(Effect::SetTimer { millis: timer_at.map(|at| at.saturating_sub(now)) });
        }
    }

    fn replace_tasks(&mut self, queue: QueueId, tasks: Vec<Task>) {
        self.effects.extend(self.scheduler.replace(queue, tasks).map(|search| Effect::StopSearch { search }));
    }

    fn ask(&mut self, client: ClientId, topic: Topic, tasks: Vec<Task>) {
        self.replace_tasks(QueueId::Question(client, topic), tasks);
    }

    fn cancel_questions(&mut self, client: ClientId) {
        Topic::VARIANTS.iter().for_each(|&topic| self.ask(client, topic, Vec::new()));
    }

    /// Starts the searches that the game waits for, and stops those that it no longer does.
    fn update_searches(&mut self) {
        let turn = self.game.computers_turn();
        if turn != self.computers_turn.map(|(turn, _)| turn) {
            let delay = if self.game.ply() == 0 { 0 } else { SHORTEST_REPLY_MILLIS };
            (self.computers_turn, self.held_move) = (turn.map(|turn| (turn, self.now.millis + delay)), None);
            let task = turn.map(|id| Task { id, at: self.game.head_key(), kind: Kind::ComputerMove });
            self.replace_tasks(QueueId::ComputerMove, task.into_iter().collect());
        }
        if self.game.transient.is_hurried
            && let Some(queue) = self.scheduler.queues.get_mut(&QueueId::ComputerMove)
            && let Some(search) = queue.search.as_mut().filter(|search| search.has_started)
        {
            self.effects.push(Effect::StopSearch { search: search.id });
        }
        if !self.game.transient.is_reviewing {
            self.replace_tasks(QueueId::Review, Vec::new());
        }
        // A take-back can revive a finished game between two people.
        if !self.game.allows_help() {
            self.roles.keys().copied().collect::<Vec<_>>().into_iter().for_each(|client| self.cancel_questions(client));
        }
        self.scheduler.start_searches(|queue, search, task| {
            let Some(request) = task.request(&self.game, self.now) else { return false };
            let is_background =
                matches!(queue, QueueId::Question(_, Topic::Analysis | Topic::Puzzles) | QueueId::Review);
            self.effects.push(Effect::Search { search, request, is_background });
            true
        });
    }

    fn on_search_start(&mut self, search: SearchId) {
        let Some((_, queue)) = self.scheduler.find(search) else { return };
        if let Some((search, task)) = queue.current() {
            search.has_started = true;
            if let Task { id: turn, kind: Kind::ComputerMove, .. } = *task {
                self.apply(Event::Searching { turn, is_on: true }, Cause::Other);
            }
        }
    }

    fn on_search_output(&mut self, search: SearchId, line: String) {
        let Some((queue_id, queue)) = self.scheduler.find(search) else { return };
        let Some((search, task)) = queue.current() else { return };
        let progress = task.progress(&self.game, &line);
        search.output.push(line);
        if let (QueueId::Question(client, _), Some(reply)) = (queue_id, progress) {
            self.reply(client, reply);
        }
    }

    fn on_search_end(&mut self, search: SearchId, error: Option<Refusal>) {
        let Some((queue_id, queue)) = self.scheduler.find(search) else { return };
        let Some(search) = queue.search.take().filter(|search| !search.is_cancelled) else { return };
        let Some(task) = queue.tasks.pop_front() else { return };
        let id = task.id;
        queue.failures = if error.is_some() { queue.failures + 1 } else { 0 };
        let outcome = match error {
            Some(_) if queue.failures < SEARCH_ATTEMPTS => Ok(Outcome::FollowUp(task)),
            Some(error) => Err(error),
            None => task.finish(&self.game, &search.output),
        };
        match (outcome, queue_id) {
            (Ok(Outcome::FollowUp(task)), _) => queue.tasks.push_front(task),
            (Ok(Outcome::Event(chosen)), QueueId::ComputerMove) => self.held_move = Some(chosen),
            (Ok(Outcome::Event(judged)), _) => self.apply(judged, Cause::ReviewProgress),
            (Ok(Outcome::Reply(reply)), QueueId::Question(client, _)) => self.reply(client, reply),
            (Ok(_), _) => {}
            (Err(error), QueueId::ComputerMove) => self.apply(Event::Failed { turn: id, error }, Cause::Other),
            (Err(error), QueueId::Review) => self.apply(Event::ReviewEnded(Some(error)), Cause::Other),
            (Err(error), QueueId::Question(client, _)) => {
                queue.tasks.clear();
                self.reply(client, Reply::error(error, Some(id), None));
            }
        }
        if queue_id == QueueId::ComputerMove {
            self.apply(Event::Searching { turn: id, is_on: false }, Cause::Other);
        }
    }
}
