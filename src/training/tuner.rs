//! SPSA: plays the search against itself with all of its numbers nudged in opposite ways, and moves them towards the winner.

use rand::Rng;

use crate::search::params::Params;

pub(crate) struct Tuner {
    /// Each number's estimate, and its step.
    numbers: Vec<(f64, f64)>,
}

/// One pair of games' nudges, each 1 or -1.
pub(crate) struct Trial(Vec<f64>);

impl Tuner {
    pub fn new(mut start: Params) -> Tuner {
        Tuner { numbers: start.entries().into_iter().map(|(_, value, step)| ((*value).into(), step.into())).collect() }
    }

    pub fn trial(&self, rng: &mut impl Rng) -> (Trial, [Params; 2]) {
        let signs: Vec<_> = self.numbers.iter().map(|_| if rng.random() { 1.0 } else { -1.0 }).collect();
        let sides = [1.0, -1.0].map(|side| self.nudged(|nth| side * signs[nth]));
        (Trial(signs), sides)
    }

    /// `lead` is the first side's wins less its losses. `rate` is in steps.
    pub fn learn(&mut self, trial: &Trial, lead: i32, rate: f64) {
        for ((value, step), sign) in self.numbers.iter_mut().zip(&trial.0) {
            *value += rate * *step * sign * f64::from(lead);
        }
    }

    pub fn estimate(&self) -> Params {
        self.nudged(|_| 0.0)
    }

    fn nudged(&self, steps: impl Fn(usize) -> f64) -> Params {
        let mut params = Params::DEFAULT;
        for (nth, ((_, number, _), (value, step))) in params.entries().into_iter().zip(&self.numbers).enumerate() {
            *number = (value + step * steps(nth)).round() as i32;
        }
        params
    }
}
