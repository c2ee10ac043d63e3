//! The rows of a table as points, in bounded memory.

use num_traits::ToPrimitive;

use super::bins::Bins;
use super::columns::{Extent, Row, Variable, read_columns};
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
    /// The points of a series that lie outside the limits, since its line leads towards them.
    pub(super) beyond: Vec<[f64; 3]>,
    pub(super) bins: Bins,
    pub(super) series: Series,
}

impl Points {
    /// Reads x, y and perhaps z from every row of a table.
    pub fn read(lines: Lines, variables: &[Variable], mut series: Series) -> Result<Self> {
        let (by, mut loose, mut bins) = (series.column.clone(), Vec::new(), Bins::new());
        let mut beyond = Vec::new();
        let extent =
            read_columns(lines, variables, by.as_deref(), |Row { mut point, name, outside }| {
                if series.is_wanted() {
                    // Series end long before the first batch, so no row so far is in the bins.
                    point[2] = series.number(name, (loose.len() + beyond.len()) as u64)? as f64;
                }
                if let Some(origins) = outside {
                    beyond.extend(series.is_wanted().then_some((point, origins)));
                    return Ok(());
                }
                loose.push(point);
                if loose.len() == BATCH {
                    bins.add(&loose);
                    loose.clear();
                }
                Ok(())
            })?;
        let beyond = Vec::from_iter(beyond.into_iter().map(|(point, own)| {
            let moved = |at: usize| (&own[at] - &extent.origins[at]).to_f64().unwrap_or(0.0);
            std::array::from_fn(|at| point[at] + moved(at))
        }));
        Ok(Self { extent, loose, beyond, bins, series })
    }
}
