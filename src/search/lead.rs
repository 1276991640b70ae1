//! The worth of a lead in ejections, under rules by which the leader wins at the length limit.

use super::params::Params;
use crate::{
    eval::Value,
    rules::{Bitboards, WINNING_SCORE},
};

/// Adjusts an evaluation that knows nothing of the limit. The nearer that is, the more a lead counts, and the less all
/// else does.
#[inline(always)]
pub(super) fn with_lead_terms(eval: Value, board: &Bitboards, plies_left: usize, params: &Params) -> Value {
    let plies = plies_left.min(10_000) as i32;
    let lead = board.own_score.min(WINNING_SCORE) as i32 - board.foe_score.min(WINNING_SCORE) as i32;
    let position = eval * plies / (plies + params.lead_position_plies);
    // A second marble adds little, so the side that is behind has more to gain from a risk than to lose.
    let worth = params.lead_worth + params.lead_per_marble * (lead.abs() - 1);
    let nearness = 256 * params.lead_plies.pow(2) / (params.lead_plies.pow(2) + plies.pow(2));
    // A lead in a bad position will not last. Without this doubt, the engine ruins its position to take a marble.
    // Near the limit the lead need not last long, and the side behind must turn its better position into marbles.
    let doubt = params.lead_doubt + params.lead_trust * nearness / 256;
    let safety = (lead.signum() * position + doubt).clamp(0, doubt);
    position + lead.signum() * (worth * nearness / 256) * safety / doubt
}
