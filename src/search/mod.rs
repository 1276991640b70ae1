//! Iterative-deepening alpha-beta on one or more threads. It reads and writes no text, and never sleeps.

mod correction;
mod endgame;
mod endings;
mod history;
mod key;
mod limits;
mod mate_prover;
mod node;
mod observer;
mod ordering;
mod orientation;
pub(crate) mod params;
mod picker;
mod quiescence;
mod repeats;
mod report;
mod root;
mod root_move;
mod searcher;
mod settings;
pub(crate) mod solver;
mod table;
mod time_budget;
mod value;
mod variety;
mod volatility;
mod vote;
mod window;
mod worker;

pub use limits::{Clock, Limits};
pub use observer::{Heartbeat, Observer, Progress, Stop};
pub(crate) use repeats::Repeats;
pub use report::{Line, Report, Score};
pub(crate) use searcher::Searcher;
pub(crate) use settings::Settings;
pub(crate) use value::{is_decisive, seen_from};
pub(crate) use variety::Variety;

#[cfg(test)]
mod tests;
