//! One engine as the referee deals with it: started on demand, asked for moves, and killed after any fault.

use std::{
    io,
    sync::{Arc, atomic::AtomicBool},
    time::{Duration, Instant},
};

use super::{spec::EngineSpec, time_control::Limit};
use crate::{
    client::{Client, Fault, Identity, Protocol},
    engine::options,
    notation::{Notation, Quoted},
    protocol::{Info, ReportedScore, reply::move_list},
    rules::{Color, Game, Move, Position, Rules},
};

/// An engine with no clock of its own is given this share of the time that is left.
const FENLINE_MOVES_EXPECTED: u32 = 30;

/// Why an engine did not play.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    /// It loses the game, and the match goes on.
    #[error("{0}")]
    Forfeit(String),
    /// The match is being stopped, and the game does not count.
    #[error("the match was interrupted")]
    CalledOff,
    #[error("cannot start {}: {source}", Quoted(.command))]
    CannotStart { command: String, source: io::Error },
    #[error("{} refused an option: {}", Quoted(.command), Quoted(.complaint).bare())]
    BadOption { command: String, complaint: String },
}

impl Failure {
    fn of(fault: Fault, occasion: &str) -> Failure {
        match fault {
            Fault::CalledOff => Failure::CalledOff,
            _ => Failure::Forfeit(format!("{fault} {occasion}")),
        }
    }
}

/// What an engine is told and allowed for one move.
pub(super) struct Turn {
    /// Black's and White's.
    pub limits: [Limit; 2],
    /// What their clocks show, if they have them.
    pub remaining: [Duration; 2],
    /// When it forfeits.
    pub longest: Duration,
}

pub(super) struct Answer {
    pub played: Move,
    pub info: Info,
    pub elapsed: Duration,
}

pub(crate) struct Player {
    client: Client,
    protocol: Protocol,
    notation: Notation,
    pub identity: Identity,
}

impl Player {
    pub fn start(spec: &EngineSpec, rules: &Rules, called_off: Arc<AtomicBool>) -> Result<Player, Failure> {
        let spawned = spec.launch().and_then(|launch| Client::spawn(&launch, called_off));
        let mut client = spawned.map_err(|source| Failure::CannotStart { command: spec.cmd.clone(), source })?;
        let in_handshake = |fault| Failure::of(fault, "in the handshake");
        let identity = client.handshake().map_err(in_handshake)?;
        let referees = options::for_rules(rules).into_iter().chain([("Notation", spec.notation.clone())]);
        let listed = referees.filter(|(name, _)| identity.has_option(name));
        client
            .set_options(&listed.map(|(name, value)| (name.to_owned(), value)).collect::<Vec<_>>())
            .map_err(in_handshake)?;
        if let Some(complaint) = client.set_options(&spec.options).map_err(in_handshake)? {
            return Err(Failure::BadOption { command: spec.cmd.clone(), complaint });
        }
        Ok(Player { client, protocol: spec.proto, notation: spec.notation.parse().unwrap_or_default(), identity })
    }

    pub fn quit(self) {
        self.client.quit();
    }

    pub(super) fn new_game(&mut self) -> Result<(), Failure> {
        self.client.new_game().map_err(|fault| Failure::of(fault, "before the game"))
    }

    pub(super) fn play(&mut self, game: &Game, turn: &Turn) -> Result<Answer, Failure> {
        let position = game.position();
        let request = match self.protocol {
            Protocol::Fenline => fenline_request(position, turn),
            _ => format!("{}\n{}", self.position_command(game), self.go_command(position.side, turn)),
        };
        let mut info = Info::default();
        let sent = Instant::now();
        self.client.send(request);
        let heard = match self.protocol {
            Protocol::Fenline => {
                self.client.read_until(turn.longest, |line| (!line.is_empty()).then(|| line.to_owned()))
            }
            _ => self.client.read_best_move(turn.longest, |latest| {
                if latest.rank == 1 {
                    info = latest;
                }
            }),
        };
        let (reply, arrived) = heard.map_err(|fault| match fault {
            Fault::TimedOut => Failure::of(fault, &format!("with no move in {} ms", turn.longest.as_millis())),
            _ => Failure::of(fault, "on its move"),
        })?;
        let played = match self.protocol {
            Protocol::Fenline => fenline_move(position, &reply, &mut info),
            _ => position.parse_move(&reply).map_err(|error| error.to_string()),
        };
        let played = played
            .map_err(|cause| Failure::Forfeit(format!("played an illegal move, {}: {cause}", Quoted(&reply).bare())))?;
        Ok(Answer { played, info, elapsed: arrived.saturating_duration_since(sent) })
    }

    fn position_command(&self, game: &Game) -> String {
        match game.moves() {
            [] => format!("position fen {}", game.start()),
            moves => format!("position fen {} moves {}", game.start(), move_list(moves, self.notation)),
        }
    }

    fn go_command(&self, side: Color, turn: &Turn) -> String {
        let own = match turn.limits[side.index()] {
            Limit::Movetime(milliseconds) => return format!("go movetime {milliseconds}"),
            Limit::Nodes(nodes) => return format!("go nodes {nodes}"),
            Limit::Depth(depth) => return format!("go depth {depth}"),
            Limit::Tc(own) => own,
        };
        // An opponent with no clock is shown with the same one, since some engines need both.
        let clocks = [0, 1].map(|color| match turn.limits[color] {
            Limit::Tc(control) => (control, turn.remaining[color].as_millis()),
            _ => (own, turn.remaining[side.index()].as_millis()),
        });
        let ([(black, black_left), (white, white_left)], mut command) = (clocks, String::from("go"));
        let [b, w] = if self.protocol == Protocol::Ugi { ["p1", "p2"] } else { ["b", "w"] };
        command += &format!(
            " {b}time {black_left} {w}time {white_left} {b}inc {} {w}inc {}",
            black.increment, white.increment
        );
        if black.delay + white.delay > 0 {
            command += &format!(" bdelay {} wdelay {}", black.delay, white.delay);
        }
        command
    }
}

fn fenline_request(position: &Position, turn: &Turn) -> String {
    let side = position.side.index();
    let (milliseconds, depth) = match turn.limits[side] {
        Limit::Tc(control) => {
            let share =
                turn.remaining[side] / FENLINE_MOVES_EXPECTED + Duration::from_millis(control.increment).mul_f64(0.8);
            let allotted = share.min(turn.remaining[side] / 2) + Duration::from_millis(control.delay).mul_f64(0.8);
            (allotted.as_millis().max(1), 0)
        }
        Limit::Movetime(milliseconds) => (milliseconds.into(), 0),
        Limit::Depth(depth) => (0, depth),
        // A match refuses this before it begins.
        Limit::Nodes(_) => (0, 1),
    };
    format!("{position} {milliseconds} {depth}")
}

/// The move that gives the reply's board, score and side.
fn fenline_move(position: &Position, reply: &str, info: &mut Info) -> Result<Move, String> {
    let fields: Vec<_> = reply.split_whitespace().take(10).collect();
    let after: Position = fields[..fields.len().min(4)].join(" ").parse().map_err(|_| "expected a FEN")?;
    info.score = fields.get(6).and_then(|score| ReportedScore::parse("cp", score));
    info.depth = fields.get(7).and_then(|depth| depth.parse().ok());
    let found = position.legal_moves().into_iter().find(|&candidate| position.after(candidate).repeats(&after));
    found.ok_or_else(|| "no legal move gives that position".to_owned())
}
