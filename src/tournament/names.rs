//! What the records call each engine.

use std::{collections::HashMap, path::Path};

use unicode_normalization::UnicodeNormalization;

use super::spec::EngineSpec;
use crate::notation::Quoted;

/// Unicode can write `ë` as one character or as two, and both are to name the same player.
pub(super) fn normalized(name: &str) -> String {
    name.nfc().collect()
}

/// Warns of names that differ only in case, since they may be one player whose results are being split.
pub(super) fn warn_of_case<'a>(names: impl IntoIterator<Item = &'a String>) {
    let mut seen = HashMap::new();
    for name in names {
        if let Some(earlier) = seen.insert(name.to_lowercase(), name) {
            log::warn!("{} and {} differ only in case, and count as two players", Quoted(earlier), Quoted(name));
        }
    }
}

/// A unique name for each engine, from its set-up and the name that it reports. The engines' order matters only among
/// identical set-ups, so an engine has the same name in several matches and its results add up.
///
/// The first engines keep the names in `settled`.
pub(super) fn name_all(engines: &[(&EngineSpec, Option<String>)], settled: &[String]) -> Vec<String> {
    let brief: Vec<_> = engines.iter().map(|(spec, own)| name(spec, own.as_deref(), &[])).collect();
    let mut names = settled.to_vec();
    for ((spec, own), its_brief) in engines.iter().zip(&brief).skip(settled.len()) {
        let namesakes = engines.iter().zip(&brief).filter(|(_, theirs)| *theirs == its_brief);
        let name =
            normalized(&name(spec, own.as_deref(), &namesakes.map(|((other, _), _)| *other).collect::<Vec<_>>()));
        let numbered = (2..).map(|nth| format!("{name} ({nth})"));
        names.extend(std::iter::once(name.clone()).chain(numbered).find(|name| !names.contains(name)));
    }
    names
}

/// Paths are long and private, so a name includes one only if it differs among engines that would share the name.
fn name(spec: &EngineSpec, own: Option<&str>, namesakes: &[&EngineSpec]) -> String {
    if let Some(given) = &spec.name {
        return given.clone();
    }
    let if_distinguishing = |part: fn(&EngineSpec) -> String| {
        Some(part(spec)).filter(|text| namesakes.iter().any(|other| part(other) != *text))
    };
    let arguments = |spec: &EngineSpec| spec.args.join(" ");
    let parts = [
        if_distinguishing(|spec| spec.dir.clone().unwrap_or_default()),
        if_distinguishing(|spec| spec.cmd.clone()),
        if own.is_none() { Some(arguments(spec)) } else { if_distinguishing(arguments) },
        if_distinguishing(|spec| spec.proto.to_string()),
    ];
    let mut details: Vec<_> = parts.into_iter().flatten().filter(|part| !part.is_empty()).collect();
    details.extend(spec.options.iter().map(|(name, value)| format!("{name}={value}")));
    details.extend(spec.limit.map(|limit| limit.to_string()));
    details.extend(spec.ponder.then(|| "ponder".to_owned()));
    let program =
        own.map_or_else(|| Path::new(&spec.cmd).file_stem().unwrap_or_default().to_string_lossy(), Into::into);
    if details.is_empty() { program.into_owned() } else { format!("{program} ({})", details.join(", ")) }
}

#[cfg(test)]
mod tests {
    use super::{super::spec::spec, *};

    fn assert_named(engines: &[(&str, Option<&str>, &str)]) {
        let specs: Vec<_> = engines.iter().map(|(keys, ..)| spec(keys)).collect();
        let known: Vec<_> =
            specs.iter().zip(engines).map(|(spec, (_, own, _))| (spec, own.map(str::to_owned))).collect();
        assert_eq!(name_all(&known, &[]), engines.iter().map(|&(.., name)| name).collect::<Vec<_>>());
    }

    #[test]
    fn a_name_shows_the_set_up_in_any_order() {
        let mut engines = [
            ("self", Some("Sumito"), "Sumito"),
            ("self,option.Level=9,nodes=50", Some("Sumito"), "Sumito (Level=9, 50 nodes a move)"),
            ("./old", Some("Bot"), "Bot (./old)"),
            ("./new", Some("Bot"), "Bot (./new)"),
            ("./bot,dir=ada", None, "bot (ada)"),
            ("./bot,dir=bob", None, "bot (bob)"),
            ("python3,arg=eve.py", Some("Eve"), "Eve"),
            ("/usr/bin/python3,arg=ada.py", None, "python3 (ada.py)"),
            ("self,option.Level=1,name=Easy", Some("Sumito"), "Easy"),
        ];
        assert_named(&engines);
        engines.reverse();
        assert_named(&engines);
    }

    #[test]
    fn twins_are_numbered() {
        assert_named(&[("self", Some("Sumito"), "Sumito"), ("self", Some("Sumito"), "Sumito (2)")]);
    }
}
