"""Arrays that know nothing of taxonomies: ragged lists, strings and their file."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

_FEW = 1024


def least(values: Array) -> float:
    """The least value, or NaN if there is one. On a few values, ``argmin`` is the quicker."""
    return values.item(values.argmin()) if values.size < _FEW else values.min()


def most(values: Array) -> float:
    """The greatest value, or NaN if there is one."""
    return values.item(values.argmax()) if values.size < _FEW else values.max()


def divide(x: Array | float, y: Array | float) -> Array:
    """``x / y``, and 0 where ``y`` is 0."""
    quotient = np.asarray(np.divide(x, y))
    if not least(np.asarray(y)) > 0:
        np.copyto(quotient, 0, where=np.equal(y, 0))
    return quotient


def read_only(values: Array) -> Array:
    """The same array, protected because several users share it."""
    values.setflags(write=False)
    return values


def transpose(values: Array, out: Array | None = None) -> Array:
    """A copy of a table with its rows as columns."""
    out = np.empty(values.shape[::-1], values.dtype) if out is None else out
    out[:] = values.T
    return out
