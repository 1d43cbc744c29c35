"""NumPy's arrays as the library takes them, and its records as arrays."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shoal._errors import BadInputError
from shoal._states import Floats

Worlds: TypeAlias = ArrayLike | None
Indices: TypeAlias = NDArray[np.uint32]


def columns(records: NDArray[Any]) -> dict[str, Any]:
    """Whole numbers are signed, so that arithmetic on them does not wrap round."""
    return {
        name: records[name].astype(np.int64) if records[name].dtype.kind in "iu" else records[name]
        for name in records.dtype.names or ()
    }


def numbers(name: str, values: ArrayLike) -> Floats:
    try:
        array = np.asarray(values)
        if array.dtype.kind in "biuf":
            return array.astype(float, copy=False)
    except ValueError:
        pass
    raise BadInputError(f"{name} must be an array of real numbers")


def spread(name: str, values: ArrayLike, shape: tuple[int, ...]) -> Floats:
    array = numbers(name, values)
    try:
        return np.broadcast_to(array, shape)
    except ValueError:
        raise BadInputError(
            f"{name} must be numbers that broadcast to {shape}, got {array.shape}"
        ) from None


def wholes(name: str, values: ArrayLike, end: int) -> Indices:
    """A number or a list of them, each below `end`."""
    array = np.atleast_1d(values)
    if array.ndim > 1 or (array.size and array.dtype.kind not in "iu"):
        raise BadInputError(f"{name} must be a whole number or a list of them")
    if (wrong := array[(array < 0) | (array >= end)]).size:
        raise BadInputError(f"{name} must be from 0 to {end - 1}, got {wrong[0]}")
    return array.astype(np.uint32)


def chosen(name: str, choice: Worlds, count: int) -> Indices:
    """From None for all, numbers, or a flag for each."""
    if choice is None:
        return np.arange(count, dtype=np.uint32)
    array = np.asarray(choice)
    if array.dtype != bool:
        return wholes(name, array, count)
    if array.shape != (count,):
        raise BadInputError(f"a mask of {name} must have the shape ({count},), got {array.shape}")
    return np.flatnonzero(array).astype(np.uint32)


def word_number(name: str, word: str, words: Sequence[str]) -> int:
    if word not in words:
        raise BadInputError(f'unknown {name} "{word}"; expected one of {", ".join(words)}')
    return words.index(word)
