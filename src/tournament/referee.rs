//! Plays one game: checks every move, keeps the clocks, and decides the result.

use super::{
    book::begin_record,
    plan::Plan,
    played::{forfeit_termination, move_comment, overruns_tag},
    player::{Failure, Player, RunContext},
    schedule::Fixture,
    timekeeper::Timekeeper,
};
use crate::{
    notation::{
        Note,
        files::{GameResult, Record},
    },
    rules::{Color, Game, Reason},
};

/// Referees games one after another, and keeps their engines running between them.
pub(super) struct Referee<'a> {
    plan: &'a Plan,
    context: &'a RunContext,
    players: Vec<Option<Player>>,
}

impl<'a> Referee<'a> {
    pub fn new(plan: &'a Plan, context: &'a RunContext) -> Referee<'a> {
        Referee { plan, context, players: plan.engines.iter().map(|_| None).collect() }
    }

    pub fn quit_all(&mut self) {
        self.players.iter_mut().filter_map(Option::take).for_each(Player::quit);
    }

    /// Plays a game to its end. A forfeit counts as a result, so the error is never `Failure::Forfeit`.
    pub fn referee(&mut self, fixture: Fixture, opening: Game) -> Result<Record, Failure> {
        for (engine, player) in self.players.iter_mut().enumerate() {
            // A large tournament would otherwise hold every engine's memory at once.
            let leaves = |player: &mut Player| !fixture.players.contains(&engine) || player.lasts_one_game();
            player.take_if(leaves).into_iter().for_each(Player::quit);
        }
        let (plan, mut record) = (self.plan, self.header(fixture, opening));
        let mut clocks = fixture
            .players
            .map(|engine| Timekeeper::new(plan.limit_of(engine), plan.timeouts, plan.engines[engine].proto));
        let (winner, termination) = match self.play_out(fixture, &mut record, &mut clocks) {
            Ok(ending) => ending,
            Err((culprit, Failure::Forfeit(cause))) => {
                self.players[fixture.players[culprit.index()]] = None;
                (Some(!culprit), forfeit_termination(culprit, &cause))
            }
            Err((_, failure)) => return Err(failure),
        };
        record.result = GameResult::of_winner(winner);
        record.set_tag("Termination", termination);
        record.set_tag("Plies", record.game().moves().len());
        for (side, clock) in Color::ALL.into_iter().zip(clocks).filter(|(_, clock)| clock.overruns > 0) {
            record.set_tag(&overruns_tag(side), clock.overruns);
        }
        Ok(record)
    }

    fn header(&self, fixture: Fixture, opening: Game) -> Record {
        let start = *opening.start();
        let mut record = begin_record(opening);
        record.set_tag("Event", self.plan.event());
        record.set_tag("Date", jiff::Timestamp::now().strftime("%Y.%m.%d"));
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
        let plan = self.plan;
        match &mut self.players[engine] {
            Some(player) => Ok(player),
            none => {
                Ok(none.insert(Player::start(&plan.engines[engine], &plan.names[engine], plan.rules, self.context)?))
            }
        }
    }

    fn prepare(&mut self, fixture: Fixture, side: Color) -> Result<(), Failure> {
        let (engine, game_rng) = (fixture.players[side.index()], self.plan.game_rng(fixture, side));
        let was_running = self.players[engine].is_some();
        match self.player(engine)?.new_game(game_rng.clone()) {
            // An engine that broke down between games has not forfeited this one.
            Err(Failure::Forfeit(cause)) if was_running => {
                log::warn!("{:?} {cause}, and is started afresh", self.plan.names[engine]);
                self.players[engine] = None;
                self.player(engine)?.new_game(game_rng)
            }
            other => other,
        }
    }

    /// The winner and the reason, or else who failed and how.
    fn play_out(
        &mut self,
        fixture: Fixture,
        record: &mut Record,
        clocks: &mut [Timekeeper; 2],
    ) -> Result<(Option<Color>, String), (Color, Failure)> {
        for side in Color::ALL {
            self.prepare(fixture, side).map_err(|failure| (side, failure))?;
        }
        let mut reports = Vec::new();
        loop {
            let game = record.game();
            if let Some(outcome) = game.outcome(&self.plan.rules) {
                return Ok((outcome.winner, outcome.reason.to_string()));
            } else if let Some((winner, reason)) = self.plan.adjudication.verdict(game, &reports) {
                return Ok((winner, reason.to_owned()));
            }
            let side = game.position().side;
            let player = self.player(fixture.players[side.index()]).map_err(|failure| (side, failure))?;
            let answer = player.play(game, Timekeeper::budget(clocks, side), clocks[side.index()].timeout());
            let answer = answer.map_err(|failure| (side, failure))?;
            clocks[side.index()].charge(answer.elapsed);
            // The move is legal, so only a game that is too long to hold can refuse it.
            let Ok(node) = record.tree.push(answer.played) else { return Ok((None, Reason::MaxPlies.to_string())) };
            player.ponder(record.game(), Timekeeper::budget(clocks, side));
            record.tree.notes_mut(node).push(Note::Comment(move_comment(&answer.info, answer.elapsed)));
            reports.push((side, answer.info.score));
        }
    }
}
