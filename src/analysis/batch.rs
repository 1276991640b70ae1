//! One position's analysis, as a line of JSON.

use std::sync::Arc;

use serde::Serialize;

use super::history::GameHistory;
use crate::{
    engine::Engine,
    notation::files::{GameResult, Record},
    protocol::{ReportedScore, reply::result_word},
    rules::{Color, MAX_MOVES},
    search::{Limits, Line},
};

/// One position of a record.
pub(crate) struct Item {
    source: Arc<Source>,
    ply: usize,
}

/// What a record's rows have in common.
struct Source {
    history: GameHistory,
    line: u64,
    game: Option<GameFields>,
}

/// Every position of the record's main line, or only the last.
pub(crate) fn items(record: &Record, only_last: bool) -> impl Iterator<Item = Item> + use<> {
    let game = record.number.map(|game| GameFields { game, game_result: result_of(record) });
    let source = Arc::new(Source { history: GameHistory::new(record.game()), line: record.line, game });
    let plies = record.game().moves().len();
    (if only_last { plies } else { 0 }..=plies).map(move |ply| Item { source: source.clone(), ply })
}

#[derive(Serialize)]
struct Analysis {
    line: u64,
    #[serde(flatten)]
    game: Option<GameFields>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ply: Option<usize>,
    fen: String,
    bestmove: Option<String>,
    #[serde(flatten)]
    best: JsonLine,
    nodes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<Vec<JsonLine>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<ScoredMove>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    played: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

#[derive(Serialize)]
struct JsonLine {
    score: ReportedScore,
    #[serde(skip_serializing_if = "Option::is_none")]
    wdl: Option<[u32; 3]>,
    depth: u32,
    pv: Vec<String>,
}

#[derive(Clone, Copy, Serialize)]
struct GameFields {
    game: u64,
    game_result: Option<&'static str>,
}

#[derive(Serialize)]
struct ScoredMove {
    #[serde(rename = "move")]
    text: String,
    action: usize,
    score: ReportedScore,
    #[serde(skip_serializing_if = "Option::is_none")]
    wdl: Option<[u32; 3]>,
}

/// What a row has beside the best line.
#[derive(Clone, Copy)]
pub(crate) struct RowOptions {
    /// How many of the best lines to list.
    pub lines: Option<usize>,
    pub every_move: bool,
}

impl RowOptions {
    /// The `MultiPV` that a search needs to give them.
    pub fn line_count(self) -> usize {
        if self.every_move { MAX_MOVES } else { self.lines.unwrap_or(1) }
    }
}

/// Searches from a clean state, so that the result depends on no other item.
pub(crate) fn analyse(engine: &mut Engine, item: &Item, limits: &Limits, options: RowOptions) -> String {
    let (game, notation) = (item.source.history.game(), engine.preferences().notation);
    let (position, played) = (&game.positions()[item.ply], game.moves().get(item.ply));
    // A game that went on past a repetition or the length limit was not over there.
    let outcome = played.is_none().then(|| game.outcome(&engine.rules())).flatten();
    let report = match outcome {
        Some(outcome) => engine.report_outcome(position, outcome),
        None => item.source.history.analyse(engine, item.ply, limits),
    };
    let wdl = |line: &Line| engine.preferences().show_wdl.then(|| line.wdl());
    let lines = || report.lines().iter().filter(|line| !line.moves.is_empty());
    let scored_move = |line: &Line| ScoredMove {
        text: notation.write(line.moves[0]).to_string(),
        action: line.moves[0].action(),
        score: line.score.into(),
        wdl: wdl(line),
    };
    let as_json = |line: &Line| JsonLine {
        score: line.score.into(),
        wdl: wdl(line),
        depth: line.depth,
        pv: line.moves.iter().map(|&next| notation.write(next).to_string()).collect(),
    };
    to_line(&Analysis {
        line: item.source.line,
        game: item.source.game,
        ply: (!game.moves().is_empty()).then_some(item.ply),
        fen: position.to_string(),
        bestmove: report.best_move().map(|best| notation.write(best).to_string()),
        best: as_json(report.best()),
        nodes: report.nodes,
        lines: options.lines.map(|count| lines().take(count).map(as_json).collect()),
        moves: options.every_move.then(|| lines().map(scored_move).collect()),
        played: played.map(|&played| notation.write(played).to_string()),
        result: outcome.map(result_word),
        reason: outcome.map(|outcome| outcome.reason.to_string()),
    })
}

/// The game's result, in the same words as the key `result`.
fn result_of(record: &Record) -> Option<&'static str> {
    match record.final_result() {
        GameResult::Won(Color::Black) => Some("p1win"),
        GameResult::Won(Color::White) => Some("p2win"),
        GameResult::Drawn => Some("draw"),
        GameResult::Unknown => None,
    }
}

/// The row that stands for a record that could not be read.
pub(crate) fn error_line(line: u64, reason: &str) -> String {
    to_line(&serde_json::json!({ "line": line, "error": reason }))
}

fn to_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data always serialises") + "\n"
}
