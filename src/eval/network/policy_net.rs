//! The policy: each cell gets features from the three lines that cross it, and a move is scored by four of its cells.

use bytemuck::Zeroable;

use super::{
    line_table::{Batch, Entries, LineTable, Offset, POLICY_BYTES},
    shape::{GEOMETRY, Layer, MOVE_CELLS, MOVE_WEIGHT_LIMIT, MOVE_WEIGHT_SCALE},
    weights::{Row, Weights},
};
use crate::{
    eval::{
        kernels::{Kernels, SUM_GROUP},
        lines::crossings,
        value::{LOGIT, Logits},
    },
    platform::simd::{Block, Bytes, Lanes},
    rules::{Cell, MOVE_SLOTS, MoveList},
};

/// The integer that stands for a feature of 1, which is the greatest.
const FEATURE_SCALE: i8 = Layer::Policy.scale() as i8;
/// A power of two above the number of classes of moves, so that a byte indexes them with no bounds check.
const CLASSES: usize = 256;
/// The number of 8-byte words in a cell's features. Cells are addressed in words, which x86 can scale an index by.
const WORDS: usize = size_of::<Bytes>() / size_of::<u64>();

/// [`Kernels::sum_lanes`] needs any eight products of a feature and a weight to fit 16 bits together.
const _: () = assert!(8 * FEATURE_SCALE as i32 * MOVE_WEIGHT_LIMIT as i32 <= i16::MAX as i32);
/// From a sum of products to [`LOGIT`] units, in 65,536ths.
const TO_LOGITS: i32 = (LOGIT << 16) / (Layer::Policy.scale() * MOVE_WEIGHT_SCALE);
/// A sum is clamped to 64 logits, and a bias to 32. That leaves room in 16 bits for the bonuses of move ordering.
const SUM_LIMIT: i32 = 64 * Layer::Policy.scale() * MOVE_WEIGHT_SCALE;
const BIAS_LIMIT: i16 = 32 * LOGIT as i16;

#[derive(Clone, Copy, Zeroable)]
#[repr(align(8))]
struct MoveTerms {
    /// For each of the move's cells, the word at which its features begin.
    cells: [u8; MOVE_CELLS],
    class: u8,
    bias: i16,
}

#[derive(Clone, Copy, Zeroable)]
#[repr(align(64))]
struct ClassWeights([Bytes; MOVE_CELLS]);

pub(crate) struct PolicyNet {
    /// For each cell, its three lines and its place in each.
    crossings: [[(u8, Offset); 3]; 64],
    /// One for each move slot.
    moves: Box<[MoveTerms; MOVE_SLOTS]>,
    weights: Box<[ClassWeights; CLASSES]>,
}

impl PolicyNet {
    pub(super) fn fill(weights: &Weights, batch: &mut Batch) {
        let runs = weights.section(&weights.shape.policy_runs);
        batch.fill(
            &GEOMETRY.policy_ties,
            |number| &runs[number],
            #[inline(always)]
            |_, entries, record| {
                for (byte, &entry) in record.iter_mut().zip(entries.as_flattened()) {
                    *byte = entry as u8;
                }
            },
        );
    }

    pub fn new(weights: &Weights) -> PolicyNet {
        let shape = &weights.shape;
        let narrowed = |row: &Row| Bytes(row.map(|weight| weight.clamp(-MOVE_WEIGHT_LIMIT, MOVE_WEIGHT_LIMIT) as i8));
        let mut net = PolicyNet {
            crossings: [Default::default(); 64],
            moves: bytemuck::zeroed_box(),
            weights: bytemuck::zeroed_box(),
        };
        for cell in Cell::all() {
            net.crossings[cell.bit_index()] =
                crossings(cell).map(|(line, place)| (line as u8, Offset::of::<Bytes>(place)));
        }
        for (class, rows) in weights.section(&shape.moves).as_chunks().0.iter().enumerate() {
            net.weights[class] = ClassWeights(rows.each_ref().map(narrowed));
        }
        for (terms, inputs) in net.moves.iter_mut().zip(&GEOMETRY.moves) {
            let bias = weights.section(&shape.move_biases).as_flattened()[usize::from(inputs.class)];
            let bias = bias.clamp(-BIAS_LIMIT, BIAS_LIMIT);
            *terms = MoveTerms { cells: inputs.cells.map(|cell| cell * WORDS as u8), class: inputs.class as u8, bias };
        }
        net
    }

    /// Prefetches what [`PolicyNet::score`] will need of these lines.
    #[inline(always)]
    pub fn prefetch(&self, table: &LineTable, records: &Block, lines: u32) {
        table.prefetch(0, POLICY_BYTES, records, lines);
    }

    /// Writes each move's logit, and may write more after them.
    #[inline(always)]
    pub fn score(
        &self,
        simd: impl Kernels,
        (table, records): (&LineTable, &Block),
        moves: &MoveList,
        scratch: &mut CellFeatures,
        logits: &mut Logits,
    ) {
        let read = table.reader(0);
        let lines = |line: usize| read(records, line);
        if moves.len() <= SUM_GROUP {
            for cell in moves.iter().flat_map(|candidate| self.moves[candidate.slot()].cells) {
                let cell = usize::from(cell) / WORDS % 64;
                scratch.set(simd, cell, lines, self.crossings[cell]);
            }
        } else {
            scratch.set_all(simd, lines);
        }
        self.score_from_features(simd, moves, scratch, logits);
    }

    /// Not inlined: its loop needs every vector register, and would spill if the caller held any.
    #[inline(never)]
    fn score_from_features(&self, simd: impl Kernels, moves: &MoveList, scratch: &CellFeatures, logits: &mut Logits) {
        simd.run(
            #[inline(always)]
            move || {
                for (group, logits) in moves.groups::<SUM_GROUP>().iter().zip(logits.as_chunks_mut::<SUM_GROUP>().0) {
                    let (mut products, mut biases) = ([Lanes::zeroed(); SUM_GROUP], [0; SUM_GROUP]);
                    for nth in 0..SUM_GROUP {
                        let terms = &self.moves[usize::from(group[nth]) % MOVE_SLOTS];
                        let of = |nth: usize| scratch.at_word(terms.cells[nth]);
                        products[nth] =
                            simd.dot_bytes([of(0), of(1), of(2), of(3)], &self.weights[usize::from(terms.class)].0);
                        biases[nth] = terms.bias;
                    }
                    let sums = simd.sum_lanes(products);
                    for nth in 0..SUM_GROUP {
                        logits[nth] = ((sums[nth].clamp(-SUM_LIMIT, SUM_LIMIT) * TO_LOGITS) >> 16) as i16 + biases[nth];
                    }
                }
            },
        );
    }
}

/// Room for each cell's features, by its bit, with slack for any word that a byte can name.
#[derive(Clone, Zeroable)]
#[repr(align(64))]
pub(crate) struct CellFeatures([u64; 256 + WORDS]);

impl CellFeatures {
    #[inline(always)]
    fn at_word(&self, word: u8) -> Bytes {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&self.0[usize::from(word)..][..WORDS]))
    }

    #[inline(always)]
    fn set<'a>(
        &mut self,
        simd: impl Kernels,
        cell: usize,
        lines: impl Fn(usize) -> Entries<'a>,
        crossings: [(u8, Offset); 3],
    ) {
        let entry = |nth: usize| lines(crossings[nth].0.into()).at(crossings[nth].1);
        let features = simd.clipped_sum([entry(0), entry(1), entry(2)], FEATURE_SCALE);
        self.0[cell * WORDS..][..WORDS].copy_from_slice(&bytemuck::cast::<_, [u64; WORDS]>(features));
    }

    /// The loop over the cells is unrolled by a macro, so that each cell's offsets are constants.
    #[inline(always)]
    fn set_all<'a>(&mut self, simd: impl Kernels, lines: impl Fn(usize) -> Entries<'a> + Copy) {
        macro_rules! cells {
            ($($row:literal)*) => { $(cells!($row: 0 1 2 3 4 5 6 7 8);)* };
            ($row:literal: $($diagonal:literal)*) => {$(
                if let Some(cell) = const { Cell::at($row, $diagonal) } {
                    let [a, b, c] = crossings(cell);
                    let place = |(line, place): (usize, usize)| (line as u8, Offset::of::<Bytes>(place));
                    self.set(simd, cell.bit_index(), lines, [place(a), place(b), place(c)]);
                }
            )*};
        }
        cells!(0 1 2 3 4 5 6 7 8);
    }
}
