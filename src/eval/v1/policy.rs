//! The policy: each move has a weight for every first-layer unit of both views.

use std::io;

use bytemuck::{Zeroable, cast, cast_ref};

use super::shape::{ACTIVATION_SCALE, BothViews, WEIGHT_SCALE, WIDTH};
use crate::{
    eval::{
        lines::policy_moves,
        value::{LOGIT, Logits},
    },
    platform::{
        Pages,
        simd::{Bytes, Lanes, SUM_GROUP, Simd},
    },
    rules::{MOVE_SLOTS, Move, MoveList},
};

const INPUTS: usize = 2 * WIDTH;
/// From a sum of products to [`LOGIT`] units.
const TO_LOGITS: u32 = (ACTIVATION_SCALE * WEIGHT_SCALE / LOGIT).ilog2();

/// What 1 stands for in a rounded activation.
const ACTIVATION_STEP: i16 = 32;

type Rounded = [[Bytes; 4]; 2];

/// Each table is by slot.
pub(super) struct Policy {
    weights: Vec<BothViews>,
    /// Less their mean over all moves, which would add the same to each logit.
    rounded: Pages<[Rounded]>,
    /// What 1 stands for in a rounded weight.
    weight_step: i32,
    biases: [i16; MOVE_SLOTS],
}

impl Policy {
    /// Both are in the order of [`policy_moves`].
    pub fn new(weights: &[BothViews], biases: &[i16]) -> io::Result<Policy> {
        let rows: &[[i16; INPUTS]] = bytemuck::cast_slice(weights);
        let means: [i32; INPUTS] =
            std::array::from_fn(|input| rows.iter().map(|row| i32::from(row[input])).sum::<i32>() / rows.len() as i32);
        let centred = |row: &[i16; INPUTS]| -> [i32; INPUTS] {
            std::array::from_fn(|input| i32::from(row[input]) - means[input])
        };
        let step = rows.iter().map(|row| least_step(centred(row))).max().unwrap_or(1);
        let mut policy = Policy {
            weights: bytemuck::zeroed_vec(MOVE_SLOTS),
            rounded: Pages::zeroed(MOVE_SLOTS)?,
            weight_step: step,
            biases: [0; MOVE_SLOTS],
        };
        for (nth, known) in policy_moves().into_iter().enumerate() {
            let rounded = centred(&rows[nth]).map(|weight| (weight + step / 2).div_euclid(step) as i8);
            policy.weights[known.slot()] = weights[nth];
            policy.rounded[known.slot()] = cast(rounded);
            policy.biases[known.slot()] = biases[nth];
        }
        Ok(policy)
    }

    pub fn exact_logit(&self, activations: &BothViews, candidate: Move) -> i16 {
        let [activations, weights]: [&[i16; INPUTS]; 2] = [activations, &self.weights[candidate.slot()]].map(cast_ref);
        let products = activations.iter().zip(weights).map(|(&a, &b)| i32::from(a) * i32::from(b));
        with_bias(products.fold(0, i32::wrapping_add), self.biases[candidate.slot()])
    }

    /// Writes each move's logit from bytes, which is close enough to order them, and may write more after them.
    #[inline(always)]
    pub fn rounded_logits(&self, simd: impl Simd, activations: &BothViews, moves: &MoveList, logits: &mut Logits) {
        let mut inputs = [0_i8; INPUTS];
        for (input, &activation) in inputs.iter_mut().zip(cast_ref::<_, [i16; INPUTS]>(activations)) {
            *input = ((activation + ACTIVATION_STEP / 2) >> ACTIVATION_STEP.ilog2()) as i8;
        }
        let (inputs, rounded): (Rounded, _) = (cast(inputs), &self.rounded[..MOVE_SLOTS]);
        let step = self.weight_step * i32::from(ACTIVATION_STEP);
        for (group, logits) in moves.groups::<SUM_GROUP>().iter().zip(logits.as_chunks_mut::<SUM_GROUP>().0) {
            let (mut products, mut biases) = ([Lanes::zeroed(); SUM_GROUP], [0; SUM_GROUP]);
            for nth in 0..SUM_GROUP {
                let slot = usize::from(group[nth]) % MOVE_SLOTS;
                let [own, foe] = &rounded[slot];
                products[nth] = simd.dot_bytes(inputs[0], own) + simd.dot_bytes(inputs[1], foe);
                biases[nth] = self.biases[slot];
            }
            let sums = simd.sum_lanes(products);
            for nth in 0..SUM_GROUP {
                logits[nth] = with_bias(i32::from(sums[nth]) * step, biases[nth]);
            }
        }
    }
}

/// By which to divide one move's weights, so that each fits a byte, and their products' sum 16 bits on any board.
fn least_step(weights: [i32; INPUTS]) -> i32 {
    let largest = weights.into_iter().map(i32::abs).max().unwrap_or_default();
    let reach = |sign: i32| weights.into_iter().map(|weight| (sign * weight).max(0)).sum::<i32>();
    // Rounding can add a half to each weight.
    let room = i32::from(i16::MAX) / (ACTIVATION_SCALE / i32::from(ACTIVATION_STEP)) - INPUTS as i32 / 2;
    1 + (largest / i32::from(i8::MAX)).max(reach(1).max(reach(-1)) / room)
}

#[inline(always)]
fn with_bias(products: i32, bias: i16) -> i16 {
    ((products >> TO_LOGITS) + i32::from(bias)).clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{platform::simd::Portable, rules::Layout};

    #[test]
    fn the_greatest_activations_wrap_no_sum() {
        let mut moves = MoveList::new();
        Layout::STANDARD.position().list_moves(&mut moves);
        let [first, second] = [0, 1].map(|nth| moves.iter().nth(nth).unwrap());
        let activations = cast([ACTIVATION_SCALE as i16; INPUTS]);
        // The last has one weight that would not fit a byte at the step that the sum allows.
        let lone = std::array::from_fn(|input| if input == 0 { 8000 } else { 0 });
        for row in [[7; INPUTS], [250; INPUTS], [-250; INPUTS], [900; INPUTS], lone] {
            let weights = |known| cast(if known == first { row } else { [0_i16; INPUTS] });
            let weights: Vec<_> = policy_moves().into_iter().map(weights).collect();
            let (policy, mut logits) = (Policy::new(&weights, &vec![0; weights.len()]).unwrap(), [0; _]);
            policy.rounded_logits(Portable, &activations, &moves, &mut logits);
            let exact = policy.exact_logit(&activations, first) - policy.exact_logit(&activations, second);
            assert!((logits[0] - logits[1]).abs_diff(exact) <= exact.unsigned_abs() / 10, "{logits:?} {exact}");
        }
    }
}
