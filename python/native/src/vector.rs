//! What `VectorEnv` wraps. Work on all of the games is done without the GIL.

use numpy::{Element, PyReadonlyArray1};
use pyo3::{exceptions::PyIndexError, prelude::*};
use sumito::{Color, Move, MoveList, Notation};

use crate::{
    arrays::{self, Out, PLANES_SIZE, as_slice},
    batch::Batch,
    compact_game::CompactGame,
    convert::{OutcomeWords, Rules, illegal_move, outcome_words, value_error},
    game::Game,
    network::Network,
};

#[pyclass(module = "sumito._native")]
pub struct Vector(Batch);

impl Vector {
    /// Fills a row of `width` numbers for each game.
    fn fill<T: Element>(
        &self,
        mut out: Out<'_, T>,
        width: usize,
        mut write: impl FnMut(&CompactGame, &mut [T]) + Send,
    ) -> PyResult<()> {
        let py = out.py();
        let rows = as_slice(&mut out, self.0.games.len() * width)?.chunks_exact_mut(width);
        py.detach(|| self.0.games.iter().zip(rows).for_each(|(game, row)| write(game, row)));
        Ok(())
    }
}

#[pymethods]
impl Vector {
    #[new]
    fn new(count: usize, starts: Vec<PyRef<Game>>, rules: &Rules, random_plies: u32, seed: u64) -> PyResult<Vector> {
        let starts = starts.iter().map(|start| CompactGame::of(&start.game)).collect::<Result<_, _>>();
        Batch::new(count, starts.map_err(illegal_move)?, rules.0, random_plies, seed).map(Vector).map_err(value_error)
    }

    fn reset(&mut self, py: Python<'_>, seed: Option<u64>) {
        py.detach(|| self.0.reset(seed));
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

    fn legal_mask(&self, out: Out<u8>) -> PyResult<()> {
        let mut list = MoveList::new();
        self.fill(out, Move::ACTION_COUNT, |game, row| arrays::write_mask(game.position(), &mut list, row))
    }

    fn observe(&self, out: Out<u8>) -> PyResult<()> {
        self.fill(out, PLANES_SIZE, |game, row| arrays::write_planes(game.position(), game.occurrences(), row))
    }

    fn evaluate(&self, network: &Network, out: Out<i32>) -> PyResult<()> {
        self.fill(out, 1, |game, row| row[0] = network.0.evaluate(game.position()))
    }

    fn policy(&self, network: &Network, out: Out<f32>) -> PyResult<()> {
        self.fill(out, Move::ACTION_COUNT, |game, row| arrays::write_policy(game.position(), &network.0, row))
    }

    fn turns(&self, out: Out<i8>) -> PyResult<()> {
        self.fill(out, 1, |game, row| row[0] = (game.position().side_to_move() == Color::White).into())
    }

    fn plies(&self, out: Out<i64>) -> PyResult<()> {
        self.fill(out, 1, |game, row| row[0] = game.position().plies_played() as i64)
    }

    fn fens(&self, py: Python<'_>) -> Vec<String> {
        py.detach(|| self.0.games.iter().map(|game| game.position().to_string()).collect())
    }

    fn outcomes(&self) -> Vec<Option<OutcomeWords>> {
        self.0.outcomes.iter().map(|outcome| outcome.map(outcome_words)).collect()
    }

    fn game(&self, index: usize) -> PyResult<Game> {
        let game = self.0.games.get(index).ok_or_else(|| PyIndexError::new_err("there is no such game"))?;
        Ok(Game { game: game.to_game().map_err(illegal_move)?, rules: self.0.rules, notation: Notation::AbaPro })
    }
}
