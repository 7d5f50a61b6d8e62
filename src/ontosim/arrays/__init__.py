"""Arrays that know nothing of taxonomies: ragged lists, strings and their file."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


def divide(x: Array | float, y: Array | float) -> Array:
    """``x / y``, and 0 where ``y`` is 0."""
    quotient = np.asarray(np.divide(x, y))
    if not np.asarray(y).min() > 0:
        np.copyto(quotient, 0, where=np.equal(y, 0))
    return quotient
