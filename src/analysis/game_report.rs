//! A game's judgements as one line of JSON.

use serde_json::{Value, json};

use super::{
    batch::{ScoredLine, json_line, result_of, rounded_points},
    judgement::{Judgement, accuracy},
    review::Mark,
};
use crate::{engine::Engine, notation::files::Record, protocol::ReportedScore, rules::Color};

/// `judgements` has one for each move of the main line, and `engine` made them.
pub(crate) fn game_report(record: &Record, judgements: &[Judgement], engine: &Engine) -> String {
    let [black, white] = Color::ALL.map(|player| {
        let accuracy = accuracy(&record.tree, judgements, player);
        json!({
            "name": record.player(player),
            "accuracy": accuracy.percent().map(|percent| (percent * 100.0).round() / 100.0),
            "inaccuracies": accuracy.count(Mark::Inaccuracy),
            "mistakes": accuracy.count(Mark::Mistake),
            "blunders": accuracy.count(Mark::Blunder),
        })
    });
    let judged_move = |(ply, judged): (usize, &Judgement)| {
        let (best, played) = (judged.best.expected_points(), judged.played.expected_points());
        json!({
            "ply": ply,
            "side": judged.mover.to_string().to_lowercase(),
            "move": engine.notation().write(record.game().moves()[ply]).to_string(),
            "score": ReportedScore::from(judged.played.score),
            "points": rounded_points(played),
            "loss": rounded_points((best - played).max(0.0)),
            "mark": judged.mark(),
            "better": (best > played).then(|| ScoredLine::new(&judged.best, engine)),
        })
    };
    json_line(&json!({
        "line": record.line,
        "game": record.number,
        "fen": record.game().start().to_string(),
        "game_result": result_of(record),
        "black": black,
        "white": white,
        "moves": judgements.iter().enumerate().map(judged_move).collect::<Value>(),
        "engine": engine.label(),
    }))
}
