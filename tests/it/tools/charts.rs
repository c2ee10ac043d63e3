//! Histograms, curves and the names of axes.

use super::pictures::{discs, texts};
use crate::common::Scratch;

/// The corners of each shape that is a `tag` and has `colour`, in tenths of a pixel.
pub(super) fn shapes(svg: &str, tag: &str, colour: &str) -> Vec<Vec<(i64, i64)>> {
    let corners = |element: &str| {
        let points = element.split("points=\"").nth(1).unwrap().split('"').next().unwrap();
        let pairs = points.split_whitespace().map(|pair| pair.split_once(',').unwrap());
        pairs.map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap())).collect()
    };
    svg.lines().filter(|line| line.starts_with(tag) && line.contains(colour)).map(corners).collect()
}

/// The middle and the height of each bar.
pub(super) fn bars(svg: &str) -> Vec<(i64, i64)> {
    let bar =
        |corners: Vec<(i64, i64)>| ((corners[0].0 + corners[2].0) / 2, corners[0].1 - corners[2].1);
    shapes(svg, "<polygon", "").into_iter().map(bar).collect()
}

/// The counts that the bars show, if they add up to `rows`.
pub(super) fn counts(svg: &str, rows: usize) -> Vec<usize> {
    let (bars, rows) = (bars(svg), rows as f64);
    let all: i64 = bars.iter().map(|bar| bar.1).sum();
    bars.iter().map(|bar| (bar.1 as f64 * rows / all as f64).round() as usize).collect()
}

/// The straight pieces of the first curve, without its line in the legend.
pub(super) fn pieces(svg: &str) -> Vec<Vec<(i64, i64)>> {
    let mut pieces = shapes(svg, "<polyline", "#D66010");
    pieces.pop();
    pieces
}

pub(super) fn plot(scratch: &Scratch, table: &str, flags: &str) -> String {
    scratch.write("t.csv", table);
    scratch.ok(&format!("josephus plot t.csv {flags} -o t.svg"));
    scratch.read("t.svg")
}

pub(super) fn column<T: ToString>(values: impl IntoIterator<Item = T>) -> String {
    values.into_iter().fold("r\n".to_owned(), |table, value| table + &value.to_string() + "\n")
}

#[test]
fn a_value_on_an_edge_counts_in_the_bar_that_begins_there() {
    let scratch = Scratch::new();
    let sixteen = |power: i32| column((1..=16).map(|digits| format!("{digits}e{power}")));
    for power in [-30, -7, -2, -1] {
        let svg = plot(&scratch, &sixteen(power), "-x r --histogram --bins 15");
        assert_eq!(counts(&svg, 16), [[1; 14].as_slice(), &[2]].concat(), "{power}");
        let svg = plot(&scratch, &sixteen(power), "-x r --histogram");
        assert_eq!(counts(&svg, 16), [4, 5, 5, 2], "{power}");
    }
    let table = column(["-0.6", "-0.3", "-0.30000000000000004", "0", "0.29999999999999993", "0.6"]);
    assert_eq!(counts(&plot(&scratch, &table, "-x r --histogram --bins 4"), 6), [2, 1, 2, 1]);
    let svg =
        plot(&scratch, &column([1, 9, 10, 99, 50, 100, 1000]), "-x r --histogram --bins 3 --log-x");
    assert_eq!(counts(&svg, 7), [2, 3, 2]);
}

#[test]
fn bars_agree_with_a_count_in_integers() {
    let scratch = Scratch::new();
    for (seed, bins) in [(3, 1), (5, 7), (11, 20), (17, 50), (29, 64)] {
        let hundredths: Vec<i64> = (0..300).map(|at| at * at * seed % 701 - 250).collect();
        let (low, high) = (hundredths.iter().min().unwrap(), hundredths.iter().max().unwrap());
        let mut expected = vec![0; bins as usize];
        for value in &hundredths {
            expected[((value - low) * bins / (high - low)).min(bins - 1) as usize] += 1;
        }
        expected.retain(|&count| count > 0);
        let table = column(hundredths.iter().map(|&value| value as f64 / 100.0));
        let svg = plot(&scratch, &table, &format!("-x r --histogram --bins {bins}"));
        assert_eq!(counts(&svg, 300), expected);
    }
}

#[test]
fn bars_of_integers_are_centred_and_hold_equally_many() {
    let scratch = Scratch::new();
    let svg = plot(&scratch, &column([1, 2, 2, 4, 4, 4]), "-x r --histogram");
    assert_eq!(counts(&svg, 6), [1, 2, 3]);
    for ((middle, _), label) in bars(&svg).into_iter().zip(["1", "2", "4"]) {
        let tick = svg.split("<text x=\"").find(|text| text.lines().nth(1) == Some(label)).unwrap();
        assert!((tick.split('"').next().unwrap().parse::<i64>().unwrap() - middle).abs() <= 10);
    }
    let svg = plot(&scratch, &column(1..=1000), "-x r --histogram");
    assert_eq!(counts(&svg, 1000), [50; 20]);
    assert!(texts(&svg).contains(&"count, in bars of width 50"));

    let huge = column((0..10).map(|digit| format!("1{}{digit}", "0".repeat(29))));
    let svg = plot(&scratch, &huge, "-x r --histogram --bins 4 --x-label size");
    assert_eq!(counts(&svg, 10), [3, 3, 3, 1]);
    assert!(texts(&svg).contains(&"size \u{2212} 1e30"));
    scratch.fails("josephus plot t.csv -x r --histogram --bins 7 -o t.svg", 0, "drew 5 and not 7");
}

#[test]
fn a_histogram_takes_one_value_and_millions() {
    let scratch = Scratch::new();
    for value in ["0", "7", "1.667", "1.2e-7", "-1e200"] {
        assert_eq!(
            counts(&plot(&scratch, &column([value; 2]), "-x r --histogram --log-y"), 2),
            [2]
        );
    }
    // More than are kept in memory.
    let table = format!("r\n{}{}9\n", "1\n".repeat(1_500_000), "2\n".repeat(750_000));
    let [(_, first), (_, second), (_, lone)] =
        bars(&plot(&scratch, &table, "-x r --histogram"))[..]
    else {
        panic!("there are not three bars")
    };
    assert!((first - 2 * second).abs() <= 2 && (10..20).contains(&lone));
    scratch.fails("TMPDIR=absent josephus plot t.csv -x r --histogram -o t.svg", 3, "set TMPDIR");
}

#[test]
fn a_histogram_refuses_what_it_cannot_show() {
    let scratch = Scratch::new();
    scratch.write("t.csv", "r,s,e\n1,x,\n");
    for (flags, words) in [
        ("-x r", "-y <COLUMN>"),
        ("-x r -y r --histogram", "cannot be used with"),
        ("-x r --by s --histogram", "cannot be used with"),
        ("-x r -y r --bins 3", "--bins"),
        ("-x r --histogram --bins 0", "1..=4000"),
        ("-x s --histogram", "line 2, column s: `x` is not a number"),
        ("-x e --histogram", "nothing to plot"),
        ("-x q --histogram", "no header with the column q"),
    ] {
        scratch.fails(&format!("josephus plot t.csv {flags} -o t.svg"), 2, words);
    }
}

#[test]
fn decimals_are_read_in_every_format_that_tables_have() {
    let scratch = Scratch::new();
    let expected = plot(&scratch, "n,r\n1,1667e-3\n2,0.00000012\n3,-125e-3\n", "-x n -y r");
    for table in [
        "n,r\n1,1.667\n2,1.2e-7\n3,-0.125\n",
        "n\tr\n1\t1.667\n2\t1.2e-7\n3\t-0.125\n",
        "n       r\n1   1.667\n2  1.2e-7\n3  -0.125\n",
        "| n | r |\n| --: | --: |\n| 1 | 1.667 |\n| 2 | 1.2e-7 |\n| 3 | -0.125 |\n",
        "{\"n\":1,\"r\":1.667}\n{\"n\":2,\"r\":1.2e-7}\n{\"n\":3,\"r\":-0.125}\n",
    ] {
        assert!(plot(&scratch, table, "-x n -y r") == expected, "{table}");
    }
    let ratios = "josephus least-step -n 1..999 --add 'r=ratio(p,n)'";
    scratch.ok(&format!("{ratios} | josephus plot - -x r --histogram -o h.svg"));
    assert!(bars(&scratch.read("h.svg")).len() > 10);
}

#[test]
fn labels_stay_text_and_a_missing_letter_is_named() {
    let scratch = Scratch::new();
    for kind in ["-y r", "--histogram"] {
        let flags = format!("-x r {kind} --x-label '<b>p & n' --y-label $'</text>\\x01'");
        let svg = plot(&scratch, "r\n1\n", &flags);
        assert!(["&lt;b&gt;p &amp; n", "&lt;/text&gt; "].iter().all(|t| texts(&svg).contains(t)));
    }
    let notes = |flags: &str| scratch.run(&format!("josephus plot t.csv -x r -y r {flags}")).stderr;
    assert!(notes("--size 300 --x-label 'n 人' -o t.png").contains("font lacks `人`"));
    assert_eq!(notes("--size 300 --x-label 'Größe π ж' -o t.png"), "");
    assert_eq!(notes("--x-label 'n 人' -o t.svg"), "");
    scratch.fails("josephus draw circle -n 3 --title 人 --size 300 -o c.png", 0, "font lacks");
}

#[test]
fn a_curve_passes_through_the_points_that_it_describes() {
    let scratch = Scratch::new();
    for scales in ["", "--log-x", "--log-y", "--log-x --log-y"] {
        let flags = format!("-x Size -y p --curve 'size^2/2' --curve '-size' {scales}");
        let svg = plot(&scratch, "Size,p\n1,0.5\n3,4.5\n7,24.5\n10,50\n", &flags);
        assert!(texts(&svg).contains(&"size^2/2") && texts(&svg).contains(&"-size"));
        let corners = pieces(&svg).concat();
        for (x, y) in discs(&svg) {
            assert!(corners.iter().any(|at| (at.0 - x).abs() <= 11 && (at.1 - y).abs() <= 40));
        }
    }
    let svg = plot(&scratch, &column([1, 2, 2, 3]), "-x r --histogram --curve 2");
    let top = shapes(&svg, "<polygon", "")[1][1].1;
    assert!(pieces(&svg).len() > 100 && pieces(&svg).concat().iter().all(|at| at.1 == top));
}

#[test]
fn a_curve_has_gaps_where_it_has_no_value_or_jumps() {
    let scratch = Scratch::new();
    for (curve, runs) in
        [("n", 1), ("1000*n", 1), ("sqrt(n^2-4)", 2), ("1/(n-0.3)", 2), ("if(n<1,-2,2)", 2)]
    {
        let svg = plot(&scratch, "n,p\n-5,-5\n5,5\n", &format!("-x n -y p --curve '{curve}'"));
        let pieces = pieces(&svg);
        assert_eq!(
            pieces.chunk_by(|one, next| one.last() == next.first()).count(),
            runs,
            "{curve}"
        );
        assert!(pieces.concat().iter().all(|at| (380..=5420).contains(&at.1)), "{curve}");
    }
    let svg = plot(&scratch, "n,p\n0,0\n1,1\n", "-x n -y p --curve 'ratio(floor(2000*n)%7,7)'");
    assert!(discs(&svg).len() > 300, "a curve that jumps everywhere is drawn as dots");
    let command = "josephus plot t.csv -x n -y p -o t.svg --curve";
    scratch.fails(&format!("{command} 'n+100'"), 0, "`n+100` has no value within the picture");
    scratch.fails(&format!("{command} 'p+1'"), 2, "--curve");
    scratch.fails(&format!("{command} n {}", "--curve n ".repeat(8)), 2, "room for 8");
    scratch.write("t.csv", "n,p\n1000000000000000001,1\n1000000000000000002,2\n");
    scratch.fails(&format!("{command} n"), 2, "double precision");
}
