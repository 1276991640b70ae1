//! The flags that describe a match, and the plan that they make.

use std::{fmt::Display, path::PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{
    builder::{PossibleValuesParser, TypedValueParser},
    value_parser,
};
use strum::VariantArray;

use super::book;
use crate::{
    cli::shared::thread_count,
    engine::options::choose,
    rules::{AtMaxPlies, Layout, NoMoves, Repetition},
    shard::Shard,
    tournament::{
        adjudication::Threshold,
        openings::{Imbalance, OpeningSource},
        plan::Plan,
        spec::{EngineSpec, Keys},
        sprt::Sprt,
        time_control::{Limit, TimeControl},
    },
};

const DEFAULT_SPRT_GAMES: u64 = 100_000;
const ALL_LAYOUTS: &str = "all";

/// No flag has a default here, so that one that is left out keeps its value from the event file or the stored match.
#[derive(clap::Args)]
pub(super) struct Settings {
    /// cmd=PATH, or cmd=self; then any of arg=A, name=N, proto=uci|ugi|fenline|steinbeisser|codingame, notation=N,
    /// option.NAME=VALUE, dir=DIR, stderr=FILE, ponder=true, and its own tc, movetime, nodes or depth, parted by commas
    #[arg(long = "engine", value_name = "SPEC")]
    pub engines: Vec<Keys>,
    /// With --resume, a late entrant, with the keys of --engine; it first catches up on the openings already played
    #[arg(long, value_name = "SPEC")]
    pub join: Vec<Keys>,
    /// Keys for every engine, which its own override
    #[arg(long, value_name = "SPEC")]
    pub each: Vec<Keys>,
    /// The folder for games.apgn and summary.json
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The name in each game's Event tag and on the report's page
    #[arg(long, value_name = "NAME")]
    event: Option<String>,
    /// Games for each pairing; each opening is played with both colours [default: 100, or 100000 with --sprt]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=10_000_000))]
    games: Option<u64>,
    /// The first engine plays each of the others, in place of a round robin
    #[arg(long)]
    gauntlet: bool,
    /// Games to play at once [default: 1]
    #[arg(long, value_name = "N", value_parser = thread_count)]
    concurrency: Option<usize>,
    /// Stop once the first engine is shown to be ELO0 or ELO1 stronger; then any of alpha=A and beta=B, the error
    /// rates (0.05), and model=logistic|normalized, parted by commas
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Play only every Nth pair of games, from the Ith
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Add every line to and from the engines to this file
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Limits (100 ms a move by default)")]
    limits: LimitFlags,
    #[command(flatten, next_help_heading = "Openings")]
    pub openings: OpeningFlags,
    #[command(flatten, next_help_heading = "Rules")]
    rules: RuleFlags,
}

#[derive(clap::Args)]
struct LimitFlags {
    /// A clock, in seconds: 10+0.1 with an increment, 360d2 with a delay, 40/60 for each 40 moves
    #[arg(long, group = "limit", value_name = "TC")]
    tc: Option<TimeControl>,
    /// Milliseconds a move
    #[arg(long, group = "limit", value_name = "MS", value_parser = value_parser!(u32).range(1..))]
    movetime: Option<u32>,
    /// Nodes a move
    #[arg(long, group = "limit", value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Plies of search a move
    #[arg(long, group = "limit", value_name = "D", value_parser = value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Milliseconds that an engine may fall behind its clock or --movetime in one game [default: 1000]
    #[arg(long, value_name = "MS")]
    margin: Option<u32>,
    /// Seconds that a move may take under --nodes or --depth [default: 60]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u32>,
    /// Let engines think on the foe's time; the same as --each ponder=true
    #[arg(long)]
    ponder: bool,
}

#[derive(clap::Args)]
pub(super) struct OpeningFlags {
    /// A file of positions, lines of moves or games, played in order
    #[arg(long, value_name = "FILE")]
    pub book: Option<PathBuf>,
    /// Cut each of the book's lines and games to N plies, and keep one of those that then reach the same position
    #[arg(long, value_name = "N")]
    book_plies: Option<usize>,
    /// Play the book in an order that the seed decides
    #[arg(long)]
    shuffle: bool,
    /// Make the openings from this layout or FEN, or from `all` layouts or the 18 `core` ones in turn; may be repeated
    /// [default: belgian-daisy]
    #[arg(long = "layout", value_name = "POS", conflicts_with = "book")]
    layouts: Vec<String>,
    /// Make openings that favour one side by LOW to HIGH centi-marbles, such as 70,130, for fewer draws
    #[arg(long, value_name = "LOW,HIGH", conflicts_with = "book")]
    imbalance: Option<Imbalance>,
    /// Decides the openings, and each game's Seed for engines that list that option [default: 1]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

#[derive(clap::Args)]
struct RuleFlags {
    /// End a game after N plies, the opening's included; 0 for no limit [default: 1000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=1_000_000))]
    max_plies: Option<u32>,
    /// How it ends then: drawn, or won by more ejections [default: draw]
    #[arg(long, value_name = "HOW", value_parser = one_of::<AtMaxPlies>())]
    at_max_plies: Option<AtMaxPlies>,
    /// What having no legal move means [default: loss]
    #[arg(long, value_name = "HOW", value_parser = one_of::<NoMoves>())]
    no_moves: Option<NoMoves>,
    /// What a position's third occurrence means [default: draw]
    #[arg(long, value_name = "HOW", value_parser = one_of::<Repetition>())]
    repetition: Option<Repetition>,
    /// End a game when both engines have put one side CP ahead for MOVES moves
    #[arg(long, value_name = "CP,MOVES")]
    resign: Option<Threshold>,
    /// Draw a game when both engines have scored it within CP for MOVES moves
    #[arg(long, value_name = "CP,MOVES")]
    draw: Option<Threshold>,
    /// Let --draw end no game before N plies, the opening's included [default: 100]
    #[arg(long, value_name = "N")]
    draw_after: Option<u64>,
    /// End a game once N plies in a row are played with no ejection
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    standoff: Option<u32>,
    /// How it ends then [default: as --at-max-plies]
    #[arg(long, value_name = "HOW", value_parser = one_of::<AtMaxPlies>())]
    at_standoff: Option<AtMaxPlies>,
}

fn one_of<T: VariantArray + Copy + Display + Send + Sync>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::VARIANTS.iter().map(T::to_string)).try_map(|word| choose(T::VARIANTS, &word))
}

/// Settings from the command line or from a file.
pub(super) struct Layer {
    pub settings: Settings,
    /// The folder that its engines' paths start from.
    pub home: PathBuf,
}

/// Applies the layers in order to the plan that is being resumed, or else to the default plan.
pub(super) fn plan(layers: &[Layer], earlier: Option<&Plan>) -> Result<Plan> {
    let (mut plan, all) = (earlier.cloned().unwrap_or_default(), || layers.iter().map(|layer| &layer.settings));
    if plan.sprt.is_none() && all().any(|settings| settings.sprt.is_some()) {
        plan.games = DEFAULT_SPRT_GAMES;
    }
    set_engines(&mut plan, layers)?;
    let book_plies = all().rev().find_map(|settings| settings.openings.book_plies);
    ensure!(
        book_plies.is_none() || all().any(|settings| settings.openings.book.is_some()),
        "--book-plies needs a --book"
    );
    for settings in all() {
        settings.apply(&mut plan);
        settings.openings.apply(&mut plan, book_plies, earlier)?;
    }
    let had_standoff = earlier.is_some_and(|earlier| earlier.adjudication.standoff.is_some());
    match all().rev().find_map(|settings| settings.rules.at_standoff) {
        Some(_) if plan.adjudication.standoff.is_none() => bail!("--at-standoff needs --standoff"),
        None if had_standoff || plan.adjudication.standoff.is_none() => {}
        ending => {
            plan.adjudication.lead_wins_at_standoff = ending.unwrap_or(plan.rules.at_max_plies) == AtMaxPlies::Lead
        }
    }
    Ok(plan)
}

/// The layers' engines, if they have any, replace the plan's, and their late entrants are added.
fn set_engines(plan: &mut Plan, layers: &[Layer]) -> Result<()> {
    let ponders = layers.iter().any(|layer| layer.settings.limits.ponder);
    let mut shared = Vec::from_iter(ponders.then(|| "ponder=true".parse()).transpose()?);
    shared.extend(layers.iter().flat_map(|layer| layer.settings.each.iter().cloned()));
    let specs = |list: fn(&Settings) -> &[Keys]| -> Result<Vec<_>> {
        let described = layers.iter().flat_map(|layer| list(&layer.settings).iter().map(|keys| (keys, &layer.home)));
        described
            .zip(1..)
            .map(|((keys, home), nth)| EngineSpec::new(keys, &shared, home).with_context(|| format!("engine {nth}")))
            .collect()
    };
    let (engines, entrants) = (specs(|settings| &settings.engines)?, specs(|settings| &settings.join)?);
    ensure!(
        shared.is_empty() || !engines.is_empty() || !entrants.is_empty(),
        "--each and --ponder need the engines too: give --engine for each"
    );
    if !engines.is_empty() {
        // The flags that began a match still resume it after others have joined.
        let founders = plan.stages.first().map_or(plan.engines.len(), |stage| stage.engines);
        let joined = plan.engines.iter().skip(engines.len()).filter(|_| engines.len() >= founders).cloned().collect();
        plan.engines = [engines, joined].concat();
    }
    for entrant in entrants {
        // The command that added an engine can be run again.
        if !plan.engines.iter().any(|known| known.is_same_entry(&entrant)) {
            plan.engines.push(entrant);
        }
    }
    Ok(())
}

fn set<T>(setting: &mut T, given: Option<impl Into<T>>) {
    if let Some(given) = given {
        *setting = given.into();
    }
}

impl Settings {
    fn apply(&self, plan: &mut Plan) {
        set(&mut plan.event, self.event.clone());
        set(&mut plan.games, self.games);
        plan.gauntlet |= self.gauntlet;
        set(&mut plan.concurrency, self.concurrency);
        set(&mut plan.sprt, self.sprt);
        set(&mut plan.shard, self.shard);

        let LimitFlags { tc, movetime, nodes, depth, margin, timeout, .. } = self.limits;
        let timed = tc.map(Limit::Tc).or(movetime.map(Limit::Movetime));
        set(&mut plan.limit, timed.or(nodes.map(Limit::Nodes)).or(depth.map(Limit::Depth)));
        set(&mut plan.timeouts.margin, margin);
        set(&mut plan.timeouts.timeout, timeout);

        set(&mut plan.rules.max_plies, self.rules.max_plies);
        set(&mut plan.rules.at_max_plies, self.rules.at_max_plies);
        set(&mut plan.rules.no_moves, self.rules.no_moves);
        set(&mut plan.rules.repetition, self.rules.repetition);
        set(&mut plan.adjudication.resign, self.rules.resign);
        set(&mut plan.adjudication.draw, self.rules.draw);
        set(&mut plan.adjudication.draw_after, self.rules.draw_after);
        set(&mut plan.adjudication.standoff, self.rules.standoff);
    }
}

impl OpeningFlags {
    fn apply(&self, plan: &mut Plan, book_plies: Option<usize>, earlier: Option<&Plan>) -> Result<()> {
        set(&mut plan.seed, self.seed);
        plan.shuffle |= self.shuffle;
        if let Some(path) = &self.book {
            plan.openings = book::read(path, book_plies, earlier.map(|earlier| &earlier.openings))?;
        } else if !self.layouts.is_empty() || self.imbalance.is_some() {
            if matches!(plan.openings, OpeningSource::Book(_)) {
                (plan.openings, plan.shuffle) = (Plan::default().openings, self.shuffle);
            }
            if let OpeningSource::Random { starts, imbalance } = &mut plan.openings {
                set(imbalance, self.imbalance);
                set(starts, (!self.layouts.is_empty()).then(|| self.starts(earlier)).transpose()?);
            }
        }
        Ok(())
    }

    /// Layouts are only ever added at the end. For a stored match, `all` means those that there were when it began.
    fn starts(&self, earlier: Option<&Plan>) -> Result<Vec<String>> {
        let alls = self.layouts.iter().filter(|name| *name == ALL_LAYOUTS).count();
        let layouts_then = earlier.and_then(|earlier| match &earlier.openings {
            OpeningSource::Random { starts, .. } => {
                starts.len().checked_sub(self.layouts.len() - alls)?.checked_div(alls)
            }
            OpeningSource::Book(_) => None,
        });
        let all =
            Layout::ALL.iter().take(layouts_then.filter(|&count| count >= Layout::CORE.len()).unwrap_or(usize::MAX));
        let mut starts = Vec::new();
        for name in &self.layouts {
            match name.as_str() {
                ALL_LAYOUTS => starts.extend(all.clone().map(|layout| layout.position())),
                "core" => starts.extend(Layout::CORE.iter().map(|layout| layout.position())),
                _ => starts.push(name.parse().context("--layout")?),
            }
        }
        Ok(starts.iter().map(ToString::to_string).collect())
    }
}
