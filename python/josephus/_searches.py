"""The steps that leave a seat or a group of seats last, and the groups that no step leaves."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias, overload

from ._arrays import Array, Integer, Integers, broadcast, from_list, is_scalar, natural, shown
from ._josephus import COMMANDS, certificates, small_least_step
from ._rules import SearchOptions, columns, ensure_known, flags_of, keywords, rules_for, settled
from ._table import Table
from ._undecided import Undecided

if TYPE_CHECKING:
    from typing_extensions import Unpack

Numbers: TypeAlias = Integer | Iterable[Integer] | str

SEARCH_KEYWORDS = keywords(
    (flag.name for name, _, flags in COMMANDS if name == "steps" for flag in flags),
    "algorithm",
    "threads",
) - {"seat", "keep", "first"}


def steps(
    n: Integer,
    p: Numbers | None = None,
    seat: Integer | None = None,
    *,
    keep: Numbers | None = None,
    first: Integer | None = None,
    **options: Unpack[SearchOptions],
) -> Array:
    """The steps among `p` that leave `seat` last among `n`, in ascending order.

    `p` is a range, a list, or text as on the command line. Without it every step is tried, until
    the `first` so many are found. The seat is 1 unless it is given; `keep` asks instead that
    these seats be the last ones standing. The other keywords are as for `survivor`.

    >>> steps(5, range(1, 21)).tolist()
    [4, 8, 15, 18, 19]
    >>> steps(41, keep=[16, 31], first=1).tolist()
    [3]
    """
    if p is None and first is None:
        raise ValueError("the list would have no end; give a range as `p`, or give `first`")
    size, place = natural("n", n), None if seat is None else natural("seat", seat)
    given = _checked(options, [size])
    if _is_empty(p):
        return from_list([])
    flags = {"n": size, "p": p, "seat": place, "keep": keep, "first": first, **given}
    return from_list([step for step in columns("steps", "p", flags)[0] if step is not None])


def _is_empty(numbers: Any) -> bool:
    # A range may be too long for `len`.
    if isinstance(numbers, range):
        return not numbers
    return not isinstance(numbers, str) and not is_scalar(numbers) and len(numbers) == 0


@overload
def least_step(
    n: int,
    seat: int | None = None,
    *,
    keep: Numbers | None = None,
    p: Numbers | None = None,
    **options: Unpack[SearchOptions],
) -> int | Undecided | None: ...
@overload
def least_step(
    n: Integers,
    seat: Integers | None = None,
    *,
    keep: Numbers | None = None,
    p: Numbers | None = None,
    **options: Unpack[SearchOptions],
) -> Any: ...
def least_step(
    n: Integers,
    seat: Integers | None = None,
    *,
    keep: Numbers | None = None,
    p: Numbers | None = None,
    **options: Unpack[SearchOptions],
) -> Any:
    """The least step that leaves `seat` last among `n`, or `None` if no step does.

    The seat is 1 unless it is given. `n` and `seat` broadcast, and share one search.

    >>> least_step(133)
    513
    >>> least_step(range(1, 8)).tolist(), least_step(5, range(1, 6)).tolist()
    ([1, 2, 5, 2, 4, 3, 11], [4, 5, 2, 3, 1])

    `keep` asks instead that these seats be the last ones standing, and `p` limits the steps that
    are tried. If they run out before the search has an answer, it gives `UNDECIDED`. The other
    keywords are as for `survivor`.

    >>> least_step(20, keep=range(1, 11)), least_step(9, keep=[1, 2, 5, 8, 9])
    (93313, None)
    >>> least_step([6, 7], p=range(1, 8)).tolist()
    [3, UNDECIDED]
    >>> least_step(range(2, 8), rule="p+turn").tolist()
    [1, 1, 7, 2, 7, 3]

    Under a `rule`, with `lives` or in a `line`, a seat may have no step. A search that cannot show
    this goes on, and warns with a `Note`; give `p` an end to bound it.
    """
    place = 1 if seat is None else seat
    if not options and keep is None and p is None and type(n) is int and type(place) is int:
        step = small_least_step(n, place) if 0 < place <= n < 2**64 else None
        if step is not None:
            return step
    if seat is not None and keep is not None:
        raise ValueError("keep cannot be used with seat; leave one of them out")
    shape, (sizes, seats) = broadcast(n=n, seat=place)
    cases = list(zip(sizes.tolist(), seats.tolist(), strict=True))
    given = _checked(options, sizes.tolist()) | settled({"keep": keep, "p": p})
    least = _least_steps(set(cases), given) if cases else {}
    for size, wanted in set(cases) - least.keys():
        outside = f"seat {shown(wanted)}" if keep is None else "room for the seats of keep"
        raise ValueError(f"a circle of {shown(size)} has no {outside}; a seat is in 1..n")
    found = [least[case] for case in cases]
    return from_list(found).reshape(shape) if shape else found[0]


def _checked(options: Mapping[str, Any], sizes: list[int]) -> dict[str, Any]:
    """A table would pass over a circle that the rule does not fit."""
    ensure_known(options, SEARCH_KEYWORDS)
    given = settled(options)
    rules = rules_for(False, False, given)
    for size in set(sizes):
        rules.ensure_fits(size, None)
    return given


def _least_steps(
    cases: set[tuple[int, int]], options: dict[str, Any]
) -> dict[tuple[int, int], int | Undecided | None]:
    def rows(**flags: Any) -> Table:
        return Table("least-step", tuple(flags_of(flags | options)))

    if "keep" in options:
        return {(n, 1): step for n, step in rows(n={n for n, _ in cases}, columns="n,p")}
    # A table has each of its seats in each of its circles.
    circles, tables = defaultdict(set), defaultdict(list)
    for n, seat in cases:
        circles[seat].add(n)
    for seat, same in circles.items():
        tables[frozenset(same)].append(seat)
    least = {}
    for shared, seats in tables.items():
        for n, seat, step in rows(n=sorted(shared), seat=sorted(seats)):
            least[n, seat] = step
    return least


@overload
def certificate(n: int, seat: int = 1) -> int: ...
@overload
def certificate(n: Integers, seat: Integers = 1) -> Any: ...
def certificate(n: Integers, seat: Integers = 1) -> Any:
    """A step that leaves `seat` last among `n`, built from a proof and checked, with no search.

    It has about 0.43 `n` digits, and is seldom the least such step. Arrays broadcast.

    >>> certificate(5, 2)
    36
    >>> from josephus import survivor
    >>> survivor(1000, certificate(1000, 777))
    777
    """
    if type(n) is int and type(seat) is int and 0 < seat <= n < 2**64:
        return certificates(n, [seat])[0]
    shape, (sizes, seats) = broadcast(n=n, seat=seat)
    for name, column in ("n", sizes), ("seat", seats):
        if column.dtype == object:
            raise ValueError(f"{name}: the largest number allowed here is 2^64-1")
    wanted = defaultdict(list)
    for size, place in zip(sizes.tolist(), seats.tolist(), strict=True):
        wanted[size].append(place)
    built = {size: iter(certificates(size, places)) for size, places in wanted.items()}
    found = [next(built[size]) for size in sizes.tolist()]
    return from_list(found).reshape(shape) if shape else found[0]


def impossible_sets(
    n: Integer, *, algorithm: str | None = None, threads: Integer | None = None
) -> list[list[int]]:
    """The sets of seats among `n` that no step leaves last, by size and then in dictionary order.

    Each further person about doubles the time.

    >>> impossible_sets(9)
    [[1, 2, 5, 8, 9], [2, 3, 4, 5, 8], [2, 5, 6, 7, 8]]
    """
    flags = {"n": natural("n", n), "algorithm": algorithm, "threads": threads}
    return columns("impossible", "keep", flags)[0]


def count_possible_sets(
    n: Integer, *, algorithm: str | None = None, threads: Integer | None = None
) -> int:
    """How many sets of seats among `n` some step leaves, with the full and the empty set (A208849).

    >>> count_possible_sets(9)
    509
    """
    flags = {"n": natural("n", n), "count": True, "algorithm": algorithm, "threads": threads}
    return int(columns("impossible", "possible", flags)[0][0])
