use std::fmt;

use crate::rules::{Cell, Color, Position};

/// A position drawn in text, with its rows and diagonals labelled, the score and the side to move.
pub(crate) struct Diagram<'a>(pub &'a Position);

impl Position {
    /// The position drawn in text, with `X` for Black and `O` for White, the score and the side to move.
    ///
    /// ```
    /// let text = sumito::Layout::STANDARD.position().diagram().to_string();
    /// assert!(text.starts_with("    i O O O O O\n") && text.ends_with("Black to move."));
    /// ```
    pub fn diagram(&self) -> impl fmt::Display {
        Diagram(self)
    }
}

impl fmt::Display for Diagram<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in (0..9).rev() {
            write!(
                f,
                "{:indent$}{}",
                "",
                char::from(b'a' + row as u8),
                indent = (row - 4_i32).unsigned_abs() as usize
            )?;
            for cell in Cell::in_row(row) {
                f.write_str(self.0.marble_at(cell).map_or(" .", |color| [" X", " O"][color.index()]))?;
            }
            // A diagonal's number stands where its next cell to the south-east would be.
            if row < 4 {
                write!(f, " {}", row + 6)?;
            }
            writeln!(f)?;
        }
        writeln!(f, "       1 2 3 4 5")?;
        let [black, white] = Color::ALL.map(|color| self.0.score(color));
        write!(f, "Black (X) has ejected {black}, White (O) {white}. {} to move.", self.0.side)
    }
}
