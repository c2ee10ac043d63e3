//! How much more memory the system would give this process.
//!
//! Linux tells of `ulimit` and of control groups in files. Elsewhere those are missing, and only the
//! machine's free memory counts.

use std::fs::read_to_string;
use std::path::Path;

/// The memory that is left, and what bounds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Room {
    pub bytes: u64,
    pub bound: Bound,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Bound {
    Machine,
    Ulimit,
    ControlGroup,
}

impl Bound {
    /// What a refusal says after the amount.
    pub fn remark(self) -> &'static str {
        match self {
            Self::Machine => "is available; ask for less, or use a larger machine",
            Self::Ulimit => "is available under `ulimit`; ask for less, or raise that limit",
            Self::ControlGroup => {
                "is available to this job or container; ask for less, or give it more (in Slurm, with --mem)"
            }
        }
    }
}

/// The tightest of the bounds that are known.
pub(super) fn room() -> Option<Room> {
    let bounds = [
        (machine_room(), Bound::Machine),
        (ulimit_room(), Bound::Ulimit),
        (control_group_room(Path::new("/")), Bound::ControlGroup),
    ];
    bounds.into_iter().filter_map(|(bytes, bound)| Some(Room { bytes: bytes?, bound })).min()
}

fn machine_room() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    Some(system.available_memory()).filter(|&bytes| bytes > 0)
}

/// What `ulimit -v` and `ulimit -d` leave, if either is set.
pub fn ulimit_room() -> Option<u64> {
    ulimit_room_in(Path::new("/proc/self"))
}

fn ulimit_room_in(process: &Path) -> Option<u64> {
    let limits = read_to_string(process.join("limits")).ok()?;
    let room = |(limit, used)| {
        let limit = number_after(&limits, limit)?;
        let kibibytes = number_after(&read_to_string(process.join("status")).ok()?, used)?;
        Some(limit.saturating_sub(kibibytes * 1024))
    };
    [("Max address space", "VmSize:"), ("Max data size", "VmData:")]
        .into_iter()
        .filter_map(room)
        .min()
}

/// The names in one version of control groups.
struct Version {
    file_system: &'static str,
    /// As `/proc/self/cgroup` lists it. Version 2 has one tree for all, and lists none.
    controller: &'static str,
    limit: &'static str,
    usage: &'static str,
    /// The lines of `memory.stat` for cached files, which count as used but give way when needed.
    cache: [&'static str; 2],
}

const VERSIONS: [Version; 2] = [
    Version {
        file_system: "cgroup",
        controller: "memory",
        limit: "memory.limit_in_bytes",
        usage: "memory.usage_in_bytes",
        cache: ["total_active_file ", "total_inactive_file "],
    },
    Version {
        file_system: "cgroup2",
        controller: "",
        limit: "memory.max",
        usage: "memory.current",
        cache: ["active_file ", "inactive_file "],
    },
];

/// The least room in this process's group and those above it: Slurm limits the job, and runs the
/// process in a task of a step of that job. `root` is `/`, except in tests.
fn control_group_room(root: &Path) -> Option<u64> {
    let groups = read_to_string(root.join("proc/self/cgroup")).ok()?;
    let mounts = read_to_string(root.join("proc/self/mountinfo")).ok()?;
    let room = |(version, mount): (&Version, &str)| {
        let (top, mount_point) = version.mounted(mount)?;
        let group = Path::new(version.group(&groups)?).strip_prefix(top).ok()?;
        let folder = root.join(mount_point.trim_start_matches('/'));
        group.ancestors().filter_map(|group| version.room(&folder.join(group))).min()
    };
    let pairs = VERSIONS.iter().flat_map(|version| mounts.lines().map(move |line| (version, line)));
    pairs.filter_map(room).min()
}

impl Version {
    /// From lines such as `4:memory:/slurm/job_7`.
    fn group<'a>(&self, groups: &'a str) -> Option<&'a str> {
        groups.lines().find_map(|line| {
            let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
            controllers.split(',').any(|name| name == self.controller).then_some(group)
        })
    }

    /// The group that a line of `mountinfo` mounts, and where. A container sees only its own.
    fn mounted<'a>(&self, line: &'a str) -> Option<(&'a str, &'a str)> {
        let (place, source) = line.split_once(" - ")?;
        let mut fields = place.split(' ').skip(3);
        let is_ours = source.split(' ').next() == Some(self.file_system);
        fields.next().zip(fields.next()).filter(|_| is_ours)
    }

    fn room(&self, folder: &Path) -> Option<u64> {
        let read = |name| read_to_string(folder.join(name)).unwrap_or_default();
        let limit = number_after(&read(self.limit), "")?;
        let (usage, stat) = (number_after(&read(self.usage), "").unwrap_or(0), read("memory.stat"));
        let cache = self.cache.iter().filter_map(|name| number_after(&stat, name)).sum();
        Some(limit.saturating_sub(usage.saturating_sub(cache)))
    }
}

/// The first word after `label` at the start of a line, unless it is one like `max` or `unlimited`.
fn number_after(text: &str, label: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder_of(files: &[(&str, &str)]) -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, format!("{text}\n")).unwrap();
        }
        root
    }

    #[test]
    fn the_tightest_of_nested_groups_counts_less_what_it_holds() {
        let room = |job, step| {
            let root = folder_of(&[
                ("proc/self/cgroup", "0::/job/step/task"),
                ("proc/self/mountinfo", "46 36 0:42 / /cg rw shared:9 - cgroup2 cgroup2 rw"),
                ("cg/job/memory.max", job),
                ("cg/job/memory.current", "700"),
                ("cg/job/memory.stat", "anon 200\ninactive_file 400\nactive_file 100"),
                ("cg/job/step/memory.max", step),
                ("cg/job/step/task/memory.max", "max"),
                ("cg/other/memory.max", "1"),
            ]);
            control_group_room(root.path())
        };
        assert_eq!(room("1000", "900"), Some(800));
        assert_eq!(room("1000", "300"), Some(300));
        assert_eq!(room("100", "max"), Some(0));
        assert_eq!(room("max", "max"), None);
    }

    #[test]
    fn version_1_is_read_on_a_host_and_in_a_container() {
        for (top, job) in [("/", "cg/memory/slurm/job"), ("/slurm/job", "cg/memory")] {
            let mounts = format!(
                "37 36 0:33 / /cg/cpu rw - cgroup cgroup rw,cpu\n\
                 40 36 0:36 {top} /cg/memory rw - cgroup cgroup rw,memory\n\
                 46 36 0:42 / /cg/unified rw - cgroup2 cgroup2 rw"
            );
            let root = folder_of(&[
                ("proc/self/cgroup", "5:cpu:/\n4:memory:/slurm/job/step\n0::/"),
                ("proc/self/mountinfo", &mounts),
                (&format!("{job}/memory.limit_in_bytes"), "1000"),
                (&format!("{job}/memory.usage_in_bytes"), "500"),
                (&format!("{job}/memory.stat"), "inactive_file 1\ntotal_inactive_file 400"),
                (&format!("{job}/step/memory.limit_in_bytes"), "9223372036854771712"),
            ]);
            assert_eq!(control_group_room(root.path()), Some(900), "{top}");
        }
        assert_eq!(control_group_room(folder_of(&[]).path()), None);
    }

    #[test]
    fn the_tighter_ulimit_counts_less_what_is_mapped() {
        let room = |data, space| {
            let limits = format!(
                "Max data size     {data}  unlimited  bytes\nMax address space  {space}  unlimited  bytes"
            );
            let status = "VmSize:\t       4 kB\nVmData:\t       1 kB";
            ulimit_room_in(folder_of(&[("limits", &limits), ("status", status)]).path())
        };
        assert_eq!(room("3072", "unlimited"), Some(2048));
        assert_eq!(room("3072", "5120"), Some(1024));
        assert_eq!(room("unlimited", "unlimited"), None);
    }
}
