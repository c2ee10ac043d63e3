//! Checking every algorithm on this machine against the literal simulation.

use crate::engine::{Device, Form, Format, Settings, Simd, Spelled, Table, Trial};
use crate::math::simd::Level;
use crate::tables::{blank_tables, gpu_name};
use crate::{Error, ErrorKind, Result};

type Report<'a> = &'a dyn Fn(std::fmt::Arguments) -> Result<()>;

/// Tests `device`, or else the processor and any GPU, and reports each part as it passes.
pub(crate) fn run(device: Option<Device>, settings: &Settings, report: Report) -> Result<()> {
    if device != Some(Device::Gpu) {
        test_processor(settings, report)?;
    }
    if device != Some(Device::Cpu) {
        match gpu_name() {
            Ok(name) => test_gpu(&name, settings, report)?,
            Err(why) if device.is_none() => report(format_args!("gpu: not tested: {why}"))?,
            Err(why) => return Err(why.about("--device gpu")),
        }
    }
    report(format_args!("self-test passed"))
}

/// The jobs of every table that `pick` takes, each with what else it gives.
fn jobs<T>(pick: impl Fn(&Trial) -> Option<(&'static str, T)>) -> Vec<(String, T)> {
    let mut jobs = Vec::new();
    for table in blank_tables() {
        let picked = table.spec().trials().iter().filter_map(&pick);
        jobs.extend(picked.map(|(flags, rest)| (format!("{} {flags}", table.about().name), rest)));
    }
    jobs
}

fn test_processor(settings: &Settings, report: Report) -> Result<()> {
    let published =
        jobs(|it| if let Trial::Published(job, terms) = *it { Some((job, terms)) } else { None });
    for (job, terms) in &published {
        let list = table(job)?.algorithm("naive").format(Format::List);
        if text(&list, settings)?.trim_ascii_end() != terms.as_bytes() {
            return Err(failure(job, "--algorithm naive", "the published terms"));
        }
    }
    report(format_args!("the literal simulation gives {} published results", published.len()))?;
    let mut tables = Vec::new();
    for (job, ()) in jobs(|it| if let Trial::Literal(job) = *it { Some((job, ())) } else { None }) {
        tables.push((text(&table(&job)?.algorithm("naive"), settings)?, job));
    }
    for level in Level::available() {
        let mut runs = 0;
        for (right, job) in &tables {
            runs += compare_algorithms(job, Simd::read(level.name())?, settings, right)?;
        }
        report(format_args!("simd {}: {runs} tables agree with it", level.name()))?;
    }
    test_leaps(settings, report)
}

fn test_leaps(settings: &Settings, report: Report) -> Result<()> {
    let jobs = jobs(|it| if let Trial::Leaps(job) = *it { Some((job, ())) } else { None });
    for (job, ()) in &jobs {
        let right = text(&table(job)?.algorithm("recurrence"), settings)?;
        for level in Level::available() {
            let settings = settings.clone().simd(Simd::read(level.name())?);
            if text(&table(job)?.algorithm("leap"), &settings)? != right {
                let flags = format!("--simd {} --algorithm leap", level.name());
                return Err(failure(job, &flags, "the recurrence"));
            }
        }
    }
    report(format_args!("leaps: {} larger tables agree with the recurrence", jobs.len()))
}

fn test_gpu(name: &str, settings: &Settings, report: Report) -> Result<()> {
    let on_gpu = settings.clone().device(Device::Gpu);
    let jobs = jobs(|it| if let Trial::Gpu(job, name) = *it { Some((job, name)) } else { None });
    for (job, algorithm) in &jobs {
        if text(&table(job)?.algorithm(*algorithm), &on_gpu)? != text(&table(job)?, settings)? {
            let flags = format!("--device gpu --algorithm {algorithm}");
            return Err(failure(job, &flags, "the processor's table"));
        }
    }
    report(format_args!("gpu: {} tables from {name} agree with the processor's", jobs.len()))
}

/// Runs `job` with each algorithm that takes it, and counts them.
fn compare_algorithms(job: &str, simd: Simd, settings: &Settings, right: &[u8]) -> Result<usize> {
    let (table, settings) = (table(job)?, settings.clone().simd(simd));
    let names = table.about().algorithms.iter().map(|algorithm| algorithm.name);
    let mut runs = 0;
    for name in ["auto"].into_iter().chain(names.filter(|&name| name != "naive")) {
        let flags = format!("--simd {} --algorithm {name}", simd.name());
        match text(&table.clone().algorithm(name), &settings) {
            Err(declined) if declined.kind() == ErrorKind::BadInput && name != "auto" => {}
            Ok(text) if text == right => runs += 1,
            Ok(_) => return Err(failure(job, &flags, "the literal simulation")),
            Err(error) => return Err(error.about(format_args!("{job} {flags}"))),
        }
    }
    Ok(runs)
}

fn table(job: &str) -> Result<Table> {
    Table::from_words(&Vec::from_iter(job.split(' ')))
}

/// A verdict of failure, such as "undecided", is part of what some of the jobs test.
fn text(table: &Table, settings: &Settings) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    table.prepare(Form::Text, settings)?.write_to(&mut text, "the table")?;
    Ok(text)
}

fn failure(job: &str, flags: &str, reference: &str) -> Error {
    Error::check_failed(format!(
        "mismatch: `josephus {job} {flags}` differs from {reference}. Trust no result from this machine and build, and please report this line"
    ))
}
