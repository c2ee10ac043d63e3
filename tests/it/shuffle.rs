//! The `shuffle` command, as its users run it.

use crate::common::{Scratch, published, table};

fn column(arguments: &str, name: &str) -> Vec<u64> {
    let lines = table(&format!("shuffle {arguments} --columns {name} --no-header"));
    lines.lines().map(|line| line.parse().unwrap()).collect()
}

fn row(arguments: &str) -> String {
    table(&format!("shuffle {arguments} --no-header")).trim_end().to_owned()
}

#[test]
fn orders_match_the_published_terms() {
    // The placeholders for an empty deck, or for one card, are skipped.
    let sequences = [
        ("A051732", 1, "--kind elimination -n 1.."),
        ("A019567", 1, "--kind monge -n 2..:2"),
        ("A002326", 0, "--kind faro-out -n 2..:2"),
        ("A024222", 1, "--kind faro-out -n 2.."),
        ("A003558", 0, "--kind milk -n 1.."),
    ];
    for (id, placeholders, arguments) in sequences {
        let terms = &published(id)[placeholders..];
        for algorithm in ["auto", "naive"] {
            let arguments = format!("{arguments} --limit {} --algorithm {algorithm}", terms.len());
            assert_eq!(column(&arguments, "order"), terms, "{id}");
        }
    }
}

#[test]
fn single_cycles_match_the_published_terms() {
    let sequences = [2, 3, 4, 5, 6, 13, 20].map(|p| (p, published(&format!("A{}", 163_780 + p))));
    for (p, terms) in sequences {
        let search =
            |n: &str| column(&format!("-n {n} -p {p} --kind elimination --where 'cycles==1'"), "n");
        let largest = terms[terms.len() - 1];
        let small: Vec<_> = terms.iter().copied().filter(|&n| n <= 9_000).collect();
        assert_eq!(search(&format!("2..{}", largest.min(9_000))), small, "p = {p}");
        if largest > 9_000 {
            assert_eq!(search(&format!("{largest}-4..{largest}+4")), [largest], "p = {p}");
        }
    }
}

#[test]
fn every_column_of_eight_cards() {
    assert_eq!(table("shuffle -n 8"), "n,p,order,cycles,fixed_points,longest_cycle\n8,2,3,4,2,3\n");
    assert_eq!(
        row("-n 8 --columns pile,positions,sign,cycle_type,cycle_list"),
        "1 5 7 3 8 6 4 2,1 8 4 7 2 6 3 5,1,3 3 1 1,(1)(2 5 8)(3 7 4)(6)"
    );
    assert_eq!(row("-n 2 --kind monge --columns sign"), "-1");
    assert_eq!(row("-n 9 --times -1 --columns pile"), row("-n 9 --columns positions"));
    assert_eq!(row("-n 8 --times 3*10^50+1 --columns pile"), "1 5 7 3 8 6 4 2");
    assert_eq!(row("-n 8 --times 0"), "8,2,1,8,8,1");
}

#[test]
fn the_p_column_is_there_only_if_a_kind_uses_it() {
    let has_p = |flags: &str| table(&format!("shuffle -n 5 {flags}")).starts_with("n,p,");
    assert!(has_p("--kind monge,elimination"));
    assert!(!has_p("--kind monge,milk") && !has_p("--pattern DU") && !has_p("--counts 1.."));
}

#[test]
fn a_b_file_is_indexed_by_n_where_each_has_one_row() {
    assert_eq!(table("shuffle -n 9..10 --columns order --format bfile"), "9 9\n10 21\n");
    assert_eq!(table("shuffle -n 9 -p 1,2 --columns order --format bfile"), "1 2\n2 9\n");
}

#[test]
fn decks_too_large_to_deal_have_closed_forms() {
    // The orders are PARI's znorder(Mod(2, 10^12-1)) and znorder(Mod(2, 10^30+1)).
    assert_eq!(row("-n 1e12 --kind faro-out --columns order"), "9900");
    assert_eq!(row("-n 1e30 --kind faro-in --columns order --double-check"), "37935662427065700");
    // The out-shuffle of 2^k cards turns k binary digits, so its cycles are the necklaces.
    assert_eq!(row("-n 2^1009 --kind faro-out --columns order,fixed_points"), "1009,2");
    row("-n 2^1009 --kind faro-out --assert 'cycles==2+(2^1009-2)/1009'");
    assert_eq!(row("-n 10^100+2 --kind elimination --columns sign"), "-1");
    assert_eq!(row("-n 2^89-1 --kind faro-out --times 2 --columns order"), "89");
}

#[test]
fn shards_join_into_the_whole() {
    let scratch = Scratch::new();
    for job in ["-n 1..400 -p 2,3", "-n 1..3000 -p 3 --kind elimination --where cycles==1"] {
        let merged = scratch.merges(&format!("shuffle {job} --double-check"), 3);
        assert_eq!(merged, table(&format!("shuffle {job}")));
    }
}

#[test]
fn bad_input_is_explained() {
    let scratch = Scratch::new();
    for (arguments, code, words) in [
        ("-n 8 --kind riffle", 2, "josephus, elimination, monge, milk, faro-out, faro-in"),
        ("-n 8 --kind monge,", 2, "--kind"),
        ("-n 8 --kind josephus --kind milk", 2, "--kind"),
        ("-n 8 --kind monge -p 3", 2, "counts no cards"),
        ("-n 8 --times 1.5", 2, "--times"),
        ("-n 0", 2, "-n"),
        ("-n 8 --start 9", 2, "--start"),
        ("-n 8 --kind milk --algorithm grow", 2, "divisors"),
        ("-n 1e12", 3, "memory"),
        ("-n 10^400", 3, ""),
        ("-n 1e12 --kind faro-out --columns pile", 3, "memory"),
        ("-n 2^100 --kind faro-out --columns cycle_type", 3, "memory"),
    ] {
        scratch.fails(&format!("josephus shuffle {arguments}"), code, words);
    }
}

#[test]
fn named_cards_go_where_the_numbers_go() {
    let names = ["10", "1E5", "007", "NA", "true", "AS", "2"];
    let deck = format!("--deck {}", names.join(","));
    for kind in ["--kind monge", "-p 3 --times=-2", "--kind 2*faro-in,cut:3", "--pattern UDD"] {
        let cards = row(&format!("-n 7 {kind} --columns pile"));
        let pile =
            Vec::from_iter(cards.split(' ').map(|it| names[it.parse::<usize>().unwrap() - 1]));
        assert_eq!(row(&format!("{deck} {kind} --columns pile")), pile.join(" "));
        let given =
            format!("{deck} --kind given:{},reverse,reverse", pile.join(",").to_lowercase());
        assert_eq!(row(&format!("{given} --columns pile")), pile.join(" "));
        for (name, position) in pile.iter().zip(1..) {
            let found = row(&format!("{deck} {kind} --card {name} --columns name,position"));
            assert_eq!(found, format!("{name},{position}"));
        }
    }
    let json = table("shuffle --deck 007 --columns pile,cycle_list --format jsonl");
    assert_eq!(json, "{\"pile\":\"007\",\"cycle_list\":\"(007)\"}\n");
}

#[test]
fn a_wrong_name_is_named() {
    for (flags, words) in [
        ("AS,2D,AS", "`AS` names both card 1 and card 3"),
        ("AS,2D --kind given:2D,KH", "called `KH`"),
        ("AS,2D --kind given:2D,2D", "`2D` is in the pile twice"),
        ("AS,2D --kind given:2D", "`AS` is missing"),
        ("A,2,3 --card 1", "called `1`"),
        ("AS,2D -n 2..3", "names 2 cards, but n is 3"),
        ("1,2 --columns pile --format bfile", "pile"),
    ] {
        Scratch::new().fails(&format!("josephus shuffle --deck {flags}"), 2, words);
    }
}

#[test]
fn a_stored_job_holds_the_names() {
    let scratch = Scratch::new();
    scratch.write("deck", "03\n02\n01\n");
    scratch.write("pile", "02 01 03");
    let job = "shuffle --deck @deck --kind given:@pile --times 0..2 --columns n,times,pile";
    scratch.merges(job, 2);
    scratch.ok(&format!("josephus {job} -o piles.csv && rm deck pile"));
    assert_eq!(
        scratch.read("piles.csv"),
        "n,times,pile\n3,0,03 02 01\n3,1,02 01 03\n3,2,01 03 02\n"
    );
    scratch.ok("josephus verify piles.csv && josephus verify piles.csv --sample 2");
    scratch.ok("josephus shuffle --deck 4,3,2,1 -p 2..5 --card 1,2,3 -o cards.csv");
    scratch.ok("josephus verify cards.csv && josephus verify cards.csv --sample 5");
}

#[test]
fn routes_with_a_step_and_no_manifest_ask_for_their_job() {
    let scratch = Scratch::new();
    scratch
        .ok("josephus bring -n 5..9 -p 2,3 --moves elimination > a.csv && josephus verify a.csv");
    let job = "bring -n 5..9 -p 2,3 --moves cut:p,milk";
    scratch.ok(&format!("josephus {job} > b.csv && josephus verify b.csv --job '{job}'"));
    scratch.fails("josephus verify b.csv", 2, "give that command with --job");
}
