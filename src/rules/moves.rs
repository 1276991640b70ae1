use std::{fmt, sync::LazyLock};

use super::cell::{ALL_CELLS, CELL_COUNT, Cell, Direction, roughly_rotated};

/// The size of a table that any [`Move::slot`] can index.
pub(crate) const MOVE_SLOTS: usize = 4096;
pub(super) const SHAPE_COUNT: usize = 10;
/// Shapes from this one on push.
pub(super) const FIRST_PUSH_SHAPE: usize = 7;

/// How a move's marbles lie, whatever its direction and place.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Shape {
    marbles: u8,
    foes: u8,
    /// Sixths of a circle from the move's direction to the way that the group runs from its anchor.
    turn: u8,
}

/// An in-line group is anchored at its head, and so runs backwards.
const IN_LINE: u8 = 3;

/// Every shape, in the order of the generator's sets. A *set* is all moves of one shape in one direction.
const SHAPES: [Shape; SHAPE_COUNT] = {
    const fn shape(marbles: u8, foes: u8, turn: u8) -> Shape {
        Shape { marbles, foes, turn }
    }
    [
        shape(1, 0, IN_LINE),
        shape(2, 0, IN_LINE),
        shape(3, 0, IN_LINE),
        shape(2, 0, 1),
        shape(3, 0, 1),
        shape(2, 0, 2),
        shape(3, 0, 2),
        shape(2, 1, IN_LINE),
        shape(3, 1, IN_LINE),
        shape(3, 2, IN_LINE),
    ]
};

/// What sort of move a [`Move`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum MoveKind {
    /// One marble.
    Single,
    /// Two or three marbles along their own line, into an empty cell.
    Inline,
    /// Two or three marbles sideways.
    Broadside,
    /// An in-line move that pushes foes, all of which stay on the board.
    Push,
    /// A push that sends a foe off the board.
    Eject,
}

/// A move, with its whole effect. It comes from a position, and is meaningful there.
///
/// ```
/// use sumito::{Direction, MoveKind, Position};
///
/// let position: Position = "5/6/7/8/5SSSs/8/7/6/5 0 0 b".parse()?;
/// let push = position.parse_move("e6e7")?;
/// assert_eq!(push.kind(), MoveKind::Eject);
/// assert_eq!(push.direction(), Direction::East);
/// assert_eq!(push.marbles().count(), 3);
/// assert_eq!(push.ejected(), Some("e9".parse()?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
// The anchor cell is in the low six bits, and above it the move's set, from 1, so that 0 is no move.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(u16);

/// The cells whose owner a move changes.
#[derive(Clone, Copy)]
pub(crate) struct Toggles {
    pub own: u64,
    pub foe: u64,
}

/// The last slot before the pushes.
const LAST_QUIET: usize = Move::first_of_set(FIRST_PUSH_SHAPE, 0) as usize - 1;

/// A table of every move's toggles would not stay in the processor's cache. But the board is a torus, so a set's moves
/// differ only by a rotation of the bits, until a foe falls off.
struct Effects {
    /// Each set's toggles, as if the anchor were bit 0.
    own: [u64; MOVE_SLOTS / 64],
    /// For each set, the anchors with which its move fits on the board.
    anchors: [u64; MOVE_SLOTS / 64],
    /// The toggles of each slot from [`LAST_QUIET`] on.
    foe: [u64; MOVE_SLOTS - LAST_QUIET],
}

static EFFECTS: Effects = {
    let mut effects = Effects { own: [0; _], anchors: [0; _], foe: [0; _] };
    let mut slot = 64;
    while slot < 64 * (1 + 6 * SHAPE_COUNT) {
        if let Some(toggles) = Move(slot as u16).work_out_toggles() {
            effects.own[slot / 64] = rotated(toggles.own, CELL_COUNT - slot % 64);
            effects.anchors[slot / 64] |= 1 << (slot % 64);
            effects.foe[slot.saturating_sub(LAST_QUIET)] = toggles.foe;
        }
        slot += 1;
    }
    effects
};

#[inline(always)]
const fn rotated(cells: u64, bits: usize) -> u64 {
    roughly_rotated(cells, bits as u64) & ALL_CELLS
}

/// The move that each action number stands for when there is nothing to push.
static ACTIONS: LazyLock<Vec<Move>> = LazyLock::new(|| {
    let longer = [2, 3].into_iter().flat_map(|marbles| Direction::AXES.map(|axis| (marbles, axis)));
    let groups: Vec<_> = std::iter::once((1, Direction::East)).chain(longer).collect();
    let mut actions = Vec::new();
    for lowest in Cell::all() {
        for &(marbles, axis) in &groups {
            actions.extend(Direction::ALL.into_iter().filter_map(|way| Move::of_group(lowest, axis, marbles, way, 0)));
        }
    }
    actions
});

static ACTION_BY_SLOT: LazyLock<Vec<u16>> = LazyLock::new(|| {
    let mut table = vec![0; MOVE_SLOTS];
    for (action, quiet) in ACTIONS.iter().enumerate() {
        let with_foes = |foes| Move::new(Shape { foes, ..quiet.shape() }, quiet.direction(), quiet.anchor());
        (0..=2).filter_map(with_foes).for_each(|same_group| table[same_group.slot()] = action as u16);
    }
    table
});

impl Move {
    /// How many action numbers there are.
    pub const ACTION_COUNT: usize = 1734;
    pub(crate) const NONE: Move = Move(0);

    /// The way that the marbles go.
    pub const fn direction(self) -> Direction {
        Direction::ALL[self.set() % 6]
    }

    /// What sort of move it is.
    pub fn kind(self) -> MoveKind {
        match self.shape() {
            Shape { marbles: 1, .. } => MoveKind::Single,
            Shape { foes: 0, turn: IN_LINE, .. } => MoveKind::Inline,
            Shape { foes: 0, .. } => MoveKind::Broadside,
            _ if self.ejects() => MoveKind::Eject,
            _ => MoveKind::Push,
        }
    }

    /// The mover's own marbles: tail first when in line, alphabetically for a broadside.
    pub fn marbles(self) -> impl Iterator<Item = Cell> {
        let (first, way) = self.first_marble();
        first.ray(way).take(self.shape().marbles.into())
    }

    /// The foes that move, nearest first.
    pub fn pushed(self) -> impl Iterator<Item = Cell> {
        self.anchor().ray(self.direction()).skip(1).take(self.shape().foes.into())
    }

    /// The foe that leaves the board.
    pub fn ejected(self) -> Option<Cell> {
        self.pushed().last().filter(|_| self.ejects())
    }

    /// A fixed number below [`Move::ACTION_COUNT`] for this group of cells and direction, to index a policy.
    ///
    /// Groups count by their alphabetically lowest cell; then a single, pairs running east, north-east and north-west,
    /// and triples likewise; then by direction, anticlockwise from east. A group and direction that would leave the
    /// board has no number.
    #[inline]
    pub fn action(self) -> usize {
        ACTION_BY_SLOT[self.slot()].into()
    }

    /// The move that an action number stands for when there is nothing to push.
    pub(super) fn from_action(action: usize) -> Option<Move> {
        ACTIONS.get(action).copied()
    }

    /// The move of the group that runs from `end` along `axis`, if it fits on the board.
    pub(super) fn of_group(end: Cell, axis: Direction, marbles: u8, direction: Direction, foes: u8) -> Option<Move> {
        let turn = if marbles == 1 { IN_LINE } else { (axis as u8 + 6 - direction as u8) % 6 };
        if (1..=IN_LINE).contains(&turn) {
            return Move::new(Shape { marbles, foes, turn }, direction, end);
        }
        Move::new(Shape { marbles, foes, turn: (turn + 3) % 6 }, direction, end.ahead(axis, i32::from(marbles) - 1)?)
    }

    fn new(shape: Shape, direction: Direction, anchor: Cell) -> Option<Move> {
        let shape = SHAPES.iter().position(|&known| known == shape)?;
        let made = Move(Move::first_of_set(shape, direction as usize) + anchor.bit_index() as u16);
        made.exists().then_some(made)
    }

    /// The code of a set's move at bit 0; its other moves follow by bit.
    pub(super) const fn first_of_set(shape: usize, direction: usize) -> u16 {
        ((shape * 6 + direction + 1) * 64) as u16
    }

    pub(crate) const fn from_slot(slot: usize) -> Move {
        Move((slot % MOVE_SLOTS) as u16)
    }

    pub(crate) const fn slot(self) -> usize {
        self.0 as usize % MOVE_SLOTS
    }

    /// Whether the slot holds a move that fits on the board.
    pub(crate) fn exists(self) -> bool {
        EFFECTS.anchors[self.slot() / 64] >> (self.slot() % 64) & 1 != 0
    }

    #[inline(always)]
    pub(crate) fn toggles(self) -> Toggles {
        let slot = self.slot();
        Toggles { own: rotated(EFFECTS.own[slot / 64], slot % 64), foe: EFFECTS.foe[slot.saturating_sub(LAST_QUIET)] }
    }

    #[inline(always)]
    pub(crate) const fn pushes(self) -> bool {
        self.0 >= Move::first_of_set(FIRST_PUSH_SHAPE, 0)
    }

    /// Whether any of these cells gets another owner, or none.
    #[inline(always)]
    pub(crate) fn changes(self, cells: u64) -> bool {
        (self.toggles().own | self.toggles().foe) & cells != 0
    }

    /// A pushed line gives up one cell and, unless it ejects, takes another.
    #[inline(always)]
    pub(crate) fn ejects(self) -> bool {
        self.toggles().foe.is_power_of_two()
    }

    /// The first of [`Move::marbles`], and the way to the others.
    pub(crate) fn first_marble(self) -> (Cell, Direction) {
        let (anchor, shape) = (self.anchor(), self.shape());
        let way = self.direction().turned(shape.turn.into());
        if shape.turn != IN_LINE && Direction::AXES.contains(&way) {
            return (anchor, way);
        }
        (anchor.ahead(way, i32::from(shape.marbles) - 1).unwrap_or(anchor), way.opposite())
    }

    pub(super) const fn anchor(self) -> Cell {
        Cell::from_bit_index(self.0 as usize % 64)
    }

    const fn set(self) -> usize {
        (self.0 as usize / 64).saturating_sub(1)
    }

    pub(super) const fn shape_index(self) -> usize {
        self.set() / 6 % SHAPE_COUNT
    }

    const fn shape(self) -> Shape {
        SHAPES[self.shape_index()]
    }

    const fn work_out_toggles(self) -> Option<Toggles> {
        let (anchor, shape, direction) = (self.anchor(), self.shape(), self.direction());
        if anchor.bit_index() >= CELL_COUNT {
            return None;
        }
        let mut toggles = Toggles { own: 0, foe: 0 };
        let mut nth = 0;
        while nth < shape.marbles as i32 {
            let Some(from) = anchor.ahead(direction.turned(shape.turn as usize), nth) else { return None };
            let Some(to) = from.step(direction) else { return None };
            toggles.own ^= from.bit() ^ to.bit();
            nth += 1;
        }
        nth = 1;
        while nth <= shape.foes as i32 {
            let Some(from) = anchor.ahead(direction, nth) else { return None };
            toggles.foe ^= from.bit();
            if let Some(to) = from.step(direction) {
                toggles.foe ^= to.bit();
            }
            nth += 1;
        }
        Some(toggles)
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.marbles().try_for_each(|cell| write!(f, "{cell}"))?;
        write!(f, " {} {}", self.direction(), self.kind())
    }
}
