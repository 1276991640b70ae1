//! Judging each move of a game against the best one.

use crate::{
    engine::Engine,
    notation::{
        Notation,
        files::{Note, Record, numbered_move},
    },
    rules::{Color, Game, Position},
    search::{Limits, Line, Score},
};

/// How many plies of a better line are shown.
const SHOWN_PLIES: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    pub const ALL: [Mark; 3] = [Mark::Inaccuracy, Mark::Mistake, Mark::Blunder];

    /// The expected points, out of 1, that a move must give away. A marble matters less in a game that is decided.
    fn threshold(self) -> f32 {
        [0.06, 0.12, 0.22][self as usize]
    }

    pub fn glyph(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["Inaccuracy", "Mistake", "Blunder"][self as usize]
    }
}

pub(crate) struct Judgement {
    pub mover: Color,
    pub played: Line,
    pub best: Line,
    pub mark: Option<Mark>,
}

/// Judges the move that was played after `ply` plies.
pub(crate) fn judge(engine: &mut Engine, game: &Game, ply: usize, limits: &Limits) -> Judgement {
    let (before, chosen) = (game.up_to(ply), game.moves()[ply]);
    let best = engine.analyse(&before, limits).best().clone();
    let played = match best.moves.first() == Some(&chosen) {
        true => best.clone(),
        // At the same depth, so that the two scores can be compared.
        false => {
            let limits = Limits { root_moves: vec![chosen], depth: Some(best.depth), ..limits.clone() };
            engine.analyse(&before, &limits).best().clone()
        }
    };
    let loss = best.expected_points() - played.expected_points();
    let mark = Mark::ALL.into_iter().rfind(|mark| loss >= mark.threshold());
    Judgement { mover: before.position().side, played, best, mark }
}

/// Adds the judgements to the record, in place of those of an earlier run. All else that it says is kept.
pub(crate) fn annotate(record: &mut Record, judgements: &[Judgement], notation: Notation) {
    let is_ours = |note: &Note| matches!(note, Note::Comment(text) if text.starts_with("[%eval "));
    record.notes.retain(|(_, note)| !is_ours(note));
    for (ply, judgement) in judgements.iter().enumerate() {
        let mut comment = format!("[%eval {}]", for_white(judgement.played.score, judgement.mover));
        if let Some(mark) = judgement.mark {
            let line = numbered_line(record.game.positions()[ply], &judgement.best, notation);
            comment +=
                &format!(" {}. Better: {line} ({})", mark.name(), for_white(judgement.best.score, judgement.mover));
            if !record.notes.iter().any(|(plies, note)| *plies == ply + 1 && matches!(note, Note::Mark(_))) {
                record.notes.push((ply + 1, Note::Mark(mark.glyph().to_owned())));
            }
        }
        record.notes.push((ply + 1, Note::Comment(comment)));
    }
    record.notes.sort_by_key(|(plies, note)| (*plies, !matches!(note, Note::Mark(_))));
}

/// In marbles, or `#n` for a win in n moves. Positive is good for White.
fn for_white(score: Score, mover: Color) -> String {
    let sign = if mover == Color::White { 1 } else { -1 };
    match score {
        Score::Cp(centi_marbles) => format!("{:+.2}", f64::from(sign * centi_marbles) / 100.0),
        Score::Win(plies) => format!("#{}", sign * plies.div_ceil(2) as i32),
        Score::Loss(plies) => format!("#{}", -sign * plies.div_ceil(2) as i32),
    }
}

fn numbered_line(mut position: Position, line: &Line, notation: Notation) -> String {
    let mut words = Vec::new();
    for &next in line.moves.iter().take(SHOWN_PLIES) {
        words.push(numbered_move(&position, next, notation, words.is_empty()));
        position = position.after(next);
    }
    words.join(" ")
}
