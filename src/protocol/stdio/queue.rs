//! The queue between the thread that reads commands and the one that runs them.
//!
//! The reader acts on `stop`, `ponderhit`, `isready` and `quit` itself, and on queries that have a position of their
//! own. Each long command gets its own [`Job`] as it is read, so a `stop` reaches exactly the jobs that came before it,
//! whether or not they have begun.

use std::{collections::VecDeque, io::BufRead, sync::Arc, time::Duration};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::{job::Job, stdout::Stdout};
use crate::protocol::{
    command::{Command, Request},
    queries::QueryOptions,
    reply,
    wire::{self, WireLine},
};

/// The reader pauses when the queue is this large, so that a script of any length runs in little memory.
const MAX_QUEUED_BYTES: usize = 2 << 20;
/// If no command starts for this long, the running job may be waiting for a `stop` further on in the input. The reader
/// then goes on, up to `MAX_STALLED_BYTES`.
const STALL: Duration = Duration::from_millis(20);
const MAX_STALLED_BYTES: usize = 64 << 20;
/// The approximate memory of a queued command, not counting its text.
const COMMAND_BYTES: usize = 256;

pub(super) struct Queued {
    pub request: Request,
    pub job: Option<Arc<Job>>,
    bytes: usize,
}

impl Queued {
    fn is_ready_check(&self) -> bool {
        matches!(self.request.command, Command::IsReady)
    }
}

#[derive(Default)]
struct State {
    queue: VecDeque<Queued>,
    bytes: usize,
    queued_readies: usize,
    /// How many of the queued commands are queries with a position of their own.
    queued_queries: usize,
    /// The unfinished jobs, oldest first.
    jobs: VecDeque<Arc<Job>>,
    /// How many commands have left the queue.
    begun: u64,
    /// The value of `begun` at the last stall.
    stalled_at: Option<u64>,
    /// The other thread is running a command.
    busy: bool,
    /// The running command is `go`.
    searching: bool,
    /// This is set while a job runs, which has the engine to itself.
    query_options: Option<QueryOptions>,
    ended: bool,
}

impl State {
    /// The reply to a command that does not wait for the running job.
    fn immediate_reply(&self, queued: &Queued) -> Option<String> {
        if queued.is_ready_check() && self.searching {
            return Some(reply::joined(queued.request.notice.as_deref().into_iter().chain(["readyok"]), "\n"));
        }
        self.query_options
            .as_ref()
            .filter(|_| queued.request.has_own_position)
            .map(|options| options.reply(&queued.request))
    }

    fn add(&mut self, queued: Queued) {
        self.queued_readies += usize::from(queued.is_ready_check());
        self.queued_queries += usize::from(queued.request.has_own_position);
        self.bytes += queued.bytes;
        self.queue.push_back(queued);
    }

    fn take_first(&mut self) -> Option<Queued> {
        let queued = self.queue.pop_front()?;
        self.queued_readies -= usize::from(queued.is_ready_check());
        self.queued_queries -= usize::from(queued.request.has_own_position);
        self.bytes -= queued.bytes;
        Some(queued)
    }

    fn is_full(&self) -> bool {
        let most = if self.stalled_at == Some(self.begun) { MAX_STALLED_BYTES } else { MAX_QUEUED_BYTES };
        // During `go infinite` or `go ponder` there is no limit, since the `stop` must get through.
        self.bytes > most && !(self.searching && self.jobs.front().is_some_and(|job| job.is_waiting()))
    }
}

#[derive(Default)]
pub(super) struct CommandQueue {
    state: Mutex<State>,
    has_command: Condvar,
    has_room: Condvar,
}

impl CommandQueue {
    /// Reads commands up to `quit` or the end of the input. A short one that finds the engine idle goes to `run_now`,
    /// since waking another thread would take longer than the command does.
    pub fn read_from(&self, mut input: impl BufRead, stdout: &Stdout, run_now: impl Fn(Queued)) {
        while let Ok(Some(line)) = wire::read_line(&mut input) {
            let bytes = match &line {
                WireLine::Text(text) => {
                    log::trace!("< {text}");
                    text.len()
                }
                WireLine::TooLong(_) => {
                    // If this read fails, so will the next, which ends the loop.
                    let _ = input.skip_until(b'\n');
                    0
                }
            };
            let Some(request) = Request::parse(&line) else { continue };
            let is_last = matches!(request.command, Command::Quit);
            match request.command {
                Command::Stop | Command::Quit => self.stop_all(),
                Command::PonderHit => self.state.lock().jobs.iter().for_each(|job| job.ponder_hit()),
                _ => {}
            }
            let is_done = matches!(request.command, Command::Stop | Command::Quit | Command::PonderHit);
            if !is_done || request.notice.is_some() {
                self.push(request, bytes, stdout).into_iter().for_each(&run_now);
            }
            if is_last || stdout.is_closed() {
                self.stop_all();
                break;
            }
        }
        let mut state = self.state.lock();
        state.jobs.iter().filter(|job| job.is_waiting()).for_each(|job| job.stop());
        state.ended = true;
        self.has_command.notify_one();
    }

    pub fn stop_all(&self) {
        self.state.lock().jobs.iter().for_each(|job| job.stop());
    }

    /// Queues the command, or hands it back if it may run at once.
    fn push(&self, request: Request, text_bytes: usize, stdout: &Stdout) -> Option<Queued> {
        let queued =
            Queued { job: Job::of(&request.command).map(Arc::new), request, bytes: text_bytes + COMMAND_BYTES };
        let mut state = self.state.lock();
        // Sending under the lock keeps these replies in order with those that `begin_job` sends.
        if let Some(reply) = state.immediate_reply(&queued) {
            stdout.send(reply);
            return None;
        } else if queued.job.is_none() && !state.busy && state.queue.is_empty() {
            return Some(queued);
        }
        state.jobs.extend(queued.job.clone());
        state.add(queued);
        self.has_command.notify_one();
        self.wait_for_room(&mut state);
        None
    }

    fn wait_for_room(&self, state: &mut MutexGuard<State>) {
        while state.is_full() {
            let begun = state.begun;
            if self.has_room.wait_for(state, STALL).timed_out() && state.begun == begun && !state.jobs.is_empty() {
                state.stalled_at = Some(begun);
            }
        }
    }

    /// The next command, or `None` once there will be no more.
    pub fn next(&self) -> Option<Queued> {
        let mut state = self.state.lock();
        state.busy = false;
        self.has_command.wait_while(&mut state, |state| state.queue.is_empty() && !state.ended);
        let queued = state.take_first()?;
        (state.busy, state.begun) = (true, state.begun + 1);
        if !state.is_full() {
            self.has_room.notify_one();
        }
        Some(queued)
    }

    /// Answers the queued commands that do not wait for this job. New ones are answered at once until it ends.
    pub fn begin_job(&self, is_search: bool, query_options: QueryOptions, stdout: &Stdout) {
        let mut state = self.state.lock();
        (state.searching, state.query_options) = (is_search, Some(query_options));
        if state.queued_queries > 0 || (is_search && state.queued_readies > 0) {
            for queued in std::iter::from_fn(|| state.take_first()).collect::<Vec<_>>() {
                match state.immediate_reply(&queued) {
                    Some(reply) => stdout.send(reply),
                    None => state.add(queued),
                }
            }
        }
        self.has_room.notify_one();
    }

    pub fn end_job(&self) {
        let mut state = self.state.lock();
        (state.searching, state.query_options) = (false, None);
        state.jobs.pop_front();
    }
}
