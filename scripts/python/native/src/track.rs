//! A game in few bytes, which counts its repetitions as it goes. A thousand of them stay in the cache.

use sumito::{Game, IllegalMove, Move, Position};

pub struct Track {
    start: Position,
    moves: Vec<Move>,
    position: Position,
    /// The keys since the last ejection, of the positions after an even and an odd number of moves.
    keys: [Vec<u64>; 2],
    occurrences: u32,
}

impl Track {
    pub fn new(start: Position) -> Track {
        Track { start, moves: Vec::new(), position: start, keys: [vec![start.key()], Vec::new()], occurrences: 1 }
    }

    pub fn of(game: &Game) -> Result<Track, IllegalMove> {
        let mut track = Track::new(*game.start());
        game.moves().iter().try_for_each(|&played| track.play(played))?;
        Ok(track)
    }

    /// Becomes a copy of another, and keeps its own buffers.
    pub fn restart_as(&mut self, other: &Track) {
        (self.start, self.position, self.occurrences) = (other.start, other.position, other.occurrences);
        self.moves.clone_from(&other.moves);
        self.keys.clone_from(&other.keys);
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    /// How often the game has had its current position, this time included.
    pub fn occurrences(&self) -> u32 {
        self.occurrences
    }

    pub fn length(&self) -> usize {
        self.moves.len()
    }

    /// How often the game would have had a position that its next move leads to.
    pub fn occurrences_of_next(&self, next: &Position) -> u32 {
        let key = next.key();
        1 + self.keys[(self.moves.len() + 1) % 2].iter().filter(|&&earlier| earlier == key).count() as u32
    }

    pub fn play(&mut self, played: Move) -> Result<(), IllegalMove> {
        let next = self.position.play(played)?;
        if next.quiet_plies() == 0 {
            self.keys.iter_mut().for_each(Vec::clear);
        }
        (self.position, self.occurrences) = (next, self.occurrences_of_next(&next));
        self.moves.push(played);
        self.keys[self.moves.len() % 2].push(next.key());
        Ok(())
    }

    pub fn to_game(&self) -> Result<Game, IllegalMove> {
        let mut game = Game::new(self.start);
        self.moves.iter().try_for_each(|&played| game.play(played))?;
        Ok(game)
    }
}
