//! Tools for research: batch analysis, annotation, the opening explorer, proofs and pictures.

pub(crate) mod annotation;
pub(crate) mod batch;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod book_builder;
pub(crate) mod explorer;
pub(crate) mod game_report;
pub(crate) mod history;
pub(crate) mod judgement;
pub(crate) mod pipeline;
pub(crate) mod review;
pub(crate) mod rows;
pub(crate) mod solver;
pub(crate) mod svg;
