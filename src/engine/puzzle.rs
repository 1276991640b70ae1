//! Finding tactics: positions where just one move wins by force, wins a marble for good, or saves the game.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use crate::{
    eval::Evaluator,
    rules::{Game, Move, Position, WINNING_SCORE},
    search::{Limits, Line, Observer, Progress, Score, Searcher, Settings, solver::winning_moves},
};

/// The nodes of the search that checks each of a solution's moves, unless the caller gives a number.
pub(crate) const DEFAULT_NODES: u64 = 500_000;
/// The most moves that the player has to find. Proving a longer win would take seconds.
const MOST_MOVES: usize = 3;

// These scores are in cp.
/// The only good move is at least this much better than the next.
const LEAST_GAP: i32 = 55;
/// A side with this score has won or lost in practice, whatever tactic there is.
const DECIDED: i32 = 150;
/// A side with a lower score has neither been saved, nor won anything that counts.
const HOLDING: i32 = -50;

/// Most positions have no tactic, so smaller searches come first. Each stage has a divisor for the nodes, and the
/// percentage of [`LEAST_GAP`] that it must find.
const STAGES: [(u64, i32); 4] = [(1000, 60), (128, 80), (MEDIUM_DIVISOR, 100), (1, 100)];
/// From this stage on, a search is deep enough to tell a puzzle's kind.
const MEDIUM_DIVISOR: u64 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum PuzzleKind {
    Win,
    Marble,
    Save,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Puzzle {
    pub kind: PuzzleKind,
    /// The player's moves, with the foe's replies between them.
    pub solution: Vec<Move>,
    /// If a marble is won but not yet ejected, the best play until it is. The player has other good moves there.
    pub continuation: Vec<Move>,
    pub rating: u32,
}

pub(super) struct Finder<'a> {
    pub searcher: &'a mut Searcher,
    pub settings: Settings,
    pub nodes: u64,
    pub observer: &'a mut dyn Observer,
}

/// A score as one number, in which a forced end lies beyond every other.
fn centi_marbles(line: &Line) -> i32 {
    match line.score {
        Score::Cp(centi_marbles) => centi_marbles,
        Score::Win(_) => 100_000,
        Score::Loss(_) => -100_000,
    }
}

/// The marbles that the first mover of the line gains by it.
fn marbles_gained(line: &[Move]) -> i32 {
    line.iter().zip([1, -1].into_iter().cycle()).map(|(played, sign)| sign * i32::from(played.ejects())).sum()
}

fn kind_of([best, second]: &[Line; 2]) -> Option<PuzzleKind> {
    let ejects_soon = best.moves.iter().step_by(2).take(MOST_MOVES + 1).any(|own| own.ejects());
    match (best.score, centi_marbles(second)) {
        (Score::Win(plies), _) => (3..2 * MOST_MOVES as u32).contains(&plies).then_some(PuzzleKind::Win),
        // Taking a marble that is there for the taking is no puzzle.
        _ if centi_marbles(best) < HOLDING || best.moves[0].ejects() => None,
        (_, ..DECIDED) if ejects_soon && marbles_gained(&best.moves) > 0 => Some(PuzzleKind::Marble),
        (_, second) => (second <= -DECIDED).then_some(PuzzleKind::Save),
    }
}

/// Whether a deeper search could find a puzzle, where a small one has found these lines.
fn is_promising(position: &Position, [best, second]: &[Line; 2]) -> bool {
    let may_win_soon = position.board.own_score + 2 >= WINNING_SCORE && centi_marbles(best) >= DECIDED;
    may_win_soon || (centi_marbles(best) >= HOLDING - LEAST_GAP && centi_marbles(second) < DECIDED + LEAST_GAP)
}

impl Finder<'_> {
    /// `None` if the position has no puzzle, or the observer has stopped the work.
    pub fn find(&mut self, position: &Position) -> Option<Puzzle> {
        let lines = self.only_move(position, |lines, is_deep| match is_deep {
            true => kind_of(lines).is_some(),
            false => is_promising(position, lines),
        })?;
        let (kind, [best, _]) = (kind_of(&lines)?, lines);
        let (solution, continuation) = match kind {
            PuzzleKind::Win => (self.forced_win(position, &best.moves)?, Vec::new()),
            PuzzleKind::Marble => self.marble_win(position, best.moves)?,
            PuzzleKind::Save => (vec![best.moves[0]], Vec::new()),
        };
        let rating = self.rating(position, &solution);
        (!self.observer.should_stop()).then_some(Puzzle { kind, solution, continuation, rating })
    }

    /// The two best lines, if the first is far better and they pass the test at every stage. The test is told
    /// whether the stage is a deep one.
    fn only_move(&mut self, position: &Position, test: impl Fn(&[Line; 2], bool) -> bool) -> Option<[Line; 2]> {
        let (game, settings) = (Game::new(*position), Settings { line_count: 2, ..self.settings.clone() });
        let mut found = None;
        for (divisor, percent) in STAGES {
            self.searcher.clear();
            let report =
                self.searcher.search_with(&game, &settings, &Limits::nodes(self.nodes / divisor), self.observer);
            let lines: [Line; 2] = report.lines.try_into().ok()?;
            let gap = centi_marbles(&lines[0]) - centi_marbles(&lines[1]);
            if gap < LEAST_GAP * percent / 100
                || !test(&lines, divisor <= MEDIUM_DIVISOR)
                || self.observer.should_stop()
            {
                return None;
            }
            found = Some(lines);
        }
        found
    }

    /// The proof of the fastest win, if just one move keeps to it at each turn. The foe holds out for as long as it can,
    /// by the replies of the `expected` line if it can.
    fn forced_win(&self, position: &Position, expected: &[Move]) -> Option<Vec<Move>> {
        let fastest = |position: &Position, most: usize| {
            let wins = (1..=most).map(|moves| (moves, winning_moves(position, moves, &self.settings.rules)));
            wins.into_iter().find(|(_, firsts)| !firsts.is_empty())
        };
        let (moves, firsts) = fastest(position, MOST_MOVES)?;
        let [first] = firsts[..] else { return None };
        let after = position.after(first);
        let mut replies = after.legal_moves();
        if replies.is_empty() {
            return Some(vec![first]);
        }
        replies.sort_by_key(|reply| Some(reply) != expected.get(1));
        replies.into_iter().filter(|&reply| fastest(&after.after(reply), moves - 2).is_none()).find_map(|reply| {
            let rest = self.forced_win(&after.after(reply), expected.get(2..).unwrap_or_default())?;
            Some([vec![first, reply], rest].concat())
        })
    }

    /// The solution and its continuation. The solution goes on for as long as the player has only one good move.
    fn marble_win(&mut self, start: &Position, mut line: Vec<Move>) -> Option<(Vec<Move>, Vec<Move>)> {
        let mut length = 1;
        while length < 2 * MOST_MOVES - 1 && length < line.len() && !line[length - 1].ejects() {
            let position = line[..=length].iter().fold(*start, |position, &played| position.after(played));
            let Some([best, _]) = self.only_move(&position, |_, _| true) else { break };
            line.splice(length + 1.., best.moves);
            length += 2;
        }
        let ejection = (0..line.len()).step_by(2).take(MOST_MOVES + 1).find(|&ply| line[ply].ejects())?;
        // The marble is won for good only if the line goes on, and does not give one back.
        let is_kept = line.len() > ejection + 2 && marbles_gained(&line) > 0;
        is_kept.then(|| (line[..length].to_vec(), line[length..=ejection].to_vec()))
    }

    /// How much search the solution takes to find, with the network and with the classic evaluation.
    /// The network alone would call most puzzles easy, since it knows patterns that a person has to work out.
    fn rating(&mut self, start: &Position, solution: &[Move]) -> u32 {
        let trained = self.settings.clone();
        let plain = Settings { evaluator: Evaluator::classic(), ..trained.clone() };
        let (mut trained_effort, mut plain_effort, mut position) = (0, 0, *start);
        for (ply, &wanted) in solution.iter().enumerate() {
            if ply % 2 == 0 {
                let policy = trained.evaluator.policy(&position);
                let chance = policy.iter().find(|&&(played, _)| played == wanted).map_or(0.0, |&(_, chance)| chance);
                trained_effort += policy.iter().filter(|&&(_, other)| other >= chance).count() as u64;
                trained_effort += self.nodes_to_find(&position, wanted, &trained);
                plain_effort += 1 + self.nodes_to_find(&position, wanted, &plain);
            }
            position = position.after(wanted);
        }
        (600.0 + 70.0 * (trained_effort as f64 * plain_effort as f64).log2()).round() as u32
    }

    /// The nodes for which a search still prefers another move.
    fn nodes_to_find(&mut self, position: &Position, wanted: Move, settings: &Settings) -> u64 {
        let mut wasted = 0;
        let mut watch = |progress: &Progress| {
            if progress.best_move() != Some(wanted) {
                wasted = progress.nodes;
            }
            ControlFlow::Continue(())
        };
        self.searcher.clear();
        let limits = Limits::nodes(self.nodes / MEDIUM_DIVISOR);
        let report = self.searcher.search_with(&Game::new(*position), settings, &limits, &mut watch);
        if report.best_move() == Some(wanted) { wasted } else { report.nodes }
    }
}
