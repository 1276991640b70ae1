//! Many games that step together, and start again when they end.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sumito::{IllegalMove, Move, MoveList, Outcome, Position, Reason, Rules};

use crate::compact_game::CompactGame;

/// The most plies that a [`sumito::Game`] holds. A game with no length limit is drawn when it reaches them.
const LONGEST_GAME: usize = 100_000;
pub const AT_LONGEST_GAME: Outcome = Outcome { winner: None, reason: Reason::MaxPlies };

/// How a game ended, and in which position.
#[derive(Clone)]
pub struct Ending {
    pub outcome: Outcome,
    pub position: Position,
    pub occurrences: u32,
}

#[derive(Clone)]
pub struct Batch {
    pub games: Vec<CompactGame>,
    /// For each game that the last step ended. Few games end in a step, so a box keeps this list small.
    pub endings: Vec<Option<Box<Ending>>>,
    pub rules: Rules,
    /// There is at least one, and none is over.
    pub starts: Vec<CompactGame>,
    pub random_plies: u32,
    pub rng: ChaCha8Rng,
    list: MoveList,
}

impl Batch {
    /// Its games are placeholders until each has been [reset](Batch::reset).
    pub fn new(count: usize, starts: Vec<CompactGame>, rules: Rules, random_plies: u32) -> Result<Batch, String> {
        let first = *starts.first().ok_or("expected at least one start")?.position();
        if let Some(over) = starts.iter().find(|start| outcome(start, &rules).is_some()) {
            return Err(format!("the game is already over at {}", over.position()));
        }
        Ok(Batch {
            games: vec![CompactGame::new(first); count],
            endings: vec![None; count],
            rules,
            starts,
            random_plies,
            rng: ChaCha8Rng::seed_from_u64(0),
            list: MoveList::new(),
        })
    }

    pub fn reset(&mut self, nth: usize) {
        self.endings[nth] = None;
        self.restart(nth);
    }

    /// Each action's move, or else the number of the first game in which it is not legal.
    pub fn moves_for(&self, actions: &[i64]) -> Result<Vec<Move>, usize> {
        let legal = |game: &CompactGame, action: i64| game.position().move_for_action(action.try_into().ok()?);
        let mut moves = Vec::with_capacity(actions.len());
        for (game, &action) in self.games.iter().zip(actions) {
            moves.push(legal(game, action).ok_or(moves.len())?);
        }
        Ok(moves)
    }

    /// Plays a move in each game. A reward is for the player who made it.
    pub fn step(&mut self, moves: &[Move], rewards: &mut [f32], done: &mut [u8]) -> Result<(), IllegalMove> {
        for (nth, &played) in moves.iter().enumerate() {
            let game = &mut self.games[nth];
            let mover = game.position().side_to_move();
            game.play(played)?;
            let ending = outcome(game, &self.rules);
            let winner = ending.and_then(|ending| ending.winner);
            rewards[nth] = winner.map_or(0.0, |winner| if winner == mover { 1.0 } else { -1.0 });
            let (position, occurrences) = (*game.position(), game.occurrences());
            self.endings[nth] = ending.map(|outcome| Box::new(Ending { outcome, position, occurrences }));
            done[nth] = ending.is_some().into();
            if ending.is_some() {
                self.restart(nth);
            }
        }
        Ok(())
    }

    pub fn write_random_actions(&mut self, actions: &mut [i64]) {
        for (game, action) in self.games.iter().zip(actions) {
            let chosen = random_move(game.position(), &mut self.list, &mut self.rng);
            *action = chosen.map_or(-1, |chosen| chosen.action() as i64);
        }
    }

    fn restart(&mut self, nth: usize) {
        let game = &mut self.games[nth];
        game.restart_as(&self.starts[self.rng.random_range(0..self.starts.len())]);
        for _ in 0..self.random_plies {
            let goes_on = |&candidate: &Move| {
                let next = game.position().play(candidate);
                next.is_ok_and(|next| self.rules.outcome(&next, game.occurrences_of_next(&next)).is_none())
            };
            let chosen = random_move(game.position(), &mut self.list, &mut self.rng).filter(goes_on);
            if game.length() + 1 >= LONGEST_GAME || chosen.is_none_or(|chosen| game.play(chosen).is_err()) {
                break;
            }
        }
    }
}

fn outcome(game: &CompactGame, rules: &Rules) -> Option<Outcome> {
    rules.outcome(game.position(), game.occurrences()).or((game.length() >= LONGEST_GAME).then_some(AT_LONGEST_GAME))
}

fn random_move(position: &Position, list: &mut MoveList, rng: &mut ChaCha8Rng) -> Option<Move> {
    position.list_moves(list);
    list.iter().nth(rng.random_range(0..list.len().max(1)))
}
