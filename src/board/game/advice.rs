//! What a game asks of an engine, as lines of the protocol. Whoever runs the game carries the lines there and back.
//!
//! Commands are made only from parsed positions and moves, so no text of a page's or a file's reaches the engine.

use std::{collections::VecDeque, time::Duration};

use serde::{Deserialize, Serialize};

use super::{
    moves::{Judgement, describe_line, legal_move, text_of},
    refusal::{Refusal, require},
    replies::{LineView, Reply},
    requests::{Focus, Place},
    sitting::Sitting,
    terms::{Key, Now},
};
use crate::{
    eval::{BUILT_IN_CALIBRATION, expected_points},
    notation::NodeId,
    protocol::{Info, MoveDescription, ReportedScore},
    rules::{Color, Game, Move},
};

// Times are in milliseconds.
const MOVE_TIME: u64 = 1500;
const HINT_TIME: u64 = 600;
/// A long game's graph takes a moment, so a short search fills in the lines first.
const FIRST_LOOK: u64 = 60;
/// Analysis ends by itself, so that a forgotten tab does not keep a core busy.
const ANALYSIS_TIME: u64 = 20_000;
const SCORING_TIMES: [u64; 5] = [50, 250, 1000, 4000, 14_000];
const ANALYSIS_LINES: usize = 3;
const SHOWN_PLIES: usize = 10;
const BETTER_PLIES: usize = 6;
const GRAPH_NODES: u64 = 10_000;
/// A review's first look at a move, and its second.
const REVIEW_NODES: [u64; 2] = [3000, 80_000];

/// One search.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Errand {
    pub commands: String,
    /// The time that the search has been given.
    pub longest: Duration,
    /// Whether it is to judge a position, and not to win a game.
    pub is_analysis: bool,
}

impl Errand {
    fn new(game: &Game, level: u8, lines: usize, search: &str, millis: u64) -> Errand {
        let moves: String = game.moves().iter().map(|&played| format!(" {}", text_of(played))).collect();
        let commands = format!(
            "setoption name Level value {}\nsetoption name MultiPV value {lines}\nposition fen {} moves{moves}\n{search}",
            level.clamp(1, 10),
            game.start(),
        );
        Errand { commands, longest: Duration::from_millis(millis), is_analysis: false }
    }

    fn analysis(game: &Game, lines: usize, search: &str, millis: u64) -> Errand {
        Errand { is_analysis: true, ..Errand::new(game, 10, lines, search, millis) }
    }

    /// Whether an engine has no more to say after this line.
    pub fn ends_with(line: &str) -> bool {
        line == "enumerateok" || best_move(line).is_some()
    }
}

/// Searches to run one after another. To run one again after a crash, go back to a clone from before its first line.
pub(crate) trait Inquiry: Clone + Send + 'static {
    type Answer: Send;

    fn next_errand(&mut self) -> Option<Errand>;

    /// Takes each line that the engine says to the latest errand.
    fn hear(&mut self, line: &str) -> Option<Self::Answer>;
}

fn best_move(line: &str) -> Option<&str> {
    line.strip_prefix("bestmove ")?.split_whitespace().next()
}

/// The mover's expected points, on the curve by which `sumito annotate` marks moves.
fn points(score: ReportedScore) -> f32 {
    match score {
        ReportedScore::Cp(centi_marbles) => {
            expected_points(BUILT_IN_CALIBRATION.value(centi_marbles.clamp(-10_000, 10_000)))
        }
        ReportedScore::Mate(moves) => f32::from(moves > 0),
    }
}

pub(super) fn for_white(points: f32, mover: Color) -> f32 {
    if mover == Color::White { points } else { 1.0 - points }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Choice {
    pub text: String,
    /// What the mover expects.
    pub points: Option<f32>,
}

/// One search for one move.
#[derive(Clone)]
pub(crate) struct Choosing {
    errand: Option<Errand>,
    points: Option<f32>,
}

impl Inquiry for Choosing {
    type Answer = Choice;

    fn next_errand(&mut self) -> Option<Errand> {
        self.errand.take()
    }

    fn hear(&mut self, line: &str) -> Option<Choice> {
        self.points = Info::parse(line).and_then(|info| info.score).map(points).or(self.points);
        best_move(line).map(|text| Choice { text: text.to_owned(), points: self.points })
    }
}

#[derive(Clone, Copy)]
enum Stage {
    Scores(u64),
    Lines(u64),
    Point(usize, Key),
}

#[derive(Clone)]
pub(crate) struct Analysing {
    id: u64,
    game: Game,
    /// The game that the graph is of.
    whole: Game,
    stages: VecDeque<Stage>,
    stage: Option<Stage>,
    scored: Vec<MoveDescription>,
    latest: Option<Info>,
}

impl Inquiry for Analysing {
    type Answer = Reply;

    fn next_errand(&mut self) -> Option<Errand> {
        self.stage = self.stages.pop_front();
        Some(match self.stage? {
            Stage::Scores(time) => Errand::analysis(&self.game, 1, &format!("enumerate movetime {time}"), time),
            Stage::Lines(time) => Errand::analysis(&self.game, ANALYSIS_LINES, &format!("go movetime {time}"), time),
            Stage::Point(ply, _) => {
                let mut game = self.whole.clone();
                game.truncate(ply);
                Errand::analysis(&game, 1, &format!("go nodes {GRAPH_NODES}"), 0)
            }
        })
    }

    fn hear(&mut self, line: &str) -> Option<Reply> {
        let (id, is_last) = (self.id, Errand::ends_with(line));
        match self.stage? {
            Stage::Scores(_) => {
                self.scored.extend(MoveDescription::parse(line));
                is_last.then(|| Reply::Scores { id, moves: std::mem::take(&mut self.scored) })
            }
            Stage::Lines(_) => {
                let (info, position) = (Info::parse(line)?, *self.game.position());
                let chances = for_white(points(info.score?), position.side_to_move());
                let moves = describe_line(position, &info.pv[..info.pv.len().min(SHOWN_PLIES)]);
                let Info { rank, depth, score, pv, .. } = info;
                Some(Reply::Line(LineView { id, rank, depth, score: score?, chances, pv, moves }))
            }
            Stage::Point(ply, at) => {
                self.latest = Info::parse(line).or(self.latest.take());
                let score = self.latest.take_if(|_| is_last)?.score?;
                let chances = for_white(points(score), self.whole.positions()[ply].side_to_move());
                Some(Reply::Point { id, ply, at, score, chances })
            }
        }
    }
}

/// Sets a move against the best one.
#[derive(Clone)]
pub(crate) struct Judging {
    game: Game,
    played: Move,
    is_deep: bool,
    is_done: bool,
    best: Option<Info>,
    latest: Option<Info>,
}

impl Inquiry for Judging {
    type Answer = Result<Judgement, Refusal>;

    fn next_errand(&mut self) -> Option<Errand> {
        let mut search = format!("go nodes {}", REVIEW_NODES[usize::from(self.is_deep)]);
        if let Some(best) = &self.best {
            // At the same depth, so that the two scores can be compared.
            search += &format!(" depth {} searchmoves {}", best.depth.unwrap_or(1), text_of(self.played));
        }
        (!self.is_done).then(|| Errand::analysis(&self.game, 1, &search, 0))
    }

    fn hear(&mut self, line: &str) -> Option<Self::Answer> {
        self.latest = Info::parse(line).or(self.latest.take());
        let chosen = best_move(line)?;
        let latest = self.latest.take().unwrap_or_default();
        let is_first = self.best.is_none();
        let best = self.best.get_or_insert_with(|| latest.clone());
        if is_first && chosen != text_of(self.played) {
            return None;
        }
        self.is_done = true;
        let line = describe_line(*self.game.position(), &best.pv).into_iter().take(BETTER_PLIES).map(|next| next.text);
        Some(match best.score.map(points).zip(latest.score.map(points)) {
            Some((best, played)) => Ok(Judgement { best, played, line: line.collect(), is_deep: self.is_deep }),
            None => Err("The engine gave no score.".into()),
        })
    }
}

impl Sitting {
    pub fn computers_search(&self, now: Now) -> Choosing {
        let (search, millis) = match self.clocks(now).zip(self.facts.clock) {
            None => (format!("go movetime {MOVE_TIME}"), MOVE_TIME),
            Some(([black, white], clock)) => {
                (format!("go btime {black} wtime {white} binc {0} winc {0}", clock.increment), black.max(white))
            }
        };
        let errand = Errand::new(&self.moves.tree.game_to(self.head), self.facts.level, 1, &search, millis);
        Choosing { errand: Some(errand), points: None }
    }

    fn game_for_help(&self, place: Place) -> Result<Game, Refusal> {
        require(self.allows_help(), "The engine's help is off during a game between two people.")?;
        Ok(self.moves.tree.game_to(self.find(place)?))
    }

    /// Whether the game has moved on from a position that a page asks about. The page will ask again.
    pub fn is_stale(&self, place: Place) -> bool {
        self.allows_help() && self.find(place).is_err()
    }

    pub fn hint(&self, place: Place) -> Result<Choosing, Refusal> {
        let errand = Errand::new(&self.game_for_help(place)?, 10, 1, &format!("go movetime {HINT_TIME}"), HINT_TIME);
        Ok(Choosing { errand: Some(errand), points: None })
    }

    pub fn analysis(&self, id: u64, place: Place, graph: &[usize], focus: Option<Focus>) -> Result<Analysing, Refusal> {
        let (game, tree) = (self.game_for_help(place)?, &self.moves.tree);
        let last = if place.at.is_some() { self.end() } else { self.head };
        let line = tree.line_to(last);
        let point = |&ply: &usize| Some(Stage::Point(ply, self.moves.key(*line.get(ply)?)));
        let mut stages: VecDeque<_> = graph.iter().take(line.len()).filter_map(point).collect();
        if stages.len() > 1 {
            stages.push_front(Stage::Lines(FIRST_LOOK));
        }
        stages.push_back(Stage::Lines(ANALYSIS_TIME));
        match focus {
            None => stages.push_front(Stage::Scores(SCORING_TIMES[0])),
            Some(Focus::Moves) => stages = SCORING_TIMES.map(Stage::Scores).into(),
            Some(Focus::Lines) => {}
        }
        Ok(Analysing { id, game, whole: tree.game_to(last), stages, stage: None, scored: Vec::new(), latest: None })
    }

    pub fn judging(&self, at: Key, text: &str) -> Result<Judging, Refusal> {
        let game = self.game_for_help(Place { at: Some(at), ply: None })?;
        let played = legal_move(game.position(), text)?;
        Ok(Judging { game, played, is_deep: true, is_done: false, best: None, latest: None })
    }

    /// What a review that is under way needs next. It goes through the game quickly, and then again with care.
    pub fn next_to_review(&self) -> Option<(Key, Judging)> {
        let tree = &self.moves.tree;
        let looks = |node: NodeId| self.moves.extras(node).judgement.as_ref().map(|judgement| judgement.is_deep);
        let node = tree.line_to(self.end()).into_iter().skip(1).min_by_key(|&node| looks(node))?;
        let (game, played, is_deep) = (tree.game_to(tree.parent(node)?), tree.played(node)?, looks(node).is_some());
        let judging = Judging { game, played, is_deep, is_done: false, best: None, latest: None };
        (self.live.is_reviewing && looks(node) != Some(true)).then_some((self.moves.key(node), judging))
    }

    pub fn is_reviewing(&self) -> bool {
        self.live.is_reviewing
    }
}
