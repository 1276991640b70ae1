//! From a group of cells and a direction to a legal move, or to the rule that forbids it.

use super::{
    bitboards::Bitboards,
    cell::{Cell, Direction},
    moves::{Move, MoveKind},
};

/// The longest game that is held in memory.
pub(crate) const MAX_GAME_PLIES: usize = 100_000;

/// Why a move cannot be played in a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// Six marbles have been ejected.
    #[error("the game is over: six marbles have been ejected")]
    GameOver,
    /// The cell is empty or holds a foe.
    #[error("the side to move has no marble on {0}")]
    NotOwnMarble(Cell),
    /// More than three marbles would move.
    #[error("at most three marbles can move at once")]
    TooManyMarbles,
    /// An own marble would leave the board.
    #[error("the marble on {0} would leave the board")]
    OffBoard(Cell),
    /// The pushers do not outnumber the foes.
    #[error("{} cannot push {}", ["one marble", "two marbles", "three marbles"][(*marbles).clamp(1, 3) - 1], count_word(*foes))]
    Outnumbered {
        /// How many push.
        marbles: usize,
        /// How many stand against them.
        foes: usize,
    },
    /// An own marble stands behind the foes.
    #[error("the mover's own marble on {0} blocks the push")]
    Blocked(Cell),
    /// A broadside needs empty cells.
    #[error("a broadside cannot push, and {0} is not empty")]
    Occupied(Cell),
    /// The cells describe no group and direction.
    #[error("the cells do not describe one step by up to three marbles in a line")]
    NoSuchShape,
    /// The move came from another position.
    #[error("the move does not fit this position")]
    OtherPosition,
    /// The game cannot grow longer.
    #[error("a game can have at most {} plies", MAX_GAME_PLIES)]
    GameTooLong,
}

fn count_word(count: usize) -> &'static str {
    ["none", "one", "two", "three", "four", "five", "six", "seven", "eight"][count.min(8)]
}

impl Bitboards {
    /// The in-line move of the marble on `tail` and the own marbles in front of it.
    pub fn in_line_move(&self, tail: Cell, direction: Direction) -> Result<Move, IllegalMove> {
        let run = |from: Cell, side: u64| from.ray(direction).take_while(|cell| side & cell.bit() != 0).count();
        let marbles = run(tail, self.own);
        match marbles {
            0 => return Err(IllegalMove::NotOwnMarble(tail)),
            4.. => return Err(IllegalMove::TooManyMarbles),
            _ => {}
        }
        let head = tail.ahead(direction, marbles as i32 - 1).unwrap_or(tail);
        let target = head.step(direction).ok_or(IllegalMove::OffBoard(head))?;
        let foes = run(target, self.foe);
        if foes >= marbles {
            return Err(IllegalMove::Outnumbered { marbles, foes });
        }
        if let Some(behind) = target.ahead(direction, foes as i32).filter(|cell| self.own & cell.bit() != 0) {
            return Err(IllegalMove::Blocked(behind));
        }
        Move::of_group(tail, direction, marbles as u8, direction, foes as u8).ok_or(IllegalMove::NoSuchShape)
    }

    /// The sideways move of the marbles from `end` to `other_end`.
    pub fn broadside_move(&self, end: Cell, other_end: Cell, direction: Direction) -> Result<Move, IllegalMove> {
        let sideways = |&(axis, _): &(Direction, usize)| axis != direction && axis != direction.opposite();
        let (axis, steps) = end.line_to(other_end).filter(sideways).ok_or(IllegalMove::NoSuchShape)?;
        if steps > 2 {
            return Err(IllegalMove::TooManyMarbles);
        }
        let group = || end.ray(axis).take(steps + 1);
        if let Some(cell) = group().find(|cell| self.own & cell.bit() == 0) {
            return Err(IllegalMove::NotOwnMarble(cell));
        }
        for cell in group() {
            let target = cell.step(direction).ok_or(IllegalMove::OffBoard(cell))?;
            if (self.own | self.foe) & target.bit() != 0 {
                return Err(IllegalMove::Occupied(target));
            }
        }
        Move::of_group(end, axis, steps as u8 + 1, direction, 0).ok_or(IllegalMove::NoSuchShape)
    }

    /// The legal move with an action number.
    pub fn move_for_action(&self, action: usize) -> Option<Move> {
        let quiet = Move::from_action(action)?;
        if quiet.kind() == MoveKind::Inline {
            let found = self.in_line_move(quiet.first_marble().0, quiet.direction()).ok();
            return found.filter(|found| found.action() == action);
        }
        self.allows(quiet).then_some(quiet)
    }
}
