//! A whole event in one TOML file, whose keys are the flags of `sumito match`.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use clap::{
    ArgAction, Args, Command, FromArgMatches,
    error::{ContextKind, ContextValue, ErrorKind},
};
use encoding_rs_io::DecodeReaderBytes;
use toml::{Table, Value};

use super::settings::{Layer, Settings};
use crate::{
    notation::Quoted,
    tournament::spec::{KeyError, Keys},
};

const MAX_BYTES: u64 = 1 << 20;

/// Reads an event file. Relative paths in it start from the file's folder.
pub(super) fn read(path: &Path) -> Result<Layer> {
    let read = || -> Result<Layer> {
        let text = io::read_to_string(DecodeReaderBytes::new(File::open(path)?).take(MAX_BYTES + 1))?;
        ensure!(text.len() as u64 <= MAX_BYTES, "an event's file can have at most 1 MiB");
        let mut settings = settings(text.parse()?)?;
        let folder = path.parent().unwrap_or(Path::new(""));
        for path in [&mut settings.out, &mut settings.log, &mut settings.openings.book].into_iter().flatten() {
            *path = folder.join(&path);
        }
        Ok(Layer { settings, home: std::path::absolute(folder.join("."))? })
    };
    read().with_context(|| path.display().to_string())
}

fn settings(mut table: Table) -> Result<Settings> {
    let (engines, each) = (key_tables(&mut table, "engine")?, key_tables(&mut table, "each")?);
    let entrants = key_tables(&mut table, "join")?;
    let mut command = Settings::augment_args(Command::new("")).no_binary_name(true).disable_help_flag(true);
    let mut words = Vec::new();
    for (key, value) in &table {
        words.extend(flag_words(&command, key, value)?);
    }
    let matches = command.try_get_matches_from_mut(words).map_err(|error| explain(&command, &error))?;
    let mut settings = Settings::from_arg_matches(&matches)?;
    (settings.engines, settings.join, settings.each) = (engines, entrants, each);
    Ok(settings)
}

/// Words an error of the command-line parser in terms of the file's keys.
fn explain(command: &Command, error: &clap::Error) -> Error {
    let context = |kind| match error.get(kind) {
        Some(ContextValue::Strings(texts)) => texts.clone(),
        other => Vec::from_iter(other.map(ToString::to_string)),
    };
    let keys = |kind| {
        let named = command.get_arguments().filter(|flag| context(kind).contains(&flag.to_string()));
        named.filter_map(|flag| flag.get_long()).collect::<Vec<_>>().join(" or ")
    };
    let key = keys(ContextKind::InvalidArg);
    if error.kind() == ErrorKind::ArgumentConflict {
        return anyhow!("{key} cannot be used with {}", keys(ContextKind::PriorArg));
    }
    let cause = match (std::error::Error::source(error), context(ContextKind::ValidValue).as_slice()) {
        (Some(cause), _) => cause.to_string(),
        (None, []) => "expected a value".to_owned(),
        (None, choices) => format!("expected {}", choices.join(" or ")),
    };
    anyhow!("{key}: invalid value {}: {cause}", Quoted(&context(ContextKind::InvalidValue).concat()))
}

/// What the command line would have in place of a key.
fn flag_words(command: &Command, key: &str, value: &Value) -> Result<Vec<String>> {
    let Some(flag) = command.get_arguments().find(|flag| flag.get_long() == Some(key)) else {
        let known: Vec<_> = command.get_arguments().filter_map(|flag| flag.get_long()).collect();
        bail!("unknown key {}: expected one of {}", Quoted(key), known.join(", "));
    };
    Ok(match (flag.get_action(), value) {
        (ArgAction::SetTrue, &Value::Boolean(is_set)) => Vec::from_iter(is_set.then(|| format!("--{key}"))),
        (ArgAction::SetTrue, _) => bail!("{key}: expected true or false"),
        (ArgAction::Append, _) => texts(key, value)?.iter().map(|text| format!("--{key}={text}")).collect(),
        _ => vec![format!("--{key}={}", texts(key, value)?.join(","))],
    })
}

/// A value, or each of an array's, as it would be typed.
fn texts(key: &str, value: &Value) -> Result<Vec<String>> {
    let text = |value: &Value| match value {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        Value::Boolean(truth) => Ok(truth.to_string()),
        Value::Datetime(date) => Ok(date.to_string()),
        Value::Array(_) | Value::Table(_) => bail!("{}: expected text or a number", Quoted(key).bare()),
    };
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(text).collect()
}

/// Takes out a table of an engine's keys, or an array of them.
fn key_tables(table: &mut Table, name: &str) -> Result<Vec<Keys>> {
    let values = match table.remove(name) {
        Some(Value::Array(values)) => values,
        other => Vec::from_iter(other),
    };
    let place = |nth: usize| if values.len() == 1 { name.to_owned() } else { format!("{name} {}", nth + 1) };
    values.iter().enumerate().map(|(nth, value)| keys(value).with_context(|| place(nth))).collect()
}

fn keys(value: &Value) -> Result<Keys> {
    let table = match value {
        Value::Table(table) => table,
        Value::String(text) => return Ok(text.parse()?),
        _ => bail!("expected a table of keys"),
    };
    let mut pairs = Vec::new();
    for (key, value) in table {
        let entries = match value {
            Value::Table(options) => options.iter().map(|(name, value)| (format!("{key}.{name}"), value)).collect(),
            _ => vec![(key.clone(), value)],
        };
        for (key, value) in entries {
            ensure!(
                key == "arg" || !value.is_array(),
                "{}: expected one value; only arg takes a list",
                Quoted(&key).bare()
            );
            pairs.extend(texts(&key, value)?.into_iter().map(|text| (key.clone(), text)));
        }
    }
    // In TOML, a key that is meant for the whole event and stands below a table belongs to that table.
    Keys::new(pairs).map_err(|cause| match cause {
        KeyError::Unknown(_) => anyhow!("{cause}. The event's own keys go above the first table"),
        KeyError::Value(_) => cause.into(),
    })
}
