//! What a table's header says about its columns, and reading a row by it.

use csv::StringRecord;

use super::{
    error::Cause,
    fields::{SEPARATORS, split_row},
    options::ReadOptions,
    tags,
    unused_cells::Unstated,
    warning::Doubt,
    words::WordCounts,
};
use crate::{
    notation::position::{parse_position, resembles_board},
    rules::{Color, Position},
};

/// Titles for the column of positions, the surest first. A longer title with the word "fen" or "position" comes next.
const TITLES: [&str; 6] = ["fen", "fens", "position", "positions", "cells", "board"];
/// Titles that serve if no other does.
const LAST_TITLES: [&str; 3] = ["layout", "start", "variant"];
const TOTALS: [&str; 5] = ["total", "grand total", "sum", "average", "mean"];
const SIDE_TITLES: [&str; 5] = ["side", "side to move", "to move", "turn", "stm"];
/// For Black and for White: how many marbles that side has ejected.
const SCORE_TITLES: [[&str; 2]; 2] = [["black score", "score black"], ["white score", "score white"]];
const MOVES_TITLES: [&str; 5] = ["moves", "move list", "movetext", "pgn", "apgn"];
/// Titles for the first column of a table that has a row for each move of one game.
const MOVE_NUMBER_TITLES: [&str; 6] = ["#", "no", "nr", "move", "turn", "ply"];

/// A cell or a line without a `#` comment, or the quotes and empty cells that a spreadsheet adds.
pub(super) fn trim_cell(text: &str) -> &str {
    let text = text.split('#').next().unwrap_or_default();
    text.trim_matches(|symbol: char| {
        symbol.is_whitespace() || SEPARATORS.contains(&symbol) || "\"'“”‘’`".contains(symbol)
    })
}

/// Whether a line or its first cell begins with a `#` that is not that of a number, as in `#1,`.
pub(super) fn is_comment(text: &str) -> bool {
    let Some(rest) = text.trim_start().strip_prefix('#') else { return false };
    let first_cell = rest.split(SEPARATORS).next().unwrap_or_default();
    first_cell.parse::<u64>().is_err()
}

/// Whether any cell of a line draws a position, right or wrong.
pub(super) fn has_board(line: &str) -> bool {
    resembles_board(trim_cell(line)) || line.split(SEPARATORS).map(trim_cell).any(resembles_board)
}

pub(super) fn plain_title(cell: &str) -> String {
    trim_cell(cell).replace(['_', '-', '.', '(', ')', ':', '*'], " ").trim().to_lowercase()
}

/// Ranks a title as that of the column of positions. The lowest rank wins.
fn rank(cell: &str) -> Option<usize> {
    let title = plain_title(cell);
    let is_short = title.split_whitespace().count() <= 3 && title.len() <= 30;
    let within = || ["fen", "position"].iter().position(|word| is_short && title.split(' ').any(|part| part == *word));
    let exact = TITLES.iter().position(|known| *known == title);
    let last = || LAST_TITLES.iter().position(|known| *known == title);
    exact.or_else(|| Some(10 + within()?)).or_else(|| Some(20 + last()?))
}

/// The separator of a line that is a table's header. A list with one column may have a title too, and gets a tab.
pub(super) fn header_separator(line: &str) -> Option<char> {
    if line.len() > 1 << 16 || has_board(line) {
        return None;
    } else if !line.contains(SEPARATORS) {
        return rank(line).map(|_| '\t');
    }
    let best_rank = |separator| line.split(separator).filter_map(rank).min();
    let ranked = SEPARATORS.into_iter().filter(|&separator| line.contains(separator));
    ranked.filter_map(|separator| Some((best_rank(separator)?, separator))).min().map(|(_, separator)| separator)
}

/// The separator, if `header` and `row` begin a table that has a whole game's moves in one cell of each row.
pub(super) fn games_separator(header: &str, row: &str) -> Option<char> {
    SEPARATORS.into_iter().filter(|&separator| header.len() <= 1 << 16 && header.contains(separator)).find(
        |&separator| {
            let header = split_row(header, separator);
            let Some(at) = column_titled(&header, &MOVES_TITLES) else { return false };
            let row = split_row(row, separator);
            let is_moves = |cell: &str| WordCounts::of(cell).is_moves();
            let is_numbered = header
                .iter()
                .any(|title| MOVE_NUMBER_TITLES.contains(&title.trim().trim_end_matches('.').to_lowercase().as_str()));
            let is_one_move = |cell| is_numbered && WordCounts::of(cell).moves <= 2;
            row.len() == header.len()
                && (row[at].trim().is_empty() || is_moves(&row[at]))
                && !is_one_move(&row[at])
                && row.iter().enumerate().all(|(other, cell)| other == at || !is_moves(cell))
        },
    )
}

/// What a header says.
pub(super) struct Columns {
    titles: StringRecord,
    /// The column of positions or, in a table of games that has none, the column of moves.
    main: usize,
    /// The moves to play. A table has them only if its positions, if it has any, are titled as starts.
    moves: Option<usize>,
    side: Option<usize>,
    scores: [Option<usize>; 2],
}

impl Columns {
    /// `None` if the row is not a header.
    pub fn of(row: &StringRecord) -> Option<Result<Columns, Cause>> {
        let mut ranked: Vec<_> = row.iter().enumerate().filter_map(|(at, cell)| Some((rank(cell)?, at))).collect();
        ranked.sort_unstable();
        let title = |at: usize| row[at].trim().to_owned();
        Some(match ranked[..] {
            [] => Ok(Columns::new(row, column_titled(row, &MOVES_TITLES)?)),
            [(best, one), (next, other), ..] if best == next => Err(Cause::AmbiguousColumn(title(one), title(other))),
            [(_, position), ..] => Ok(Columns::new(row, position)),
        })
    }

    /// For a header whose titles name no column of positions. `row` is under it, and shows the column if it draws one.
    pub fn by_example(header: &StringRecord, row: &StringRecord) -> Option<Columns> {
        let [position] = boards(row)[..].try_into().ok()?;
        (header.len() == row.len()).then(|| Columns::new(header, position))
    }

    fn new(header: &StringRecord, main: usize) -> Columns {
        // Beside a `fen`, moves may just as well be those that led to it.
        let title = plain_title(&header[main]);
        let is_start = LAST_TITLES.contains(&title.as_str()) || title.contains("start") || title.contains("initial");
        Columns {
            titles: header.clone(),
            main,
            moves: column_titled(header, &MOVES_TITLES).filter(|&moves| is_start || moves == main),
            side: column_titled(header, &SIDE_TITLES),
            scores: SCORE_TITLES.map(|titles| column_titled(header, &titles)),
        }
    }

    /// Whether the header names a column of moves and none of positions.
    pub fn has_only_moves(&self) -> bool {
        self.moves == Some(self.main)
    }

    fn title(&self, at: usize) -> String {
        self.titles.get(at).map_or_else(|| (at + 1).to_string(), |title| title.trim().to_owned())
    }

    /// Whether the row's cell of positions begins with a `#`, or has no position while the row does begin so.
    pub fn is_comment(&self, row: &StringRecord) -> bool {
        row[0].trim_start().starts_with('#')
            && (self.main == 0
                || row
                    .get(self.main)
                    .map(trim_cell)
                    .is_none_or(|cell| !resembles_board(cell) && cell.parse::<Position>().is_err()))
    }

    /// Whether the row sums up those above it, and so has no position.
    pub fn is_total(&self, row: &StringRecord) -> bool {
        row.get(self.main).is_none_or(|cell| cell.trim().is_empty())
            && row.iter().any(|cell| TOTALS.contains(&plain_title(cell).as_str()))
    }

    /// Whether the row repeats the header, as where two files are joined.
    pub fn is_repeated_in(&self, row: &StringRecord) -> bool {
        row.iter().any(|cell| cell.trim().eq_ignore_ascii_case(self.titles[self.main].trim()))
            && !row.iter().any(resembles_board)
    }

    /// The row's moves, if it is a game. A number in their column is only a count of them.
    pub fn moves<'r>(&self, row: &'r StringRecord) -> Result<Option<&'r str>, Cause> {
        match self.moves {
            Some(_) if row.len() != self.titles.len() => Err(Cause::RowWidth(row.len(), self.titles.len())),
            Some(at) if self.has_only_moves() || row[at].trim().parse::<u64>().is_err() => Ok(Some(&row[at])),
            _ => Ok(None),
        }
    }

    /// The cells of a game's row other than its start and its moves, as tags. Empty ones are left out.
    pub fn tags(&self, row: &StringRecord) -> Vec<(String, String)> {
        let others = (0..row.len()).filter(|&at| at != self.main && Some(at) != self.moves);
        let filled = others.filter(|&at| !row[at].trim().is_empty() && !self.title(at).is_empty());
        filled.map(|at| (tags::name_for(&self.title(at)), row[at].trim().to_owned())).collect()
    }

    /// The row's position. `warn` is told of each other cell that could have changed it, but was not used.
    pub fn position(
        &self,
        row: &StringRecord,
        options: &ReadOptions,
        mut warn: impl FnMut(Doubt),
    ) -> Result<Position, Cause> {
        let (mut at, is_aligned) = (self.main, row.len() == self.titles.len());
        if !is_aligned {
            // A name with a comma, or a column of row names that has no title, moves the cells along.
            match boards(row)[..] {
                [only] => at = only,
                [first, _, ..] if first != 0 || at != 0 => return Err(Cause::RowWidth(row.len(), self.titles.len())),
                _ => {}
            }
        }
        let cell = row.get(at).map(trim_cell).filter(|cell| !cell.is_empty());
        let cell = cell.ok_or_else(|| Cause::EmptyCell(self.title(self.main)))?;
        // Cells with titles are read by their titles, and never as the later fields of a FEN.
        let is_next_untitled = !is_aligned || self.titles.get(at + 1).is_some_and(|title| title.trim().is_empty());
        let (mut position, mut unstated) = match is_next_untitled.then(|| fen_across_cells(row, at)).flatten() {
            Some(position) => (position, Unstated::default()),
            None => (parse_position(cell, options.side_or_black())?, Unstated::of(cell)),
        };
        let filled = |column: Option<usize>| column.filter(|&at| is_aligned && !trim_cell(&row[at]).is_empty());
        if let Some(column) = filled(self.side) {
            match side_named(trim_cell(&row[column])) {
                side if std::mem::take(&mut unstated.side) => position = position.with_side_to_move(side?),
                Ok(side) if side != position.side => warn(Doubt::ColumnAgainstPosition(self.title(column))),
                _ => {}
            }
        }
        // In a table of games, the scores are those at the end.
        let scores = self.scores.map(|column| filled(column).filter(|_| self.moves.is_none()));
        for (color, column) in Color::ALL.into_iter().zip(scores).filter_map(|(color, at)| Some((color, at?))) {
            let score = trim_cell(&row[column]);
            match score.parse() {
                Ok(score) if unstated.score => position = position.with_score(color, score),
                Err(_) if unstated.score => return Err(Cause::Field(score.to_owned(), "a whole number for the score")),
                Ok(score) if score != position.score(color) => warn(Doubt::ColumnAgainstPosition(self.title(column))),
                _ => {}
            }
        }
        unstated.score &= scores.contains(&None);
        // The moves beside a final position are those that led to it.
        let is_final = || plain_title(&self.titles[self.main]).contains("final");
        let used = [Some(at), self.moves, filled(self.side), scores[0], scores[1]];
        for other in (0..row.len()).filter(|&other| !used.contains(&Some(other))) {
            let title = || if is_aligned { self.title(other) } else { (other + 1).to_string() };
            match unstated.doubt(&row[other], title, options) {
                Some(Doubt::UnusedMovesColumn(_)) if is_final() => {}
                doubt => doubt.into_iter().for_each(&mut warn),
            }
        }
        Ok(position)
    }
}

fn column_titled(header: &StringRecord, titles: &[&str]) -> Option<usize> {
    header.iter().position(|cell| titles.contains(&plain_title(cell).as_str()))
}

pub(super) fn side_named(word: &str) -> Result<Color, Cause> {
    match word.to_ascii_lowercase().as_str() {
        "b" | "black" => Ok(Color::Black),
        "w" | "white" => Ok(Color::White),
        _ => Err(Cause::Field(word.to_owned(), "b or w for the side to move")),
    }
}

/// The places of the cells that draw a position.
pub(super) fn boards(row: &StringRecord) -> Vec<usize> {
    (0..row.len()).filter(|&at| resembles_board(trim_cell(&row[at]))).collect()
}

/// A FEN whose fields a spreadsheet has put in cells of their own, from `at` on.
pub(super) fn fen_across_cells(row: &StringRecord, at: usize) -> Option<Position> {
    if row.len() == at + 1 || trim_cell(&row[at]).contains(' ') {
        return None;
    }
    let cells: Vec<_> = row.iter().skip(at).take(6).map(trim_cell).collect();
    [6, 4, 2]
        .into_iter()
        .find_map(|count| cells.get(..count).unwrap_or(&cells).join(" ").parse().ok().filter(|_| !cells[1].is_empty()))
}
