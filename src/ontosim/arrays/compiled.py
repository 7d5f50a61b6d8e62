"""Loops that Numba runs several times faster than their NumPy and SciPy twins.

They add in the same order as the twins, so which one ran never shows in a score. A loop
like ``x[j] = max(x[j], y[j])`` compiles to masked stores, which are five times slower on some
processors. Those here avoid that by taking the maximum of three or more.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeAlias

import numba
import numpy as np

from ontosim.arrays import Array

Lists: TypeAlias = tuple[Array, Array]
"""The bounds and the items of sorted lists. Unsigned ones spare a test for negative indices."""
Sparse: TypeAlias = tuple[Array, Array, Array]
"""Lists, and a value for each item."""
Table: TypeAlias = tuple[Array, Array]
"""Each node's row in a table or -1, and the table."""


class _Loop:
    """A function that is compiled once for each type of argument, and kept on disk if possible."""

    def __init__(self, function: Callable[..., None], **options: object) -> None:
        self._compile = partial(numba.njit, function, nogil=True, **options)
        try:
            self._run = self._compile(cache=True)
        except RuntimeError:  # No folder can be written to.
            self._run = self._compile(cache=False)

    def __call__(self, *arguments: object) -> None:
        try:
            self._run(*arguments)
        except MemoryError:
            raise
        except (
            Exception
        ):  # The loops raise nothing, so their cache is damaged or cannot be written.
            with suppress(Exception):
                self._run.recompile()  # This empties the cache.
                return self._run(*arguments)
            self._run = self._compile(cache=False)
            self._run(*arguments)


def _comparing(function: Callable[..., None]) -> _Loop:
    """A loop that meets no NaN. Saying so makes a maximum one instruction, and reorders nothing."""
    return _Loop(function, fastmath={"nnan", "nsz"})


@_Loop
def add_rows(lists: Lists, table: Array, out: Array) -> None:
    """For each list, the sum of the rows that it names. Four at a time spare stores."""
    bounds, items = lists
    for row in range(len(out)):
        result, at, stop = out[row], bounds[row] + 1, bounds[row + 1]
        first = table[items[at - 1]]
        for j in range(len(result)):
            result[j] = first[j]
        while at + 4 <= stop:
            a, b = table[items[at]], table[items[at + 1]]
            c, d = table[items[at + 2]], table[items[at + 3]]
            for j in range(len(result)):
                result[j] = result[j] + a[j] + b[j] + c[j] + d[j]
            at += 4
        for item in items[at:stop]:
            a = table[item]
            for j in range(len(result)):
                result[j] += a[j]


@_comparing
def best_rows(lists: Lists, table: Array, largest: bool, out: Array) -> None:
    """For each list, the maximum or the minimum of the rows that it names."""
    bounds, items = lists
    for row in range(len(out)):
        result, last = out[row], bounds[row + 1] - 1
        first = table[items[bounds[row]]]
        for j in range(len(result)):
            result[j] = first[j]
        for at in range(bounds[row] + 1, last + 1, 3):  # Taking the last row again does no harm.
            a, b = table[items[at]], table[items[min(at + 1, last)]]
            c = table[items[min(at + 2, last)]]
            if largest:
                for j in range(len(result)):
                    result[j] = np.maximum(np.maximum(result[j], a[j]), np.maximum(b[j], c[j]))
            else:
                for j in range(len(result)):
                    result[j] = np.minimum(np.minimum(result[j], a[j]), np.minimum(b[j], c[j]))


@_Loop
def multiply(left: Sparse, right: Sparse, general: Table, out: Array) -> None:
    """Fill ``out`` with the first columns of the product of two sparse matrices.

    ``general`` repeats the fullest rows of the second.
    """
    (bounds, items, factors), (starts, columns, values), (place, table) = left, right, general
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


@_comparing
def sweep(
    nodes: Array, parents: Lists, below: Sparse, general: Table, floor: float, step: float
) -> None:
    """Fill the table: a row is the best of the parents' rows, less a step, and its own weights."""
    (bounds, items), (starts, columns, weights), (place, table) = parents, below, general
    for node in nodes:
        result = table[place[node]]
        for j in range(len(result)):
            result[j] = floor
        last = bounds[node + 1] - 1
        for at in range(bounds[node], last + 1, 2):
            a, b = table[place[items[at]]], table[place[items[min(at + 1, last)]]]
            for j in range(len(result)):
                best = np.subtract(np.maximum(a[j], b[j]), step)
                result[j] = np.maximum(np.maximum(result[j], floor), best)
        for cell in range(starts[node], starts[node + 1]):
            result[columns[cell]] = np.maximum(result[columns[cell]], weights[cell])


@_comparing
def best_ancestors(
    nodes: Array,
    closure: Sparse,
    parents: Lists,
    below: Sparse,
    general: Table,
    floor: float,
    step: float,
    out: Array,
) -> None:
    """Fill each node's row of ``out`` with the best weights of its ancestors, less the steps up.

    A general ancestor has a row in a swept table, which covers the ancestors above it too. Any
    other has weights for the few columns below it.
    """
    (bounds, items, steps), (first_parent, parent) = closure, parents
    (starts, columns, weights), (place, table) = below, general
    width, unreached = np.uint32(out.shape[1]), 2**30
    covered_at = np.full(len(table), unreached)  # The fewest steps up through a general child.
    chosen, costs = np.empty(len(table) + 1, np.int64), np.empty(len(table) + 1, out.dtype)
    for row in range(len(out)):
        result, low, high = out[row], bounds[nodes[row]], bounds[nodes[row] + 1]
        count = 0
        for at in range(high - 1, low - 1, -1):  # Choose the general ancestors that none covers.
            own = place[items[at]]
            if own < 0:
                continue
            up = steps[at] if step else 0
            for edge in range(first_parent[items[at]], first_parent[items[at] + 1]):
                above = place[parent[edge]]
                covered_at[above] = min(covered_at[above], up + (step != 0))
            if covered_at[own] > up:
                chosen[count], costs[count] = own, up
                count += 1
            covered_at[own] = unreached
        if not count:
            result[:] = floor
        for first in range(0, count, 3):  # Taking the last row again does no harm.
            second, third = min(first + 1, count - 1), min(first + 2, count - 1)
            a, b, c = table[chosen[first]], table[chosen[second]], table[chosen[third]]
            x, y, z = costs[first], costs[second], costs[third]
            if first:
                for j in range(len(result)):
                    one = np.maximum(result[j], np.subtract(a[j], x))
                    other = np.maximum(np.subtract(b[j], y), np.subtract(c[j], z))
                    result[j] = np.maximum(one, other)
            else:
                for j in range(len(result)):
                    other = np.maximum(np.subtract(b[j], y), np.subtract(c[j], z))
                    result[j] = np.maximum(np.subtract(a[j], x), other)
        for at in range(low, high):
            node = items[at]
            if place[node] < 0:
                costs[0] = steps[at] if step else 0
                cost = costs[0]
                for cell in range(starts[node], starts[node + 1]):
                    column = columns[cell]
                    if column >= width:
                        break
                    result[column] = np.maximum(result[column], np.subtract(weights[cell], cost))


@_Loop
def inherit(nodes: Array, closure: Sparse, edges: Sparse, by_node: Array) -> None:
    """Fill in the nodes' products of edge weights, from their parents'. ``by_node`` is scratch."""
    (bounds, items, products), (first_edge, parents, weights) = closure, edges
    for node in nodes:
        for at in range(bounds[node], bounds[node + 1]):
            by_node[items[at]] = items[at] == node
        for edge in range(first_edge[node], first_edge[node + 1]):
            for at in range(bounds[parents[edge]], bounds[parents[edge] + 1]):
                by_node[items[at]] = np.maximum(by_node[items[at]], products[at] * weights[edge])
        for at in range(bounds[node], bounds[node + 1]):
            products[at] = by_node[items[at]]


@_Loop
def transpose(values: Array, out: Array) -> None:
    """In squares of 8, so that reads and writes both use whole lines of the cache."""
    height, width = values.shape
    for left in range(0, width - 7, 8):
        for top in range(0, height - 7, 8):
            for x in range(8):
                for y in range(8):
                    i, j = np.uint64(top + y), np.uint64(left + x)
                    out[j, i] = values[i, j]
    for column in range(width):
        for row in range(height - height % 8 if column < width - width % 8 else 0, height):
            out[column, row] = values[row, column]
