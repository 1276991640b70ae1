//! Engine subprocesses, each on a thread of its own, started on demand and restarted after a fault.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    time::Duration,
};

use parking_lot::Mutex;
use tokio::sync::{Semaphore, SemaphorePermit, oneshot};

use super::limits;
use crate::{
    board::game::{Errand, Inquiry, Refusal},
    client::{Client, Fault, Launch, uci::Identity},
};

/// How long a reply may take beyond the time that was asked for.
const GRACE: Duration = Duration::from_secs(10);
const ATTEMPTS: usize = 3;
const ANALYSE_MODE: &str = "UCI_AnalyseMode";
const NOT_RUNNING: &str = "The engine is not running.";

type Job = Box<dyn FnOnce(&mut Slot) + Send>;

/// Setting it ends a search, and skips those that were to follow.
#[derive(Clone, Default)]
pub(super) struct Stop(Arc<AtomicBool>);

impl Stop {
    pub fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

pub(super) struct Pool {
    /// The one that was used last is taken first, so that few are started and their tables stay of use.
    idle: Mutex<Vec<mpsc::Sender<Job>>>,
    free: Semaphore,
    /// Whoever analyses holds one of these while it waits for and uses an engine.
    pub analyses: Semaphore,
}

/// The sole use of an engine that is running.
pub(super) struct Lease<'a> {
    pool: &'a Pool,
    jobs: mpsc::Sender<Job>,
    _permit: SemaphorePermit<'a>,
}

struct Slot {
    launch: Launch,
    engine: Option<(Client, Identity)>,
}

impl Pool {
    pub fn new(launch: &Launch) -> io::Result<Pool> {
        let start = |_| {
            let ((sender, jobs), mut slot) = (mpsc::channel::<Job>(), Slot { launch: launch.clone(), engine: None });
            std::thread::Builder::new().spawn(move || jobs.iter().for_each(|job| job(&mut slot))).map(|_| sender)
        };
        Ok(Pool {
            idle: Mutex::new((0..limits::ENGINES).map(start).collect::<io::Result<_>>()?),
            free: Semaphore::new(limits::ENGINES),
            analyses: Semaphore::new(limits::ANALYSES),
        })
    }

    /// Starts an engine and ends it, since games between people need none.
    pub async fn try_one(&self) -> Result<(), Refusal> {
        let end = |slot: &mut Slot| {
            slot.engine = None;
            Ok(())
        };
        self.lease().await?.run(end).await
    }

    /// Waits its turn for an engine.
    pub async fn lease(&self) -> Result<Lease<'_>, Refusal> {
        let permit = self.free.acquire().await.map_err(|_| NOT_RUNNING)?;
        let lease = Lease { pool: self, jobs: self.idle.lock().pop().ok_or(NOT_RUNNING)?, _permit: permit };
        lease.run(|slot| slot.persist(|_, _| Ok(()))).await?;
        Ok(lease)
    }
}

impl Lease<'_> {
    async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Slot) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let (sender, result) = oneshot::channel();
        // If the job cannot be sent it is dropped, and the wait below says so.
        let _ = self.jobs.send(Box::new(move |slot| drop(sender.send(work(slot)))));
        result.await.map_err(|_| NOT_RUNNING)?
    }

    /// Runs an inquiry, and returns its last answer but for those that `pass_on` has taken. Its first search is always
    /// made, however soon it is stopped.
    pub async fn conduct<I: Inquiry>(
        &self,
        mut inquiry: I,
        stop: &Stop,
        mut pass_on: impl FnMut(I::Answer) -> Option<I::Answer> + Send + 'static,
    ) -> Result<Option<I::Answer>, Refusal> {
        let stop = stop.clone();
        self.run(move |slot| {
            let mut last = None;
            while let Some(errand) = inquiry.next_errand() {
                inquiry = slot.persist(|client, identity| {
                    let mut attempt = inquiry.clone();
                    search(client, identity, &errand, &stop, |line| {
                        last = attempt.hear(line).and_then(&mut pass_on).or(last.take());
                    })?;
                    Ok(attempt)
                })?;
                if stop.is_set() {
                    break;
                }
            }
            Ok(last)
        })
        .await
    }

    /// Runs an inquiry that has one answer.
    pub async fn answer<I: Inquiry>(&self, inquiry: I, stop: &Stop) -> Result<I::Answer, Refusal> {
        self.conduct(inquiry, stop, Some).await?.ok_or_else(|| "The engine gave no answer.".into())
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.pool.idle.lock().push(self.jobs.clone());
    }
}

fn search(
    client: &mut Client,
    identity: &Identity,
    errand: &Errand,
    stop: &Stop,
    mut on_line: impl FnMut(&str),
) -> Result<(), Fault> {
    if identity.option(ANALYSE_MODE).is_some() {
        client.send(format!("setoption name {ANALYSE_MODE} value {}", errand.is_analysis));
    }
    client.send(&errand.commands);
    client.stop_request = Some(stop.0.clone());
    client.read_until(errand.longest + GRACE, |line| {
        on_line(line);
        Errand::ends_with(line).then_some(())
    })?;
    client.stop_request = None;
    Ok(())
}

impl Slot {
    /// After a fault, `work` is run again on a fresh engine.
    fn persist<T>(&mut self, mut work: impl FnMut(&mut Client, &Identity) -> Result<T, Fault>) -> Result<T, Refusal> {
        let first = self.attempt(&mut work);
        (1..ATTEMPTS).fold(first, |result, _| result.or_else(|_| self.attempt(&mut work)))
    }

    fn attempt<T>(&mut self, work: impl FnOnce(&mut Client, &Identity) -> Result<T, Fault>) -> Result<T, Refusal> {
        let program = self.launch.program.display();
        let failed = |fault: Fault| {
            log::warn!("the engine {program} {fault}");
            Refusal(format!("The engine {fault}."))
        };
        let (mut client, identity) = match self.engine.take() {
            Some(engine) => engine,
            None => {
                let spawned = Client::spawn(&self.launch, Arc::default());
                let mut client = spawned.map_err(|error| format!("Cannot start the engine {program}: {error}"))?;
                let identity = client.handshake().map_err(failed)?;
                client.set_options(&[("Hash".to_owned(), limits::ENGINE_HASH.to_string())]).map_err(failed)?;
                (client, identity)
            }
        };
        let result = work(&mut client, &identity).map_err(failed)?;
        self.engine = Some((client, identity));
        Ok(result)
    }
}
