"""Card shuffles, as permutations."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from collections.abc import Set as AbstractSet
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar, overload

import numpy as np

from ._arrays import Array, Integer, Integers, from_words, is_scalar, natural, naturals, shown
from ._josephus import Dealt, Rules, ensure_room, integer
from ._rules import PLAIN, ShuffleOptions, ask, rules_for, settled

if TYPE_CHECKING:
    from typing_extensions import Unpack

_Card = TypeVar("_Card")

_MOST_CARDS_SHOWN = 60
# An integer, and its places in the lists that hold it.
_BYTES_PER_LISTED_CARD = 100


class Shuffle:
    """A rearrangement of the cards 1 to `n`, made by `shuffle` or `Shuffle.from_pile`.

    Nothing is computed until it is asked for. `a * b` is `a` and then `b`; `a ** k`
    repeats a shuffle, and `~a` undoes it. Two shuffles are equal if they leave the same pile.

    >>> deck = shuffle(10)
    >>> deck.order, deck.cycle_type
    (21, [7, 3])
    >>> (deck**21).pile.tolist()
    [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
    >>> deck * deck == deck**2 == shuffle(10, times=2)
    True
    """

    __module__ = "josephus"
    __slots__ = ("_counts", "_dealt", "_n", "_options", "_order", "_p", "_places", "_rules")

    _n: int
    _p: int | None
    _options: dict[str, Any]
    # A shuffle has its rules, or is dealt, or both.
    _rules: Rules | None
    _dealt: Dealt | None
    _counts: dict[int, int] | None
    _order: int | None
    _places: Array | None

    def __init__(
        self, n: Integer, p: Integer | None = None, **options: Unpack[ShuffleOptions]
    ) -> None:
        self._n, self._p = natural("n", n), None if p is None else natural("p", p)
        self._options = settled(options)
        self._rules = rules_for(True, p is not None, self._options)
        self._dealt = self._counts = self._order = self._places = None
        self._rules.ensure_fits(self._n, self._p)

    @staticmethod
    def from_pile(pile: Integers) -> Shuffle:
        """The shuffle that leaves the cards 1 to `n` in this order, top first.

        >>> Shuffle.from_pile([2, 3, 1]).order
        3
        """
        cards = naturals("pile", pile)
        if cards.ndim != 1 or cards.dtype == object or not cards.size:
            raise ValueError("pile: a pile is one list, which holds each of 1..n once")
        return _unchecked(len(cards), dealt=Dealt(np.ascontiguousarray(cards)))

    @staticmethod
    def from_sympy(permutation: Any) -> Shuffle:
        """The inverse of `to_sympy`.

        >>> from sympy.combinatorics import Permutation
        >>> Shuffle.from_sympy(Permutation([1, 2, 0]))
        Shuffle.from_pile([2, 3, 1])
        """
        return Shuffle.from_pile([card + 1 for card in permutation.array_form])

    def _deal(self) -> Dealt:
        if self._dealt is None:
            assert self._rules is not None
            self._dealt = self._rules.deal(self._n, self._p)
        return self._dealt

    @property
    def n(self) -> int:
        """The number of cards."""
        return self._n

    @property
    def pile(self) -> Array:
        """The deck after the shuffle, top first."""
        return from_words(self._deal().pile())

    @property
    def positions(self) -> Array:
        """Where each card ends. Stack a deck in this order, and the shuffle sorts it.

        >>> shuffle(10).positions.tolist()
        [3, 10, 5, 9, 1, 8, 4, 7, 2, 6]
        """
        return from_words(self._deal().inverse().pile())

    @overload
    def position(self, card: int) -> int: ...
    @overload
    def position(self, card: Integers) -> Any: ...
    def position(self, card: Integers) -> Any:
        """Where one card ends, or each of an array. Most kinds deal no deck for this.

        >>> shuffle(10**12, kind="faro-out", times=40).position(5)
        398046511109
        >>> shuffle(10).position([1, 2, 3]).tolist()
        [3, 10, 5]
        """
        if self._rules is not None:
            return ask("position", self._rules, self._n, self._p, card=card)
        cards = naturals("card", card)
        for outside in cards[(cards < 1) | (cards > self._n)][:1].tolist():
            raise ValueError(f"a deck of {self._n} has no card {shown(outside)}")
        if self._places is None:
            self._places = self.positions
        return int(self._places[cards - 1]) if is_scalar(card) else self._places[cards - 1]

    @property
    def order(self) -> int:
        """The least number of repeats that restores the deck.

        One faro, Monge or milk shuffle is not dealt for this, so its deck may have any size.
        """
        if self._order is None:
            if self._rules is None:
                self._order = self._deal().cycle_counts()[1]
            else:
                self._order = self._rules.answer("order", self._n, self._p, 0)
        return self._order

    @property
    def sign(self) -> int:
        """1 for an even permutation, and -1 for an odd one."""
        sign = self._rules.sign_by_formula(self._n, self._p) if self._rules else None
        return sign or self._deal().cycle_counts()[2]

    @property
    def cycle_counts(self) -> dict[int, int]:
        """How many cycles there are of each length, longest first.

        >>> shuffle(52, kind="faro-out").cycle_counts
        {8: 6, 2: 1, 1: 2}
        """
        if self._counts is None:
            counts = self._rules.cycles_by_formula(self._n, self._p) if self._rules else None
            self._counts = counts or self._deal().cycle_counts()[0]
        return dict(self._counts)

    @property
    def cycles(self) -> int:
        """The number of cycles, with those of one card."""
        return sum(self.cycle_counts.values())

    @property
    def fixed_points(self) -> int:
        """The number of cards that end where they began."""
        return self.cycle_counts.get(1, 0)

    @property
    def longest_cycle(self) -> int:
        """The length of the longest cycle."""
        return max(self.cycle_counts)

    @property
    def cycle_type(self) -> list[int]:
        """The length of every cycle, longest first."""
        ensure_room(16 * min(self.cycles, 2**1000), "the list of every cycle's length")
        return [length for length, count in self.cycle_counts.items() for _ in range(count)]

    @property
    def cycle_list(self) -> list[list[int]]:
        """The cycles, each from its least card, going from a place to the card that ends there.

        >>> shuffle(10).cycle_list
        [[1, 5, 3], [2, 9, 4, 7, 8, 6, 10]]
        """
        return self._deal().cycle_list()

    def apply(self, cards: Collection[_Card]) -> list[_Card]:
        """Any `n` things, given from the top, as they lie after the shuffle.

        >>> shuffle(4, kind="monge").apply(["AS", "2D", "3H", "4C"])
        ['4C', '2D', 'AS', '3H']
        >>> "".join(shuffle(6, kind="faro-out").apply("abcdef"))
        'adbecf'
        """
        has_no_order = isinstance(cards, AbstractSet | Mapping) or hasattr(cards, "columns")
        if has_no_order or not hasattr(cards, "__len__"):
            raise TypeError(f"cards: a sequence is needed, not {type(cards).__name__}")
        if len(cards) != self._n:
            raise ValueError(f"cards: the shuffle is of {shown(self._n)} cards, not {len(cards)}")
        ensure_room(_BYTES_PER_LISTED_CARD * self._n, "the list of cards")
        # A pandas Series would take an index for a label.
        deck = list(cards)
        return [deck[card - 1] for card in self.pile.tolist()]

    def inverse(self) -> Shuffle:
        """The shuffle that undoes this one.

        >>> Shuffle.from_pile([2, 3, 1]).inverse()
        Shuffle.from_pile([3, 1, 2])
        """
        return self**-1

    def then(self, later: Shuffle) -> Shuffle:
        """This shuffle, followed by `later`.

        >>> shuffle(8, kind="monge").then(shuffle(8, kind="faro-in")).pile.tolist()
        [1, 8, 3, 6, 5, 4, 7, 2]
        """
        if not isinstance(later, Shuffle):
            raise TypeError(f"later: a Shuffle is needed, not {type(later).__name__}")
        return _unchecked(self._n, dealt=self._deal().then(later._deal()))

    def to_sympy(self) -> Any:
        """The pile as a SymPy `Permutation`, which counts from 0.

        >>> shuffle(7, 3, kind="elimination").to_sympy().array_form
        [2, 5, 1, 6, 4, 0, 3]

        It maps a place to the card that ends there, so `(a * b).to_sympy()` is
        `b.to_sympy() * a.to_sympy()`.
        """
        from sympy.combinatorics import Permutation

        pile = self.pile
        ensure_room(_BYTES_PER_LISTED_CARD * self._n, "SymPy's permutation")
        return Permutation((pile - 1).tolist())

    def __invert__(self) -> Shuffle:
        return self.inverse()

    def __mul__(self, later: Shuffle) -> Shuffle:
        return self.then(later) if isinstance(later, Shuffle) else NotImplemented

    def __pow__(self, times: Integer) -> Shuffle:
        if self._rules is None:
            return _unchecked(self._n, dealt=self._deal().power(integer(times)))
        options: dict[str, Any] = self._options | {"times": self._rules.times() * integer(times)}
        return Shuffle(self._n, self._p, **options)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Shuffle):
            return NotImplemented
        if self._n != other._n:
            return False
        if self._rules and other._rules and (self._p, self._options) == (other._p, other._options):
            return True
        return self.order == other.order and bool(np.array_equal(self.pile, other.pile))

    def __hash__(self) -> int:
        # Equal shuffles agree in these, and a deck too large to list has them too.
        return hash((self._n, self.order))

    def __reduce__(self) -> tuple[Any, ...]:
        if self._rules is None:
            return Shuffle.from_pile, (self.pile,)
        return partial(Shuffle, **self._options), (self._n, self._p)

    def __repr__(self) -> str:
        if self._rules is not None:
            words = [shown(number) for number in (self._n, self._p) if number is not None]
            words += [f"{keyword}={shown(value)}" for keyword, value in self._options.items()]
            return f"shuffle({', '.join(words)})"
        if self._n > _MOST_CARDS_SHOWN:
            return f"<Shuffle of {self._n} cards>"
        return f"Shuffle.from_pile({self.pile.tolist()})"


def _unchecked(
    n: int, p: int | None = None, rules: Rules | None = None, dealt: Dealt | None = None
) -> Shuffle:
    deck = Shuffle.__new__(Shuffle)
    deck._n, deck._p, deck._options = n, p, {}
    deck._rules, deck._dealt = rules, dealt
    deck._counts = deck._order = deck._places = None
    return deck


def shuffle(n: Integer, p: Integer | None = None, **options: Unpack[ShuffleOptions]) -> Shuffle:
    """A shuffle of `n` cards: by default, every `p`-th card is dealt onto a pile, with `p` 2.

    `kind` is "josephus", "elimination", "monge", "milk", "faro-out", "faro-in" or "reverse"; or
    "cut:K", "piles:K", "increment:K", "reverse:K", "faro-out:K" or "faro-in:K", where K is a
    formula in n and p; or "gather:2:1:3", with the order of the piles; or your own shuffle, as the
    list of cards in the pile that it leaves. A list of kinds does one after the other, and
    "4*monge" repeats one of them. `times` repeats the whole, and a negative number undoes it.
    The kinds that count cards out take the counting keywords of `survivor`.

    >>> deck = shuffle(10)
    >>> deck.order, deck.pile.tolist()
    (21, [5, 9, 1, 7, 3, 10, 8, 6, 4, 2])
    >>> shuffle(10**12, kind="faro-out").order
    9900
    >>> shuffle(7, 3, kind="piles:p").pile.tolist()
    [3, 6, 2, 5, 1, 4, 7]
    >>> shuffle(5, kind=[2, 3, 1, 5, 4]).order, shuffle(3, kind=["cut:1", [2, 1, 3]]).pile.tolist()
    (6, [3, 2, 1])
    """
    if options or type(n) is not int or n < 1 or not (p is None or (type(p) is int and p > 0)):
        return Shuffle(n, p, **options)
    # The constructor's checks take longer than a small deck does.
    return _unchecked(n, p, PLAIN)


@overload
def shuffle_order(n: int, p: int | None = None, **options: Unpack[ShuffleOptions]) -> int: ...
@overload
def shuffle_order(
    n: Integers, p: Integers | None = None, **options: Unpack[ShuffleOptions]
) -> Any: ...
def shuffle_order(n: Integers, p: Integers | None = None, **options: Unpack[ShuffleOptions]) -> Any:
    """`shuffle(n, p).order`, for arrays of `n` and `p` too, which run on every core.

    >>> shuffle_order([10, 52], kind="faro-in").tolist()
    [10, 52]
    """
    return ask("order", rules_for(True, p is not None, options), n, p)
