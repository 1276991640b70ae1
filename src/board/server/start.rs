use std::{io, net::SocketAddr, path::PathBuf, sync::Arc};

use tokio::{net::TcpListener, sync::Semaphore};

use super::{
    engines::Pool,
    guard::{Guard, HostName},
    http,
    limits::{self, Timeouts},
    lru::LruCache,
    room::Services,
    rooms::Rooms,
    routes,
    shared::Server,
    store::Store,
};
use crate::{board::game::Refusal, client::Launch};

pub(crate) struct Config {
    pub address: SocketAddr,
    /// Names that the server answers to, besides its addresses.
    pub host_names: Vec<HostName>,
    pub engine: Launch,
    pub data: PathBuf,
    /// Shortens the connections' timeouts, so that tests need not wait them out.
    pub timeout_divisor: u32,
}

/// Serves until the process ends. `on_ready` gets the host's link.
pub(crate) fn serve(config: Config, on_ready: impl FnOnce(&str)) -> Result<(), Refusal> {
    let failed = |error: io::Error| Refusal(format!("cannot serve on {}: {error}", config.address));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?;
    runtime.block_on(async {
        let listener = TcpListener::bind(config.address).await.map_err(failed)?;
        let store = Store::open(config.data.clone())?;
        let guard = Guard::new(listener.local_addr().map_err(failed)?, &config.host_names, store.host_token()?);
        let engines = Pool::new(config.engine);
        // An engine that cannot start is reported now. It is ended again, since games between people need none.
        drop(engines.lease(false).await?);
        let services = Arc::new(Services { store, engines });
        let timeouts = Timeouts::divided_by(config.timeout_divisor);
        let server = Arc::new(Server {
            timeouts,
            guard,
            rooms: Rooms::new(services.clone()),
            services,
            files: LruCache::new(limits::OPENED_FILES).into(),
            sockets: Semaphore::new(limits::SOCKETS),
        });
        on_ready(&server.guard.host_link());
        http::serve(listener, routes::router(server), timeouts).await;
        Ok(())
    })
}
