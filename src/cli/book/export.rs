use std::path::Path;

use anyhow::{Result, ensure};

use super::inspect::PlaceFlags;
use crate::{
    analysis::annotation::eval,
    book::Book,
    cli::files::{FileKind, OutputFlag, warn},
    notation::{
        NodeId, Note, Tree,
        files::{Record, Writer},
    },
    rules::Game,
};

/// Writes the book's best lines as APGN, to read or to give to `sumito match --book`.
///
/// The lines in which both sides lose least come first, and no two reach the same position. Scores are in marbles, and
/// positive is good for White.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito book export --plies 8 --lines 200 --out openings.apgn")]
pub(super) struct Export {
    #[command(flatten)]
    place: PlaceFlags,
    /// The length of each line
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u16).range(1..=200))]
    plies: u16,
    /// The most lines to write
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    lines: u32,
    /// Leave out moves that score more than CP below the best one
    #[arg(long, value_name = "CP", default_value_t = 1000, value_parser = clap::value_parser!(u16).range(..=10_000))]
    margin: u16,
    /// Write one game that has the lines as variations, and not a game for each
    #[arg(long)]
    tree: bool,
    #[command(flatten)]
    output: OutputFlag,
}

impl Export {
    pub fn run(self) -> Result<()> {
        let (book, start) = self.place.open()?;
        let mut output = self.output.open(FileKind::Games, &[Path::new(&self.place.book)])?;
        let (plies, wanted) = (self.plies.into(), self.lines as usize);
        let lines: Vec<_> = book.best_lines(&start, plies, self.margin.into()).take(wanted).collect();
        ensure!(!lines.is_empty(), "the book has no line of {plies} plies from there: ask for fewer --plies");
        if lines.len() < wanted {
            warn(&format_args!("the book has only {} such lines", lines.len()));
        }
        for group in lines.chunks(if self.tree { wanted } else { 1 }) {
            let mut record = Record::new(scored_tree(&book, group)?);
            record.set_tag("Event", "Opening book");
            output.write(&Writer::apgn(self.place.notation).text(&record))?;
        }
        output.finish(true).map(drop)
    }
}

/// The lines as one tree, with the book's score on each move.
fn scored_tree(book: &Book, lines: &[Game]) -> Result<Tree> {
    let mut tree = Tree::new(*lines[0].start());
    for line in lines {
        let mut node = NodeId::ROOT;
        for (position, &played) in line.positions().iter().zip(line.moves()) {
            node = tree.play(node, played)?;
            if tree.notes(node).is_empty() {
                let scored = book.moves(position).into_iter().find(|scored| scored.moves[0] == played);
                tree.notes_mut(node).extend(scored.map(|it| Note::Comment(eval(it.score, position.side_to_move()))));
            }
        }
    }
    Ok(tree)
}
