//! Pictures for a paper. They use no scripts, style sheets, filters or outside files, so every converter takes them.

mod diagram;
mod elements;
mod graph;

pub use diagram::diagram;
pub(crate) use graph::graph;
