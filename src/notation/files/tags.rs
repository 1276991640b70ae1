//! APGN's tags: their syntax, their order, and its names for layouts.

use std::borrow::Cow;

use super::{error::Cause, record::Record, words};
use crate::{
    notation::{fen, moves::Notation},
    rules::{Layout, Position},
};

/// The order in which tags are written: APGN's seven required tags, its optional ones, and then `FEN`.
const ORDER: [&str; 17] = [
    "Event",
    "Date",
    "Black",
    "White",
    "Variant",
    "Result",
    "Notation",
    "SetUp",
    "Position",
    "Termination",
    "Plies",
    "Source",
    "BlackElo",
    "WhiteElo",
    "TimeControl",
    "Annotator",
    "FEN",
];

/// The tags that are worked out anew from the record's start, result and notation whenever it is written.
const DERIVED: [&str; 6] = ["Variant", "Result", "Notation", "SetUp", "Position", "FEN"];

/// APGN's variants whose cells are known.
const VARIANTS: [&str; 13] = [
    "standard",
    "belgian",
    "german_daisy",
    "dutch_daisy",
    "swiss_daisy",
    "alien",
    "domination",
    "duel",
    "fujiyama",
    "snakes_variant",
    "star",
    "the_clearing",
    "the_wall",
];

/// APGN's variants that say nothing certain of the start.
pub(super) const OPEN_VARIANTS: [&str; 6] =
    ["custom", "alliances", "accelium", "atomouche", "centrifugeuse", "corners"];

fn is_name_letter(symbol: char) -> bool {
    symbol.is_alphanumeric() || matches!(symbol, '_' | '-')
}

/// Curly quotes count too, because word processors put them in place of straight ones.
fn is_quote(symbol: char) -> bool {
    matches!(symbol, '"' | '“' | '”' | '„')
}

/// The name of the tag that begins the text, and what follows it. Only a well-known tag may do without quotes.
pub(super) fn split_name(text: &str) -> Option<(&str, &str)> {
    let body = text.strip_prefix('[')?.trim_start();
    let (name, rest) = body.split_at(body.find(|symbol| !is_name_letter(symbol))?);
    let is_known = || ORDER.iter().chain(&["Site", "Round"]).any(|known| known.eq_ignore_ascii_case(name));
    let value = rest.trim_start();
    let is_tag = value.starts_with(is_quote) || (value.len() < rest.len() && !value.starts_with(']') && is_known());
    (is_tag && !name.is_empty()).then_some((name, value))
}

/// A tag's value and the text after its bracket, from what [`split_name`] gave.
pub(super) fn split_value<'t>(name: &str, text: &'t str) -> Result<(String, &'t str), Cause> {
    let unclosed = || Cause::UnclosedTag(name.to_owned());
    let Some(quoted) = text.strip_prefix(is_quote) else {
        let (value, rest) = text.split_once(']').ok_or_else(unclosed)?;
        return Ok((value.trim().trim_matches(['\'', '‘', '’', '"']).to_owned(), rest));
    };
    let (mut symbols, mut value) = (quoted.chars(), String::with_capacity(quoted.len().min(64)));
    while let Some(symbol) = symbols.next() {
        // People leave quotes inside a value unescaped, so only one before the bracket closes it.
        if is_quote(symbol)
            && let Some(rest) = symbols.as_str().trim_start().strip_prefix(']')
        {
            return Ok((value, rest));
        }
        let rest = symbols.as_str();
        let is_escape = symbol == '\\' && (rest.starts_with('\\') || rest.starts_with(is_quote)) && rest != "\"]";
        value.extend(if is_escape { symbols.next() } else { Some(symbol) });
    }
    Err(unclosed())
}

pub(super) fn is_line_breaking(symbol: char) -> bool {
    (symbol.is_control() && symbol != '\t') || matches!(symbol, '\u{2028}' | '\u{2029}')
}

/// The tag for a table's column with this title.
pub(super) fn name_for(title: &str) -> String {
    let known = ORDER.iter().find(|known| known.eq_ignore_ascii_case(&title.replace([' ', '_'], "")));
    known.map_or_else(|| title.replace(|symbol| !is_name_letter(symbol), "_"), |&known| known.to_owned())
}

fn is_among(names: &[&str], name: &str) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Whether each of the tags of `record` is in `read_back`, apart from those that are worked out on writing.
pub(super) fn are_kept(record: &Record, read_back: &Record) -> bool {
    let is_kept = |(name, value): &(String, String)| {
        let is_same = |read: &str| read == value || (name.eq_ignore_ascii_case("Date") && read == dotted(value));
        read_back.tags.iter().any(|(other, read)| other.eq_ignore_ascii_case(name) && is_same(read))
    };
    record.tags.iter().all(|tag| is_among(&DERIVED, &tag.0) || is_kept(tag))
}

/// Whether the tags are so ordinary that they are sure to read back as they are.
pub(super) fn are_ordinary(record: &Record) -> bool {
    let is_ordinary = |(name, value): &(String, String)| {
        (1..100).contains(&name.len())
            && name.bytes().all(|byte| byte.is_ascii_alphabetic())
            && value.len() < 1000
            && !value.contains(is_line_breaking)
    };
    let events = record.tags.iter().filter(|(name, _)| name.eq_ignore_ascii_case("Event"));
    record.tags.len() < 100 && record.tags.iter().all(is_ordinary) && events.count() <= 1
}

/// Appends the record's tags, a line each.
pub(super) fn write(text: &mut String, record: &Record, notation: Notation) {
    let start = record.game().start();
    let variant = variant_of(start);
    let has_position = variant.is_none() || record.tag("Position").is_some();
    for name in ORDER {
        let given = record.tag(name).map(Cow::Borrowed);
        let value = match name {
            "Event" | "Black" | "White" => given.or(Some("?".into())),
            "Date" => Some(given.map_or("????.??.??".into(), |date| dotted(&date).into())),
            "Variant" => Some(variant.unwrap_or("custom").into()),
            "Result" => Some(record.written_result().to_string().into()),
            "Notation" => Some(["Aba-Pro", "Nacre", "PlayStrategy"][notation as usize].into()),
            "SetUp" if has_position => Some("1".into()),
            "Position" => has_position.then(|| fen::write_apgn(start).into()),
            "FEN" => (variant.is_none() || given.is_some()).then(|| start.to_string().into()),
            _ => given,
        };
        value.into_iter().for_each(|value| write_tag(text, name, &value));
    }
    // The tags `Layout` and `OriginalResult` keep what the new `Variant` and `Result` no longer say.
    let names_start = |name: &str| name.eq_ignore_ascii_case("abalone") || name.parse() == Ok(*start);
    let layout = record.tag("Variant").filter(|name| !name.eq_ignore_ascii_case("custom"));
    let layout = layout.filter(|name| variant.is_none() || !names_start(name));
    let is_score_or_unknown = |text: &&str| text.contains('6') || words::tagged_result(text).is_none();
    let result = record.tag("Result").filter(is_score_or_unknown);
    for (name, value) in [("Layout", layout), ("OriginalResult", result)] {
        if let Some(value) = value.filter(|value| !matches!(value.trim(), "" | "?") && record.tag(name).is_none()) {
            write_tag(text, name, value);
        }
    }
    for (at, (name, value)) in record.tags.iter().enumerate() {
        // A second `Event` would begin another game.
        let may_repeat = !is_among(&DERIVED, name) && !name.eq_ignore_ascii_case("Event");
        let is_repeat = || record.tags[..at].iter().any(|(earlier, _)| earlier.eq_ignore_ascii_case(name));
        if !is_among(&ORDER, name) || (may_repeat && is_repeat()) {
            write_tag(text, name, value);
        }
    }
}

fn variant_of(start: &Position) -> Option<&'static str> {
    static STARTS: std::sync::LazyLock<[Option<Position>; VARIANTS.len()]> =
        std::sync::LazyLock::new(|| VARIANTS.map(|name| Layout::named(name).map(Layout::position)));
    STARTS.iter().position(|known| known.as_ref() == Some(start)).map(|place| VARIANTS[place])
}

/// `2026-12-25` as `2026.12.25`. A date in any other order could be read two ways, and is left as it is.
fn dotted(date: &str) -> String {
    match date.trim().as_bytes() {
        [] | b"?" => "????.??.??".to_owned(),
        [_, _, _, _, b'-' | b'/', _, _, b'-' | b'/', _, _] => date.trim().replace(['-', '/'], "."),
        _ => date.to_owned(),
    }
}

fn write_tag(text: &mut String, name: &str, value: &str) {
    text.push('[');
    text.extend(name.chars().map(|symbol| if is_name_letter(symbol) { symbol } else { '_' }));
    text.push_str(if name.is_empty() { "_ \"" } else { " \"" });
    for (at, symbol) in value.char_indices() {
        let would_close = || {
            is_quote(symbol)
                && value[at + symbol.len_utf8()..]
                    .trim_start_matches(|next: char| next.is_whitespace() || is_line_breaking(next))
                    .starts_with(']')
        };
        if matches!(symbol, '\\' | '"') || would_close() {
            text.push('\\');
        }
        // A tag is one line, and PGN has no escape for a line break.
        text.push(if is_line_breaking(symbol) { ' ' } else { symbol });
    }
    text.push_str("\"]\n");
}
