//! Hosts a [`Room`] on the server: carries out its effects with the disk, the engines and the sockets.

use std::{collections::HashMap, sync::Arc, time::Duration};

use tokio::{
    sync::{Mutex, mpsc, watch},
    task::AbortHandle,
    time::sleep,
};

use super::{
    engines::{Pool, Stop},
    guard::{Seats, Token},
    runtime::now,
    store::Store,
};
use crate::board::game::{
    ClientId, Effect, GameState, Input, Refusal, Reply, Role, Room, Saved, SearchId, SearchRequest,
};

pub(super) struct Services {
    pub store: Store,
    pub engines: Pool,
}

pub(super) struct RoomHost {
    pub seats: Seats,
    /// Tells the connections that there is a new view to send. A slow connection skips to the latest.
    pub changes: watch::Sender<()>,
    id: Token,
    services: Arc<Services>,
    /// It is held while a change is saved. `None` once the game has been deleted.
    state: Mutex<Option<State>>,
}

struct State {
    room: Room,
    clients: HashMap<ClientId, mpsc::UnboundedSender<Reply>>,
    last_client: ClientId,
    searches: HashMap<SearchId, Arc<Stop>>,
    timer: Option<AbortHandle>,
}

const DELETED: &str = "The game has been deleted.";

impl RoomHost {
    pub fn new(id: Token, game: GameState, seats: Seats, services: Arc<Services>) -> Arc<RoomHost> {
        let (clients, searches) = Default::default();
        let state = Mutex::new(Some(State { room: Room::new(game), clients, last_client: 0, searches, timer: None }));
        Arc::new(RoomHost { seats, changes: watch::Sender::new(()), id, services, state })
    }

    pub async fn with_game<T>(&self, read: impl FnOnce(&GameState) -> T) -> Result<T, Refusal> {
        Ok(read(self.state.lock().await.as_ref().ok_or(DELETED)?.room.game()))
    }

    /// Adds a connection, which gets its replies through `replies`. It must end with [`Input::Leave`].
    pub async fn join(
        self: &Arc<Self>,
        role: Role,
        replies: mpsc::UnboundedSender<Reply>,
    ) -> Result<ClientId, Refusal> {
        let client = {
            let mut state = self.state.lock().await;
            let state = state.as_mut().ok_or(DELETED)?;
            state.last_client += 1;
            state.clients.retain(|_, replies| !replies.is_closed());
            state.clients.insert(state.last_client, replies);
            state.last_client
        };
        self.handle(Input::Join { client, role }).await;
        Ok(client)
    }

    pub async fn delete(&self) -> Result<(), Refusal> {
        let mut state = self.state.lock().await;
        if !state.as_ref().ok_or(DELETED)?.room.game().is_draft() {
            self.services.store.delete(&self.id)?;
        }
        state.take().iter().flat_map(|state| state.searches.values()).for_each(|stop| stop.set());
        self.changes.send_replace(());
        Ok(())
    }

    pub async fn handle(self: &Arc<Self>, input: Input) {
        let mut state = self.state.lock().await;
        let Some(state) = state.as_mut() else { return };
        if let Input::SearchEnded { search, .. } = &input {
            state.searches.remove(search);
        }
        let mut next_input = Some(input);
        while let Some(input) = next_input.take() {
            for effect in state.room.handle(input, now()) {
                match effect {
                    Effect::Save { is_draft: true, .. } => next_input = Some(Input::Saved { error: None }),
                    Effect::Save { game, rematch, .. } => {
                        let saved = self.save(*game, state.room.game().is_draft(), rematch).await;
                        let error = saved.inspect_err(|error| log::warn!("{error}")).err();
                        next_input = Some(Input::Saved { error });
                    }
                    Effect::Show => self.changes.send_replace(()),
                    Effect::Reply { client, reply } => drop(state.clients.get(&client).map(|to| to.send(reply))),
                    Effect::Search { search, request, is_background } => {
                        let stop = state.searches.entry(search).or_default().clone();
                        self.spawn_search(search, request, is_background, stop);
                    }
                    Effect::StopSearch { search } => state.searches.get(&search).iter().for_each(|stop| stop.set()),
                    Effect::SetTimer { millis } => {
                        let timer = millis.map(|millis| self.spawn_timer(Duration::from_millis(millis)));
                        std::mem::replace(&mut state.timer, timer).iter().for_each(AbortHandle::abort);
                    }
                }
            }
        }
    }

    async fn save(&self, game: Saved, is_new: bool, rematch: Option<(String, Box<Saved>)>) -> Result<(), Refusal> {
        let store = &self.services.store;
        if let Some((id, rematch)) = rematch {
            store.create(&id.try_into()?, *rematch, &self.seats).await?;
        }
        if is_new {
            store.create(&self.id, game, &self.seats).await
        } else {
            store.save(&self.id, game, &self.seats).await
        }
    }

    fn spawn_timer(self: &Arc<Self>, wait: Duration) -> AbortHandle {
        let host = self.clone();
        let timer = tokio::spawn(async move {
            sleep(wait).await;
            // This is a task of its own, since aborting the timer must never cut a save short.
            tokio::spawn(async move { host.handle(Input::Timer).await });
        });
        timer.abort_handle()
    }

    fn spawn_search(self: &Arc<Self>, search: SearchId, request: SearchRequest, is_background: bool, stop: Arc<Stop>) {
        let host = self.clone();
        tokio::spawn(async move {
            let error = host.search(search, request, is_background, &stop).await.err();
            host.handle(Input::SearchEnded { search, error }).await;
        });
    }

    async fn search(
        self: &Arc<Self>,
        search: SearchId,
        request: SearchRequest,
        is_background: bool,
        stop: &Stop,
    ) -> Result<(), Refusal> {
        let engines = &self.services.engines;
        if let Some(message) = engines.reason_to_wait().filter(|_| is_background) {
            self.handle(Input::SearchQueued { search, message }).await;
        }
        let engine = tokio::select! {
            biased;
            () = stop.wait() => return Ok(()),
            engine = engines.lease(is_background) => engine?,
        };
        self.handle(Input::SearchStarted { search }).await;
        let (sender, mut lines) = mpsc::channel(64);
        let pass_on = async {
            while let Some(line) = lines.recv().await {
                self.handle(Input::SearchOutput { search, line }).await;
            }
        };
        tokio::join!(engine.search(request, stop, sender), pass_on).0
    }
}
