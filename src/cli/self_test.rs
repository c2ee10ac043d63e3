//! `josephus self-test`.

use super::embedded::Lines;
use super::output::print_with;
use super::run_options::Device;
use super::table::Table;
use crate::math::simd::Level;
use crate::tables::step_backend::gpu_name;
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
    "eliminate -n 1..70 -p 1..5,63..65",
    "eliminate -n 1023..1025,16385 -p 2,3,17,1e9+7",
    "shuffle -n 1..300 -p 2,3,7",
    "shuffle -n 1..200 --kind faro-out",
    "shuffle -n 1..100 --kind monge,milk --times 3",
    "shuffle -n 1..1300 -p 3 --kind elimination --where cycles==1",
    "gergonne --piles 4",
    "gergonne --piles 3 --cards 24 --face-up",
    "certificate -n 1..24 --seat all",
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
    "check always-possible -n 5..200 --seat 1,n/2,n --start 5 -p 3..:2",
];

#[derive(clap::Args)]
pub(super) struct SelfTest {
    /// Test only this device; `gpu` fails if there is none [default: both, if there is a GPU]
    #[arg(long, value_enum)]
    device: Option<Device>,
}

impl SelfTest {
    pub fn run(self) -> Result<()> {
        if self.device != Some(Device::Gpu) {
            test_processor()?;
        }
        if self.device != Some(Device::Cpu) {
            match gpu_name() {
                Ok(name) => test_gpu(&name)?,
                Err(why) if self.device.is_none() => say(format_args!("gpu: not tested: {why}"))?,
                Err(why) => return Err(why.about("--device gpu")),
            }
        }
        say(format_args!("self-test passed"))
    }
}

fn test_processor() -> Result<()> {
    for (job, terms) in PUBLISHED {
        if output(job, "--algorithm naive --format list")?.trim_end() != *terms {
            return Err(failure(job, "--algorithm naive", "the published terms"));
        }
    }
    say(format_args!("the literal simulation gives {} published results", PUBLISHED.len()))?;
    let literal = |job: &&str| output(job, "--algorithm naive");
    let tables: Vec<String> = JOBS.iter().map(literal).collect::<Result<_>>()?;
    for level in Level::available() {
        let mut runs = 0;
        for (job, table) in JOBS.iter().zip(&tables) {
            runs += compare_algorithms(job, &format!("--simd {}", level.name()), table)?;
        }
        say(format_args!("simd {}: {runs} tables agree with it", level.name()))?;
    }
    Ok(())
}

fn test_gpu(name: &str) -> Result<()> {
    for job in GPU_JOBS {
        if output(job, "--device gpu")? != output(job, "--device cpu")? {
            return Err(failure(job, "--device gpu", "the processor's table"));
        }
    }
    say(format_args!("gpu: {} tables from {name} agree with the processor's", GPU_JOBS.len()))
}

/// Runs `job` with each algorithm that takes it, and counts them.
fn compare_algorithms(job: &str, flags: &str, right: &str) -> Result<usize> {
    let algorithms = Table::parse(&Vec::from_iter(job.split(' ')))?.algorithms();
    let names = algorithms.iter().map(|algorithm| algorithm.name).filter(|&name| name != "naive");
    let mut runs = 0;
    for name in ["auto"].into_iter().chain(names) {
        let flags = format!("{flags} --algorithm {name}");
        match output(job, &flags) {
            Err(declined) if declined.kind() == ErrorKind::BadInput && name != "auto" => {}
            Ok(table) if table == right => runs += 1,
            Ok(_) => return Err(failure(job, &flags, "the literal simulation")),
            Err(error) => return Err(error.about(format_args!("{job} {flags}"))),
        }
    }
    Ok(runs)
}

fn output(job: &str, flags: &str) -> Result<String> {
    Lines::of(&Table::parse(&Vec::from_iter(job.split(' ').chain(flags.split(' '))))?)?.collect()
}

fn failure(job: &str, flags: &str, reference: &str) -> Error {
    Error::check_failed(format!(
        "mismatch: `josephus {job} {flags}` differs from {reference}. Trust no result from this machine and build, and please report this line"
    ))
}

fn say(line: std::fmt::Arguments) -> Result<()> {
    print_with(|out| writeln!(out, "{line}"))
}
