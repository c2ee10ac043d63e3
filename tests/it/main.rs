//! The integration tests. They are one binary, so that they are compiled and linked once.

mod common;

mod b_files;
mod cards;
mod conjectures;
mod docs;
mod driver;
mod elimination;
mod engine;
mod expressions;
mod forecast;
mod gpu;
mod groups;
mod growing;
mod input;
mod leaps;
mod markup;
mod methods;
mod plans;
mod ranges;
mod rules;
mod shuffle;
mod sizes;
mod slurm;
mod steps;
mod summaries;
mod survivor;
mod tools;
mod undecided;
