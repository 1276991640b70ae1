//! The board in a browser. It is a client of the protocol like any other: it asks an engine subprocess for every legal
//! move, score and result.

mod advice;
mod engines;
mod files;
mod guard;
mod limits;
mod oracle;
mod page;
mod room;
mod routes;
mod socket;
mod store;
mod table;
mod view;

use std::{
    collections::HashMap,
    io,
    net::SocketAddr,
    path::PathBuf,
    sync::{Arc, Weak},
};

use axum::serve::ListenerExt;
use tokio::{
    net::TcpListener,
    sync::{Mutex, Semaphore},
};

use crate::client::Launch;

pub(crate) struct Config {
    pub address: SocketAddr,
    /// Names that the server answers to, besides its addresses.
    pub host_names: Vec<String>,
    pub engine: Launch,
    pub data: PathBuf,
}

/// Why the server would not do something, in words for the person who asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Refusal(String);

impl From<String> for Refusal {
    fn from(words: String) -> Refusal {
        Refusal(words)
    }
}

impl From<&str> for Refusal {
    fn from(words: &str) -> Refusal {
        Refusal(words.to_owned())
    }
}

fn require(condition: bool, otherwise: &str) -> Result<(), Refusal> {
    if condition { Ok(()) } else { Err(otherwise.into()) }
}

struct Server {
    guard: guard::Guard,
    store: store::Store,
    oracle: oracle::Oracle,
    searchers: engines::Pool,
    /// Analysis may hold all of the searchers but one, which is left for the computer's moves.
    analyses: Semaphore,
    connections: Semaphore,
    /// The games that somebody has open.
    rooms: Mutex<HashMap<String, Weak<room::Room>>>,
}

/// Serves until the process ends. `on_ready` gets the host's link.
pub(crate) fn serve(config: Config, on_ready: impl FnOnce(&str)) -> Result<(), Refusal> {
    let failed = |error: io::Error| Refusal(format!("cannot serve on {}: {error}", config.address));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?;
    runtime.block_on(async {
        let listener = TcpListener::bind(config.address).await.map_err(failed)?;
        let store = store::Store::open(config.data.clone())?;
        let guard = guard::Guard::new(listener.local_addr().map_err(failed)?, &config.host_names, store.host_token()?);
        let server = Arc::new(Server {
            guard,
            store,
            oracle: oracle::Oracle::start(&config.engine).await?,
            searchers: engines::Pool::new(&config.engine, limits::SEARCHERS, limits::SEARCHER_HASH).map_err(failed)?,
            analyses: Semaphore::new(limits::SEARCHERS - 1),
            connections: Semaphore::new(limits::CONNECTIONS),
            rooms: Mutex::default(),
        });
        on_ready(&server.guard.host_link());
        // Without this, a small message can wait 40 ms for the last one's acknowledgement.
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        axum::serve(listener, routes::router(server)).await.map_err(failed)
    })
}
