//! AdamW over a factorised model.
//!
//! Most five-cell patterns are rare. So in training a run's row is the sum of its own weights and of *factors*: rows
//! for the single cells and threes in it, which many patterns share. They are folded in when the net is saved.

use std::io;

use bytemuck::Zeroable;
use rand::Rng;
use rayon::prelude::*;

use super::model::Floats;
use crate::{
    eval::{
        Calibration,
        lines::{LINE_COUNT, RUN_LENGTH, RUN_PATTERNS, SCORE_PATTERNS, line_length, runs_in},
        weights::{DENSE, HIDDEN, OUTPUT, ROW_COUNT, RUNS, Row, SCORES, SECTIONS, WIDTH, Weights},
    },
    platform::{
        Pages,
        simd::{Simd, with_simd},
    },
};

const MOMENTUM: f32 = 0.9;
const VARIANCE_MOMENTUM: f32 = 0.995;
/// Gradients, summed over a batch, that are much smaller than this move a weight less.
const EPSILON: f32 = 0.01;
/// The runs' own weights learn more slowly than the factors, which see far more examples.
const RUN_RATE_SHARE: f32 = 0.5;
/// Rows for each task of a parallel step.
const CHUNK: usize = 1024;

/// A row of weights with Adam's running means.
#[derive(Clone, Copy, Zeroable)]
struct Parameter {
    weights: Floats,
    mean: Floats,
    variance: Floats,
}

/// The numbers of one step.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub rate: f32,
    pub weight_decay: f32,
}

impl Parameter {
    #[inline(always)]
    fn update(&mut self, gradient: &Floats, step: Step) {
        for lane in 0..WIDTH {
            let slope = gradient.0[lane];
            // Tiny numbers are flushed, since arithmetic on subnormal ones is slow.
            let mean = MOMENTUM * self.mean.0[lane] + (1.0 - MOMENTUM) * slope;
            let mean = if mean.abs() < 1e-15 { 0.0 } else { mean };
            let variance =
                VARIANCE_MOMENTUM * self.variance.0[lane] + (1.0 - VARIANCE_MOMENTUM) * slope * slope + 1e-24;
            let weight = self.weights.0[lane];
            self.weights.0[lane] =
                weight - step.rate * (mean / (variance.sqrt() + EPSILON) + step.weight_decay * weight);
            (self.mean.0[lane], self.variance.0[lane]) = (mean, variance);
        }
    }
}

pub(super) struct Optimiser {
    /// The weights that the network plays with.
    pub model: Pages<Floats>,
    own: Pages<Parameter>,
    factors: Vec<Parameter>,
    /// The factors of each of the model's rows.
    factors_of: Vec<Vec<u16>>,
    limits: Vec<f32>,
}

impl Optimiser {
    /// Starts from a network, or else from random weights.
    pub fn new(start: Option<&Weights>, rng: &mut impl Rng) -> io::Result<Optimiser> {
        let factorisation = Factorisation::new();
        let mut optimiser = Optimiser {
            model: Pages::zeroed(ROW_COUNT)?,
            own: Pages::zeroed(ROW_COUNT)?,
            factors: vec![Parameter::zeroed(); factorisation.count],
            factors_of: factorisation.factors_of,
            limits: SECTIONS.iter().flat_map(|section| section.rows.clone().map(|_| section.limit)).collect(),
        };
        match start {
            Some(weights) => optimiser.copy(weights),
            None => optimiser.randomise(&factorisation.cells, rng),
        }
        let idle = Step { rate: 0.0, weight_decay: 0.0 };
        optimiser.step(&mut [Pages::zeroed(ROW_COUNT)?], idle);
        Ok(optimiser)
    }

    fn copy(&mut self, weights: &Weights) {
        for section in &SECTIONS {
            for (own, numbers) in self.own[section.rows.clone()].iter_mut().zip(weights.numbers(section).chunks(WIDTH))
            {
                own.weights = Floats(std::array::from_fn(|lane| f32::from(numbers[lane]) / section.scale as f32));
            }
        }
    }

    fn randomise(&mut self, cell_factors: &[u16], rng: &mut impl Rng) {
        let mut random = |size: f32| Floats(std::array::from_fn(|_| rng.random_range(-size..size)));
        for &factor in cell_factors {
            self.factors[usize::from(factor)].weights = random(0.06);
        }
        // Units start in the middle of their range, where they learn.
        self.factors[0].weights = Floats([0.35; WIDTH]);
        self.factors[0].weights.0[0] = 0.0;
        for dense in &mut self.own[DENSE.rows] {
            dense.weights = random(0.15);
        }
        let output = &mut self.own[OUTPUT.rows.start].weights.0;
        for unit in 0..HIDDEN {
            (output[unit], output[HIDDEN + unit]) = (0.2, if unit % 2 == 0 { 0.4 } else { -0.4 });
        }
    }

    /// Moves the weights against the sum of the gradients, and zeroes them.
    pub fn step(&mut self, gradients: &mut [Pages<Floats>], step: Step) {
        let Some((gradient, others)) = gradients.split_first_mut() else { return };
        let mut of_factors = vec![Floats::zeroed(); self.factors.len()];
        with_simd!(|simd| simd.run(
            #[inline(always)]
            || {
                for (row, total) in gradient.iter_mut().enumerate() {
                    for other in others.iter_mut() {
                        total.add_scaled(&std::mem::replace(&mut other[row], Floats::zeroed()), 1.0);
                    }
                    for &factor in &self.factors_of[row] {
                        of_factors[usize::from(factor)].add_scaled(total, 1.0);
                    }
                }
                for (factor, gradient) in self.factors.iter_mut().zip(&of_factors) {
                    factor.update(gradient, Step { weight_decay: 0.0, ..step });
                }
            }
        ));
        let chunks = (self.model.par_chunks_mut(CHUNK), self.own.par_chunks_mut(CHUNK), gradient.par_chunks_mut(CHUNK));
        chunks.into_par_iter().enumerate().for_each(|(chunk, (model, own, gradient))| {
            with_simd!(|simd| simd.run(
                #[inline(always)]
                || {
                    for (nth, ((model, own), gradient)) in model.iter_mut().zip(own).zip(gradient).enumerate() {
                        let row = chunk * CHUNK + nth;
                        let rate = if RUNS.rows.contains(&row) { step.rate * RUN_RATE_SHARE } else { step.rate };
                        own.update(&std::mem::replace(gradient, Floats::zeroed()), Step { rate, ..step });
                        let mut sum = own.weights;
                        for &factor in &self.factors_of[row] {
                            sum.add_scaled(&self.factors[usize::from(factor)].weights, 1.0);
                        }
                        let limit = self.limits[row];
                        for (weight, sum) in model.0.iter_mut().zip(sum.0) {
                            *weight = sum.clamp(-limit, limit);
                        }
                    }
                }
            ));
        });
    }

    pub fn quantise(&self, calibration: Calibration) -> Weights {
        let mut rows = vec![Row::zeroed(); ROW_COUNT];
        for section in &SECTIONS {
            let numbers: &mut [i16] = bytemuck::cast_slice_mut(&mut rows[section.rows.clone()]);
            for (number, weight) in
                numbers.iter_mut().zip(bytemuck::cast_slice::<_, f32>(&self.model[section.rows.clone()]))
            {
                *number = (weight * section.scale as f32).round() as i16;
            }
        }
        Weights { rows, calibration, checksum: 0 }
    }
}

/// Which factors each row has. Factor 0 is the first layer's bias.
struct Factorisation {
    factors_of: Vec<Vec<u16>>,
    /// The factors that stand for one marble on one cell.
    cells: Vec<u16>,
    count: usize,
}

impl Factorisation {
    fn new() -> Factorisation {
        let mut all = Factorisation { factors_of: vec![Vec::new(); ROW_COUNT], cells: Vec::new(), count: 1 };
        let mut first_run = 0;
        for line in 0..LINE_COUNT {
            // The nine lines of the first axis cover each cell once.
            for cells in if line < 9 { [1, 3].as_slice() } else { &[3] } {
                for start in 0..=line_length(line) - cells {
                    let run = start.saturating_sub((RUN_LENGTH - cells) / 2).min(runs_in(line) - 1);
                    all.add_factors(first_run + run, start - run, *cells);
                }
            }
            first_run += runs_in(line);
        }
        let scores = SCORE_PATTERNS.isqrt();
        for (pattern, factors) in all.factors_of[SCORES.rows].iter_mut().enumerate() {
            factors
                .extend([0, all.count + pattern % scores, all.count + scores + pattern / scores].map(|id| id as u16));
        }
        all.count += 2 * scores;
        all
    }

    /// Adds a factor for each pattern, but the empty one, of so many cells from `offset` in a run.
    fn add_factors(&mut self, run: usize, offset: usize, cells: usize) {
        let patterns = 3_usize.pow(cells as u32);
        for (pattern, factors) in self.factors_of[run * RUN_PATTERNS..][..RUN_PATTERNS].iter_mut().enumerate() {
            let part = pattern / 3_usize.pow(offset as u32) % patterns;
            factors.extend(part.checked_sub(1).map(|part| (self.count + part) as u16));
        }
        if cells == 1 {
            self.cells.extend([self.count as u16, self.count as u16 + 1]);
        }
        self.count += patterns - 1;
    }
}
