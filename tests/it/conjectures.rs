//! Numbers, expressions, certificates and Gergonne's trick, through the command line.

use crate::common::{Scratch, table};

fn list(arguments: &str) -> String {
    table(&format!("{arguments} --format list")).trim_end().to_owned()
}

/// Every algorithm, a double check and merged shards must give the bytes of a plain run.
fn assert_same_every_way(arguments: &str, algorithms: &[&str]) {
    let (scratch, expected) = (Scratch::new(), table(arguments));
    for algorithm in algorithms {
        assert_eq!(table(&format!("{arguments} --algorithm {algorithm}")), expected, "{algorithm}");
    }
    assert_eq!(table(&format!("{arguments} --double-check --threads 3")), expected);
    assert_eq!(scratch.merges(arguments, 5), expected, "{arguments}");
}

mod expressions {
    use super::*;

    #[test]
    fn an_error_names_the_row_after_the_rows_before_it() {
        let finished = Scratch::new().run("josephus certificate -n 1..9 --where '6/(n-3) < 0'");
        assert_eq!((finished.code, &*finished.stdout), (2, "n,seat,p\n1,1,1\n2,1,2\n"));
        assert!(finished.stderr.contains("n=3") && finished.stderr.contains("division by zero"));
        Scratch::new().fails(
            "josephus certificate -n 1..9 --assert 'n^10^10 > 0'",
            2,
            "10^7 digits",
        );
    }

    #[test]
    fn an_assertion_fails_on_an_empty_field() {
        let none = "josephus least-step -n 9 --keep 1,2,5,8,9";
        Scratch::new().fails(&format!("{none} --assert 'p > 0'"), 1, "p=(empty)");
        Scratch::new().ok(&format!("{none} --assert 'isempty(p) || p < 0'"));
    }

    #[test]
    fn a_faulty_condition_stops_the_job_before_any_output() {
        let finished = Scratch::new().run("josephus certificate -n 1.. --where 'saet > 1'");
        assert_eq!((finished.code, &*finished.stdout), (2, ""));
        assert!(finished.stderr.contains("did you mean `seat`"));
    }
}

mod certificates {
    use super::*;

    #[test]
    fn steps_are_the_least_solutions_of_the_congruences() {
        assert_eq!(list("certificate -n 5 --seat all"), "60, 36, 12, 48, 24");
        assert_eq!(list("certificate -n 1..4 --seat n"), "1, 1, 2, 1");
        table("certificate -n 1..80 --seat all --assert 'josephus(n,p) == seat'");
    }

    #[test]
    fn every_way_gives_the_same_table() {
        for cells in
            ["-n 1..40 --seat all", "-n 300 --seat 2..:7", "-n 1..1500:149 --seat 9,n-3", "-n 7"]
        {
            assert_same_every_way(&format!("certificate {cells}"), &["naive", "crt"]);
        }
    }

    #[test]
    fn small_circles_are_skipped_and_open_ranges_stream() {
        assert_eq!(table("certificate -n 1.. --seat 3 --limit 2 --format bfile"), "3 2\n4 8\n");
        assert_eq!(table("certificate -n 1..1e30 --seat 3 --limit 2 --format list"), "2, 8\n");
    }

    #[test]
    fn what_cannot_be_built_is_refused() {
        let scratch = Scratch::new();
        scratch.fails("josephus certificate -n 1..5 --seat 6", 2, "--seat");
        scratch.fails("josephus certificate -n 1..5 --seat n+1", 2, "--seat");
        scratch.fails("josephus certificate -n 1.. --seat n+1", 2, "--seat");
        scratch.fails("josephus certificate -n 1.. --shard 1/2 -o t.csv", 2, "no end");
        scratch.fails("josephus certificate -n 1e30", 3, "year");
        scratch.fails("josephus certificate -n 5,1e30", 3, "year");
        assert_eq!(scratch.run("josephus certificate -n 1e15").code, 3);
    }
}

mod gergonne {
    use super::*;

    #[test]
    fn ranks_give_positions_and_positions_give_ranks() {
        assert_eq!(list("gergonne --piles 4 --ranks 3,4,1,2"), "126");
        assert_eq!(
            list("gergonne --piles 3 --ranks 3,1,1 --ranks 1,3,2 --ranks 1..3"),
            "9, 10, 22"
        );
        assert_eq!(table("gergonne --piles 3 --position 10"), "ranks,position\n1 3 2,10\n");
        assert_eq!(list("gergonne --piles 3 --cards 21 --face-up --ranks 2,2,2"), "11");
        assert_eq!(list("gergonne --piles 3 --cards 24 --face-up --ranks 2,2,2"), "12..13");
    }

    #[test]
    fn huge_decks_are_solved_not_searched() {
        let ranks =
            list("gergonne --piles 100 --position 10^150+7 --columns ranks").replace(' ', ",");
        assert_eq!(list(&format!("gergonne --piles 100 --ranks {ranks}")), format!("1{:0150}", 7));
        // Only the top, the bottom and the two middle positions are sure.
        let sparse = list("gergonne --piles 2 --cards 2^70-2 --position all");
        assert_eq!(
            sparse,
            format!("1, {}, {}, {}", (1u128 << 69) - 1, 1u128 << 69, (1u128 << 70) - 2)
        );
    }

    #[test]
    fn every_way_gives_the_same_table() {
        for rows in [
            "--piles 4",
            "--piles 3 --cards 24 --face-up",
            "--piles 3 --cards 21 --position all",
            "--piles 3 --cards 12 --rounds 6 --position 2,5..",
            "--piles 2 --ranks 1,2 --ranks 2,1",
            "--piles 3 --rounds 2 --position all",
        ] {
            assert_same_every_way(&format!("gergonne {rows}"), &["naive", "follow", "digits"]);
        }
    }

    #[test]
    fn a_position_out_of_reach_gives_an_empty_table_and_says_so() {
        let finished = Scratch::new().run("josephus gergonne --piles 3 --cards 21 --position 2");
        assert_eq!((finished.code, &*finished.stdout), (0, "ranks,position\n"));
        assert!(finished.stderr.contains("position 2") && finished.stderr.contains("--rounds 4"));
    }

    #[test]
    fn bad_input_names_the_flag() {
        for (flags, words) in [
            ("--piles 3 --ranks 1,4,2", "--ranks: there is no rank 4"),
            ("--piles 3 --ranks 1,2", "--ranks: one rank is needed for each round"),
            ("--piles 3 --ranks 1..1e18", "--ranks"),
            ("--piles 3 --cards 20", "--cards"),
            ("--piles 3 --position 28", "--position"),
            ("--piles 3 --position 1 --ranks 1,1,1", "--position"),
            ("--piles 1", "--piles"),
            ("--piles 1e9", "10^7 digits"),
            ("--piles 3 --rounds 1e18", "--rounds"),
            ("--piles 10 --play", "--cards"),
            ("--piles 3 --rounds 2 --play", "--rounds 3"),
        ] {
            Scratch::new().fails(&format!("josephus gergonne {flags}"), 2, words);
        }
    }

    /// Plays as a spectator who can see only the screen, and reads it again before each answer.
    fn play(flags: &str, mut answers: String, card: u64) -> String {
        loop {
            let screen = Scratch::new()
                .ok(&format!("printf '{answers}' | josephus gergonne --play {flags}"));
            if screen.contains("Your card is") {
                return screen;
            }
            let mut piles = screen
                .rsplit("Round")
                .next()
                .unwrap()
                .lines()
                .filter(|line| line.starts_with("Pile"));
            let pile =
                piles.position(|line| line.split_whitespace().any(|word| word == card.to_string()));
            answers += &format!("{}\\n", pile.unwrap() + 1);
        }
    }

    #[test]
    fn the_performance_brings_the_card_to_the_position_named() {
        let screen = play("--piles 3", "ten\\n\\xff\\n28\\n10\\n".to_owned(), 17);
        assert_eq!(screen.matches("Type a number from 1 to 27").count(), 3);
        assert!(screen.ends_with("position 10. Your card is 17.\n"), "{screen}");
        let screen = play("--piles 3 --cards 21 --face-up --position 2", "11\\n".to_owned(), 5);
        assert!(screen.contains("No ranks surely bring it to 2"), "{screen}");
        assert!(screen.ends_with("position 11. Your card is 5.\n"), "{screen}");
    }

    #[test]
    fn the_performance_and_the_crib_tell_the_deal_and_the_ranks() {
        for (flag, deal, ranks) in
            [("", "face down", [1, 3, 2]), ("--face-up", "face up", [1, 1, 2])]
        {
            let screen = play(&format!("--position 10 {flag}"), String::new(), 17);
            let told =
                screen.split("at rank ").skip(1).map(|rest| rest[..1].parse::<u8>().unwrap());
            assert_eq!(Vec::from_iter(told), ranks, "{screen}");
            assert!(screen.contains(&format!("I deal {deal}")), "{screen}");

            let crib = format!("josephus gergonne --position all {flag}");
            assert!(Scratch::new().run(&crib).stderr.contains(&format!("dealing {deal}")));
            assert_eq!(Scratch::new().run(&format!("{crib} --quiet")).stderr, "");
        }
    }

    #[test]
    fn the_performance_survives_a_liar_and_a_leaver() {
        let screen = Scratch::new()
            .ok("printf '1\\n1\\n1\\n' | josephus gergonne --piles 2 --cards 2 --rounds 2 --play");
        assert!(screen.contains("Your card is 1"), "{screen}");
        let screen = Scratch::new()
            .ok("printf '1\\n1\\n2\\n' | josephus gergonne --piles 2 --cards 2 --rounds 2 --play");
        assert!(screen.contains("Look again") && screen.ends_with("Goodbye.\n"), "{screen}");
    }
}

#[test]
fn a_verdict_on_ranges_names_the_first_case_however_the_work_is_shared() {
    for (flags, code, case) in [
        ("-n 2..6 --seat 2 --first-out 1..2", 1, "-n 2 --first-out 2;"),
        ("-n 2..6 --seat 2 --first-out 1..2 --columns n", 1, "-n 2 --first-out 2;"),
        ("-n 3..6 --first-out 1..2 --lives 2 --seat 3 -p 1..1", 3, "-n 3 --first-out"),
        ("-n 3..6 --seat 2 --first-out 1..2 --line", 1, "-n 3 --first-out 2;"),
        ("-n 2..6 --keep 1..2 --start 1,2 -p 1..2", 3, "-n 3 --start 1;"),
    ] {
        let job = format!("josephus check always-possible {flags}");
        let shards =
            format!("for i in 1 2 3; do {job} --shard $i/3 -o s$i; done; josephus merge s?");
        for script in [job, shards] {
            Scratch::new().fails(&script, code, &format!("the first is with {case}"));
        }
    }
}
