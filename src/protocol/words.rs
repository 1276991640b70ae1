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

/// A list as one word of a reply: its items with commas between them, or `-` if it has none.
pub(super) fn comma_list(items: &[String]) -> String {
    if items.is_empty() { "-".to_owned() } else { items.join(",") }
}

#[cfg(feature = "board")]
pub(super) fn word_after<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    line.split(' ').skip_while(|&word| word != name).nth(1)
}

/// Reads the [`comma_list`] after a word.
#[cfg(feature = "board")]
pub(super) fn list_after(line: &str, name: &str) -> Option<Vec<String>> {
    Some(word_after(line, name)?.split(',').filter(|&item| item != "-").map(str::to_owned).collect())
}
