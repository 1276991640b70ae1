//! In analysis, the search turns the root to one canonical image of its twelve, and searches only one of each set of moves
//! that mirror each other. Otherwise ties in move ordering, and collisions in the tables, would give each its own score.

use crate::rules::{Move, Position, Symmetry};

/// How the position that is searched relates to the one that the caller gave.
pub(super) struct Orientation {
    /// Turns the caller's position into the one that is searched.
    pub symmetry: Symmetry,
    /// For each of the caller's root moves: the move that is searched in its place, and the symmetry that turns that back.
    firsts: Vec<(Move, Symmetry)>,
}

impl Orientation {
    /// Moves that mirror each other are alike only if the game has no `repeats`.
    pub fn new(position: &Position, firsts: &[Move], repeats: bool) -> Orientation {
        let canonical = position.board.canonical();
        let mut symmetries: Vec<_> = Symmetry::all().filter(|it| it.board(&position.board) == canonical).collect();
        let symmetry = symmetries[0];
        if repeats {
            symmetries.truncate(1);
        }
        let stand_in = |&first: &Move| {
            let symmetry =
                symmetries.iter().copied().min_by_key(|symmetry| symmetry.of_move(first).slot()).unwrap_or(symmetry);
            (symmetry.of_move(first), symmetry.inverse())
        };
        let mut firsts: Vec<_> = firsts.iter().map(stand_in).collect();
        firsts.sort_by_key(|(searched, _)| searched.slot());
        Orientation { symmetry, firsts }
    }

    /// The first moves to search, each once.
    pub fn searched_moves(&self) -> Vec<Move> {
        let mut moves: Vec<_> = self.firsts.iter().map(|&(searched, _)| searched).collect();
        moves.dedup();
        moves
    }

    /// Turns a searched line back, into one line for each of the caller's root moves that it stands for.
    pub fn lines_back(&self, line: &[Move]) -> Vec<Vec<Move>> {
        let symmetries = self.firsts.iter().filter(|(searched, _)| Some(searched) == line.first());
        symmetries.map(|(_, back)| line.iter().map(|&next| back.of_move(next)).collect()).collect()
    }
}
