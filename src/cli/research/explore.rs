use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use serde_json::json;

use crate::{
    analysis::explorer::{Continuation, Explorer},
    cli::{
        files::{FileKind, OutputFlag, ReadFlags, ReadProgress, in_words_of_flags, position_text, stdin_path, warn},
        shared::complain,
    },
    notation::{Notation, Quoted, files::Hint},
    rules::Position,
};

/// Lists each move that games played from a position, with how those games ended.
///
/// A position counts however it was reached, and whichever way round the board is.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito explore games.apgn --position belgian-daisy --moves 'a1b2 i5h5'")]
pub(crate) struct Arguments {
    /// Games; - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The position to look at: a layout's name, a FEN, or another form [default: the first game's start]
    #[arg(long, value_name = "POS", value_parser = position_text)]
    position: Option<String>,
    /// Moves to play from there first
    #[arg(long, value_name = "MOVES", default_value = "", hide_default_value = true)]
    moves: String,
    /// The start of a game that names none
    #[arg(long, value_name = "POS", value_parser = position_text)]
    start: Option<String>,
    #[command(flatten)]
    read: ReadFlags,
    /// How moves are written: abapro, nacre or playstrategy
    #[arg(long, value_name = "N", default_value = "abapro")]
    notation: Notation,
    /// Write one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: OutputFlag,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let stdin = stdin_path(&self.position).or(stdin_path(&self.start));
        let inputs: Vec<_> = self.files.iter().map(PathBuf::as_path).chain(stdin).collect();
        let mut output = self.output.open(FileKind::Other, &inputs)?;
        let (position, start) =
            (self.read.position(self.position.as_deref())?, self.read.position(self.start.as_deref())?);
        let mut explorer = position.map(|position| self.explorer(position)).transpose()?;
        let (mut games, mut failures) = (0, Vec::new());
        for path in &self.files {
            let mut input = self.read.open(path, start)?;
            input.advice = advice;
            let mut progress = ReadProgress::new(&mut input, "games");
            for record in input.filter_map(|record| progress.count(record)) {
                let explorer = match &mut explorer {
                    Some(explorer) => explorer,
                    none => none.insert(self.explorer(*record.game().start())?),
                };
                explorer.add(&record);
            }
            games += progress.good;
            failures.extend(progress.ensure_any().and_then(|()| progress.status("")).err());
        }
        let explorer = explorer.filter(|explorer| explorer.games() > 0);
        match &explorer {
            Some(explorer) => output.write(&self.text(&explorer.continuations()))?,
            None if games > 0 => warn(&format_args!("no move was played from that position, in {games} read")),
            None => {}
        }
        let kept = output.finish(failures.is_empty() && explorer.is_some())?;
        if let Some(path) = kept {
            // A script must not take the old file for this run's answer.
            failures.push(anyhow!("{} is left as it was", path.display()));
        }
        let last = failures.pop();
        failures.iter().for_each(|failure| complain(failure));
        last.map_or(Ok(()), Err)
    }

    fn explorer(&self, mut position: Position) -> Result<Explorer> {
        for text in self.moves.split_whitespace() {
            let next = position.parse_move(text).with_context(|| format!("--moves: {}", Quoted(text)))?;
            position = position.after(next);
        }
        Ok(Explorer::new(&position))
    }

    fn text(&self, continuations: &[Continuation]) -> String {
        let row = |counts: &Continuation| {
            let Continuation { played, games, black_wins, draws, white_wins } = *counts;
            let text = self.notation.write(played).to_string();
            if self.json {
                let row = json!({
                    "move": text, "games": games, "black_wins": black_wins, "draws": draws, "white_wins": white_wins,
                });
                return format!("{row}\n");
            }
            let unknown = games - black_wins - draws - white_wins;
            format!("{text:<6} {games:>8} {black_wins:>11} {draws:>8} {white_wins:>11} {unknown:>10}\n")
        };
        let header = if self.json { "" } else { "Move      Games  Black wins    Draws  White wins  No result\n" };
        continuations.iter().map(row).fold(header.to_owned(), |text, row| text + &row)
    }
}

/// In `explore`, `--position` is the position to look at, so a missing start needs other advice.
fn advice(hint: Hint) -> &'static str {
    match hint {
        Hint::Start | Hint::OtherStart(_) => "name the start with --start",
        _ => in_words_of_flags(hint),
    }
}
