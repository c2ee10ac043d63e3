"""The functions of `josephus.tables`: their keywords, their rows and their errors."""

import csv
import inspect
import pickle
import re
import shlex
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from command_line import printed

import josephus
from josephus import _declared, tables

pytestmark = pytest.mark.filterwarnings("ignore::josephus.Note")

JOBS: list[tuple[str, dict[str, Any], str]] = [
    ("survivor", {"n": range(1, 30, 4), "p": [3, 2]}, "survivor -n 1..29:4 -p 2,3"),
    ("survivor", {"n": range(9, 0, -3), "p": np.arange(2, 4)}, "survivor -n 3,6,9 -p 2,3"),
    ("survivor", {"n": 1e3, "counts": range(3, 0, -1)}, "survivor -n 1000 --counts 3,2,1"),
    ("survivor", {"n": 9, "add": {"a": "n+1", "b": "-a"}}, "survivor -n 9 --add a=n+1 --add b=-a"),
    ("sizes", {"p": 3, "first": 5}, "sizes -p 3 --first 5"),
    ("steps", {"n": 7, "first": np.int8(3), "threads": 1}, "steps -n 7 --first 3"),
    ("least_step", {"n": "2..20", "p": "1..5"}, "least-step -n 2..20 -p 1..5"),
    ("eliminate", {"n": 7, "p": 3, "by_seat": True}, "eliminate -n 7 -p 3 --by-seat"),
    ("shuffle", {"n": 9, "kind": ["monge", "milk"]}, "shuffle -n 9 --kind monge,milk"),
    ("shuffle", {"n": 9, "card": range(2, 5)}, "shuffle -n 9 --card 2..4"),
    ("eliminate", {"n": 6, "columns": "turn,remaining"}, "eliminate -n 6 --columns turn,remaining"),
    ("bring", {"n": 8, "from_": 2, "to": "all"}, "bring -n 8 --from 2 --to all"),
    ("bring", {"n": 8, "from_": "all", "moves": "milk"}, "bring -n 8 --from all --moves milk"),
    (
        "bring",
        {"n": 4, "from_": "all", "moves": ["milk", [2, 1, 4, 3], ["cut:1", [1, 2, 4, 3]]]},
        "bring -n 4 --from all --moves milk,given:2,1,4,3,[cut:1,given:1,2,4,3]",
    ),
    ("growing", {"kind": "guy", "card": 7, "within": 9}, "growing --kind guy --card 7 --within 9"),
    ("gergonne", {"ranks": [3, 1, 2]}, "gergonne --ranks 3,1,2"),
    ("gergonne", {"ranks": [[3, 1, 2], [1, 1, 2]]}, "gergonne --ranks 3,1,2 --ranks 1,1,2"),
    ("always_possible", {"n": 6, "double_check": True}, "check always-possible -n 6"),
    ("certificate", {"n": 12, "seat": "all"}, "certificate -n 12 --seat all"),
    ("impossible", {"n": 9}, "impossible -n 9"),
]


def text_of(field: Any) -> str:
    if isinstance(field, list):
        return " ".join(map(str, field))
    return "" if field in (None, josephus.UNDECIDED) else str(field)


@pytest.mark.parametrize(("name", "keywords", "command"), JOBS)
def test_rows_are_those_of_the_command(name: str, keywords: dict[str, Any], command: str) -> None:
    table = pickle.loads(pickle.dumps(getattr(tables, name)(**keywords)))
    expected = printed(*command.split())
    rows = [table.columns, *(list(map(text_of, row)) for row in table)]
    assert rows == list(csv.reader(expected.splitlines()))
    assert printed(*shlex.split(table.command)[1:]) == expected
    assert (
        len(table.to_pandas()) == len(table.to_polars()) == len(table.to_arrow()) == len(rows) - 1
    )


@pytest.mark.parametrize("table", list(_declared.declared()), ids=lambda table: table.name)
def test_every_flag_of_the_command_is_a_keyword(table: _declared.Declared) -> None:
    flags = re.findall(
        r"^ {2,6}(?:-\w, )?--?([a-z][\w-]*)", printed(table.command, "--help"), re.MULTILINE
    )
    function = getattr(tables, table.name)
    keywords = {
        name.rstrip("_").replace("_", "-") for name in inspect.signature(function).parameters
    }
    of_write = {"output", "resume", "restart", "overwrite", "checkpoint-every"}
    # Every table takes --device, but only those with a GPU kernel show it.
    assert {*flags, "device"} - of_write - {"dry-run", "quiet", "help", "play"} == keywords
    assert not re.search(r"\s--[a-z]", function.__doc__)


def test_the_stub_is_up_to_date() -> None:
    stub = Path(tables.__file__).with_suffix(".pyi").read_text()
    assert stub == _declared.stub(), "run the command at the top of _declared.py"


def test_fields_are_pythons_values() -> None:
    (row,) = tables.survivor(n=10**100_000, p=1, add=["r=ratio(1,3)", "m=0-n"])
    assert row == (10**100_000, 1, 10**100_000, Fraction(1, 3), -(10**100_000))
    assert isinstance(next(iter(tables.gergonne(cards=27, rounds=1, ranks=[2]))).position, range)


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"n": 0}, ValueError, "^n: "),
        ({"n": range(5, 5)}, ValueError, "^n: it is empty"),
        ({"n": [2.5]}, TypeError, "^n: .*not whole"),
        ({"n": 1e20}, TypeError, "rounded"),
        ({"n": True}, TypeError, "^n: "),
        ({"n": 5, "double_check": "no"}, TypeError, "^double_check: "),
        (
            {"n": 5, "start": 1, "first_out": 2},
            ValueError,
            "`first_out` cannot be used with `start`",
        ),
        ({"n": 5, "assert_": "q > 1"}, ValueError, "^assert_: "),
        ({"n": 5, "having": "n > 1"}, ValueError, "add `group_by`"),
        ({"n": 5, "simd": "sse"}, ValueError, "^simd: "),
        ({"n": 5, "algorithm": "guess"}, ValueError, "^algorithm: "),
        ({"n": 5, "device": "gpu"}, josephus.LimitError, "^device='gpu'"),
        ({"n": 5, "p": 3, "algorithm": "binary"}, ValueError, "^algorithm='binary' needs p=2"),
        ({"n": 5, "where": lambda row: True}, TypeError, "^where: give a formula as text"),
        ({"n": 3, "input": {"n": [5]}}, ValueError, "leave out the keyword"),
        ({"n": 5, "step": 2}, TypeError, "step"),
        ({"input": "no such file.csv"}, FileNotFoundError, "no such file.csv"),
    ],
)
def test_errors_name_keywords(keywords: Any, error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message) as caught:
        list(tables.survivor(**keywords))
    assert "--" not in str(caught.value)


@pytest.mark.parametrize(
    ("name", "keywords", "advice"),
    [
        ("shuffle", {"n": 5, "kind": "monge", "p": 3}, "kind='monge' counts no cards"),
        ("steps", {"n": [5, 6]}, "add first=K"),
        ("sizes", {"p": "n"}, "tables.survivor(n='1..', p='n', where='survivor == 1')"),
        ("least_step", {"n": 10**30}, "`tables.survivor` with where='survivor == 1'"),
    ],
)
def test_advice_is_in_pythons_terms(name: str, keywords: Any, advice: str) -> None:
    with pytest.raises(ValueError, match=re.escape(advice)):
        list(getattr(tables, name)(**keywords))


def test_every_table_command_is_a_function() -> None:
    commands = re.findall(r"^  ([a-z][a-z-]*) ", printed("-h"), re.MULTILINE)
    with_rows = {
        name for name in set(commands) - {"help", "josephus"} if "--where" in printed(name, "-h")
    }
    # `guess` takes the flags of the table that it is about.
    assert with_rows - {"guess"} == {table.command for table in _declared.declared()}


@pytest.mark.parametrize("more", [{}, {"double_check": True}, {"summary": "max(p)"}])
def test_a_counterexample_has_its_row(more: Any, tmp_path: Path) -> None:
    table = tables.least_step(n="10..200", assert_="p <= 3*n", **more)
    for read in (lambda: list(table), table.to_pandas, lambda: table.write(tmp_path / "t.csv")):
        with pytest.raises(josephus.Counterexample) as caught:
            read()
        row = pickle.loads(pickle.dumps(caught.value)).row
        assert (row.n, row.p) == (133, 513)


def test_a_false_conjecture_is_a_failed_check() -> None:
    with pytest.raises(josephus.CheckFailed):
        list(tables.always_possible(n=9, keep=[1, 2, 5, 8, 9]))


def test_notes_are_warnings_at_the_callers_line(tmp_path: Path) -> None:
    (tmp_path / "rows.csv").write_text("n,p,note\n9,2,a\n")
    with pytest.warns(josephus.Note, match="left unread") as caught:
        tables.survivor(input=tmp_path / "rows.csv").to_arrow()
    assert caught[0].filename == __file__


def test_progress_is_shown_only_if_asked_for(capfd: pytest.CaptureFixture[str]) -> None:
    seen: list[josephus.Progress] = []
    list(tables.survivor(n="1..100", progress=seen.append))
    assert seen[-1] == (100, 1.0, True)
    assert capfd.readouterr() == ("", "")
    list(tables.survivor(n="1..100", progress=True))
    assert "100%, 100 rows" in capfd.readouterr().err


def test_an_endless_table_is_described_at_once() -> None:
    table = tables.least_step(n="2..", where="p < 0")
    assert repr(table) == "<Table: josephus least-step -n 2.. --where 'p<0'; columns n, seat, p>"
    assert "p&lt;0" in table._repr_html_()
    assert table.estimate().rows is None
    assert tables.survivor(n="1..1000").estimate().rows == 1000


def test_oeis_gives_the_terms_of_the_command() -> None:
    lines = printed("oeis", "A187788", "--terms", 30).splitlines()
    assert josephus.oeis("A187788", terms=30) == [int(line.split()[1]) for line in lines]
    with pytest.raises(ValueError, match="^terms: "):
        josephus.oeis("A187788", terms=0)


def test_the_columns_of_an_input_are_known_before_it_is_run(tmp_path):
    frame = tables.survivor(input={"n": [41], "p": [3], "start": [5]})
    assert frame.columns == ["n", "p", "start", "survivor"]
    assert list(frame) == [(41, 3, 5, 35)]
    assert tables.survivor(input=tmp_path / "later.csv").columns == ["n", "p", "survivor"]
