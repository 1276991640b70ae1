//! Tools for research: batch analysis, annotation, the opening explorer, building books, and pictures.

pub(crate) mod annotation;
pub(crate) mod batch;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod book_builder;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod columns;
pub(crate) mod explorer;
pub(crate) mod game_report;
pub(crate) mod history;
pub(crate) mod judgement;
pub(crate) mod pipeline;
pub(crate) mod review;
pub(crate) mod rows;
pub(crate) mod svg;
