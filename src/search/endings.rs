//! The ends of a game that depend on more than the board: repetition, the length limit, and what a draw is worth.

use std::cmp::Ordering;

use super::{
    repeats::Repeats,
    settings::Settings,
    value::{MAX_PLY, loss_at, win_at},
};
use crate::{
    eval::{Horizon, Value},
    platform::cold_path,
    rules::{AtMaxPlies, Bitboards, Color, Game, NoMoves, Repetition, Rules},
};

pub(super) struct Endings {
    seen_twice: Repeats,
    /// The ply at which the length limit ends the game.
    last_ply: usize,
    rules: Rules,
    pub horizon: Horizon,
    contempt: Value,
    /// What the side to move at the root gives up, on top of contempt, to play on rather than repeat.
    pub persistence: Value,
    /// One for each ply. See [`Endings::table_key`].
    salts: [u64; MAX_PLY],
}

impl Endings {
    pub fn new(game: &Game, known: Option<&Repeats>, settings: &Settings) -> Endings {
        let (&Settings { rules, params, .. }, root) = (settings, game.position());
        let seen_twice = match rules.repetition == Repetition::Draw {
            true => known.cloned().unwrap_or_else(|| Repeats::among(game.since_last_ejection())),
            false => Repeats::default(),
        };
        // Reported scores leave the persistence out, so with it, several lines would not be in the order of their scores.
        let persists = settings.dislikes_stand_offs && !settings.is_analysis && settings.line_count == 1;
        let stale_plies = if persists { (root.quiet_plies.min(1000) as i32 - params.stale_after).max(0) } else { 0 };
        let last_ply = rules.plies_left(root).unwrap_or(usize::MAX);
        let is_partial_to_white = (persists || settings.contempt != 0) && root.side == Color::White;
        let horizon = Horizon::of(&rules, root);
        let salt = |ply| {
            let plies_left = if last_ply < MAX_PLY / 2 { last_ply.saturating_sub(ply) } else { 0 };
            let context = (horizon.index() * MAX_PLY + plies_left) * 2 + usize::from(is_partial_to_white);
            (context as u64).wrapping_mul(0xE703_7ED1_A0B4_28DB)
        };
        Endings {
            seen_twice,
            last_ply,
            rules,
            horizon,
            contempt: settings.evaluator.calibration().value(settings.contempt),
            persistence: (stale_plies * params.persistence_per_ply).min(params.persistence),
            salts: std::array::from_fn(salt),
        }
    }

    #[inline(always)]
    pub fn draw(&self, ply: usize) -> Value {
        if ply.is_multiple_of(2) { -self.contempt } else { self.contempt }
    }

    /// The slightly worse side of a stand-off seldom loses it, and wins if the foe errs, so it plays on.
    #[inline(always)]
    pub fn repetition(&self, ply: usize) -> Value {
        self.draw(ply) + if ply.is_multiple_of(2) { -self.persistence } else { self.persistence }
    }

    #[inline(always)]
    pub fn without_moves(&self, ply: usize) -> Value {
        if self.rules.no_moves == NoMoves::Loss { loss_at(ply) } else { self.draw(ply) }
    }

    /// The value of a game that ends at this ply, and goes to the side with more ejections.
    fn by_lead(&self, board: &Bitboards, ply: usize) -> Value {
        match board.own_score.cmp(&board.foe_score) {
            Ordering::Greater => win_at(ply),
            Ordering::Equal => self.draw(ply),
            Ordering::Less => loss_at(ply),
        }
    }

    #[inline(always)]
    pub fn draws_by_repetition(&self) -> bool {
        self.rules.repetition == Repetition::Draw
    }

    #[inline(always)]
    pub fn has_repeats(&self) -> bool {
        self.seen_twice.any()
    }

    /// `key` must be that of the position as it lies in the game, and not of the image that an analysis searches.
    #[inline(always)]
    pub fn is_third_occurrence(&self, key: u64) -> bool {
        self.seen_twice.contains(key)
    }

    #[inline(always)]
    pub fn reaches_length_limit(&self, ply: usize) -> bool {
        ply >= self.last_ply
    }

    #[inline(always)]
    pub fn at_length_limit(&self, board: &Bitboards, ply: usize) -> Option<Value> {
        if !self.reaches_length_limit(ply) {
            return None;
        }
        cold_path();
        Some(match self.rules.at_max_plies {
            AtMaxPlies::Draw => self.draw(ply),
            AtMaxPlies::Lead => self.by_lead(board, ply),
        })
    }

    /// The key for the table. A value holds only for the same horizon, and once the length limit is in sight, only for the
    /// same number of plies left. With contempt or a dislike of stand-offs, it holds only for the same side at the root.
    #[inline(always)]
    pub fn table_key(&self, key: u64, ply: usize) -> u64 {
        key ^ self.salts[ply % MAX_PLY]
    }
}
