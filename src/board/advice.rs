//! The searches that the board asks for: the computer's moves, hints and analysis.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::{
    Refusal, Server,
    engines::GRACE,
    limits,
    oracle::{Setup, read_moves},
};
use crate::{
    client::{Client, Fault},
    protocol::Info,
};

const MOVE_TIME: Duration = Duration::from_millis(1500);
const HINT_TIME: Duration = Duration::from_millis(600);
/// Analysis ends by itself, so that a forgotten tab does not keep a core busy.
const ANALYSIS_TIME: Duration = Duration::from_secs(20);
const FIRST_LOOK: Duration = Duration::from_millis(60);
const ANALYSIS_LINES: usize = 3;
const ENUMERATE_NODES: u64 = 150_000;
const GRAPH_NODES: u64 = 10_000;

fn options(level: u8, lines: usize) -> String {
    format!("setoption name Level value {}\nsetoption name MultiPV value {lines}", level.clamp(1, 10))
}

pub(super) struct MoveRequest {
    pub setup: Setup,
    pub level: u8,
    /// Black's and White's milliseconds, and the increment.
    pub clocks: Option<([u64; 2], u32)>,
}

impl MoveRequest {
    /// Setting `hurry` makes the engine move now.
    pub async fn choose(self, server: &Server, hurry: Arc<AtomicBool>) -> Result<String, Refusal> {
        let (limit, longest) = match self.clocks {
            None => (format!("movetime {}", MOVE_TIME.as_millis()), MOVE_TIME),
            Some(([black, white], increment)) => (
                format!("btime {black} wtime {white} binc {increment} winc {increment}"),
                Duration::from_millis(black.max(white)),
            ),
        };
        let commands = self.setup.then(&format!("{}\ngo {limit}", options(self.level, 1)));
        server.searchers.run(move |client| search(client, &commands, longest, &hurry, drop)).await
    }
}

fn search(
    client: &mut Client,
    commands: &str,
    longest: Duration,
    stop: &Arc<AtomicBool>,
    on_info: impl FnMut(Info),
) -> Result<String, Fault> {
    client.send(commands);
    client.stop_request = Some(stop.clone());
    Ok(client.read_best_move(longest + GRACE, on_info)?.0)
}

/// What one browser wants to know about one position.
pub(super) struct Question {
    /// The browser's own number for it, which every answer carries.
    pub id: u64,
    pub setup: Setup,
    pub is_hint: bool,
    /// Other plies of the game, to be scored briefly for the graph.
    pub graph: Vec<(usize, Setup)>,
}

impl Question {
    /// Sends answers as they come, until it is done or `stop` is set.
    pub async fn answer(
        self,
        server: &Server,
        stop: Arc<AtomicBool>,
        answers: mpsc::Sender<Value>,
    ) -> Result<(), Refusal> {
        let busy = || {
            format!(
                "{} positions are being analysed already, which is the limit. Try again soon.",
                limits::SEARCHERS - 1
            )
        };
        let _permit = server.analyses.try_acquire().map_err(|_| busy())?;
        let tell = move |answer: Value| drop(answers.blocking_send(answer));
        server
            .searchers
            .run(
                move |client| {
                    if self.is_hint { self.hint(client, &stop, &tell) } else { self.analyse(client, &stop, &tell) }
                },
            )
            .await
    }

    fn hint(&self, client: &mut Client, stop: &Arc<AtomicBool>, tell: &impl Fn(Value)) -> Result<(), Fault> {
        let commands = self.setup.then(&format!("{}\ngo movetime {}", options(10, 1), HINT_TIME.as_millis()));
        tell(json!({ "type": "hint", "id": self.id, "move": search(client, &commands, HINT_TIME, stop, drop)? }));
        Ok(())
    }

    fn analyse(&self, client: &mut Client, stop: &Arc<AtomicBool>, tell: &impl Fn(Value)) -> Result<(), Fault> {
        let is_wanted = || !stop.load(Ordering::Relaxed);
        client.send(self.setup.then(&format!("{}\nenumerate nodes {ENUMERATE_NODES}", options(10, 1))));
        client.stop_request = Some(stop.clone());
        tell(json!({ "type": "scores", "id": self.id, "moves": read_moves(client)? }));

        // A long game's graph takes a moment, so a short search fills in the lines first.
        let show_lines = |client: &mut Client, time: Duration| {
            let commands =
                self.setup.then(&format!("{}\ngo movetime {}", options(10, ANALYSIS_LINES), time.as_millis()));
            let show = |Info { depth, rank, score, pv, .. }| {
                tell(json!({ "type": "line", "id": self.id, "rank": rank, "depth": depth, "score": score, "pv": pv }));
            };
            if is_wanted() { search(client, &commands, time, stop, show).map(drop) } else { Ok(()) }
        };
        if self.graph.len() > 1 {
            show_lines(client, FIRST_LOOK)?;
            client.send(options(10, 1));
        }
        for (ply, setup) in self.graph.iter().take_while(|_| is_wanted()) {
            let mut score = None;
            search(client, &setup.then(&format!("go nodes {GRAPH_NODES}")), Duration::ZERO, stop, |info| {
                score = info.score
            })?;
            tell(json!({ "type": "point", "id": self.id, "ply": ply, "score": score }));
        }
        show_lines(client, ANALYSIS_TIME)
    }
}
