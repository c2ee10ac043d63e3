//! Checking every algorithm on this machine against the literal simulation.

use crate::engine::{Device, Form, Format, Settings, Simd, Spelled, Table};
use crate::math::simd::Level;
use crate::tables::steps::backend::gpu_name;
use crate::{Error, ErrorKind, Result};

/// The literal simulation is held to published answers, and every other algorithm to it.
const PUBLISHED: &[(&str, &str)] = &[
    ("eliminate -n 41 -p 3 --last 2", "16, 31"),
    ("least-step -n 2..10", "2, 5, 2, 4, 3, 11, 2, 3, 8"),
    ("shuffle -n 52 --kind faro-out --columns order", "8"),
    ("least-step -n 2..12:2 --keep 1..n/2", "2, 7, 5, 30, 169, 441"),
];

/// The sizes lie on both sides of the widths of lanes, words and tiles.
const JOBS: &[&str] = &[
    "survivor -n 1..130 -p 1..70",
    "survivor -n 1..300 -p n",
    "survivor -n 32766..32770,65534..65538 -p 2,3,255..258",
    "survivor -n 1..70 -p 2^32-2..2^32+2,2^64-2..2^64+2 --start 1",
    "survivor -n 3..200 --counts 3,1,2 --first-out 3",
    "steps -n 1..40 -p 1..600",
    "steps -n 100 -p 2^32-300..2^32+300 --seat all",
    "steps -n 32767..32769,65535..65537 -p 1..17 --seat all",
    "least-step -n 1..120",
    "least-step -n 1..24 --seat all -p 3..:2",
    "check always-possible -n 1..20 --seat all",
    "least-step -n 2..16:2 --keep 2..n:2",
    "impossible -n 1..10",
    "sizes -p 1..9,2^64 -n 1..200 --seat 1..p-1,(n+1)//2,n",
    "eliminate -n 1..70 -p 1..5,63..65",
    "eliminate -n 1023..1025,16385 -p 2,3,17,1e9+7",
    "eliminate -n 1..70,2049 --counts 3,3,-3,-70 --start n//2+1",
    "eliminate -n 1..70,2049 --rule letters(turn)+left%5",
    "eliminate -n 1..70,2049 -p 2,900 --rule p+last+before",
    "eliminate -n 1..40,2049 -p 700,1..3 --line",
    "eliminate -n 129,1..40 -p 1,6,10^30 --lives 20",
    "eliminate -n 129,1..40 -p 1,6,10^30 --lives 5 --line --first-out n",
    "survivor -n 1..300 --rule prime(turn)",
    "survivor -n 1..70 -p 1..20 --rule (p+left%3)*(-1)^turn --start n",
    "shuffle -n 1..300 -p 2,3,7",
    "shuffle -n 1..200 --kind faro-out",
    "shuffle -n 1..100 --kind monge,milk --times 3",
    "shuffle -n 1..1300 -p 3 --kind elimination --where cycles==1",
    "gergonne --piles 4",
    "gergonne --piles 3 --cards 24 --face-up",
    "certificate -n 1..24 --seat all",
];

/// The literal simulation is too slow for these, so their leaps are held to the recurrence.
const LEAP_JOBS: &[&str] = &[
    "survivor -n 1e6 -p 1e6,1e9+7",
    "survivor -n 70000 -p 70000..70099",
    "steps -n 70000 -p 1e5..1e5+300:3 --seat all",
    "steps -n 1..20000 -p 20000..20099 --seat 1,n",
];

/// The GPU is held to the processor at the seams of its own threads, blocks, dispatches and words.
const GPU_JOBS: &[&str] = &[
    "steps -n 1..130 -p 1..4100",
    "steps -n 127..129 -p 2^32-1030..2^32+1030 --seat all",
    "steps -n 300 -p 2^64-9..2^64+9,10^30..10^30+10^15:10^12+1 --seat 2..n:2",
    "steps -n 65535..65537 -p 70000..70016 --seat all",
    "steps -n 12 -p 1..3e8:27720 --seat n",
    "least-step -n 1..2100",
    "least-step -n 3..150 --seat all --first-out 3",
    "check always-possible -n 5..200 --seat 1,n//2,n --start 5 -p 3..:2",
];

/// So are its leaps, which watch for the first job's seats and stop at the second's.
const GPU_LEAP_JOBS: &[&str] = &[
    "steps -n 20000..50000 -p 60000..60039 --seat 1,3,n",
    "steps -n 30000,65537 -p 1..20,100000..100060:3 --seat all",
];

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

fn test_processor(settings: &Settings, report: Report) -> Result<()> {
    for (job, terms) in PUBLISHED {
        let list = table(job)?.algorithm("naive").format(Format::List);
        if text(&list, settings)?.trim_ascii_end() != terms.as_bytes() {
            return Err(failure(job, "--algorithm naive", "the published terms"));
        }
    }
    report(format_args!("the literal simulation gives {} published results", PUBLISHED.len()))?;
    let literal = |job: &&str| text(&table(job)?.algorithm("naive"), settings);
    let tables: Vec<Vec<u8>> = JOBS.iter().map(literal).collect::<Result<_>>()?;
    for level in Level::available() {
        let mut runs = 0;
        for (job, right) in JOBS.iter().zip(&tables) {
            runs += compare_algorithms(job, Simd::read(level.name())?, settings, right)?;
        }
        report(format_args!("simd {}: {runs} tables agree with it", level.name()))?;
    }
    test_leaps(settings, report)
}

fn test_leaps(settings: &Settings, report: Report) -> Result<()> {
    for job in LEAP_JOBS {
        let right = text(&table(job)?.algorithm("recurrence"), settings)?;
        for level in Level::available() {
            let settings = settings.clone().simd(Simd::read(level.name())?);
            if text(&table(job)?.algorithm("leap"), &settings)? != right {
                let flags = format!("--simd {} --algorithm leap", level.name());
                return Err(failure(job, &flags, "the recurrence"));
            }
        }
    }
    report(format_args!("leaps: {} larger tables agree with the recurrence", LEAP_JOBS.len()))
}

fn test_gpu(name: &str, settings: &Settings, report: Report) -> Result<()> {
    let on_gpu = settings.clone().device(Device::Gpu);
    for (algorithm, jobs) in [("sweep", GPU_JOBS), ("leap", GPU_LEAP_JOBS)] {
        for job in jobs {
            if text(&table(job)?.algorithm(algorithm), &on_gpu)? != text(&table(job)?, settings)? {
                let flags = format!("--device gpu --algorithm {algorithm}");
                return Err(failure(job, &flags, "the processor's table"));
            }
        }
    }
    let count = GPU_JOBS.len() + GPU_LEAP_JOBS.len();
    report(format_args!("gpu: {count} tables from {name} agree with the processor's"))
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
