use std::io::{self, Write};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::{
    analysis::batch::rounded_points,
    book::Book,
    cli::{
        files::open_book,
        shared::{after_moves, position},
    },
    engine::options,
    notation::Notation,
    protocol::{
        ReportedScore,
        reply::{joined, move_list},
    },
    rules::{Game, Layout, Position},
};

/// The flags that choose a book, and a place in it.
#[derive(clap::Args)]
pub(super) struct PlaceFlags {
    /// A book file
    #[arg(value_name = "BOOK", default_value = "built-in")]
    pub book: String,
    /// A layout's name, a FEN, or a position in another form [default: the book's first start]
    #[arg(long, value_name = "POS", value_parser = position)]
    position: Option<Position>,
    /// Moves to play from there first
    #[arg(long, value_name = "MOVES", default_value = "", hide_default_value = true)]
    moves: String,
    /// How moves are written: abapro, nacre or playstrategy
    #[arg(long, value_name = "N", default_value = "abapro")]
    pub notation: Notation,
}

impl PlaceFlags {
    /// Fails if the position is not in the book.
    pub fn open(&self) -> Result<(Book, Game)> {
        let book = open_book(&self.book)?;
        let start = self.position.or(book.starts.first().map(|start| start.position)).context("the book is empty")?;
        let game = after_moves(start, &self.moves)?;
        ensure!(!book.moves(game.position()).is_empty(), "that position is not in the book");
        Ok((book, game))
    }
}

/// Lists a position's book moves, best first, each with its score for the side to move and the book's line after it.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito book show --position belgian-daisy --moves 'a1b2 i5h5'")]
pub(super) struct Show {
    #[command(flatten)]
    place: PlaceFlags,
    /// Write one JSON object a line
    #[arg(long)]
    json: bool,
}

impl Show {
    pub fn run(self) -> Result<()> {
        let ((book, game), notation) = (self.place.open()?, self.place.notation);
        let mut out = io::stdout().lock();
        if !self.json {
            writeln!(out, "Move    Score  Line")?;
        }
        for line in book.moves(game.position()) {
            let pv: Vec<_> = line.moves.iter().map(|&next| notation.write(next).to_string()).collect();
            if self.json {
                let (score, points) = (ReportedScore::from(line.score), rounded_points(line.expected_points()));
                writeln!(out, "{}", json!({ "move": pv[0], "score": score, "points": points, "pv": pv }))?;
            } else {
                let row = format!("{:<6} {:>6}  {}", pv[0], line.score, move_list(&line.moves[1..], notation));
                writeln!(out, "{}", row.trim_end())?;
            }
        }
        Ok(())
    }
}

/// Says how a book was searched, and how large and deep it is.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito book info german.book")]
pub(super) struct Info {
    /// A book file
    #[arg(value_name = "BOOK", default_value = "built-in")]
    book: String,
    /// Write one JSON object
    #[arg(long)]
    json: bool,
}

impl Info {
    pub fn run(self) -> Result<()> {
        let (book, mut out) = (open_book(&self.book)?, io::stdout().lock());
        let (positions, network, nodes) = (book.len(), &book.origin.network, book.origin.nodes);
        let rules = options::for_rules(&book.origin.rules);
        let starts = book.starts.iter().zip(book.sizes_by_ply());
        if self.json {
            let rules: serde_json::Map<_, _> =
                rules.into_iter().map(|(name, it)| (name.to_owned(), it.into())).collect();
            let starts: Vec<_> = starts
                .map(|(start, sizes)| json!({ "fen": start.position.to_string(), "weight": start.weight, "by_ply": sizes }))
                .collect();
            let info =
                json!({ "positions": positions, "network": network, "nodes": nodes, "rules": rules, "starts": starts });
            return Ok(writeln!(out, "{info}")?);
        }
        writeln!(out, "{positions} positions, each searched for {nodes} nodes with the network {network}")?;
        writeln!(out, "Rules: {}\n", joined(rules.map(|(name, value)| format!("{name}={value}")), " "))?;
        writeln!(out, "Positions  Deepest ply  Weight   Score  Start")?;
        for (start, sizes) in starts {
            let score = book.moves(&start.position).first().map_or(String::new(), |best| best.score.to_string());
            let layout = Layout::ALL.iter().find(|layout| layout.position() == start.position);
            let name = layout.map_or_else(|| start.position.to_string(), |layout| layout.name().to_owned());
            let (size, deepest) = (sizes.iter().sum::<usize>(), sizes.len().saturating_sub(1));
            writeln!(out, "{size:>9} {deepest:>12} {:>7} {score:>7}  {name}", start.weight)?;
        }
        Ok(())
    }
}
