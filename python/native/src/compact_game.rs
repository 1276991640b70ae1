//! A game in few bytes, which counts its repetitions as it goes. A thousand of them stay in the cache.

use sumito::{Game, IllegalMove, Move, Position};

pub type SavedGame = (String, Vec<u16>);

const FILTER_WORDS: usize = 64;

/// Which word of the Bloom filter a key belongs to, and which bits it sets there.
fn filter_bits(key: u64) -> (usize, u64) {
    (key as usize % FILTER_WORDS, [8, 16, 24].into_iter().fold(0, |bits, shift| bits | 1 << ((key >> shift) % 64)))
}

#[derive(Clone)]
pub struct CompactGame {
    start: Position,
    moves: Vec<Move>,
    position: Position,
    /// The keys of the positions since the last ejection.
    keys: Vec<u64>,
    /// A Bloom filter of `keys`. Most positions are new, and looking through all keys would miss the cache.
    seen: [u64; FILTER_WORDS],
    occurrences: u32,
}

impl CompactGame {
    pub fn new(start: Position) -> CompactGame {
        let mut game =
            CompactGame { start, moves: Vec::new(), position: start, keys: Vec::new(), seen: [0; _], occurrences: 1 };
        game.remember_position();
        game
    }

    pub fn of(game: &Game) -> Result<CompactGame, IllegalMove> {
        let mut compact = CompactGame::new(*game.start());
        game.moves().iter().try_for_each(|&played| compact.play(played))?;
        Ok(compact)
    }

    /// Becomes a copy of another, and keeps its own buffers.
    pub fn restart_as(&mut self, other: &CompactGame) {
        (self.start, self.position, self.occurrences) = (other.start, other.position, other.occurrences);
        self.moves.clone_from(&other.moves);
        self.keys.clone_from(&other.keys);
        self.seen = other.seen;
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
        let (word, bits) = filter_bits(key);
        let candidates = if self.seen[word] & bits == bits { &self.keys[..] } else { &[] };
        1 + candidates.iter().filter(|&&earlier| earlier == key).count() as u32
    }

    pub fn play(&mut self, played: Move) -> Result<(), IllegalMove> {
        let next = self.position.play(played)?;
        if next.quiet_plies() == 0 {
            self.keys.clear();
            self.seen.fill(0);
        }
        (self.position, self.occurrences) = (next, self.occurrences_of_next(&next));
        self.moves.push(played);
        self.remember_position();
        Ok(())
    }

    fn remember_position(&mut self) {
        let key = self.position.key();
        let (word, bits) = filter_bits(key);
        self.keys.push(key);
        self.seen[word] |= bits;
    }

    /// The starting FEN and the moves' action numbers, which is how a pickle stores a game.
    pub fn save(&self) -> SavedGame {
        (self.start.to_string(), self.moves.iter().map(|played| played.action() as u16).collect())
    }

    /// Returns `None` if the FEN or an action is wrong.
    pub fn load((start, actions): &SavedGame) -> Option<CompactGame> {
        let mut game = CompactGame::new(start.parse().ok()?);
        for &action in actions {
            game.play(game.position.move_for_action(action.into())?).ok()?;
        }
        Some(game)
    }

    pub fn to_game(&self) -> Result<Game, IllegalMove> {
        let mut game = Game::new(self.start);
        self.moves.iter().try_for_each(|&played| game.play(played))?;
        Ok(game)
    }
}
