"""Arrays that know nothing of taxonomies: ragged lists, strings and their file."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


def divide(x: Array | float, y: Array | float) -> Array:
    """``x / y``, and 0 where ``y`` is 0."""
    quotient = np.asarray(np.divide(x, y))
    if not np.minimum.reduce(y, None) > 0:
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
