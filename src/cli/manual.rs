//! Shell completions and man pages, which are made from the definitions of the flags.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, Result};

use super::files::cannot_write;

/// Prints a script that lets a shell complete Sumito's commands and flags.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito completions bash > ~/.local/share/bash-completion/completions/sumito")]
pub(super) struct Completions {
    /// The shell that is to run the script
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, mut command: clap::Command) -> Result<()> {
        // Written to a pipe that closes, `generate` would panic.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "sumito", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}

/// Prints the man page, or writes a page for each command.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito man --out ~/.local/share/man/man1")]
pub(super) struct Man {
    /// Write sumito.1, sumito-match.1 and the others to this folder
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Man {
    pub fn run(self, command: clap::Command) -> Result<()> {
        let Some(folder) = self.out else { return Ok(clap_mangen::Man::new(command).render(&mut io::stdout())?) };
        let written = std::fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(command, &folder));
        written.with_context(|| cannot_write(&folder))
    }
}
