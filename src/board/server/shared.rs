use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::Semaphore;

use super::{guard::Guard, limits::Timeouts, lru::LruCache, room::Services, rooms::Rooms};
use crate::board::game::GameFile;

/// What all requests share.
pub(super) struct Server {
    pub guard: Guard,
    pub services: Arc<Services>,
    pub rooms: Rooms,
    /// Files that have been opened to look at.
    pub files: Mutex<LruCache<Arc<GameFile>>>,
    pub sockets: Semaphore,
    pub timeouts: Timeouts,
}
