//! Fitting what a network's values mean: the worth of a marble, and the chances of a win and a draw.

use super::game::SelfPlayGame;
use crate::{
    eval::{Calibration, Evaluator, Horizon, LOGIT, Value},
    rules::{AtMaxPlies, Bitboards, Cell},
    search::is_decisive,
};

/// A marble's worth is measured in this number of plies at the start of each game.
const EARLY_PLIES: usize = 30;

pub(super) fn fit(evaluator: &Evaluator, games: &[SelfPlayGame]) -> Calibration {
    let marble = marble_value(evaluator, games).unwrap_or(Calibration::PLAIN.marble).clamp(LOGIT / 4, 8 * LOGIT);
    let outcomes = outcomes(games);
    let mut best = Calibration { marble, ..Calibration::PLAIN };
    let mut step = 64;
    while step > 0 {
        let near = [(step, 0), (-step, 0), (0, step), (0, -step)].map(|(even_odds, spread)| Calibration {
            even_odds: (best.even_odds + even_odds).clamp(0, 4 * LOGIT),
            spread: (best.spread + spread).clamp(LOGIT / 8, 8 * LOGIT),
            marble,
        });
        let to_beat = log_loss(&best, &outcomes);
        match near.into_iter().find(|other| log_loss(other, &outcomes) < to_beat) {
            Some(better) => best = better,
            None => step /= 2,
        }
    }
    best
}

/// The mean gain from taking a foe off the edge and scoring it, in early positions that are about level.
fn marble_value(evaluator: &Evaluator, games: &[SelfPlayGame]) -> Option<Value> {
    let (mut total, mut count) = (0_i64, 0);
    for board in games.iter().flat_map(|game| game.boards().take(EARLY_PLIES).step_by(5)) {
        let before = evaluator.value(&board, Horizon::OPEN);
        if board.own_score + board.foe_score > 0 || before.abs() > LOGIT {
            continue;
        }
        for cell in Cell::all().filter(|cell| cell.ring() == 4 && board.foe & cell.bit() != 0) {
            total += i64::from(
                evaluator.value(&Bitboards { foe: board.foe ^ cell.bit(), own_score: 1, ..board }, Horizon::OPEN)
                    - before,
            );
            count += 1;
        }
    }
    total.checked_div(count).map(|mean| mean as Value)
}

/// Search values with the half points that the side to move went on to get, where no random move came between.
fn outcomes(games: &[SelfPlayGame]) -> Vec<(Value, u8)> {
    let mut outcomes = Vec::new();
    // The model is that of the engine against itself, under rules by which a stand-off is a draw.
    for game in games.iter().filter(|game| game.opponent.is_none() && game.rules.at_max_plies == AtMaxPlies::Draw) {
        let undisturbed = game.plies.iter().enumerate().rev().take_while(|(_, ply)| ply.played == ply.best);
        for (nth, ply) in undisturbed.filter(|(_, ply)| !is_decisive(ply.value)) {
            outcomes.push((ply.value, if nth % 2 == 0 { game.half_points } else { 2 - game.half_points }));
        }
    }
    outcomes
}

/// The negative log-likelihood of the outcomes.
fn log_loss(calibration: &Calibration, outcomes: &[(Value, u8)]) -> f64 {
    let of_one = |&(value, half_points): &(Value, u8)| {
        let (win, loss) = (calibration.win_chance(value), calibration.win_chance(-value));
        -[loss, 1.0 - win - loss, win][usize::from(half_points)].max(1e-6).ln()
    };
    outcomes.iter().map(of_one).sum()
}
