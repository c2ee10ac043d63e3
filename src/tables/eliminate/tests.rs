use super::*;
use crate::engine::Choice;
use crate::math::circle::Support;
use crate::tables::testing::{self, csv};

#[track_caller]
fn assert_resumable(command: &str) {
    assert!(testing::assert_resumable(command) > 0, "{command} never stopped");
}

#[test]
fn a_long_circle_resumes_in_the_middle() {
    for flags in ["-p 3", "-p 1e9+7 --first-out 5", "--counts 1..", "-p 7 --turn 2..n:3"] {
        assert_resumable(&format!("eliminate -n 100000 {flags}"));
    }
}

#[test]
fn simulations_resume_by_turn_and_by_seat() {
    for algorithm in ["auto", "naive", "fenwick"] {
        for flags in ["", "--by-seat", "--seat 5,10..n:2"] {
            assert_resumable(&format!("eliminate -n 90000 -p 5 {flags} --algorithm {algorithm}"));
        }
    }
}

#[test]
fn small_and_long_circles_resume_together() {
    assert_resumable("eliminate -n 1..150,100000,100001 -p 2,3");
    assert_resumable("eliminate -n 5,100000 -p 2,3 --by-seat");
}

#[test]
fn single_questions_resume() {
    assert_resumable("eliminate -n 1e15,10^30 -p 50 --last 3000");
    assert_resumable("eliminate -n 1e12 -p 4e6 --last 2");
}

#[test]
fn the_largest_word_is_a_size_like_any_other() {
    let last = csv("eliminate -n 2^64-1..2^64 --last 1");
    let (word, past) = (u64::MAX, u128::from(u64::MAX) + 1);
    assert_eq!(last, format!("n,p,turn,seat\n{word},2,{word},{word}\n{past},2,{past},1\n"));
}

#[test]
fn only_what_the_rule_supports_is_chosen() {
    let chosen = |choice, support| {
        let selection = Selection::Turns(RangeSpec::parse("--turn", "1").unwrap());
        Router::new(selection, choice, support).ok().map(|router| router.choice)
    };
    let (nothing, naive) = (Support::default(), Choice::Named("naive"));
    assert_eq!([Choice::Auto, naive].map(|choice| chosen(choice, nothing)), [Some(naive); 2]);
    for refused in [Choice::Second, Choice::Named("tree"), Choice::Named("trace")] {
        assert_eq!(chosen(refused, nothing), None);
    }
    let ranks = Support { ranks: true, ..nothing };
    assert_eq!(chosen(Choice::Auto, ranks), Some(Choice::Named("tree")));
    assert_eq!(chosen(Choice::Second, ranks), Some(Choice::Named("fenwick")));
    assert_eq!(chosen(Choice::Named("trace"), ranks), None);
}
