//! What `Board` wraps.

use std::sync::OnceLock;

use pyo3::{
    exceptions::PyIndexError,
    prelude::*,
    types::{PyList, PyString},
};
use sumito::{Cell, Color, Move, MoveList, Notation, Position, Symmetry, records};

use crate::{
    arrays::{self, Out, PLANES_SIZE, as_slice},
    convert::{OutcomeWords, Rules, color_word, illegal_move, outcome_words, value_error},
    network::Network,
};

#[pyclass(module = "sumito._native")]
#[derive(Clone)]
pub struct Game {
    pub game: sumito::Game,
    pub rules: sumito::Rules,
    pub notation: Notation,
}

pub fn parse_move(position: &Position, text: &str) -> PyResult<Move> {
    position.parse_move(text).map_err(|cause| illegal_move(format_args!("{text:.40}: {cause}, at {position}")))
}

impl Game {
    pub fn parse_move(&self, text: &str) -> PyResult<Move> {
        parse_move(self.game.position(), text)
    }

    pub fn text(&self, written: Move) -> String {
        self.notation.write(written).to_string()
    }

    fn move_for(&self, action: i64) -> PyResult<Move> {
        let position = self.game.position();
        let legal = action.try_into().ok().and_then(|action| position.move_for_action(action));
        legal.ok_or_else(|| illegal_move(format_args!("action {action} is not legal at {position}")))
    }

    fn list(&self) -> MoveList {
        let mut list = MoveList::new();
        self.game.position().list_moves(&mut list);
        list
    }
}

/// A move's text. Each is made once, since making sixty strings would take longer than all else in a step.
fn shared_text<'py>(py: Python<'py>, notation: Notation, written: Move) -> Bound<'py, PyString> {
    /// Indexed by the action number, and then by how many marbles the move pushes.
    type Texts = [[OnceLock<Py<PyString>>; 3]; Move::ACTION_COUNT];
    static TEXTS: [Texts; Notation::ALL.len()] =
        [const { [const { [const { OnceLock::new() }; 3] }; Move::ACTION_COUNT] }; Notation::ALL.len()];
    let slot = &TEXTS[notation as usize][written.action()][written.pushed().count()];
    slot.get_or_init(|| PyString::new(py, &notation.write(written).to_string()).unbind()).bind(py).clone()
}

#[pymethods]
impl Game {
    #[new]
    fn new(start: &str, rules: &Rules, notation: &str) -> PyResult<Game> {
        let game = sumito::Game::new(start.parse().map_err(value_error)?);
        Ok(Game { game, rules: rules.0, notation: notation.parse().map_err(value_error)? })
    }

    fn copy(&self) -> Game {
        self.clone()
    }

    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, self.list().iter().map(|legal| shared_text(py, self.notation, legal)))
    }

    fn legal_actions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, self.list().iter().map(Move::action))
    }

    fn push(&mut self, text: &str) -> PyResult<()> {
        self.game.play(self.parse_move(text)?).map_err(illegal_move)
    }

    fn push_action(&mut self, action: i64) -> PyResult<()> {
        self.game.play(self.move_for(action)?).map_err(illegal_move)
    }

    fn pop<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        let undone = self.game.undo().ok_or_else(|| PyIndexError::new_err("there is no move to take back"))?;
        Ok(shared_text(py, self.notation, undone))
    }

    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, self.game.moves().iter().map(|&played| shared_text(py, self.notation, played)))
    }

    fn action_of(&self, text: &str) -> PyResult<usize> {
        Ok(self.parse_move(text)?.action())
    }

    fn move_of(&self, action: i64) -> PyResult<String> {
        Ok(self.text(self.move_for(action)?))
    }

    fn length(&self) -> usize {
        self.game.moves().len()
    }

    fn start_fen(&self) -> String {
        self.game.start().to_string()
    }

    fn fen(&self) -> String {
        self.game.position().to_string()
    }

    fn key(&self) -> u64 {
        self.game.position().key()
    }

    fn turn(&self) -> &'static str {
        color_word(self.game.position().side_to_move())
    }

    fn scores(&self) -> (u32, u32) {
        Color::ALL.map(|color| self.game.position().score(color)).into()
    }

    fn ply(&self) -> u64 {
        self.game.position().plies_played()
    }

    fn marble_at(&self, cell: &str) -> PyResult<Option<&'static str>> {
        Ok(self.game.position().marble_at(cell.parse::<Cell>().map_err(value_error)?).map(color_word))
    }

    fn outcome(&self) -> Option<OutcomeWords> {
        self.game.outcome(&self.rules).map(outcome_words)
    }

    fn transformed(&self, symmetry: usize) -> PyResult<Game> {
        let symmetry = Symmetry::all().nth(symmetry).ok_or_else(|| value_error("there is no such symmetry"))?;
        let mut game = sumito::Game::new(symmetry.of_position(self.game.start()));
        self.game.moves().iter().try_for_each(|&played| game.play(symmetry.of_move(played))).map_err(illegal_move)?;
        Ok(Game { game, ..*self })
    }

    fn evaluate(&self, network: &Network) -> i32 {
        network.0.evaluate_with_rules(self.game.position(), &self.rules)
    }

    fn policy(&self, network: &Network) -> Vec<(String, f32)> {
        network.0.policy(self.game.position()).into_iter().map(|(legal, chance)| (self.text(legal), chance)).collect()
    }

    fn legal_mask(&self, mut out: Out<u8>) -> PyResult<()> {
        arrays::write_mask(self.game.position(), &mut MoveList::new(), as_slice(&mut out, Move::ACTION_COUNT)?);
        Ok(())
    }

    fn observe(&self, mut out: Out<u8>) -> PyResult<()> {
        let (position, earlier) = (self.game.position(), self.game.positions().iter().rev());
        let since_ejection = earlier.take((position.quiet_plies() as usize).saturating_add(1)).step_by(2);
        let occurrences = since_ejection.filter(|earlier| earlier.key() == position.key()).count();
        arrays::write_planes(position, occurrences as u32, as_slice(&mut out, PLANES_SIZE)?);
        Ok(())
    }

    fn diagram(&self) -> String {
        self.game.position().diagram().to_string()
    }

    fn svg(&self, arrows: Vec<String>) -> PyResult<String> {
        let moves = arrows.iter().map(|text| self.parse_move(text)).collect::<PyResult<Vec<_>>>()?;
        Ok(records::svg(self.game.position(), moves))
    }
}
