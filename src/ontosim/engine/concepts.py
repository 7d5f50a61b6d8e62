"""Per-concept values, and the context in which formulas are evaluated."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar

import numpy as np

from ontosim.arrays import Array
from ontosim.corpus.annotations import Annotations
from ontosim.engine.memo import Memo, key_of
from ontosim.taxonomy.base import Taxonomy
from ontosim.taxonomy.content import InformationContent

T = TypeVar("T")
Weight: TypeAlias = Callable[["Concepts"], Array | float]
"""Gives a value to every concept, as ``lambda c: c.ic ** 2`` does."""


@dataclass(frozen=True, eq=False)
class Context:
    """All that a formula may read, and what has been computed from it so far."""

    taxonomy: Taxonomy
    ic: InformationContent
    dtype: np.dtype[Any]
    annotations: Annotations | None = None
    across_namespaces: bool = False
    memo: Memo = field(default_factory=Memo)

    def by_node(self, weight: Weight) -> Array:
        """A weight's value at every node."""

        def compute() -> Array:
            values = np.asarray(weight(Concepts(self, slice(None))), self.dtype)
            return np.broadcast_to(values, len(self.taxonomy.nodes)).copy()

        return self.memo.get(("weight", key_of(weight)), compute)


def _member(read: Callable[[Context], Array], doc: str) -> property:
    def get(self: Concepts) -> Array:
        context = self._context
        return self.gather(context.memo.get(doc, lambda: read(context).astype(context.dtype)))

    return property(get, doc=doc)


def _scaled(context: Context) -> Array:
    return context.ic.by_node / np.where(context.ic.largest > 0, context.ic.largest, 1)


def _largest(name: str) -> Callable[[Context], Array]:
    return lambda x: x.taxonomy.nodes.namespace_max(getattr(x.taxonomy.nodes, name))


class Concepts:
    """Some concepts. Each member is an array with a value for each of them."""

    def __init__(self, context: Context, nodes: Array | slice) -> None:
        self._context, self._nodes = context, nodes

    def gather(self, by_node: Array) -> Array:
        """These concepts' values from an array with one for each of ``taxonomy.nodes``."""
        return by_node[self._nodes]

    def value(self, weight: Weight) -> Array:
        """These concepts' values of a weight, which is computed once for all concepts."""
        return self.gather(self._context.by_node(weight))

    def cached(self, compute: Callable[..., T], *arguments: object) -> T:
        """``compute(taxonomy, *arguments)``, run once for a ``Similarity``.

        The taxonomy has all namespaces, so that no score depends on which were loaded.
        """
        key = ("cached", key_of(compute), *map(key_of, arguments))
        whole = self._context.taxonomy.within
        return self._context.memo.get(key, lambda: compute(whole(None), *arguments))

    ic = _member(lambda x: x.ic.by_node, "Information content.")
    scaled_ic = _member(_scaled, "IC over the largest in the namespace, so between 0 and 1.")
    surprisal = _member(lambda x: x.ic.in_nats, "-ln of the concept's probability, for any IC.")
    depth = _member(lambda x: x.taxonomy.nodes.depth, "Edges on the longest route to the top.")
    min_depth = _member(lambda x: x.taxonomy.nodes.min_depth, "Edges on the shortest route.")
    descendants = _member(lambda x: x.taxonomy.nodes.descendants, "Concepts at or under it.")
    children = _member(lambda x: x.taxonomy.nodes.child_count, "The number of its children.")
    max_ic = _member(lambda x: x.ic.largest, "The largest IC in its namespace.")
    max_depth = _member(_largest("depth"), "The largest depth in its namespace.")
    max_min_depth = _member(_largest("min_depth"), "The largest min_depth in its namespace.")
    namespace_size = _member(lambda x: x.taxonomy.nodes.namespace_size, "Its namespace's size.")
