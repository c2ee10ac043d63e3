"""Who is left last, and the order in which the others leave."""

from __future__ import annotations

from collections.abc import Mapping
from operator import index
from typing import TYPE_CHECKING, Any, overload

from ._arrays import Array, Integer, Integers, broadcast, from_list, from_words, natural, shown
from ._josephus import ensure_room
from ._rules import CircleOptions, ask, columns, rules_for, settled

if TYPE_CHECKING:
    from typing_extensions import Unpack

_BYTES_PER_LISTED_SEAT = 80


@overload
def survivor(n: int, p: int | None = None, **options: Unpack[CircleOptions]) -> int: ...
@overload
def survivor(n: Integers, p: Integers | None = None, **options: Unpack[CircleOptions]) -> Any: ...
def survivor(n: Integers, p: Integers | None = None, **options: Unpack[CircleOptions]) -> Any:
    """The seat that is left last among `n`, when every `p`-th person leaves.

    Seats count from 1, and `p` is 2 unless it is given. Integers may have any size. Arrays
    broadcast, and give an array of `int64`, or of Python integers where one does not fit.

    >>> survivor(41, 3)
    31
    >>> survivor(range(1, 7), [[2], [3]]).tolist()
    [[1, 1, 3, 1, 3, 5], [1, 2, 2, 1, 4, 1]]

    The keywords are the counting flags of the command line, with `_` for `-`:

    - `start`: the count begins at this seat, which may be a formula in n, such as "n//2+1".
    - `first_out`: this seat leaves first, and the count goes on after it.
    - `counts`, in place of `p`: turn k counts the k-th number, and a list repeats. A negative
      count goes backward.
    - `pattern`, in place of `p`: a repeating deal, where U puts a card under and D deals it down.
    - `rule`: each turn's count, as a formula in n, p, turn, left (how many are still in), last
      (the seat that left last) and before (how many are still in at seats below the count).
    - `lives`: whoever is counted out loses one of so many lives, and leaves with the last.
    - `line`: the people stand in a line, and the count turns back at each end.
    - `held`: each seat holds a count of this list, which repeats round the circle. Whoever leaves
      sets the next count to theirs, and the first count is `p`.

    >>> survivor(8, 5, first_out=3), survivor(52, pattern="DU")
    (1, 40)
    >>> survivor(8, counts=[3, 3, -3, -3]), survivor(10, 4, lives=3), survivor(7, line=True)
    (5, 7, 3)
    >>> survivor(range(1, 9), rule="prime(turn)").tolist()
    [1, 1, 1, 4, 1, 4, 3, 8]

    `threads` limits the cores that an array runs on. `algorithm` names one of those that
    `josephus algorithms` lists, which then answers each circle by itself.
    """
    return _one("survivor", options, n, p, 0) or _ask("survivor", options, n, p)


@overload
def seat_at_turn(
    n: int, turn: int, p: int | None = None, **options: Unpack[CircleOptions]
) -> int: ...
@overload
def seat_at_turn(
    n: Integers, turn: Integers, p: Integers | None = None, **options: Unpack[CircleOptions]
) -> Any: ...
def seat_at_turn(
    n: Integers, turn: Integers, p: Integers | None = None, **options: Unpack[CircleOptions]
) -> Any:
    """The seat that leaves on `turn`, where turn `n` is the survivor's.

    Arrays and keywords are as for `survivor`. No circle is held in memory, except with lives, in
    a line, or under a rule that reads `last` or `before`.

    >>> seat_at_turn(41, 40, 3)
    16
    >>> seat_at_turn(10**20, [1, 2], 3).tolist()
    [3, 6]
    """
    return _one("seat", options, n, p, turn) or _ask("seat", options, n, p, turn=turn)


@overload
def turn_of_seat(
    n: int, seat: int, p: int | None = None, **options: Unpack[CircleOptions]
) -> int: ...
@overload
def turn_of_seat(
    n: Integers, seat: Integers, p: Integers | None = None, **options: Unpack[CircleOptions]
) -> Any: ...
def turn_of_seat(
    n: Integers, seat: Integers, p: Integers | None = None, **options: Unpack[CircleOptions]
) -> Any:
    """The turn on which `seat` leaves: the inverse of `seat_at_turn`.

    >>> turn_of_seat(41, 16, 3)
    40
    >>> turn_of_seat(7, range(1, 8), 3).tolist()
    [6, 3, 1, 7, 5, 2, 4]
    """
    return _one("turn", options, n, p, seat) or _ask("turn", options, n, p, seat=seat)


def eliminate(n: Integer, p: Integer | None = None, **options: Unpack[CircleOptions]) -> Array:
    """The seats of one circle in the order in which they leave, with the survivor last.

    The keywords are those of `survivor`. It raises `LimitError` if the array would not fit in
    memory; `seat_at_turn` finds single turns of any circle.

    >>> eliminate(7, 3).tolist()
    [3, 6, 2, 7, 5, 1, 4]
    """
    given = settled(options)
    rules = rules_for(False, p is not None, given)
    size, step = natural("n", n), None if p is None else natural("p", p)
    if given.get("algorithm", "auto") == "auto":
        return from_words(rules.eliminate(size, step))
    ensure_room(_BYTES_PER_LISTED_SEAT * min(size, 2**1000), "the order of leaving")
    return from_list(columns("eliminate", "seat", {"n": size, "p": step, **given})[0])


def _one(query: str, options: Mapping[str, Any], n: Any, p: Any, third: Any) -> int | None:
    """The answer for plain integers, since `_ask` takes longer than a small circle does."""
    try:
        n, p, third = index(n), None if p is None else index(p), index(third)
    except TypeError:
        return None
    if n < 0 or third < 0 or (p or 0) < 0 or "algorithm" in options:
        return None
    return rules_for(False, p is not None, options).answer(query, n, p, third)


def _ask(query: str, options: Mapping[str, Any], n: object, p: object, **third: object) -> Any:
    if options.get("algorithm") in (None, "auto"):
        return ask(query, rules_for(False, p is not None, options), n, p, **third)
    # The tables know which algorithm takes which circle.
    given = settled(options)
    rules_for(False, p is not None, given)
    arguments = {"n": n, **third} if p is None else {"n": n, "p": p, **third}
    shape, flat = broadcast(**arguments)
    command, found = "eliminate" if third else "survivor", []
    for case in zip(*(column.tolist() for column in flat), strict=True):
        flags = dict(zip(arguments, case, strict=True))
        answers = columns(command, query, flags | given)[0]
        if not answers:
            (name,) = third
            size, wanted = shown(flags["n"]), shown(flags[name])
            raise ValueError(f"a circle of {size} has no {name} {wanted}; choose one in 1..n")
        found += answers
    return from_list(found).reshape(shape) if shape else found[0]
