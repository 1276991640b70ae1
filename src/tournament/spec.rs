//! An engine's set-up, and the `key=value` pairs that describe it.

use std::{
    collections::BTreeMap,
    env, io,
    path::{Path, PathBuf},
    str::FromStr,
};

use serde::{Deserialize, Serialize};

use super::{checksum::Checksum, time_control::Limit};
use crate::{
    client::{Launch, Protocol, codingame},
    engine::options::choose,
    notation::{Notation, Quoted},
};

const KEYS: &str = "cmd, arg, name, proto, notation, option.NAME, dir, stderr, ponder, tc, movetime, nodes or depth";

#[derive(Debug, thiserror::Error)]
pub(crate) enum KeyError {
    #[error("unknown key {}: expected {KEYS}", Quoted(.0))]
    Unknown(String),
    #[error("{0}")]
    Value(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct EngineSpec {
    /// `self` is this program.
    pub cmd: String,
    pub args: Vec<String>,
    pub name: Option<String>,
    pub proto: Protocol,
    pub notation: String,
    pub options: Vec<(String, String)>,
    /// A limit that replaces the match's for this engine, to give odds.
    pub limit: Option<Limit>,
    #[serde(default)]
    pub ponder: bool,
    pub dir: Option<String>,
    pub stderr: Option<String>,
    /// The folder that its relative paths start from, so that a match resumes from anywhere.
    pub home: Option<String>,
    /// The content of its files when the match began, by their names in its keys. `None` in a folder of Sumito 0.1.0.
    pub checksums: Option<BTreeMap<String, Checksum>>,
}

impl EngineSpec {
    /// Applies the keys of `shared` and then `own`. Shared options and pondering skip protocols that have neither.
    pub fn new(own: &Keys, shared: &[Keys], home: &Path) -> Result<EngineSpec, KeyError> {
        let mut spec = EngineSpec { home: home.to_str().map(str::to_owned), ..EngineSpec::blank() };
        shared.iter().chain([own]).try_for_each(|keys| spec.set_all(keys))?;
        if spec.proto.dialect().is_none() {
            (spec.options, spec.ponder) = (Vec::new(), false);
            own.0.iter().filter(|(key, _)| key != "arg").try_for_each(|(key, value)| spec.set(key, value))?;
        }
        if spec.cmd.is_empty() {
            Err(KeyError::Value("expected cmd=PATH, or cmd=self for this program".to_owned()))
        } else {
            Ok(spec)
        }
    }

    fn blank() -> EngineSpec {
        EngineSpec {
            cmd: String::new(),
            args: Vec::new(),
            name: None,
            proto: Protocol::UCI,
            notation: Notation::default().name().to_owned(),
            options: Vec::new(),
            limit: None,
            ponder: false,
            dir: None,
            stderr: None,
            home: None,
            checksums: None,
        }
    }

    fn home(&self) -> PathBuf {
        // On another machine the home may be missing, and then the current folder stands in.
        self.home.as_ref().map(PathBuf::from).filter(|home| home.is_dir()).unwrap_or_else(|| ".".into())
    }

    pub fn stderr_path(&self) -> Option<PathBuf> {
        self.stderr.as_ref().map(|path| self.home().join(path))
    }

    pub fn launch(&self) -> io::Result<Launch> {
        let home = self.home();
        let directory = self.dir.as_ref().map_or_else(|| home.clone(), |dir| home.join(dir));
        if !directory.is_dir() {
            return Err(io::Error::other(format!("there is no folder {}", directory.display())));
        }
        let program = match Path::new(&self.cmd) {
            _ if self.cmd == "self" => env::current_exe()?,
            bare if bare.components().count() == 1 => bare.to_owned(),
            path => std::path::absolute(directory.join(path))?,
        };
        Ok(Launch {
            arguments: self.args.clone(),
            protocol: self.proto,
            directory: Some(directory),
            stderr: self.stderr_path(),
            ..Launch::new(program)
        })
    }

    /// The limit that replaces the match's, if any. A CodinGame bot cannot be told a limit, so it has CodinGame's.
    pub fn own_limit(&self) -> Option<Limit> {
        self.limit.or((self.proto == Protocol::CodinGame).then_some(Limit::Movetime(codingame::MOVE_TIME)))
    }

    pub fn sets_option(&self, name: &str) -> bool {
        self.options.iter().any(|(set, _)| set.eq_ignore_ascii_case(name))
    }

    /// Whether the two are the same program with the same settings, their limits aside.
    pub fn is_set_up_like(&self, other: &EngineSpec) -> bool {
        let set_up = |spec: &EngineSpec| {
            let mut options: Vec<_> = spec.options.iter().map(|(name, to)| (name.to_lowercase(), to.clone())).collect();
            options.sort();
            (spec.cmd.clone(), spec.args.clone(), spec.dir.clone(), spec.proto, spec.ponder, options)
        };
        set_up(self) == set_up(other)
    }

    /// Whether the two also have the same limit and were given the same name.
    pub fn is_same_entry(&self, other: &EngineSpec) -> bool {
        self.is_set_up_like(other) && (self.limit, &self.name) == (other.limit, &other.name)
    }

    fn set_all(&mut self, keys: &Keys) -> Result<(), KeyError> {
        keys.0.iter().try_for_each(|(key, value)| self.set(key, value))
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), KeyError> {
        fn positive<T: FromStr + Default + PartialEq>(value: &str) -> Result<T, String> {
            let number = value.parse().ok().filter(|number| *number != T::default());
            number.ok_or_else(|| format!("expected a whole number from 1, not {}", Quoted(value)))
        }
        let text = Some(value.to_owned()).filter(|text| !text.is_empty());
        let named = |cause| KeyError::Value(format!("{key}: {cause}"));
        match key {
            "cmd" => self.cmd = value.to_owned(),
            "arg" => self.args.push(value.to_owned()),
            "name" => self.name = text,
            "dir" => self.dir = text,
            "stderr" => self.stderr = text,
            "proto" => self.proto = choose(&Protocol::ALL, value).map_err(named)?,
            "ponder" => self.ponder = choose(&[true, false], value).map_err(named)?,
            "notation" => {
                self.notation = value.parse::<Notation>().map_err(|error| named(error.to_string()))?.to_string()
            }
            "tc" => self.limit = Some(Limit::Tc(value.parse().map_err(|cause: &str| named(cause.to_owned()))?)),
            "movetime" => self.limit = Some(Limit::Movetime(positive(value).map_err(named)?)),
            "nodes" => self.limit = Some(Limit::Nodes(positive(value).map_err(named)?)),
            "depth" => self.limit = Some(Limit::Depth(positive(value).map_err(named)?)),
            _ => {
                let name = key.strip_prefix("option.").ok_or_else(|| KeyError::Unknown(key.to_owned()))?;
                // A line break would end the `setoption` command, and the rest would be another.
                if name.contains(char::is_control) || value.contains(char::is_control) {
                    let cause = format!("the option {} has a line break or another control character", Quoted(name));
                    return Err(KeyError::Value(cause));
                }
                self.options.retain(|(earlier, _)| !earlier.eq_ignore_ascii_case(name));
                self.options.push((name.to_owned(), value.to_owned()));
            }
        }
        Ok(())
    }
}

/// The `key=value` pairs of an `--engine`, each of which has been checked.
#[derive(Clone, Debug)]
pub(crate) struct Keys(Vec<(String, String)>);

impl Keys {
    pub fn new(pairs: Vec<(String, String)>) -> Result<Keys, KeyError> {
        let keys = Keys(pairs);
        EngineSpec::blank().set_all(&keys).map(|()| keys)
    }
}

impl FromStr for Keys {
    type Err = KeyError;

    /// A comma belongs to the value before it unless `key=` follows. A first word with no key is the `cmd`.
    fn from_str(text: &str) -> Result<Keys, KeyError> {
        let mut pairs: Vec<(String, String)> = Vec::new();
        for part in text.split(',') {
            match (part.split_once('='), pairs.last_mut()) {
                (Some((key, value)), _) => pairs.push((key.trim().to_owned(), value.to_owned())),
                (None, Some((_, value))) => *value = format!("{value},{part}"),
                (None, None) => pairs.push(("cmd".to_owned(), part.to_owned())),
            }
        }
        Keys::new(pairs)
    }
}

#[cfg(test)]
pub(super) fn spec(text: &str) -> EngineSpec {
    EngineSpec::new(&text.parse().unwrap(), &[], Path::new(".")).unwrap()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_engines_own_keys_come_after_the_shared_ones() {
        let each = ["option.Hash=8,option.Level=2,nodes=5,ponder=true,arg=-q".parse().unwrap()];
        let with_each = |own: &str| EngineSpec::new(&own.parse().unwrap(), &each, Path::new(".")).unwrap();
        assert_eq!(
            with_each("a,option.hash=4,depth=2"),
            spec("cmd=a,arg=-q,option.Level=2,option.hash=4,depth=2,ponder=true")
        );
        assert_eq!(with_each("b,proto=CodinGame,arg=x"), spec("cmd=b,proto=codingame,arg=-q,arg=x,nodes=5"));
    }
}
