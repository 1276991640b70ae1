//! The files that make an engine what it is: its program, and those that its arguments and options name.

use std::{collections::BTreeMap, env, path::PathBuf};

use super::{checksum::Checksum, spec::EngineSpec};

impl EngineSpec {
    /// Each file that exists, with the text that names it among the engine's keys.
    pub fn files(&self) -> impl Iterator<Item = (&String, PathBuf)> {
        let names = [&self.cmd].into_iter().chain(&self.args).chain(self.options.iter().map(|(_, value)| value));
        names.filter_map(|name| Some((name, self.find_file(name)?)))
    }

    fn find_file(&self, name: &str) -> Option<PathBuf> {
        let launch = self.launch().ok()?;
        let candidates: Vec<_> = if name == self.cmd {
            // Joining a folder and an absolute path gives that path, so only a bare name is looked for on the PATH.
            let folders = env::var_os("PATH").unwrap_or_default();
            let paths = env::split_paths(&folders).map(|folder| folder.join(&launch.program));
            paths.flat_map(|path| [path.clone(), path.with_extension(env::consts::EXE_EXTENSION)]).collect()
        } else {
            // An argument may have the form `--weights=FILE`.
            let (directory, value) = (launch.directory?, name.split_once('=').map(|(_, value)| value));
            [name].into_iter().chain(value).map(|path| directory.join(path)).collect()
        };
        candidates.into_iter().find(|path| path.is_file())
    }

    pub(super) fn read_checksums(&self) -> BTreeMap<String, Checksum> {
        self.files().filter_map(|(name, path)| Some((name.clone(), Checksum::of_file(&path)?))).collect()
    }

    /// The first file in `checksums` that now has other content.
    pub(super) fn changed_file<'a>(
        &self,
        mut checksums: impl Iterator<Item = (&'a String, &'a Checksum)>,
    ) -> Option<&'a String> {
        let present = |name| Checksum::of_file(&self.find_file(name)?);
        checksums.find(|&(name, &old)| present(name).is_some_and(|new| new != old)).map(|(name, _)| name)
    }

    /// The stored checksums of the program and the network. Unlike other files, these are never ones that it writes to.
    pub(super) fn program_and_network(&self) -> impl Iterator<Item = (&String, &Checksum)> {
        let network = self.options.iter().find(|(option, _)| option.eq_ignore_ascii_case("EvalFile"));
        let names = [&self.cmd].into_iter().chain(network.map(|(_, value)| value));
        names.filter_map(|name| self.checksums.as_ref()?.get_key_value(name))
    }

    /// Whether the two had the same network and, unless `any_build`, the same program, as far as both are known.
    pub(super) fn has_files_like(&self, other: &EngineSpec, any_build: bool) -> bool {
        let theirs: BTreeMap<_, _> = other.program_and_network().collect();
        let mut compared = self.program_and_network().filter(|&(name, _)| !any_build || *name != self.cmd);
        compared.all(|(name, own)| theirs.get(name).is_none_or(|&other| other == own))
    }
}
