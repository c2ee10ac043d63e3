//! Cuts, piles, uneven faros and given piles, and the counting shuffles under every rule.

use josephus::shuffle::{Move, Permutation};
use josephus::tables::{Shuffle, Table};

use crate::common::{Scratch, table};

fn row(arguments: &str) -> String {
    table(&format!("shuffle {arguments} --no-header")).trim_end().to_owned()
}

#[test]
fn k_is_a_formula_in_n_and_p() {
    assert_eq!(row("-n 7 --kind cut:2,reverse --columns pile"), "2 1 7 6 5 4 3");
    assert_eq!(row("-n 8 --kind 'Cut: gcd(n, 6), reverse' --columns pile"), "2 1 8 7 6 5 4 3");
    assert_eq!(row("-n 10 --kind faro-out:n-3 --columns pile"), "1 2 3 4 5 8 6 9 7 10");
    assert_eq!(row("-n 7 --kind piles:p -p 1..n --columns order"), "1\n3\n6\n7\n4\n2\n2");
    let faro = |kind| row(&format!("-n 1..21:2 --kind '{kind}' --columns pile"));
    assert_eq!(faro("faro-in:(n+1)//2"), faro("faro-out"));
}

#[test]
fn the_p_column_appears_where_a_kind_or_a_rule_uses_p() {
    let has_p = |flags| table(&format!("shuffle -n 5 {flags}")).starts_with("n,p,");
    assert!(has_p("--kind cut:p") && has_p("--kind cut:1,josephus"));
    assert!(has_p("--kind cut:p,josephus --rule turn -p 1..3"));
    assert!(!has_p("--kind cut:n//2") && !has_p("--kind cut:1,josephus --rule turn"));
    assert_eq!(row("-n 3 --kind cut:p,elimination --rule 1 -p 1,2 --columns pile"), "2 3 1\n3 1 2");
}

#[test]
fn decks_too_large_to_deal() {
    assert_eq!(row("-n 10^100 --kind cut:10^98 --columns order --double-check"), "100");
    assert_eq!(row("-n 2^200 --kind cut:2,reverse --columns order,fixed_points"), "2,0");
    assert_eq!(row("-n 2^200 --kind cut:1,reverse --columns order,fixed_points"), "2,2");
    // Multiplying by 10 modulo 10^12 + 1.
    assert_eq!(row("-n 1e12 --kind piles:10 --columns order --double-check"), "24");
    assert_eq!(row("-n 2^100 --kind faro-out,reverse --columns order"), "100");
    assert_eq!(row("-n 2^100 --kind milk,reverse --columns order"), "101");
    assert_eq!(row("-n 10^50 --kind faro-in:1,piles:1 --columns sign"), "-1");
}

#[test]
fn a_pile_is_read_as_people_save_it() {
    let scratch = Scratch::new();
    for make in [
        r"echo 2 3 1 5 4",
        r"printf '2\n3\n1\n5\n4'",
        r"printf '\357\273\277card\r\n2\r\n3\r\n1\r\n\r\n5\r\n4\r\n'",
        r"printf '# b-file\n1 2\n2 3\n3 1\n4 5\n5 4\n'",
        r"echo '[2, 3, 1, 5, 4]'",
        r"josephus shuffle -n 5 --kind given:2,3,1,5,4 --columns pile",
        r"josephus shuffle -n 5 --kind 'given:[2 3 1 5 4]' --columns pile --no-header",
    ] {
        scratch.ok(&format!(
            "{make} > 'my deck (1).txt'
             josephus shuffle -n 5 --kind 'given:@my deck (1).txt,reverse' --columns pile > out"
        ));
        assert_eq!(scratch.read("out"), "pile\n4 5 1 3 2\n", "{make}");
    }
}

#[test]
fn a_stored_job_holds_its_pile() {
    let (scratch, rest) = (Scratch::new(), "cut:p -n 5 -p 1..40");
    scratch.ok(&format!(
        "echo 2 3 1 5 4 > f
         for i in 1 2; do josephus shuffle --kind given:@f,{rest} --shard $i/2 -o s$i.csv; done
         josephus draw cycles -n 5 --kind given:@f,cut:p -p 3 -o c.svg
         rm f
         josephus merge s1.csv s2.csv -o all.csv
         josephus verify all.csv"
    ));
    assert_eq!(scratch.read("all.csv"), table(&format!("shuffle --kind given:2,3,1,5,4,{rest}")));
    assert!(scratch.read("c.svg").contains("given then cut:p shuffle, step 3"));
    scratch.ok("echo 2 3 1 | josephus shuffle -n 3 --kind given:@- -o piped.csv");
    scratch.fails("josephus verify piped.csv", 2, "its job read a pipe");
}

#[test]
fn a_spec_takes_a_move() {
    let given = Move::from(Permutation::from_pile(&[2, 3, 1]).unwrap());
    let job = |only: Move| Table::new(Shuffle::new(3).kind(only)).to_string();
    assert_eq!(job(given), "shuffle -n 3 --kind given:2,3,1");
    assert_eq!(job(Move::Cut((-1).into())), "shuffle -n 3 --kind cut:-1");
}

#[test]
fn shards_and_second_algorithms_agree_with_the_hand() {
    let scratch = Scratch::new();
    for job in [
        "-n 1..30 --kind piles:p -p 1..n",
        "-n 1..200 --kind milk,reverse --where cycles==1",
        "-n 1..60 --kind faro-in:n//3,josephus --rule 'last+turn' --times=-2",
        "-n 1..60 --kind elimination -p 3 --lives 2 --where cycles==1",
    ] {
        let merged = scratch.merges(&format!("shuffle {job} --double-check"), 3);
        scratch.ok("josephus verify merged.csv");
        assert_eq!(merged, table(&format!("shuffle {job} --algorithm naive")));
    }
}

#[test]
fn elimination_deals_the_order_of_leaving_under_every_rule() {
    for rule in [
        "--counts 3,3,-3,-3",
        "--rule 'prime(turn)' --start n-1",
        "--rule=-before-1 --first-out n//2",
        "-p 10^30 --lives 3",
        "-p 4 --line --start n",
    ] {
        let seats =
            table(&format!("eliminate -n 70 {rule} --algorithm naive --columns seat --no-header"));
        let pile = |kind| row(&format!("-n 70 {rule} --kind {kind} --columns pile"));
        assert!(pile("elimination").split(' ').eq(seats.lines()), "{rule}");
        assert!(pile("josephus").rsplit(' ').eq(seats.lines()), "{rule}");
    }
}

#[test]
fn each_row_of_a_file_has_its_own_k() {
    let scratch = Scratch::new();
    scratch.ok(r"printf 'n,p\n7,3\n4,2\n' | josephus shuffle --input - --kind piles:p --columns pile > out");
    assert_eq!(scratch.read("out"), "pile\n3 6 2 5 1 4 7\n2 4 1 3\n");
}

#[test]
fn bad_kinds_are_explained() {
    let scratch = Scratch::new();
    for (arguments, words) in [
        (
            "--kind faro-in:6",
            "faro-in:6 does not fit a deck of 5: the number of cards cut off must be in 0..5",
        ),
        ("--kind faro-out:p-3 --columns sign", "with p = 2: faro-out:-1 does not fit"),
        ("--kind piles:n-5 --times 0", "piles must be at least 1"),
        ("--kind 'cut:1//(n-5)'", "for a deck of 5"),
        ("--kind cut", "cut needs a number"),
        ("--kind cut:", "the text ends here"),
        ("--kind cut:turn", "K can use n, p"),
        ("--kind 'cut:gcd(n,6'", "--kind"),
        ("--kind milk:2", "milk takes no number"),
        ("--kind cut:2 -p 3", "leave out -p"),
        ("--kind cut:p --start 2", "other than -p"),
        ("--kind given", "given needs a pile"),
        ("--kind given:@nowhere", "nowhere"),
        ("--kind given:2,3,3,5,4", "card 3 repeats, while card 1 is missing"),
        ("--kind given:0,1,2,3,4", "cards count from 1"),
        ("--kind given:1,2,3,4,-5", "card -5 is outside 1..5"),
        ("--kind given:2,1", "n must be 2"),
        ("--kind 'given:(1 2)(3 4 5)'", "cycles are not read"),
        ("--rule turn-3", "turn 3"),
        ("--rule turn-3 --algorithm naive", "turn 3"),
        ("--rule last-1 --first-out 1 --columns sign", "turn 2"),
    ] {
        scratch.fails(&format!("josephus shuffle -n 5 {arguments}"), 2, words);
    }
}
