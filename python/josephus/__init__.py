"""A fast, exact research engine for counting-out circles and card shuffles.

Integers of any size go in and come out exactly. NumPy's, SymPy's and Sage's will do, as will
anything else with `__index__`. A float is taken only if it is whole and below 2^53, because a
larger one may have been rounded already. For a `float32` that limit is 2^24, and for a `float16`
2^11. Python itself refuses to print an integer of over 4300 digits until you call
`sys.set_int_max_str_digits(0)`.

Other Python threads run while the engine computes. After Ctrl-C, one step that cannot be
interrupted, such as a product of numbers with millions of digits, runs to its end in the
background. The package works in a child after `fork`, but the child cannot go on with a loop over
a table that its parent began.
"""

from . import tables
from ._circles import eliminate, seat_at_turn, survivor, turn_of_seat
from ._errors import CheckFailed, Counterexample, LimitError, Note
from ._gergonne import Gergonne
from ._guess import Guess, guess
from ._josephus import __version__ as __version__
from ._listener import Progress
from ._oeis import oeis
from ._searches import certificate, count_possible_sets, impossible_sets, least_step, steps
from ._shuffles import Shuffle, shuffle, shuffle_order
from ._table import Estimate, Outcome, Table, merge, resume
from ._undecided import UNDECIDED

__all__ = [
    "UNDECIDED",
    "CheckFailed",
    "Counterexample",
    "Estimate",
    "Gergonne",
    "Guess",
    "LimitError",
    "Note",
    "Outcome",
    "Progress",
    "Shuffle",
    "Table",
    "certificate",
    "count_possible_sets",
    "eliminate",
    "guess",
    "impossible_sets",
    "least_step",
    "merge",
    "oeis",
    "resume",
    "seat_at_turn",
    "shuffle",
    "shuffle_order",
    "steps",
    "survivor",
    "tables",
    "turn_of_seat",
]
