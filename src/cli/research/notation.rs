use crate::{cli::shared::EngineOptions, notation::Notation};

/// The `--notation` flag of a subcommand whose moves come from an engine.
#[derive(clap::Args)]
pub(super) struct NotationFlag {
    /// How moves are written: abapro, nacre or playstrategy [default: abapro]
    #[arg(long, value_name = "N")]
    notation: Option<Notation>,
}

impl NotationFlag {
    /// The flag is short for `--option Notation=N`.
    pub fn add_to(&self, options: &mut EngineOptions) {
        options.options.extend(self.notation.map(|notation| ("Notation".to_owned(), notation.to_string())));
    }
}
