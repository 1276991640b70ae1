//! Networks of format version 1, which `docs/file-layouts.md` describes. They are evaluated from scratch, in plain loops.

use super::{
    file::{NetworkError, NetworkFile},
    lines::{
        DOWNWARD_LINES, LINE_COUNT, PATTERNS, RUN_LENGTH, RUN_PATTERNS, SCORE_LANE, SCORE_PATTERNS, line_length,
        policy_moves, reversed,
    },
    value::{Calibration, LOGIT, Logits, MAX_EVAL, Value},
};
use crate::{
    platform::simd::Block,
    rules::{Bitboards, MOVE_SLOTS, MoveList},
};

pub(super) const VERSION: u32 = 1;

/// The first layer's units for each side's view of the board.
const WIDTH: usize = 64;
const HIDDEN: usize = 16;
const HIDDEN_LIMIT: i32 = 8;
/// The mover's first unit also goes straight to the output, with this weight.
const SHORTCUT: i32 = 2;
/// The integer that stands for 1 in the first layer's sums.
const SUM_SCALE: i32 = 512;
/// The integer that stands for 1 in both layers' activations, and in all weights after the first layer.
const SCALE: i32 = 1024;

/// The first row of each of the file's sections after that of the 75 runs, and the number of rows in all.
const SCORES: usize = 75 * RUN_PATTERNS;
const DENSE: usize = SCORES + SCORE_PATTERNS;
const OUTPUT: usize = DENSE + 2 * HIDDEN;
const POLICY: usize = OUTPUT + 1;
const POLICY_BIASES: usize = POLICY + 2 * POLICY_MOVES;
const ROWS: usize = POLICY_BIASES + POLICY_MOVES.div_ceil(WIDTH);
const POLICY_MOVES: usize = 2346;

type Row = [i16; WIDTH];

pub(super) struct Network {
    rows: Vec<Row>,
    /// For each [`Move::slot`](crate::rules::Move::slot), the move's number in the file.
    move_numbers: Vec<usize>,
}

impl Network {
    pub fn decode(file: &NetworkFile) -> Result<(Network, Calibration), NetworkError> {
        let mut network = Network { rows: vec![[0; WIDTH]; ROWS], move_numbers: vec![0; MOVE_SLOTS] };
        let calibration = file.read_weights(0, network.rows.as_flattened_mut())?;
        for (number, known) in policy_moves().into_iter().enumerate() {
            network.move_numbers[known.slot()] = number;
        }
        Ok((network, calibration))
    }

    pub fn evaluate(&self, board: &Bitboards) -> Value {
        let sums = self.first_layer(board);
        let (activations, output) = (activate(sums), &self.rows[OUTPUT]);
        let mut total = 0_i32;
        for unit in 0..HIDDEN {
            let sum = self.dot(DENSE + 2 * unit, &activations).wrapping_add(i32::from(output[unit]) * SCALE);
            let hidden = (sum >> SCALE.ilog2()).clamp(0, HIDDEN_LIMIT * SCALE);
            total = total.wrapping_add(hidden * i32::from(output[HIDDEN + unit]));
        }
        let shortcut = i32::from(sums[0][0]) * SHORTCUT * LOGIT / SUM_SCALE;
        (total / (SCALE * SCALE / LOGIT) + shortcut).clamp(-MAX_EVAL, MAX_EVAL)
    }

    pub fn policy_logits(&self, board: &Bitboards, moves: &MoveList, logits: &mut Logits) {
        let (activations, biases) = (activate(self.first_layer(board)), self.rows[POLICY_BIASES..].as_flattened());
        for (logit, candidate) in logits.iter_mut().zip(moves.iter()) {
            let number = self.move_numbers[candidate.slot()];
            let sum = self.dot(POLICY + 2 * number, &activations) >> (SCALE * SCALE / LOGIT).ilog2();
            *logit = (sum + i32::from(biases[number])).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        }
    }

    /// The sums for the mover's view, and for the other side's.
    fn first_layer(&self, board: &Bitboards) -> [Row; 2] {
        PATTERNS.of(board).map(|Block(patterns)| {
            let mut sums = self.rows[SCORES + patterns[SCORE_LANE] as usize];
            let mut runs = self.rows.chunks_exact(RUN_PATTERNS);
            for (line, &pattern) in patterns[..LINE_COUNT].iter().enumerate() {
                let (length, pattern) = (line_length(line), pattern as usize);
                // The file reads every line from its alphabetically lowest cell.
                let mut digits = if DOWNWARD_LINES.contains(&line) { reversed(pattern, length) } else { pattern };
                for run in runs.by_ref().take(length + 1 - RUN_LENGTH) {
                    let weights = &run[digits % RUN_PATTERNS];
                    sums.iter_mut().zip(weights).for_each(|(sum, &weight)| *sum = sum.wrapping_add(weight));
                    digits /= 3;
                }
            }
            sums
        })
    }

    /// The dot product of both views' activations with the two rows from `first_row` on.
    fn dot(&self, first_row: usize, activations: &[Row; 2]) -> i32 {
        let pairs = activations.as_flattened().iter().zip(self.rows[first_row..][..2].as_flattened());
        pairs.fold(0, |sum, (&activation, &weight)| sum.wrapping_add(i32::from(activation) * i32::from(weight)))
    }
}

/// The squared clipped ReLU of each sum.
fn activate(mut sums: [Row; 2]) -> [Row; 2] {
    for sum in sums.as_flattened_mut() {
        *sum = (i32::from(*sum).clamp(0, SUM_SCALE).pow(2) / (SUM_SCALE * SUM_SCALE / SCALE)) as i16;
    }
    sums
}
