//! Results as CSV.

use std::io::{self, Write};

use crate::{
    client::escape_controls,
    rules::Color,
    tournament::{played::PlayedGame, summary::Summary},
};

/// A spreadsheet may take any cell that does not begin with a letter for a formula, a number or a date, unless a `'`
/// comes first.
fn text(words: &str) -> String {
    let mut cell = String::from(if words.starts_with(char::is_alphabetic) || words.is_empty() { "" } else { "'" });
    // A spreadsheet that is set to another separator ignores the quotes, and may begin a cell in the middle of a name.
    let (mut after_separator, mut after_space) = (false, false);
    for symbol in escape_controls(words).chars() {
        if (after_separator && "=+-@".contains(symbol)) || (after_space && symbol == '=') {
            cell.push('\'');
        }
        cell.push(symbol);
        let is_padding = symbol.is_whitespace() || symbol == '"';
        after_separator = ",;|:".contains(symbol) || (after_separator && is_padding);
        after_space = is_padding;
    }
    cell
}

fn writer<W: Write>(out: W) -> csv::Writer<W> {
    // The writer quotes each cell that holds its comment character, which is the one way to have semicolons quoted.
    csv::WriterBuilder::new().comment(Some(b';')).from_writer(out)
}

/// Empty where there is no figure, or no bound.
fn figure(number: Option<f64>) -> String {
    // Adding zero turns -0 into 0.
    let rounded = number.filter(|number| number.is_finite()).map(|number| (number * 10.0).round() / 10.0 + 0.0);
    rounded.map_or_else(String::new, |number| number.to_string())
}

/// Keeps the kind of a failed write, by which a closed pipe is known.
fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => io::Error::other(error),
    }
}

/// A row for each engine, which ends with its points against each.
pub(crate) fn write_standings(summary: &Summary, out: impl Write) -> io::Result<()> {
    let (mut out, rows) = (writer(out), summary.crosstable());
    let heading = "rank engine rating rating_low rating_high points percent games wins draws losses forfeits overruns \
                   mean_move_ms";
    let opponents = rows.iter().map(|row| text(&format!("against {}", row.engine.name)));
    out.write_record(heading.split(' ').map(str::to_owned).chain(opponents)).map_err(io_error)?;
    for (row, rank) in rows.iter().zip(1_u32..) {
        let (engine, tally, [low, high]) = (row.engine, row.engine.tally, row.engine.rating_interval);
        let mut cells = vec![rank.to_string(), text(&engine.name)];
        cells.extend([engine.rating, low, high, tally.points(), tally.percent()].map(Some).map(figure));
        let counts = [tally.games(), tally.wins, tally.draws, tally.losses, engine.forfeits, engine.overruns];
        cells.extend(counts.map(|count| count.to_string()).into_iter().chain([figure(engine.mean_move_ms)]));
        cells.extend(row.against.iter().map(|tally| figure(tally.map(|tally| tally.points()))));
        out.write_record(cells).map_err(io_error)?;
    }
    out.flush()
}

/// A row for each game. A result is in points, since a spreadsheet takes `1-0` for a date.
pub(crate) struct GameRows<W: Write>(csv::Writer<W>);

impl<W: Write> GameRows<W> {
    pub fn new(out: W) -> io::Result<GameRows<W>> {
        let mut out = writer(out);
        let heading = "game black white black_points white_points termination plies date fen";
        out.write_record(heading.split(' ')).map_err(io_error)?;
        Ok(GameRows(out))
    }

    pub fn add(&mut self, game: &PlayedGame) -> io::Result<()> {
        let mut cells = vec![game.number.to_string()];
        cells.extend(game.players.iter().map(|name| text(name)));
        cells.extend(Color::ALL.map(|side| figure(Some(game.half_points(side) as f64 / 2.0))));
        cells.extend([text(game.termination()), game.record.game().moves().len().to_string()]);
        let fen = game.has_known_start().then(|| game.after_opening().0.to_string());
        cells.extend([game.date(), fen].map(Option::unwrap_or_default));
        self.0.write_record(cells).map_err(io_error)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}
