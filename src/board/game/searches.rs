//! The searches that a game needs: the protocol commands for each, and what the engine's output means.
//!
//! Commands are built only from parsed positions and moves, so no text from a page or a file reaches the engine.

use std::time::Duration;

use serde::Serialize;

use super::{
    events::{Choice, Event},
    moves::{Judgement, describe_line, legal_move, text_of},
    refusal::Refusal,
    replies::{LineView, Reply},
    requests::Focus,
    review::for_white,
    state::GameState,
    types::{Key, Timestamp},
};
use crate::{
    analysis::judgement::{DEFAULT_NODES, limits_for_played_move},
    notation::Notation,
    protocol::{Info, MoveDescription, PuzzleDescription, ReportedScore},
    rules::{Move, Position},
    search::Limits,
};

const MOVE_MILLIS: u64 = 1500;
const HINT_MILLIS: u64 = 600;
const THREAT_MILLIS: u64 = 250;
/// From this level or this rating on, the computer plays from the opening book.
const BOOK_LEVEL: u8 = 7;
const BOOK_ELO: u32 = 3100;
/// The computer's `Variety`, so that it does not play the same opening in every game.
const VARIETY: i32 = 5;
/// A long game's graph takes a moment, so a short search fills in the best lines first.
const FIRST_LINES_MILLIS: u64 = 60;
/// Analysis ends by itself, so that a forgotten tab does not keep a core busy.
const ANALYSIS_MILLIS: u64 = 20_000;
const SCORING_MILLIS: [u64; 5] = [50, 250, 1000, 4000, 14_000];
const ANALYSIS_LINES: usize = 3;
const ANALYSIS_LINE_PLIES: usize = 10;
const BETTER_LINE_PLIES: usize = 6;
const GRAPH_NODES: u64 = 10_000;
/// The limit of a review's first pass, which shows provisional marks at once.
const QUICK_REVIEW_NODES: u64 = 3000;
const NO_SCORE: &str = "The engine gave no expected points. The board needs Sumito 0.2 or later as its engine.";

/// What a host sends to an engine for one search.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct SearchRequest {
    pub commands: Vec<String>,
    /// The longest that the commands allow the search to take, or zero if it is limited by nodes.
    pub time_limit: Duration,
}

impl SearchRequest {
    /// Whether this line is the last of a search's output.
    pub fn is_last_line(line: &str) -> bool {
        matches!(line.split(' ').next(), Some("bestmove" | "enumerateok" | "book" | "puzzle"))
    }
}

/// One search of the position `at`.
#[derive(Clone)]
pub(super) struct Task {
    /// The `id` of the page's question or, for the computer's move, the number of its turn.
    pub id: u64,
    pub at: Key,
    pub kind: Kind,
}

#[derive(Clone)]
pub(super) enum Kind {
    ComputerMove,
    Hint,
    BestLines {
        millis: u64,
    },
    MoveScores {
        millis: u64,
    },
    GraphPoint,
    Threat,
    /// This position need not be one of the game's.
    BookMoves(Position),
    Puzzle {
        positions_left: usize,
    },
    /// Compares `played` with the best move, in the one or two searches that `sumito annotate` makes.
    Judge {
        played: Move,
        limits: Box<Limits>,
        /// The first search's result, during the second search.
        best: Option<Info>,
        /// In a review, the node that gets the judgement. Otherwise it is sent to the page that asked.
        reviewed: Option<Key>,
    },
}

/// What a finished task leads to.
pub(super) enum Outcome {
    Reply(Reply),
    Event(Event),
    FollowUp(Task),
    Nothing,
}

impl Task {
    /// The searches that analyse a position, in order. `graph` lists other positions to score briefly.
    pub fn analysis(id: u64, at: Key, graph: &[Key], focus: Focus) -> Vec<Task> {
        let task = |kind| Task { id, at, kind };
        if focus == Focus::Moves {
            return SCORING_MILLIS.map(|millis| task(Kind::MoveScores { millis })).into();
        }
        let first_lines = (graph.len() > 1).then(|| task(Kind::BestLines { millis: FIRST_LINES_MILLIS }));
        let points = graph.iter().map(|&at| Task { id, at, kind: Kind::GraphPoint });
        let threat = (focus == Focus::Threat).then(|| task(Kind::Threat));
        first_lines
            .into_iter()
            .chain(threat)
            .chain(points)
            .chain([task(Kind::BestLines { millis: ANALYSIS_MILLIS })])
            .collect()
    }

    /// A search for a puzzle in each position of the game.
    pub fn puzzles(game: &GameState, id: u64) -> Vec<Task> {
        let nodes = game.moves.tree.line_to(game.end());
        let task =
            |(&node, positions_left)| Task { id, at: game.moves.key(node), kind: Kind::Puzzle { positions_left } };
        nodes.iter().zip((0..nodes.len()).rev()).map(task).collect()
    }

    /// Judges a move that a player tries in place of a mistake.
    pub fn judge(game: &GameState, id: u64, at: Key, text: &str) -> Result<Task, Refusal> {
        let played = legal_move(game.moves.tree.position(game.moves.node(at)?), text)?;
        let kind = Kind::Judge { played, limits: Limits::nodes(DEFAULT_NODES).into(), best: None, reviewed: None };
        Ok(Task { id, at, kind })
    }

    /// The next step of a review, which passes through the game quickly and then again at the full limit.
    pub fn next_in_review(game: &GameState) -> Option<Task> {
        let (moves, tree) = (&game.moves, &game.moves.tree);
        let passes = |node| moves.data(node).judgement.as_ref().map_or(0, |judged| 1 + usize::from(judged.is_deep));
        let node = tree.line_to(game.end()).into_iter().skip(1).min_by_key(|&node| passes(node))?;
        let limits = Limits::nodes(*[QUICK_REVIEW_NODES, DEFAULT_NODES].get(passes(node))?).into();
        let kind = Kind::Judge { played: tree.played(node)?, limits, best: None, reviewed: Some(moves.key(node)) };
        Some(Task { id: 0, at: moves.key(tree.parent(node)?), kind })
    }

    /// `None` if the task's position has been deleted.
    pub fn request(&self, state: &GameState, now: Timestamp) -> Option<SearchRequest> {
        let timed = |millis| (format!("go movetime {millis}"), millis);
        let (search, millis) = match &self.kind {
            Kind::ComputerMove => match state.clocks(now).zip(state.meta.clock.map(|clock| clock.increment)) {
                Some(([black, white], increment)) => {
                    (format!("go btime {black} wtime {white} binc {increment} winc {increment}"), black.max(white))
                }
                None => timed(MOVE_MILLIS),
            },
            Kind::Hint => timed(HINT_MILLIS),
            &Kind::BestLines { millis } => timed(millis),
            &Kind::MoveScores { millis } => (format!("enumerate movetime {millis}"), millis),
            Kind::GraphPoint => (go_command(&Limits::nodes(GRAPH_NODES)), 0),
            Kind::Threat => (format!("go threat movetime {THREAT_MILLIS}"), THREAT_MILLIS),
            Kind::BookMoves(position) => (format!("book position fen {position}"), 0),
            Kind::Puzzle { .. } => ("puzzle".to_owned(), 0),
            Kind::Judge { limits, .. } => (go_command(limits), 0),
        };
        let mut commands = self.option_commands(state);
        // With an empty hash table, a judgement does not depend on what the engine searched before.
        commands.extend(matches!(self.kind, Kind::Judge { .. }).then(|| "ucinewgame".to_owned()));
        let game = state.moves.tree.game_to(state.moves.node(self.at).ok()?);
        let moves: String = game.moves().iter().map(|&played| format!(" {}", text_of(played))).collect();
        commands.extend([format!("position fen {} moves{moves}", game.start()), search]);
        Some(SearchRequest { commands, time_limit: Duration::from_millis(millis) })
    }

    /// An engine serves many games, so every option that any search depends on is set each time.
    fn option_commands(&self, state: &GameState) -> Vec<String> {
        let is_playing = matches!(self.kind, Kind::ComputerMove);
        let (level, elo) = if is_playing { (state.meta.level.clamp(1, 10), state.meta.elo) } else { (10, None) };
        let is_strong = elo.map_or(level >= BOOK_LEVEL, |elo| elo >= BOOK_ELO);
        let lines = if matches!(self.kind, Kind::BestLines { .. }) { ANALYSIS_LINES } else { 1 };
        let options = [
            ("ShowPoints", true.to_string()),
            ("MergeMirrors", true.to_string()),
            ("UCI_AnalyseMode", (!matches!(self.kind, Kind::ComputerMove | Kind::Hint)).to_string()),
            ("Level", level.to_string()),
            ("UCI_LimitStrength", elo.is_some().to_string()),
            ("OwnBook", (is_playing && is_strong).to_string()),
            ("Variety", if is_playing { VARIETY } else { 0 }.to_string()),
            ("MultiPV", lines.to_string()),
        ];
        let options = options.into_iter().chain(elo.map(|elo| ("UCI_Elo", elo.to_string())));
        options.map(|(name, value)| format!("setoption name {name} value {value}")).collect()
    }

    /// What a line of output has to show while the search still runs.
    pub fn progress(&self, game: &GameState, line: &str) -> Option<Reply> {
        let Kind::BestLines { .. } = self.kind else { return None };
        let position = *game.moves.tree.position(game.moves.node(self.at).ok()?);
        line_view(self.id, position, &Info::parse(line)?).map(Reply::Line)
    }

    /// Reads the whole output of the search.
    pub fn finish(self, game: &GameState, output: &[String]) -> Result<Outcome, Refusal> {
        let Task { id, at, kind } = self;
        let Ok(position) = game.moves.node(at).map(|node| *game.moves.tree.position(node)) else {
            return Ok(Outcome::Nothing);
        };
        let info = output.iter().rev().find_map(|line| Info::parse(line)).unwrap_or_default();
        let best_move = output.last().and_then(|line| line.strip_prefix("bestmove ")?.split_whitespace().next());
        let best_move = best_move.map(str::to_owned).ok_or("The engine gave no move.");
        let points = info.points.ok_or(NO_SCORE);
        Ok(match kind {
            Kind::ComputerMove => {
                Outcome::Event(Event::Chosen { turn: id, choice: Choice { text: best_move?, points: info.points } })
            }
            Kind::Hint => Outcome::Reply(Reply::Hint { id, text: best_move? }),
            Kind::BestLines { .. } => points.map(|_| Outcome::Nothing)?,
            Kind::MoveScores { .. } => {
                let moves = output.iter().filter_map(|line| MoveDescription::parse(line)).collect();
                Outcome::Reply(Reply::Scores { id, moves })
            }
            Kind::Threat => {
                line_view(id, position.passed(), &info).map(Reply::Threat).map_or(Outcome::Nothing, Outcome::Reply)
            }
            Kind::BookMoves(position) => {
                let words: Vec<_> = output.last().into_iter().flat_map(|line| line.split(' ').skip(2)).collect();
                let scored = |&[text, unit, number]: &[&str; 3]| {
                    let described = MoveDescription::new(&position, position.parse_move(text).ok()?, Notation::AbaPro);
                    Some(described.with_score(ReportedScore::parse(unit, number)?))
                };
                Outcome::Reply(Reply::Scores { id, moves: words.as_chunks().0.iter().filter_map(scored).collect() })
            }
            Kind::Puzzle { positions_left } => {
                let puzzle = output.last().and_then(|line| PuzzleDescription::parse(line));
                Outcome::Reply(Reply::Puzzle { id, puzzle, positions_left })
            }
            Kind::GraphPoint => {
                Outcome::Reply(Reply::Point { id, at, chances: for_white(points?, position.side_to_move()) })
            }
            Kind::Judge { played, limits, best, reviewed } => {
                let (chosen, depth) = (legal_move(&position, &best_move?).ok(), info.depth.unwrap_or(1));
                if let (None, Some(limits)) = (&best, limits_for_played_move(&limits, played, chosen, depth)) {
                    let kind = Kind::Judge { played, limits: limits.into(), best: Some(info), reviewed };
                    return Ok(Outcome::FollowUp(Task { id, at, kind }));
                }
                let best = best.unwrap_or(info);
                let line = describe_line(position, &best.pv).into_iter().take(BETTER_LINE_PLIES);
                let judgement = Judgement {
                    best: best.points.ok_or(NO_SCORE)?,
                    played: points?,
                    line: line.map(|next| next.text).collect(),
                    is_deep: limits.nodes == Some(DEFAULT_NODES),
                };
                match reviewed {
                    Some(at) => Outcome::Event(Event::Judged { at, judgement }),
                    None => Outcome::Reply(Reply::Judgement { id, mark: judgement.mark() }),
                }
            }
        })
    }
}

fn line_view(id: u64, position: Position, info: &Info) -> Option<LineView> {
    Some(LineView {
        id,
        rank: info.rank,
        depth: info.depth,
        score: info.score?,
        chances: for_white(info.points?, position.side_to_move()),
        moves: describe_line(position, &info.pv[..info.pv.len().min(ANALYSIS_LINE_PLIES)]),
    })
}

fn go_command(limits: &Limits) -> String {
    let nodes = limits.nodes.map(|nodes| format!(" nodes {nodes}"));
    let depth = limits.depth.map(|depth| format!(" depth {depth}"));
    let only_move = limits.root_moves.first().map(|&played| format!(" searchmoves {}", text_of(played)));
    format!("go{}", [nodes, depth, only_move].into_iter().flatten().collect::<String>())
}
