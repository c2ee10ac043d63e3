"""Tables as data frames, and data frames as input."""

import pickle
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from command_line import run_python

import josephus
from josephus import tables


@pytest.mark.parametrize("last", [2**63 - 1, 2**63, 2**64, 10**30, 10**38 - 1, 10**38])
def test_integers_stay_exact_beside_empty_fields(last: int) -> None:
    sizes = [2, 3, 4, last]
    table = tables.survivor(
        n=sizes, p=1, add="e=n*znorder(2,gcd(n-last+3,6))".replace("last", str(last))
    )
    rows = list(table)
    frame, is_small = table.to_pandas(), last < 2**63
    assert frame["n"].tolist() == sizes
    assert frame["n"].dtype == ("int64" if is_small else object)
    assert [None if pd.isna(e) else e for e in frame["e"].tolist()] == [row.e for row in rows]
    assert None in [row.e for row in rows]
    expected = sizes if last < 10**38 else [f"{size:039}" for size in sizes]
    assert table.to_polars()["n"].to_list() == table.to_arrow()["n"].to_pylist() == expected
    assert int(table.to_polars()["n"].max()) == int(pc.max(table.to_arrow()["n"]).as_py()) == last
    found = [None if e is None else int(e) for e in table.to_polars()["e"].to_list()]
    assert found == [row.e for row in rows]


@pytest.mark.filterwarnings("ignore::josephus.Note")
def test_a_frame_of_large_integers_can_be_the_input() -> None:
    table = tables.survivor(n=[9, 10**30], p=3)
    for frame in table.to_polars(), table.to_arrow():
        assert list(tables.survivor(input=frame)) == list(table)


def test_negative_integers_are_decimals_or_are_refused() -> None:
    assert tables.survivor(n=[9, 10**30], add="m=-n").to_polars()["m"].min() == -(10**30)
    with pytest.raises(josephus.LimitError, match="to_pandas"):
        tables.survivor(n=[9, 10**40], add="m=-n").to_polars()


@pytest.mark.parametrize("power", ["1,10^400", "1,10^310", "10^400,3"])
def test_a_fraction_that_no_double_holds_is_refused(power: str) -> None:
    table = tables.survivor(n=4, add=f"r=ratio({power})")
    for frame in table.to_pandas, table.to_polars:
        with pytest.raises(josephus.LimitError, match="iterate"):
            frame()
    assert tables.survivor(n=[4, 5], add="r=ratio(n-4,2)").to_arrow()["r"].to_pylist() == [0, 0.5]


def test_whole_quotients_stay_integers() -> None:
    table = tables.survivor(n=[4, 2**62 + 2, 10**30 + 2], add="h=ratio(n,2)")
    halves = [2, 2**61 + 1, 10**30 // 2 + 1]
    assert table.to_pandas()["h"].tolist() == table.to_polars()["h"].to_list() == halves


@pytest.mark.parametrize(("dtype", "limit"), [("f2", 2**11), ("f4", 2**24), ("f8", 2**53)])
@pytest.mark.parametrize(
    "hold",
    [np.asarray, list, pd.Series, pl.Series, pa.array, lambda floats: [*floats, 7]],
    ids=["numpy", "list", "pandas", "polars", "arrow", "mixed"],
)
def test_a_float_that_may_have_been_rounded_is_refused(dtype: str, limit: int, hold: Any) -> None:
    exact, rounded = (hold(np.array([5, size], dtype)) for size in (limit - 1, limit + 1))
    assert josephus.survivor(exact, 1)[1] == limit - 1
    assert list(tables.survivor(input={"n": exact}, p=1))[1].n == limit - 1
    for ask in (
        lambda: josephus.survivor(rounded, 1),
        lambda: josephus.survivor([rounded, np.ones(len(rounded))], 1),
        lambda: josephus.survivor(np.dtype(dtype).type(limit + 1), 1),
        lambda: tables.survivor(n=rounded),
        lambda: list(tables.survivor(input={"n": rounded}, p=1)),
    ):
        with pytest.raises((TypeError, ValueError), match="n: "):
            ask()


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_narrow_column_stays_narrow_beside_a_wide_one(make: Any) -> None:
    frame = make({"n": np.array([2**24 + 1], "f4"), "p": [3.0]})
    with pytest.raises(TypeError, match="float32.*rounded"):
        josephus.survivor(frame)
    with pytest.raises(ValueError, match="float32"):
        list(tables.survivor(input=frame))


def test_empty_fields_are_nulls() -> None:
    table = tables.least_step(n="2..20", p="1..5")
    steps = [row.p or None for row in table]
    assert None in steps
    assert table.to_pandas()["p"].dtype == "Int64"
    assert table.to_polars()["p"].to_list() == pa.table(table)["p"].to_pylist() == steps


def test_lists_fractions_and_no_rows() -> None:
    piles = tables.shuffle(n=[2, 10], columns="pile")
    expected = [row.pile for row in piles]
    assert expected[1] == [5, 9, 1, 7, 3, 10, 8, 6, 4, 2]
    assert piles.to_pandas()["pile"].tolist() == piles.to_polars()["pile"].to_list() == expected
    ratios = tables.survivor(n=4, add="r=ratio(1,n)")
    assert ratios.to_pandas()["r"].tolist() == ratios.to_arrow()["r"].to_pylist() == [0.25]
    nothing = tables.survivor(n=4, where="n > 4")
    assert nothing.to_pandas().shape == nothing.to_polars().shape == (0, 3)


def test_many_batches_make_one_frame() -> None:
    frame = tables.survivor(n="1..1e6", p=1, where="n != 7").to_polars()
    assert frame["survivor"].to_list() == [n for n in range(1, 10**6 + 1) if n != 7]


def test_frames_that_cannot_be_held_are_refused() -> None:
    with pytest.raises(ValueError, match="no end.*limit"):
        tables.survivor(n="1..").to_pandas()
    assert len(tables.survivor(n="1..", limit=5).to_pandas()) == 5
    with pytest.raises(josephus.LimitError, match="memory"):
        tables.survivor(n="1..1e14").to_polars()
    with pytest.raises(josephus.LimitError, match="`memory` allows"):
        tables.survivor(n="1..", assert_="n > 0", memory="100M", threads=1).to_arrow()


def test_each_library_is_needed_only_by_its_own_method() -> None:
    program = """
import sys
sys.modules["pyarrow"] = None
from josephus import tables
assert not {"pandas", "polars"} & set(sys.modules)
table = tables.shuffle(n=[5, 10], columns="n,pile")
print(len(table.to_polars()), len(table.to_pandas()))
"""
    assert run_python(program).stdout == "2 2\n"


@pytest.mark.parametrize(
    "make", [pd.DataFrame, pl.DataFrame, pa.table, dict], ids=["pandas", "polars", "arrow", "dict"]
)
def test_a_frame_as_input(make: Any) -> None:
    frame = make({"name": ["a,\nb", None], "people": [41, 7], "p": [3.0, 2.0]})
    table = pickle.loads(pickle.dumps(tables.survivor(input=frame, map={"n": "people"})))
    with pytest.warns(josephus.Note, match="^input: left unread"):
        assert list(table) == [(41, 3, 31), (7, 2, 7)]


@pytest.mark.parametrize("size", [None, 2.5, 1e20, True, [1, 200], "", " "])
def test_an_inexact_field_of_the_input_is_refused(size: Any) -> None:
    with pytest.raises(ValueError, match=r"^input, row 1 \(counting from 0\): n: "):
        list(tables.survivor(input={"n": [5, size]}, p=2))


@pytest.mark.filterwarnings("ignore::josephus.Note")
def test_text_in_another_column_does_not_move_the_rows() -> None:
    with pytest.raises(ValueError, match="^input, row 2 "):
        list(tables.survivor(input={"na\nme": ["a\r\nb", "\udc80", ""], "n": [5, 6, 0]}, p=2))


@pytest.mark.parametrize(
    "given",
    [{"n": "41"}, {"n": [41], "p": 3}, {"n": {41}}, pd.Series([41]), pl.LazyFrame({"n": [41]})],
)
def test_what_is_no_frame_is_refused(given: Any) -> None:
    with pytest.raises(TypeError, match="^input: "):
        tables.survivor(input=given)


def test_a_frame_needs_a_column() -> None:
    with pytest.raises(ValueError, match="no columns"):
        tables.survivor(input=pd.DataFrame({"n": [41]}).set_index("n"))


def test_a_list_of_vast_numbers_is_a_list() -> None:
    # 2 is a primitive root of every power of 3, so there is one cycle for each divisor but 1.
    table = tables.shuffle(n=3**45 - 1, kind="faro-in", columns="cycle_type")
    lengths = [2 * 3**k for k in range(44, -1, -1)]
    assert list(table) == [(lengths,)]
    assert table.to_pandas()["cycle_type"].tolist() == [lengths]
    assert table.to_polars()["cycle_type"].to_list() == [lengths]


def test_a_span_is_a_range_in_a_row_and_text_in_a_frame() -> None:
    table = tables.gergonne(cards=27, rounds=2, ranks=[1, 2])
    assert [row.position for row in table] == [range(16, 19)]
    assert table.to_pandas()["position"][0] == table.to_polars()["position"][0] == "16..18"


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table, dict])
def test_another_column_of_the_input_may_be_named(make: Any) -> None:
    frame = make({"n": [5, 6, 7], "x": [0.25, None, -3.0]})
    table = tables.survivor(input=frame, p=2, add="y=floor(4*x)", columns="n,y")
    assert list(table) == [(5, 1), (6, None), (7, -12)]
