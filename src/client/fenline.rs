//! A protocol of one line each way, `FEN MS DEPTH` and then `FEN SCORE DEPTH ...`, and Steinbeisser's reading of it.

use std::time::Duration;

use super::{budget::Budget, launch::Protocol};
use crate::{
    protocol::{Info, ReportedScore},
    rules::{Color, Move, Position},
};

/// Steinbeisser exits if it is asked to move after this number of plies.
pub(crate) const STEINBEISSER_PLIES: u32 = 350;
const STEINBEISSER_MARBLES: u32 = 14;
/// The engine keeps no clock, so the referee divides the remaining time among this number of moves.
const MOVES_EXPECTED: u32 = 30;

/// Steinbeisser works out each score from the marbles that are missing.
pub(crate) fn suits_steinbeisser(position: &Position) -> bool {
    let accounted_for = |color: Color| position.marbles(color).count_ones().saturating_add(position.score(!color));
    Color::ALL.map(accounted_for) == [STEINBEISSER_MARBLES; 2]
}

pub(crate) fn request(position: &Position, budget: Budget, protocol: Protocol) -> String {
    let (time, depth) = match budget {
        Budget::Clocks(clocks) => {
            let clock = clocks[position.side.index()];
            let moves = clock.moves_to_go.map_or(MOVES_EXPECTED, |moves| moves.clamp(1, MOVES_EXPECTED));
            let share = clock.remaining / moves + clock.increment.mul_f64(0.8);
            ((share.min(clock.remaining / 2) + clock.delay.mul_f64(0.8)).max(Duration::from_millis(1)), 0)
        }
        Budget::Movetime(milliseconds) => (Duration::from_millis(milliseconds.into()), 0),
        Budget::Depth(depth) => (Duration::ZERO, depth),
        // A match refuses this before it begins.
        Budget::Nodes(_) => (Duration::ZERO, 1),
    };
    let shown = match protocol {
        // Steinbeisser reads the FEN's sixth field as the plies played.
        Protocol::Steinbeisser => {
            position.with_counters(position.quiet_plies(), position.plies_played().try_into().unwrap_or(u32::MAX))
        }
        _ => *position,
    };
    format!("{shown} {} {depth}", time.as_millis())
}

/// The move that gives the reply's board, score and side.
pub(crate) fn read_reply(position: &Position, reply: &str) -> Result<(Move, Info), String> {
    let fields: Vec<_> = reply.split_whitespace().take(8).collect();
    let after: Position = fields[..fields.len().min(4)].join(" ").parse().map_err(|_| "expected a FEN")?;
    let info = Info {
        score: fields.get(6).and_then(|score| ReportedScore::parse("cp", score)),
        depth: fields.get(7).and_then(|depth| depth.parse().ok()),
        ..Info::default()
    };
    let found = position.legal_moves().into_iter().find(|&candidate| position.after(candidate).repeats(&after));
    Ok((found.ok_or("no legal move gives that position")?, info))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_steinbeisser_is_sent_the_plies_played() {
        let rows = "5/6/7/8/1ss3SSs/8/7/6/5 5 0";
        let sent = |counters: &str, protocol| {
            request(&format!("{rows} {counters}").parse().unwrap(), Budget::Movetime(20), protocol)
        };
        assert_eq!(sent("w 3 40", Protocol::Fenline), format!("{rows} w 3 40 20 0"));
        assert_eq!(sent("w 3 40", Protocol::Steinbeisser), format!("{rows} w 3 79 20 0"));
        assert_eq!(sent("b 0 1", Protocol::Steinbeisser), format!("{rows} b 0 0 20 0"));
    }
}
