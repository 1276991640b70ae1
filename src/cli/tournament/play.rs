use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use clap::value_parser;

use crate::cli::{
    files::Input,
    shared::{progress_bar, thread_count},
};
use crate::{
    client::Protocol,
    engine::Shard,
    notation::{Quoted, files::ReadOptions},
    rules::{Layout, Position},
    tournament::{
        Adjudication, Threshold,
        folder::Folder,
        openings::OpeningSource,
        plan::Plan,
        player::{Failure, Player},
        runner::{Match, Patience},
        spec::EngineSpec,
        statistics::Sprt,
        time_control::{Limit, TimeControl},
    },
};

const DEFAULT_LIMIT: Limit = Limit::Movetime(100);
const DEFAULT_GAMES: u32 = 100;
const DEFAULT_SPRT_GAMES: u32 = 100_000;

/// Referees a match between two engines, or a tournament among more.
///
/// Every move is checked. An engine that crashes, hangs or plays an illegal move forfeits the game, and the match goes on.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  sumito match --engine cmd=self,name=net --engine cmd=self,name=classic,option.EvalFile=classic \\\n    \
                        --tc 1+0.01 --games 100 --concurrency 2 --out net-vs-classic"
)]
pub(crate) struct Arguments {
    /// cmd=PATH, or cmd=self; then any of arg=A, name=N, proto=uci|ugi|fenline, notation=N, option.NAME=VALUE, and its
    /// own tc, movetime, nodes or depth, all parted by commas
    #[arg(long = "engine", value_name = "SPEC", required = true)]
    engines: Vec<EngineSpec>,
    /// The folder for games.apgn and summary.json
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Continue the match in DIR; give the same flags, or more --games
    #[arg(long)]
    resume: bool,
    /// Games for each pairing; each opening is played with both colours [default: 100, or 100000 with --sprt]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000_000))]
    games: Option<u32>,
    /// The first engine plays each of the others, and not all play all
    #[arg(long)]
    gauntlet: bool,
    /// Games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = thread_count)]
    concurrency: usize,
    /// Stop once the first engine is shown to be ELO0 or ELO1 stronger, with error rates of 5%
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Play only every Nth pair of games, from the Ith
    #[arg(long, value_name = "I/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    #[command(flatten, next_help_heading = "Limits (100 ms a move by default)")]
    limit: LimitFlags,
    /// Milliseconds that a move may overrun before it forfeits
    #[arg(long, value_name = "MS", default_value_t = 1000)]
    margin: u32,
    /// Seconds that a move may take under --nodes or --depth
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    timeout: u32,
    /// A file of starting positions, one a line, played in order
    #[arg(long, value_name = "FILE", help_heading = "Openings")]
    book: Option<PathBuf>,
    /// Make the openings from this layout or FEN, or from `all` layouts in turn; may be repeated [default: belgian-daisy]
    #[arg(long = "layout", value_name = "POS", conflicts_with = "book", help_heading = "Openings")]
    layouts: Vec<String>,
    /// Decides the openings
    #[arg(long, value_name = "S", default_value_t = 1, help_heading = "Openings")]
    seed: u64,
    #[command(flatten, next_help_heading = "Rules")]
    rules: RuleFlags,
}

#[derive(clap::Args)]
#[group(multiple = false)]
struct LimitFlags {
    /// A clock, in seconds: 10+0.1 with an increment, 360d2 with a delay
    #[arg(long, value_name = "TC")]
    tc: Option<TimeControl>,
    /// Milliseconds a move
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..))]
    movetime: Option<u32>,
    /// Nodes a move
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Plies of search a move
    #[arg(long, value_name = "D", value_parser = value_parser!(u32).range(1..))]
    depth: Option<u32>,
}

#[derive(clap::Args)]
struct RuleFlags {
    /// End a game after so many plies; 0 for no limit
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(..=1_000_000))]
    max_plies: u32,
    /// How it ends then: drawn, or won by more ejections
    #[arg(long, value_name = "HOW", default_value = "draw", value_parser = ["draw", "lead"])]
    at_max_plies: String,
    /// What having no legal move means
    #[arg(long, value_name = "HOW", default_value = "loss", value_parser = ["loss", "draw"])]
    no_moves: String,
    /// End a game when both engines have put one side CP ahead for MOVES moves
    #[arg(long, value_name = "CP,MOVES")]
    resign: Option<Threshold>,
    /// Draw a game when both engines have scored it within CP for MOVES moves
    #[arg(long, value_name = "CP,MOVES")]
    draw: Option<Threshold>,
    /// Adjudicate no draw before so many plies
    #[arg(long, value_name = "N", default_value_t = 100)]
    draw_after: usize,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let called_off = Arc::new(AtomicBool::new(false));
        let handlers_flag = called_off.clone();
        ctrlc::set_handler(move || handlers_flag.store(true, Ordering::Relaxed)).context("cannot catch Ctrl-C")?;

        let (folder, mut plan) = (Folder(self.out.clone()), self.plan()?);
        let is_new = folder.is_empty()?;
        ensure!(
            is_new || self.resume,
            "{} is not empty: name another folder, or continue with --resume",
            self.out.display()
        );
        plan.names = check_engines(&plan, &called_off)?;
        if !is_new {
            let earlier = folder.plan()?;
            if let Some(setting) = plan.conflict_with(&earlier).or((plan.shard != earlier.shard).then_some("shard")) {
                bail!(
                    "the match in {} differs in its {setting}: resume it with the flags in its match.json",
                    self.out.display()
                );
            }
            plan.names = earlier.names;
        }

        let patience = Patience {
            margin: Duration::from_millis(self.margin.into()),
            untimed: Duration::from_secs(self.timeout.into()),
        };
        let bar = progress_bar(Some(plan.fixtures().count() as u64), "games");
        let summary = Match::open(&plan, &folder)?.run(self.concurrency, patience, &called_off, |summary| {
            bar.set_position(summary.games);
            bar.set_message(summary.headline());
        });
        bar.finish_and_clear();
        let summary = summary.context("the match stopped; its finished games are kept, and --resume continues it")?;
        writeln!(io::stdout(), "{summary}")?;
        ensure!(
            !called_off.load(Ordering::Relaxed),
            "interrupted: the finished games are kept, and --resume continues"
        );
        Ok(())
    }

    fn plan(&self) -> Result<Plan> {
        ensure!(self.engines.len() >= 2, "a match needs at least two engines: give --engine again");
        ensure!(self.sprt.is_none() || self.engines.len() == 2, "--sprt needs exactly two engines");
        let (LimitFlags { tc, movetime, nodes, depth }, rules) = (&self.limit, &self.rules);
        let limit =
            tc.map(Limit::Tc).or(movetime.map(Limit::Movetime)).or(nodes.map(Limit::Nodes)).or(depth.map(Limit::Depth));
        let plan = Plan {
            engines: self.engines.clone(),
            names: Vec::new(),
            gauntlet: self.gauntlet,
            games: self.games.unwrap_or(if self.sprt.is_some() { DEFAULT_SPRT_GAMES } else { DEFAULT_GAMES }).into(),
            limit: limit.unwrap_or(DEFAULT_LIMIT),
            openings: match &self.book {
                Some(path) => OpeningSource::Book(read_book(path)?),
                None => OpeningSource::Random { starts: self.starts()?, seed: self.seed },
            },
            max_plies: rules.max_plies,
            lead_wins_at_max_plies: rules.at_max_plies == "lead",
            draw_without_moves: rules.no_moves == "draw",
            adjudication: Adjudication { resign: rules.resign, draw: rules.draw, draw_after: rules.draw_after },
            sprt: self.sprt,
            shard: self.shard,
        };
        for (engine, spec) in plan.engines.iter().enumerate().filter(|(_, spec)| spec.proto == Protocol::Fenline) {
            let command = Quoted(&spec.cmd);
            ensure!(
                !matches!(plan.limit_of(engine), Limit::Nodes(_)),
                "{command} speaks fenline, which has no limit by nodes"
            );
            ensure!(spec.options.is_empty(), "{command} speaks fenline, which has no options");
        }
        Ok(plan)
    }

    fn starts(&self) -> Result<Vec<String>> {
        let mut starts = Vec::new();
        for name in &self.layouts {
            match name.as_str() {
                "all" => starts.extend(Layout::ALL.iter().map(|layout| layout.position())),
                _ => starts.push(name.parse().context("--layout")?),
            }
        }
        if starts.is_empty() {
            starts.push(Layout::BELGIAN_DAISY.position());
        }
        Ok(starts.iter().map(Position::to_string).collect())
    }
}

fn read_book(path: &Path) -> Result<Vec<String>> {
    let mut input = Input::open(path, ReadOptions::default())?;
    let mut book = Vec::new();
    while let Some(record) = input.next() {
        let record = record.map_err(|error| input.refusal(&error))?;
        let position = record.game().position();
        ensure!(
            !position.legal_moves().is_empty(),
            "{}: line {}: the game is already over there",
            input.name,
            record.line
        );
        book.push(position.to_string());
    }
    ensure!(!book.is_empty(), "{}: the book has no positions", input.name);
    Ok(book)
}

/// Starts each engine once, so that a wrong path or option shows before anything is written. Returns their names.
fn check_engines(plan: &Plan, called_off: &Arc<AtomicBool>) -> Result<Vec<String>> {
    let mut names: Vec<String> = Vec::new();
    for spec in &plan.engines {
        let own_name = match Player::start(spec, &plan.rules(), called_off.clone()) {
            Ok(player) => {
                for (option, _) in spec.options.iter().filter(|(option, _)| !player.identity.has_option(option)) {
                    log::warn!("{} lists no option {}", Quoted(&spec.cmd), Quoted(option));
                }
                let name = player.identity.name.clone();
                player.quit();
                name
            }
            Err(Failure::Forfeit(cause)) => {
                log::warn!("{} {cause}, and will forfeit each game in which it does so", Quoted(&spec.cmd));
                None
            }
            Err(failure) => return Err(failure.into()),
        };
        let file_name = || Path::new(&spec.cmd).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let name = spec.name.clone().or(own_name).unwrap_or_else(file_name);
        let numbered = (2..).map(|nth| format!("{name} ({nth})"));
        names.extend(std::iter::once(name.clone()).chain(numbered).find(|name| !names.contains(name)));
    }
    Ok(names)
}
