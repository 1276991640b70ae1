//! The text after `--engine`.

use std::{io, str::FromStr};

use serde::{Deserialize, Serialize};

use super::time_control::Limit;
use crate::{
    client::{Launch, Protocol},
    notation::{Notation, Quoted},
};

const KEYS: &str = "cmd, arg, name, proto, notation, option.NAME, tc, movetime, nodes or depth";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct EngineSpec {
    /// `self` is this program.
    pub cmd: String,
    pub args: Vec<String>,
    pub name: Option<String>,
    pub proto: Protocol,
    pub notation: String,
    pub options: Vec<(String, String)>,
    /// Its own limit, for odds.
    pub limit: Option<Limit>,
}

impl EngineSpec {
    pub fn launch(&self) -> io::Result<Launch> {
        let program = if self.cmd == "self" { std::env::current_exe()? } else { self.cmd.clone().into() };
        Ok(Launch { program, arguments: self.args.clone(), protocol: self.proto })
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        fn positive<T: FromStr + Default + PartialEq>(key: &str, value: &str) -> Result<T, String> {
            let number = value.parse().ok().filter(|number| *number != T::default());
            number.ok_or_else(|| format!("{key}: expected a whole number from 1, not {}", Quoted(value)))
        }
        match key {
            "cmd" => self.cmd = value.to_owned(),
            "arg" => self.args.push(value.to_owned()),
            "name" => self.name = Some(value.to_owned()).filter(|name| !name.is_empty()),
            "proto" => {
                self.proto = serde_json::from_value(value.to_ascii_lowercase().into())
                    .map_err(|_| format!("proto: expected uci, ugi or fenline, not {}", Quoted(value)))?;
            }
            "notation" => {
                self.notation = value.parse::<Notation>().map_err(|error| error.to_string())?.name().to_owned()
            }
            "tc" => self.limit = Some(Limit::Tc(value.parse().map_err(|cause| format!("tc: {cause}"))?)),
            "movetime" => self.limit = Some(Limit::Movetime(positive(key, value)?)),
            "nodes" => self.limit = Some(Limit::Nodes(positive(key, value)?)),
            "depth" => self.limit = Some(Limit::Depth(positive(key, value)?)),
            _ => {
                let name = key
                    .strip_prefix("option.")
                    .ok_or_else(|| format!("unknown key {}: expected {KEYS}", Quoted(key)))?;
                // A line break would end the `setoption` command, and the rest would be another.
                if name.contains(char::is_control) || value.contains(char::is_control) {
                    return Err(format!("the option {} has a line break or another control character", Quoted(name)));
                }
                self.options.push((name.to_owned(), value.to_owned()));
            }
        }
        Ok(())
    }
}

impl FromStr for EngineSpec {
    type Err = String;

    /// A comma belongs to the value before it unless `key=` follows.
    fn from_str(text: &str) -> Result<EngineSpec, String> {
        let mut fields: Vec<(&str, String)> = Vec::new();
        for part in text.split(',') {
            match (part.split_once('='), fields.last_mut()) {
                (Some((key, value)), _) => fields.push((key.trim(), value.to_owned())),
                (None, Some((_, value))) => *value = format!("{value},{part}"),
                (None, None) => return Err(format!("expected cmd=PATH, not {}", Quoted(part))),
            }
        }
        let mut spec = EngineSpec {
            cmd: String::new(),
            args: Vec::new(),
            name: None,
            proto: Protocol::Uci,
            notation: Notation::default().name().to_owned(),
            options: Vec::new(),
            limit: None,
        };
        fields.iter().try_for_each(|(key, value)| spec.set(key, value))?;
        if spec.cmd.is_empty() { Err("expected cmd=PATH, or cmd=self for this program".to_owned()) } else { Ok(spec) }
    }
}
