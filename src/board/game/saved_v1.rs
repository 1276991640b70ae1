//! Games saved in format 1, which had three lists of moves beside the record that the game began from.

use serde::Deserialize;

use super::{
    files,
    state::GameState,
    types::{ChatMessage, ClockSetting, Ending, Mode, Offer, OfferKind},
};
use crate::{notation::NodeId, rules::Color};

#[derive(Deserialize)]
struct Played {
    #[serde(rename = "move")]
    text: String,
    clocks: Option<[u64; 2]>,
}

#[derive(Deserialize)]
pub(super) struct Saved {
    mode: Mode,
    host_side: Color,
    level: u8,
    names: [String; 2],
    clock: Option<ClockSetting>,
    /// As APGN.
    source: String,
    moves: Vec<Played>,
    /// The next to redo is last.
    undone: Vec<Played>,
    /// The moves as they were before a side line.
    main_line: Option<Vec<Played>>,
    forfeit: Option<Ending>,
    takeback: Option<Color>,
    paused: bool,
    chat: Vec<ChatMessage>,
    updated: u64,
}

impl Saved {
    pub fn restore(mut self) -> Result<GameState, String> {
        self.undone.reverse();
        let source = files::first_record(&self.source).map_err(|_| "the record that it began from cannot be read")?;
        let mut game = GameState::of(source, self.mode, self.names, self.clock, self.updated);
        let mut follow = |from: NodeId, line: &[Played]| {
            line.iter().try_fold(from, |from, played| {
                let ply = game.moves.tree.ply(from) + 1;
                let node = game.moves.play(from, &played.text).map_err(|_| format!("ply {ply} is not legal"))?;
                game.moves.data_mut(node).clocks = played.clocks;
                Ok::<_, String>(node)
            })
        };
        let main = self.main_line.map(|line| follow(NodeId::ROOT, &line)).transpose()?;
        let head = follow(NodeId::ROOT, &self.moves)?;
        game.tip = follow(head, &self.undone)?;
        game.moves.tree.make_main_line(main.unwrap_or(game.tip));
        game.go_to(head);

        if let Some(ending) = self.forfeit {
            let turn = game.turn();
            if let Some(clocks) = game.meta.clocks.as_mut().filter(|_| ending.reason == Ending::TIME) {
                clocks[turn.index()] = 0;
            }
            game.declare_result(ending);
        }
        let asker = self.takeback.filter(|_| game.is_in_play());
        let meta = &mut game.meta;
        meta.offer = asker.map(|by| Offer { kind: OfferKind::Takeback, by, number: 0 });
        (meta.host_side, meta.level, meta.paused, meta.chat) = (self.host_side, self.level, self.paused, self.chat);
        Ok(game)
    }
}
