//! The flags that take a table's rows from a file.

use super::{Eliminate, LeastStep, Shuffle, Survivor};
use crate::engine::{FileName, Flag, flags};

flags! {
    struct InputFlags in [Survivor.file, LeastStep.file, Eliminate.file, Shuffle.file] {
        /// Take n, and p, seat or turn, row by row from the columns of this file; `-` is standard input
        input: Option<FileName> = Flag::new("--input", "FILE"),
        /// What that file calls the columns, as in 'n=people,p=step size'
        map: Option<String> = Flag::new("--map", "NAME=COLUMN,..."),
    }
}
