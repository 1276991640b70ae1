use super::{
    legality::{IllegalMove, MAX_GAME_PLIES},
    moves::Move,
    outcome::{Outcome, Rules},
    position::Position,
};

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
        let occurrences = self.since_last_ejection().step_by(2).filter(|earlier| earlier.repeats(position)).count();
        rules.outcome(position, occurrences as u32)
    }

    /// The positions that could occur again, the current one first.
    pub(crate) fn since_last_ejection(&self) -> impl Iterator<Item = &Position> {
        self.positions.iter().rev().take((self.position().quiet_plies as usize).saturating_add(1))
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        &self.positions[0]
    }

    /// Takes back every move after the first `plies`.
    pub fn truncate(&mut self, plies: usize) {
        self.moves.truncate(plies);
        self.positions.truncate(plies + 1);
    }
}
