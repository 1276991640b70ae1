//! A WebSocket that carries JSON, within the limits, and notices when the other end has gone silent.

use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use serde::de::DeserializeOwned;
use tokio::time::{Instant, timeout, timeout_at};

use super::limits::{self, RateLimit, Timeouts};
use crate::board::game::{Refusal, Reply, require};

/// A browser that leaves this number of pings in a row unanswered has gone.
const MISSED_PINGS: u32 = 3;

pub(super) struct JsonSocket {
    socket: WebSocket,
    rate: RateLimit,
    timeouts: Timeouts,
    next_ping: Instant,
    missed: u32,
}

impl JsonSocket {
    pub fn new(socket: WebSocket, timeouts: Timeouts) -> JsonSocket {
        JsonSocket {
            socket,
            rate: RateLimit::new(),
            timeouts,
            next_ping: Instant::now() + timeouts.ping_interval,
            missed: 0,
        }
    }

    /// `None` once the browser has gone. An error ends the connection. This is safe to cancel.
    pub async fn receive<T: DeserializeOwned>(&mut self) -> Result<Option<T>, Refusal> {
        loop {
            let Ok(heard) = timeout_at(self.next_ping, self.socket.recv()).await else {
                (self.next_ping, self.missed) = (Instant::now() + self.timeouts.ping_interval, self.missed + 1);
                if self.missed > MISSED_PINGS || !self.send_raw(Message::Ping(Default::default())).await {
                    return Ok(None);
                }
                continue;
            };
            let Some(message) = heard else { return Ok(None) };
            self.missed = 0;
            require(
                self.rate.allows(),
                format!("Too many messages: the limit is {} a second.", RateLimit::PER_SECOND),
            )?;
            match message.map_err(failure)? {
                Message::Text(text) => {
                    return serde_json::from_str(&text)
                        .map_err(|_| "The message is not one that the server knows.".into());
                }
                Message::Binary(_) => return Err("Messages are JSON text.".into()),
                Message::Ping(_) | Message::Pong(_) | Message::Close(_) => {}
            }
        }
    }

    /// False if the browser has gone, or takes too long.
    pub async fn send(&mut self, reply: &Reply) -> bool {
        let Ok(text) = serde_json::to_string(reply) else { return false };
        self.send_raw(Message::text(text)).await
    }

    async fn send_raw(&mut self, message: Message) -> bool {
        matches!(timeout(self.timeouts.message, self.socket.send(message)).await, Ok(Ok(())))
    }

    pub async fn refuse(mut self, Refusal(message): Refusal) {
        if self.send(&Reply::Refused { message }).await && self.send_raw(Message::Close(None)).await {
            // Closing with input unread would reset the connection, and the refusal could be lost.
            let _ =
                timeout(Duration::from_secs(1), async { while let Some(Ok(_)) = self.socket.recv().await {} }).await;
        }
    }
}

fn failure(error: axum::Error) -> Refusal {
    let error = error.into_inner();
    Refusal(match error.downcast_ref() {
        Some(tungstenite::Error::Capacity(_)) => {
            format!("A message may have at most {} KiB.", limits::MESSAGE_BYTES >> 10)
        }
        _ => format!("The connection failed: {error}"),
    })
}
