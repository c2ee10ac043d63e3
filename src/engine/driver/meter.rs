//! Progress and notices, on stderr.

use std::io::{IsTerminal, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::Progress;
use crate::limits::{duration, magnitude};

/// Short jobs end before a bar would be read.
const FIRST_REPORT: Duration = Duration::from_millis(250);
const BAR_INTERVAL: Duration = Duration::from_millis(100);
const LONGEST_LOG_INTERVAL: Duration = Duration::from_secs(60);
const BAR_STEPS: u64 = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Display {
    Nothing,
    Notices,
    Progress,
}

impl Display {
    pub fn notice(self, message: impl std::fmt::Display) {
        if self != Self::Nothing {
            // A closed stderr must not stop a run.
            let _ = writeln!(std::io::stderr(), "{message}");
        }
    }
}

pub(super) struct Meter {
    display: Display,
    began: Instant,
    done_before: f64,
    next_report: Duration,
    bar: Option<ProgressBar>,
}

impl Meter {
    pub fn new(display: Display, at: Progress) -> Self {
        let began = Instant::now();
        Self { display, began, done_before: at.done, next_report: FIRST_REPORT, bar: None }
    }

    pub fn update(&mut self, progress: impl FnOnce() -> Progress, rows: u64) {
        if self.display != Display::Progress || self.began.elapsed() < self.next_report {
            return;
        }
        let (progress, elapsed) = (progress(), self.began.elapsed());
        let report = self.report(progress, rows);
        if !std::io::stderr().is_terminal() {
            self.next_report =
                elapsed + elapsed.clamp(Duration::from_secs(1), LONGEST_LOG_INTERVAL);
            return self.display.notice(report);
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

    fn report(&self, progress: Progress, rows: u64) -> String {
        let rate = (progress.done - self.done_before).max(0.0) / self.began.elapsed().as_secs_f64();
        let mut parts = Vec::from_iter(progress.fraction().map(percent));
        parts.push(format!("{} {}/s", magnitude(rate), progress.unit));
        if let Some(total) = progress.total.filter(|&total| rate > 0.0 && total > progress.done) {
            parts.push(format!("{} left", duration((total - progress.done) / rate)));
        }
        parts.push(format!("{rows} rows"));
        parts.join(", ")
    }

    /// Takes the bar off the terminal while `write` may be printing there.
    pub fn aside<T>(&self, write: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) if std::io::stdout().is_terminal() => bar.suspend(write),
            _ => write(),
        }
    }

    pub fn finish(&mut self, rows: u64) {
        let was_shown = self.bar.take().inspect(ProgressBar::finish_and_clear).is_some();
        if self.display == Display::Progress && (was_shown || !std::io::stderr().is_terminal()) {
            let time = duration(self.began.elapsed().as_secs_f64());
            self.display.notice(format_args!("100%, {rows} rows in {time}"));
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.take().inspect(ProgressBar::finish_and_clear);
    }
}

/// Rounded down, with the digits that it takes to tell some work from none.
pub(super) fn percent(fraction: f64) -> String {
    let percent = 100.0 * fraction;
    let decimals = if percent > 0.0 { (-percent.log10()).ceil().clamp(0.0, 12.0) } else { 0.0 };
    let scale = 10f64.powf(decimals);
    format!("{:.*}%", decimals as usize, (percent * scale).floor() / scale)
}

#[cfg(test)]
mod tests {
    #[test]
    fn little_work_is_not_shown_as_none() {
        let shown = [0.0, 0.000_034, 0.005, 0.379, 0.999_9, 1.0].map(super::percent);
        assert_eq!(shown, ["0%", "0.003%", "0.5%", "37%", "99%", "100%"]);
    }
}
