"""A shortcut for long lists of pairs, most of which share only very general ancestors."""

import numpy as np

from ontosim.arrays import Array
from ontosim.engine.kernel import Contest
from ontosim.taxonomy.base import Taxonomy

_CORE_WORDS = 3
_OTHER_WORDS = 5


class Signatures:
    """Each node's ancestors as 64-bit words.

    The most general nodes, the core, have a bit each, from the greatest weight to the least, so a
    pair's best one is the lowest bit in common. The other ancestors are hashed into further words.
    A pair that has no bit in common there shares nothing outside the core, and is settled.
    """

    def __init__(self, taxonomy: Taxonomy, contest: Contest) -> None:
        nodes = taxonomy.nodes
        in_use = np.isin(nodes.namespace, taxonomy.index.namespace[taxonomy.numbers])
        core = np.argsort(-nodes.descendants * in_use, kind="stable")[: 64 * _CORE_WORDS]
        core = core[np.argsort(-contest.weights[core], kind="stable")]
        outside = np.ones(len(nodes), bool)
        outside[core] = False
        # Whoever shares a node outside the core also shares a topmost such node.
        below_others = nodes.parents.reduce(np.logical_or, outside[nodes.parents.items])
        topmost = np.flatnonzero(outside & ~below_others & in_use)
        topmost = topmost[np.argsort(-nodes.descendants[topmost], kind="stable")]
        hashed = 64 * _CORE_WORDS + np.arange(len(topmost)) % (64 * _OTHER_WORDS)

        bit = np.concatenate([np.arange(len(core)), hashed]).astype(np.uint64)
        self._words = words = np.zeros((len(nodes), _CORE_WORDS + _OTHER_WORDS), np.uint64)
        words[np.concatenate([core, topmost]), bit // 64] = np.uint64(1) << bit % 64
        for level in nodes.levels[1:]:
            words[level] |= nodes.parents.part(level).reduce_rows(np.bitwise_or, words)
        self._in_use = in_use
        self._weights = np.full((_CORE_WORDS, 65), contest.floor, contest.weights.dtype)
        self._weights[np.divmod(np.arange(len(core)), 64)] = contest.weights[core]

    def best(self, left: Array, right: Array) -> tuple[Array, Array]:
        """The best weight in the core, and the places of the pairs that may have a better one."""
        common = self._words.take(left, axis=0)
        common &= self._words.take(right, axis=0)
        words = common.T
        lowest = (np.bitwise_count(~word & (word - 1)) for word in words[:_CORE_WORDS])
        best = np.maximum.reduce([*map(np.take, self._weights, lowest)])
        unsure = ~self._in_use.take(left)
        for word in words[_CORE_WORDS:]:
            unsure |= word != 0
        return best, np.flatnonzero(unsure)
