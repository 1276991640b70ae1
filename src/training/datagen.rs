//! Filling a file with self-play games, on every thread of a pool.

use parking_lot::Mutex;

use super::{
    mix::GameMix,
    selfplay::{label_limits, play_on_each_thread},
    writer::{GameWriter, WriteError},
};
use crate::{platform::ThreadPool, search::Settings, shard::Shard};

pub(crate) struct Datagen {
    pub settings: Settings,
    pub mix: GameMix,
    /// A search starts no further iteration once it has visited this number of nodes.
    pub nodes: u64,
    pub seed: u64,
    /// The number of games in all shards together.
    pub games: u64,
    pub shard: Shard,
}

impl Datagen {
    /// Plays the games that the file lacks, and returns its positions. `on_game` hears that count for every number.
    pub fn run(
        &self,
        pool: &ThreadPool,
        mut writer: GameWriter,
        on_game: impl Fn(u64) + Sync,
    ) -> Result<u64, WriteError> {
        let earlier_games = std::mem::take(&mut writer.earlier_games);
        let writer = Mutex::new(writer);
        let limits = label_limits(self.nodes);
        // A label is the position's worth to either side, whichever is to move.
        let settings = Settings { dislikes_stand_offs: false, ..self.settings.clone() };
        play_on_each_thread(pool, self.games, (&self.mix, &limits), self.seed, |self_play, number| {
            if self.shard.includes(number) && !earlier_games.contains(&number) {
                let game = self_play.play(&[&settings], number);
                writer.lock().append(&game)?;
            }
            on_game(writer.lock().positions);
            Ok::<_, WriteError>(())
        })?;
        Ok(writer.into_inner().positions)
    }
}
