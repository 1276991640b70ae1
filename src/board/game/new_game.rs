//! Beginning a game.

use serde::{Deserialize, Serialize};

use super::{
    files, limits,
    moves::{MoveTree, Size},
    refusal::{Refusal, require},
    state::{GameState, Metadata, Transient},
    types::{ClockSetting, DeclaredResult, Ending, Mode, Timestamp, are_alike, plain_text},
};
use crate::{
    engine::Engine,
    notation::{NodeId, Tree, files::Record},
    rules::{Color, Layout},
};

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct LayoutView {
    name: &'static str,
    fen: String,
}

pub(crate) fn layouts() -> Vec<LayoutView> {
    Layout::ALL.iter().map(|layout| LayoutView { name: layout.name(), fen: layout.position().to_string() }).collect()
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
pub(crate) struct NewGame {
    mode: Mode,
    /// A layout's name, a position, or a game in any format that is read.
    start: String,
    /// The host's side. Without it, a coin is tossed.
    side: Option<Color>,
    level: Option<u8>,
    /// The computer's `UCI_Elo`, in place of a level.
    elo: Option<u32>,
    /// The host's name, against the computer or a guest.
    name: Option<String>,
    /// Black's and White's names, when both play at one screen.
    names: Option<[Option<String>; 2]>,
    clock: Option<ClockSetting>,
    /// For the `Date` tag of a game that is played.
    date: Option<String>,
    /// Whether an analysis is stored only once it is changed.
    draft: Option<bool>,
    /// Whether an analysis is a copy of another stored game.
    copy: Option<bool>,
}

impl NewGame {
    pub fn begin(self, toss: Color, now: Timestamp) -> Result<GameState, Refusal> {
        let (mut record, level) = (files::first_record(&self.start)?, self.level.unwrap_or(10));
        require((1..=10).contains(&level), "The level is from 1 to 10.")?;
        let (least, most) = Engine::ELO_RANGE.into_inner();
        let is_on_the_scale = self.elo.is_none_or(|elo| Engine::ELO_RANGE.contains(&elo));
        require(is_on_the_scale, format!("The rating is from {least} to {most}."))?;
        let is_sensible =
            |clock: ClockSetting| (1000..=limits::CLOCK).contains(&clock.base) && clock.increment <= limits::CLOCK;
        require(self.clock.is_none_or(is_sensible), "A clock has from a second to a day.")?;
        let (host_side, is_analysis) = (self.side.unwrap_or(toss), self.mode == Mode::Analysis);
        let names = self.names(&record, host_side, level)?;
        if let Some(date) = self.date.filter(|_| !is_analysis) {
            record.set_tag("Date", plain_text(&date, "date", limits::NAME_LENGTH)?);
        }
        let mut game = GameState::of(record, self.mode, names, self.clock.filter(|_| !is_analysis), now.unix);
        game.moves.size().check_growth_from(&Size::default())?;
        (game.meta.host_side, game.meta.level, game.meta.elo) = (host_side, level, self.elo);
        game.meta.copy = is_analysis && self.copy == Some(true);
        game.set_draft(is_analysis && self.draft == Some(true));
        Ok(game)
    }

    fn names(&self, record: &Record, host_side: Color, level: u8) -> Result<[String; 2], Refusal> {
        let typed =
            |name: &Option<String>| name.as_ref().map(|name| plain_text(name, "name", limits::NAME_LENGTH)).transpose();
        let computer = self.elo.map_or(format!("Sumito, level {level}"), |elo| format!("Sumito, rated {elo}"));
        let host = typed(&self.name)?;
        let mut names = match self.mode {
            Mode::Engines => return Ok([computer.clone(), computer]),
            Mode::Analysis => return Ok(files::names(record)),
            Mode::Hotseat => {
                let ([black, white], [first, second]) = (self.names.clone().unwrap_or_default(), files::names(record));
                let names = [typed(&black)?.unwrap_or(first), typed(&white)?.unwrap_or(second)];
                let is_one_name = (black.is_some() || white.is_some()) && are_alike(&names[0], &names[1]);
                return require(!is_one_name, "The two players need different names.").map(|()| names);
            }
            Mode::Computer => [host.unwrap_or_else(|| "Player".to_owned()), computer],
            Mode::Remote => [host.unwrap_or_else(|| "Host".to_owned()), "Guest".to_owned()],
        };
        if are_alike(&names[0], &names[1]) {
            names[1] += " (2)";
        }
        names.rotate_left(host_side.index());
        Ok(names)
    }
}

impl GameState {
    /// A game whose current position is a record's last. An analysis also takes over the record's result.
    pub(super) fn of(
        record: Record,
        mode: Mode,
        names: [String; 2],
        clock: Option<ClockSetting>,
        updated: u64,
    ) -> GameState {
        let ending = Ending::recorded(&record).filter(|_| mode == Mode::Analysis);
        let (head, moves) = (record.tree.end(), MoveTree::new(record.tree));
        let meta = Metadata {
            mode,
            host_side: Color::Black,
            level: 10,
            elo: None,
            names,
            tags: record.tags,
            clock,
            clocks: clock.map(|clock| [clock.base.into(); 2]),
            verdict: ending.map(|ending| DeclaredResult { at: moves.key(head), ending }),
            recorded_end: (mode == Mode::Analysis).then(|| moves.key(head)),
            offer: None,
            declined: None,
            offers_made: 0,
            paused: false,
            chat: Vec::new(),
            recent_refs: Default::default(),
            copy: false,
            next_game: None,
            updated,
        };
        GameState { meta, moves, head, tip: head, transient: Transient::default() }
    }

    /// If a rematch has just been agreed, links this game to it as `id`, and returns it.
    pub fn begin_rematch(&mut self, id: &str, now: Timestamp) -> Option<GameState> {
        if !std::mem::take(&mut self.transient.is_rematch_agreed) {
            return None;
        }
        self.meta.next_game = Some(id.to_owned());
        let Metadata { mode, host_side, level, elo, clock, .. } = self.meta;
        let record = Record::new(Tree::new(*self.moves.tree.position(NodeId::ROOT)));
        // The players change sides, but the default names "Black" and "White" stay with their colours.
        let names = Color::ALL.map(|side| match &self.meta.names[(!side).index()] {
            name if *name == (!side).to_string() => side.to_string(),
            name => name.clone(),
        });
        let mut rematch = GameState::of(record, mode, names, clock, now.unix);
        (rematch.meta.host_side, rematch.meta.level, rematch.meta.elo) = (!host_side, level, elo);
        Some(rematch)
    }
}
