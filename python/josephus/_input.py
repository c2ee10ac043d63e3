"""`input=` as a data frame. The engine reads files, so the frame is kept as the bytes of one."""

import csv
import hashlib
import io
import os
from collections.abc import Mapping
from collections.abc import Set as AbstractSet
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

from ._arrays import columns_of, is_scalar
from ._josephus import flag_text, keeping_width


def _field(value: Any) -> str:
    """On one line, so that a message can tell the row from the line of the file."""
    return _text(value).replace("\n", "\\n").replace("\r", "\\r")


def _text(value: Any) -> str:
    if type(value) is int and value.bit_length() <= 64:
        return str(value)
    text = value if isinstance(value, str) else None
    # As text, a list such as [1, 200] would pass for 1200.
    if text is None and is_scalar(value):
        with suppress(TypeError, ValueError):
            text = flag_text("input", value)
    # Where the job needs an integer, the engine refuses this and names the row. It would pass over
    # a row that is blank.
    return text if text and not text.isspace() else f"({type(value).__name__}) {value}"


def _columns(frame: Any) -> list[tuple[Any, Any]]:
    is_pandas = hasattr(frame, "items") and hasattr(frame, "columns")
    is_arrow = hasattr(frame, "column_names") or hasattr(frame, "get_columns")
    if not (isinstance(frame, Mapping) or is_pandas or is_arrow):
        raise TypeError(f"input: give a data frame or a path, not {type(frame).__name__}")
    columns = []
    for name, fields in columns_of(frame):
        if isinstance(fields, str | bytes | AbstractSet | Mapping) or is_scalar(fields):
            raise TypeError(f"input: the column {name} is not a list, with a value for each row")
        fields = keeping_width(fields)
        columns.append((name, fields.to_pylist() if hasattr(fields, "to_pylist") else fields))
    return columns


@dataclass(frozen=True)
class InputFrame:
    """A frame as it was when the table was made."""

    data: bytes

    @classmethod
    def of(cls, frame: Any) -> "InputFrame":
        columns = _columns(frame)
        if not columns:
            raise ValueError("input: the frame has no columns")
        if len({len(fields) for _, fields in columns}) > 1:
            raise ValueError("input: the columns differ in length")
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(_field(str(name)) for name, _ in columns)
        writer.writerows(zip(*(map(_field, fields) for _, fields in columns), strict=True))
        return cls(text.getvalue().encode(errors="replace"))

    @property
    def name(self) -> str:
        """It depends on the contents alone, so that every shard and resume states the same job."""
        return f"input-{hashlib.sha256(self.data).hexdigest()[:16]}.csv"

    def save_in(self, folder: Path) -> Path:
        path = folder.resolve() / self.name
        # Another shard may be reading the file.
        draft = path.with_suffix(f".{uuid4().hex}")
        try:
            draft.write_bytes(self.data)
            os.replace(draft, path)
        finally:
            draft.unlink(missing_ok=True)
        return path
