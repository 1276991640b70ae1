//! A pool of engine subprocesses, which are started on demand. One that has failed is dropped, which kills it.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use parking_lot::Mutex;
use tokio::sync::{Notify, Semaphore, SemaphorePermit, mpsc::Sender};

use super::{limits, runtime::run_blocking};
use crate::{
    board::game::{Refusal, SearchRequest},
    client::{Client, Fault, Launch},
};

/// How long an engine's reply may take beyond the search's own time limit.
const GRACE: Duration = Duration::from_secs(10);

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
    launch: Launch,
    /// The engine that was used last is taken first, so that few are started and their hash tables stay useful.
    idle: Mutex<Vec<Client>>,
    engines: Semaphore,
    /// There are fewer of these than engines, so that analyses and reviews leave one for moves and hints.
    background: Semaphore,
}

/// The sole use of a running engine, for one search.
pub(super) struct Lease<'a> {
    pool: &'a Pool,
    client: Client,
    _permits: [Option<SemaphorePermit<'a>>; 2],
}

impl Pool {
    pub fn new(launch: Launch) -> Pool {
        let [engines, background] = [limits::ENGINES, limits::ANALYSES].map(Semaphore::new);
        Pool { launch, idle: Mutex::default(), engines, background }
    }

    /// Why a background search cannot start now, if it cannot.
    pub fn reason_to_wait(&self) -> Option<String> {
        (self.background.available_permits() == 0)
            .then(|| format!("{} positions are being analysed already. This one waits its turn.", limits::ANALYSES))
    }

    /// Waits for an engine to be free, and starts one if none is idle.
    pub async fn lease(&self, is_background: bool) -> Result<Lease<'_>, Refusal> {
        let background = if is_background { self.background.acquire().await.ok() } else { None };
        let _permits = [self.engines.acquire().await.ok(), background];
        let (idle, launch) = (self.idle.lock().pop(), self.launch.clone());
        let client = run_blocking(move || idle.map_or_else(|| start(&launch), Ok)).await?;
        Ok(Lease { pool: self, client, _permits })
    }
}

impl Lease<'_> {
    /// Runs a search to its end, and sends each line of its output to `lines`.
    pub async fn search(self, request: SearchRequest, stop: &Stop, lines: Sender<String>) -> Result<(), Refusal> {
        let Lease { pool, mut client, _permits } = self;
        client.stop_request = Some(stop.flag.clone());
        let search = move || {
            client.send(request.commands.join("\n"));
            let pass_on = |line: &str| {
                let _ = lines.blocking_send(line.to_owned());
                SearchRequest::is_last_line(line).then_some(())
            };
            client.read_until(request.time_limit + GRACE, pass_on).map_err(failure)?;
            Ok(client)
        };
        run_blocking(search).await.map(|client| pool.idle.lock().push(client))
    }
}

fn start(launch: &Launch) -> Result<Client, Refusal> {
    let spawned = Client::spawn(launch, Arc::default());
    let mut client =
        spawned.map_err(|error| format!("Cannot start the engine {}: {error}", launch.program.display()))?;
    client.handshake().map_err(failure)?;
    // This waits for `readyok`, so that no clock runs while the engine warms up.
    client.set_options(&[]).map_err(failure)?;
    Ok(client)
}

fn failure(fault: Fault) -> Refusal {
    log::warn!("the engine {fault}");
    Refusal(format!("The engine {fault}."))
}
