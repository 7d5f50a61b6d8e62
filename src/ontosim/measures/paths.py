"""Measures built on path length and depth, alone or together with IC."""

import math

import numpy as np

from ontosim.arrays import Array
from ontosim.engine.pairs import Pairs
from ontosim.measures.node_based import jiang_conrath_distance
from ontosim.plugins.decorators import measure, require_range


@measure(
    range=(0, math.inf),
    reference="Rada et al. 1989",
    distance=True,
    symmetric=True,
    bounded_by_ancestors=True,
)
def path_distance(p: Pairs) -> Array:
    """The fewest edges up from both concepts to one common ancestor."""
    return p.distance


@measure(range=(0, 1), reference="Pedersen et al. 2004", symmetric=True, bounded_by_ancestors=True)
def path(p: Pairs) -> Array:
    """The reciprocal of the number of concepts on the shortest path."""
    return 1 / (1 + p.distance)


@measure(
    range=(-math.log(1.5), math.inf),
    reference="Leacock and Chodorow 1998",
    symmetric=True,
    bounded_by_ancestors=True,
)
def leacock_chodorow(p: Pairs) -> Array:
    """Minus the logarithm of the path's length over twice the depth of the namespace."""
    return np.log(2 * np.maximum(p.a.max_depth, 1) / (p.distance + 1))


@measure(
    range=(0, 1),
    reference="Wu and Palmer 1994",
    symmetric=True,
    recommended="thesauri and trees, by depth alone",
    bounded_by_ancestors=True,
)
def wu_palmer(p: Pairs) -> Array:
    """The depth of the deepest common ancestor, in nodes, against the paths up to it."""
    twice = 2 * (p.shared_depth + 1)
    return twice / (twice + p.deepest_distance)


@measure(range=(0, 1), reference="Pekar and Staab 2002", symmetric=True, bounded_by_ancestors=True)
def pekar_staab(p: Pairs) -> Array:
    """The depth of the deepest common ancestor, in edges, against the paths up to it."""
    return p.when_same(1, p.divide(p.shared_depth, p.shared_depth + p.deepest_distance))


@measure(range=(0, 1), reference="Li, Bandar and McLean 2003", symmetric=True)
def li(p: Pairs, *, alpha: float = 0.2, beta: float = 0.6) -> Array:
    """Falls with the path's length and rises with the depth of the deepest common ancestor."""
    require_range("alpha", alpha, 0)
    require_range("beta", beta, 0)
    return np.exp(-alpha * p.distance) * np.tanh(beta * p.shared_depth)


@measure(range=(0, 1), reference="Zhu and Iglesias 2017", needs=("IC",), symmetric=True)
def wpath(p: Pairs, *, k: float = 0.8) -> Array:
    """Like ``path``, but edges count less under an informative deepest common ancestor."""
    require_range("k", k, 0, 1)
    deepest = p.best_ancestor(lambda c: c.depth, lambda c: c.ic)
    return 1 / (1 + p.distance * deepest.value(lambda c: k**c.ic))


@measure(range=(0, 1), reference="Zhou, Wang and Gu 2008", needs=("IC",), symmetric=True)
def zhou_hybrid(p: Pairs, *, k: float = 0.5) -> Array:
    """A blend of path length, with weight ``k``, and Jiang-Conrath distance, each scaled to 1."""
    require_range("k", k, 0, 1)
    by_path = p.divide(np.log(p.distance + 1), np.log(2 * p.a.max_min_depth + 1))
    return 1 - k * by_path - (1 - k) * p.divide(jiang_conrath_distance(p), 2 * p.a.max_ic)
