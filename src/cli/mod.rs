//! The command line: a file for each subcommand.

mod analyze;
mod annotate;
mod bench;
#[cfg(feature = "board")]
mod board;
mod convert;
mod datagen;
mod diagram;
mod files;
mod moves;
mod perft;
mod report;
mod shared;
mod solve;
mod tournament;
mod train;
#[cfg(feature = "tune")]
mod tune;

use std::{io, process::ExitCode};

use clap::{Parser, Subcommand};

/// An Abalone engine. With no command, it speaks its UCI-like protocol on stdin and stdout: type `help` there.
#[derive(Parser)]
#[command(name = "sumito", version, max_term_width = 110)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Bench(bench::Arguments),
    Perft(perft::Arguments),
    Moves(moves::Arguments),
    Match(Box<tournament::Arguments>),
    Report(report::Arguments),
    Convert(convert::Arguments),
    #[command(alias = "analyse")]
    Analyze(analyze::Arguments),
    Annotate(annotate::Arguments),
    Solve(solve::Arguments),
    Diagram(diagram::Arguments),
    Datagen(datagen::Arguments),
    Train(train::Arguments),
    #[cfg(feature = "board")]
    Board(board::Arguments),
    #[cfg(feature = "tune")]
    Tune(tune::Arguments),
}

/// Runs the `sumito` program.
pub fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("warn")).init();
    let result = match Arguments::parse().command {
        None => crate::protocol::serve().map_err(Into::into),
        Some(Command::Bench(arguments)) => arguments.run(),
        Some(Command::Perft(arguments)) => arguments.run(),
        Some(Command::Moves(arguments)) => arguments.run(),
        Some(Command::Match(arguments)) => arguments.run(),
        Some(Command::Report(arguments)) => arguments.run(),
        Some(Command::Convert(arguments)) => arguments.run(),
        Some(Command::Analyze(arguments)) => arguments.run(),
        Some(Command::Annotate(arguments)) => arguments.run(),
        Some(Command::Solve(arguments)) => arguments.run(),
        Some(Command::Diagram(arguments)) => arguments.run(),
        Some(Command::Datagen(arguments)) => arguments.run(),
        #[cfg(feature = "tune")]
        Some(Command::Tune(arguments)) => arguments.run(),
        #[cfg(feature = "board")]
        Some(Command::Board(arguments)) => arguments.run(),
        Some(Command::Train(arguments)) => arguments.run(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        // As in `sumito ... | head`: the reader has what it wanted.
        Err(error)
            if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            shared::complain(&format_args!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}
