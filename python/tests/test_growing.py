"""Guy's and Kimberling's shuffles, against a literal deck."""

from collections.abc import Iterator

import pandas as pd
import pytest

import josephus
from josephus import UNDECIDED, LimitError, tables

CODES = ["rili", "rilo", "roli", "rolo", "liri", "liro", "lori", "loro"]
KINDS = ["guy", *(f"kimberling:{code}" for code in CODES)]
STAGES, CARDS = 150, 60


def dealt(kind: str) -> Iterator[tuple[int, list[int]]]:
    """For each stage, the card that it brings to the top or expels, and the deck that it leaves."""
    deck = list(range(1, 3 * STAGES + 1))
    for t in range(1, STAGES + 1):
        if kind == "guy":
            card, first, second, rest = deck[t], deck[t : 2 * t], deck[:t], deck[2 * t :]
        else:
            left, card, right = deck[: t - 1], deck[t - 1], deck[t : 2 * t - 1]
            sides = {"lo": left, "li": left[::-1], "ri": right, "ro": right[::-1]}
            first, second, rest = sides[kind[-4:-2]], sides[kind[-2:]], deck[2 * t - 1 :]
        deck = [one for pair in zip(first, second, strict=True) for one in pair] + rest
        yield card, deck


@pytest.mark.parametrize("kind", KINDS)
def test_the_card_of_each_stage(kind: str) -> None:
    rows = tables.growing(kind=kind, stage=range(1, STAGES + 1))
    assert list(rows) == [(stage, card) for stage, (card, _) in enumerate(dealt(kind), 1)]


@pytest.mark.parametrize("kind", KINDS)
def test_the_place_of_each_card(kind: str) -> None:
    decks = [deck for _, deck in dealt(kind)]
    assert list(tables.growing(kind=kind, card=f"1..{CARDS}", stage=f"1..{STAGES}")) == [
        (card, stage, deck.index(card) + 1 if card in deck else None)
        for card in range(1, CARDS + 1)
        for stage, deck in enumerate(decks, 1)
    ]


@pytest.mark.parametrize("kind", KINDS)
def test_waits_in_rows_and_frames(kind: str) -> None:
    found, cards = [card for card, _ in dealt(kind)], range(1, CARDS + 1)
    stages = [found.index(card) + 1 if card in found else None for card in cards]
    for_ever = 2 if kind.startswith("kimberling:lo") else None
    table = tables.growing(kind=kind, card=cards, within=STAGES)

    undecided = [row.card for row in table if row.stage is UNDECIDED]
    assert undecided and undecided == [c for c in cards if c not in found and c != for_ever]
    assert [row.stage or None for row in table] == stages
    assert table.to_polars()["stage"].to_list() == stages
    assert table.to_arrow()["stage"].to_pylist() == stages
    assert table.to_pandas()["stage"].equals(pd.Series(stages, dtype="Int64"))


def test_a_record_cannot_pass_an_undecided_card() -> None:
    with pytest.raises(LimitError, match="undecided"):
        list(tables.growing(kind="guy", card="1..9", within=50, records="stage"))


def test_the_kind_must_be_given() -> None:
    with pytest.raises(ValueError, match="`kind` is missing"):
        tables.growing(card=1)


def test_the_cards_may_come_from_a_frame() -> None:
    table = tables.growing(kind="guy", input=pd.DataFrame({"card": [8, 7, 5]}), within=50)
    assert list(table) == [(8, 37), (7, UNDECIDED), (5, 5)]


def test_the_first_records_do_not_wait_for_the_later_ones() -> None:
    assert josephus.oeis("A057984", terms=7) == [0, 1, 2, 8, 78, 349, 383]
