"""Rows as named tuples that can be pickled, although their classes are made as tables need them."""

from collections import namedtuple
from collections.abc import Callable
from functools import cache
from keyword import iskeyword
from typing import Any


def _new_class(names: tuple[str, ...]) -> Any:
    """The column `from` is `from_`. One whose name is repeated is known by its place alone."""
    make: Any = namedtuple
    fields = [name + "_" if iskeyword(name) else name for name in names]
    made = make("Row", fields, rename=True, module="josephus")
    made.__reduce__ = lambda row: (make_row, (names, tuple(row)))
    return made


row_class: Callable[[tuple[str, ...]], Any] = cache(_new_class)


def make_row(names: tuple[str, ...], fields: tuple[Any, ...]) -> Any:
    return row_class(names)._make(fields)
