//! APGN's tags: their syntax, their order, and its names for layouts.

use std::borrow::Cow;

use super::{error::Cause, record::Record};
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
            "Result" => Some(record.result.to_string().into()),
            "Notation" => Some(["Aba-Pro", "Nacre", "PlayStrategy"][notation as usize].into()),
            "SetUp" if has_position => Some("1".into()),
            "Position" => has_position.then(|| fen::write_apgn(start).into()),
            "FEN" => (variant.is_none() || given.is_some()).then(|| start.to_string().into()),
            _ => given,
        };
        value.into_iter().for_each(|value| write_tag(text, name, &value));
    }
    // When `custom` replaces the variant's name, the tag `Layout` keeps that name.
    let displaced =
        record.tag("Variant").filter(|name| !matches!(*name, "" | "?") && !name.eq_ignore_ascii_case("custom"));
    if let (None, None, Some(name)) = (variant, record.tag("Layout"), displaced) {
        write_tag(text, "Layout", name);
    }
    for (name, value) in &record.tags {
        if !ORDER.iter().any(|known| known.eq_ignore_ascii_case(name)) {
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
