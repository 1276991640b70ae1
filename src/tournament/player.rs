//! One engine as the referee deals with it: started on demand, asked for moves, and killed after any fault.

use std::{
    io,
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::spec::EngineSpec;
use crate::{
    client::{
        Budget, Client, Fault, Launch, Protocol, TrafficLog, codingame, fenline,
        uci::{self, Identity},
    },
    engine::options,
    notation::{Notation, Quoted},
    protocol::{Dialect, Info},
    rules::{Game, Move, Rules},
};

const SEED: &str = "Seed";
const PONDER: &str = "Ponder";
/// Seeds fit a signed 32-bit integer, and skip 0, which many engines take to mean no seed.
const SEEDS: std::ops::RangeInclusive<i64> = 1..=i32::MAX as i64;

/// Why an engine did not play.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    /// It loses the game, and the match goes on.
    #[error("{0}")]
    Forfeit(String),
    /// The match is being stopped, and the game does not count.
    #[error("the match was interrupted")]
    Cancelled,
    #[error("cannot start {}: {cause}{}", Quoted(.command), starting_hint(.command, .cause))]
    CannotStart { command: String, cause: io::Error },
    #[error("{} has changed since the match began, so {} would be another engine", shown_file(.file), Quoted(.engine))]
    Changed { engine: String, file: String },
    #[error("{} refused an option: {}", Quoted(.command), Quoted(.complaint).bare())]
    BadOption { command: String, complaint: String },
}

fn shown_file(name: &str) -> String {
    if name == "self" { "this program".to_owned() } else { Quoted(name).to_string() }
}

fn starting_hint(command: &str, cause: &io::Error) -> String {
    let is_bare = !command.contains(std::path::is_separator);
    match (cause.kind(), command.split_whitespace().collect::<Vec<_>>().as_slice()) {
        (io::ErrorKind::NotFound, words @ [_, _, ..]) => {
            format!(". Give each argument its own key: cmd={}", Quoted(&words.join(",arg=")).bare())
        }
        (io::ErrorKind::NotFound, [_]) if is_bare => {
            ". A program that is not on the PATH needs ./ before it".to_owned()
        }
        (io::ErrorKind::PermissionDenied, _) => {
            ". Make it executable, or run it as in cmd=python3,arg=bot.py".to_owned()
        }
        _ => String::new(),
    }
}

impl Failure {
    pub(super) fn of(fault: Fault, occasion: &str) -> Failure {
        match fault {
            Fault::Cancelled => Failure::Cancelled,
            _ => Failure::Forfeit(format!("{fault} {occasion}")),
        }
    }
}

/// The stop flag and the log, which all engines of a run share.
#[derive(Clone, Default)]
pub(crate) struct RunContext {
    /// Setting it ends every wait.
    pub cancelled: Arc<AtomicBool>,
    pub log: Option<TrafficLog>,
}

pub(super) struct Answer {
    pub played: Move,
    pub info: Info,
    pub elapsed: Duration,
}

pub(super) struct Player {
    pub client: Client,
    pub identity: Identity,
    /// What it was sent for its latest move in this game.
    pub last_request: String,
    protocol: Protocol,
    notation: Notation,
    rules: Rules,
    /// False if the user set `option.Seed`, which the referee then leaves alone.
    takes_seeds: bool,
    rng: ChaCha8Rng,
    ponders: bool,
    /// The reply that it expects to its latest move.
    expected: Option<String>,
    pondering_on: Option<Move>,
}

impl Player {
    /// Starts the engine and sets its options. `label` is its name in the log.
    pub fn start(spec: &EngineSpec, label: &str, rules: Rules, context: &RunContext) -> Result<Player, Failure> {
        // An engine is started afresh after a forfeit, and between the pairings of a tournament.
        if let Some(file) = spec.changed_file(spec.program_and_network()) {
            return Err(Failure::Changed { engine: label.to_owned(), file: file.clone() });
        }
        let log = context.log.as_ref().map(|log| log.for_engine(label));
        let spawned =
            spec.launch().and_then(|launch| Client::spawn(&Launch { log, ..launch }, context.cancelled.clone()));
        let mut client = spawned.map_err(|cause| Failure::CannotStart { command: spec.cmd.clone(), cause })?;
        let in_handshake = |fault| Failure::of(fault, "in the handshake");
        let identity = client.handshake().map_err(in_handshake)?;
        let referees = options::for_rules(&rules).into_iter().chain([("Notation", spec.notation.clone())]);
        let referees = referees.chain(spec.ponder.then(|| (PONDER, true.to_string())));
        let listed = referees.filter(|(name, _)| identity.option(name).is_some());
        client
            .set_options(&listed.map(|(name, value)| (name.to_owned(), value)).collect::<Vec<_>>())
            .map_err(in_handshake)?;
        if let Some(complaint) = client.set_options(&spec.options).map_err(in_handshake)? {
            return Err(Failure::BadOption { command: spec.cmd.clone(), complaint });
        }
        Ok(Player {
            client,
            last_request: String::new(),
            protocol: spec.proto,
            notation: spec.notation.parse().unwrap_or_default(),
            rules,
            takes_seeds: !spec.sets_option(SEED),
            rng: ChaCha8Rng::seed_from_u64(0),
            ponders: spec.ponder && identity.option(PONDER).is_some(),
            expected: None,
            pondering_on: None,
            identity,
        })
    }

    /// The options that it is given and does not list.
    pub fn unlisted_options<'s>(&self, spec: &'s EngineSpec) -> Vec<&'s str> {
        let given = spec.options.iter().map(|(name, _)| name.as_str()).chain(spec.ponder.then_some(PONDER));
        given.filter(|name| self.identity.option(name).is_none()).collect()
    }

    pub fn lasts_one_game(&self) -> bool {
        self.protocol == Protocol::CodinGame
    }

    pub fn quit(self) {
        // A CodinGame bot loops for ever and need not notice the end of its input, so dropping it kills it.
        if !self.lasts_one_game() {
            self.client.quit();
        }
    }

    /// `rng` gives the engine's `Seed` for this game, and the order of CodinGame's list of moves.
    pub fn new_game(&mut self, rng: ChaCha8Rng) -> Result<(), Failure> {
        self.last_request.clear();
        self.stop_pondering(self.client.reply_timeout)?;
        self.rng = rng;
        let seeds = self.identity.option(SEED).filter(|_| self.takes_seeds).map(|option| {
            let listed = option.range.clone().unwrap_or(SEEDS);
            *listed.start().max(SEEDS.start())..=*listed.end().min(SEEDS.end())
        });
        let seed = seeds.filter(|seeds| !seeds.is_empty()).map(|seeds| self.rng.random_range(seeds));
        let option = seed.map(|seed| (SEED.to_owned(), seed.to_string()));
        self.client.new_game(option.as_slice()).map_err(|fault| Failure::of(fault, "before the game"))
    }

    /// Asks for a move. The engine forfeits if none comes within `timeout`.
    pub fn play(&mut self, game: &Game, budget: Budget, timeout: Duration) -> Result<Answer, Failure> {
        let position = game.position();
        let is_hit = self.pondering_on.take_if(|expected| game.moves().last() == Some(expected)).is_some();
        let stopping = self.stop_pondering(timeout)?;
        self.last_request = match self.protocol {
            _ if is_hit => "ponderhit".to_owned(),
            Protocol::Session(dialect) => self.search_request(game, "go", budget, dialect),
            Protocol::Fenline | Protocol::Steinbeisser => fenline::request(position, budget, self.protocol),
            Protocol::CodinGame => codingame::request(game, self.last_request.is_empty(), &mut self.rng),
        };

        self.client.send(self.last_request.clone());
        let (reply, info, waited) = self.read_reply(timeout.saturating_sub(stopping)).map_err(|fault| match fault {
            Fault::TimedOut => Failure::of(fault, &format!("with no move in {} ms", timeout.as_millis())),
            _ => Failure::of(fault, "on its move"),
        })?;
        let read = match self.protocol {
            Protocol::Session(_) => {
                position.parse_move(&reply).map(|played| (played, info)).map_err(|why| why.to_string())
            }
            Protocol::Fenline | Protocol::Steinbeisser => fenline::read_reply(position, &reply),
            Protocol::CodinGame => codingame::read_reply(position, &reply).map(|played| (played, info)),
        };
        let (played, info) = read
            .map_err(|cause| Failure::Forfeit(format!("played an illegal move, {}: {cause}", Quoted(&reply).bare())))?;
        Ok(Answer { played, info, elapsed: stopping + waited })
    }

    fn read_reply(&mut self, timeout: Duration) -> Result<(String, Info, Duration), Fault> {
        let mut info = Info::default();
        if self.protocol.dialect().is_none() {
            return self.client.read_line(timeout).map(|(line, waited)| (line, info, waited));
        }
        let (best, waited) = self.client.read_best_move(timeout, |latest| {
            if latest.rank == 1 {
                info = latest;
            }
        })?;
        self.expected = best.expected;
        Ok((best.played, info, waited))
    }

    /// After its move, lets it think about the reply that it expects, if it ponders and the game would go on.
    pub fn ponder(&mut self, game: &Game, budget: Budget) {
        let Some(dialect) = self.protocol.dialect().filter(|_| self.ponders) else { return };
        let Some(expected) = self.expected.take().and_then(|text| game.position().parse_move(&text).ok()) else {
            return;
        };
        let mut ahead = game.clone();
        if ahead.play(expected).is_ok() && [game, &ahead].iter().all(|game| game.outcome(&self.rules).is_none()) {
            self.client.ponder(self.search_request(&ahead, "go ponder", budget, dialect));
            self.pondering_on = Some(expected);
        }
    }

    /// Returns how long the engine took to stop. That is charged to its clock, since it could go on thinking meanwhile.
    fn stop_pondering(&mut self, timeout: Duration) -> Result<Duration, Failure> {
        if self.pondering_on.take().is_none() {
            return Ok(Duration::ZERO);
        }

        self.client.send("stop");
        let stopped = self.client.read_best_move(timeout, drop);
        Ok(stopped.map_err(|fault| Failure::of(fault, "when told to stop pondering"))?.1)
    }

    fn search_request(&self, game: &Game, go: &str, budget: Budget, dialect: Dialect) -> String {
        format!("{}\n{go} {}", uci::position_command(game, self.notation), uci::limit_words(budget, game, dialect))
    }
}
