//! Parses the arguments of `go` and `enumerate`.

use std::{num::IntErrorKind, time::Duration};

use super::words::expected;
use crate::{
    notation::Quoted,
    rules::Position,
    search::{Clock, Limits},
};

const WORDS: [&str; 19] = [
    "depth",
    "nodes",
    "movetime",
    "mate",
    "infinite",
    "ponder",
    "threat",
    "searchmoves",
    "movestogo",
    "btime",
    "wtime",
    "binc",
    "winc",
    "p1time",
    "p2time",
    "p1inc",
    "p2inc",
    "bdelay",
    "wdelay",
];

/// How long to search if `go` gives only the opponent's clock, and no other limit.
const TIME_WITHOUT_A_CLOCK: Duration = Duration::from_millis(100);

/// A parsed `go` command. [`Go::limits`] turns it into the limits for a position.
#[derive(Debug, Default)]
pub(super) struct Go {
    /// Only `stop` can end the search.
    pub infinite: bool,
    pub ponder: bool,
    /// The search is for the foe's best move, as if the side to move had passed.
    pub threat: bool,
    limits: Limits,
    mate: Option<u32>,
    /// Black's clock and White's, if the command mentions either.
    clocks: Option<[SentClock; 2]>,
    moves_to_go: Option<u32>,
    search_moves: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default)]
struct SentClock {
    remaining: Option<Duration>,
    increment: Duration,
    delay: Duration,
}

/// Reads a count. Clients send negative clocks, which count as zero.
fn number(name: &str, word: Option<&str>, may_be_negative: bool) -> Result<u64, String> {
    let word = word.unwrap_or_default();
    match word.parse::<i64>().as_ref().map_err(|error| error.kind()) {
        Ok(&number) if number >= 0 || may_be_negative => Ok(number.max(0) as u64),
        Err(IntErrorKind::PosOverflow) => Ok(u64::MAX),
        Err(IntErrorKind::NegOverflow) if may_be_negative => Ok(0),
        _ => Err(expected(&format!("a whole number from 0 after {name}"), word)),
    }
}

fn plies(name: &str, word: Option<&str>) -> Result<u32, String> {
    Ok(number(name, word, false)?.min(10_000) as u32)
}

fn time(name: &str, word: Option<&str>) -> Result<Duration, String> {
    Ok(Duration::from_millis(number(name, word, true)?))
}

/// Reads one of the limits that `go` and `enumerate` share. Returns false if `name` is none of them.
fn read_limit<'a>(limits: &mut Limits, name: &str, words: &mut impl Iterator<Item = &'a str>) -> Result<bool, String> {
    match name {
        "depth" => limits.depth = Some(plies(name, words.next())?),
        "nodes" => limits.nodes = Some(number(name, words.next(), false)?),
        "movetime" => limits.movetime = Some(time(name, words.next())?),
        _ => return Ok(false),
    }
    Ok(true)
}

/// Unknown words are added to `skipped`. They are an error if the command has no limit without them.
pub(super) fn parse_enumerate<'a>(text: &'a str, skipped: &mut Vec<&'a str>) -> Result<Limits, String> {
    let (mut limits, mut words) = (Limits::default(), text.split_whitespace());
    while let Some(word) = words.next() {
        if !read_limit(&mut limits, &word.to_ascii_lowercase(), &mut words)? {
            skipped.push(word);
        }
    }
    match skipped.first() {
        Some(word) if !limits.is_bounded() => Err(expected("depth, nodes or movetime", word)),
        _ => Ok(limits),
    }
}

/// Whether a word after `searchmoves` begins like a cell, and so is meant as a move, legal or not.
fn looks_like_move(word: &&str) -> bool {
    matches!(word.as_bytes(), [letter, b'0'..=b'9', ..] if letter.is_ascii_alphabetic())
        && !WORDS.iter().any(|known| known.eq_ignore_ascii_case(word))
}

impl Go {
    /// Unknown words are added to `skipped`. They are an error if the command has no limit without them.
    pub fn parse<'a>(text: &'a str, skipped: &mut Vec<&'a str>) -> Result<Go, String> {
        let (mut go, mut words) = (Go::default(), text.split_whitespace().peekable());
        while let Some(word) = words.next() {
            let name = word.to_ascii_lowercase();
            match name.as_str() {
                _ if read_limit(&mut go.limits, &name, &mut words)? => {}
                "mate" => go.mate = Some(plies(&name, words.next())?.max(1)),
                "infinite" => go.infinite = true,
                "ponder" => go.ponder = true,
                "threat" => go.threat = true,
                "movestogo" => go.moves_to_go = Some(plies(&name, words.next())?).filter(|&moves| moves > 0),
                "searchmoves" => {
                    go.search_moves.extend(std::iter::from_fn(|| words.next_if(looks_like_move)).map(str::to_owned));
                    if go.search_moves.is_empty() {
                        return Err(expected("a move after searchmoves", words.peek().unwrap_or(&"")));
                    }
                }
                "btime" | "p1time" => go.clock(0).remaining = Some(time(&name, words.next())?),
                "wtime" | "p2time" => go.clock(1).remaining = Some(time(&name, words.next())?),
                "binc" | "p1inc" => go.clock(0).increment = time(&name, words.next())?,
                "winc" | "p2inc" => go.clock(1).increment = time(&name, words.next())?,
                "bdelay" => go.clock(0).delay = time(&name, words.next())?,
                "wdelay" => go.clock(1).delay = time(&name, words.next())?,
                _ => skipped.push(word),
            }
        }
        let has_limit = go.limits.is_bounded() || go.mate.is_some() || go.clocks.is_some();
        match skipped.first() {
            Some(word) if !has_limit && !go.infinite => Err(expected(&format!("one of {}", WORDS.join(", ")), word)),
            _ => Ok(Go { infinite: go.infinite || !has_limit, ..go }),
        }
    }

    fn clock(&mut self, side: usize) -> &mut SentClock {
        &mut self.clocks.get_or_insert_default()[side]
    }

    pub fn limits(&self, position: &Position) -> Result<Limits, String> {
        let root_moves = self.search_moves.iter().enumerate().map(|(nth, text)| {
            let named = position.parse_move(text);
            named.map_err(|error| format!("go: searchmoves: move {}, {}: {error}", nth + 1, Quoted(text).bare()))
        });
        let sent = self.clocks.unwrap_or_default()[position.side.index()];
        let remaining = sent.remaining.or((!sent.delay.is_zero()).then_some(Duration::ZERO));
        let mut limits = Limits {
            mate_plies: self.mate.map(|moves| 2 * moves - 1),
            clock: remaining.map(|remaining| Clock {
                remaining,
                increment: sent.increment,
                delay: sent.delay,
                moves_to_go: self.moves_to_go,
            }),
            root_moves: root_moves.collect::<Result<_, _>>()?,
            ..self.limits.clone()
        };
        if !limits.is_bounded() && !self.infinite {
            limits.movetime = Some(TIME_WITHOUT_A_CLOCK);
        }
        Ok(limits)
    }

    /// The `movetime`, if it is the only limit. The client then expects the reply to take all of that time.
    pub fn exact_movetime(&self, limits: &Limits) -> Option<Duration> {
        self.limits.movetime.filter(|_| !Limits { movetime: None, ..limits.clone() }.is_bounded())
    }
}
