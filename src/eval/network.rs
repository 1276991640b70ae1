//! A network of either version as the search runs it: incrementally, in whole numbers that wrap rather than overflow.

use bytemuck::Zeroable;

use super::{
    file::{NetworkError, NetworkFile},
    lines::{PATTERNS, Patterns, SCORE_LANE},
    v1,
    v2::{self, PolicyNet, ValueNet, ValueSums, weights::Weights},
    value::{Calibration, Value},
};
use crate::{
    platform::simd::{Block, Simd},
    rules::{Bitboards, Move, MoveList},
};

/// A network's state for one board. Each pair has the view of the side to move first.
#[derive(Clone, Zeroable)]
pub(crate) struct Accumulator {
    patterns: [Block; 2],
    /// Only the boards after this one need the second view, so it is worked out for the first of them.
    sums: [ValueSums; 2],
    has_second_view: bool,
    /// A bit for each line that the last move changed.
    changed_lines: u32,
    version_1: v1::Layers,
}

impl Default for Accumulator {
    fn default() -> Accumulator {
        Accumulator::zeroed()
    }
}

pub(super) struct Network {
    version: Version,
    patterns: &'static Patterns,
    pub calibration: Calibration,
    pub checksum: u32,
}

#[expect(clippy::large_enum_variant, reason = "there is one, behind a pointer")]
enum Version {
    One(v1::Network),
    Two(ValueNet, PolicyNet),
}

impl Network {
    pub fn decode(bytes: &[u8]) -> Result<Network, NetworkError> {
        let file = NetworkFile::new(bytes)?;
        let (version, calibration) = match file.version() {
            v1::VERSION => {
                v1::Network::decode(&file).map(|(network, calibration)| (Version::One(network), calibration))?
            }
            v2::weights::VERSION => {
                let weights = Weights::decode(&file)?;
                (Version::Two(ValueNet::new(&weights)?, PolicyNet::new(&weights)?), weights.calibration)
            }
            other => return Err(NetworkError::Version(other)),
        };
        Ok(Network { version, patterns: &PATTERNS, calibration, checksum: file.checksum() })
    }

    #[inline(always)]
    pub fn refresh(&self, simd: impl Simd, board: &Bitboards, state: &mut Accumulator) -> Value {
        (state.patterns, state.has_second_view) = (self.patterns.of(board), false);
        match &self.version {
            Version::One(network) => {
                network.refresh(&state.patterns, &mut state.version_1);
                network.evaluate(simd, &mut state.version_1)
            }
            Version::Two(value, _) => {
                value.refresh(simd, &state.patterns[0], &mut state.sums[0]);
                value.evaluate(simd, &state.patterns[0], &state.sums[0])
            }
        }
    }

    /// The last of `line` is for the board after the move, and those before it for the boards since the last refresh.
    /// [`Move::NONE`] is a pass.
    #[inline(always)]
    pub fn advance(&self, simd: impl Simd, played: Move, line: &mut [Accumulator]) -> Value {
        let [earlier @ .., parent, child] = line else { unreachable!("a move is played from a board") };
        let change = self.patterns.change(played);
        child.patterns = [parent.patterns[1] + change[1], parent.patterns[0] + change[0]];
        child.has_second_view = false;
        let lanes = simd.nonzero_lanes(&change[0]);
        match &self.version {
            Version::One(network) => {
                network.update([&parent.patterns, &child.patterns], lanes, &parent.version_1, &mut child.version_1);
                network.evaluate(simd, &mut child.version_1)
            }
            Version::Two(value, _) => {
                let (old, new) = (&parent.patterns[1], &child.patterns[0]);
                child.changed_lines = lanes & !(1 << SCORE_LANE);
                value.prefetch(new, child.changed_lines);
                if !std::mem::replace(&mut parent.has_second_view, true) {
                    match earlier.last() {
                        None => value.refresh(simd, old, &mut parent.sums[1]),
                        Some(Accumulator { patterns, sums, .. }) => {
                            value.update(
                                simd,
                                [&patterns[0], old],
                                parent.changed_lines,
                                &sums[0],
                                &mut parent.sums[1],
                            );
                        }
                    }
                }
                value.update(simd, [old, new], child.changed_lines, &parent.sums[1], &mut child.sums[0]);
                value.evaluate(simd, new, &child.sums[0])
            }
        }
    }

    #[inline(always)]
    pub fn policy_logits(&self, simd: impl Simd, state: &Accumulator, moves: &MoveList, logits: &mut [i32]) {
        match &self.version {
            Version::One(network) => {
                for (logit, candidate) in logits.iter_mut().zip(moves.iter()) {
                    *logit = network.policy_logit(simd, &state.version_1, candidate);
                }
            }
            Version::Two(_, policy) => policy.score(simd, &state.patterns[0], moves, logits),
        }
    }
}
