"""The ancestors of every node of an acyclic graph, found one level at a time."""

from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse.csgraph import breadth_first_order

from ontosim.arrays import Array
from ontosim.arrays.ragged import Ragged, distinct, firsts, slices_by_cost, spans
from ontosim.errors import LimitError
from ontosim.io import limits

_SAMPLE = 64
_STEP_BITS = 15  # A chain of 2**15 nodes is far past the limit on the closure.


def _check(entries: float, source: str) -> None:
    if entries > limits.CLOSURE_ENTRIES:
        raise LimitError(
            f"{source} is too deep or too tangled: it has more than the limit of "
            f"{limits.CLOSURE_ENTRIES:,} pairs of a concept and an ancestor. "
            "Follow fewer relations, or load a subset."
        )


def refuse_large_closure(graph: Any, source: str) -> None:
    """Estimate the closure from a sample, so that a hopeless graph costs no time or memory."""
    count = graph.shape[0]
    if count * count / 2 > limits.CLOSURE_ENTRIES:
        sample = np.random.default_rng(0).integers(count, size=_SAMPLE)
        reached = [len(breadth_first_order(graph, int(node), True, False)) for node in sample]
        _check(0.8 * count * np.mean(reached), source)


def levels(children: Ragged) -> Array:
    """Each node's depth: the edges on its longest route to a root."""
    waiting = np.bincount(children.items, minlength=len(children))
    depth = np.zeros(len(children), np.int32)
    ready, level = np.flatnonzero(waiting == 0), 0
    while len(ready):
        depth[ready] = level
        reached = children.take(ready).items
        np.subtract.at(waiting, reached, 1)
        ready, level = distinct(reached[waiting[reached] == 0]), level + 1
    return depth


def close(parents: Ragged, depth: Array, source: str) -> tuple[Ragged, Array]:
    """Each node's sorted ancestors, itself included, and the fewest edges up to each.

    Nodes are numbered by depth, so a level needs only the lists already written.
    """
    least = int(depth.sum(dtype=np.int64)) + len(depth)
    _check(least, source)
    bounds = np.zeros(len(depth) + 1, np.int64)
    items, steps = np.empty(least, np.int32), np.empty(least, np.int16)
    for start, stop in pairwise(np.searchsorted(depth, np.arange(depth[-1] + 2)).tolist()):
        level = parents.part(slice(start, stop))
        costs = level.sums(bounds[level.items + 1] - bounds[level.items]) + 1
        for batch in slices_by_cost(costs, 2**21):
            own, low = level.part(batch), start + batch.start
            sizes = bounds[own.items + 1] - bounds[own.items]
            inherited, rows = spans(bounds[own.items], sizes), np.arange(len(own))
            # Row, ancestor and steps share one key, so one sort puts the fewest steps first.
            through = (own.owners.repeat(sizes) * len(depth) + items[inherited]) << _STEP_BITS
            selves = (rows * len(depth) + rows + low) << _STEP_BITS
            keys = np.sort(np.concatenate([through + steps[inherited] + 1, selves]))
            keys = keys[firsts(keys >> _STEP_BITS)]
            row, ancestor = np.divmod(keys >> _STEP_BITS, len(depth))
            begin, end = bounds[low], bounds[low] + len(keys)
            _check(end, source)
            if end > len(items):
                items.resize(end + end // 4, refcheck=False)
                steps.resize(end + end // 4, refcheck=False)
            items[begin:end], steps[begin:end] = ancestor, keys & (2**_STEP_BITS - 1)
            bounds[low + 1 : low + len(own) + 1] = begin + np.bincount(row).cumsum()
    return Ragged(bounds, items[: bounds[-1]]), steps[: bounds[-1]]
