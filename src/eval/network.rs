//! A network of either version as the search runs it: incrementally, in whole numbers that wrap rather than overflow.

use bytemuck::Zeroable;

use super::{
    file::{NetworkError, NetworkFile},
    lines::{PATTERNS, Patterns, SCORE_LANE},
    v1,
    v2::{self, CellFeatures, Change, FIRST_RECORDS, ValueSums, weights::Weights},
    value::{Calibration, Logits, Value},
};
use crate::{
    platform::{
        cold_path,
        simd::{Block, Simd},
    },
    rules::{Bitboards, Move, MoveList},
};

/// A network's state for one board. Each pair has the view of the side to move first.
#[derive(Clone, Zeroable)]
pub(super) struct Accumulator {
    /// For version 2, the numbers of their records.
    patterns: [Block; 2],
    /// A bit for each line that the last move changed, and in version 1 for the score too.
    changed_lines: u32,
    /// A view's sums are worked out only once a board needs them whose value is not remembered. Version 1 works out both
    /// views together, for a policy too, and sets only the first flag.
    has_sums: [bool; 2],
    sums: [ValueSums; 2],
    version_1: v1::Sums,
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
    Two(v2::Network),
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
                (Version::Two(v2::Network::new(&weights)?), weights.calibration)
            }
            other => return Err(NetworkError::Version(other)),
        };
        Ok(Network { version, patterns: &PATTERNS, calibration, checksum: file.checksum() })
    }

    #[inline(always)]
    pub fn refresh(&self, simd: impl Simd, board: &Bitboards, state: &mut Accumulator) -> Value {
        (state.patterns, state.has_sums) = (self.patterns.of(board), [true, false]);
        match &self.version {
            Version::One(network) => {
                network.refresh(&state.patterns, &mut state.version_1);
                network.evaluate(simd, &state.version_1)
            }
            Version::Two(v2::Network { table, value, .. }) => {
                state.patterns = [state.patterns[0] + FIRST_RECORDS, state.patterns[1] + FIRST_RECORDS];
                value.refresh(simd, table, &state.patterns[0], &mut state.sums[0])
            }
        }
    }

    /// The last of `line` is for the board after the move, and those before it for the boards since the last refresh.
    /// [`Move::NONE`] is a pass. `known` is that board's value, if it is remembered.
    #[inline(always)]
    pub fn advance(
        &self,
        simd: impl Simd,
        board: &Bitboards,
        played: Move,
        line: &mut [Accumulator],
        known: Option<Value>,
    ) -> Value {
        let [.., parent, child] = line else { unreachable!("a move is played from a board") };
        let change = self.patterns.change(played, board);
        child.patterns = [parent.patterns[1] + change[1], parent.patterns[0] + change[0]];
        let lanes = simd.nonzero_lanes(&change[0]);
        match &self.version {
            Version::One(network) => {
                cold_path();
                (child.changed_lines, child.has_sums) = (lanes, [false; 2]);
                if let Some(known) = known {
                    return known;
                }
                // The update's own reads would fill the processor's queue before it reached the last rows.
                network.prefetch(&child.patterns, lanes);
                evaluate_version_1(simd, network, line)
            }
            Version::Two(network) => {
                (child.changed_lines, child.has_sums) = (lanes & !(1 << SCORE_LANE), [false; 2]);
                if let Some(known) = known {
                    return known;
                }
                if !parent.has_sums[1] {
                    let to_parent = line.len() - 1;
                    catch_up(simd, network, &mut line[..to_parent]);
                }
                let [.., parent, child] = line else { unreachable!("a move is played from a board") };
                child.follow(simd, network, parent, 0)
            }
        }
    }

    /// Starts to fetch what the policy needs for the last board, and did not at its side's last turn; and what the values of
    /// the boards after it will need.
    #[inline(always)]
    pub fn prefetch_for_moves(&self, line: &[Accumulator]) {
        let [.., parent, last] = line else { return };
        match &self.version {
            Version::One(network) => {
                cold_path();
                if !last.has_sums[0] {
                    network.prefetch(&last.patterns, last.changed_lines);
                }
            }
            Version::Two(v2::Network { table, value, policy }) => {
                policy.prefetch(table, &last.patterns[0], parent.changed_lines | last.changed_lines);
                if !last.has_sums[1] {
                    value.prefetch(table, &last.patterns[1], last.changed_lines);
                }
            }
        }
    }

    /// The policy for one board, without the rounding that version 1 has in a search.
    #[inline(always)]
    pub fn exact_logits(&self, simd: impl Simd, board: &Bitboards, moves: &MoveList, logits: &mut Logits) {
        let mut line = [Accumulator::zeroed()];
        self.refresh(simd, board, &mut line[0]);
        match &self.version {
            Version::One(network) => network.exact_logits(&line[0].version_1, moves, logits),
            Version::Two(_) => self.policy_logits(simd, &mut line, moves, &mut Zeroable::zeroed(), logits),
        }
    }

    /// The moves are those of the last board of `line`.
    #[inline(always)]
    pub fn policy_logits(
        &self,
        simd: impl Simd,
        line: &mut [Accumulator],
        moves: &MoveList,
        scratch: &mut CellFeatures,
        logits: &mut Logits,
    ) {
        match &self.version {
            Version::One(network) => {
                cold_path();
                policy_of_version_1(simd, network, line, moves, logits);
            }
            Version::Two(v2::Network { table, policy, .. }) => {
                policy.score(simd, (table, &line[line.len() - 1].patterns[0]), moves, scratch, logits)
            }
        }
    }
}

impl Accumulator {
    /// Works out one view's sums from the parent's other view, and returns the value in that view.
    #[inline(always)]
    fn follow(&mut self, simd: impl Simd, network: &v2::Network, parent: &Accumulator, view: usize) -> Value {
        let change = Change { old: &parent.patterns[1 - view], new: &self.patterns[view], lines: self.changed_lines };
        self.has_sums[view] = true;
        network.value.update(simd, &network.table, change, (&parent.sums[1 - view], &mut self.sums[view]))
    }
}

/// Works out the sums of the side that is not to move on the last board, for each board since the last that has them.
#[inline(never)]
fn catch_up(simd: impl Simd, network: &v2::Network, line: &mut [Accumulator]) {
    simd.run(
        #[inline(always)]
        move || {
            let (mut first, mut view) = (line.len() - 1, 1);
            while first > 0 && !line[first - 1].has_sums[1 - view] {
                (first, view) = (first - 1, 1 - view);
            }
            if first == 0 {
                let root = &mut line[0];
                network.value.refresh(simd, &network.table, &root.patterns[view], &mut root.sums[view]);
                root.has_sums[view] = true;
                (first, view) = (1, 1 - view);
            }
            for ply in first..line.len() {
                let [.., parent, child] = &mut line[..=ply] else { unreachable!("two boards") };
                child.follow(simd, network, parent, view % 2);
                view = 1 - view;
            }
        },
    );
}

/// Works out the sums of each board since the last that has them, and returns those of the last board.
#[inline(always)]
fn catch_up_version_1<'a>(network: &v1::Network, line: &'a mut [Accumulator]) -> &'a v1::Sums {
    let done = line.iter().rposition(|state| state.has_sums[0]).unwrap_or_default();
    for ply in done + 1..line.len() {
        let [.., parent, child] = &mut line[..=ply] else { unreachable!("two boards") };
        let patterns = [&parent.patterns, &child.patterns];
        network.update(patterns, child.changed_lines, &parent.version_1, &mut child.version_1);
        child.has_sums[0] = true;
    }
    &line[line.len() - 1].version_1
}

/// Apart, so that it takes no registers from version 2.
#[inline(never)]
fn evaluate_version_1(simd: impl Simd, network: &v1::Network, line: &mut [Accumulator]) -> Value {
    simd.run(
        #[inline(always)]
        move || network.evaluate(simd, catch_up_version_1(network, line)),
    )
}

/// Apart, for the same reason.
#[inline(never)]
fn policy_of_version_1(
    simd: impl Simd,
    network: &v1::Network,
    line: &mut [Accumulator],
    moves: &MoveList,
    logits: &mut Logits,
) {
    simd.run(
        #[inline(always)]
        move || network.rounded_logits(simd, catch_up_version_1(network, line), moves, logits),
    );
}
