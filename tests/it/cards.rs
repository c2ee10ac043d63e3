//! `shuffle --card`, as its users run it.

use crate::common::{Scratch, merges, table};

#[test]
fn shards_of_chosen_cards_merge_into_the_whole() {
    let job = "shuffle -n 1..40,1e15 -p 2,3 --kind '2*josephus,gather:2:1:3' --card 3..9,n";
    assert_eq!(merges(job, 3), table(job));
}

#[test]
fn a_file_gives_the_cards() {
    let scratch = Scratch::new();
    scratch.write("cards.csv", "n,card\n10,2\n10,1\n");
    let rows = scratch.ok("josephus shuffle --input cards.csv --no-header");
    assert_eq!(rows, "10,2,2,10\n10,2,1,3\n");
    scratch.write("cards.csv", "n,card\n3,4\n");
    scratch.fails("josephus shuffle --input cards.csv", 2, "a deck of 3 has no card 4");
}

#[test]
fn positions_are_verified_with_or_without_their_job() {
    let scratch = Scratch::new();
    scratch.ok("josephus shuffle -n 9,1e20 --kind increment:7 --card 1..5 -o whole.csv");
    scratch.ok("josephus verify whole.csv && josephus verify whole.csv --sample 3");
    scratch.write("bare.csv", "n,card,position\n8,2,3\n8,5,2\n");
    assert!(scratch.ok("josephus verify bare.csv").contains("--kind faro-out"));
    scratch.fails("josephus verify bare.csv --job 'shuffle --kind faro-in'", 1, "position");
    scratch.write("order.csv", "n,card,order\n52,1,8\n");
    scratch.fails("josephus verify order.csv --job 'shuffle --kind faro-out'", 2, "_=card");
}
