//! What `VectorEnv` wraps. Work on all of the games is done without the GIL.

use numpy::{Element, PyArray1, PyReadonlyArray1};
use pyo3::{exceptions::PyIndexError, prelude::*};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use sumito::{Color, Move, MoveList, Notation, Position};

use crate::{
    arrays::{self, Out, PLANES_SIZE, as_slice},
    batch::{AT_LONGEST_GAME, Batch, Ending},
    compact_game::{CompactGame, SavedGame},
    convert::{OutcomeWords, Rules, illegal_move, outcome_words, value_error},
    game::Game,
    network::Network,
    signals::SignalCheck,
};

#[pyclass(module = "sumito._native")]
pub struct Vector(Batch);

impl Vector {
    /// Fills a row of `width` numbers for each game, from its position and how often that has occurred. With `is_final`,
    /// a game that the last step ended gives its last position, and not the first of the next game.
    fn fill<T: Element>(
        &self,
        mut out: Out<'_, T>,
        width: usize,
        is_final: bool,
        mut write: impl FnMut(&Position, u32, &mut [T]) + Send,
    ) -> PyResult<()> {
        let py = out.py();
        let rows = as_slice(&mut out, self.0.games.len() * width)?.chunks_exact_mut(width);
        py.detach(|| {
            for ((game, ending), row) in self.0.games.iter().zip(&self.0.endings).zip(rows) {
                match ending {
                    Some(ending) if is_final => write(&ending.position, ending.occurrences, row),
                    _ => write(game.position(), game.occurrences(), row),
                }
            }
        });
        Ok(())
    }
}

/// What a pickle stores: the starts, `random_plies`, the generator's seed and place, the games, and for each game that
/// has just ended, its last FEN and how often that had occurred.
type Saved = (Vec<SavedGame>, u32, ([u8; 32], u128), Vec<SavedGame>, Vec<Option<(String, u32)>>);

#[pymethods]
impl Vector {
    #[new]
    fn new(count: usize, starts: Vec<PyRef<Game>>, rules: &Rules, random_plies: u32) -> PyResult<Vector> {
        let starts = starts.iter().map(|start| CompactGame::of(&start.game)).collect::<Result<_, _>>();
        Batch::new(count, starts.map_err(illegal_move)?, rules.0, random_plies).map(Vector).map_err(value_error)
    }

    fn copy(&self) -> Vector {
        Vector(self.0.clone())
    }

    fn save(&self) -> Saved {
        let Batch { starts, random_plies, rng, games, endings, .. } = &self.0;
        let save_all = |games: &[CompactGame]| games.iter().map(CompactGame::save).collect();
        let endings =
            endings.iter().map(|ending| ending.as_ref().map(|end| (end.position.to_string(), end.occurrences)));
        (save_all(starts), *random_plies, (rng.get_seed(), rng.get_word_pos()), save_all(games), endings.collect())
    }

    #[staticmethod]
    fn load(saved: Saved, rules: &Rules) -> PyResult<Vector> {
        let (starts, random_plies, (seed, place), games, endings) = saved;
        let damaged = || value_error("this pickle of an environment is damaged");
        let load_all =
            |games: &[SavedGame]| games.iter().map(CompactGame::load).collect::<Option<_>>().ok_or_else(damaged);
        let mut batch = Batch::new(games.len(), load_all(&starts)?, rules.0, random_plies).map_err(value_error)?;
        (batch.games, batch.rng) = (load_all(&games)?, ChaCha8Rng::from_seed(seed));
        batch.rng.set_word_pos(place);
        for (slot, ending) in batch.endings.iter_mut().zip(endings) {
            let Some((fen, occurrences)) = ending else { continue };
            let position = fen.parse().map_err(|_| damaged())?;
            let outcome = rules.0.outcome(&position, occurrences).unwrap_or(AT_LONGEST_GAME);
            *slot = Some(Box::new(Ending { outcome, position, occurrences }));
        }
        Ok(Vector(batch))
    }

    /// Starts these games again, or all of them.
    fn reset(&mut self, py: Python<'_>, seed: Option<u64>, games: Option<Vec<usize>>) -> PyResult<()> {
        if let Some(seed) = seed {
            self.0.rng = ChaCha8Rng::seed_from_u64(seed);
        }
        let (games, mut signals) = (games.unwrap_or_else(|| (0..self.0.games.len()).collect()), SignalCheck::new());
        py.detach(|| games.into_iter().try_for_each(|nth| signals.check().map(|()| self.0.reset(nth))))
    }

    fn step(&mut self, actions: PyReadonlyArray1<i64>, mut rewards: Out<f32>, mut done: Out<u8>) -> PyResult<()> {
        let (py, batch, count) = (actions.py(), &mut self.0, actions.len()?);
        // A copy, which no other thread can change between the check and the message.
        let actions = actions.as_array().to_vec();
        if count != batch.games.len() {
            return Err(value_error("expected an action for each game"));
        }
        let (rewards, done) = (as_slice(&mut rewards, count)?, as_slice(&mut done, count)?);
        py.detach(|| {
            let moves = batch.moves_for(&actions).map_err(|nth| {
                let (action, position) = (actions[nth], batch.games[nth].position());
                illegal_move(format_args!("action {action} is not legal in game {nth}, at {position}"))
            })?;
            batch.step(&moves, rewards, done).map_err(illegal_move)
        })
    }

    fn random_actions(&mut self, py: Python<'_>, mut out: Out<i64>) -> PyResult<()> {
        let actions = as_slice(&mut out, self.0.games.len())?;
        py.detach(|| self.0.write_random_actions(actions));
        Ok(())
    }

    fn legal_mask(&self, out: Out<u8>, is_final: bool) -> PyResult<()> {
        let mut list = MoveList::new();
        self.fill(out, Move::ACTION_COUNT, is_final, |position, _, row| arrays::write_mask(position, &mut list, row))
    }

    fn observe(&self, out: Out<u8>, is_final: bool) -> PyResult<()> {
        self.fill(out, PLANES_SIZE, is_final, arrays::write_planes)
    }

    fn evaluate(&self, network: &Network, out: Out<i32>) -> PyResult<()> {
        self.fill(out, 1, false, |position, _, row| row[0] = network.0.evaluate_with_rules(position, &self.0.rules))
    }

    fn policy(&self, network: &Network, out: Out<f32>) -> PyResult<()> {
        self.fill(out, Move::ACTION_COUNT, false, |position, _, row| arrays::write_policy(position, &network.0, row))
    }

    /// Each game's legal actions and their chances, in rows that are padded to one length.
    fn legal_policy<'py>(
        &self,
        py: Python<'py>,
        network: &Network,
    ) -> (Bound<'py, PyArray1<i16>>, Bound<'py, PyArray1<f32>>) {
        let (actions, chances) = py.detach(|| {
            let (games, mut list) = (&self.0.games, MoveList::new());
            let width = games.iter().fold(1, |width, game| {
                game.position().list_moves(&mut list);
                width.max(list.len())
            });
            let (mut actions, mut chances) = (vec![-1; games.len() * width], vec![0.0; games.len() * width]);
            for (nth, game) in games.iter().enumerate() {
                for (place, (legal, chance)) in (nth * width..).zip(network.0.policy(game.position())) {
                    (actions[place], chances[place]) = (legal.action() as i16, chance);
                }
            }
            (actions, chances)
        });
        (PyArray1::from_vec(py, actions), PyArray1::from_vec(py, chances))
    }

    fn turns(&self, out: Out<i8>) -> PyResult<()> {
        self.fill(out, 1, false, |position, _, row| row[0] = (position.side_to_move() == Color::White).into())
    }

    fn plies(&self, out: Out<i64>) -> PyResult<()> {
        self.fill(out, 1, false, |position, _, row| row[0] = position.plies_played() as i64)
    }

    fn fens(&self, py: Python<'_>) -> Vec<String> {
        py.detach(|| self.0.games.iter().map(|game| game.position().to_string()).collect())
    }

    fn outcomes(&self) -> Vec<Option<OutcomeWords>> {
        self.0.endings.iter().map(|ending| ending.as_ref().map(|ending| outcome_words(ending.outcome))).collect()
    }

    fn game(&self, index: usize) -> PyResult<Game> {
        let game = self.0.games.get(index).ok_or_else(|| PyIndexError::new_err("there is no such game"))?;
        Ok(Game { game: game.to_game().map_err(illegal_move)?, rules: self.0.rules, notation: Notation::AbaPro })
    }
}
