//! The columns of an input table that are copied to an output table.

use super::input::{Input, warn};

#[derive(Default)]
pub(crate) struct CarriedColumns {
    /// Each column's index and title in the input's first header. `None` if nothing is to be carried.
    columns: Option<Vec<(usize, String)>>,
    has_warned: bool,
}

impl CarriedColumns {
    /// The columns of the table whose first record has just been read. An input that is no table has none.
    pub fn of(input: &Input) -> CarriedColumns {
        let columns =
            input.table_row().map(|row| row.own_columns().map(|(at, title)| (at, title.to_owned())).collect());
        CarriedColumns { columns: Some(columns.unwrap_or_default()), has_warned: false }
    }

    pub fn titles(&self) -> Vec<&str> {
        self.columns.iter().flatten().map(|(_, title)| title.as_str()).collect()
    }

    /// The cells of the record on this line, which has just been read, in the order of the titles.
    pub fn cells(&mut self, input: &Input, line: u64) -> Vec<String> {
        let Some(columns) = &self.columns else { return Vec::new() };
        let row = input.table_row();
        // Where files have been joined, a later header may have the same titles in another order.
        let cell = |(at, title): &(usize, String)| row.as_ref()?.cell(*at, title).map(str::to_owned);
        let is_known = |(_, title): (usize, &str)| columns.iter().any(|(_, known)| known == title);
        if row.as_ref().is_some_and(|row| !row.is_aligned() || !row.own_columns().all(is_known)) && !self.has_warned {
            let name = &input.name;
            warn(&format_args!(
                "{name}: line {line}: the row does not fit the first header, so not all its cells are kept"
            ));
            self.has_warned = true;
        }
        columns.iter().map(|column| cell(column).unwrap_or_default()).collect()
    }
}
