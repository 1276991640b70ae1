//! An opening explorer: what was played from a position, and how those games ended.

use std::cmp::Reverse;

use crate::{
    notation::files::{GameResult, Record},
    rules::{Color, Game, Move, Position, Symmetry},
};

/// A move, with the games in which it was played. Those with no known result count only in `games`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Continuation {
    /// The move. Of several that the position's own symmetry makes alike, it is the first in ABA-PRO's alphabet.
    pub played: Move,
    /// How many games have it.
    pub games: u64,
    /// How many of them Black won.
    pub black_wins: u64,
    /// How many were drawn.
    pub draws: u64,
    /// How many White won.
    pub white_wins: u64,
}

/// Counts the moves that games' main lines play from one position, however they reach it and whichever way round the
/// board is. It keeps no game.
///
/// ```
/// use sumito::records::Explorer;
///
/// let mut explorer = Explorer::new(&"belgian-daisy".parse()?);
/// for game in ["Belgian Daisy\n1. a1b2 i5h5 1-0", "Belgian Daisy\n1. i9h8 0-1"] {
///     explorer.add(&game.parse()?);
/// }
/// let [only] = explorer.continuations()[..] else { panic!("one move is the other, turned half round") };
/// assert_eq!((only.played.to_string().as_str(), only.games, only.black_wins), ("a1b2", 2, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Explorer {
    /// Each rotation and reflection of the position, with the symmetry that maps it back to the original.
    images: Vec<(Position, Symmetry)>,
    continuations: Vec<Continuation>,
    games: u64,
}

impl Explorer {
    /// An explorer of this position that has seen no games.
    pub fn new(position: &Position) -> Explorer {
        let images = Symmetry::all().map(|symmetry| (symmetry.of_position(position), symmetry.inverse())).collect();
        Explorer { images, continuations: Vec::new(), games: 0 }
    }

    /// Counts a game. If it comes back to the position, it counts once for each different move.
    pub fn add(&mut self, record: &Record) {
        self.count(record.game(), record.final_result());
    }

    /// Returns the moves that were counted, each with the ply at which the game first played it.
    fn count(&mut self, game: &Game, result: GameResult) -> Vec<(Move, usize)> {
        let mut moves: Vec<(Move, usize)> = Vec::new();
        for (ply, (position, &played)) in game.positions().iter().zip(game.moves()).enumerate() {
            let ways_back = self.images.iter().filter(|(image, _)| image.repeats(position));
            let alike = ways_back.map(|(_, back)| back.of_move(played)).min_by_key(Move::to_string);
            moves.extend(alike.filter(|&alike| moves.iter().all(|&(known, _)| known != alike)).map(|it| (it, ply)));
        }
        self.games += u64::from(!moves.is_empty());
        for &(played, _) in &moves {
            let place = self.continuations.iter().position(|known| known.played == played).unwrap_or_else(|| {
                self.continuations.push(Continuation { played, games: 0, black_wins: 0, draws: 0, white_wins: 0 });
                self.continuations.len() - 1
            });
            let counts = &mut self.continuations[place];
            counts.games += 1;
            match result {
                GameResult::Won(Color::Black) => counts.black_wins += 1,
                GameResult::Won(Color::White) => counts.white_wins += 1,
                GameResult::Drawn => counts.draws += 1,
                GameResult::Unknown => {}
            }
        }
        moves
    }

    /// How many of the games played a move from the position.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// The moves, the most played first.
    pub fn continuations(&self) -> Vec<Continuation> {
        let mut sorted = self.continuations.clone();
        sorted.sort_by_cached_key(|counts| (Reverse(counts.games), counts.played.to_string()));
        sorted
    }
}

/// An explorer that also follows the games for some plies after each move.
pub(crate) struct ExplorerTree {
    position: Position,
    plies: usize,
    explorer: Explorer,
    /// For each counted move, how its game went on for the remaining plies, and how that game ended.
    sequels: Vec<(Move, Game, GameResult)>,
}

/// A move of the tree, with the moves that lead to it from the tree's root, and the position that it is played in.
pub(crate) struct Branch {
    pub after: Vec<Move>,
    pub position: Position,
    pub counts: Continuation,
    /// The games that played any move there.
    pub games_there: u64,
}

impl ExplorerTree {
    pub fn new(position: Position, plies: usize) -> ExplorerTree {
        ExplorerTree { position, plies, explorer: Explorer::new(&position), sequels: Vec::new() }
    }

    pub fn add(&mut self, game: &Game, result: GameResult) {
        for (played, ply) in self.explorer.count(game, result).into_iter().filter(|_| self.plies > 1) {
            let mut sequel = Game::new(game.positions()[ply + 1]);
            let moves = game.moves()[ply + 1..].iter().take(self.plies - 1);
            moves.for_each(|&next| sequel.play(next).expect("the moves of a game are legal"));
            self.sequels.push((played, sequel, result));
        }
    }

    /// The moves with at least `least_games`, the most played first, and each followed by its own branches.
    pub fn branches(&self, least_games: u64) -> Vec<Branch> {
        let (mut branches, position, games_there) = (Vec::new(), self.position, self.explorer.games());
        for counts in self.explorer.continuations().into_iter().filter(|counts| counts.games >= least_games) {
            branches.push(Branch { after: Vec::new(), position, counts, games_there });
            let mut below = ExplorerTree::new(position.after(counts.played), self.plies.saturating_sub(1));
            let sequels = self.sequels.iter().filter(|&&(played, ..)| played == counts.played);
            sequels.for_each(|(_, sequel, result)| below.add(sequel, *result));
            for mut branch in below.branches(least_games) {
                branch.after.insert(0, counts.played);
                branches.push(branch);
            }
        }
        branches
    }
}
