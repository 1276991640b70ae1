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

/// The reader waits when this much is queued, so that a script of any length runs in little memory.
const USUAL_BYTES: usize = 2 << 20;
/// When no command has begun for so long, a `stop` may be what is needed, so the reader looks further for one.
const STALL: Duration = Duration::from_millis(20);
const STALLED_BYTES: usize = 64 << 20;
/// About what a command takes besides its text.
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
    /// In order, so the first is the one that is running or is next to.
    jobs: VecDeque<Arc<Job>>,
    /// How many commands have left the queue, and how many had when it last stalled.
    begun: u64,
    stalled_at: Option<u64>,
    /// The other thread is running a command.
    busy: bool,
    searching: bool,
    ended: bool,
}

impl State {
    fn is_full(&self) -> bool {
        let most = if self.stalled_at == Some(self.begun) { STALLED_BYTES } else { USUAL_BYTES };
        // A search that waits for `stop` must be able to get it, however much lies between.
        self.bytes > most && !(self.searching && self.jobs.front().is_some_and(|job| job.is_waiting()))
    }
}

#[derive(Default)]
pub(super) struct Inbox {
    state: Mutex<State>,
    has_command: Condvar,
    has_room: Condvar,
}

impl Inbox {
    /// Reads commands up to `quit` or the end of the input. A short one that finds the engine idle goes to `run_now`,
    /// since waking another thread would take longer than the command does.
    pub fn fill(&self, mut input: impl BufRead, stdout: &Stdout, run_now: impl Fn(Queued)) {
        while let Ok(Some(line)) = wire::read_line(&mut input) {
            let (request, bytes) = match line {
                WireLine::Text(text) => {
                    log::trace!("< {text}");
                    (Request::parse(&text), text.len())
                }
                WireLine::TooLong(start) => {
                    // A failure to read shows again at the next line.
                    let _ = input.skip_until(b'\n');
                    (Some(Request::rejected(&start, wire::too_long())), 0)
                }
            };
            let Some(request) = request else { continue };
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

    /// From here until [`Inbox::end_job`], `isready` is answered at once. So are those that are already queued.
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
