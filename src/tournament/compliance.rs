//! Puts an engine through what a match will ask of it, to tell its author what it gets wrong.

use std::time::Duration;

use rand::{SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::{
    player::{Answer, Failure, Player, RunContext},
    spec::EngineSpec,
    time_control::{Limit, TimeControl},
    timekeeper::{Timekeeper, Timeouts},
};
use crate::{
    client::{Fault, Protocol, codingame},
    notation::Quoted,
    rules::{AtMaxPlies, Color, Game, Layout, Move, Position, Repetition, Rules},
};

const USUAL_LIMIT: Limit = Limit::Movetime(50);
const GAME_PLIES: usize = 60;
/// How long a search is left to run before it is stopped.
const TIME_BEFORE_STOP: Duration = Duration::from_millis(200);
const TIMEOUTS: Timeouts = Timeouts { margin: 1000, timeout: 5 };

/// In the first position Black has almost no legal moves, and in the second Black can win at once.
const EDGE_CASES: [&str; 2] =
    ["s4/6/7/8/7sS/6sS/5sS/sssssS/SSSSS 5 5 b 0 60", "sssss/6/7/8/1sss2SSs/8/7/SS4/SSSSS 5 5 b 0 60"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Grade {
    Ok,
    /// It can play matches, but not of every kind.
    Warning,
    /// It would forfeit games.
    #[strum(to_string = "FAILED")]
    Failed,
}

pub(crate) struct Finding {
    pub grade: Grade,
    /// What an engine should do, as in "keeps to its clock".
    pub requirement: &'static str,
    /// What it did instead, what it had been sent, and what may help.
    pub details: Vec<String>,
}

/// Why a check was not passed.
enum Problem {
    Failure(Failure),
    /// A problem that would forfeit no game.
    Warning(String),
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Problem {
        Problem::Failure(failure)
    }
}

struct Check {
    requirement: &'static str,
    applies_to: fn(Protocol) -> bool,
    /// The grade for an engine that forfeits during this check.
    worst: Grade,
    hint: &'static str,
    run: fn(&mut Checker) -> Result<(), Problem>,
}

const fn check(requirement: &'static str, run: fn(&mut Checker) -> Result<(), Problem>) -> Check {
    Check { requirement, applies_to: |_| true, worst: Grade::Failed, hint: "", run }
}

fn has_commands(protocol: Protocol) -> bool {
    protocol.dialect().is_some()
}

/// If one of these checks fails, the others are skipped, since they would fail for the same reason.
const BASICS: [Check; 2] = [
    Check {
        applies_to: has_commands,
        hint: "Answer uci with uciok, or ugi with ugiok, and isready with readyok. Flush stdout after each line. \
               For another protocol, give proto=ugi, fenline, steinbeisser or codingame.",
        ..check("answers the handshake", |checker| checker.new_game().map(drop))
    },
    Check {
        hint: "Flush stdout after each line, and keep other output to stderr. If it needs another limit than a \
               time for each move, give it one, such as tc=10+0.1.",
        ..check("plays a first move", |checker| {
            checker.ask_once(&Game::new(Layout::STANDARD.position()), None).map(drop)
        })
    },
];

const CHECKS: [Check; 12] = [
    Check {
        applies_to: has_commands,
        ..check("gives its name and lists the options that are set", |checker| checker.introduces_itself())
    },
    Check {
        hint: "A game can start from any position, with either side to move. Black is S in a FEN, and 2 on CodinGame.",
        ..check("plays from any position", |checker| checker.plays_anywhere())
    },
    Check {
        applies_to: has_commands,
        hint: "Moves come in ABA-PRO, unless it is given notation=nacre or notation=playstrategy.",
        ..check("follows the moves after a position", |checker| checker.follows_moves())
    },
    Check {
        hint: "A legal move is due even when every move loses.",
        ..check("moves when the game is all but over", |checker| checker.plays_edge_cases())
    },
    Check {
        applies_to: has_commands,
        hint: "Black moves first, and has btime, or p1time in UGI. A clock may show 0.",
        ..check("keeps to its own clock", |checker| checker.keeps_to_its_clock())
    },
    check("plays whole games in time, as each colour", |checker| checker.plays_games()),
    Check {
        applies_to: |protocol| protocol != Protocol::CodinGame,
        ..check("reports a score", |checker| checker.reports_a_score())
    },
    Check {
        applies_to: |protocol| protocol != Protocol::CodinGame,
        worst: Grade::Warning,
        hint: "It cannot play with --depth.",
        ..check("takes a limit by depth", |checker| checker.ask_once(&daisy(), Some(Limit::Depth(1))).map(drop))
    },
    Check {
        applies_to: has_commands,
        worst: Grade::Warning,
        hint: "It cannot play with --nodes.",
        ..check("takes a limit by nodes", |checker| checker.ask_once(&daisy(), Some(Limit::Nodes(100))).map(drop))
    },
    Check {
        applies_to: has_commands,
        hint: "Each go has exactly one bestmove.",
        ..check("answers each search once", |checker| checker.answers_once())
    },
    Check {
        applies_to: has_commands,
        worst: Grade::Warning,
        hint: "Analysis and pondering need it to read its input while it searches.",
        ..check("searches until it is told to stop", |checker| checker.obeys_stop())
    },
    Check { applies_to: has_commands, ..check("exits when it is told to quit", |checker| checker.quits()) },
];

/// Reports each check as it ends. The error is for an engine that cannot be tried at all.
pub(crate) fn check_engine(
    spec: &EngineSpec,
    context: &RunContext,
    mut on_finding: impl FnMut(Finding),
) -> Result<(), Failure> {
    // CodinGame's rules are the only ones that suit every protocol.
    let rules = Rules {
        max_plies: codingame::PLIES,
        at_max_plies: AtMaxPlies::Lead,
        repetition: Repetition::None,
        ..Rules::default()
    };
    let mut checker = Checker { spec, context, rules, player: None, rng: ChaCha8Rng::seed_from_u64(1) };
    let checks = BASICS.iter().map(|check| (check, true)).chain(CHECKS.iter().map(|check| (check, false)));
    for (check, is_basic) in checks.filter(|(check, _)| (check.applies_to)(spec.proto)) {
        let (grade, details) = match (check.run)(&mut checker) {
            Ok(()) => (Grade::Ok, Vec::new()),
            Err(Problem::Warning(cause)) => (Grade::Warning, vec![cause]),
            Err(Problem::Failure(Failure::Forfeit(cause))) => {
                let request = checker.player.take().map(|player| player.last_request).unwrap_or_default();
                let mut details = vec![format!("It {cause}.")];
                details.extend(request.lines().map(|line| format!("> {line}")));
                details.extend(Some(check.hint.to_owned()).filter(|hint| !hint.is_empty()));
                (check.worst, details)
            }
            Err(Problem::Failure(failure)) => return Err(failure),
        };
        on_finding(Finding { grade, requirement: check.requirement, details });
        if is_basic && grade == Grade::Failed {
            break;
        }
    }
    Ok(())
}

fn daisy() -> Game {
    Game::new(Layout::BELGIAN_DAISY.position())
}

fn warn_unless(holds: bool, cause: impl FnOnce() -> String) -> Result<(), Problem> {
    if holds { Ok(()) } else { Err(Problem::Warning(cause())) }
}

struct Checker<'a> {
    spec: &'a EngineSpec,
    context: &'a RunContext,
    rules: Rules,
    player: Option<Player>,
    rng: ChaCha8Rng,
}

impl Checker<'_> {
    fn player(&mut self) -> Result<&mut Player, Failure> {
        match &mut self.player {
            Some(player) => Ok(player),
            none => Ok(none.insert(Player::start(self.spec, &self.spec.cmd, self.rules, self.context)?)),
        }
    }

    fn new_game(&mut self) -> Result<&mut Player, Problem> {
        self.player.take_if(|player| player.lasts_one_game());
        let game_rng = ChaCha8Rng::from_rng(&mut self.rng);
        let player = self.player()?;
        player.new_game(game_rng)?;
        Ok(player)
    }

    fn clocks(&self, limits: [Option<Limit>; 2]) -> [Timekeeper; 2] {
        let usual = self.spec.own_limit().unwrap_or(USUAL_LIMIT);
        limits.map(|limit| Timekeeper::new(limit.unwrap_or(usual), TIMEOUTS, self.spec.proto))
    }

    fn ask(&mut self, game: &Game, clocks: &mut [Timekeeper; 2]) -> Result<Answer, Problem> {
        let side = game.position().side;
        let answer = self.player()?.play(game, Timekeeper::budget(clocks, side), clocks[side.index()].timeout())?;
        clocks[side.index()].charge(answer.elapsed);
        Ok(answer)
    }

    /// Starts a new game and asks for one move.
    fn ask_once(&mut self, game: &Game, limit: Option<Limit>) -> Result<Answer, Problem> {
        self.new_game()?;
        self.ask(game, &mut self.clocks([limit; 2]))
    }

    /// Pushes are preferred, so that games have moves of every kind, and scores.
    fn random_move(&mut self, position: &Position) -> Option<Move> {
        let weight = |listed: &Move| if listed.pushes() { 10 } else { 1 };
        position.legal_moves().choose_weighted(&mut self.rng, weight).ok().copied()
    }

    /// A random game of `plies` plies, or fewer if that would end it.
    fn random_game(&mut self, plies: usize) -> Game {
        let mut game = daisy();
        while game.moves().len() < plies
            && self.random_move(game.position()).is_some_and(|next| game.play(next).is_ok())
        {}
        if game.outcome(&self.rules).is_some() {
            game.undo();
        }
        game
    }

    fn introduces_itself(&mut self) -> Result<(), Problem> {
        let (spec, player) = (self.spec, self.player()?);
        let unlisted: Vec<_> = player.unlisted_options(spec).into_iter().map(|name| Quoted(name).to_string()).collect();
        warn_unless(unlisted.is_empty(), || format!("It lists no option {}.", unlisted.join(" or ")))?;
        warn_unless(player.identity.name.is_some(), || "It sent no `id name`, so its file will name it.".to_owned())
    }

    fn plays_anywhere(&mut self) -> Result<(), Problem> {
        [0, 1, 8, 21, 40, 61, 80, 101].into_iter().try_for_each(|plies| {
            let start = *self.random_game(plies).position();
            self.ask_once(&Game::new(start), None).map(drop)
        })
    }

    fn follows_moves(&mut self) -> Result<(), Problem> {
        [1, 2, 5, 10, 21, 40, 81].into_iter().try_for_each(|plies| {
            let game = self.random_game(plies);
            self.ask_once(&game, None).map(drop)
        })
    }

    fn plays_edge_cases(&mut self) -> Result<(), Problem> {
        let mut starts = EDGE_CASES.iter().filter_map(|fen| fen.parse().ok());
        starts.try_for_each(|start| self.ask_once(&Game::new(start), None).map(drop))
    }

    /// The opponent has an hour, so an engine that reads the wrong clock thinks too long.
    fn keeps_to_its_clock(&mut self) -> Result<(), Problem> {
        let clock = |base| Some(Limit::Tc(TimeControl { base, increment: 0, delay: 0, moves: None }));
        for (side, milliseconds) in [(Color::Black, 500), (Color::White, 500), (Color::Black, 0)] {
            let (game, mut limits) = (self.random_game(side.index()), [clock(3_600_000); 2]);
            limits[side.index()] = clock(milliseconds);
            self.new_game()?;
            self.ask(&game, &mut self.clocks(limits))?;
        }
        Ok(())
    }

    fn plays_games(&mut self) -> Result<(), Problem> {
        let (mut moves, mut overruns, mut slowest) = (0, 0, Duration::ZERO);
        for side in Color::ALL {
            self.new_game()?;
            let (mut game, mut clocks) = (daisy(), self.clocks([None; 2]));
            while game.moves().len() < GAME_PLIES && game.outcome(&self.rules).is_none() {
                let next = if game.position().side == side {
                    let (earlier_overruns, answer) = (clocks[side.index()].overruns, self.ask(&game, &mut clocks)?);
                    if clocks[side.index()].overruns > earlier_overruns {
                        (overruns, slowest) = (overruns + 1, slowest.max(answer.elapsed));
                    }
                    moves += 1;
                    Some(answer.played)
                } else {
                    self.random_move(game.position())
                };
                let Some(Ok(())) = next.map(|next| game.play(next)) else { break };
            }
        }
        let limit = self.spec.own_limit().unwrap_or(USUAL_LIMIT);
        warn_unless(overruns == 0, || {
            let slowest = slowest.as_millis();
            format!(
                "At {limit}, {overruns} of its {moves} moves were late, and took up to {slowest} ms. A busy machine can cause that."
            )
        })
    }

    fn reports_a_score(&mut self) -> Result<(), Problem> {
        let answer = self.ask_once(&daisy(), None)?;
        warn_unless(answer.info.score.is_some(), || {
            "It gave none, so --resign and --draw will never end its games.".to_owned()
        })
    }

    fn answers_once(&mut self) -> Result<(), Problem> {
        self.ask_once(&daisy(), None)?;
        let (client, mut has_more) = (&mut self.player()?.client, false);
        client.send("isready");
        let ready = client.read_until(client.reply_timeout, |line| {
            has_more |= line.starts_with("bestmove");
            (line == "readyok").then_some(())
        });
        ready.map_err(|fault| Failure::of(fault, "after isready"))?;
        if has_more { Err(Failure::Forfeit("sent a second bestmove".to_owned()).into()) } else { Ok(()) }
    }

    fn obeys_stop(&mut self) -> Result<(), Problem> {
        let player = self.new_game()?;
        player.last_request = format!("position fen {}\ngo infinite", daisy().start());
        player.client.send(player.last_request.clone());
        match player.client.read_best_move(TIME_BEFORE_STOP, drop) {
            Ok(_) => return Err(Problem::Warning("It answered `go infinite` before any `stop`.".to_owned())),
            Err(Fault::TimedOut) => {}
            Err(fault) => return Err(Failure::of(fault, "in its search").into()),
        }
        player.last_request += "\nstop";
        player.client.send("stop");
        let stopped = player.client.read_best_move(Duration::from_secs(TIMEOUTS.timeout.into()), drop);
        Ok(stopped.map(drop).map_err(|fault| Failure::of(fault, "after stop"))?)
    }

    fn quits(&mut self) -> Result<(), Problem> {
        self.new_game()?;
        let has_left = self.player.take().is_some_and(|player| player.client.quit());
        warn_unless(has_left, || "It was still running half a second later, and was killed.".to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::client::fenline::suits_steinbeisser;

    #[test]
    fn the_edge_cases_are_what_they_claim_and_suit_every_protocol() {
        let [cornered, winning] = EDGE_CASES.map(|fen| fen.parse::<Position>().unwrap());
        assert!(suits_steinbeisser(&cornered) && suits_steinbeisser(&winning));
        let can_eject = |position: &Position| position.legal_moves().iter().any(|listed| listed.ejects());
        assert!((1..=3).contains(&cornered.legal_moves().len()) && can_eject(&winning));
    }
}
