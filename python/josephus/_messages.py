"""The engine's messages name flags and commands. Here they come to name keywords and functions."""

import re

from ._josephus import COMMANDS, COMMON_FLAGS, MACHINE_FLAGS

_FLAGS = {
    flag.name: flag
    for flags in (*(own for _, _, own in COMMANDS), COMMON_FLAGS, MACHINE_FLAGS)
    for flag in flags
    if flag.name
}

# The flags that the command line declares by itself.
_OTHERS = {
    "-o": "path",
    "--resume": "resume=True",
    "--restart": "restart=True",
    "--overwrite": "overwrite=True",
    "--terms": "terms",
}

_PHRASES = {
    "add -o FILE": "call write()",
    "give -o a file": "give write() a file",
    "`josephus merge`": "`josephus.merge`",
    "`josephus resume`": "`josephus.resume`",
    "leave the flag out": "leave the keyword out",
    "leave out the flag": "leave out the keyword",
    "counting flags": "counting keywords",
    "`survivor --where 'survivor == 1'`": "`tables.survivor` with where='survivor == 1'",
    "survivor -n 1.. -p n --where 'survivor == 1'": (
        "tables.survivor(n='1..', p='n', where='survivor == 1')"
    ),
    "this command": "this table",
    "Stop, with exit code 1,": "Raise `Counterexample`",
    "is exit code 1": "raises `CheckFailed`",
}

# The temporary file that holds an `input` frame while it is read.
_FRAME = re.compile(r"\S*josephus-\w+[/\\]input-[0-9a-f]{16}\.csv(?:, line (\d+))?")

# A flag, and what follows it if that looks like its value.
_FLAG = re.compile(
    r"(?<![^\s(])(--[a-z][a-z-]*|-[a-z])(?![\w/=-]|\.\w)"
    r"(?: ('[^']*'|[A-Z][A-Z/]*\b|\d(?:[\w^]|[.,:]+\w)*(?:\.\.)?|[a-z][\w-]*))?"
)
_WORDS = {"naive", "auto", "all"}


def _keyword(match: re.Match[str]) -> str:
    name, value = match.groups()
    rest = f" {value}" if value else ""
    flag = _FLAGS.get(name)
    if flag is None:
        return _OTHERS.get(name, name) + rest
    if match.string.startswith(":", match.end(1)):
        return flag.keyword
    if value and flag.value_name:
        if value.isdigit() or value.isupper() or value.startswith("'"):
            return f"{flag.keyword}={value}"
        # A message that begins with one of these flags goes on with its value, or with "is".
        is_name = match.start() == 0 and flag.value_name in ("KIND", "NAME") and value != "is"
        if is_name or value[0].isdigit() or value in flag.choices or value in _WORDS:
            return f"{flag.keyword}={value!r}"
    return f"`{flag.keyword}`{rest}"


def _place_in_frame(match: re.Match[str]) -> str:
    """The file's first line is its header, and a frame's rows count from 0."""
    return f"input, row {int(match[1]) - 2} (counting from 0)" if match[1] else "input"


def _line(line: str) -> str:
    for phrase, ours in _PHRASES.items():
        line = line.replace(phrase, ours)
    parts = _FRAME.sub(_place_in_frame, line).split("`")
    parts[::2] = (_FLAG.sub(_keyword, part) for part in parts[::2])
    return "`".join(parts)


def reworded(message: str) -> str:
    """`message` in Python's terms. The user's own text, quoted or indented, stays as it is."""
    return "\n".join(line if line.startswith(" ") else _line(line) for line in message.split("\n"))
