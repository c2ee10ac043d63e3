//! The flags that take a table's keys from a file.

use super::{FileName, Flag, flags};

flags! {
    struct InputFlags with input_setters {
        /// Take the flags of one number, such as n or card, row by row from the columns of this file; `-` is standard input
        input: Option<FileName> = Flag::new("--input", "FILE"),
        /// What that file calls the columns, as in 'n=people,p=step size'
        map: Option<String> = Flag::new("--map", "NAME=COLUMN,..."),
    }
}
