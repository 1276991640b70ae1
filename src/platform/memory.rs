//! How much memory there is. The system promises more than it has, and kills the process that then uses it.

use std::{
    fs,
    path::Path,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

/// The machine cannot supply what was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ResourceError {
    /// A hash table is larger than the memory that is left to this process.
    #[error("a hash table of {wanted} MiB does not fit in the {available} MiB of memory that is available")]
    TooLittleMemory {
        /// In MiB.
        wanted: u64,
        /// In MiB, after this process's other tables.
        available: u64,
    },
    /// The system refused an allocation, for this cause.
    #[error("cannot allocate a hash table: {0}")]
    Allocation(String),
    /// The system refused a thread, for this cause.
    #[error("cannot start the threads: {0}")]
    Threads(String),
}

/// Bytes that this process has allocated but not yet written to. The system still counts those as free.
static CLAIMED: AtomicU64 = AtomicU64::new(0);

/// Counts memory as taken, from when it is allocated until it is written to or freed.
pub(crate) struct Claim(u64);

impl Claim {
    pub fn new(bytes: u64) -> Claim {
        CLAIMED.fetch_add(bytes, Relaxed);
        Claim(bytes)
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        CLAIMED.fetch_sub(self.0, Relaxed);
    }
}

/// Checks that a table of `bytes` fits in memory, once it has replaced one of `freed` bytes.
pub(crate) fn ensure_room(bytes: u64, freed: u64) -> Result<(), ResourceError> {
    let Some(free) = free_bytes() else { return Ok(()) };
    // The margin is for page tables, and for all that the process allocates later.
    let available = (free - free / 64 + freed).saturating_sub(CLAIMED.load(Relaxed));
    match bytes <= available {
        true => Ok(()),
        false => Err(ResourceError::TooLittleMemory { wanted: bytes >> 20, available: available >> 20 }),
    }
}

#[cfg(target_family = "wasm")]
fn free_bytes() -> Option<u64> {
    None
}

#[cfg(not(target_family = "wasm"))]
fn free_bytes() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    // macOS keeps nearly all of its memory in use, and makes room by compressing and swapping, not by killing.
    let in_machine = if cfg!(target_os = "macos") { system.total_memory() } else { system.available_memory() };
    let in_machine = Some(in_machine).filter(|&bytes| bytes > 0);
    in_machine.into_iter().chain(free_in_groups(&groups, Path::new("/sys/fs/cgroup"))).min()
}

/// The least that is free in the control groups of a process and in those above them, where containers, Slurm and systemd
/// set their limits. Cached files do not count as used, since the system drops them first. Shared memory does, though
/// a group lists it among the files.
fn free_in_groups(groups: &str, mount: &Path) -> Option<u64> {
    let free_in_one = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, limit_file, used_keys) = match controllers {
            "" => (mount.to_owned(), "memory.max", ["anon", "shmem"]),
            "memory" => (mount.join("memory"), "memory.limit_in_bytes", ["total_rss", "total_shmem"]),
            _ => return None,
        };
        let free_at = |level: &Path| {
            let read = |name| fs::read_to_string(root.join(level).join(name)).unwrap_or_default();
            let limit: u64 = read(limit_file).trim().parse().ok()?;
            let statistics = read("memory.stat");
            let used =
                statistics.lines().filter_map(|line| line.split_once(' ')).filter(|(key, _)| used_keys.contains(key));
            Some(limit.saturating_sub(used.filter_map(|(_, bytes)| bytes.parse::<u64>().ok()).sum()))
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(free_at).min()
    };
    groups.lines().filter_map(free_in_one).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_group_above_the_process_sets_its_limit() {
        let mount = tempfile::tempdir().unwrap();
        for (path, content) in [
            ("slurm/memory.max", "9000\n"),
            ("slurm/job/memory.max", "5000\n"),
            ("slurm/job/memory.stat", "anon_thp 7\nanon 1200\nfile 3000\nshmem 500\nshmem_thp 9\n"),
            ("slurm/job/step/memory.max", "max\n"),
            ("memory/memory.limit_in_bytes", "800\n"),
            ("memory/memory.stat", "cache 500\nrss 10\ntotal_rss 100\ntotal_shmem 50\n"),
        ] {
            let path = mount.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        assert_eq!(free_in_groups("0::/slurm/job/step\n", mount.path()), Some(3300));
        // A container sees its own group at the root, whatever its path is called.
        assert_eq!(free_in_groups("5:cpu:/\n4:memory:/docker/1f\n0::/\n", mount.path()), Some(650));
        assert_eq!(free_in_groups("0::/user\n", mount.path()), None);
    }
}
