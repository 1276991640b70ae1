//! The queue between the thread that reads commands and the one that runs them.
//!
//! The reader acts on `stop`, `ponderhit`, `isready` and `quit` itself. Each long command gets its own [`Job`] as it is
//! read, so a `stop` reaches exactly the jobs that came before it, whether or not they have begun.

use std::{collections::VecDeque, io::BufRead, sync::Arc, time::Duration};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::{job::Job, stdout::Stdout};
use crate::protocol::{
    command::{Command, Request},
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
    /// The unfinished jobs, oldest first.
    jobs: VecDeque<Arc<Job>>,
    /// How many commands have left the queue.
    begun: u64,
    /// The value of `begun` at the last stall.
    stalled_at: Option<u64>,
    /// The other thread is running a command.
    busy: bool,
    searching: bool,
    ended: bool,
}

impl State {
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
        if queued.is_ready_check() && state.searching {
            stdout.send("readyok");
            return None;
        } else if queued.job.is_none() && !state.busy && state.queue.is_empty() {
            return Some(queued);
        }
        state.queued_readies += usize::from(queued.is_ready_check());
        state.bytes += queued.bytes;
        state.jobs.extend(queued.job.clone());
        state.queue.push_back(queued);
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
        let queued = state.queue.pop_front()?;
        (state.busy, state.begun) = (true, state.begun + 1);
        state.bytes -= queued.bytes;
        state.queued_readies -= usize::from(queued.is_ready_check());
        if !state.is_full() {
            self.has_room.notify_one();
        }
        Some(queued)
    }

    /// Answers the `isready` commands in the queue, and has new ones answered at once until [`CommandQueue::end_job`].
    pub fn begin_search(&self, stdout: &Stdout) {
        let mut state = self.state.lock();
        state.searching = true;
        if state.queued_readies > 0 {
            state.queue.retain(|queued| !queued.is_ready_check());
            state.bytes = state.queue.iter().map(|queued| queued.bytes).sum();
            (0..std::mem::take(&mut state.queued_readies)).for_each(|_| stdout.send("readyok"));
        }
        self.has_room.notify_one();
    }

    pub fn end_job(&self) {
        let mut state = self.state.lock();
        state.searching = false;
        state.jobs.pop_front();
    }
}
