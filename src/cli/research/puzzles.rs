use std::{collections::HashSet, path::PathBuf};

use anyhow::Result;
use serde_json::json;

use super::notation::NotationFlag;
use crate::{
    analysis::pipeline::map_in_order,
    cli::{
        files::{FileKind, OutputFlag, ReadFlags, ReadProgress, finish_all, position_text, stdin_path, warn},
        shared::{EngineOptions, Jobs},
    },
    engine::{
        Engine,
        puzzle::{DEFAULT_NODES, Puzzle},
    },
    notation::Notation,
    protocol::PuzzleDescription,
    rules::Position,
};

/// Finds tactics: positions where just one move wins by force, wins a marble for good, or saves the game.
///
/// A forced win is proved. In the other kinds, each of the player's moves is the only good one in a deep search. The
/// rating says how much search the solution takes to find; no people have rated these puzzles.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito puzzles games.apgn --json --out puzzles.jsonl")]
pub(crate) struct Arguments {
    /// Games or positions; - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The start of a game that names none: a layout's name, a FEN, or a position in another form
    #[arg(long, value_name = "POS", value_parser = position_text)]
    position: Option<String>,
    #[command(flatten)]
    read: ReadFlags,
    /// Check each of a solution's moves with a search of N nodes
    #[arg(long, value_name = "N", default_value_t = DEFAULT_NODES, value_parser = clap::value_parser!(u64).range(10_000..))]
    nodes: u64,
    /// Write one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    notation: NotationFlag,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    options: EngineOptions,
    #[command(flatten)]
    output: OutputFlag,
}

/// A position, and where it stands in its file.
struct Candidate {
    position: Position,
    line: u64,
    game: Option<u64>,
    ply: usize,
}

impl Arguments {
    pub fn run(mut self) -> Result<()> {
        self.notation.add_to(&mut self.options);
        let (pool, mut engines) = (self.jobs.pool()?, self.options.engines(self.jobs.count)?);
        let inputs: Vec<_> = self.files.iter().map(PathBuf::as_path).chain(stdin_path(&self.position)).collect();
        let (mut output, notation) = (self.output.open(FileKind::Other, &inputs)?, engines[0].notation());
        let (start, mut failures) = (self.read.position(self.position.as_deref())?, Vec::new());
        let (mut searched, mut in_a_solution) = (HashSet::new(), HashSet::new());
        for path in &self.files {
            let mut input = self.read.open(path, start)?;
            let mut progress = ReadProgress::new(&mut input, "games");
            let candidates = input.filter_map(|record| progress.count(record)).flat_map(|record| {
                let (line, game, positions) = (record.line, record.number, record.game().positions().to_vec());
                positions.into_iter().enumerate().map(move |(ply, position)| Candidate { position, line, game, ply })
            });
            let candidates = candidates.filter(|candidate| searched.insert(candidate.position.board.canonical().key()));
            let find = |engine: &mut Engine, it: Candidate| {
                engine.puzzle(&it.position, self.nodes, ()).map(|found| (it, found))
            };
            map_in_order(&pool, &mut engines, candidates, find, |found| {
                // The rest of a solution is no puzzle of its own.
                let Some((candidate, puzzle)) = found.filter(|(it, _)| !in_a_solution.contains(&it.position.key()))
                else {
                    return Ok(());
                };
                let mut position = candidate.position;
                for &played in &puzzle.solution {
                    position = position.after(played);
                    in_a_solution.insert(position.key());
                }
                output.write(&self.text(&candidate, &puzzle, notation))?;
                output.flush()
            })?;
            failures.extend(progress.ensure_any().and_then(|()| progress.status("")).err());
        }
        if in_a_solution.is_empty() {
            warn(&format_args!("no puzzle was found; positions searched: {}", searched.len()));
        }
        finish_all(output, !in_a_solution.is_empty(), failures)
    }

    fn text(&self, candidate: &Candidate, puzzle: &Puzzle, notation: Notation) -> String {
        let Candidate { position, line, game, ply } = candidate;
        let PuzzleDescription { fen, solution, continuation, kind, rating } =
            PuzzleDescription::new(position, puzzle, notation);
        if self.json {
            let row = json!({
                "fen": fen, "solution": solution, "continuation": continuation, "kind": kind, "rating": rating,
                "line": line, "game": game, "ply": game.map(|_| ply),
            });
            return format!("{row}\n");
        }
        let place = game.map_or(format!("Line {line}"), |game| format!("Game {game}, ply {ply}"));
        let then =
            if continuation.is_empty() { String::new() } else { format!(" (and then {})", continuation.join(" ")) };
        format!("{place}: {kind}, rated {rating}\n  {fen}\n  {}{then}\n", solution.join(" "))
    }
}
