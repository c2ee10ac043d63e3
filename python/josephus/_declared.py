"""The functions of `josephus.tables`, and their stub, made from the engine's declarations.

After a flag has changed, build the module and write the stub again:

    python -m josephus._declared > python/josephus/tables.pyi
"""

import os
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from inspect import Parameter, Signature
from typing import Any

from ._input import InputFrame
from ._josephus import COMMANDS, COMMON_FLAGS, MACHINE_FLAGS, Flag
from ._listener import checked
from ._messages import reworded
from ._table import Table, given_by

_STUB_HEAD = """\
# Written by `python -m josephus._declared`, from the engine's flags.

from collections.abc import Iterable, Mapping
from typing import Any, Literal, SupportsIndex, TypeAlias

from ._listener import Reporter
from ._table import Table as Table

_One: TypeAlias = SupportsIndex | float | str
_Many: TypeAlias = _One | Iterable[_One | Iterable[_One]] | Mapping[str, str]
"""

# The types of a keyword, by what the help calls its value. Any other takes `_Many`.
_TYPES = {
    **dict.fromkeys(["E", "N", "K", "L", "M", "R", "T", "SEAT", "INDEX", "SIZE"], "_One | None"),
    **dict.fromkeys(["EXPR", "COLUMN", "NAME", "WORD"], "str | None"),
    "FILE": "Any",
    "": "bool",
}

# The arguments of each function's example, and its rows.
_EXAMPLES = {
    "always_possible": ("n=3", "[Row(n=3, seat=1, p=5)]"),
    "bring": (
        "n=52, from_=37",
        "[Row(n=52, from_=37, to=1, length=6, moves=[1, 1, 2, 1, 1, 2])]",
    ),
    "certificate": ("n=5, seat=2", "[Row(n=5, seat=2, p=36)]"),
    "eliminate": (
        "n=41, p=3, last=2",
        "[Row(n=41, p=3, turn=40, seat=16), Row(n=41, p=3, turn=41, seat=31)]",
    ),
    "gergonne": ("piles=3, position=10", "[Row(ranks=[1, 3, 2], position=10)]"),
    "growing": (
        'kind="guy", card=[7, 8], within=50',
        "[Row(card=7, stage=UNDECIDED), Row(card=8, stage=37)]",
    ),
    "impossible": ("n=9, limit=1", "[Row(n=9, keep=[1, 2, 5, 8, 9])]"),
    "least_step": (
        'n="10..", where="p > 3*n", limit=2',
        "[Row(n=133, seat=1, p=513), Row(n=151, seat=1, p=731)]",
    ),
    "shuffle": ('n=52, kind="faro-out", columns="n,order"', "[Row(n=52, order=8)]"),
    "sizes": ("p=3, seat=1, first=2", "[Row(p=3, seat=1, n=1), Row(p=3, seat=1, n=4)]"),
    "steps": ("n=5, first=2", "[Row(n=5, seat=1, p=4), Row(n=5, seat=1, p=8)]"),
    "survivor": ("n=41, p=[2, 3]", "[Row(n=41, p=2, survivor=19), Row(n=41, p=3, survivor=31)]"),
}


@dataclass(frozen=True)
class Declared:
    """One function: a command, with the word that follows it if it takes one."""

    name: str
    command: str
    word: str | None
    summary: str
    flags: list[Flag]

    def _is_required(self, flag: Flag) -> bool:
        # A frame may have a column for it.
        return flag.is_required and all(other.name != "--input" for other in self.flags)

    def signature(self) -> Signature:
        """The first keyword, which is `n` in most tables, may be given by its place."""
        parameters = [
            Parameter(
                flag.keyword,
                Parameter.KEYWORD_ONLY if place else Parameter.POSITIONAL_OR_KEYWORD,
                default=Parameter.empty if self._is_required(flag) else _default(flag),
            )
            for place, flag in enumerate(self.flags)
        ]
        progress = Parameter("progress", Parameter.KEYWORD_ONLY, default=None)
        return Signature([*parameters, progress], return_annotation=Table)

    def table(self, keywords: dict[str, Any]) -> Table:
        progress = checked(keywords.pop("progress", None))
        frame = None
        if not isinstance(keywords.get("input"), str | os.PathLike | None):
            frame = InputFrame.of(keywords.pop("input"))
        word = (("", self.word),) if self.word else ()
        table = Table(self.command, word + given_by(self.flags, keywords), frame, progress)
        # Most mistakes show here, on the line that made them.
        table._quick_columns()
        return table

    def _docstring(self) -> str:
        lines = [reworded(self.summary) + ".", "", "Parameters", "----------"]
        for flag in self.flags:
            default = f" [default: {flag.default}]" if flag.default else ""
            choices = f" [one of: {', '.join(flag.choices)}]" if flag.choices else ""
            about = re.sub(" +", " ", reworded(flag.help)) + choices + default
            lines += [flag.keyword, textwrap.indent(textwrap.fill(about, 84), "    ")]
        lines += ["progress", "    True shows progress; a function is called with each `Progress`"]
        return "\n".join([*lines, "", "Examples", "--------", self._example()])

    def _example(self) -> str:
        arguments, rows = _EXAMPLES[self.name]
        return f">>> from josephus import tables\n>>> list(tables.{self.name}({arguments}))\n{rows}"

    def function(self) -> Any:
        signature = self.signature()

        def make(*arguments: Any, **keywords: Any) -> Table:
            try:
                given = signature.bind(*arguments, **keywords).arguments
            except TypeError as error:
                raise TypeError(f"{self.name}() {error}") from None
            return self.table(dict(given))

        made: Any = make
        made.__name__ = made.__qualname__ = self.name
        made.__module__, made.__doc__ = "josephus.tables", self._docstring()
        made.__signature__ = signature
        return made

    def stub(self) -> str:
        lines = [
            f"    {flag.keyword}: {_annotation(flag)}"
            + ("," if self._is_required(flag) else f" = {_default(flag)},")
            for flag in self.flags
        ]
        lines.insert(1, "    *,")
        # An editor reads the stub, and so would not see the function's own docstring.
        about = f'"""{textwrap.fill(reworded(self.summary), 92)}.\n\n{self._example()}\n"""\n'
        end = ["    progress: Reporter = None,", ") -> Table:", textwrap.indent(about, "    ")]
        return "\n".join([f"def {self.name}(", *lines, *end])


def _default(flag: Flag) -> bool | None:
    return None if flag.value_name else False


def _annotation(flag: Flag) -> str:
    if flag.choices and len(str(flag.choices)) < 60:
        return "Literal[" + ", ".join(f'"{word}"' for word in flag.choices) + "] | None"
    return "str | None" if flag.choices else _TYPES.get(flag.value_name, "_Many | None")


def declared() -> Iterator[Declared]:
    for command, summary, own in COMMANDS:
        flags = [flag for flag in own if flag.name] + COMMON_FLAGS + MACHINE_FLAGS
        words: list[str | None] = [word for flag in own if not flag.name for word in flag.choices]
        for word in words or [None]:
            yield Declared((word or command).replace("-", "_"), command, word, summary, flags)


def stub() -> str:
    """The text of `tables.pyi`."""
    names = "".join(f'    "{name}",\n' for name in ["Table", *sorted(f.name for f in declared())])
    return f"{_STUB_HEAD}\n__all__ = [\n{names}]\n\n" + "\n".join(f.stub() for f in declared())


if __name__ == "__main__":
    print(stub(), end="")
