//! A first layer's entries for the lines that a batch has. Most patterns recur, so each is summed from its runs once.

use super::floats::Floats;
use crate::{
    eval::{
        lines::{LINE_COUNT, LINE_LENGTHS, line_length},
        network::shape::{Section, Ties},
    },
    platform::simd::Block,
};

const NOT_CACHED: u32 = u32::MAX;

pub(super) struct LineCache {
    ties: &'static Ties,
    banks: usize,
    /// Where the layer's runs begin in the model.
    first_row: usize,
    /// By line length and pattern, where its entries begin.
    starts: [Vec<u32>; 10],
    /// Each length and pattern that has entries.
    cached: Vec<(usize, usize)>,
    /// For each pattern that is cached, by entry and then by bank.
    pub entries: Vec<Floats>,
    pub gradients: Vec<Floats>,
}

impl LineCache {
    pub fn new(ties: &'static Ties, runs: &Section) -> LineCache {
        let patterns = |length| if LINE_LENGTHS.contains(&length) { 3_usize.pow(length as u32) } else { 0 };
        LineCache {
            ties,
            banks: runs.rows.len() / ties.count,
            first_row: runs.rows.start,
            starts: std::array::from_fn(|length| vec![NOT_CACHED; patterns(length)]),
            cached: Vec::new(),
            entries: Vec::new(),
            gradients: Vec::new(),
        }
    }

    /// Where each line's entries begin.
    #[inline(always)]
    pub fn look_up(&mut self, model: &[Floats], patterns: &Block) -> [usize; LINE_COUNT] {
        let mut starts = [0; LINE_COUNT];
        for (line, start) in starts.iter_mut().enumerate() {
            let (length, pattern) = (line_length(line), patterns.0[line] as usize);
            if self.starts[length][pattern] == NOT_CACHED {
                self.insert(model, length, pattern);
            }
            *start = self.starts[length][pattern] as usize;
        }
        starts
    }

    #[inline(always)]
    fn insert(&mut self, model: &[Floats], length: usize, pattern: usize) {
        let (start, limit) = (self.entries.len(), self.limit());
        self.starts[length][pattern] = start as u32;
        self.cached.push((length, pattern));
        self.entries.resize(start + self.ties.layer.entries(length) * self.banks, Floats::ZERO);
        self.gradients.resize(self.entries.len(), Floats::ZERO);
        for run in self.ties.runs_of(length, pattern) {
            for (entry, &number) in self.entries[start..].chunks_exact_mut(self.banks).zip(run) {
                for (sum, &weights) in entry.iter_mut().zip(&model[self.first_row + usize::from(number) * self.banks..])
                {
                    sum.add(weights);
                }
            }
        }
        for entry in &mut self.entries[start..] {
            *entry = entry.clipped(-limit, limit);
        }
    }

    /// Passes the gradients on to the runs' weights, but for those that would push an entry further past its limit.
    #[inline(always)]
    pub fn backpropagate(&mut self, gradient: &mut [Floats]) {
        let limit = self.limit();
        for (gradients, &entry) in self.gradients.iter_mut().zip(&self.entries) {
            let is_blocked = |derivative: f32, weight: f32| (weight.abs() >= limit) & (weight * derivative < 0.0);
            *gradients = gradients
                .zip_with(entry, |derivative, weight| if is_blocked(derivative, weight) { 0.0 } else { derivative });
        }
        for &(length, pattern) in &self.cached {
            let gradients = &self.gradients[self.starts[length][pattern] as usize..];
            for run in self.ties.runs_of(length, pattern) {
                for (entry, &number) in gradients.chunks_exact(self.banks).zip(run) {
                    for (sum, &gradients) in
                        gradient[self.first_row + usize::from(number) * self.banks..].iter_mut().zip(entry)
                    {
                        sum.add(gradients);
                    }
                }
            }
        }
    }

    /// Forgets the entries, since the model is about to change.
    pub fn clear(&mut self) {
        for (length, pattern) in self.cached.drain(..) {
            self.starts[length][pattern] = NOT_CACHED;
        }
        self.entries.clear();
        self.gradients.clear();
    }

    fn limit(&self) -> f32 {
        f32::from(self.ties.layer.limit()) / self.ties.layer.scale() as f32
    }
}
