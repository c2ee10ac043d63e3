//! The rows of a table as points, in bounded memory.

use super::bins::Bins;
use super::columns::{Extent, Variable, read_columns};
use super::series::Series;
use crate::Result;
use crate::engine::input::Lines;

/// Points are binned this many at a time.
const BATCH: usize = 1 << 18;

pub(crate) struct Points {
    /// Of x, y and perhaps z.
    pub(super) extent: Extent,
    /// The points that are not yet in `bins`: x, y, and z or the number of their series.
    pub(super) loose: Vec<[f64; 3]>,
    pub(super) bins: Bins,
    pub(super) series: Series,
}

impl Points {
    /// Reads x, y and perhaps z from every row of a table.
    pub fn read(lines: Lines, variables: &[Variable], mut series: Series) -> Result<Self> {
        let (by, mut loose, mut bins) = (series.column.clone(), Vec::new(), Bins::new());
        let extent = read_columns(lines, variables, by.as_deref(), |mut point, name| {
            if series.is_wanted() {
                // Series end long before the first batch, so every row so far is loose.
                point[2] = series.number(name, loose.len() as u64)? as f64;
            }
            loose.push(point);
            if loose.len() == BATCH {
                bins.add(&loose);
                loose.clear();
            }
            Ok(())
        })?;
        Ok(Self { extent, loose, bins, series })
    }
}
