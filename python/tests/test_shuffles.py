"""Shuffles, against SymPy and the command line."""

import pickle
from typing import Any

import numpy as np
import pandas as pd
import pytest
from oracles import printed
from sympy.combinatorics import Permutation

from josephus import LimitError, Shuffle, shuffle, shuffle_order, survivor, tables

NUMBERS = ["order", "cycles", "fixed_points", "longest_cycle", "sign"]
LISTS = ["pile", "positions", "cycle_type"]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"p": 3, "first_out": 1, "times": 6},
        {"pattern": "DUU", "kind": "elimination"},
        {"kind": "monge,faro-in", "times": -3},
        {"kind": "3*faro-out,reverse:n//2,increment:n+1,gather:2:1:3", "times": -2},
        *({"kind": kind, "times": 2} for kind in ["monge", "milk", "faro-out", "faro-in"]),
    ],
)
def test_every_column_matches_the_command(options: dict[str, Any]) -> None:
    flags = " ".join(
        f"-p {value}" if keyword == "p" else f"--{keyword.replace('_', '-')}={value}"
        for keyword, value in options.items()
    )
    rows = printed(f"shuffle -n 1..40 {flags} --columns {','.join(NUMBERS + LISTS)}")
    assert shuffle_order(range(1, 41), **options).tolist() == [int(row["order"]) for row in rows]
    for n, row in enumerate(rows, 1):
        by_rule = shuffle(n, **options)
        for deck in by_rule, Shuffle.from_pile(by_rule.pile):
            for name in NUMBERS:
                assert getattr(deck, name) == int(row[name])
            for name in LISTS:
                assert list(getattr(deck, name)) == [int(word) for word in row[name].split()]
            places = deck.positions.tolist()
            assert [deck.position(card) for card in range(1, n + 1)] == places
            assert deck.position(range(n, 0, -1)).tolist() == places[::-1]
            assert deck.apply(places) == list(range(1, n + 1))


def test_any_sequence_is_shuffled() -> None:
    deck = shuffle(4, kind="monge")
    labelled = pd.Series(list("abcd"), index=[3, 2, 1, 0])
    for cards in "abcd", tuple("abcd"), np.array(list("abcd")), labelled:
        assert deck.apply(cards) == list("dbac")
    with pytest.raises(ValueError, match="of 4 cards, not 3"):
        deck.apply("abc")
    for unordered in {1, 2, 3, 4}, dict.fromkeys("abcd"), iter("abcd"):
        with pytest.raises(TypeError, match="a sequence is needed"):
            deck.apply(unordered)


@pytest.mark.parametrize("deck", [shuffle(4), Shuffle.from_pile([2, 3, 4, 1])])
@pytest.mark.parametrize("card", [0, 5, 2**70, [1, 5]])
def test_a_card_outside_the_deck_is_refused(deck: Shuffle, card: Any) -> None:
    with pytest.raises(ValueError, match="a deck of 4 has no card"):
        deck.position(card)


def test_a_card_is_followed_through_a_vast_deck() -> None:
    n, times = 10**40, 10**30
    place = 4 * pow(2, times, n - 1) % (n - 1) + 1
    assert shuffle(n, kind="faro-out", times=times).position(5) == place
    assert shuffle(n, kind="faro-out", times=times).position([1, 5]).tolist() == [1, place]
    assert shuffle(n, 3).position(survivor(n, 3)) == 1


def test_the_moves_of_bring_take_the_card_there() -> None:
    moves = ["monge", ["cut:1", "faro-in"]]
    rows = list(tables.bring(11, from_="all", to="all", moves=moves))
    assert len(rows) == 121
    for row in rows:
        cards = list(range(1, 12))
        for number in row.moves:
            cards = shuffle(11, kind=moves[number - 1]).apply(cards)
        assert cards[row.to - 1] == row.from_


@pytest.mark.parametrize("names", [["AS", "2D", "3H", "4C"], ["100", "200", "007", "1e3"]])
def test_names_stay_text(names: list[str]) -> None:
    pile = shuffle(4, kind="monge").apply(names)
    for deck in names, ",".join(names), np.array(names):
        table = tables.shuffle(deck=deck, kind="monge", columns="pile")
        assert list(table) == [(pile,)]
        assert table.to_pandas()["pile"].tolist() == table.to_polars()["pile"].to_list() == [pile]
    table = tables.shuffle(deck=names, kind="monge", card=[names[0], names[2]])
    assert [(row.name, row.position) for row in table] == [(names[0], 3), (names[2], 4)]
    assert table.to_pandas()["name"].tolist() == table.to_polars()["name"].to_list() == names[::2]
    with pytest.raises(ValueError, match="deck: a name is ASCII letters and digits"):
        tables.shuffle(deck=[*names, "ace of spades"])


def test_a_rule_is_no_function() -> None:
    for ask in survivor, shuffle, tables.survivor:
        with pytest.raises(TypeError, match="rule: a formula is wanted"):
            ask(5, rule=lambda turn: turn)


def test_sympy_agrees() -> None:
    for n, p in [(1, 2), (52, 3), (53, 3), (30, 3), (30, 7), (200, 2)]:
        deck, theirs = shuffle(n, p, kind="elimination"), Permutation.josephus(p, n)
        assert deck.to_sympy() == theirs
        assert Shuffle.from_sympy(theirs) == deck
        assert (deck.order, deck.sign) == (theirs.order(), theirs.signature())
        assert [
            [card - 1 for card in cycle] for cycle in deck.cycle_list
        ] == theirs.full_cyclic_form
        assert ((~deck).to_sympy(), (deck**5).to_sympy()) == (~theirs, theirs**5)
        monge = shuffle(n, kind="monge")
        assert (deck * monge).to_sympy() == monge.to_sympy() * theirs
        assert deck * monge == shuffle(n, p, kind=["elimination", "monge"])


def test_a_shuffle_is_a_value() -> None:
    for deck in shuffle(9), shuffle(9, counts=iter([3, 1])), shuffle(9) * shuffle(9, 3):
        for same in pickle.loads(pickle.dumps(deck)), eval(repr(deck)), ~~deck:
            assert (same, hash(same)) == (deck, hash(deck))
        assert deck != ~deck
        deck.pile[:] = 0
        assert sorted(deck.pile) == list(range(1, 10))


def test_a_huge_faro_deck_is_never_dealt() -> None:
    deck = shuffle(2**100, kind="faro-out")
    assert (deck.order, (deck**4).order, deck.fixed_points, deck.sign) == (100, 25, 2, 1)
    assert pickle.loads(pickle.dumps(deck)) == deck
    for name in "pile", "cycle_type":
        with pytest.raises(LimitError):
            getattr(deck, name)


def test_refusals_name_the_cause() -> None:
    with pytest.raises(ValueError, match="at least 1"):
        shuffle(0)
    with pytest.raises(ValueError, match="counts no cards"):
        shuffle(8, 3, kind="monge")
    with pytest.raises(ValueError, match="repeats"):
        Shuffle.from_pile([1, 1])
    with pytest.raises(ValueError, match="one size"):
        shuffle(3).then(shuffle(4))
