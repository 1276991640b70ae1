//! The queue between the thread that reads commands and the one that runs them.
//!
//! The reader acts on `stop`, `ponderhit`, `isready` and `quit` itself. Each long job gets its own [`Control`] as it is
//! read, so a `stop` reaches exactly the jobs that came before it, whether or not they have begun.

use std::{
    collections::VecDeque,
    io::BufRead,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
};

use super::{
    command::Command,
    output::Output,
    wire::{self, MAX_LINE_BYTES, WireLine},
};
use crate::search::Control;

/// The reader waits when this much is queued, so that a script of any length runs in the same memory.
const MAX_QUEUED_BYTES: usize = 2 << 20;

pub(super) struct Queued {
    pub command: Command,
    /// For a command that can be stopped.
    pub control: Option<Arc<Control>>,
    bytes: usize,
}

/// A command that can be stopped, from when it is read until it is done.
struct Job {
    control: Arc<Control>,
    infinite: bool,
    pondering: bool,
}

impl Job {
    /// Whether it would run for ever without a further command.
    fn is_waiting(&self) -> bool {
        !self.control.is_stopped() && (self.infinite || (self.pondering && self.control.ponder_hit_at().is_none()))
    }
}

#[derive(Default)]
struct State {
    queue: VecDeque<Queued>,
    bytes: usize,
    queued_readies: usize,
    /// In order, so the first is the one that is running or is next to.
    jobs: VecDeque<Job>,
    /// The other thread is running a command.
    busy: bool,
    searching: bool,
    ended: bool,
}

#[derive(Default)]
pub(super) struct Inbox {
    state: Mutex<State>,
    has_command: Condvar,
    has_room: Condvar,
}

impl Inbox {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Reads commands up to `quit` or the end of the input. A short one that finds the engine idle goes to `run_now`,
    /// since waking another thread would take longer than the command does.
    pub fn fill(&self, mut input: impl BufRead, output: &Output, run_now: impl Fn(Queued)) {
        while let Ok(Some(line)) = wire::read_line(&mut input) {
            let (command, bytes) = match line {
                WireLine::Text(text) => {
                    log::trace!("< {text}");
                    (Command::parse(&text), text.len())
                }
                WireLine::TooLong(start) => {
                    // A failure to read shows again at the next line.
                    let _ = input.skip_until(b'\n');
                    let cause = format!("the line is too long: expected at most {MAX_LINE_BYTES} bytes (1 MiB)");
                    (Some(Command::rejected(&start, cause)), 0)
                }
            };
            match command {
                None => {}
                Some(Command::Stop) => self.stop_all(),
                Some(Command::PonderHit) => self.lock().jobs.iter().for_each(|job| job.control.ponder_hit()),
                Some(Command::Quit) => {
                    self.stop_all();
                    break;
                }
                Some(command) => self.push(command, bytes, output).into_iter().for_each(&run_now),
            }
            if output.is_closed() {
                self.stop_all();
                break;
            }
        }
        let mut state = self.lock();
        state.jobs.iter().filter(|job| job.is_waiting()).for_each(|job| job.control.stop());
        state.ended = true;
        self.has_command.notify_one();
    }

    fn stop_all(&self) {
        self.lock().jobs.iter().for_each(|job| job.control.stop());
    }

    /// Queues the command, or hands it back if it may run at once.
    fn push(&self, command: Command, text_bytes: usize, output: &Output) -> Option<Queued> {
        let mut state = self.lock();
        let job = |infinite, pondering| Some(Job { control: Arc::default(), infinite, pondering });
        let job = match &command {
            Command::IsReady if state.searching => {
                output.send("readyok");
                return None;
            }
            Command::Go(go) => job(go.is_infinite(), go.is_pondering()),
            Command::Enumerate(_) | Command::Perft { .. } | Command::Bench => job(false, false),
            _ => None,
        };
        let bytes = text_bytes + 4 * size_of::<Queued>();
        if job.is_none() && !state.busy && state.queue.is_empty() {
            return Some(Queued { command, control: None, bytes });
        }
        state.queued_readies += usize::from(matches!(command, Command::IsReady));
        state.bytes += bytes;
        state.queue.push_back(Queued { command, control: job.as_ref().map(|job| job.control.clone()), bytes });
        state.jobs.extend(job);
        drop(state);
        self.has_command.notify_one();

        // A search that waits for `stop` must be able to get it, however much lies between.
        let is_full = |state: &mut State| {
            state.bytes > MAX_QUEUED_BYTES && !(state.searching && state.jobs.front().is_some_and(Job::is_waiting))
        };
        drop(self.has_room.wait_while(self.lock(), is_full));
        None
    }

    /// The next command, or `None` once there will be no more.
    pub fn next(&self) -> Option<Queued> {
        let mut state = self.lock();
        state.busy = false;
        let waited = self.has_command.wait_while(state, |state| state.queue.is_empty() && !state.ended);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        let queued = state.queue.pop_front()?;
        state.busy = true;
        let was_full = state.bytes > MAX_QUEUED_BYTES;
        state.bytes -= queued.bytes;
        state.queued_readies -= usize::from(matches!(queued.command, Command::IsReady));
        if was_full {
            self.has_room.notify_one();
        }
        Some(queued)
    }

    /// From here until [`Inbox::end_job`], `isready` is answered at once. So are those that are already queued.
    pub fn begin_search(&self, output: &Output) {
        let mut state = self.lock();
        state.searching = true;
        if state.queued_readies > 0 {
            state.queue.retain(|queued| !matches!(queued.command, Command::IsReady));
            state.bytes = state.queue.iter().map(|queued| queued.bytes).sum();
            (0..std::mem::take(&mut state.queued_readies)).for_each(|_| output.send("readyok"));
        }
        self.has_room.notify_one();
    }

    pub fn end_job(&self) {
        let mut state = self.lock();
        state.searching = false;
        state.jobs.pop_front();
    }
}
