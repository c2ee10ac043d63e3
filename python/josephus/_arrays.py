"""Integers and arrays of them, on their way to the engine and back."""

from collections.abc import Sequence
from math import prod
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._josephus import ensure_room, integer

Integer: TypeAlias = SupportsIndex | float
Integers: TypeAlias = Integer | ArrayLike
Array: TypeAlias = NDArray[Any]

_BITS_OF_A_DOUBLE = 53
# Three columns here, their copies in the engine, and the answer there and here.
_BYTES_PER_WORD = 64
_BYTES_PER_OBJECT = 320


def is_scalar(value: object) -> bool:
    """Whether `value` is one number. As in NumPy's own functions, a 0-d array is."""
    return not hasattr(value, "__len__") or getattr(value, "ndim", None) == 0


def natural(name: str, value: object) -> int:
    try:
        number = value if type(value) is int else integer(value)
    except TypeError as error:
        raise TypeError(f"{name}: {error}") from None
    if number < 0:
        raise ValueError(f"{name}: the number must not be negative")
    return number


def naturals(name: str, values: object) -> Array:
    """`values` as `uint64`, or as Python integers if one of them is too large for that."""
    if np.ma.isMaskedArray(values) and np.ma.is_masked(values):
        raise ValueError(f"{name}: some entries are masked; fill them or leave them out")
    array = _from_range(name, values) if isinstance(values, range) else np.asarray(values)
    if array.dtype.kind in "fO" and array.size:
        # A common type would widen narrow floats, and make floats of a list such as [1, 2**63].
        if isinstance(values, Sequence) and array.ndim > 1:
            array = np.stack([naturals(name, row) for row in values])
        elif hasattr(values, "columns") and array.ndim == 2:
            array = np.stack([naturals(name, column) for _, column in columns_of(values)], axis=1)
        elif isinstance(values, list | tuple):
            array = np.fromiter(values, dtype=object)
    if _holds_words(array):
        return array.astype(np.uint64, copy=False)
    numbers = [natural(name, value) for value in array.flat]
    dtype = np.uint64 if max(numbers, default=0) < 2**64 else object
    return np.array(numbers, dtype=dtype).reshape(array.shape)


def columns_of(frame: Any) -> list[tuple[Any, Any]]:
    """The name and the values of each column of a data frame or a mapping."""
    if hasattr(frame, "column_names"):
        return list(zip(frame.column_names, frame.columns, strict=True))
    if hasattr(frame, "get_columns"):
        return [(column.name, column) for column in frame.get_columns()]
    return list(frame.items())


def _from_range(name: str, numbers: range) -> Array:
    length = min(max(0, -((numbers.start - numbers.stop) // numbers.step)), 2**1000)
    ensure_room(_BYTES_PER_WORD * length, f"the range {name}")
    if max(abs(numbers.start), abs(numbers.stop), abs(numbers.step)) < 2**62:
        return numbers.start + numbers.step * np.arange(length, dtype=np.int64)
    return np.array(list(numbers), dtype=object)


def _holds_words(array: Array) -> bool:
    if array.dtype.kind == "f":
        bits = min(np.finfo(array.dtype).nmant + 1, _BITS_OF_A_DOUBLE)
        is_exact = np.abs(array) < np.float64(2**bits)
        return bool((is_exact & (array >= 0) & (array == np.floor(array))).all())
    return array.dtype.kind == "u" or (array.dtype.kind == "i" and array.min(initial=0) >= 0)


def broadcast(**arguments: object) -> tuple[tuple[int, ...], list[Array]]:
    """The shape that the arguments have together, and each as a flat column of that size."""
    arrays = [naturals(name, values) for name, values in arguments.items()]
    try:
        shape = np.broadcast_shapes(*(array.shape for array in arrays))
    except ValueError:
        shapes = " and ".join(
            f"{name} {a.shape}" for name, a in zip(arguments, arrays, strict=True)
        )
        raise ValueError(f"the shapes of {shapes} do not broadcast together") from None
    each = _BYTES_PER_OBJECT if any(array.dtype == object for array in arrays) else _BYTES_PER_WORD
    ensure_room(each * prod(shape), "the array of answers")
    return shape, [np.broadcast_to(array, shape).ravel() for array in arrays]


def from_words(words: NDArray[np.uint64]) -> Array:
    """As `int64`, or as Python integers if one does not fit."""
    return words.view(np.int64) if int(words.max(initial=0)) < 2**63 else words.astype(object)


def from_list(numbers: Sequence[object]) -> Array:
    """As `int64`, or as Python objects if one is missing or does not fit."""
    do_fit = all(isinstance(number, int) and number < 2**63 for number in numbers)
    return np.array(numbers, dtype=np.int64 if do_fit else object)


def shown(value: object) -> str:
    """`repr`, which Python refuses for an integer of thousands of digits."""
    if isinstance(value, int) and value.bit_length() > 2000:
        return f"<an integer of {value.bit_length()} bits>"
    return repr(value)
