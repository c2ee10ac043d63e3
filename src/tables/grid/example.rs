//! The least table that can be: who leaves first. It is the worked example of a new table.

use std::sync::Arc;

use super::{Cell, Grid, consecutive_from};
use crate::Result;
use crate::engine::cells::{CellFunction, CellTable};
use crate::engine::range::{Numbers, RangeSpec};
use crate::engine::{Format, Heading, Layout, Question, Rows, Schema, Shard, Text};
use crate::math::circle::Start;
use crate::tables::{Counting, Steps};

struct FirstOut;

fn schema(sizes: &Numbers, counting: &Counting) -> Schema {
    let headings = ["n", "p", "first_out"].map(Heading::number).to_vec();
    Schema { headings, consecutive_from: consecutive_from(sizes, counting) }
}

fn table(sizes: Numbers, counting: Counting, shard: Option<Shard>) -> Result<impl Question> {
    // The weight cuts shards, and is frozen once it is released. The cost may be tuned.
    let (weight, seconds) = (|_: &Cell| 1.0, |_: &Cell| 1e-6);
    let walk = Grid::with_shard_weight(sizes, counting, shard, weight, seconds)?;
    Ok(CellTable { estimate: walk.estimate("formula", 1, |_| 0.0), walk, function: FirstOut })
}

impl CellFunction<Grid> for FirstOut {
    fn rows(&self, _: &Grid, cells: &[Cell], rows: &mut Rows) -> Result<()> {
        for Cell { n, p } in cells {
            let seat = (p - 1u8) % n + 1u8;
            rows.push(&[n.clone().into(), p.clone().into(), seat.into()]);
        }
        Ok(())
    }
}

/// Runs `table` to its end, and opens it anew from its saved state after each task. Gives the
/// number of tasks and the last state.
fn run_with_stops<Q: Question>(table: &Q, rows: &mut Rows) -> (usize, Q::Saved) {
    let (mut tasks, mut state) = (0, table.open(None).unwrap());
    while let Some(task) = table.plan(&mut state).unwrap() {
        // A task in flight is lost at the stop.
        table.plan(&mut state).unwrap();
        let outcome = table.run(task, rows).unwrap();
        table.absorb(&mut state, outcome, rows).unwrap();
        (tasks, state) = (tasks + 1, table.open(Some(table.save(&state))).unwrap());
    }
    (tasks, table.save(&state))
}

#[test]
fn a_new_table_inherits_resuming_and_shards() {
    let sizes = Numbers::parse("-n", "1..150").unwrap();
    let steps = Steps::Range(RangeSpec::parse("-p", "1..2*n").unwrap());
    let counting = Counting { steps, start: Start::default() };
    let layout = Arc::new(Layout {
        schema: schema(&sizes, &counting),
        shown: vec![0, 1, 2],
        format: Format::Csv,
        has_header: false,
        filter: None,
        assertion: None,
        records: None,
        limit: None,
        first_index: 1.into(),
        thins_records: false,
    });
    let row =
        |n: u64, p: u64| format!("{n},{p},{}\n", (1..=n).cycle().nth(p as usize - 1).unwrap());
    let expected: String = (1..=150).flat_map(|n| (1..=2 * n).map(move |p| row(n, p))).collect();
    let table = |shard| table(sizes.clone(), counting.clone(), shard).unwrap();
    for count in [1, 4] {
        let mut rows = Rows::new(&layout);
        let shard = |index| run_with_stops(&table(Some(Shard { index, count })), &mut rows);
        let (tasks, ends): (Vec<_>, Vec<_>) = (0..count).map(shard).unzip();
        assert!(tasks.iter().all(|&tasks| tasks > 1));
        assert!(rows.take_block(Text::default()).text.as_bytes() == expected.as_bytes());
        let whole = table(None);
        let end = ends.into_iter().reduce(|a, b| whole.combine(a, b).unwrap());
        assert!(whole.plan(&mut whole.open(end).unwrap()).unwrap().is_none());
    }
}
