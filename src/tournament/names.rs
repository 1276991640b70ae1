//! What the records call each engine.

use std::path::Path;

use super::spec::EngineSpec;

/// A name for each engine, given the one that it calls itself. No two are alike, and the engines' order decides none
/// but among twins, so that the results of several matches add up.
pub(super) fn name_all(engines: &[(&EngineSpec, Option<String>)]) -> Vec<String> {
    let brief: Vec<_> = engines.iter().map(|(spec, own)| name(spec, own.as_deref(), false)).collect();
    let mut names: Vec<String> = Vec::new();
    for ((spec, own), its_brief) in engines.iter().zip(&brief) {
        let mut others = engines.iter().zip(&brief);
        let is_ambiguous = others.any(|((other, _), theirs)| theirs == its_brief && !other.is_set_up_like(spec));
        let name = name(spec, own.as_deref(), is_ambiguous);
        let numbered = (2..).map(|nth| format!("{name} ({nth})"));
        names.extend(std::iter::once(name.clone()).chain(numbered).find(|name| !names.contains(name)));
    }
    names
}

fn name(spec: &EngineSpec, own: Option<&str>, says_where: bool) -> String {
    if let Some(given) = &spec.name {
        return given.clone();
    }
    let mut details = Vec::new();
    if says_where {
        details.extend(spec.dir.iter().cloned().chain([spec.cmd.clone(), spec.proto.to_string()]));
    }
    if !spec.args.is_empty() && (says_where || own.is_none()) {
        details.push(spec.args.join(" "));
    }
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
        assert_eq!(name_all(&known), engines.iter().map(|&(.., name)| name).collect::<Vec<_>>());
    }

    #[test]
    fn a_name_shows_the_set_up_in_any_order() {
        let mut engines = [
            ("self", Some("Sumito"), "Sumito"),
            ("self,option.Level=9,nodes=50", Some("Sumito"), "Sumito (Level=9, 50 nodes a move)"),
            ("./old", Some("Bot"), "Bot (./old, uci)"),
            ("./new", Some("Bot"), "Bot (./new, uci)"),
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
