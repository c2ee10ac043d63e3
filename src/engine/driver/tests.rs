//! The driver, on a question whose every task is counted.

use std::io::Read;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::running::Running;
use super::*;
use crate::engine::{Column, Form, Heading, Layout, Rows, Schema};
use crate::math::interrupt;
use crate::{ErrorKind, Result};

/// The numbers below 1000, a few to a task, with `wrong` written as 0.
struct Count {
    task_size: u64,
    wrong: Option<u64>,
    /// Tasks go on until they are stopped, and `computed` counts those that are running.
    is_endless: bool,
    computed: Arc<AtomicU64>,
}

struct Cursors {
    planned: u64,
    absorbed: u64,
}

impl Question for Count {
    type Saved = u64;
    type State = Cursors;
    type Task = Vec<u64>;
    type Outcome = u64;

    fn estimate(&self) -> Estimate {
        let method = format!("{} at a time", self.task_size);
        Estimate {
            method,
            rows: None,
            seconds: None,
            first_row_seconds: 0.0,
            bytes: 0.0,
            is_median: false,
        }
    }

    fn open(&self, saved: Option<u64>) -> Result<Cursors> {
        Ok(Cursors { planned: saved.unwrap_or(0), absorbed: saved.unwrap_or(0) })
    }

    fn save(&self, state: &Cursors) -> u64 {
        state.absorbed
    }

    fn plan(&self, state: &mut Cursors) -> Result<Option<Vec<u64>>> {
        let task = Vec::from_iter(state.planned..1000.min(state.planned + self.task_size));
        state.planned += task.len() as u64;
        Ok(Some(task).filter(|task| !task.is_empty()))
    }

    fn run(&self, mut task: Vec<u64>, rows: &mut Rows) -> Result<u64> {
        if self.is_endless {
            self.computed.fetch_add(1, Ordering::SeqCst);
            let stopped = std::iter::repeat_with(interrupt::check).find(Result::is_err);
            self.computed.fetch_sub(1, Ordering::SeqCst);
            stopped.unwrap()?;
        }
        self.computed.fetch_add(task.len() as u64, Ordering::SeqCst);
        task.iter_mut().filter(|x| Some(**x) == self.wrong).for_each(|x| *x = 0);
        rows.batch(task.len(), &[Column::Words(&task)]);
        Ok(task.len() as u64)
    }

    fn absorb(&self, state: &mut Cursors, len: u64, _: &mut Rows) -> Result<Option<Vec<u64>>> {
        state.absorbed += len;
        Ok(None)
    }

    fn progress(&self, state: &Cursors) -> Progress {
        Progress { done: state.absorbed as f64, total: Some(1000.0), unit: "numbers" }
    }
}

fn count(task_size: u64, wrong: Option<u64>) -> (Box<dyn AnyQuestion>, Arc<AtomicU64>) {
    let computed = Arc::<AtomicU64>::default();
    (erased(Count { task_size, wrong, is_endless: false, computed: computed.clone() }), computed)
}

fn prepared(question: Box<dyn AnyQuestion>) -> Prepared {
    let whole = Layout::whole(Schema { headings: vec![Heading::number("x")] });
    let layout = Arc::new(Layout { form: Form::Text, ..whole });
    Prepared { question, layout, settings: Settings::new().threads(3), shards: None }
}

/// Reads on until `text` has at least `lines` lines, or the table ends.
fn read(running: &mut Running, text: &mut String, lines: usize) -> Result<()> {
    while text.lines().count() < lines && running.ending.is_none() {
        running.advance(false, &mut |bytes| {
            text.push_str(str::from_utf8(bytes).unwrap());
            Ok(())
        })?;
    }
    Ok(())
}

fn numbers_below(end: u64) -> String {
    (0..end).map(|x| format!("{x}\n")).collect()
}

#[test]
fn work_ahead_is_bounded_and_saved_work_is_not_repeated() {
    let (question, computed) = count(10, None);
    let (mut running, mut text) = (prepared(question).start(None).unwrap(), String::new());
    read(&mut running, &mut text, 300).unwrap();
    let (sink, state) = running.snapshot().unwrap();
    assert!(computed.load(Ordering::SeqCst) <= 300 + 10 * 4 * 3);

    let (question, computed) = count(7, None);
    let state: &mut dyn Read = &mut state.as_slice();
    read(&mut prepared(question).start(Some((sink, state))).unwrap(), &mut text, usize::MAX)
        .unwrap();
    assert_eq!(text, numbers_below(1000));
    assert_eq!(computed.load(Ordering::SeqCst), 700);
}

#[test]
fn a_double_check_stops_before_the_first_line_that_differs() {
    for (first, second) in [(Some(537), None), (None, Some(537))] {
        let pair = double_checked([count(10, first).0, count(64, second).0]);
        let mut text = String::new();
        let error =
            read(&mut prepared(pair).start(None).unwrap(), &mut text, usize::MAX).unwrap_err();
        assert_eq!(text, numbers_below(537));
        assert_eq!(error.kind(), ErrorKind::CheckFailed);
        assert!(error.to_string().contains("at a time gives `537`"), "{error}");
    }
}

#[test]
fn cancelling_stops_tasks_that_would_never_end_with_no_help_from_the_reader() {
    let busy = Arc::<AtomicU64>::default();
    let job = prepared(erased(Count {
        task_size: 1,
        wrong: None,
        is_endless: true,
        computed: busy.clone(),
    }));
    let mut running = job.start_unsaved().unwrap();
    while busy.load(Ordering::SeqCst) < 3 {
        running.advance(false, &mut |_| Ok(())).unwrap();
    }
    job.settings.cancel.cancel();
    while busy.load(Ordering::SeqCst) > 0 {
        std::thread::yield_now();
    }
    assert_eq!(read(&mut running, &mut String::new(), 1).unwrap_err().kind(), ErrorKind::Cancelled);
}
