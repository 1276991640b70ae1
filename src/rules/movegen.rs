//! Set-wise move generation. Each of ten shapes gives a bitboard of anchor cells for each direction.

use std::hint::black_box;

use super::{
    bitboards::Bitboards,
    cell::{ALL_CELLS, Direction},
    moves::{FIRST_PUSH_SHAPE, Move, SHAPE_COUNT},
    steps::{AFT_SIDE, AHEAD, AllLanes, BEHIND, FORE_SIDE, Heading, LANES, LINE_ENDS, Sets},
};
use crate::platform::{
    cold_path,
    simd::{BIT_LIST_SLACK, Portable, Simd},
};

/// No position has more moves. A group needs an empty cell or a foe ahead, so fewer than half of the actions are legal
/// at once: an action and its reverse exclude each other.
pub(crate) const MAX_MOVES: usize = Move::ACTION_COUNT / 2;

/// It is a power of two, so that masking an index replaces a bounds check.
const LIST_ROOM: usize = MAX_MOVES.next_power_of_two();
/// A shape can write this number of entries at most, so one bounds check serves all six of its directions.
const LIST_SLACK: usize = 6 * BIT_LIST_SLACK;

/// The number of cells in the longest push, which is three marbles against two.
pub(crate) const LONGEST_PUSH: usize = 5;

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
    codes: [u16; LIST_ROOM + LIST_SLACK],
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
        MoveList { codes: [0; _], len: 0 }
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

    /// The moves' slots in groups of `N`, for vector code. The last group is padded with arbitrary numbers.
    #[inline(always)]
    pub(crate) fn groups<const N: usize>(&self) -> &[[u16; N]] {
        &self.codes.as_chunks().0[..self.len.div_ceil(N)]
    }

    /// The slots of `N` moves from `start` on. Those past the list's end are arbitrary.
    #[inline(always)]
    pub(crate) fn slots_from<const N: usize>(&self, start: usize) -> [u16; N] {
        std::array::from_fn(|nth| self.codes[start + nth])
    }

    /// Puts back what [`MoveList::slots_from`] copied from a list of `len` moves. The list ends where the copy does, or at `len`.
    #[inline(always)]
    pub(crate) fn restore<const N: usize>(&mut self, start: usize, slots: &[u16; N], len: usize) {
        self.codes[start..][..N].copy_from_slice(slots);
        self.len = len.min(start + N);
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
    fn extend<const USUAL: usize>(&mut self, simd: impl Simd, shape: usize, sets: &[Sets; FIRST_PUSH_SHAPE]) {
        let mut len = self.len % LIST_ROOM;
        // The loop over directions is unrolled by hand, so that each set's first move is a constant.
        macro_rules! directions {
            ($($direction:literal)*) => {$(
                let (anchors, first) = (sets[shape].0[$direction], Move::first_of_set(shape, $direction));
                simd.list_bits::<USUAL>(anchors, first, &mut self.codes[len..]);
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
    fn heads<H: Heading>(&self, lane: H) -> (H::Cells, H::Cells) {
        let own = lane.cells(self.own);
        let pairs = own & lane.next_to(&BEHIND, own);
        (pairs, pairs & lane.next_to(&BEHIND, pairs))
    }

    #[inline(always)]
    fn quiet_anchors<H: Heading>(&self, lane: H) -> [H::Cells; FIRST_PUSH_SHAPE] {
        let (pairs, triples) = self.heads(lane);
        let free = lane.cells(self.own) & lane.next_to(&AHEAD, lane.cells(ALL_CELLS & !(self.own | self.foe)));
        let (fore, aft) = (free & lane.next_to(&FORE_SIDE, free), free & lane.next_to(&AFT_SIDE, free));
        let (long_fore, long_aft) = (fore & lane.next_to(&FORE_SIDE, fore), aft & lane.next_to(&AFT_SIDE, aft));
        [free, free & pairs, free & triples, fore, long_fore, aft, long_aft]
    }

    /// Pushes whose furthest foe is one of `last_foes`.
    #[inline(always)]
    fn push_anchors<H: Heading>(&self, lane: H, last_foes: H::Cells) -> [H::Cells; PUSH_SHAPES] {
        let (pairs, triples) = self.heads(lane);
        let before_one = lane.next_to(&AHEAD, last_foes);
        let before_two = lane.next_to(&AHEAD, lane.cells(self.foe) & before_one);
        [pairs & before_one, triples & before_one, triples & before_two]
    }

    #[inline(always)]
    fn any_push_anchors<H: Heading>(&self, lane: H) -> [H::Cells; PUSH_SHAPES] {
        self.push_anchors(lane, lane.cells(self.foe) & !lane.next_to(&AHEAD, lane.cells(self.own | self.foe)))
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
            // With the loop unrolled by hand, each direction is scalar code with constant shifts.
            let upwards = self.count_in_lane(0) + self.count_in_lane(1) + self.count_in_lane(2);
            return upwards + self.count_in_lane(3) + self.count_in_lane(4) + self.count_in_lane(5);
        }
        let mut count = 0;
        for lane in 0..LANES {
            count += self.count_in_lane(lane);
        }
        count
    }

    /// The total number of replies to these moves. The boards are laid side by side, so that one vector counts several.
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
        if self.own & Direction::East.before(empty) != 0 {
            return true;
        }
        cold_path();
        self.count_moves(Portable) != 0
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
        let (sets, pushes) = (self.quiet_anchors(AllLanes(simd)), self.any_push_anchors(AllLanes(simd)));
        // The sets go through memory, since loading one costs less than extracting it from a vector register.
        let sets = black_box(&sets);
        list_sparse(simd, list, pushes);
        list.extend::<6>(simd, 0, sets);
        list.extend::<3>(simd, 1, sets);
        list.extend::<2>(simd, 2, sets);
        list.extend::<2>(simd, 3, sets);
        list.extend::<1>(simd, 4, sets);
        list.extend::<2>(simd, 5, sets);
        list.extend::<1>(simd, 6, sets);
    }

    /// Replaces the list with every push, ejections included.
    #[inline(always)]
    pub fn list_pushes(&self, simd: impl Simd, list: &mut MoveList) {
        list_sparse(simd, list, self.any_push_anchors(AllLanes(simd)));
    }

    /// Replaces the list with every ejection.
    #[inline(always)]
    pub fn list_ejections(&self, simd: impl Simd, list: &mut MoveList) {
        let lanes = AllLanes(simd);
        list_sparse(simd, list, self.push_anchors(lanes, lanes.cells(self.foe) & Sets(LINE_ENDS)));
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
fn list_sparse(simd: impl Simd, list: &mut MoveList, [Sets(a), Sets(b), Sets(c)]: [Sets; PUSH_SHAPES]) {
    let mut filled = simd.nonzero_words(a) | simd.nonzero_words(b) << LANES | simd.nonzero_words(c) << (2 * LANES);
    let mut sets = [a, b, c];
    let sets = sets.as_flattened_mut();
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
