//! Writes judgements into a record, in place of those of an earlier run, and changes nothing that people wrote.
//!
//! A run's own work is known by its wording: a comment such as `[%eval +0.23] Mistake.`, which also owns the move's `?`;
//! a variation that ends in `[%eval -0.40] Best line.`; and the summary. Other programs word their scores in the same
//! way, so in a game that has such scores, a run signs each of its own with `(Sumito)`.

use super::{
    judgement::{Judgement, accuracy},
    review::Mark,
};
use crate::{
    engine::ENGINE_NAME,
    notation::{
        NodeId, Note, Step, Tree,
        files::{Limit, Record},
    },
    rules::Color,
    search::Score,
};

/// How many plies of a better line are shown.
const SHOWN_PLIES: usize = 6;
const BEST_LINE: &str = "Best line.";
const SIGNATURE: &str = "(Sumito)";

/// `judgements` has one for each move of the main line.
pub(crate) fn annotate(record: &mut Record, judgements: &[Judgement]) {
    if let Some(plies) = plies_of_earlier_run(record) {
        remove_earlier_run(&mut record.tree, plies);
    }
    let tree = &mut record.tree;
    let has_score = |step| matches!(step, Step::Move(node) if scores(tree.notes(node)).next().is_some());
    let signature = if tree.walk().any(has_score) { format!(" {SIGNATURE}") } else { String::new() };
    // What is written must read back, so a huge game goes without its last better lines.
    let mut room = Limit::Items.most().saturating_sub(item_count(tree) + 2 * judgements.len() + 1);
    for (ply, judged) in judgements.iter().enumerate() {
        let (before, node) = (tree.main_line()[ply], tree.main_line()[ply + 1]);
        add_score(tree.notes_mut(node), judged, &signature);
        if let Some(left) = room.checked_sub(SHOWN_PLIES + 2).filter(|_| judged.mark().is_some()) {
            add_best_line(tree, before, judged, &signature);
            room = left;
        }
    }
    if !judgements.is_empty() {
        let [black, white] = Color::ALL.map(|player| accuracy(tree, judgements, player));
        let end = tree.end();
        tree.notes_mut(end).push(Note::Comment(format!("Black: {black}. White: {white}.")));
    }
    if record.tag("Annotator").is_none_or(|name| is_own_name(name) || matches!(name, "" | "?")) {
        record.set_tag("Annotator", ENGINE_NAME);
    }
}

fn add_score(notes: &mut Vec<Note>, judged: &Judgement, signature: &str) {
    let mut comment = eval(judged.played.score, judged.mover);
    if let Some(mark) = judged.mark() {
        let is_marked = notes.iter().any(|note| matches!(note, Note::Mark(text) if judges_move(text)));
        comment += &format!(" {}{}", mark.name(), if is_marked { ", by the engine." } else { "." });
        if !is_marked {
            notes.insert(0, Note::Mark(mark.glyph().to_owned()));
        }
    }
    notes.push(Note::Comment(comment + signature));
}

/// Whether a mark rates the move, as `?` and `$2` do, and not the position.
fn judges_move(mark: &str) -> bool {
    mark.starts_with(['!', '?']) || matches!(mark.as_bytes(), [b'$', b'1'..=b'6'])
}

fn add_best_line(tree: &mut Tree, from: NodeId, judged: &Judgement, signature: &str) {
    let moves = judged.best.moves.iter().take(SHOWN_PLIES);
    let last = moves.scan(from, |node, &next| tree.add(*node, next).ok().inspect(|&added| *node = added)).last();
    if let Some(last) = last {
        tree.notes_mut(last)
            .push(Note::Comment(format!("{} {BEST_LINE}{signature}", eval(judged.best.score, judged.mover))));
    }
}

/// In marbles, or `#n` for a win in n moves. Positive is good for White.
pub(crate) fn eval(score: Score, mover: Color) -> String {
    let sign = if mover == Color::White { 1 } else { -1 };
    match score {
        Score::Cp(centi_marbles) => format!("[%eval {:+.2}]", f64::from(sign * centi_marbles) / 100.0),
        Score::Win(plies) => format!("[%eval #{}]", sign * plies.div_ceil(2) as i32),
        Score::Loss(plies) => format!("[%eval #{}]", -sign * plies.div_ceil(2) as i32),
    }
}

fn item_count(tree: &Tree) -> usize {
    let notes = |step| if let Step::Move(node) = step { tree.notes(node).len() } else { 0 };
    let steps = tree.walk().filter(|&step| step != Step::Close);
    tree.notes(NodeId::ROOT).len() + steps.map(|step| 1 + notes(step)).sum::<usize>()
}

/// `Sumito`, with or without a version.
fn is_own_name(name: &str) -> bool {
    name.strip_prefix("Sumito")
        .is_some_and(|rest| rest.trim().bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'))
}

/// How many plies an earlier run has judged: up to its summary or, if only its tag is left, all of them. Another
/// program's scores may look like ours, so none is touched without one of these signs.
fn plies_of_earlier_run(record: &Record) -> Option<usize> {
    let (tree, plies) = (&record.tree, record.game().moves().len());
    let has_summary = |&node: &NodeId| comments(tree.notes(node)).any(|(_, text)| split_summary(text).is_some());
    tree.main_line().iter().rposition(has_summary).or(record.tag("Annotator").is_some_and(is_own_name).then_some(plies))
}

/// The comments that are worded like our scores, each with its index among the notes.
fn scores(notes: &[Note]) -> impl Iterator<Item = (usize, OwnComment)> {
    comments(notes).filter_map(|(at, text)| Some((at, OwnComment::parse(text)?)))
}

fn comments(notes: &[Note]) -> impl Iterator<Item = (usize, &str)> {
    notes.iter().enumerate().filter_map(|(at, note)| match note {
        Note::Comment(text) => Some((at, text.as_str())),
        _ => None,
    })
}

fn remove_earlier_run(tree: &mut Tree, plies: usize) {
    let nodes = tree.main_line()[..=plies].to_vec();
    let was_signed = nodes.iter().any(|&node| scores(tree.notes(node)).any(|(_, score)| score.is_signed));
    for pair in nodes.windows(2) {
        for first in tree
            .children(pair[0])
            .skip(1)
            .filter(|&first| is_untouched_best_line(tree, first, was_signed))
            .collect::<Vec<_>>()
        {
            tree.remove(first);
        }
        let notes = tree.notes_mut(pair[1]);
        let summary = comments(notes).find_map(|(at, text)| Some((at, split_summary(text)?)));
        if let Some((at, rest)) = summary {
            keep_rest(notes, at, rest);
        }
        // Of two unsigned scores on one move, either may be ours, so both stay.
        let candidates: Vec<_> = scores(notes).filter(|(_, score)| score.is_signed == was_signed).collect();
        if let Ok([(at, own)]) = <[_; 1]>::try_from(candidates) {
            keep_rest(notes, at, own.rest);
            let glyph = own.mark.map(|mark| Note::Mark(mark.glyph().to_owned()));
            if let Some(at) = notes.iter().position(|note| Some(note) == glyph.as_ref()) {
                notes.remove(at);
            }
        }
    }
}

/// Leaves of a comment only what somebody has added to it.
fn keep_rest(notes: &mut Vec<Note>, at: usize, rest: String) {
    if rest.is_empty() {
        notes.remove(at);
    } else {
        notes[at] = Note::Comment(rest);
    }
}

/// A line that somebody has commented on, extended or branched from is theirs.
fn is_untouched_best_line(tree: &Tree, first: NodeId, is_signed: bool) -> bool {
    let mut node = first;
    loop {
        let mut children = tree.children(node);
        match (children.next(), children.next(), tree.notes(node)) {
            (Some(next), None, []) => node = next,
            (None, _, [Note::Comment(text)]) => {
                let is_own = |own: OwnComment| own.rest.is_empty() && own.is_signed == is_signed;
                return text.contains(BEST_LINE) && OwnComment::parse(text).is_some_and(is_own);
            }
            _ => return false,
        }
    }
}

/// A comment that begins as we write them.
struct OwnComment {
    /// The mark that was put on the move with it.
    mark: Option<Mark>,
    is_signed: bool,
    /// What somebody has added.
    rest: String,
}

impl OwnComment {
    fn parse(text: &str) -> Option<OwnComment> {
        let (score, rest) = text.strip_prefix("[%eval ")?.split_once(']')?;
        let is_own_score = match score.strip_prefix('#') {
            Some(moves) => moves.parse::<i32>().is_ok(),
            None => score.parse::<f64>().is_ok_and(|marbles| format!("{marbles:+.2}") == score),
        };
        let rest = rest.trim_start();
        let named = Mark::ALL.into_iter().find_map(|mark| Some((mark, rest.strip_prefix(mark.name())?)));
        let (mark, rest) = match named {
            // Some stored games have the better line in the comment, with its score in parentheses.
            Some((mark, after)) if after.starts_with(". Better: ") => (Some(mark), after.split_once(')')?.1),
            Some((mark, after)) if after.starts_with('.') => (Some(mark), &after[1..]),
            Some((_, after)) => (None, after.strip_prefix(", by the engine.").unwrap_or(rest)),
            None => (None, rest.strip_prefix(BEST_LINE).unwrap_or(rest)),
        };
        let after_signature = rest.trim_start().strip_prefix(SIGNATURE);
        let (is_signed, rest) = (after_signature.is_some(), after_signature.unwrap_or(rest).trim().to_owned());
        is_own_score.then_some(OwnComment { mark, is_signed, rest })
    }
}

/// What stands beside our summary in a comment, if it has one.
fn split_summary(text: &str) -> Option<String> {
    /// What follows one player's sentence.
    fn after<'t>(text: &'t str, player: &str) -> Option<&'t str> {
        let (sentence, rest) = text.strip_prefix(player)?.split_once('.')?;
        let has_counts = sentence.starts_with("accuracy ") && sentence.trim_end_matches('s').ends_with(" blunder");
        (has_counts || sentence == "no moves").then_some(rest)
    }
    let (before, summary) = text.split_at(text.rfind("Black: ")?);
    let rest = after(after(summary, "Black: ")?, " White: ")?;
    Some(format!("{}{rest}", before.trim_end()).trim().to_owned())
}
