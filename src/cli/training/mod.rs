//! The subcommands that make the engine stronger.

mod data;
mod datagen;
mod flags;
mod train;
#[cfg(feature = "tune")]
mod tune;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Datagen(datagen::Arguments),
    Train(train::Arguments),
    #[cfg(feature = "tune")]
    Tune(tune::Arguments),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Command::Datagen(arguments) => arguments.run(),
            Command::Train(arguments) => arguments.run(),
            #[cfg(feature = "tune")]
            Command::Tune(arguments) => arguments.run(),
        }
    }
}
