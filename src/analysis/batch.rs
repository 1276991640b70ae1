//! One position's analysis, as a line of JSON.

use std::sync::Arc;

use serde::Serialize;

use crate::{
    engine::Engine,
    notation::files::{ReadError, Record},
    protocol::{ReportedScore, reply::result_word},
    search::{Limits, Line},
};

/// One position of a record.
pub(crate) struct Item {
    pub record: Arc<Record>,
    pub ply: usize,
}

#[derive(Serialize)]
struct Analysis {
    line: u64,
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

/// Searches from a clean state, so that the result depends on no other item.
pub(crate) fn analyse(engine: &mut Engine, item: &Item, limits: &Limits, with_lines: bool) -> String {
    let (whole, notation) = (&item.record.game, engine.preferences().notation);
    let (game, played) = (whole.up_to(item.ply), whole.moves().get(item.ply));
    // A game that went on past a repetition or the length limit was not over there.
    let outcome = game.outcome(&engine.rules()).filter(|_| played.is_none());
    let report = match outcome {
        Some(outcome) => engine.report_outcome(game.position(), outcome),
        None => engine.analyse(&game, limits),
    };
    let as_json = |line: &Line| JsonLine {
        score: line.score.into(),
        wdl: engine.preferences().show_wdl.then(|| line.wdl()),
        depth: line.depth,
        pv: line.moves.iter().map(|&next| notation.write(next).to_string()).collect(),
    };
    to_line(&Analysis {
        line: item.record.line,
        ply: (!whole.moves().is_empty()).then_some(item.ply),
        fen: game.position().to_string(),
        bestmove: report.best_move().map(|best| notation.write(best).to_string()),
        best: as_json(report.best()),
        nodes: report.nodes,
        lines: with_lines.then(|| report.lines().iter().filter(|line| !line.moves.is_empty()).map(as_json).collect()),
        played: played.map(|&played| notation.write(played).to_string()),
        result: outcome.map(result_word),
        reason: outcome.map(|outcome| outcome.reason.to_string()),
    })
}

pub(crate) fn error_line(error: &ReadError) -> String {
    to_line(&serde_json::json!({ "line": error.line, "error": error.cause }))
}

fn to_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data always serialises") + "\n"
}
