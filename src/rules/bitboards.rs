use bytemuck::Zeroable;

use super::{cell::CELL_COUNT, moves::Move};

/// The number of ejections that wins the game.
pub(crate) const WINNING_SCORE: u32 = 6;

/// A folded multiply by an odd constant: the two halves of the 128-bit product together depend on every bit of the word.
#[inline(always)]
fn mix(value: u64, odd: u64) -> u64 {
    let product = u128::from(value) * u128::from(odd);
    (product >> 64) as u64 ^ product as u64
}

#[inline(always)]
fn with_score(marbles: u64, score: u32) -> u64 {
    marbles | u64::from(score) << CELL_COUNT
}

/// What the side to move adds to a hash: 0 is Black, and 1 White.
#[inline(always)]
pub(crate) fn side_key(side: usize) -> u64 {
    (side as u64).wrapping_mul(0xA076_1D64_78BD_642F)
}

/// The marbles and scores as the side to move sees them: all that the search copies from ply to ply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Zeroable)]
pub(crate) struct Bitboards {
    pub own: u64,
    pub foe: u64,
    /// Marbles that the side to move has ejected.
    pub own_score: u32,
    pub foe_score: u32,
}

impl Bitboards {
    /// The board after a legal move, as the other side sees it.
    #[inline(always)]
    pub fn after(&self, played: Move) -> Bitboards {
        let toggles = played.toggles();
        Bitboards {
            own: self.foe ^ toggles.foe,
            foe: self.own ^ toggles.own,
            own_score: self.foe_score,
            foe_score: self.own_score + u32::from(played.ejects()),
        }
    }

    /// The same board as the other side sees it.
    #[inline(always)]
    pub fn passed(&self) -> Bitboards {
        Bitboards { own: self.foe, foe: self.own, own_score: self.foe_score, foe_score: self.own_score }
    }

    /// Whether the ejections have ended the game.
    #[inline(always)]
    pub fn is_decided(&self) -> bool {
        self.own_score.max(self.foe_score) >= WINNING_SCORE
    }

    /// A hash of the marbles, the scores and the side to move: 0 for Black and 1 for White.
    #[inline(always)]
    pub fn key_with_side(&self, side: usize) -> u64 {
        self.key() ^ side_key(side)
    }

    /// A hash of the marbles and scores.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        mix(self.own_key() ^ self.foe_key(0).rotate_left(29), 0xC2B2_AE3D_27D4_EB4F)
    }

    /// A hash of the mover's marbles and score.
    #[inline(always)]
    pub fn own_key(&self) -> u64 {
        mix(with_score(self.own, self.own_score), 0x9E37_79B9_7F4A_7C15)
    }

    /// A hash of the other side's marbles and score, and of `seed`.
    #[inline(always)]
    pub fn foe_key(&self, seed: u64) -> u64 {
        mix(seed ^ with_score(self.foe, self.foe_score), 0xD6E8_FEB8_6659_FD93)
    }
}
