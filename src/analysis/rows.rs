//! Writes the results of `analyze`, as lines of JSON or as a flat table.

use std::{borrow::Cow, fmt::Write};

use super::batch::{Analysis, Item, RowOptions, ScoredLine, json_line};
use crate::{
    engine::Engine,
    notation::files::GameResult,
    protocol::{ReportedScore, reply::move_list},
};

/// How the header of every table ends. It tells such a table from one that somebody has made.
pub(crate) const HEADER_END: &str = ",engine,error";

pub(crate) enum RowFormat {
    Json,
    Csv(Table),
}

impl RowFormat {
    /// What comes before the first row.
    pub fn header(&self) -> String {
        match self {
            RowFormat::Json => String::new(),
            RowFormat::Csv(table) => table.header(),
        }
    }

    pub fn rows(&self, analysis: &Analysis, engine: &Engine, item: &Item) -> String {
        match self {
            RowFormat::Json => json_line(analysis),
            RowFormat::Csv(table) => table.rows(analysis, engine, item),
        }
    }

    /// The row that stands for a record that could not be read. `cells` are those that it has in the input table.
    pub fn error_row(&self, line: u64, reason: &str, cells: &[String]) -> String {
        let RowFormat::Csv(table) = self else {
            return json_line(&serde_json::json!({ "line": line, "error": reason }));
        };
        let own =
            table.columns.iter().map(|&column| if column == Column::Line { line.to_string() } else { String::new() });
        csv_text([own.chain(table.last_cells(cells, reason))])
    }
}

#[derive(Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
enum Column {
    Line,
    Game,
    Ply,
    Fen,
    Bestmove,
    Move,
    Action,
    Cp,
    Mate,
    Points,
    Win,
    Draw,
    Loss,
    Eval,
    Depth,
    Nodes,
    Pv,
    LegalMoves,
    Played,
    GameResult,
    GamePoints,
    Result,
    Reason,
}

/// What a table has in one place.
pub(super) enum Cell<'a> {
    Empty,
    Whole(i64),
    Fraction(f64),
    Text(Cow<'a, str>),
}

/// The columns of a table: ours, then the input's own, and then `engine` and `error`.
pub(crate) struct Table {
    columns: Vec<Column>,
    carried_titles: Vec<String>,
    options: RowOptions,
    engine: String,
}

impl Table {
    pub fn new(engine: &Engine, options: RowOptions, has_games: bool, carried_titles: &[&str]) -> Table {
        // A table with a row for each move is some fifty times as long, so it has only the columns that it needs.
        let has_move_rows = options.every_move || options.lines.is_some();
        let is_wanted = |column: &Column| match column {
            Column::Game | Column::Ply | Column::Played | Column::GameResult | Column::GamePoints => has_games,
            Column::Move | Column::Action => has_move_rows,
            Column::Bestmove | Column::Nodes | Column::LegalMoves | Column::Result | Column::Reason => !has_move_rows,
            Column::Pv => !options.every_move,
            Column::Win | Column::Draw | Column::Loss => engine.shows_wdl(),
            _ => true,
        };
        let columns: Vec<_> = <Column as strum::VariantArray>::VARIANTS.iter().copied().filter(is_wanted).collect();
        let own_titles = columns.iter().map(<&str>::from).chain(["engine", "error"]);
        let mut titles: Vec<_> = own_titles.map(str::to_owned).collect();
        for &title in carried_titles {
            let mut title = title.to_owned();
            while titles.contains(&title) {
                title.insert_str(0, "input_");
            }
            titles.push(title);
        }
        Table { carried_titles: titles.split_off(columns.len() + 2), columns, options, engine: engine.label() }
    }

    fn header(&self) -> String {
        let own = self.columns.iter().map(|column| <&str>::from(column).to_owned());
        let last = HEADER_END.split(',').skip(1).map(str::to_owned);
        csv_text([own.chain(self.carried_titles.iter().map(|title| as_text(title))).chain(last)])
    }

    fn last_cells(&self, carried: &[String], error: &str) -> Vec<String> {
        carried.iter().map(|cell| as_text(cell)).chain([self.engine.clone(), as_text(error)]).collect()
    }

    /// Our own columns' titles, each with whether it holds text and not numbers.
    pub(super) fn columns(&self) -> impl Iterator<Item = (&'static str, bool)> {
        use Column::*;
        let is_text =
            |column| matches!(column, Fen | Bestmove | Move | Pv | LegalMoves | Played | GameResult | Result | Reason);
        self.columns.iter().map(move |&column| (column.into(), is_text(column)))
    }

    /// The text of the column `legal_moves`, if the table has it.
    pub(super) fn legal_moves(&self, engine: &Engine, item: &Item) -> String {
        let is_wanted = self.columns.contains(&Column::LegalMoves);
        if is_wanted { move_list(&item.position().legal_moves(), engine.notation()) } else { String::new() }
    }

    /// The rows for one position, in our own columns.
    pub(super) fn cells<'a>(
        &'a self,
        analysis: &'a Analysis,
        eval: i32,
        legal_moves: &'a str,
    ) -> impl Iterator<Item = impl Iterator<Item = Cell<'a>>> {
        let cell = move |column: Column, line: &'a ScoredLine| {
            let (game, text) = (analysis.game, |text: &'a str| Cell::Text(text.into()));
            let wdl = |nth: usize| line.wdl.map(|wdl| Cell::Whole(wdl[nth].into()));
            match (column, line.score) {
                (Column::Line, _) => Some(Cell::Whole(analysis.line as i64)),
                (Column::Game, _) => game.map(|game| Cell::Whole(game.game as i64)),
                (Column::Ply, _) => game.map(|_| Cell::Whole(analysis.ply.unwrap_or(0) as i64)),
                (Column::Fen, _) => Some(text(&analysis.fen)),
                (Column::Bestmove | Column::Move, _) => line.pv.first().map(|first| text(first)),
                (Column::Action, _) => line.action.map(|action| Cell::Whole(action as i64)),
                (Column::Cp, ReportedScore::Cp(value)) | (Column::Mate, ReportedScore::Mate(value)) => {
                    Some(Cell::Whole(value.into()))
                }
                (Column::Cp | Column::Mate, _) => None,
                (Column::Points, _) => Some(Cell::Fraction(line.points)),
                (Column::Win, _) => wdl(0),
                (Column::Draw, _) => wdl(1),
                (Column::Loss, _) => wdl(2),
                (Column::Eval, _) => Some(Cell::Whole(eval.into())),
                (Column::Depth, _) => Some(Cell::Whole(line.depth.into())),
                (Column::Nodes, _) => Some(Cell::Whole(analysis.nodes as i64)),
                (Column::Pv, _) => Some(Cell::Text(line.pv.join(" ").into())),
                (Column::LegalMoves, _) => analysis.result.is_none().then(|| text(legal_moves)),
                (Column::Played, _) => analysis.played.as_deref().map(text),
                (Column::GameResult, _) => game?.game_result.map(text),
                (Column::GamePoints, _) => match game?.result {
                    GameResult::Won(winner) => Some(Cell::Fraction(f64::from(winner == analysis.side))),
                    GameResult::Drawn => Some(Cell::Fraction(0.5)),
                    GameResult::Unknown => None,
                },
                (Column::Result, _) => analysis.result.map(text),
                (Column::Reason, _) => analysis.reason.as_deref().map(text),
            }
        };
        let listed =
            if self.options.every_move { analysis.moves.as_ref().map(|it| &it.0) } else { analysis.lines.as_ref() };
        // A finished game has no moves, and still gets a row.
        let lines =
            listed.filter(|lines| !lines.is_empty()).map_or(std::slice::from_ref(&analysis.best), Vec::as_slice);
        lines.iter().map(move |line| self.columns.iter().map(move |&column| cell(column, line).unwrap_or(Cell::Empty)))
    }

    fn rows(&self, analysis: &Analysis, engine: &Engine, item: &Item) -> String {
        let (last_cells, legal_moves) = (csv_text([self.last_cells(item.cells(), "")]), self.legal_moves(engine, item));
        let mut text = String::new();
        for row in self.cells(analysis, engine.evaluate(item.position()), &legal_moves) {
            // Our own cells never need quotes, and writing to a string cannot fail.
            for cell in row {
                let _ = match cell {
                    Cell::Empty => Ok(()),
                    Cell::Whole(number) => write!(text, "{number}"),
                    Cell::Fraction(number) => write!(text, "{number}"),
                    Cell::Text(cell) => text.write_str(&cell),
                };
                text.push(',');
            }
            text += &last_cells;
        }
        text
    }
}

fn csv_text(rows: impl IntoIterator<Item = impl IntoIterator<Item = String>>) -> String {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(1024).from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| writer.write_record(row)).expect("the rows have one width");
    String::from_utf8(writer.into_inner().expect("a vector takes any bytes")).expect("the cells are text")
}

/// Puts a `'` before text that a spreadsheet would run as a formula, also after a separator that it may be set to.
/// All other text, such as a negative number, stays as it is, so that the table can be joined to its input.
fn as_text(cell: &str) -> String {
    let is_formula =
        |part: &str| part.trim_start().starts_with(['=', '+', '-', '@']) && part.trim().parse::<f64>().is_err();
    let parts = cell.split_inclusive([';', '\t']);
    parts.flat_map(|part| [if is_formula(part) { "'" } else { "" }, part]).collect()
}
