use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use crate::{
    analysis::explorer::{Branch, Continuation, ExplorerTree},
    book::Book,
    cli::{
        files::{
            FileKind, OutputFlag, ReadFlags, ReadProgress, finish_all, in_words_of_flags, open_book, position_text,
            stdin_path, warn,
        },
        shared::after_moves,
    },
    notation::{Notation, files::Hint},
    protocol::ReportedScore,
    rules::Position,
};

/// Lists each move that games played from a position, with how those games ended.
///
/// A position counts however it was reached, and whichever way round the board is. Wins and draws are shares of
/// the games that have a result. The book's score is for the side that plays the move.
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
    /// Follow the games for N plies, and list their moves as a tree
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=40))]
    depth: u8,
    /// Leave out moves that fewer than N games played
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_games: u64,
    /// The file of `sumito book` whose scores are shown
    #[arg(long, value_name = "BOOK", default_value = "built-in")]
    book: String,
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
        let book = open_book(&self.book)?;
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
                explorer.add(record.game(), record.final_result());
            }
            games += progress.good;
            failures.extend(progress.ensure_any().and_then(|()| progress.status("")).err());
        }
        let branches = explorer.map(|explorer| explorer.branches(self.min_games)).unwrap_or_default();
        if !branches.is_empty() {
            output.write(&self.text(&branches, &book))?;
        } else if games > 0 {
            let often = if self.min_games > 1 { " that often" } else { "" };
            warn(&format_args!("no move was played{often} from that position, in {games} read"));
        }
        finish_all(output, !branches.is_empty(), failures)
    }

    fn explorer(&self, position: Position) -> Result<ExplorerTree> {
        Ok(ExplorerTree::new(*after_moves(position, &self.moves)?.position(), self.depth.into()))
    }

    fn text(&self, branches: &[Branch], book: &Book) -> String {
        let width = 6 + 2 * branches.iter().map(|branch| branch.after.len()).max().unwrap_or(0);
        let row = |branch: &Branch| {
            let Continuation { played, games, black_wins, draws, white_wins } = branch.counts;
            let score = book.moves(&branch.position).iter().find(|line| line.moves[0] == played).map(|line| line.score);
            let text = self.notation.write(played).to_string();
            if self.json {
                let after: Vec<_> = branch.after.iter().map(|&it| self.notation.write(it).to_string()).collect();
                let row = json!({
                    "move": text, "games": games, "black_wins": black_wins, "draws": draws, "white_wins": white_wins,
                    "book": score.map(ReportedScore::from), "after": after,
                });
                return format!("{row}\n");
            }
            let finished = black_wins + draws + white_wins;
            let [black, drawn, white] = [black_wins, draws, white_wins].map(|count| percent(count, finished));
            let (share, unknown) = (percent(games, branch.games_there), games - finished);
            let score = score.map_or("-".to_owned(), |score| score.to_string());
            let text = "  ".repeat(branch.after.len()) + &text;
            format!(
                "{text:<width$} {games:>8} {share:>6} {black:>10} {drawn:>6} {white:>10} {unknown:>10} {score:>6}\n"
            )
        };
        let header = format!("{:<width$}    Games  Share  Black won  Drawn  White won  No result   Book\n", "Move");
        branches.iter().map(row).fold(if self.json { String::new() } else { header }, |text, row| text + &row)
    }
}

fn percent(part: u64, whole: u64) -> String {
    if whole == 0 { "-".to_owned() } else { format!("{:.0}%", 100.0 * part as f64 / whole as f64) }
}

/// In `explore`, `--position` is the position to look at, so a missing start needs other advice.
fn advice(hint: Hint) -> &'static str {
    match hint {
        Hint::Start | Hint::OtherStart(_) => "name the start with --start",
        _ => in_words_of_flags(hint),
    }
}
