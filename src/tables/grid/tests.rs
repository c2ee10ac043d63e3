use super::*;
use crate::engine::range::RangeSpec;
use crate::limits::rough;

fn grid(n: &str, p: &str, shard: Option<Shard>) -> Result<Grid> {
    let counting = Counting::stepped(RangeSpec::parse("-p", p)?);
    let size = |cell: &Cell| rough(&cell.n);
    Grid::with_shard_weight(Numbers::parse("-n", n)?, counting, shard, size, size)
}

fn walk(grid: &Grid) -> (Vec<Cell>, Cursor) {
    let (mut at, mut cells) = (grid.start().unwrap(), Vec::new());
    loop {
        if let Some(BigRun { first, stride, len }) = grid.next_rows(&mut at, 3) {
            for n in (0..len).map(|index| &first + &stride * index) {
                cells.extend(grid.fixed_steps().unwrap().iter().map(|p| Cell { n: n.clone(), p }));
            }
        }
        let Some(run) = grid.next_run(&mut at, 7).unwrap() else { return (cells, at) };
        cells.extend(run.cells());
    }
}

#[test]
fn shards_hold_every_cell_once_and_in_order() {
    let jobs = [
        ("1..300", "1..9"),
        ("5", "1..200:3,8"),
        ("1..40,2^64-2..2^64+2", "3"),
        ("1..150", "n-20..n/2"),
        ("7", "7"),
    ];
    for (n, p) in jobs {
        let (sizes, steps) = (Numbers::parse("-n", n).unwrap(), RangeSpec::parse("-p", p).unwrap());
        let mut expected = Vec::new();
        for n in sizes.iter() {
            expected.extend(steps.at(&n).unwrap().iter().map(|p| Cell { n: n.clone(), p }));
        }
        for count in [1, 2, 5, 23] {
            let shard = |index| walk(&grid(n, p, Some(Shard { index, count })).unwrap());
            let (cells, ends): (Vec<_>, Vec<_>) = (0..count).map(shard).unzip();
            assert_eq!(cells.concat(), expected, "{n} {p} in {count}");
            let end = ends.into_iter().reduce(|a, b| Cursor::join(&a, b).unwrap());
            assert_eq!(end.unwrap().next, None);
        }
    }
}

#[test]
fn shards_are_balanced_by_cost() {
    let cost = |index| {
        let shard = grid("1..500", "1..n", Some(Shard { index, count: 8 })).unwrap();
        let cost: f64 = walk(&shard).0.iter().map(|cell| rough(&cell.n)).sum();
        assert!((shard.seconds().unwrap() / cost - 1.0).abs() < 0.03);
        cost
    };
    let even = 500.0 * 501.0 * 1001.0 / 6.0 / 8.0;
    assert!((0..8).all(|index| (cost(index) / even - 1.0).abs() < 0.03));
}

#[test]
fn jobs_that_cannot_be_walked_are_refused() {
    let error = |n, p, shard| grid(n, p, shard).err().unwrap().to_string();
    assert!(error("1..9", "1..", None).contains("second n"));
    assert!(error("1..", "2", Some(Shard { index: 0, count: 2 })).contains("no end"));
    assert!(error("1..3", "n-5", None).contains("no step"));
}

#[test]
fn an_error_in_a_row_comes_after_the_rows_before_it() {
    let grid = grid("1..9", "6//(3-n)", None).unwrap();
    let mut at = grid.start().unwrap();
    assert!(grid.next_cell(&mut at).is_ok() && grid.next_cell(&mut at).is_ok());
    assert!(grid.next_cell(&mut at).unwrap_err().to_string().contains("n = 3"));
}
