//! The options: their names, what they accept, and what they change.

use std::{ops::RangeInclusive, time::Duration};

use super::level::FULL_STRENGTH;
use crate::{
    eval::Evaluator,
    notation::{Notation, ParsePositionError, Quoted},
    rules::{AtMaxPlies, Layout, MAX_MOVES, NoMoves},
    search::{Line, MAX_THREADS, ResourceError, Score, Searcher, Settings},
};

pub(super) const DEFAULT_HASH: usize = 64;

/// Why an option was not set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct OptionError(String);

#[derive(Clone)]
pub(crate) struct Options {
    pub search: Settings,
    pub hash: usize,
    pub threads: usize,
    pub layout: Layout,
    pub notation: Notation,
    pub level: u8,
    pub seed: u64,
    pub ponder: bool,
    pub show_wdl: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            search: Settings::new(Evaluator::built_in()),
            hash: DEFAULT_HASH,
            threads: 1,
            layout: Layout::STANDARD,
            notation: Notation::default(),
            level: FULL_STRENGTH,
            seed: 0,
            ponder: false,
            show_wdl: false,
        }
    }
}

/// What the searcher must do for an option to take effect.
pub(super) enum Change {
    Hash(usize),
    Threads(usize),
    /// What it has learnt no longer holds.
    Forget,
}

/// The values that an option takes, and its default.
pub(crate) enum Kind {
    Spin {
        default: i64,
        range: RangeInclusive<i64>,
    },
    /// The first choice is the default.
    Combo(Vec<&'static str>),
    /// False by default.
    Check,
    Text {
        default: &'static str,
    },
    Button,
}

/// Every option, in the order that the handshake lists them.
pub(crate) fn catalogue() -> Vec<(&'static str, Kind)> {
    let spin = |default: i64, range| Kind::Spin { default, range };
    let options = vec![
        ("Hash", spin(DEFAULT_HASH as i64, 1..=Searcher::MAX_HASH as i64)),
        ("Threads", spin(1, 1..=MAX_THREADS as i64)),
        ("MultiPV", spin(1, 1..=MAX_MOVES as i64)),
        ("Layout", Kind::Combo(Layout::ALL.iter().map(|layout| layout.name()).collect())),
        ("Notation", Kind::Combo(Notation::ALL.map(Notation::name).to_vec())),
        ("Level", spin(FULL_STRENGTH.into(), 1..=FULL_STRENGTH.into())),
        ("Seed", spin(0, 0..=i32::MAX.into())),
        ("Contempt", spin(0, -1000..=1000)),
        ("Move Overhead", spin(10, 0..=60_000)),
        ("Ponder", Kind::Check),
        ("UCI_ShowWDL", Kind::Check),
        ("EvalFile", Kind::Text { default: Evaluator::BUILT_IN_NAME }),
        ("NoMoves", Kind::Combo(vec!["loss", "draw"])),
        ("MaxPlies", spin(1000, 0..=1_000_000)),
        ("AtMaxPlies", Kind::Combo(vec!["draw", "lead"])),
        ("Clear Hash", Kind::Button),
    ];
    #[cfg(feature = "tune")]
    let options = {
        let mut params = crate::search::params::Params::DEFAULT;
        let tunable =
            params.entries().into_iter().map(|(name, value, _)| (name, spin((*value).into(), -99_999..=99_999)));
        options.into_iter().chain(tunable).collect()
    };
    options
}

impl Kind {
    /// A spin's number, a combo's place among its choices, or a check as 0 or 1.
    fn read(&self, value: &str) -> Result<i64, String> {
        let choose = |choices: &[&str]| {
            let found = choices.iter().position(|choice| choice.eq_ignore_ascii_case(value));
            found
                .map(|nth| nth as i64)
                .ok_or_else(|| format!("expected {}, not {}", choices.join(" or "), Quoted(value)))
        };
        match self {
            Kind::Spin { range, .. } => value.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
                format!("expected a whole number from {} to {}, not {}", range.start(), range.end(), Quoted(value))
            }),
            Kind::Combo(choices) => choose(choices),
            Kind::Check => choose(&["false", "true"]),
            Kind::Text { .. } | Kind::Button => Ok(0),
        }
    }
}

impl Options {
    /// The chances of a win, a draw and a loss, per mille.
    pub fn win_draw_loss(&self, line: &Line) -> [u32; 3] {
        let calibration = self.search.evaluator.calibration();
        let [win, loss] = match line.score {
            Score::Win(_) => [1000, 0],
            Score::Loss(_) => [0, 1000],
            Score::Cp(_) if line.moves.is_empty() => [0, 0],
            Score::Cp(_) => [line.value, -line.value].map(|value| (1000.0 * calibration.win_chance(value)) as u32),
        };
        [win, 1000_u32.saturating_sub(win + loss), loss]
    }

    pub(super) fn set(
        &mut self,
        name: &str,
        value: &str,
        apply: impl FnMut(Change) -> Result<(), ResourceError>,
    ) -> Result<(), OptionError> {
        let essence = |name: &str| name.replace([' ', '\t', '_'], "").to_ascii_lowercase();
        let (catalogue, wanted) = (catalogue(), essence(name));
        let Some((name, kind)) = catalogue.iter().find(|(known, _)| essence(known) == wanted) else {
            let names: Vec<_> = catalogue.iter().map(|&(name, _)| name).collect();
            return Err(OptionError(format!("unknown option {}: expected one of {}", Quoted(name), names.join(", "))));
        };
        self.set_known(name, kind, value.trim(), apply).map_err(|cause| OptionError(format!("{name}: {cause}")))
    }

    fn set_known(
        &mut self,
        name: &str,
        kind: &Kind,
        value: &str,
        mut apply: impl FnMut(Change) -> Result<(), ResourceError>,
    ) -> Result<(), String> {
        let mut apply = |change| apply(change).map_err(|error| error.to_string());
        let number = || kind.read(value);
        let before = (self.search.rules, self.search.contempt);
        let search = &mut self.search;
        match name {
            "Hash" => {
                apply(Change::Hash(number()? as usize))?;
                self.hash = number()? as usize;
            }
            "Threads" => {
                apply(Change::Threads(number()? as usize))?;
                self.threads = number()? as usize;
            }
            "MultiPV" => search.line_count = number()? as usize,
            "Layout" => {
                self.layout =
                    Layout::named(value).ok_or_else(|| ParsePositionError::unknown_layout(value, "").to_string())?;
            }
            "Notation" => self.notation = Notation::named(value)?,
            "Level" => {
                let level = number()? as u8;
                // A low level would otherwise see as far as the searches before it did.
                if std::mem::replace(&mut self.level, level) != level {
                    apply(Change::Forget)?;
                }
            }
            "Seed" => self.seed = number()? as u64,
            "Contempt" => search.contempt = number()? as i32,
            "Move Overhead" => search.move_overhead = Duration::from_millis(number()? as u64),
            "Ponder" => self.ponder = number()? == 1,
            "UCI_ShowWDL" => self.show_wdl = number()? == 1,
            "EvalFile" => {
                search.evaluator =
                    Evaluator::named(value).map_err(|error| format!("cannot load {}: {error}", Quoted(value)))?;
                apply(Change::Forget)?;
            }
            "NoMoves" => search.rules.no_moves = [NoMoves::Loss, NoMoves::Draw][number()? as usize],
            "MaxPlies" => search.rules.max_plies = number()? as u32,
            "AtMaxPlies" => search.rules.at_max_plies = [AtMaxPlies::Draw, AtMaxPlies::Lead][number()? as usize],
            "Clear Hash" => apply(Change::Forget)?,
            #[cfg(feature = "tune")]
            _ => {
                for (_, value, _) in search.params.entries().into_iter().filter(|entry| entry.0 == name) {
                    *value = number()? as i32;
                }
            }
            #[cfg(not(feature = "tune"))]
            _ => return Err("this option cannot be set".into()),
        }
        if (search.rules, search.contempt) == before { Ok(()) } else { apply(Change::Forget) }
    }
}
