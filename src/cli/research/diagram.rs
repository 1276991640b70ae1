use anyhow::{Context, Result};

use crate::{
    analysis::svg,
    cli::files::{FileKind, OutputFlag, PositionFlags, ReadProgress, write_picture},
    notation::Quoted,
    rules::{Layout, Position},
};

/// Draws a position as an SVG picture.
///
/// The default is the standard layout. A file's second position goes to OUT-2.svg, and so on.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito diagram --position belgian-daisy --move a1b2 --out daisy.svg")]
pub(crate) struct Arguments {
    #[command(flatten)]
    input: PositionFlags,
    /// A legal move to show with arrows
    #[arg(long = "move", value_name = "M")]
    shown: Option<String>,
    #[command(flatten)]
    output: OutputFlag,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let inputs = self.input.paths();
        let mut output = self.output.open(FileKind::Other, &inputs)?;
        let Some(mut input) = self.input.open()? else {
            let picture = self.picture(&self.input.position()?.unwrap_or(Layout::STANDARD.position()))?;
            output.write(&picture)?;
            return output.finish(true).map(drop);
        };
        let name = input.name.clone();
        let mut progress = ReadProgress::new(&mut input, "positions");
        // The first picture waits, so that stdout has nothing if there are several.
        let mut first = String::new();
        for (nth, record) in (1..).zip(input) {
            let Some(record) = progress.count(record) else { continue };
            let place = || format!("{name}: line {}", record.line);
            let picture = self.picture(record.game().position()).with_context(place)?;
            if nth == 1 {
                first = picture;
                continue;
            }
            let path = self.output.path().context("this is a second position, so --out must name the files");
            write_picture(path.with_context(place)?, nth, &picture, &inputs)?;
        }
        progress.ensure_any()?;
        if first.is_empty() {
            return progress.status("");
        }
        output.write(&first)?;
        progress.errors_are_output = true;
        progress.finish(output)
    }

    fn picture(&self, position: &Position) -> Result<String> {
        let parse = |text: &str| position.parse_move(text).with_context(|| format!("--move {}", Quoted(text)));
        Ok(svg::diagram(position, self.shown.as_deref().map(parse).transpose()?))
    }
}
