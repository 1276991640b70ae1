//! One browser's connection to one game.

use std::sync::Arc;

use axum::extract::ws::WebSocket;
use serde::Deserialize;
use tokio::{sync::mpsc, time::timeout};

use super::{guard::Token, limits, room::RoomHost, runtime::now, shared::Server, wire::JsonSocket};
use crate::board::game::{ClientId, GameState, Input, Mode, Refusal, Reply, Role};

/// The first message. Without a token, the browser watches.
#[derive(Deserialize)]
struct Join {
    game: Token,
    token: Option<String>,
}

pub(super) async fn serve(server: Arc<Server>, socket: WebSocket) {
    let mut socket = JsonSocket::new(socket, server.timeouts);
    let served = async {
        let full = || format!("The server has {} connections, which is its limit.", limits::SOCKETS);
        let _permit = server.sockets.try_acquire().map_err(|_| full())?;
        let first =
            timeout(server.timeouts.message, socket.receive::<Join>()).await.map_err(|_| "No game was named.")?;
        let Some(join) = first? else { return Ok(()) };
        let room = server.rooms.open(&join.game).await?;
        let role = room.seats.role_of(join.token.as_deref(), room.with_game(GameState::mode).await?)?;
        let (sender, replies) = mpsc::unbounded_channel();
        let client = room.join(role, sender).await?;
        let result = relay(&mut socket, &server, &room, (client, role), replies).await;
        room.handle(Input::Leave { client }).await;
        result
    };
    if let Err(refusal) = served.await {
        socket.refuse(refusal).await;
    }
}

/// Passes messages between the browser and the room until the browser goes.
async fn relay(
    socket: &mut JsonSocket,
    server: &Server,
    room: &Arc<RoomHost>,
    (client, role): (ClientId, Role),
    mut replies: mpsc::UnboundedReceiver<Reply>,
) -> Result<(), Refusal> {
    let mut changes = room.changes.subscribe();
    changes.mark_changed();
    loop {
        // A new view goes before any reply, so that a page has the changed game by the time that it is told `done`.
        let reply = tokio::select! {
            biased;
            _ = changes.changed() => {
                let mut view = room.with_game(|game| game.view(role, now())).await?;
                if role == Role::Host {
                    view.invitation = (view.mode == Mode::Remote).then(|| room.seats.guest_token.as_str().to_owned());
                    view.outside_origin = server.guard.outside_origin();
                }
                Reply::Game(view.into())
            }
            Some(reply) = replies.recv() => reply,
            request = socket.receive() => {
                let Some(request) = request? else { return Ok(()) };
                room.handle(Input::Request { client, request, unused_id: Token::new().as_str().to_owned() }).await;
                continue;
            }
        };
        if !socket.send(&reply).await {
            return Ok(());
        }
    }
}
