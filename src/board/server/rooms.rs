//! The open games. Each has one room, which all of its connections share.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use tokio::sync::Mutex;

use super::{
    guard::{Seats, Token},
    limits,
    lru::LruCache,
    room::{RoomHost, Services},
};
use crate::board::game::{CreatedGame, GameState, Refusal, require};

pub(super) struct Rooms {
    services: Arc<Services>,
    /// A room lasts while anybody is in it, or its clock runs.
    open: Mutex<HashMap<String, Weak<RoomHost>>>,
    /// Drafts have no file to be opened from, so their rooms are held here.
    drafts: parking_lot::Mutex<LruCache<Arc<RoomHost>>>,
}

impl Rooms {
    pub fn new(services: Arc<Services>) -> Rooms {
        Rooms { services, open: Mutex::default(), drafts: LruCache::new(limits::DRAFTS).into() }
    }

    pub async fn create(&self, game: GameState) -> Result<CreatedGame, Refusal> {
        let (id, seats) = (Token::new(), Seats::new());
        let created = CreatedGame { id: id.as_str().to_owned(), token: seats.host_token.as_str().to_owned() };
        match game.is_draft() {
            true => self.drafts.lock().insert(id.clone(), RoomHost::new(id, game, seats, self.services.clone())),
            false => self.services.store.create(&id, game.saved(), &seats).await?,
        }
        Ok(created)
    }

    fn find(&self, open: &HashMap<String, Weak<RoomHost>>, id: &Token) -> Option<Arc<RoomHost>> {
        self.drafts.lock().get(id).or_else(|| open.get(id.as_str())?.upgrade())
    }

    /// The game's room, which is opened if need be.
    pub async fn open(&self, id: &Token) -> Result<Arc<RoomHost>, Refusal> {
        let mut open = self.open.lock().await;
        open.retain(|_, room| room.strong_count() > 0);
        let room = match self.find(&open, id) {
            Some(room) => room,
            None => {
                let counts = |id: &&String| !self.drafts.lock().contains(id);
                let full = format!("{} games are open already, which is the limit.", limits::OPEN_GAMES);
                require(open.keys().filter(counts).count() < limits::OPEN_GAMES, full)?;
                let (game, seats) = self.services.store.load(id)?;
                RoomHost::new(id.clone(), game, seats, self.services.clone())
            }
        };
        open.insert(id.as_str().to_owned(), Arc::downgrade(&room));
        Ok(room)
    }

    /// The game as it stands, whether it is open or not.
    pub async fn game(&self, id: &Token) -> Result<GameState, Refusal> {
        let room = self.find(&*self.open.lock().await, id);
        let Some(room) = room else { return Ok(self.services.store.load(id)?.0) };
        room.with_game(GameState::clone).await
    }

    pub async fn delete(&self, id: &Token) -> Result<(), Refusal> {
        let open = self.open.lock().await;
        let Some(room) = self.find(&open, id) else { return self.services.store.delete(id) };
        room.delete().await?;
        self.drafts.lock().remove(id);
        Ok(())
    }
}
