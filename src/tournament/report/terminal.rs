//! A [`Summary`] as plain text.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use super::wording::{interval, signed};
use crate::{
    notation::Quoted,
    tournament::summary::{CrossRow, Summary},
};

/// Two engines need no crosstable, and more than this would not fit.
const CROSSTABLE_SIZES: std::ops::RangeInclusive<usize> = 3..=20;

/// The first column goes to the left, and the others to the right.
fn write_columns(
    f: &mut fmt::Formatter<'_>,
    heading: Vec<String>,
    rows: impl Iterator<Item = Vec<String>>,
) -> fmt::Result {
    let rows: Vec<_> = std::iter::once(heading).chain(rows).collect();
    let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows[0].len()).map(widest).collect();
    for row in &rows {
        for (column, (cell, width)) in row.iter().zip(&widths).enumerate() {
            let padding = " ".repeat(width - cell.width());
            if column == 0 { write!(f, "{cell}{padding}") } else { write!(f, "  {padding}{cell}") }?;
        }
        writeln!(f)?;
    }
    writeln!(f)
}

fn standings_row(CrossRow { engine, .. }: &CrossRow) -> Vec<String> {
    let tally = engine.tally;
    let mut cells = vec![Quoted(&engine.name).bare(), signed(engine.rating)];
    cells
        .extend([tally.games(), tally.wins, tally.draws, tally.losses, engine.forfeits].map(|count| count.to_string()));
    cells.extend([format!("{:.1}%", tally.percent()), interval(engine.rating_interval)]);
    cells.extend([engine.overruns.to_string(), engine.mean_time()]);
    cells
}

fn crosstable_row((row, place): (&CrossRow, usize)) -> Vec<String> {
    let cells = row.against.iter().map(|tally| tally.map_or_else(|| "-".to_owned(), |tally| tally.fraction()));
    std::iter::once(format!("{place:2} {}", Quoted(&row.engine.name).bare())).chain(cells).collect()
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.crosstable();
        let heading = "Engine Rating Games Wins Draws Losses Forfeits Score Interval Overruns ms/move";
        write_columns(f, heading.split(' ').map(str::to_owned).collect(), rows.iter().map(standings_row))?;
        if CROSSTABLE_SIZES.contains(&rows.len()) {
            let heading = std::iter::once("Crosstable".to_owned()).chain((1..=rows.len()).map(|nth| nth.to_string()));
            write_columns(f, heading.collect(), rows.iter().zip(1..).map(crosstable_row))?;
        }
        for pairing in &self.pairings {
            let [first, second] = pairing.engines.each_ref().map(|name| Quoted(name).bare());
            let (tally, strength) = (&pairing.tally, &pairing.strength);
            writeln!(f, "{first} against {second}: {tally}, {strength}, pairs {:?}", strength.pentanomial.0)?;
        }
        for engine in self.engines.iter().filter(|engine| engine.forfeits > 0) {
            let causes: Vec<_> =
                engine.forfeit_causes.iter().map(|(cause, count)| format!("{cause} ({count})")).collect();
            writeln!(f, "Forfeits of {}: {}", Quoted(&engine.name).bare(), causes.join(", "))?;
        }
        if let Some(sprt) = &self.sprt {
            writeln!(f, "{sprt}")?;
        }
        f.write_str(&self.footnote())
    }
}
