//! Tools for research: batch analysis, annotation, proofs and pictures.

pub(crate) mod annotation;
pub(crate) mod batch;
pub(crate) mod pipeline;
pub(crate) mod solver;
pub(crate) mod svg;
