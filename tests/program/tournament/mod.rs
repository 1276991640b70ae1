//! `sumito match`, `report` and `check`.

mod books;
mod clocks;
mod events;
mod overwriting;
mod protocols;
mod refereeing;
mod repeats;
mod reports;
mod stored;
mod support;
