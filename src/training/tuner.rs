//! SPSA: plays the search against itself with all of its numbers nudged in opposite ways, and moves them towards the winner.

use parking_lot::Mutex;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{
    mix::{GameMix, RuleMix},
    selfplay::play_on_each_thread,
    starts::Starts,
    writer::{GameWriter, WriteError},
};
use crate::{
    platform::ThreadPool,
    search::{Limits, Settings, params::Params},
};

pub(crate) struct Tuning {
    /// With the numbers to start from.
    pub settings: Settings,
    pub pairs: u64,
    pub nodes: u64,
    /// How far one won game moves a number at first, in its steps.
    pub rate: f64,
    pub seed: u64,
}

impl Tuning {
    /// Plays the pairs, keeps their games, and returns the tuned numbers.
    pub fn run(&self, pool: &ThreadPool, writer: GameWriter, on_pair: impl Fn() + Sync) -> Result<Params, WriteError> {
        let (tuner, writer) = (Mutex::new(Tuner::new(self.settings.params)), Mutex::new(writer));
        let rng = Mutex::new(ChaCha8Rng::seed_from_u64(self.seed));
        let rules = RuleMix::Fixed(self.settings.rules);
        let mix =
            GameMix { starts: Starts::Usual, rules, opponents: Vec::new(), opponent_share: 0.0, exploring_share: 0.0 };
        play_on_each_thread(pool, self.pairs, (&mix, &Limits::nodes(self.nodes)), self.seed, |self_play, pair| {
            let (trial, sides) = tuner.lock().trial(&mut *rng.lock());
            let [first, second] = sides.map(|params| Settings { params, ..self.settings.clone() });
            let games = [self_play.play(&[&first, &second], pair), self_play.play(&[&second, &first], pair)];
            let lead = i32::from(games[0].half_points) - i32::from(games[1].half_points);
            tuner.lock().learn(&trial, lead, self.rate / (1.0 + 2.0 * pair as f64 / self.pairs as f64));
            on_pair();
            games.iter().try_for_each(|game| writer.lock().append(game)).map_err(WriteError::Io)
        })?;
        Ok(tuner.into_inner().estimate())
    }
}

struct Tuner {
    /// Each number's estimate, and its step.
    numbers: Vec<(f64, f64)>,
}

/// One pair of games' nudges, each 1 or -1.
struct Trial(Vec<f64>);

impl Tuner {
    fn new(mut start: Params) -> Tuner {
        Tuner { numbers: start.entries().into_iter().map(|(_, value, step)| ((*value).into(), step.into())).collect() }
    }

    fn trial(&self, rng: &mut impl Rng) -> (Trial, [Params; 2]) {
        let signs: Vec<_> = self.numbers.iter().map(|_| if rng.random() { 1.0 } else { -1.0 }).collect();
        let sides = [1.0, -1.0].map(|side| self.nudged(|nth| side * signs[nth]));
        (Trial(signs), sides)
    }

    /// `lead` is the first side's wins less its losses. `rate` is in steps.
    fn learn(&mut self, trial: &Trial, lead: i32, rate: f64) {
        for ((value, step), sign) in self.numbers.iter_mut().zip(&trial.0) {
            *value += rate * *step * sign * f64::from(lead);
        }
    }

    fn estimate(&self) -> Params {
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
