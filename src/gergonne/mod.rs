//! gergonne.
