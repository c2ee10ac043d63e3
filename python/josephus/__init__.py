"""A fast, exact research engine for counting-out circles and card shuffles."""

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
