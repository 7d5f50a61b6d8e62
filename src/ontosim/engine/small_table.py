"""The kernels for one pair of sets: a table so small that each call to NumPy counts."""

from __future__ import annotations

from collections.abc import Callable, Hashable

import numpy as np

from ontosim.arrays import Array
from ontosim.arrays.ragged import distinct
from ontosim.engine.ancestry import Ancestry, Ranking, Summands
from ontosim.engine.formula import Formula
from ontosim.engine.memo import Store, lazy
from ontosim.engine.pairs import Pairs
from ontosim.engine.sets import Sets
from ontosim.engine.workers import Workers

MOST_CELLS = 2**19
"""Of the ancestors of one side's concepts, by the concepts of the other."""
_NOWHERE = (np.zeros(0, np.intp),) * 2


class Margin:
    """The concepts along one margin of a table. It keeps what it computes, for the next table."""

    def __init__(self, formula: Formula, store: Store, items: Ancestry) -> None:
        self._store, self.items = store, items
        self.steps = formula.context.taxonomy.graph.steps
        self.nodes = frozenset(items.rows.tolist())
        self.groups = None if items.concepts is None else formula.groups.take(items.rows)
        self.all_groups = frozenset(() if self.groups is None else self.groups.tolist())
        self._tables: dict[Hashable, Array] = {}
        store.charge(3000 + 40 * int(items.sizes.sum()))

    @lazy
    def _cuts(self) -> Array:
        """Each ancestor and the node after it. A search puts just the ancestors in odd places."""
        ancestors = distinct(self.items.ancestors)
        return np.stack([ancestors, ancestors + 1], axis=1).ravel()

    def values_at(
        self, nodes: Array, key: Hashable, values: Callable[[], Array], otherwise: float
    ) -> Array:
        """A row for each node, with a value for each concept that is at or under it."""
        if (table := self._tables.get(key)) is None:
            given = values()
            table = np.full((len(self._cuts) + 1, len(self.items)), otherwise, given.dtype)
            table[self._cuts.searchsorted(self.items.ancestors, "right"), self.items.owners] = given
            self._tables[key] = table
            self._store.charge(table.nbytes + 200)
        return table.take(self._cuts.searchsorted(nodes, "right"), 0)

    def summands(self, summands: Summands) -> Array:
        if (values := self._tables.get(summands)) is None:
            values = self._tables[summands] = summands.of(self.items)
            self._store.charge(values.nbytes + 200)
        return values


class _Table:
    """Pairs of every left concept with every right concept."""

    def __init__(self, left: Margin, right: Margin) -> None:
        self._left, self._right, self.left, self.right = left, right, left.items, right.items
        self.shape: tuple[int, ...] = len(self.left.rows), len(self.right.rows)

    def spread(self, values: Array, on_left: bool) -> Array:
        return values[:, None] if on_left else values[None]

    def same(self) -> tuple[Array, ...]:
        if self._left.nodes.isdisjoint(self._right.nodes):
            return _NOWHERE
        return np.nonzero(self.left.rows[:, None] == self.right.rows)

    def best(self, ranking: Ranking) -> Array:
        left, steps = self.left, self._left.steps
        weights = self._right.values_at(
            left.ancestors,
            ranking,
            lambda: ranking.of(self.right, slice(None), steps),
            ranking.floor,
        )
        if ranking.by_steps:
            weights -= steps.take(left.positions)[:, None]
        return np.maximum.reduceat(weights, left.bounds[:-1])

    def total(self, summands: Summands, on_left: bool) -> Array:
        if not on_left:
            return _Table(self._right, self._left).total(summands, True).T
        left, (rows, columns) = self.left, self.shape
        common = self._right.values_at(left.ancestors, "above", lambda: np.array(True), False)
        place, column = common.nonzero()
        cells = left.owners.take(place) * columns + column
        values = self._left.summands(summands).take(place)
        totals = np.bincount(cells, values, rows * columns)  # It adds from first to last.
        return totals.astype(summands.dtype, copy=False).reshape(self.shape)


def score_table(formula: Formula, left: Margin, right: Margin, workers: Workers) -> Array:
    """The scores of all left concepts against all right concepts."""
    related = None
    if left.groups is not None and (
        len(left.all_groups) > 1 or left.all_groups != right.all_groups
    ):
        related = left.groups[:, None] == right.groups
    return formula.scores(Pairs(formula.context, _Table(left, right), workers, False), related)


class OneSet:
    """A set that is ready to be compared with many others, one at a time."""

    def __init__(self, formula: Formula, store: Store, sets: Sets) -> None:
        self._formula, self._store, self.sets = formula, store, sets
        self.concepts = Margin(formula, store, Ancestry.of(sets.nodes, sets.members.items))
        self.size, self.entries = len(sets.members.items), int(self.concepts.items.sizes.sum())

    @lazy
    def union(self) -> Margin:
        return Margin(self._formula, self._store, self.sets.unions)


class OneSetPair:
    """The ``SetKernel`` for two sets."""

    shape: tuple[int, ...] = (1,)
    FIRST = np.zeros(1, np.intp)

    def __init__(self, formula: Formula, left: OneSet, right: OneSet, workers: Workers) -> None:
        self._formula, self._left, self._right, self._workers = formula, left, right, workers
        self._scores: Array | None = None

    def places(self, first: bool) -> tuple[Sets, Array]:
        return (self._left if first else self._right).sets, self.FIRST

    def reduce(self, first: bool, outer: np.ufunc, inner: np.ufunc) -> Array:
        if self._scores is None:
            margins = self._left.concepts, self._right.concepts
            self._scores = score_table(self._formula, *margins, self._workers)
        # Unlike reduce, accumulate goes from first to last, as the other kernels do.
        scores = self._scores.T if first else self._scores
        return outer.accumulate(inner.accumulate(scores)[-1])[-1:]

    def unions(self) -> Array:
        return score_table(self._formula, self._left.union, self._right.union, self._workers)[0]
