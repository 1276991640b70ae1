use super::{
    bitboards::Bitboards,
    cell::{Cell, cells_in},
    color::Color,
    legality::IllegalMove,
    movegen::MoveList,
    moves::Move,
};
use crate::platform::simd::{Simd, with_simd};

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
    /// The move number as it was given, which may be 0.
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

    /// The board with Black to play move 1.
    pub(crate) fn of_board(board: Bitboards) -> Position {
        Position { board, side: Color::Black, quiet_plies: 0, move_number: 1 }
    }

    /// The position with these marbles: no score, and Black to play move 1. A cell that is named twice has its last colour.
    ///
    /// ```
    /// use sumito::{Color, Position};
    ///
    /// let marbles = [("e7".parse()?, Color::Black), ("e8".parse()?, Color::Black), ("e9".parse()?, Color::White)];
    /// let position = Position::from_cells(marbles).with_score(Color::Black, 5).with_side_to_move(Color::White);
    /// assert_eq!(position.with_counters(3, 40).to_string(), "5/6/7/8/6SSs/8/7/6/5 5 0 w 3 40");
    /// assert_eq!(position.with_counters(3, 40).key(), position.key());
    /// assert_eq!(position.cells(Color::Black).count(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_cells(cells: impl IntoIterator<Item = (Cell, Color)>) -> Position {
        let mut marbles = [0; 2];
        for (cell, color) in cells {
            marbles[color.index()] |= cell.bit();
            marbles[(!color).index()] &= !cell.bit();
        }
        Position::new(marbles, [0, 0], Color::Black)
    }

    /// The same, with this player to move.
    #[must_use]
    pub fn with_side_to_move(self, side: Color) -> Position {
        if side == self.side { self } else { Position { board: self.board.passed(), side, ..self } }
    }

    /// The same, with the other player to move.
    pub(crate) fn passed(&self) -> Position {
        self.with_side_to_move(!self.side)
    }

    /// The same, where this player has ejected `score` marbles.
    #[must_use]
    pub fn with_score(mut self, color: Color, score: u32) -> Position {
        *if color == self.side { &mut self.board.own_score } else { &mut self.board.foe_score } = score;
        self
    }

    /// The same, with the last two fields of a FEN.
    #[must_use]
    pub fn with_counters(self, quiet_plies: u32, move_number: u32) -> Position {
        Position { quiet_plies, move_number, ..self }
    }

    /// The plies since the last ejection: a FEN's fifth field.
    pub fn quiet_plies(&self) -> u32 {
        self.quiet_plies
    }

    /// A FEN's sixth field.
    pub fn move_number(&self) -> u32 {
        self.move_number
    }

    /// A hash of the marbles, the score and the side to move, but not of the counters. Another release may hash otherwise.
    #[inline]
    pub fn key(&self) -> u64 {
        self.board.key_with_side(self.side.index())
    }

    /// The cells of this player's marbles, in no stated order.
    #[inline]
    pub fn cells(&self, color: Color) -> impl Iterator<Item = Cell> + use<> {
        cells_in(self.marbles(color))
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
        let mut list = MoveList::new();
        self.list_moves(&mut list);
        list.iter().collect()
    }

    /// Fills the list with the [`Position::legal_moves`], in place of what it held.
    pub fn list_moves(&self, list: &mut MoveList) {
        if self.board.is_decided() {
            return list.clear();
        }
        with_simd!(|simd| simd.run(
            #[inline(always)]
            || self.board.list_moves(simd, list)
        ));
    }

    /// The legal move with this [`Move::action`], if there is one.
    pub fn move_for_action(&self, action: usize) -> Option<Move> {
        self.board.move_for_action(action).filter(|_| !self.board.is_decided())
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

    #[inline]
    pub(crate) fn marbles(&self, color: Color) -> u64 {
        if color == self.side { self.board.own } else { self.board.foe }
    }

    /// Whether the two count as the same for repetition: the counters do not matter.
    pub(crate) fn repeats(&self, other: &Position) -> bool {
        self.board == other.board && self.side == other.side
    }
}
