//! One browser's connection to one game.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use axum::extract::ws::{Message, WebSocket};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tokio::{sync::mpsc, task::JoinHandle, time::timeout};

use super::{
    Refusal, Server,
    advice::Question,
    guard::Token,
    limits::{self, RateLimit},
    require,
    room::{Action, Room},
    table::Role,
    view,
};

/// How long a browser may take to say which game it wants, or to take a message.
const PATIENCE: Duration = Duration::from_secs(10);
/// Pings find connections that died without a word, and keep tunnels from closing idle ones.
const PING_INTERVAL: Duration = Duration::from_secs(20);

/// The first message. Without a token, the browser watches.
#[derive(Deserialize)]
struct Join {
    game: Token,
    token: Option<String>,
}

/// Requests that change nothing, so that a watcher may make them too.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Request {
    View {
        ply: usize,
    },
    Analyse {
        id: u64,
        ply: usize,
        graph: Vec<usize>,
    },
    Hint {
        id: u64,
        ply: usize,
    },
    StopAnalysis,
    #[serde(untagged)]
    Act(Action),
}

pub(super) async fn serve(server: Arc<Server>, socket: WebSocket) {
    let mut wire = Wire { socket, rate: RateLimit::new() };
    let served = async {
        let full = || format!("The server has {} connections, which is its limit.", limits::CONNECTIONS);
        let _permit = server.connections.try_acquire().map_err(|_| full())?;
        let first = timeout(PATIENCE, wire.receive::<Join>()).await.map_err(|_| "No game was named.")?;
        let Some(join) = first? else { return Ok(()) };
        let room = Room::open(&server, &join.game).await?;
        let role = room.state.lock().await.table.role_of(join.token.as_deref())?;
        room.count_presence(role, true).await;
        let result = Connection::run(&mut wire, &room, role).await;
        room.count_presence(role, false).await;
        result
    };
    if let Err(Refusal(message)) = served.await {
        wire.send(&json!({ "type": "refused", "message": message })).await;
        let _ = timeout(PATIENCE, wire.socket.send(Message::Close(None))).await;
        // Closing with input unread would reset the connection, and the refusal could be lost.
        let _ = timeout(Duration::from_secs(1), async { while let Some(Ok(_)) = wire.socket.recv().await {} }).await;
    }
}

struct Wire {
    socket: WebSocket,
    rate: RateLimit,
}

impl Wire {
    /// `None` once the browser has gone. An error ends the connection.
    async fn receive<T: DeserializeOwned>(&mut self) -> Result<Option<T>, Refusal> {
        let too_long = || format!("A message may have at most {} KiB.", limits::MESSAGE_BYTES >> 10);
        while let Some(message) = self.socket.recv().await {
            require(
                self.rate.allows(),
                &format!("Too many messages: the limit is {} a second.", RateLimit::PER_SECOND),
            )?;
            match message.map_err(|_| too_long())? {
                Message::Text(text) => {
                    return serde_json::from_str(&text)
                        .map_err(|_| "The message is not one that the server knows.".into());
                }
                Message::Binary(_) => return Err("Messages are JSON text.".into()),
                Message::Ping(_) | Message::Pong(_) | Message::Close(_) => {}
            }
        }
        Ok(None)
    }

    /// False if the browser has gone, or takes too long.
    async fn send(&mut self, message: &Value) -> bool {
        self.send_raw(Message::text(message.to_string())).await
    }

    async fn send_raw(&mut self, message: Message) -> bool {
        matches!(timeout(PATIENCE, self.socket.send(message)).await, Ok(Ok(())))
    }
}

struct Connection<'a> {
    room: &'a Arc<Room>,
    role: Role,
    answers: mpsc::Sender<Value>,
    /// The one search that this browser has running, and the flag that stops it.
    question: Option<(Arc<AtomicBool>, JoinHandle<()>)>,
}

impl Connection<'_> {
    async fn run(wire: &mut Wire, room: &Arc<Room>, role: Role) -> Result<(), Refusal> {
        let ((answers, mut answered), mut changes) = (mpsc::channel(64), room.changes.subscribe());
        let mut connection = Connection { room, role, answers, question: None };
        let mut pings = tokio::time::interval(PING_INTERVAL);
        changes.mark_changed();
        loop {
            let is_connected = tokio::select! {
                _ = changes.changed() => wire.send(&connection.show().await?).await,
                Some(answer) = answered.recv() => wire.send(&answer).await,
                _ = pings.tick() => wire.send_raw(Message::Ping(Default::default())).await,
                request = wire.receive() => match request? {
                    None => false,
                    Some(request) => match connection.handle(request).await {
                        Ok(None) => true,
                        Ok(Some(reply)) => wire.send(&reply).await,
                        Err(refusal) => wire.send(&error(&refusal)).await,
                    },
                },
            };
            if !is_connected {
                return Ok(());
            }
        }
    }

    async fn show(&self) -> Result<Value, Refusal> {
        let state = self.room.state.lock().await;
        require(!state.deleted, "The game has been deleted.")?;
        // A take-back can revive a finished game.
        if !state.table.allows_help() {
            self.stop_question();
        }
        Ok(view::game(self.room, &state, self.role))
    }

    async fn handle(&mut self, request: Request) -> Result<Option<Value>, Refusal> {
        match request {
            Request::Act(action) => self.room.act(self.role, action).await?,
            Request::View { ply } => {
                let setup = self.room.state.lock().await.setup(ply)?;
                let situation = self.room.server.oracle.describe(setup).await?;
                return Ok(Some(json!({ "type": "position", "situation": situation })));
            }
            Request::Analyse { id, ply, graph } => self.ask(id, ply, false, &graph).await?,
            Request::Hint { id, ply } => self.ask(id, ply, true, &[]).await?,
            Request::StopAnalysis => self.stop_question(),
        }
        Ok(None)
    }

    async fn ask(&mut self, id: u64, ply: usize, is_hint: bool, graph: &[usize]) -> Result<(), Refusal> {
        let state = self.room.state.lock().await;
        require(state.table.allows_help(), "The engine's help is off during a game between two people.")?;
        // The game may have moved on since the browser asked, and then it will ask again.
        let Ok(setup) = state.setup(ply) else { return Ok(()) };
        let graph =
            graph.iter().take(state.history.len() + 1).filter_map(|&ply| Some((ply, state.setup(ply).ok()?))).collect();
        let question = Question { id, setup, is_hint, graph };

        self.stop_question();
        let (earlier, stop) = (self.question.take(), Arc::<AtomicBool>::default());
        let (server, answers, own_stop) = (self.room.server.clone(), self.answers.clone(), stop.clone());
        let task = tokio::spawn(async move {
            if let Some((_, earlier)) = earlier {
                let _ = earlier.await;
            }
            if !own_stop.load(Ordering::Relaxed)
                && let Err(refusal) = question.answer(&server, own_stop, answers.clone()).await
            {
                let _ = answers.send(error(&refusal)).await;
            }
        });
        self.question = Some((stop, task));
        Ok(())
    }

    fn stop_question(&self) {
        self.question.iter().for_each(|(stop, _)| stop.store(true, Ordering::Relaxed));
    }
}

impl Drop for Connection<'_> {
    fn drop(&mut self) {
        self.stop_question();
    }
}

fn error(refusal: &Refusal) -> Value {
    json!({ "type": "error", "message": refusal.0 })
}
