//! Tests of the `sumito` program, through real pipes and files.

mod bad_input;
mod clients;
mod commands;
mod corpus;
mod harness;
mod layers;
mod released;
mod research;
#[cfg(unix)]
mod tournament;
mod training;
