use super::{bitboards::Bitboards, cell::Cell, color::Color, legality::IllegalMove, movegen::MoveList, moves::Move};
use crate::platform::simd::Portable;

/// The marbles, the score, the side to move and the two counters of a FEN.
///
/// It holds any number of marbles and any score. It parses from a FEN or a layout's name, and displays as a FEN.
///
/// ```
/// use sumito::{Color, Position};
///
/// let start: Position = "belgian-daisy".parse()?;
/// assert_eq!(start.legal_moves().len(), 52);
///
/// let next = start.play(start.parse_move("a1b2")?)?;
/// assert_eq!(next.side_to_move(), Color::White);
/// assert_eq!(next.to_string(), "ss1SS/sssSSS/1ss1SS1/8/9/3S4/1SS1ss1/SSSsss/1S1ss 0 0 w 1 1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(crate) board: Bitboards,
    pub(crate) side: Color,
    /// Plies since the last ejection.
    pub(crate) quiet_plies: u32,
    /// As it was given, which may be 0.
    pub(crate) move_number: u32,
}

impl Position {
    /// A position at move 1. Both arrays have Black's entry first, and the bitboards do not overlap.
    pub(crate) fn new(marbles: [u64; 2], scores: [u32; 2], side: Color) -> Position {
        debug_assert_eq!(marbles[0] & marbles[1], 0);
        let (own, foe) = (side.index(), (!side).index());
        let board = Bitboards { own: marbles[own], foe: marbles[foe], own_score: scores[own], foe_score: scores[foe] };
        Position { board, side, quiet_plies: 0, move_number: 1 }
    }

    /// Whose turn it is.
    pub fn side_to_move(&self) -> Color {
        self.side
    }

    /// The marble on a cell.
    pub fn marble_at(&self, cell: Cell) -> Option<Color> {
        Color::ALL.into_iter().find(|&color| self.marbles(color) & cell.bit() != 0)
    }

    /// How many marbles this player has ejected.
    pub fn score(&self, color: Color) -> u32 {
        if color == self.side { self.board.own_score } else { self.board.foe_score }
    }

    /// How many plies have been played, going by the move number.
    pub fn plies_played(&self) -> u64 {
        2 * u64::from(self.move_number.saturating_sub(1)) + self.side.index() as u64
    }

    /// Every legal move, in a fixed order. There are none after a sixth ejection.
    pub fn legal_moves(&self) -> Vec<Move> {
        if self.board.is_decided() {
            return Vec::new();
        }
        let mut list = MoveList::new();
        self.board.list_moves(Portable, &mut list);
        list.iter().collect()
    }

    /// The position after a move.
    ///
    /// # Errors
    /// If the move is not legal here.
    pub fn play(&self, played: Move) -> Result<Position, IllegalMove> {
        if self.board.is_decided() {
            return Err(IllegalMove::GameOver);
        }
        if self.board.allows(played) { Ok(self.after(played)) } else { Err(IllegalMove::OtherPosition) }
    }

    /// The position after a move that is known to be legal.
    pub(crate) fn after(&self, played: Move) -> Position {
        Position {
            board: self.board.after(played),
            side: !self.side,
            quiet_plies: if played.ejects() { 0 } else { self.quiet_plies.saturating_add(1) },
            move_number: match self.side {
                Color::Black => self.move_number,
                Color::White => self.move_number.max(1).saturating_add(1),
            },
        }
    }

    pub(crate) fn marbles(&self, color: Color) -> u64 {
        if color == self.side { self.board.own } else { self.board.foe }
    }

    /// Whether the two count as the same for repetition: the counters do not matter.
    pub(crate) fn repeats(&self, other: &Position) -> bool {
        self.board == other.board && self.side == other.side
    }
}
