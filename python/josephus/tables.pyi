# Written by `python -m josephus._declared`, from the engine's flags.

from collections.abc import Iterable, Mapping
from typing import Any, Literal, SupportsIndex, TypeAlias

from ._listener import Reporter
from ._table import Table as Table

_One: TypeAlias = SupportsIndex | float | str
_Many: TypeAlias = _One | Iterable[_One | Iterable[_One]] | Mapping[str, str]

__all__ = [
    "Table",
    "always_possible",
    "bring",
    "certificate",
    "eliminate",
    "gergonne",
    "growing",
    "impossible",
    "least_step",
    "shuffle",
    "sizes",
    "steps",
    "survivor",
]

def survivor(
    n: _Many | None = None,
    *,
    p: _Many | None = None,
    start: _One | None = None,
    first_out: _One | None = None,
    counts: _Many | None = None,
    pattern: str | None = None,
    rule: str | None = None,
    lives: _One | None = None,
    line: bool = False,
    held: _Many | None = None,
    input: Any = None,
    map: _Many | None = None,
    format: str | None = None,
    columns: _Many | None = None,
    no_header: bool = False,
    digits: _One | None = None,
    add: _Many | None = None,
    where: str | None = None,
    assert_: str | None = None,
    group_by: _Many | None = None,
    summary: _Many | None = None,
    having: str | None = None,
    records: str | None = None,
    limit: _One | None = None,
    offset: _One | None = None,
    algorithm: str | None = None,
    double_check: bool = False,
    shard: _Many | None = None,
    file_hash: _Many | None = None,
    threads: _One | None = None,
    memory: _One | None = None,
    simd: Literal["none", "neon", "avx2", "avx512"] | None = None,
    device: Literal["cpu", "gpu"] | None = None,
    progress: Reporter = None,
) -> Table:
    """The last seat left.

    >>> from josephus import tables
    >>> list(tables.survivor(n=41, p=[2, 3]))
    [Row(n=41, p=2, survivor=19), Row(n=41, p=3, survivor=31)]
    """

def sizes(
    n: _Many | None = None,
    *,
    seat: _Many | None = None,
    first: _One | None = None,
    p: _Many | None = None,
    start: _One | None = None,
    first_out: _One | None = None,
    counts: _Many | None = None,
    pattern: str | None = None,
    rule: str | None = None,
    lives: _One | None = None,
    line: bool = False,
    held: _Many | None = None,
    format: str | None = None,
    columns: _Many | None = None,
    no_header: bool = False,
    digits: _One | None = None,
    add: _Many | None = None,
    where: str | None = None,
    assert_: str | None = None,
    group_by: _Many | None = None,
    summary: _Many | None = None,
    having: str | None = None,
    records: str | None = None,
    limit: _One | None = None,
    offset: _One | None = None,
    algorithm: str | None = None,
    double_check: bool = False,
    shard: _Many | None = None,
    file_hash: _Many | None = None,
    threads: _One | None = None,
    memory: _One | None = None,
    simd: Literal["none", "neon", "avx2", "avx512"] | None = None,
    device: Literal["cpu", "gpu"] | None = None,
    progress: Reporter = None,
) -> Table:
    """The circles in which a given seat is last.

    >>> from josephus import tables
    >>> list(tables.sizes(p=3, seat=1, first=2))
    [Row(p=3, seat=1, n=1), Row(p=3, seat=1, n=4)]
    """

def steps(
    n: _Many | None,
    *,
    p: _Many | None = None,
    seat: _Many | None = None,
    keep: _Many | None = None,
    start: _One | None = None,
    first_out: _One | None = None,
    rule: str | None = None,
    lives: _One | None = None,
    line: bool = False,
    held: _Many | None = None,
    first: _One | None = None,
    format: str | None = None,
    columns: _Many | None = None,
    no_header: bool = False,
    digits: _One | None = None,
    add: _Many | None = None,
    where: str | None = None,
    assert_: str | None = None,
    group_by: _Many | None = None,
    summary: _Many | None = None,
    having: str | None = None,
    records: str | None = None,
    limit: _One | None = None,
    offset: _One | None = None,
    algorithm: str | None = None,
    double_check: bool = False,
    shard: _Many | None = None,
    file_hash: _Many | None = None,
    threads: _One | None = None,
    memory: _One | None = None,
    simd: Literal["none", "neon", "avx2", "avx512"] | None = None,
    device: Literal["cpu", "gpu"] | None = None,
    progress: Reporter = None,
) -> Table:
    """The steps that leave a seat last: "first equals last".

    >>> from josephus import tables
    >>> list(tables.steps(n=5, first=2))
    [Row(n=5, seat=1, p=4), Row(n=5, seat=1, p=8)]
    """

def least_step(
    n: _Many | None = None,
    *,
    p: _Many | None = None,
    seat: _Many | None = None,
    keep: _Many | None = None,
    start: _One | None = None,
    first_out: _One | None = None,
    rule: str | None = None,
    lives: _One | None = None,
    line: bool = False,
    held: _Many | None = None,
    input: Any = None,
    map: _Many | None = None,
    format: str | None = None,
    columns: _Many | None = None,
    no_header: bool = False,
    digits: _One | None = None,
    add: _Many | None = None,
    where: str | None = None,
    assert_: str | None = None,
    group_by: _Many | None = None,
    summary: _Many | None = None,
    having: str | None = None,
    records: str | None = None,
    limit: _One | None = None,
    offset: _One | None = None,
    algorithm: str | None = None,
    double_check: bool = False,
    shard: _Many | None = None,
    file_hash: _Many | None = None,
    threads: _One | None = None,
    memory: _One | None = None,
    simd: Literal["none", "neon", "avx2", "avx512"] | None = None,
    device: Literal["cpu", "gpu"] | None = None,
    progress: Reporter = None,
) -> Table:
    """The least step that leaves a seat last.

    >>> from josephus import tables
    >>> list(tables.least_step(n="10..", where="p > 3*n", limit=2))
    [Row(n=133, seat=1, p=513), Row(n=151, seat=1, p=731)]
    """

def eliminate(
    n: _Many | None = None,
    *,
    p: _Many | None = None,
    start: _One | None = None,
    first_out: _One | None = None,
    counts: _Many | None = None,
    pattern: str | None = None,
    rule: str | None = None,
    lives: _One | None = None,
    line: bool = False,
    held: _Many | None = None,
    turn: _Many | None = None,
    last: _One | None = None,
    seat: _Many | None = None,
    by_seat: bool = False,
    input: Any = None,
    map: _Many | None = None,
    format: str | None = None,
    columns: _Many | None = None,
    no_header: bool = False,
    digits: _One | None = None,
    add: _Many | None = None,
    where: str | None = None,
    assert_: str | None = None,
    group_by: _Many | None = None,
    summary: _Many | None = None,
    having: str | None = None,
    records: str | None = None,
    limit: _One | None = None,
    offset: _One | None = None,
    algorithm: str | None = None,
    double_check: bool = False,
    shard: _Many | None = None,
    file_hash: _Many | None = None,
    threads: _One | None = None,
    memory: _One | None = None,
    simd: Literal["none", "neon", "avx2", "avx512"] | None = None,
    device: Literal["cpu", "gpu"] | None = None,
    progress: Reporter = None,
) -> Table:
    """The order of leaving.

    >>> from josephus import tables
    >>> list(tables.eliminate(n=41, p=3, last=2))
    [Row(n=41, p=3, turn=40, seat=16), Row(n=41, p=3, turn=41, seat=31)]
    """

def shuffle(
    n: _Many | None = None,
    *,
    kind: _Many | None = None,
    deck: _Many | None = None,
    times: _One | None = None,
    card: _Many | None = None,
    p: _Many | None = None,
    start: _One | None = None,
    first_out: _One | None = None,
    counts: _Many | None = None,
    pattern: str | None = None,
    rule: str | None = None,
    lives: _One | None = None,
    line: bool = False,
    held: _Many | None = None,
    input: Any = None,
    map: _Many | None = None,
    format: str | None = None,
    columns: _Many | None = None,
    no_header: bool = False,
    digits: _One | None = None,
    add: _Many | None = None,
    where: str | None = None,
    assert_: str | None = None,
    group_by: _Many | None = None,
    summary: _Many | None = None,
    having: str | None = None,
    records: str | None = None,
    limit: _One | None = None,
    offset: _One | None = None,
    algorithm: str | None = None,
    double_check: bool = False,
    shard: _Many | None = None,
    file_hash: _Many | None = None,
    threads: _One | None = None,
    memory: _One | None = None,
    simd: Literal["none", "neon", "avx2", "avx512"] | None = None,
    device: Literal["cpu", "gpu"] | None = None,
    progress: Reporter = None,
) -> Table:
    """The order and cycles of a shuffle.

    >>> from josephus import tables
    >>> list(tables.shuffle(n=52, kind="faro-out", columns="n,order"))
    [Row(n=52, order=8)]
    """

def bring(
    n: _Many | None = None,
    *,
    from_: _Many | None = None,
    to: _Many | None = None,
    moves: _Many | None = None,
    p: _Many | None = None,
    start: _One | None = None,
    first_out: _One | None = None,
    counts: _Many | None = None,
    pattern: str | None = None,
    rule: str | None = None,
    lives: _One | None = None,
    line: bool = False,
    held: _Many | None = None,
    input: Any = None,
    map: _Many | None = None,
    format: str | None = None,
    columns: _Many | None = None,
    no_header: bool = False,
    digits: _One | None = None,
    add: _Many | None = None,
    where: str | None = None,
    assert_: str | None = None,
    group_by: _Many | None = None,
    summary: _Many | None = None,
    having: str | None = None,
    records: str | None = None,
    limit: _One | None = None,
    offset: _One | None = None,
    algorithm: str | None = None,
    double_check: bool = False,
    shard: _Many | None = None,
    file_hash: _Many | None = None,
    threads: _One | None = None,
    memory: _One | None = None,
    simd: Literal["none", "neon", "avx2", "avx512"] | None = None,
    device: Literal["cpu", "gpu"] | None = None,
    progress: Reporter = None,
) -> Table:
    """The fewest shuffles that take a card from one place to another.

    >>> from josephus import tables
    >>> list(tables.bring(n=52, from_=37))
    [Row(n=52, from_=37, to=1, length=6, moves=[1, 1, 2, 1, 1, 2])]
    """

def growing(
    kind: _Many | None = None,
    *,
    card: _Many | None = None,
    stage: _Many | None = None,
    within: _One | None = None,
    input: Any = None,
    map: _Many | None = None,
    format: str | None = None,
    columns: _Many | None = None,
    no_header: bool = False,
    digits: _One | None = None,
    add: _Many | None = None,
    where: str | None = None,
    assert_: str | None = None,
    group_by: _Many | None = None,
    summary: _Many | None = None,
    having: str | None = None,
    records: str | None = None,
    limit: _One | None = None,
    offset: _One | None = None,
    algorithm: str | None = None,
    double_check: bool = False,
    shard: _Many | None = None,
    file_hash: _Many | None = None,
    threads: _One | None = None,
    memory: _One | None = None,
    simd: Literal["none", "neon", "avx2", "avx512"] | None = None,
    device: Literal["cpu", "gpu"] | None = None,
    progress: Reporter = None,
) -> Table:
    """Guy's and Kimberling's shuffles of an endless deck.

    >>> from josephus import tables
    >>> list(tables.growing(kind="guy", card=[7, 8], within=50))
    [Row(card=7, stage=UNDECIDED), Row(card=8, stage=37)]
    """

def gergonne(
    piles: _One | None = None,
    *,
    cards: _One | None = None,
    rounds: _One | None = None,
    face_up: bool = False,
    ranks: _Many | None = None,
    position: _Many | None = None,
    format: str | None = None,
    columns: _Many | None = None,
    no_header: bool = False,
    digits: _One | None = None,
    add: _Many | None = None,
    where: str | None = None,
    assert_: str | None = None,
    group_by: _Many | None = None,
    summary: _Many | None = None,
    having: str | None = None,
    records: str | None = None,
    limit: _One | None = None,
    offset: _One | None = None,
    algorithm: str | None = None,
    double_check: bool = False,
    shard: _Many | None = None,
    file_hash: _Many | None = None,
    threads: _One | None = None,
    memory: _One | None = None,
    simd: Literal["none", "neon", "avx2", "avx512"] | None = None,
    device: Literal["cpu", "gpu"] | None = None,
    progress: Reporter = None,
) -> Table:
    """Gergonne's pile trick.

    >>> from josephus import tables
    >>> list(tables.gergonne(piles=3, position=10))
    [Row(ranks=[1, 3, 2], position=10)]
    """

def always_possible(
    n: _Many | None,
    *,
    p: _Many | None = None,
    seat: _Many | None = None,
    keep: _Many | None = None,
    start: _One | None = None,
    first_out: _One | None = None,
    rule: str | None = None,
    lives: _One | None = None,
    line: bool = False,
    held: _Many | None = None,
    format: str | None = None,
    columns: _Many | None = None,
    no_header: bool = False,
    digits: _One | None = None,
    add: _Many | None = None,
    where: str | None = None,
    assert_: str | None = None,
    group_by: _Many | None = None,
    summary: _Many | None = None,
    having: str | None = None,
    records: str | None = None,
    limit: _One | None = None,
    offset: _One | None = None,
    algorithm: str | None = None,
    double_check: bool = False,
    shard: _Many | None = None,
    file_hash: _Many | None = None,
    threads: _One | None = None,
    memory: _One | None = None,
    simd: Literal["none", "neon", "avx2", "avx512"] | None = None,
    device: Literal["cpu", "gpu"] | None = None,
    progress: Reporter = None,
) -> Table:
    """Check a conjecture, with each case confirmed twice.

    >>> from josephus import tables
    >>> list(tables.always_possible(n=3))
    [Row(n=3, seat=1, p=5)]
    """

def certificate(
    n: _Many | None,
    *,
    seat: _Many | None = None,
    format: str | None = None,
    columns: _Many | None = None,
    no_header: bool = False,
    digits: _One | None = None,
    add: _Many | None = None,
    where: str | None = None,
    assert_: str | None = None,
    group_by: _Many | None = None,
    summary: _Many | None = None,
    having: str | None = None,
    records: str | None = None,
    limit: _One | None = None,
    offset: _One | None = None,
    algorithm: str | None = None,
    double_check: bool = False,
    shard: _Many | None = None,
    file_hash: _Many | None = None,
    threads: _One | None = None,
    memory: _One | None = None,
    simd: Literal["none", "neon", "avx2", "avx512"] | None = None,
    device: Literal["cpu", "gpu"] | None = None,
    progress: Reporter = None,
) -> Table:
    """A step that leaves a seat last, built from the proof.

    >>> from josephus import tables
    >>> list(tables.certificate(n=5, seat=2))
    [Row(n=5, seat=2, p=36)]
    """

def impossible(
    n: _Many | None,
    *,
    count: bool = False,
    any: bool = False,
    effort: _One | None = None,
    format: str | None = None,
    columns: _Many | None = None,
    no_header: bool = False,
    digits: _One | None = None,
    add: _Many | None = None,
    where: str | None = None,
    assert_: str | None = None,
    group_by: _Many | None = None,
    summary: _Many | None = None,
    having: str | None = None,
    records: str | None = None,
    limit: _One | None = None,
    offset: _One | None = None,
    algorithm: str | None = None,
    double_check: bool = False,
    shard: _Many | None = None,
    file_hash: _Many | None = None,
    threads: _One | None = None,
    memory: _One | None = None,
    simd: Literal["none", "neon", "avx2", "avx512"] | None = None,
    device: Literal["cpu", "gpu"] | None = None,
    progress: Reporter = None,
) -> Table:
    """The sets of seats that no step can leave.

    >>> from josephus import tables
    >>> list(tables.impossible(n=9, limit=1))
    [Row(n=9, keep=[1, 2, 5, 8, 9])]
    """
