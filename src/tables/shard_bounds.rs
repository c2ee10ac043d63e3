//! The bounds of shards, as version 0.1.0 cut them. No later release may move one.

use super::eliminate::{self, Selection};
use super::grid::{Cell, Grid};
use super::{Counting, survivor};
use crate::engine::Shard;
use crate::engine::range::{Numbers, RangeSpec, parse_ordered, parse_positive};
use crate::math::circle::{Counts, Start};

fn flag<'a>(job: &'a str, name: &str) -> Option<&'a str> {
    job.split(' ').skip_while(|&word| word != name).nth(1)
}

fn range(job: &str, name: &str) -> Option<RangeSpec> {
    flag(job, name).map(|text| RangeSpec::parse(name, text).unwrap())
}

/// `firsts` has the first cell `n,p` of shards 2, 4 and 7 of 7.
#[track_caller]
fn assert_cut<W: Fn(&Cell) -> f64>(
    (job, firsts): (&str, &str),
    weight: impl Fn(&Numbers, &Counting) -> W,
) {
    let number = |text| parse_positive("a number", text).unwrap();
    let listed = |list| Counts::new(None, parse_ordered("--counts", list).unwrap());
    let counts =
        flag(job, "--counts").map(listed).or(flag(job, "--pattern").map(Counts::from_pattern));
    let counting = match counts {
        Some(counts) => Counting::listed(counts.unwrap()),
        None => Counting::stepped(range(job, "-p").unwrap()),
    };
    let counting = Counting {
        start: Start::At(number(flag(job, "--start").unwrap_or("1"))).into(),
        ..counting
    };
    let sizes = Numbers::parse("-n", flag(job, "-n").unwrap()).unwrap();
    for (index, first) in [1, 3, 6].into_iter().zip(firsts.split(' ')) {
        let (shard, weight) = (Some(Shard { index, count: 7 }), weight(&sizes, &counting));
        let grid = Grid::with_shard_weight(sizes.clone(), counting.clone(), shard, weight, |_| 1.0);
        let (grid, (n, p)) = (grid.unwrap(), first.split_once(',').unwrap());
        let expected = Cell { n: number(n), p: number(p) };
        assert_eq!(grid.peek(&grid.start().unwrap()), Some(&expected), "{job}");
    }
}

#[test]
fn survivors_are_cut_as_released() {
    for case in [
        ("-n 1..10000 -p 1..2000", "1429,1144 4286,1430 8572,858"),
        ("-n 1..1e6 -p 3", "142844,3 428563,3 857142,3"),
        ("-n 1..5000 -p n", "1793,1793 3219,3219 4618,4618"),
        ("-n 1..3000 -p 1..n", "1134,410 1964,1332 2778,1043"),
        ("-n 1e6 -p 1..5000", "1e6,1748 1e6,3188 1e6,4607"),
        ("-n 1e12..1e12+999 -p 2..9", "1e12+142,9 1e12+428,7 1e12+857,3"),
        ("-n 1..1e15:1e12 -p 1..300", "26e12+1,201 295e12+1,292 819e12+1,73"),
        (
            "-n 2^64-500..2^64+500 -p 1..7",
            "18446744073709551673,1 18446744073709551821,1 18446744073709552043,1",
        ),
        ("-n 10^30..10^40:10^37 -p 2,3,50", "1190000001e30,2 4070000001e30,2 8510000001e30,2"),
        (
            "-n 1..2000 -p 2^64-5..2^64+5",
            "286,18446744073709551620 858,18446744073709551617 1715,18446744073709551618",
        ),
        (
            "-n 1..900 -p 10^50,n^20",
            "339,1e50 607,46107738511794615011929668638951336337705295249166928001 844,33639453561451673036681533812658018772454094437101628030976",
        ),
        ("-n 1..20000 --counts 1..", "7457,1 13036,1 18505,1"),
        ("-n 1..3000 --counts 2^63..:2^60", "1134,1 1965,1 2778,1"),
        ("-n 1..1e9:1e5 --counts 3,1,2", "140300001,1 426700001,1 856600001,1"),
        ("-n 1..9000 --counts 5,1..", "3402,1 5893,1 8333,1"),
        ("-n 1..9000 --counts 1..5000", "3402,1 5893,1 8333,1"),
        ("-n 1..10^30:10^27 --pattern UDDUU", "13e28+1,1 418e27+1,1 854e27+1,1"),
        ("-n 1..1e7:999 --pattern DU", "1428571,1 4285711,1 8572420,1"),
    ] {
        assert_cut(case, |sizes, counting| survivor::shards::weight(sizes, counting).unwrap());
    }
}

#[test]
fn departures_are_cut_as_released() {
    for case @ (job, _) in [
        ("-n 1..3000 -p 1..40", "1140,17 1970,23 2779,22"),
        ("-n 1..5000 -p n", "1929,1929 3301,3301 4639,4639"),
        ("-n 1e4 -p 1..9000", "10000,1295 10000,3864 10000,7717"),
        ("-n 1..9000 -p 10^30", "3486,1e30 5943,1e30 8355,1e30"),
        ("-n 1..1e6:997 -p 7 --last 3", "161515,7 451642,7 865397,7"),
        ("-n 1..1e5:97 -p 1..3000 --last 100", "32593,1064 58977,2757 90211,818"),
        ("-n 1e12..1e15:1e12 -p 2..90 --last 1", "153e12,55 441e12,73 862e12,60"),
        ("-n 1..10^30:10^27 -p 1..5 --last 2", "152e27+1,2 44e28+1,2 861e27+1,1"),
        ("-n 1..1e6:991 -p 5000 --turn n//2", "147660,5000 432077,5000 858207,5000"),
        ("-n 1..20000 -p 3 --turn 100..n:50", "7328,3 12961,3 18488,3"),
        ("-n 1..9000 -p 1..500 --seat 1..9", "1672,144 4115,116 7779,358"),
        ("-n 1..10^25:10^22 -p 1..9 --seat 1,n", "143e22+1,5 429e22+1,1 857e22+1,3"),
        (
            "-n 1..10^25:10^22 -p 10^22+1 --turn 1..3",
            "116e22+1,1e22+1 407e22+1,1e22+1 851e22+1,1e22+1",
        ),
        ("-n 1..4000 -p 9 --seat 1..n", "1512,9 2620,9 3704,9"),
        ("-n 1..4000 --counts 1..", "1537,1 2635,1 3707,1"),
        ("-n 1..1e5:89 --counts 5,1.. --last 2", "38805,1 66395,1 92739,1"),
        ("-n 1..1e9:1e6 --counts 3,1,2 --seat 2", "143000001,1 429000001,1 857000001,1"),
        ("-n 1..10^22:10^19 --pattern UDDUU --last 1", "19e20+1,1 481e19+1,1 875e19+1,1"),
        ("-n 7..5000 -p 4 --start 7 --turn n-1", "795,4 2240,4 4320,4"),
    ] {
        let all = || RangeSpec::parse("--turn", "1..n").unwrap();
        let turns = || Selection::Turns(range(job, "--turn").unwrap_or_else(all));
        let others = range(job, "--last").map(Selection::Last);
        let selection = others.or(range(job, "--seat").map(Selection::Seats)).unwrap_or_else(turns);
        assert_cut(case, |_, counting| eliminate::shards::weight(counting, &selection).unwrap());
    }
}
