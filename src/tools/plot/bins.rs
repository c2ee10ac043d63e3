//! Any number of points, summed into a fixed grid in one pass, with their range not known ahead.
//!
//! A bin's width is a power of two, and doubles whenever the points outgrow the grid. Bins are
//! counted from zero and stored modulo the grid's side, so only a doubling moves them.

/// The points span at least half of this: more than the pixels of a picture of the default size.
const SIDE: usize = 2048;

#[derive(Clone, Copy, Debug)]
pub(super) struct Division {
    pub width: f64,
    low: f64,
    high: f64,
}

impl Division {
    const EMPTY: Self = Self { width: f64::MIN_POSITIVE, low: f64::MAX, high: f64::MIN };

    fn index(&self, value: f64) -> i64 {
        (value / self.width).floor() as i64
    }

    fn slot(&self, value: f64) -> usize {
        self.index(value).rem_euclid(SIDE as i64) as usize
    }

    /// The least value of each bin in use, in ascending order, with its slot.
    pub fn bins(self) -> impl Iterator<Item = (f64, usize)> {
        let indices = self.index(self.low)..=self.index(self.high);
        indices
            .map(move |index| (index as f64 * self.width, index.rem_euclid(SIDE as i64) as usize))
    }

    fn covering(mut self, values: impl Iterator<Item = f64>) -> Self {
        for value in values {
            (self.low, self.high) = (self.low.min(value), self.high.max(value));
        }
        let finest = self.low.abs().max(self.high.abs()) * f64::EPSILON;
        let span = |width: f64| (self.high / width).floor() - (self.low / width).floor();
        let mut width = self.width;
        while width < finest || span(width) >= SIDE as f64 {
            width *= 2.0;
        }
        Self { width, ..self }
    }
}

pub(super) struct Bins {
    pub x: Division,
    pub y: Division,
    /// The number of points in each bin, and the sum of their z. Empty until a point comes.
    cells: Vec<[f64; 2]>,
}

impl Bins {
    pub fn new() -> Self {
        Self { x: Division::EMPTY, y: Division::EMPTY, cells: Vec::new() }
    }

    /// Give many points at once: each call may rebuild the grid.
    pub fn add(&mut self, points: &[[f64; 3]]) {
        if points.is_empty() {
            return;
        }
        let x = self.x.covering(points.iter().map(|point| point[0]));
        let y = self.y.covering(points.iter().map(|point| point[1]));
        if self.cells.is_empty() || x.width != self.x.width || y.width != self.y.width {
            let wider = Self { x, y, cells: vec![[0.0; 2]; SIDE * SIDE] };
            let old = std::mem::replace(self, wider);
            for (x, column) in old.x.bins().filter(|_| !old.cells.is_empty()) {
                for (y, row) in old.y.bins() {
                    self.put(x, y, old.at(column, row));
                }
            }
        }
        (self.x, self.y) = (x, y);
        for &[x, y, z] in points {
            self.put(x, y, [1.0, z]);
        }
    }

    /// The count and the sum of z.
    pub fn at(&self, column: usize, row: usize) -> [f64; 2] {
        self.cells[column * SIDE + row]
    }

    fn put(&mut self, x: f64, y: f64, [count, sum]: [f64; 2]) {
        if count > 0.0 {
            let cell = &mut self.cells[self.x.slot(x) * SIDE + self.y.slot(y)];
            *cell = [cell[0] + count, cell[1] + sum];
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn growing_the_grid_keeps_each_point_in_its_bin() {
        let points: Vec<[f64; 3]> =
            (0..4000i64).map(|i| [5 - i * i, i * 7919 % (i + 1), i].map(|v| v as f64)).collect();
        let mut bins = Bins::new();
        [&points[..1], &points[1..900], &points[900..]].iter().for_each(|batch| bins.add(batch));

        let mut expected = BTreeMap::new();
        for &[x, y, z] in &points {
            let cell = expected.entry((bins.x.index(x), bins.y.index(y))).or_insert([0.0; 2]);
            *cell = [cell[0] + 1.0, cell[1] + z];
        }
        let mut found = BTreeMap::new();
        for (x, column) in bins.x.bins() {
            for (y, row) in bins.y.bins().filter(|&(_, row)| bins.at(column, row)[0] > 0.0) {
                found.insert((bins.x.index(x), bins.y.index(y)), bins.at(column, row));
            }
        }
        assert_eq!(found, expected);
        assert!(bins.x.bins().count() >= SIDE / 2);
    }
}
