"""The ancestors of what is compared, their weights, and what a kernel computes from both."""

from __future__ import annotations

import threading
from dataclasses import dataclass
from typing import Protocol
from weakref import WeakKeyDictionary

import numpy as np

from ontosim.arrays import Array
from ontosim.arrays.acceleration import compiled_for
from ontosim.arrays.ragged import Ragged, distinct, offsets, slices_by_cost
from ontosim.engine.memo import lazy
from ontosim.taxonomy.graph import Graph

_INHERITING = 64
"""The operations that NumPy could do in the time that it takes to hand down one product."""


@dataclass(frozen=True, eq=False)
class Ancestry:
    """Item ``i`` has the ancestors ``closure[rows[i]]``.

    For concepts the closure is the taxonomy's and a row is a node. For sets of concepts it holds
    the unions of their ancestors, and ``concepts`` is None.
    """

    closure: Ragged
    rows: Array
    concepts: Array | None = None

    @classmethod
    def of(cls, nodes: Graph, concepts: Array) -> Ancestry:
        return cls(nodes.closure, nodes.of_concept[concepts], concepts)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, part: slice | Array) -> Ancestry:
        if isinstance(part, slice) and part == slice(0, len(self)):
            return self  # With all that has been computed about it.
        concepts = None if self.concepts is None else self.concepts[part]
        return Ancestry(self.closure, self.rows[part], concepts)

    @lazy
    def sizes(self) -> Array:
        return self.closure.sizes[self.rows]

    @lazy
    def bounds(self) -> Array:
        """Where each item's part of ``ancestors`` starts."""
        return offsets(self.sizes)

    @lazy
    def positions(self) -> Array:
        """Where in the closure each ancestor of each item lies."""
        return self.closure.positions(self.rows)

    @lazy
    def ancestors(self) -> Array:
        """The ancestors of the first item, then those of the second, and so on."""
        return self.closure.items[self.positions]

    @lazy
    def owners(self) -> Array:
        """The item to which each of ``ancestors`` belongs."""
        return np.arange(len(self)).repeat(self.sizes)


@dataclass(frozen=True, eq=False)
class Ranking:
    """A weight for each node, by which the best common ancestor of a pair is chosen.

    With ``by_steps``, each edge on the way up from either concept takes 1 off.
    A pair with no common ancestor gets ``floor``, or with ``by_steps`` a little less.
    """

    weights: Array
    floor: float
    by_steps: bool = False

    def of(self, items: Ancestry, places: Array | slice, steps: Array) -> Array:
        """The weights at some places of ``items.ancestors``, less the edges up to them."""
        weights = self.weights[items.ancestors[places]]
        return weights - steps[items.positions[places]] if self.by_steps else weights


class Summands:
    """What each ancestor of an item adds to a sum. Here that depends on the ancestor alone."""

    def __init__(self, by_node: Array) -> None:
        self.by_node, self.dtype = by_node, by_node.dtype
        self._totals: WeakKeyDictionary[Ragged, Array] = WeakKeyDictionary()

    def of(self, items: Ancestry) -> Array:
        """The value of each of ``items.ancestors``."""
        return self.by_node[items.ancestors]

    def prepare(self, items: Ancestry) -> None:
        """Do at once, for all these items, what ``of`` would do piece by piece."""

    def totals(self, items: Ancestry) -> Array:
        """Each item's sum, remembered because every tile of a row or column asks for it."""
        if (known := self._totals.get(items.closure)) is None:
            known = self._totals[items.closure] = np.full(len(items.closure), np.nan, self.dtype)
        totals = known.take(items.rows)
        if not np.count_nonzero(unknown := np.isnan(totals)):
            return totals
        new = distinct(items.rows[unknown])
        for batch in slices_by_cost(items.closure.sizes[new], 2**18):
            part = Ancestry(items.closure, new[batch])
            known[part.rows] = Ragged(part.bounds, part.ancestors).sums(self.of(part))
        return known.take(items.rows)


class InheritedSummands(Summands):
    """The largest product of edge weights on a route from a concept up to each ancestor."""

    def __init__(self, nodes: Graph, edge_weights: Array) -> None:
        super().__init__(nodes.members.astype(edge_weights.dtype))
        self._nodes, self.edge_weights = nodes, edge_weights
        self._products = np.zeros(len(nodes.closure.items), self.dtype)
        self._done = np.zeros(len(nodes), bool)
        self._lock = threading.Lock()

    def of(self, items: Ancestry) -> Array:
        self.prepare(items)
        return self._products[items.positions] * super().of(items)

    def prepare(self, items: Ancestry) -> None:
        if self._done[items.rows].all():
            return
        nodes = self._nodes
        with self._lock:
            needed = nodes.with_ancestors(items.rows)
            needed = needed[~self._done[needed]]
            costs = nodes.closure.sizes[needed] * nodes.edges.sizes[needed]
            if compiled := compiled_for(_INHERITING * int(costs.sum())):
                closure = nodes.closure.bounds, nodes.closure.items, self._products
                edges = nodes.edges.bounds, nodes.edges.items, self.edge_weights
                compiled.inherit(needed, closure, edges, np.empty(len(nodes), self.dtype))
            else:
                levels = np.flatnonzero(np.diff(nodes.depth[needed])) + 1
                for level, own in zip(
                    np.split(needed, levels), np.split(costs, levels), strict=True
                ):
                    for batch in slices_by_cost(own, 2**21):
                        self._inherit(level[batch])
            self._done[needed] = True

    def _inherit(self, level: Array) -> None:
        """Parents are done first, so a node's products are the best of theirs, one edge further."""
        nodes = self._nodes
        own, edges = Ancestry(nodes.closure, level), nodes.edges.positions(level)
        parents = Ancestry(nodes.closure, nodes.edges.items[edges])
        child = np.arange(len(level)).repeat(nodes.edges.sizes[level])[parents.owners]
        keys = own.owners * len(nodes) + own.ancestors
        places = own.positions[keys.searchsorted(child * len(nodes) + parents.ancestors)]
        further = self._products[parents.positions] * self.edge_weights[edges][parents.owners]
        np.maximum.at(self._products, places, further)
        self._products[nodes.closure.bounds[level + 1] - 1] = 1  # A node is its own last ancestor.


class Kernel(Protocol):
    """Some pairs of a left and a right item: a list of them, or a tile of a matrix.

    Every member of ``Pairs`` is made from ``best`` and ``total``.
    """

    left: Ancestry
    right: Ancestry
    shape: tuple[int, ...]

    def spread(self, values: Array, on_left: bool) -> Array:
        """Shape one value per item of a side so that it broadcasts over the pairs."""

    def same(self) -> tuple[Array, ...]:
        """The indices of the pairs of a node with itself."""

    def best(self, ranking: Ranking) -> Array:
        """The largest weight among each pair's common ancestors."""

    def total(self, summands: Summands, on_left: bool) -> Array:
        """Add up one side's summands over the common ancestors, in order of node."""
