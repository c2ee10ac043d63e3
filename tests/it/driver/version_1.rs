//! Jobs that release 0.2.0 stored in a language that has changed since. `tests/data/README.md`
//! describes the samples.

use super::running::resumed_at;
use crate::common::Scratch;

struct Sample {
    name: &'static str,
    typed: &'static str,
    today: &'static str,
    traits: &'static str,
}

fn samples() -> impl Iterator<Item = Sample> {
    include_str!("../../data/v1/meanings/jobs.tsv").lines().skip(1).map(|line| {
        let [name, typed, today, traits] = Vec::from_iter(line.split('\t')).try_into().unwrap();
        Sample { name, typed, today: if today.is_empty() { typed } else { today }, traits }
    })
}

impl Sample {
    fn is(&self, wanted: &str) -> bool {
        self.traits.split(' ').any(|word| word == wanted)
    }

    fn copy(&self) -> Scratch {
        let (scratch, root) = (Scratch::new(), env!("CARGO_MANIFEST_DIR"));
        scratch.ok(&format!("cp '{root}/tests/data/v1/meanings/{}'/* .", self.name));
        scratch
    }

    /// Asserts that `script` ends as today's job does, with the same `output`. Gives its messages.
    fn assert_completed_by(&self, scratch: &Scratch, script: &str, output: &str) -> String {
        let name = self.name;
        let old = scratch.read("whole.csv");
        let right = scratch.run(&format!("josephus {} -o right.csv", self.today));
        let finished = scratch.run(script);
        assert_eq!(finished.code, right.code, "{name}: {script}: {}", finished.stderr);
        if scratch.path("right.csv").exists() {
            assert_eq!(scratch.read(output), scratch.read("right.csv"), "{name}: {script}");
        } else {
            assert!(self.is("wrong"), "{name}: {}", right.stderr);
            assert!(output == "whole.csv" || !scratch.path(output).exists(), "{name}: {script}");
        }
        assert!(self.is("wrong") || scratch.read(output) == old, "{name}: {script}");
        finished.stderr
    }
}

#[test]
fn a_stopped_run_keeps_its_work_unless_that_may_be_wrong() {
    for sample in samples() {
        let (scratch, name) = (sample.copy(), sample.name);
        let work = scratch.ok("cat t.csv.checkpoint t.csv.partial | cksum");
        let messages = sample.assert_completed_by(&scratch, "josephus resume t.csv", "t.csv");
        if sample.is("restarts") {
            assert!(messages.contains("starts again"), "{name}: {messages}");
            assert_eq!(scratch.ok("cat t.csv.v1.checkpoint t.csv.v1.partial | cksum"), work);
        } else {
            assert!(resumed_at(&messages).is_some_and(|done| done > 0.0), "{name}: {messages}");
        }
    }
}

#[test]
fn the_old_command_resumes_or_is_told_the_one_that_does() {
    for sample in samples().filter(|sample| !sample.is("wrong")) {
        let scratch = sample.copy();
        let mut command = format!("josephus {} -o t.csv --resume", sample.typed);
        if sample.typed != sample.today {
            let (before, refused) = (scratch.ok("cksum *"), scratch.run(&command));
            assert_eq!((refused.code, scratch.ok("cksum *")), (2, before), "{}", sample.name);
            command = refused.stderr.lines().last().unwrap().to_owned();
        }
        sample.assert_completed_by(&scratch, &command, "t.csv");
    }
}

#[test]
fn old_shards_merge_with_each_other_and_with_new_ones() {
    for sample in samples() {
        let scratch = sample.copy();
        let before = scratch.ok("cksum s?.csv*");
        let messages = sample.assert_completed_by(&scratch, "josephus merge s?.csv -o m", "m");
        let is_redone = messages.contains("computed again");
        assert_eq!(is_redone, sample.is("remerges"), "{}: {messages}", sample.name);
        assert_eq!(scratch.ok("cksum s?.csv*"), before);
        let new = format!("josephus {} --shard 2/2 -o new", sample.today);
        if scratch.run(&new).code == 0 {
            sample.assert_completed_by(&scratch, "josephus merge new s1.csv -o mixed", "mixed");
            let script = "josephus resume s1.csv; josephus merge s1.csv new -o mended";
            let messages = sample.assert_completed_by(&scratch, script, "mended");
            assert!(!messages.contains("whole job"), "{}: {messages}", sample.name);
        }
    }
}

#[test]
fn a_finished_table_verifies_just_if_it_is_right() {
    for sample in samples() {
        let scratch = sample.copy();
        let verified = scratch.run("josephus verify whole.csv");
        let names_a_row = ["line ", "n="].iter().any(|words| verified.stderr.contains(words));
        let is_refuted = [1, 3].contains(&verified.code) && names_a_row;
        let is_as_due = if sample.is("wrong") { is_refuted } else { verified.code == 0 };
        assert!(is_as_due, "{}: {verified:?}", sample.name);
        sample.assert_completed_by(&scratch, "josephus resume whole.csv", "whole.csv");
    }
}

/// Release 0.2.0 read the step `2.667` as 2667, which a new job refuses.
#[test]
fn an_input_keeps_its_thousands_marks() {
    let scratch = copy_of("misread-input");
    assert!(scratch.ok("josephus verify whole.csv").contains("agree"));
    scratch.fails("josephus resume whole.csv", 0, "already complete");
    scratch.ok("josephus resume t.csv && cmp t.csv whole.csv");
    scratch.ok("josephus merge s?.csv -o m && cmp m whole.csv");
    scratch.fails("josephus survivor --input in.csv", 2, "2.667");
}

#[test]
fn a_list_keeps_the_numbers_that_were_read_from_it() {
    let scratch = copy_of("lists");
    for list in ["count", "sideways", "pairs", "numbers", "slash", "b-file", "utf-16", "shared"] {
        scratch.fails(&format!("josephus resume {list}.csv"), 0, "already complete");
        assert!(scratch.ok(&format!("josephus verify {list}.csv")).contains("agree"), "{list}");
    }
    scratch.fails("josephus verify double.csv", 1, "line 2");
    scratch.fails("josephus resume double.csv", 0, "computed again");
    scratch.fails("echo 4 >> count; josephus verify count.csv", 2, "count has changed");
}

#[test]
fn an_input_keeps_the_numbers_that_were_read_from_it() {
    let scratch = copy_of("cells");
    for file in ["slash", "utf-16"] {
        scratch.fails(&format!("josephus resume {file}.csv"), 0, "already complete");
        assert!(scratch.ok(&format!("josephus verify {file}.csv")).contains("agree"), "{file}");
    }
    scratch.ok("josephus merge s1.csv s2.csv -o merged.csv && cmp merged.csv slash.csv");
    assert!(scratch.ok("josephus verify merged.csv").contains("agree"));
    scratch.fails("josephus resume double.csv", 0, "computed again");
    scratch.fails("echo 4,2 >> slash; josephus verify slash.csv", 2, "slash has changed");
}

fn copy_of(folder: &str) -> Scratch {
    let (scratch, root) = (Scratch::new(), env!("CARGO_MANIFEST_DIR"));
    scratch.ok(&format!("cp '{root}'/tests/data/v1/{folder}/* ."));
    scratch
}

#[test]
fn a_check_with_a_limit_is_kept_just_if_its_ending_was_right() {
    let scratch = copy_of("limited-check");
    assert!(scratch.ok("josephus verify short.csv").contains("all 5 rows agree"));
    scratch.fails("josephus resume held.csv", 0, "already complete");
    scratch.fails("josephus verify hidden.csv", 3, "n=7");
    scratch.fails("josephus resume hidden.csv", 3, "computed again");
}

#[test]
fn a_shard_with_doubles_for_keys_merges_and_is_not_called_wrong() {
    let scratch = copy_of("double-keys");
    for shard in ["summary", "records"] {
        scratch.fails(&format!("josephus verify {shard}"), 2, "merge the shards");
        scratch
            .ok(&format!("josephus merge {shard} -o {shard}.csv && josephus verify {shard}.csv"));
    }
    assert!(copy_of("meanings/zeros").ok("josephus verify s1.csv").contains("agree"));
}
