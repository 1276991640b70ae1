//! What a table's header says about its columns, and reading a row by it.

use csv::StringRecord;

use super::{
    error::Cause,
    fields::side_named,
    header::{
        LAST_TITLES, MOVES_TITLES, SCORE_TITLES, SIDE_TITLES, TOTALS, column_titled, plain_title, rank, trim_cell,
    },
    options::ReadOptions,
    tags,
    unused_cells::Unstated,
    warning::Doubt,
};
use crate::{
    notation::position::{parse_position, resembles_board},
    rules::{Color, Position},
};

/// What a header says.
pub(super) struct Columns {
    pub titles: StringRecord,
    /// The column of positions or, in a table of games that has none, the column of moves.
    main: usize,
    /// The moves to play. A table has them only if its positions, if it has any, are titled as starts.
    pub moves: Option<usize>,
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
        let filled = |column: Option<usize>| column.filter(|&at| is_aligned && !row[at].trim().is_empty());
        if let Some(column) = filled(self.side) {
            match side_named(row[column].trim()) {
                side if std::mem::take(&mut unstated.side) => position = position.with_side_to_move(side?),
                Ok(side) if side != position.side => warn(Doubt::ColumnAgainstPosition(self.title(column))),
                _ => {}
            }
        } else if let Some(column) = self.side.filter(|_| is_aligned && unstated.side && options.side.is_none()) {
            return Err(Cause::EmptyCell(self.title(column)));
        }
        // In a table of games, the scores are those at the end.
        let scores = self.scores.map(|column| column.filter(|_| is_aligned && self.moves.is_none()));
        for (color, column) in Color::ALL.into_iter().zip(scores).filter_map(|(color, at)| Some((color, at?))) {
            // A column of numbers that has passed through pandas may be written as `5.0`.
            let score = row[column].trim();
            match score.trim_end_matches(".0").parse() {
                _ if unstated.score && score.is_empty() => return Err(Cause::EmptyCell(self.title(column))),
                Ok(score) if unstated.score => position = position.with_score(color, score),
                Err(_) if unstated.score => return Err(Cause::Field(score.to_owned(), "a whole number for the score")),
                Ok(score) if score != position.score(color) => warn(Doubt::ColumnAgainstPosition(self.title(column))),
                _ => {}
            }
        }
        if let ([Some(column), None] | [None, Some(column)], true) = (scores, unstated.score) {
            let other = if scores[0].is_some() { Color::White } else { Color::Black };
            warn(Doubt::LoneScoreColumn(self.title(column), position.score(other)));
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
