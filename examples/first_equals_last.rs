//! The least step that leaves the first person last, confirmed by counting the circle out.

use josephus::circle::{Rule, Simulation};
use josephus::steps::least_steps;

fn main() -> josephus::Result<()> {
    for (n, p) in (2..).zip(least_steps(2..=12, 1)?) {
        let order: Vec<u64> = Simulation::new(n, &Rule::step(p)?)?.collect();
        assert_eq!(order.last(), Some(&1));
        println!("{n:2} people, step {p:2}: {order:?}");
    }
    Ok(())
}
