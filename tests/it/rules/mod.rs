//! The rules beyond a plain step, and the shuffles that take a number.

mod counting;
mod elimination;
mod held;
mod shuffles;
mod sizes;
mod steps;
