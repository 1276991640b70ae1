//! The one parser for a position, whatever its form.

use std::str::FromStr;

use super::{cells, fen, position_error::ParsePositionError};
use crate::rules::{Color, Layout, Position};

/// Reads a FEN, APGN's form, the `cells` form, a layout's name, or `startpos` for the standard layout.
///
/// ```
/// use sumito::Position;
///
/// let daisy: Position = "Belgian Daisy".parse()?;
/// assert_eq!(daisy, "ss1SS/sssSSS/1ss1SS1/8/9/8/1SS1ss1/SSSsss/SS1ss 0 0 b 0 1".parse()?);
/// assert_eq!(daisy, "ww1bb/wwwbbb/1ww1bb1/8/9/8/1bb1ww1/bbbwww/bb1ww b".parse()?);
/// assert_eq!(daisy, "0a12b123c23g78h789i89_0a45b456c56g45h456i56".parse()?);
/// # Ok::<(), sumito::ParsePositionError>(())
/// ```
impl FromStr for Position {
    type Err = ParsePositionError;

    fn from_str(text: &str) -> Result<Position, ParsePositionError> {
        parse_position(text, Color::Black)
    }
}

/// Reads a name as [`Layout::named`] does. The error suggests the nearest names.
impl FromStr for Layout {
    type Err = ParsePositionError;

    fn from_str(name: &str) -> Result<Layout, ParsePositionError> {
        layout(name.trim(), ParsePositionError::UnknownLayout)
    }
}

fn layout(name: &str, unknown: fn(String) -> ParsePositionError) -> Result<Layout, ParsePositionError> {
    Layout::named(name).ok_or_else(|| match name.replace([' ', '-', '_'], "").eq_ignore_ascii_case("grandabalone") {
        true => ParsePositionError::GrandAbalone,
        false => unknown(name.to_owned()),
    })
}

/// `side` is to move if the text lists the marbles but does not say.
pub(crate) fn parse_position(text: &str, side: Color) -> Result<Position, ParsePositionError> {
    let text = text.trim();
    if text.contains('/') {
        fen::parse(text, side)
    } else if cells::resembles(text) && (text.len() > "6_9".len() || Layout::named(text).is_none()) {
        cells::parse(text, side)
    } else if text.eq_ignore_ascii_case("startpos") {
        Ok(Layout::STANDARD.position())
    } else {
        layout(text, ParsePositionError::Unrecognised).map(Layout::position)
    }
}

/// Whether the text has the shape of a position that lists its marbles, right or wrong.
pub(super) fn resembles_board(text: &str) -> bool {
    text.split_whitespace().any(fen::resembles_rows) || cells::resembles(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        text.parse::<Position>().map_or_else(|error| error.to_string(), |position| position.to_string())
    }

    #[test]
    fn apgns_form_counts_the_marbles_lost() {
        assert_eq!(read("5/6/7/8/1ww3bbw/8/7/6/5-2b5w w"), "5/6/7/8/1ss3SSs/8/7/6/5 5 2 w 0 1");
        assert_eq!(read("5/6/7/8/1WW3BBW/8/7/6/5-0B0W B"), "5/6/7/8/1ss3SSs/8/7/6/5 0 0 b 0 1");
        assert_eq!(read("5/6/7/8/9/8/7/6/5 w"), "5/6/7/8/9/8/7/6/5 0 0 w 0 1");
        assert_eq!(read("5/6/7/8/8b/8/7/6/5-5w2b b"), "\"5w2b\": expected the marbles lost, such as 2b5w");
        assert_eq!(read("5/6/7/8/8b/8/7/6/5 5 0 b"), "\"5 0 b\": expected only b or w after rows of b and w");
    }

    #[test]
    fn names_are_positions_too() {
        assert_eq!(read(" StartPos "), read("standard"));
        assert_eq!(read("belgium"), "unknown layout \"belgium\": did you mean belgian-daisy?");
        assert_eq!(read("zzz"), "unknown layout \"zzz\": expected a FEN or a name such as standard or belgian-daisy");
        for grand in ["Grand Abalone", "grandabalone", "6/7/8/9/10/11/10/9/8/7/6 0 0 b"] {
            assert_eq!(grand.parse::<Position>(), Err(ParsePositionError::GrandAbalone));
        }
    }
}
