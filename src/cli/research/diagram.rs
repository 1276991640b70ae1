use anyhow::{Context, Result};

use crate::cli::{files::OutputFlag, shared::position};
use crate::{analysis::svg, notation::Quoted, rules::Position};

/// Draws a position as an SVG picture.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito diagram --position belgian-daisy --move a1b2 --out daisy.svg")]
pub(crate) struct Arguments {
    /// A layout's name or a FEN; - reads it from stdin
    #[arg(long, value_name = "POS", default_value = "standard", value_parser = position)]
    position: Position,
    /// A legal move to show with arrows
    #[arg(long = "move", value_name = "M")]
    shown: Option<String>,
    #[command(flatten)]
    output: OutputFlag,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let parse = |text: &str| self.position.parse_move(text).with_context(|| format!("--move {}", Quoted(text)));
        let picture = svg::diagram(&self.position, self.shown.as_deref().map(parse).transpose()?);
        let mut output = self.output.open()?;
        output.write(&picture)?;
        output.finish(true).map(drop)
    }
}
