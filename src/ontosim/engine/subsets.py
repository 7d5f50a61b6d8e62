"""Means over a subset of the common ancestors that is chosen pair by pair."""

from typing import Literal, TypeAlias, get_args

import numpy as np

from ontosim.arrays import Array
from ontosim.engine.lists import ListKernel, Overlap
from ontosim.engine.workers import Workers
from ontosim.errors import unknown_name
from ontosim.taxonomy.nodes import Nodes

Subset: TypeAlias = Literal["lowest", "exclusive"]


def mean_over(
    pairs: ListKernel, nodes: Nodes, weights: Array, among: Subset, workers: Workers
) -> Array:
    if among not in get_args(Subset):
        raise unknown_name("subset of ancestors", among, get_args(Subset))
    members = nodes.members.astype(weights.dtype)
    total, count = np.zeros((2, *pairs.shape), weights.dtype)
    for batch, met in pairs.overlaps():
        workers.check()
        if among == "lowest":
            chosen = ~_is_parent(met, nodes, met.pair, met.node)
        else:
            chosen = np.zeros(len(met.node), bool)
            for side, common in ((met.left, met.in_left), (met.right, met.in_right)):
                own = np.delete(side.owners, common), np.delete(side.ancestors, common)
                chosen |= _is_parent(met, nodes, *own)
        pair, node = met.pair[chosen], met.node[chosen]
        np.add.at(total[batch], pair, weights[node] * members[node])
        np.add.at(count[batch], pair, members[node])
    return total / np.maximum(count, 1)


def _is_parent(met: Overlap, nodes: Nodes, pair: Array, children: Array) -> Array:
    """For each common ancestor, whether it is a parent of one of its pair's ``children``."""
    parents = nodes.parents.take(children)
    return np.isin(met.pair << 32 | met.node, pair[parents.owners] << 32 | parents.items)
