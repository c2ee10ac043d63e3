//! Where a grid of cells is cut, so that its shards have equal sums of a weight.

use num_bigint::BigUint;

use super::profile::Profile;
use crate::Result;
use crate::tables::grid::{Cell, Grid};

const SIZE_SAMPLES: u32 = 128;
const STEP_SAMPLES: u32 = 24;

/// The first cell of shard `index`, which is not the first shard. The grid has an end.
pub(crate) fn first_cell(
    grid: &Grid,
    weight: &dyn Fn(&Cell) -> f64,
    index: u64,
    count: u64,
) -> Result<Option<Cell>> {
    let row = |n: &BigUint| {
        let steps = grid.steps_at(n).ok()?;
        let at =
            |index: &BigUint| steps.nth(index).map_or(0.0, |p| weight(&Cell { n: n.clone(), p }));
        Some(Profile::new(&steps.len()?, STEP_SAMPLES, at))
    };
    let sizes = grid.sizes();
    let total =
        |index: &BigUint| sizes.nth(index).and_then(|n| row(&n)).map_or(0.0, |row| row.total());
    let rows = Profile::new(&sizes.len().unwrap_or_default(), SIZE_SAMPLES, total);
    let (at, share) = rows.locate(index as f64 / count as f64);
    let Some(n) = sizes.nth(&at).filter(|_| index < count) else { return Ok(None) };
    let steps = grid.steps_at(&n)?;
    let Some((column, share)) = row(&n).map(|row| row.locate(share)) else { return Ok(None) };
    let p = steps.nth(&(column + u8::from(share > 0.5)));
    Ok(p.map(|p| Cell { n: n.clone(), p }).or_else(|| grid.cell_after_row(&n)))
}
