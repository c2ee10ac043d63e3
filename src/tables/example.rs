//! The least table that can be: who leaves first. It is the worked example of docs/architecture.md.

#![allow(dead_code, reason = "its test calls few of its setters")]

use super::grid::{Cell, Grid};
use super::{Circles, CountingFlags, Range};
use crate::Result;
use crate::engine::cells::{CellFunction, CellTable};
use crate::engine::{
    About, AnyQuestion, Checks, Chosen, Flag, Job, Request, Rows, Schema, Spec, erased, flags,
    text_or,
};
use crate::math::circle::Simulation;

flags! {
    /// The first seat to leave each circle.
    pub struct FirstOut {
        /// The number of people
        n: Option<Range> = Flag::range("-n", "RANGE").required(),
        counting: CountingFlags,
    }
}

impl Spec for FirstOut {
    fn about(&self) -> &'static About {
        &About {
            name: "first-out",
            summary: "The first seat to leave",
            examples: "Example:\n  josephus first-out -n 1..9 -p 4",
            algorithms: &[],
            has_gpu_kernel: false,
            keys: Circles::KEYS,
            order: &["-n", "-p"],
        }
    }

    fn job(&self) -> Result<Box<dyn Job>> {
        Ok(Box::new(FirstOutJob(self.counting.circles(text_or(&self.n, ""))?)))
    }
}

impl Checks for FirstOut {}

#[derive(Clone)]
struct FirstOutJob(Circles);

impl Job for FirstOutJob {
    fn schema(&self) -> Result<Schema> {
        Ok(Schema { headings: self.0.counting.headings(&["seat"]) })
    }

    fn set(&mut self, chosen: Chosen) -> Result<()> {
        self.0.set(chosen)
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        let (sizes, counting) = (self.0.sizes()?, self.0.counting.clone());
        // The weight cuts shards, and is frozen once it is released. The seconds may be tuned.
        let (weight, seconds) = (|_: &Cell| 1.0, |_: &Cell| 1e-6);
        let walk = Grid::with_shard_weight(sizes, counting, request.shard, weight, seconds)?;
        let estimate = walk.estimate("naive", request, |_| 0.0);
        Ok(erased(CellTable { estimate, walk, function: self.clone() }))
    }
}

impl CellFunction<Grid> for FirstOutJob {
    fn rows(&self, grid: &Grid, cells: &[Cell], rows: &mut Rows) -> Result<()> {
        for cell in cells {
            let n = u64::try_from(&cell.n).unwrap_or(u64::MAX);
            let seat = Simulation::new(n, &grid.rule(cell)?)?.next();
            let p = grid.counting().has_p().then(|| cell.p.clone().into());
            rows.push(&Vec::from_iter([n.into()].into_iter().chain(p).chain([seat.into()])));
        }
        Ok(())
    }
}

#[test]
fn a_new_table_inherits_options_resuming_and_shards() {
    use super::{Cancel, Settings, Table};

    let mut spec = FirstOut::default().n(1..=150);
    spec.counting.p = Some("1..2*n".into());
    let table = Table::of(spec).no_header(true);
    let row = |n: u64, p: u64| format!("{n},{p},{}\n", (p - 1) % n + 1);
    let expected: String = (1..=150).flat_map(|n| (1..=2 * n).map(move |p| row(n, p))).collect();

    let (folder, mut joined) = (tempfile::tempdir().unwrap(), String::new());
    for number in 1..=3 {
        let (shard, path) = (table.clone().shard((number, 3)), folder.path().join("shard"));
        let cancel = Cancel::new();
        let stopping = Settings::new().cancel(&cancel).on_progress(move |_| cancel.cancel());
        assert!(shard.write(&path, &stopping).is_err());
        assert!(shard.write(&path, &Settings::new().resume()).unwrap().rows() > 7000);
        joined += &std::fs::read_to_string(path).unwrap();
    }
    assert!(joined == expected);
}
