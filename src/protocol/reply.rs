//! Formats the engine's results as lines of the protocol.

use std::{fmt::Display, time::Duration};

use super::{description::MoveDescription, dialect::Dialect, score::ReportedScore};
use crate::{
    engine::{
        ENGINE_NAME, Preferences,
        options::{Kind, catalogue},
    },
    notation::Notation,
    rules::{Move, Outcome, Position},
    search::{Heartbeat, Line, Report},
};

pub(crate) fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    use std::fmt::Write;
    let mut text = String::new();
    for (nth, item) in items.into_iter().enumerate() {
        // Writing to a string cannot fail.
        let _ = write!(text, "{}{item}", if nth == 0 { "" } else { separator });
    }
    text
}

pub(crate) fn move_list(moves: &[Move], notation: Notation) -> String {
    joined(moves.iter().map(|&listed| notation.write(listed)), " ")
}

pub(crate) fn per_second(count: u64, elapsed: Duration) -> u64 {
    (count as f64 / elapsed.as_secs_f64().max(1e-6)) as u64
}

pub(crate) fn result_word(outcome: Outcome) -> &'static str {
    outcome.winner.map_or("draw", |winner| ["p1win", "p2win"][winner.index()])
}

pub(super) fn handshake(dialect: Dialect, first_hash: usize) -> String {
    let options = catalogue(first_hash).into_iter().map(|option| {
        let kind = match option.kind {
            Kind::Spin(number) => {
                format!("spin default {} min {} max {}", number.default, number.range.start(), number.range.end())
            }
            Kind::Combo(choices) => format!("combo default {} var {}", choices[0], choices.join(" var ")),
            Kind::Check => "check default false".to_owned(),
            Kind::Text { default } => format!("string default {default}"),
            Kind::Button => "button".to_owned(),
        };
        format!("option name {} type {kind}", option.name)
    });
    format!("id name {ENGINE_NAME}\nid author the Sumito developers\n{}\n{dialect}ok", joined(options, "\n"))
}

/// An `info` line for each of the report's lines.
pub(super) fn info(report: &Report, fullness: u32, preferences: Preferences) -> String {
    let (nodes, speed, time) = (report.nodes, per_second(report.nodes, report.elapsed), report.elapsed.as_millis());
    let lines = report.lines().iter().enumerate().map(|(nth, line)| {
        let (depth, score) = (line.depth, ReportedScore::from(line.score));
        let selective_depth = report.selective_depth.max(depth);
        let mut text = format!("info depth {depth} seldepth {selective_depth} multipv {} score {score}", nth + 1);
        if preferences.show_wdl {
            text += &format!(" wdl {}", joined(line.wdl(), " "));
        }
        if preferences.show_points {
            text += &format!(" points {}", line.expected_points());
        }
        text += &format!(" nodes {nodes} nps {speed} hashfull {fullness} time {time}");
        if !line.moves.is_empty() {
            text += &format!(" pv {}", move_list(&line.moves, preferences.notation));
        }
        text
    });
    joined(report.is_from_book.then(|| "info string book move".to_owned()).into_iter().chain(lines), "\n")
}

pub(super) fn heartbeat(heartbeat: &Heartbeat, notation: Notation) -> String {
    let &Heartbeat { nodes, elapsed, hash_fullness, current_move } = heartbeat;
    let (speed, time, current) = (per_second(nodes, elapsed), elapsed.as_millis(), notation.write(current_move));
    format!("info nodes {nodes} nps {speed} hashfull {hash_fullness} time {time} currmove {current}")
}

/// The reply to `enumerate`.
pub(super) fn enumeration(position: &Position, lines: &[Line], notation: Notation) -> String {
    let describe = |line: &Line| MoveDescription::new(position, line.moves[0], notation).with_score(line.score.into());
    joined(lines.iter().map(|line| describe(line).to_string()).chain(["enumerateok".to_owned()]), "\n")
}

pub(super) fn best_move(report: &Report, notation: Notation, with_ponder: bool) -> String {
    match report.best().moves[..] {
        [] => "bestmove (none)".to_owned(),
        [best, reply, ..] if with_ponder => {
            format!("bestmove {} ponder {}", notation.write(best), notation.write(reply))
        }
        [best, ..] => format!("bestmove {}", notation.write(best)),
    }
}
