use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, Result, ensure};

use super::flags::fraction;
use crate::{
    cli::{
        files::{cannot_write, read_openings},
        shared::{EngineOptions, Jobs, progress_bar},
    },
    engine::{ENGINE_NAME, Engine, options},
    eval::Evaluator,
    rules::{Layout, Position},
    shard::Shard,
    training::{
        datagen::Datagen,
        mix::{GameMix, RuleMix},
        starts::Starts,
        writer::{GameWriter, Origin},
    },
};

const DEFAULT_LEAD_SHARE: f64 = 0.5;
/// Self-play runs searchers of its own, which these options of the engine do not reach.
const OPTIONS_WITHOUT_EFFECT: [&str; 15] = [
    "Hash",
    "Threads",
    "Level",
    "UCI_LimitStrength",
    "UCI_Elo",
    "OwnBook",
    "BookFile",
    "Seed",
    "Notation",
    "Move Overhead",
    "Ponder",
    "UCI_ShowWDL",
    "ShowPoints",
    "MergeMirrors",
    "Clear Hash",
];

/// Plays the engine against itself, and stores the games for `sumito train`.
///
/// The games vary in their length limit, and in whether the leader wins there. If --option sets a rule, such as
/// MaxPlies=200, all games have the rules of the options instead.
///
/// It is safe to kill. Run the same command again to continue, or raise --games for more.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito datagen --out data/first.games --games 5000 --seed 1")]
pub(crate) struct Arguments {
    /// The file to write or continue
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many games, over all shards
    #[arg(long, value_name = "N", default_value_t = 1000)]
    games: u64,
    /// Start no further iteration of a move's search after N nodes
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Open the games from this layout or FEN, or from `all` layouts or the 18 `core` ones; may be repeated
    /// [default: mostly Belgian Daisy]
    #[arg(long = "layout", value_name = "POS", conflicts_with = "book")]
    layouts: Vec<String>,
    /// Start the games from this file's positions, or from the ends of its games
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// The share of the games in which the leader wins at the length limit [default: 0.5]
    #[arg(long, value_name = "S", value_parser = fraction::<f64>)]
    lead_share: Option<f64>,
    /// A network file, or `classic`, that plays one side of some games; may be repeated
    #[arg(long = "opponent", value_name = "FILE", default_value = "classic")]
    opponents: Vec<String>,
    /// The share of the games that have such an opponent
    #[arg(long, value_name = "S", default_value_t = 0.1, value_parser = fraction::<f64>)]
    opponent_share: f64,
    /// The share of the games in which likely moves are often played in place of the best, so that the network also
    /// learns what follows a mistake
    #[arg(long, value_name = "S", default_value_t = 0.25, value_parser = fraction::<f64>)]
    exploring_share: f64,
    /// Decides every random choice; give each file of a data set its own
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Play only every Nth game, from the Ith
    #[arg(long, value_name = "I/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    options: EngineOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let Arguments { nodes, seed, games, shard, opponent_share, exploring_share, .. } = self;
        let engine = self.options.engine()?;
        for name in OPTIONS_WITHOUT_EFFECT.into_iter().filter(|name| self.options.sets(name)) {
            log::warn!("the option {name} has no effect on self-play");
        }
        let load = |name: &String| Evaluator::named(name).with_context(|| format!("cannot load the opponent {name}"));
        let opponents = self.opponents.iter().map(load).collect::<Result<_>>()?;
        let (starts, rules) = (self.starts(&engine)?, self.rules(&engine)?);
        let mix = GameMix { starts, rules, opponents, opponent_share, exploring_share };
        let (settings, pool) = (engine.search_settings(), self.jobs.pool()?);
        let origin = Origin {
            engine: ENGINE_NAME.into(),
            network: settings.evaluator.fingerprint(),
            nodes,
            options: self.options.options,
            starts: if let Starts::Book(book) = &mix.starts { vec![book_fingerprint(book)] } else { self.layouts },
            lead_share: if let RuleMix::Varied { lead_share } = mix.rules { Some(lead_share) } else { None },
            opponents: mix.opponents.iter().map(Evaluator::fingerprint).collect(),
            opponent_share,
            exploring_share,
        };
        let bar = progress_bar(Some(games), "games");
        let positions = GameWriter::open(&self.out, seed).and_then(|writer| {
            writer.record(origin)?;
            Datagen { settings, mix, nodes, seed, games, shard }.run(&pool, writer, |positions| {
                bar.set_message(format!("{positions} positions"));
                bar.inc(1);
            })
        });
        bar.finish_and_clear();
        let positions = positions.with_context(|| cannot_write(&self.out))?;
        Ok(writeln!(io::stdout(), "{} holds {positions} positions", self.out.display())?)
    }

    fn rules(&self, engine: &Engine) -> Result<RuleMix> {
        let rule_options = options::for_rules(&engine.rules());
        let Some((name, _)) = rule_options.iter().find(|(name, _)| self.options.sets(name)) else {
            return Ok(RuleMix::Varied { lead_share: self.lead_share.unwrap_or(DEFAULT_LEAD_SHARE) });
        };
        ensure!(self.lead_share.is_none(), "--lead-share varies the rules, and --option {name} fixes them: give one");
        Ok(RuleMix::Fixed(engine.rules()))
    }

    fn starts(&self, engine: &Engine) -> Result<Starts> {
        if self.options.sets("Layout") {
            let is_alone = self.book.is_none() && self.layouts.is_empty();
            ensure!(is_alone, "--option Layout names the start, and so does --layout or --book: give one");
            return Ok(Starts::Layouts(vec![engine.preferences().layout.position()]));
        }
        if let Some(path) = &self.book {
            return Ok(Starts::Book(
                read_openings(path, None, "")?.iter().map(|opening| *opening.position()).collect(),
            ));
        }
        let mut layouts = Vec::new();
        for name in &self.layouts {
            match name.as_str() {
                "all" => layouts.extend(Layout::ALL.iter().map(|layout| layout.position())),
                "core" => layouts.extend(Layout::CORE.iter().map(|layout| layout.position())),
                _ => layouts.push(name.parse().context("--layout")?),
            }
        }
        ensure!(layouts.iter().all(|start| !start.legal_moves().is_empty()), "--layout: the game is already over");
        Ok(if layouts.is_empty() { Starts::Usual } else { Starts::Layouts(layouts) })
    }
}

fn book_fingerprint(book: &[Position]) -> String {
    let fens: String = book.iter().map(|position| format!("{position}\n")).collect();
    format!("book {:08x}", crc32fast::hash(fens.as_bytes()))
}
