//! A game as a file, through the same writer as `sumito convert`.

use serde::Deserialize;

use super::{
    files,
    moves::legal_move,
    refusal::Refusal,
    state::GameState,
    types::{Key, Mode},
};
use crate::{
    notation::{
        NodeId, Notation, Note, Tree,
        files::{COLOR_TAGS, GameResult, Record, Writer},
    },
    protocol::reply::move_list,
    rules::Color,
};

#[derive(Default, Deserialize)]
pub(crate) struct WriteQuery {
    /// `moves`, or an output format of `sumito convert`.
    pub format: String,
    pub notation: Option<String>,
    /// The position at which the written game ends; by default, the game's last.
    pub at: Option<Key>,
    /// The marbles' colours, as `#rrggbb`.
    pub black: Option<String>,
    pub white: Option<String>,
}

/// A file cannot have moves after a game's last, so they become a variation that begins by repeating that move.
fn repeat_as_variation(tree: &mut Tree, last: NodeId) {
    let mut copies: Vec<_> = tree.parent(last).map(|parent| (last, parent)).into_iter().collect();
    while let Some((original, parent)) = copies.pop() {
        let Some(copy) = tree.played(original).and_then(|played| tree.add(parent, played).ok()) else { continue };
        if original != last {
            *tree.notes_mut(copy) = tree.notes(original).to_vec();
        }
        let children: Vec<_> = tree.children(original).collect();
        copies.extend(children.into_iter().rev().map(|child| (child, copy)));
    }
}

impl GameState {
    pub fn write(&self, query: &WriteQuery) -> Result<String, Refusal> {
        let last = query.at.map_or(Ok(self.end()), |at| self.moves.node(at))?;
        let mut record = self.record_to(last);
        for (tag, color) in COLOR_TAGS.into_iter().zip([&query.black, &query.white]) {
            color.iter().for_each(|color| record.set_tag(tag, color));
        }
        let notation = query.notation.as_deref().map_or(Ok(Notation::AbaPro), str::parse).map_err(Refusal::of)?;
        match query.format.as_str() {
            "moves" => Ok(move_list(record.game().moves(), notation) + "\n"),
            name => Ok(Writer { notation, ..Writer::new(name.parse().map_err(Refusal::of)?) }.text(&record)),
        }
    }

    fn record_to(&self, last: NodeId) -> Record {
        let mut tree = self.moves.tree.clone();
        tree.make_main_line(last);
        let later: Vec<_> = tree.children(last).collect();
        if last == self.end() && !later.is_empty() {
            repeat_as_variation(&mut tree, last);
        }
        later.into_iter().for_each(|node| tree.remove(node));
        self.add_review(&mut tree);

        let mut record = Record { tags: self.meta.tags.clone(), ..Record::new(tree) };
        let is_analysis = self.meta.mode == Mode::Analysis;
        for (side, recorded) in Color::ALL.into_iter().zip(files::names(&record)) {
            let name = &self.meta.names[side.index()];
            if !is_analysis || *name != recorded {
                record.set_tag(&side.to_string(), name);
            }
        }
        let ending = self.ending_at(last);
        record.result = ending.as_ref().map_or(GameResult::Unknown, |ending| GameResult::of_winner(ending.winner));
        if self.meta.recorded_end != Some(self.moves.key(last)) {
            ["Termination", "Plies"].into_iter().for_each(|name| record.remove_tag(name));
            ending.into_iter().for_each(|ending| record.set_tag("Termination", ending.reason));
        }
        record
    }

    /// Adds the review's marks to the moves that have none, and its better lines as variations.
    fn add_review(&self, tree: &mut Tree) {
        for pair in tree.main_line().to_vec().windows(2) {
            let judgement = self.moves.data(pair[1]).judgement.as_ref().filter(|_| !self.is_in_play());
            let Some((judgement, mark)) = judgement.and_then(|it| Some((it, it.mark()?))) else { continue };
            if !tree.notes(pair[1]).iter().any(|note| matches!(note, Note::Mark(_))) {
                tree.notes_mut(pair[1]).insert(0, Note::Mark(mark.glyph().to_owned()));
            }
            let play = |from, text: &String| tree.play(from, legal_move(tree.position(from), text).ok()?).ok();
            judgement.line.iter().try_fold(pair[0], play);
        }
    }
}
