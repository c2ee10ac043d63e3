"""A search whose bound ran out is told from one that has shown that no step exists."""

import pickle

import pytest

from josephus import UNDECIDED, LimitError, least_step, tables

KEEP = [1, 2, 5, 8, 9]


def test_single_answers() -> None:
    assert least_step(7, p=range(1, 11)) is UNDECIDED
    assert least_step([6, 7], p=range(1, 11)).tolist() == [3, UNDECIDED]
    assert least_step(9, keep=KEEP, p=range(1, 100)) is UNDECIDED
    assert least_step(9, keep=KEEP, p=range(1, 2521)) is None


def test_rows_tell_them_apart_and_frames_leave_both_out() -> None:
    table = tables.least_step(n=8, seat=[1, 2, 3], first_out=1, p=1)
    assert [row.p for row in table] == [None, UNDECIDED, UNDECIDED]
    assert table.to_polars()["p"].to_list() == [None] * 3
    assert table.to_pandas()["p"].isna().all()


def test_it_is_false_and_no_number_and_stays_itself_in_a_pickle() -> None:
    assert not UNDECIDED
    assert pickle.loads(pickle.dumps(UNDECIDED)) is UNDECIDED
    with pytest.raises(TypeError):
        max(UNDECIDED, 3)


@pytest.mark.parametrize("asked", [{"assert_": "p < 99"}, {"summary": "max(p)"}, {"records": "p"}])
def test_what_needs_the_value_stops(asked: dict[str, str]) -> None:
    with pytest.raises(LimitError, match="undecided"):
        list(tables.least_step(n=7, p="1..n", **asked))
