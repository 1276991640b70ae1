//! Growing a book: searching the positions that it asks for, on every thread of a pool.

use std::{
    io,
    time::{Duration, Instant},
};

use super::pipeline::map_in_order;
use crate::{
    book::Book,
    engine::Engine,
    platform::ThreadPool,
    rules::{Game, Move, Position},
    search::{Limits, Variety},
    shard::Shard,
};

/// How many different moves a position's search scores. More would leave the best one fewer nodes.
const MOVES_SCORED: usize = 4;
/// Each position also gets this number of quick searches, whose moves stand for a foe's.
const QUICK_SEARCHES: u64 = 16;
/// The first has this number of nodes, and every fourth one after it has twice as many, since foes differ in strength.
const LEAST_QUICK_NODES: f64 = 1000.0;
/// They have this `Variety`, since foes differ in taste too.
const QUICK_VARIETY: i32 = 10;
/// The positions of one round are chosen before any of them is searched, so a round adds only this share of the book,
const ROUND_SHARE: usize = 25;
/// but at least this number of positions. Neither depends on the number of threads, so neither does the book.
const LEAST_ROUND: usize = 8;
/// A build that is killed loses no more work than this.
const SAVE_INTERVAL: Duration = Duration::from_secs(20);

pub(crate) struct BookBuilder {
    pub pool: ThreadPool,
    /// One for each thread, with the book's network and rules.
    pub engines: Vec<Engine>,
    /// The size that the book is to reach.
    pub positions: usize,
    /// A shard cannot wait for the other shards' results, so it searches its part of a single large round.
    pub shard: Option<Shard>,
}

impl BookBuilder {
    /// Grows the book until it is large enough or has no position left to add. `on_position` hears of each new one.
    pub fn grow(
        mut self,
        book: &mut Book,
        save: impl Fn(&mut Book) -> io::Result<()> + Sync,
        on_position: impl Fn() + Sync,
    ) -> io::Result<()> {
        for engine in &mut self.engines {
            engine.set_multi_pv(MOVES_SCORED).expect("a small number of lines");
            engine.set_merge_mirrors(true);
        }
        let (nodes, mut last_saved) = (book.origin.nodes, Instant::now());
        let search = |engine: &mut Engine, position: Position| {
            let game = Game::new(position);
            (position, engine.analyse(&game, &Limits::nodes(nodes)), quick_moves(engine, &game, nodes))
        };
        book.back_up();
        while book.len() < self.positions {
            let missing = self.positions - book.len();
            let size = if self.shard.is_some() { missing } else { (book.len() / ROUND_SHARE).max(LEAST_ROUND) };
            let round = book.next_positions(self.engines[0].evaluator(), size.min(missing));
            let own = (0..).zip(&round).filter(|&(nth, _)| self.shard.is_none_or(|shard| shard.includes(nth)));
            map_in_order(&self.pool, &mut self.engines, own.map(|(_, &own)| own), search, |searched| {
                let (position, report, quick_moves) = searched;
                book.insert(&position, report.lines(), &quick_moves);
                on_position();
                if last_saved.elapsed() >= SAVE_INTERVAL {
                    // The copy is backed up, and not the book, so that the result does not depend on when this happens.
                    save(&mut book.clone())?;
                    last_saved = Instant::now();
                }
                io::Result::Ok(())
            })?;
            if round.is_empty() || self.shard.is_some() {
                break;
            }
            book.back_up();
        }
        save(book)
    }
}

/// The move of each quick search. All of them together have at most the `book_nodes` of the position's own search.
fn quick_moves(engine: &mut Engine, game: &Game, book_nodes: u64) -> Vec<Move> {
    let search = |nth: u64| {
        let nodes = (LEAST_QUICK_NODES * (nth as f64 / 4.0).exp2()) as u64;
        let limits = Limits::nodes(nodes.min(book_nodes.div_ceil(QUICK_SEARCHES)));
        engine.play_afresh(game, &limits, Variety { margin: QUICK_VARIETY, seed: nth })
    };
    (0..QUICK_SEARCHES).filter_map(search).collect()
}
