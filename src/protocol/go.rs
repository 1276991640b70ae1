//! The words after `go` and `enumerate`.

use std::{num::IntErrorKind, time::Duration};

use super::{dialect::Dialect, words::expected};
use crate::{
    notation::Quoted,
    rules::Position,
    search::{Clock, Limits},
};

const WORDS: [&str; 18] = [
    "depth",
    "nodes",
    "movetime",
    "mate",
    "infinite",
    "ponder",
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

/// Some thirty years, which keeps all arithmetic on times in range.
const LONGEST_MILLISECONDS: u64 = 1 << 40;

/// A `go` command, before it meets a position.
#[derive(Debug, Default)]
pub(super) struct Go {
    limits: Limits,
    mate: Option<u32>,
    /// Black's and White's, if the command says anything about either.
    clocks: Option<[Clock; 2]>,
    moves_to_go: Option<u32>,
    search_moves: Vec<String>,
}

/// Reads a count. Clients send negative clocks, which count as zero.
fn number(name: &str, word: Option<&str>, may_be_negative: bool) -> Result<u64, String> {
    let word = word.unwrap_or_default();
    match word.parse::<i64>().map_err(|error| *error.kind()) {
        Ok(number) if number >= 0 || may_be_negative => Ok(number.max(0) as u64),
        Err(IntErrorKind::PosOverflow) => Ok(u64::MAX),
        Err(IntErrorKind::NegOverflow) if may_be_negative => Ok(0),
        _ => Err(expected(&format!("a whole number from 0 after {name}"), word)),
    }
}

fn plies(name: &str, word: Option<&str>) -> Result<u32, String> {
    Ok(number(name, word, false)?.min(10_000) as u32)
}

fn time(name: &str, word: Option<&str>) -> Result<Duration, String> {
    Ok(Duration::from_millis(number(name, word, true)?.min(LONGEST_MILLISECONDS)))
}

/// Reads one of the limits that `go` and `enumerate` share. False if `name` is none of them.
fn read_limit<'a>(limits: &mut Limits, name: &str, words: &mut impl Iterator<Item = &'a str>) -> Result<bool, String> {
    match name {
        "depth" => limits.depth = Some(plies(name, words.next())?),
        "nodes" => limits.nodes = Some(number(name, words.next(), false)?),
        "movetime" => limits.movetime = Some(time(name, words.next())?),
        _ => return Ok(false),
    }
    Ok(true)
}

pub(super) fn parse_enumerate(text: &str) -> Result<Limits, String> {
    let (mut limits, mut words) = (Limits::default(), text.split_whitespace());
    while let Some(word) = words.next() {
        if !read_limit(&mut limits, &word.to_ascii_lowercase(), &mut words)? {
            return Err(expected("depth, nodes or movetime", word));
        }
    }
    Ok(limits)
}

impl Go {
    pub fn parse(text: &str) -> Result<Go, String> {
        let (mut go, mut words) = (Go::default(), text.split_whitespace().peekable());
        while let Some(word) = words.next() {
            let name = word.to_ascii_lowercase();
            match name.as_str() {
                _ if read_limit(&mut go.limits, &name, &mut words)? => {}
                "mate" => go.mate = Some(plies(&name, words.next())?.max(1)),
                "infinite" => go.limits.infinite = true,
                "ponder" => go.limits.ponder = true,
                "movestogo" => go.moves_to_go = Some(plies(&name, words.next())?).filter(|&moves| moves > 0),
                "searchmoves" => {
                    let is_move = |word: &&str| !WORDS.iter().any(|known| known.eq_ignore_ascii_case(word));
                    go.search_moves.extend(std::iter::from_fn(|| words.next_if(is_move)).map(str::to_owned));
                    if go.search_moves.is_empty() {
                        return Err(expected("a move after searchmoves", words.peek().unwrap_or(&"")));
                    }
                }
                "btime" | "p1time" => go.clock(0).remaining = time(&name, words.next())?,
                "wtime" | "p2time" => go.clock(1).remaining = time(&name, words.next())?,
                "binc" | "p1inc" => go.clock(0).increment = time(&name, words.next())?,
                "winc" | "p2inc" => go.clock(1).increment = time(&name, words.next())?,
                "bdelay" => go.clock(0).delay = time(&name, words.next())?,
                "wdelay" => go.clock(1).delay = time(&name, words.next())?,
                _ => return Err(expected(&format!("one of {}", WORDS.join(", ")), word)),
            }
        }
        go.limits.infinite |= !(go.limits.is_bounded() || go.mate.is_some() || go.clocks.is_some());
        Ok(go)
    }

    fn clock(&mut self, side: usize) -> &mut Clock {
        &mut self.clocks.get_or_insert_default()[side]
    }

    /// Whether only `stop` can end the search.
    pub fn is_infinite(&self) -> bool {
        self.limits.infinite
    }

    pub fn is_pondering(&self) -> bool {
        self.limits.ponder
    }

    pub fn limits(&self, position: &Position, dialect: Dialect) -> Result<Limits, String> {
        let mut moves = Vec::new();
        for (nth, text) in self.search_moves.iter().enumerate() {
            let named = position.parse_move(text);
            let named = named
                .map_err(|error| format!("go: searchmoves: move {}, {}: {error}", nth + 1, Quoted(text).bare()))?;
            if !moves.contains(&named) {
                moves.push(named);
            }
        }
        Ok(Limits {
            mate_plies: self.mate.map(|count| if dialect == Dialect::Ugi { count } else { 2 * count - 1 }),
            clock: self.clocks.map(|clocks| Clock { moves_to_go: self.moves_to_go, ..clocks[position.side.index()] }),
            moves,
            ..self.limits
        })
    }
}
