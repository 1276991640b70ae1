//! The options by name and text, as one table over the engine's typed setters.

use std::{fmt::Display, time::Duration};

use strum::VariantArray;

use super::{
    facade::Engine,
    setting::{
        CONTEMPT, ELO, HASH, LEVEL, MAX_PLIES, MOVE_OVERHEAD, MULTI_PV, Number, OptionError, SEED, THREADS, VARIETY,
    },
};
use crate::{
    book::Book,
    eval::Evaluator,
    notation::{Notation, Quoted},
    rules::{Layout, Rules},
};

const EVAL_FILE: &str = "EvalFile";
const BOOK_FILE: &str = "BookFile";
const NO_MOVES: &str = "NoMoves";
const AT_MAX_PLIES: &str = "AtMaxPlies";
const REPETITION: &str = "Repetition";

/// The values that an option takes, and its default.
pub(crate) enum Kind {
    Spin(Number),
    /// The first choice is the default.
    Combo(Vec<String>),
    /// False by default.
    Check,
    Text {
        default: &'static str,
    },
    Button,
}

type Setter = Box<dyn Fn(&mut Engine, &str) -> Result<(), OptionError>>;

pub(crate) struct NamedOption {
    pub name: &'static str,
    pub kind: Kind,
    set: Setter,
}

/// Every option, in the order that the handshake lists them. `first_hash` is the size of the table that the engine started
/// with, which is less than usual if memory was short.
pub(crate) fn catalogue(first_hash: usize) -> Vec<NamedOption> {
    let mut options = vec![
        spin(Number { default: first_hash as i64, ..HASH }, |engine, mebibytes| engine.set_hash(mebibytes as usize)),
        spin(THREADS, |engine, threads| engine.set_threads(threads as usize)),
        spin(MULTI_PV, |engine, lines| engine.set_multi_pv(lines as usize)),
        combo("Layout", Layout::ALL.iter().map(|layout| layout.name()), |engine, name| {
            engine.preferences_mut().layout = name.parse::<Layout>().map_err(|error| error.to_string())?;
            Ok(())
        }),
        combo("Notation", Notation::ALL.iter().map(|notation| notation.name()), |engine, name| {
            engine.preferences_mut().notation = name.parse::<Notation>().map_err(|error| error.to_string())?;
            Ok(())
        }),
        spin(LEVEL, |engine, level| engine.set_level(level as u8)),
        check("UCI_LimitStrength", Engine::set_limit_strength),
        spin(ELO, |engine, elo| engine.set_elo(elo as u32)),
        check("OwnBook", Engine::set_own_book),
        NamedOption { name: BOOK_FILE, kind: Kind::Text { default: Book::BUILT_IN_NAME }, set: Box::new(load_book) },
        spin(VARIETY, |engine, centi_marbles| engine.set_variety(centi_marbles as i32)),
        spin(SEED, |engine, seed| {
            engine.set_seed(seed as u64);
            Ok(())
        }),
        spin(CONTEMPT, |engine, centi_marbles| engine.set_contempt(centi_marbles as i32)),
        spin(MOVE_OVERHEAD, |engine, time| engine.set_move_overhead(Duration::from_millis(time as u64))),
        check("Ponder", |engine, on| engine.preferences_mut().ponder = on),
        check("UCI_ShowWDL", |engine, on| engine.preferences_mut().show_wdl = on),
        check("ShowPoints", |engine, on| engine.preferences_mut().show_points = on),
        check("UCI_AnalyseMode", Engine::set_analysis_mode),
        check("MergeMirrors", Engine::set_merge_mirrors),
        NamedOption { name: EVAL_FILE, kind: Kind::Text { default: Evaluator::BUILT_IN_NAME }, set: Box::new(load) },
        rule(NO_MOVES, |rules| &mut rules.no_moves),
        spin(MAX_PLIES, |engine, plies| {
            engine.set_rules(Rules { max_plies: plies as u32, ..engine.rules() });
            Ok(())
        }),
        rule(AT_MAX_PLIES, |rules| &mut rules.at_max_plies),
        rule(REPETITION, |rules| &mut rules.repetition),
        button("Clear Hash", Engine::new_game),
    ];
    if cfg!(target_family = "wasm") {
        options.retain(|option| ![THREADS.name, EVAL_FILE, BOOK_FILE].contains(&option.name));
    }
    #[cfg(feature = "tune")]
    options.extend(tunable());
    options
}

/// The options, with their values, that make an engine play by these rules.
pub(crate) fn for_rules(rules: &Rules) -> [(&'static str, String); 4] {
    [
        (MAX_PLIES.name, rules.max_plies.to_string()),
        (AT_MAX_PLIES, rules.at_max_plies.to_string()),
        (NO_MOVES, rules.no_moves.to_string()),
        (REPETITION, rules.repetition.to_string()),
    ]
}

/// Names of options match whatever their letter case, spaces and underscores.
pub(crate) fn is_same_option(name: &str, other: &str) -> bool {
    let letters = |name: &str| name.replace([' ', '\t', '_'], "").to_ascii_lowercase();
    letters(name) == letters(other)
}

impl Engine {
    /// Sets one of the protocol's options, by its name in any letter case.
    ///
    /// # Errors
    /// If there is no such option, or it cannot take the value. Nothing has changed then.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let options = catalogue(self.hash());
        match options.iter().find(|option| is_same_option(option.name, name)) {
            Some(option) => (option.set)(self, value.trim()),
            None => Err(OptionError::Unknown {
                name: name.to_owned(),
                known: options.iter().map(|option| option.name).collect(),
            }),
        }
    }
}

fn spin(number: Number, set: impl Fn(&mut Engine, i64) -> Result<(), OptionError> + 'static) -> NamedOption {
    let (name, kind) = (number.name, Kind::Spin(number.clone()));
    NamedOption { name, kind, set: Box::new(move |engine, text| set(engine, number.read(text)?)) }
}

/// An option whose setter reads the text itself, and may give the cause of a refusal.
fn worded(
    name: &'static str,
    kind: Kind,
    set: impl Fn(&mut Engine, &str) -> Result<(), String> + 'static,
) -> NamedOption {
    let refusal = move |cause| OptionError::Value { option: name, cause };
    NamedOption { name, kind, set: Box::new(move |engine, text| set(engine, text).map_err(refusal)) }
}

fn combo(
    name: &'static str,
    choices: impl IntoIterator<Item = impl Display>,
    set: impl Fn(&mut Engine, &str) -> Result<(), String> + 'static,
) -> NamedOption {
    worded(name, Kind::Combo(choices.into_iter().map(|choice| choice.to_string()).collect()), set)
}

fn check(name: &'static str, set: fn(&mut Engine, bool)) -> NamedOption {
    worded(name, Kind::Check, move |engine, text| choose(&[false, true], text).map(|on| set(engine, on)))
}

fn button(name: &'static str, press: fn(&mut Engine)) -> NamedOption {
    worded(name, Kind::Button, move |engine, _| {
        press(engine);
        Ok(())
    })
}

fn rule<T: VariantArray + Copy + Display>(name: &'static str, field: fn(&mut Rules) -> &mut T) -> NamedOption {
    combo(name, T::VARIANTS, move |engine, text| {
        let mut rules = engine.rules();
        *field(&mut rules) = choose(T::VARIANTS, text)?;
        engine.set_rules(rules);
        Ok(())
    })
}

/// The choice that displays as `text`, in any letter case.
pub(crate) fn choose<T: Copy + Display>(choices: &[T], text: &str) -> Result<T, String> {
    let names: Vec<_> = choices.iter().map(T::to_string).collect();
    let found = names.iter().position(|name| name.eq_ignore_ascii_case(text));
    found.map(|nth| choices[nth]).ok_or_else(|| format!("expected {}, not {}", names.join(" or "), Quoted(text)))
}

fn load(engine: &mut Engine, name: &str) -> Result<(), OptionError> {
    let evaluator = Evaluator::named(name).map_err(|cause| OptionError::Network { path: name.to_owned(), cause })?;
    engine.set_evaluator(evaluator);
    Ok(())
}

fn load_book(engine: &mut Engine, name: &str) -> Result<(), OptionError> {
    engine.set_book(Book::named(name).map_err(|cause| OptionError::Book { path: name.to_owned(), cause })?);
    Ok(())
}

#[cfg(feature = "tune")]
fn tunable() -> Vec<NamedOption> {
    let mut params = crate::search::params::Params::DEFAULT;
    let options = params.entries().into_iter().enumerate().map(|(nth, (name, value, _))| {
        spin(Number { name, default: (*value).into(), range: -99_999..=99_999 }, move |engine, value| {
            *engine.params_mut().entries()[nth].1 = value as i32;
            Ok(())
        })
    });
    options.collect()
}
