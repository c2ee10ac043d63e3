//! Pictures for a paper: sizes, limits, densities, labels and captions.

use super::charts::{bars, column, counts, pieces, plot, shapes};
use super::pictures::{discs, pixels, texts};
use crate::common::Scratch;

/// The picture, and what was said of it.
fn plot_noting(scratch: &Scratch, table: &str, flags: &str) -> (String, String) {
    scratch.write("t.csv", table);
    let finished = scratch.run(&format!("josephus plot t.csv {flags} -o t.svg"));
    assert_eq!(finished.code, 0, "{}", finished.stderr);
    (scratch.read("t.svg"), finished.stderr)
}

fn values(svg: &str, attribute: &str) -> Vec<f64> {
    let start = format!(" {attribute}=\"");
    svg.split(&start).skip(1).map(|rest| rest.split('"').next().unwrap().parse().unwrap()).collect()
}

/// The left, top, right and bottom of the frame.
fn frame(svg: &str) -> [i64; 4] {
    let lines = shapes(svg, "<polyline", "#666666");
    [lines[2][0].0 + 5, lines[2][0].1, lines[3][0].0 - 5, lines[2][1].1]
}

#[test]
fn a_larger_picture_is_the_same_one_enlarged() {
    let scratch = Scratch::new();
    scratch.write("t.csv", "n,p\n1,2\n2,7\n3,4\n");
    for (command, size) in [
        ("plot t.csv -x n -y p --lines --curve n --title T", "2880x1800"),
        ("plot t.csv -x p --histogram", "2880x1800"),
        ("draw circle -n 9", "2400"),
        ("draw circle -n 9 --line", "2400"),
        ("draw cycles -n 9", "2400"),
    ] {
        scratch.ok(&format!("josephus {command} -o a.svg"));
        scratch.ok(&format!("josephus {command} --size {size} -o b.svg"));
        let [usual, large] = ["a.svg", "b.svg"].map(|name| scratch.read(name));
        assert_eq!(texts(&usual), texts(&large));
        for attribute in ["font-size", "x", "y", "cx", "cy", "r"] {
            let [usual, large] = [&usual, &large].map(|svg| values(svg, attribute));
            assert_eq!(usual.len(), large.len());
            assert!(usual.iter().zip(large).all(|(a, b)| (3.0 * a - b).abs() < 2.1), "{command}");
        }
        let widest = |svg| values(svg, "stroke-width").into_iter().fold(0.0, f64::max);
        assert!((3.0 * widest(&usual) - widest(&large)).abs() < 2.1);
    }
}

#[test]
fn text_keeps_a_legible_size_or_the_one_asked_for() {
    let scratch = Scratch::new();
    for (flags, tenths) in [
        ("--size 300", 130.0),
        ("--size 4000x300", 130.0),
        ("--size 1920x4000", 260.0),
        ("--size 1600x1200 --text-size 52", 520.0),
        ("--text-size 6", 60.0),
    ] {
        let svg = plot(&scratch, "n\n1\n2\n", &format!("-x n -y n {flags}"));
        assert_eq!(values(&svg, "font-size")[0].round(), tenths, "{flags}");
    }
    scratch.fails("josephus plot t.csv -x n -y n --text-size 27 -o t.svg", 2, "6 to 26 pixels");
    scratch.fails("josephus draw circle -n 5 --text-size 0 -o t.svg", 2, "6 to 34 pixels");
    for (size, has_numbers) in [(800, false), (3200, true)] {
        scratch.ok(&format!("josephus draw circle -n 300 --size {size} -o c.svg"));
        assert_eq!(texts(&scratch.read("c.svg")).len() > 600, has_numbers);
    }
}

#[test]
fn a_heat_map_grows_with_its_frame() {
    let scratch = Scratch::new();
    scratch.write("t.csv", "n,p,z\n10,1,0\n20,1,8\n10,2,4\n");
    scratch.ok("josephus plot t.csv -x n -y p -z z --size 600x400 --text-size 17 -o t.png");
    let (width, rgb) = pixels(&scratch, "t.png");
    let at = |x: usize, y: usize| &rgb[3 * (y * width + x)..][..3];
    assert_eq!([at(100, 310), at(450, 310)], [[0x44, 0x01, 0x54], [0xFD, 0xE7, 0x25]]);
    assert_eq!([at(100, 35), at(450, 35)], [[0x21, 0x91, 0x8C], [0xFF; 3]]);
}

#[test]
fn limits_are_the_edges_of_the_frame_and_rows_outside_are_counted() {
    let (scratch, huge) = (Scratch::new(), format!("1{}", "0".repeat(29)));
    for (rows, flags) in [
        ("-1,0.1\n3,0.3\n4,0.2\n0,1e500".to_owned(), "--x-limits -1..3 --y-limits 0.1..3/10"),
        (
            "1,1e-3\n1e500,8\n2,9\n2,1e-4".to_owned(),
            "--x-limits 1..10^500 --y-limits 0.001..2^3 --log-x --log-y",
        ),
        (
            format!("{huge}0,0\n{huge}3,1\n{huge}4,1\n{huge}0,1e30"),
            "--x-limits 1e30..10^30+3 --y-limits 0..1",
        ),
    ] {
        let (svg, notes) =
            plot_noting(&scratch, &format!("n,p\n{rows}\n"), &format!("-x n -y p {flags}"));
        let [left, top, right, bottom] = frame(&svg);
        assert_eq!(discs(&svg), [(left, bottom), (right, top)], "{flags}");
        assert!(
            notes.contains("left out 2 rows outside the limits, the first on line 4"),
            "{notes}"
        );
    }
    // The open end and the other axis are fitted to the rows that remain.
    let (svg, _) = plot_noting(&scratch, "n,p\n1,1e40\n2,5\n3,6\n", "-x n -y p --x-limits 2..");
    let ([left, top, right, bottom], points) = (frame(&svg), discs(&svg));
    assert!(points[0].0 == left && (1..300).contains(&(right - points[1].0)));
    assert!(bottom - points[0].1 < 300 && points[1].1 - top < 300);

    let (svg, notes) =
        plot_noting(&scratch, "n,p\n1,1\n2,2\n3,900\n", "-x n -y n -z p --z-limits 0..70");
    assert!(texts(&svg).contains(&"70") && notes.contains("1 row outside"));
}

#[test]
fn a_line_runs_to_the_edge_towards_a_row_outside() {
    let scratch = Scratch::new();
    let flags = "-x n -y p --lines --x-limits 0..4 --y-limits 0..1";
    let (svg, _) = plot_noting(&scratch, "n,p\n0,0\n2,2\n4,0\n9,0\n", flags);
    let ([left, top, right, bottom], lines) = (frame(&svg), shapes(&svg, "<polyline", "#1F68AC"));
    let quarter = (right - left) / 4;
    assert!(discs(&svg).len() == 2 && lines[0][0] == (left, bottom));
    assert!(lines[0][1].1 == top && (lines[0][1].0 - left - quarter).abs() <= 1);
    assert!(lines[1][0].1 == top && (right - quarter - lines[1][0].0).abs() <= 1);

    // The first row is read from another origin than the rest.
    let rows = ["0999", "1000", "1001"].map(|end| format!("1{}{end}", "0".repeat(26)));
    let table = format!("n,p\n0,{}\n1,{}\n2,{}\n", rows[0], rows[1], rows[2]);
    let (svg, _) = plot_noting(&scratch, &table, "-x n -y p --lines --x-limits 0.5..2");
    assert_eq!(shapes(&svg, "<polyline", "#1F68AC")[0][0].1, frame(&svg)[3]);
}

#[test]
fn bad_limits_are_named() {
    let scratch = Scratch::new();
    scratch.write("t.csv", "n,p\n1,2\n3,4\n");
    for (flags, words) in [
        ("-y p --x-limits 5", "--x-limits: `5` is not LOW..HIGH"),
        ("-y p --x-limits ..", "is not LOW..HIGH"),
        ("-y p --x-limits 0...5", "is not LOW..HIGH"),
        ("-y p --x-limits 1..2..3", "is not LOW..HIGH"),
        ("-y p --y-limits 0..n", "--y-limits: `n` is not a number"),
        ("-y p --y-limits 0..1/0", "is not a number"),
        ("-y p --y-limits 5..-1", "low limit first"),
        ("-y p --y-limits 2..2.0", "no length"),
        ("-y p --y-limits 10^30..10^30+1 --log-y", "no length"),
        ("-y p --y-limits 0..9 --log-y", "`0` is not on a log axis"),
        ("-y p -z p --z-limits ..-1 --log-z", "--z-limits: `-1` is not on a log axis"),
        ("-y p --y-limits 0..10^500", "too large for a linear axis"),
        ("-y p --y-limits 5..", "nothing to plot: left out 2 rows outside the limits"),
        ("-y p --z-limits 0..1", "-z <COLUMN>"),
        ("--histogram --y-limits 0..9 --log-y", "not on a log axis"),
        ("--histogram --y-limits 5..", "no bar ends within"),
        ("-y p --density", "--density"),
    ] {
        scratch.fails(&format!("josephus plot t.csv -x n {flags} -o t.svg"), 2, words);
    }
}

#[test]
fn limits_cut_bars_and_do_not_falsify_them() {
    let scratch = Scratch::new();
    let histogram = |table: &str, flags: &str| {
        plot_noting(&scratch, table, &format!("-x r --histogram {flags}"))
    };
    // The last bar reaches past 500, and is as high as the others.
    let (svg, _) = histogram(&column(0..1000), "--x-limits 0..500");
    let all = bars(&svg);
    assert!(all.len() > 5 && all.iter().all(|bar| bar.1 == all[0].1));
    let (svg, _) = histogram(&column([-3.0, 0.3, 0.4, 0.5, 7.0]), "--x-limits 0..1 --bins 2");
    assert_eq!(counts(&svg, 3), [2, 1]);
    let (svg, _) = histogram(&column([1, 2, 3, 3, 4]), "--x-limits 1.2..3.7");
    assert_eq!(counts(&svg, 3), [1, 2]);
    let (svg, notes) = histogram(&column([1, 2, 2, 2, 2]), "--y-limits ..2");
    assert_eq!(counts(&svg, 3), [1, 2]);
    assert!(notes.contains("the top of 1 of the 2 bars is outside"), "{notes}");
}

#[test]
fn a_density_is_the_share_of_all_rows_for_each_unit_of_x() {
    let scratch = Scratch::new();
    let table = column([1.0, 1.5, 2.0, 60.0, 100.0]);
    for (flags, first_bar) in [
        ("--bins 2", "3/5/49.5"),
        ("--bins 2 --log-y", "3/5/49.5"),
        ("--bins 2 --log-x", "3/5/9"),
        ("--bins 2 --log-x --log-y", "3/5/9"),
        ("--bins 2 --x-limits 1..2.5", "2/5/0.75"),
    ] {
        let flags = format!("-x r --histogram --density {flags} --curve {first_bar}");
        let (svg, _) = plot_noting(&scratch, &table, &flags);
        assert!(
            (shapes(&svg, "<polygon", "")[0][1].1 - pieces(&svg)[0][0].1).abs() <= 1,
            "{flags}"
        );
        assert!(texts(&svg).contains(&"density"));
    }
    scratch.write("t.csv", "r\n1e500\n1e600\n");
    let command = "josephus plot t.csv -x r --histogram --density --log-x -o t.svg";
    scratch.fails(command, 2, "add --log-y");
    scratch.ok(&format!("{command} --log-y"));
}

#[test]
fn a_curve_takes_its_label_or_stays_out_of_the_legend() {
    let scratch = Scratch::new();
    let flags = "-x n -y n --curve n+0 --curve-label '' --curve 3-n --curve-label '-n & <3>'";
    let svg = plot(&scratch, "n\n1\n2\n", flags);
    assert_eq!(texts(&svg)[0], "-n &amp; &lt;3&gt;");
    assert!(!svg.contains("n+0") && !svg.contains("3-n") && pieces(&svg).len() > 100);
    scratch.fails(&format!("josephus plot t.csv {flags} --curve n -o t.svg"), 2, "one for each");
}

#[test]
fn a_drawing_without_its_caption_takes_the_room() {
    let scratch = Scratch::new();
    for subject in ["circle", "circle --line", "cycles --kind monge"] {
        let drawn = |flags: &str| {
            scratch.ok(&format!("josephus draw {subject} -n 9 {flags} -o c.svg"));
            let svg = scratch.read("c.svg");
            let is_caption = |text: &&&str| text.contains(' ') && !text.starts_with("length");
            (texts(&svg).iter().filter(is_caption).count(), discs(&svg)[0].1)
        };
        let all = ["", "--no-caption", "--title ''", "--no-caption --title 'My own'"].map(drawn);
        assert_eq!(all.map(|(captions, _)| captions), [2, 0, 1, 1]);
        assert!(subject != "circle" || all[1].1 < all[0].1 - 200);
    }
}
