//! The analysis of each position of a file, as plain data that serialises to the keys of `docs/research.md`.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::history::GameHistory;
use crate::{
    engine::Engine,
    notation::files::{GameResult, Record},
    protocol::{ReportedScore, reply::result_word},
    rules::{Color, MAX_MOVES, Position},
    search::{Limits, Line, Stop},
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
    /// The record's other cells, if it is a row of a table.
    cells: Vec<String>,
    /// A checksum of all the above.
    checksum: u32,
}

/// Every position of the record's main line, or only the last.
pub(crate) fn items(record: &Record, cells: Vec<String>, only_last: bool) -> impl Iterator<Item = Item> + use<> {
    let (line, game) = (
        record.line,
        record.number.map(|game| GameFields { game, game_result: result_of(record), result: record.final_result() }),
    );
    let actions: Vec<_> = record.game().moves().iter().map(|played| played.action()).collect();
    let contents = (line, game, record.game().start().to_string(), &actions, &cells);
    let checksum = crc32fast::hash(json_line(&contents).as_bytes());
    let source = Arc::new(Source { history: GameHistory::new(record.game()), line, game, cells, checksum });
    let plies = actions.len();
    (if only_last { plies } else { 0 }..=plies).map(move |ply| Item { source: source.clone(), ply })
}

impl Item {
    pub fn line(&self) -> u64 {
        self.source.line
    }

    pub fn position(&self) -> &Position {
        &self.source.history.game().positions()[self.ply]
    }

    pub fn cells(&self) -> &[String] {
        &self.source.cells
    }

    /// Changes with anything in the input that could change the item's row.
    pub fn checksum(&self) -> u32 {
        self.source.checksum.wrapping_add(self.ply as u32)
    }
}

#[derive(Serialize)]
pub(crate) struct Analysis {
    pub(super) line: u64,
    #[serde(flatten)]
    pub(super) game: Option<GameFields>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) ply: Option<usize>,
    pub(super) fen: String,
    #[serde(skip)]
    pub(super) side: Color,
    bestmove: Option<String>,
    #[serde(flatten)]
    pub(super) best: ScoredLine,
    pub(super) nodes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) lines: Option<Vec<ScoredLine>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) moves: Option<ScoredMoves>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) played: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) result: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) reason: Option<String>,
    engine: String,
}

#[derive(Serialize)]
pub(super) struct ScoredLine {
    pub score: ReportedScore,
    pub points: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wdl: Option<[u32; 3]>,
    pub depth: u32,
    pub pv: Vec<String>,
    /// The action number of the first move.
    #[serde(skip)]
    pub action: Option<usize>,
}

impl ScoredLine {
    pub fn new(line: &Line, engine: &Engine) -> ScoredLine {
        ScoredLine::of_first_plies(line, usize::MAX, engine)
    }

    fn of_first_plies(line: &Line, plies: usize, engine: &Engine) -> ScoredLine {
        ScoredLine {
            score: line.score.into(),
            points: rounded_points(line.expected_points()),
            wdl: engine.shows_wdl().then(|| line.wdl()),
            depth: line.depth,
            pv: line.moves.iter().take(plies).map(|&next| engine.notation().write(next).to_string()).collect(),
            action: line.moves.first().map(|first| first.action()),
        }
    }
}

/// Lines of one move each. They serialise as moves, with no depth and no `pv`.
pub(super) struct ScoredMoves(pub Vec<ScoredLine>);

impl Serialize for ScoredMoves {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct ScoredMove<'a> {
            #[serde(rename = "move")]
            text: &'a str,
            action: Option<usize>,
            score: ReportedScore,
            points: f64,
            #[serde(skip_serializing_if = "Option::is_none")]
            wdl: Option<[u32; 3]>,
        }
        serializer.collect_seq(self.0.iter().map(|line| {
            let &ScoredLine { action, score, points, wdl, .. } = line;
            ScoredMove { text: &line.pv[0], action, score, points, wdl }
        }))
    }
}

#[derive(Clone, Copy, Serialize)]
pub(super) struct GameFields {
    pub game: u64,
    pub game_result: Option<&'static str>,
    #[serde(skip)]
    pub result: GameResult,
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
    fn line_count(self) -> usize {
        if self.every_move { MAX_MOVES } else { self.lines.unwrap_or(1) }
    }
}

/// Searches from a clean state, so that the result depends on no other item.
pub(crate) fn analyse(engine: &mut Engine, item: &Item, limits: &Limits, options: RowOptions, stop: &Stop) -> Analysis {
    let (game, notation) = (item.source.history.game(), engine.preferences().notation);
    let (position, played) = (&game.positions()[item.ply], game.moves().get(item.ply));
    // A game that went on past a repetition or the length limit was not over there.
    let outcome = played.is_none().then(|| game.outcome(&engine.rules())).flatten();
    let report = match outcome {
        Some(outcome) => engine.report_outcome(position, outcome),
        None => item.source.history.analyse(engine, item.ply, limits, options.line_count(), stop),
    };
    let lines = || report.lines().iter().filter(|line| !line.moves.is_empty());
    Analysis {
        line: item.source.line,
        game: item.source.game,
        ply: (!game.moves().is_empty()).then_some(item.ply),
        fen: position.to_string(),
        side: position.side,
        bestmove: report.best_move().map(|best| notation.write(best).to_string()),
        best: ScoredLine::new(report.best(), engine),
        nodes: report.nodes,
        lines: options.lines.map(|count| lines().take(count).map(|line| ScoredLine::new(line, engine)).collect()),
        moves: options
            .every_move
            .then(|| ScoredMoves(lines().map(|line| ScoredLine::of_first_plies(line, 1, engine)).collect())),
        played: played.map(|&played| notation.write(played).to_string()),
        result: outcome.map(result_word),
        reason: outcome.map(|outcome| outcome.reason.to_string()),
        engine: engine.label(),
    }
}

/// The game's result, in the same words as the key `result`.
pub(super) fn result_of(record: &Record) -> Option<&'static str> {
    match record.final_result() {
        GameResult::Won(Color::Black) => Some("p1win"),
        GameResult::Won(Color::White) => Some("p2win"),
        GameResult::Drawn => Some("draw"),
        GameResult::Unknown => None,
    }
}

/// Expected points to four decimals, which is finer than a score can tell.
pub(crate) fn rounded_points(points: f32) -> f64 {
    (f64::from(points) * 1e4).round() / 1e4
}

pub(super) fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data always serialises") + "\n"
}
