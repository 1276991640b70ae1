//! The command line: flags and printing, with a file for each subcommand.

mod bench;
#[cfg(feature = "board")]
mod board;
mod book;
mod files;
mod manual;
mod perft;
mod research;
mod shared;
mod tournament;
mod training;

use std::{io, process::ExitCode};

use clap::{CommandFactory, Parser, Subcommand};

/// An Abalone engine. With no command, it speaks its UCI-like protocol on stdin and stdout: type `help` there.
#[derive(Parser)]
#[command(name = "sumito", version, max_term_width = 110)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    #[cfg(feature = "board")]
    Board(board::Arguments),
    #[command(flatten)]
    Tournament(tournament::Command),
    #[command(flatten)]
    Research(research::Command),
    Book(book::Arguments),
    #[command(flatten)]
    Training(training::Command),
    Bench(bench::Arguments),
    Perft(perft::Arguments),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// Runs the `sumito` program.
pub fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("warn")).init();
    let result = match Arguments::parse().command {
        None => crate::protocol::serve().map_err(Into::into),
        #[cfg(feature = "board")]
        Some(Command::Board(arguments)) => arguments.run(),
        Some(Command::Tournament(command)) => command.run(),
        Some(Command::Research(command)) => command.run(),
        Some(Command::Book(arguments)) => arguments.run(),
        Some(Command::Training(command)) => command.run(),
        Some(Command::Bench(arguments)) => arguments.run(),
        Some(Command::Perft(arguments)) => arguments.run(),
        Some(Command::Completions(arguments)) => arguments.run(Arguments::command()),
        Some(Command::Man(arguments)) => arguments.run(Arguments::command()),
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
