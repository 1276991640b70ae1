//! Set-wise move generation. Each of ten shapes gives a bitboard of anchor cells for each direction. The directions
//! lie side by side in an array, which the compiler keeps in vector registers.

use super::{
    bitboards::Bitboards,
    cell::{ALL_CELLS, CELL_COUNT, Cell, Direction},
    moves::{FIRST_PUSH_SHAPE, Move, SHAPE_COUNT},
};
use crate::platform::simd::{BIT_LIST_SLACK, Portable, Simd};

/// No position has more moves. A group needs an empty cell or a foe ahead, so fewer than half of the actions are legal
/// at once: an action and its reverse exclude each other.
pub(crate) const MAX_MOVES: usize = Move::ACTION_COUNT / 2;

/// A power of two, so that a mask can stand for a check.
const LIST_ROOM: usize = MAX_MOVES.next_power_of_two();

/// Six directions, padded to a whole vector. The spare lanes stay empty.
const LANES: usize = 8;
type Lanes = [u64; LANES];

/// What it takes to look one step from every cell, in each lane's direction.
struct Steps {
    rotation: Lanes,
    has_neighbour: Lanes,
}

impl Steps {
    /// For each lane's direction turned by so many sixths of a circle.
    const fn turned(sixths: usize) -> Steps {
        let mut steps = Steps { rotation: [1; LANES], has_neighbour: [0; LANES] };
        let mut lane = 0;
        while lane < 6 {
            let direction = Direction::ALL[lane].turned(sixths);
            steps.rotation[lane] = direction.rotation();
            let mut index = 0;
            while index < CELL_COUNT {
                if Cell::from_bit_index(index).step(direction).is_some() {
                    steps.has_neighbour[lane] |= 1 << index;
                }
                index += 1;
            }
            lane += 1;
        }
        steps
    }

    /// The cells whose neighbour is one of `cells`.
    #[inline(always)]
    const fn next_to(&self, lane: usize, cells: u64) -> u64 {
        self.roughly_next_to(lane, cells) & self.has_neighbour[lane]
    }

    /// The same, but with any bits for the cells that have no such neighbour, and past the board.
    #[inline(always)]
    const fn roughly_next_to(&self, lane: usize, cells: u64) -> u64 {
        let rotation = self.rotation[lane];
        cells >> rotation | cells << (CELL_COUNT as u64 - rotation)
    }
}

static AHEAD: Steps = Steps::turned(0);
static FORE_SIDE: Steps = Steps::turned(1);
static AFT_SIDE: Steps = Steps::turned(2);
static BEHIND: Steps = Steps::turned(3);

/// The cells with no neighbour in each lane's direction.
static LINE_ENDS: Lanes = {
    let (mut ends, mut lane) = ([0; LANES], 0);
    while lane < 6 {
        ends[lane] = ALL_CELLS & !AHEAD.has_neighbour[lane];
        lane += 1;
    }
    ends
};
/// In cells: three marbles against two.
pub(crate) const LONGEST_PUSH: usize = 5;

impl Direction {
    /// The cells whose neighbour in this direction is one of `cells`.
    #[inline(always)]
    pub(crate) fn before(self, cells: u64) -> u64 {
        AHEAD.next_to(self as usize, cells)
    }
}

/// Room for the legal moves of any position, which can be filled again and again without allocating.
///
/// ```
/// use sumito::{Layout, MoveList};
///
/// let (start, mut list) = (Layout::STANDARD.position(), MoveList::new());
/// start.list_moves(&mut list);
/// assert_eq!(list.len(), 44);
/// assert!(list.iter().eq(start.legal_moves()));
/// ```
#[derive(Clone)]
pub struct MoveList {
    codes: [u16; LIST_ROOM + BIT_LIST_SLACK],
    len: usize,
}

impl Default for MoveList {
    fn default() -> MoveList {
        MoveList::new()
    }
}

impl std::fmt::Debug for MoveList {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl MoveList {
    /// An empty list.
    pub fn new() -> MoveList {
        MoveList { codes: [0; LIST_ROOM + BIT_LIST_SLACK], len: 0 }
    }

    /// How many moves it holds.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it holds none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    /// The moves, in the order of generation.
    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Move> {
        self.codes[..self.len].iter().map(|&code| Move::from_slot(code.into()))
    }

    /// The moves' slots in groups. Any numbers fill the last.
    #[inline(always)]
    pub(crate) fn groups<const N: usize>(&self) -> &[[u16; N]] {
        &self.codes.as_chunks().0[..self.len.div_ceil(N)]
    }

    /// Keeps the moves that are wanted or, if none is, any one.
    #[inline(always)]
    pub(crate) fn narrow(&mut self, is_wanted: impl Fn(Move) -> bool) {
        let mut kept = 0;
        for nth in 0..self.len {
            self.codes[kept] = self.codes[nth];
            kept += usize::from(is_wanted(Move::from_slot(self.codes[nth].into())));
        }
        self.len = kept.max(1).min(self.len);
    }

    /// Adds one quiet shape's moves, of which a direction seldom has more than `USUAL`.
    #[inline(always)]
    fn extend<const USUAL: usize>(&mut self, simd: impl Simd, shape: usize, sets: &[Lanes; FIRST_PUSH_SHAPE]) {
        let mut len = self.len;
        // Written out, so that each set's first move is a constant.
        macro_rules! directions {
            ($($direction:literal)*) => {$(
                let (anchors, first) = (sets[shape][$direction], Move::first_of_set(shape, $direction));
                simd.list_bits::<USUAL>(anchors, first, &mut self.codes[len % LIST_ROOM..]);
                len += anchors.count_ones() as usize;
            )*};
        }
        directions!(0 1 2 3 4 5);
        self.len = len;
    }
}

const PUSH_SHAPES: usize = SHAPE_COUNT - FIRST_PUSH_SHAPE;

/// These ignore the score: callers check that the game is not decided.
impl Bitboards {
    /// The heads of own pairs and triples that point in the lane's direction.
    #[inline(always)]
    fn heads(&self, lane: usize) -> (u64, u64) {
        let pairs = self.own & BEHIND.next_to(lane, self.own);
        (pairs, pairs & BEHIND.next_to(lane, pairs))
    }

    #[inline(always)]
    fn quiet_anchors(&self, lane: usize) -> [u64; FIRST_PUSH_SHAPE] {
        let (pairs, triples) = self.heads(lane);
        let free = self.own & AHEAD.next_to(lane, ALL_CELLS & !(self.own | self.foe));
        let fore = free & FORE_SIDE.next_to(lane, free);
        let aft = free & AFT_SIDE.next_to(lane, free);
        let (long_fore, long_aft) = (fore & FORE_SIDE.next_to(lane, fore), aft & AFT_SIDE.next_to(lane, aft));
        [free, free & pairs, free & triples, fore, long_fore, aft, long_aft]
    }

    /// Pushes whose furthest foe is one of `last_foes`.
    #[inline(always)]
    fn push_anchors(&self, lane: usize, last_foes: u64) -> [u64; PUSH_SHAPES] {
        let (pairs, triples) = self.heads(lane);
        let before_one = AHEAD.next_to(lane, last_foes);
        let before_two = AHEAD.next_to(lane, self.foe & before_one);
        [pairs & before_one, triples & before_one, triples & before_two]
    }

    #[inline(always)]
    fn any_push_anchors(&self, lane: usize) -> [u64; PUSH_SHAPES] {
        self.push_anchors(lane, self.foe & !AHEAD.next_to(lane, self.own | self.foe))
    }

    #[inline(always)]
    fn ejection_anchors(&self, lane: usize) -> [u64; PUSH_SHAPES] {
        self.push_anchors(lane, self.foe & LINE_ENDS[lane])
    }

    #[inline(always)]
    fn count_in_lane(&self, lane: usize) -> u64 {
        let mut count = 0;
        for anchors in self.quiet_anchors(lane) {
            count += u64::from(anchors.count_ones());
        }
        let [two_one, three_one, three_two] = self.any_push_anchors(lane);
        // No head has both one foe and two to push.
        count + u64::from((two_one | three_two).count_ones()) + u64::from(three_one.count_ones())
    }

    #[inline(always)]
    pub fn count_moves<S: Simd>(&self, _: S) -> u64 {
        if !S::COUNTS_BITS_IN_VECTORS {
            // Written out, each direction is scalar code with constant shifts.
            let upwards = self.count_in_lane(0) + self.count_in_lane(1) + self.count_in_lane(2);
            return upwards + self.count_in_lane(3) + self.count_in_lane(4) + self.count_in_lane(5);
        }
        let mut count = 0;
        for lane in 0..LANES {
            count += self.count_in_lane(lane);
        }
        count
    }

    /// How many moves there are after each of these, in all. The boards lie side by side, so that vectors count several.
    #[inline(always)]
    pub fn count_replies<S: Simd>(&self, simd: S, moves: &MoveList) -> u64 {
        const CHUNK: usize = 128;
        /// The most boards in a vector.
        const GROUP: usize = 4;
        let mut total = 0;
        if S::COUNTS_BITS_IN_VECTORS {
            for child in moves.iter().map(|next| self.after(next)) {
                total += if child.is_decided() { 0 } else { child.count_moves(simd) };
            }
            return total;
        }
        let mut marbles = [[0; CHUNK]; 2];
        for codes in moves.codes[..moves.len].chunks(CHUNK) {
            for (nth, &code) in codes.iter().enumerate() {
                let child = self.after(Move::from_slot(code.into()));
                (marbles[0][nth], marbles[1][nth]) = (if child.is_decided() { 0 } else { child.own }, child.foe);
            }
            let end = codes.len().next_multiple_of(GROUP);
            marbles[0][codes.len()..end].fill(0);
            for (&own, &foe) in marbles[0][..end].iter().zip(&marbles[1][..end]) {
                total += Bitboards { own, foe, ..*self }.count_moves(simd);
            }
        }
        total
    }

    #[inline(always)]
    pub fn has_moves(&self) -> bool {
        let empty = ALL_CELLS & !(self.own | self.foe);
        self.own & Direction::East.before(empty) != 0 || self.count_moves(Portable) != 0
    }

    /// The foes that can be ejected in the lane's direction. No line is too short for the longest push, so looking back from
    /// its end never leaves the board.
    #[inline(always)]
    fn ejectable(&self, lane: usize) -> u64 {
        let pairs = self.own & BEHIND.roughly_next_to(lane, self.own);
        let triples = pairs & BEHIND.roughly_next_to(lane, pairs);
        let pushing = pairs | self.foe & BEHIND.roughly_next_to(lane, triples);
        self.foe & BEHIND.roughly_next_to(lane, pushing) & LINE_ENDS[lane]
    }

    #[inline(always)]
    pub fn can_eject(&self) -> bool {
        let mut foes = 0;
        for lane in 0..LANES {
            foes |= self.ejectable(lane);
        }
        foes != 0
    }

    /// The last five cells of each line on which a foe can be ejected. A defence must change one of them.
    #[inline(always)]
    pub fn ejection_cells(&self) -> u64 {
        let mut cells = 0;
        for lane in 0..LANES {
            let mut line = self.ejectable(lane);
            for _ in 1..LONGEST_PUSH {
                line |= AHEAD.next_to(lane, line);
            }
            cells |= line;
        }
        cells
    }

    /// Replaces the list with every move.
    #[inline(always)]
    pub fn list_moves(&self, simd: impl Simd, list: &mut MoveList) {
        self.list_pushes(list);
        let mut sets = [[0; LANES]; FIRST_PUSH_SHAPE];
        for lane in 0..LANES {
            for (set, anchors) in sets.iter_mut().zip(self.quiet_anchors(lane)) {
                set[lane] = anchors;
            }
        }
        list.extend::<6>(simd, 0, &sets);
        list.extend::<3>(simd, 1, &sets);
        list.extend::<2>(simd, 2, &sets);
        list.extend::<2>(simd, 3, &sets);
        list.extend::<1>(simd, 4, &sets);
        list.extend::<2>(simd, 5, &sets);
        list.extend::<1>(simd, 6, &sets);
    }

    /// Replaces the list with every push, ejections included.
    #[inline(always)]
    pub fn list_pushes(&self, list: &mut MoveList) {
        list_sparse(
            list,
            #[inline(always)]
            |lane| self.any_push_anchors(lane),
        );
    }

    /// Replaces the list with every ejection.
    #[inline(always)]
    pub fn list_ejections(&self, list: &mut MoveList) {
        list_sparse(
            list,
            #[inline(always)]
            |lane| self.ejection_anchors(lane),
        );
    }

    /// Whether the move, which may come from any position, is legal here.
    #[inline(always)]
    pub fn allows(&self, candidate: Move) -> bool {
        let (lane, shape) = (candidate.direction() as usize, candidate.shape_index());
        let anchors = match shape.checked_sub(FIRST_PUSH_SHAPE) {
            Some(push) => self.any_push_anchors(lane)[push],
            None => self.quiet_anchors(lane)[shape],
        };
        candidate.exists() && anchors & candidate.anchor().bit() != 0
    }
}

/// Most push sets are empty, so this visits only those that are not.
#[inline(always)]
fn list_sparse(list: &mut MoveList, anchors: impl Fn(usize) -> [u64; PUSH_SHAPES]) {
    let mut sets = [0; PUSH_SHAPES * LANES];
    for lane in 0..LANES {
        [sets[lane], sets[LANES + lane], sets[2 * LANES + lane]] = anchors(lane);
    }
    let mut filled = 0_u32;
    for (index, &set) in sets.iter().enumerate() {
        filled |= u32::from(set != 0) << index;
    }
    let mut len = 0;
    while filled != 0 {
        let index = filled.trailing_zeros() as usize;
        let set = &mut sets[index];
        list.codes[len] =
            Move::first_of_set(FIRST_PUSH_SHAPE + index / LANES, index % LANES) + set.trailing_zeros() as u16;
        len += 1;
        *set &= *set - 1;
        filled ^= u32::from(*set == 0) << index;
    }
    list.len = len;
}
