use anyhow::{Result, ensure};

use crate::{
    cli::files::{FileKind, InputFlags, OutputFlag, ReadProgress, output_format},
    notation::{
        Notation,
        files::{OutputFormat, Writer},
    },
};

/// Converts games and positions between formats.
///
/// A game that is wrong is reported, the others still come through, and the exit status is 1.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito convert games.apgn --to fen --every-ply --out positions.fen")]
pub(crate) struct Arguments {
    #[command(flatten)]
    input: InputFlags,
    /// The output's format
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = output_format())]
    to: OutputFormat,
    /// How APGN's moves are written: abapro, nacre or playstrategy
    #[arg(long, value_name = "N", default_value = "abapro")]
    notation: Notation,
    /// Write every position of a game, from its start, and not only the last
    #[arg(long)]
    every_ply: bool,
    #[command(flatten)]
    output: OutputFlag,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let writer = Writer { format: self.to, notation: self.notation, every_ply: self.every_ply };
        let holds_one = self.to == OutputFormat::Abalone95;
        ensure!(!(holds_one && self.every_ply), "an abalone95 file holds one position, so --every-ply cannot apply");
        let mut input = self.input.open()?;
        let mut output = match self.to {
            OutputFormat::Apgn => self.output.open_for_same_games(&self.input.paths())?,
            _ => self.output.open(FileKind::Positions, &self.input.paths())?,
        };
        let (name, mut progress) = (input.name.clone(), ReadProgress::new(&mut input, "records"));
        let mut only_text = String::new();
        for record in input {
            let Some(record) = progress.count(record) else { continue };
            let text = progress.text_of(&record, &writer)?;
            if holds_one {
                let line = record.line;
                ensure!(
                    progress.good == 1,
                    "{name}: line {line}: an abalone95 file holds one position, and this is a second"
                );
                only_text = text;
            } else {
                output.write(&text)?;
            }
        }
        progress.ensure_any()?;
        output.write(&only_text)?;
        progress.finish(output)
    }
}
