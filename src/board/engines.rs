//! Engine subprocesses, each on a thread of its own, started on demand and restarted after a fault.

use std::{
    io,
    sync::{Arc, Mutex, PoisonError, mpsc},
    time::Duration,
};

use tokio::sync::oneshot;

use super::Refusal;
use crate::client::{Client, Fault, Launch};

/// How long a reply may take beyond the time that was asked for.
pub(super) const GRACE: Duration = Duration::from_secs(10);
const ATTEMPTS: usize = 3;

type Job = Box<dyn FnOnce(&mut Slot) + Send>;

pub(super) struct Pool(mpsc::Sender<Job>);

struct Slot {
    launch: Launch,
    hash: u32,
    client: Option<Client>,
}

impl Pool {
    pub fn new(launch: &Launch, engines: usize, hash: u32) -> io::Result<Pool> {
        let (sender, jobs) = mpsc::channel::<Job>();
        for jobs in std::iter::repeat_n(Arc::new(Mutex::new(jobs)), engines) {
            let mut slot = Slot { launch: launch.clone(), hash, client: None };
            let next = move || jobs.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
            std::thread::Builder::new().spawn(move || std::iter::from_fn(next).for_each(|job| job(&mut slot)))?;
        }
        Ok(Pool(sender))
    }

    /// Runs `work` on the next free engine. After a fault it is run again, on a fresh one.
    pub async fn run<T: Send + 'static>(
        &self,
        mut work: impl FnMut(&mut Client) -> Result<T, Fault> + Send + 'static,
    ) -> Result<T, Refusal> {
        let (sender, result) = oneshot::channel();
        let job = move |slot: &mut Slot| {
            let first = slot.attempt(&mut work);
            let _ = sender.send((1..ATTEMPTS).fold(first, |result, _| result.or_else(|_| slot.attempt(&mut work))));
        };
        // If the job cannot be sent it is dropped, and the wait below says so.
        let _ = self.0.send(Box::new(job));
        result.await.map_err(|_| "The engine is not running.")?
    }
}

impl Slot {
    fn attempt<T>(&mut self, work: impl FnOnce(&mut Client) -> Result<T, Fault>) -> Result<T, Refusal> {
        let program = self.launch.program.display();
        let failed = |fault: Fault| {
            log::warn!("the engine {program} {fault}");
            Refusal(format!("The engine {fault}."))
        };
        let mut client = match self.client.take() {
            Some(client) => client,
            None => {
                let spawned = Client::spawn(&self.launch, Arc::default());
                let mut client = spawned.map_err(|error| format!("Cannot start the engine {program}: {error}"))?;
                client.handshake().map_err(failed)?;
                client.set_options(&[("Hash".to_owned(), self.hash.to_string())]).map_err(failed)?;
                client
            }
        };
        let result = work(&mut client).map_err(failed)?;
        client.stop_request = None;
        self.client = Some(client);
        Ok(result)
    }
}
