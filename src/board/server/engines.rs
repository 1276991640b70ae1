//! A pool of engine subprocesses. Each has a thread of its own, and is started on demand and again after a fault.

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
use tokio::sync::{Notify, Semaphore, SemaphorePermit, mpsc::Sender, oneshot};

use super::limits;
use crate::{
    board::game::{Refusal, SearchRequest},
    client::{Client, Fault, Launch},
};

/// How long an engine's reply may take beyond the search's own time limit.
const GRACE: Duration = Duration::from_secs(10);
const NOT_RUNNING: &str = "The engine is not running.";

type Job = Box<dyn FnOnce(&mut Worker) + Send>;

/// Ends a search, whether it runs or still waits for an engine.
#[derive(Default)]
pub(super) struct Stop {
    flag: Arc<AtomicBool>,
    notify: Notify,
}

impl Stop {
    pub fn set(&self) {
        self.flag.store(true, Ordering::Relaxed);
        self.notify.notify_one();
    }

    pub async fn wait(&self) {
        self.notify.notified().await;
    }
}

pub(super) struct Pool {
    /// The engine that was used last is taken first, so that few are started and their hash tables stay useful.
    idle: Mutex<Vec<mpsc::Sender<Job>>>,
    engines: Semaphore,
    /// There are fewer of these than engines, so that analyses and reviews leave one for moves and hints.
    background: Semaphore,
}

/// The sole use of an engine that is running.
pub(super) struct Lease<'a> {
    pool: &'a Pool,
    jobs: mpsc::Sender<Job>,
    _permits: (SemaphorePermit<'a>, Option<SemaphorePermit<'a>>),
}

struct Worker {
    launch: Launch,
    engine: Option<Client>,
}

impl Pool {
    pub fn new(launch: &Launch) -> io::Result<Pool> {
        let start = |_| {
            let ((sender, jobs), mut worker) =
                (mpsc::channel::<Job>(), Worker { launch: launch.clone(), engine: None });
            std::thread::Builder::new().spawn(move || jobs.iter().for_each(|job| job(&mut worker))).map(|_| sender)
        };
        Ok(Pool {
            idle: Mutex::new((0..limits::ENGINES).map(start).collect::<io::Result<_>>()?),
            engines: Semaphore::new(limits::ENGINES),
            background: Semaphore::new(limits::ANALYSES),
        })
    }

    /// Checks that an engine can start. It is ended again, since games between people need none.
    pub async fn check_engine(&self) -> Result<(), Refusal> {
        let end = |worker: &mut Worker| {
            worker.engine = None;
            Ok(())
        };
        self.lease(false).await?.run(end).await
    }

    /// Why a background search cannot start now, if it cannot.
    pub fn reason_to_wait(&self) -> Option<String> {
        (self.background.available_permits() == 0)
            .then(|| format!("{} positions are being analysed already. This one waits its turn.", limits::ANALYSES))
    }

    /// Waits for an engine to be free, and starts it if need be.
    pub async fn lease(&self, is_background: bool) -> Result<Lease<'_>, Refusal> {
        let background = if is_background { self.background.acquire().await.ok() } else { None };
        let permit = self.engines.acquire().await.map_err(|_| NOT_RUNNING)?;
        let jobs = self.idle.lock().pop().ok_or(NOT_RUNNING)?;
        let lease = Lease { pool: self, jobs, _permits: (permit, background) };
        lease.run(|worker| worker.with_engine(|_| Ok(()))).await?;
        Ok(lease)
    }
}

impl Lease<'_> {
    async fn run(&self, work: impl FnOnce(&mut Worker) -> Result<(), Refusal> + Send + 'static) -> Result<(), Refusal> {
        let (sender, result) = oneshot::channel();
        // A job that cannot be sent is dropped with its sender, which ends the wait below.
        let _ = self.jobs.send(Box::new(move |worker| drop(sender.send(work(worker)))));
        result.await.map_err(|_| NOT_RUNNING)?
    }

    /// Runs a search to its end, and sends each line of its output to `lines`.
    pub async fn search(&self, request: SearchRequest, stop: &Stop, lines: Sender<String>) -> Result<(), Refusal> {
        let stop = stop.flag.clone();
        let search = move |client: &mut Client| {
            client.send(request.commands.join("\n"));
            client.stop_request = Some(stop);
            client.read_until(request.time_limit + GRACE, |line| {
                let _ = lines.blocking_send(line.to_owned());
                SearchRequest::is_last_line(line).then_some(())
            })?;
            client.stop_request = None;
            Ok(())
        };
        self.run(|worker| worker.with_engine(search)).await
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.pool.idle.lock().push(self.jobs.clone());
    }
}

impl Worker {
    /// Starts the engine if it is not running. After a fault it is dropped, which kills it.
    fn with_engine(&mut self, work: impl FnOnce(&mut Client) -> Result<(), Fault>) -> Result<(), Refusal> {
        let program = self.launch.program.display();
        let failed = |fault: Fault| {
            log::warn!("the engine {program} {fault}");
            Refusal(format!("The engine {fault}."))
        };
        let mut client = match self.engine.take() {
            Some(client) => client,
            None => {
                let spawned = Client::spawn(&self.launch, Arc::default());
                let mut client = spawned.map_err(|error| format!("Cannot start the engine {program}: {error}"))?;
                client.handshake().map_err(failed)?;
                // This waits for `readyok`, so that no clock runs while the engine warms up.
                client.set_options(&[]).map_err(failed)?;
                client
            }
        };
        work(&mut client).map_err(failed)?;
        self.engine = Some(client);
        Ok(())
    }
}
