//! Stopping a run, and starting it again.

use std::os::unix::process::CommandExt;
use std::time::Duration;

use super::running::Running;
use crate::common::Scratch;

const ENDLESS: &str =
    "josephus survivor -n 1.. -p 1..500 --where 'survivor==1 && p==3' --threads 1";

fn await_file(scratch: &Scratch, name: &str) {
    while !scratch.path(name).exists() {
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn a_run_waits_for_a_lock_that_is_about_to_go() {
    let scratch = Scratch::new();
    let lock = std::fs::File::create(scratch.path("t.csv.lock")).unwrap();
    lock.lock().unwrap();
    let mut run = Running::start(&scratch, "survivor -n 6 -o t.csv");
    std::thread::sleep(Duration::from_millis(500));
    assert!(!run.has_ended());
    lock.unlock().unwrap();
    assert_eq!(run.finish().code, 0);
}

#[test]
fn ctrl_c_ends_a_shell_loop() {
    // Tests that run in the background ignore SIGINT, and so would the shell. A handler is not inherited.
    let always = std::sync::Arc::new(true.into());
    signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, always).unwrap();
    let scratch = Scratch::new();
    let script = format!("for i in 1 2; do test $i = 1 || exit 7; {ENDLESS} -q -o t.csv; done");
    let mut shell = scratch.command(&script).process_group(0).spawn().unwrap();
    await_file(&scratch, "t.csv.checkpoint");
    scratch.ok(&format!("kill -INT -- -{}", shell.id()));
    assert_eq!(shell.wait().unwrap().code(), None);
}

#[test]
fn a_run_under_nohup_outlives_its_terminal() {
    let finished = Scratch::new().run(&format!(
        "nohup {ENDLESS} -o t.csv & until test -e t.csv.checkpoint; do sleep 0.01; done; \
        kill -HUP $!; sleep 0.5; test -e t.csv.lock && echo running; kill $!; wait $!"
    ));
    assert_eq!((finished.code, finished.stdout.as_str()), (143, "running\n"));
}

#[test]
fn no_work_is_called_saved_where_none_is() {
    for job in ["shuffle -n 3e7 -p 1e9+7", "eliminate -n 1e6 -p 1e5 --by-seat --algorithm naive"] {
        let scratch = Scratch::new();
        let run = Running::start(&scratch, &format!("{job} -o t.csv --threads 1"));
        await_file(&scratch, "t.csv.checkpoint");
        let finished = run.signal("INT");
        assert_eq!(finished.code, 130, "{job}: {}", finished.stderr);
        assert!(
            finished.stderr.contains("no checkpoint of any work"),
            "{job}: {}",
            finished.stderr
        );
    }
}

#[test]
fn a_closed_pipe_is_no_verdict() {
    for job in [
        "survivor -n 1..1e7 --assert 'n < 9999999'",
        "survivor -n 1.. --double-check",
        "check always-possible -n 1.. --seat all",
    ] {
        Scratch::new().fails(&format!("josephus {job} | head -n 1"), 141, "verdict");
    }
    let settled = "josephus survivor -n 1..1e5 --assert 'n > 0' --group-by n | head -n 2";
    assert_eq!(Scratch::new().ok(settled), "n,count\n1,1\n");
}
