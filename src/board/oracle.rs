//! Asks the engine what the rules say about a position.

use serde::{Deserialize, Serialize};

use super::{
    Refusal,
    engines::{GRACE, Pool},
};
use crate::{
    client::{Client, Fault, Launch},
    protocol::MoveDescription,
    rules::Position,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Side {
    Black,
    White,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Black, Side::White];

    pub fn other(self) -> Side {
        Side::BOTH[1 - self as usize]
    }
}

/// How a game ended. Besides the engine's reasons there are `resignation` and `time`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Ending {
    pub winner: Option<Side>,
    pub reason: String,
}

/// What the rules say about one position. It gives away no scores, not even by the order of its moves.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Situation {
    pub fen: String,
    pub turn: Side,
    pub legal: Vec<MoveDescription>,
    pub ending: Option<Ending>,
}

/// A `position` command. It is made only from a parsed start and from moves that the engine itself has listed, so no
/// text of a browser's or a file's ever reaches the engine.
#[derive(Clone)]
pub(super) struct Setup(String);

impl Setup {
    pub fn new<'a>(start: &Position, moves: impl IntoIterator<Item = &'a MoveDescription>) -> Setup {
        Setup(moves.into_iter().fold(format!("position fen {start} moves"), |command, next| command + " " + &next.text))
    }

    pub fn then(&self, commands: &str) -> String {
        format!("{}\n{commands}", self.0)
    }
}

/// Reads the reply to `enumerate`.
pub(super) fn read_moves(client: &mut Client) -> Result<Vec<MoveDescription>, Fault> {
    let mut moves = Vec::new();
    client.read_until(GRACE, |line| {
        moves.extend(MoveDescription::parse(line));
        (line == "enumerateok").then_some(())
    })?;
    Ok(moves)
}

fn read_reply(client: &mut Client, keyword: &str) -> Result<String, Fault> {
    Ok(client.read_until(GRACE, |line| line.strip_prefix(keyword).map(|rest| rest.trim().to_owned()))?.0)
}

fn situation(client: &mut Client, setup: &Setup) -> Result<Situation, Fault> {
    client.send(setup.then("enumerate\nfen\nquery p1turn\nquery result\nquery reason"));
    let mut legal = read_moves(client)?;
    legal.iter_mut().for_each(|listed| listed.score = None);
    legal.sort_by(|left, right| left.text.cmp(&right.text));
    let fen = read_reply(client, "fen ")?;
    let turn = if read_reply(client, "response ")? == "true" { Side::Black } else { Side::White };
    let (result, reason) = (read_reply(client, "response ")?, read_reply(client, "response ")?);
    let winner = Side::BOTH.into_iter().find(|&side| result == ["p1win", "p2win"][side as usize]);
    Ok(Situation { fen, turn, legal, ending: (result != "none").then_some(Ending { winner, reason }) })
}

/// One engine that never searches, so it always answers at once.
pub(super) struct Oracle(Pool);

impl Oracle {
    /// Fails if the engine cannot answer.
    pub async fn start(launch: &Launch) -> Result<Oracle, Refusal> {
        let oracle = Oracle(Pool::new(launch, 1, 1).map_err(|error| error.to_string())?);
        oracle.describe(Setup::new(&crate::rules::Layout::STANDARD.position(), [])).await?;
        Ok(oracle)
    }

    pub async fn describe(&self, setup: Setup) -> Result<Situation, Refusal> {
        self.0.run(move |client| situation(client, &setup)).await
    }

    /// Checks a game's moves, in ABA-PRO, and describes each.
    pub async fn replay(&self, start: Position, moves: Vec<String>) -> Result<Vec<MoveDescription>, Refusal> {
        let described = self.0.run(move |client| {
            let mut played: Vec<MoveDescription> = Vec::new();
            client.send(Setup::new(&start, []).then("enumerate"));
            loop {
                let legal = read_moves(client)?;
                let Some(text) = moves.get(played.len()) else { return Ok(Ok(played)) };
                let Some(next) = legal.into_iter().find(|listed| listed.text == *text) else {
                    return Ok(Err(played.len()));
                };
                client.send(format!("moves {}\nenumerate", next.text));
                played.push(MoveDescription { score: None, ..next });
            }
        });
        described.await?.map_err(|good| Refusal(format!("Ply {} of the game is not legal.", good + 1)))
    }
}
