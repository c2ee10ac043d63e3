//! Single questions about a circle far too large to simulate.

use josephus::BigUint;
use josephus::circle::Rule;
use josephus::survivor::{survivor_big, turn_of_seat_big};

fn main() -> josephus::Result<()> {
    let (n, rule) = (BigUint::from(10u8).pow(100), Rule::step(3)?);
    let seat = survivor_big(&n, &rule)?;
    assert_eq!(turn_of_seat_big(&n, &seat, &rule)?, n);
    println!("of 10^100 people, the last is in seat {seat}");
    println!("seat 1 leaves on turn {}", turn_of_seat_big(&n, &1u8.into(), &rule)?);
    Ok(())
}
