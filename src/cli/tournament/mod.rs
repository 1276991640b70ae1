//! The subcommands for matches between engines.

mod book;
mod check;
mod context;
mod event_file;
mod play;
mod report;
mod settings;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Match(Box<play::Arguments>),
    Report(report::Arguments),
    Check(check::Arguments),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Command::Match(arguments) => arguments.run(),
            Command::Report(arguments) => arguments.run(),
            Command::Check(arguments) => arguments.run(),
        }
    }
}
