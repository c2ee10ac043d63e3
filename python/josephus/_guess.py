"""From a table, or from terms, to a formula."""

from collections.abc import Iterable
from typing import NamedTuple, SupportsIndex

from ._josephus import flag_text, guess_terms
from ._listener import Listener
from ._table import Table


class Guess(NamedTuple):
    """A formula that terms have confirmed. That is evidence, and no proof.

    `formula` is a condition that `assert_` takes for the same table. `fitted` terms found it, and
    `confirmed` others then agreed. `kind` is `linear`, `digits`, `wrap`, `order` or `members`.

    >>> from josephus import tables
    >>> best = guess(tables.survivor(n="1..", p=3))[0]
    >>> best.confirmed > best.fitted
    True
    """

    kind: str
    formula: str
    fitted: int
    confirmed: int


Guess.__module__ = "josephus"


def guess(
    source: Table | Iterable[SupportsIndex],
    /,
    *,
    offset: SupportsIndex | None = None,
    terms: SupportsIndex | float | None = None,
    budget: float = 10,
) -> list[Guess]:
    """Formulas for the last column of a table, or for a sequence of integers; the simplest first.

    A formula calls the integers of a sequence `a(n)`, and the first is `a(offset)`, or else `a(1)`.
    `terms` is how many to use, and `budget` the seconds after which the search ends. The list is
    empty if no formula was confirmed.

    >>> from josephus import tables
    >>> [found.kind for found in guess(tables.survivor(n="1..", p=3))]
    ['wrap']
    >>> guess([n * n for n in range(1, 100)])[0].kind
    'linear'
    """
    effort = budget, flag_text("terms", terms)
    if isinstance(source, Table):
        if offset is not None:
            raise ValueError("offset numbers a sequence, and a table has its own n; leave it out")
        with source._reading() as job:
            found = job.guess(effort, Listener(None))
    elif isinstance(source, str | bytes):
        raise TypeError("give a table of josephus.tables, or integers such as [1, 1, 3], not text")
    else:
        found = guess_terms(list(source), 1 if offset is None else offset, effort, Listener(None))
    return [Guess(*row) for row in found]
