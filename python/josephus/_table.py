"""A job as plain data, and the ways to run it."""

import html
import os
import shlex
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import repeat
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from . import _josephus
from ._arrays import Integer, natural
from ._input import InputFrame
from ._josephus import COMMON_FLAGS, MACHINE_FLAGS, Flag, Job, flag_text, keeping_width, with_piles
from ._listener import Listener, Reporter
from ._rows import row_class

FilePath = str | os.PathLike[str]
Given = tuple[tuple[str, str], ...]

_LONGEST_SHOWN = 400


class Estimate(NamedTuple):
    """The rough cost of a table. `rows` counts before any filter, and `seconds` is for one core.

    Both are `None` where they are not known, or the table has no end.

    >>> from josephus import tables
    >>> tables.survivor(n="1..1000").estimate().rows
    1000.0
    """

    algorithm: str
    rows: float | None
    seconds: float | None
    first_row_seconds: float
    bytes: float

    @property
    def is_median(self) -> bool:
        """Whether the times are medians of waits with no finite mean, so that a run may take far longer.

        >>> from josephus import tables
        >>> tables.growing(kind="guy", card=54).estimate().is_median
        True
        """
        return isinstance(self, _MedianEstimate)


class _MedianEstimate(Estimate):
    __slots__ = ()


class Outcome(NamedTuple):
    """How many rows were written, and what the table concludes, if it is one that does.

    >>> from josephus import tables
    >>> tables.survivor(n="1..1000").write("survivors.csv")
    Outcome(rows=1000, verdict=None)
    """

    rows: int
    verdict: str | None


def _texts(flag: Flag, value: Any) -> list[str | None]:
    """The text of each time that the flag is given."""
    if callable(value) and flag.value_name.endswith("EXPR") and flag.keyword != "rule":
        raise TypeError(f"{flag.keyword}: give a formula as text, such as 'n > 3', not a function")
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    elif flag.keyword == "shard" and isinstance(value, tuple | list):
        value = "/".join(flag_text("shard", part) or "" for part in value)
    elif flag.repeats and isinstance(value, Mapping):
        return [flag_text(flag.keyword, {name: each}) for name, each in value.items()]
    elif flag.repeats and isinstance(value, Iterable) and not isinstance(value, str | range):
        value = list(keeping_width(value))
        if all(isinstance(each, Iterable) for each in value):
            return [flag_text(flag.keyword, each) for each in value]
    return [flag_text(flag.keyword, value)]


def given_by(flags: Iterable[Flag], keywords: Mapping[str, Any]) -> Given:
    """The name and text of each of `flags` that `keywords` gives."""
    known = {flag.keyword: flag for flag in flags}
    for keyword in keywords.keys() - known.keys():
        raise TypeError(f"got an unexpected keyword argument {keyword!r}")
    return tuple(
        (flag.name, text)
        for keyword, flag in known.items()
        for text in _texts(flag, keywords.get(keyword))
        if text is not None
    )


@dataclass(frozen=True, repr=False)
class Table:
    """A job, which a function of `josephus.tables` makes. It is computed each time that it is read.

    Showing it computes no rows. It pickles as its keywords, with the cards of a `given:@FILE`. A
    function given as `progress` stays behind.

    Besides `to_pandas`, `to_polars` and `to_arrow`, any library that reads Arrow streams can take
    the table itself. A frame's types are chosen once all its rows are in:

    - An integer is an `int` in a row, and never becomes a float in a frame.
    - An empty field is `None` in a row, and an undecided one is `UNDECIDED`. In a frame, both are
      missing values.
    - A list of seats or cards is a list, with `str` for the names of a `deck`.
    - A span such as 12..13 is a `range` in a row, and its text in a frame.
    - A fraction is a `Fraction` in a row. In a frame it is a double, unless the whole column is
      integers, and one that is too large or too small for a double raises `LimitError`.

    >>> from josephus import tables
    >>> list(tables.survivor(n=range(40, 42), p=3))
    [Row(n=40, p=3, survivor=28), Row(n=41, p=3, survivor=31)]
    """

    __module__ = "josephus"

    _command: str
    _given: Given
    _frame: InputFrame | None = None
    _progress: Reporter = field(default=None, compare=False)

    def __reduce__(self) -> tuple[Any, ...]:
        # Under `deck`, the file of a pile holds names, which only the job can read.
        is_numbered = all(name != "--deck" for name, _ in self._given)
        has_piles = is_numbered and self._command == "shuffle"
        given = tuple(
            (name, with_piles(text) if name == "--kind" and has_piles else text)
            for name, text in self._given
        )
        return Table, (self._command, given, self._frame, self._progress is True)

    def _job(self, folder: Path | None = None) -> Job:
        """The job, which reads its frame from a file in `folder`, if one is named."""
        given = list(self._given)
        if self._frame:
            file = self._frame.save_in(folder) if folder else self._frame.name
            given.append(("--input", str(file)))
        return Job(self._command, given)

    @contextmanager
    def _reading(self) -> Iterator[Job]:
        if any(name == "--shard" for name, _ in self._given):
            raise ValueError("a shard is only a part of the work; write() it, and merge the files")
        with self._with_input() as job:
            yield job

    @contextmanager
    def _with_input(self) -> Iterator[Job]:
        if not self._frame:
            yield self._job()
            return
        with TemporaryDirectory(prefix="josephus-") as folder:
            yield self._job(Path(folder))

    def _with(self, flags: Iterable[Flag], keywords: Mapping[str, Any]) -> "Table":
        more = given_by(flags, keywords)
        kept = tuple(pair for pair in self._given if pair[0] not in dict(more))
        return replace(self, _given=kept + more)

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        with self._with_input() as job:
            return job.columns()

    @property
    def command(self) -> str:
        """The same job as a command line.

        An `input` frame is named as the file that `write` keeps. To finish a `write` from the
        command line, give that file's full path.

        >>> from josephus import tables
        >>> tables.survivor(n=range(1, 101), p=3).command
        'josephus survivor -n 1..100 -p 3'
        """
        names = {flag.name for flag in MACHINE_FLAGS}
        machine = [shlex.join(pair) for pair in self._given if pair[0] in names]
        return " ".join(["josephus", self._job().command(), *machine])

    def __iter__(self) -> Iterator[Any]:
        with self._reading() as job:
            reader = job.reader(Listener(self._progress))
            row = row_class(tuple(reader.columns()))
            try:
                while columns := reader.read():
                    yield from map(tuple.__new__, repeat(row), zip(*columns, strict=True))
            finally:
                # A traceback that is kept must not keep the workers.
                del reader

    def to_pandas(self) -> Any:
        """A pandas frame: `int64`, or `Int64` with empty fields, or Python's integers if larger.

        >>> from josephus import tables
        >>> tables.survivor(n=[41, 10**20], p=1).to_pandas()["survivor"].tolist()
        [41, 100000000000000000000]
        """
        import pandas

        def column(values: Any, is_empty: Any) -> Any:
            if is_empty is not None:
                return pandas.arrays.IntegerArray(values, is_empty)
            return pandas.Series(values, dtype=object) if isinstance(values, list) else values

        with self._reading() as job:
            names, arrays = job.arrays(Listener(self._progress))
        frame = pandas.DataFrame({at: column(*each) for at, each in enumerate(arrays)}, copy=False)
        frame.columns = pandas.Index(names)
        return frame

    def to_polars(self) -> Any:
        """A polars frame: `Int64`, or `Decimal` to 38 digits, or else text with leading zeros.

        >>> from josephus import tables
        >>> tables.survivor(n=[40, 41], p=3).to_polars()["survivor"].to_list()
        [28, 31]
        """
        import polars

        return polars.DataFrame(self._arrow())

    def to_arrow(self) -> Any:
        """A pyarrow table: `int64`, or `decimal128` to 38 digits, or else text with leading zeros.

        >>> from josephus import tables
        >>> tables.survivor(n=[40, 41], p=3).to_arrow().to_pydict()
        {'n': [40, 41], 'p': [3, 3], 'survivor': [28, 31]}
        """
        import pyarrow

        return pyarrow.table(self._arrow())

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._arrow().__arrow_c_stream__(requested_schema)

    def _arrow(self) -> _josephus.ArrowFrame:
        with self._reading() as job:
            return job.arrow(Listener(self._progress))

    def write(
        self,
        path: FilePath,
        format: str | None = None,
        resume: bool = False,
        shard: str | tuple[int, int] | None = None,
        *,
        restart: bool = False,
        overwrite: bool = False,
        checkpoint_every: float = 60,
        progress: Reporter = None,
        **keywords: Any,
    ) -> Outcome:
        """Writes the bytes, manifest and checkpoints that the command's `-o` does.

        `resume` goes on from a checkpoint, and `restart` discards it. `overwrite` replaces a file
        that is not easily made again. `shard=(2, 8)` writes the second share of eight. Any
        keyword that every table has, such as `threads`, may follow, and takes the place of the
        table's own. An `input` frame is kept as a file in the same folder, where a resume or a
        merge reads it.

        >>> from josephus import tables
        >>> tables.least_step(n="1..100").write("b187788.txt", format="bfile").rows
        100
        """
        keywords |= {"format": format, "shard": shard}
        table = self._with(COMMON_FLAGS + MACHINE_FLAGS, keywords)
        listener = Listener(self._progress if progress is None else progress)
        job = table._job(Path(path).parent)
        saving = (resume, restart, overwrite, checkpoint_every)
        return Outcome(*job.write(path, saving, listener))

    def shards(self, k: Integer) -> list["Table"]:
        """`k` tables that each `write` a share of the work, for `josephus.merge` to join.

        A shard cannot be read, as it may hold part of a search and no rows.

        >>> from josephus import tables
        >>> tables.survivor(n="1..100").shards(8)[1].command
        'josephus survivor -n 1..100 --shard 2/8'
        """
        count = natural("k", k)
        if not count:
            raise ValueError("k: there must be at least 1 shard")
        if "--shard" in dict(self._given):
            raise ValueError("this table is a shard already; split the whole table")
        return [self._with(COMMON_FLAGS, {"shard": (i + 1, count)}) for i in range(count)]

    def estimate(self) -> Estimate:
        """The figures of `--dry-run`. No row is computed.

        >>> from josephus import tables
        >>> tables.survivor(n="1..1e9", p=[2, 3]).estimate().rows
        2000000000.0
        """
        with self._with_input() as job:
            cost = job.estimate(Listener(None))
        return (_MedianEstimate if cost[5] else Estimate)(*cost[:5])

    def _summary(self) -> tuple[str, list[str]]:
        command = self.command
        if len(command) > _LONGEST_SHOWN:
            command = f"{command[: _LONGEST_SHOWN // 2]} ... {command[-_LONGEST_SHOWN // 2 :]}"
        return command, self._quick_columns()

    def _quick_columns(self) -> list[str]:
        """No names if that would read an `@FILE`, which may be long, a pipe, or elsewhere."""
        return [] if any(text.lstrip().startswith("@") for _, text in self._given) else self.columns

    def __repr__(self) -> str:
        command, columns = self._summary()
        return f"<Table: {command}; columns {', '.join(columns) or 'not read yet'}>"

    def _repr_html_(self) -> str:
        command, columns = self._summary()
        cells = "".join(f"<th>{html.escape(name)}</th>" for name in columns)
        return f"<code>{html.escape(command)}</code><table><tr>{cells}</tr></table>"


def merge(
    paths: Iterable[FilePath],
    output: FilePath,
    *,
    resume: bool = False,
    restart: bool = False,
    overwrite: bool = False,
    checkpoint_every: float = 60,
    progress: Reporter = None,
    **machine: Any,
) -> Outcome:
    """Joins the files of a table's shards, in any order, into the file that the whole table writes.

    It also takes the keywords of the machine, such as `threads`.

    >>> from josephus import tables
    >>> paths = ["part1.csv", "part2.csv"]
    >>> for shard, path in zip(tables.least_step(n="1..100").shards(2), paths):
    ...     outcome = shard.write(path)
    >>> merge(paths, "whole.csv").rows
    100
    """
    shards: list[Any] = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if not shards:
        raise ValueError("paths: it is empty; give the file of every shard")
    given = list(given_by(MACHINE_FLAGS, machine))
    saving = (resume, restart, overwrite, checkpoint_every)
    return Outcome(*_josephus.merge(shards, output, given, saving, Listener(progress)))


def resume(
    path: FilePath,
    *,
    overwrite: bool = False,
    checkpoint_every: float = 60,
    progress: Reporter = None,
    **machine: Any,
) -> Outcome:
    """Goes on with whatever job the checkpoint of `path` holds, from Python or from the command.

    It also takes the keywords of the machine, such as `threads`.

    >>> from josephus import tables
    >>> outcome = tables.least_step(n="1..100").write("least.csv")
    >>> resume("least.csv").rows
    100
    """
    given = list(given_by(MACHINE_FLAGS, machine))
    saving = (True, False, overwrite, checkpoint_every)
    return Outcome(*_josephus.resume(path, given, saving, Listener(progress)))
