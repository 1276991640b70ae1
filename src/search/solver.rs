//! Proofs of forced wins. Every move is tried, and only exact results are reused. Repetition and length are ignored.

use rayon::prelude::*;

use super::observer::Stop;
use crate::{
    platform::simd::{Simd, with_simd},
    rules::{Bitboards, Direction, Move, MoveList, NoMoves, Position, Rules, WINNING_SCORE},
};

const TABLE_ENTRIES: usize = 1 << 16;
/// The most empty cells that one move can take from beside the foe's marbles: a push fills one, and leaves four behind.
const MAX_LIBERTIES_TAKEN: u32 = 5;

/// What [`solve`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Proof {
    /// The side to move can force a win.
    Win {
        /// The fewest of its own moves that it needs, the winning one included.
        moves: usize,
        /// Every first move that wins in `moves` moves.
        first_moves: Vec<Move>,
    },
    /// It cannot, within the moves that were allowed.
    NoWin,
    /// It was stopped before it knew.
    Stopped,
}

/// Proves the fastest forced win for the side to move, or that there is none within `max_moves` of its moves.
///
/// Every line is tried, so each further move takes about fifty times as long. Of the rules only [`Rules::no_moves`]
/// counts: repetition and the length limit are ignored. It runs on rayon's current pool.
///
/// ```
/// use sumito::records::{Proof, solve};
/// use sumito::{Position, Rules, Stop};
///
/// let position: Position = "5/6/7/8/1ss3SSs/8/7/6/5 5 0 b".parse()?;
/// let first_moves = vec![position.parse_move("e7e8")?];
/// assert_eq!(solve(&position, 3, &Rules::default(), &Stop::new()), Proof::Win { moves: 1, first_moves });
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solve(position: &Position, max_moves: usize, rules: &Rules, stop: &Stop) -> Proof {
    let firsts = position.legal_moves();
    for moves in (1..=max_moves).take_while(|_| !firsts.is_empty()) {
        let test = || first_move_test(position, moves, rules, stop);
        let wins = firsts.par_iter().map_init(test, |wins, &first| wins(first).then_some(first));
        let first_moves: Vec<_> = wins.flatten().collect();
        if stop.is_stopped() {
            return Proof::Stopped;
        } else if !first_moves.is_empty() {
            return Proof::Win { moves, first_moves };
        }
    }
    Proof::NoWin
}

/// The moves that force a win within `moves` moves, which is at least 1. It runs on the caller's thread alone.
pub(crate) fn winning_moves(position: &Position, moves: usize, rules: &Rules) -> Vec<Move> {
    let mut wins = first_move_test(position, moves, rules, &Stop::new());
    position.legal_moves().into_iter().filter(|&first| wins(first)).collect()
}

/// Makes a test of whether a first move forces a win within `moves` moves.
fn first_move_test(position: &Position, moves: usize, rules: &Rules, stop: &Stop) -> impl FnMut(Move) -> bool + use<> {
    let (board, mut prover) = (position.board, Prover::new(rules.no_moves, stop));
    let mut lists: Vec<_> = (0..2 * moves).map(|_| MoveList::new()).collect();
    move |first| with_simd!(|simd| !prover.can_defend(simd, &board.after(first), moves - 1, &mut lists))
}

struct Prover {
    stop: Stop,
    no_moves_loses: bool,
    /// Whole boards, so that no two can be confused, each with a number of moves and whether they are enough to win.
    table: Vec<(Bitboards, usize, bool)>,
    /// Killer moves: the last defence that worked, indexed by the attacker's remaining moves.
    defences: [Move; 64],
}

impl Prover {
    fn new(no_moves: NoMoves, stop: &Stop) -> Prover {
        Prover {
            stop: stop.clone(),
            no_moves_loses: no_moves == NoMoves::Loss,
            table: Vec::new(),
            defences: [Move::NONE; 64],
        }
    }

    /// Whether the side to move can force a win within `moves` moves, which is at least 1.
    #[inline(always)]
    fn wins<S: Simd>(&mut self, simd: S, board: &Bitboards, moves: usize, lists: &mut [MoveList]) -> bool {
        if board.own_score + 1 >= WINNING_SCORE && board.can_eject() {
            return true;
        }
        let can_eject_enough = moves > 1 && board.own_score as usize + moves >= WINNING_SCORE as usize;
        let can_immobilise = self.no_moves_loses && (moves > 1 || liberties_of_foe(board) <= MAX_LIBERTIES_TAKEN);
        (can_eject_enough || can_immobilise) && self.has_winning_move(simd, board, moves, lists)
    }

    fn has_winning_move<S: Simd>(&mut self, simd: S, board: &Bitboards, moves: usize, lists: &mut [MoveList]) -> bool {
        if self.stop.is_stopped() {
            return false;
        }
        // The table is allocated on first use, since most proofs are too short to gain from it.
        self.table.resize(if moves > 2 { TABLE_ENTRIES } else { self.table.len() }, Default::default());
        let slot = board.key() as usize % TABLE_ENTRIES;
        if let Some(&(_, known, wins)) = self.table.get(slot).filter(|entry| entry.0 == *board)
            && if wins { known <= moves } else { known >= moves }
        {
            return wins;
        }
        let Some((list, deeper)) = lists.split_first_mut() else { return false };
        let wins = simd.run(
            #[inline(always)]
            || {
                board.list_moves(simd, list);
                list.iter().any(|attack| !self.can_defend(simd, &board.after(attack), moves - 1, deeper))
            },
        );
        if let Some(entry) = self.table.get_mut(slot) {
            *entry = (*board, moves, wins);
        }
        wins
    }

    /// Whether the side to move can avoid losing while the other makes `moves` more moves.
    fn can_defend<S: Simd>(&mut self, simd: S, board: &Bitboards, moves: usize, lists: &mut [MoveList]) -> bool {
        simd.run(
            #[inline(always)]
            || {
                if board.foe_score >= WINNING_SCORE {
                    return false;
                } else if !board.has_moves() {
                    return !self.no_moves_loses;
                } else if moves == 0 || (board.own_score + 1 >= WINNING_SCORE && board.can_eject()) {
                    return true;
                }
                let Some((list, deeper)) = lists.split_first_mut() else { return true };
                let last = self.defences[moves % 64];
                if board.allows(last) && !self.wins(simd, &board.after(last), moves, deeper) {
                    return true;
                }
                board.list_moves(simd, list);
                for defence in list.iter().filter(|&defence| defence != last) {
                    if !self.wins(simd, &board.after(defence), moves, deeper) {
                        self.defences[moves % 64] = defence;
                        return true;
                    }
                }
                false
            },
        )
    }
}

/// The empty cells next to the foe's marbles. While there is one, the foe has a move.
#[inline(always)]
fn liberties_of_foe(board: &Bitboards) -> u32 {
    let mut beside = 0;
    for direction in Direction::ALL {
        beside |= direction.before(board.foe);
    }
    (beside & !(board.own | board.foe)).count_ones()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rules::testing::{any_position, seeded};

    /// The definition, with no short cuts.
    fn wins_plainly(position: &Position, first: Move, moves: usize) -> bool {
        let after = position.after(first);
        after.legal_moves().into_iter().all(|defence| {
            let next = after.after(defence);
            moves > 1 && next.legal_moves().into_iter().any(|attack| wins_plainly(&next, attack, moves - 1))
        })
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn it_agrees_with_the_definition(position in any_position()) {
            let expected = (1..=2).find_map(|moves| {
                let mut firsts = position.legal_moves();
                firsts.retain(|&first| wins_plainly(&position, first, moves));
                (!firsts.is_empty()).then_some(Proof::Win { moves, first_moves: firsts })
            });
            prop_assert_eq!(solve(&position, 2, &Rules::default(), &Stop::new()), expected.unwrap_or(Proof::NoWin));
        }
    }

    #[test]
    fn leaving_the_foe_no_move_wins_only_if_the_rules_say_so() {
        let position: Position = "5/6/7/8/9/8/1S5/S5/sS3 0 0 b".parse().unwrap();
        let solve = |no_moves| solve(&position, 2, &Rules { no_moves, ..Rules::default() }, &Stop::new());
        assert_eq!(
            solve(NoMoves::Loss),
            Proof::Win { moves: 1, first_moves: vec![position.parse_move("c2b2").unwrap()] }
        );
        assert_eq!(solve(NoMoves::Draw), Proof::NoWin);
    }

    #[test]
    fn a_proof_that_would_never_end_can_be_stopped() {
        let (position, stop) = ("belgian".parse().unwrap(), Stop::new());
        std::thread::scope(|scope| {
            let proof = scope.spawn(|| solve(&position, usize::MAX, &Rules::default(), &stop));
            stop.stop();
            assert_eq!(proof.join().unwrap(), Proof::Stopped);
        });
    }
}
