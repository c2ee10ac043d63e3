//! Progress and notices, on stderr.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::stdout;
use crate::engine::{Note, Progress, Settings, Status, percent};
use crate::text::{duration, magnitude};

/// Short jobs end before a bar would be read.
const FIRST_REPORT: Duration = Duration::from_millis(250);
const BAR_INTERVAL: Duration = Duration::from_millis(100);
const LONGEST_LOG_INTERVAL: Duration = Duration::from_secs(60);
const BAR_STEPS: u64 = 1_000;

pub(super) fn say(message: impl std::fmt::Display) {
    // A closed stderr must not stop a run.
    let _ = writeln!(io::stderr(), "{message}");
}

/// A command that runs many tables would otherwise give the same warning for each.
pub(super) fn say_note(note: &Note) {
    static WARNINGS: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let mut said = WARNINGS.lock().unwrap_or_else(PoisonError::into_inner);
    if !note.is_warning() || said.insert(note.to_string()) {
        say(note);
    }
}

/// Shows the progress of one run after another.
#[derive(Clone, Default)]
pub(super) struct Meter(Arc<Mutex<Option<Display>>>);

impl Meter {
    pub fn watch(&self, settings: Settings) -> Settings {
        let meter = self.clone();
        settings.on_progress(move |status| {
            let mut display = meter.display();
            display.get_or_insert_with(|| Display::new(status.progress)).update(status);
            display.take_if(|_| status.is_finished());
        })
    }

    /// Takes the bar off the terminal.
    pub fn clear(&self) {
        self.display().take();
    }

    /// Takes the bar off the terminal while `write` may be printing there.
    pub fn aside<T>(&self, write: impl FnOnce() -> T) -> T {
        let bar = self.display().as_ref().and_then(|display| display.bar.clone());
        match bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    /// Standard output, for a table. It notices a reader that has left while nothing was written.
    pub fn stdout(&self) -> impl Write {
        let meter = io::stdout().is_terminal().then(|| self.clone());
        TableOutput { out: stdout::unbuffered(), meter: meter.unwrap_or_default(), is_silent: true }
    }

    fn display(&self) -> MutexGuard<'_, Option<Display>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct TableOutput {
    out: Box<dyn Write>,
    meter: Meter,
    /// Nothing has been written since the last flush.
    is_silent: bool,
}

impl Write for TableOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.is_silent = false;
        self.meter.aside(|| self.out.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if std::mem::replace(&mut self.is_silent, true) && stdout::has_reader_left() {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        self.out.flush()
    }
}

struct Display {
    began: Instant,
    done_before: f64,
    next_report: Duration,
    bar: Option<ProgressBar>,
}

impl Display {
    fn new(at: Progress) -> Self {
        Self { began: Instant::now(), done_before: at.done, next_report: FIRST_REPORT, bar: None }
    }

    fn update(&mut self, status: &Status) {
        if status.is_finished {
            return self.finish(status.rows);
        }
        if self.began.elapsed() < self.next_report {
            return;
        }
        let elapsed = self.began.elapsed();
        let (report, progress) = (self.report(status), status.progress);
        if !io::stderr().is_terminal() {
            self.next_report =
                elapsed + elapsed.clamp(Duration::from_secs(1), LONGEST_LOG_INTERVAL);
            return say(report);
        }
        self.next_report = elapsed + BAR_INTERVAL;
        let bar = self.bar.get_or_insert_with(|| {
            let template =
                if progress.total.is_some() { "{bar:16} {wide_msg}" } else { "{wide_msg}" };
            let style = ProgressStyle::with_template(template).expect("the template is fixed");
            ProgressBar::new(BAR_STEPS).with_style(style)
        });
        bar.set_position((progress.fraction().unwrap_or(0.0) * BAR_STEPS as f64) as u64);
        bar.set_message(report);
    }

    fn report(&self, &Status { progress, awaited, rows, .. }: &Status) -> String {
        let rate = (progress.done - self.done_before).max(0.0) / self.began.elapsed().as_secs_f64();
        let mut parts = Vec::from_iter(progress.fraction().map(percent));
        parts.push(format!("{} {}/s", magnitude(rate), progress.unit));
        if let Some(total) = progress.total.filter(|&total| rate > 0.0 && total > progress.done) {
            parts.push(format!("{} left", duration((total - progress.done) / rate)));
        }
        parts.push(format!("{rows} rows"));
        parts.extend(awaited.map(|awaited| awaited.to_string()));
        parts.join(", ")
    }

    fn finish(&mut self, rows: u64) {
        let was_shown = self.bar.take().inspect(ProgressBar::finish_and_clear).is_some();
        if was_shown || !io::stderr().is_terminal() {
            let time = duration(self.began.elapsed().as_secs_f64());
            say(format_args!("100%, {rows} rows in {time}"));
        }
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.bar.take().inspect(ProgressBar::finish_and_clear);
    }
}
