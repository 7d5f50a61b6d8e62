"""Loops that Numba runs several times faster than their NumPy and SciPy twins.

They work in the same order as the twins, so which one ran never shows in a score. Keep
``np.maximum``: ``max`` compiles to masked stores, which are five times slower on some processors.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numba
import numpy as np

from ontosim.arrays import Array

Lists: TypeAlias = tuple[Array, Array, Array]
"""Bounds, sorted items and a value for each item. Unsigned items spare a test for wrapping."""
Table: TypeAlias = tuple[Array, Array]
"""Each node's row in a table or -1, and the table."""


def _compile(function: Callable[..., None]) -> Any:
    try:
        return numba.njit(nogil=True, cache=True)(function)
    except RuntimeError:  # No folder can be written to.
        return numba.njit(nogil=True)(function)


@_compile
def reduce_rows(sign: int, bounds: Array, items: Array, table: Array, out: Array) -> None:
    """Rows' maximum if ``sign`` is 1, their minimum if it is -1, and their sum if it is 0."""
    for row in range(len(out)):
        result, first = out[row], table[items[bounds[row]]]
        for j in range(len(result)):
            result[j] = first[j]
        for at in range(bounds[row] + 1, bounds[row + 1]):
            other = table[items[at]]
            if sign == 0:
                for j in range(len(result)):
                    result[j] += other[j]
            elif sign > 0:
                for j in range(len(result)):
                    result[j] = np.maximum(result[j], other[j])
            else:
                for j in range(len(result)):
                    result[j] = np.minimum(result[j], other[j])


@_compile
def multiply(lists: Lists, general: Table, rare: Lists, out: Array) -> None:
    """Fill ``out`` with the first columns of the product of two sparse matrices.

    The second is given by ``rare``, and its fullest rows also by the table ``general``.
    """
    (bounds, items, factors), (place, table), (starts, columns, values) = lists, general, rare
    width = np.uint32(out.shape[1])
    for row in range(len(out)):
        result = out[row]
        for j in range(len(result)):
            result[j] = 0
        for at in range(bounds[row], bounds[row + 1]):
            factor, node = factors[at], items[at]
            if place[node] >= 0 and np.isfinite(factor):
                full = table[place[node]]
                for j in range(len(result)):
                    result[j] += factor * full[j]
                continue
            for cell in range(starts[node], starts[node + 1]):
                if columns[cell] >= width:
                    break
                result[columns[cell]] += factor * values[cell]


@_compile
def best_ancestors(
    lists: Lists,
    parents: tuple[Array, Array],
    general: Table,
    rare: Lists,
    floor: float,
    out: Array,
) -> None:
    """Fill each row of ``out`` with the best weights of its ancestors, less the steps up to them.

    A general ancestor has a row in a table, which covers all the ancestors above it too. A rare one
    has weights for a few columns.
    """
    (bounds, items, steps), (first_parent, parent) = lists, parents
    (place, table), (starts, columns, values) = general, rare
    by_steps, width = steps.any(), np.uint32(out.shape[1])
    covered = np.zeros(len(items), np.bool_)
    for row in range(len(out)):
        result, low = out[row], bounds[row]
        for j in range(len(result)):
            result[j] = floor
        for at in range(bounds[row + 1] - 1, low - 1, -1):
            node, cost = items[at], steps[at]
            if place[node] < 0:
                for cell in range(starts[node], starts[node + 1]):
                    if columns[cell] >= width:
                        break
                    result[columns[cell]] = max(result[columns[cell]], values[cell] - cost)
                continue
            for edge in range(first_parent[node], first_parent[node + 1]):
                up, high = low, at
                while up < high:  # A slice for searchsorted would cost more than the search.
                    middle = (up + high) >> 1
                    up, high = (middle + 1, high) if items[middle] < parent[edge] else (up, middle)
                covered[up] |= not by_steps or steps[up] == cost + 1
            if not covered[at]:
                full = table[place[node]]
                for j in range(len(result)):
                    result[j] = np.maximum(result[j], np.subtract(full[j], cost))
