//! Helpers for the integration tests.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

#[path = "../../src/testing.rs"]
mod testing;
pub use testing::seeded;

pub const BINARY: &str = env!("CARGO_BIN_EXE_josephus");

#[derive(Debug)]
pub struct Finished {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A scratch folder in which bash commands run, with `josephus` on the PATH.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The manifest of `table`, without the time that the work took.
    pub fn manifest(&self, table: &str) -> String {
        self.ok(&format!("grep -v '^  \"seconds\"' {table}.manifest.json"))
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn command(&self, script: &str) -> Command {
        let folder = Path::new(BINARY).parent().unwrap().display();
        let mut command = Command::new("bash");
        command
            .args(["-o", "pipefail", "-c", script])
            .current_dir(self.0.path())
            .env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()))
            .stdin(Stdio::null());
        command
    }

    pub fn run(&self, script: &str) -> Finished {
        let output = self.command(script).output().unwrap();
        let finished = Finished {
            code: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        };
        assert!(!finished.stderr.contains("panicked"), "{script}\n{}", finished.stderr);
        finished
    }

    /// The output of a script that must succeed.
    #[track_caller]
    pub fn ok(&self, script: &str) -> String {
        let finished = self.run(script);
        assert_eq!(finished.code, 0, "{script}\n{}", finished.stderr);
        finished.stdout
    }

    /// Asserts that a script exits with `code`, and that its messages hold `words`.
    #[track_caller]
    pub fn fails(&self, script: &str, code: i32, words: &str) {
        let finished = self.run(script);
        assert_eq!(finished.code, code, "{script}\n{}", finished.stderr);
        assert!(finished.stderr.contains(words), "{script}\nno {words:?} in {}", finished.stderr);
    }

    /// Asserts that `job` in `count` shards merges to the bytes, manifest and exit code of one run.
    /// It leaves the shards `s1`, `s2`, ... and the table `merged.csv`, and gives that table.
    #[track_caller]
    pub fn merges(&self, job: &str, count: u32) -> String {
        self.ok("rm -f s[0-9]* whole.csv* merged.csv*");
        let whole = self.run(&format!("josephus {job} -o whole.csv"));
        for number in 1..=count {
            let flags =
                format!("--shard {number}/{count} -o s{number} --threads {}", 1 + number % 2);
            let shard = self.run(&format!("josephus {job} {flags}"));
            let may_fail = job.contains("--assert") && shard.code == whole.code;
            assert!(shard.code == 0 || may_fail, "{job}: {}", shard.stderr);
        }
        let merged = self.run("josephus merge $(ls -r s[0-9]*) -o merged.csv");
        assert_eq!(merged.code, whole.code, "{job}: {}", merged.stderr);
        assert!(self.read("merged.csv") == self.read("whole.csv"), "{job} in {count} shards");
        assert_eq!(self.manifest("merged.csv"), self.manifest("whole.csv"), "{job}");
        self.read("merged.csv")
    }
}

/// The output of `josephus ARGUMENTS`, which must succeed.
#[track_caller]
pub fn table(arguments: &str) -> String {
    Scratch::new().ok(&format!("josephus {arguments}"))
}

/// [`Scratch::merges`], in a folder of its own.
#[track_caller]
pub fn merges(job: &str, count: u32) -> String {
    Scratch::new().merges(job, count)
}

/// The published terms of an OEIS sequence, from `tests/data/oeis.tsv`.
pub fn published(id: &str) -> Vec<u64> {
    let mut lines = include_str!("../data/oeis.tsv").lines();
    let line = lines.find(|line| line.starts_with(id)).unwrap();
    let terms = line.rsplit('\t').next().unwrap();
    terms.split(',').map(|term| term.parse().unwrap()).collect()
}
