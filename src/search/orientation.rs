//! Searching one image of a position for all twelve, and one of its mirror-image moves for all of those. Ties in the order
//! of moves, and collisions in the tables, would otherwise give each its own score.

use crate::rules::{Move, Position, Symmetry};

/// How the position that is searched lies to the one that was asked about.
pub(super) struct Orientation {
    /// From the one that was asked about.
    pub way: Symmetry,
    /// For each first move that was asked about, the one that is searched for it, and the way from there back.
    firsts: Vec<(Move, Symmetry)>,
}

impl Orientation {
    /// Takes the least of the images. Moves that mirror each other are alike only if the game has no `repeats`.
    pub fn new(position: &Position, firsts: &[Move], repeats: bool) -> Orientation {
        let image = |way: &Symmetry| {
            let board = way.board(&position.board);
            (board.own, board.foe)
        };
        let way = Symmetry::all().min_by_key(image).unwrap_or(Symmetry::nth(0));
        let least = image(&way);
        let ways: Vec<_> =
            Symmetry::all().filter(|other| *other == way || (!repeats && image(other) == least)).collect();
        let stand_in = |&first: &Move| {
            let way = ways.iter().copied().min_by_key(|way| way.of_move(first).slot()).unwrap_or(way);
            (way.of_move(first), way.inverse())
        };
        let mut firsts: Vec<_> = firsts.iter().map(stand_in).collect();
        firsts.sort_by_key(|(searched, _)| searched.slot());
        Orientation { way, firsts }
    }

    /// The first moves to search, each once.
    pub fn searched_moves(&self) -> Vec<Move> {
        let mut moves: Vec<_> = self.firsts.iter().map(|&(searched, _)| searched).collect();
        moves.dedup();
        moves
    }

    /// The lines that a searched one stands for, as they were asked about.
    pub fn lines_back(&self, line: &[Move]) -> Vec<Vec<Move>> {
        let ways = self.firsts.iter().filter(|(searched, _)| Some(searched) == line.first());
        ways.map(|(_, back)| line.iter().map(|&next| back.of_move(next)).collect()).collect()
    }
}
