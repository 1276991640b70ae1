//! The server's HTTP routes. `docs/board.md` lists them.

use std::sync::Arc;

use axum::{
    Json, Router,
    body::Bytes,
    extract::{DefaultBodyLimit, Path, Query, Request, State, WebSocketUpgrade, rejection::BytesRejection},
    http::{HeaderValue, StatusCode, Uri, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::{delete, get, post},
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Refusal, Server, files,
    guard::Token,
    limits,
    oracle::Side,
    page, require,
    room::Room,
    socket,
    table::{self, ClockSetting, Mode, Played, Table},
};
use crate::{
    notation::{Notation, files::Writer},
    rules::Layout,
};

type Shared = State<Arc<Server>>;

/// The page may load and contact nothing but this server, and no other page may frame it.
const CONTENT_POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const LONGEST_CLOCK: u32 = 24 * 60 * 60 * 1000;

pub(super) fn router(server: Arc<Server>) -> Router {
    let for_the_host = Router::new()
        .route("/api/games", get(list_games).post(create_game))
        .route("/api/games/{id}", delete(delete_game))
        .route("/api/read", post(read_file))
        .route_layer(middleware::from_fn_with_state(server.clone(), check_host));
    Router::new()
        .merge(for_the_host)
        .route("/api/layouts", get(list_layouts))
        .route("/api/games/{id}/file", get(write_file))
        .route("/api/socket", get(open_socket))
        .fallback(get(page_file))
        .layer(DefaultBodyLimit::max(limits::UPLOAD_BYTES))
        .layer(middleware::from_fn_with_state(server.clone(), check_source))
        .with_state(server)
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (StatusCode::BAD_REQUEST, self.0).into_response()
    }
}

async fn check_source(State(server): Shared, request: Request, next: Next) -> Response {
    let mut response = match server.guard.check_source(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
    };
    response.headers_mut().extend(
        [
            (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::REFERRER_POLICY, "same-origin"),
            (header::CACHE_CONTROL, "no-store"),
        ]
        .map(|(name, value)| (name, HeaderValue::from_static(value))),
    );
    response
}

async fn check_host(State(server): Shared, request: Request, next: Next) -> Response {
    if server.guard.is_host(request.headers()) {
        return next.run(request).await;
    }
    (StatusCode::UNAUTHORIZED, "Only the host can do that. Open the link that `sumito board` printed.").into_response()
}

async fn page_file(uri: Uri) -> Response {
    match page::file(uri.path()) {
        Some((media_type, content)) => ([(header::CONTENT_TYPE, media_type)], content).into_response(),
        None => (StatusCode::NOT_FOUND, "There is no such page.").into_response(),
    }
}

async fn open_socket(State(server): Shared, upgrade: WebSocketUpgrade) -> Response {
    let upgrade = upgrade.max_message_size(limits::MESSAGE_BYTES).max_frame_size(limits::MESSAGE_BYTES);
    upgrade.read_buffer_size(limits::MESSAGE_BYTES).on_upgrade(|socket| socket::serve(server, socket))
}

async fn list_layouts() -> Json<Vec<Value>> {
    Json(
        Layout::ALL
            .iter()
            .map(|layout| json!({ "name": layout.name(), "fen": layout.position().to_string() }))
            .collect(),
    )
}

async fn list_games(State(server): Shared) -> Result<Json<Vec<Value>>, Refusal> {
    let list = tokio::task::spawn_blocking(move || {
        let entry = |id: Token| match server.store.load(&id) {
            Ok(Table { host_token, mode, names, moves, fen, ending, updated, .. }) => json!({
                "id": id, "token": host_token, "mode": mode, "names": names, "plies": moves.len(), "fen": fen, "ending": ending, "updated": updated,
            }),
            Err(Refusal(cause)) => {
                json!({ "id": id, "damaged": cause, "file": server.store.path(&id).display().to_string() })
            }
        };
        let mut games: Vec<_> = server.store.ids()?.into_iter().map(entry).collect();
        games.sort_by_key(|game| std::cmp::Reverse(game["updated"].as_u64().unwrap_or(u64::MAX)));
        Ok(Json(games))
    });
    list.await.map_err(|error| error.to_string())?
}

#[derive(Deserialize)]
struct NewGame {
    mode: Mode,
    /// A layout's name, a FEN, or a game in any format that is read.
    start: String,
    /// The host's side. Without it, a coin is tossed.
    side: Option<Side>,
    level: Option<u8>,
    name: Option<String>,
    clock: Option<ClockSetting>,
}

fn uploaded(body: Result<Bytes, BytesRejection>) -> Result<Bytes, Refusal> {
    body.map_err(|_| format!("It could not be received whole. The limit is {} MiB.", limits::UPLOAD_BYTES >> 20).into())
}

async fn create_game(State(server): Shared, body: Result<Bytes, BytesRejection>) -> Result<Json<Value>, Refusal> {
    let new: NewGame =
        serde_json::from_slice(&uploaded(body)?).map_err(|error| format!("The request is wrong: {error}"))?;
    let full = format!("There are {} saved games, which is the limit. Delete some first.", limits::SAVED_GAMES);
    require(server.store.ids()?.len() < limits::SAVED_GAMES, &full)?;
    let (id, table) = (Token::new(), Room::load(&server, new.into_table()?).await?.table);
    server.store.save(&id, &table).await?;
    Ok(Json(json!({ "id": id, "token": table.host_token })))
}

impl NewGame {
    fn into_table(self) -> Result<Table, Refusal> {
        let (record, level) = (files::first_record(&self.start)?, self.level.unwrap_or(10));
        require((1..=10).contains(&level), "The level is from 1 to 10.")?;
        require(
            record.game().moves().len() <= limits::GAME_PLIES,
            &format!("The game has more than the limit of {} plies.", limits::GAME_PLIES),
        )?;
        let is_sensible =
            |clock: ClockSetting| (1000..=LONGEST_CLOCK).contains(&clock.base) && clock.increment <= LONGEST_CLOCK;
        require(self.clock.is_none_or(is_sensible), "A clock has from a second to a day.")?;
        let host_side = self.side.unwrap_or_else(|| Side::BOTH[usize::from(rand::random::<bool>())]);
        let name = self.name.map(|name| table::plain_text(&name, "name", limits::NAME_LENGTH)).transpose()?;
        let names = Side::BOTH.map(|side| match (self.mode, side == host_side) {
            (Mode::Computer, false) | (Mode::Engines, _) => format!("Sumito, level {level}"),
            (Mode::Computer, true) => name.clone().unwrap_or_else(|| "Player".to_owned()),
            (Mode::Remote, true) => name.clone().unwrap_or_else(|| "Host".to_owned()),
            (Mode::Remote, false) => "Guest".to_owned(),
            (Mode::Hotseat | Mode::Analysis, _) => files::names(&record)[side as usize].clone(),
        });
        let played = |&next| Played { text: Notation::AbaPro.write(next).to_string(), clocks: None };
        Ok(Table {
            host_token: Token::new(),
            guest_token: Token::new(),
            mode: self.mode,
            host_side,
            level,
            names,
            clock: self.clock.filter(|_| self.mode != Mode::Analysis),
            source: Writer::apgn(Notation::AbaPro).text(&record),
            moves: record.game().moves().iter().map(played).collect(),
            undone: Vec::new(),
            main_line: None,
            forfeit: None,
            takeback: None,
            paused: false,
            chat: Vec::new(),
            fen: String::new(),
            ending: None,
            updated: table::now(),
        })
    }
}

async fn delete_game(State(server): Shared, Path(id): Path<Token>) -> Result<(), Refusal> {
    let rooms = server.rooms.lock().await;
    let Some(room) = rooms.get(id.as_str()).and_then(std::sync::Weak::upgrade) else { return server.store.delete(&id) };
    let mut state = room.state.lock().await;
    server.store.delete(&id)?;
    state.deleted = true;
    room.changes.send_replace(());
    Ok(())
}

async fn read_file(
    Query(query): Query<files::ReadQuery>,
    body: Result<Bytes, BytesRejection>,
) -> Result<Json<Vec<Value>>, Refusal> {
    files::read_all(&uploaded(body)?, &query).map(Json)
}

/// Whoever may watch a game may save it.
async fn write_file(
    State(server): Shared,
    Path(id): Path<Token>,
    Query(query): Query<files::WriteQuery>,
) -> Result<String, Refusal> {
    files::write(&server.store.load(&id)?, &query)
}
