//! How to stack 13 cards so that "one under, one down" deals them in order.

use josephus::circle::{Counts, Rule};
use josephus::shuffle::Kind;

fn main() -> josephus::Result<()> {
    let deal = Kind::Elimination.deal(13, &Rule::counts(Counts::from_pattern("UD")?))?;
    let stack = deal.inverse();
    assert_eq!(stack.then(&deal)?.pile(), Vec::from_iter(1..=13));
    println!("stack the cards from the top as {:?}", stack.pile());
    println!("{} such deals restore any deck of 13", deal.order());
    Ok(())
}
