use crate::common::Scratch;

/// The text elements of an SVG file, in order.
pub(super) fn texts(svg: &str) -> Vec<&str> {
    svg.split("<text ").skip(1).map(|element| element.lines().nth(1).unwrap()).collect()
}

/// The centres of its discs, in tenths of a pixel.
pub(super) fn discs(svg: &str) -> Vec<(i64, i64)> {
    let centre = |element: &str| {
        let mut values = element.split('"').skip(1).step_by(2).map(|value| value.parse().unwrap());
        (values.next().unwrap(), values.next().unwrap())
    };
    svg.split("<circle ").skip(1).map(centre).collect()
}

fn plot(scratch: &Scratch, table: impl AsRef<[u8]>, flags: &str) -> String {
    scratch.write("t.csv", table);
    scratch.ok(&format!("josephus plot t.csv -x n -y p {flags} -o t.svg"));
    scratch.read("t.svg")
}

/// A PNG file's width, and its pixels.
pub(super) fn pixels(scratch: &Scratch, name: &str) -> (usize, Vec<u8>) {
    let bytes = std::io::Cursor::new(std::fs::read(scratch.path(name)).unwrap());
    let mut reader = png::Decoder::new(bytes).read_info().unwrap();
    let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
    (reader.next_frame(&mut rgb).unwrap().width as usize, rgb)
}

/// Asserts that the three discs lie a quarter of the way, and then all the way, up and to the right.
#[track_caller]
fn assert_quarter_then_whole(svg: &str) {
    let [(x0, y0), (x1, y1), (x2, y2)] = discs(svg)[..] else { panic!("{:?}", discs(svg)) };
    assert!(x2 - x0 > 5000 && y0 - y2 > 3000);
    assert!((4 * (x1 - x0) - (x2 - x0)).abs() <= 4 && (4 * (y1 - y0) - (y2 - y0)).abs() <= 4);
}

#[test]
fn points_fall_where_their_values_say() {
    let scratch = Scratch::new();
    let svg = plot(&scratch, "n,p\n0,-10\n25,0\n100,30\n", "");
    assert_quarter_then_whole(&svg);
    assert!(["n", "p", "100", "\u{2212}10"].iter().all(|label| texts(&svg).contains(label)));

    let power = |zeros: usize| format!("1{}", "0".repeat(zeros));
    let huge = format!("n,p\n1,1\n10,{}\n10000,{}\n", power(500), power(2000));
    let svg = plot(&scratch, huge, "--log-x --log-y");
    assert_quarter_then_whole(&svg);
    assert!(texts(&svg).contains(&"10²⁰⁰⁰"));
    scratch.fails("josephus plot t.csv -x n -y p -o t.svg", 2, "add --log-y");

    let near = power(29);
    let svg = plot(&scratch, format!("n,p\n{near}0,0\n{near}1,1\n{near}4,4\n"), "");
    assert_quarter_then_whole(&svg);
    assert!(texts(&svg).contains(&"n \u{2212} 1e30"));
}

#[test]
fn a_resaved_table_gives_the_same_picture() {
    let (scratch, text) = (Scratch::new(), "n,p\n1,-2\n20,1500\n30,7\n");
    let expected = plot(&scratch, text, "");
    let mut files = super::resaved(text);
    files.extend(
        [
            "Least p for each n;;\n;;\nP ;Remarks;N\n\u{2212}2;a, b;1\n1\u{A0}500;;20\n7,0;c;30\n;;\n",
            "sep=,\n\"n\",\"p\",\n\"1\",\"-2\",\n\n\"2.0E+01\", 1500,\n30,7.0,\n",
            "n\tp\n1\t-2\n20\t1500\n30\t7\n",
            " n     p\n 1    -2\n20  1500\n30     7\n",
            "{\"n\":1,\"p\":-2}\n{\"p\":1500,\"n\":20}\n{\"n\":30,\"p\":7}\n",
        ]
        .map(Vec::from),
    );
    for file in files {
        assert!(plot(&scratch, &file, "") == expected, "{}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn rows_left_out_are_counted_and_bad_ones_are_named() {
    let scratch = Scratch::new();
    let command = "josephus plot t.csv -x n -y p --log-y -o t.svg";
    for (table, code, words) in [
        ("n,p\n1,\n2,5\n3,12..13\n", 0, "left out 2 rows with an empty field, the first on line 2"),
        ("n,p\n1,0\n2,5\n", 0, "left out 1 row with zero or less on a log axis, on line 2"),
        ("n,p\n1,\n", 2, "nothing to plot"),
        ("n,p\n", 2, "nothing to plot"),
        ("n,seat\n1,1\n", 2, "its columns are n, seat"),
        ("n,p\n1,2\n\n2,NaN\n", 2, "line 4, column p: `NaN` is not a number"),
        ("n,p\n1,2\nTotal,2\n", 2, "line 3, column n"),
        ("n;p\n1;1.234\n", 2, "thousands or decimals"),
    ] {
        scratch.write("t.csv", table);
        scratch.fails(command, code, words);
    }
    scratch.fails("josephus plot t.csv -x n -y p -o t.jpg", 2, ".svg or .png");
    scratch.fails("josephus plot t.csv -x n -y p --size 9x9 -o t.png", 2, "300 to 4000");
}

#[test]
fn each_series_has_a_colour_a_line_and_a_legend_entry() {
    let scratch = Scratch::new();
    let table = "n,p,method\n10,0.001,slow\n10,0.00002,quick\n1000,0.1,slow\n100,0.01,slow\n";
    let svg = plot(&scratch, table, "--by method --log-x --log-y");
    assert_eq!(texts(&svg)[..3], ["method", "slow", "quick"]);
    let count = |attribute: &str| svg.matches(attribute).count();
    assert_eq!([count("fill=\"#1F68AC"), count("stroke=\"#1F68AC")], [3 + 1, 2]);
    assert_eq!([count("fill=\"#D66010"), count("stroke=\"#D66010")], [1 + 1, 0]);

    let plot = "josephus plot - -x n -y survivor -o t.svg";
    scratch.fails(&format!("josephus survivor -n 5 -p 1..11 | {plot} --by p"), 2, "10 values");
    scratch.fails(&format!("josephus survivor -n 1..20001 | {plot} --lines"), 2, "20000 rows");
}

#[test]
fn a_user_s_text_stays_text() {
    let scratch = Scratch::new();
    scratch.write("t.csv", "<script>,a&b\n1,2\n");
    scratch.ok("josephus plot t.csv -x '<script>' -y 'a&b' --title $'</text>\\x01\"' -o t.svg");
    let svg = scratch.read("t.svg");
    assert!(!svg.contains("<script") && !svg.contains('\x01'));
    let escaped = ["&lt;script&gt;", "a&amp;b", "&lt;/text&gt; &quot;"];
    assert!(escaped.iter().all(|text| texts(&svg).contains(text)));
}

#[test]
fn a_heat_map_colours_each_cell_and_leaves_missing_ones_blank() {
    let scratch = Scratch::new();
    scratch.write("t.csv", "n,p,z\n10,1,0\n20,1,8\n10,2,4\n");
    scratch.ok("josephus plot t.csv -x n -y p -z z --size 600x400 -o t.png");
    let (width, rgb) = pixels(&scratch, "t.png");
    assert_eq!((width, rgb.len()), (600, 600 * 400 * 3));
    let at = |x: usize, y: usize| &rgb[3 * (y * width + x)..][..3];
    assert_eq!(at(150, 270), [0x44, 0x01, 0x54]);
    assert_eq!(at(420, 270), [0xFD, 0xE7, 0x25]);
    assert_eq!(at(150, 90), [0x21, 0x91, 0x8C]);
    assert_eq!(at(420, 90), [0xFF; 3]);
}

#[test]
fn many_rows_are_binned_and_a_lone_one_still_shows() {
    let scratch = Scratch::new();
    let crowd: String = (0..300_000).map(|row| format!("{},{}\n", row / 500, row % 500)).collect();
    let svg = plot(&scratch, format!("n,p\n{crowd}5000,5000\n"), "");
    assert!(svg.len() < 100_000 && svg.contains("<image ") && discs(&svg).is_empty());

    scratch.ok("josephus plot - -x n -y p -o t.png < t.csv");
    let (width, rgb) = pixels(&scratch, "t.png");
    let is_blue = |&at: &usize| rgb[3 * at + 2] > rgb[3 * at].saturating_add(20);
    let blue = (0..rgb.len() / 3).filter(is_blue).map(|at| (at % width, at / width));
    let (lone, crowded): (Vec<_>, Vec<_>) = blue.partition(|&(x, y)| x > 880 && y < 50);
    assert!((2..20).contains(&lone.len()), "{lone:?}");
    assert!(crowded.len() > 4000 && crowded.iter().all(|&(x, y)| x < 220 && y > 470));
}

#[test]
fn the_circle_shows_each_seat_with_its_turn() {
    let scratch = Scratch::new();
    scratch.ok("josephus draw circle -n 7 -p 3 -o c.svg");
    let svg = scratch.read("c.svg");
    assert_eq!(texts(&svg)[..14].join(" "), "3 1 6 2 2 3 7 4 5 5 1 6 4 7");
    assert!(svg.contains("Seat 4 survives") && svg.matches("<polygon").count() == 6);
    scratch.ok("josephus draw circle -n 8 -p 5 --first-out 3 -o c.svg");
    assert!(scratch.read("c.svg").contains("Seat 1 survives"));
}

#[test]
fn cycles_are_drawn_longest_first() {
    let scratch = Scratch::new();
    scratch.ok("josephus draw cycles -n 8 -o c.svg");
    let svg = scratch.read("c.svg");
    assert_eq!(texts(&svg)[..8].join(" "), "2 5 8 3 7 4 1 6");
    assert!(svg.contains("4 cycles, order 3"));
    scratch.ok("josephus draw cycles -n 52 --kind faro-out -o c.svg");
    assert!(scratch.read("c.svg").contains("9 cycles, order 8"));
}

#[test]
fn drawings_take_every_size_up_to_their_limit() {
    let scratch = Scratch::new();
    for subject in ["circle", "cycles"] {
        for n in [1, 2, 10_000] {
            scratch.ok(&format!("josephus draw {subject} -n {n} -p 3 --size 300 -o c.svg"));
            assert!(discs(&scratch.read("c.svg")).len() >= n);
        }
        scratch.ok(&format!("josephus draw {subject} -n 2 --size 300x400 -o c.png"));
        assert_eq!(pixels(&scratch, "c.png").1.len(), 300 * 400 * 3);
        scratch.fails(&format!("josephus draw {subject} -n 10001 -o c.svg"), 2, "at most 10000");
        scratch.fails(&format!("josephus draw {subject} -n 9 -p 2..3 -o c.svg"), 2, "one step");
    }
    scratch.fails("josephus draw cycles -n 9 -p 3 --kind monge -o c.svg", 2, "leave out -p");
}
