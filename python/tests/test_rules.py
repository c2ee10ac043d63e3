"""Formulas, lives, lines, backward counts and the kinds of shuffle that take a number."""

import pickle
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import printed

from josephus import (
    eliminate,
    least_step,
    seat_at_turn,
    shuffle,
    shuffle_order,
    steps,
    survivor,
    tables,
    turn_of_seat,
)

FORMULAS = ["p+turn", "p*(-1)^turn", "p+left%3+n", "p+last", "-p-before", "2*p", "p*10^25+turn"]


def by_count(n: int, count: Callable[..., int], start: int) -> list[int]:
    people, before, gone = list(range(1, n + 1)), start - 1, [0]
    while people:
        c = count(n=n, turn=len(gone), left=len(people), last=gone[-1], before=before)
        before = (before + c - (c > 0)) % len(people)
        gone.append(people.pop(before))
    return gone[1:]


def by_lives(n: int, p: int, lives: int, line: bool, start: int) -> list[int]:
    left, gone = dict.fromkeys(range(1, n + 1), lives), []
    at, way, counted = start, 1, 1
    while len(left) > 1:
        left[at] -= counted % p == 0
        if not left[at]:
            del left[at]
            gone.append(at)
        if not any((seat - at) * way > 0 for seat in left):
            at, way = (at, -way) if line else (0, way)
        at = way * min(way * seat for seat in left if (seat - at) * way > 0)
        counted += 1
    return [*gone, *left]


def assert_answers(order: list[int], **rule: Any) -> None:
    n, turns = len(order), list(range(1, len(order) + 1))
    assert eliminate(n, **rule).tolist() == order
    assert survivor(n, **rule) == survivor([n], **rule)[0] == order[-1]
    assert seat_at_turn(n, turns, **rule).tolist() == order
    assert turn_of_seat(n, order, **rule).tolist() == turns
    assert shuffle(n, kind="elimination", **rule).pile.tolist() == order


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(1, 70), st.integers(1, 90), st.sampled_from(FORMULAS))
def test_a_formula_matches_the_literal_count(n: int, p: int, rule: str) -> None:
    order = by_count(n, lambda **turn: eval(rule.replace("^", "**"), {"p": p, **turn}), n // 2 + 1)
    assert_answers(order, p=p, rule=rule, start="n//2+1")


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(1, 70), st.lists(st.integers(-90, 90).filter(bool), min_size=1, max_size=4))
def test_backward_counts_match_the_literal_count(n: int, counts: list[int]) -> None:
    order = by_count(n, lambda turn, **_: counts[(turn - 1) % len(counts)], 1)
    assert_answers(order, counts=counts)


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.integers(1, 70),
    st.integers(1, 90),
    st.lists((st.integers(-90, 90) | st.integers()).filter(bool), min_size=1, max_size=9),
)
def test_held_counts_match_the_literal_count(n: int, p: int, held: list[int]) -> None:
    order = by_count(n, lambda last, **_: held[(last - 1) % len(held)] if last else p, n // 2 + 1)
    assert_answers(order, p=p, held=held, start="n//2+1")


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(1, 20), st.integers(1, 12), st.integers(1, 9), st.booleans(), st.data())
def test_lives_and_lines_match_the_literal_count(
    n: int, p: int, lives: int, line: bool, data: st.DataObject
) -> None:
    start = data.draw(st.integers(1, n))
    assert_answers(by_lives(n, p, lives, line, start), p=p, lives=lives, line=line, start=start)


@pytest.mark.parametrize(
    ("flags", "rule"),
    [
        ("--first-out n//2+1", {"first_out": "n//2+1"}),
        ("--rule p+turn --start n", {"rule": "p+turn", "start": "n"}),
        ("--rule p+last", {"rule": "p+last"}),
        ("--held 5,-2,5,1", {"held": [5, -2, 5, 1]}),
        ("--lives 1e12 --line", {"lives": 10**12, "line": np.True_}),
    ],
)
def test_a_grid_matches_the_command(flags: str, rule: dict[str, Any]) -> None:
    seats = [int(row["survivor"]) for row in printed(f"survivor -n 1..30 -p 1..9 {flags}")]
    assert survivor(np.arange(1, 31)[:, None], range(1, 10), **rule).ravel().tolist() == seats
    assert [row.survivor for row in tables.survivor(n="1..30", p="1..9", **rule)] == seats


@pytest.mark.parametrize(
    "rule", [{"rule": "p+turn"}, {"lives": 2}, {"line": True}, {"start": "n"}, {"held": [3, -1, 2]}]
)
def test_the_searches_take_a_rule(rule: dict[str, Any]) -> None:
    sparing = {n: [p for p in range(1, 60) if survivor(n, p, **rule) == 1] for n in range(2, 9)}
    assert steps(8, range(1, 60), **rule).tolist() == sparing[8]
    least = least_step(list(sparing), p=range(1, 60), **rule).tolist()
    assert [step or 0 for step in least] == [min(found, default=0) for found in sparing.values()]


@pytest.mark.parametrize("rule", ["3-turn", "3-turn+0*last"])
def test_a_count_of_zero_names_its_turn(rule: str) -> None:
    asked: list[Callable[[], object]] = [
        lambda: survivor(9, rule=rule),
        lambda: survivor([2, 9], rule=rule),
        lambda: eliminate(9, rule=rule),
        lambda: turn_of_seat(9, 9, rule=rule),
        lambda: shuffle(9, rule=rule).order,
    ]
    for ask in asked:
        with pytest.raises(ValueError, match=r"rule.*turn 3"):
            ask()
    assert seat_at_turn(9, 2, rule=rule) == 3


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"lives": 0}, "li[fv]e"),
        ({"rule": "turn", "lives": 2}, "cannot be used with"),
        ({"rule": "turn", "p": 2}, "does not use p"),
        ({"start": "n+1"}, "outside a circle of 9"),
        ({"counts": [3, 0]}, "turn 2 is 0"),
        ({"held": [3, 0]}, "seat 2 holds 0"),
    ],
)
def test_an_unsound_rule_is_refused(rule: dict[str, Any], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        survivor(9, **rule)


@pytest.mark.parametrize("kind", ["piles:p", "cut:p,reverse", "faro-in:p", "cut:p"])
def test_a_kind_takes_a_number(kind: str) -> None:
    rows = printed(f"shuffle -n 9 -p 1..9 --kind {kind} --columns pile,order,cycles,sign")
    for p, row in enumerate(rows, 1):
        deck = shuffle(9, p, kind=kind)
        assert [deck.cycles, deck.sign] == [int(row["cycles"]), int(row["sign"])]
        assert " ".join(map(str, deck.pile)) == row["pile"]
    assert shuffle_order(9, range(1, 10), kind=kind).tolist() == [int(r["order"]) for r in rows]


def test_a_pile_is_a_kind() -> None:
    pile = [5, 4, 3, 2, 1]
    kinds: list[Any] = [pile, np.array(pile), iter(pile), range(5, 0, -1), [pile]]
    for kind in kinds:
        deck = shuffle(5, kind=kind)
        assert deck.pile.tolist() == pile
        assert pickle.loads(pickle.dumps(deck)) == deck
    own = [2, 3, 1, 5, 4]
    both = shuffle(5, kind=[own, "monge", own])
    assert both == shuffle(5, kind=own) * shuffle(5, kind="monge") * shuffle(5, kind=own)
    assert next(iter(tables.shuffle(n=5, kind=own))).order == 6
    for wrong in [2, 3, 3, 5, 4], [2, 1], []:
        with pytest.raises(ValueError, match="kind"):
            _ = shuffle(5, kind=wrong).order
