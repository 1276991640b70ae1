use std::fmt::{self, Write};

/// Outside text as a message shows it: in quotes, on one line, and cut short if it is long.
pub(crate) struct Quoted<'a>(pub &'a str);

impl Quoted<'_> {
    const LONGEST: usize = 120;

    /// The same, without the quotes.
    pub fn bare(&self) -> String {
        let mut shown = String::new();
        for symbol in self.0.chars().take(Quoted::LONGEST) {
            match symbol {
                '"' | '\'' | '\\' => shown.push(symbol),
                _ => shown.extend(symbol.escape_debug()),
            }
        }
        if self.0.chars().nth(Quoted::LONGEST).is_some() {
            shown.push_str("...");
        }
        shown
    }
}

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        f.write_str(&self.bare())?;
        f.write_char('"')
    }
}
