use anyhow::{Result, ensure};

use crate::cli::{
    files::{InputFlags, OutputFlag, RecordCount},
    shared::progress_bar,
};
use crate::notation::{
    Notation,
    files::{OutputFormat, Writer},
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
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: OutputFormat,
    /// How APGN's moves are written: abapro, nacre or playstrategy
    #[arg(long, value_name = "N", default_value = "abapro", value_parser = Notation::named)]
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
        let (mut input, mut output) = (self.input.open()?, self.output.open()?);
        let (mut records, bar) = (RecordCount::new(&input), progress_bar(None, "records"));
        let mut only_text = String::new();
        while let Some(record) = input.reader.next() {
            match records.count(record, &bar) {
                Some(record) if holds_one => {
                    ensure!(
                        records.good == 1,
                        "{}: line {}: an abalone95 file holds one position, and this is a second",
                        input.name,
                        record.line
                    );
                    only_text = writer.text(&record);
                }
                Some(record) => output.write(&writer.text(&record))?,
                None => {}
            }
            if !input.reader.is_ready() {
                output.flush()?;
            }
        }
        bar.finish_and_clear();
        ensure!(!records.is_empty(), "{}: there is no game or position in it", input.name);
        output.write(&only_text)?;
        records.finish(output)
    }
}
