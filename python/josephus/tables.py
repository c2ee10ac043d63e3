"""A function for each table of the command line, with a keyword for each of its flags.

A keyword takes an integer, a `range`, a sequence of integers, or a string as the command line reads
it. A `range` leaves out its end, and a string such as "1..100" holds it. Sizes, steps and seats are
sets, so their rows come in ascending order. A `Table` is computed when it is read.

`threads`, `simd`, `algorithm` and `device` choose how the rows are computed, and `double_check`
computes them twice, by different algorithms. `progress=True` shows how far a run has come, and a
function given as `progress` is called with a `Progress`.

>>> least_step(n=range(10, 201), where="p > 3*n", columns="n").to_pandas()["n"].tolist()
[133, 151, 153, 200]
"""

from ._declared import declared as _declared
from ._table import Table

__all__ = ["Table"]

for _table in _declared():
    globals()[_table.name] = _table.function()
    __all__.append(_table.name)
