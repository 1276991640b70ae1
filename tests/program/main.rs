//! Tests of the `sumito` program, through real pipes and files.

mod bad_input;
mod clients;
mod commands;
mod corpus;
mod harness;
mod layers;
mod openings;
mod research;
mod stored_files;
mod tournament;
mod training;
