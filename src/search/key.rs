//! The search's hash of a position. It picks a place in the table and in a thread's caches, and finds repetitions.

use crate::rules::{Bitboards, side_key};

/// These bits depend on the mover's marbles alone, and pick a page of the table. So the positions after a node's quiet
/// moves share a page, whose address the processor need translate only once.
const SHARED_BITS: u64 = !(u64::MAX >> 14);

/// `side` is 0 if Black is to move, and 1 if White.
#[inline(always)]
pub(super) fn search_key(board: &Bitboards, side: usize) -> u64 {
    let own = board.own_key().wrapping_add(side_key(side));
    own & SHARED_BITS | board.foe_key(own) & !SHARED_BITS
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::rules::{Layout, Position};

    #[test]
    fn quiet_moves_share_a_page_with_a_pass() {
        let start = Layout::STANDARD.position();
        let page = |board: Bitboards| search_key(&board, 1) & SHARED_BITS;
        assert!(
            start.legal_moves().into_iter().all(|next| page(start.board.after(next)) == page(start.board.passed()))
        );
    }

    #[test]
    fn near_positions_have_keys_whose_other_bits_collide_only_by_chance() {
        let mut boards = HashSet::from([Layout::BELGIAN_DAISY.position().board]);
        for _ in 0..3 {
            let children = |&board: &Bitboards| {
                let moves = Position { board, ..Layout::STANDARD.position() }.legal_moves();
                moves.into_iter().map(move |next| board.after(next))
            };
            boards = boards.iter().flat_map(children).collect();
        }
        let keys: Vec<_> = boards.iter().flat_map(|board| [0, 1].map(|side| search_key(board, side))).collect();
        let collisions = |mask: u64| keys.len() - keys.iter().map(|key| key & mask).collect::<HashSet<_>>().len();
        assert_eq!(collisions(!SHARED_BITS), 0);
        let by_chance = keys.len().pow(2) >> 24;
        for shift in [0, 23] {
            assert!(collisions(0x7F_FFFF << shift).abs_diff(by_chance) < by_chance / 5);
        }
    }
}
