//! Reading a table as typed batches, beside printing it, and how soon a cancelled run stops.

use std::time::{Duration, Instant};

use josephus::tables::{Cancel, Settings, Survivor, Table};

const REPEATS: usize = 9;

/// Each has one row that takes many seconds.
const LONG_JOBS: &[&str] = &[
    "survivor -n 1e13 -p 1e13",
    "survivor -n 10^3000000 -p 3",
    "least-step -n 1e6..2e6",
    "least-step -n 60 --keep 2..n:2",
    "eliminate -n 1e9 -p 1e9+7 --last 1 --algorithm tree",
    "shuffle -n 2e8 -p 1e9+7",
    "certificate -n 1e6",
    "impossible -n 32",
];

fn seconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64()
}

/// The threads of this process. Only Linux is asked.
fn threads() -> usize {
    std::fs::read_dir("/proc/self/task").map_or(0, Iterator::count)
}

fn main() {
    let table = Table::new(Survivor::new(1..=10_000).p(1..=2000));
    println!("| Threads | As text | As batches | Ratio |\n| --: | --: | --: | --: |");
    for threads in [1, 2] {
        let settings = Settings::new().threads(threads);
        let (mut text, mut typed) = (f64::MAX, f64::MAX);
        for _ in 0..REPEATS {
            text = text.min(seconds(|| drop(table.write_to(std::io::sink(), &settings).unwrap())));
            typed = typed.min(seconds(|| {
                let lens = table.batches(&settings).unwrap().map(|batch| batch.unwrap().len());
                assert_eq!(lens.sum::<usize>(), 20_000_000);
            }));
        }
        println!("| {threads} | {text:.3} s | {typed:.3} s | {:.1} |", text / typed);
    }

    println!("\n| Job | Workers gone after |\n| --- | --: |");
    for job in LONG_JOBS {
        let table = Table::from_words(&Vec::from_iter(job.split(' '))).unwrap();
        let cancel = Cancel::new();
        let batches = table.batches(&Settings::new().cancel(&cancel)).unwrap();
        std::thread::spawn(|| batches.count());
        std::thread::sleep(Duration::from_millis(1_500));
        let wait = seconds(|| {
            cancel.cancel();
            while threads() > 1 {
                std::thread::sleep(Duration::from_millis(1));
            }
        });
        println!("| `{job}` | {wait:.2} s |");
    }
}
