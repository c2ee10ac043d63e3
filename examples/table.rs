//! Runs one job three ways: its cost, its rows as typed columns, and a file made from two shards.

use josephus::tables::{LeastStep, Settings, Table, merge};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let table = Table::new(LeastStep::new(1..=2000)).columns("n,p");
    let settings = Settings::new();

    let estimate = table.estimate(&settings)?;
    println!("`josephus {table}` uses the algorithm {}", estimate.method);

    let mut steps_above_n = 0;
    for batch in table.batches(&settings)? {
        let batch = batch?;
        if let [Some(n), Some(p)] = [0, 1].map(|column| batch.columns()[column].as_words()) {
            steps_above_n += n.iter().zip(p).filter(|(n, p)| p > n).count();
        }
    }
    println!("the least step is above n for {steps_above_n} of the 2000 circles");

    let folder = tempfile::tempdir()?;
    let shards = ["1.csv", "2.csv"].map(|name| folder.path().join(name));
    for (number, path) in (1..).zip(&shards) {
        table.clone().shard((number, 2)).write(path, &settings)?;
    }
    let outcome = merge(&shards, folder.path().join("least-step.csv"), &settings)?;
    println!("the merged file has {} rows", outcome.rows());
    Ok(())
}
