//! Taking a line apart, word by word.

use crate::notation::Quoted;

/// The first word, and the rest of the line.
pub(crate) fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The text before a keyword and, if it is there, the text after it.
pub(super) fn split_at_keyword<'a>(text: &'a str, keyword: &str) -> (&'a str, Option<&'a str>) {
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (word, after) = split_word(rest);
        if word.eq_ignore_ascii_case(keyword) {
            return (text[..text.len() - rest.len()].trim(), Some(after));
        }
        rest = after;
    }
    (text.trim(), None)
}

/// The error message `expected WANTED, not "FOUND"`, or just `expected WANTED` if nothing was found.
pub(super) fn expected(wanted: &str, found: &str) -> String {
    if found.is_empty() { format!("expected {wanted}") } else { format!("expected {wanted}, not {}", Quoted(found)) }
}
