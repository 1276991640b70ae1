//! Accepts connections. `axum::serve` would wait for ever for a request that is half sent.

use std::sync::Arc;

use axum::{Router, serve::Listener};
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{net::TcpListener, sync::Semaphore};

use super::limits::{self, Timeouts};

/// Never returns. Past the limit, a new connection waits until another has ended.
pub(super) async fn serve(mut listener: TcpListener, router: Router, timeouts: Timeouts) {
    let permits = Arc::new(Semaphore::new(limits::HTTP_CONNECTIONS));
    while let Ok(permit) = permits.clone().acquire_owned().await {
        let (stream, _) = Listener::accept(&mut listener).await;
        // Without this, a small message can wait 40 ms for the last one's acknowledgement.
        let _ = stream.set_nodelay(true);
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(timeouts.headers)
            .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router.clone()))
            .with_upgrades();
        tokio::spawn(async move {
            if let Err(error) = connection.await {
                log::debug!("a connection ended: {error}");
            }
            drop(permit);
        });
    }
}
