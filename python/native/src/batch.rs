//! Many games that step together, and start again when they end.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sumito::{IllegalMove, Move, MoveList, Outcome, Position, Reason, Rules};

use crate::track::Track;

/// A [`sumito::Game`] holds no more, so a game with no length limit is drawn here.
const LONGEST_GAME: usize = 100_000;

pub struct Batch {
    pub tracks: Vec<Track>,
    /// How the last step ended each game.
    pub outcomes: Vec<Option<Outcome>>,
    pub rules: Rules,
    /// There is at least one, and none is over.
    starts: Vec<Track>,
    random_plies: u32,
    chance: ChaCha8Rng,
    list: MoveList,
}

impl Batch {
    pub fn new(count: usize, starts: Vec<Track>, rules: Rules, random_plies: u32, seed: u64) -> Result<Batch, String> {
        let first = *starts.first().ok_or("expected at least one start")?.position();
        if let Some(over) = starts.iter().find(|start| outcome(start, &rules).is_some()) {
            return Err(format!("the game is already over at {}", over.position()));
        }
        let mut batch = Batch {
            tracks: (0..count).map(|_| Track::new(first)).collect(),
            outcomes: vec![None; count],
            rules,
            starts,
            random_plies,
            chance: ChaCha8Rng::seed_from_u64(seed),
            list: MoveList::new(),
        };
        batch.reset(None);
        Ok(batch)
    }

    pub fn reset(&mut self, seed: Option<u64>) {
        if let Some(seed) = seed {
            self.chance = ChaCha8Rng::seed_from_u64(seed);
        }
        self.outcomes.fill(None);
        (0..self.tracks.len()).for_each(|nth| self.restart(nth));
    }

    /// Each action's move, or else the number of the first game in which it is not legal.
    pub fn moves_for(&self, actions: &[i64]) -> Result<Vec<Move>, usize> {
        let legal = |track: &Track, action: i64| track.position().move_for_action(action.try_into().ok()?);
        let mut moves = Vec::with_capacity(actions.len());
        for (track, &action) in self.tracks.iter().zip(actions) {
            moves.push(legal(track, action).ok_or(moves.len())?);
        }
        Ok(moves)
    }

    /// Plays a move in each game. A reward is for the player who made it.
    pub fn step(&mut self, moves: &[Move], rewards: &mut [f32], done: &mut [u8]) -> Result<(), IllegalMove> {
        for (nth, &played) in moves.iter().enumerate() {
            let track = &mut self.tracks[nth];
            let mover = track.position().side_to_move();
            track.play(played)?;
            let ending = outcome(track, &self.rules);
            let winner = ending.and_then(|ending| ending.winner);
            rewards[nth] = winner.map_or(0.0, |winner| if winner == mover { 1.0 } else { -1.0 });
            (done[nth], self.outcomes[nth]) = (ending.is_some().into(), ending);
            if ending.is_some() {
                self.restart(nth);
            }
        }
        Ok(())
    }

    pub fn write_random_actions(&mut self, actions: &mut [i64]) {
        for (track, action) in self.tracks.iter().zip(actions) {
            let chosen = random_move(track.position(), &mut self.list, &mut self.chance);
            *action = chosen.map_or(-1, |chosen| chosen.action() as i64);
        }
    }

    fn restart(&mut self, nth: usize) {
        let track = &mut self.tracks[nth];
        track.restart_as(&self.starts[self.chance.random_range(0..self.starts.len())]);
        for _ in 0..self.random_plies {
            let goes_on = |&candidate: &Move| {
                let next = track.position().play(candidate);
                next.is_ok_and(|next| self.rules.outcome(&next, track.occurrences_of_next(&next)).is_none())
            };
            let chosen = random_move(track.position(), &mut self.list, &mut self.chance).filter(goes_on);
            if track.length() + 1 >= LONGEST_GAME || chosen.is_none_or(|chosen| track.play(chosen).is_err()) {
                break;
            }
        }
    }
}

fn outcome(track: &Track, rules: &Rules) -> Option<Outcome> {
    let at_longest = (track.length() >= LONGEST_GAME).then_some(Outcome { winner: None, reason: Reason::MaxPlies });
    rules.outcome(track.position(), track.occurrences()).or(at_longest)
}

fn random_move(position: &Position, list: &mut MoveList, chance: &mut ChaCha8Rng) -> Option<Move> {
    position.list_moves(list);
    list.iter().nth(chance.random_range(0..list.len().max(1)))
}
