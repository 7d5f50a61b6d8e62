"""Loops that Numba runs several times faster than their NumPy and SciPy twins.

They work in the same order as the twins, so which one ran never shows in a score. Keep
``np.maximum``: ``max`` compiles to masked stores, which are five times slower on some processors.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from ontosim.arrays import Array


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
def multiply(
    bounds: Array,
    items: Array,
    values: Array,
    starts: Array,
    columns: Array,
    others: Array,
    out: Array,
) -> None:
    """Fill ``out`` with the product of two sparse matrices. Unsigned indices need no wrapping."""
    for row in range(len(out)):
        result = out[row]
        result[:] = 0
        for at in range(bounds[row], bounds[row + 1]):
            value, item = values[at], items[at]
            for cell in range(starts[item], starts[item + 1]):
                result[columns[cell]] += value * others[cell]


@_compile
def best_ancestors(
    lists: tuple[Array, Array, Array],
    parents: tuple[Array, Array],
    general: tuple[Array, Array],
    rare: tuple[Array, Array, Array],
    floor: float,
    out: Array,
) -> None:
    """Fill each row of ``out`` with the best that its ancestors offer, less their cost.

    A general ancestor offers a row of a table, which also holds the offers of all above it. A rare
    one offers values for a few columns.
    """
    (bounds, items, costs), (first_parent, parent) = lists, parents
    (place, table), (starts, columns, values) = general, rare
    by_steps = costs.any()
    covered = np.zeros(len(items), np.bool_)
    for row in range(len(out)):
        result, low = out[row], bounds[row]
        for j in range(len(result)):
            result[j] = floor
        for at in range(bounds[row + 1] - 1, low - 1, -1):
            node, cost = items[at], costs[at]
            if place[node] < 0:
                for cell in range(starts[node], starts[node + 1]):
                    result[columns[cell]] = max(result[columns[cell]], values[cell] - cost)
                continue
            for edge in range(first_parent[node], first_parent[node + 1]):
                up, high = low, at
                while up < high:  # A slice for searchsorted would cost more than the search.
                    middle = (up + high) >> 1
                    up, high = (middle + 1, high) if items[middle] < parent[edge] else (up, middle)
                covered[up] |= not by_steps or costs[up] == cost + 1
            if not covered[at]:
                offer = table[place[node]]
                for j in range(len(result)):
                    result[j] = np.maximum(result[j], np.subtract(offer[j], cost))
