//! The server's HTTP routes.

use std::sync::Arc;

use axum::{
    Json, Router,
    body::{Body, Bytes},
    extract::{Path, Query, Request, State, WebSocketUpgrade},
    http::{HeaderValue, StatusCode, Uri, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::{delete, get, post},
};
use rust_embed::Embed;
use serde::Deserialize;

use super::{
    guard::Token,
    limits,
    runtime::{now, run_blocking},
    shared::Server,
    socket,
};
use crate::{
    board::game::{
        self, CreatedGame, GameFile, GameSummary, LayoutView, LineQuery, LineStep, NewGame, OpenedFile, Opening,
        ReadQuery, Refusal, WriteQuery,
    },
    rules::Color,
};

type Shared = State<Arc<Server>>;
type Answer<T> = Result<Json<T>, Refusal>;

/// The page may load and contact nothing but this server, and no other page may frame it.
const CONTENT_POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// The page's files, which are compiled into the program.
#[derive(Embed)]
#[folder = "web/page"]
struct Page;

pub(super) fn router(server: Arc<Server>) -> Router {
    let for_the_host = Router::new()
        .route("/api/games", get(list_games).post(create_game))
        .route("/api/games/{id}", delete(delete_game))
        .route("/api/files", post(open_file))
        .route("/api/files/{id}", get(opened_file))
        .route("/api/files/{id}/openings", get(list_openings))
        .route("/api/puzzle-record", get(read_puzzle_record).put(write_puzzle_record))
        .route_layer(middleware::from_fn_with_state(server.clone(), check_host));
    Router::new()
        .merge(for_the_host)
        .route("/api/layouts", get(list_layouts))
        .route("/api/steps", get(list_steps))
        .route("/api/games/{id}/file", get(write_file))
        .route("/api/socket", get(open_socket))
        .fallback(get(page_file))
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
    let name = Some(uri.path().trim_start_matches('/')).filter(|name| !name.is_empty()).unwrap_or("index.html");
    let media_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("jsonl") => "text/plain; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    match Page::get(name) {
        Some(file) => ([(header::CONTENT_TYPE, media_type)], file.data).into_response(),
        None => (StatusCode::NOT_FOUND, "There is no such page.").into_response(),
    }
}

async fn open_socket(State(server): Shared, upgrade: WebSocketUpgrade) -> Response {
    let upgrade = upgrade.max_message_size(limits::MESSAGE_BYTES).max_frame_size(limits::MESSAGE_BYTES);
    upgrade.read_buffer_size(limits::MESSAGE_BYTES).on_upgrade(|socket| socket::serve(server, socket))
}

async fn uploaded(server: &Server, body: Body) -> Result<Bytes, Refusal> {
    let received = tokio::time::timeout(server.timeouts.body, axum::body::to_bytes(body, limits::UPLOAD_BYTES)).await;
    received
        .map_err(|_| format!("It was not received within the limit of {} seconds.", server.timeouts.body.as_secs()))?
        .map_err(|_| format!("It could not be received whole. The limit is {} MiB.", limits::UPLOAD_BYTES >> 20).into())
}

async fn list_layouts() -> Json<Vec<LayoutView>> {
    Json(game::layouts())
}

async fn list_steps(Query(query): Query<LineQuery>) -> Answer<Vec<LineStep>> {
    query.steps().map(Json)
}

async fn read_puzzle_record(State(server): Shared) -> Result<Vec<u8>, Refusal> {
    run_blocking(move || server.services.store.puzzle_record()).await
}

async fn write_puzzle_record(State(server): Shared, body: Body) -> Result<(), Refusal> {
    let bytes = uploaded(&server, body).await?;
    run_blocking(move || server.services.store.save_puzzle_record(&bytes)).await
}

async fn list_games(State(server): Shared) -> Answer<Vec<GameSummary>> {
    run_blocking(move || server.services.store.list()).await.map(Json)
}

async fn create_game(State(server): Shared, body: Body) -> Answer<CreatedGame> {
    let new: NewGame = serde_json::from_slice(&uploaded(&server, body).await?)
        .map_err(|error| format!("The request is wrong: {error}"))?;
    let toss = Color::ALL[usize::from(rand::random::<bool>())];
    server.rooms.create(run_blocking(move || new.begin(toss, now())).await?).await.map(Json)
}

async fn delete_game(State(server): Shared, Path(id): Path<Token>) -> Result<(), Refusal> {
    server.rooms.delete(&id).await
}

/// Whoever may watch a game may save it.
async fn write_file(
    State(server): Shared,
    Path(id): Path<Token>,
    Query(query): Query<WriteQuery>,
) -> Result<String, Refusal> {
    server.rooms.game(&id).await?.write(&query)
}

async fn open_file(State(server): Shared, Query(query): Query<ReadQuery>, body: Body) -> Answer<OpenedFile> {
    let bytes = uploaded(&server, body).await?;
    let (id, file) = (Token::new(), Arc::new(run_blocking(move || GameFile::read(&bytes, &query)).await?));
    let opened = file.opened(id.as_str());
    // A lone game has no picker or explorer, and need not push another file out.
    if file.entries.len() > 1 {
        server.files.lock().insert(id, file);
    }
    Ok(Json(opened))
}

fn held_file(server: &Server, id: &Token) -> Result<Arc<GameFile>, Refusal> {
    server.files.lock().get(id).ok_or_else(|| "The file is no longer open. Open it again.".into())
}

async fn opened_file(State(server): Shared, Path(id): Path<Token>) -> Answer<OpenedFile> {
    Ok(Json(held_file(&server, &id)?.opened(id.as_str())))
}

#[derive(Deserialize)]
struct OpeningsQuery {
    fen: String,
}

async fn list_openings(
    State(server): Shared,
    Path(id): Path<Token>,
    Query(query): Query<OpeningsQuery>,
) -> Answer<Vec<Opening>> {
    let file = held_file(&server, &id)?;
    run_blocking(move || file.openings(&query.fen)).await.map(Json)
}
