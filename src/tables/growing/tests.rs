use crate::math::growing::Shuffle;
use crate::tables::testing::{assert_resumable, csv};

#[test]
fn every_algorithm_gives_the_rows_of_the_literal_deck() {
    for shuffle in Shuffle::all() {
        for flags in
            ["--card 1..700 --within 500", "--stage 1..600", "--card 1..900:7 --stage 400,1..9"]
        {
            let job = format!("growing --kind {shuffle} {flags}");
            let literal = csv(&format!("{job} --algorithm naive"));
            assert!(csv(&format!("{job} --threads 3")) == literal, "{job}");
            assert!(csv(&format!("{job} --algorithm stepwise --threads 1")) == literal, "{job}");
        }
    }
}

#[test]
fn known_positions_do_not_wait_for_a_later_card() {
    let job =
        "growing --kind kimberling --card 1,1e12 --stage 1e15..1e15+1e5 --threads 1 --limit 1e5";
    assert!(csv(job).ends_with("1,1000000000099999,\n"));
}

#[test]
fn a_card_that_stays_on_top_has_no_stage() {
    let job = "growing --kind kimberling:loro --card 1..3 --no-header";
    assert_eq!(csv(job), "1,1\n2,\n3,2\n");
    assert_eq!(csv(&format!("{job} --where 'isempty(stage) && !isundecided(stage)'")), "2,\n");
}

#[test]
fn the_table_can_be_stopped_within_a_wait() {
    assert!(assert_resumable("growing --kind guy --card 54") > 2);
    assert!(assert_resumable("growing --kind guy --card 1..2000 --within 2e7") > 2);
    assert!(assert_resumable("growing --kind kimberling --stage 1..30000") > 2);
    assert!(assert_resumable("growing --kind guy --card 1..9 --stage 1..30000,1e8") > 2);
}

#[test]
fn the_keys_of_a_file_can_be_stopped_within_a_wait() {
    let folder = tempfile::tempdir().unwrap();
    let shuffled = |count: u64| (0..count).map(|at| format!("{}\n", at * 37 % count + 1)).collect();
    let cases: [(&str, String, &str); 5] = [
        ("card", "54\n".into(), ""),
        ("card", shuffled(2000), "--within 2e7"),
        ("card", shuffled(100), "--within 2e7 --double-check"),
        ("card", "7\n".into(), "--stage 1..200000,1e8"),
        ("stage", shuffled(30000), ""),
    ];
    for (column, rows, flags) in cases {
        let path = folder.path().join("keys.csv");
        std::fs::write(&path, format!("{column}\n{rows}")).unwrap();
        let job = format!("growing --kind guy --input '{}' {flags}", path.display());
        assert!(assert_resumable(&job) > 2, "{job}");
    }
}
