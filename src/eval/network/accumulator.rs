//! Keeping the network's inputs and first layer up to date along a line of moves.

use std::io;

use bytemuck::Zeroable;

use super::{
    heads::score_lane_offset,
    line_table::{FIRST_RECORDS, LineTable},
    policy_net::{CellFeatures, PolicyNet},
    value_net::{Change, ValueNet, ValueSums},
    weights::Weights,
};
use crate::{
    eval::{
        horizon::Horizon,
        kernels::Kernels,
        lines::{PATTERNS, Patterns, SCORE_LANE},
        value::{Logits, Value},
    },
    platform::simd::Block,
    rules::{Bitboards, Move, MoveList},
};

/// The network's state for one board. Each pair has the view of the side to move, and then the other side's.
#[derive(Clone, Zeroable)]
pub(crate) struct Accumulator {
    /// The number of each line's record in the [`LineTable`], followed by a lane for the horizon and the scores.
    records: [Block; 2],
    /// A bit for each line that the last move changed.
    changed_lines: u32,
    /// Updates are lazy: a view's sums are computed only when a board whose value is not cached needs them.
    has_sums: [bool; 2],
    sums: [ValueSums; 2],
}

pub(crate) struct Network {
    table: LineTable,
    value: ValueNet,
    policy: PolicyNet,
    patterns: &'static Patterns,
}

/// In these methods, `line` has an accumulator for each board from the last refresh to the current one.
impl Network {
    pub fn new(weights: &Weights) -> io::Result<Network> {
        let table = LineTable::new(weights.shape.value_banks, |batch| {
            ValueNet::fill(weights, batch);
            PolicyNet::fill(weights, batch);
        })?;
        Ok(Network { table, value: ValueNet::new(weights), policy: PolicyNet::new(weights), patterns: &PATTERNS })
    }

    /// Finds the board's records, which is all that the policy needs.
    #[inline(always)]
    pub fn read_board(&self, board: &Bitboards, accumulator: &mut Accumulator) {
        let [own, foe] = self.patterns.of(board);
        (accumulator.records, accumulator.has_sums) = ([own + FIRST_RECORDS, foe + FIRST_RECORDS], [false; 2]);
    }

    /// Fills the accumulator from scratch, and returns the board's value.
    #[inline(always)]
    pub fn refresh(
        &self,
        simd: impl Kernels,
        board: &Bitboards,
        horizon: Horizon,
        accumulator: &mut Accumulator,
    ) -> Value {
        self.read_board(board, accumulator);
        accumulator.records.iter_mut().for_each(|view| view.0[SCORE_LANE] += score_lane_offset(horizon));
        accumulator.has_sums[0] = true;
        self.value.refresh(simd, &self.table, &accumulator.records[0], &mut accumulator.sums[0])
    }

    /// Fills the last accumulator for the board that `played` led to, and returns that board's value. [`Move::NONE`] is
    /// a pass. If the value is `cached`, the sums are left for later.
    #[inline(always)]
    pub fn advance(
        &self,
        simd: impl Kernels,
        board: &Bitboards,
        played: Move,
        line: &mut [Accumulator],
        cached: Option<Value>,
    ) -> Value {
        let [.., parent, child] = line else { unreachable!("a move is played from a board") };
        let change = self.patterns.change(played, board);
        child.records = [parent.records[1] + change[1], parent.records[0] + change[0]];
        (child.changed_lines, child.has_sums) = (simd.nonzero_lanes(&change[0]) & !(1 << SCORE_LANE), [false; 2]);
        if let Some(cached) = cached {
            return cached;
        }
        if !parent.has_sums[1] {
            let to_parent = line.len() - 1;
            self.catch_up(simd, &mut line[..to_parent]);
        }
        let [.., parent, child] = line else { unreachable!("a move is played from a board") };
        self.update(simd, parent, child, 0)
    }

    /// Prefetches the records that the last board's policy will read, and those that its children's values will read.
    /// Lines that the last two moves left alone were read two plies ago, and so are in the cache already.
    #[inline(always)]
    pub fn prefetch_for_moves(&self, line: &[Accumulator]) {
        let [.., parent, last] = line else { return };
        self.policy.prefetch(&self.table, &last.records[0], parent.changed_lines | last.changed_lines);
        if !last.has_sums[1] {
            self.value.prefetch(&self.table, &last.records[1], last.changed_lines);
        }
    }

    /// Scores moves of the board that the accumulator is for.
    #[inline(always)]
    pub fn policy_logits(
        &self,
        simd: impl Kernels,
        accumulator: &Accumulator,
        moves: &MoveList,
        scratch: &mut CellFeatures,
        logits: &mut Logits,
    ) {
        self.policy.score(simd, (&self.table, &accumulator.records[0]), moves, scratch, logits);
    }

    /// Computes the child's sums for one view, and returns the value in that view. The turn has passed, so they come
    /// from the parent's sums for the other view.
    #[inline(always)]
    fn update(&self, simd: impl Kernels, parent: &Accumulator, child: &mut Accumulator, view: usize) -> Value {
        let change = Change { old: &parent.records[1 - view], new: &child.records[view], lines: child.changed_lines };
        child.has_sums[view] = true;
        self.value.update(simd, &self.table, change, (&parent.sums[1 - view], &mut child.sums[view]))
    }

    /// Makes the updates that were put off, for the side that is not to move on the last board.
    #[inline(never)]
    fn catch_up(&self, simd: impl Kernels, line: &mut [Accumulator]) {
        simd.run(
            #[inline(always)]
            move || {
                let (mut first, mut view) = (line.len() - 1, 1);
                while first > 0 && !line[first - 1].has_sums[1 - view] {
                    (first, view) = (first - 1, 1 - view);
                }
                if first == 0 {
                    let root = &mut line[0];
                    self.value.refresh(simd, &self.table, &root.records[view], &mut root.sums[view]);
                    root.has_sums[view] = true;
                    (first, view) = (1, 1 - view);
                }
                for ply in first..line.len() {
                    let [.., parent, child] = &mut line[..=ply] else { unreachable!("two boards") };
                    self.update(simd, parent, child, view % 2);
                    view = 1 - view;
                }
            },
        );
    }
}
