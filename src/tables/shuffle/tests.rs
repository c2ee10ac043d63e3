use super::ALGORITHMS;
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
    ];
    let questions = [
        LENGTHS,
        "--columns n,order,longest_cycle",
        "--columns n,sign",
        "--columns pile,positions,cycle_list,order",
        "--where cycles==1",
        "--where 'n>3&&cycles==1' --columns n,pile",
    ];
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
                Err(error) => assert!(error.to_string().contains("does not take"), "{error}"),
            }
        }
    }
    assert!(unused.is_empty(), "{unused:?}");
}

#[test]
fn a_run_resumes_after_any_task() {
    assert!(assert_resumable("shuffle -n 1..1500 -p 3") > 0);
    assert!(assert_resumable("shuffle -n 1..4000 --kind faro-in") > 0);
    assert!(assert_resumable("shuffle -n 1..8000 -p 5 --kind elimination --where cycles==1") > 0);
}
