use std::{
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};

use crate::{
    cli::files::{FileKind, cannot_write, check_output},
    notation::{Notation, Quoted, files::Writer},
    platform::atomic_file::{self, AtomicFile},
    tournament::{
        folder::Folder,
        report::{
            merge::Merger,
            page::Page,
            sources::Sources,
            spreadsheet::{self, GameRows},
        },
        summary::Anchor,
    },
};

/// Adds up match folders, shards and game files into one table with ratings.
///
/// Engines are told apart by name. A folder or file that is named twice counts once.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  sumito report shard-1 shard-2 --out whole\n  sumito report spring --html spring.html\n  \
                        sumito report spring --game 17 > game.apgn"
)]
pub(crate) struct Arguments {
    /// Folders that `sumito match` wrote, or APGN files
    #[arg(required = true, value_name = "DIR|FILE")]
    sources: Vec<PathBuf>,
    /// Print the summary as JSON, in the shape of summary.json
    #[arg(long, group = "printed")]
    json: bool,
    /// Print CSV: the standings with the crosstable, or a row for each game
    #[arg(long, group = "printed", value_name = "ROWS", num_args = 0..=1, require_equals = true, default_missing_value = "engines")]
    csv: Option<Rows>,
    /// Print only the game with this number, as APGN
    #[arg(long, group = "printed", value_name = "N", conflicts_with_all = ["html", "out"])]
    game: Option<u64>,
    /// How that game's moves are written: abapro, nacre or playstrategy [default: abapro]
    #[arg(long, value_name = "N", requires = "game")]
    notation: Option<Notation>,
    /// Also write a web page with the tables and every game, which needs no other file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write the shards of one match to this new folder, as if it had been played whole
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Give this engine this rating, and rate the others relative to it [default: ratings average 0]
    #[arg(long, value_name = "NAME=RATING", conflicts_with_all = ["game", "out"])]
    anchor: Option<Anchor>,
    /// Add up engines of one name even if their set-ups differ, as their paths and builds may between machines
    #[arg(long)]
    by_name: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Rows {
    Engines,
    Games,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        atomic_file::remove_drafts_on_signals();
        let sources = Sources::open(&self.sources)?;
        if let Some(number) = self.game {
            let game = sources.game(number)?.with_context(|| format!("there is no game {number}"))?;
            warn_of_guessed_starts(usize::from(!game.has_known_start()));
            return Ok(write!(io::stdout(), "{}", Writer::apgn(self.notation.unwrap_or_default()).text(&game.record))?);
        }
        let mut merger = self.out.map(|out| Merger::new(&sources, Folder(out))).transpose()?;
        if !self.by_name {
            sources.check_names()?;
        }
        let mut page = self
            .html
            .as_deref()
            .map(|path| check_page_path(path, &self.sources).map(|()| Page::default()))
            .transpose()?;
        let mut rows = (self.csv == Some(Rows::Games)).then(|| GameRows::new(io::stdout())).transpose()?;
        let mut guessed_starts = 0;
        let summary = sources.add_up(self.anchor.clone(), |game| -> Result<()> {
            guessed_starts += usize::from(!game.has_known_start());
            page.iter_mut().for_each(|page| page.add(game));
            merger.iter_mut().try_for_each(|merger| merger.add(game))?;
            Ok(rows.iter_mut().try_for_each(|rows| rows.add(game))?)
        })?;
        if let Some(anchor) = self.anchor.filter(|_| summary.anchor.is_none()) {
            let names: Vec<_> =
                summary.engines.iter().take(20).map(|engine| Quoted(&engine.name).to_string()).collect();
            bail!("--anchor: there is no engine {}, but there are {}", Quoted(&anchor.name), names.join(", "));
        }
        merger.map(|merger| merger.finish(&summary)).transpose()?;
        if let Some((path, page)) = self.html.zip(page) {
            warn_of_guessed_starts(guessed_starts);
            write_whole(&path, |out| page.write(&sources, &summary, out)).with_context(|| cannot_write(&path))?;
        }
        Ok(match rows {
            Some(rows) => rows.finish(),
            None if self.csv.is_some() => spreadsheet::write_standings(&summary, io::stdout()),
            None if self.json => writeln!(io::stdout(), "{}", serde_json::to_string_pretty(&summary)?),
            None => writeln!(io::stdout(), "{summary}"),
        }?)
    }
}

fn warn_of_guessed_starts(games: usize) {
    if games > 0 {
        log::warn!(
            "games that name no start ({games}) are shown from the first layout that fits: give them a Variant or FEN tag"
        );
    }
}

fn check_page_path(path: &Path, sources: &[PathBuf]) -> Result<()> {
    let inputs = sources.iter().flat_map(|source| Folder(source.clone()).files().into_iter().chain([source.clone()]));
    check_output(path, FileKind::Other, &inputs.collect::<Vec<_>>())?;
    // The contents of a file do not show that it is another match's plan or summary.
    let holds_games =
        path.extension().is_some_and(|end| ["apgn", "pgn", "json"].iter().any(|it| end.eq_ignore_ascii_case(it)));
    anyhow::ensure!(!holds_games, "--html takes the name of the page to write, and {} is no such name", path.display());
    Ok(())
}

fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(AtomicFile::create(path)?);
    write(&mut out)?;
    out.into_inner()?.commit()
}
