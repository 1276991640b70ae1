//! Plays one game: checks every move, keeps the clocks, and decides the result.

use std::{
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use super::{
    plan::{Fixture, Plan},
    player::{Answer, Failure, Player, Turn},
    time_control::Limit,
};
use crate::{
    notation::{
        Note,
        files::{GameResult, Record},
    },
    protocol::ReportedScore,
    rules::{Color, Game, Position, Reason},
};

/// How a `Termination` tag begins when the loser forfeited.
pub(super) const FORFEIT: &str = "forfeit";

/// How long an engine may take beyond what it was given.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Patience {
    /// After its clock or its move time has run out.
    pub margin: Duration,
    /// For a move that is limited by nodes or depth.
    pub untimed: Duration,
}

/// Referees games one after another, and keeps their engines running between them.
pub(super) struct Referee<'a> {
    plan: &'a Plan,
    patience: Patience,
    called_off: Arc<AtomicBool>,
    players: Vec<Option<Player>>,
}

impl<'a> Referee<'a> {
    pub fn new(plan: &'a Plan, patience: Patience, called_off: Arc<AtomicBool>) -> Referee<'a> {
        Referee { plan, patience, called_off, players: plan.engines.iter().map(|_| None).collect() }
    }

    pub fn dismiss_all(&mut self) {
        self.players.iter_mut().filter_map(Option::take).for_each(Player::quit);
    }

    /// The finished game. A forfeit is a result, so it is never the error.
    pub fn referee(&mut self, fixture: Fixture, start: Position) -> Result<Record, Failure> {
        for (engine, player) in self.players.iter_mut().enumerate() {
            // A large tournament would otherwise hold every engine's memory at once.
            player.take_if(|_| !fixture.players.contains(&engine)).into_iter().for_each(Player::quit);
        }
        let mut record = self.header(fixture, start);
        let (winner, termination) = match self.play_out(fixture, &mut record) {
            Ok(ending) => ending,
            Err((culprit, Failure::Forfeit(cause))) => {
                self.players[fixture.players[culprit.index()]] = None;
                (Some(!culprit), format!("{FORFEIT}: {culprit} {cause}"))
            }
            Err((_, failure)) => return Err(failure),
        };
        record.result = GameResult::of_winner(winner);
        record.set_tag("Result", record.result);
        record.set_tag("Termination", termination);
        record.set_tag("Plies", record.game().moves().len());
        Ok(record)
    }

    fn header(&self, fixture: Fixture, start: Position) -> Record {
        let mut record = Record::new(Game::new(start));
        record.set_tag("Event", "Sumito match");
        record.set_tag("Round", fixture.number + 1);
        for (color, engine) in Color::ALL.into_iter().zip(fixture.players) {
            record.set_tag(&color.to_string(), &self.plan.names[engine]);
        }
        record.set_tag("FEN", start);
        match fixture.players.map(|engine| self.plan.limit_of(engine)) {
            [black, white] if black == white => record.set_tag("TimeControl", black),
            [black, white] => record.set_tag("TimeControl", format_args!("{black} against {white}")),
        }
        record
    }

    /// The engine, started if it is not running.
    fn player(&mut self, engine: usize) -> Result<&mut Player, Failure> {
        match &mut self.players[engine] {
            Some(player) => Ok(player),
            none => {
                Ok(none.insert(Player::start(&self.plan.engines[engine], &self.plan.rules(), self.called_off.clone())?))
            }
        }
    }

    fn prepare(&mut self, engine: usize) -> Result<(), Failure> {
        let was_running = self.players[engine].is_some();
        match self.player(engine)?.new_game() {
            // What went wrong after its last game was over is no fault in this one.
            Err(Failure::Forfeit(cause)) if was_running => {
                log::warn!("{:?} {cause}, and is started afresh", self.plan.names[engine]);
                self.players[engine] = None;
                self.player(engine)?.new_game()
            }
            other => other,
        }
    }

    /// The winner and the reason, or else who failed and how.
    fn play_out(&mut self, fixture: Fixture, record: &mut Record) -> Result<(Option<Color>, String), (Color, Failure)> {
        for (color, engine) in Color::ALL.into_iter().zip(fixture.players) {
            self.prepare(engine).map_err(|failure| (color, failure))?;
        }
        let (rules, limits) = (self.plan.rules(), fixture.players.map(|engine| self.plan.limit_of(engine)));
        let mut remaining = limits.map(|limit| match limit {
            Limit::Tc(control) => Duration::from_millis(control.base),
            _ => Duration::ZERO,
        });
        let (mut debts, mut reports) = ([Duration::ZERO; 2], Vec::new());
        loop {
            if let Some(outcome) = record.game().outcome(&rules) {
                return Ok((outcome.winner, outcome.reason.to_string()));
            } else if let Some(winner) = self.plan.adjudication.verdict(&reports) {
                return Ok((winner, "adjudication".to_owned()));
            }
            let side = record.game().position().side;
            let (limit, clock, debt) = (limits[side.index()], remaining[side.index()], debts[side.index()]);
            let longest = match limit {
                Limit::Tc(control) => {
                    clock + Duration::from_millis(control.delay) + self.patience.margin.saturating_sub(debt)
                }
                Limit::Movetime(milliseconds) => Duration::from_millis(milliseconds.into()) + self.patience.margin,
                Limit::Nodes(_) | Limit::Depth(_) => self.patience.untimed,
            };
            let player = self.player(fixture.players[side.index()]);
            let answer = player.and_then(|player| player.play(record.game(), &Turn { limits, remaining, longest }));
            let answer = answer.map_err(|failure| (side, failure))?;
            if let Limit::Tc(control) = limit {
                (remaining[side.index()], debts[side.index()]) = control.after_move(clock, debt, answer.elapsed);
            }
            // The move is legal, so only a game that is too long to hold can refuse it.
            let Ok(node) = record.tree.push(answer.played) else { return Ok((None, Reason::MaxPlies.to_string())) };
            record.tree.notes_mut(node).push(Note::Comment(comment(&answer)));
            reports.push((side, answer.info.score));
        }
    }
}

/// As other tournament managers write it: `+0.23/14 0.262s`, with the score in marbles from the mover's view.
fn comment(answer: &Answer) -> String {
    let score = match answer.info.score {
        Some(ReportedScore::Cp(score)) => format!("{:+.2}", f64::from(score) / 100.0),
        Some(ReportedScore::Mate(moves)) => format!("{}M{}", if moves > 0 { '+' } else { '-' }, moves.unsigned_abs()),
        None => String::new(),
    };
    let depth = answer.info.depth.map_or_else(String::new, |depth| format!("/{depth}"));
    format!("{score}{depth} {:.3}s", answer.elapsed.as_secs_f64()).trim_start().to_owned()
}
