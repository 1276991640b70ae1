//! One browser's connection to one game.

use std::{sync::Arc, time::Duration};

use axum::extract::ws::WebSocket;
use serde::Deserialize;
use tokio::{sync::mpsc, time::timeout};

use super::{guard::Token, limits, questions::Desk, room::Room, shared::Server, time::now, wire::Wire};
use crate::board::game::{Envelope, Event, Mode, Refusal, Reply, Request, Response, Role};

/// How long a browser may take to say which game it wants.
const JOINING_TIME: Duration = Duration::from_secs(10);

/// The first message. Without a token, the browser watches.
#[derive(Deserialize)]
struct Join {
    game: Token,
    token: Option<String>,
}

pub(super) async fn serve(server: Arc<Server>, socket: WebSocket) {
    let mut wire = Wire::new(socket);
    let served = async {
        let full = || format!("The server has {} connections, which is its limit.", limits::SOCKETS);
        let _permit = server.sockets.try_acquire().map_err(|_| full())?;
        let first = timeout(JOINING_TIME, wire.receive::<Join>()).await.map_err(|_| "No game was named.")?;
        let Some(join) = first? else { return Ok(()) };
        let room = server.rooms.open(&join.game).await?;
        let role = room.seats.role_of(join.token.as_deref(), room.state.lock().await.game.mode())?;
        room.apply(Event::Arrived(role)).await?;
        let result = Connection::run(&mut wire, &server, &room, role).await;
        room.note(Event::Left(role)).await;
        result
    };
    if let Err(refusal) = served.await {
        wire.refuse(refusal).await;
    }
}

struct Connection<'a> {
    server: &'a Server,
    room: &'a Arc<Room>,
    role: Role,
    analysis: Desk,
    /// For hints and judgements, which do not wait for an analysis or end it.
    brief: Desk,
}

impl Connection<'_> {
    async fn run(wire: &mut Wire, server: &Server, room: &Arc<Room>, role: Role) -> Result<(), Refusal> {
        let ((answers, mut answered), mut changes) = (mpsc::channel(64), room.changes.subscribe());
        let [analysis, brief] = std::array::from_fn(|_| Desk::new(room.services.clone(), answers.clone()));
        let mut connection = Connection { server, room, role, analysis, brief };
        changes.mark_changed();
        loop {
            let reply = tokio::select! {
                _ = changes.changed() => Some(connection.show().await?),
                Some(answer) = answered.recv() => Some(answer),
                envelope = wire.receive() => {
                    let Some(envelope) = envelope? else { return Ok(()) };
                    let reply = connection.answer(envelope).await;
                    // A page has the changed game by the time that it is told `done`.
                    if matches!(reply, Some(Reply::Done { .. })) && changes.borrow_and_update().has_changed() {
                        wire.send(&connection.show().await?).await;
                    }
                    reply
                }
            };
            if let Some(reply) = reply
                && !wire.send(&reply).await
            {
                return Ok(());
            }
        }
    }

    async fn show(&self) -> Result<Reply, Refusal> {
        let state = self.room.state.lock().await;
        state.require_kept()?;
        let mut view = Box::new(state.game.view(self.role, now()));
        // A take-back can revive a finished game.
        if !view.help {
            self.analysis.stop();
            self.brief.stop();
        }
        if self.role == Role::Host {
            view.invitation = (view.mode == Mode::Remote).then(|| self.room.seats.guest_token.as_str().to_owned());
            view.outside_origin = self.server.guard.outside_origin();
        }
        Ok(Reply::Game(view))
    }

    async fn answer(&mut self, envelope: Envelope) -> Option<Reply> {
        let reference = envelope.reference.clone();
        let id = match envelope.request {
            Request::Analyse { id, .. } | Request::Hint { id, .. } | Request::Judge { id, .. } => Some(id),
            _ => None,
        };
        match self.handle(envelope).await {
            Ok(reply) => reply.or(reference.map(|reference| Reply::Done { reference })),
            Err(refusal) => Some(Reply::error(refusal, id, reference)),
        }
    }

    async fn handle(&mut self, envelope: Envelope) -> Result<Option<Reply>, Refusal> {
        let response = self.room.state.lock().await.game.respond(self.role, envelope)?;
        match response {
            Response::Reply(reply) => return Ok(Some(reply)),
            Response::Apply(event) => self.room.apply(event).await?,
            Response::Ask(question) if question.is_long() => self.analysis.ask(question),
            Response::Ask(question) => self.brief.ask(question),
            Response::StopAnalysis => self.analysis.stop(),
            Response::Nothing => {}
        }
        Ok(None)
    }
}
