"""Means over a subset of the common ancestors that is chosen pair by pair."""

from functools import lru_cache
from itertools import chain, pairwise
from typing import Literal, TypeAlias, get_args

import numpy as np

from ontosim.arrays import Array
from ontosim.engine.lists import ListKernel, Overlap
from ontosim.engine.workers import Workers
from ontosim.errors import unknown_name
from ontosim.taxonomy.graph import Graph

Subset: TypeAlias = Literal["lowest", "exclusive", "disjunctive"]


def mean_over(
    pairs: ListKernel, nodes: Graph, weights: Array, among: Subset, workers: Workers
) -> Array:
    """For each pair, the mean weight of the concepts among those common ancestors, or 0."""
    if among not in get_args(Subset):
        raise unknown_name("subset of ancestors", among, get_args(Subset))
    total, count = np.zeros((2, *pairs.shape), weights.dtype)
    disjunctive = _Disjunctive(nodes, weights)
    for batch, common in pairs.overlaps():
        workers.check()
        if among == "lowest":
            chosen = ~_is_parent(common, nodes, common.pair, common.node)
        elif among == "exclusive":
            chosen = _is_exclusive(common, nodes)
        else:
            chosen = disjunctive.among(common)
        chosen &= nodes.members[common.node] > 0
        pair, node = common.pair[chosen], common.node[chosen]
        members = nodes.members[node].astype(weights.dtype)
        np.add.at(total[batch], pair, weights[node] * members)
        np.add.at(count[batch], pair, members)
    return total / np.maximum(count, 1)


def _is_parent(common: Overlap, nodes: Graph, pair: Array, children: Array) -> Array:
    """For each common ancestor, whether it is a parent of one of its pair's ``children``."""
    parents = nodes.parents.take(children)
    keys, sought = common.pair << 32 | common.node, pair[parents.owners] << 32 | parents.items
    found = np.zeros(len(keys), bool)
    if len(keys):
        places = keys.searchsorted(sought).clip(max=len(keys) - 1)
        found[places[keys[places] == sought]] = True
    return found


def _is_exclusive(common: Overlap, nodes: Graph) -> Array:
    """For each common ancestor, whether a child of it is above just one of the two concepts."""
    found = np.zeros(len(common.node), bool)
    for side, shared in ((common.left, common.in_left), (common.right, common.in_right)):
        own = np.delete(side.owners, shared), np.delete(side.ancestors, shared)
        found |= _is_parent(common, nodes, *own)
    return found


class _Disjunctive:
    """Finds the disjunctive common ancestors of Couto et al. 2005.

    Two ancestors fail to be disjunctive, for both concepts, just if one is a *gate* of the other:
    every route to the other, from either concept, passes it. The lighter of the two is left out.
    Routes enter the common ancestors at a few *entries*, and many pairs have the same ones.
    """

    def __init__(self, nodes: Graph, weights: Array) -> None:
        self._nodes, self._weights = nodes, weights
        self._parents = lru_cache(2**16)(lambda node: nodes.parents[node].tolist())
        self._kept = lru_cache(2**12)(self._keep)

    def among(self, common: Overlap) -> Array:
        """Which of the common ancestors count."""
        is_entry = _is_exclusive(common, self._nodes)
        for side in (common.left, common.right):
            is_entry |= common.node == side.rows[common.pair]
        entries = common.node[is_entry].tolist()
        bounds = common.pair[is_entry].searchsorted(np.arange(len(common.left) + 1)).tolist()
        masks = (self._kept(tuple(entries[start:stop])) for start, stop in pairwise(bounds))
        return np.fromiter(chain.from_iterable(masks), bool, len(common.node))

    def _keep(self, entries: tuple[int, ...]) -> list[bool]:
        """For each node at or above the entries, in order, whether it counts."""
        above = sorted({node for entry in entries for node in self._nodes.closure[entry].tolist()})
        gate = self._nearest_gates(above, entries)
        # Of equal weights the lower node wins, so that one of the two always stays.
        weights = np.where(self._nodes.members[above] > 0, self._weights[above], -np.inf)
        rank = dict(zip(above, zip(weights.tolist(), above, strict=True), strict=True))
        best_before, best_behind = dict(rank), dict(rank)
        for node in reversed(above):
            if gate[node] in rank:
                best_before[node] = max(rank[node], best_before[gate[node]])
        for node in above:
            if gate[node] in rank:
                best_behind[gate[node]] = max(best_behind[gate[node]], best_behind[node])
        return [rank[node] == best_before[node] == best_behind[node] for node in above]

    def _nearest_gates(self, above: list[int], entries: tuple[int, ...]) -> dict[int, int]:
        """Each node's nearest gate. A node with none gets a number that is past all nodes."""
        gate = dict.fromkeys(entries, len(self._nodes))
        for node in reversed(above):  # Children come first, so this node's own gate is settled.
            for parent in self._parents(node):
                one, other = node, gate.get(parent, node)
                while one != other:  # Go down from gate to gate until the two routes meet.
                    one, other = (gate[one], other) if one < other else (one, gate[other])
                gate[parent] = one
        return gate
