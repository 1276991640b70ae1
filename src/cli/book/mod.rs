//! `sumito book` and its subcommands.

mod build;
mod export;
mod inspect;
mod store;

use anyhow::Result;

use crate::platform::atomic_file;

/// Builds, inspects and exports opening books.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito book show --moves 'a1b2 i5h5'")]
pub(super) struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Show(inspect::Show),
    Info(inspect::Info),
    Export(export::Export),
    Build(build::Build),
    Merge(store::Merge),
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        atomic_file::remove_drafts_on_signals();
        match self.command {
            Command::Show(arguments) => arguments.run(),
            Command::Info(arguments) => arguments.run(),
            Command::Export(arguments) => arguments.run(),
            Command::Build(arguments) => arguments.run(),
            Command::Merge(arguments) => arguments.run(),
        }
    }
}
