"""The lazy block of pairs over which measures are written."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np

from ontosim.arrays import Array, divide
from ontosim.corpus.annotations import Annotations
from ontosim.engine.ancestry import Ancestry, Credit, Inheritance
from ontosim.engine.concepts import Concepts, Context, Weight
from ontosim.engine.kernel import Contest, Kernel
from ontosim.engine.lists import ListKernel
from ontosim.engine.memo import key_of, lazy
from ontosim.engine.subsets import Subset, mean_over
from ontosim.engine.workers import Workers
from ontosim.taxonomy.base import Taxonomy
from ontosim.taxonomy.content import InformationContent

T = TypeVar("T")
EdgeWeight: TypeAlias = Callable[[Callable[..., Array], Concepts], Array]


class NotForSets(Exception):
    """A formula asked sets of concepts for something that only single concepts have."""


def _frozen(values: Array) -> Array:
    """Members are shared among the parts of a formula, so none may change them."""
    values.flags.writeable = False
    return values


def _one(c: Concepts) -> float:
    return 1.0


class Side(Concepts):
    """The first or the second concept of each pair."""

    def __init__(self, context: Context, kernel: Kernel, on_left: bool) -> None:
        self._context, self._kernel, self._on_left = context, kernel, on_left
        self._items = kernel.left if on_left else kernel.right

    @lazy
    def number(self) -> Array:
        """Each concept's place in ``list(p.taxonomy)``."""
        if self._items.concepts is None:
            raise NotForSets
        return self._kernel.spread(self._items.concepts, self._on_left)

    def gather(self, by_node: Array) -> Array:
        if self._items.concepts is None:
            raise NotForSets
        return self._kernel.spread(by_node.take(self._items.rows, axis=0), self._on_left)

    def sum(self, weight: Weight) -> Array:
        """The sum of a weight over the ancestors, the concept itself included."""
        return self._own(_credit(self._context, weight))

    @lazy
    def count(self) -> Array:
        """The number of ancestors, the concept itself included."""
        return _frozen(self.sum(_one))

    def inherited(self, edge_weight: EdgeWeight) -> tuple[Array, Array]:
        """Sums over the common ancestors, and over all ancestors, of what reaches each.

        What reaches an ancestor is the largest product of edge weights on a route up to it.
        ``edge_weight(by_relation, parent)`` weighs all edges: ``by_relation(other, is_a=0.8)``
        spreads numbers over them, and ``parent`` holds the concepts at their upper ends.
        """
        if self._items.concepts is None:
            raise NotForSets
        context, nodes = self._context, self._context.taxonomy.nodes

        def by_relation(other: float, **named: float) -> Array:
            return nodes.edge_values(lambda relation: named.get(relation, other), 0)

        def compute() -> Inheritance:
            weights = edge_weight(by_relation, Concepts(context, nodes.edges.items))
            return Inheritance(nodes, weights.astype(context.dtype))

        credit = context.memo.get(("inheritance", key_of(edge_weight)), compute)
        return self._kernel.total(credit, self._on_left), self._own(credit)

    def _own(self, credit: Credit) -> Array:
        return self._kernel.spread(credit.totals(self._items), self._on_left)


def _credit(context: Context, weight: Weight) -> Credit:
    def compute() -> Credit:
        members = context.taxonomy.nodes.members.astype(context.dtype)
        return Credit(np.where(members > 0, context.by_node(weight), 0) * members)

    return context.memo.get(("credit", key_of(weight)), compute)


class Pairs:
    """A block of pairs of concepts, ``p`` in a formula.

    Its members are arrays that broadcast against each other, computed on first use. The same
    formula therefore scores one pair, a list or a tile of a matrix.
    """

    def __init__(self, context: Context, kernel: Kernel, workers: Workers, flip: bool) -> None:
        self._context, self._kernel, self._workers = context, kernel, workers
        self.shape = kernel.shape
        self.a = Side(context, kernel, not flip)
        self.b = Side(context, kernel, flip)

    @property
    def taxonomy(self) -> Taxonomy:
        """The taxonomy, with all its namespaces."""
        return self.cached(lambda taxonomy: taxonomy)

    @property
    def information_content(self) -> InformationContent:
        return self._context.ic

    @property
    def annotations(self) -> Annotations | None:
        """The entities being compared, or else those from which the IC was counted."""
        found = self._context.annotations or self._context.ic.parameters.get("corpus")
        return found if isinstance(found, Annotations) else None

    def cached(self, compute: Callable[..., T], *arguments: object) -> T:
        """``compute(taxonomy, *arguments)``, run once for a ``Similarity``."""
        return self.a.cached(compute, *arguments)

    # The best common ancestor

    @lazy
    def shared_ic(self) -> Array:
        """The largest IC among the common ancestors."""
        return _frozen(self.shared_max(lambda c: c.ic))

    def shared_max(self, weight: Weight) -> Array:
        """The largest value of a weight among the common ancestors."""

        def contest() -> Contest:
            weights = self._context.by_node(weight)
            return Contest(weights, min(weights.min(), 0))

        return self._best(("max", key_of(weight)), contest)

    def best_ancestor(self, *weights: Weight) -> Concepts:
        """The common ancestor with the largest weight. Each further weight breaks ties."""

        def ranking() -> tuple[Array, Contest]:
            order = np.lexsort([self._context.by_node(weight) for weight in reversed(weights)])
            return order, Contest(np.argsort(order).astype(np.int32), 0)

        order, contest = self._context.memo.get(("rank", *map(key_of, weights)), ranking)
        return Concepts(self._context, order.take(self._best(contest, lambda: contest)))

    def _best(self, key: object, contest: Callable[[], Contest]) -> Array:
        if self._kernel.left.concepts is None:
            raise NotForSets
        return self._kernel.best(self._context.memo.get(key, contest))

    # Paths

    @lazy
    def distance(self) -> Array:
        """The fewest edges up from both concepts to one common ancestor."""
        best = self._best("distance", lambda: self._climb(0))
        return _frozen((-best).astype(self._context.dtype))

    @lazy
    def shared_depth(self) -> Array:
        """The depth of the deepest common ancestor."""
        packed, bits = self._deepest
        return _frozen((packed >> bits).astype(self._context.dtype))

    @lazy
    def deepest_distance(self) -> Array:
        """The fewest edges up from both concepts to a deepest common ancestor."""
        packed, bits = self._deepest
        return _frozen((~packed & (2**bits - 1)).astype(self._context.dtype))

    @lazy
    def _deepest(self) -> tuple[Array, int]:
        """Depth in the high bits and edges, counted down, in the low: one maximum finds both."""
        bits = (2 * int(self._context.taxonomy.nodes.depth[-1])).bit_length()
        return self._best("deepest", lambda: self._climb(2**bits)), bits

    def _climb(self, per_depth: int) -> Contest:
        depth = self._context.taxonomy.nodes.depth.astype(np.int64)
        weights = depth * per_depth + max(per_depth - 1, 0)
        dtype: Any = np.int16 if max(weights[-1], 2 * depth[-1]) < 2**13 else np.int32
        return Contest(weights.astype(dtype), np.iinfo(dtype).min // 2, by_steps=True)

    # Sums over the common ancestors

    def shared_sum(self, weight: Weight) -> Array:
        """The sum of a weight over the common ancestors."""
        return self._kernel.total(_credit(self._context, weight), True)

    @lazy
    def shared_count(self) -> Array:
        """The number of common ancestors."""
        return _frozen(self.shared_sum(_one))

    def shared_mean(self, weight: Weight, among: Subset) -> Array:
        """The mean of a weight over some common ancestors, or 0. This works pair by pair.

        ``"lowest"`` have no common ancestor under them. ``"exclusive"`` have a child that is
        above just one of the two concepts.
        """
        nodes = self._context.taxonomy.nodes
        left, right = (
            Ancestry.of(nodes, np.broadcast_to(side.number, self.shape).ravel())
            for side in (self.a, self.b)
        )
        listed = ListKernel(self._context, left, right)
        means = mean_over(listed, nodes, self._context.by_node(weight), among, self._workers)
        return means.reshape(self.shape)

    # Helpers for formulas

    @lazy
    def same(self) -> Array:
        """Whether the two are one concept, or lie on one cycle."""
        same = np.zeros(self.shape, bool)
        same[self._same_places] = True
        return _frozen(same)

    @lazy
    def _same_places(self) -> tuple[Array, ...]:
        if self._kernel.left.concepts is None:
            raise NotForSets
        return self._kernel.same()

    def when_same(self, value: float, otherwise: Array) -> Array:
        """``np.where(p.same, value, otherwise)``, but quicker."""
        if not len(self._same_places[0]):
            return otherwise
        result = np.array(np.broadcast_to(otherwise, self.shape))
        result[self._same_places] = value
        return result

    divide = staticmethod(divide)

    def each(self, score: Callable[[int, int], float]) -> Array:
        """Call a function on the ``number`` of each pair's concepts: for what is no formula."""
        left, right = (np.broadcast_to(s.number, self.shape).ravel() for s in (self.a, self.b))
        scores = np.zeros(len(left), self._context.dtype)
        space = self._context.taxonomy.index.namespace
        wanted = self._context.across_namespaces | (space[left] == space[right])
        for at in np.flatnonzero(wanted).tolist():
            self._workers.check()
            scores[at] = score(int(left[at]), int(right[at]))
        return scores.reshape(self.shape)
