use super::*;
use crate::engine::Shard;
use crate::engine::range::RangeSpec;
use crate::math::circle::Counts;
use crate::math::shuffle::Shuffle;
use crate::tables::Counting;
use crate::tables::testing::{assert_resumable, csv, try_csv};

const LENGTHS: &str = "--columns n,order,cycles,fixed_points,longest_cycle,sign,cycle_type";

#[test]
fn every_algorithm_that_takes_a_job_agrees_with_naive() {
    let shuffles = [
        "-p 1,2,3,n,10^30",
        "--kind elimination -p 1..6,n+1 --times=-6",
        "--kind elimination -p 4 --start 3",
        "--first-out 2 --times 0",
        "--pattern DUU",
        "--kind elimination --counts 1..",
        "--kind monge --times 2",
        "--kind milk --times=-10^40",
        "--kind faro-out",
        "--kind faro-in --times 3",
        "--kind faro-in,josephus,milk --counts 3,1,2",
        "--kind monge,elimination -p 5",
        "--kind elimination -p 2,7 --lives 3",
        "--line --first-out 2",
        "--kind elimination --rule last+before+1",
        "--rule 'if(p<3,p+1,-p)' -p 1..3",
        "--rule 3-2*p -p 1,2 --start n",
        "--kind elimination --rule p+turn -p 2",
        "--kind elimination -p 3 --first-out n-2",
        "--counts 3,-3",
        "--kind reverse",
        "--kind milk,reverse --times 2",
        "--kind reverse,monge",
        "--kind faro-out,reverse",
        "--kind cut:p-3,faro-in -p 1..4 --times=-3",
        "--kind piles:p -p 2,3,n",
        "--kind faro-in:n//3,faro-out:gcd(n,6)",
        "--kind cut:p,elimination -p 3",
        "--kind increment:n+1,increment:-1,cut:2",
        "--kind reverse:n//2",
        "--kind gather:2:1:3,reverse:min(n,4) --times 2",
        "--kind 3*monge",
        "--kind p*josephus -p 2,3 --times=-1",
        "--kind '(10^30+n)*faro-out,gcd(n,6)*piles:2,-2*reverse'",
    ];
    let questions = [
        LENGTHS,
        "--columns n,order,longest_cycle",
        "--columns n,sign",
        "--columns pile,positions,cycle_list,order",
        "--where cycles==1",
        "--card 2,n//2..n:9",
        "--where 'n>3&&cycles==1' --columns n,pile",
    ];
    let is_refusal = |text: &str| text.contains(" needs ") || text.contains("not take --card");
    let mut unused: Vec<_> = ALGORITHMS.iter().map(|algorithm| algorithm.name).collect();
    for (shuffle, question) in shuffles.iter().flat_map(|s| questions.map(|q| (s, q))) {
        let command = format!("shuffle -n 1..45 {shuffle} {question}");
        let expected = csv(&format!("{command} --algorithm naive"));
        assert_eq!(csv(&format!("{command} --double-check")), expected, "{command}");
        for name in ALGORITHMS.iter().map(|algorithm| algorithm.name) {
            match try_csv(&format!("{command} --algorithm {name}")) {
                Ok(table) => {
                    assert_eq!(table, expected, "{command} by {name}");
                    unused.retain(|&other| other != name);
                }
                Err(error) => assert!(is_refusal(&error.to_string()), "{error}"),
            }
        }
    }
    assert!(unused.is_empty(), "{unused:?}");
}

#[test]
fn every_card_ends_where_the_positions_say() {
    for shuffle in ["-p 3", "--kind 2*gather:3:1:2,milk --times=-1e9", "--lives 2 --times 2"] {
        let list = |columns| csv(&format!("shuffle -n 1..30 {shuffle} {columns} --no-header"));
        let positions = list("--columns positions").replace(' ', "\n");
        assert_eq!(list("--card all --columns position"), positions, "{shuffle}");
    }
}

#[test]
fn cards_of_huge_decks_are_followed_and_checked() {
    let row = |flags| csv(&format!("shuffle {flags} --no-header --double-check"));
    let faros = "1000000000000,5,398046511109\n";
    assert_eq!(row("-n 10^12 --kind faro-out --times 40 --card 5"), faros);
    assert_eq!(row("-n 10^12 --kind 30*faro-out,10*faro-out --card 5"), faros);
    assert_eq!(row("-n 1.. --kind reverse --card 1e9 --limit 1"), "1000000000,1000000000,1\n");
    assert_eq!(
        row("-n 10^30 -p 7 --kind elimination --card 5,n --columns position"),
        csv("eliminate -n 10^30 -p 7 --seat 5,n --columns turn --no-header")
    );
}

#[test]
fn endless_steps_are_refused_for_the_true_cause() {
    for (sizes, cause) in [("2", "no deck of -n has"), ("1..5", "its second n")] {
        let error = try_csv(&format!("shuffle -n {sizes} -p 1.. --card 3")).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_repeat_is_read_beside_any_other_kind() {
    let pile = |kinds: &str| try_csv(&format!("shuffle -n 3 --kind '{kinds}' --columns pile"));
    let same = pile("cut:1,cut:1,monge,monge,monge").unwrap();
    for kinds in ["2*given:2,3,1,3*monge", " 1 + 1 * CUT:1 , gcd(n,6)*monge", "-1*cut:1,1*3*monge"]
    {
        assert_eq!(pile(kinds).as_ref(), Ok(&same), "{kinds}");
    }
    for times in ["gcd(n,6)", "1+min(n,2)", "(gcd(n,6))"] {
        assert_eq!(pile(&format!("2*given:2,3,1,{times}*monge")).as_ref(), Ok(&same), "{times}");
    }
    for (kinds, cause) in [
        ("2*(monge,milk)", "repeats one kind"),
        ("2*[monge,milk]", "repeats one kind"),
        ("given:(1,2)(3)", "cycles are not read"),
    ] {
        assert!(pile(kinds).unwrap_err().to_string().contains(cause), "{kinds}");
    }
    for kinds in ["monge*3", "*monge", "2*", "gather", "gather:1:3", "gather:0:1", "increment:6"] {
        assert_eq!(pile(kinds).unwrap_err().kind(), crate::ErrorKind::BadInput, "{kinds}");
    }
}

#[test]
fn a_run_resumes_after_any_task() {
    assert!(assert_resumable("shuffle -n 1..1500 -p 3") > 0);
    assert!(assert_resumable("shuffle -n 1..100 --kind piles:p -p 1..n") > 0);
    assert!(assert_resumable("shuffle -n 1..3,30000,30001 -p 3 --card 2..") > 0);
    assert!(assert_resumable("shuffle -n 2^70 --kind faro-in --card 1..9000,n") > 0);
    assert!(assert_resumable("shuffle -n 1..4000 --kind faro-in") > 0);
    assert!(assert_resumable("shuffle -n 1..8000 -p 5 --kind elimination --where cycles==1") > 0);
}

#[test]
fn shards_begin_where_the_first_release_began_them() {
    // -n, -p, --kind, --times, --columns, and the first cells of shards 2, 4 and 7 of 7.
    let jobs = [
        "1..10000 3 josephus 1 cycles 3239,3 6228,3 9189,3",
        "1..2500000 2..5 josephus 1 cycles 1281166,2 1848717,5 2355274,2",
        "1..300 1..n josephus 1 cycles 119,100 202,103 280,67",
        "1..5000 3 josephus 1 pile,positions 1870,3 3262,3 4628,3",
        "1..100000 3 josephus 1 sign 14287,3 42858,3 85715,3",
        "1..5000 4 monge,josephus 3 cycles 1685,4 3155,4 4604,4",
        "1..5000 4 monge,josephus 1 cycles 1791,4 3218,4 4618,4",
        "1..5000 varying josephus 1 cycles 1833,1 3242,1 4623,1",
        "1..1e9 2 faro-in 1 cycles 179141358,2 475409424,2 870456120,2",
        "1..20000,2^64..2^64+20 2 milk 1 cycles 3445,2 9272,2 17442,2",
        "1..20000,2^64..2^64+20 2 milk 1 order 2963,2 8734,2 17235,2",
        "1..5000 2 reverse,milk 1 cycles 734,2 2172,2 4300,2",
        // With --where cycles==1.
        "2..1e6 3 elimination 1 cycles 370984,3 650756,3 924979,3",
        "2..1e5 1..12 elimination 1 cycles 33865,5 63192,7 92086,7",
        "1e5,3e5,1e6 1..300 elimination 1 cycles 1000000,29 1000000,170 1000000,283",
    ];
    for line in jobs {
        let words: Vec<_> = line.split(' ').collect();
        let [n, p, kinds, times, columns, ref firsts @ ..] = words[..] else { panic!("{line}") };
        let counting = match p {
            "varying" => Counting::listed(Counts::repeating(&[3, 1, 2]).unwrap()),
            _ => Counting::stepped(RangeSpec::parse("-p", p).unwrap()),
        };
        let sizes = Numbers::parse("-n", n).unwrap();
        let each: Vec<_> = kinds.split(',').map(|kind| kind.parse().unwrap()).collect();
        let shuffle = Shuffle::new(&each).unwrap().repeated(times.parse().unwrap());
        let has_p = shuffle.counts() && counting.has_p();
        let headings = row::headings(has_p, false);
        let needed: Vec<_> =
            headings.iter().map(|heading| columns.split(',').any(|c| c == heading.name)).collect();
        let mut job =
            DeckPlan::new(shuffle, &counting, has_p, &sizes.last().unwrap(), &needed, None)
                .unwrap();
        job.wants_one_cycle = kinds == "elimination";
        let found = [1, 3, 6].map(|index| {
            let (shard, weight) = (
                Some(Shard { index, count: 7 }),
                shards::weight(&job.shuffle, &sizes, &counting, job.asked()).unwrap(),
            );
            let grid =
                Grid::with_shard_weight(sizes.clone(), counting.clone(), shard, weight, |_| 1.0)
                    .unwrap();
            let Cell { n, p } = grid.next_cell(&mut grid.start().unwrap()).unwrap().unwrap();
            format!("{n},{p}")
        });
        assert_eq!(found, firsts, "{line}");
    }
}
