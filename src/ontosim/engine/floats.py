"""One pair of concepts with floats in place of arrays, for formulas of plain arithmetic.

The members here are twins of those of ``Pairs``. They add and multiply in the same order, so they
give the same bits.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NoReturn

import numpy as np

from ontosim.arrays import Array
from ontosim.engine.ancestry import Ancestry, InheritedSummands, Ranking, Summands
from ontosim.engine.concepts import MEMBERS, Context, EdgeWeight, Weight
from ontosim.engine.formula import Formula
from ontosim.engine.memo import Store, lazy
from ontosim.engine.pairs import Surroundings, in_order

_ENTRY_BYTES = 80
"""About what a number takes in a dict."""
_DEEP = 256
"""With more ancestors than this, NumPy is quicker at finding what reaches each."""


class FloatConcept:
    """One node, as ``p.a`` or ``p.b``. It keeps whatever formulas have asked of it."""

    __slots__ = ("__dict__", "_common")
    _common: list[int]
    """In a copy that serves one pair: the common ancestors, which ``inherited`` needs."""

    def __init__(self, context: Context, store: Store, node: int) -> None:
        self._context, self._store, self._node = context, store, node
        nodes = context.taxonomy.graph
        start, stop = nodes.closure.bounds[node : node + 2].tolist()
        self._ancestors = nodes.closure.items[start:stop]
        steps = nodes.steps[start:stop].tolist()
        self._steps: dict[int, int] = dict(zip(self._ancestors.tolist(), steps, strict=True))
        """The fewest edges up to each ancestor, in order of node."""
        self._known: dict[Hashable, Any] = {}
        store.charge(_ENTRY_BYTES * (len(steps) + 12))

    def _ranked(self, ranking: Ranking) -> list[int]:
        """The ancestors from the greatest weight to the least."""
        if (ranked := self._known.get(ranking)) is None:
            nodes, order = list(self._steps), ranking.weights.take(self._ancestors).argsort()
            ranked = self._known[ranking] = [nodes[at] for at in order[::-1].tolist()]
            self._store.charge(8 * len(ranked) + 3 * _ENTRY_BYTES)
        return ranked

    def _summed(self, summands: Summands) -> tuple[dict[int, float], float]:
        """What each ancestor adds to a sum, and the sum over all of them."""
        if (known := self._known.get(summands)) is None:
            values = summands.by_node.take(self._ancestors)
            if isinstance(summands, InheritedSummands):
                values = self._inherit(summands, values)
            by_ancestor = dict(zip(self._steps, values.tolist(), strict=True))
            known = self._known[summands] = by_ancestor, _add_up(by_ancestor, self._steps)
            self._store.charge(_ENTRY_BYTES * (len(values) + 3))
        return known

    def _inherit(self, summands: InheritedSummands, members: Array) -> Array:
        nodes = self._context.taxonomy.graph
        if len(self._steps) > _DEEP:
            return summands.of(Ancestry(nodes.closure, np.array([self._node])))
        products: dict[int, dict[int, float]] = self._store.setdefault(summands, {})
        for node in self._steps:  # Parents come first.
            if node not in products:
                edges = slice(*nodes.edges.bounds[node : node + 2].tolist())
                parents, weights = nodes.edges.items[edges], summands.edge_weights[edges]
                own = {node: 1.0}
                for parent, weight in zip(parents.tolist(), weights.tolist(), strict=True):
                    for ancestor, product in products[parent].items():
                        if product * weight >= own.get(ancestor, 0.0):
                            own[ancestor] = product * weight
                products[node] = own
                self._store.charge(_ENTRY_BYTES * (len(own) + 3))
        return members * [products[self._node][ancestor] for ancestor in self._steps]

    @lazy
    def _above(self) -> frozenset[int]:
        self._store.charge(_ENTRY_BYTES * len(self._steps))
        return frozenset(self._steps)

    @lazy
    def _by_ic(self) -> list[int]:
        return self._ranked(self._context.by_ic)

    @lazy
    def count(self) -> float:
        return self._summed(self._context.counting)[1]

    def value(self, weight: Weight) -> float:
        return self._context.node_weights(weight).values.item(self._node)

    def sum(self, weight: Weight) -> float:
        return self._summed(self._context.node_weights(weight).summands)[1]

    def inherited(self, edge_weight: EdgeWeight) -> tuple[float, float]:
        summands = self._context.edge_weights(edge_weight).inherited
        by_ancestor, total = self._known.get(summands) or self._summed(summands)
        shared = 0.0
        for node in self._common:
            shared += by_ancestor[node]
        return shared, total


def _member_of(name: str, concept: FloatConcept) -> float:
    return concept._context.member(name).item(concept._node)


for _name in MEMBERS:
    setattr(FloatConcept, _name, lazy(partial(_member_of, _name), _name))


def _add_up(by_ancestor: dict[int, float], among: dict[int, int]) -> float:
    """From first to last. The built-in ``sum`` corrects its rounding in some versions of Python."""
    total = 0.0
    for node, value in by_ancestor.items():
        if node in among:
            total += value
    return total


class FloatPair(Surroundings):
    """One pair, as ``p``. With no common ancestor, some members raise an exception."""

    def __init__(self, context: Context, a: FloatConcept, b: FloatConcept) -> None:
        self._context = context
        self.a = a
        self.b = b

    @property
    def shared_ic(self) -> float:
        theirs = self.b._steps
        for node in self.a._by_ic:
            if node in theirs:
                return self._context.by_ic.weights.item(node)
        raise LookupError

    def shared_max(self, weight: Weight) -> float:
        ranking = self._context.node_weights(weight).ranking
        return ranking.weights.item(self._best(ranking))

    def best_ancestor(self, *weights: Weight) -> FloatConcept:
        context, store = self._context, self.a._store
        node = self._best(in_order(context, weights)[1])
        if (ancestor := store.get(node)) is None:
            ancestor = store[node] = FloatConcept(context, store, node)
        return ancestor

    def _best(self, ranking: Ranking) -> int:
        return next(filter(self.b._steps.__contains__, self.a._ranked(ranking)))

    @property
    def distance(self) -> float:
        theirs, least = self.b._steps, math.inf
        for node, steps in self.a._steps.items():
            if node in theirs and steps + theirs[node] < least:
                least = steps + theirs[node]
        return float(least)

    @property
    def shared_depth(self) -> float:
        return self._deepest[0]

    @property
    def deepest_distance(self) -> float:
        return self._deepest[1]

    @lazy
    def _deepest(self) -> tuple[float, float]:
        mine, theirs, depth = self.a._steps, self.b._steps, self._context.taxonomy.graph.depth
        deepest, least = 0, math.inf
        for node in filter(theirs.__contains__, reversed(mine)):  # Deeper nodes come later.
            if depth.item(node) < deepest:
                break
            deepest, least = depth.item(node), min(least, mine[node] + theirs[node])
        return float(deepest), float(least)

    def shared_sum(self, weight: Weight) -> float:
        summands = self._context.node_weights(weight).summands
        return _add_up(self.a._summed(summands)[0], self.b._steps)

    @property
    def shared_count(self) -> float:
        return _add_up(self.a._summed(self._context.counting)[0], self.b._steps)

    def when_same(self, value: float, otherwise: float) -> float:
        return float(value) if self.a._node == self.b._node else otherwise

    def divide(self, x: float, y: float) -> float:
        return x / y if y else 0.0


class _InheritingPair(FloatPair):
    """A pair whose sides know their common ancestors. Each shares all else with its concept."""

    def __init__(self, context: Context, a: FloatConcept, b: FloatConcept) -> None:
        self._context = context
        self.a = left = object.__new__(FloatConcept)
        self.b = right = object.__new__(FloatConcept)
        left.__dict__, right.__dict__ = a.__dict__, b.__dict__
        left._common = right._common = sorted(a._above & b._above)


def on_floats(formula: Formula) -> Callable[[FloatConcept, FloatConcept], float] | None:
    """The formula as a function of two concepts, or None if it needs arrays.

    The function gives NaN for a pair that it cannot settle, as when the formula divides by 0 or
    leaves its range. Arrays then give the score, or the error.
    """
    context, low, high = formula.context, formula.low, formula.high
    function, defaults = formula.measure.function, formula.measure.parameters
    # Passing a keyword takes as long as a division, so those at their defaults are left out.
    params = {
        name: value
        for name, value in formula.params.items()
        if name not in defaults or value is not defaults[name]
    }
    function = partial(function, **params) if params else function
    trial = _Trial(context)
    try:
        if function(trial) is not trial.any:
            return None
    except Exception:
        return None
    pair = _InheritingPair if trial.inherits else FloatPair
    if trial.any.met_numpy:
        function = np.errstate(all="ignore")(function)

    def score(a: FloatConcept, b: FloatConcept) -> float:
        try:
            result = function(pair(context, a, b))
            return float(result) if low <= result <= high else math.nan
        except Exception:
            return math.nan

    return score


class _AnyNumber:
    """Stands for every value in a trial. It allows what gives a float the bits of an array.

    That leaves out powers, which NumPy computes in its own way, and comparisons, whose results
    behave differently under ``~`` and ``+``.
    """

    met_numpy = False

    def combine(self, *operands: object) -> _AnyNumber:
        if not all(isinstance(each, _AnyNumber | float | int) for each in operands):
            raise TypeError
        self.met_numpy |= any(isinstance(each, np.generic) for each in operands)
        return self

    def refuse(self, *operands: object, **options: object) -> NoReturn:
        raise TypeError

    def __array_ufunc__(
        self, ufunc: np.ufunc, method: str, *operands: object, **options: object
    ) -> _AnyNumber:
        keeps_floats = "d" * ufunc.nin + "->d" in ufunc.types
        if method != "__call__" or options or not keeps_floats or ufunc is np.power:
            raise TypeError
        self.met_numpy = True
        return self.combine(*operands)

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = combine
    __truediv__ = __rtruediv__ = __neg__ = __abs__ = combine
    __eq__ = __ne__ = __bool__ = __array__ = __array_function__ = refuse


class _Trial(Surroundings):
    """Stands for ``p`` and for its concepts, to find out whether floats will do for a formula."""

    def __init__(self, context: Context) -> None:
        self._context, self.inherits = context, False
        self.a = self.b = self
        self.any = _AnyNumber()
        self.when_same = self.divide = self.any.combine
        for name in (*MEMBERS, "count", "shared_ic", "shared_count", "shared_depth"):
            setattr(self, name, self.any)
        self.distance = self.deepest_distance = self.any

    def value(self, weight: Weight) -> _AnyNumber:
        return self.any

    sum = shared_sum = shared_max = value

    def best_ancestor(self, *weights: Weight) -> _Trial:
        return self

    def inherited(self, edge_weight: EdgeWeight) -> tuple[_AnyNumber, _AnyNumber]:
        self.inherits = True
        return self.any, self.any
