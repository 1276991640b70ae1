use std::{cmp::Ordering, fmt};

use super::{
    color::Color,
    legality::{IllegalMove, MAX_GAME_PLIES},
    moves::Move,
    position::Position,
};

/// What it means to have no legal move. The rulebook does not say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoMoves {
    /// The side to move loses.
    Loss,
    /// The game is drawn.
    Draw,
}

/// How a game ends when it reaches [`Rules::max_plies`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtMaxPlies {
    /// It is drawn.
    Draw,
    /// The player with more ejections wins.
    Lead,
}

/// The rules on which servers and tournaments differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rules {
    /// A loss by default.
    pub no_moves: NoMoves,
    /// The game ends after so many plies: 1,000 by default, and 0 for no limit.
    pub max_plies: u32,
    /// A draw by default.
    pub at_max_plies: AtMaxPlies,
}

impl Default for Rules {
    fn default() -> Rules {
        Rules { no_moves: NoMoves::Loss, max_plies: 1000, at_max_plies: AtMaxPlies::Draw }
    }
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// A sixth marble was ejected.
    Ejections,
    /// The side to move has no legal move.
    NoMoves,
    /// The position occurred for the third time, with the same side to move.
    Repetition,
    /// The game reached its greatest length.
    MaxPlies,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["ejections", "nomoves", "repetition", "maxplies"][*self as usize])
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// `None` for a draw.
    pub winner: Option<Color>,
    /// The rule that ended it.
    pub reason: Reason,
}

/// A starting position and the moves played from it.
///
/// ```
/// use sumito::{Game, Reason, Rules};
///
/// let mut game = Game::new("standard".parse()?);
/// for text in ["c3d3", "g5f5", "d3c3", "f5g5"].repeat(2) {
///     game.play(game.position().parse_move(text)?)?;
/// }
/// let outcome = game.outcome(&Rules::default()).expect("the start has occurred three times");
/// assert_eq!((outcome.winner, outcome.reason), (None, Reason::Repetition));
///
/// game.undo();
/// assert_eq!(game.outcome(&Rules::default()), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// One more than `moves`.
    positions: Vec<Position>,
    moves: Vec<Move>,
}

impl Game {
    /// A game with no moves yet.
    pub fn new(start: Position) -> Game {
        Game { positions: vec![start], moves: Vec::new() }
    }

    /// The current position.
    pub fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// Every position, from the start to the current one.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The moves played.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Plays a move. Real games go on past a repetition or a length limit, so neither refuses one.
    ///
    /// # Errors
    /// If the move is not legal, or the game has 100,000 plies.
    pub fn play(&mut self, played: Move) -> Result<(), IllegalMove> {
        if self.moves.len() >= MAX_GAME_PLIES {
            return Err(IllegalMove::GameTooLong);
        }
        self.positions.push(self.position().play(played)?);
        self.moves.push(played);
        Ok(())
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> Option<Move> {
        let undone = self.moves.pop()?;
        self.positions.pop();
        Some(undone)
    }

    /// How the current position ends the game, if it does.
    pub fn outcome(&self, rules: &Rules) -> Option<Outcome> {
        let position = self.position();
        let leader = match position.board.own_score.cmp(&position.board.foe_score) {
            Ordering::Greater => Some(position.side),
            Ordering::Equal => None,
            Ordering::Less => Some(!position.side),
        };
        let (winner, reason) = if position.board.is_decided() {
            (leader, Reason::Ejections)
        } else if !position.board.has_moves() {
            ((rules.no_moves == NoMoves::Loss).then_some(!position.side), Reason::NoMoves)
        } else if self.since_last_ejection().filter(|earlier| earlier.repeats(position)).count() >= 3 {
            (None, Reason::Repetition)
        } else if rules.max_plies != 0 && position.plies_played() >= rules.max_plies.into() {
            (leader.filter(|_| rules.at_max_plies == AtMaxPlies::Lead), Reason::MaxPlies)
        } else {
            return None;
        };
        Some(Outcome { winner, reason })
    }

    /// The positions that could occur again, the current one first.
    pub(crate) fn since_last_ejection(&self) -> impl Iterator<Item = &Position> {
        self.positions.iter().rev().take((self.position().quiet_plies as usize).saturating_add(1))
    }

    pub(crate) fn start(&self) -> &Position {
        &self.positions[0]
    }

    /// The game as it stood after so many plies.
    pub(crate) fn up_to(&self, plies: usize) -> Game {
        Game { positions: self.positions[..=plies].to_vec(), moves: self.moves[..plies].to_vec() }
    }

    /// Takes back every move after the first `plies`.
    pub(crate) fn truncate(&mut self, plies: usize) {
        self.moves.truncate(plies);
        self.positions.truncate(plies + 1);
    }
}
