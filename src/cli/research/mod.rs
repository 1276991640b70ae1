//! The subcommands for games and positions.

mod analyze;
mod annotate;
mod convert;
mod diagram;
mod explore;
mod journal;
mod moves;
mod notation;
mod puzzles;
mod solve;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Moves(moves::Arguments),
    Convert(convert::Arguments),
    Analyze(analyze::Arguments),
    Annotate(annotate::Arguments),
    Explore(explore::Arguments),
    Puzzles(puzzles::Arguments),
    Solve(solve::Arguments),
    Diagram(diagram::Arguments),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        crate::platform::atomic_file::remove_drafts_on_signals();
        match self {
            Command::Moves(arguments) => arguments.run(),
            Command::Convert(arguments) => arguments.run(),
            Command::Analyze(arguments) => arguments.run(),
            Command::Annotate(arguments) => arguments.run(),
            Command::Explore(arguments) => arguments.run(),
            Command::Puzzles(arguments) => arguments.run(),
            Command::Solve(arguments) => arguments.run(),
            Command::Diagram(arguments) => arguments.run(),
        }
    }
}
