//! Where self-play games begin: in open fights, and in closed positions that one side must break.

use std::ops::RangeInclusive;

use rand::{Rng, seq::IndexedRandom};

use super::game::first_position;
use crate::{
    eval::{Evaluator, Horizon},
    rules::{Layout, Position},
};

const BELGIAN_SHARE: f64 = 0.55;
/// Of the games that do not start from Belgian Daisy, this share starts from the standard layout.
const STANDARD_SHARE: f64 = 0.3;
/// This share of the games begins with likely moves, so that the network also meets the openings of real games.
const LIKELY_SHARE: f64 = 0.3;
const LIKELY_PLIES: RangeInclusive<usize> = 6..=16;
/// A book's position is followed by fewer likely moves: only enough to make its games differ.
const LIKELY_PLIES_AFTER_BOOK: RangeInclusive<usize> = 2..=6;
/// The other games begin after random moves.
const RANDOM_PLIES: RangeInclusive<u32> = 2..=14;
/// In this share of the games with random moves, both sides then huddle in the centre, which makes a closed position.
const CLOSED_SHARE: f64 = 0.25;
const HUDDLING_PLIES: RangeInclusive<u32> = 10..=50;
/// Each side makes up to this share of its huddling moves at random, so that one of them ends up worse.
const MOST_CARELESSNESS: f64 = 0.5;
/// Some games start with a score, so that the network tells the score from the number of marbles.
const HANDICAP_SHARE: f64 = 0.08;

/// What the games start from. The lists are not empty.
#[derive(Clone, Debug)]
pub(crate) enum Starts {
    /// Mostly Belgian Daisy, and else the other core layouts.
    Usual,
    Layouts(Vec<Position>),
    Book(Vec<Position>),
}

pub(super) struct Start {
    pub position: Position,
    /// The number of the game's first moves that are drawn by the policy's chances.
    pub likely_plies: usize,
}

impl Starts {
    pub(super) fn choose(&self, rng: &mut impl Rng) -> Start {
        let start = match self {
            Starts::Usual => vary_layout(usual_layout(rng).position(), rng),
            Starts::Layouts(layouts) => vary_layout(layouts[rng.random_range(0..layouts.len())], rng),
            Starts::Book(book) => Start {
                position: book[rng.random_range(0..book.len())],
                likely_plies: rng.random_range(LIKELY_PLIES_AFTER_BOOK),
            },
        };
        Start { position: first_position(start.position.board), ..start }
    }
}

fn usual_layout(rng: &mut impl Rng) -> Layout {
    match (rng.random_bool(BELGIAN_SHARE), rng.random_bool(STANDARD_SHARE)) {
        (true, _) => Layout::BELGIAN_DAISY,
        (false, true) => Layout::STANDARD,
        (false, false) => Layout::CORE[rng.random_range(0..Layout::CORE.len())],
    }
}

fn vary_layout(mut position: Position, rng: &mut impl Rng) -> Start {
    if rng.random_bool(LIKELY_SHARE) {
        return Start { position, likely_plies: rng.random_range(LIKELY_PLIES) };
    }
    for _ in 0..rng.random_range(RANDOM_PLIES) {
        position = after_random_move(position, rng);
    }
    if rng.random_bool(CLOSED_SHARE) {
        let carelessness = [0, 1].map(|_| rng.random_range(0.0..MOST_CARELESSNESS));
        for _ in 0..rng.random_range(HUDDLING_PLIES) {
            let is_careless = rng.random_bool(carelessness[position.side.index()]);
            position = if is_careless { after_random_move(position, rng) } else { after_huddling(position) };
        }
    }
    if rng.random_bool(HANDICAP_SHARE) {
        position.board.own_score = rng.random_range(0..5);
        position.board.foe_score = rng.random_range(0..5);
    }
    Start { position, likely_plies: 0 }
}

fn after_random_move(position: Position, rng: &mut impl Rng) -> Position {
    position.legal_moves().choose(rng).map_or(position, |&random| position.after(random))
}

/// One ply deep, the classic evaluation only gathers its marbles in the centre and away from the edge.
fn after_huddling(position: Position) -> Position {
    let quiet = position.legal_moves().into_iter().filter(|candidate| !candidate.ejects());
    let children = quiet.map(|candidate| position.after(candidate));
    children.min_by_key(|child| Evaluator::classic().value(&child.board, Horizon::OPEN)).unwrap_or(position)
}
