"""The field of a search that reached its bound."""

from enum import Enum
from typing import Final


class Undecided(Enum):
    """`UNDECIDED` is the answer of a search whose bound ran out.

    It is false, and cannot be computed with. So is `None`, which says that no answer exists.

    >>> from josephus import UNDECIDED, least_step
    >>> least_step(7, p=range(1, 8)) is UNDECIDED, least_step(7)
    (True, 11)
    """

    UNDECIDED = "undecided"

    def __bool__(self) -> bool:
        return False

    def __repr__(self) -> str:
        return self.name

    __str__ = __repr__


UNDECIDED: Final = Undecided.UNDECIDED
